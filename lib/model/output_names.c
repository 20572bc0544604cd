/* The names of a model's output columns. */
#include "model/model.h"

static catenc_text level_label(const feature *self, size_t output) {
    const catenc_text key = tally_key(&self->counts, (uint32_t)(output + (output >= self->shape.reference)));
    return is_ordinary_key(key) ? key : catenc_text_of(key.length ? "other" : "missing");
}

static bool name_output(catenc_text *out, const catenc_model *model, const feature *self, size_t output,
                        arena *scratch) {
    const encoder *type = self->spec.encoder;
    *out = feature_name(&self->spec);
    if (type->names_by_level)
        return name_join(out, *out, level_label(self, output), scratch);
    if (type->needs_target && model->target.type == TARGET_MULTICLASS)
        return name_join(out, *out, model->target.classes[output], scratch);
    return !type->width || (type->maps_levels && self->width == 1) || name_join_number(out, *out, output, scratch);
}

catenc_status model_name_outputs(unique_names *out, const catenc_model *model, catenc_error *error) {
    arena scratch = {0};
    bool named = dict_reserve(&out->taken, model->width);
    for (const feature *self = model->features; self < model->features + model->feature_count; self++) {
        for (size_t output = 0; named && output < self->width; output++) {
            catenc_text name;
            named = name_output(&name, model, self, output, &scratch) && unique_names_add(out, name, &scratch);
            arena_reset(&scratch);
        }
    }
    arena_free(&scratch);
    TRY_MEMORY(named, error);
    return CATENC_OK;
}
