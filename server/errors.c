#include "errors.h"

#include "reply.h"

static const struct {
    unsigned http_status;
    const char *code;
} errors[CATENC_STATUS_COUNT] = {
    [CATENC_OK] = {200, "ok"},
    [CATENC_INVALID_JSON] = {400, "invalid_json"},
    [CATENC_INVALID_CSV] = {400, "invalid_csv"},
    [CATENC_INVALID_TEXT] = {400, "invalid_text"},
    [CATENC_INVALID_SPEC] = {400, "invalid_spec"},
    [CATENC_INVALID_NAME] = {400, "invalid_name"},
    [CATENC_INVALID_MODEL] = {400, "invalid_model"},
    [CATENC_INVALID_TENSOR] = {400, "invalid_tensor"},
    [CATENC_INVALID_REQUEST] = {400, "invalid_request"},
    [CATENC_UNAUTHORIZED] = {401, "unauthorized"},
    [CATENC_FORBIDDEN] = {403, "forbidden"},
    [CATENC_READ_ONLY] = {403, "read_only"},
    [CATENC_NOT_FOUND] = {404, "not_found"},
    [CATENC_METHOD_NOT_ALLOWED] = {405, "method_not_allowed"},
    [CATENC_CONFLICT] = {409, "conflict"},
    [CATENC_TOO_LARGE] = {413, "too_large"},
    [CATENC_UNSUPPORTED_MEDIA_TYPE] = {415, "unsupported_media_type"},
    [CATENC_MISSING_COLUMN] = {422, "missing_column"},
    [CATENC_MISSING_VALUE] = {422, "missing_value"},
    [CATENC_UNKNOWN_CATEGORY] = {422, "unknown_category"},
    [CATENC_INVALID_VALUE] = {422, "invalid_value"},
    [CATENC_INVALID_TARGET] = {422, "invalid_target"},
    [CATENC_NO_RECORDS] = {422, "no_records"},
    [CATENC_NOT_INVERTIBLE] = {422, "not_invertible"},
    [CATENC_LIMIT_EXCEEDED] = {422, "limit_exceeded"},
    [CATENC_DAMAGED_MODEL] = {500, "damaged_model"},
    [CATENC_INTERNAL] = {500, "internal"},
    [CATENC_BUSY] = {503, "busy"},
    [CATENC_STORAGE_FULL] = {507, "storage_full"},
    [CATENC_CANCELLED] = {503, "cancelled"},
    [CATENC_WOULD_BLOCK] = {500, "internal"},
};

const char *error_code(catenc_status status) {
    return errors[status].code;
}

unsigned error_http_status(catenc_status status) {
    return errors[status].http_status;
}

void error_write_reply(request *call) {
    catenc_buffer *out = &call->reply;
    catenc_buffer_free(out);
    out->limit = 0;
    call->status = error_http_status(call->outcome);
    call->content_type = "application/json";
    catenc_buffer_put(out, "{\"error\":");
    catenc_json_put_string(out, call->error.message);
    catenc_buffer_printf(out, ",\"code\":\"%s\"", error_code(call->outcome));
    if (call->error.has_record) {
        catenc_buffer_put(out, ",\"record\":");
        catenc_buffer_put_count(out, call->error.record);
    }
    if (call->error.column[0]) {
        catenc_buffer_put(out, ",\"column\":");
        catenc_json_put_string(out, call->error.column);
    }
    catenc_buffer_put(out, "}\n");
    if (call->status == 503)
        reply_add_header(call, "Retry-After", "1");
    if (call->outcome == CATENC_UNAUTHORIZED)
        reply_add_header(call, "WWW-Authenticate", "Bearer");
}
