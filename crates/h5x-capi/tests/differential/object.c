/* H5O */
#include "harness.h"

enum { FIELDS = H5O_INFO_BASIC | H5O_INFO_NUM_ATTRS };

static void describe_object(const H5O_info2_t *info) {
    printf("  type %d, %u links, %llu attributes\n", info->type, info->rc,
           (unsigned long long)info->num_attrs);
}

static herr_t visit(hid_t start, const char *name, const H5O_info2_t *info, void *left) {
    (void)start;
    printf("\n  '%s'", name);
    describe_object(info);
    return --*(int *)left > 0 ? 0 : (herr_t)AMONG(-1, 1);
}

static void reopen_by_token(hid_t object) {
    H5O_info2_t info;
    if (!STATUS(H5Oget_info3(object, &info, FIELDS))) return;
    describe_object(&info);
    /* It is not kept, since libhdf5 crashes when it moves a link while a nameless object is
     * open. */
    hid_t again = OPEN(H5Oopen_by_token(object, info.token));
    if (STATUS(H5Oget_info3(again, &info, FIELDS))) describe_object(&info);
    release(again);
}

/* Whether `object` is valid, and no link leads to it. */
bool is_unlinked(hid_t object) {
    H5O_info2_t info;
    return H5Iis_valid(object) > 0 && (H5Oget_info3(object, &info, FIELDS) < 0 || info.rc == 0);
}

static void count_up_and_down(hid_t object) {
    if (!is_unlinked(object) && STATUS(H5Oincr_refcount(object))) STATUS(H5Odecr_refcount(object));
}

void object_step(void) {
    H5O_info2_t info;
    int left = chance(70) ? 99 : number(1, 3);
    switch (below(12)) {
    case 0: KEEP(H5Oopen(place(), path(), list(H5P_LINK_ACCESS))); break;
    case 1:
        KEEP(H5Oopen_by_idx(place(), path(), INDEX(), ORDER(), number(0, 2), H5P_DEFAULT));
        break;
    case 2: reopen_by_token(place()); break;
    case 3: VALUE(H5Oexists_by_name(place(), chance(80) ? name() : "a/b", H5P_DEFAULT)); break;
    case 4:
        if (STATUS(H5Oget_info_by_name3(place(), path(), or_null(&info), FIELDS, H5P_DEFAULT)))
            describe_object(&info);
        break;
    case 5: VALUE(H5Ovisit3(place(), INDEX(), ORDER(), visit, &left, FIELDS)); break;
    case 6:
        STATUS(H5Olink(pick(AMONG(H5I_GROUP, H5I_DATASET, H5I_DATATYPE)), place(), path(),
                       list(H5P_LINK_CREATE), H5P_DEFAULT));
        break;
    case 7: STATUS(H5Oset_comment(place(), chance(50) ? "one" : "another")); break;
    /* libhdf5 leaves a comment that was cut short without its NUL. */
    case 8: NAMED(H5Oget_comment(place(), name_buffer, sizeof name_buffer)); break;
    case 9: count_up_and_down(place()); break;
    /* libhdf5 copies neither through a soft link nor to a path from a dataset. */
    default:
        STATUS(H5Ocopy(place(), path(), pick(AMONG(H5I_FILE, H5I_GROUP)), name(),
                       list(H5P_OBJECT_COPY), list(H5P_LINK_CREATE)));
    }
}
