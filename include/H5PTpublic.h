/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5PTpublic_H
#define H5PTpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Adds packets at the end. */
herr_t H5PTappend(hid_t table, size_t count, const void *packets);

/* Closes a packet table. */
herr_t H5PTclose(hid_t table);

/* Creates a packet table, with chunks of chunk packets and these creation properties. */
hid_t H5PTcreate(hid_t location, const char *path, hid_t datatype, hsize_t chunk, hid_t create);

/* Creates a packet table, with deflate at level if that is from 0 to 9. */
hid_t H5PTcreate_fl(hid_t location, const char *path, hid_t datatype, hsize_t chunk, int level);

/* Moves the table's index to its first packet. */
herr_t H5PTcreate_index(hid_t table);

/* Frees the variable-length data of packets that were read. */
herr_t H5PTfree_vlen_buff(hid_t table, size_t count, void *packets);

/* The table's dataset, whose id stays the table's. */
hid_t H5PTget_dataset(hid_t table);

/* Gives the table's index. */
herr_t H5PTget_index(hid_t table, hsize_t *index);

/* Reads packets from the table's index on, and moves that past them. */
herr_t H5PTget_next(hid_t table, size_t count, void *packets);

/* Counts the packets. */
herr_t H5PTget_num_packets(hid_t table, hsize_t *count);

/* The type of the packets, whose id stays the table's. */
hid_t H5PTget_type(hid_t table);

/* Fails unless the id names a packet table. */
herr_t H5PTis_valid(hid_t table);

/* Whether the packets are sequences of any length. */
htri_t H5PTis_varlen(hid_t table);

/* Opens a packet table, whose packets then have the native form of its type. */
hid_t H5PTopen(hid_t location, const char *path);

/* Reads packets from start on. */
herr_t H5PTread_packets(hid_t table, hsize_t start, size_t count, void *packets);

/* Moves the table's index to a packet. */
herr_t H5PTset_index(hid_t table, hsize_t index);

#ifdef __cplusplus
}
#endif

#endif
