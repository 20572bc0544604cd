/* What a field means: a category, a number or a list of items. Fit and transform share this. */
#pragma once

#include "formats/batch.h"
#include "model/vocabulary.h"

#include <math.h>

/* One column of the batch being read. */
typedef struct {
    batch *records;
    uint32_t column;
} column_values;

#define VALUE_FAIL(error, status, values, row, ...) \
    BATCH_FAIL(error, status, (values).records, row, (values).column, __VA_ARGS__)

static inline const field *value_field(column_values values, size_t row) {
    return batch_column(values.records, values.column) + row;
}

/* Whether the field's number is the value, with nothing to read or check. */
static inline bool value_is_plain_number(column_values values, const field *value) {
    return value->kind == FIELD_NUMBER && isfinite(value->number) && values.records->missing_values->keys.count == 0;
}

/* The clean text; empty if the value is missing. */
catenc_status value_category(catenc_text *out, column_values values, size_t row, catenc_error *error);

/* The two steps of that. */
catenc_status value_raw_text(catenc_text *out, const field *value, column_values values, size_t row,
                             catenc_error *error);
catenc_status value_clean(catenc_text *text, column_values values, size_t row, catenc_error *error);

/* How a category reads as a number in this column. */
numeral value_numeral(column_values values, catenc_text category);

/* NaN if the value is missing. */
catenc_status value_number(double *out, column_values values, size_t row, catenc_error *error);

/* The same for every row. */
catenc_status values_numbers(double *out, column_values values, catenc_error *error);

/* The items of a list or of a separated text, as categories. A missing value gives the one item MISSING_KEY. */
catenc_status value_items(catenc_text **out, size_t *count, column_values values, size_t row, catenc_text separator,
                          catenc_error *error);

#define FAIL_MISSING(error, values, row)                 \
    VALUE_FAIL(error, CATENC_MISSING_VALUE, values, row, \
               "The value is missing, which this feature refuses: give one, or fit with another \"missing\".")
