/* The dense JSON formats: split, records and predictions. */
#include "transform/rows.h"

static catenc_status write_list_row(writer *self, const cell *cells, catenc_error *error) {
    return self->output->rows ? row_write_enclosed(self, cells, ",[", "]", "null", error)
                              : row_write_enclosed(self, cells, "[", "]", "null", error);
}

void write_model_head(catenc_buffer *out, catenc_output *output, const catenc_version *version) {
    (void)output;
    catenc_buffer_put(out, "{\"model\":\"");
    catenc_buffer_put(out, version->name);
    catenc_buffer_put(out, "\",\"version\":");
    catenc_buffer_put_count(out, version->number);
}

static void write_counts(const writer *self, bool of_unknown) {
    const encoding *encoded = self->encoded;
    for (size_t i = 0, written = 0; i < encoded->model->feature_count; i++) {
        const uint64_t count = of_unknown ? encoded->counts[i].unknown : encoded->counts[i].missing;
        if (count == 0)
            continue;
        catenc_json_separate(self->out, written++);
        catenc_json_put_text(self->out, feature_name(&encoded->model->features[i].spec));
        catenc_buffer_put(self->out, ":");
        catenc_buffer_put_count(self->out, count);
    }
}

void write_counts_and_close(writer *self) {
    catenc_buffer_put(self->out, "],\"unknown\":{");
    write_counts(self, true);
    catenc_buffer_put(self->out, "},\"missing\":{");
    write_counts(self, false);
    catenc_buffer_put(self->out, "}}");
}

static void begin_split(writer *self) {
    const catenc_text names = self->encoded->model->output_names_json;
    catenc_buffer_put(self->out, ",\"columns\":[");
    catenc_buffer_write(self->out, names.data, names.length);
    catenc_buffer_put(self->out, "],\"data\":[");
}

const catenc_format format_split = {
    .name = "split",
    .content_type = "application/json",
    .wants_text = true,
    .begin = begin_split,
    .write_row = write_list_row,
    .end = write_counts_and_close,
    .head = write_model_head,
};

static void begin_records(writer *self) {
    catenc_buffer_put(self->out, ",\"records\":[");
}

static catenc_status write_record(writer *self, const cell *cells, catenc_error *error) {
    const catenc_model *model = self->encoded->model;
    const size_t gap = strlen(",{") + model->output_names_json.length + strlen(":") + SHORT_COPY_BYTES;
    char *const start = catenc_buffer_reserve(self->out, gap + model->row_text_room);
    if (!start)
        return catenc_buffer_check(self->out, error);
    /* The values go to the far end of the room, and move forward as the keys are put between them. */
    row_print(start + gap, self->encoded, cells, "null");
    const char *value = start + gap, *key = model->output_names_json.data;
    const size_t *key_lengths = model->output_name_lengths;
    char *at = self->output->rows ? mempcpy(start, ",{", 2) : mempcpy(start, "{", 1);
    for (size_t i = 0, width = model->width; i < width; i++) {
        const size_t key_length = key_lengths[i];
        const size_t length = value[1] == ',' ? 2 : (size_t)((const char *)rawmemchr(value, ',') - value) + 1;
        at = copy_with_overrun(at, key, key_length);
        *at++ = ':';
        at = copy_with_overrun(at, value, length);
        key += key_length + strlen(",");
        value += length;
    }
    at -= model->width > 0;
    *at++ = '}';
    self->out->length += (size_t)(at - start);
    return CATENC_OK;
}

const catenc_format format_records = {
    .name = "records",
    .content_type = "application/json",
    .wants_text = true,
    .begin = begin_records,
    .write_row = write_record,
    .end = write_counts_and_close,
    .head = write_model_head,
};

static void begin_predictions(writer *self) {
    catenc_buffer_put(self->out, "{\"predictions\":[");
}

static void end_predictions(writer *self) {
    catenc_buffer_put(self->out, "]}");
}

const catenc_format catenc_format_predictions = {
    .name = "predictions",
    .content_type = "application/json",
    .wants_text = true,
    .begin = begin_predictions,
    .write_row = write_list_row,
    .end = end_predictions,
};
