/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5FDmulti_H
#define H5FDmulti_H

#include "hdf5.h"

#endif
