/* Attributes: their orders, and what open ids see of changes. */
#include "check.h"

#define DEFAULTS H5P_DEFAULT, H5P_DEFAULT

static hid_t create(hid_t object, const char *name) {
    hid_t space = OK(H5Screate(H5S_SCALAR));
    hid_t attribute = OK(H5Acreate2(object, name, H5T_STD_I16BE, space, DEFAULTS));
    OK(H5Sclose(space));
    return attribute;
}

static int value(hid_t attribute) {
    int number = -1;
    OK(H5Aread(attribute, H5T_NATIVE_INT, &number));
    return number;
}

static herr_t append(hid_t object, const char *name, const H5A_info_t *info, void *text) {
    EQUAL(H5Aexists(object, name), 1);
    EQUAL(info->data_size, 2);
    strcat(text, name);
    return 0;
}

static void listed(hid_t object, H5_index_t index, H5_iter_order_t order, const char *expected) {
    char text[64] = "";
    hsize_t position = 0;
    EQUAL(H5Aiterate2(object, index, order, &position, append, text), 0);
    TEXT(text, expected);
    EQUAL(position, strlen(expected));
}

static void orders(hid_t file) {
    hid_t list = OK(H5Pcreate(H5P_GROUP_CREATE));
    OK(H5Pset_attr_creation_order(list, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    hid_t group = OK(H5Gcreate2(file, "orders", H5P_DEFAULT, list, H5P_DEFAULT));
    for (const char *letter = "cab"; *letter; letter++)
        OK(H5Aclose(create(group, (char[]){*letter, 0})));
    listed(group, H5_INDEX_NAME, H5_ITER_NATIVE, "cab");
    for (const char *letter = "ihgfed"; *letter; letter++)
        OK(H5Aclose(create(group, (char[]){*letter, 0})));
    listed(group, H5_INDEX_NAME, H5_ITER_DEC, "ihgfedcba");
    listed(group, H5_INDEX_NAME, H5_ITER_NATIVE, "deacbfgih");
    listed(group, H5_INDEX_CRT_ORDER, H5_ITER_NATIVE, "cabihgfed");

    H5A_info_t info;
    OK(H5Aget_info_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_DEC, 0, &info, H5P_DEFAULT));
    CHECK(info.corder_valid && info.corder == 3);
    while (OK(H5Aget_num_attrs(group)))
        OK(H5Adelete_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_INC, 0, H5P_DEFAULT));
    FAILS(H5Aopen_idx(group, 0));
    OK(H5Gclose(group));
    OK(H5Pclose(list));
}

static void shared_state(hid_t file) {
    hid_t first = create(file, "x"), second = OK(H5Aopen(file, "x", H5P_DEFAULT));
    char name[8];
    EQUAL(value(second), 0);
    OK(H5Awrite(first, H5T_NATIVE_INT, &(int){7}));
    EQUAL(value(second), 7);
    OK(H5Arename(file, "x", "y"));
    EQUAL(H5Aget_name(second, sizeof name, name), 1);
    TEXT(name, "y");
    OK(H5Awrite(second, H5T_NATIVE_INT, &(int){8}));
    EQUAL(value(first), 8);
    OK(H5Adelete(file, "y"));
    EQUAL(value(first), 8);
    FAILS(H5Awrite(first, H5T_NATIVE_INT, &(int){9}));
    EQUAL(H5Aexists(file, "y"), 0);
    FAILS(H5Aexists(first, "y"));
    OK(H5Aclose(first));
    OK(H5Aclose(second));
}

int main(void) {
    hid_t file = OK(H5Fcreate("attributes.h5", H5F_ACC_TRUNC, DEFAULTS));
    orders(file);
    shared_state(file);
    hid_t last = create(file, "last");
    OK(H5Fclose(file));
    OK(H5Awrite(last, H5T_NATIVE_INT, &(int){5}));
    OK(H5Aclose(last));

    file = OK(H5Fopen("attributes.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    last = OK(H5Aopen_by_name(file, "/", "last", DEFAULTS));
    EQUAL(value(last), 5);
    FAILS(H5Awrite(last, H5T_NATIVE_INT, &(int){6}));
    OK(H5Aclose(last));
    OK(H5Fclose(file));
}
