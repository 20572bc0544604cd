/* Records out: encoding what a reader holds into one of the output formats, and decoding it again. */
#pragma once

#include "catenc/model.h"
#include "catenc/reader.h"

typedef struct catenc_format catenc_format;

/* The formats of the serving protocols. */
extern const catenc_format catenc_format_predictions, catenc_format_json_tensor, catenc_format_binary_tensor;

/* Finds a format by the values of `format` and `dtype`; either may be NULL. */
catenc_status catenc_format_find(const catenc_format **out, const char *name, const char *dtype, catenc_error *error);
const char *catenc_format_content_type(const catenc_format *format);

typedef struct {
    const catenc_format *format;
    catenc_buffer *body; /* empty at first */
    const char *id;      /* a tensor reply repeats it; may be NULL */

    uint64_t rows, width, unknown, missing;
    size_t header_length; /* of the JSON before a binary tensor, once the output is finished */
} catenc_output;

catenc_status catenc_transform(catenc_output *output, const catenc_model *model, catenc_reader *reader,
                               catenc_error *error);

/* Puts the head on the body. It comes last because fit_transform learns its version only after writing its rows. */
catenc_status catenc_output_finish(catenc_output *output, const catenc_version *version, catenc_error *error);

/* Decodes {"data": [[...]]}, and writes the member "records". */
catenc_status catenc_inverse_transform(catenc_buffer *out, const catenc_model *model, const catenc_input *input,
                                       catenc_error *error);
