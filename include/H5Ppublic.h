/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Ppublic_H
#define H5Ppublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Stands for a list with every default. */
#define H5P_DEFAULT 0
/* Links or attributes remember the order of their creation. */
#define H5P_CRT_ORDER_TRACKED 1u
/* That order has an index. */
#define H5P_CRT_ORDER_INDEXED 2u

extern hid_t H5P_CLS_ROOT_ID_g;
#define H5P_ROOT (H5OPEN H5P_CLS_ROOT_ID_g)
extern hid_t H5P_CLS_OBJECT_CREATE_ID_g;
#define H5P_OBJECT_CREATE (H5OPEN H5P_CLS_OBJECT_CREATE_ID_g)
extern hid_t H5P_CLS_STRING_CREATE_ID_g;
#define H5P_STRING_CREATE (H5OPEN H5P_CLS_STRING_CREATE_ID_g)
extern hid_t H5P_CLS_GROUP_CREATE_ID_g;
#define H5P_GROUP_CREATE (H5OPEN H5P_CLS_GROUP_CREATE_ID_g)
extern hid_t H5P_LST_GROUP_CREATE_ID_g;
#define H5P_GROUP_CREATE_DEFAULT (H5OPEN H5P_LST_GROUP_CREATE_ID_g)
extern hid_t H5P_CLS_FILE_CREATE_ID_g;
#define H5P_FILE_CREATE (H5OPEN H5P_CLS_FILE_CREATE_ID_g)
extern hid_t H5P_LST_FILE_CREATE_ID_g;
#define H5P_FILE_CREATE_DEFAULT (H5OPEN H5P_LST_FILE_CREATE_ID_g)
extern hid_t H5P_CLS_DATASET_CREATE_ID_g;
#define H5P_DATASET_CREATE (H5OPEN H5P_CLS_DATASET_CREATE_ID_g)
extern hid_t H5P_LST_DATASET_CREATE_ID_g;
#define H5P_DATASET_CREATE_DEFAULT (H5OPEN H5P_LST_DATASET_CREATE_ID_g)
extern hid_t H5P_CLS_DATATYPE_CREATE_ID_g;
#define H5P_DATATYPE_CREATE (H5OPEN H5P_CLS_DATATYPE_CREATE_ID_g)
extern hid_t H5P_LST_DATATYPE_CREATE_ID_g;
#define H5P_DATATYPE_CREATE_DEFAULT (H5OPEN H5P_LST_DATATYPE_CREATE_ID_g)
extern hid_t H5P_CLS_MAP_CREATE_ID_g;
#define H5P_MAP_CREATE (H5OPEN H5P_CLS_MAP_CREATE_ID_g)
extern hid_t H5P_LST_MAP_CREATE_ID_g;
#define H5P_MAP_CREATE_DEFAULT (H5OPEN H5P_LST_MAP_CREATE_ID_g)
extern hid_t H5P_CLS_ATTRIBUTE_CREATE_ID_g;
#define H5P_ATTRIBUTE_CREATE (H5OPEN H5P_CLS_ATTRIBUTE_CREATE_ID_g)
extern hid_t H5P_LST_ATTRIBUTE_CREATE_ID_g;
#define H5P_ATTRIBUTE_CREATE_DEFAULT (H5OPEN H5P_LST_ATTRIBUTE_CREATE_ID_g)
extern hid_t H5P_CLS_LINK_CREATE_ID_g;
#define H5P_LINK_CREATE (H5OPEN H5P_CLS_LINK_CREATE_ID_g)
extern hid_t H5P_LST_LINK_CREATE_ID_g;
#define H5P_LINK_CREATE_DEFAULT (H5OPEN H5P_LST_LINK_CREATE_ID_g)
extern hid_t H5P_CLS_LINK_ACCESS_ID_g;
#define H5P_LINK_ACCESS (H5OPEN H5P_CLS_LINK_ACCESS_ID_g)
extern hid_t H5P_LST_LINK_ACCESS_ID_g;
#define H5P_LINK_ACCESS_DEFAULT (H5OPEN H5P_LST_LINK_ACCESS_ID_g)
extern hid_t H5P_CLS_GROUP_ACCESS_ID_g;
#define H5P_GROUP_ACCESS (H5OPEN H5P_CLS_GROUP_ACCESS_ID_g)
extern hid_t H5P_LST_GROUP_ACCESS_ID_g;
#define H5P_GROUP_ACCESS_DEFAULT (H5OPEN H5P_LST_GROUP_ACCESS_ID_g)
extern hid_t H5P_CLS_DATASET_ACCESS_ID_g;
#define H5P_DATASET_ACCESS (H5OPEN H5P_CLS_DATASET_ACCESS_ID_g)
extern hid_t H5P_LST_DATASET_ACCESS_ID_g;
#define H5P_DATASET_ACCESS_DEFAULT (H5OPEN H5P_LST_DATASET_ACCESS_ID_g)
extern hid_t H5P_CLS_DATATYPE_ACCESS_ID_g;
#define H5P_DATATYPE_ACCESS (H5OPEN H5P_CLS_DATATYPE_ACCESS_ID_g)
extern hid_t H5P_LST_DATATYPE_ACCESS_ID_g;
#define H5P_DATATYPE_ACCESS_DEFAULT (H5OPEN H5P_LST_DATATYPE_ACCESS_ID_g)
extern hid_t H5P_CLS_MAP_ACCESS_ID_g;
#define H5P_MAP_ACCESS (H5OPEN H5P_CLS_MAP_ACCESS_ID_g)
extern hid_t H5P_LST_MAP_ACCESS_ID_g;
#define H5P_MAP_ACCESS_DEFAULT (H5OPEN H5P_LST_MAP_ACCESS_ID_g)
extern hid_t H5P_CLS_ATTRIBUTE_ACCESS_ID_g;
#define H5P_ATTRIBUTE_ACCESS (H5OPEN H5P_CLS_ATTRIBUTE_ACCESS_ID_g)
extern hid_t H5P_LST_ATTRIBUTE_ACCESS_ID_g;
#define H5P_ATTRIBUTE_ACCESS_DEFAULT (H5OPEN H5P_LST_ATTRIBUTE_ACCESS_ID_g)
extern hid_t H5P_CLS_FILE_ACCESS_ID_g;
#define H5P_FILE_ACCESS (H5OPEN H5P_CLS_FILE_ACCESS_ID_g)
extern hid_t H5P_LST_FILE_ACCESS_ID_g;
#define H5P_FILE_ACCESS_DEFAULT (H5OPEN H5P_LST_FILE_ACCESS_ID_g)
extern hid_t H5P_CLS_REFERENCE_ACCESS_ID_g;
#define H5P_REFERENCE_ACCESS (H5OPEN H5P_CLS_REFERENCE_ACCESS_ID_g)
extern hid_t H5P_LST_REFERENCE_ACCESS_ID_g;
#define H5P_REFERENCE_ACCESS_DEFAULT (H5OPEN H5P_LST_REFERENCE_ACCESS_ID_g)
extern hid_t H5P_CLS_FILE_MOUNT_ID_g;
#define H5P_FILE_MOUNT (H5OPEN H5P_CLS_FILE_MOUNT_ID_g)
extern hid_t H5P_LST_FILE_MOUNT_ID_g;
#define H5P_FILE_MOUNT_DEFAULT (H5OPEN H5P_LST_FILE_MOUNT_ID_g)
extern hid_t H5P_CLS_DATASET_XFER_ID_g;
#define H5P_DATASET_XFER (H5OPEN H5P_CLS_DATASET_XFER_ID_g)
extern hid_t H5P_LST_DATASET_XFER_ID_g;
#define H5P_DATASET_XFER_DEFAULT (H5OPEN H5P_LST_DATASET_XFER_ID_g)
extern hid_t H5P_CLS_OBJECT_COPY_ID_g;
#define H5P_OBJECT_COPY (H5OPEN H5P_CLS_OBJECT_COPY_ID_g)
extern hid_t H5P_LST_OBJECT_COPY_ID_g;
#define H5P_OBJECT_COPY_DEFAULT (H5OPEN H5P_LST_OBJECT_COPY_ID_g)
extern hid_t H5P_CLS_VOL_INITIALIZE_ID_g;
#define H5P_VOL_INITIALIZE (H5OPEN H5P_CLS_VOL_INITIALIZE_ID_g)
extern hid_t H5P_LST_VOL_INITIALIZE_ID_g;
#define H5P_VOL_INITIALIZE_DEFAULT (H5OPEN H5P_LST_VOL_INITIALIZE_ID_g)

/* Suggests where a copy finds committed types to share. h5x always looks through the whole file.
 * (No effect.) */
herr_t H5Padd_merge_committed_dtype_path(hid_t list, const char *path);

/* Tells whether every filter in the pipeline is available. */
htri_t H5Pall_filters_avail(hid_t list);

/* Closes a list. */
herr_t H5Pclose(hid_t list);

/* Closes a class. */
herr_t H5Pclose_class(hid_t class_);

/* Copies a list or a class. */
hid_t H5Pcopy(hid_t original);

/* Copies one property between two lists, or a client's between two classes. */
herr_t H5Pcopy_prop(hid_t target, hid_t source, const char *name);

/* Creates a list with a class's defaults. */
hid_t H5Pcreate(hid_t class_);

/* Creates a class below another. */
hid_t H5Pcreate_class(hid_t parent, const char *name, H5P_cls_create_func_t create,
        void *create_data, H5P_cls_copy_func_t copy, void *copy_data, H5P_cls_close_func_t close,
        void *close_data);

/* The list that H5Pencode2 stored in buffer. */
hid_t H5Pdecode(const void *buffer);

/* Like H5Pencode2, with the default access list. Deprecated. */
herr_t H5Pencode1(hid_t list, void *buffer, size_t *size);

/* Stores a list as bytes, without its callbacks, its driver and clients' properties. If buffer is
 * null or too small, size is set to what it takes. */
herr_t H5Pencode2(hid_t list, void *buffer, size_t *size, hid_t access);

/* Whether two lists, or two classes, are alike. */
htri_t H5Pequal(hid_t first, hid_t second);

/* Whether a list or class has a property. */
htri_t H5Pexist(hid_t id, const char *name);

/* Tells what kind of fill value there is. */
herr_t H5Pfill_value_defined(hid_t list, H5D_fill_value_t *status);

/* Forgets what H5Padd_merge_committed_dtype_path suggested. */
herr_t H5Pfree_merge_committed_dtype_paths(hid_t list);

/* Copies out a client's property, or a built-in one that is a plain number. */
herr_t H5Pget(hid_t list, const char *name, void *value);

/* Transfers record no mode, so this gives 0. (No effect.) */
herr_t H5Pget_actual_selection_io_mode(hid_t list, uint32_t *mode);

/* Gives what H5Pset_alignment sets. */
herr_t H5Pget_alignment(hid_t list, hsize_t *threshold, hsize_t *multiple);

/* Gives when storage is allocated. */
herr_t H5Pget_alloc_time(hid_t list, H5D_alloc_time_t *time);

/* Gives what H5Pset_append_flush set, with 0 for any further dimensions. */
herr_t H5Pget_append_flush(hid_t list, unsigned rank, hsize_t *boundaries,
        H5D_append_cb_t *callback, void **data);

/* Gives what H5Pset_attr_creation_order set. */
herr_t H5Pget_attr_creation_order(hid_t list, unsigned *flags);

/* Gives what H5Pset_attr_phase_change set. */
herr_t H5Pget_attr_phase_change(hid_t list, unsigned *max_compact, unsigned *min_dense);

/* Gives what H5Pset_btree_ratios set. */
herr_t H5Pget_btree_ratios(hid_t list, double *left, double *middle, double *right);

/* Gives what H5Pset_buffer set, and returns the size. */
size_t H5Pget_buffer(hid_t list, void **conversion, void **background);

/* Gives what H5Pset_cache sets. */
herr_t H5Pget_cache(hid_t list, int *unused, size_t *slots, size_t *bytes, double *preemption);

/* Gives what H5Pset_char_encoding set. */
herr_t H5Pget_char_encoding(hid_t list, H5T_cset_t *encoding);

/* Copies up to room dimensions of a chunk, and returns how many it has. */
int H5Pget_chunk(hid_t list, int room, hsize_t *shape);

/* Gives what H5Pset_chunk_cache set, or else a file's defaults. */
herr_t H5Pget_chunk_cache(hid_t list, size_t *slots, size_t *bytes, double *policy);

/* Gives what H5Pset_chunk_opts set. */
herr_t H5Pget_chunk_opts(hid_t list, unsigned *options);

/* A new id for a list's class. */
hid_t H5Pget_class(hid_t list);

/* A class's name, for the caller to free. */
char *H5Pget_class_name(hid_t class_);

/* A new id for a class's parent. */
hid_t H5Pget_class_parent(hid_t class_);

/* Gives what H5Pset_copy_object set. */
herr_t H5Pget_copy_object(hid_t list, unsigned *flags);

/* Gives what H5Pset_core_write_tracking sets. */
herr_t H5Pget_core_write_tracking(hid_t list, bool *tracks, size_t *page_size);

/* Gives what H5Pset_create_intermediate_group set. */
herr_t H5Pget_create_intermediate_group(hid_t list, unsigned *create);

/* Gives what H5Pset_data_transform set, and returns its length. */
ssize_t H5Pget_data_transform(hid_t list, char *expression, size_t size);

/* The id of the list's driver, which the caller does not close. */
hid_t H5Pget_driver(hid_t list);

/* Copies the text that the driver was chosen with, and returns its length. */
ssize_t H5Pget_driver_config_str(hid_t list, char *text, size_t size);

/* The list's own copy of its driver's settings, or null. */
const void *H5Pget_driver_info(hid_t list);

/* Gives what H5Pset_dset_no_attrs_hint set. */
herr_t H5Pget_dset_no_attrs_hint(hid_t list, bool *minimize);

/* Returns what H5Pset_edc_check set. */
H5Z_EDC_t H5Pget_edc_check(hid_t list);

/* Copies what H5Pset_efile_prefix set, and returns its length. */
ssize_t H5Pget_efile_prefix(hid_t list, char *buffer, size_t size);

/* Gives what H5Pset_elink_acc_flags set. */
herr_t H5Pget_elink_acc_flags(hid_t list, unsigned *flags);

/* Gives what H5Pset_elink_cb set. */
herr_t H5Pget_elink_cb(hid_t list, H5L_elink_traverse_t *function, void **data);

/* Gives a copy of what H5Pset_elink_fapl set, or H5P_DEFAULT. */
hid_t H5Pget_elink_fapl(hid_t list);

/* Gives what H5Pset_elink_file_cache_size sets. */
herr_t H5Pget_elink_file_cache_size(hid_t list, unsigned *count);

/* Gives what H5Pset_elink_prefix set, and returns its length. */
ssize_t H5Pget_elink_prefix(hid_t list, char *prefix, size_t size);

/* Gives what H5Pset_est_link_info set. */
herr_t H5Pget_est_link_info(hid_t list, unsigned *count, unsigned *name_length);

/* Gives what H5Pset_evict_on_close sets. */
herr_t H5Pget_evict_on_close(hid_t list, bool *evicts);

/* Describes the external file at index. A name that fills its buffer gets no NUL. */
herr_t H5Pget_external(hid_t list, unsigned index, size_t name_size, char *name, HDoff_t *offset,
        hsize_t *size);

/* The number of external files. */
int H5Pget_external_count(hid_t list);

/* Gives what H5Pset_family_offset sets. */
herr_t H5Pget_family_offset(hid_t list, hsize_t *offset);

/* Gives what H5Pset_fapl_core sets. */
herr_t H5Pget_fapl_core(hid_t list, size_t *increment, bool *stored);

/* Gives what H5Pset_fapl_direct sets. */
herr_t H5Pget_fapl_direct(hid_t list, size_t *alignment, size_t *block_size, size_t *buffer_size);

/* Gives what H5Pset_fapl_family sets. The caller closes the members' list. */
herr_t H5Pget_fapl_family(hid_t list, hsize_t *member_size, hid_t *member_access);

/* Gives what H5Pset_fapl_multi sets. The caller closes the lists and frees the names. */
herr_t H5Pget_fapl_multi(hid_t list, H5FD_mem_t *map, hid_t *access, char **names, haddr_t *starts,
        bool *relaxed);

/* Gives what H5Pset_fapl_ros3 sets. */
herr_t H5Pget_fapl_ros3(hid_t list, H5FD_ros3_fapl_t *keys);

/* Gives what H5Pset_fapl_ros3_block_caching sets. */
herr_t H5Pget_fapl_ros3_block_caching(hid_t list, size_t *block_size, size_t *cache_size,
        bool *keeps_superblock);

/* Copies the URL of the server. */
herr_t H5Pget_fapl_ros3_endpoint(hid_t list, size_t size, char *url);

/* Copies the session token. */
herr_t H5Pget_fapl_ros3_token(hid_t list, size_t size, char *token);

/* Gives what H5Pset_fclose_degree sets. */
herr_t H5Pget_fclose_degree(hid_t list, H5F_close_degree_t *degree);

/* Gives a copy of the list's image, for the caller to free, and its size. */
herr_t H5Pget_file_image(hid_t list, void **bytes, size_t *size);

/* Gives what H5Pset_file_image_callbacks sets, with a new copy of the client's data. */
herr_t H5Pget_file_image_callbacks(hid_t list, H5FD_file_image_callbacks_t *callbacks);

/* Gives what H5Pset_file_locking sets. */
herr_t H5Pget_file_locking(hid_t list, bool *locks, bool *accepts_none);

/* The old form of H5Pget_file_space_strategy. */
herr_t H5Pget_file_space(hid_t list, H5F_file_space_type_t *way, hsize_t *threshold);

/* Gives the size of a paged file's pages. */
herr_t H5Pget_file_space_page_size(hid_t list, hsize_t *size);

/* Gives what H5Pset_file_space_strategy sets. */
herr_t H5Pget_file_space_strategy(hid_t list, H5F_fspace_strategy_t *way, bool *persist,
        hsize_t *threshold);

/* Gives what H5Pset_fill_time set. */
herr_t H5Pget_fill_time(hid_t list, H5D_fill_time_t *time);

/* Gives the fill value, converted to datatype. */
herr_t H5Pget_fill_value(hid_t list, hid_t datatype, void *element);

/* Like H5Pget_filter2, without the filter's abilities. */
H5Z_filter_t H5Pget_filter1(hid_t list, unsigned index, unsigned *flags, size_t *count,
        unsigned *parameters, size_t name_size, char *name);

/* Describes the filter at index, and returns its number. On entry count is the room in parameters.
 * */
H5Z_filter_t H5Pget_filter2(hid_t list, unsigned index, unsigned *flags, size_t *count,
        unsigned *parameters, size_t name_size, char *name, unsigned *abilities);

/* Like H5Pget_filter_by_id2, without the filter's abilities. */
herr_t H5Pget_filter_by_id1(hid_t list, H5Z_filter_t filter, unsigned *flags, size_t *count,
        unsigned *parameters, size_t name_size, char *name);

/* Like H5Pget_filter2, for the filter with a number. */
herr_t H5Pget_filter_by_id2(hid_t list, H5Z_filter_t filter, unsigned *flags, size_t *count,
        unsigned *parameters, size_t name_size, char *name, unsigned *abilities);

/* Gives what H5Pset_gc_references sets. */
herr_t H5Pget_gc_references(hid_t list, unsigned *collects);

/* Gives what H5Pset_hyper_vector_size set. */
herr_t H5Pget_hyper_vector_size(hid_t list, size_t *size);

/* Gives what H5Pset_istore_k sets. */
herr_t H5Pget_istore_k(hid_t list, unsigned *rank);

/* The layout. */
H5D_layout_t H5Pget_layout(hid_t list);

/* Gives the format bounds. */
herr_t H5Pget_libver_bounds(hid_t list, H5F_libver_t *low, H5F_libver_t *high);

/* Gives what H5Pset_link_creation_order set. */
herr_t H5Pget_link_creation_order(hid_t list, unsigned *flags);

/* Gives what H5Pset_link_phase_change set. */
herr_t H5Pget_link_phase_change(hid_t list, unsigned *max_compact, unsigned *min_dense);

/* Gives what H5Pset_local_heap_size_hint set. */
herr_t H5Pget_local_heap_size_hint(hid_t list, size_t *size);

/* Gives what H5Pset_mcdt_search_cb set. */
herr_t H5Pget_mcdt_search_cb(hid_t list, H5O_mcdt_search_cb_t *function, void **data);

/* Gives what H5Pset_mdc_config sets. The caller fills in the version. */
herr_t H5Pget_mdc_config(hid_t list, H5AC_cache_config_t *config);

/* Gives what H5Pset_mdc_image_config sets. The caller fills in the version. */
herr_t H5Pget_mdc_image_config(hid_t list, H5AC_cache_image_config_t *config);

/* Gives what H5Pset_mdc_log_options sets. size is the room in path, then the room needed. */
herr_t H5Pget_mdc_log_options(hid_t list, bool *logs, char *path, size_t *size, bool *at_once);

/* Gives what H5Pset_meta_block_size sets. */
herr_t H5Pget_meta_block_size(hid_t list, hsize_t *size);

/* Gives what H5Pset_metadata_read_attempts sets. */
herr_t H5Pget_metadata_read_attempts(hid_t list, unsigned *attempts);

/* Gives what H5Pset_modify_write_buf set. */
herr_t H5Pget_modify_write_buf(hid_t list, bool *allowed);

/* Gives what H5Pset_multi_type sets. */
herr_t H5Pget_multi_type(hid_t list, H5FD_mem_t *kind);

/* The number of filters in the pipeline. */
int H5Pget_nfilters(hid_t list);

/* Gives what H5Pset_nlinks set. */
herr_t H5Pget_nlinks(hid_t list, size_t *count);

/* Transfers record no cause, so this gives 0. (No effect.) */
herr_t H5Pget_no_selection_io_cause(hid_t list, uint32_t *cause);

/* Counts the properties of a list or class. */
herr_t H5Pget_nprops(hid_t id, size_t *count);

/* Gives what H5Pset_obj_track_times set. */
herr_t H5Pget_obj_track_times(hid_t list, bool *track);

/* Gives what H5Pset_object_flush_cb sets. */
herr_t H5Pget_object_flush_cb(hid_t list, H5F_flush_cb_t *function, void **data);

/* Gives what H5Pset_page_buffer_size sets. */
herr_t H5Pget_page_buffer_size(hid_t list, size_t *size, unsigned *metadata_percent,
        unsigned *raw_percent);

/* Returns what H5Pset_preserve set. */
int H5Pget_preserve(hid_t list);

/* Gives what H5Pset_relax_file_integrity_checks sets. */
herr_t H5Pget_relax_file_integrity_checks(hid_t list, uint64_t *flags);

/* Gives what H5Pset_selection_io set. */
herr_t H5Pget_selection_io(hid_t list, H5D_selection_io_mode_t *mode);

/* Gives what H5Pset_shared_mesg_index sets. */
herr_t H5Pget_shared_mesg_index(hid_t list, unsigned index, unsigned *kinds, unsigned *min_size);

/* Gives the number of shared message indexes. */
herr_t H5Pget_shared_mesg_nindexes(hid_t list, unsigned *count);

/* Gives what H5Pset_shared_mesg_phase_change sets. */
herr_t H5Pget_shared_mesg_phase_change(hid_t list, unsigned *list_max, unsigned *tree_min);

/* Gives what H5Pset_sieve_buf_size sets. */
herr_t H5Pget_sieve_buf_size(hid_t list, size_t *size);

/* Tells the size of a property's value. */
herr_t H5Pget_size(hid_t id, const char *name, size_t *size);

/* Gives the bytes in an address and in a length. */
herr_t H5Pget_sizes(hid_t list, size_t *address, size_t *length);

/* Gives what H5Pset_small_data_block_size sets. */
herr_t H5Pget_small_data_block_size(hid_t list, hsize_t *size);

/* Gives what H5Pset_sym_k sets. */
herr_t H5Pget_sym_k(hid_t list, unsigned *tree, unsigned *leaf);

/* Gives what H5Pset_type_conv_cb set. */
herr_t H5Pget_type_conv_cb(hid_t list, H5T_conv_except_func_t *decide, void **data);

/* Gives the size of the user block. */
herr_t H5Pget_userblock(hid_t list, hsize_t *size);

/* Gives the version of the superblock. The other three are always 0. */
herr_t H5Pget_version(hid_t list, unsigned *superblock, unsigned *free_list, unsigned *symbol_table,
        unsigned *shared_header);

/* Gives the number of mappings. */
herr_t H5Pget_virtual_count(hid_t list, size_t *count);

/* Copies the path of a mapping's dataset, and returns its length. */
ssize_t H5Pget_virtual_dsetname(hid_t list, size_t index, char *name, size_t size);

/* Copies the name of a mapping's file, and returns its length. */
ssize_t H5Pget_virtual_filename(hid_t list, size_t index, char *name, size_t size);

/* Copies what H5Pset_virtual_prefix set, and returns its length. */
ssize_t H5Pget_virtual_prefix(hid_t list, char *buffer, size_t size);

/* Gives what H5Pset_virtual_printf_gap set. */
herr_t H5Pget_virtual_printf_gap(hid_t list, hsize_t *gap);

/* Gives what H5Pset_virtual_spatial_tree set. */
herr_t H5Pget_virtual_spatial_tree(hid_t list, bool *use_tree);

/* A new dataspace with the part of its source that a mapping takes. */
hid_t H5Pget_virtual_srcspace(hid_t list, size_t index);

/* Gives what H5Pset_virtual_view set. */
herr_t H5Pget_virtual_view(hid_t list, H5D_vds_view_t *view);

/* A new dataspace with the part of the virtual dataset that a mapping covers. */
hid_t H5Pget_virtual_vspace(hid_t list, size_t index);

/* Gives what H5Pset_vlen_mem_manager set. */
herr_t H5Pget_vlen_mem_manager(hid_t list, H5MM_allocate_t *allocate, void **allocate_data,
        H5MM_free_t *free, void **free_data);

/* Gives the native connector's H5VL_CAP_FLAG_ flags. */
herr_t H5Pget_vol_cap_flags(hid_t list, uint64_t *flags);

/* Gives a new id of the native connector. */
herr_t H5Pget_vol_id(hid_t list, hid_t *connector);

/* Gives null, since the native connector has no settings. */
herr_t H5Pget_vol_info(hid_t list, void **settings);

/* Like H5Pinsert2. Deprecated. */
herr_t H5Pinsert1(hid_t list, const char *name, size_t size, void *value, H5P_prp_set_func_t set,
        H5P_prp_get_func_t get, H5P_prp_delete_func_t delete_, H5P_prp_copy_func_t copy,
        H5P_prp_close_func_t close);

/* Adds a property to one list. */
herr_t H5Pinsert2(hid_t list, const char *name, size_t size, void *value, H5P_prp_set_func_t set,
        H5P_prp_get_func_t get, H5P_prp_delete_func_t delete_, H5P_prp_copy_func_t copy,
        H5P_prp_compare_func_t compare, H5P_prp_close_func_t close);

/* Whether a list is of a class, or of one below it. */
htri_t H5Pisa_class(hid_t list, hid_t class_);

/* Calls a function with each property of a list or class, from an index that it then updates. */
int H5Piterate(hid_t id, int *index, H5P_iterate_t visit, void *data);

/* Changes the flags and parameters of a filter in the pipeline. */
herr_t H5Pmodify_filter(hid_t list, H5Z_filter_t filter, unsigned flags, size_t count,
        const unsigned *parameters);

/* Like H5Pregister2. Deprecated. */
herr_t H5Pregister1(hid_t class_, const char *name, size_t size, void *default_value,
        H5P_prp_create_func_t create, H5P_prp_set_func_t set, H5P_prp_get_func_t get,
        H5P_prp_delete_func_t delete_, H5P_prp_copy_func_t copy, H5P_prp_close_func_t close);

/* Adds a property to the lists that are created from a class from now on. */
herr_t H5Pregister2(hid_t class_, const char *name, size_t size, void *default_value,
        H5P_prp_create_func_t create, H5P_prp_set_func_t set, H5P_prp_get_func_t get,
        H5P_prp_delete_func_t delete_, H5P_prp_copy_func_t copy, H5P_prp_compare_func_t compare,
        H5P_prp_close_func_t close);

/* Removes a property from one list. */
herr_t H5Premove(hid_t list, const char *name);

/* Removes a filter from the pipeline, or all of them. */
herr_t H5Premove_filter(hid_t list, H5Z_filter_t filter);

/* Sets a client's property, or a built-in one that is a plain number. */
herr_t H5Pset(hid_t list, const char *name, const void *value);

/* Has new blocks of threshold bytes or more start at a multiple of multiple. */
herr_t H5Pset_alignment(hid_t list, hsize_t threshold, hsize_t multiple);

/* Sets when storage is allocated. By default that follows the layout. */
herr_t H5Pset_alloc_time(hid_t list, H5D_alloc_time_t time);

/* Has H5DOappend call back and flush whenever a dimension reaches a multiple of its boundary. */
herr_t H5Pset_append_flush(hid_t list, unsigned rank, const hsize_t *boundaries,
        H5D_append_cb_t callback, void *data);

/* Sets whether the creation order of attributes is tracked and indexed. */
herr_t H5Pset_attr_creation_order(hid_t list, unsigned flags);

/* Sets how many attributes a header holds at most, and how few return to it from dense storage. */
herr_t H5Pset_attr_phase_change(hid_t list, unsigned max_compact, unsigned min_dense);

/* Sets where full nodes of a B-tree split, at its left edge, in its middle and at its right edge.
 * (No effect.) */
herr_t H5Pset_btree_ratios(hid_t list, double left, double middle, double right);

/* Sets the size of the conversion buffer, and perhaps the buffers themselves. (No effect.) */
herr_t H5Pset_buffer(hid_t list, size_t size, void *conversion, void *background);

/* All files share one chunk cache, which sizes itself. (No effect.) */
herr_t H5Pset_cache(hid_t list, int unused, size_t slots, size_t bytes, double preemption);

/* Sets the encoding that a name declares. */
herr_t H5Pset_char_encoding(hid_t list, H5T_cset_t encoding);

/* Chooses chunks of this shape. */
herr_t H5Pset_chunk(hid_t list, int rank, const hsize_t *shape);

/* Describes a dataset's chunk cache. h5x has one large cache for the process instead. (No effect.)
 * */
herr_t H5Pset_chunk_cache(hid_t list, size_t slots, size_t bytes, double policy);

/* Sets whether the chunks at a dataset's edges skip the filters. */
herr_t H5Pset_chunk_opts(hid_t list, unsigned options);

/* Sets the H5O_COPY_ flags of a copy. */
herr_t H5Pset_copy_object(hid_t list, unsigned flags);

/* The core driver always stores only what has changed. (No effect.) */
herr_t H5Pset_core_write_tracking(hid_t list, bool tracks, size_t page_size);

/* Sets whether the groups that are missing on a new link's path are created. */
herr_t H5Pset_create_intermediate_group(hid_t list, unsigned create);

/* Sets arithmetic, such as x * 1.8 + 32, that is applied to each number in its memory type. */
herr_t H5Pset_data_transform(hid_t list, const char *expression);

/* Like H5Sselect_hyperslab, for the selection that H5S_PLIST stands for. */
herr_t H5Pset_dataset_io_hyperslab_selection(hid_t list, unsigned rank, H5S_seloper_t operator_,
        const hsize_t *start, const hsize_t *stride, const hsize_t *count, const hsize_t *block);

/* Adds deflate, at a level from 0 to 9. */
herr_t H5Pset_deflate(hid_t list, unsigned level);

/* Chooses a driver by its id, with a copy of its own kind of settings. */
herr_t H5Pset_driver(hid_t list, hid_t driver, const void *settings);

/* Chooses a registered driver by its name, with a text for it to read. */
herr_t H5Pset_driver_by_name(hid_t list, const char *name, const char *text);

/* Chooses a registered driver by its number, with a text for it to read. */
herr_t H5Pset_driver_by_value(hid_t list, H5FD_class_value_t value, const char *text);

/* Asks for a header without room for attributes. h5x sizes each header to its content anyway. (No
 * effect.) */
herr_t H5Pset_dset_no_attrs_hint(hid_t list, bool minimize);

/* Sets whether reads verify the Fletcher checksums of chunks. */
herr_t H5Pset_edc_check(hid_t list, H5Z_EDC_t check);

/* Sets the folder of a dataset's external files, unless HDF5_EXTFILE_PREFIX is set. */
herr_t H5Pset_efile_prefix(hid_t list, const char *prefix);

/* Sets whether the files of external links are opened for writing. */
herr_t H5Pset_elink_acc_flags(hid_t list, unsigned flags);

/* Sets a function that runs before the file of an external link is opened. */
herr_t H5Pset_elink_cb(hid_t list, H5L_elink_traverse_t function, void *data);

/* Sets the access list with which the files of external links are opened. */
herr_t H5Pset_elink_fapl(hid_t list, hid_t file_access);

/* A file that a link leads to stays open only while something in it is. (No effect.) */
herr_t H5Pset_elink_file_cache_size(hid_t list, unsigned count);

/* Sets a folder in which the files of external links are looked for. */
herr_t H5Pset_elink_prefix(hid_t list, const char *prefix);

/* Sets how many links a group expects, and how long their names. */
herr_t H5Pset_est_link_info(hid_t list, unsigned count, unsigned name_length);

/* The caches have fixed limits, and keep what closed objects used. (No effect.) */
herr_t H5Pset_evict_on_close(hid_t list, bool evicts);

/* Puts the dataset's next size bytes at offset in a plain file. */
herr_t H5Pset_external(hid_t list, const char *name, HDoff_t offset, hsize_t size);

/* Chooses, by an offset, the member of a family that H5Fget_vfd_handle gives. */
herr_t H5Pset_family_offset(hid_t list, hsize_t offset);

/* Keeps files in memory that grows by increment, and with stored under their names too. */
herr_t H5Pset_fapl_core(hid_t list, size_t increment, bool stored);

/* Chooses the direct driver, which works as the default one does. (No effect.) */
herr_t H5Pset_fapl_direct(hid_t list, size_t alignment, size_t block_size, size_t buffer_size);

/* Spreads a file over numbered local files of one size. Its name is a pattern such as a%d.h5. */
herr_t H5Pset_fapl_family(hid_t list, hsize_t member_size, hid_t member_access);

/* Chooses the log driver, which works as the default one does and writes no log. (No effect.) */
herr_t H5Pset_fapl_log(hid_t list, const char *path, unsigned long long flags, size_t size);

/* Keeps each kind of block in the local file that map names. Each array has one entry per kind. */
herr_t H5Pset_fapl_multi(hid_t list, const H5FD_mem_t *map, const hid_t *access,
        const char *const *names, const haddr_t *starts, bool relaxed);

/* Chooses the ros3 driver, which gives the region and keys for a file that is named by a URL. */
herr_t H5Pset_fapl_ros3(hid_t list, const H5FD_ros3_fapl_t *keys);

/* Sets how libhdf5's ros3 driver caches blocks. (No effect.) */
herr_t H5Pset_fapl_ros3_block_caching(hid_t list, size_t block_size, size_t cache_size,
        bool keeps_superblock);

/* Sets the URL of the server for the ros3 driver. */
herr_t H5Pset_fapl_ros3_endpoint(hid_t list, const char *url);

/* Sets the session token of the ros3 driver. */
herr_t H5Pset_fapl_ros3_token(hid_t list, const char *token);

/* Chooses the default driver, for a local file. */
herr_t H5Pset_fapl_sec2(hid_t list);

/* Keeps metadata and raw data in two local files, named by a suffix or by a pattern with %s. */
herr_t H5Pset_fapl_split(hid_t list, const char *meta_suffix, hid_t meta_access,
        const char *raw_suffix, hid_t raw_access);

/* Chooses the stdio driver, which works as the default one does. */
herr_t H5Pset_fapl_stdio(hid_t list);

/* Sets what closing a file does while objects in it are open. */
herr_t H5Pset_fclose_degree(hid_t list, H5F_close_degree_t degree);

/* Copies the bytes of a file, which the core driver then opens in place of the named one. */
herr_t H5Pset_file_image(hid_t list, void *bytes, size_t size);

/* Sets the functions that allocate, copy and free a file in memory. The list has no image yet. */
herr_t H5Pset_file_image_callbacks(hid_t list, H5FD_file_image_callbacks_t *callbacks);

/* Sets whether files are locked, and whether a file system without locks is accepted. */
herr_t H5Pset_file_locking(hid_t list, bool locks, bool accepts_none);

/* The old form of H5Pset_file_space_strategy, in which 0 means no change. */
herr_t H5Pset_file_space(hid_t list, H5F_file_space_type_t way, hsize_t threshold);

/* Sets the size of a paged file's pages. */
herr_t H5Pset_file_space_page_size(hid_t list, hsize_t size);

/* Sets how the file finds room, whether it stores its free ranges, and the smallest that counts. */
herr_t H5Pset_file_space_strategy(hid_t list, H5F_fspace_strategy_t way, bool persist,
        hsize_t threshold);

/* Sets when new storage gets the fill value. */
herr_t H5Pset_fill_time(hid_t list, H5D_fill_time_t time);

/* Sets the fill value to a copy of one element, or with a null pointer leaves it undefined. */
herr_t H5Pset_fill_value(hid_t list, hid_t datatype, const void *element);

/* Adds a filter at the end of the pipeline. */
herr_t H5Pset_filter(hid_t list, H5Z_filter_t filter, unsigned flags, size_t count,
        const unsigned *parameters);

/* Sets the function that decides whether a read goes on after a filter has failed. */
herr_t H5Pset_filter_callback(hid_t list, H5Z_filter_func_t decide, void *data);

/* Adds a checksum. */
herr_t H5Pset_fletcher32(hid_t list);

/* This does not change what references store. (No effect.) */
herr_t H5Pset_gc_references(hid_t list, unsigned collects);

/* Sets how many runs of a hyperslab are listed at a time. (No effect.) */
herr_t H5Pset_hyper_vector_size(hid_t list, size_t size);

/* Sets half the entries in the nodes of version 1 chunk trees. */
herr_t H5Pset_istore_k(hid_t list, unsigned rank);

/* Sets the layout, and forgets any chunk shape or mappings. */
herr_t H5Pset_layout(hid_t list, H5D_layout_t layout);

/* Sets the oldest format that new structures have, and the newest that they may need. */
herr_t H5Pset_libver_bounds(hid_t list, H5F_libver_t low, H5F_libver_t high);

/* Sets whether the creation order of links is tracked and indexed. */
herr_t H5Pset_link_creation_order(hid_t list, unsigned flags);

/* Sets how many links a header holds at most, and how few return to it from dense storage. */
herr_t H5Pset_link_phase_change(hid_t list, unsigned max_compact, unsigned min_dense);

/* Suggests a size for the heap of names of a group in the earliest format, which h5x sizes itself.
 * (No effect.) */
herr_t H5Pset_local_heap_size_hint(hid_t list, size_t size);

/* Sets a function that may stop the search for a type after the suggested paths. h5x never asks it.
 * (No effect.) */
herr_t H5Pset_mcdt_search_cb(hid_t list, H5O_mcdt_search_cb_t function, void *data);

/* The metadata cache sizes itself. (No effect.) */
herr_t H5Pset_mdc_config(hid_t list, const H5AC_cache_config_t *config);

/* Sets whether closing a new file of format 1.10 or later stores an image of its object headers. */
herr_t H5Pset_mdc_image_config(hid_t list, H5AC_cache_image_config_t *config);

/* The metadata cache writes no log. (No effect.) */
herr_t H5Pset_mdc_log_options(hid_t list, bool logs, const char *path, bool at_once);

/* Has a new file keep its small metadata together in blocks of this size. */
herr_t H5Pset_meta_block_size(hid_t list, hsize_t size);

/* A SWMR reader always tries a damaged block 100 times. (No effect.) */
herr_t H5Pset_metadata_read_attempts(hid_t list, unsigned attempts);

/* A write never changes its buffer, even if this allows it. (No effect.) */
herr_t H5Pset_modify_write_buf(hid_t list, bool allowed);

/* Chooses the member of a split or multi set that H5Fget_vfd_handle gives. */
herr_t H5Pset_multi_type(hid_t list, H5FD_mem_t kind);

/* Adds the filter that keeps only significant bits. */
herr_t H5Pset_nbit(hid_t list);

/* Sets how many soft, external and user-defined links one lookup may pass. */
herr_t H5Pset_nlinks(hid_t list, size_t count);

/* Sets whether an object records when it was created and changed. */
herr_t H5Pset_obj_track_times(hid_t list, bool track);

/* Sets a function to call after each flush of an object. */
herr_t H5Pset_object_flush_cb(hid_t list, H5F_flush_cb_t function, void *data);

/* Every file keeps pages, whatever this says. (No effect.) */
herr_t H5Pset_page_buffer_size(hid_t list, size_t size, unsigned metadata_percent,
        unsigned raw_percent);

/* Members that a transfer leaves out always keep their values. (No effect.) */
herr_t H5Pset_preserve(hid_t list, bool preserve);

/* The check that this turns off is never made. (No effect.) */
herr_t H5Pset_relax_file_integrity_checks(hid_t list, uint64_t flags);

/* Adds scale-offset. factor is the decimal digits of floats, or the bits of integers. */
herr_t H5Pset_scaleoffset(hid_t list, H5Z_SO_scale_type_t method, int factor);

/* Sets whether drivers are to be given whole selections. (No effect.) */
herr_t H5Pset_selection_io(hid_t list, H5D_selection_io_mode_t mode);

/* Sets the kinds of message that an index shares, and the size from which it does. */
herr_t H5Pset_shared_mesg_index(hid_t list, unsigned index, unsigned kinds, unsigned min_size);

/* Sets the number of indexes through which objects share equal messages. */
herr_t H5Pset_shared_mesg_nindexes(hid_t list, unsigned count);

/* Sets when a shared message index changes between a list and a tree. */
herr_t H5Pset_shared_mesg_phase_change(hid_t list, unsigned list_max, unsigned tree_min);

/* Adds the filter that groups the elements' bytes by position. */
herr_t H5Pset_shuffle(hid_t list);

/* Small transfers are gathered in buffers that size themselves. (No effect.) */
herr_t H5Pset_sieve_buf_size(hid_t list, size_t size);

/* Sets the bytes in an address and in a length: 2, 4, 8 or 16, or 0 for no change. */
herr_t H5Pset_sizes(hid_t list, size_t address, size_t length);

/* Small datasets are placed without blocks. (No effect.) */
herr_t H5Pset_small_data_block_size(hid_t list, hsize_t size);

/* Sets half the entries in the tree nodes and in the leaves of old-style groups; 0 is no change. */
herr_t H5Pset_sym_k(hid_t list, unsigned tree, unsigned leaf);

/* Adds szip. */
herr_t H5Pset_szip(hid_t list, unsigned options, unsigned pixels_per_block);

/* Sets the function that decides about each value that cannot be converted exactly. */
herr_t H5Pset_type_conv_cb(hid_t list, H5T_conv_except_func_t decide, void *data);

/* Sets the bytes left free before the superblock: 0, or a power of two from 512 on. */
herr_t H5Pset_userblock(hid_t list, hsize_t size);

/* Chooses the virtual layout, and maps a selection of another dataset to one of the new one. */
herr_t H5Pset_virtual(hid_t list, hid_t target, const char *file, const char *dataset,
        hid_t source);

/* Sets where a virtual dataset's sources are looked for first, unless HDF5_VDS_PREFIX is set. */
herr_t H5Pset_virtual_prefix(hid_t list, const char *prefix);

/* Sets how many numbered sources in a row may be missing before the search for more ends. */
herr_t H5Pset_virtual_printf_gap(hid_t list, hsize_t gap);

/* Sets whether mappings are searched through a tree, as h5x always does. (No effect.) */
herr_t H5Pset_virtual_spatial_tree(hid_t list, bool use_tree);

/* Sets how far a virtual dataset with unlimited mappings reaches. */
herr_t H5Pset_virtual_view(hid_t list, H5D_vds_view_t view);

/* Sets the functions that allocate and free strings and sequences; null stands for libc's. */
herr_t H5Pset_vlen_mem_manager(hid_t list, H5MM_allocate_t allocate, void *allocate_data,
        H5MM_free_t free, void *free_data);

/* Accepts the native connector. */
herr_t H5Pset_vol(hid_t list, hid_t connector, const void *settings);

/* Removes a client's property from a class. Its lists keep theirs. */
herr_t H5Punregister(hid_t class_, const char *name);

#define H5P_NO_CLASS H5P_ROOT

#ifdef __cplusplus
}
#endif

#endif
