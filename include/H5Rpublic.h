/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Rpublic_H
#define H5Rpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The bytes of an H5R_ref_t. */
#define H5R_REF_BUF_SIZE 64
/* The bytes of an original object reference. */
#define H5R_OBJ_REF_BUF_SIZE 8
/* The bytes of an original region reference. */
#define H5R_DSET_REG_REF_BUF_SIZE 12
/* The older name of H5R_OBJECT1. */
#define H5R_OBJECT H5R_OBJECT1
/* The older name of H5R_DATASET_REGION1. */
#define H5R_DATASET_REGION H5R_DATASET_REGION1

/* Makes a second reference to the same thing, which needs an H5Rdestroy of its own. */
herr_t H5Rcopy(const H5R_ref_t *source, H5R_ref_t *target);

/* Makes a reference to the object called name, or to the elements that space selects in it. */
herr_t H5Rcreate(void *field, hid_t location, const char *name, H5R_type_t class_, hid_t space);

/* Makes a reference to an attribute of the object called name. */
herr_t H5Rcreate_attr(hid_t location, const char *name, const char *attribute, hid_t access,
        H5R_ref_t *reference);

/* Makes a reference to the object called name. It keeps its file open until H5Rdestroy. */
herr_t H5Rcreate_object(hid_t location, const char *name, hid_t access, H5R_ref_t *reference);

/* Makes a reference to the elements that space selects in the dataset called name. */
herr_t H5Rcreate_region(hid_t location, const char *name, hid_t space, hid_t access,
        H5R_ref_t *reference);

/* Like H5Rdereference2, with the default list. */
hid_t H5Rdereference1(hid_t location, H5R_type_t class_, const void *field);

/* Opens the object that a reference into the file of location points to. */
hid_t H5Rdereference2(hid_t location, hid_t access, H5R_type_t class_, const void *field);

/* Frees a reference that was made, copied or read, and leaves it null. */
herr_t H5Rdestroy(H5R_ref_t *reference);

/* Whether two references point to the same thing. */
htri_t H5Requal(const H5R_ref_t *first, const H5R_ref_t *second);

/* Stores the name of the attribute that a reference points to, and returns its length. */
ssize_t H5Rget_attr_name(const H5R_ref_t *reference, char *name, size_t size);

/* Stores the name of the file that a reference points into, and returns its length. */
ssize_t H5Rget_file_name(const H5R_ref_t *reference, char *name, size_t size);

/* Stores a path to the object that a reference points to, and returns its length. */
ssize_t H5Rget_name(hid_t location, H5R_type_t class_, const void *field, char *name, size_t size);

/* Stores a path to the object that a reference points to, or into, and returns its length. */
ssize_t H5Rget_obj_name(H5R_ref_t *reference, hid_t file_access, char *name, size_t size);

/* The kind of the object that a reference points to. */
H5G_obj_t H5Rget_obj_type1(hid_t location, H5R_type_t class_, const void *field);

/* Stores the kind of the object that a reference points to. */
herr_t H5Rget_obj_type2(hid_t location, H5R_type_t class_, const void *field, H5O_type_t *kind);

/* Stores the kind of the object that a reference points to, or into. */
herr_t H5Rget_obj_type3(H5R_ref_t *reference, hid_t file_access, H5O_type_t *kind);

/* The dataspace of the dataset that a region reference points to, with the region selected. */
hid_t H5Rget_region(hid_t location, H5R_type_t class_, const void *field);

/* What a reference points to. A null one is an H5R_OBJECT1. */
H5R_type_t H5Rget_type(const H5R_ref_t *reference);

/* Opens the attribute that a reference points to. */
hid_t H5Ropen_attr(H5R_ref_t *reference, hid_t file_access, hid_t access);
hid_t H5Ropen_attr_async(const char *app_file, const char *app_func, unsigned app_line,
        H5R_ref_t *reference, hid_t file_access, hid_t access, hid_t event_set);
#define H5Ropen_attr_async(...) H5Ropen_attr_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Ropen_attr_async_wrap H5_NO_EXPAND(H5Ropen_attr_async)

/* Opens the object that a reference points to, or into. */
hid_t H5Ropen_object(H5R_ref_t *reference, hid_t file_access, hid_t access);
hid_t H5Ropen_object_async(const char *app_file, const char *app_func, unsigned app_line,
        H5R_ref_t *reference, hid_t file_access, hid_t access, hid_t event_set);
#define H5Ropen_object_async(...) H5Ropen_object_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Ropen_object_async_wrap H5_NO_EXPAND(H5Ropen_object_async)

/* The dataspace of the dataset that a region reference points to, with the region selected. */
hid_t H5Ropen_region(H5R_ref_t *reference, hid_t file_access, hid_t access);
hid_t H5Ropen_region_async(const char *app_file, const char *app_func, unsigned app_line,
        H5R_ref_t *reference, hid_t file_access, hid_t access, hid_t event_set);
#define H5Ropen_region_async(...) H5Ropen_region_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Ropen_region_async_wrap H5_NO_EXPAND(H5Ropen_region_async)

#ifdef __cplusplus
}
#endif

#endif
