/* A request's body, read as its headers say. */
#pragma once

#include "request.h"

/* The body, inflated and, if `as_text`, in UTF-8. */
catenc_status body_input(catenc_input *out, request *call, bool as_text);

/* Opens call->reader on the body. */
catenc_status body_open_records(request *call);

/* Parses a small JSON body and lends it to `use`. */
catenc_status body_read_json(request *call, catenc_json_user *use, void *context);
