/* From a method and path to a handler, and from its outcome to a reply. */
#pragma once

#include "routes.h"

/* Before the body: finds the route and checks access, names and parameters. Decodes `path` in place. */
catenc_status dispatch_admit(request *call, const char *method, char *path);

/* Undoes percent-encoding in place. False if the result is not UTF-8 without NUL. */
bool url_decode(char *text);

/* Runs the handler and sets call->outcome. CATENC_WOULD_BLOCK means that it must be run again as a job. */
void dispatch_run(request *call);

/* Whether the handler may be tried on the HTTP thread, and whether it has much to do. */
bool dispatch_may_run_inline(const request *call);
bool dispatch_is_large(const request *call);
