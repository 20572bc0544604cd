#include "fit/source.h"

#include "fit/order.h"
#include "model/level_search.h"

#include <sys/param.h>

enum { SAMPLED_QUANTITIES = 1024, SAMPLED_IDENTIFIERS = 4096 };

bool source_restart(source *self, const target_spec *target, size_t folds) {
    tally_clear(&self->counts);
    self->counts.stride = (1 + folds) * statistics_size(target);
    self->sampled = self->policy == COUNT_NONE;
    if (self->shape)
        *self->shape = (profile){0};
    for (size_t i = 0; self->spec && i < self->spec->declared_count; i++)
        if (tally_add(&self->counts, self->spec->declared[i]) == DICT_NONE)
            return false;
    return vocabulary_index(&self->counts.levels);
}

bool source_add_missing(source *self, const double *totals, uint64_t rows) {
    const uint32_t level = tally_add(&self->counts, MISSING_KEY);
    if (level == DICT_NONE ||
        !POOL_RESERVE(self->counts.levels.keys.memory, self->kinds, self->kinds_capacity, (size_t)level + 1))
        return false;
    memcpy(tally_statistics(&self->counts, level), totals, self->counts.stride * sizeof *totals);
    self->kinds[level] = KIND_MISSING;
    self->shape->rows[KIND_MISSING] += rows;
    return true;
}

/* Gives a key that the source has not seen its level, or DICT_NONE if it is not to be counted. */
static catenc_status add_level(uint32_t *level, source *self, catenc_text key, column_values values, size_t row,
                               catenc_error *error) {
    const feature_spec *spec = self->spec;
    if (spec && key.length == 0 && spec->options[SHARED_MISSING].choice == MISSING_ERROR)
        return FAIL_MISSING(error, values, row);
    if (spec && key.length > 0 && spec->declared_count > 0) {
        if (spec->encoder->maps_levels)
            return CATENC_OK;
        return VALUE_FAIL(error, CATENC_UNKNOWN_CATEGORY, values, row,
                          "\"%.*s\" is not in \"levels\": add it, or correct the value.", CATENC_SHOW(key));
    }
    const uint32_t known = tally_size(&self->counts);
    TRY_MEMORY((*level = tally_add(&self->counts, key)) != DICT_NONE, error);
    if (self->shape && *level == known) {
        TRY_MEMORY(POOL_RESERVE(self->counts.levels.keys.memory, self->kinds, self->kinds_capacity, (size_t)known + 1),
                   error);
        self->kinds[known] = (uint8_t)profile_note(self->shape, values, row, key);
    }
    return CATENC_OK;
}

/* Quantities and identifiers have as many levels as rows, and no encoder will want them. */
static bool has_enough(const source *self) {
    const profile *shape = self->shape;
    const uint64_t levels = tally_size(&self->counts), rows = profile_filled_rows(shape);
    const bool is_numeric = !shape->padded && shape->rows[NUMERAL_TEXT] * 2 < rows;
    if (is_numeric && (shape->fractional || self->policy == COUNT_UNLESS_NUMBERS))
        return levels >= SAMPLED_QUANTITIES;
    return self->policy == COUNT_UNLESS_USELESS && levels >= SAMPLED_IDENTIFIERS && levels * 10 > rows * 9;
}

static column_values values_of(const source *self, const labelled_batch *rows) {
    return (column_values){rows->records, self->inputs[0]};
}

/* Whether each row is counted under exactly one level. */
static bool counts_levels(const source *self) {
    return !self->sampled && (!self->spec || encoder_has_one_level(self->spec->encoder));
}

static catenc_status find_levels(uint32_t *levels, source *self, level_search *search, const labelled_batch *rows,
                                 catenc_error *error) {
    CATENC_TRY(level_search_end(levels, search, error));
    for (size_t row = 0, count = rows->records->rows; row < count; row++) {
        if (rows->labels[row].weight == 0) /* no copies of the row */
            levels[row] = DICT_NONE;
        else if (levels[row] == DICT_NONE)
            CATENC_TRY(add_level(&levels[row], self, search->keys[row], search->values, row, error));
        if (levels[row] != DICT_NONE)
            __builtin_prefetch(tally_statistics(&self->counts, levels[row]), 1);
    }
    return CATENC_OK;
}

static void count_levels(source *self, const uint32_t *levels, const labelled_batch *rows) {
    for (size_t row = 0, count = rows->records->rows; row < count; row++)
        if (levels[row] != DICT_NONE)
            statistics_add_by_fold(tally_statistics(&self->counts, levels[row]), &rows->labels[row], rows->target,
                                   rows->folds);
    for (size_t row = 0; self->shape && row < rows->records->rows; row++)
        if (levels[row] != DICT_NONE)
            self->shape->rows[self->kinds[levels[row]]]++;
    self->sampled = self->shape && self->policy != COUNT_ALL && has_enough(self);
}

static catenc_status count_items(source *self, const labelled_batch *rows, size_t row, catenc_error *error) {
    arena *scratch = &rows->records->scratch;
    catenc_text *items = NULL;
    size_t count = 0;
    CATENC_TRY(value_items(&items, &count, values_of(self, rows), row, own_options(self->spec)->text, error));
    uint32_t *levels = arena_alloc(scratch, count * sizeof *levels);
    TRY_MEMORY(levels, error);
    for (size_t i = 0; i < count; i++) {
        TRY_MEMORY(vocabulary_find(&levels[i], &self->counts.levels, items[i], scratch), error);
        if (levels[i] == DICT_NONE)
            CATENC_TRY(add_level(&levels[i], self, items[i], values_of(self, rows), row, error));
    }
    ids_sort(levels, count);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || levels[i] != levels[i - 1])
            statistics_add_by_fold(tally_statistics(&self->counts, levels[i]), &rows->labels[row], rows->target,
                                   rows->folds);
    return CATENC_OK;
}

/* An encoder without levels has nothing to count, but a value that it cannot encode must fail the fit. */
static catenc_status try_encoding(const source *self, batch *records, catenc_error *error) {
    const bool refuses_missing = self->spec->options[SHARED_MISSING].choice == MISSING_ERROR;
    for (size_t part = 0; part < self->spec->column_count; part++) {
        const column_values values = {records, self->inputs[part]};
        run encoded[BATCH_ROWS];
        CATENC_TRY(self->spec->encoder->encode(encoded, self->spec, values, part, error));
        for (size_t row = 0; refuses_missing && row < records->rows; row++)
            if (encoded[row].count == 0)
                return FAIL_MISSING(error, values, row);
    }
    return CATENC_OK;
}

static catenc_status count_otherwise(source *self, const labelled_batch *rows, catenc_error *error) {
    if (self->sampled)
        return profile_note_batch(self->shape, values_of(self, rows), rows->labels, error);
    if (self->spec->encoder->encode)
        return try_encoding(self, rows->records, error);
    for (size_t row = 0; row < rows->records->rows; row++)
        if (rows->labels[row].weight > 0)
            CATENC_TRY(count_items(self, rows, row, error));
    return CATENC_OK;
}

/* Each step starts loading what the next needs: first the levels' slots, then their statistics. */
static catenc_status count_together(source *const *sources, size_t count, const labelled_batch *rows,
                                    catenc_error *error) {
    level_search searches[SEARCHES_AT_ONCE];
    uint32_t levels[SEARCHES_AT_ONCE][BATCH_ROWS];
    source *searching[SEARCHES_AT_ONCE];
    size_t begun = 0;
    for (source *const *next = sources; next < sources + count; next++) {
        source *self = *next;
        if (!counts_levels(self)) {
            CATENC_TRY(count_otherwise(self, rows, error));
            continue;
        }
        CATENC_TRY(level_search_begin(&searches[begun], &self->counts.levels, values_of(self, rows), self->spec,
                                      self->inputs, error));
        searching[begun++] = self;
    }
    for (size_t i = 0; i < begun; i++)
        CATENC_TRY(find_levels(levels[i], searching[i], &searches[i], rows, error));
    for (size_t i = 0; i < begun; i++)
        count_levels(searching[i], levels[i], rows);
    return CATENC_OK;
}

catenc_status sources_count(source *const *sources, size_t count, const labelled_batch *rows, catenc_error *error) {
    for (size_t first = 0; first < count; first += SEARCHES_AT_ONCE)
        CATENC_TRY(count_together(sources + first, MIN(count - first, SEARCHES_AT_ONCE), rows, error));
    return CATENC_OK;
}
