/* Files in Ceph RADOS that MPI ranks share. This also goes with libhdf5's own headers. */
#include "hdf5.h"
#ifndef H5_HAVE_PARALLEL
#include "H5parallel.h"
#endif

#include <rados/librados.h>
@DECLARATIONS@
