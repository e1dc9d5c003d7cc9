/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5public_H
#define H5public_H

#include "H5pubconf.h"
#include "H5types.h"
#include "H5version.h"

#ifdef __cplusplus
extern "C" {
#endif

#define H5_DLL
#define H5_DLLVAR extern
#define H5_NO_EXPAND(name) (name)
#define H5_CALL_SITE_ __FILE__, __func__, __LINE__

/* Starts the library if need be, in an expression that goes on to use one of its ids. */
#define H5OPEN (H5_libinit_g || H5_libterm_g ? 0 : H5open()),

#define H5_VERS_SUBRELEASE ""
#define H5_VERS_STR H5_VERSION
#define H5_VERS_INFO "HDF5 library version: " H5_VERS_STR
#define H5_VERSION_NUMBER_(x, y, z) ((x) * 1000000 + (y) * 1000 + (z))
#define H5_OWN_VERSION_ H5_VERSION_NUMBER_(H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)
#define H5_VERSION_GE(x, y, z) (H5_OWN_VERSION_ >= H5_VERSION_NUMBER_(x, y, z))
#define H5_VERSION_LE(x, y, z) (H5_OWN_VERSION_ <= H5_VERSION_NUMBER_(x, y, z))
#define H5check() H5check_version(H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE)

#define HADDR_MAX (HADDR_UNDEF - 1)
#define H5_SIZEOF_HID_T 8
#define H5_SIZEOF_HSIZE_T 8
#define H5_SIZEOF_HSSIZE_T 8
#define H5_SIZEOF_HADDR_T 8

/* The names of environment variables. */
#define HDF5_DRIVER "HDF5_DRIVER"
#define HDF5_DRIVER_CONFIG "HDF5_DRIVER_CONFIG"
#define HDF5_PLUGIN_PATH "HDF5_PLUGIN_PATH"
#define HDF5_PLUGIN_PRELOAD "HDF5_PLUGIN_PRELOAD"
#define HDF5_USE_FILE_LOCKING "HDF5_USE_FILE_LOCKING"
#define HDF5_VOL_CONNECTOR "HDF5_VOL_CONNECTOR"

/* Conversions for printf. */
#define PRIdHID PRId64
#define PRIoHID PRIo64
#define PRIxHID PRIx64
#define PRIXHID PRIX64
#define PRIdHSIZE PRId64
#define PRIiHSIZE PRIi64
#define PRIoHSIZE PRIo64
#define PRIuHSIZE PRIu64
#define PRIxHSIZE PRIx64
#define PRIXHSIZE PRIX64
#define PRIdHADDR PRId64
#define PRIoHADDR PRIo64
#define PRIuHADDR PRIu64
#define PRIxHADDR PRIx64
#define PRIXHADDR PRIX64
#define H5_PRINTF_HADDR_FMT "%" PRIuHADDR

/* The number of no driver. */
#define H5_VFD_INVALID (-1)
/* The number of the sec2 driver. */
#define H5_VFD_SEC2 0
/* The number of the core driver. */
#define H5_VFD_CORE 1
/* The number of the log driver. */
#define H5_VFD_LOG 2
/* The number of the family driver. */
#define H5_VFD_FAMILY 3
/* The number of the multi driver. */
#define H5_VFD_MULTI 4
/* The number of the stdio driver. */
#define H5_VFD_STDIO 5
/* The number of the splitter driver. */
#define H5_VFD_SPLITTER 6
/* The number of the mpio driver. */
#define H5_VFD_MPIO 7
/* The number of the direct driver. */
#define H5_VFD_DIRECT 8
/* The number of the mirror driver. */
#define H5_VFD_MIRROR 9
/* The number of the hdfs driver. */
#define H5_VFD_HDFS 10
/* The number of the ros3 driver. */
#define H5_VFD_ROS3 11
/* The number of the subfiling driver. */
#define H5_VFD_SUBFILING 12
/* The number of the ioc driver. */
#define H5_VFD_IOC 13
/* The number of the onion driver. */
#define H5_VFD_ONION 14
/* Clients' drivers have numbers from this on. */
#define H5_VFD_RESERVED 256
/* The greatest number of a driver. */
#define H5_VFD_MAX 65535
/* The default size of the ros3 driver's blocks. */
#define HDF5_ROS3_VFD_DEFAULT_BLOCK_SIZE 16777216
/* The default size of the ros3 driver's cache. */
#define HDF5_ROS3_VFD_DEFAULT_BLOCK_CACHE_SIZE 134217728
/* Szip may split off 13 bits. */
#define H5_SZIP_ALLOW_K13_OPTION_MASK 1u
/* Szip codes as its hardware does. */
#define H5_SZIP_CHIP_OPTION_MASK 2u
/* Szip codes the values. */
#define H5_SZIP_EC_OPTION_MASK 4u
/* Szip codes the differences between neighbours. */
#define H5_SZIP_NN_OPTION_MASK 32u
/* The most pixels in one of szip's blocks. */
#define H5_SZIP_MAX_PIXELS_PER_BLOCK 32u
/* The address of nothing. */
#define HADDR_UNDEF UINT64_MAX
/* A size that is not known. */
#define HSIZE_UNDEF UINT64_MAX
/* What a visiting function returns after a failure. */
#define H5_ITER_ERROR (-1)
/* What it returns to go on. */
#define H5_ITER_CONT 0
/* What it returns to stop. */
#define H5_ITER_STOP 1
/* The major number of the release of HDF5 whose interface this is. */
#define H5_VERS_MAJOR 2
/* Its minor number. */
#define H5_VERS_MINOR 2
/* Its patch number. */
#define H5_VERS_RELEASE 0
/* The number of no connector. */
#define H5_VOL_INVALID (-1)
/* The number of the native connector. */
#define H5_VOL_NATIVE 0
/* Clients' connectors have numbers from this on. */
#define H5_VOL_RESERVED 256
/* The greatest number of a connector. */
#define H5_VOL_MAX 65535

extern bool H5_libinit_g;
extern bool H5_libterm_g;

/* Allocates memory that the library or a filter may free. */
void *H5allocate_memory(size_t size, bool clear);

/* Adds a function that runs at H5close or at exit, before those added earlier. */
herr_t H5atclose(H5_atclose_func_t function, void *data);

/* Fails unless a program built with this release's headers can use the library. */
herr_t H5check_version(unsigned major, unsigned minor, unsigned release);

/* Commits and closes every file, and closes every id. The library can be used again. */
herr_t H5close(void);

/* Leaves it to the caller to close files before the program ends. */
herr_t H5dont_atexit(void);

/* Frees memory that the library allocated. */
herr_t H5free_memory(void *memory);

/* There are no free lists to empty. (No effect.) */
herr_t H5garbage_collect(void);

/* There are no free lists, so each size is 0. */
herr_t H5get_free_list_sizes(size_t *regular, size_t *array, size_t *block, size_t *factory);

/* Tells the release of HDF5 that the library stands in for. */
herr_t H5get_libversion(unsigned *major, unsigned *minor, unsigned *release);

/* Tells whether H5close is running, or the program is ending. */
herr_t H5is_library_terminating(bool *is_terminating);

/* Tells that threads may call in at once. */
herr_t H5is_library_threadsafe(bool *is_threadsafe);

/* Starts the library, as any other call does too. */
herr_t H5open(void);

/* Resizes memory from H5allocate_memory; a size of 0 frees it. */
void *H5resize_memory(void *memory, size_t size);

/* There are no free lists to limit. (No effect.) */
herr_t H5set_free_list_limits(int regular_total, int regular_each, int array_total, int array_each,
        int block_total, int block_each);

#ifdef __cplusplus
}
#endif

#endif
