/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Ipublic_H
#define H5Ipublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The id of nothing. */
#define H5I_INVALID_HID (-1)

/* Closes the ids of a kind that have one reference, or with force all. */
herr_t H5Iclear_type(H5I_type_t kind, bool force);

/* Drops a reference to an id, and returns how many are left. With the last, it is closed. */
int H5Idec_ref(hid_t id);

/* Drops a reference to a kind, and returns how many are left. With the last, it is ended. */
int H5Idec_type_ref(H5I_type_t kind);

/* Closes all ids of a kind, and ends it. */
herr_t H5Idestroy_type(H5I_type_t kind);

/* Returns an id of the file that holds an object, which the caller closes. */
hid_t H5Iget_file_id(hid_t id);

/* Gives an object's path, and returns its length, which is 0 if it has none. */
ssize_t H5Iget_name(hid_t id, char *name, size_t size);

/* The number of references to an id. */
int H5Iget_ref(hid_t id);

/* The kind of a valid id, and H5I_BADID for any other. */
H5I_type_t H5Iget_type(hid_t id);

/* The number of references to a kind. */
int H5Iget_type_ref(H5I_type_t kind);

/* Adds a reference to an id, and returns their number. */
int H5Iinc_ref(hid_t id);

/* Adds a reference to a kind, and returns their number. */
int H5Iinc_type_ref(H5I_type_t kind);

/* Whether the caller holds a reference to an id. */
htri_t H5Iis_valid(hid_t id);

/* Calls a function with each valid id of a kind. */
herr_t H5Iiterate(H5I_type_t kind, H5I_iterate_func_t visit, void *data);

/* Counts the ids of a kind. */
herr_t H5Inmembers(H5I_type_t kind, hsize_t *count);

/* The object of an id, or null unless that is of this kind. */
void *H5Iobject_verify(hid_t id, H5I_type_t kind);

/* Gives a client's object an id. */
hid_t H5Iregister(H5I_type_t kind, const void *object);

/* Only asynchronous connectors have futures. (Always fails.) */
hid_t H5Iregister_future(H5I_type_t kind, const void *object, H5I_future_realize_func_t realize,
        H5I_future_discard_func_t discard);

/* Like H5Iregister_type2. Deprecated. */
H5I_type_t H5Iregister_type1(size_t hash_size, unsigned reserved, H5I_free_t free);

/* Creates a kind of id. */
H5I_type_t H5Iregister_type2(unsigned reserved, H5I_free_t free);

/* Like H5Iobject_verify, and drops the id without freeing the object. */
void *H5Iremove_verify(hid_t id, H5I_type_t kind);

/* The first object of a kind that a function accepts, or null. */
void *H5Isearch(H5I_type_t kind, H5I_search_func_t test, void *key);

/* Whether a client has created this kind. */
htri_t H5Itype_exists(H5I_type_t kind);

#ifdef __cplusplus
}
#endif

#endif
