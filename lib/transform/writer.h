/* The one interface behind which every output format sits. */
#pragma once

#include "transform/encode.h"

typedef struct {
    catenc_output *output;
    catenc_buffer *out;
    const encoding *encoded;
    run_list runs;         /* scratch */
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

/* Parts that the JSON formats share. */
void write_model_head(catenc_buffer *out, catenc_output *output, const catenc_version *version);
void write_counts_and_close(writer *self);
