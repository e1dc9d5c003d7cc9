/* Times one operation: `bench-c LIBRARY OPERATION REPEAT FILE [INPUT]` prints a line of JSON. */
#include <limits.h>
#include <time.h>

#include "bench.h"

/* From zlib, which libhdf5 comes with. */
unsigned long crc32_z(unsigned long crc, const unsigned char *bytes, size_t size);

/* A slow library stops repeating once it has used this many seconds. */
static const double TIME_BUDGET = 3;

typedef struct {
    double seconds;
    unsigned long checksum;
    size_t output_bytes;
} Run;

static Run *current;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void start_clock(void) { current->seconds = -now(); }

void stop_clock(void) { current->seconds += now(); }

void digest(const void *bytes, size_t size) {
    current->checksum = crc32_z(current->checksum, bytes, size);
    current->output_bytes += size;
}

void fail(const char *what) {
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

void *allocate(size_t size) {
    void *memory = malloc(size);
    if (!memory) {
        fail("malloc");
    }
    return memory;
}

void *load(const char *path, size_t *size) {
    FILE *file = path ? fopen(path, "rb") : NULL;
    if (!file || fseek(file, 0, SEEK_END) != 0) {
        fail("opening the INPUT");
    }
    *size = (size_t)OK(ftell(file));
    rewind(file);
    char *bytes = allocate(*size + 1);
    if (fread(bytes, 1, *size, file) != *size) {
        fail(path);
    }
    bytes[*size] = 0;
    fclose(file);
    return bytes;
}

/* Fails unless `library` is the one and only libhdf5 in this process. */
static void check_loaded(const char *library) {
    char wanted[PATH_MAX], line[PATH_MAX + 128];
    FILE *maps = fopen("/proc/self/maps", "r");
    if (!maps || !realpath(library, wanted)) {
        fail(library);
    }
    bool found = false;
    while (fgets(line, sizeof line, maps)) {
        line[strcspn(line, "\n")] = 0;
        if (strstr(line, "/libhdf5.so")) {
            found = true;
            if (strcmp(strchr(line, '/'), wanted) != 0) {
                fail(line);
            }
        }
    }
    fclose(maps);
    if (!found) {
        fail("finding libhdf5 in the memory map");
    }
}

/* `getrusage` would include the memory of the harness, from before this program started. */
static size_t peak_resident_bytes(void) {
    FILE *status = fopen("/proc/self/status", "r");
    char line[256];
    size_t kibibytes;
    while (status && fgets(line, sizeof line, status)) {
        if (sscanf(line, "VmHWM: %zu", &kibibytes) == 1) {
            fclose(status);
            return kibibytes * 1024;
        }
    }
    fail("finding the peak memory");
}

static const Operation *find(const char *name) {
    const Operation *lists[] = {READS, WRITES, MATRIX};
    for (size_t n = 0; n < sizeof lists / sizeof *lists; n++) {
        for (const Operation *operation = lists[n]; operation->name; operation++) {
            if (strcmp(operation->name, name) == 0) {
                return operation;
            }
        }
    }
    fail("there is no such operation");
}

int main(int count, char **arguments) {
    if (count < 5 || atoi(arguments[3]) < 1) {
        fail("usage: bench-c LIBRARY OPERATION REPEAT FILE [INPUT]");
    }
    check_loaded(arguments[1]);
    const Operation *operation = find(arguments[2]);
    const Request request = {arguments[4], arguments[5]};
    const size_t repeat = (size_t)atoi(arguments[3]);
    Run *runs = allocate(repeat * sizeof *runs);
    size_t done = 0;
    OK(H5open());
    for (double spent = 0; done < repeat && spent < TIME_BUDGET; spent += runs[done++].seconds) {
        *(current = &runs[done]) = (Run){0};
        operation->run(&request);
    }

    printf("{\"seconds\": [");
    for (size_t n = 0; n < done; n++) {
        printf("%s%.9f", n ? ", " : "", runs[n].seconds);
    }
    printf("], \"digests\": [");
    for (size_t n = 0; n < done; n++) {
        printf("%s%lu", n ? ", " : "", runs[n].checksum);
    }
    printf("], \"output_bytes\": %zu, \"peak_bytes\": %zu}\n", runs->output_bytes,
           peak_resident_bytes());
    free(runs);
    return 0;
}
