#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

/* Identifies something that the library holds for its caller. */
typedef int64_t hid_t;
/* Negative after a failure. */
typedef int herr_t;
/* Positive for true, zero for false, negative after a failure. */
typedef int htri_t;
typedef bool hbool_t;
/* A size or a position in a dataspace. */
typedef uint64_t hsize_t;
typedef int64_t hssize_t;
/* An address in a file. */
typedef uint64_t haddr_t;

@DECLARATIONS@
