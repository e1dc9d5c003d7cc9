/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5FDmpio_H
#define H5FDmpio_H

#include "hdf5.h"

#endif
