#include "H5pubconf.h"
#include "H5types.h"
#include "H5version.h"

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
@DECLARATIONS@
