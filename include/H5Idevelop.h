/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Idevelop_H
#define H5Idevelop_H

#include "hdf5.h"

#endif
