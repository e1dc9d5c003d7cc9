/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5FDdirect_H
#define H5FDdirect_H

#include "hdf5.h"

#endif
