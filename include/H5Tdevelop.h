/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Tdevelop_H
#define H5Tdevelop_H

#include "hdf5.h"

#endif
