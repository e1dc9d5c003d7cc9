/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5FDsec2_H
#define H5FDsec2_H

#include "hdf5.h"

#endif
