/* Opens what rados_write made, and checks the dataset's shape, type, settings and values.
 *
 *     mpiexec -n 4 rados_read POOL FILE DATASET */
#include "rados_example.h"

static void expect_defaults(hid_t list, hid_t class, const char *what) {
    hid_t fresh = OK(H5Pcreate(class));
    expect(OK(H5Pequal(list, fresh)), what);
    OK(H5Pclose(fresh));
    OK(H5Pclose(list));
}

int main(int count, char **arguments) {
    rados_t cluster;
    hid_t access = start(count, arguments, &cluster);
    /* One rank reads the metadata for all. */
    OK(H5Pset_all_coll_metadata_ops(access, true));
    hid_t file = OK(H5Fopen(arguments[2], H5F_ACC_RDONLY, access));
    hid_t dataset = OK(H5Dopen2(file, arguments[3], H5P_DEFAULT));

    hid_t space = OK(H5Dget_space(dataset)), type = OK(H5Dget_type(dataset));
    hsize_t shape[2];
    expect(OK(H5Sget_simple_extent_ndims(space)) == 2, "two dimensions");
    OK(H5Sget_simple_extent_dims(space, shape, NULL));
    expect(shape[0] == ROWS && shape[1] == COLUMNS, "a shape of 4x6");
    expect(OK(H5Tequal(type, H5T_NATIVE_INT)), "the type int");
    expect_defaults(OK(H5Dget_create_plist(dataset)), H5P_DATASET_CREATE, "default creation");
    expect_defaults(OK(H5Dget_access_plist(dataset)), H5P_DATASET_ACCESS, "default access");

    int values[ROWS][COLUMNS];
    OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            expect(values[row][column] == value_at(row, column), "the values that were written");
        }
    }

    OK(H5Tclose(type));
    OK(H5Sclose(space));
    OK(H5Dclose(dataset));
    OK(H5Fclose(file));
    finish(access, cluster);
}
