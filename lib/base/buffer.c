#include "catenc/buffer.h"

#include "base/files.h"
#include "base/number_text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Any buffer may hold SMALL bytes. It may go on to LARGE, or to EXPECTED if its size is known, while all large ones
 * together stay under SHARED. */
enum {
    FIRST_BYTES = 1000,
    SMALL_BYTES = 256 << 10,
    LARGE_BYTES = 8 << 20,
    EXPECTED_BYTES = 16 << 20,
    SHARED_BYTES = 32 << 20
};

static atomic_size_t large_total;

static size_t large_part(size_t capacity) {
    return capacity > SMALL_BYTES ? capacity : 0;
}

static void release_memory(catenc_buffer *buffer) {
    if (large_part(buffer->capacity))
        large_total -= buffer->capacity;
    free(buffer->data);
    buffer->data = NULL;
    buffer->length = buffer->capacity = 0;
}

void catenc_buffer_fail(catenc_buffer *buffer, catenc_status status) {
    catenc_buffer_free(buffer);
    buffer->status = status;
}

static bool spill(catenc_buffer *buffer) {
    if (!buffer->has_file)
        buffer->has_file = temporary_file_open(&buffer->file);
    if (!buffer->has_file || !file_write_all(buffer->file, buffer->data, buffer->length)) {
        catenc_buffer_fail(buffer, file_status(errno));
        return false;
    }
    buffer->spilled += buffer->length;
    buffer->length = 0;
    if (buffer->capacity > LARGE_BYTES / 2)
        release_memory(buffer);
    return true;
}

static bool is_healthy(catenc_buffer *buffer) {
    if (buffer->limit && catenc_buffer_size(buffer) > buffer->limit)
        catenc_buffer_fail(buffer, CATENC_TOO_LARGE);
    return buffer->status == CATENC_OK;
}

static size_t capacity_for(size_t needed) {
    size_t capacity = FIRST_BYTES;
    while (capacity <= needed)
        capacity *= capacity < SMALL_BYTES / 4 ? 4 : 2;
    return capacity;
}

static char *resize(catenc_buffer *buffer, size_t capacity) {
    char *data = realloc(buffer->data, capacity);
    if (!data) {
        catenc_buffer_fail(buffer, CATENC_BUSY);
        return NULL;
    }
    if (large_part(capacity))
        large_total += capacity - large_part(buffer->capacity);
    buffer->data = data;
    buffer->capacity = capacity;
    return data + buffer->length;
}

char *catenc_buffer_grow(catenc_buffer *buffer, size_t wanted) {
    if (!is_healthy(buffer))
        return NULL;
    size_t capacity = capacity_for(buffer->length + wanted);
    const bool crowded = buffer->has_file || capacity > LARGE_BYTES || large_total + capacity > SHARED_BYTES;
    if (large_part(capacity) && crowded && buffer->length > buffer->start) {
        if (!spill(buffer))
            return NULL;
        if (buffer->capacity > wanted)
            return buffer->data;
        capacity = capacity_for(wanted);
    }
    return resize(buffer, capacity);
}

void catenc_buffer_expect(catenc_buffer *buffer, uint64_t size) {
    if (size > SMALL_BYTES && size <= EXPECTED_BYTES && large_total + size < SHARED_BYTES)
        resize(buffer, size + 1);
}

void catenc_buffer_write(catenc_buffer *buffer, const void *bytes, size_t length) {
    for (const char *at = bytes; length > 0;) {
        const size_t piece = length < SMALL_BYTES / 2 ? length : SMALL_BYTES / 2;
        char *room = catenc_buffer_reserve(buffer, piece);
        if (!room)
            return;
        memcpy(room, at, piece);
        buffer->length += piece;
        at += piece;
        length -= piece;
    }
}

void catenc_buffer_put_count(catenc_buffer *buffer, uint64_t count) {
    char *room = catenc_buffer_reserve(buffer, NUMBER_TEXT_ROOM);
    if (room)
        buffer->length += number_print_count(room, count);
}

void catenc_buffer_printf(catenc_buffer *buffer, const char *format, ...) {
    for (size_t wanted = 256;;) {
        char *room = catenc_buffer_reserve(buffer, wanted);
        if (!room)
            return;
        va_list arguments;
        va_start(arguments, format);
        const size_t length = (size_t)vsnprintf(room, wanted, format, arguments);
        va_end(arguments);
        if (length < wanted) {
            buffer->length += length;
            return;
        }
        wanted = length + 1;
    }
}

void catenc_buffer_append(catenc_buffer *buffer, catenc_buffer *from) {
    catenc_bytes bytes;
    catenc_error ignored;
    const catenc_status status = catenc_buffer_view(&bytes, from, &ignored);
    if (status != CATENC_OK) {
        catenc_buffer_fail(buffer, status);
        return;
    }
    for (catenc_text piece = {0}; bytes_next_piece(bytes, &piece);)
        catenc_buffer_write(buffer, piece.data, piece.length);
}

void catenc_buffer_leave_room(catenc_buffer *buffer, size_t length) {
    char *room = catenc_buffer_reserve(buffer, length);
    if (room) {
        memset(room, ' ', length);
        buffer->length = buffer->start = length;
    }
}

void catenc_buffer_prepend(catenc_buffer *buffer, catenc_text head) {
    if (buffer->status != CATENC_OK || head.length == 0)
        return;
    if (head.length > buffer->start) {
        catenc_buffer_fail(buffer, CATENC_INTERNAL);
        return;
    }
    buffer->start -= head.length;
    buffer->limit += buffer->limit ? head.length : 0; /* the rest has been accepted, and may have been acted on */
    if (!buffer->has_file)
        memcpy(buffer->data + buffer->start, head.data, head.length);
    else if (pwrite(buffer->file, head.data, head.length, (off_t)buffer->start) != (ssize_t)head.length)
        catenc_buffer_fail(buffer, file_status(errno));
}

catenc_status catenc_buffer_check(catenc_buffer *buffer, catenc_error *error) {
    if (is_healthy(buffer))
        return CATENC_OK;
    if (buffer->status == CATENC_TOO_LARGE)
        return CATENC_FAIL(error, CATENC_TOO_LARGE,
                           "The body or its reply is larger than --max-body (%" PRIu64 " bytes): send fewer records "
                           "at a time, or raise it.",
                           buffer->limit);
    if (buffer->status == CATENC_STORAGE_FULL)
        return CATENC_FAIL(error, CATENC_STORAGE_FULL, "The disk of $TMPDIR (default /var/tmp) is full.");
    if (buffer->status == CATENC_BUSY)
        return CATENC_FAIL(error, CATENC_BUSY, "The system is out of memory or files: try again shortly.");
    return CATENC_FAIL(error, CATENC_INTERNAL, "Cannot use a temporary file in $TMPDIR (default /var/tmp).");
}

catenc_status catenc_buffer_finish(catenc_buffer *buffer, catenc_error *error) {
    if (is_healthy(buffer) && buffer->has_file && spill(buffer))
        release_memory(buffer);
    return catenc_buffer_check(buffer, error);
}

catenc_status catenc_buffer_view(catenc_bytes *out, catenc_buffer *buffer, catenc_error *error) {
    CATENC_TRY(catenc_buffer_finish(buffer, error));
    if (buffer->has_file && !buffer->mapping) {
        void *mapping = mmap(NULL, buffer->spilled, PROT_READ, MAP_SHARED, buffer->file, 0);
        if (mapping == MAP_FAILED) {
            catenc_buffer_fail(buffer, CATENC_BUSY);
            return CATENC_FAIL(error, CATENC_BUSY, "The system cannot map a temporary file: try again shortly.");
        }
        buffer->mapping = mapping;
    }
    const char *data = buffer->has_file ? buffer->mapping : buffer->data;
    *out = (catenc_bytes){{data ? data + buffer->start : "", catenc_buffer_size(buffer)}, buffer->has_file};
    return CATENC_OK;
}

void catenc_buffer_free(catenc_buffer *buffer) {
    if (buffer->mapping)
        munmap(buffer->mapping, buffer->spilled);
    if (buffer->has_file)
        temporary_file_close(buffer->file, buffer->spilled);
    release_memory(buffer);
    *buffer = (catenc_buffer){.limit = buffer->limit};
}
