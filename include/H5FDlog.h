/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5FDlog_H
#define H5FDlog_H

#include "hdf5.h"

#endif
