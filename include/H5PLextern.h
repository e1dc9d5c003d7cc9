/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5PLextern_H
#define H5PLextern_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

#define H5PLUGIN_DLL __attribute__((visibility("default")))

/* A plugin defines these two. For a filter, the second gives its H5Z_class2_t. */
H5PLUGIN_DLL H5PL_type_t H5PLget_plugin_type(void);
H5PLUGIN_DLL const void *H5PLget_plugin_info(void);

#ifdef __cplusplus
}
#endif

#endif
