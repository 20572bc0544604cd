/* The library's calls on texts in memory, for the C tests and the fuzzers. */
#pragma once

#include "catenc/fit.h"

/* Fits, writes the model file and loads it, as a fit followed by a transform does. `training` may be NULL. */
catenc_status fit_and_load(catenc_model **out, catenc_output *training, catenc_text body, catenc_error *error);

/* Writes a model's file and loads it. */
catenc_status write_and_load(catenc_model **out, const catenc_model *model, catenc_version *version,
                             catenc_error *error);

/* Transforms into an empty buffer. */
catenc_status transform_text(catenc_buffer *out, const catenc_model *model, catenc_text body, const char *format,
                             catenc_error *error);
catenc_status transform_reader(catenc_output *output, const catenc_model *model, catenc_reader *reader,
                               catenc_error *error);

/* The buffer's bytes; aborts if it has failed. */
catenc_text text_in(catenc_buffer *buffer);

bool is_valid_json(catenc_text text);
