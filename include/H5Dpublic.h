/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Dpublic_H
#define H5Dpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A dataset's chunk cache has as many slots as its file's. */
#define H5D_CHUNK_CACHE_NSLOTS_DEFAULT SIZE_MAX
/* A dataset's chunk cache has as many bytes as its file's. */
#define H5D_CHUNK_CACHE_NBYTES_DEFAULT SIZE_MAX
/* A dataset's chunk cache evicts as its file's does. */
#define H5D_CHUNK_CACHE_W0_DEFAULT (-1.0)
/* Chunks that reach past the dataset's edge skip the filters. */
#define H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS 2u
/* The older name of H5D_CHUNK_IDX_BTREE. */
#define H5D_CHUNK_BTREE ((H5D_chunk_index_t)0)
#define H5D_SEL_IO_DISABLE_BY_API 1u
#define H5D_SEL_IO_NOT_CONTIGUOUS_OR_CHUNKED_DATASET 2u
#define H5D_SEL_IO_CONTIGUOUS_SIEVE_BUFFER 4u
#define H5D_SEL_IO_NO_VECTOR_OR_SELECTION_IO_CB 8u
#define H5D_SEL_IO_PAGE_BUFFER 16u
#define H5D_SEL_IO_DATASET_FILTER 32u
#define H5D_SEL_IO_CHUNK_CACHE 64u
#define H5D_SEL_IO_TCONV_BUF_TOO_SMALL 128u
#define H5D_SEL_IO_BKG_BUF_TOO_SMALL 256u
#define H5D_SEL_IO_DEFAULT_OFF 512u
#define H5D_MPIO_NO_SELECTION_IO_CAUSES 481u
#define H5D_SCALAR_IO 1u
#define H5D_VECTOR_IO 2u
#define H5D_SELECTION_IO 4u

/* Calls visit for each stored chunk, until it returns anything but 0. */
herr_t H5Dchunk_iter(hid_t dataset, hid_t transfer, H5D_chunk_iter_op_t visit, void *data);

/* Closes a dataset. */
herr_t H5Dclose(hid_t dataset);
herr_t H5Dclose_async(const char *app_file, const char *app_func, unsigned app_line, hid_t dataset,
        hid_t event_set);
#define H5Dclose_async(...) H5Dclose_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Dclose_async_wrap H5_NO_EXPAND(H5Dclose_async)

/* Like H5Dcreate2, with default link creation and access lists. */
hid_t H5Dcreate1(hid_t start, const char *path, hid_t datatype, hid_t space, hid_t create);

/* Creates a dataset at a path, and opens it. */
hid_t H5Dcreate2(hid_t start, const char *path, hid_t datatype, hid_t space, hid_t link_create,
        hid_t create, hid_t access);
hid_t H5Dcreate_async(const char *app_file, const char *app_func, unsigned app_line, hid_t start,
        const char *path, hid_t datatype, hid_t space, hid_t link_create, hid_t create,
        hid_t access, hid_t event_set);
#define H5Dcreate_async(...) H5Dcreate_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Dcreate_async_wrap H5_NO_EXPAND(H5Dcreate_async)

/* Creates a dataset that is kept only if H5Olink gives it a name. */
hid_t H5Dcreate_anon(hid_t place, hid_t datatype, hid_t space, hid_t create, hid_t access);

/* Prints where a dataset's elements are stored. */
herr_t H5Ddebug(hid_t dataset);

/* Grows each dimension of a dataset that is shorter than least. */
herr_t H5Dextend(hid_t dataset, const hsize_t *least);

/* Sets the selected elements to value, or to zeros if that is null. */
herr_t H5Dfill(const void *value, hid_t value_type, void *buffer, hid_t datatype, hid_t space);

/* Commits the changes to a dataset, with all others to its file. */
herr_t H5Dflush(hid_t dataset);

/* Gives a dataset a layout and a chunk index that HDF5 1.8 reads. */
herr_t H5Dformat_convert(hid_t dataset);

/* Copies the selected elements to packed, and calls take whenever that is full and at the end. */
herr_t H5Dgather(hid_t space, const void *buffer, hid_t datatype, size_t size, void *packed,
        H5D_gather_func_t take, void *data);

/* A new list with the access settings that are in force for a dataset. */
hid_t H5Dget_access_plist(hid_t dataset);

/* Gives the kind of a dataset's chunk index. */
herr_t H5Dget_chunk_index_type(hid_t dataset, H5D_chunk_index_t *kind);

/* Describes a stored chunk by its number. */
herr_t H5Dget_chunk_info(hid_t dataset, hid_t space, hsize_t number, hsize_t *offset,
        unsigned *filter_mask, haddr_t *address, hsize_t *size);

/* Describes the chunk around offset. One that is not stored has size 0 and HADDR_UNDEF. */
herr_t H5Dget_chunk_info_by_coord(hid_t dataset, const hsize_t *offset, unsigned *filter_mask,
        haddr_t *address, hsize_t *size);

/* Gives the stored size of the chunk around offset, which is 0 while the dataset has no chunks. */
herr_t H5Dget_chunk_storage_size(hid_t dataset, const hsize_t *offset, hsize_t *size);

/* A new list with the settings that a dataset was created with. */
hid_t H5Dget_create_plist(hid_t dataset);

/* Gives the number of stored chunks. */
herr_t H5Dget_num_chunks(hid_t dataset, hid_t space, hsize_t *count);

/* Where a contiguous dataset's elements start in its file, or HADDR_UNDEF. */
haddr_t H5Dget_offset(hid_t dataset);

/* A new dataspace with a dataset's shape. */
hid_t H5Dget_space(hid_t dataset);
hid_t H5Dget_space_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t dataset, hid_t event_set);
#define H5Dget_space_async(...) H5Dget_space_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Dget_space_async_wrap H5_NO_EXPAND(H5Dget_space_async)

/* Tells how much of a dataset's storage is allocated. */
herr_t H5Dget_space_status(hid_t dataset, H5D_space_status_t *status);

/* The bytes that a dataset's elements take in storage, or 0 after an error. */
hsize_t H5Dget_storage_size(hid_t dataset);

/* A new id of the type of a dataset's elements. */
hid_t H5Dget_type(hid_t dataset);

/* Calls visit with each selected element and its coordinates, until it returns other than 0. */
herr_t H5Diterate(void *buffer, hid_t datatype, hid_t space, H5D_operator_t visit, void *data);

/* Like H5Dopen2, with a default access list. */
hid_t H5Dopen1(hid_t start, const char *path);

/* Opens the dataset at a path. */
hid_t H5Dopen2(hid_t start, const char *path, hid_t access);
hid_t H5Dopen_async(const char *app_file, const char *app_func, unsigned app_line, hid_t start,
        const char *path, hid_t access, hid_t event_set);
#define H5Dopen_async(...) H5Dopen_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Dopen_async_wrap H5_NO_EXPAND(H5Dopen_async)

/* Reads the elements selected in a dataset into those selected in a buffer, as datatype. */
herr_t H5Dread(hid_t dataset, hid_t datatype, hid_t memory_space, hid_t file_space, hid_t transfer,
        void *buffer);
herr_t H5Dread_async(const char *app_file, const char *app_func, unsigned app_line, hid_t dataset,
        hid_t datatype, hid_t memory_space, hid_t file_space, hid_t transfer, void *buffer,
        hid_t event_set);
#define H5Dread_async(...) H5Dread_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Dread_async_wrap H5_NO_EXPAND(H5Dread_async)

/* Reads the stored chunk at offset into a buffer that must be large enough. */
herr_t H5Dread_chunk1(hid_t dataset, hid_t transfer, const hsize_t *offset, uint32_t *filter_mask,
        void *buffer);

/* Gives the size of the stored chunk at offset, and reads it if size said that it fits. */
herr_t H5Dread_chunk2(hid_t dataset, hid_t transfer, const hsize_t *offset, uint32_t *filter_mask,
        void *buffer, size_t *size);

/* Like H5Dread, for several datasets of one file. */
herr_t H5Dread_multi(size_t count, hid_t *datasets, hid_t *datatypes, hid_t *memory_spaces,
        hid_t *file_spaces, hid_t transfer, void **buffers);
herr_t H5Dread_multi_async(const char *app_file, const char *app_func, unsigned app_line,
        size_t count, hid_t *datasets, hid_t *datatypes, hid_t *memory_spaces, hid_t *file_spaces,
        hid_t transfer, void **buffers, hid_t event_set);
#define H5Dread_multi_async(...) H5Dread_multi_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Dread_multi_async_wrap H5_NO_EXPAND(H5Dread_multi_async)

/* Catches up with a SWMR writer, and with the sources of a virtual dataset. */
herr_t H5Drefresh(hid_t dataset);

/* Fills the selected elements with those that give supplies, calling it until there are enough. */
herr_t H5Dscatter(H5D_scatter_func_t give, void *data, hid_t datatype, hid_t space, void *buffer);

/* Changes a dataset's shape, within its maximum. */
herr_t H5Dset_extent(hid_t dataset, const hsize_t *shape);
herr_t H5Dset_extent_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t dataset, const hsize_t *shape, hid_t event_set);
#define H5Dset_extent_async(...) H5Dset_extent_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Dset_extent_async_wrap H5_NO_EXPAND(H5Dset_extent_async)

/* Gives the bytes that reading the selected elements allocates for strings and sequences. */
herr_t H5Dvlen_get_buf_size(hid_t dataset, hid_t datatype, hid_t file_space, hsize_t *size);

/* The older name of H5Treclaim. */
herr_t H5Dvlen_reclaim(hid_t datatype, hid_t space, hid_t transfer, void *buffer);

/* Writes the elements of datatype that are selected in a buffer to those selected in a dataset. */
herr_t H5Dwrite(hid_t dataset, hid_t datatype, hid_t memory_space, hid_t file_space, hid_t transfer,
        const void *buffer);
herr_t H5Dwrite_async(const char *app_file, const char *app_func, unsigned app_line, hid_t dataset,
        hid_t datatype, hid_t memory_space, hid_t file_space, hid_t transfer, const void *buffer,
        hid_t event_set);
#define H5Dwrite_async(...) H5Dwrite_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Dwrite_async_wrap H5_NO_EXPAND(H5Dwrite_async)

/* Stores bytes as the chunk at offset. They have passed the filters that filter_mask lacks. */
herr_t H5Dwrite_chunk(hid_t dataset, hid_t transfer, uint32_t filter_mask, const hsize_t *offset,
        size_t size, const void *bytes);

/* Like H5Dwrite, for several datasets of one file. */
herr_t H5Dwrite_multi(size_t count, hid_t *datasets, hid_t *datatypes, hid_t *memory_spaces,
        hid_t *file_spaces, hid_t transfer, const void **buffers);
herr_t H5Dwrite_multi_async(const char *app_file, const char *app_func, unsigned app_line,
        size_t count, hid_t *datasets, hid_t *datatypes, hid_t *memory_spaces, hid_t *file_spaces,
        hid_t transfer, const void **buffers, hid_t event_set);
#define H5Dwrite_multi_async(...) H5Dwrite_multi_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Dwrite_multi_async_wrap H5_NO_EXPAND(H5Dwrite_multi_async)

#ifdef __cplusplus
}
#endif

#endif
