/* `beyond WHAT write` writes collectively what is hard for libhdf5, or impossible, and reads it back.
 * `beyond WHAT read` only reads, with each rank on its own. */
#include "ranks.h"

static int writes;
static hid_t file, transfer;

static hid_t dataset_of(const char *name, hid_t type, hid_t space, hid_t list) {
    return writes ? new_dataset(file, name, type, space, list) : OK(H5Dopen2(file, name, DEFAULT));
}

static void variable(const char *name, hsize_t chunk, int is_filtered) {
    typedef struct { const char *text; hvl_t numbers; } Record;
    hid_t text = OK(H5Tcopy(H5T_C_S1)), type = OK(H5Tcreate(H5T_COMPOUND, sizeof(Record)));
    OK(H5Tset_size(text, H5T_VARIABLE));
    OK(H5Tinsert(type, "text", offsetof(Record, text), text));
    OK(H5Tinsert(type, "numbers", offsetof(Record, numbers), OK(H5Tvlen_create(H5T_NATIVE_INT))));
    hid_t space = share_of_line(4);
    hid_t dataset = dataset_of(name, type, space, line_layout(chunk, is_filtered));
    static int counting[5000];
    for (int n = 0; n < 5000; n++) counting[n] = n;
    const char *words = "each rank has an ending of these words";
    Record own[4], found[4 * ranks];
    for (int n = 0; n < 4; n++) own[n] = (Record){words + 4 * rank + n, {1000 * n, counting + rank}};
    if (writes) OK(H5Dwrite(dataset, type, H5S_BLOCK, space, transfer, own));
    OK(H5Dread(dataset, type, H5S_ALL, H5S_ALL, transfer, found));
    for (int n = 0; n < 4 * ranks; n++) {
        TEXT(found[n].text, words + n);
        EQUAL(found[n].numbers.len, n % 4 * 1000);
        CHECK(n % 4 == 0 || !memcmp(found[n].numbers.p, counting + n / 4, n % 4 * 1000 * sizeof(int)));
    }
    OK(H5Dclose(dataset));
}

/* The last rank has more than 2 GiB, and the others one element each. */
static void large(void) {
    hsize_t most = (1 << 28) + 1000, count = rank == ranks - 1 ? most : 1, step = 509;
    hid_t space = line(most + ranks - 1), dataset = dataset_of("large", H5T_NATIVE_UINT64, space, DEFAULT);
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, &(hsize_t){rank}, NULL, &count, NULL));
    uint64_t *values = calloc(count, sizeof *values);
    CHECK(values);
    if (writes) {
        for (hsize_t n = 0; n < count; n += step) values[n] = rank + n + 1;
        OK(H5Dwrite(dataset, H5T_NATIVE_UINT64, H5S_BLOCK, space, transfer, values));
        for (hsize_t n = 0; n < count; n += step) values[n] = 0;
    }
    OK(H5Dread(dataset, H5T_NATIVE_UINT64, H5S_BLOCK, space, transfer, values));
    for (hsize_t n = 0; n < count; n += step) EQUAL(values[n], rank + n + 1);
    OK(H5Dclose(dataset));
}

int main(int count, char **arguments) {
    CHECK(count == 3);
    start_mpi();
    writes = !strcmp(arguments[2], "write");
    file = writes ? create_together("beyond.h5") : OK(H5Fopen("beyond.h5", H5F_ACC_RDONLY, DEFAULT));
    transfer = writes ? transfer_list(H5FD_MPIO_COLLECTIVE) : DEFAULT;
    if (!strcmp(arguments[1], "large")) {
        large();
    } else {
        variable("contiguous", 0, 0);
        variable("chunked", 3, 0);
        variable("compressed", 3, 1);
    }
    OK(H5Fclose(file));
    MPI_Finalize();
}
