/* Bump allocation for what lives only as long as one batch of records. Start from {0}. */
#pragma once

#include "base/pool.h"

typedef struct {
    pool chunks;
    char *start, *next, *end; /* the newest chunk */
    bool failed;
} arena;

__attribute__((cold, noinline)) void *arena_alloc_chunk(arena *scratch, size_t size);

/* Whole 8-byte words, not zeroed; NULL on failure. */
static inline void *arena_alloc(arena *scratch, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size >= (size_t)(scratch->end - scratch->next))
        return arena_alloc_chunk(scratch, size);
    void *memory = scratch->next;
    scratch->next += size;
    return memory;
}

/* A copy that ends in a NUL, or NULL. */
char *arena_copy_text(arena *scratch, catenc_text text);

size_t arena_used(const arena *scratch);

/* Forgets every allocation. */
void arena_reset(arena *scratch);
void arena_free(arena *scratch);
