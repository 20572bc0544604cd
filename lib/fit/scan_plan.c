/* Which columns a fit reads, and what is counted for each. */
#include "fit/scan.h"

#include "formats/reader.h"

static source *add_source(scan *self, const feature_spec *spec, const uint32_t *columns, size_t count) {
    source *added = pool_alloc(&self->memory, 1, sizeof *added + count * sizeof *columns);
    if (!added ||
        (self->source_count == self->sources_capacity &&
         !pool_grow(&self->memory, &self->sources, &self->sources_capacity, self->source_count + 1, sizeof(source *))))
        return NULL;
    *added = (source){spec, memcpy(added + 1, columns, count * sizeof *columns), .counts = tally_new(&self->memory, 1)};
    return self->sources[self->source_count++] = added;
}

bool feature_is_plain(const feature_spec *spec) {
    return encoder_has_one_level(spec->encoder) && spec->declared_count == 0 && !spec->options[SHARED_CROSS].set &&
           spec->options[SHARED_MISSING].choice != MISSING_ERROR;
}

static bool add_profile(scan *self, source *column, const feature_spec *spec) {
    const bool categorical = self->states[column->inputs[0]].categorical;
    if (spec->encoder == &encoder_auto)
        column->policy = categorical ? COUNT_ALL : COUNT_UNLESS_USELESS;
    else
        column->policy = !feature_is_plain(spec) ? COUNT_NONE : categorical ? COUNT_ALL : COUNT_UNLESS_NUMBERS;
    return (column->shape = pool_alloc(&self->memory, 1, sizeof *column->shape)) != NULL;
}

static catenc_status add_states(scan *self, catenc_error *error) {
    const bool all = dict_find(&self->categorical.names, catenc_text_of("*")) != DICT_NONE;
    TRY_MEMORY(POOL_RESERVE(&self->memory, self->states, self->states_capacity, self->columns.names.count), error);
    for (; self->state_count < self->columns.names.count; self->state_count++) {
        uint32_t listed = NO_COLUMN;
        const catenc_text name = dict_text(&self->columns.names, (uint32_t)self->state_count);
        TRY_MEMORY(column_set_find(&listed, &self->categorical, name, &self->reader->records.scratch), error);
        self->states[self->state_count].categorical = all || listed != NO_COLUMN;
    }
    return CATENC_OK;
}

static catenc_status plan_feature(source **out, scan *self, const feature_spec *spec, catenc_error *error) {
    const bool is_auto = spec->encoder == &encoder_auto;
    uint32_t *columns = arena_alloc(&self->reader->records.scratch, spec->column_count * sizeof *columns);
    TRY_MEMORY(columns, error);
    for (size_t i = 0; i < spec->column_count; i++) {
        TRY_MEMORY((columns[i] = column_set_add(&self->columns, spec->columns[i], false)) != NO_COLUMN, error);
        if (columns[i] == self->labels.target_values.column && (spec->encoder->needs_target || is_auto))
            return feature_locate(
                spec, CATENC_FAIL(error, CATENC_INVALID_SPEC, "The target cannot be encoded by itself."), error);
    }
    CATENC_TRY(add_states(self, error));
    source **shared = feature_is_plain(spec) && !is_auto ? &self->states[columns[0]].plain : out;
    if (!*shared)
        TRY_MEMORY((*shared = add_source(self, spec, columns, spec->column_count)), error);
    *out = *shared;
    if (is_auto && spec->declared_count == 0 && spec->column_count == 1)
        TRY_MEMORY(add_profile(self, *out, spec), error);
    return CATENC_OK;
}

catenc_status scan_plan_features(scan *self, const feature_spec *features, size_t count, catenc_error *error) {
    for (; self->source_count > 0; self->source_count--)
        tally_clear(&self->sources[self->source_count - 1]->counts);
    for (uint32_t column = 0; column < self->state_count; column++) {
        const labeler *labels = &self->labels;
        self->states[column].plain = NULL;
        self->columns.facts[column].skipped = column != labels->target_values.column &&
                                              column != labels->weights.column && column != labels->fold_values.column;
    }
    TRY_MEMORY((self->of_feature = pool_alloc(&self->memory, count, sizeof(source *))), error);
    for (size_t i = 0; i < count; i++)
        CATENC_TRY(plan_feature(&self->of_feature[i], self, &features[i], error));
    return CATENC_OK;
}

static bool add_all(column_set *columns, const option_value *names, bool skipped) {
    for (size_t i = 0; i < names->count; i++)
        if (column_set_add(columns, names->texts[i], skipped) == NO_COLUMN)
            return false;
    return true;
}

catenc_status scan_plan(scan *self, catenc_error *error) {
    const option_value *keys = self->spec->keys;
    const fit_key label_keys[] = {KEY_TARGET, KEY_WEIGHT, KEY_FOLD};
    column_values *label_values[] = {&self->labels.target_values, &self->labels.weights, &self->labels.fold_values};
    for (size_t i = 0; i < CATENC_COUNT(label_keys); i++) {
        *label_values[i] = (column_values){&self->reader->records, NO_COLUMN};
        if (keys[label_keys[i]].set)
            TRY_MEMORY((label_values[i]->column = column_set_add(&self->columns, keys[label_keys[i]].text, false)) !=
                           NO_COLUMN,
                       error);
    }
    TRY_MEMORY(add_all(&self->categorical, &keys[KEY_CATEGORICAL], false), error);
    CATENC_TRY(scan_plan_features(self, self->spec->features, self->spec->feature_count, error));
    TRY_MEMORY(add_all(&self->columns, &keys[KEY_IGNORE], true), error);
    self->named_columns = self->columns.names.count;
    return add_states(self, error);
}

catenc_status scan_plan_new_columns(scan *self, catenc_error *error) {
    const uint32_t known = (uint32_t)self->state_count;
    if (known == self->columns.names.count)
        return CATENC_OK;
    if (self->columns.names.count - self->named_columns > LIMIT_FEATURES)
        return CATENC_FAIL(
            error, CATENC_LIMIT_EXCEEDED,
            "There are more columns to encode than the limit of 10,000 features: list those you need in \"features\".");
    CATENC_TRY(add_states(self, error));
    for (uint32_t column = known; column < self->state_count; column++) {
        source *added = self->states[column].plain = add_source(self, NULL, &column, 1);
        TRY_MEMORY(added && add_profile(self, added, &self->spec->rest) &&
                       source_restart(added, &self->model->target, self->labels.folds),
                   error);
    }
    return CATENC_OK;
}
