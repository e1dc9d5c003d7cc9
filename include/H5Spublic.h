/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Spublic_H
#define H5Spublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In place of a dataspace: the dataset's own, all selected. */
#define H5S_ALL 0
/* In place of a memory dataspace: as many elements as are selected in the file, without gaps. */
#define H5S_BLOCK 1
/* In place of a file dataspace: the selection in the transfer list. */
#define H5S_PLIST 2
/* A maximum size, count or block that has no bound. */
#define H5S_UNLIMITED UINT64_MAX
/* The most dimensions that a dataspace can have. */
#define H5S_MAX_RANK 32
/* An iterator's call ends before a run that starts below the one before it. */
#define H5S_SEL_ITER_GET_SEQ_LIST_SORTED 1u
/* An iterator need not copy its selection. None ever does. */
#define H5S_SEL_ITER_SHARE_WITH_DATASPACE 2u

/* Closes a dataspace. */
herr_t H5Sclose(hid_t space);

/* Like H5Sselect_hyperslab, on a new copy of the dataspace. */
hid_t H5Scombine_hyperslab(hid_t space, H5S_seloper_t operator_, const hsize_t *start,
        const hsize_t *stride, const hsize_t *count, const hsize_t *block);

/* Like H5Smodify_select, on a new copy of space. */
hid_t H5Scombine_select(hid_t space, H5S_seloper_t operator_, hid_t other);

/* Copies a dataspace with its selection. */
hid_t H5Scopy(hid_t space);

/* Creates a scalar or null dataspace, or a simple one that has no dimensions yet. */
hid_t H5Screate(H5S_class_t class_);

/* Creates an array's dataspace. Without max_shape it cannot grow. */
hid_t H5Screate_simple(int rank, const hsize_t *shape, const hsize_t *max_shape);

/* The dataspace that H5Sencode2 stored in buffer. */
hid_t H5Sdecode(const void *buffer);

/* Like H5Sencode2, with the default list. */
herr_t H5Sencode1(hid_t space, void *buffer, size_t *size);

/* Stores a dataspace and its selection as bytes, in a form that the versions of a file access list
 * allow. If buffer is null or too small, size is set to what it takes. */
herr_t H5Sencode2(hid_t space, void *buffer, size_t *size, hid_t access);

/* Gives target the dimensions of source. */
herr_t H5Sextent_copy(hid_t target, hid_t source);

/* Whether two dataspaces have the same current and maximum dimensions. */
htri_t H5Sextent_equal(hid_t first, hid_t second);

/* Stores the arguments of H5Sselect_hyperslab that describe a regular selection. */
herr_t H5Sget_regular_hyperslab(hid_t space, hsize_t *start, hsize_t *stride, hsize_t *count,
        hsize_t *block);

/* Stores the first and last corner of the smallest block that holds the selection. */
herr_t H5Sget_select_bounds(hid_t space, hsize_t *first, hsize_t *last);

/* The number of elements that were selected one by one. */
hssize_t H5Sget_select_elem_npoints(hid_t space);

/* Stores the coordinates of count selected elements, from element first on. */
herr_t H5Sget_select_elem_pointlist(hid_t space, hsize_t first, hsize_t count,
        hsize_t *coordinates);

/* Stores the first and last corner of count blocks of a hyperslab, from block first on. */
herr_t H5Sget_select_hyper_blocklist(hid_t space, hsize_t first, hsize_t count, hsize_t *corners);

/* The number of blocks in a hyperslab. */
hssize_t H5Sget_select_hyper_nblocks(hid_t space);

/* The number of selected elements. */
hssize_t H5Sget_select_npoints(hid_t space);

/* The form of the selection. */
H5S_sel_type H5Sget_select_type(hid_t space);

/* Stores the current and the maximum dimensions, and returns their number. */
int H5Sget_simple_extent_dims(hid_t space, hsize_t *shape, hsize_t *max_shape);

/* The number of dimensions. */
int H5Sget_simple_extent_ndims(hid_t space);

/* The number of elements, selected or not. */
hssize_t H5Sget_simple_extent_npoints(hid_t space);

/* Whether a dataspace is scalar, simple or null. */
H5S_class_t H5Sget_simple_extent_type(hid_t space);

/* Whether one call of H5Sselect_hyperslab can describe the selection. */
htri_t H5Sis_regular_hyperslab(hid_t space);

/* Whether a dataspace is not the null one. */
htri_t H5Sis_simple(hid_t space);

/* Combines the hyperslab of space with that of other. */
herr_t H5Smodify_select(hid_t space, H5S_seloper_t operator_, hid_t other);

/* Sets how far the selection is moved whenever it is used. A null offset is none. */
herr_t H5Soffset_simple(hid_t space, const hssize_t *offset);

/* Closes an iterator. */
herr_t H5Ssel_iter_close(hid_t iterator);

/* Creates an iterator over a snapshot of a selection, for elements of element_size bytes. */
hid_t H5Ssel_iter_create(hid_t space, size_t element_size, unsigned flags);

/* Stores the offsets and lengths, in bytes, of the next runs of selected elements. */
herr_t H5Ssel_iter_get_seq_list(hid_t iterator, size_t max_runs, size_t max_elements,
        size_t *run_count, size_t *element_count, hsize_t *offsets, size_t *lengths);

/* Starts an iterator again, on the selection of space. */
herr_t H5Ssel_iter_reset(hid_t iterator, hid_t space);

/* Subtracts distance from the coordinates of every selected element. */
herr_t H5Sselect_adjust(hid_t space, const hssize_t *distance);

/* Selects every element. */
herr_t H5Sselect_all(hid_t space);

/* Gives target the selection and offset of source. */
herr_t H5Sselect_copy(hid_t target, hid_t source);

/* Selects count elements, in place of, after or before those that are selected one by one. */
herr_t H5Sselect_elements(hid_t space, H5S_seloper_t operator_, size_t count,
        const hsize_t *coordinates);

/* Combines the selection with count blocks in each dimension, stride apart from start on. */
herr_t H5Sselect_hyperslab(hid_t space, H5S_seloper_t operator_, const hsize_t *start,
        const hsize_t *stride, const hsize_t *count, const hsize_t *block);

/* Whether a selected element lies in the block from first to last. */
htri_t H5Sselect_intersect_block(hid_t space, const hsize_t *first, const hsize_t *last);

/* Selects no element. */
herr_t H5Sselect_none(hid_t space);

/* The part of target that a transfer from source fills from the elements selected in part. */
hid_t H5Sselect_project_intersection(hid_t source, hid_t target, hid_t part);

/* Whether two selections differ only in their place, and in leading dimensions of size 1. */
htri_t H5Sselect_shape_same(hid_t first, hid_t second);

/* Whether the selection, with the offset, lies within the dimensions. */
htri_t H5Sselect_valid(hid_t space);

/* Makes a dataspace the null one. */
herr_t H5Sset_extent_none(hid_t space);

/* Gives a dataspace new dimensions, and clears its offset. */
herr_t H5Sset_extent_simple(hid_t space, int rank, const hsize_t *shape, const hsize_t *max_shape);

#ifdef __cplusplus
}
#endif

#endif
