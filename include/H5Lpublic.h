/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Lpublic_H
#define H5Lpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The most bytes in a link's name. */
#define H5L_MAX_LINK_NAME_LEN 4294967295u
/* Stands for the other location of a call that takes two. */
#define H5L_SAME_LOC 0
/* The version of H5L_class_t. */
#define H5L_LINK_CLASS_T_VERS 1
/* The version of H5L_class_0_t. */
#define H5L_LINK_CLASS_T_VERS_0 0
/* The version in the value of an external link. */
#define H5L_EXT_VERSION 0
/* Every flag that an external link can have. */
#define H5L_EXT_FLAGS_ALL 0
/* The last class that cannot be replaced. */
#define H5L_TYPE_BUILTIN_MAX ((H5L_type_t)1)
/* The first class that a client can register. */
#define H5L_TYPE_UD_MIN ((H5L_type_t)64)
/* The last class that a client can register. */
#define H5L_TYPE_UD_MAX ((H5L_type_t)255)

/* Makes a second link like an existing one. Its object is not copied. */
herr_t H5Lcopy(hid_t old_location, const char *old_path, hid_t location, const char *path,
        hid_t link_create, hid_t link_access);

/* Creates a link that stands for a path in another file. */
herr_t H5Lcreate_external(const char *file, const char *target, hid_t location, const char *path,
        hid_t link_create, hid_t link_access);

/* Gives the object at one path a second. */
herr_t H5Lcreate_hard(hid_t object_location, const char *object_path, hid_t location,
        const char *path, hid_t link_create, hid_t link_access);
herr_t H5Lcreate_hard_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t object_location, const char *object_path, hid_t location, const char *path,
        hid_t link_create, hid_t link_access, hid_t event_set);
#define H5Lcreate_hard_async(...) H5Lcreate_hard_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Lcreate_hard_async_wrap H5_NO_EXPAND(H5Lcreate_hard_async)

/* Creates a link that stands for another path. */
herr_t H5Lcreate_soft(const char *target, hid_t location, const char *path, hid_t link_create,
        hid_t link_access);
herr_t H5Lcreate_soft_async(const char *app_file, const char *app_func, unsigned app_line,
        const char *target, hid_t location, const char *path, hid_t link_create, hid_t link_access,
        hid_t event_set);
#define H5Lcreate_soft_async(...) H5Lcreate_soft_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Lcreate_soft_async_wrap H5_NO_EXPAND(H5Lcreate_soft_async)

/* Creates a link of a registered class. */
herr_t H5Lcreate_ud(hid_t location, const char *path, H5L_type_t class_, const void *value,
        size_t size, hid_t link_create, hid_t link_access);

/* Removes a link. An object without links is deleted once it is closed. */
herr_t H5Ldelete(hid_t location, const char *path, hid_t link_access);
herr_t H5Ldelete_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t location, const char *path, hid_t link_access, hid_t event_set);
#define H5Ldelete_async(...) H5Ldelete_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Ldelete_async_wrap H5_NO_EXPAND(H5Ldelete_async)

/* Like H5Ldelete, for link n of the group at a path. */
herr_t H5Ldelete_by_idx(hid_t location, const char *path, H5_index_t index, H5_iter_order_t order,
        hsize_t n, hid_t link_access);
herr_t H5Ldelete_by_idx_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t location, const char *path, H5_index_t index, H5_iter_order_t order, hsize_t n,
        hid_t link_access, hid_t event_set);
#define H5Ldelete_by_idx_async(...) H5Ldelete_by_idx_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Ldelete_by_idx_async_wrap H5_NO_EXPAND(H5Ldelete_by_idx_async)

/* Whether the last link of a path exists, wherever it leads. The others must. */
htri_t H5Lexists(hid_t location, const char *path, hid_t link_access);

/* Like H5Lexists, and finished when it returns. */
herr_t H5Lexists_async(const char *source_file, const char *function, unsigned line, hid_t location,
        const char *path, bool *exists, hid_t link_access, hid_t events);
#define H5Lexists_async(...) H5Lexists_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Lexists_async_wrap H5_NO_EXPAND(H5Lexists_async)

/* Like H5Lget_info2, with an address in place of a token. */
herr_t H5Lget_info1(hid_t location, const char *path, H5L_info1_t *info, hid_t link_access);

/* Describes a link. */
herr_t H5Lget_info2(hid_t location, const char *path, H5L_info2_t *info, hid_t link_access);

/* Like H5Lget_info1, for link n of the group at a path. */
herr_t H5Lget_info_by_idx1(hid_t location, const char *path, H5_index_t index,
        H5_iter_order_t order, hsize_t n, H5L_info1_t *info, hid_t link_access);

/* Like H5Lget_info2, for link n of the group at a path. */
herr_t H5Lget_info_by_idx2(hid_t location, const char *path, H5_index_t index,
        H5_iter_order_t order, hsize_t n, H5L_info2_t *info, hid_t link_access);

/* Gives the name of link n of the group at a path, and returns its length. */
ssize_t H5Lget_name_by_idx(hid_t location, const char *path, H5_index_t index,
        H5_iter_order_t order, hsize_t n, char *name, size_t size, hid_t link_access);

/* Gives the value of a link that is not hard, as far as it fits. */
herr_t H5Lget_val(hid_t location, const char *path, void *buffer, size_t size, hid_t link_access);

/* Like H5Lget_val, for link n of the group at a path. */
herr_t H5Lget_val_by_idx(hid_t location, const char *path, H5_index_t index, H5_iter_order_t order,
        hsize_t n, void *buffer, size_t size, hid_t link_access);

/* Whether links of an external or user-defined class can be followed. */
htri_t H5Lis_registered(H5L_type_t class_);

/* Like H5Literate2, with addresses in place of tokens. */
herr_t H5Literate1(hid_t group, H5_index_t index, H5_iter_order_t order, hsize_t *position,
        H5L_iterate1_t function, void *data);

/* Hands a function each link of a group from position on, which it advances. */
herr_t H5Literate2(hid_t group, H5_index_t index, H5_iter_order_t order, hsize_t *position,
        H5L_iterate2_t function, void *data);
herr_t H5Literate_async(const char *app_file, const char *app_func, unsigned app_line, hid_t group,
        H5_index_t index, H5_iter_order_t order, hsize_t *position, H5L_iterate2_t function,
        void *data, hid_t event_set);
#define H5Literate_async(...) H5Literate_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Literate_async_wrap H5_NO_EXPAND(H5Literate_async)

/* Like H5Literate1, for the group at a path. */
herr_t H5Literate_by_name1(hid_t location, const char *path, H5_index_t index,
        H5_iter_order_t order, hsize_t *position, H5L_iterate1_t function, void *data,
        hid_t link_access);

/* Like H5Literate2, for the group at a path. */
herr_t H5Literate_by_name2(hid_t location, const char *path, H5_index_t index,
        H5_iter_order_t order, hsize_t *position, H5L_iterate2_t function, void *data,
        hid_t link_access);

/* Moves a link, and renames the open objects below it. */
herr_t H5Lmove(hid_t old_location, const char *old_path, hid_t location, const char *path,
        hid_t link_create, hid_t link_access);

/* Defines a class of links, in place of any other with its number. */
herr_t H5Lregister(const H5L_class_t *class_);

/* Points into the value of an external link, at its file's name and its path. */
herr_t H5Lunpack_elink_val(const void *value, size_t size, unsigned *flags, const char **file,
        const char **path);

/* Removes a class of links, so that they can no longer be followed. */
herr_t H5Lunregister(H5L_type_t class_);

/* Like H5Lvisit2, with addresses in place of tokens. */
herr_t H5Lvisit1(hid_t group, H5_index_t index, H5_iter_order_t order, H5L_iterate1_t function,
        void *data);

/* Hands a function each link in and below a group. */
herr_t H5Lvisit2(hid_t group, H5_index_t index, H5_iter_order_t order, H5L_iterate2_t function,
        void *data);

/* Like H5Lvisit1, for the group at a path. */
herr_t H5Lvisit_by_name1(hid_t location, const char *path, H5_index_t index, H5_iter_order_t order,
        H5L_iterate1_t function, void *data, hid_t link_access);

/* Like H5Lvisit2, for the group at a path. */
herr_t H5Lvisit_by_name2(hid_t location, const char *path, H5_index_t index, H5_iter_order_t order,
        H5L_iterate2_t function, void *data, hid_t link_access);

#ifdef __cplusplus
}
#endif

#endif
