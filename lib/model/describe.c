/* The description of a model, and the listing of a feature's levels. */
#include "base/unicode.h"
#include "model/model.h"

static void write_description(catenc_buffer *out, const catenc_model *model, const dict *names) {
    catenc_buffer_put(out, ",\"target\":");
    target_write(out, &model->target);
    if (model->weight.length > 0) {
        catenc_buffer_put(out, ",\"weight\":");
        catenc_json_put_text(out, model->weight);
    }
    if (model->missing_values.keys.count > 0) {
        catenc_buffer_put(out, ",\"missing_values\":");
        keys_write(out, &model->missing_values.keys, 0, model->missing_values.keys.count);
    }
    catenc_buffer_put(out, ",\"columns\":");
    keys_write(out, names, 0, model->width);
    catenc_buffer_put(out, ",\"features\":[");
    for (size_t i = 0, first = 0; i < model->feature_count; first += model->features[i++].width) {
        const feature *self = &model->features[i];
        catenc_buffer_put(out, i ? ",{" : "{");
        feature_spec_write(out, &self->spec, false);
        catenc_buffer_printf(out, ",\"level_count\":%u,\"outputs\":", self->level_count);
        keys_write(out, names, first, self->width);
        catenc_buffer_put(out, "}");
    }
    catenc_buffer_put(out, "]");
}

catenc_status catenc_model_describe(catenc_buffer *out, const catenc_model *model, catenc_error *error) {
    pool memory = {.metered = true};
    unique_names names = unique_names_new(&memory);
    const bool has_names = model->output_names.count > 0;
    const catenc_status status = has_names ? CATENC_OK : model_name_outputs(&names, model, error);
    if (status == CATENC_OK)
        write_description(out, model, has_names ? &model->output_names : &names.taken);
    pool_clear(&memory);
    CATENC_TRY(status);
    return catenc_buffer_check(out, error);
}

static catenc_status find_feature(const feature **out, const catenc_model *model, const char *name, arena *scratch,
                                  catenc_error *error) {
    catenc_nearest nearest = {.typed = catenc_text_of(name ? name : "")};
    TRY_MEMORY(text_clean(&nearest.typed, nearest.typed, scratch), error);
    for (*out = model->features; *out < model->features + model->feature_count; ++*out) {
        if (name ? catenc_text_equal(feature_name(&(*out)->spec), nearest.typed) : model->feature_count == 1)
            return CATENC_OK;
        catenc_nearest_offer(&nearest, feature_name(&(*out)->spec).data);
    }
    if (!name)
        return CATENC_FAIL(error, CATENC_INVALID_SPEC, "Name a feature, as in ?feature=%.80s.", nearest.best);
    return CATENC_FAIL(error, CATENC_NOT_FOUND, "There is no feature \"%.80s\": the nearest is \"%.80s\".", name,
                       nearest.best);
}

static void write_target_sum(catenc_buffer *out, const double *statistics, const target_spec *target) {
    const bool is_list = target->type == TARGET_MULTICLASS;
    if (target->type == TARGET_NONE) {
        catenc_buffer_put(out, "null");
        return;
    }
    catenc_buffer_put(out, is_list ? "[" : "");
    for (size_t output = 0; output < target_outputs(target); output++) {
        catenc_json_separate(out, output);
        catenc_json_put_number(out, statistics_moments(statistics, target, output).sum);
    }
    catenc_buffer_put(out, is_list ? "]" : "");
}

static void write_level(catenc_buffer *out, const catenc_model *model, const feature *self, uint32_t level,
                        const double *row) {
    const double *statistics = tally_statistics(&self->counts, level);
    catenc_buffer_put(out, "{\"level\":");
    key_write(out, tally_key(&self->counts, level), "\"other\",\"rare_group\":true");
    catenc_buffer_put(out, ",\"count\":");
    catenc_json_put_number(out, statistics[0]);
    catenc_buffer_put(out, ",\"target_sum\":");
    write_target_sum(out, statistics, &model->target);
    catenc_buffer_put(out, ",\"values\":[");
    for (size_t j = 0; j < self->width; j++) {
        catenc_json_separate(out, j);
        catenc_json_put_number(out, row[j]);
    }
    catenc_buffer_put(out, "]}");
}

static catenc_status write_levels(catenc_buffer *out, const catenc_model *model, const feature *self, uint64_t offset,
                                  uint64_t limit, pool *memory, catenc_error *error) {
    run_list runs = {.memory = memory};
    double *row = pool_alloc(memory, self->level_count ? self->width : 0, sizeof *row);
    TRY_MEMORY(row, error);
    catenc_buffer_printf(out, "{\"total\":%u,\"levels\":[", self->level_count);
    for (uint64_t level = offset; level < self->level_count && level - offset < limit && out->status == CATENC_OK;
         level++) {
        runs.count = 0;
        feature_add_runs(&runs, self, (uint32_t)level);
        TRY_MEMORY(!runs.failed, error);
        runs_expand(row, self->width, runs.items, runs.count);
        catenc_json_separate(out, level - offset);
        write_level(out, model, self, (uint32_t)level, row);
    }
    catenc_buffer_put(out, "]}");
    return catenc_buffer_check(out, error);
}

catenc_status catenc_model_list_levels(catenc_buffer *out, const catenc_model *model, const char *name, uint64_t offset,
                                       uint64_t limit, catenc_error *error) {
    arena scratch = {0};
    const feature *self = NULL;
    catenc_status status = find_feature(&self, model, name, &scratch, error);
    if (status == CATENC_OK)
        status = write_levels(out, model, self, offset, limit, &scratch.chunks, error);
    arena_free(&scratch);
    return status;
}
