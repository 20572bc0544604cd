#include "fit/scan.h"

#include "formats/reader.h"

#include <math.h>

enum { PREVIEW_RECORDS = 1024 };

catenc_status scan_start(scan *self, catenc_model *model, const fit_spec *spec, catenc_reader *reader, bool by_fold,
                         catenc_error *error) {
    pool *memory = &self->memory;
    const bool cross_fits = by_fold && spec->keys[KEY_TARGET].set;
    *self = (scan){.memory.metered = true,
                   .model = model,
                   .spec = spec,
                   .reader = reader,
                   .columns = column_set_new(memory),
                   .categorical = column_set_new(memory),
                   .is_open = spec->rest.encoder != NULL};
    self->labels = (labeler){.memory = memory,
                             .target = &model->target,
                             .settled = model->target.type != TARGET_NONE,
                             .texts = vocabulary_new(memory),
                             .folds = cross_fits ? (size_t)spec->keys[KEY_FOLDS].number : 0,
                             .fold_names = vocabulary_new(memory),
                             .seed = (uint64_t)(int64_t)spec->keys[KEY_SEED].number};
    reader->records.missing_values = &model->missing_values;
    return scan_plan(self, error);
}

static catenc_status start_pass(scan *self, catenc_error *error) {
    labeler_restart(&self->labels);
    CATENC_TRY(reader_start(self->reader, (column_request){&self->columns, self->is_open ? &self->columns : NULL, true},
                            error));
    return scan_plan_new_columns(self, error);
}

static catenc_status next_batch(scan *self, catenc_error *error) {
    const batch *records = &self->reader->records;
    CATENC_TRY(reader_next(self->reader, error));
    CATENC_TRY(scan_plan_new_columns(self, error));
    for (uint32_t column = 0; column < self->state_count; column++)
        for (size_t row = 0; !self->states[column].seen && row < records->rows; row++)
            self->states[column].seen = batch_column(records, column)[row].kind != FIELD_ABSENT;
    return CATENC_OK;
}

static catenc_status fail_unseen(const scan *self, catenc_text name, catenc_error *error) {
    catenc_nearest nearest = {.typed = name};
    for (uint32_t column = 0; column < self->state_count; column++)
        if (self->states[column].seen)
            catenc_nearest_offer(&nearest, dict_text(&self->columns.names, column).data);
    catenc_error_set(error, "No record has the column \"%.*s\"", CATENC_SHOW(name));
    catenc_error_append(error, nearest.best ? "; the nearest is \"%.80s\"." : ".", nearest.best);
    catenc_error_set_column(error, name);
    return CATENC_MISSING_COLUMN;
}

/* A value that is missing because no record has its column at all is another mistake. */
static catenc_status blame_unseen_column(scan *self, catenc_status status, catenc_error *error) {
    const uint32_t column =
        status == CATENC_OK ? NO_COLUMN : dict_find(&self->columns.names, catenc_text_of(error->column));
    catenc_error later;
    while (column != NO_COLUMN && !self->states[column].seen && next_batch(self, &later) == CATENC_OK)
        if (self->reader->records.rows == 0)
            return fail_unseen(self, dict_text(&self->columns.names, column), error);
    return status;
}

static catenc_status fail_no_records(catenc_error *error) {
    return CATENC_FAIL(error, CATENC_NO_RECORDS,
                       "There is nothing to fit: send at least one record, with a weight above 0.");
}

static bool same_target(const target_spec *a, const target_spec *b) {
    bool same = a->type == b->type && a->class_count == b->class_count;
    for (size_t i = 0; same && i < a->class_count; i++)
        same = catenc_text_equal(a->classes[i], b->classes[i]);
    return same;
}

/* Updates the guesses from all that has been read so far. */
static catenc_status guess(bool *changed, scan *self, catenc_error *error) {
    labeler *labels = &self->labels;
    target_spec target = self->model->target;
    const size_t folds =
        labels->folds && labels->fold_values.column != NO_COLUMN ? labels->fold_names.keys.count : labels->folds;
    if (!labels->settled && labels->target_values.column != NO_COLUMN)
        CATENC_TRY(target_infer(&target, labels, self->spec, error));
    *changed = folds != labels->folds || !same_target(&target, &self->model->target);
    labels->folds = folds;
    for (size_t i = 0; *changed && i < target.class_count; i++)
        TRY_MEMORY(pool_copy_text(&self->model->memory, &target.classes[i], target.classes[i]), error);
    if (*changed)
        self->model->target = target;
    return CATENC_OK;
}

/* Reads only the labels, until they make sense. */
static catenc_status preview(scan *self, catenc_error *error) {
    const batch *records = &self->reader->records;
    label labels[BATCH_ROWS];
    bool changed = false;
    CATENC_TRY(start_pass(self, error));
    for (uint64_t enough = PREVIEW_RECORDS;;) {
        CATENC_TRY(next_batch(self, error));
        if (records->rows == 0)
            return records->first_record ? guess(&changed, self, error) : fail_no_records(error);
        CATENC_TRY(blame_unseen_column(self, labeler_read(labels, &self->labels, error), error));
        if (records->first_record + records->rows < enough)
            continue;
        const catenc_status status = guess(&changed, self, error);
        if (status != CATENC_INVALID_TARGET || error->has_record)
            return status;
        enough *= 2;
    }
}

static catenc_status count_batch(scan *self, catenc_error *error) {
    const target_spec *target = &self->model->target;
    label labels[BATCH_ROWS];
    const labelled_batch rows = {&self->reader->records, labels, target, self->labels.folds};
    CATENC_TRY(labeler_read(labels, &self->labels, error));
    /* A column that first appears now was missing in all the rows so far. */
    for (; self->counted_sources < self->source_count; self->counted_sources++)
        TRY_MEMORY(self->totals[0] == 0 || source_add_missing(self->sources[self->counted_sources], self->totals,
                                                              rows.records->first_record),
                   error);
    for (size_t row = 0; row < rows.records->rows; row++)
        statistics_add_by_fold(self->totals, &labels[row], target, rows.folds);
    return sources_count(self->sources, self->source_count, &rows, error);
}

static catenc_status count_all(scan *self, catenc_error *error) {
    catenc_model *model = self->model;
    const batch *records = &self->reader->records;
    const size_t size = statistics_size(&model->target);
    TRY_MEMORY((self->totals = pool_alloc(&self->memory, (1 + self->labels.folds) * size, sizeof *self->totals)),
               error);
    for (size_t i = 0; i < self->source_count; i++)
        TRY_MEMORY(source_restart(self->sources[i], &model->target, self->labels.folds), error);
    self->counted_sources = 0;
    CATENC_TRY(start_pass(self, error));
    for (;;) {
        CATENC_TRY(next_batch(self, error));
        if (records->rows == 0)
            break;
        CATENC_TRY(blame_unseen_column(self, count_batch(self, error), error));
    }
    model->rows = records->first_record;
    memcpy(model->totals, self->totals, size * sizeof *self->totals);
    return self->totals[0] > 0 ? CATENC_OK : fail_no_records(error);
}

static catenc_status check_columns_were_seen(const scan *self, catenc_error *error) {
    for (uint32_t column = 0; column < self->named_columns; column++)
        if (!self->states[column].seen && (!self->columns.facts[column].skipped || self->is_open))
            return fail_unseen(self, dict_text(&self->columns.names, column), error);
    for (uint32_t i = 0; self->is_open && i < self->categorical.names.count; i++) {
        const catenc_text name = dict_text(&self->categorical.names, i);
        uint32_t column = NO_COLUMN;
        TRY_MEMORY(column_set_find(&column, &self->columns, name, &self->reader->records.scratch), error);
        if (column == NO_COLUMN && !catenc_text_is(name, "*"))
            return fail_unseen(self, name, error);
    }
    return CATENC_OK;
}

catenc_status scan_records(scan *self, catenc_error *error) {
    const catenc_model *model = self->model;
    if (!self->labels.settled && self->labels.target_values.column != NO_COLUMN)
        CATENC_TRY(preview(self, error));
    for (bool changed = true; changed;) {
        CATENC_TRY(count_all(self, error));
        CATENC_TRY(guess(&changed, self, error));
    }
    self->labels.settled = true;
    if (model->weight.length > 0 && model->rows > 1 && fabs(model->totals[0] - 1) < 1e-6) {
        catenc_error_set(error, "The weights sum to 1, as if they were normalised. A weight counts as that many copies "
                                "of the row: scale them so that their mean is about 1.");
        catenc_error_set_column(error, model->weight);
        return CATENC_INVALID_VALUE;
    }
    return check_columns_were_seen(self, error);
}

catenc_status scan_again_for(scan *self, const feature_spec *features, size_t count, catenc_error *error) {
    self->is_open = false;
    CATENC_TRY(scan_plan_features(self, features, count, error));
    return count_all(self, error);
}
