/* Numbers distinct texts from 0, in the order they were added. Start from {.memory = a_pool}. */
#pragma once

#include "base/pool.h"

#define DICT_NONE UINT32_MAX

typedef struct {
    pool *memory;
    struct dict_slot *slots;
    size_t slot_count;
    uint32_t count;
    uint32_t *starts; /* count + 1 offsets into `bytes` */
    size_t starts_capacity;
    char *bytes;
    size_t bytes_capacity;
} dict;

uint32_t dict_find(const dict *texts, catenc_text text);

/* dict_find in two steps. The first starts loading the slots, so that other work can hide the cache misses.
 * Add nothing between them. */
typedef struct {
    uint64_t head; /* the text's first bytes, or a long text's hash */
    uint32_t tail; /* its length + 1 and last bytes, or the mark of a long text; never 0 */
    uint32_t place;
} dict_search;

void dict_begin_searches(dict_search *out, const dict *texts, const catenc_text *wanted, size_t count);
void dict_end_searches(uint32_t *ids, const dict *texts, const dict_search *begun, const catenc_text *wanted,
                       size_t count);

/* Finds or adds; DICT_NONE when memory runs out. */
uint32_t dict_add(dict *texts, catenc_text text);

/* Saves regrowing when the number of texts is known. */
bool dict_reserve(dict *texts, size_t count);

/* Followed by a NUL, and valid until the next dict_add. */
static inline catenc_text dict_text(const dict *texts, uint32_t id) {
    return (catenc_text){texts->bytes + texts->starts[id], texts->starts[id + 1] - texts->starts[id] - 1};
}

void dict_clear(dict *texts);

/* The same in every process, unlike the table's own hash. */
uint64_t text_stable_hash(catenc_text text);
