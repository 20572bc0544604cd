/* Compressed sparse rows. The values go straight to the reply; indices and row ends wait in the side buffers. */
#include "transform/writer.h"

#include <inttypes.h>

enum { INDICES, ROW_ENDS };

static void begin_sparse(writer *self) {
    catenc_buffer_put(self->out, ",\"data\":[");
}

static void write_entry(writer *self, size_t column, double value) {
    if (value == 0)
        return;
    catenc_json_separate(self->out, self->entries);
    catenc_json_put_number(self->out, value);
    catenc_json_separate(&self->side[INDICES], self->entries++);
    catenc_buffer_put_count(&self->side[INDICES], column);
}

static catenc_status write_sparse_row(writer *self, const cell *cells, catenc_error *error) {
    const encoding *encoded = self->encoded;
    size_t offset = 0;
    for (size_t i = 0; i < encoded->model->feature_count; offset += encoded->model->features[i++].width) {
        const feature *source = &encoded->model->features[i];
        if (cells[i].count == CELL_RENDERED) {
            for (size_t j = 0; j < source->width; j++)
                write_entry(self, offset + j, source->values[(size_t)cells[i].first * source->width + j]);
            continue;
        }
        for (size_t r = 0; r < cells[i].count; r++) {
            const run *next = &encoded->runs.items[cells[i].first + r];
            for (size_t j = 0; j < next->count; j++)
                write_entry(self, offset + next->start + j, next->value);
        }
    }
    catenc_buffer_put(&self->side[ROW_ENDS], ",");
    catenc_buffer_put_count(&self->side[ROW_ENDS], self->entries);
    return catenc_buffer_check(&self->side[INDICES], error);
}

static void end_sparse(writer *self) {
    catenc_buffer_put(self->out, "],\"indices\":[");
    catenc_buffer_append(self->out, &self->side[INDICES]);
    catenc_buffer_put(self->out, "],\"indptr\":[0");
    catenc_buffer_append(self->out, &self->side[ROW_ENDS]);
    write_counts_and_close(self);
}

static void write_sparse_head(catenc_buffer *out, catenc_output *output, const catenc_version *version) {
    write_model_head(out, output, version);
    catenc_buffer_printf(out, ",\"shape\":[%" PRIu64 ",%" PRIu64 "]", output->rows, output->width);
}

const catenc_format format_sparse = {
    .name = "sparse",
    .content_type = "application/json",
    .is_sparse = true,
    .begin = begin_sparse,
    .write_row = write_sparse_row,
    .end = end_sparse,
    .head = write_sparse_head,
};
