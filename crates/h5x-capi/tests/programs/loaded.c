/* Linked into each test: proves that every libhdf5 in the process is from the folder H5X_EXPECTED. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef WHEN
#define WHEN constructor, destructor
#endif
#ifndef NAME
#define NAME "/libhdf5"
#endif

__attribute__((WHEN)) static void check_libraries(void) {
    const char *folder = getenv("H5X_EXPECTED");
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[8192];
    int found = 0;
    while (folder && maps && fgets(line, sizeof line, maps)) {
        if (!strstr(line, NAME)) continue;
        if (!strstr(line, folder)) {
            fprintf(stderr, "another library is loaded: %s", line);
            _exit(1);
        }
        found = 1;
    }
    if (!found) {
        fputs("the expected library is not loaded\n", stderr);
        _exit(1);
    }
    fclose(maps);
}
