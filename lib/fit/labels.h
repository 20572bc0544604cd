/* Each training record's target, weight and fold; and, from the target's values, what kind of target it is. */
#pragma once

#include "fit/fit_spec.h"
#include "model/statistics.h"
#include "model/values.h"

/* One way in which a target value was written. */
typedef struct {
    catenc_text class; /* canonical */
    numeral number;
    place first;
} spelling;

typedef struct {
    pool *memory;
    const target_spec *target;                         /* its type is TARGET_NONE until there is a guess */
    bool settled;                                      /* the target is no guess, so an unknown class is an error */
    column_values target_values, weights, fold_values; /* column is NO_COLUMN if there is none */

    vocabulary texts;
    spelling *spellings;
    size_t spellings_capacity;
    bool overflowed; /* too many spellings to keep */
    bool saw_positive;
    uint32_t *outputs; /* of each spelling under the present target, as far as outputs_known */
    size_t outputs_capacity, outputs_known;

    size_t folds; /* 0 without cross fitting */
    vocabulary fold_names;
    uint64_t seed, random;
    uint32_t dealt[LIMIT_FOLDS];
} labeler;

/* Call before each pass over the records, and after the target has changed. */
void labeler_restart(labeler *self);

catenc_status labeler_read(label *out, labeler *self, catenc_error *error);

/* The target that the values read so far imply. Its texts belong to the labeler. */
catenc_status target_infer(target_spec *out, const labeler *seen, const fit_spec *spec, catenc_error *error);
