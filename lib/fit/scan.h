/* The pass over the training records that counts every level.
 *
 * What cannot be known before the last record (the kind of target, the number of folds, whether a column's levels
 * will be needed) is guessed from the first ones. Where a guess proves wrong, the pass is repeated. */
#pragma once

#include "fit/labels.h"
#include "fit/source.h"
#include "model/model.h"

typedef struct {
    bool seen;
    bool categorical;
    source *plain; /* shared by the features that count the column as it is */
} column_state;

typedef struct {
    pool memory;
    catenc_model *model; /* receives the target, the rows and the totals */
    const fit_spec *spec;
    catenc_reader *reader;

    column_set columns; /* those that the spec names, then the others in input order */
    uint32_t named_columns;
    column_state *states;
    size_t state_count, states_capacity;
    column_set categorical;

    bool is_open; /* `encoder` covers the columns that the spec does not name */
    source **of_feature;
    source **sources;
    size_t source_count, sources_capacity;
    size_t counted_sources; /* those that this pass has reached */

    labeler labels;
    double *totals; /* over all rows, then each fold */
} scan;

/* If the model has a target already, it is kept. Whatever this returns, free the scan with pool_clear. */
catenc_status scan_start(scan *self, catenc_model *model, const fit_spec *spec, catenc_reader *reader, bool by_fold,
                         catenc_error *error);

catenc_status scan_records(scan *self, catenc_error *error);

/* Scans again for exactly these features, when the first scan could not know that their levels were needed. */
catenc_status scan_again_for(scan *self, const feature_spec *features, size_t count, catenc_error *error);

/* Whether a feature's levels are simply its column's values. */
bool feature_is_plain(const feature_spec *spec);

/* The plan of sources: for the spec, for other features in its place, and for columns that the reader has found. */
catenc_status scan_plan(scan *self, catenc_error *error);
catenc_status scan_plan_features(scan *self, const feature_spec *features, size_t count, catenc_error *error);
catenc_status scan_plan_new_columns(scan *self, catenc_error *error);
