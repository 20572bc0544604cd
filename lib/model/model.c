#include "model/model.h"

#include <math.h>

catenc_model *model_new(void) {
    catenc_model *model = pool_new_owner(sizeof *model, true);
    if (model) {
        model->inputs = column_set_new(&model->memory);
        model->missing_values = vocabulary_new(&model->memory);
        model->target.type = TARGET_NONE;
    }
    return model;
}

void catenc_model_free(catenc_model *model) {
    pool_free_owner(model);
}

bool model_set_missing_values(catenc_model *model, const catenc_text *texts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (dict_add(&model->missing_values.keys, texts[i]) == DICT_NONE)
            return false;
    return vocabulary_index(&model->missing_values);
}

catenc_status model_set_feature_count(catenc_model *model, size_t count, catenc_error *error) {
    if (count > LIMIT_FEATURES)
        return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED, "There are more features than the limit of 10,000.");
    model->features = pool_alloc(&model->memory, count, sizeof *model->features);
    TRY_MEMORY(model->features, error);
    model->feature_count = count;
    for (size_t i = 0; i < count; i++)
        model->features[i].counts = tally_new(&model->memory, statistics_size(&model->target));
    return CATENC_OK;
}

catenc_status feature_locate(const feature_spec *spec, catenc_status status, catenc_error *error) {
    if (status != CATENC_OK && spec->column_count > 0) {
        const catenc_text name = spec->options[SHARED_NAME].set ? feature_name(spec) : spec->columns[0];
        catenc_error_prefix(error, "Feature \"%.*s\": ", CATENC_SHOW(name));
        catenc_error_set_column(error, spec->columns[0]);
    }
    return status;
}

catenc_status model_check_target(const catenc_model *model, const feature_spec *spec, catenc_error *error) {
    const encoder *type = spec->encoder;
    if (type->needs_target && model->target.type == TARGET_NONE)
        return CATENC_FAIL(error, CATENC_INVALID_SPEC, "%s needs a target: name its column in \"target\".", type->name);
    if (type->needs_classes && type->needs_classes(own_options(spec)) && model->target.type == TARGET_CONTINUOUS)
        return CATENC_FAIL(
            error, CATENC_INVALID_TARGET,
            "With these options %s needs classes, but the target \"%.*s\" is continuous: set \"positive\" "
            "or \"target_type\", or use another encoder.",
            type->name, CATENC_SHOW(model->target.column));
    return CATENC_OK;
}

static catenc_status fail_too_wide(catenc_error *error) {
    return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED,
                       "There would be more output columns than the limit of 65,536 (or 16,777,216 with hashing): set "
                       "\"max_levels\", or use an encoder with fewer outputs.");
}

catenc_status feature_set_shape(feature *self, const catenc_model *model, catenc_error *error) {
    const encoder *type = self->spec.encoder;
    self->shape =
        (level_shape){own_options(&self->spec), self->level_count, SIZE_MAX, .keys = &self->counts.levels.keys};
    if (type->most_levels && self->level_count > type->most_levels)
        return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED, "It has %u levels, past %s's limit of %zu.", self->level_count,
                           type->name, type->most_levels);
    self->shape.width = type->width          ? type->width(&self->shape)
                        : type->needs_target ? target_outputs(&model->target)
                                             : 1;
    self->width = (uint32_t)self->shape.width;
    return self->shape.width > LIMIT_DENSE_COLUMNS && !type->encode ? fail_too_wide(error) : CATENC_OK;
}

static catenc_status resolve_reference(feature *self, catenc_error *error) {
    option_value *reference = &self->spec.options[SHARED_REFERENCE];
    uint32_t level = 0;
    if (reference->set) {
        arena scratch = {0};
        const bool searched = vocabulary_index(&self->counts.levels) &&
                              vocabulary_find(&level, &self->counts.levels, reference->text, &scratch);
        arena_free(&scratch);
        TRY_MEMORY(searched, error);
        if (level >= self->level_count)
            return CATENC_FAIL(error, CATENC_UNKNOWN_CATEGORY, "The reference \"%.*s\" is not one of its levels.",
                               CATENC_SHOW(reference->text));
    }
    self->shape.reference = level;
    const catenc_text key = self->level_count ? tally_key(&self->counts, level) : MISSING_KEY;
    reference->set = is_ordinary_key(key) && !self->spec.options[SHARED_CROSS].set;
    TRY_MEMORY(pool_copy_text(self->counts.levels.keys.memory, &reference->text, key), error);
    return CATENC_OK;
}

catenc_status feature_resolve(feature *self, catenc_error *error) {
    const encoder *type = self->spec.encoder;
    option_value *unknown = &self->spec.options[SHARED_UNKNOWN];
    const uint32_t neutral = self->level_count;
    self->missing_level = dict_find(&self->counts.levels.keys, MISSING_KEY);
    self->other_level = dict_find(&self->counts.levels.keys, OTHER_KEY);
    const bool has_other = self->other_level != DICT_NONE;
    if (!unknown->set && encoder_option(type, SHARED_UNKNOWN))
        *unknown = (option_value){.set = true, .choice = has_other ? UNKNOWN_OTHER : type->default_unknown};

    const uint32_t unknown_codes[] = {neutral, CODE_NULL, CODE_ERROR, has_other ? self->other_level : neutral};
    self->unknown_code = unknown_codes[unknown->choice];
    const uint32_t as_level = self->missing_level < self->level_count ? self->missing_level : self->unknown_code;
    const uint32_t missing_codes[] = {as_level, neutral, CODE_NULL, CODE_ERROR};
    self->missing_code = missing_codes[self->spec.options[SHARED_MISSING].choice];
    return encoder_option(type, SHARED_REFERENCE) ? resolve_reference(self, error) : CATENC_OK;
}

catenc_status model_link(catenc_model *model, catenc_error *error) {
    size_t with_levels = 0;
    for (feature *self = model->features; self < model->features + model->feature_count; self++) {
        self->inputs = pool_alloc(&model->memory, self->spec.column_count, sizeof *self->inputs);
        TRY_MEMORY(self->inputs, error);
        for (size_t i = 0; i < self->spec.column_count; i++)
            TRY_MEMORY((self->inputs[i] = column_set_add(&model->inputs, self->spec.columns[i], false)) != NO_COLUMN,
                       error);
        model->width += self->width;
        with_levels += self->spec.encoder->encode && self->spec.encoder->width ? 0 : self->width;
    }
    return with_levels > LIMIT_DENSE_COLUMNS || model->width > LIMIT_SPARSE_COLUMNS ? fail_too_wide(error) : CATENC_OK;
}

void feature_add_runs(run_list *out, const feature *self, uint32_t code) {
    const encoder *type = self->spec.encoder;
    if (code == CODE_NULL)
        runs_add(out, 0, self->width, NAN);
    else if (feature_is_fitted(self))
        for (size_t j = 0; j < self->width; j++)
            runs_add(out, j, 1, self->values[(size_t)code * self->width + j]);
    else if (code < self->level_count)
        type->pattern(out, &self->shape, code);
    else if (type->neutral_fill != 0)
        runs_add(out, 0, self->width, type->neutral_fill);
}

size_t catenc_model_input_count(const catenc_model *model) {
    return model->inputs.names.count;
}

catenc_text catenc_model_input(const catenc_model *model, size_t index, bool *is_number) {
    *is_number = true;
    for (const feature *self = model->features; self < model->features + model->feature_count; self++)
        for (size_t i = 0; i < self->spec.column_count; i++)
            if (self->inputs[i] == index)
                *is_number &= self->spec.encoder == &encoder_passthrough || self->spec.options[SHARED_BINS].set;
    return dict_text(&model->inputs.names, (uint32_t)index);
}

size_t catenc_model_width(const catenc_model *model) {
    return model->width;
}
