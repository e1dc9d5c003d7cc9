/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef HDF5_H
#define HDF5_H

#include "H5public.h"
#include "H5Apublic.h"
#include "H5ACpublic.h"
#include "H5Cpublic.h"
#include "H5Dpublic.h"
#include "H5Epublic.h"
#include "H5ESpublic.h"
#include "H5Fpublic.h"
#include "H5FDpublic.h"
#include "H5Gpublic.h"
#include "H5Ipublic.h"
#include "H5Lpublic.h"
#include "H5Mpublic.h"
#include "H5MMpublic.h"
#include "H5Opublic.h"
#include "H5Ppublic.h"
#include "H5PLpublic.h"
#include "H5Rpublic.h"
#include "H5Spublic.h"
#include "H5Tpublic.h"
#include "H5TSpublic.h"
#include "H5VLpublic.h"
#include "H5Zpublic.h"

#ifdef H5_HAVE_PARALLEL
#include "H5parallel.h"
#endif

#endif
