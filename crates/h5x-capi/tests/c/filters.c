/* A client's filters, the parameters of built-in ones, and the table of plugin folders. */
#include "check.h"
#include <pthread.h>

/* The number of bzip2, which programs also use for filters of their own. */
#define MASKING 307
#define COUNT (1 << 20)

static pthread_t caller;
static int calls, suits = 1;
static hid_t file;

static htri_t can_apply(hid_t list, hid_t type, hid_t chunk) {
    CHECK(H5Pget_layout(list) == H5D_CHUNKED && H5Tget_class(type) == H5T_INTEGER);
    EQUAL(H5Sget_simple_extent_npoints(chunk), COUNT / 16);
    return suits;
}

static herr_t set_local(hid_t list, hid_t type, hid_t chunk) {
    unsigned flags, key = (unsigned)H5Tget_size(type);
    (void)chunk;
    OK(H5Pget_filter_by_id2(list, MASKING, &flags, NULL, NULL, 0, NULL, NULL));
    return H5Pmodify_filter(list, MASKING, flags, 1, &key);
}

/* Changes a chunk's first byte, and declines a chunk in which that is 0. */
static size_t mask(unsigned flags, size_t count, const unsigned *key, size_t length,
                   size_t *capacity, void **buffer) {
    unsigned char *bytes = *buffer;
    CHECK(pthread_equal(pthread_self(), caller) && count == 1 && *capacity >= length);
    calls++;
    if (!(flags & H5Z_FLAG_REVERSE) && bytes[0] == 0)
        return 0;
    bytes[0] ^= (unsigned char)*key;
    return length;
}

static hid_t add(const char *name, H5Z_filter_t filter, unsigned flags) {
    hid_t space = OK(H5Screate_simple(1, (hsize_t[]){COUNT}, NULL));
    hid_t list = OK(H5Pcreate(H5P_DATASET_CREATE));
    OK(H5Pset_chunk(list, 1, (hsize_t[]){COUNT / 16}));
    OK(H5Pset_filter(list, filter, flags, 0, NULL));
    hid_t dataset = H5Dcreate1(file, name, H5T_NATIVE_INT, space, list);
    OK(H5Pclose(list));
    OK(H5Sclose(space));
    return dataset;
}

static void expect_filter(hid_t dataset, const char *name, size_t count, unsigned first) {
    hid_t list = OK(H5Dget_create_plist(dataset));
    unsigned values[32] = {0};
    size_t found = 32;
    char text[32];
    OK(H5Pget_filter1(list, 0, NULL, &found, values, sizeof text, text));
    TEXT(text, name);
    CHECK(found == count && values[0] == first);
    OK(H5Pclose(list));
}

static unsigned mask_at(hid_t dataset, hsize_t offset) {
    unsigned skipped;
    hsize_t size;
    OK(H5Dget_chunk_info_by_coord(dataset, &offset, &skipped, NULL, &size));
    return skipped;
}

static void clients(void) {
    static int values[COUNT], back[COUNT];
    for (int at = 1; at < COUNT; at++)
        values[at] = at | 1;
    H5Z_class2_t class = {H5Z_CLASS_T_VERS, MASKING, 1, 1, "masking", can_apply, set_local, mask};
    OK(H5Zregister(&class));
    hid_t dataset = OK(add("masked", MASKING, H5Z_FLAG_OPTIONAL));
    expect_filter(dataset, "masking", 1, sizeof(int));
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    FAILS(H5Zunregister(MASKING));
    OK(H5Dclose(dataset));
    EQUAL(calls, 16);
    dataset = OK(H5Dopen1(file, "masked"));
    CHECK(mask_at(dataset, 0) == 1 && mask_at(dataset, COUNT / 2) == 0);
    OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, back));
    CHECK(calls == 31 && !memcmp(values, back, sizeof back));
    OK(H5Dclose(dataset));

    suits = 0;
    FAILS(add("unsuited", MASKING, H5Z_FLAG_MANDATORY));
    OK(H5Zunregister(MASKING));
    FAILS(H5Zunregister(H5Z_FILTER_DEFLATE));
    OK(H5Zregister(&(H5Z_class1_t){400, "older", NULL, NULL, mask}));
    EQUAL(H5Zfilter_avail(400), 1);
    OK(H5Zunregister(400));
    EQUAL(H5Zfilter_avail(400), 0);

    FAILS(add("missing", 400, H5Z_FLAG_MANDATORY));
    dataset = OK(add("skipped", 400, H5Z_FLAG_OPTIONAL));
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    EQUAL(mask_at(dataset, COUNT / 2), 1);
    OK(H5Dclose(dataset));
}

static void built_in(void) {
    hid_t dataset = OK(add("shuffled", H5Z_FILTER_SHUFFLE, 0));
    expect_filter(dataset, "shuffle", 1, sizeof(int));
    OK(H5Dclose(dataset));
    dataset = OK(add("packed", H5Z_FILTER_NBIT, 0));
    expect_filter(dataset, "nbit", 8, 8);
    OK(H5Dclose(dataset));
    if (on_h5x()) {
        dataset = OK(add("lzf", 32000, 0));
        expect_filter(dataset, "lzf", 3, 4);
        OK(H5Dclose(dataset));
    }
    hid_t list = OK(H5Pcreate(H5P_DATASET_CREATE));
    OK(H5Pset_szip(list, H5_SZIP_NN_OPTION_MASK, 8));
    OK(H5Pset_fletcher32(list));
    FAILS(H5Pset_deflate(list, 10));
    FAILS(H5Premove_filter(list, H5Z_FILTER_NBIT));
    OK(H5Premove_filter(list, H5Z_FILTER_SZIP));
    EQUAL(H5Pget_filter1(list, 0, NULL, NULL, NULL, 0, NULL), H5Z_FILTER_FLETCHER32);
    EQUAL(H5Pall_filters_avail(list), 1);
    OK(H5Premove_filter(list, H5Z_FILTER_ALL));
    EQUAL(H5Pget_nfilters(list), 0);
    OK(H5Pclose(list));
}

static void folders(void) {
    unsigned count;
    char name[4];
    OK(H5PLsize(&count));
    OK(H5PLprepend("b"));
    OK(H5PLinsert("a", 0));
    OK(H5PLreplace("longer", 1));
    EQUAL(H5PLget(1, name, sizeof name), 6);
    TEXT(name, "lon");
    FAILS(H5PLremove(count + 2));
    OK(H5PLremove(0));
    OK(H5PLset_loading_state(H5PL_VOL_PLUGIN));
    OK(H5PLget_loading_state(&count));
    EQUAL(count, H5PL_VOL_PLUGIN);
}

int main(void) {
    caller = pthread_self();
    file = OK(H5Fcreate("filters.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    clients();
    built_in();
    folders();
    OK(H5Fclose(file));
    return 0;
}
