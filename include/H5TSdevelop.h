/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5TSdevelop_H
#define H5TSdevelop_H

#include "hdf5.h"

#endif
