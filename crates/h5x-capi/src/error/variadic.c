/* The body of H5Epush2, since stable Rust cannot define a variadic function. */
#define _GNU_SOURCE
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int h5x_push_error(int64_t stack, const char *file, const char *function, unsigned line,
                   int64_t error_class, int64_t major, int64_t minor, const char *text);

__attribute__((visibility("hidden"))) int
h5x_format_error(int64_t stack, const char *file, const char *function, unsigned line,
                 int64_t error_class, int64_t major, int64_t minor, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (format && vasprintf(&text, format, arguments) < 0)
        text = NULL;
    va_end(arguments);
    int result = h5x_push_error(stack, file, function, line, error_class, major, minor, text);
    free(text);
    return result;
}
