/* Records in: a body becomes text, and text becomes a reader that fit or transform consumes. */
#pragma once

#include "catenc/buffer.h"

typedef struct catenc_reader catenc_reader;

typedef enum { CATENC_SYNTAX_GUESS, CATENC_SYNTAX_JSON, CATENC_SYNTAX_CSV } catenc_syntax;

typedef struct {
    catenc_bytes bytes; /* must outlive the reader */
    catenc_syntax syntax;
    char decimal_mark;                /* '.' or ',' if the sender stated it */
    bool (*cancelled)(void *context); /* optional; asked now and then */
    void *context;
} catenc_input;

/* Replaces a gzip or zlib body with what it inflates to, within the buffer's limit. */
catenc_status catenc_body_inflate(catenc_buffer *body, catenc_error *error);

/* Shows a body as UTF-8, converting it if a byte-order mark or `charset` (may be empty) names another encoding. */
catenc_status catenc_body_decode(catenc_bytes *out, catenc_buffer *body, const char *charset, catenc_error *error);

/* Whatever these return, free *out. */
catenc_status catenc_reader_open(catenc_reader **out, const catenc_input *input, catenc_error *error);
catenc_status catenc_reader_open_mlflow(catenc_reader **out, const catenc_input *input, catenc_error *error);

/* What an Open Inference Protocol request asks of its reply. */
typedef struct {
    const char *id; /* NULL if there is none; lives as long as the reader */
    bool binary_output;
} catenc_inference;

/* `header_length` bytes of JSON come first, and binary tensors after them. */
catenc_status catenc_reader_open_tensors(catenc_reader **out, catenc_inference *asked, const catenc_input *input,
                                         size_t header_length, catenc_error *error);

void catenc_reader_free(catenc_reader *reader);
