#ifdef H5_HAVE_PARALLEL
#include "H5parallel.h"
#endif
