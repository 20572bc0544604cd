/* Runs an admitted request's handler, on the HTTP thread or a job's, and frees what it leaves. */
#pragma once

#include "routes.h"

/* Runs the handler and sets call->outcome. CATENC_WOULD_BLOCK means that it must be run again as a job. */
void dispatch_run(request *call);

/* Whether the handler may be tried on the HTTP thread, and whether it has much to do. */
bool dispatch_may_run_inline(const request *call);
bool dispatch_is_large(const request *call);
