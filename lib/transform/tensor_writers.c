/* Replies of the Open Inference Protocol. */
#include "transform/rows.h"

#include <inttypes.h>

static void write_tensor_head(catenc_buffer *out, catenc_output *output, const catenc_version *version) {
    catenc_buffer_printf(out,
                         "{\"model_name\":\"%s\",\"model_version\":\"%" PRIu64 "\",\"outputs\":[{\"name\":\"features\","
                         "\"datatype\":\"FP64\",\"shape\":[%" PRIu64 ",%" PRIu64 "],",
                         version->name, version->number, output->rows, output->width);
}

static void write_binary_tensor_head(catenc_buffer *out, catenc_output *output, const catenc_version *version) {
    write_tensor_head(out, output, version);
    catenc_buffer_put(out, "\"parameters\":{\"binary_data_size\":");
    catenc_buffer_put_count(out, output->rows * output->width * sizeof(double));
    output->header_length += out->length;
}

static void close_tensor_json(const writer *self, const char *closing) {
    catenc_buffer_put(self->out, closing);
    if (self->output->id) {
        catenc_buffer_put(self->out, ",\"id\":");
        catenc_json_put_string(self->out, self->output->id);
    }
    catenc_buffer_put(self->out, "}");
}

static void begin_json_tensor(writer *self) {
    catenc_buffer_put(self->out, "\"data\":[");
}

static catenc_status write_flat_row(writer *self, const cell *cells, catenc_error *error) {
    return row_write_enclosed(self, cells, self->output->rows && self->output->width ? "," : "", "", "null", error);
}

static void end_json_tensor(writer *self) {
    close_tensor_json(self, "]}]");
}

static void begin_binary_tensor(writer *self) {
    close_tensor_json(self, "}}]");
    self->output->header_length = catenc_buffer_size(self->out);
}

const catenc_format catenc_format_json_tensor = {
    .name = "tensor",
    .content_type = "application/json",
    .wants_text = true,
    .begin = begin_json_tensor,
    .write_row = write_flat_row,
    .end = end_json_tensor,
    .head = write_tensor_head,
};

const catenc_format catenc_format_binary_tensor = {
    .name = "tensor",
    .content_type = "application/octet-stream",
    .begin = begin_binary_tensor,
    .write_row = row_write_float64,
    .head = write_binary_tensor_head,
};
