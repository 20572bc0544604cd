#include "transform/rows.h"

#include "base/number_text.h"

#include <math.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "floats are written in the machine's byte order");

/* Repeats the text that ends at `end` until it stands `count` times. */
static char *repeat(char *start, const char *end, size_t count) {
    const size_t total = (size_t)(end - start) * count;
    for (size_t done = (size_t)(end - start); done < total; done *= 2)
        memcpy(start + done, start, done < total - done ? done : total - done);
    return start + total;
}

static char *write_zeros(char *out, size_t count) {
    static const char zeros[16] = "0,0,0,0,0,0,0,0,";
    for (size_t i = 0; i < count; i += 8)
        memcpy(out + 2 * i, zeros, sizeof zeros);
    return out + 2 * count;
}

static char *write_runs(char *out, const run *runs, size_t count, size_t width, const char *null_text) {
    size_t written = 0;
    for (const run *next = runs; next < runs + count; next++) {
        out = write_zeros(out, next->start - written);
        char *end = isnan(next->value) ? stpcpy(out, null_text) : out + number_print(out, next->value);
        *end++ = ',';
        out = repeat(out, end, next->count);
        written = next->start + next->count;
    }
    return write_zeros(out, width - written);
}

char *row_print(char *out, const encoding *encoded, const cell *cells, const char *null_text) {
    const feature *self = encoded->model->features;
    for (const cell *end = cells + encoded->model->feature_count; cells < end; cells++, self++)
        out = cells->count == CELL_RENDERED
                  ? feature_copy_text(out, self, cells->first)
                  : write_runs(out, cell_runs(encoded, *cells), cells->count, self->width, null_text);
    return out;
}

const unaligned_double *row_expand(writer *self, const cell *cells) {
    const catenc_model *model = self->encoded->model;
    unaligned_double *const row = (void *)catenc_buffer_reserve(self->out, model->width * sizeof *row), *out = row;
    const feature *source = model->features;
    for (const cell *end = cells + model->feature_count; row && cells < end; cells++, out += source++->width) {
        if (cells->count != CELL_RENDERED)
            runs_expand(out, source->width, cell_runs(self->encoded, *cells), cells->count);
        else if (source->width == 1)
            *out = source->values[cells->first];
        else
            memcpy(out, source->values + (size_t)cells->first * source->width, source->width * sizeof *out);
    }
    return row;
}

catenc_status row_write_float64(writer *self, const cell *cells, catenc_error *error) {
    if (!row_expand(self, cells))
        return catenc_buffer_check(self->out, error);
    self->out->length += self->output->width * sizeof(double);
    return CATENC_OK;
}
