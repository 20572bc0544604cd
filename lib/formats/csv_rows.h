/* libcsv, fed a line at a time so that it can be pulled from and every row knows its line. */
#pragma once

#include "base/arena.h"
#include "catenc/buffer.h"

#include <csv.h>

/* The start of a row. */
typedef struct {
    const char *at;
    uint64_t line;
} csv_position;

typedef struct {
    catenc_bytes bytes;
    struct csv_parser parser;
    csv_position next;
    const char *next_line_feed, *next_cell, *released;
    pool memory;
    arena *scratch;
    size_t cells_capacity;
    bool row_ended, out_of_memory;

    /* The row last read. A blank line has no cells. */
    csv_position start;
    catenc_text *cells;
    size_t count;
    size_t filled; /* cells that are not empty */
    bool at_end;
} csv_rows;

/* `rows` starts from {0}, and may be started any number of times before it is closed. */
void csv_rows_start(csv_rows *rows, catenc_bytes bytes, char delimiter, csv_position from);
catenc_status csv_rows_next(csv_rows *rows, arena *scratch, catenc_error *error);
void csv_rows_close(csv_rows *rows);
