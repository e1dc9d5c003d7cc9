/* H5A */
#include "harness.h"

/* Where an object does not track it, libhdf5 makes up a creation order from its cache. */
static bool tracks_order(hid_t owner) {
    hid_t object = H5Oopen(owner, ".", H5P_DEFAULT);
    hid_t list = H5Iget_type(object) == H5I_GROUP ? H5Gget_create_plist(object)
                                                  : H5Dget_create_plist(object);
    unsigned flags = 0;
    H5Pget_attr_creation_order(list, &flags);
    release(list);
    release(object);
    return flags != 0;
}

static void describe_attribute(const H5A_info_t *info, bool has_order) {
    printf("  charset %d, %llu bytes", info->cset, (unsigned long long)info->data_size);
    if (has_order) printf(", creation order %u %d", info->corder, info->corder_valid);
    puts("");
}

static herr_t visit(hid_t owner, const char *name, const H5A_info_t *info, void *left) {
    printf("\n  '%s'", name);
    describe_attribute(info, tracks_order(owner));
    return --*(int *)left > 0 ? 0 : (herr_t)AMONG(-1, 1);
}

static void transfer(hid_t attribute, bool is_write) {
    /* In libhdf5 an attribute does not keep its object from being deleted. */
    if (H5Iget_type(attribute) == H5I_ATTR && is_unlinked(attribute)) return;
    hid_t stored = OPEN(H5Aget_type(attribute)), space = OPEN(H5Aget_space(attribute));
    hid_t type = memory_type(stored);
    size_t count = space < 0 ? 1 : H5Sget_simple_extent_npoints(space);
    void *elements = is_write ? new_elements(type, count) : calloc(count + 1, H5Tget_size(type));
    if (is_write)
        STATUS(H5Awrite(attribute, spoiled(type), or_null(elements)));
    else if (STATUS(H5Aread(attribute, spoiled(type), elements)))
        show_elements(type, elements, count);
    free_elements(type, elements, count);
    release(type);
    release(stored);
    release(space);
}

static void create(hid_t start) {
    hid_t type = storable_type(0), space = new_space();
    hid_t used = committed_or(type, start);
    hid_t attribute = KEEP(H5Acreate2(start, name(), spoiled(used), spoiled(space),
                                      list(H5P_ATTRIBUTE_CREATE), H5P_DEFAULT));
    if (attribute >= 0 && chance(70)) transfer(attribute, true);
    release(type);
    release(space);
}

static void inspect(hid_t attribute) {
    H5A_info_t info;
    hid_t id;
    NAMED(H5Aget_name(attribute, name_room(), name_buffer));
    if (STATUS(H5Aget_info(attribute, &info))) describe_attribute(&info, false);
    VALUE(H5Aget_storage_size(attribute));
    describe_type(id = OPEN(H5Aget_type(attribute)));
    VALUE(H5Tcommitted(id));
    release(id);
    describe_space(id = OPEN(H5Aget_space(attribute)));
    release(id);
}

/* libhdf5 goes on finding an open attribute under a name that it has lost. */
static void close_attributes(void) { close_kind(H5I_ATTR); }

/* libhdf5 can damage the heap of an object that has many attributes. */
static void rename_one(hid_t owner) {
    H5O_native_info_t info = {0};
    H5Oget_native_info(owner, &info, H5O_NATIVE_INFO_META_SIZE);
    close_attributes();
    if (info.meta_size.attr.heap_size == 0) STATUS(H5Arename(owner, name(), name()));
}

static void by_index(hid_t owner) {
    H5_index_t index = tracks_order(owner) ? INDEX() : H5_INDEX_NAME;
    hsize_t position = chance(70) ? 0 : number(1, 3);
    int left = chance(70) ? 99 : number(1, 3);
    switch (below(4)) {
    case 0:
        KEEP(H5Aopen_by_idx(owner, ".", index, ORDER(), position, H5P_DEFAULT, H5P_DEFAULT));
        break;
    case 1:
        close_attributes();
        STATUS(H5Adelete_by_idx(owner, ".", index, ORDER(), position, H5P_DEFAULT));
        break;
    case 2:
        if (VALUE(H5Aiterate2(owner, index, ORDER(), &position, visit, &left)) >= 0)
            show("position", position);
        break;
    default:
        NAMED(H5Aget_name_by_idx(owner, ".", index, ORDER(), position, name_buffer, name_room(),
                                 H5P_DEFAULT));
    }
}

void attribute_step(void) {
    switch (below(18)) {
    case 0: KEEP(H5Aopen(place(), name(), H5P_DEFAULT)); break;
    /* It is not kept, since libhdf5 takes it for an attribute of the place where the path
     * starts. */
    case 1:
        release(OPEN(H5Aopen_by_name(place(), path(), name(), H5P_DEFAULT, H5P_DEFAULT)));
        break;
    case 2: VALUE(H5Aexists(place(), name())); break;
    case 3: rename_one(place()); break;
    case 4: close_attributes(), STATUS(H5Adelete(place(), name())); break;
    case 5:
    case 6:
    case 7:
    case 8: by_index(place()); break;
    case 9: inspect(pick(H5I_ATTR)); break;
    case 10: transfer(pick(H5I_ATTR), true); break;
    case 11:
    case 12: transfer(pick(H5I_ATTR), false); break;
    case 13: close_one(H5I_ATTR); break;
    default: create(place());
    }
}
