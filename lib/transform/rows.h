/* A row of cells as text or as doubles: the body of every dense format. */
#pragma once

#include "transform/writer.h"

/* Writes each output followed by a comma, in at most the model's row_text_room, and returns the end. */
char *row_print(char *out, const encoding *encoded, const cell *cells, const char *null_text);

static inline catenc_status row_write_enclosed(writer *self, const cell *cells, const char *opening,
                                               const char *closing, const char *null_text, catenc_error *error) {
    char *const start = catenc_buffer_reserve(self->out, self->encoded->model->row_text_room);
    if (!start)
        return catenc_buffer_check(self->out, error);
    char *const first = stpcpy(start, opening);
    char *end = row_print(first, self->encoded, cells, null_text);
    end = stpcpy(end - (end > first), closing);
    self->out->length += (size_t)(end - start);
    return CATENC_OK;
}

/* Puts the row's doubles just past the end of the reply, without adding them to it. NULL on failure. */
const unaligned_double *row_expand(writer *self, const cell *cells);

catenc_status row_write_float64(writer *self, const cell *cells, catenc_error *error);
