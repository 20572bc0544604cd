#include "catenc/status.h"

#include <stdarg.h>
#include <stdio.h>

/* A quoted value may be cut inside a character, or not be UTF-8 at all. */
static void replace_invalid_bytes(char *string) {
    char *end = string + strlen(string);
    while ((string += catenc_text_valid_prefix((catenc_text){string, (size_t)(end - string)})) < end)
        *string = '?';
}

__attribute__((format(printf, 3, 0))) static void print_at(catenc_error *error, size_t offset, const char *format,
                                                           va_list arguments) {
    (void)vsnprintf(error->message + offset, sizeof error->message - offset, format, arguments);
    replace_invalid_bytes(error->message);
}

void catenc_error_set(catenc_error *error, const char *format, ...) {
    error->has_record = false;
    error->column[0] = '\0';
    va_list arguments;
    va_start(arguments, format);
    print_at(error, 0, format, arguments);
    va_end(arguments);
}

void catenc_error_append(catenc_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_at(error, strlen(error->message), format, arguments);
    va_end(arguments);
}

void catenc_error_prefix(catenc_error *error, const char *format, ...) {
    char rest[sizeof error->message];
    memcpy(rest, error->message, sizeof rest);
    va_list arguments;
    va_start(arguments, format);
    print_at(error, 0, format, arguments);
    va_end(arguments);
    catenc_error_append(error, "%s", rest);
}

void catenc_error_set_column(catenc_error *error, catenc_text column) {
    (void)snprintf(error->column, sizeof error->column, "%.*s", (int)column.length, column.data);
    replace_invalid_bytes(error->column);
}
