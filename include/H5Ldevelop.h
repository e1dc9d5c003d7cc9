/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Ldevelop_H
#define H5Ldevelop_H

#include "hdf5.h"

#endif
