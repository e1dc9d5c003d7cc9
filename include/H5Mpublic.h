/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Mpublic_H
#define H5Mpublic_H

#include "hdf5.h"

#endif
