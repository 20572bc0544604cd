/* Making models. Whatever these return, free *out. A new model is for describing and storing: transform serves only
 * what was read back from its file, so that training and serving cannot disagree. */
#pragma once

#include "catenc/transform.h"

/* A key of the fit spec that came in the query. */
typedef struct {
    const char *name, *value;
} catenc_parameter;

typedef struct {
    catenc_reader *reader; /* its envelope may hold more of the spec */
    const catenc_parameter *parameters;
    size_t parameter_count;
    catenc_buffer *reasons; /* receives auto's reasons as the items of a JSON list; may be NULL */
} catenc_fit_request;

/* The keys of the fit spec; NULL past the last. */
const char *catenc_fit_key(size_t index);

/* With an `output`, also writes the training rows, cross fitted. */
catenc_status catenc_fit(catenc_model **out, catenc_output *output, const catenc_fit_request *request,
                         catenc_error *error);

/* Writes the features that a fit would have, as the items of a JSON list. */
catenc_status catenc_suggest(catenc_buffer *features, const catenc_fit_request *request, catenc_error *error);

/* These two borrow from the models they are given, which must outlive *out. */
catenc_status catenc_partial_fit(catenc_model **out, const catenc_model *base, const catenc_fit_request *request,
                                 catenc_error *error);

typedef struct {
    const catenc_model *model;
    const catenc_version *version;
} catenc_merge_part;

catenc_status catenc_merge(catenc_model **out, const catenc_merge_part *parts, size_t count, catenc_error *error);
