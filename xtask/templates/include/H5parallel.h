/* The calls of a library that was built with MPI. */
#include "hdf5.h"

#ifndef MPICH_SKIP_MPICXX
#define MPICH_SKIP_MPICXX 1
#endif
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#include <mpi.h>

#ifndef H5_HAVE_PARALLEL
#define H5_HAVE_PARALLEL 1
#endif
#define H5_HAVE_PARALLEL_FILTERED_WRITES 1
#define HADDR_AS_MPI_TYPE MPI_UINT64_T
#define HSIZE_AS_MPI_TYPE MPI_UINT64_T
#define H5F_MPIO_DEBUG_KEY "H5F_mpio_debug_key"

#undef H5FD_MPIO
@DECLARATIONS@
