/* Datasets whose elements lie in plain files or in other datasets. */
#include "check.h"
#include <sys/stat.h>
#include <unistd.h>

static hsize_t length_of(hid_t dataset) {
    hid_t space = OK(H5Dget_space(dataset));
    hsize_t length = OK(H5Sget_simple_extent_npoints(space));
    OK(H5Sclose(space));
    return length;
}

static void external(hid_t file) {
    hid_t space = OK(H5Screate_simple(1, (hsize_t[]){2}, NULL));
    hid_t list = OK(H5Pcreate(H5P_DATASET_CREATE)), prefixed = OK(H5Pcreate(H5P_DATASET_ACCESS));
    OK(H5Pset_external(list, "raw", 4, H5F_UNLIMITED));
    FAILS(H5Pset_external(list, "more", 0, 4));
    OK(H5Pset_efile_prefix(prefixed, "${ORIGIN}/../other"));
    hid_t dataset = OK(H5Dcreate2(file, "e", H5T_NATIVE_INT, space, H5P_DEFAULT, list, prefixed));
    int values[2] = {1, 2};
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    FAILS(H5Dopen2(file, "e", H5P_DEFAULT));
    OK(H5Dclose(dataset));
    OK(H5Pclose(list));

    /* Without a prefix, names count from the working directory of the moment. */
    dataset = OK(H5Dopen2(file, "e", H5P_DEFAULT));
    FAILS(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    OK(chdir("other"));
    values[1] = 0;
    OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    EQUAL(values[1], 2);
    OK(chdir(".."));
    char name[8];
    HDoff_t offset;
    list = OK(H5Dget_create_plist(dataset));
    OK(H5Pget_external(list, 0, sizeof name, name, &offset, NULL));
    TEXT(name, "raw");
    EQUAL(offset, 4);
    OK(H5Pclose(list));
    OK(H5Pclose(prefixed));
    OK(H5Dclose(dataset));
    OK(H5Sclose(space));
}

static void add_source(const char *name, hid_t space, int value) {
    hid_t file = OK(H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    hid_t dataset = OK(H5Dcreate1(file, "d", H5T_NATIVE_INT, space, H5P_DEFAULT));
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, (int[]){value, value}));
    OK(H5Dclose(dataset));
    OK(H5Fclose(file));
}

static hsize_t length_with(hid_t file, const char *prefix, hsize_t gap) {
    hid_t access = OK(H5Pcreate(H5P_DATASET_ACCESS));
    OK(H5Pset_virtual_prefix(access, prefix));
    OK(H5Pset_virtual_printf_gap(access, gap));
    hid_t dataset = OK(H5Dopen2(file, "numbered", access));
    hsize_t length = length_of(dataset);
    OK(H5Dclose(dataset));
    OK(H5Pclose(access));
    return length;
}

static void virtual(hid_t file) {
    hsize_t zero = 0, two = 2, endless = H5S_UNLIMITED;
    hid_t source = OK(H5Screate_simple(1, &two, NULL));
    hid_t target = OK(H5Screate_simple(1, (hsize_t[]){4}, &endless));
    hid_t list = OK(H5Pcreate(H5P_DATASET_CREATE));
    add_source("other/0.h5", source, 10);
    add_source("other/2.h5", source, 12);
    FAILS(H5Pset_virtual(list, target, "0.h5", "d", source));
    OK(H5Sselect_hyperslab(target, H5S_SELECT_SET, &zero, &two, &endless, &two));
    OK(H5Pset_virtual(list, target, "%b.h5", "d", source));
    OK(H5Dclose(OK(H5Dcreate1(file, "numbered", H5T_NATIVE_INT, target, list))));
    EQUAL(length_with(file, NULL, 0), 0);
    EQUAL(length_with(file, "other", 0), 2);
    EQUAL(length_with(file, "${ORIGIN}/../other", 1), 6);

    OK(H5Pset_layout(list, H5D_VIRTUAL));
    OK(H5Sselect_hyperslab(target, H5S_SELECT_SET, (hsize_t[]){1}, NULL, &two, NULL));
    OK(H5Pset_virtual(list, target, "other/2.h5", "d", source));
    hid_t copy = OK(H5Pcopy(list));
    OK(H5Pset_virtual(list, target, "first", "d", source));
    OK(H5Pset_virtual(copy, target, "second", "d", source));
    char name[8];
    EQUAL(H5Pget_virtual_filename(list, 1, name, sizeof name), 5);
    TEXT(name, "first");
    FAILS(H5Pget_virtual_dsetname(copy, 2, name, sizeof name));

    hid_t dataset = OK(H5Dcreate1(file, "resized", H5T_NATIVE_INT, target, copy));
    FAILS(H5Dset_extent(dataset, &two));
    OK(H5Dset_extent(dataset, (hsize_t[]){5}));
    EQUAL(length_of(dataset), 5);
    OK(H5Dclose(dataset));
    dataset = OK(H5Dopen1(file, "resized"));
    int values[5];
    OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    CHECK(!memcmp(values, (int[]){0, 12, 12, 0, 0}, sizeof values));
    OK(H5Dclose(dataset));
    OK(unlink("other/2.h5"));
    add_source("other/2.h5", source, 22);
    dataset = OK(H5Dopen1(file, "resized"));
    OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    EQUAL(values[1], 22);
    OK(H5Dclose(dataset));
    OK(H5Pclose(copy));
    OK(H5Pclose(list));
    OK(H5Sclose(source));
    OK(H5Sclose(target));
}

int main(void) {
    OK(mkdir("own", 0700));
    OK(mkdir("other", 0700));
    hid_t file = OK(H5Fcreate("own/elsewhere.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    external(file);
    virtual(file);
    OK(H5Fclose(file));
    return 0;
}
