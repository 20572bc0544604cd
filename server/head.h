/* Reading a request's headers and query. */
#pragma once

#include "request.h"

/* Fills call->headers and call->parameters, and admits the request or says why not. *length is 0 if none is stated. */
catenc_status head_read(uint64_t *length, request *call, const char *method, const char *path);
