/* H5F */
#include "harness.h"

static const char *file_name(void) {
    static const char *const names[] = {"one.h5", "one.h5", "two.h5", "two.h5", "no/such.h5", ""};
    return or_null((void *)names[number(0, COUNT(names) - 1)]);
}

static void describe_file(hid_t file) {
    unsigned intent;
    if (STATUS(H5Fget_intent(file, &intent))) show("intent", intent);
    NAMED(H5Fget_name(file, name_buffer, name_room()));
    VALUE(H5Fget_obj_count(file, number(0, H5F_OBJ_ALL) | AMONG(0, H5F_OBJ_LOCAL)));
    hid_t list = OPEN(H5Fget_create_plist(file));
    /* libhdf5 forgets the root group's settings once the file is closed. */
    describe_file_list(list);
    release(list);
}

static herr_t list_object(hid_t root, const char *name, const H5O_info2_t *info, void *unused) {
    (void)root, (void)unused;
    printf("'%s' %d, ", name, info->type);
    return 0;
}

/* It is not kept, since after some refused changes libhdf5 cannot close a read-only file. */
static void open_for_reading(void) {
    hid_t file = OPEN(H5Fopen(file_name(), H5F_ACC_RDONLY, list(H5P_FILE_ACCESS)));
    if (file < 0) return;
    describe_file(file);
    VALUE(H5Ovisit3(file, H5_INDEX_NAME, H5_ITER_INC, list_object, NULL, H5O_INFO_BASIC));
    release(OPEN(H5Gcreate2(file, "new", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    STATUS(H5Fclose(file));
}

void file_step(void) {
    switch (below(12)) {
    case 0:
    case 1:
        KEEP(H5Fcreate(file_name(), AMONG(0, H5F_ACC_EXCL, H5F_ACC_TRUNC, H5F_ACC_TRUNC, 1, 6),
                       list(H5P_FILE_CREATE), list(H5P_FILE_ACCESS)));
        break;
    case 2: open_for_reading(); break;
    case 3:
        KEEP(H5Fopen(file_name(), RARELY(H5F_ACC_TRUNC, H5F_ACC_RDWR), list(H5P_FILE_ACCESS)));
        break;
    case 4: KEEP(H5Freopen(pick(H5I_FILE))); break;
    case 5: STATUS(H5Fflush(place(), AMONG(H5F_SCOPE_LOCAL, H5F_SCOPE_GLOBAL))); break;
    case 6: VALUE(H5Fis_accessible(file_name(), H5P_DEFAULT)); break;
    case 7: close_one(H5I_FILE); break;
    case 8:
        close_all();
        if (chance(50)) open_for_reading();
        break;
    default: describe_file(pick(H5I_FILE));
    }
}
