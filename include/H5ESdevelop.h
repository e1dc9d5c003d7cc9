/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5ESdevelop_H
#define H5ESdevelop_H

#include "hdf5.h"

#endif
