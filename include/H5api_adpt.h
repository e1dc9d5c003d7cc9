/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5api_adpt_H
#define H5api_adpt_H

#include "hdf5.h"

#endif
