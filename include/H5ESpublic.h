/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5ESpublic_H
#define H5ESpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* No event set: the call is an ordinary one. */
#define H5ES_NONE 0
/* A time-out that never comes. */
#define H5ES_WAIT_FOREVER UINT64_MAX
/* A time-out that has come. */
#define H5ES_WAIT_NONE 0

/* Returns at once, since no operation is running. */
herr_t H5EScancel(hid_t events, size_t *running, bool *failed);

/* Closes an event set. */
herr_t H5ESclose(hid_t events);

/* Creates an event set. */
hid_t H5EScreate(void);

/* Frees what H5ESget_err_info gave, which is nothing. */
herr_t H5ESfree_err_info(size_t count, H5ES_err_info_t *errors);

/* Counts the operations that are running. */
herr_t H5ESget_count(hid_t events, size_t *count);

/* Counts the operations that failed after their calls had returned. */
herr_t H5ESget_err_count(hid_t events, size_t *count);

/* Describes the operations that failed after their calls had returned. */
herr_t H5ESget_err_info(hid_t events, size_t room, H5ES_err_info_t *errors, size_t *count);

/* Tells whether an operation failed after its call had returned. */
herr_t H5ESget_err_status(hid_t events, bool *failed);

/* Counts the operations that have entered the set. */
herr_t H5ESget_op_counter(hid_t events, uint64_t *count);

/* Lists the requests that are running. */
herr_t H5ESget_requests(hid_t events, H5_iter_order_t order, hid_t *connectors, void **requests,
        size_t room, size_t *count);

/* Only asynchronous connectors have requests. (Always fails.) */
herr_t H5ESinsert_request(hid_t events, hid_t connector, void *request);

/* No operation enters a set, so the function is never called. (No effect.) */
herr_t H5ESregister_complete_func(hid_t events, H5ES_event_complete_func_t function, void *data);

/* No operation enters a set, so the function is never called. (No effect.) */
herr_t H5ESregister_insert_func(hid_t events, H5ES_event_insert_func_t function, void *data);

/* Returns at once, since no operation is running. */
herr_t H5ESwait(hid_t events, uint64_t timeout, size_t *running, bool *failed);

#ifdef __cplusplus
}
#endif

#endif
