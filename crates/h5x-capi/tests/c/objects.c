/* Describing, visiting, copying and identifying objects. */
#include "check.h"

#include <time.h>

#define DEFAULTS H5P_DEFAULT, H5P_DEFAULT

static herr_t append(hid_t start, const char *path, const H5O_info2_t *info, void *text) {
    H5O_info2_t again;
    OK(H5Oget_info_by_name3(start, path, &again, H5O_INFO_BASIC, H5P_DEFAULT));
    CHECK(memcmp(&again.token, &info->token, sizeof again.token) == 0);
    sprintf((char *)text + strlen(text), "%s:%d:%u ", path, info->type, info->rc);
    return 0;
}

static void visited(hid_t start, const char *path, const char *expected) {
    char text[256] = "";
    OK(H5Ovisit_by_name3(start, path, H5_INDEX_NAME, H5_ITER_INC, append, text, H5O_INFO_BASIC,
                         H5P_DEFAULT));
    TEXT(text, expected);
}

static void tokens(hid_t file) {
    H5O_info2_t info;
    H5O_token_t token;
    char *text, name[32];
    int order;
    OK(H5Oget_info_by_name3(file, "top/sub", &info, H5O_INFO_ALL, H5P_DEFAULT));
    CHECK(labs(info.btime - time(NULL)) < 600);
    OK(H5Otoken_to_str(file, &info.token, &text));
    OK(H5Otoken_from_str(file, text, &token));
    OK(H5free_memory(text));
    OK(H5Otoken_cmp(file, &token, &info.token, &order));
    EQUAL(order, 0);
    hid_t group = OK(H5Oopen_by_token(file, token));
    OK(H5Iget_name(group, name, sizeof name));
    TEXT(name, "/top/sub");
    EQUAL(H5Iget_file_id(group), file);
    EQUAL(H5Idec_ref(file), 1);
    OK(H5Oclose(group));
    FAILS(H5Oopen_by_token(file, H5O_TOKEN_UNDEF));
}

static void copies(hid_t file) {
    hid_t other = OK(H5Fcreate("copies.h5", H5F_ACC_TRUNC, DEFAULTS));
    hid_t list = OK(H5Pcreate(H5P_OBJECT_COPY));
    char comment[16];
    OK(H5Oset_comment_by_name(file, "top/data", "a remark", H5P_DEFAULT));
    OK(H5Ocopy(file, "top", other, "whole", DEFAULTS));
    FAILS(H5Ocopy(file, "top", other, "whole", DEFAULTS));
    visited(other, "whole", ".:0:2 data:1:2 sub:0:1 ");
    EQUAL(H5Oget_comment_by_name(other, "whole/data", comment, sizeof comment, H5P_DEFAULT), 8);
    TEXT(comment, "a remark");
    EQUAL(H5Oget_comment_by_name(other, "whole/data", comment, 8, H5P_DEFAULT), 8);
    TEXT(comment, "a remark");
    OK(H5Pset_copy_object(list, H5O_COPY_SHALLOW_HIERARCHY_FLAG));
    OK(H5Ocopy(file, "top", other, "shallow", list, H5P_DEFAULT));
    visited(other, "shallow", ".:0:1 data:1:1 sub:0:1 ");

    hobj_ref_t reference;
    hid_t space = OK(H5Screate(H5S_SCALAR));
    hid_t pointer = OK(H5Dcreate2(file, "pointer", H5T_STD_REF_OBJ, space, H5P_DEFAULT, DEFAULTS));
    OK(H5Rcreate(&reference, file, "top/data", H5R_OBJECT, H5I_INVALID_HID));
    OK(H5Dwrite(pointer, H5T_STD_REF_OBJ, H5S_ALL, H5S_ALL, H5P_DEFAULT, &reference));
    OK(H5Pset_copy_object(list, H5O_COPY_EXPAND_REFERENCE_FLAG));
    OK(H5Ocopy(file, "pointer", other, "pointer", list, H5P_DEFAULT));
    OK(H5Lget_name_by_idx(other, ".", H5_INDEX_NAME, H5_ITER_DEC, 0, comment, 16, H5P_DEFAULT));
    TEXT(comment, "~obj_pointed_by");
    OK(H5Dclose(pointer));
    OK(H5Sclose(space));
    OK(H5Pclose(list));
    OK(H5Fclose(other));
}

int main(void) {
    hid_t file = OK(H5Fcreate("objects.h5", H5F_ACC_TRUNC, DEFAULTS));
    hid_t top = OK(H5Gcreate_anon(file, DEFAULTS));
    hid_t space = OK(H5Screate(H5S_SCALAR));
    hid_t data = OK(H5Dcreate2(top, "data", H5T_NATIVE_INT, space, H5P_DEFAULT, DEFAULTS));
    OK(H5Gclose(OK(H5Gcreate2(top, "sub", H5P_DEFAULT, DEFAULTS))));
    OK(H5Olink(top, file, "top", DEFAULTS));
    OK(H5Olink(top, file, "top/sub/cycle", DEFAULTS));
    OK(H5Olink(data, file, "top/sub/twin", DEFAULTS));
    visited(file, ".", ".:0:1 top:0:2 top/data:1:2 top/sub:0:1 ");
    OK(H5Oincr_refcount(data));
    visited(data, ".", ".:1:3 ");
    OK(H5Odecr_refcount(data));

    H5O_native_info_t native;
    OK(H5Oget_native_info(top, &native, H5O_NATIVE_INFO_ALL));
    EQUAL(native.hdr.version, 2);
    EQUAL(native.hdr.space.total, native.hdr.space.meta + native.hdr.space.mesg + native.hdr.space.free);
    tokens(file);
    copies(file);
    FAILS(H5Oclose(space));
    OK(H5Sclose(space));
    OK(H5Oclose(data));
    OK(H5Oclose(top));
    OK(H5Fclose(file));
}
