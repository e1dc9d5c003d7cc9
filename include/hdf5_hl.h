/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef HDF5_HL_H
#define HDF5_HL_H

#include "H5DOpublic.h"
#include "H5DSpublic.h"
#include "H5IMpublic.h"
#include "H5LTpublic.h"
#include "H5PTpublic.h"
#include "H5TBpublic.h"

#endif
