/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5DSpublic_H
#define H5DSpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Visits one scale. A result other than 0 ends the iteration, and is its result. */
typedef herr_t (*H5DS_iterate_t)(hid_t dataset, unsigned dimension, hid_t scale, void *data);

/* The CLASS attribute of a scale. */
#define DIMENSION_SCALE_CLASS "DIMENSION_SCALE"
/* The attribute that lists a dataset's scales. */
#define DIMENSION_LIST "DIMENSION_LIST"
/* The attribute that lists a scale's datasets. */
#define REFERENCE_LIST "REFERENCE_LIST"
/* The attribute that holds a dataset's labels. */
#define DIMENSION_LABELS "DIMENSION_LABELS"

/* Attaches a scale to a dimension of a dataset. */
herr_t H5DSattach_scale(hid_t dataset, hid_t scale, unsigned dimension);

/* Takes a scale from a dimension of a dataset. */
herr_t H5DSdetach_scale(hid_t dataset, hid_t scale, unsigned dimension);

/* Copies a dimension's label, and returns its length. */
ssize_t H5DSget_label(hid_t dataset, unsigned dimension, char *label, size_t size);

/* Counts the scales of a dimension. */
int H5DSget_num_scales(hid_t dataset, unsigned dimension);

/* Copies a scale's name, and returns its length. */
ssize_t H5DSget_scale_name(hid_t scale, char *name, size_t size);

/* Whether a scale is attached to a dimension of a dataset. */
htri_t H5DSis_attached(hid_t dataset, hid_t scale, unsigned dimension);

/* Whether a dataset is a scale. */
htri_t H5DSis_scale(hid_t dataset);

/* Visits the scales of a dimension from *index on, and leaves the last one's number there. */
herr_t H5DSiterate_scales(hid_t dataset, unsigned dimension, int *index, H5DS_iterate_t visit,
        void *data);

/* Labels a dimension. */
herr_t H5DSset_label(hid_t dataset, unsigned dimension, const char *label);

/* Makes a dataset a scale, with a name unless that is null. */
herr_t H5DSset_scale(hid_t dataset, const char *name);

/* Says whether scales use the new kind of reference, which in HDF5 files they do not. */
herr_t H5DSwith_new_ref(hid_t object, bool *answer);

#ifdef __cplusplus
}
#endif

#endif
