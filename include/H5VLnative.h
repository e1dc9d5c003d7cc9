/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5VLnative_H
#define H5VLnative_H

#include "hdf5.h"

#endif
