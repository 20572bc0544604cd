/* What each status is over HTTP. */
#pragma once

#include "request.h"

const char *error_code(catenc_status status);
unsigned error_http_status(catenc_status status);

/* Replaces the reply with call->outcome and call->error. */
void error_write_reply(request *call);
