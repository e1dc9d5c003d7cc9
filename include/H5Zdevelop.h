/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Zdevelop_H
#define H5Zdevelop_H

#include "hdf5.h"

#endif
