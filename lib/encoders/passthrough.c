#include "encoders/encoder.h"

#include <math.h>

static catenc_status add_number(run_list *out, bool *missing, const feature_spec *spec, column_values values,
                                size_t row, size_t part, catenc_error *error) {
    (void)spec, (void)part;
    double number = 0;
    CATENC_TRY(value_number(&number, values, row, error));
    *missing = isnan(number);
    runs_add(out, 0, !*missing, number);
    return CATENC_OK;
}

const encoder encoder_passthrough = {
    .name = "passthrough",
    .summary = "The number itself.",
    .default_missing = MISSING_NULL,
    .invertible = true,
    .encode = add_number,
};
