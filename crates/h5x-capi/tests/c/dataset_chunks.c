/* Chunks as they are stored, and converting their index. */
#include "check.h"

static int count_two(const hsize_t *offset, unsigned mask, haddr_t address, hsize_t size,
                     void *count) {
    CHECK(offset[0] == 4u * *(int *)count && mask <= 1 && address != HADDR_UNDEF && size > 0);
    return ++*(int *)count == 2;
}

/* A dataset of 10 ints in chunks of 4. */
static hid_t add(hid_t file, hsize_t max, int (*choose)(hid_t)) {
    hid_t space = OK(H5Screate_simple(1, (hsize_t[]){10}, &max));
    hid_t list = OK(H5Pcreate(H5P_DATASET_CREATE));
    OK(H5Pset_chunk(list, 1, (hsize_t[]){4}));
    OK(choose(list));
    hid_t dataset = OK(H5Dcreate_anon(file, H5T_NATIVE_INT, space, list, H5P_DEFAULT));
    OK(H5Pclose(list));
    OK(H5Sclose(space));
    return dataset;
}

static int deflated(hid_t list) { return H5Pset_deflate(list, 1); }
static int early(hid_t list) { return H5Pset_alloc_time(list, H5D_ALLOC_TIME_EARLY); }
static int plain_edges(hid_t list) {
    return deflated(list) | H5Pset_chunk_opts(list, H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS);
}

static void raw_chunks(hid_t file) {
    hid_t dataset = add(file, 10, deflated);
    int chunk[4] = {5, 6, 7, 8}, values[10], back[4];
    hsize_t count, offset, size;
    haddr_t address;
    unsigned mask;
    OK(H5Dget_num_chunks(dataset, H5S_ALL, &count));
    EQUAL(count, 0);
    FAILS(H5Dwrite_chunk(dataset, H5P_DEFAULT, 1, (hsize_t[]){3}, sizeof chunk, chunk));
    OK(H5Dwrite_chunk(dataset, H5P_DEFAULT, 1, (hsize_t[]){4}, sizeof chunk, chunk));
    OK(H5Dget_chunk_info(dataset, H5S_ALL, 0, &offset, &mask, &address, &size));
    CHECK(offset == 4 && mask == 1 && size == sizeof chunk);
    FAILS(H5Dget_chunk_info(dataset, H5S_ALL, 1, &offset, NULL, NULL, NULL));
    OK(H5Dget_chunk_storage_size(dataset, (hsize_t[]){5}, &size));
    EQUAL(size, sizeof chunk);
    OK(H5Dget_chunk_info_by_coord(dataset, (hsize_t[]){0}, NULL, &address, &size));
    CHECK(address == HADDR_UNDEF && size == 0);
    FAILS(H5Dread_chunk1(dataset, H5P_DEFAULT, (hsize_t[]){0}, &mask, back));

    size_t room = 0;
    OK(H5Dread_chunk2(dataset, H5P_DEFAULT, &offset, &mask, NULL, &room));
    EQUAL(room, sizeof chunk);
    OK(H5Dread_chunk2(dataset, H5P_DEFAULT, &offset, &mask, back, &room));
    CHECK(!memcmp(back, chunk, sizeof chunk));
    OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    CHECK(values[3] == 0 && values[4] == 5);

    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    OK(H5Dget_num_chunks(dataset, H5S_ALL, &count));
    EQUAL(count, 3);
    int visited = 0;
    OK(H5Dchunk_iter(dataset, H5P_DEFAULT, count_two, &visited));
    EQUAL(visited, 2);
    OK(H5Dclose(dataset));
}

static void conversion(hid_t dataset, H5D_chunk_index_t before) {
    int values[10] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, back[10];
    H5D_chunk_index_t kind;
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    OK(H5Dflush(dataset));
    OK(H5Dget_chunk_index_type(dataset, &kind));
    EQUAL(kind, before);
    OK(H5Dformat_convert(dataset));
    OK(H5Dget_chunk_index_type(dataset, &kind));
    /* libhdf5 tells the old kind until the dataset is opened again. */
    if (on_h5x())
        EQUAL(kind, H5D_CHUNK_IDX_BTREE);
    OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, back));
    CHECK(!memcmp(back, values, sizeof values));
    OK(H5Dclose(dataset));
}

int main(void) {
    hid_t access = OK(H5Pcreate(H5P_FILE_ACCESS));
    OK(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_LATEST));
    hid_t file = OK(H5Fcreate("chunks.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    raw_chunks(file);
    conversion(add(file, 10, deflated), H5D_CHUNK_IDX_FARRAY);
    conversion(add(file, H5S_UNLIMITED, plain_edges), H5D_CHUNK_IDX_EARRAY);
    conversion(add(file, 30, early), H5D_CHUNK_IDX_NONE);
    OK(H5Fclose(file));
    OK(H5Pclose(access));
    return 0;
}
