/* Opening, sharing, counting, closing and deleting files. */
#include "check.h"
#include <sys/stat.h>
#include <unistd.h>

static hid_t create(const char *name, hid_t access) {
    return OK(H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

static hid_t group(hid_t place, const char *name) {
    return OK(H5Gcreate2(place, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

static void flags(void) {
    FAILS(H5Fopen("missing.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    FAILS(H5Fcreate("", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    FAILS(H5Fcreate("a.h5", H5F_ACC_TRUNC | H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
    FAILS(H5Fcreate("a.h5", H5F_ACC_RDWR, H5P_DEFAULT, H5P_DEFAULT));
    OK(H5Fclose(OK(H5Fcreate("a.h5", 0, H5P_DEFAULT, H5P_DEFAULT))));
    FAILS(H5Fcreate("a.h5", 0, H5P_DEFAULT, H5P_DEFAULT));
    FAILS(H5Fopen("a.h5", H5F_ACC_TRUNC, H5P_DEFAULT));
    FAILS(H5Fopen("a.h5", H5F_ACC_RDWR | H5F_ACC_SWMR_READ, H5P_DEFAULT));

    /* An empty file that is opened for writing becomes a new one. */
    fclose(fopen("empty.h5", "w"));
    EQUAL(H5Fis_accessible("empty.h5", H5P_DEFAULT), 0);
    FAILS(H5Fdelete("empty.h5", H5P_DEFAULT));
    FAILS(H5Fopen("empty.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    OK(H5Fclose(OK(H5Fopen("empty.h5", H5F_ACC_RDWR, H5P_DEFAULT))));
    EQUAL(H5Fis_accessible("empty.h5", H5P_DEFAULT), 1);
    OK(H5Fdelete("empty.h5", H5P_DEFAULT));
    FAILS(H5Fis_accessible("empty.h5", H5P_DEFAULT));
}

static void sharing(void) {
    hid_t first = create("a.h5", H5P_DEFAULT), other = create("b.h5", H5P_DEFAULT);
    CHECK(link("a.h5", "alias.h5") == 0);
    hid_t second = OK(H5Fopen("alias.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    hid_t third = OK(H5Freopen(first));
    FAILS(H5Fcreate("alias.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    unsigned long numbers[3];
    OK(H5Fget_fileno(first, numbers));
    OK(H5Fget_fileno(second, numbers + 1));
    OK(H5Fget_fileno(other, numbers + 2));
    CHECK(numbers[0] == numbers[1] && numbers[0] != numbers[2]);
    unsigned intent;
    OK(H5Fget_intent(second, &intent));
    EQUAL(intent, H5F_ACC_RDWR);

    hid_t made = group(first, "g"), seen = OK(H5Gopen2(second, "g", H5P_DEFAULT));
    char name[6];
    EQUAL(H5Fget_name(seen, name, sizeof name), 8);
    TEXT(name, "alias");
    EQUAL(H5Fget_obj_count(first, H5F_OBJ_ALL), 5);
    EQUAL(H5Fget_obj_count(first, H5F_OBJ_ALL | H5F_OBJ_LOCAL), 2);
    EQUAL(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE), 4);
    FAILS(H5Fget_obj_count(first, H5F_OBJ_LOCAL));
    hid_t ids[4];
    EQUAL(H5Fget_obj_ids(second, H5F_OBJ_ALL | H5F_OBJ_LOCAL, 4, ids), 2);
    CHECK(ids[0] == second && ids[1] == seen);
    EQUAL(H5Fget_obj_ids(second, H5F_OBJ_ALL, 1, ids), 1);

    void *handle;
    struct stat by_name, by_handle;
    OK(H5Fget_vfd_handle(first, H5P_DEFAULT, &handle));
    CHECK(stat("a.h5", &by_name) == 0 && fstat(*(int *)handle, &by_handle) == 0);
    EQUAL(by_handle.st_ino, by_name.st_ino);

    hid_t unlocked = OK(H5Pcreate(H5P_FILE_ACCESS));
    OK(H5Pset_file_locking(unlocked, false, false));
    FAILS(H5Fopen("a.h5", H5F_ACC_RDONLY, unlocked));
    OK(H5Pclose(unlocked));
    OK(H5Gclose(made) | H5Gclose(seen));
    OK(H5Fclose(first) | H5Fclose(second) | H5Fclose(third) | H5Fclose(other));
    FAILS(H5Fclose(first));

    first = OK(H5Fopen("a.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    FAILS(H5Fopen("a.h5", H5F_ACC_RDWR, H5P_DEFAULT));
    OK(H5Fflush(first, H5F_SCOPE_LOCAL));
    OK(H5Fclose(first));
}

static void close_degrees(void) {
    hid_t access = OK(H5Pcreate(H5P_FILE_ACCESS));
    hid_t file = create("a.h5", access), open = group(file, "g");
    OK(H5Fclose(file));
    OK(H5Gclose(group(open, "late")));
    FAILS(H5Fcreate("a.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    OK(H5Gclose(open));

    OK(H5Pset_fclose_degree(access, H5F_CLOSE_SEMI));
    file = OK(H5Fopen("a.h5", H5F_ACC_RDWR, access));
    FAILS(H5Fopen("a.h5", H5F_ACC_RDWR, H5P_DEFAULT));
    open = OK(H5Gopen2(file, "g/late", H5P_DEFAULT));
    FAILS(H5Fclose(file));
    OK(H5Gclose(open));
    OK(H5Fclose(file));

    OK(H5Pset_fclose_degree(access, H5F_CLOSE_STRONG));
    file = create("a.h5", access);
    open = group(file, "g");
    OK(H5Fclose(file));
    EQUAL(H5Iis_valid(open), 0);
    OK(H5Fclose(create("a.h5", H5P_DEFAULT)));
    OK(H5Pclose(access));
}

static void mounts(void) {
    hid_t parent = create("a.h5", H5P_DEFAULT), child = create("b.h5", H5P_DEFAULT);
    OK(H5Gclose(group(parent, "point")) | H5Gclose(group(parent, "point/hidden")));
    OK(H5Gclose(group(parent, "other")) | H5Gclose(group(child, "inner")));
    FAILS(H5Fmount(parent, "point", parent, H5P_DEFAULT));
    FAILS(H5Funmount(parent, "point"));
    OK(H5Fmount(parent, "point", child, H5P_DEFAULT));
    FAILS(H5Fmount(parent, "other", child, H5P_DEFAULT));
    FAILS(H5Fmount(parent, "point/inner", parent, H5P_DEFAULT));
    EQUAL(H5Lexists(parent, "point/inner", H5P_DEFAULT), 1);
    EQUAL(H5Lexists(parent, "point/hidden", H5P_DEFAULT), 0);
    OK(H5Fflush(child, H5F_SCOPE_GLOBAL));
    OK(H5Funmount(parent, "point"));
    EQUAL(H5Lexists(parent, "point/hidden", H5P_DEFAULT), 1);

    /* One open object keeps all the mounted files open, and is the last thing that does. */
    OK(H5Fmount(parent, "point", child, H5P_DEFAULT));
    hid_t inner = OK(H5Gopen2(parent, "point/inner", H5P_DEFAULT));
    OK(H5Fclose(parent) | H5Fclose(child));
    EQUAL(H5Lexists(inner, "/other", H5P_DEFAULT), 1);
    OK(H5Gclose(inner));
    OK(H5Fclose(create("a.h5", H5P_DEFAULT)) | H5Fclose(create("b.h5", H5P_DEFAULT)));
}

static void settings(void) {
    hid_t list = OK(H5Pcreate(H5P_FILE_CREATE));
    FAILS(H5Pset_userblock(list, 600));
    FAILS(H5Pset_sizes(list, 3, 0));
    FAILS(H5Pset_shared_mesg_index(list, 0, H5O_SHMESG_ALL_FLAG, 20));
    OK(H5Pset_userblock(list, 1024) | H5Pset_sizes(list, 4, 0) | H5Pset_istore_k(list, 7));
    OK(H5Pset_shared_mesg_nindexes(list, 1));
    OK(H5Pset_shared_mesg_index(list, 0, H5O_SHMESG_DTYPE_FLAG, 20));
    OK(H5Pset_file_space_strategy(list, H5F_FSPACE_STRATEGY_PAGE, true, 9));
    OK(H5Pset_file_space_page_size(list, 512));
    OK(H5Fclose(OK(H5Fcreate("a.h5", H5F_ACC_TRUNC, list, H5P_DEFAULT))) | H5Pclose(list));

    hid_t file = OK(H5Fopen("a.h5", H5F_ACC_RDWR, H5P_DEFAULT));
    list = OK(H5Fget_create_plist(file));
    hsize_t size;
    size_t widths[2];
    unsigned values[2];
    H5F_fspace_strategy_t strategy;
    bool persists;
    CHECK(H5Pget_userblock(list, &size) >= 0 && size == 1024);
    CHECK(H5Pget_sizes(list, widths, widths + 1) >= 0 && widths[0] == 4 && widths[1] == 8);
    CHECK(H5Pget_istore_k(list, values) >= 0 && values[0] == 7);
    OK(H5Pget_shared_mesg_index(list, 0, values, values + 1));
    CHECK(values[0] == H5O_SHMESG_DTYPE_FLAG && values[1] == 20);
    OK(H5Pget_file_space_strategy(list, &strategy, &persists, &size));
    CHECK(strategy == H5F_FSPACE_STRATEGY_PAGE && persists && size == 9);
    H5F_info2_t info;
    OK(H5Fget_info2(file, &info));
    CHECK(info.super.version == 2 && info.super.super_size == 32 && info.sohm.hdr_size == 30);

    H5O_token_t token;
    haddr_t address;
    OK(H5VLnative_addr_to_token(file, 0x010203, &token));
    CHECK(H5VLnative_token_to_addr(file, token, &address) >= 0 && address == 0x010203);
    OK(H5Pclose(list) | H5Fclose(file));
}

static unsigned header_version(hid_t object) {
    H5O_native_info_t info;
    OK(H5Oget_native_info(object, &info, H5O_NATIVE_INFO_HDR));
    OK(H5Oclose(object));
    return info.hdr.version;
}

static void format_bounds(void) {
    hid_t access = OK(H5Pcreate(H5P_FILE_ACCESS));
    FAILS(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V18));
    OK(H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST));
    hid_t file = create("a.h5", access);
    EQUAL(header_version(group(file, "old")), 1);
    OK(H5Fset_libver_bounds(file, H5F_LIBVER_V110, H5F_LIBVER_LATEST));
    EQUAL(header_version(group(file, "new")), 2);
    FAILS(H5Fstart_swmr_write(file));
    OK(H5Fclose(file) | H5Pclose(access));
    file = OK(H5Fopen("a.h5", H5F_ACC_RDWR, H5P_DEFAULT));
    EQUAL(header_version(group(file, "default")), 2);
    OK(H5Fclose(file));
}

static void sizes(void) {
    hid_t file = create("a.h5", H5P_DEFAULT);
    hsize_t empty, size;
    OK(H5Fget_filesize(file, &empty));
    for (char name[] = "a"; *name <= 'z'; ++*name) OK(H5Gclose(group(file, name)));
    CHECK(H5Fget_filesize(file, &size) >= 0 && size > empty + 1000);
    OK(H5Fclose(file));
    CHECK(truncate("a.h5", 100000) == 0);
    file = OK(H5Fopen("a.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    CHECK(H5Fget_filesize(file, &size) >= 0 && size == 100000);
    OK(H5Fclose(file));
}

int main(void) {
    flags();
    sharing();
    close_degrees();
    mounts();
    settings();
    format_bounds();
    sizes();
    EQUAL(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
    return 0;
}
