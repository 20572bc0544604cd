#include "fit/build.h"

#include <math.h>

static moments moments_of(const double *by_code, uint32_t code, const target_spec *target, size_t output) {
    return statistics_moments(by_code + code * statistics_size(target), target, output);
}

column_summary feature_summarise(const feature *self, const target_spec *target, feature_statistics statistics,
                                 size_t output) {
    column_summary column = {own_options(&self->spec), statistics_moments(statistics.totals, target, output),
                             .levels = 0};
    for (uint32_t code = 0; code < self->level_count; code++) {
        const moments level = moments_of(statistics.by_code, code, target, output);
        const double distance = level.mean - column.all.mean;
        if (level.n == 0)
            continue;
        column.levels++;
        column.within += level.squares;
        column.between += level.n * distance * distance;
        column.spread += distance * distance;
        column.count_squares += level.n * level.n;
    }
    return column;
}

static bool are_finite(const double *numbers, size_t count) {
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= isfinite(numbers[i]) != 0;
    return finite;
}

catenc_status feature_estimate(double *values, const feature *self, const target_spec *target,
                               feature_statistics statistics, catenc_error *error) {
    const encoder *type = self->spec.encoder;
    for (size_t output = 0; output < self->width; output++) {
        const column_summary column = feature_summarise(self, target, statistics, output);
        const double neutral = type->neutral ? type->neutral(&column) : type->needs_target ? column.all.mean : 0;
        for (uint32_t code = 0; code <= self->level_count; code++) {
            const moments level =
                code < self->level_count ? moments_of(statistics.by_code, code, target, output) : (moments){0};
            values[(size_t)code * self->width + output] =
                (level.n > 0 ? type->estimate(&column, level) : neutral) + 0.0;
        }
    }
    if (!are_finite(values, ((size_t)self->level_count + 1) * self->width))
        return CATENC_FAIL(
            error, CATENC_INVALID_VALUE,
            "With these options a level's value would be infinite: add some regularization or smoothing.");
    return CATENC_OK;
}

static catenc_status build(feature *self, catenc_model *model, const tally *counts, const feature *base,
                           catenc_error *error) {
    const encoder *type = self->spec.encoder;
    CATENC_TRY(model_check_target(model, &self->spec, error));
    if (!type->encode)
        CATENC_TRY(feature_arrange(self, &model->target, counts, base, error));
    if (!are_finite(model->totals, self->counts.stride) ||
        !are_finite(self->counts.statistics, tally_size(&self->counts) * self->counts.stride))
        return CATENC_FAIL(error, CATENC_INVALID_TARGET,
                           "The target's values or the weights are too large to add up: scale them down.");
    CATENC_TRY(feature_set_shape(self, model, error));
    CATENC_TRY(feature_resolve(self, error));
    if (!feature_is_fitted(self))
        return CATENC_OK;
    self->values = pool_alloc(&model->memory, ((size_t)self->level_count + 1) * self->width, sizeof *self->values);
    TRY_MEMORY(self->values, error);
    if (type->estimate)
        return feature_estimate(self->values, self, &model->target,
                                (feature_statistics){self->counts.statistics, model->totals}, error);
    type->table(self->values, &self->shape);
    return CATENC_OK;
}

catenc_status feature_build(feature *self, catenc_model *model, const tally *counts, const feature *base,
                            catenc_error *error) {
    return feature_locate(&self->spec, build(self, model, counts, base, error), error);
}
