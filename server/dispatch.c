#include "dispatch.h"

#include <microhttpd.h>

/* About a millisecond of work each: the most that a thread's other connections should have to wait. */
enum { INLINE_BODY_BYTES = 250 << 10, INLINE_REPLY_BYTES = 1 << 20 };

bool dispatch_is_large(const request *call) {
    return call->received > INLINE_BODY_BYTES || call->headers[HEADER_CONTENT_ENCODING] || call->outgrew_inline_reply;
}

bool dispatch_may_run_inline(const request *call) {
    return call->route->work == RUNS_INLINE && !dispatch_is_large(call);
}

void dispatch_run(request *call) {
    /* --max-body bounds what records cause, and must not take the probes or the console away. */
    const uint64_t limit = call->route->access == ACCESS_OPEN || call->received == 0 ? 0 : call->app->settings.max_body;
    const bool is_capped = !call->may_wait && (limit == 0 || limit > INLINE_REPLY_BYTES);
    call->reply.limit = is_capped ? INLINE_REPLY_BYTES : limit;
    call->status = MHD_HTTP_OK;
    call->content_type = "application/json";
    call->outcome = call->route->handle(call);
    if (call->outcome == CATENC_OK)
        call->outcome = catenc_buffer_finish(&call->reply, &call->error);
    if (is_capped && call->outcome == CATENC_TOO_LARGE) {
        call->outgrew_inline_reply = true;
        call->outcome = CATENC_WOULD_BLOCK;
    }
    if (call->outcome != CATENC_OK) {
        catenc_buffer_free(&call->reply);
        call->reply_header_count = 0;
    }
    catenc_reader_free(call->reader);
    catenc_model_free(call->made);
    catenc_store_release(call->app->store, call->loaded);
    catenc_buffer_free(&call->scratch);
    call->reader = NULL;
    call->made = NULL;
    call->loaded = NULL;
    if (call->outcome != CATENC_WOULD_BLOCK)
        catenc_buffer_free(&call->body);
}
