/* H5LT and H5DO: datasets, attributes, paths, file images and appending. */
#include "check.h"
#include <hdf5_hl.h>

static void datasets(hid_t file) {
    hsize_t shape[2] = {2, 3}, found[2];
    int values[6] = {1, 2, 3, 4, 5, -6}, rank;
    double reals[6];
    short shorts[6];
    char text[8];
    H5T_class_t type_class;
    size_t size;
    OK(H5LTmake_dataset_int(file, "ints", 2, shape, values));
    FAILS(H5LTmake_dataset_int(file, "ints", 2, shape, values));
    OK(H5LTread_dataset_double(file, "ints", reals));
    CHECK(reals[0] == 1 && reals[5] == -6);
    OK(H5LTread_dataset(file, "ints", H5T_NATIVE_SHORT, shorts));
    EQUAL(shorts[5], -6);
    OK(H5LTget_dataset_ndims(file, "ints", &rank));
    EQUAL(rank, 2);
    OK(H5LTget_dataset_info(file, "ints", found, &type_class, &size));
    CHECK(found[0] == 2 && found[1] == 3 && type_class == H5T_INTEGER && size == sizeof(int));
    OK(H5LTget_dataset_info(file, "ints", NULL, NULL, NULL));
    OK(H5LTmake_dataset(file, "unwritten", 2, shape, H5T_IEEE_F32BE, NULL));
    OK(H5LTmake_dataset_string(file, "text", "hello"));
    OK(H5LTread_dataset_string(file, "text", text));
    TEXT(text, "hello");
    EQUAL(H5LTfind_dataset(file, "text"), 1);
    EQUAL(H5LTfind_dataset(file, "absent"), 0);
    FAILS(H5LTread_dataset_int(file, "absent", values));
    FAILS(H5LTread_dataset_int(file, NULL, values));
}

static void attributes(hid_t file) {
    unsigned long long large[2] = {1, 1ull << 63}, back[2];
    float real = 2.5f;
    char text[16];
    hsize_t length;
    int rank;
    OK(H5LTset_attribute_string(file, "ints", "unit", "m"));
    OK(H5LTset_attribute_string(file, "ints", "unit", "furlong"));
    OK(H5LTget_attribute_string(file, "ints", "unit", text));
    TEXT(text, "furlong");
    OK(H5LTget_attribute_ndims(file, "ints", "unit", &rank));
    EQUAL(rank, 0);
    OK(H5LTset_attribute_float(file, ".", "numbers", &real, 1));
    OK(H5LTset_attribute_ullong(file, ".", "numbers", large, 2));
    OK(H5LTget_attribute_ullong(file, "/", "numbers", back));
    CHECK(back[1] == large[1]);
    H5T_class_t type_class;
    size_t size;
    OK(H5LTget_attribute_info(file, ".", "numbers", &length, &type_class, &size));
    CHECK(length == 2 && type_class == H5T_INTEGER && size == 8);
    EQUAL(H5LTfind_attribute(file, "numbers"), 1);
    EQUAL(H5LTfind_attribute(file, "number"), 0);
    FAILS(H5LTget_attribute_float(file, ".", "absent", &real));
    if (on_h5x()) { /* libhdf5 loses the old value. */
        FAILS(H5LTset_attribute_float(file, ".", "numbers", NULL, 1));
        OK(H5LTget_attribute(file, ".", "numbers", H5T_NATIVE_ULLONG, back));
        EQUAL(back[0], 1);
    }
}

static void paths(hid_t file) {
    hid_t group = OK(H5Gcreate2(file, "a", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    OK(H5Lcreate_soft("/nowhere", group, "dangling", H5P_DEFAULT, H5P_DEFAULT));
    OK(H5Lcreate_soft("/ints", group, "soft", H5P_DEFAULT, H5P_DEFAULT));
    EQUAL(H5LTpath_valid(file, "/", 1), 1);
    EQUAL(H5LTpath_valid(group, ".", 1), 1);
    EQUAL(H5LTpath_valid(group, "./soft", 1), 1);
    EQUAL(H5LTpath_valid(group, "/a/soft", 1), 1);
    EQUAL(H5LTpath_valid(file, "a/dangling", 0), 1);
    EQUAL(H5LTpath_valid(file, "a/dangling", 1), 0);
    EQUAL(H5LTpath_valid(file, "a/dangling/b", 1), 0);
    EQUAL(H5LTpath_valid(file, "b/c/d", 0), 0);
    FAILS(H5LTpath_valid(-1, "a", 0));
    OK(H5Gclose(group));
}

static void images(hid_t file) {
    static int many[50000];
    hsize_t count = 50000;
    int values[6];
    OK(H5Fflush(file, H5F_SCOPE_LOCAL));
    size_t size = OK(H5Fget_file_image(file, NULL, 0));
    unsigned borrowed = H5LT_FILE_IMAGE_DONT_COPY | H5LT_FILE_IMAGE_DONT_RELEASE;
    unsigned modes[] = {0, H5LT_FILE_IMAGE_OPEN_RW, borrowed, H5LT_FILE_IMAGE_DONT_COPY,
                        H5LT_FILE_IMAGE_DONT_COPY | H5LT_FILE_IMAGE_OPEN_RW};
    for (int i = 0; i < 5; i++) {
        void *bytes = malloc(size);
        OK(H5Fget_file_image(file, bytes, size));
        FAILS(H5LTopen_file_image(bytes, size, 8));
        hid_t image = OK(H5LTopen_file_image(bytes, size, modes[i]));
        OK(H5LTread_dataset_int(image, "ints", values));
        EQUAL(values[5], -6);
        if (modes[i] & H5LT_FILE_IMAGE_OPEN_RW)
            OK(H5LTmake_dataset_int(image, "more", 1, &count, many));
        else
            FAILS(H5LTmake_dataset_int(image, "more", 1, &count, many));
        OK(H5Fclose(image));
        if ((modes[i] & borrowed) != H5LT_FILE_IMAGE_DONT_COPY) free(bytes);
    }
}

static herr_t count_flush(hid_t dataset, hsize_t *shape, void *flushes) {
    (void)dataset;
    EQUAL(shape[0], 2);
    ++*(int *)flushes;
    return 0;
}

static void appending(hid_t file) {
    hsize_t shape[2] = {2, 0}, most[2] = {2, H5S_UNLIMITED}, chunk[2] = {2, 2}, boundary[2] = {0, 2};
    hsize_t origin[2] = {0, 0};
    int flushes = 0, all[10], raw[4] = {9, 8, 7, 6};
    uint32_t mask = 1;
    hid_t space = OK(H5Screate_simple(2, shape, most));
    hid_t create = OK(H5Pcreate(H5P_DATASET_CREATE)), access = OK(H5Pcreate(H5P_DATASET_ACCESS));
    OK(H5Pset_chunk(create, 2, chunk));
    OK(H5Pset_append_flush(access, 2, boundary, count_flush, &flushes));
    hid_t dataset = OK(H5Dcreate2(file, "log", H5T_NATIVE_INT, space, H5P_DEFAULT, create, access));
    for (int i = 0; i < 5; i++) {
        int column[2] = {i, 10 + i};
        OK(H5DOappend(dataset, H5P_DEFAULT, 1, 1, H5T_NATIVE_INT, column));
    }
    EQUAL(flushes, 2);
    FAILS(H5DOappend(dataset, H5P_DEFAULT, 0, 1, H5T_NATIVE_INT, all));
    FAILS(H5DOappend(dataset, H5P_DEFAULT, 2, 1, H5T_NATIVE_INT, all));
    OK(H5LTread_dataset_int(file, "log", all));
    CHECK(all[4] == 4 && all[5] == 10 && all[9] == 14);
    OK(H5DOwrite_chunk(dataset, H5P_DEFAULT, 0, origin, sizeof raw, raw));
    OK(H5DOread_chunk(dataset, H5P_DEFAULT, origin, &mask, all));
    CHECK(mask == 0 && memcmp(all, raw, sizeof raw) == 0);
    OK(H5Dclose(dataset));
    OK(H5Pclose(access));
    OK(H5Pclose(create));
    OK(H5Sclose(space));
}

int main(void) {
    hid_t file = OK(H5Fcreate("lite.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    datasets(file);
    attributes(file);
    paths(file);
    images(file);
    EQUAL(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 1);
    OK(H5Fclose(file));

    /* The boundaries of appends count only for a single writer with readers. */
    hid_t access = OK(H5Pcreate(H5P_FILE_ACCESS));
    OK(H5Pset_libver_bounds(access, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST));
    file = OK(H5Fcreate("log.h5", H5F_ACC_TRUNC | H5F_ACC_SWMR_WRITE, H5P_DEFAULT, access));
    appending(file);
    OK(H5Fclose(file));
    OK(H5Pclose(access));
    return 0;
}
