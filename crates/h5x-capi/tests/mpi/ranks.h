/* What the parallel tests share. All ranks of a test run in one empty folder.
 * If POOL is defined, their files are in Ceph. */
#ifndef RANKS_H
#define RANKS_H

#include "../c/check.h"

#ifdef POOL
#include <H5VLrados_public.h>
static rados_t cluster;
#endif

#define DEFAULT H5P_DEFAULT

static int rank, ranks = 1;

static inline void start_mpi(void) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
#ifdef POOL
    OK(rados_create(&cluster, NULL));
    OK(rados_conf_read_file(cluster, NULL));
    OK(H5VLrados_init(cluster, POOL));
#endif
}

static inline hid_t parallel_access(MPI_Comm communicator) {
    hid_t access = OK(H5Pcreate(H5P_FILE_ACCESS));
#ifdef POOL
    OK(H5Pset_fapl_rados(access, communicator, MPI_INFO_NULL));
#else
    OK(H5Pset_fapl_mpio(access, communicator, MPI_INFO_NULL));
#endif
    return access;
}

static inline hid_t create_together(const char *name) {
    hid_t access = parallel_access(MPI_COMM_WORLD);
    hid_t file = OK(H5Fcreate(name, H5F_ACC_TRUNC, DEFAULT, access));
    OK(H5Pclose(access));
    return file;
}

static inline hid_t open_together(const char *name, unsigned flags) {
    hid_t access = parallel_access(MPI_COMM_WORLD), file = OK(H5Fopen(name, flags, access));
    OK(H5Pclose(access));
    return file;
}

static inline hid_t transfer_list(H5FD_mpio_xfer_t mode) {
    hid_t list = OK(H5Pcreate(H5P_DATASET_XFER));
    OK(H5Pset_dxpl_mpio(list, mode));
    return list;
}

static inline hid_t line(hsize_t length) { return OK(H5Screate_simple(1, &length, NULL)); }

/* A line of which each rank has selected `share` elements. */
static inline hid_t share_of_line(hsize_t share) {
    hid_t space = line(share * ranks);
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, &(hsize_t){share * rank}, NULL, &share, NULL));
    return space;
}

/* The creation list of a line. A `chunk` of 0 makes it contiguous. */
static inline hid_t line_layout(hsize_t chunk, int is_filtered) {
    hid_t list = OK(H5Pcreate(H5P_DATASET_CREATE));
    if (chunk) OK(H5Pset_chunk(list, 1, &chunk));
    if (is_filtered) OK(H5Pset_deflate(list, 1));
    return list;
}

static inline hid_t new_dataset(hid_t place, const char *name, hid_t type, hid_t space, hid_t list) {
    return OK(H5Dcreate2(place, name, type, space, DEFAULT, list, DEFAULT));
}

#endif
