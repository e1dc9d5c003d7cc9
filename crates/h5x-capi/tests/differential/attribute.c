/* H5A */
#include "harness.h"

static void describe_attribute(const H5A_info_t *info) {
    printf("  charset %d, %llu bytes", info->cset, (unsigned long long)info->data_size);
    if (info->corder_valid) printf(", creation order %u", info->corder);
    puts("");
}

static herr_t visit(hid_t owner, const char *name, const H5A_info_t *info, void *left) {
    (void)owner;
    printf("\n  '%s'", name);
    describe_attribute(info);
    return --*(int *)left > 0 ? 0 : (herr_t)AMONG(-1, 1);
}

static void transfer(hid_t attribute, bool is_write) {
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

static void create(void) {
    hid_t type = storable_type(0), space = new_space(), named = live(H5I_DATATYPE);
    hid_t used = chance(30) && H5Tcommitted(named) > 0 ? named : type;
    hid_t attribute = KEEP(H5Acreate2(place(), name(), spoiled(used), spoiled(space),
                                      list(H5P_ATTRIBUTE_CREATE), H5P_DEFAULT));
    if (attribute >= 0 && chance(70)) transfer(attribute, true);
    release(type);
    release(space);
}

static void inspect(hid_t attribute) {
    H5A_info_t info;
    hid_t id;
    NAMED(H5Aget_name(attribute, name_room(), name_buffer));
    if (STATUS(H5Aget_info(attribute, &info))) describe_attribute(&info);
    VALUE(H5Aget_storage_size(attribute));
    describe_type(id = OPEN(H5Aget_type(attribute)));
    VALUE(H5Tcommitted(id));
    release(id);
    describe_space(id = OPEN(H5Aget_space(attribute)));
    release(id);
}

void attribute_step(void) {
    hsize_t position = chance(70) ? 0 : number(1, 3);
    int left = chance(70) ? 99 : number(1, 3);
    switch (below(18)) {
    case 0: KEEP(H5Aopen(place(), name(), H5P_DEFAULT)); break;
    case 1: KEEP(H5Aopen_by_name(place(), path(), name(), H5P_DEFAULT, H5P_DEFAULT)); break;
    case 2:
        KEEP(H5Aopen_by_idx(place(), ".", INDEX(), ORDER(), position, H5P_DEFAULT, H5P_DEFAULT));
        break;
    case 3: VALUE(H5Aexists(place(), name())); break;
    case 4: STATUS(H5Arename(place(), name(), name())); break;
    case 5: STATUS(H5Adelete(place(), name())); break;
    case 6: STATUS(H5Adelete_by_idx(place(), path(), INDEX(), ORDER(), position, H5P_DEFAULT)); break;
    case 7:
        if (VALUE(H5Aiterate2(place(), INDEX(), ORDER(), &position, visit, &left)) >= 0)
            show("position", position);
        break;
    case 8:
        NAMED(H5Aget_name_by_idx(place(), ".", INDEX(), ORDER(), position, name_buffer, name_room(),
                                 H5P_DEFAULT));
        break;
    case 9: inspect(pick(H5I_ATTR)); break;
    case 10: transfer(pick(H5I_ATTR), true); break;
    case 11:
    case 12: transfer(pick(H5I_ATTR), false); break;
    case 13: close_one(H5I_ATTR); break;
    default: create();
    }
}
