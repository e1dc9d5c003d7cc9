/* Creates a 4x6 dataset in Ceph, of which each rank writes its rows.
 *
 *     mpiexec -n 4 rados_write POOL FILE DATASET */
#include "rados_example.h"

int main(int count, char **arguments) {
    rados_t cluster;
    hid_t access = start(count, arguments, &cluster);
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    /* All ranks create the file and the dataset together. */
    hid_t file = OK(H5Fcreate(arguments[2], H5F_ACC_TRUNC, H5P_DEFAULT, access));
    hid_t space = OK(H5Screate_simple(2, (hsize_t[]){ROWS, COLUMNS}, NULL));
    hid_t dataset = OK(H5Dcreate2(file, arguments[3], H5T_NATIVE_INT, space, H5P_DEFAULT,
                                  H5P_DEFAULT, H5P_DEFAULT));

    /* Each sends its own rows to the cluster. */
    for (int row = rank; row < ROWS; row += ranks) {
        int values[COLUMNS];
        for (int column = 0; column < COLUMNS; column++) {
            values[column] = value_at(row, column);
        }
        OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){row, 0}, NULL,
                               (hsize_t[]){1, COLUMNS}, NULL));
        OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, H5P_DEFAULT, values));
    }

    OK(H5Dclose(dataset));
    OK(H5Sclose(space));
    OK(H5Fclose(file));
    finish(access, cluster);
}
