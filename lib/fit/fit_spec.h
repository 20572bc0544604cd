/* What a fit was asked to do, from the query and from the envelope around the records. */
#pragma once

#include "catenc/fit.h"
#include "model/feature_spec.h"

typedef enum {
    KEY_FEATURES,
    KEY_ENCODER,
    KEY_CATEGORICAL,
    KEY_IGNORE,
    KEY_LEARNER,
    KEY_TARGET,
    KEY_TARGET_TYPE,
    KEY_POSITIVE,
    KEY_WEIGHT,
    KEY_FOLDS,
    KEY_SEED,
    KEY_FOLD,
    KEY_MISSING_VALUES,
    KEY_COUNT
} fit_key;

enum { LEARNER_LINEAR, LEARNER_TREE };

typedef struct {
    option_value keys[KEY_COUNT];
    feature_spec *features;
    size_t feature_count;
    feature_spec rest; /* for the columns that `features` does not list; no encoder if they are left out */
} fit_spec;

catenc_status fit_spec_read(fit_spec *out, const catenc_fit_request *request, pool *memory, catenc_error *error);
