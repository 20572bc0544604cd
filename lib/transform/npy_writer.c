/* NumPy's array file. */
#include "transform/rows.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* Narrows the doubles where they stand. */
static catenc_status write_float32_row(writer *self, const cell *cells, catenc_error *error) {
    const size_t width = self->output->width;
    const unaligned_double *row = row_expand(self, cells);
    if (!row)
        return catenc_buffer_check(self->out, error);
    char *out = self->out->data + self->out->length;
    for (size_t j = 0; j < width; j++) {
        if (fabs(row[j]) > FLT_MAX) {
            catenc_error_set(error, "The number is too large for float32: use float64.");
            error_locate(error, (place){self->output->rows, 0},
                         dict_text(&self->encoded->model->output_names, (uint32_t)j));
            return CATENC_INVALID_VALUE;
        }
        const float narrow = (float)row[j];
        memcpy(out + j * sizeof narrow, &narrow, sizeof narrow);
    }
    self->out->length += width * sizeof(float);
    return CATENC_OK;
}

/* Version 1.0: the magic, the length of a Python dict, and that dict padded so that the data is aligned. */
static void write_head(catenc_buffer *out, const catenc_output *output, int float_bytes) {
    enum { MAGIC_LENGTH = 10, HEAD_LENGTH = 128 };
    static const char magic[MAGIC_LENGTH] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEAD_LENGTH - MAGIC_LENGTH, 0};
    catenc_buffer_write(out, magic, sizeof magic);
    catenc_buffer_printf(out, "{'descr': '<f%d', 'fortran_order': False, 'shape': (%" PRIu64 ", %" PRIu64 "), }",
                         float_bytes, output->rows, output->width);
    catenc_buffer_printf(out, "%*s", (int)(HEAD_LENGTH - out->length), "\n");
}

static void write_float64_head(catenc_buffer *out, catenc_output *output, const catenc_version *version) {
    (void)version;
    write_head(out, output, sizeof(double));
}

static void write_float32_head(catenc_buffer *out, catenc_output *output, const catenc_version *version) {
    (void)version;
    write_head(out, output, sizeof(float));
}

const catenc_format format_npy = {
    .name = "npy",
    .dtype = "float64",
    .content_type = "application/octet-stream",
    .write_row = row_write_float64,
    .head = write_float64_head,
};

const catenc_format format_npy_float32 = {
    .name = "npy",
    .dtype = "float32",
    .content_type = "application/octet-stream",
    .write_row = write_float32_row,
    .head = write_float32_head,
};
