/* From a batch of fields to a batch of encoded cells, which every output format takes. */
#pragma once

#include "catenc/transform.h"
#include "model/drift.h"

/* One feature of one record: a rendered row of its table, or some runs. */
typedef struct {
    uint32_t first; /* the code, or the first run */
    uint32_t count; /* of runs, or CELL_RENDERED */
} cell;

#define CELL_RENDERED UINT32_MAX

typedef struct encoding encoding;

/* How fit_transform gives the training rows other values than the model would. */
typedef struct {
    const column_set *columns; /* the model's inputs first, then the others that it reads */
    catenc_status (*begin_batch)(void *context, catenc_error *error);
    /* Called for each row of each feature that needs a target. */
    void (*add_runs)(void *context, run_list *out, size_t feature_index, size_t row, uint32_t code);
    void *context;
} training_hooks;

struct encoding {
    const catenc_model *model;
    batch *records;
    const training_hooks *training; /* NULL except in fit_transform, which logs no drift */
    bool wants_text;
    cell *cells;      /* by row, then by feature */
    uint32_t *levels; /* by feature, then by row */
    run_list runs;
    feature_counts *counts;
    drift_log drift;
};

catenc_status encode_batch(encoding *job, catenc_error *error);

static inline const run *cell_runs(const encoding *job, cell unrendered) {
    static const run none;
    return unrendered.count ? job->runs.items + unrendered.first : &none;
}

/* catenc_transform, with hooks if they are not NULL. */
catenc_status transform_records(catenc_output *output, const catenc_model *model, catenc_reader *reader,
                                const training_hooks *training, catenc_error *error);
