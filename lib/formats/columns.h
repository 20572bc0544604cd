/* The columns that a job wants, found by name. */
#pragma once

#include "base/arena.h"
#include "base/dict.h"

#define NO_COLUMN DICT_NONE

typedef struct {
    uint64_t signature; /* of its folded name, for name_is_near */
    uint32_t folded;    /* this column's name in `folded` */
    bool skipped;       /* known by name, so that it is mistaken for no other, but never read */
} column_facts;

/* Start from column_set_new. */
typedef struct {
    dict names, folded;
    column_facts *facts;
    size_t facts_capacity;
    uint32_t *by_folded; /* NO_COLUMN where several columns fold alike */
    size_t by_folded_capacity;
} column_set;

static inline column_set column_set_new(pool *memory) {
    return (column_set){.names.memory = memory, .folded.memory = memory};
}

/* Finds or adds a clean name; NO_COLUMN when memory runs out. A column stays skipped only if it always was. */
uint32_t column_set_add(column_set *columns, catenc_text name, bool skipped);

/* The column that a name means: exactly, or else apart from case and spaces. False when memory runs out. */
bool column_set_find(uint32_t *out, const column_set *columns, catenc_text name, arena *scratch);
