/* Counts the levels of one column, or of one feature that makes its own, batch by batch. */
#pragma once

#include "encoders/encoder.h"
#include "fit/profile.h"

typedef struct {
    const feature_spec *spec; /* NULL for a plain column, which several features may share */
    uint32_t *inputs;

    /* For each level its statistics over all rows, and then over each fold. */
    tally counts;

    profile *shape; /* NULL if the column's encoder is settled */
    uint8_t *kinds; /* of each level, for the profile */
    size_t kinds_capacity;
    enum {
        COUNT_ALL,
        COUNT_UNLESS_NUMBERS, /* stop if the column seems to hold numbers, */
        COUNT_UNLESS_USELESS, /* or if it seems to hold quantities or identifiers */
        COUNT_NONE,
    } policy;
    bool sampled; /* counting has stopped, so the counts cover only the first rows */
} source;

/* A batch with its labels. */
typedef struct {
    batch *records;
    const label *labels;
    const target_spec *target;
    size_t folds;
} labelled_batch;

/* Empties the source for a pass. False when memory runs out. */
bool source_restart(source *self, const target_spec *target, size_t folds);

/* Counts all the rows before the column first appeared as missing. */
bool source_add_missing(source *self, const double *totals, uint64_t rows);

catenc_status sources_count(source *const *sources, size_t count, const labelled_batch *rows, catenc_error *error);

/* Adds a row to statistics that are laid out as a source's are. */
static inline void statistics_add_by_fold(double *into, const label *row, const target_spec *target, size_t folds) {
    statistics_add(into, row, target);
    if (folds > 0)
        statistics_add(into + (1 + row->fold) * statistics_size(target), row, target);
}
