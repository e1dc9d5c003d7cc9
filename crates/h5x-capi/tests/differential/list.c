/* H5P. There is one list of each class, which the other families use. */
#include "harness.h"

enum { CLASSES = 11 };

static hid_t lists[CLASSES];

static hid_t class_at(unsigned index) {
    const hid_t classes[CLASSES] = {
        H5P_FILE_CREATE,    H5P_FILE_ACCESS,  H5P_GROUP_CREATE,     H5P_DATASET_CREATE,
        H5P_DATASET_ACCESS, H5P_DATASET_XFER, H5P_LINK_CREATE,      H5P_LINK_ACCESS,
        H5P_OBJECT_COPY,    H5P_DATATYPE_CREATE, H5P_ATTRIBUTE_CREATE,
    };
    return classes[index];
}

static hid_t list_at(unsigned index) {
    printf("list%u ", index);
    return lists[index] > 0 ? lists[index] : (lists[index] = H5Pcreate(class_at(index)));
}

static hid_t list_of(hid_t class) {
    unsigned index = 0;
    while (class_at(index) != class) index++;
    return list_at(index);
}

/* A list to pass as an argument. For some classes, libhdf5 crashes on what is not a list. */
hid_t list(hid_t class) {
    if (chance(50)) return H5P_DEFAULT;
    bool is_fragile = class == H5P_FILE_ACCESS || class == H5P_LINK_ACCESS ||
                      class == H5P_DATASET_ACCESS || class == H5P_ATTRIBUTE_CREATE;
    return is_fragile ? list_of(class) : spoiled(list_of(class));
}

/* A list to change: nearly always of the right class. */
static hid_t target(hid_t class) {
    return chance(4) ? list_at(below(CLASSES)) : spoiled(list_of(class));
}

void close_lists(void) {
    for (unsigned i = 0; i < CLASSES; i++) {
        release(lists[i]);
        lists[i] = 0;
    }
}

#define GET(call, type)                                                                            \
    do {                                                                                           \
        type result = 0;                                                                           \
        if (STATUS(call(list, &result))) show("value", result);                                    \
    } while (0)

#define GET_TWO(call, type)                                                                        \
    do {                                                                                           \
        type first = 0, second = 0;                                                                \
        if (STATUS(call(list, &first, &second)))                                                   \
            show_all("values", (hsize_t[]){first, second}, 2);                                     \
    } while (0)

static void describe_storage(hid_t list) {
    hsize_t chunk[4];
    unsigned flags;
    VALUE(H5Pget_layout(list));
    int rank = VALUE(H5Pget_chunk(list, COUNT(chunk), chunk));
    if (rank > 0) show_all("chunk", chunk, rank);
    GET(H5Pget_alloc_time, H5D_alloc_time_t);
    GET(H5Pget_fill_time, H5D_fill_time_t);
    GET(H5Pfill_value_defined, H5D_fill_value_t);
    for (int i = 0, count = VALUE(H5Pget_nfilters(list)); i < count; i++) {
        unsigned values[8];
        size_t value_count = COUNT(values);
        VALUE(H5Pget_filter2(list, i, &flags, &value_count, values, 0, NULL, NULL));
        show("flags", flags);
        for (size_t j = 0; j < value_count && j < COUNT(values); j++) show("parameter", values[j]);
    }
}

void describe_file_list(hid_t list) {
    GET(H5Pget_userblock, hsize_t);
    GET(H5Pget_istore_k, unsigned);
    GET_TWO(H5Pget_sym_k, unsigned);
    GET_TWO(H5Pget_sizes, size_t);
    GET_TWO(H5Pget_libver_bounds, H5F_libver_t);
    GET_TWO(H5Pget_alignment, hsize_t);
}

void describe_list(hid_t list) {
    describe_storage(list);
    describe_file_list(list);
    GET(H5Pget_link_creation_order, unsigned);
    GET_TWO(H5Pget_link_phase_change, unsigned);
    GET_TWO(H5Pget_est_link_info, unsigned);
    GET(H5Pget_attr_creation_order, unsigned);
    GET_TWO(H5Pget_attr_phase_change, unsigned);
    GET(H5Pget_create_intermediate_group, unsigned);
    GET(H5Pget_char_encoding, H5T_cset_t);
    GET(H5Pget_nlinks, size_t);
    GET(H5Pget_copy_object, unsigned);
    GET(H5Pget_hyper_vector_size, size_t);
    GET(H5Pget_virtual_view, H5D_vds_view_t);
}

static hid_t change_for_files(void) {
    hid_t list = target(chance(50) ? H5P_FILE_CREATE : H5P_FILE_ACCESS);
    switch (below(6)) {
    case 0: STATUS(H5Pset_userblock(list, AMONG(0, 100, 512, 1024))); break;
    case 1: STATUS(H5Pset_istore_k(list, AMONG(0, 2, 64, 40000))); break;
    case 2: STATUS(H5Pset_sym_k(list, AMONG(0, 2, 40000), AMONG(0, 2, 8))); break;
    case 3: STATUS(H5Pset_sizes(list, AMONG(0, 3, 4, 8), AMONG(0, 4, 8))); break;
    case 4: STATUS(H5Pset_alignment(list, AMONG(0, 1, 64), AMONG(0, 1, 128))); break;
    default: STATUS(H5Pset_libver_bounds(list, number(-1, 5), AMONG(0, 2, 5, 5, 5, 5, 6)));
    }
    return list;
}

static hid_t change_for_objects(void) {
    const hid_t classes[] = {H5P_GROUP_CREATE, H5P_GROUP_CREATE, H5P_FILE_CREATE,
                             H5P_DATASET_CREATE, H5P_DATATYPE_CREATE};
    hid_t list = target(classes[below(COUNT(classes))]);
    switch (below(6)) {
    case 0: STATUS(H5Pset_link_creation_order(list, number(0, 3))); break;
    case 1: STATUS(H5Pset_attr_creation_order(list, number(0, 3))); break;
    case 2: STATUS(H5Pset_link_phase_change(list, AMONG(0, 2, 8, 70000), number(0, 3))); break;
    case 3: STATUS(H5Pset_attr_phase_change(list, AMONG(0, 2, 8, 70000), number(0, 3))); break;
    case 4: STATUS(H5Pset_est_link_info(list, AMONG(0, 4, 70000), number(0, 9))); break;
    default: STATUS(H5Pset_obj_track_times(list, number(0, 1)));
    }
    return list;
}

static hid_t change_for_datasets(void) {
    hid_t list = target(H5P_DATASET_CREATE);
    hsize_t chunk[] = {RARELY(0, number(1, 4)), number(1, 4), number(1, 4)};
    switch (below(10)) {
    case 0: STATUS(H5Pset_layout(list, AMONG(-1, 0, 1, 1, 2, 4))); break;
    case 1: STATUS(H5Pset_alloc_time(list, number(-1, 4))); break;
    case 2: STATUS(H5Pset_fill_time(list, number(-1, 3))); break;
    case 3: STATUS(H5Pset_fill_value(list, H5T_NATIVE_INT, &(int){number(0, 300)})); break;
    case 4: STATUS(H5Pset_deflate(list, number(0, 10))); break;
    /* Shuffling comes first, and so once: libhdf5 gives a second one no parameter. */
    case 5:
        if (H5Pget_nfilters(list) <= 0 && chance(70))
            STATUS(H5Pset_shuffle(list));
        else
            STATUS(H5Pset_fletcher32(list));
        break;
    /* libhdf5 damages the filters that follow one that is removed. */
    case 6: STATUS(H5Premove_filter(list, H5Pget_nfilters(list) > 1 ? 0 : number(0, 3))); break;
    default: STATUS(H5Pset_chunk(list, AMONG(0, 1, 1, 2, 2, 3, 33), or_null(chunk)));
    }
    return list;
}

static hid_t change_for_calls(void) {
    hid_t list;
    switch (below(7)) {
    case 0:
        list = target(chance(50) ? H5P_LINK_CREATE : H5P_ATTRIBUTE_CREATE);
        STATUS(H5Pset_char_encoding(list, number(-1, 2)));
        break;
    case 1: STATUS(H5Pset_nlinks(list = target(H5P_LINK_ACCESS), AMONG(0, 1, 2, 16))); break;
    case 2:
        STATUS(H5Pset_copy_object(list = target(H5P_OBJECT_COPY), AMONG(0, 1, 2, 16, 1024)));
        break;
    case 3: STATUS(H5Pset_hyper_vector_size(list = target(H5P_DATASET_XFER), number(0, 9))); break;
    case 4: STATUS(H5Pset_virtual_view(list = target(H5P_DATASET_ACCESS), number(-1, 2))); break;
    default:
        STATUS(H5Pset_create_intermediate_group(list = target(H5P_LINK_CREATE), number(0, 2)));
    }
    return list;
}

static void copy_and_compare(void) {
    hid_t original = spoiled(list_at(below(CLASSES))), copy = OPEN(H5Pcopy(original));
    /* libhdf5 finds a class, and some layouts and fill values, to differ from their copies. */
    if (H5Pisa_class(copy, H5P_DATASET_CREATE) == 0) VALUE(H5Pequal(original, copy));
    VALUE(H5Pisa_class(copy, class_at(number(0, CLASSES - 1))));
    hid_t class = OPEN(H5Pget_class(copy));
    TEXT(H5Pget_class_name(class));
    STATUS(H5Pclose_class(class));
    STATUS(H5Pclose(copy));
}

void encoded_list_step(void) {
    hid_t original = spoiled(list_at(below(CLASSES)));
    size_t size = 0;
    if (!STATUS(H5Pencode2(original, NULL, &size, H5P_DEFAULT))) return;
    void *bytes = malloc(size);
    STATUS(H5Pencode2(original, bytes, &size, H5P_DEFAULT));
    hid_t decoded = OPEN(H5Pdecode(bytes));
    describe_list(decoded);
    release(decoded);
    free(bytes);
}

void list_step(void) {
    unsigned draw = below(100), index = below(CLASSES);
    if (draw < 12) describe_list(change_for_files());
    else if (draw < 35) describe_list(change_for_objects());
    else if (draw < 60) describe_list(change_for_datasets());
    else if (draw < 75) describe_list(change_for_calls());
    else if (draw < 80) copy_and_compare();
    else if (STATUS(H5Pclose(list_at(index)))) lists[index] = 0;
}
