/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Epubgen_H
#define H5Epubgen_H

#include "hdf5.h"

#endif
