/* What a field means: a category, a number, a list of items, or a feature's level. Fit and transform share this. */
#pragma once

#include "formats/batch.h"
#include "model/feature_spec.h"
#include "model/vocabulary.h"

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

/* The clean text; empty if the value is missing. */
catenc_status value_category(catenc_text *out, column_values values, size_t row, catenc_error *error);

/* How a category reads as a number in this column. */
numeral value_numeral(column_values values, catenc_text category);

/* NaN if the value is missing. */
catenc_status value_number(double *out, column_values values, size_t row, catenc_error *error);

/* The items of a list or of a separated text, as categories. A missing value gives the one item MISSING_KEY. */
catenc_status value_items(catenc_text **out, size_t *count, column_values values, size_t row, catenc_text separator,
                          catenc_error *error);

/* Finds each row's level, or DICT_NONE. A row without a level has its clean key in `keys`.
 * `spec` and `inputs` may be NULL for a plain column. */
catenc_status values_find_levels(uint32_t *levels, catenc_text *keys, const vocabulary *known, column_values values,
                                 const feature_spec *spec, const uint32_t *inputs, catenc_error *error);

#define FAIL_MISSING(error, values, row)                 \
    VALUE_FAIL(error, CATENC_MISSING_VALUE, values, row, \
               "The value is missing, which this feature refuses: give one, or fit with another \"missing\".")
