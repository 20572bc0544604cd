/* Writes the model file. lib/README.md describes the format. */
#include "base/sealed.h"
#include "model/model.h"

static void write_numbers(catenc_buffer *out, const double *numbers, size_t count, bool comma_first) {
    for (size_t i = 0; i < count; i++) {
        catenc_json_separate(out, i + comma_first);
        catenc_json_put_number(out, numbers[i]);
    }
}

/* What merge and partial_fit must know of how the model was asked for. It has no part in the fingerprint. */
static void write_asked(catenc_buffer *out, const catenc_model *model) {
    const target_spec *target = &model->target;
    catenc_buffer_put(out, "\"asked\":{\"negative\":");
    key_write(out, target->type == TARGET_BINARY && target->class_count == 2 ? target->classes[1] : MISSING_KEY, "");
    catenc_buffer_put(out, ",\"options\":[");
    for (size_t i = 0; i < model->feature_count; i++) {
        const feature_spec *spec = &model->features[i].spec;
        catenc_buffer_put(out, i ? ",[" : "[");
        for (size_t slot = 0, written = 0; slot < OPTION_SLOTS; slot++) {
            if (spec->options[slot].stated) {
                catenc_json_separate(out, written++);
                catenc_json_put_string(out, encoder_option(spec->encoder, slot)->name);
            }
        }
        catenc_buffer_put(out, "]");
    }
    catenc_buffer_put(out, "]},");
}

static void write_feature(catenc_buffer *out, const feature *self) {
    const size_t stored_width = feature_is_fitted(self) ? self->width : 0;
    catenc_buffer_put(out, "\n{\"spec\":{");
    feature_spec_write(out, &self->spec, false);
    catenc_buffer_printf(out, "},\"level_count\":%u,\"neutral\":[", self->level_count);
    if (stored_width)
        write_numbers(out, self->values + self->level_count * stored_width, stored_width, false);
    catenc_buffer_put(out, "],\"arrival\":[");
    for (uint32_t i = 0; self->arrival && i < tally_size(&self->counts); i++) {
        catenc_json_separate(out, i);
        catenc_buffer_put_count(out, self->arrival[i]);
    }
    catenc_buffer_put(out, "],\"levels\":[");
    for (uint32_t level = 0; level < tally_size(&self->counts); level++) {
        catenc_buffer_put(out, level ? ",\n[" : "\n[");
        key_write(out, tally_key(&self->counts, level), "true");
        write_numbers(out, tally_statistics(&self->counts, level), self->counts.stride, true);
        if (stored_width && level < self->level_count)
            write_numbers(out, self->values + level * stored_width, stored_width, true);
        catenc_buffer_put(out, "]");
    }
    catenc_buffer_put(out, "]}");
}

static void write_model(catenc_buffer *out, const catenc_model *model) {
    catenc_buffer_put(out, "\n\"rows\":");
    catenc_buffer_put_count(out, model->rows);
    catenc_buffer_put(out, ",\"target\":");
    target_write(out, &model->target);
    catenc_buffer_put(out, ",\"weight\":");
    key_write(out, model->weight, "");
    catenc_buffer_put(out, ",\"missing_values\":");
    keys_write(out, &model->missing_values.keys, 0, model->missing_values.keys.count);
    catenc_buffer_put(out, ",\"totals\":[");
    write_numbers(out, model->totals, statistics_size(&model->target), false);
    catenc_buffer_put(out, "],\"features\":[");
    for (size_t i = 0; i < model->feature_count; i++) {
        catenc_json_separate(out, i);
        write_feature(out, &model->features[i]);
    }
    catenc_buffer_put(out, "]}\n");
}

catenc_status catenc_model_write(catenc_buffer *file, catenc_version *version, const catenc_model *model,
                                 catenc_error *error) {
    sealed_begin(file);
    write_asked(file, model);
    const size_t asked_length = catenc_buffer_size(file);
    write_model(file, model);
    catenc_bytes rest;
    CATENC_TRY(catenc_buffer_view(&rest, file, error));
    rest.text = (catenc_text){rest.text.data + asked_length, rest.text.length - asked_length};
    digest_of(version->fingerprint, rest);
    version->rows = model->rows;
    return sealed_close(version->checksum, file, error);
}
