/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5TSpublic_H
#define H5TSpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* There is no global lock, so this always succeeds and keeps no thread out. (No effect.) */
herr_t H5TSmutex_acquire(unsigned count, bool *acquired);

/* There is no global lock, so no thread has waited for it. (No effect.) */
herr_t H5TSmutex_get_attempt_count(unsigned *count);

/* There is no global lock to release. (No effect.) */
herr_t H5TSmutex_release(unsigned *count);

#ifdef __cplusplus
}
#endif

#endif
