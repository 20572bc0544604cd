#include "transform/encode.h"

#include "model/level_search.h"

#include <stdlib.h>
#include <sys/param.h>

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

static catenc_status encode_levels(encoding *job, size_t index, level_search *search, catenc_error *error) {
    const feature *self = &job->model->features[index];
    const bool is_rendered = self->texts && !(job->training && self->spec.encoder->needs_target);
    const uint32_t rendered = is_rendered ? self->level_count : 0, missing = self->missing_level;
    const char *table = job->wants_text ? self->texts : (const char *)self->values;
    const size_t stride = job->wants_text ? self->text_stride : self->width * sizeof(double);
    const size_t reach = job->wants_text ? SHORT_COPY_BYTES + 1 : 0;
    const size_t rows = job->records->rows, features = job->model->feature_count;
    uint32_t *levels = job->levels + index * job->records->capacity;
    cell *out = cell_at(job, index, 0);
    CATENC_TRY(level_search_end(levels, search, error));
    for (size_t row = 0; row < rows; row++, out += features) {
        const uint32_t level = levels[row];
        if (level < rendered && level != missing) {
            __builtin_prefetch(table + level * stride);
            __builtin_prefetch(table + level * stride + reach); /* the copy may run into the next line */
            *out = (cell){level, CELL_RENDERED};
        } else {
            CATENC_TRY(place_level(job, index, row, level, search->keys[row], error));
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

/* Adds a run for each row, column after column. */
static catenc_status encode_columns(encoding *job, size_t index, catenc_error *error) {
    const feature *self = &job->model->features[index];
    const size_t rows = job->records->rows;
    for (size_t part = 0; part < self->spec.column_count; part++) {
        const column_values values = {job->records, self->inputs[part]};
        run *added = runs_extend(&job->runs, rows);
        TRY_MEMORY(added, error);
        CATENC_TRY(self->spec.encoder->encode(added, &self->spec, values, part, error));
        for (size_t row = 0; row < rows; row++) {
            if (added[row].count > 0)
                continue;
            if (self->missing_code == CODE_ERROR)
                return FAIL_MISSING(error, values, row);
            job->counts[index].missing++;
        }
    }
    return CATENC_OK;
}

static cell add_up_columns(encoding *job, const feature *self, size_t of_first_column) {
    const size_t first = job->runs.count;
    bool any_missing = false;
    for (size_t part = 0; part < self->spec.column_count; part++) {
        const run added = job->runs.items[of_first_column + part * job->records->rows];
        runs_add(&job->runs, added.start, added.count, added.value);
        any_missing |= added.count == 0;
    }
    return gather_runs(job, self, first, any_missing && self->missing_code == CODE_NULL, true);
}

static catenc_status encode_values(encoding *job, size_t index, catenc_error *error) {
    const feature *self = &job->model->features[index];
    const size_t first = job->runs.count;
    CATENC_TRY(encode_columns(job, index, error));
    for (size_t row = 0; row < job->records->rows; row++) {
        const bool is_complete = self->spec.column_count == 1 && job->runs.items[first + row].count > 0;
        *cell_at(job, index, row) =
            is_complete ? (cell){(uint32_t)(first + row), 1} : add_up_columns(job, self, first + row);
    }
    return CATENC_OK;
}

static catenc_status encode_feature(encoding *job, size_t index, level_search *search, catenc_error *error) {
    const encoder *type = job->model->features[index].spec.encoder;
    if (encoder_has_one_level(type))
        return encode_levels(job, index, search, error);
    if (type->encode)
        return encode_values(job, index, error);
    for (size_t row = 0; row < job->records->rows; row++)
        CATENC_TRY(encode_items(job, index, row, error));
    return CATENC_OK;
}

static catenc_status encode_features(encoding *job, size_t first, size_t count, catenc_error *error) {
    level_search searches[SEARCHES_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        const feature *self = &job->model->features[first + i];
        if (encoder_has_one_level(self->spec.encoder))
            CATENC_TRY(level_search_begin(&searches[i], &self->counts.levels, values_of(job, self), &self->spec,
                                          self->inputs, error));
    }
    for (size_t i = 0; i < count; i++)
        CATENC_TRY(encode_feature(job, first + i, &searches[i], error));
    return CATENC_OK;
}

catenc_status encode_batch(encoding *job, catenc_error *error) {
    const size_t count = job->model->feature_count;
    job->runs.count = 0;
    if (job->training)
        CATENC_TRY(job->training->begin_batch(job->training->context, error));
    for (size_t first = 0; first < count; first += SEARCHES_AT_ONCE)
        CATENC_TRY(encode_features(job, first, MIN(count - first, SEARCHES_AT_ONCE), error));
    for (size_t index = 0; index < count && !job->training; index++)
        if (encoder_has_one_level(job->model->features[index].spec.encoder))
            drift_log_levels(&job->drift, index, job->levels + index * job->records->capacity, job->records->rows);
    TRY_MEMORY(!job->runs.failed, error);
    return CATENC_OK;
}
