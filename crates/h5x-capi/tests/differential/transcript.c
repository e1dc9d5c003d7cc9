/* Printing results. */
#include "harness.h"

char name_buffer[256];

void begin(const char *call) {
    printf("%.*s( ", (int)strcspn(call, "("), call);
    fflush(stdout);
}

bool status(long long result) {
    puts(result < 0 ? ") failed" : ") ok");
    return result >= 0;
}

long long value(long long result) {
    printf(") = %lld\n", result < 0 ? -1 : result);
    return result;
}

void text(char *owned) {
    printf(") = '%s'\n", owned ? owned : "NULL");
    H5free_memory(owned);
}

void show(const char *label, long long number) { printf("  %s: %lld\n", label, number); }

void show_all(const char *label, const hsize_t *numbers, size_t count) {
    printf("  %s:", label);
    for (size_t i = 0; i < count; i++) printf(" %lld", (long long)numbers[i]);
    puts("");
}

void show_bytes(const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) printf("%02x", ((const unsigned char *)bytes)[i]);
    printf(" ");
}

size_t name_room(void) {
    memset(name_buffer, 0, sizeof name_buffer);
    return chance(85) ? sizeof name_buffer - 1 : (size_t)number(1, 3);
}

void named(long long length) {
    if (length < 0)
        status(length);
    else
        printf(") = %lld '%s'\n", length, name_buffer);
}

void file_named(long long length) {
    const char *slash = strrchr(name_buffer, '/');
    if (length < 0)
        status(length);
    else
        printf(") = '%s'\n", slash ? slash + 1 : name_buffer);
}
