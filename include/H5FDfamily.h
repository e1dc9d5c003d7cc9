/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5FDfamily_H
#define H5FDfamily_H

#include "hdf5.h"

#endif
