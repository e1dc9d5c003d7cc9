/* Property lists as bytes. */
#include "check.h"

/* Closes the list, and returns what its encoding decodes to. */
static hid_t round_trip(hid_t list) {
    size_t size = 0;
    OK(H5Pencode2(list, NULL, &size, H5P_DEFAULT));
    void *bytes = malloc(size);
    OK(H5Pencode2(list, bytes, &size, H5P_DEFAULT));
    hid_t decoded = OK(H5Pdecode(bytes));
    free(bytes);
    EQUAL(H5Pequal(list, decoded), 1);
    OK(H5Pclose(list));
    return decoded;
}

static void survives(hid_t list) { OK(H5Pclose(round_trip(list))); }

static void defaults(void) {
    hid_t classes[] = {H5P_FILE_CREATE,  H5P_FILE_ACCESS,  H5P_DATASET_CREATE, H5P_DATASET_ACCESS,
                       H5P_DATASET_XFER, H5P_GROUP_CREATE, H5P_LINK_CREATE,    H5P_OBJECT_COPY};
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++)
        survives(OK(H5Pcreate(classes[i])));
}

static void settings(void) {
    hsize_t shape[] = {3, 260};
    hid_t list = OK(H5Pcreate(H5P_DATASET_CREATE));
    OK(H5Pset_chunk(list, 2, shape));
    OK(H5Pset_deflate(list, 4));
    OK(H5Pset_fill_value(list, H5T_NATIVE_DOUBLE, &(double){2.5}));
    survives(list);

    list = OK(H5Pcreate(H5P_DATASET_CREATE));
    OK(H5Pset_external(list, "raw.bin", 5, 300));
    survives(list);

    hid_t space = OK(H5Screate_simple(2, shape, NULL));
    list = OK(H5Pcreate(H5P_DATASET_CREATE));
    OK(H5Pset_virtual(list, space, "part.h5", "frames", space));
    OK(H5Sclose(space));
    survives(list);

    hid_t access = OK(H5Pcreate(H5P_FILE_ACCESS));
    OK(H5Pset_alignment(access, 100, 4096));
    list = OK(H5Pcreate(H5P_DATASET_ACCESS));
    OK(H5Pset_elink_fapl(list, access));
    OK(H5Pset_virtual_prefix(list, "parts"));
    survives(list);
    survives(access);

    list = OK(H5Pcreate(H5P_FILE_CREATE));
    OK(H5Pset_userblock(list, 1024));
    OK(H5Pset_link_creation_order(list, H5P_CRT_ORDER_TRACKED));
    OK(H5Pset_est_link_info(list, 1, 2));
    survives(list);

    list = OK(H5Pcreate(H5P_DATASET_XFER));
    OK(H5Pset_data_transform(list, "x+1"));
    survives(list);
}

/* Both libraries must read these bytes alike. */
static void fixed_bytes(void) {
    static const char bytes[] = "\0\5layout\0\2\2\3\0\0\0\4\1\0\0"
                                "pline\0\4\1\1\1\0\0\0\1\0\0\0\0\1\1\4\0\0\0"
                                "fill_value\0\3\1\4\0\0\0\0\0\0\0\7\0\0\0"
                                "\1\16\3\0\20\10\0\0\4\0\0\0\0\0 \0";
    hid_t list = OK(H5Pdecode(bytes));
    hsize_t shape[2];
    int fill;
    unsigned level;
    EQUAL(H5Pget_chunk(list, 2, shape), 2);
    EQUAL(shape[1], 260);
    OK(H5Pget_fill_value(list, H5T_NATIVE_INT, &fill));
    EQUAL(fill, 7);
    OK(H5Pget_filter_by_id2(list, H5Z_FILTER_DEFLATE, NULL, &(size_t){1}, &level, 0, NULL, NULL));
    EQUAL(level, 4);
    OK(H5Pclose(list));
    FAILS(H5Pdecode("\0\5nonsense\0\0"));
    FAILS(H5Pdecode("\1\5\0"));
}

int main(void) {
    defaults();
    settings();
    fixed_bytes();
    return 0;
}
