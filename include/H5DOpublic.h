/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5DOpublic_H
#define H5DOpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Grows a dataset along one axis and writes the new part, flushing at the boundaries set for it. */
herr_t H5DOappend(hid_t dataset, hid_t transfer, unsigned axis, size_t extension, hid_t datatype,
        const void *buffer);

/* An old name of H5Dread_chunk1. */
herr_t H5DOread_chunk(hid_t dataset, hid_t transfer, const hsize_t *offset, uint32_t *mask,
        void *buffer);

/* An old name of H5Dwrite_chunk. */
herr_t H5DOwrite_chunk(hid_t dataset, hid_t transfer, uint32_t mask, const hsize_t *offset,
        size_t size, const void *buffer);

#ifdef __cplusplus
}
#endif

#endif
