#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PIECE_BYTES = 2 << 20, QUICKLY_CLOSED_BYTES = 32 << 20 };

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

bool temporary_file_open(int *out) {
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/catenc-XXXXXX", folder && *folder ? folder : "/var/tmp");
    *out = mkostemp(path, O_CLOEXEC);
    if (*out < 0 || unlink(path) == 0)
        return *out >= 0;
    close(*out);
    return false;
}

static void *empty_and_close(void *file) {
    /* Emptied first, so that whoever closes a duplicate last has nothing left to wait for. */
    const int emptied = ftruncate(*(int *)file, 0);
    (void)emptied;
    close(*(int *)file);
    free(file);
    return NULL;
}

/* Dropping a gigabyte of pages takes a tenth of a second, which a thread that serves others cannot spare. */
void temporary_file_close(int file, uint64_t size) {
    int *handed_over = size > QUICKLY_CLOSED_BYTES ? malloc(sizeof *handed_over) : NULL;
    pthread_t closer;
    if (handed_over)
        *handed_over = file;
    if (handed_over && pthread_create(&closer, NULL, empty_and_close, handed_over) == 0) {
        pthread_detach(closer);
        return;
    }
    free(handed_over);
    close(file);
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
