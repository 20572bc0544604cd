/* Where the records stand in a JSON body: alone, one a line, in an array, or in an envelope. */
#pragma once

#include "formats/reader.h"

typedef struct {
    json_cursor first;    /* at the first record, or inside the array before it */
    json_cursor header;   /* at the column names of rows; `at` is NULL for records */
    json_cursor envelope; /* at the object that may hold a fit's spec too; `at` is NULL if there is none */
    bool in_array;
    bool positional; /* rows without a header follow the model's column order */
    int open_objects;
} json_layout;

catenc_status json_reader_open_at(catenc_reader **out, const catenc_input *input, const json_layout *layout,
                                  catenc_error *error);

/* Steps over what follows the records, in which no second set of records may hide. */
catenc_status json_close_envelope(json_cursor *cursor, int open_objects, catenc_error *error);
