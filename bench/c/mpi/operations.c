/* The operations of ranks that share a file, for ../main.c. A process runs one of them once. */
#include "../bench.h"

enum { DATASETS = 10000 };

static int rank, ranks;

/* The box, or every `stride`th one along an axis, that a rank has of the field. */
typedef struct {
    hsize_t start[3], stride[3], count[3];
} Share;

static Share whole(void) {
    return (Share){.stride = {1, 1, 1}, .count = {FIELD_SHAPE[0], FIELD_SHAPE[1], FIELD_SHAPE[2]}};
}

static Share slab(int axis) {
    Share share = whole();
    share.start[axis] = FIELD_SHAPE[axis] * rank / ranks;
    share.count[axis] = FIELD_SHAPE[axis] * (rank + 1) / ranks - share.start[axis];
    return share;
}

static Share interleaved(int axis) {
    Share share = whole();
    share.start[axis] = rank;
    share.stride[axis] = ranks;
    share.count[axis] = (FIELD_SHAPE[axis] - rank + ranks - 1) / ranks;
    return share;
}

static hid_t selected(Share share) {
    hid_t space = OK(H5Screate_simple(3, FIELD_SHAPE, NULL));
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, share.start, share.stride, share.count, NULL));
    return space;
}

static size_t size_of(Share share) {
    return share.count[0] * share.count[1] * share.count[2] * sizeof(float);
}

static hid_t transfer_list(H5FD_mpio_xfer_t mode) {
    hid_t list = OK(H5Pcreate(H5P_DATASET_XFER));
    OK(H5Pset_dxpl_mpio(list, mode));
    return list;
}

static void join(void) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
}

/* Starts the clock on all ranks, and creates or opens the file. */
static hid_t start(const char *name, bool creates) {
    hid_t access = OK(H5Pcreate(H5P_FILE_ACCESS));
    OK(H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL));
    if (creates && rank == 0) {
        remove(name);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    start_clock();
    hid_t file = OK(creates ? H5Fcreate(name, H5F_ACC_TRUNC, DEFAULT, access)
                            : H5Fopen(name, H5F_ACC_RDONLY, access));
    OK(H5Pclose(access));
    return file;
}

static void finish(hid_t file) {
    OK(H5Fclose(file));
    MPI_Barrier(MPI_COMM_WORLD);
    stop_clock();
    MPI_Finalize();
    /* MPI has turned buffering off, and the ranks' reports would mingle. */
    static char report[BUFSIZ];
    setvbuf(stdout, report, _IOFBF, sizeof report);
}

static void write_share(const Request *request, Share (*divide)(int), int axis, bool compresses,
                        H5FD_mpio_xfer_t mode) {
    join();
    Share share = divide(axis);
    size_t size;
    float *field = load(request->input, &size), *values = allocate(size_of(share));
    if (size != FIELD_LENGTH * sizeof *field) {
        fail("the field has another size");
    }
    hid_t space = selected(share), options = OK(H5Pcreate(H5P_DATASET_CREATE));
    hid_t memory = OK(H5Screate_simple(3, share.count, NULL)), transfer = transfer_list(mode);
    OK(H5Dgather(space, field, H5T_NATIVE_FLOAT, size_of(share), values, NULL, NULL));
    free(field);
    if (compresses) {
        OK(H5Pset_chunk(options, 3, (hsize_t[]){16, 128, 128}));
        OK(H5Pset_shuffle(options));
        OK(H5Pset_deflate(options, 4));
    }
    hid_t file = start(request->file, true);
    hid_t dataset = OK(H5Dcreate2(file, DATA, H5T_NATIVE_FLOAT, space, DEFAULT, options, DEFAULT));
    OK(H5Dwrite(dataset, H5T_NATIVE_FLOAT, memory, space, transfer, values));
    OK(H5Dclose(dataset));
    finish(file);
}

static void read_share(const Request *request, Share (*divide)(int), int axis) {
    join();
    Share share = divide(axis);
    hid_t space = selected(share), transfer = transfer_list(H5FD_MPIO_COLLECTIVE);
    hid_t memory = OK(H5Screate_simple(3, share.count, NULL));
    float *values = allocate(size_of(share));
    hid_t file = start(request->file, false), dataset = OK(H5Dopen2(file, DATA, DEFAULT));
    OK(H5Dread(dataset, H5T_NATIVE_FLOAT, memory, space, transfer, values));
    OK(H5Dclose(dataset));
    finish(file);
    digest(values, size_of(share));
}

static void create_datasets(const Request *request, bool writes) {
    join();
    hid_t space = OK(H5Screate_simple(1, &(hsize_t){ranks}, NULL));
    hid_t transfer = transfer_list(H5FD_MPIO_COLLECTIVE);
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, &(hsize_t){rank}, NULL, &(hsize_t){1}, NULL));
    hid_t file = start(request->file, true);
    for (int n = 0; n < DATASETS; n++) {
        char name[16];
        snprintf(name, sizeof name, "d%05d", n);
        hid_t dataset = OK(H5Dcreate2(file, name, H5T_NATIVE_INT, space, DEFAULT, DEFAULT, DEFAULT));
        if (writes) {
            OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, transfer, &(int){n + rank}));
        }
        OK(H5Dclose(dataset));
    }
    finish(file);
}

#define TOGETHER H5FD_MPIO_COLLECTIVE

static void read_chunks(const Request *it) { read_share(it, slab, 1); }
static void read_shared_chunks(const Request *it) { read_share(it, interleaved, 1); }
static void write_chunks(const Request *it) { write_share(it, slab, 1, true, TOGETHER); }
static void write_shared_chunks(const Request *it) { write_share(it, interleaved, 1, true, TOGETHER); }
static void write_slabs(const Request *it) { write_share(it, slab, 0, false, TOGETHER); }
static void write_alone(const Request *it) { write_share(it, slab, 0, false, H5FD_MPIO_INDEPENDENT); }
static void write_rows(const Request *it) { write_share(it, interleaved, 1, false, TOGETHER); }
static void write_columns(const Request *it) { write_share(it, interleaved, 2, false, TOGETHER); }
static void create_empty(const Request *it) { create_datasets(it, false); }
static void create_filled(const Request *it) { create_datasets(it, true); }

const Operation READS[] = {
    {"read-chunks", read_chunks},
    {"read-shared-chunks", read_shared_chunks},
    {0},
};

const Operation WRITES[] = {
    {"write-chunks", write_chunks},
    {"write-shared-chunks", write_shared_chunks},
    {"write-slabs", write_slabs},
    {"write-alone", write_alone},
    {"write-rows", write_rows},
    {"write-columns", write_columns},
    {"create-empty", create_empty},
    {"create-filled", create_filled},
    {0},
};

const Operation MATRIX[] = {{0}};
