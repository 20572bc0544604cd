/* The formats that hold an array of floats: NumPy's npy, and Open Inference Protocol tensors. */
#include "transform/writer.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "floats are written in the machine's byte order");

static void expand_row(double *out, const encoding *encoded, const cell *cells) {
    const feature *self = encoded->model->features;
    for (const cell *end = cells + encoded->model->feature_count; cells < end; cells++, out += self++->width) {
        const run *runs = cells->count && cells->count != CELL_RENDERED ? encoded->runs.items + cells->first : NULL;
        if (self->width == 1)
            *out = runs ? runs->value : cells->count ? self->values[cells->first] : 0;
        else if (cells->count == CELL_RENDERED)
            memcpy(out, self->values + (size_t)cells->first * self->width, self->width * sizeof *out);
        else
            runs_expand(out, self->width, runs, cells->count);
    }
}

static catenc_status write_float64_row(writer *self, const cell *cells, catenc_error *error) {
    (void)error;
    expand_row(self->row, self->encoded, cells);
    catenc_buffer_write(self->out, self->row, self->output->width * sizeof *self->row);
    return CATENC_OK;
}

static catenc_status write_float32_row(writer *self, const cell *cells, catenc_error *error) {
    const size_t width = self->output->width;
    char *out = catenc_buffer_reserve(self->out, width * sizeof(float));
    if (!out)
        return catenc_buffer_check(self->out, error);
    expand_row(self->row, self->encoded, cells);
    for (size_t j = 0; j < width; j++) {
        if (fabs(self->row[j]) > FLT_MAX) {
            catenc_error_set(error, "The number is too large for float32: use float64.");
            error_locate(error, (place){self->output->rows, 0},
                         dict_text(&self->encoded->model->output_names, (uint32_t)j));
            return CATENC_INVALID_VALUE;
        }
        const float narrow = (float)self->row[j];
        memcpy(out + j * sizeof narrow, &narrow, sizeof narrow);
    }
    self->out->length += width * sizeof(float);
    return CATENC_OK;
}

/* Version 1.0: the magic, the length of a Python dict, and that dict padded so that the data is aligned. */
static void write_npy_head(catenc_buffer *out, catenc_output *output, const catenc_version *version) {
    enum { MAGIC_LENGTH = 10, HEAD_LENGTH = 128 };
    static const char magic[MAGIC_LENGTH] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEAD_LENGTH - MAGIC_LENGTH, 0};
    (void)version;
    catenc_buffer_write(out, magic, sizeof magic);
    catenc_buffer_printf(out, "{'descr': '<f%d', 'fortran_order': False, 'shape': (%" PRIu64 ", %" PRIu64 "), }",
                         output->format == &format_npy ? 8 : 4, output->rows, output->width);
    catenc_buffer_printf(out, "%*s", (int)(HEAD_LENGTH - out->length), "\n");
}

const catenc_format format_npy = {
    .name = "npy",
    .dtype = "float64",
    .content_type = "application/octet-stream",
    .write_row = write_float64_row,
    .head = write_npy_head,
};

const catenc_format format_npy_float32 = {
    .name = "npy",
    .dtype = "float32",
    .content_type = "application/octet-stream",
    .write_row = write_float32_row,
    .head = write_npy_head,
};

static void write_tensor_head(catenc_buffer *out, catenc_output *output, const catenc_version *version) {
    catenc_buffer_printf(out,
                         "{\"model_name\":\"%s\",\"model_version\":\"%" PRIu64 "\",\"outputs\":[{\"name\":\"features\","
                         "\"datatype\":\"FP64\",\"shape\":[%" PRIu64 ",%" PRIu64 "],",
                         version->name, version->number, output->rows, output->width);
    if (output->format == &catenc_format_binary_tensor) {
        catenc_buffer_put(out, "\"parameters\":{\"binary_data_size\":");
        catenc_buffer_put_count(out, output->rows * output->width * sizeof(double));
        output->header_length += out->length;
    }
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
    .write_row = write_float64_row,
    .head = write_tensor_head,
};
