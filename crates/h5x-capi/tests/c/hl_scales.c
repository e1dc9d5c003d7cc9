/* H5DS: dimension scales and labels. */
#include "check.h"
#include <hdf5_hl.h>

static hid_t make(hid_t file, const char *name, int rank) {
    hsize_t shape[2] = {3, 3};
    OK(H5LTmake_dataset_int(file, name, rank, shape, NULL));
    return OK(H5Dopen2(file, name, H5P_DEFAULT));
}

/* Appends the scale's path to a string, and stops at /y. */
static herr_t note(hid_t dataset, unsigned dimension, hid_t scale, void *seen) {
    char name[8];
    EQUAL(H5DSis_attached(dataset, scale, dimension), 1);
    OK(H5Iget_name(scale, name, sizeof name));
    strcat(seen, name);
    return strcmp(name, "/y") == 0 ? 7 : 0;
}

int main(void) {
    hid_t file = OK(H5Fcreate("scales.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    hid_t data = make(file, "data", 2), other = make(file, "other", 2);
    hid_t x = make(file, "x", 1), y = make(file, "y", 1), z = make(file, "z", 1);
    char text[32] = "";

    EQUAL(H5DSis_scale(x), 0);
    FAILS(H5DSis_scale(file));
    FAILS(H5DSget_scale_name(x, text, sizeof text));
    OK(H5DSset_scale(x, "longitude"));
    EQUAL(H5DSget_scale_name(x, NULL, 0), 9);
    EQUAL(H5DSget_scale_name(x, text, 5), 9);
    TEXT(text, "long");

    EQUAL(H5DSget_num_scales(data, 1), 0);
    OK(H5DSattach_scale(data, x, 1));
    OK(H5DSattach_scale(data, y, 1));
    OK(H5DSattach_scale(data, z, 1));
    OK(H5DSattach_scale(other, x, 0));
    EQUAL(H5DSis_scale(y), 1);
    EQUAL(H5DSget_scale_name(y, text, sizeof text), 0);
    EQUAL(H5DSget_num_scales(data, 0), 0);
    EQUAL(H5DSget_num_scales(data, 1), 3);
    EQUAL(H5DSis_attached(data, x, 0), 0);
    FAILS(H5DSget_num_scales(data, 2));
    FAILS(H5DSattach_scale(data, x, 2));
    FAILS(H5DSattach_scale(data, data, 0));
    FAILS(H5DSattach_scale(x, y, 0));
    FAILS(H5DSattach_scale(data, other, 0));
    FAILS(H5DSset_scale(data, "no"));

    int index = 0;
    text[0] = 0;
    EQUAL(H5DSiterate_scales(data, 1, &index, note, text), 7);
    EQUAL(index++, 1);
    EQUAL(H5DSiterate_scales(data, 1, &index, note, text), 0);
    TEXT(text, "/x/y/z");
    EQUAL(H5DSiterate_scales(data, 0, NULL, note, text), 0);
    index = 3;
    FAILS(H5DSiterate_scales(data, 1, &index, note, text));

    struct { hobj_ref_t dataset; int dimension; } users[2];
    hid_t user = OK(H5Tcreate(H5T_COMPOUND, sizeof users[0]));
    OK(H5Tinsert(user, "dataset", 0, H5T_STD_REF_OBJ));
    OK(H5Tinsert(user, "dimension", sizeof(hobj_ref_t), H5T_NATIVE_INT));
    OK(H5LTget_attribute(file, "x", REFERENCE_LIST, user, users));
    CHECK(users[0].dimension == 1 && users[1].dimension == 0);
    OK(H5Rget_name(file, H5R_OBJECT, &users[1].dataset, text, sizeof text));
    TEXT(text, "/other");
    OK(H5Tclose(user));

    FAILS(H5DSdetach_scale(data, x, 0));
    OK(H5DSdetach_scale(data, x, 1));
    EQUAL(H5DSis_attached(data, x, 1), 0);
    EQUAL(H5DSis_attached(other, x, 0), 1);
    OK(H5DSdetach_scale(other, x, 0));
    EQUAL(H5Aexists(other, DIMENSION_LIST), 0);
    EQUAL(H5Aexists(x, REFERENCE_LIST), 0);

    EQUAL(H5DSget_label(data, 0, text, sizeof text), 0);
    OK(H5DSset_label(data, 1, "first"));
    OK(H5DSset_label(data, 1, "second"));
    EQUAL(H5DSget_label(data, 0, text, sizeof text), 0);
    OK(H5DSset_label(data, 0, "time"));
    EQUAL(H5DSget_label(data, 1, text, sizeof text), 6);
    TEXT(text, "second");
    FAILS(H5DSset_label(data, 2, "none"));

    hid_t all[] = {data, other, x, y, z};
    for (int i = 0; i < 5; i++) OK(H5Dclose(all[i]));
    EQUAL(H5Fget_obj_count(file, H5F_OBJ_ALL), 1);
    OK(H5Fclose(file));
    return 0;
}
