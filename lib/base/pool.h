/* A pool owns allocations and frees them together, so that error paths have nothing to undo. Start from {0}. */
#pragma once

#include "catenc/status.h"

typedef struct {
    struct pool_block *first;
    size_t bytes;
    bool metered; /* counts against the process's memory limit */
} pool;

/* Zeroed memory, or NULL. */
void *pool_alloc(pool *owner, size_t count, size_t size);

/* Like realloc: `memory` may be NULL, new bytes are not zeroed, and a failure leaves `memory` as it was. */
void *pool_resize(pool *owner, void *memory, size_t count, size_t size);

/* Makes room for `needed` items in the array that `array_address` points to, zeroing the new ones. */
bool pool_grow(pool *owner, void *array_address, size_t *capacity, size_t needed, size_t size);
#define POOL_RESERVE(owner, array, capacity, needed) \
    ((needed) <= (capacity) || pool_grow(owner, &(array), &(capacity), needed, sizeof *(array)))

/* Copies text and adds a NUL. */
bool pool_copy_text(pool *owner, catenc_text *out, catenc_text text);

void pool_release(pool *owner, void *memory);
void pool_clear(pool *owner);

/* Allocates a zeroed struct whose first member is the pool that owns it. */
void *pool_new_owner(size_t size, bool metered);
void pool_free_owner(void *owner);

/* `reclaim` frees some metered memory, or returns false. It runs on any thread that allocates metered memory. */
void pool_set_reclaimer(bool (*reclaim)(void *context), void *context);

/* Says why this thread's last allocation failed, and returns whether waiting could help. */
bool pool_explain_failure(catenc_error *error);

static inline catenc_status fail_memory(catenc_error *error) {
    return pool_explain_failure(error) ? CATENC_BUSY : CATENC_LIMIT_EXCEEDED;
}

#define TRY_MEMORY(succeeded, error)   \
    do {                               \
        if (!(succeeded))              \
            return fail_memory(error); \
    } while (0)
