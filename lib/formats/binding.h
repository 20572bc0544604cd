/* Which key of a record, or cell of a header, is which column. */
#pragma once

#include "formats/columns.h"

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
