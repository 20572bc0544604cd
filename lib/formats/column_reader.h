/* Records that come column by column: tensors, as JSON lists or as bytes. */
#pragma once

#include "formats/reader.h"
#include "formats/tensor_type.h"

typedef struct {
    const char *name;
    const tensor_type *type; /* NULL if the sender stated none */
    json_cursor list;        /* at a JSON list; `at` is NULL for binary data */
    catenc_text bytes;
} input_column;

typedef struct {
    catenc_reader base;
    input_column *columns;
    size_t count, capacity;
    uint64_t rows;
    input_column *unread; /* what is left of each column */
} column_reader;

column_reader *column_reader_new(catenc_reader **out, const catenc_input *input);
catenc_status column_reader_add(column_reader *reader, input_column column, catenc_error *error);

/* Reads {"a": [...], "b": [...]} at the cursor, and steps past it. */
catenc_status column_reader_open_lists(catenc_reader **out, const catenc_input *input, json_cursor *cursor,
                                       catenc_error *error);

/* Says what is wrong with an input, and names it. */
#define INPUT_FAIL(error, name, ...)                                                                 \
    (catenc_error_set(error, __VA_ARGS__), catenc_error_prefix(error, "The input \"%.80s\" ", name), \
     catenc_error_set_column(error, catenc_text_of(name)), CATENC_INVALID_TENSOR)
