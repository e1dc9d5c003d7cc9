/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5parallel_H
#define H5parallel_H

/* The calls of a library that was built with MPI. */
#include "hdf5.h"

#ifndef MPICH_SKIP_MPICXX
#define MPICH_SKIP_MPICXX 1
#endif
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef H5_HAVE_PARALLEL
#define H5_HAVE_PARALLEL 1
#endif
#define H5_HAVE_PARALLEL_FILTERED_WRITES 1
#define HADDR_AS_MPI_TYPE MPI_UINT64_T
#define HSIZE_AS_MPI_TYPE MPI_UINT64_T
#define H5F_MPIO_DEBUG_KEY "H5F_mpio_debug_key"

#undef H5FD_MPIO

/* Gives what H5Fset_mpi_atomicity set. */
herr_t H5Fget_mpi_atomicity(hid_t file, bool *is_atomic);

/* Sets whether each write is whole, and seen by all ranks once it returns. It is collective. */
herr_t H5Fset_mpi_atomicity(hid_t file, bool is_atomic);

extern hid_t H5FD_MPIO_id_g;
#define H5FD_MPIO (H5OPEN H5FD_MPIO_id_g)
extern bool H5FD_mpi_opt_types_g;

/* Gives what H5Pset_all_coll_metadata_ops set. */
herr_t H5Pget_all_coll_metadata_ops(hid_t list, bool *is_collective);

/* Gives what H5Pset_coll_metadata_write set. */
herr_t H5Pget_coll_metadata_write(hid_t list, bool *is_collective);

/* Gives what H5Pset_dxpl_mpio set. */
herr_t H5Pget_dxpl_mpio(hid_t list, H5FD_mpio_xfer_t *mode);

/* Like H5Pget_mpi_params, for a list whose driver uses MPI. */
herr_t H5Pget_fapl_mpio(hid_t list, MPI_Comm *communicator, MPI_Info *hints);

/* Gives copies of what H5Pset_mpi_params set, which the caller frees. It is collective. */
herr_t H5Pget_mpi_params(hid_t list, MPI_Comm *communicator, MPI_Info *hints);

/* Gives whether the last transfer with this list took all its pieces together. */
herr_t H5Pget_mpio_actual_chunk_opt_mode(hid_t list, H5D_mpio_actual_chunk_opt_mode_t *mode);

/* Gives whether the last transfer with this list was collective, and of which layout. */
herr_t H5Pget_mpio_actual_io_mode(hid_t list, H5D_mpio_actual_io_mode_t *mode);

/* Gives why the last transfer with this list was not collective: on this rank, and on any. */
herr_t H5Pget_mpio_no_collective_cause(hid_t list, uint32_t *local, uint32_t *global);

/* Promises that all ranks open objects together, so that one can read the metadata for all. */
herr_t H5Pset_all_coll_metadata_ops(hid_t list, bool is_collective);

/* The first rank always commits the metadata for all. (No effect.) */
herr_t H5Pset_coll_metadata_write(hid_t list, bool is_collective);

/* Sets whether all ranks of a file make a read or write together. */
herr_t H5Pset_dxpl_mpio(hid_t list, H5FD_mpio_xfer_t mode);

/* A collective transfer always takes all its chunks together. (No effect.) */
herr_t H5Pset_dxpl_mpio_chunk_opt(hid_t list, H5FD_mpio_chunk_opt_t mode);

/* Sets from how many chunks for each rank libhdf5 would take them together. (No effect.) */
herr_t H5Pset_dxpl_mpio_chunk_opt_num(hid_t list, unsigned count);

/* Sets what share of the ranks must need a chunk for libhdf5 to transfer it collectively. (No
 * effect.) */
herr_t H5Pset_dxpl_mpio_chunk_opt_ratio(hid_t list, unsigned percent);

/* A collective transfer chooses for itself which of MPI-IO's calls to make. (No effect.) */
herr_t H5Pset_dxpl_mpio_collective_opt(hid_t list, H5FD_mpio_collective_opt_t mode);

/* Chooses MPI-IO, for files that the ranks of communicator open together. It is collective. */
herr_t H5Pset_fapl_mpio(hid_t list, MPI_Comm communicator, MPI_Info hints);

/* Sets the communicator and the hints of a file access list to copies of these. It is collective.
 * */
herr_t H5Pset_mpi_params(hid_t list, MPI_Comm communicator, MPI_Info hints);

#ifdef __cplusplus
}
#endif

#endif
