/* The assertions of the C tests. Each test runs in an empty folder, on h5x and on libhdf5. */
#ifndef CHECK_H
#define CHECK_H

#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline long long checked(long long value, int holds, const char *text, const char *file,
                                int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s (the value is %lld)\n", file, line, text, value);
        exit(1);
    }
    return value;
}

static inline long long succeeded(long long result, const char *text, const char *file, int line) {
    return checked(result, result >= 0, text, file, line);
}

/* For the few places where h5x differs on purpose. */
static inline int on_h5x(void) { return getenv("H5X_UNDER_TEST") != NULL; }

#define CHECK(condition) checked(0, !!(condition), #condition, __FILE__, __LINE__)

/* The result of a call that must succeed. */
#define OK(call) succeeded((call), #call " failed", __FILE__, __LINE__)

#define EQUAL(actual, expected)                                                                    \
    do {                                                                                           \
        long long value_ = (long long)(actual);                                                    \
        checked(value_, value_ == (long long)(expected), #actual " is not " #expected, __FILE__,   \
                __LINE__);                                                                         \
    } while (0)

#define TEXT(actual, expected) CHECK(strcmp((actual), (expected)) == 0)

/* A call that must give a negative result. */
#define FAILS(call)                                                                                \
    do {                                                                                           \
        long long value_;                                                                          \
        H5E_BEGIN_TRY { value_ = (call); }                                                         \
        H5E_END_TRY                                                                                \
        checked(value_, value_ < 0, #call " did not fail", __FILE__, __LINE__);                    \
    } while (0)

#endif
