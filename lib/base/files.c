#include "base/files.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PIECE_BYTES = 2 << 20 };

bool file_write_all(int file, const void *bytes, size_t length) {
    for (const char *at = bytes; length > 0;) {
        const ssize_t written = write(file, at, length);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0) {
            at += written;
            length -= (size_t)written;
        }
    }
    return true;
}

catenc_status file_status(int error_number) {
    if (error_number == ENOSPC || error_number == EDQUOT || error_number == EFBIG)
        return CATENC_STORAGE_FULL;
    return error_number == EMFILE || error_number == ENFILE || error_number == ENOMEM ? CATENC_BUSY : CATENC_INTERNAL;
}

static void release_pages(const char *from, const char *to) {
    from -= (uintptr_t)from % (uintptr_t)getpagesize();
    (void)madvise((void *)from, (size_t)(to - from), MADV_DONTNEED);
}

void bytes_release_behind(catenc_bytes bytes, const char **released, const char *position) {
    if (!*released || *released > position)
        *released = bytes.text.data;
    if (bytes.mapped && position - *released >= PIECE_BYTES) {
        release_pages(*released, position);
        *released = position;
    }
}

bool bytes_next_piece(catenc_bytes bytes, catenc_text *piece) {
    if (piece->data && bytes.mapped)
        release_pages(piece->data, piece->data + piece->length);
    const char *start = piece->data ? piece->data + piece->length : bytes.text.data;
    const size_t left = bytes.text.length - (size_t)(start - bytes.text.data);
    *piece = (catenc_text){start, left < PIECE_BYTES ? left : PIECE_BYTES};
    return left > 0;
}
