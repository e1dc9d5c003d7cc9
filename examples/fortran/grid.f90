! Writes and reads an array through the stock Fortran library, which can sit on h5x.
program grid
  use hdf5
  implicit none
  integer(hsize_t), parameter :: sizes(2) = [4, 3]
  integer(hid_t) :: file, space, dataset
  integer :: written(4, 3), status, i
  real(8) :: found(4, 3)

  written = reshape([(i, i = 1, 12)], [4, 3])
  call h5open_f(status); call check
  call h5fcreate_f("grid.h5", H5F_ACC_TRUNC_F, file, status); call check
  call h5screate_simple_f(2, sizes, space, status); call check
  call h5dcreate_f(file, "grid", H5T_NATIVE_INTEGER, space, dataset, status); call check
  call h5dwrite_f(dataset, H5T_NATIVE_INTEGER, written, sizes, status); call check
  call h5dclose_f(dataset, status); call check
  call h5sclose_f(space, status); call check
  call h5fclose_f(file, status); call check

  call h5fopen_f("grid.h5", H5F_ACC_RDONLY_F, file, status); call check
  call h5dopen_f(file, "grid", dataset, status); call check
  call h5dread_f(dataset, H5T_NATIVE_DOUBLE, found, sizes, status); call check
  call h5dclose_f(dataset, status); call check
  call h5fclose_f(file, status); call check
  call h5close_f(status); call check
  print "(f0.1, 1x, f0.1)", found(2, 3), sum(found)

contains
  subroutine check
    if (status < 0) error stop "an HDF5 call failed"
  end subroutine
end program
