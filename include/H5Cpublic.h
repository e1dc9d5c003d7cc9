/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Cpublic_H
#define H5Cpublic_H

#include "hdf5.h"

#endif
