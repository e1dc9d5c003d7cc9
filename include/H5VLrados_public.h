/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5VLrados_public_H
#define H5VLrados_public_H

/* Files in Ceph RADOS that MPI ranks share. This also goes with libhdf5's own headers. */
#include "hdf5.h"
#ifndef H5_HAVE_PARALLEL
#include "H5parallel.h"
#endif

#include <rados/librados.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes names mean files in the connector's pool, which the ranks of communicator open together. */
herr_t H5Pset_fapl_rados(hid_t list, MPI_Comm communicator, MPI_Info hints);

/* Connects a configured cluster handle, and keeps files in pool. The handle stays the caller's, who
 * shuts it down no earlier than H5VLrados_term. */
herr_t H5VLrados_init(rados_t cluster, const char *pool);

/* Closes the files that are still open in the cluster, which is collective, and lets go of it. */
herr_t H5VLrados_term(void);

#ifdef __cplusplus
}
#endif

#endif
