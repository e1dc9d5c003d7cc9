/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5MMpublic_H
#define H5MMpublic_H

#include "hdf5.h"

#endif
