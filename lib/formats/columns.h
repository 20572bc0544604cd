/* Which key of a record, or cell of a header, is which column. */
#pragma once

#include "base/arena.h"
#include "base/dict.h"

#define NO_COLUMN DICT_NONE

typedef struct {
    uint32_t folded; /* this column's name in `folded` */
    bool skipped;    /* known by name, so that it is mistaken for no other, but never read */
} column_facts;

/* The columns that a job wants. Start from column_set_new. */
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

typedef struct {
    const column_set *columns;
    column_set *growing; /* the same set, if new keys become new columns */
    bool fitting;        /* a record may then hold none of the columns */
} column_request;

typedef struct {
    column_request request;
    pool *memory;
    catenc_status duplicate_status;
    uint32_t *targets; /* the column of each key; also the guess for the next record */
    size_t targets_capacity;
    uint64_t serial, *claimed; /* by column: serial if this record has its exact name, serial + 1 if another spelling */
    size_t claimed_capacity;
    dict harmless; /* keys known to be like no column */
} binding;

/* Fills `targets`. A header must hold every column; a record may lack some unless that looks like a mistake. */
catenc_status binding_match(binding *bound, const char *const *keys, size_t count, bool is_header, arena *scratch,
                            catenc_error *error);
