/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5FDstdio_H
#define H5FDstdio_H

#include "hdf5.h"

#endif
