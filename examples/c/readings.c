/* Writes a compressed dataset with an attribute, and reads a part of it back. */
#include <hdf5.h>
#include <hdf5_hl.h>
#include <stdio.h>

enum { ROWS = 100, COLUMNS = 50 };

int main(void) {
    static double readings[ROWS][COLUMNS];
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) readings[row][column] = row + column / 100.0;

    hsize_t shape[2] = {ROWS, COLUMNS}, chunk[2] = {10, COLUMNS};
    hid_t file = H5Fcreate("readings.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Screate_simple(2, shape, NULL);
    hid_t create = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(create, 2, chunk);
    H5Pset_deflate(create, 4);
    hid_t dataset = H5Dcreate(file, "readings", H5T_IEEE_F64LE, space, H5P_DEFAULT, create, H5P_DEFAULT);
    if (H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, readings) < 0) return 1;
    if (H5LTset_attribute_string(file, "readings", "unit", "K") < 0) return 1;

    double part[2];
    hsize_t start[2] = {42, 25}, count[2] = {1, 2};
    H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL);
    if (H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_BLOCK, space, H5P_DEFAULT, part) < 0) return 1;
    printf("%.2f %.2f\n", part[0], part[1]);

    H5Dclose(dataset);
    H5Pclose(create);
    H5Sclose(space);
    return H5Fclose(file) < 0;
}
