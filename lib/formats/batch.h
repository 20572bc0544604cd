/* What every input format becomes: a few records at a time, as columns of fields. */
#pragma once

#include "formats/columns.h"
#include "formats/numeral.h"

enum { BATCH_ROWS = 32 };

typedef enum { FIELD_ABSENT, FIELD_NULL, FIELD_TEXT, FIELD_NUMBER, FIELD_FLOAT32, FIELD_LIST, FIELD_OBJECT } field_kind;

typedef struct field {
    union {
        const char *text; /* valid UTF-8 without NUL, but not yet clean */
        double number;    /* never NaN */
        const struct field *items;
    };
    uint32_t length; /* of the text or the list */
    field_kind kind;
} field;

/* Where a value stood, for messages. */
typedef struct {
    uint64_t record;
    uint64_t line; /* 0 unless the input is CSV */
} place;

typedef struct batch {
    const column_set *columns;
    const struct vocabulary *missing_values; /* set by the job that reads the batch */
    field *fields;
    size_t rows, capacity;
    uint64_t first_record;
    uint64_t lines[BATCH_ROWS];
    arena scratch;      /* emptied for each batch */
    bool out_of_memory; /* while the reader looked ahead, so its decimal styles cannot be trusted */
    decimal_style (*decimal_style_of)(struct batch *records, uint32_t column);
} batch;

static inline field *batch_column(const batch *records, uint32_t column) {
    return records->fields + column * records->capacity;
}

static inline field text_field(catenc_text text) {
    return (field){.text = text.data, .length = (uint32_t)text.length, .kind = FIELD_TEXT};
}

static inline place batch_place(const batch *records, size_t row) {
    return (place){records->first_record + row, records->lines[row]};
}

/* Puts "Record 3 (line 5), column "x": " before an error's sentence. An empty column is left out. */
void error_locate(catenc_error *error, place where, catenc_text column);

#define BATCH_FAIL(error, status, records, row, column, ...) \
    (catenc_error_set(error, __VA_ARGS__),                   \
     error_locate(error, batch_place(records, row), dict_text(&(records)->columns->names, column)), (status))
