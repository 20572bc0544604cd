/* A growing run of bytes that moves to an unlinked file in $TMPDIR once it is large.
 *
 * Start from {0}. A failure is sticky: later writes do nothing, so check once, at the end. */
#pragma once

#include "catenc/status.h"

typedef struct {
    char *data;
    size_t length; /* of `data`, which follows the spilled bytes */
    size_t capacity;
    uint64_t spilled;
    uint64_t limit; /* 0 for none */
    size_t start;   /* unused bytes in front, kept for catenc_buffer_prepend */
    bool has_file;
    int file;
    void *mapping;
    catenc_status status;
} catenc_buffer;

/* Read-only bytes. If they are mapped from a file, pages that have been read can be given back. */
typedef struct {
    catenc_text text;
    bool mapped;
} catenc_bytes;

/* A buffer in the caller's memory, for a short text that is sure to fit. It must not be freed. */
static inline catenc_buffer catenc_buffer_over(char *room, size_t size) {
    return (catenc_buffer){.data = room, .capacity = size};
}

/* Saves regrowing an empty buffer whose final size is known. */
void catenc_buffer_expect(catenc_buffer *buffer, uint64_t size);

char *catenc_buffer_grow(catenc_buffer *buffer, size_t wanted);

/* Room for `wanted` more bytes, or NULL. Add what was written to `length`. */
static inline char *catenc_buffer_reserve(catenc_buffer *buffer, size_t wanted) {
    return buffer->capacity - buffer->length > wanted ? buffer->data + buffer->length
                                                      : catenc_buffer_grow(buffer, wanted);
}

static inline uint64_t catenc_buffer_size(const catenc_buffer *buffer) {
    return buffer->spilled + buffer->length - buffer->start;
}

void catenc_buffer_write(catenc_buffer *buffer, const void *bytes, size_t length);

static inline void catenc_buffer_put(catenc_buffer *buffer, const char *string) {
    catenc_buffer_write(buffer, string, strlen(string));
}

void catenc_buffer_put_count(catenc_buffer *buffer, uint64_t count);
__attribute__((format(printf, 2, 3))) void catenc_buffer_printf(catenc_buffer *buffer, const char *format, ...);

/* Appends all of `from`, and takes on its failure if it has one. */
void catenc_buffer_append(catenc_buffer *buffer, catenc_buffer *from);

/* Leaves room in an empty buffer for a head that is known only once the rest is written. */
void catenc_buffer_leave_room(catenc_buffer *buffer, size_t length);
void catenc_buffer_prepend(catenc_buffer *buffer, catenc_text head);

void catenc_buffer_fail(catenc_buffer *buffer, catenc_status status);
catenc_status catenc_buffer_check(catenc_buffer *buffer, catenc_error *error);

/* Ends writing. Afterwards the bytes are all in `file` if has_file, and otherwise all in `data`. */
catenc_status catenc_buffer_finish(catenc_buffer *buffer, catenc_error *error);

/* Ends writing and shows all the bytes, until the buffer is freed. */
catenc_status catenc_buffer_view(catenc_bytes *out, catenc_buffer *buffer, catenc_error *error);

/* Leaves the buffer empty and usable, with its limit. */
void catenc_buffer_free(catenc_buffer *buffer);
