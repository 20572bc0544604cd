/* The features of a fit once the columns are known: the listed ones, with `auto` replaced, then those of `encoder`. */
#pragma once

#include "fit/scan.h"

typedef struct {
    feature_spec *specs; /* named */
    size_t count, capacity;
    const source **sources; /* with complete counts */
    size_t sources_capacity;
} selection;

/* Scans again if need be. The specs belong to the scan's model, and the rest to the scan. `reasons` may be NULL. */
catenc_status select_features(selection *out, scan *scanned, catenc_buffer *reasons, catenc_error *error);
