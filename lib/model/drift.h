/* A request counts into a log of its own, and adds that to the model under one lock when it has succeeded. */
#pragma once

#include "model/model.h"

typedef struct {
    uint64_t unknown, missing;
} feature_counts;

typedef struct {
    const catenc_model *model;
    uint32_t *bin_counts;
    struct frequent_values **unknown_values; /* by feature, allocated at its first unknown value */
    pool *memory;
} drift_log;

/* These return false when memory runs out. */
bool drift_attach(catenc_model *model);
bool drift_log_start(drift_log *log, const catenc_model *model, pool *memory);
bool drift_log_unknown(drift_log *log, size_t feature_index, catenc_text key);

/* Counts up to BATCH_ROWS levels, with DICT_NONE for a value that has none. */
void drift_log_levels(const drift_log *log, size_t feature_index, const uint32_t *levels, size_t count);

void drift_log_commit(const drift_log *log, uint64_t rows, const feature_counts *counts);
