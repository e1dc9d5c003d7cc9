/* H5R. No reference outlives its step, since following one that dangles is undefined. */
#include "harness.h"

/* Writes a reference to an attribute of `owner`, and reads it into `copy`. */
static bool pass_through(hid_t owner, hid_t type, const void *reference, void *copy) {
    hid_t scalar = H5Screate(H5S_SCALAR);
    hid_t attribute = OPEN(H5Acreate2(owner, "reference", type, scalar, H5P_DEFAULT, H5P_DEFAULT));
    release(scalar);
    if (attribute < 0) return false;
    bool is_read = STATUS(H5Awrite(attribute, type, reference)) &&
                   STATUS(H5Aread(attribute, type, copy));
    release(attribute);
    /* libhdf5 can lose track of the other open attributes. */
    close_kind(H5I_ATTR);
    STATUS(H5Adelete(owner, "reference"));
    return is_read;
}

/* Some selection in the dataset at `target`, if that is one. */
static hid_t region_in(hid_t start, const char *target) {
    hid_t dataset = OPEN(H5Dopen2(start, target, H5P_DEFAULT)), space = H5Dget_space(dataset);
    select_within(space);
    release(dataset);
    return space;
}

static void describe_region(hid_t space) {
    describe_space(space);
    release(space);
}

/* An object may have several paths, so only that of one with a single link is shown. */
static void describe_path(hid_t object, ssize_t length) {
    H5O_info2_t info;
    if (!status(length) || H5Oget_info3(object, &info, H5O_INFO_BASIC) < 0 || info.rc > 1) return;
    name_buffer[length] = 0;
    const char *slash = strrchr(name_buffer, '/');
    printf("  last name: '%s'\n", slash ? slash + 1 : name_buffer);
}

static void describe_revised(H5R_ref_t *reference) {
    H5O_type_t kind;
    VALUE(H5Rget_type(reference));
    if (!STATUS(H5Rget_obj_type3(reference, H5P_DEFAULT, &kind))) return;
    show("kind", kind);
    FILE_NAMED(H5Rget_file_name(reference, name_buffer, sizeof name_buffer));
    NAMED(H5Rget_attr_name(reference, name_buffer, name_room()));
    hid_t object = OPEN(H5Ropen_object(reference, H5P_DEFAULT, H5P_DEFAULT));
    begin("H5Rget_obj_name");
    describe_path(object, H5Rget_obj_name(reference, H5P_DEFAULT, name_buffer, sizeof name_buffer));
    release(object);
    release(OPEN(H5Ropen_attr(reference, H5P_DEFAULT, H5P_DEFAULT)));
    describe_region(OPEN(H5Ropen_region(reference, H5P_DEFAULT, H5P_DEFAULT)));
}

static bool create_revised(hid_t start, const char *target, H5R_ref_t *reference) {
    if (chance(30)) return STATUS(H5Rcreate_object(start, target, H5P_DEFAULT, or_null(reference)));
    if (chance(40)) return STATUS(H5Rcreate_attr(start, target, name(), H5P_DEFAULT, reference));
    hid_t space = region_in(start, target);
    bool is_made = STATUS(H5Rcreate_region(start, target, space, H5P_DEFAULT, reference));
    release(space);
    return is_made;
}

static void revised(hid_t start, const char *target) {
    H5R_ref_t reference, copy;
    if (!create_revised(start, target, &reference)) return;
    describe_revised(&reference);
    if (STATUS(H5Rcopy(&reference, &copy))) {
        VALUE(H5Requal(&reference, &copy));
        STATUS(H5Rdestroy(&copy));
    }
    if (pass_through(place(), H5T_STD_REF, &reference, &copy)) {
        describe_revised(&copy);
        STATUS(H5Rdestroy(&copy));
    }
    STATUS(H5Rdestroy(&reference));
}

static void original(hid_t start, const char *target) {
    char reference[H5R_DSET_REG_REF_BUF_SIZE] = {0}, copy[sizeof reference] = {0};
    H5R_type_t class = RARELY(H5R_ATTR, AMONG(H5R_OBJECT, H5R_DATASET_REGION));
    hid_t space = class == H5R_OBJECT ? -1 : region_in(start, target);
    bool is_made = STATUS(H5Rcreate(or_null(reference), start, target, class, space));
    H5O_type_t kind;
    release(space);
    hid_t type = class == H5R_OBJECT ? H5T_STD_REF_OBJ : H5T_STD_REF_DSETREG;
    if (!is_made || !pass_through(start, type, reference, copy)) return;
    if (STATUS(H5Rget_obj_type2(spoiled(start), class, copy, &kind))) show("kind", kind);
    describe_region(OPEN(H5Rget_region(start, class, copy)));
    hid_t object = OPEN(H5Rdereference2(start, H5P_DEFAULT, class, or_null(copy)));
    begin("H5Rget_name");
    describe_path(object, H5Rget_name(start, class, copy, name_buffer, sizeof name_buffer));
    release(object);
}

/* Whether `target` leads into another file, where libhdf5 makes a reference to the wrong object. */
static bool leaves_file(hid_t start, const char *target) {
    H5O_info2_t here, there;
    return H5Oget_info3(start, &here, H5O_INFO_BASIC) >= 0 &&
           H5Oget_info_by_name3(start, target, &there, H5O_INFO_BASIC, H5P_DEFAULT) >= 0 &&
           here.fileno != there.fileno;
}

void reference_step(void) {
    hid_t start = place();
    const char *target = chance(30) ? "." : path();
    if (leaves_file(start, target)) return;
    chance(60) ? revised(start, target) : original(start, target);
}
