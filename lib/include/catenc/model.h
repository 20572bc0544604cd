/* A fitted model: its file, and what can be asked of it. A loaded model may be used by many threads at once. */
#pragma once

#include "catenc/buffer.h"

typedef struct catenc_model catenc_model;

enum { CATENC_NAME_SIZE = 65, CATENC_DIGEST_SIZE = 65, CATENC_TIME_SIZE = 21 };

/* What identifies a stored version. */
typedef struct {
    char name[CATENC_NAME_SIZE];
    uint64_t number;
    uint64_t rows;
    char created[CATENC_TIME_SIZE];
    char fingerprint[CATENC_DIGEST_SIZE]; /* of what the model does */
    char checksum[CATENC_DIGEST_SIZE];    /* of its file */
} catenc_version;

/* Writes the model file into an empty buffer, and sets the version's rows, fingerprint and checksum. */
catenc_status catenc_model_write(catenc_buffer *file, catenc_version *version, const catenc_model *model,
                                 catenc_error *error);

/* Reads a model file that a client sent, which may have been reformatted but not changed, and writes it afresh. */
catenc_status catenc_model_import(catenc_model **out, catenc_buffer *file, catenc_version *version, catenc_bytes sent,
                                  catenc_error *error);

void catenc_model_free(catenc_model *model);

/* Writes the members of a description that come from the model, each after a comma. */
catenc_status catenc_model_describe(catenc_buffer *out, const catenc_model *model, catenc_error *error);

/* `name` is a feature's, and may be NULL if the model has only one. */
catenc_status catenc_model_list_levels(catenc_buffer *out, const catenc_model *model, const char *name, uint64_t offset,
                                       uint64_t limit, catenc_error *error);

/* The columns that transform reads, and the number of its outputs. */
size_t catenc_model_input_count(const catenc_model *model);
catenc_text catenc_model_input(const catenc_model *model, size_t index, bool *is_number);
size_t catenc_model_width(const catenc_model *model);

/* Every encoder with its options, as JSON. */
void catenc_list_encoders(catenc_buffer *out);
