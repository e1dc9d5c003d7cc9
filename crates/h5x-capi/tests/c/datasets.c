/* Creating and resizing datasets, and the lists that describe them. */
#include "check.h"

static hid_t file;

/* A new dataset of ints, or a negative id. It closes `create`. */
static hid_t add(const char *name, hsize_t size, hsize_t max, hid_t create, hid_t access) {
    hid_t space = OK(H5Screate_simple(1, &size, &max));
    hid_t dataset = H5Dcreate2(file, name, H5T_NATIVE_INT, space, H5P_DEFAULT, create, access);
    OK(H5Sclose(space));
    OK(H5Pclose(create));
    return dataset;
}

static hid_t with_layout(H5D_layout_t layout) {
    hid_t list = OK(H5Pcreate(H5P_DATASET_CREATE));
    OK(layout == H5D_CHUNKED ? H5Pset_chunk(list, 1, (hsize_t[]){2}) : H5Pset_layout(list, layout));
    return list;
}

static H5D_space_status_t status_of(hid_t dataset) {
    H5D_space_status_t status;
    OK(H5Dget_space_status(dataset, &status));
    return status;
}

static void layouts(void) {
    const H5D_alloc_time_t usual[] = {H5D_ALLOC_TIME_EARLY, H5D_ALLOC_TIME_LATE,
                                      H5D_ALLOC_TIME_INCR};
    const int values[] = {1, 2, 3, 4};
    for (H5D_layout_t layout = H5D_COMPACT; layout <= H5D_CHUNKED; layout++) {
        char name[] = {'0' + layout, 0};
        hid_t dataset = OK(add(name, 4, 4, with_layout(layout), H5P_DEFAULT));
        EQUAL(status_of(dataset) == H5D_SPACE_STATUS_ALLOCATED, layout == H5D_COMPACT);
        /* libhdf5 adds the size of the user block to the undefined address. */
        if (on_h5x())
            EQUAL(H5Dget_offset(dataset), HADDR_UNDEF);
        OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
        EQUAL(H5Dget_storage_size(dataset), sizeof values);
        EQUAL(status_of(dataset), H5D_SPACE_STATUS_ALLOCATED);
        OK(H5Dflush(dataset));
        if (layout == H5D_CONTIGUOUS) {
            int stored[4];
            FILE *raw = fopen("datasets.h5", "rb");
            fseek(raw, (long)H5Dget_offset(dataset), SEEK_SET);
            CHECK(fread(stored, sizeof stored, 1, raw) && !memcmp(stored, values, sizeof stored));
            fclose(raw);
        }
        EQUAL(H5Dget_offset(dataset) != HADDR_UNDEF, layout == H5D_CONTIGUOUS);
        if (layout != H5D_CHUNKED)
            FAILS(H5Dset_extent(dataset, (hsize_t[]){4}));
        OK(H5Dclose(dataset));

        dataset = OK(H5Dopen2(file, name, H5P_DEFAULT));
        hid_t list = OK(H5Dget_create_plist(dataset));
        H5D_alloc_time_t time;
        bool has_times;
        EQUAL(H5Pget_layout(list), layout);
        OK(H5Pget_alloc_time(list, &time));
        EQUAL(time, usual[layout]);
        OK(H5Pget_obj_track_times(list, &has_times));
        CHECK(has_times);
        OK(H5Pclose(list));
        OK(H5Dclose(dataset));
    }
}

static void refusals(void) {
    FAILS(add("0", 4, 4, H5P_DEFAULT, H5P_DEFAULT));
    FAILS(add("x", 4, 5, H5P_DEFAULT, H5P_DEFAULT));
    FAILS(add("x", 1, 1, with_layout(H5D_CHUNKED), H5P_DEFAULT));
    FAILS(add("x", 20000, 20000, with_layout(H5D_COMPACT), H5P_DEFAULT));
    hid_t list = with_layout(H5D_CONTIGUOUS);
    OK(H5Pset_deflate(list, 1));
    FAILS(H5Pget_chunk(list, 0, NULL));
    FAILS(add("x", 4, 4, list, H5P_DEFAULT));
    EQUAL(H5Lexists(file, "x", H5P_DEFAULT), 0);
    FAILS(H5Dopen2(file, "/", H5P_DEFAULT));
    FAILS(H5Dclose(file));
}

static void growth_and_fill(void) {
    hid_t list = with_layout(H5D_CHUNKED);
    OK(H5Pset_fill_value(list, H5T_NATIVE_DOUBLE, &(double){7.9}));
    hid_t dataset = OK(add("grows", 2, 6, list, H5P_DEFAULT));
    int values[6] = {1, 2};
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    OK(H5Dset_extent(dataset, (hsize_t[]){1}));
    OK(H5Dextend(dataset, (hsize_t[]){5}));
    OK(H5Dextend(dataset, (hsize_t[]){3}));
    FAILS(H5Dset_extent(dataset, (hsize_t[]){7}));
    OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    CHECK(!memcmp(values, (int[]){1, 7, 7, 7, 7, 0}, sizeof values));
    EQUAL(status_of(dataset), H5D_SPACE_STATUS_PART_ALLOCATED);
    double fill;
    list = OK(H5Dget_create_plist(dataset));
    OK(H5Pget_fill_value(list, H5T_NATIVE_DOUBLE, &fill));
    CHECK(fill == 7);
    H5D_fill_value_t kind;
    OK(H5Pset_fill_value(list, H5T_NATIVE_INT, NULL));
    OK(H5Pfill_value_defined(list, &kind));
    EQUAL(kind, H5D_FILL_VALUE_UNDEFINED);
    FAILS(H5Pget_fill_value(list, H5T_NATIVE_DOUBLE, &fill));
    OK(H5Pclose(list));
    OK(H5Dclose(dataset));
}

static void text_fill(void) {
    hid_t text = OK(H5Tcopy(H5T_C_S1)), space = OK(H5Screate(H5S_SCALAR));
    hid_t list = with_layout(H5D_CONTIGUOUS);
    char given[] = "none", *value = given;
    OK(H5Tset_size(text, H5T_VARIABLE));
    OK(H5Pset_fill_value(list, text, &value));
    given[0] = 'g';
    hid_t dataset = OK(H5Dcreate_anon(file, text, space, list, H5P_DEFAULT));
    OK(H5Pclose(list));
    list = OK(H5Dget_create_plist(dataset));
    OK(H5Pget_fill_value(list, text, &value));
    TEXT(value, "none");
    free(value);
    OK(H5Pclose(list));
    OK(H5Dclose(dataset));
    OK(H5Sclose(space));
    OK(H5Tclose(text));
}

static void access_lists(void) {
    hid_t access = OK(H5Pcreate(H5P_DATASET_ACCESS));
    OK(H5Pset_chunk_cache(access, 11, H5D_CHUNK_CACHE_NBYTES_DEFAULT, 0.5));
    OK(H5Pset_append_flush(access, 1, (hsize_t[]){3}, NULL, NULL));
    FAILS(add("fixed", 4, 4, with_layout(H5D_CHUNKED), access));
    hid_t dataset = OK(add("cached", 4, H5S_UNLIMITED, with_layout(H5D_CHUNKED), access));
    OK(H5Pclose(access));
    access = OK(H5Dget_access_plist(dataset));
    size_t slots, bytes;
    double policy;
    hsize_t boundaries[2];
    OK(H5Pget_chunk_cache(access, &slots, &bytes, &policy));
    CHECK(slots == 11 && bytes == 12345 && policy == 0.5);
    OK(H5Pget_append_flush(access, 2, boundaries, NULL, NULL));
    CHECK(boundaries[0] == 3 && boundaries[1] == 0);
    OK(H5Pclose(access));
    OK(H5Dclose(dataset));
}

int main(void) {
    hid_t create = OK(H5Pcreate(H5P_FILE_CREATE)), access = OK(H5Pcreate(H5P_FILE_ACCESS));
    OK(H5Pset_userblock(create, 512));
    OK(H5Pset_cache(access, 0, 7, 12345, 0.25));
    file = OK(H5Fcreate("datasets.h5", H5F_ACC_TRUNC, create, access));
    layouts();
    refusals();
    growth_and_fill();
    text_fill();
    access_lists();
    OK(H5Fclose(file));
    OK(H5Pclose(create));
    OK(H5Pclose(access));
    return 0;
}
