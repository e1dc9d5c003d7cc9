/* H5G */
#include "harness.h"

static H5G_info_t info;

static void describe_group(bool is_known) {
    if (!is_known) return;
    show("links", info.nlinks);
    show("greatest creation order", info.max_corder);
    show("storage", info.storage_type);
}

/* In h5x, the links in a group that never got one count until its file is closed. */
static void create_then_link(hid_t start) {
    hid_t group = OPEN(H5Gcreate_anon(start, list(H5P_GROUP_CREATE), H5P_DEFAULT));
    describe_group(STATUS(H5Gget_info(group, &info)));
    STATUS(H5Olink(group, place(), path(), list(H5P_LINK_CREATE), H5P_DEFAULT));
    release(group);
}

void group_step(void) {
    hid_t id;
    switch (below(12)) {
    case 0:
    case 1: KEEP(H5Gopen2(place(), path(), H5P_DEFAULT)); break;
    case 2: create_then_link(place()); break;
    case 3: describe_group(STATUS(H5Gget_info(place(), or_null(&info)))); break;
    case 4:
        describe_group(STATUS(H5Gget_info_by_name(place(), path(), &info, list(H5P_LINK_ACCESS))));
        break;
    case 5:
        describe_group(STATUS(H5Gget_info_by_idx(place(), path(), INDEX(), ORDER(), number(0, 2),
                                                 &info, H5P_DEFAULT)));
        break;
    case 6:
        describe_list(id = OPEN(H5Gget_create_plist(pick(H5I_GROUP))));
        release(id);
        break;
    case 7: close_one(H5I_GROUP); break;
    default:
        KEEP(H5Gcreate2(place(), path(), list(H5P_LINK_CREATE), list(H5P_GROUP_CREATE),
                        H5P_DEFAULT));
    }
}
