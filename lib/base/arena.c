#include "base/arena.h"

enum { SMALLEST_CHUNK = 8 << 10, LARGEST_KEPT_CHUNK = 1 << 20 };

void *arena_alloc_chunk(arena *scratch, size_t size) {
    const size_t held = scratch->chunks.bytes;
    const size_t length = size + SMALLEST_CHUNK + (held < LARGEST_KEPT_CHUNK / 2 ? held : LARGEST_KEPT_CHUNK / 2);
    char *chunk = pool_resize(&scratch->chunks, NULL, length, 1);
    if (!chunk) {
        scratch->failed = true;
        return NULL;
    }
    scratch->start = chunk;
    scratch->next = chunk + size;
    scratch->end = chunk + length;
    return chunk;
}

char *arena_copy_text(arena *scratch, catenc_text text) {
    char *copy = arena_alloc(scratch, text.length + 1);
    if (copy)
        *(char *)mempcpy(copy, text.data, text.length) = '\0';
    return copy;
}

size_t arena_used(const arena *scratch) {
    return scratch->chunks.bytes - (size_t)(scratch->end - scratch->next);
}

void arena_reset(arena *scratch) {
    const size_t held = scratch->chunks.bytes;
    scratch->next = scratch->start;
    if (held < (size_t)(scratch->end - scratch->start) + SMALLEST_CHUNK)
        return;
    /* Several chunks become one, so that the next batch of this size allocates nothing. */
    arena_free(scratch);
    if (held <= LARGEST_KEPT_CHUNK) {
        scratch->start = scratch->next = pool_resize(&scratch->chunks, NULL, held, 1);
        scratch->end = scratch->start ? scratch->start + held : NULL;
    }
}

void arena_free(arena *scratch) {
    pool_clear(&scratch->chunks);
    *scratch = (arena){.chunks = scratch->chunks};
}
