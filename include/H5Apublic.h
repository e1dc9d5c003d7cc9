/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Apublic_H
#define H5Apublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Closes an attribute. */
herr_t H5Aclose(hid_t attribute);
herr_t H5Aclose_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t attribute, hid_t event_set);
#define H5Aclose_async(...) H5Aclose_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Aclose_async_wrap H5_NO_EXPAND(H5Aclose_async)

/* Like H5Acreate2, with a default access list. */
hid_t H5Acreate1(hid_t object, const char *name, hid_t datatype, hid_t space,
        hid_t attribute_create);

/* Creates an attribute whose elements are zero. */
hid_t H5Acreate2(hid_t object, const char *name, hid_t datatype, hid_t space,
        hid_t attribute_create, hid_t attribute_access);
hid_t H5Acreate_async(const char *app_file, const char *app_func, unsigned app_line, hid_t object,
        const char *name, hid_t datatype, hid_t space, hid_t attribute_create,
        hid_t attribute_access, hid_t event_set);
#define H5Acreate_async(...) H5Acreate_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Acreate_async_wrap H5_NO_EXPAND(H5Acreate_async)

/* Like H5Acreate2, for the object at a path. */
hid_t H5Acreate_by_name(hid_t location, const char *path, const char *name, hid_t datatype,
        hid_t space, hid_t attribute_create, hid_t attribute_access, hid_t link_access);
hid_t H5Acreate_by_name_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t location, const char *path, const char *name, hid_t datatype, hid_t space,
        hid_t attribute_create, hid_t attribute_access, hid_t link_access, hid_t event_set);
#define H5Acreate_by_name_async(...) H5Acreate_by_name_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Acreate_by_name_async_wrap H5_NO_EXPAND(H5Acreate_by_name_async)

/* Deletes an attribute. */
herr_t H5Adelete(hid_t object, const char *name);

/* Deletes attribute n of the object at a path. */
herr_t H5Adelete_by_idx(hid_t location, const char *path, H5_index_t index, H5_iter_order_t order,
        hsize_t n, hid_t link_access);

/* Like H5Adelete, for the object at a path. */
herr_t H5Adelete_by_name(hid_t location, const char *path, const char *name, hid_t link_access);

/* Whether an object has an attribute. */
htri_t H5Aexists(hid_t object, const char *name);

/* Like H5Aexists, and finished when it returns. */
herr_t H5Aexists_async(const char *source_file, const char *function, unsigned line, hid_t object,
        const char *name, bool *exists, hid_t events);
#define H5Aexists_async(...) H5Aexists_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Aexists_async_wrap H5_NO_EXPAND(H5Aexists_async)

/* Like H5Aexists, for the object at a path. */
htri_t H5Aexists_by_name(hid_t location, const char *path, const char *name, hid_t link_access);

/* Like H5Aexists_by_name, and finished when it returns. */
herr_t H5Aexists_by_name_async(const char *source_file, const char *function, unsigned line,
        hid_t location, const char *path, const char *name, bool *exists, hid_t link_access,
        hid_t events);
#define H5Aexists_by_name_async(...) H5Aexists_by_name_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Aexists_by_name_async_wrap H5_NO_EXPAND(H5Aexists_by_name_async)

/* Returns a new list that would create an attribute like this one. */
hid_t H5Aget_create_plist(hid_t attribute);

/* Describes an attribute. */
herr_t H5Aget_info(hid_t attribute, H5A_info_t *info);

/* Like H5Aget_info, for attribute n of the object at a path. */
herr_t H5Aget_info_by_idx(hid_t location, const char *path, H5_index_t index, H5_iter_order_t order,
        hsize_t n, H5A_info_t *info, hid_t link_access);

/* Like H5Aget_info, for an attribute of the object at a path. */
herr_t H5Aget_info_by_name(hid_t location, const char *path, const char *name, H5A_info_t *info,
        hid_t link_access);

/* Gives an attribute's name, and returns its length. */
ssize_t H5Aget_name(hid_t attribute, size_t size, char *name);

/* Like H5Aget_name, for attribute n of the object at a path. */
ssize_t H5Aget_name_by_idx(hid_t location, const char *path, H5_index_t index,
        H5_iter_order_t order, hsize_t n, char *name, size_t size, hid_t link_access);

/* Returns the number of an object's attributes. */
int H5Aget_num_attrs(hid_t object);

/* Returns a new dataspace with an attribute's shape. */
hid_t H5Aget_space(hid_t attribute);

/* Returns the bytes that an attribute's elements take, or 0 after an error. */
hsize_t H5Aget_storage_size(hid_t attribute);

/* Returns a new id of an attribute's type. */
hid_t H5Aget_type(hid_t attribute);

/* Like H5Aiterate2, in the order of creation and without descriptions. */
herr_t H5Aiterate1(hid_t object, unsigned *position, H5A_operator1_t function, void *data);

/* Hands a function each attribute of an object from position on, which it advances. */
herr_t H5Aiterate2(hid_t object, H5_index_t index, H5_iter_order_t order, hsize_t *position,
        H5A_operator2_t function, void *data);

/* Like H5Aiterate2, for the object at a path. */
herr_t H5Aiterate_by_name(hid_t location, const char *path, H5_index_t index, H5_iter_order_t order,
        hsize_t *position, H5A_operator2_t function, void *data, hid_t link_access);

/* Opens an attribute. */
hid_t H5Aopen(hid_t object, const char *name, hid_t attribute_access);
hid_t H5Aopen_async(const char *app_file, const char *app_func, unsigned app_line, hid_t object,
        const char *name, hid_t attribute_access, hid_t event_set);
#define H5Aopen_async(...) H5Aopen_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Aopen_async_wrap H5_NO_EXPAND(H5Aopen_async)

/* Opens attribute n of the object at a path. */
hid_t H5Aopen_by_idx(hid_t location, const char *path, H5_index_t index, H5_iter_order_t order,
        hsize_t n, hid_t attribute_access, hid_t link_access);
hid_t H5Aopen_by_idx_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t location, const char *path, H5_index_t index, H5_iter_order_t order, hsize_t n,
        hid_t attribute_access, hid_t link_access, hid_t event_set);
#define H5Aopen_by_idx_async(...) H5Aopen_by_idx_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Aopen_by_idx_async_wrap H5_NO_EXPAND(H5Aopen_by_idx_async)

/* Like H5Aopen, for the object at a path. */
hid_t H5Aopen_by_name(hid_t location, const char *path, const char *name, hid_t attribute_access,
        hid_t link_access);
hid_t H5Aopen_by_name_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t location, const char *path, const char *name, hid_t attribute_access,
        hid_t link_access, hid_t event_set);
#define H5Aopen_by_name_async(...) H5Aopen_by_name_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Aopen_by_name_async_wrap H5_NO_EXPAND(H5Aopen_by_name_async)

/* Opens attribute n of an object, in the order of creation. */
hid_t H5Aopen_idx(hid_t object, unsigned n);

/* Like H5Aopen, with a default list. */
hid_t H5Aopen_name(hid_t object, const char *name);

/* Reads all elements of an attribute, as datatype. */
herr_t H5Aread(hid_t attribute, hid_t datatype, void *buffer);
herr_t H5Aread_async(const char *app_file, const char *app_func, unsigned app_line, hid_t attribute,
        hid_t datatype, void *buffer, hid_t event_set);
#define H5Aread_async(...) H5Aread_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Aread_async_wrap H5_NO_EXPAND(H5Aread_async)

/* Renames an attribute. */
herr_t H5Arename(hid_t object, const char *old_name, const char *name);
herr_t H5Arename_async(const char *app_file, const char *app_func, unsigned app_line, hid_t object,
        const char *old_name, const char *name, hid_t event_set);
#define H5Arename_async(...) H5Arename_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Arename_async_wrap H5_NO_EXPAND(H5Arename_async)

/* Like H5Arename, for the object at a path. */
herr_t H5Arename_by_name(hid_t location, const char *path, const char *old_name, const char *name,
        hid_t link_access);
herr_t H5Arename_by_name_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t location, const char *path, const char *old_name, const char *name, hid_t link_access,
        hid_t event_set);
#define H5Arename_by_name_async(...) H5Arename_by_name_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Arename_by_name_async_wrap H5_NO_EXPAND(H5Arename_by_name_async)

/* Writes all elements of an attribute, which are given as datatype. */
herr_t H5Awrite(hid_t attribute, hid_t datatype, const void *buffer);
herr_t H5Awrite_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t attribute, hid_t datatype, const void *buffer, hid_t event_set);
#define H5Awrite_async(...) H5Awrite_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Awrite_async_wrap H5_NO_EXPAND(H5Awrite_async)

#ifdef __cplusplus
}
#endif

#endif
