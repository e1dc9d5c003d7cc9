/* H5L */
#include "harness.h"

#define LISTS list(H5P_LINK_CREATE), list(H5P_LINK_ACCESS)

/* The group of a call by index, for which libhdf5 does not follow a last soft link. */
#define GROUP place(), chance(80) ? "." : "/"

static void describe_link(const H5L_info2_t *info) {
    printf("  type %d, charset %d", info->type, info->cset);
    if (info->corder_valid) printf(", creation order %lld", (long long)info->corder);
    if (info->type != H5L_TYPE_HARD) printf(", size %zu", info->u.val_size);
    puts("");
}

static herr_t visit(hid_t group, const char *name, const H5L_info2_t *info, void *left) {
    (void)group;
    printf("\n  '%s'", name);
    describe_link(info);
    return --*(int *)left > 0 ? 0 : (herr_t)AMONG(-1, 1, 7);
}

/* libhdf5 moves a group into itself, and so loses it. Groups are therefore only renamed. */
static void move(hid_t start, const char *from) {
    H5O_info2_t info;
    if (H5Oget_info_by_name3(start, from, &info, H5O_INFO_BASIC, H5P_DEFAULT) < 0 ||
        info.type != H5O_TYPE_GROUP)
        STATUS(H5Lmove(start, from, chance(50) ? place() : H5L_SAME_LOC, path(), LISTS));
    else
        STATUS(H5Lmove(start, name(), H5L_SAME_LOC, name(), LISTS));
}

/* What an open object counts and is called once it is deleted is each library's own affair. */
static void unlink_one(void) {
    const H5I_type_t kinds[] = {H5I_ATTR, H5I_DATASET, H5I_DATATYPE, H5I_GROUP};
    for (size_t i = 0; i < COUNT(kinds); i++) close_kind(kinds[i]);
    if (chance(30))
        STATUS(H5Ldelete_by_idx(GROUP, INDEX(), ORDER(), number(0, 2), H5P_DEFAULT));
    else
        STATUS(H5Ldelete(place(), path(), list(H5P_LINK_ACCESS)));
}

static void change(void) {
    hid_t start;
    switch (below(9)) {
    case 0:
    /* libhdf5 takes two openings of one file for two files here. */
    case 1:
        start = place();
        STATUS(H5Lcreate_hard(start, path(), chance(50) ? start : H5L_SAME_LOC, path(), LISTS));
        break;
    case 2:
    case 3: STATUS(H5Lcreate_soft(path(), place(), path(), LISTS)); break;
    case 4: STATUS(H5Lcreate_external("two.h5", path(), place(), path(), 0, 0)); break;
    case 5: move(place(), path()); break;
    case 6:
        STATUS(H5Lcopy(pick(H5I_FILE), path(), chance(50) ? place() : H5L_SAME_LOC, path(), LISTS));
        break;
    default: unlink_one();
    }
}

static void inspect(void) {
    H5L_info2_t info;
    char target[32] = {0};
    hsize_t position = chance(70) ? 0 : number(1, 3);
    int left = chance(70) ? 99 : number(1, 3);
    switch (below(7)) {
    case 0: VALUE(H5Lexists(place(), path(), list(H5P_LINK_ACCESS))); break;
    case 1:
        if (STATUS(H5Lget_info2(place(), path(), &info, H5P_DEFAULT))) describe_link(&info);
        break;
    case 2:
        if (STATUS(H5Lget_val(place(), path(), target, AMONG(2, 32), H5P_DEFAULT)))
            show_bytes(target, sizeof target);
        break;
    case 3:
        NAMED(H5Lget_name_by_idx(GROUP, INDEX(), ORDER(), position, name_buffer,
                                 name_room(), H5P_DEFAULT));
        break;
    case 4:
        if (STATUS(H5Lget_info_by_idx2(GROUP, INDEX(), ORDER(), position, &info,
                                       H5P_DEFAULT)))
            describe_link(&info);
        break;
    case 5:
        if (VALUE(H5Literate2(place(), INDEX(), ORDER(), &position, visit, &left)) >= 0)
            show("position", position);
        break;
    default: VALUE(H5Lvisit2(place(), INDEX(), ORDER(), visit, &left));
    }
}

void link_step(void) { chance(50) ? change() : inspect(); }
