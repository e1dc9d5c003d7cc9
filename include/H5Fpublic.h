/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Fpublic_H
#define H5Fpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Opens for reading. */
#define H5F_ACC_RDONLY 0u
/* Opens for reading and writing. */
#define H5F_ACC_RDWR 1u
/* Creating replaces an existing file. */
#define H5F_ACC_TRUNC 2u
/* Creating fails if the file exists. */
#define H5F_ACC_EXCL 4u
/* Tells a driver to create a missing file. */
#define H5F_ACC_CREAT 16u
/* Writes for readers in other processes. */
#define H5F_ACC_SWMR_WRITE 32u
/* Reads beside a writer in another process. */
#define H5F_ACC_SWMR_READ 64u
/* A linked file is opened as the file that links to it was. */
#define H5F_ACC_DEFAULT 65535u
/* Has no effect. */
#define H5F_ACC_DEBUG 0u
/* Selects files. */
#define H5F_OBJ_FILE 1u
/* Selects datasets. */
#define H5F_OBJ_DATASET 2u
/* Selects groups. */
#define H5F_OBJ_GROUP 4u
/* Selects committed datatypes. */
#define H5F_OBJ_DATATYPE 8u
/* Selects attributes. */
#define H5F_OBJ_ATTR 16u
/* Selects every kind. In place of a file's id, it selects every file. */
#define H5F_OBJ_ALL 31u
/* Selects only what was opened through the given id. */
#define H5F_OBJ_LOCAL 32u
/* As a family's member size: that of the existing family. */
#define H5F_FAMILY_DEFAULT 0
/* A page buffer size that was not set. */
#define H5F_PAGE_BUFFER_SIZE_DEFAULT SIZE_MAX
/* An external file without a size limit. */
#define H5F_UNLIMITED UINT64_MAX
/* The number of counters in H5F_retry_info_t. */
#define H5F_NUM_METADATA_READ_RETRY_TYPES 21
/* Accepts numbers in which most bits are unused. */
#define H5F_RFIC_UNUSUAL_NUM_UNUSED_NUMERIC_BITS 1u
/* Relaxes every check that can be relaxed. */
#define H5F_RFIC_ALL 1u

/* Lets go of the sources of virtual datasets that are kept open for their next use. */
herr_t H5Fclear_elink_file_cache(hid_t file);

/* Commits a file and gives up its id. Its close degree says what becomes of its open objects. */
herr_t H5Fclose(hid_t file);
herr_t H5Fclose_async(const char *app_file, const char *app_func, unsigned app_line, hid_t file,
        hid_t event_set);
#define H5Fclose_async(...) H5Fclose_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Fclose_async_wrap H5_NO_EXPAND(H5Fclose_async)

/* Creates a file. Without H5F_ACC_TRUNC, an existing one is an error. */
hid_t H5Fcreate(const char *name, unsigned flags, hid_t create, hid_t access);
hid_t H5Fcreate_async(const char *app_file, const char *app_func, unsigned app_line,
        const char *name, unsigned flags, hid_t create, hid_t access, hid_t event_set);
#define H5Fcreate_async(...) H5Fcreate_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Fcreate_async_wrap H5_NO_EXPAND(H5Fcreate_async)

/* Deletes an HDF5 file, or all members of a set. */
herr_t H5Fdelete(const char *name, hid_t access);

/* Commits the file of object: all of its changes reach it or, if the program dies first, none. */
herr_t H5Fflush(hid_t object, H5F_scope_t scope);
herr_t H5Fflush_async(const char *app_file, const char *app_func, unsigned app_line, hid_t object,
        H5F_scope_t scope, hid_t event_set);
#define H5Fflush_async(...) H5Fflush_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Fflush_async_wrap H5_NO_EXPAND(H5Fflush_async)

/* No file is converted in place; repacking writes one in an older format. (Always fails.) */
herr_t H5Fformat_convert(hid_t file);

/* A new list with the settings that are in force for the open file. */
hid_t H5Fget_access_plist(hid_t file);

/* A new list with the settings that the file was created with. */
hid_t H5Fget_create_plist(hid_t file);

/* Gives what H5Fset_dset_no_attrs_hint sets. */
herr_t H5Fget_dset_no_attrs_hint(hid_t file, bool *minimizes);

/* Gives the end of the addresses in use, counted from the file's first byte. */
herr_t H5Fget_eoa(hid_t file, haddr_t *end);

/* Commits the file, copies it without its user block, and returns that size. */
ssize_t H5Fget_file_image(hid_t file, void *buffer, size_t room);

/* Gives the number that all ids of this file have, and no other file. */
herr_t H5Fget_fileno(hid_t file, unsigned long *number);

/* Gives the bytes that the file takes. */
herr_t H5Fget_filesize(hid_t file, hsize_t *size);

/* Lists up to room of the free ranges that could hold a kind of block, and returns how many there
 * are. */
ssize_t H5Fget_free_sections(hid_t file, H5F_mem_t kind, size_t room, H5F_sect_info_t *sections);

/* The bytes in the file that nothing uses. */
hssize_t H5Fget_freespace(hid_t file);

/* The old form of H5Fget_info2. */
herr_t H5Fget_info1(hid_t object, H5F_info1_t *sizes);

/* Gives the sizes of what belongs to no object, in the file of object. */
herr_t H5Fget_info2(hid_t object, H5F_info2_t *sizes);

/* Gives the H5F_ACC_ flags that are in force for the file. */
herr_t H5Fget_intent(hid_t file, unsigned *flags);

/* Gives what H5Fset_mdc_config sets. The caller fills in the version. */
herr_t H5Fget_mdc_config(hid_t file, H5AC_cache_config_t *config);

/* Hits are not counted, so the rate is 0. (No effect.) */
herr_t H5Fget_mdc_hit_rate(hid_t file, double *rate);

/* Gives where the file's cache image lies: HADDR_UNDEF and 0 if it has none. */
herr_t H5Fget_mdc_image_info(hid_t file, haddr_t *address, hsize_t *size);

/* Gives whether a log was asked for, and whether it was started. */
herr_t H5Fget_mdc_logging_status(hid_t file, bool *enabled, bool *started);

/* Gives the limits that the settings imply. The present size and entries are always 0. (No effect.)
 * */
herr_t H5Fget_mdc_size(hid_t file, size_t *limit, size_t *clean, size_t *size, int *entries);

/* Repeated reads are not counted, so no kind of metadata has a count. (No effect.) */
herr_t H5Fget_metadata_read_retry_info(hid_t file, H5F_retry_info_t *info);

/* Copies the name that the file of object was opened by, and returns its length. */
ssize_t H5Fget_name(hid_t object, char *name, size_t size);

/* The number of open ids of the given kinds in a file, or in all if that is H5F_OBJ_ALL. */
ssize_t H5Fget_obj_count(hid_t file, unsigned kinds);

/* Lists up to room of the ids that H5Fget_obj_count counts, and returns how many. */
ssize_t H5Fget_obj_ids(hid_t file, unsigned kinds, size_t room, hid_t *ids);

/* The use of pages is not counted, so each pair is zeros. (No effect.) */
herr_t H5Fget_page_buffering_stats(hid_t file, unsigned *accesses, unsigned *hits, unsigned *misses,
        unsigned *evictions, unsigned *bypasses);

/* Gives a pointer to the driver's own handle: a descriptor, a FILE *, or the bytes' address. */
herr_t H5Fget_vfd_handle(hid_t file, hid_t access, void **handle);

/* Makes the file size bytes longer. */
herr_t H5Fincrement_filesize(hid_t file, hsize_t size);

/* Whether a file that exists is an HDF5 file, as the driver of access sees it. */
htri_t H5Fis_accessible(const char *name, hid_t access);

/* H5Fis_accessible with the default driver. */
htri_t H5Fis_hdf5(const char *name);

/* Has the root of the file child stand in for the group at path. */
herr_t H5Fmount(hid_t place, const char *path, hid_t child, hid_t mount_list);

/* Opens a file. One that is open already is shared. */
hid_t H5Fopen(const char *name, unsigned flags, hid_t access);
hid_t H5Fopen_async(const char *app_file, const char *app_func, unsigned app_line, const char *name,
        unsigned flags, hid_t access, hid_t event_set);
#define H5Fopen_async(...) H5Fopen_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Fopen_async_wrap H5_NO_EXPAND(H5Fopen_async)

/* A new id of an open file, which is not mounted anywhere. */
hid_t H5Freopen(hid_t file);
hid_t H5Freopen_async(const char *app_file, const char *app_func, unsigned app_line, hid_t file,
        hid_t event_set);
#define H5Freopen_async(...) H5Freopen_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Freopen_async_wrap H5_NO_EXPAND(H5Freopen_async)

/* Hits are not counted. (No effect.) */
herr_t H5Freset_mdc_hit_rate_stats(hid_t file);

/* The use of pages is not counted. (No effect.) */
herr_t H5Freset_page_buffering_stats(hid_t file);

/* Headers are always only as large as what they hold. (No effect.) */
herr_t H5Fset_dset_no_attrs_hint(hid_t file, bool minimizes);

/* Makes the lower format bound the latest or the earliest. */
herr_t H5Fset_latest_format(hid_t file, bool latest);

/* Sets the format bounds for what is created from now on. */
herr_t H5Fset_libver_bounds(hid_t file, H5F_libver_t low, H5F_libver_t high);

/* The metadata cache sizes itself. (No effect.) */
herr_t H5Fset_mdc_config(hid_t file, const H5AC_cache_config_t *config);

/* The metadata cache writes no log. (No effect.) */
herr_t H5Fstart_mdc_logging(hid_t file);

/* Commits the file, and from then on lets readers in other processes follow each flush. */
herr_t H5Fstart_swmr_write(hid_t file);

/* The metadata cache writes no log. (No effect.) */
herr_t H5Fstop_mdc_logging(hid_t file);

/* Takes away the file that is mounted at path. */
herr_t H5Funmount(hid_t place, const char *path);

#ifdef __cplusplus
}
#endif

#endif
