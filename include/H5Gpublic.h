/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Gpublic_H
#define H5Gpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The older name of H5L_SAME_LOC. */
#define H5G_SAME_LOC 0
/* The older name of H5L_TYPE_ERROR. */
#define H5G_LINK_ERROR ((H5L_type_t)-1)
/* The older name of H5L_TYPE_HARD. */
#define H5G_LINK_HARD ((H5L_type_t)0)
/* The older name of H5L_TYPE_SOFT. */
#define H5G_LINK_SOFT ((H5L_type_t)1)
/* How many kinds of member there could be. */
#define H5G_NTYPES 256
/* How many of those are the library's. */
#define H5G_NLIBTYPES 8
/* How many are left. */
#define H5G_NUSERTYPES 248

/* Closes a group. */
herr_t H5Gclose(hid_t group);
herr_t H5Gclose_async(const char *app_file, const char *app_func, unsigned app_line, hid_t group,
        hid_t event_set);
#define H5Gclose_async(...) H5Gclose_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Gclose_async_wrap H5_NO_EXPAND(H5Gclose_async)

/* Like H5Gcreate2, with default lists. The hint has no effect. */
hid_t H5Gcreate1(hid_t location, const char *path, size_t size_hint);

/* Creates a group at a path. */
hid_t H5Gcreate2(hid_t location, const char *path, hid_t link_create, hid_t group_create,
        hid_t group_access);
hid_t H5Gcreate_async(const char *app_file, const char *app_func, unsigned app_line, hid_t location,
        const char *path, hid_t link_create, hid_t group_create, hid_t group_access,
        hid_t event_set);
#define H5Gcreate_async(...) H5Gcreate_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Gcreate_async_wrap H5_NO_EXPAND(H5Gcreate_async)

/* Creates a group that is lost unless H5Olink gives it a path. */
hid_t H5Gcreate_anon(hid_t location, hid_t group_create, hid_t group_access);

/* Like H5Oflush, for a group. */
herr_t H5Gflush(hid_t group);

/* Like H5Oget_comment_by_name, with a default list. */
int H5Gget_comment(hid_t location, const char *path, size_t size, char *comment);

/* Returns a new list that would create a group like this one. */
hid_t H5Gget_create_plist(hid_t group);

/* Describes a group. */
herr_t H5Gget_info(hid_t group, H5G_info_t *info);
herr_t H5Gget_info_async(const char *app_file, const char *app_func, unsigned app_line, hid_t group,
        H5G_info_t *info, hid_t event_set);
#define H5Gget_info_async(...) H5Gget_info_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Gget_info_async_wrap H5_NO_EXPAND(H5Gget_info_async)

/* Like H5Gget_info, for link n of the group at a path. */
herr_t H5Gget_info_by_idx(hid_t location, const char *path, H5_index_t index, H5_iter_order_t order,
        hsize_t n, H5G_info_t *info, hid_t link_access);
herr_t H5Gget_info_by_idx_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t location, const char *path, H5_index_t index, H5_iter_order_t order, hsize_t n,
        H5G_info_t *info, hid_t link_access, hid_t event_set);
#define H5Gget_info_by_idx_async(...) H5Gget_info_by_idx_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Gget_info_by_idx_async_wrap H5_NO_EXPAND(H5Gget_info_by_idx_async)

/* Like H5Gget_info, for the group at a path. */
herr_t H5Gget_info_by_name(hid_t location, const char *path, H5G_info_t *info, hid_t link_access);
herr_t H5Gget_info_by_name_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t location, const char *path, H5G_info_t *info, hid_t link_access, hid_t event_set);
#define H5Gget_info_by_name_async(...) H5Gget_info_by_name_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Gget_info_by_name_async_wrap H5_NO_EXPAND(H5Gget_info_by_name_async)

/* Like H5Lget_val, with a default list. */
herr_t H5Gget_linkval(hid_t location, const char *path, size_t size, char *buffer);

/* Gives the number of links in a group. */
herr_t H5Gget_num_objs(hid_t group, hsize_t *count);

/* Describes the object at a path, or without follow its last link, if that is not hard. */
herr_t H5Gget_objinfo(hid_t location, const char *path, bool follow, H5G_stat_t *info);

/* Like H5Lget_name_by_idx, by name. */
ssize_t H5Gget_objname_by_idx(hid_t group, hsize_t n, char *name, size_t size);

/* Returns what link n of a group, by name, leads to. */
H5G_obj_t H5Gget_objtype_by_idx(hid_t group, hsize_t n);

/* Hands a function each name in the group at a path from position on, which it advances. */
herr_t H5Giterate(hid_t location, const char *path, int *position, H5G_iterate_t function,
        void *data);

/* Like H5Glink2, with one location. */
herr_t H5Glink(hid_t location, H5G_link_t class_, const char *target, const char *path);

/* Creates a hard or soft link. */
herr_t H5Glink2(hid_t target_location, const char *target, H5G_link_t class_, hid_t location,
        const char *path);

/* Like H5Gmove2, with one location. */
herr_t H5Gmove(hid_t location, const char *old_path, const char *path);

/* Like H5Lmove, with default lists. */
herr_t H5Gmove2(hid_t old_location, const char *old_path, hid_t location, const char *path);

/* Like H5Gopen2, with a default list. */
hid_t H5Gopen1(hid_t location, const char *path);

/* Opens the group at a path. */
hid_t H5Gopen2(hid_t location, const char *path, hid_t group_access);
hid_t H5Gopen_async(const char *app_file, const char *app_func, unsigned app_line, hid_t location,
        const char *path, hid_t group_access, hid_t event_set);
#define H5Gopen_async(...) H5Gopen_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Gopen_async_wrap H5_NO_EXPAND(H5Gopen_async)

/* Like H5Orefresh, for a group. */
herr_t H5Grefresh(hid_t group);

/* Like H5Oset_comment_by_name, with a default list. */
herr_t H5Gset_comment(hid_t location, const char *path, const char *comment);

/* Like H5Ldelete, with a default list. */
herr_t H5Gunlink(hid_t location, const char *path);

#define H5G_USERTYPE(number) (H5G_NLIBTYPES + (number))

#ifdef __cplusplus
}
#endif

#endif
