#include "transform/encode.h"

#include <stdlib.h>

static cell *cell_at(const encoding *job, size_t index, size_t row) {
    return &job->cells[row * job->model->feature_count + index];
}

static column_values values_of(const encoding *job, const feature *self) {
    return (column_values){job->records, self->inputs[0]};
}

static cell runs_since(const encoding *job, size_t first) {
    return (cell){(uint32_t)first, (uint32_t)(job->runs.count - first)};
}

/* Counts a value that is missing or unknown, and refuses it if the feature says so. */
static catenc_status code_of(uint32_t *code, encoding *job, size_t index, size_t row, uint32_t level, catenc_text key,
                             catenc_error *error) {
    const feature *self = &job->model->features[index];
    if (level == DICT_NONE ? key.length == 0 : level == self->missing_level) {
        job->counts[index].missing++;
        *code = self->missing_code;
        if (*code == CODE_ERROR && !job->training)
            return FAIL_MISSING(error, values_of(job, self), row);
    } else if (level == DICT_NONE) {
        job->counts[index].unknown++;
        *code = self->unknown_code;
        if (*code == CODE_ERROR && !job->training)
            return VALUE_FAIL(
                error, CATENC_UNKNOWN_CATEGORY, values_of(job, self), row,
                "\"%.*s\" is not a level of the feature \"%.*s\": correct it, or fit with another \"unknown\".",
                CATENC_SHOW(key), CATENC_SHOW(feature_name(&self->spec)));
        TRY_MEMORY(job->training || drift_log_unknown(&job->drift, index, key), error);
    } else {
        *code = feature_code(self, level);
    }
    /* In training only a row of weight 0 can be unknown, and the fit has let it pass. */
    *code = *code == CODE_ERROR ? self->level_count : *code;
    return CATENC_OK;
}

static catenc_status place_level(encoding *job, size_t index, size_t row, uint32_t level, catenc_text key,
                                 catenc_error *error) {
    const feature *self = &job->model->features[index];
    const size_t first = job->runs.count;
    uint32_t code = 0;
    CATENC_TRY(code_of(&code, job, index, row, level, key, error));
    if (code != CODE_NULL && job->training && self->spec.encoder->needs_target) {
        job->training->add_runs(job->training->context, &job->runs, index, row, code);
    } else if (code != CODE_NULL && self->texts) {
        *cell_at(job, index, row) = (cell){code, CELL_RENDERED};
        return CATENC_OK;
    } else {
        feature_add_runs(&job->runs, self, code);
    }
    *cell_at(job, index, row) = runs_since(job, first);
    return CATENC_OK;
}

static catenc_status encode_levels(encoding *job, size_t index, catenc_error *error) {
    const feature *self = &job->model->features[index];
    const bool is_rendered = self->texts && !(job->training && self->spec.encoder->needs_target);
    const uint32_t rendered = is_rendered ? self->level_count : 0, missing = self->missing_level;
    const char *table = job->wants_text ? self->texts : (const char *)self->values;
    const size_t stride = job->wants_text ? self->text_stride : self->width * sizeof(double);
    const size_t reach = job->wants_text ? RENDERED_COPY_BYTES + 1 : 0;
    const size_t rows = job->records->rows, features = job->model->feature_count;
    uint32_t *levels = job->levels + index * job->records->capacity;
    cell *out = cell_at(job, index, 0);
    catenc_text keys[BATCH_ROWS];
    CATENC_TRY(
        values_find_levels(levels, keys, &self->counts.levels, values_of(job, self), &self->spec, self->inputs, error));
    for (size_t row = 0; row < rows; row++, out += features) {
        const uint32_t level = levels[row];
        if (level < rendered && level != missing) {
            __builtin_prefetch(table + level * stride);
            __builtin_prefetch(table + level * stride + reach); /* the copy may run into the next line */
            *out = (cell){level, CELL_RENDERED};
        } else {
            CATENC_TRY(place_level(job, index, row, level, keys[row], error));
        }
    }
    return CATENC_OK;
}

static int compare_starts(const void *a, const void *b) {
    const uint32_t x = ((const run *)a)->start, y = ((const run *)b)->start;
    return (x > y) - (x < y);
}

/* Finishes a cell whose runs are single outputs in any order. Repeats are added up, or count once. */
static cell gather_runs(encoding *job, const feature *self, size_t first, bool is_null, bool add_repeats) {
    run_list *runs = &job->runs;
    if (is_null) {
        runs->count = first;
        feature_add_runs(runs, self, CODE_NULL);
    } else if (runs->count > first + 1) {
        size_t last = first;
        qsort(runs->items + first, runs->count - first, sizeof *runs->items, compare_starts);
        for (size_t i = first + 1; i < runs->count; i++) {
            if (runs->items[i].start != runs->items[last].start)
                runs->items[++last] = runs->items[i];
            else if (add_repeats)
                runs->items[last].value += runs->items[i].value;
        }
        runs->count = last + 1;
    }
    return runs_since(job, first);
}

static catenc_status encode_items(encoding *job, size_t index, size_t row, catenc_error *error) {
    const feature *self = &job->model->features[index];
    const size_t first = job->runs.count;
    catenc_text *items = NULL;
    size_t count = 0;
    bool is_null = false;
    CATENC_TRY(value_items(&items, &count, values_of(job, self), row, own_options(&self->spec)->text, error));
    for (size_t i = 0; i < count; i++) {
        uint32_t level = 0, code = 0;
        TRY_MEMORY(vocabulary_find(&level, &self->counts.levels, items[i], &job->records->scratch), error);
        CATENC_TRY(code_of(&code, job, index, row, level, items[i], error));
        if (!job->training)
            drift_log_levels(&job->drift, index, &level, 1);
        is_null |= code == CODE_NULL;
        feature_add_runs(&job->runs, self, code);
    }
    *cell_at(job, index, row) = gather_runs(job, self, first, is_null, false);
    return CATENC_OK;
}

static catenc_status encode_value(encoding *job, size_t index, size_t row, catenc_error *error) {
    const feature *self = &job->model->features[index];
    const size_t first = job->runs.count;
    column_values values = values_of(job, self);
    bool is_null = false;
    for (size_t part = 0; part < self->spec.column_count; part++) {
        bool missing = false;
        values.column = self->inputs[part];
        CATENC_TRY(self->spec.encoder->encode(&job->runs, &missing, &self->spec, values, row, part, error));
        if (missing && self->missing_code == CODE_ERROR)
            return FAIL_MISSING(error, values, row);
        job->counts[index].missing += missing;
        is_null |= missing && self->missing_code == CODE_NULL;
    }
    *cell_at(job, index, row) = gather_runs(job, self, first, is_null, true);
    return CATENC_OK;
}

/* A lone record has no other rows to overlap its cache misses with, but it has other features. */
static void prefetch_record(const encoding *job) {
    for (const feature *self = job->model->features; self < job->model->features + job->model->feature_count; self++) {
        const field *value = batch_column(job->records, self->inputs[0]);
        if (value->kind == FIELD_TEXT)
            dict_prefetch(&self->counts.levels.keys, (catenc_text){value->text, value->length});
    }
}

catenc_status encode_batch(encoding *job, catenc_error *error) {
    if (job->records->rows == 1)
        prefetch_record(job);
    job->runs.count = 0;
    if (job->training)
        CATENC_TRY(job->training->begin_batch(job->training->context, error));
    for (size_t index = 0; index < job->model->feature_count; index++) {
        const encoder *type = job->model->features[index].spec.encoder;
        if (encoder_has_one_level(job->model->features[index].spec.encoder))
            CATENC_TRY(encode_levels(job, index, error));
        else
            for (size_t row = 0; row < job->records->rows; row++)
                CATENC_TRY(type->encode ? encode_value(job, index, row, error) : encode_items(job, index, row, error));
    }
    for (size_t index = 0; index < job->model->feature_count && !job->training; index++)
        if (encoder_has_one_level(job->model->features[index].spec.encoder))
            drift_log_levels(&job->drift, index, job->levels + index * job->records->capacity, job->records->rows);
    TRY_MEMORY(!job->runs.failed, error);
    return CATENC_OK;
}
