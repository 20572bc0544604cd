/* The one interface behind which every output format sits. */
#pragma once

#include "transform/encode.h"

typedef struct {
    catenc_output *output;
    catenc_buffer *out;
    const encoding *encoded;
    pool *memory;
    double *row;           /* one dense row, for formats that do not want text */
    catenc_buffer side[2]; /* for parts that must come after the main one */
    uint64_t entries;
} writer;

struct catenc_format {
    const char *name, *dtype, *content_type;
    bool wants_text;
    bool is_sparse;
    /* All but write_row are optional. output->rows counts the rows written so far. */
    void (*begin)(writer *self);
    catenc_status (*write_row)(writer *self, const cell *cells, catenc_error *error);
    void (*end)(writer *self);
    /* The short start of the reply, for which the version or the number of rows must be known. */
    void (*head)(catenc_buffer *out, catenc_output *output, const catenc_version *version);
};

extern const catenc_format format_split, format_records, format_csv, format_sparse, format_npy, format_npy_float32;

/* Writes each output followed by a comma, in at most the model's row_text_room, and returns the end. */
char *write_row_text(char *out, const encoding *encoded, const cell *cells, const char *null_text);

/* Parts that the JSON formats share. */
void write_model_head(catenc_buffer *out, catenc_output *output, const catenc_version *version);
void write_counts_and_close(writer *self);
catenc_status write_flat_row(writer *self, const cell *cells, catenc_error *error);
