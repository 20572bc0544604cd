/* Routes about the service itself. */
#include "handlers.h"
#include "metrics.h"

catenc_status handle_live(request *call) {
    catenc_buffer_put(&call->reply, "{\"live\":true}");
    return CATENC_OK;
}

catenc_status handle_ready(request *call) {
    if (call->app->draining)
        return CATENC_FAIL(&call->error, CATENC_BUSY, "The server is stopping.");
    catenc_buffer_put(&call->reply, "{\"live\":true,\"ready\":true}");
    return CATENC_OK;
}

catenc_status handle_encoders(request *call) {
    catenc_list_encoders(&call->reply);
    return CATENC_OK;
}

catenc_status handle_metrics(request *call) {
    call->content_type = "text/plain; version=0.0.4; charset=utf-8";
    metrics_write(&call->reply, call->app);
    return CATENC_OK;
}
