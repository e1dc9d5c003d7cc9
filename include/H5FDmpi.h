/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5FDmpi_H
#define H5FDmpi_H

#include "hdf5.h"

#endif
