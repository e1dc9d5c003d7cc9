/* What rados_write.c and rados_read.c share. Ceph's configuration is found as by its own tools. */
#ifndef RADOS_EXAMPLE_H
#define RADOS_EXAMPLE_H

#include <H5VLrados_public.h>
#include <hdf5.h>
#include <mpi.h>
#include <stdio.h>

enum { ROWS = 4, COLUMNS = 6 };

static inline int value_at(int row, int column) { return 10 * row + column + 1; }

static inline void expect(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "expected %s\n", what);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static inline int64_t succeeded(int64_t result, const char *call) {
    expect(result >= 0, call);
    return result;
}

#define OK(call) succeeded((call), "success of " #call)

/* Starts MPI and the connector, and returns a file access list for the pool. */
static inline hid_t start(int count, char **arguments, rados_t *cluster) {
    MPI_Init(NULL, NULL);
    expect(count == 4, "the arguments POOL FILE DATASET");
    OK(rados_create(cluster, NULL));
    OK(rados_conf_read_file(*cluster, NULL));
    OK(H5VLrados_init(*cluster, arguments[1]));
    hid_t access = OK(H5Pcreate(H5P_FILE_ACCESS));
    OK(H5Pset_fapl_rados(access, MPI_COMM_WORLD, MPI_INFO_NULL));
    return access;
}

static inline void finish(hid_t access, rados_t cluster) {
    OK(H5Pclose(access));
    OK(H5VLrados_term());
    rados_shutdown(cluster);
    MPI_Finalize();
}

#endif
