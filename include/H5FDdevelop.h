/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5FDdevelop_H
#define H5FDdevelop_H

#include "hdf5.h"

#endif
