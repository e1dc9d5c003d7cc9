/* The workloads through the C API, with default property lists, on whichever libhdf5 is loaded.
 * The operations and their data are those of ../runner. */
#ifndef BENCH_H
#define BENCH_H

#include <hdf5.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DATA "data"
#define MANY "many"
#define DEFAULT H5P_DEFAULT

static const hsize_t FIELD_SHAPE[] = {256, 512, 512};
enum { FIELD_LENGTH = 256 * 512 * 512, GROUPS = 500, MEMBERS = 99, ADDED = 20 };

typedef struct {
    const char *file;
    /* What to write, where to read, or the file whose copy to change. */
    const char *input;
} Request;

/* One run. It prepares what it needs, times its work, and digests whatever it read. */
typedef struct {
    const char *name;
    void (*run)(const Request *);
} Operation;

/* Each ends with an entry that has no name. */
extern const Operation READS[], WRITES[], MATRIX[];

void start_clock(void);
void stop_clock(void);
/* Adds bytes to the checksum of this run. */
void digest(const void *bytes, size_t size);

_Noreturn void fail(const char *what);
void *allocate(size_t size);
/* The whole of a file, followed by a NUL. */
void *load(const char *path, size_t *size);

static inline int64_t succeeded(int64_t result, const char *call) {
    if (result < 0) {
        fail(call);
    }
    return result;
}

#define OK(call) succeeded((call), #call)

static inline hid_t text_type(void) {
    hid_t type = OK(H5Tcopy(H5T_C_S1));
    OK(H5Tset_size(type, H5T_VARIABLE) | H5Tset_cset(type, H5T_CSET_UTF8));
    return type;
}

typedef struct {
    char text[32];
} Name;

static inline Name added_name(int step) {
    Name name;
    snprintf(name.text, sizeof name.text, MANY "/d%06d+", step * 49999);
    return name;
}

/* The attributes of a small dataset. */
typedef struct {
    int64_t index;
    double scale;
    char label[8];
} Attributes;

#endif
