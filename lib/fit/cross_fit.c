#include "fit/cross_fit.h"

#include "fit/build.h"
#include "transform/encode.h"

typedef struct {
    double *by_fold;           /* for each fold, the feature's table as the other folds give it */
    column_summary *summaries; /* or, for an encoder with its own rule: by output, */
    double *earlier;           /* and each code's statistics so far */
} trained_feature;

typedef struct {
    scan *scanned;
    trained_feature *features;
    label labels[BATCH_ROWS];
} training;

static size_t table_size(const feature *self) {
    return ((size_t)self->level_count + 1) * self->width;
}

/* Lays out each fold's statistics by code, with the totals in the place of the neutral code. */
static void gather_folds(double *folds, const scan *scanned, const feature *self, const tally *counts) {
    const target_spec *target = &scanned->model->target;
    const size_t size = statistics_size(target), stride = ((size_t)self->level_count + 1) * size;
    for (uint32_t id = 0; id <= tally_size(counts); id++) {
        const bool is_total = id == tally_size(counts);
        const uint32_t code = is_total
                                  ? self->level_count
                                  : feature_code(self, dict_find(&self->counts.levels.keys, tally_key(counts, id)));
        const double *from = is_total ? scanned->totals : tally_statistics(counts, id);
        for (size_t fold = 0; (is_total || code < self->level_count) && fold < scanned->labels.folds; fold++)
            statistics_merge(folds + fold * stride + code * size, from + (1 + fold) * size, target);
    }
}

static void merge_tables(double *into, const double *from, size_t stride, const target_spec *target) {
    for (size_t at = 0; at < stride; at += statistics_size(target))
        statistics_merge(into + at, from + at, target);
}

/* A fold's complement is the folds before it merged with those after. Subtracting would leave crumbs in place of 0. */
static catenc_status estimate_folds(double *by_fold, scan *scanned, const feature *self, const tally *counts,
                                    catenc_error *error) {
    const target_spec *target = &scanned->model->target;
    const size_t count = scanned->labels.folds, stride = ((size_t)self->level_count + 1) * statistics_size(target);
    double *folds = pool_alloc(&scanned->memory, (2 * count + 1) * stride, sizeof *folds);
    TRY_MEMORY(folds, error);
    double *others = folds + count * stride, *before = others + count * stride;
    gather_folds(folds, scanned, self, counts);
    for (size_t fold = count - 1; fold > 0; fold--) {
        memcpy(others + (fold - 1) * stride, others + fold * stride, stride * sizeof *others);
        merge_tables(others + (fold - 1) * stride, folds + fold * stride, stride, target);
    }
    for (size_t fold = 0; fold < count; fold++) {
        double *complement = others + fold * stride;
        const feature_statistics statistics = {complement, complement + stride - statistics_size(target)};
        merge_tables(complement, before, stride, target);
        merge_tables(before, folds + fold * stride, stride, target);
        if (statistics.totals[0] == 0)
            return CATENC_FAIL(error, CATENC_INVALID_VALUE, "Cross fitting needs records in at least two folds.");
        CATENC_TRY(feature_estimate(by_fold + fold * table_size(self), self, target, statistics, error));
    }
    pool_release(&scanned->memory, folds);
    return CATENC_OK;
}

static catenc_status train_feature(trained_feature *out, scan *scanned, const feature *self, const tally *counts,
                                   catenc_error *error) {
    const catenc_model *model = scanned->model;
    if (!self->spec.encoder->training) {
        TRY_MEMORY(
            (out->by_fold = pool_alloc(&scanned->memory, scanned->labels.folds * table_size(self), sizeof(double))),
            error);
        return estimate_folds(out->by_fold, scanned, self, counts, error);
    }
    out->summaries = pool_alloc(&scanned->memory, self->width, sizeof *out->summaries);
    out->earlier = pool_alloc(&scanned->memory, self->level_count * self->counts.stride, sizeof(double));
    TRY_MEMORY(out->summaries && out->earlier, error);
    for (size_t output = 0; output < self->width; output++)
        out->summaries[output] = feature_summarise(
            self, &model->target, (feature_statistics){self->counts.statistics, model->totals}, output);
    return CATENC_OK;
}

static catenc_status read_labels(void *context, catenc_error *error) {
    training *job = context;
    return labeler_read(job->labels, &job->scanned->labels, error);
}

static void add_trained_runs(void *context, run_list *out, size_t index, size_t row, uint32_t code) {
    const training *job = context;
    const target_spec *target = &job->scanned->model->target;
    const feature *self = &job->scanned->model->features[index];
    const trained_feature *trained = &job->features[index];
    const label *own = &job->labels[row];
    if (trained->by_fold) {
        for (size_t output = 0; output < self->width; output++)
            runs_add(out, output, 1,
                     trained->by_fold[own->fold * table_size(self) + (size_t)code * self->width + output]);
    } else if (code == self->level_count) {
        feature_add_runs(out, self, code);
    } else {
        double *earlier = trained->earlier + code * self->counts.stride;
        for (size_t output = 0; output < self->width; output++) {
            const training_row facts = {statistics_moments(tally_statistics(&self->counts, code), target, output),
                                        statistics_moments(earlier, target, output), label_value(own, target, output),
                                        own->weight};
            runs_add(out, output, 1, self->spec.encoder->training(&trained->summaries[output], &facts));
        }
        statistics_add(earlier, own, target);
    }
}

/* The model's inputs keep their numbers, and every other column stays known so that keys bind as they did at fit. */
static bool list_columns(column_set *columns, scan *scanned) {
    const dict *inputs = &scanned->model->inputs.names, *all = &scanned->columns.names;
    column_values *labels[] = {&scanned->labels.target_values, &scanned->labels.weights, &scanned->labels.fold_values};
    for (uint32_t i = 0; i < inputs->count + all->count; i++)
        if (column_set_add(columns, i < inputs->count ? dict_text(inputs, i) : dict_text(all, i - inputs->count),
                           i >= inputs->count) == NO_COLUMN)
            return false;
    for (size_t i = 0; i < CATENC_COUNT(labels); i++)
        if (labels[i]->column != NO_COLUMN)
            labels[i]->column = dict_find(&columns->names, dict_text(all, labels[i]->column));
    return true;
}

catenc_status cross_fit(catenc_output *output, scan *scanned, const source *const *sources, catenc_error *error) {
    catenc_model *model = scanned->model;
    column_set columns = column_set_new(&scanned->memory);
    training job = {scanned, .features = pool_alloc(&scanned->memory, model->feature_count, sizeof *job.features)};
    TRY_MEMORY(job.features && list_columns(&columns, scanned), error);
    for (size_t i = 0; i < model->feature_count; i++) {
        const feature *self = &model->features[i];
        if (self->spec.encoder->needs_target)
            CATENC_TRY(feature_locate(
                &self->spec, train_feature(&job.features[i], scanned, self, &sources[i]->counts, error), error));
    }
    for (size_t i = 0; i < scanned->source_count; i++)
        tally_clear(&scanned->sources[i]->counts);
    CATENC_TRY(model_prepare(model, error));
    labeler_restart(&scanned->labels);
    return transform_records(output, model, scanned->reader,
                             &(training_hooks){&columns, read_labels, add_trained_runs, &job}, error);
}
