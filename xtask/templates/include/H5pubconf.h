/* What this library can do, under the names that programs test. */
#define H5_HAVE_COMPLEX_NUMBERS 1
#define H5_HAVE_C99_COMPLEX_NUMBERS 1
#define H5_HAVE_FILTER_DEFLATE 1
#define H5_HAVE_FILTER_SZIP 1
#define H5_HAVE_THREADS 1
#define H5_HAVE_THREADSAFE 1
#define H5_INCLUDE_HL 1
#define H5_USE_FILE_LOCKING 1
#define H5_IGNORE_DISABLED_FILE_LOCKS 1

/* The calls of MPI are declared if this is defined, here or by the compiler. */
/* #undef H5_HAVE_PARALLEL */

/* Defined by h5x alone. */
#define H5_HAVE_H5X 1

/* The release of HDF5 whose interface this is. */
#define H5_VERSION "2.2.0"
#define H5_PACKAGE_VERSION H5_VERSION
#define H5_PACKAGE_NAME "HDF5"
#define H5_PACKAGE_STRING "HDF5 " H5_VERSION

#define H5_SIZEOF_BOOL 1
#define H5_SIZEOF_CHAR 1
#define H5_SIZEOF_SHORT __SIZEOF_SHORT__
#define H5_SIZEOF_INT __SIZEOF_INT__
#define H5_SIZEOF_UNSIGNED __SIZEOF_INT__
#define H5_SIZEOF_LONG __SIZEOF_LONG__
#define H5_SIZEOF_LONG_LONG __SIZEOF_LONG_LONG__
#define H5_SIZEOF_FLOAT __SIZEOF_FLOAT__
#define H5_SIZEOF_DOUBLE __SIZEOF_DOUBLE__
#define H5_SIZEOF_LONG_DOUBLE __SIZEOF_LONG_DOUBLE__
#define H5_SIZEOF_SIZE_T __SIZEOF_SIZE_T__
#define H5_SIZEOF_SSIZE_T __SIZEOF_SIZE_T__
#define H5_SIZEOF_FLOAT_COMPLEX (2 * __SIZEOF_FLOAT__)
#define H5_SIZEOF_DOUBLE_COMPLEX (2 * __SIZEOF_DOUBLE__)
#define H5_SIZEOF_LONG_DOUBLE_COMPLEX (2 * __SIZEOF_LONG_DOUBLE__)
#define H5_SIZEOF__FLOAT16 0
