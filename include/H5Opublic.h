/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Opublic_H
#define H5Opublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A copy of a group has its members, but not theirs. */
#define H5O_COPY_SHALLOW_HIERARCHY_FLAG 1u
/* A copy has the objects of soft links in place of the links. */
#define H5O_COPY_EXPAND_SOFT_LINK_FLAG 2u
/* A copy has the objects of external links in place of the links. */
#define H5O_COPY_EXPAND_EXT_LINK_FLAG 4u
/* The objects that references point to are copied too. */
#define H5O_COPY_EXPAND_REFERENCE_FLAG 8u
/* A copy has no attributes. */
#define H5O_COPY_WITHOUT_ATTR_FLAG 16u
/* Asks for the free space in headers to be copied, which h5x does not do. */
#define H5O_COPY_PRESERVE_NULL_FLAG 32u
/* Copies use equal committed types that their file has already. */
#define H5O_COPY_MERGE_COMMITTED_DTYPE_FLAG 64u
/* Every flag of a copy. */
#define H5O_COPY_ALL 127u
/* The bits of a header's flags that give the width of its size. */
#define H5O_HDR_CHUNK0_SIZE 3u
/* The header tracks the creation order of attributes. */
#define H5O_HDR_ATTR_CRT_ORDER_TRACKED 4u
/* That order has an index. */
#define H5O_HDR_ATTR_CRT_ORDER_INDEXED 8u
/* The header says when attributes move to dense storage. */
#define H5O_HDR_ATTR_STORE_PHASE_CHANGE 16u
/* The header has times. */
#define H5O_HDR_STORE_TIMES 32u
/* Every flag of a header. */
#define H5O_HDR_ALL_FLAGS 63u
/* Asks for an object's file, identity, kind and link count. */
#define H5O_INFO_BASIC 1u
/* Asks for its times. */
#define H5O_INFO_TIME 2u
/* Asks for the number of its attributes. */
#define H5O_INFO_NUM_ATTRS 4u
/* Asks for hdr in H5O_info1_t. */
#define H5O_INFO_HDR 8u
/* Asks for meta_size in H5O_info1_t. */
#define H5O_INFO_META_SIZE 16u
/* Asks for every field. */
#define H5O_INFO_ALL 31u
/* Asks for hdr in H5O_native_info_t. */
#define H5O_NATIVE_INFO_HDR 8u
/* Asks for meta_size in H5O_native_info_t. */
#define H5O_NATIVE_INFO_META_SIZE 16u
/* Asks for both. */
#define H5O_NATIVE_INFO_ALL 24u

extern H5O_token_t H5O_TOKEN_UNDEF_g;

/* Gives whether H5Odisable_mdc_flushes is in force. */
herr_t H5Oare_mdc_flushes_disabled(hid_t object, bool *disabled);

/* Closes a group, dataset or datatype. */
herr_t H5Oclose(hid_t object);
herr_t H5Oclose_async(const char *app_file, const char *app_func, unsigned app_line, hid_t object,
        hid_t event_set);
#define H5Oclose_async(...) H5Oclose_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Oclose_async_wrap H5_NO_EXPAND(H5Oclose_async)

/* Copies an object and all below it to a new path, in the same file or another. */
herr_t H5Ocopy(hid_t source_location, const char *source_path, hid_t location, const char *path,
        hid_t object_copy, hid_t link_create);
herr_t H5Ocopy_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t source_location, const char *source_path, hid_t location, const char *path,
        hid_t object_copy, hid_t link_create, hid_t event_set);
#define H5Ocopy_async(...) H5Ocopy_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Ocopy_async_wrap H5_NO_EXPAND(H5Ocopy_async)

/* Undoes H5Oincr_refcount. */
herr_t H5Odecr_refcount(hid_t object);

/* Asks that an object's changes stay in memory. Here none is seen before a flush anyway. (No
 * effect.) */
herr_t H5Odisable_mdc_flushes(hid_t object);

/* Undoes H5Odisable_mdc_flushes. (No effect.) */
herr_t H5Oenable_mdc_flushes(hid_t object);

/* Whether the last link of a path exists and leads to an object. The others must. */
htri_t H5Oexists_by_name(hid_t location, const char *path, hid_t link_access);

/* Commits an object's changes, with all others in its file. */
herr_t H5Oflush(hid_t object);
herr_t H5Oflush_async(const char *app_file, const char *app_func, unsigned app_line, hid_t object,
        hid_t event_set);
#define H5Oflush_async(...) H5Oflush_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Oflush_async_wrap H5_NO_EXPAND(H5Oflush_async)

/* Gives an object's comment, with a NUL if that fits too, and returns its length. */
ssize_t H5Oget_comment(hid_t object, char *comment, size_t size);

/* Like H5Oget_comment, for the object at a path. */
ssize_t H5Oget_comment_by_name(hid_t location, const char *path, char *comment, size_t size,
        hid_t link_access);

/* Like H5Oget_info2, with every field. */
herr_t H5Oget_info1(hid_t object, H5O_info1_t *info);

/* Does the work of H5Oget_info3 and H5Oget_native_info at once. */
herr_t H5Oget_info2(hid_t object, H5O_info1_t *info, unsigned fields);

/* Describes an object, as far as the H5O_INFO_ flags ask. */
herr_t H5Oget_info3(hid_t object, H5O_info2_t *info, unsigned fields);

/* Like H5Oget_info1, for link n of the group at a path. */
herr_t H5Oget_info_by_idx1(hid_t location, const char *path, H5_index_t index,
        H5_iter_order_t order, hsize_t n, H5O_info1_t *info, hid_t link_access);

/* Like H5Oget_info2, for link n of the group at a path. */
herr_t H5Oget_info_by_idx2(hid_t location, const char *path, H5_index_t index,
        H5_iter_order_t order, hsize_t n, H5O_info1_t *info, unsigned fields, hid_t link_access);

/* Like H5Oget_info3, for link n of the group at a path. */
herr_t H5Oget_info_by_idx3(hid_t location, const char *path, H5_index_t index,
        H5_iter_order_t order, hsize_t n, H5O_info2_t *info, unsigned fields, hid_t link_access);

/* Like H5Oget_info1, for the object at a path. */
herr_t H5Oget_info_by_name1(hid_t location, const char *path, H5O_info1_t *info, hid_t link_access);

/* Like H5Oget_info2, for the object at a path. */
herr_t H5Oget_info_by_name2(hid_t location, const char *path, H5O_info1_t *info, unsigned fields,
        hid_t link_access);

/* Like H5Oget_info3, for the object at a path. */
herr_t H5Oget_info_by_name3(hid_t location, const char *path, H5O_info2_t *info, unsigned fields,
        hid_t link_access);
herr_t H5Oget_info_by_name_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t location, const char *path, H5O_info2_t *info, unsigned fields, hid_t link_access,
        hid_t event_set);
#define H5Oget_info_by_name_async(...) H5Oget_info_by_name_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Oget_info_by_name_async_wrap H5_NO_EXPAND(H5Oget_info_by_name_async)

/* Describes how an object is stored, as far as the H5O_NATIVE_INFO_ flags ask. */
herr_t H5Oget_native_info(hid_t object, H5O_native_info_t *info, unsigned fields);

/* Like H5Oget_native_info, for link n of the group at a path. */
herr_t H5Oget_native_info_by_idx(hid_t location, const char *path, H5_index_t index,
        H5_iter_order_t order, hsize_t n, H5O_native_info_t *info, unsigned fields,
        hid_t link_access);

/* Like H5Oget_native_info, for the object at a path. */
herr_t H5Oget_native_info_by_name(hid_t location, const char *path, H5O_native_info_t *info,
        unsigned fields, hid_t link_access);

/* Counts one more link to an object, as a user-defined link may need. */
herr_t H5Oincr_refcount(hid_t object);

/* Makes a hard link to an open object. */
herr_t H5Olink(hid_t object, hid_t location, const char *path, hid_t link_create,
        hid_t link_access);

/* Opens the group, dataset or committed type at a path. */
hid_t H5Oopen(hid_t location, const char *path, hid_t link_access);
hid_t H5Oopen_async(const char *app_file, const char *app_func, unsigned app_line, hid_t location,
        const char *path, hid_t link_access, hid_t event_set);
#define H5Oopen_async(...) H5Oopen_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Oopen_async_wrap H5_NO_EXPAND(H5Oopen_async)

/* Opens the object whose header is at an address of the same file. */
hid_t H5Oopen_by_addr(hid_t location, haddr_t address);

/* Like H5Oopen, for link n of the group at a path. */
hid_t H5Oopen_by_idx(hid_t location, const char *path, H5_index_t index, H5_iter_order_t order,
        hsize_t n, hid_t link_access);
hid_t H5Oopen_by_idx_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t location, const char *path, H5_index_t index, H5_iter_order_t order, hsize_t n,
        hid_t link_access, hid_t event_set);
#define H5Oopen_by_idx_async(...) H5Oopen_by_idx_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Oopen_by_idx_async_wrap H5_NO_EXPAND(H5Oopen_by_idx_async)

/* Opens the object that a token of the same file stands for. */
hid_t H5Oopen_by_token(hid_t location, H5O_token_t token);

/* Catches up with a SWMR writer, which can change only datasets. */
herr_t H5Orefresh(hid_t object);
herr_t H5Orefresh_async(const char *app_file, const char *app_func, unsigned app_line, hid_t object,
        hid_t event_set);
#define H5Orefresh_async(...) H5Orefresh_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Orefresh_async_wrap H5_NO_EXPAND(H5Orefresh_async)

/* Sets an object's comment. An empty one, or none, removes it. */
herr_t H5Oset_comment(hid_t object, const char *comment);

/* Like H5Oset_comment, for the object at a path. */
herr_t H5Oset_comment_by_name(hid_t location, const char *path, const char *comment,
        hid_t link_access);

/* Gives a number below, at or above 0 as one token is before, equal to or after another. */
herr_t H5Otoken_cmp(hid_t location, const H5O_token_t *first, const H5O_token_t *second,
        int *order);

/* Undoes H5Otoken_to_str. */
herr_t H5Otoken_from_str(hid_t location, const char *text, H5O_token_t *token);

/* Gives a token as text, which the caller frees. */
herr_t H5Otoken_to_str(hid_t location, const H5O_token_t *token, char **text);

/* Like H5Ovisit2, with every field. */
herr_t H5Ovisit1(hid_t object, H5_index_t index, H5_iter_order_t order, H5O_iterate1_t function,
        void *data);

/* Like H5Ovisit3, with the older description. */
herr_t H5Ovisit2(hid_t object, H5_index_t index, H5_iter_order_t order, H5O_iterate1_t function,
        void *data, unsigned fields);

/* Hands a function an object, and once each object that hard links lead to from there. */
herr_t H5Ovisit3(hid_t object, H5_index_t index, H5_iter_order_t order, H5O_iterate2_t function,
        void *data, unsigned fields);

/* Like H5Ovisit1, from the object at a path. */
herr_t H5Ovisit_by_name1(hid_t location, const char *path, H5_index_t index, H5_iter_order_t order,
        H5O_iterate1_t function, void *data, hid_t link_access);

/* Like H5Ovisit2, from the object at a path. */
herr_t H5Ovisit_by_name2(hid_t location, const char *path, H5_index_t index, H5_iter_order_t order,
        H5O_iterate1_t function, void *data, unsigned fields, hid_t link_access);

/* Like H5Ovisit3, from the object at a path. */
herr_t H5Ovisit_by_name3(hid_t location, const char *path, H5_index_t index, H5_iter_order_t order,
        H5O_iterate2_t function, void *data, unsigned fields, hid_t link_access);

#define H5O_TOKEN_UNDEF (H5OPEN H5O_TOKEN_UNDEF_g)
#define H5O_IS_TOKEN_UNDEF(token) (memcmp(&(token), &H5O_TOKEN_UNDEF_g, sizeof(H5O_token_t)) == 0)
#define H5O_MAX_TOKEN_SIZE 16

/* The messages that a file can share, as bits by their numbers, and the limits of its indexes. */
#define H5O_SHMESG_NONE_FLAG 0u
#define H5O_SHMESG_SDSPACE_FLAG 0x2u
#define H5O_SHMESG_DTYPE_FLAG 0x8u
#define H5O_SHMESG_FILL_FLAG 0x20u
#define H5O_SHMESG_PLINE_FLAG 0x800u
#define H5O_SHMESG_ATTR_FLAG 0x1000u
#define H5O_SHMESG_ALL_FLAG 0x182Au
#define H5O_SHMESG_MAX_NINDEXES 8
#define H5O_SHMESG_MAX_LIST_SIZE 5000

#ifdef __cplusplus
}
#endif

#endif
