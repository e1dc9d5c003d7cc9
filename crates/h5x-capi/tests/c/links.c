/* Links of every class, their orders, and the names of open objects. */
#include "check.h"

#define DEFAULTS H5P_DEFAULT, H5P_DEFAULT

static void named(hid_t id, const char *expected) {
    char name[64] = "";
    EQUAL(H5Iget_name(id, name, sizeof name), strlen(expected));
    TEXT(name, expected);
}

static herr_t append(hid_t group, const char *name, const H5L_info2_t *info, void *text) {
    strcat(strcat(text, name), " ");
    return 0;
}

static herr_t append_one(hid_t group, const char *name, const H5L_info2_t *info, void *text) {
    return append(group, name, info, text) + 5;
}

static void listed(hid_t group, H5_index_t index, H5_iter_order_t order, const char *expected) {
    char text[256] = "";
    EQUAL(H5Literate2(group, index, order, NULL, append, text), 0);
    TEXT(text, expected);
}

static void orders(hid_t file) {
    hid_t list = OK(H5Pcreate(H5P_GROUP_CREATE));
    OK(H5Pset_link_creation_order(list, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    hid_t group = OK(H5Gcreate2(file, "orders", H5P_DEFAULT, list, H5P_DEFAULT));
    for (const char *letter = "cab"; *letter; letter++)
        OK(H5Lcreate_soft("/", group, (char[]){*letter, 0}, DEFAULTS));
    listed(group, H5_INDEX_NAME, H5_ITER_DEC, "c b a ");
    listed(group, H5_INDEX_NAME, H5_ITER_NATIVE, "c a b ");
    listed(group, H5_INDEX_CRT_ORDER, H5_ITER_DEC, "b a c ");
    FAILS(H5Literate2(file, H5_INDEX_CRT_ORDER, H5_ITER_INC, NULL, append, NULL));

    char text[64] = "";
    for (hsize_t position = 0; position < 3;)
        EQUAL(H5Literate2(group, H5_INDEX_NAME, H5_ITER_INC, &position, append_one, text), 5);
    TEXT(text, "a b c ");

    for (const char *letter = "ihgfed"; *letter; letter++)
        OK(H5Lcreate_soft("/", group, (char[]){*letter, 0}, DEFAULTS));
    H5G_info_t info;
    OK(H5Gget_info(group, &info));
    CHECK(info.storage_type == H5G_STORAGE_TYPE_DENSE && info.nlinks == 9 && info.max_corder == 9);
    listed(group, H5_INDEX_CRT_ORDER, H5_ITER_NATIVE, "c a b i h g f e d ");
    listed(group, H5_INDEX_NAME, H5_ITER_NATIVE, "d e a c b f g i h ");
    OK(H5Ldelete_by_idx(group, ".", H5_INDEX_CRT_ORDER, H5_ITER_DEC, 1, H5P_DEFAULT));
    EQUAL(H5Lexists(group, "e", H5P_DEFAULT), 0);
    OK(H5Gclose(group));
    OK(H5Pclose(list));
}

static void names(hid_t file) {
    hid_t list = OK(H5Pcreate(H5P_LINK_CREATE));
    FAILS(H5Gcreate2(file, "a/b/c", list, DEFAULTS));
    OK(H5Pset_create_intermediate_group(list, 1));
    hid_t group = OK(H5Gcreate2(file, "a//b/./c/", list, DEFAULTS));
    named(group, "/a/b/c");
    OK(H5Lcreate_hard(group, ".", file, "second", DEFAULTS));
    OK(H5Lmove(file, "a/b", H5L_SAME_LOC, "z", DEFAULTS));
    named(group, "/z/c");
    hid_t child = OK(H5Gcreate2(group, "child", H5P_DEFAULT, DEFAULTS));
    named(child, "/z/c/child");

    OK(H5Lcreate_soft("/z/c", file, "soft", DEFAULTS));
    hid_t through = OK(H5Oopen(file, "soft/child", H5P_DEFAULT));
    named(through, "/soft/child");
    OK(H5Oclose(through));

    OK(H5Ldelete(file, "z", H5P_DEFAULT));
    named(child, "/second/child");
    EQUAL(H5Lexists(file, "soft", H5P_DEFAULT), 1);
    FAILS(H5Oexists_by_name(file, "soft", H5P_DEFAULT));
    OK(H5Lcreate_soft("/z", file, "dangling", DEFAULTS));
    EQUAL(H5Oexists_by_name(file, "dangling", H5P_DEFAULT), 0);
    FAILS(H5Lexists(file, "soft/child", H5P_DEFAULT));
    OK(H5Ldelete(group, "child", H5P_DEFAULT));
    named(child, "");
    OK(H5Gclose(child));
    OK(H5Gclose(group));
    OK(H5Pclose(list));
}

static void mounts(hid_t file) {
    hid_t other = OK(H5Fcreate("mounted.h5", H5F_ACC_TRUNC, DEFAULTS));
    OK(H5Gclose(OK(H5Gcreate2(other, "inner", H5P_DEFAULT, DEFAULTS))));
    OK(H5Gclose(OK(H5Gcreate2(file, "point", H5P_DEFAULT, DEFAULTS))));
    hid_t hidden = OK(H5Gcreate2(file, "point/hidden", H5P_DEFAULT, DEFAULTS));
    OK(H5Fmount(file, "point", other, H5P_DEFAULT));
    hid_t inner = OK(H5Gopen2(file, "point/inner", H5P_DEFAULT));
    named(inner, "/point/inner");
    named(hidden, "");
    EQUAL(H5Lexists(inner, "/point", H5P_DEFAULT), 1);
    FAILS(H5Lcreate_hard(inner, ".", file, "across", DEFAULTS));
    OK(H5Funmount(file, "point"));
    named(inner, "/inner");
    named(hidden, "/point/hidden");
    OK(H5Gclose(inner));
    OK(H5Gclose(hidden));
    OK(H5Fclose(other));
}

static herr_t read_only(const char *parent_file, const char *parent_group, const char *file,
                        const char *path, unsigned *flags, hid_t access, void *calls) {
    TEXT(parent_file, "links.h5");
    TEXT(parent_group, "/");
    TEXT(path, "/inner");
    CHECK(*flags & H5F_ACC_RDWR);
    *flags = H5F_ACC_RDONLY;
    return ++*(int *)calls;
}

static void external(hid_t file) {
    OK(H5Lcreate_external("mounted.h5", "//inner/", file, "far", DEFAULTS));
    char value[32];
    const char *file_name, *path;
    H5L_info2_t info;
    OK(H5Lget_info2(file, "far", &info, H5P_DEFAULT));
    OK(H5Lget_val(file, "far", value, sizeof value, H5P_DEFAULT));
    OK(H5Lunpack_elink_val(value, info.u.val_size, NULL, &file_name, &path));
    TEXT(file_name, "mounted.h5");
    TEXT(path, "/inner");

    hid_t made = OK(H5Gcreate2(file, "far/made", H5P_DEFAULT, DEFAULTS));
    named(made, "/inner/made");
    OK(H5Gclose(made));

    int calls = 0;
    hid_t list = OK(H5Pcreate(H5P_GROUP_ACCESS));
    OK(H5Pset_elink_cb(list, read_only, &calls));
    FAILS(H5Gcreate2(file, "far/refused", DEFAULTS, list));
    EQUAL(calls, 1);

    OK(H5Lcreate_soft("far", file, "hop", DEFAULTS));
    OK(H5Gclose(OK(H5Gopen2(file, "hop/made", list))));
    OK(H5Pset_nlinks(list, 1));
    FAILS(H5Gopen2(file, "hop/made", list));
    OK(H5Pclose(list));
}

static int notices;

static herr_t notice(const char *name, hid_t id, const void *value, size_t size) {
    TEXT(value, "/second");
    return ++notices;
}

static hid_t traverse(const char *name, hid_t group, const void *value, size_t size, hid_t access,
                      hid_t transfer) {
    return H5Oopen(group, value, access);
}

static void user_defined(hid_t file) {
    H5L_class_t class = {H5L_LINK_CLASS_T_VERS, 100, NULL, NULL, notice, notice, traverse, notice};
    FAILS(H5Lcreate_ud(file, "own", 100, "/second", 8, DEFAULTS));
    OK(H5Lregister(&class));
    OK(H5Lcreate_ud(file, "own", 100, "/second", 8, DEFAULTS));
    OK(H5Lcopy(file, "own", file, "copy", DEFAULTS));
    OK(H5Lmove(file, "copy", file, "moved", DEFAULTS));
    hid_t group = OK(H5Gopen2(file, "moved", H5P_DEFAULT));
    named(group, "/second");
    OK(H5Gclose(group));
    OK(H5Ldelete(file, "moved", H5P_DEFAULT));
    EQUAL(notices, 4); /* A move ends in a deletion. */
    OK(H5Lunregister(100));
    FAILS(H5Gopen2(file, "own", H5P_DEFAULT));
}

int main(void) {
    hid_t file = OK(H5Fcreate("links.h5", H5F_ACC_TRUNC, DEFAULTS));
    orders(file);
    names(file);
    mounts(file);
    external(file);
    user_defined(file);
    OK(H5Fclose(file));
}
