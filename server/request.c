#include "request.h"

#include <poll.h>

const char *request_parameter(const request *call, const char *name) {
    for (size_t i = 0; i < call->parameter_count; i++)
        if (strcmp(call->parameters[i].name, name) == 0)
            return call->parameters[i].value;
    return NULL;
}

bool request_is_cancelled(void *context) {
    const request *call = context;
    /* A suspended connection is not watched by the HTTP thread, so the job looks for itself. */
    return call->may_wait && (call->app->aborting || poll(&(struct pollfd){call->socket, POLLRDHUP, 0}, 1, 0) > 0);
}

catenc_status request_load_model(request *call) {
    return catenc_store_acquire(&call->loaded, call->app->store, &call->ref, call->may_wait, &call->error);
}
