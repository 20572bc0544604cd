#include "base/pool.h"

#include "catenc/memory.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct pool_block {
    alignas(16) struct pool_block *next;
    struct pool_block *previous;
    size_t size;
} pool_block;

static size_t memory_limit = SIZE_MAX;
static atomic_size_t memory_used;
static atomic_size_t running_jobs;
static bool (*reclaimer)(void *context);
static void *reclaimer_context;
static _Thread_local enum { SYSTEM_REFUSED, OTHERS_HOLD_IT, OVER_LIMIT } last_failure;

void catenc_memory_set_limit(size_t bytes) {
    memory_limit = bytes;
}

size_t catenc_memory_used(void) {
    return memory_used;
}

void catenc_memory_begin_job(void) {
    running_jobs++;
}

void catenc_memory_end_job(void) {
    running_jobs--;
}

void pool_set_reclaimer(bool (*reclaim)(void *context), void *context) {
    reclaimer = reclaim;
    reclaimer_context = context;
}

bool pool_explain_failure(catenc_error *error) {
    const bool may_pass = last_failure != OVER_LIMIT;
    if (last_failure == OVER_LIMIT)
        catenc_error_set(error,
                         "This needs more memory than --max-memory (%zu bytes) allows: raise it, or hash or "
                         "ignore the columns with the most levels.",
                         memory_limit);
    else if (last_failure == OTHERS_HOLD_IT)
        catenc_error_set(error, "Other requests hold the memory that --max-memory allows: try again shortly.");
    else
        catenc_error_set(error, "The system is out of memory: try again shortly.");
    last_failure = SYSTEM_REFUSED;
    return may_pass;
}

static bool charge(pool *owner, size_t bytes) {
    if (owner->metered) {
        if (owner->bytes + bytes > memory_limit) {
            last_failure = OVER_LIMIT;
            return false;
        }
        while (atomic_fetch_add(&memory_used, bytes) + bytes > memory_limit) {
            memory_used -= bytes;
            if (!reclaimer || !reclaimer(reclaimer_context)) {
                last_failure = running_jobs > 1 ? OTHERS_HOLD_IT : OVER_LIMIT;
                return false;
            }
        }
    }
    owner->bytes += bytes;
    return true;
}

static void refund(pool *owner, size_t bytes) {
    owner->bytes -= bytes;
    if (owner->metered)
        memory_used -= bytes;
}

static void link_block(pool *owner, pool_block *block) {
    *(block->previous ? &block->previous->next : &owner->first) = block;
    if (block->next)
        block->next->previous = block;
}

void *pool_resize(pool *owner, void *memory, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4) {
        last_failure = OVER_LIMIT;
        return NULL;
    }
    bytes += sizeof(pool_block);
    pool_block *old = memory ? (pool_block *)memory - 1 : NULL;
    const pool_block links = old ? *old : (pool_block){.next = owner->first};
    if (bytes <= links.size)
        return memory;
    if (!charge(owner, bytes - links.size))
        return NULL;
    pool_block *block = realloc(old, bytes);
    if (!block) {
        refund(owner, bytes - links.size);
        return NULL;
    }
    *block = (pool_block){links.next, links.previous, bytes};
    link_block(owner, block);
    return block + 1;
}

void *pool_alloc(pool *owner, size_t count, size_t size) {
    void *memory = pool_resize(owner, NULL, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

bool pool_grow(pool *owner, void *array_address, size_t *capacity, size_t needed, size_t size) {
    const size_t grown = *capacity + *capacity / 2 + 4;
    const size_t count = needed > grown ? needed : grown;
    char *array = NULL;
    memcpy(&array, array_address, sizeof array);
    array = pool_resize(owner, array, count, size);
    if (!array)
        return false;
    memset(array + *capacity * size, 0, (count - *capacity) * size);
    memcpy(array_address, &array, sizeof array);
    *capacity = count;
    return true;
}

bool pool_copy_text(pool *owner, catenc_text *out, catenc_text text) {
    char *copy = pool_alloc(owner, text.length + 1, 1);
    if (copy && text.length)
        memcpy(copy, text.data, text.length);
    *out = (catenc_text){copy, text.length};
    return copy != NULL;
}

void pool_release(pool *owner, void *memory) {
    if (!memory)
        return;
    pool_block *block = (pool_block *)memory - 1;
    *(block->previous ? &block->previous->next : &owner->first) = block->next;
    if (block->next)
        block->next->previous = block->previous;
    refund(owner, block->size);
    free(block);
}

void pool_clear(pool *owner) {
    for (pool_block *block = owner->first, *next = NULL; block; block = next) {
        next = block->next;
        free(block);
    }
    owner->first = NULL;
    refund(owner, owner->bytes);
}

void *pool_new_owner(size_t size, bool metered) {
    pool first = {.metered = metered};
    pool *owner = pool_alloc(&first, 1, size);
    if (owner)
        *owner = first;
    return owner;
}

void pool_free_owner(void *owner) {
    if (owner) {
        pool moved = *(pool *)owner;
        pool_clear(&moved);
    }
}
