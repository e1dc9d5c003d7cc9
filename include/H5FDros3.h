/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5FDros3_H
#define H5FDros3_H

#include "hdf5.h"

#endif
