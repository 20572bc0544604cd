/* How the records that a loaded model has transformed differ from those it was fitted on. */
#pragma once

#include "catenc/model.h"

typedef struct {
    catenc_text name;
    uint64_t unknown, missing;
    double psi; /* NaN for a feature without levels, and before the first record */
} catenc_feature_drift;

/* False past the last feature. */
bool catenc_drift_of_feature(catenc_feature_drift *out, const catenc_model *model, size_t index);

/* Writes the members "rows" and "features". */
void catenc_drift_report(catenc_buffer *out, const catenc_model *model);
