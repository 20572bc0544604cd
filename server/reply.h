/* The parts that replies are put together from. */
#pragma once

#include "request.h"

__attribute__((format(printf, 3, 4))) void reply_add_header(request *call, const char *name, const char *format, ...);

/* The same for "3" or, given a model, "demo@3", without the cost of printf on every transform. */
void reply_add_count_header(request *call, const char *name, const char *model, uint64_t count);

/* The format that the query asks for, writing into the reply. */
catenc_status reply_begin_output(catenc_output *out, request *call);

/* Transforms call->reader's records with call->loaded, and finishes the reply. */
catenc_status reply_transformed(request *call, catenc_output *output);
catenc_status reply_finish_output(request *call, catenc_output *output, const catenc_version *version);

/* Opens a JSON reply with the name and number of call->loaded. */
void reply_begin_versioned(request *call);

/* A description, in two steps so that it is complete before the version has its number. */
catenc_status reply_begin_description(request *call, const catenc_model *model, catenc_buffer *reasons);
void reply_finish_description(request *call, const catenc_version *version);
