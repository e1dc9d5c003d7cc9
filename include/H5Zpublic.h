/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Zpublic_H
#define H5Zpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The version of H5Z_class2_t. */
#define H5Z_CLASS_T_VERS 1
/* No filter, after an error. */
#define H5Z_FILTER_ERROR (-1)
/* No filter. */
#define H5Z_FILTER_NONE 0
/* Every filter, for H5Premove_filter. */
#define H5Z_FILTER_ALL 0
/* Deflate, also called gzip. */
#define H5Z_FILTER_DEFLATE 1
/* Groups the elements' bytes by position. */
#define H5Z_FILTER_SHUFFLE 2
/* A checksum. */
#define H5Z_FILTER_FLETCHER32 3
/* Rice coding. */
#define H5Z_FILTER_SZIP 4
/* Keeps only significant bits. */
#define H5Z_FILTER_NBIT 5
/* Keeps distances from a chunk's minimum. */
#define H5Z_FILTER_SCALEOFFSET 6
/* Lower numbers belong to the format. */
#define H5Z_FILTER_RESERVED 256
/* The highest number of a filter. */
#define H5Z_FILTER_MAX 65535
/* The most filters in a pipeline. */
#define H5Z_MAX_NFILTERS 32
/* The flags that a list holds. */
#define H5Z_FLAG_DEFMASK 255u
/* If the filter fails, so does the write. */
#define H5Z_FLAG_MANDATORY 0u
/* If the filter fails, the chunk is stored without it. */
#define H5Z_FLAG_OPTIONAL 1u
/* The flags that a call of a filter adds. */
#define H5Z_FLAG_INVMASK 65280u
/* The filter is to decode. */
#define H5Z_FLAG_REVERSE 256u
/* The filter need not verify checksums. */
#define H5Z_FLAG_SKIP_EDC 512u
/* The filter can encode. */
#define H5Z_FILTER_CONFIG_ENCODE_ENABLED 1u
/* The filter can decode. */
#define H5Z_FILTER_CONFIG_DECODE_ENABLED 2u
/* How many parameters a client gives shuffle. */
#define H5Z_SHUFFLE_USER_NPARMS 0
/* How many parameters shuffle stores. */
#define H5Z_SHUFFLE_TOTAL_NPARMS 1
/* How many parameters a client gives szip. */
#define H5Z_SZIP_USER_NPARMS 2
/* How many parameters szip stores. */
#define H5Z_SZIP_TOTAL_NPARMS 4
/* The place of szip's options. */
#define H5Z_SZIP_PARM_MASK 0
/* The place of szip's pixels per block. */
#define H5Z_SZIP_PARM_PPB 1
/* The place of szip's bits per pixel. */
#define H5Z_SZIP_PARM_BPP 2
/* The place of szip's pixels per scanline. */
#define H5Z_SZIP_PARM_PPS 3
/* How many parameters a client gives N-bit. */
#define H5Z_NBIT_USER_NPARMS 0
/* How many parameters a client gives scale-offset. */
#define H5Z_SCALEOFFSET_USER_NPARMS 2
/* Scale-offset finds the bits that each chunk needs. */
#define H5Z_SO_INT_MINBITS_DEFAULT 0

/* Tells whether a filter is built in or registered, or a plugin supplies it. */
htri_t H5Zfilter_avail(H5Z_filter_t filter);

/* Tells whether a filter can encode and decode. */
herr_t H5Zget_filter_info(H5Z_filter_t filter, unsigned *flags);

/* Adds or replaces a filter, given as an H5Z_class2_t or an H5Z_class1_t. */
herr_t H5Zregister(const void *class_);

/* Removes a filter that no open dataset uses. */
herr_t H5Zunregister(H5Z_filter_t filter);

#ifdef __cplusplus
}
#endif

#endif
