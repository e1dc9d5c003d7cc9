/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5PLpublic_H
#define H5PLpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In HDF5_PLUGIN_PRELOAD, this turns plugins off. */
#define H5PL_NO_PLUGIN "::"
/* Filters may be loaded. */
#define H5PL_FILTER_PLUGIN 1u
/* Connectors may be loaded. */
#define H5PL_VOL_PLUGIN 2u
/* Drivers may be loaded. */
#define H5PL_VFD_PLUGIN 4u
/* Any plugin may be loaded. */
#define H5PL_ALL_PLUGIN 65535u

/* Adds a folder at the end of the table. */
herr_t H5PLappend(const char *folder);

/* Copies the folder at index, and returns its length. */
ssize_t H5PLget(unsigned index, char *buffer, size_t size);

/* Gives the kinds of plugin that may be loaded. */
herr_t H5PLget_loading_state(unsigned *kinds);

/* Adds a folder before the one at index. */
herr_t H5PLinsert(const char *folder, unsigned index);

/* Adds a folder at the start of the table. */
herr_t H5PLprepend(const char *folder);

/* Removes the folder at index. */
herr_t H5PLremove(unsigned index);

/* Replaces the folder at index. */
herr_t H5PLreplace(const char *folder, unsigned index);

/* Sets the kinds of plugin that may be loaded, unless HDF5_PLUGIN_PRELOAD forbids them all. */
herr_t H5PLset_loading_state(unsigned kinds);

/* Gives the number of folders in the table. */
herr_t H5PLsize(unsigned *count);

#ifdef __cplusplus
}
#endif

#endif
