/* H5D */
#include "harness.h"

#define DATASET() pick(H5I_DATASET)

/* A creation list: the shared one, or one with chunks that suit `space`. */
static hid_t creation_list(hid_t space) {
    hsize_t shape[3], chunk[3];
    int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    hid_t shared = list(H5P_DATASET_CREATE);
    bool is_usable = H5Iget_type(shared) == H5I_GENPROP_LST;
    hid_t own = is_usable ? H5Pcopy(shared) : H5Pcreate(H5P_DATASET_CREATE);
    /* Otherwise libhdf5 reads what happened to lie where nothing was written. */
    H5Pset_fill_time(own, H5D_FILL_TIME_ALLOC);
    /* Without dimensions, libhdf5 lists the filters that it ignores. */
    if (rank <= 0) H5Premove_filter(own, H5Z_FILTER_ALL);
    if (rank <= 0 || chance(25)) return own;
    for (int i = 0; i < rank; i++) chunk[i] = number(1, shape[i] ? shape[i] : 1);
    H5Pset_chunk(own, rank, chunk);
    return own;
}

static void create(void) {
    hid_t type = storable_type(0), space = new_space(), start = place();
    hid_t used = committed_or(type, start);
    hid_t creation = creation_list(space);
    if (chance(25))
        KEEP(H5Dcreate_anon(start, spoiled(type), spoiled(space), creation, H5P_DEFAULT));
    else /* No groups are made on the way, which libhdf5 would keep after a failure. */
        KEEP(H5Dcreate2(start, path(), spoiled(used), spoiled(space), H5P_DEFAULT,
                        spoiled(creation), list(H5P_DATASET_ACCESS)));
    release(creation);
    release(type);
    release(space);
}

/* A memory space that selects about as many elements as `file_space`, and its size. */
static hid_t memory_space(hid_t file_space, size_t *count) {
    hsize_t selected = H5Sget_select_npoints(file_space), stride = number(1, 2);
    if (chance(30)) return *count = H5Sget_simple_extent_npoints(file_space), H5S_ALL;
    if (chance(15)) return *count = selected, H5S_BLOCK;
    selected += RARELY(1, 0);
    hid_t space = H5Screate_simple(1, (hsize_t[]){*count = selected * stride + 1}, NULL);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){1}, &stride, &selected, NULL);
    return space;
}

static void transfer(hid_t dataset, bool is_write) {
    hid_t space = OPEN(H5Dget_space(dataset));
    if (space < 0) {
        STATUS(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, name_buffer));
        return;
    }
    size_t count;
    select_within(space);
    hid_t stored = H5Dget_type(dataset), type = memory_type(stored);
    if (chance(2)) release(type), type = H5Tcopy(H5T_C_S1);
    hid_t memory = memory_space(space, &count), options = list(H5P_DATASET_XFER);
    void *elements = is_write ? new_elements(type, count) : calloc(count + 1, H5Tget_size(type));
    /* With H5S_BLOCK, libhdf5 does not survive an invalid type. */
    hid_t given = memory == H5S_BLOCK ? type : spoiled(type);
    if (is_write)
        STATUS(H5Dwrite(dataset, given, memory, space, options, or_null(elements)));
    else if (STATUS(H5Dread(dataset, given, memory, space, options, elements)))
        show_elements(type, elements, count);
    free_elements(type, elements, count);
    if (memory != H5S_BLOCK) release(memory);
    release(type);
    release(stored);
    release(space);
}

static void inspect(hid_t dataset) {
    H5D_space_status_t allocation;
    hsize_t chunks;
    hid_t id;
    describe_space(id = OPEN(H5Dget_space(dataset)));
    if (STATUS(H5Dget_num_chunks(dataset, id, &chunks))) show("chunks", chunks);
    release(id);
    describe_type(id = OPEN(H5Dget_type(dataset)));
    VALUE(H5Tcommitted(id));
    release(id);
    describe_list(id = OPEN(H5Dget_create_plist(dataset)));
    /* How well a chunk compresses is each library's own affair. */
    if (H5Pget_nfilters(id) <= 0) VALUE(H5Dget_storage_size(dataset));
    if (STATUS(H5Dget_space_status(dataset, &allocation))) show("allocation", allocation);
    release(id);
}

void dataset_step(void) {
    unsigned draw = below(100);
    hsize_t shape[] = {below(9), below(9), below(9)};
    if (draw < 20) create();
    else if (draw < 26) KEEP(H5Dopen2(place(), path(), list(H5P_DATASET_ACCESS)));
    else if (draw < 50) transfer(DATASET(), true);
    else if (draw < 75) transfer(DATASET(), false);
    else if (draw < 85) show_all("to", shape, 3), STATUS(H5Dset_extent(DATASET(), or_null(shape)));
    else if (draw < 95) inspect(DATASET());
    else if (draw < 97) STATUS(H5Dflush(DATASET()));
    else close_one(H5I_DATASET);
}
