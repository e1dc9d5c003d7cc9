/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5FDcore_H
#define H5FDcore_H

#include "hdf5.h"

#endif
