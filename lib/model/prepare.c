/* What is worked out once when a model loads, so that transform only copies. */
#include "base/number_text.h"
#include "model/model.h"

enum { WIDEST_RENDERED_ROW = 128, MOST_RENDERED_PATTERN_VALUES = 1 << 19, TEXT_OVERRUN = 64 };

static bool keep_names_json(catenc_model *model, catenc_text json) {
    char *copy = pool_alloc(&model->memory, json.length + TEXT_OVERRUN, 1);
    if (copy)
        model->output_names_json = (catenc_text){memcpy(copy, json.data, json.length), json.length};
    return copy != NULL;
}

static catenc_status render_names(catenc_model *model, catenc_error *error) {
    unique_names names = unique_names_new(&model->memory);
    CATENC_TRY(model_name_outputs(&names, model, error));
    model->output_names = names.taken;
    model->output_name_lengths = pool_alloc(&model->memory, model->width, sizeof *model->output_name_lengths);
    TRY_MEMORY(model->output_name_lengths, error);
    catenc_buffer json = {0};
    for (uint32_t i = 0; i < names.taken.count; i++) {
        catenc_json_separate(&json, i);
        const uint64_t start = catenc_buffer_size(&json);
        catenc_json_put_text(&json, dict_text(&names.taken, i));
        model->output_name_lengths[i] = catenc_buffer_size(&json) - start;
    }
    catenc_bytes bytes;
    catenc_status status = catenc_buffer_view(&bytes, &json, error);
    if (status == CATENC_OK && !keep_names_json(model, bytes.text))
        status = fail_memory(error);
    catenc_buffer_free(&json);
    return status;
}

static bool tabulate_pattern(feature *self, pool *memory) {
    run_list runs = {.memory = memory};
    self->values = pool_alloc(memory, ((size_t)self->level_count + 1) * self->width, sizeof *self->values);
    for (uint32_t code = 0; self->values && code <= self->level_count; code++) {
        runs.count = 0;
        feature_add_runs(&runs, self, code);
        runs_expand(self->values + (size_t)code * self->width, self->width, runs.items, runs.count);
    }
    pool_release(memory, runs.items);
    return self->values && !runs.failed;
}

static uint16_t render_row(char *out, const feature *self, size_t code) {
    char *at = out;
    for (size_t j = 0; j < self->width; j++) {
        at += number_print(at, self->values[code * self->width + j]);
        *at++ = ',';
    }
    return (uint16_t)(at - out);
}

static bool render_rows(feature *self, pool *memory) {
    char row[WIDEST_RENDERED_ROW * (NUMBER_TEXT_MAX + 1) + NUMBER_TEXT_ROOM];
    const size_t codes = (size_t)self->level_count + 1;
    uint16_t longest = 0;
    for (size_t code = 0; code < codes; code++) {
        const uint16_t length = render_row(row, self, code);
        longest = length > longest ? length : longest;
    }
    self->text_stride = (uint32_t)sizeof longest + longest;
    self->texts = pool_alloc(memory, codes * self->text_stride + TEXT_OVERRUN, 1);
    for (size_t code = 0; self->texts && code < codes; code++) {
        const uint16_t length = render_row(row, self, code);
        memcpy(mempcpy(self->texts + code * self->text_stride, &length, sizeof length), row, length);
    }
    return self->texts != NULL;
}

static bool prepare_feature(feature *self, pool *memory) {
    const encoder *type = self->spec.encoder;
    const bool is_small = self->width == 1 || (size_t)self->level_count * self->width <= MOST_RENDERED_PATTERN_VALUES;
    if (!vocabulary_index(&self->counts.levels))
        return false;
    if (!encoder_has_one_level(type) || self->width > WIDEST_RENDERED_ROW || (type->pattern && !is_small))
        return true;
    return (!type->pattern || tabulate_pattern(self, memory)) && render_rows(self, memory);
}

catenc_status model_prepare(catenc_model *model, catenc_error *error) {
    model->row_text_room = TEXT_OVERRUN + NUMBER_TEXT_ROOM;
    for (feature *self = model->features; self < model->features + model->feature_count; self++) {
        TRY_MEMORY(prepare_feature(self, &model->memory), error);
        model->row_text_room += (size_t)self->width * (NUMBER_TEXT_MAX + 1);
    }
    return model->width <= LIMIT_DENSE_COLUMNS ? render_names(model, error) : CATENC_OK;
}
