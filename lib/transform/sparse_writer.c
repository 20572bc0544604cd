/* Compressed sparse rows. The values go straight to the reply; indices and row ends wait in the side buffers. */
#include "base/number_text.h"
#include "transform/writer.h"

#include <inttypes.h>
#include <math.h>

enum { INDICES, ROW_ENDS };

static void begin_sparse(writer *self) {
    catenc_buffer_put(self->out, ",\"data\":[");
}

/* Notes an entry's column, and returns the place for its value; NULL on failure. */
static char *begin_entry(writer *self, size_t column) {
    char *index = catenc_buffer_reserve(&self->side[INDICES], 1 + NUMBER_TEXT_ROOM);
    char *value = catenc_buffer_reserve(self->out, 1 + NUMBER_TEXT_ROOM);
    const bool follows = self->entries++ > 0;
    if (!index || !value)
        return NULL;
    *index = *value = ',';
    self->side[INDICES].length += follows + number_print_count(index + follows, column);
    return value + follows;
}

static void end_entry(writer *self, const char *end) {
    self->out->length = (size_t)(end - self->out->data);
}

static void write_runs(writer *self, size_t offset, const run *runs, size_t count) {
    for (const run *next = runs; next < runs + count; next++) {
        for (size_t j = 0; j < next->count && next->value != 0; j++) {
            char *at = begin_entry(self, offset + next->start + j);
            if (at)
                end_entry(self, isnan(next->value) ? stpcpy(at, "null") : at + number_print(at, next->value));
        }
    }
}

static void write_code(writer *self, size_t offset, const feature *source, uint32_t code) {
    if (source->width == 1) {
        char *at = source->values[code] != 0 ? begin_entry(self, offset) : NULL;
        if (at)
            end_entry(self, feature_copy_text(at, source, code) - strlen(","));
        return;
    }
    self->runs.count = 0;
    feature_add_runs(&self->runs, source, code);
    if (self->runs.count > 0)
        write_runs(self, offset, self->runs.items, self->runs.count);
}

static catenc_status write_sparse_row(writer *self, const cell *cells, catenc_error *error) {
    const catenc_model *model = self->encoded->model;
    for (size_t i = 0, offset = 0; i < model->feature_count; offset += model->features[i++].width) {
        if (cells[i].count == CELL_RENDERED)
            write_code(self, offset, &model->features[i], cells[i].first);
        else
            write_runs(self, offset, cell_runs(self->encoded, cells[i]), cells[i].count);
    }
    catenc_buffer_put(&self->side[ROW_ENDS], ",");
    catenc_buffer_put_count(&self->side[ROW_ENDS], self->entries);
    TRY_MEMORY(!self->runs.failed, error);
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
    .wants_text = true,
    .is_sparse = true,
    .begin = begin_sparse,
    .write_row = write_sparse_row,
    .end = end_sparse,
    .head = write_sparse_head,
};
