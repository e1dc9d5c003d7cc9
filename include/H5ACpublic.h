/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5ACpublic_H
#define H5ACpublic_H

#include "hdf5.h"

/* The version of H5AC_cache_config_t. */
#define H5AC__CURR_CACHE_CONFIG_VERSION 1
/* The longest name of a trace file. */
#define H5AC__MAX_TRACE_FILE_NAME_LEN 1024
/* Under MPI, the first rank writes all metadata. */
#define H5AC_METADATA_WRITE_STRATEGY__PROCESS_0_ONLY 0
/* Under MPI, all ranks write metadata. */
#define H5AC_METADATA_WRITE_STRATEGY__DISTRIBUTED 1
/* The version of H5AC_cache_image_config_t. */
#define H5AC__CURR_CACHE_IMAGE_CONFIG_VERSION 1
/* Entries stay in a cache image for ever. */
#define H5AC__CACHE_IMAGE__ENTRY_AGEOUT__NONE (-1)
/* The greatest age limit for the entries of a cache image. */
#define H5AC__CACHE_IMAGE__ENTRY_AGEOUT__MAX 100

#endif
