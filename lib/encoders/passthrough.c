#include "encoders/encoder.h"

#include <math.h>

static catenc_status pass_numbers(run *out, const feature_spec *spec, column_values values, size_t part,
                                  catenc_error *error) {
    (void)spec, (void)part;
    double numbers[BATCH_ROWS];
    CATENC_TRY(values_numbers(numbers, values, error));
    for (size_t row = 0; row < values.records->rows; row++)
        out[row] = (run){.count = isnan(numbers[row]) ? 0U : 1U, .value = numbers[row]};
    return CATENC_OK;
}

const encoder encoder_passthrough = {
    .name = "passthrough",
    .summary = "The number itself.",
    .default_missing = MISSING_NULL,
    .invertible = true,
    .encode = pass_numbers,
};
