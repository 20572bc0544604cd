/* Building names that do not collide. These return false when memory runs out. */
#pragma once

#include "base/arena.h"
#include "base/dict.h"

typedef struct {
    dict taken;
    uint32_t *last_suffix; /* of each name, so that many collisions stay linear */
    size_t capacity;
} unique_names;

static inline unique_names unique_names_new(pool *memory) {
    return (unique_names){.taken.memory = memory};
}

/* Adds the name or, if it is taken, name_2, name_3 and so on. */
bool unique_names_add(unique_names *names, catenc_text name, arena *scratch);

/* first_second. The separators inside a cross's level become underscores too. */
bool name_join(catenc_text *out, catenc_text first, catenc_text second, arena *scratch);
bool name_join_number(catenc_text *out, catenc_text first, uint64_t number, arena *scratch);
