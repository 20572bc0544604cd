/* A request counts into a log of its own, and adds that to the model under one lock when it has succeeded. */
#pragma once

#include "model/model.h"

typedef struct {
    uint64_t unknown, missing;
} feature_counts;

typedef struct {
    uint8_t *bin_of_level;
    uint32_t first_bin, bin_count; /* the last two bins are for rare levels and for unknown values */
} drift_bins;

typedef struct {
    const catenc_model *model;
    const drift_bins *bins; /* by feature */
    uint32_t *bin_counts;
    struct frequent_values **unknown_values; /* by feature, allocated at its first unknown value */
    pool *memory;
} drift_log;

/* These return false when memory runs out. */
bool drift_attach(catenc_model *model);
bool drift_log_start(drift_log *log, const catenc_model *model, pool *memory);
bool drift_log_unknown(drift_log *log, size_t feature_index, catenc_text key);

/* Counts a level, or DICT_NONE for a value that has none. */
static inline void drift_log_level(const drift_log *log, const drift_bins *bins, uint32_t level) {
    log->bin_counts[bins->first_bin + (level == DICT_NONE ? bins->bin_count - 1 : bins->bin_of_level[level])]++;
}

void drift_log_commit(const drift_log *log, uint64_t rows, const feature_counts *counts);
