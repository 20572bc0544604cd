/* What handlers ask of a request. */
#include "request.h"

#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

const char *request_parameter(const request *call, const char *name) {
    for (size_t i = 0; i < call->parameter_count; i++)
        if (strcmp(call->parameters[i].name, name) == 0)
            return call->parameters[i].value;
    return NULL;
}

void request_add_header(request *call, const char *name, const char *format, ...) {
    if (call->reply_header_count == MOST_REPLY_HEADERS)
        return;
    va_list arguments;
    va_start(arguments, format);
    call->reply_headers[call->reply_header_count].name = name;
    (void)vsnprintf(call->reply_headers[call->reply_header_count++].value, sizeof call->reply_headers[0].value, format,
                    arguments);
    va_end(arguments);
}

void request_add_count_header(request *call, const char *name, const char *model, uint64_t count) {
    if (call->reply_header_count == MOST_REPLY_HEADERS)
        return;
    call->reply_headers[call->reply_header_count].name = name;
    catenc_buffer value =
        catenc_buffer_over(call->reply_headers[call->reply_header_count++].value, sizeof call->reply_headers[0].value);
    if (model) {
        catenc_buffer_put(&value, model);
        catenc_buffer_put(&value, "@");
    }
    catenc_buffer_put_count(&value, count);
    value.data[value.length] = '\0';
}

bool request_is_cancelled(void *context) {
    const request *call = context;
    /* A suspended connection is not watched by the HTTP thread, so the job looks for itself. */
    return call->may_wait && (call->app->aborting || poll(&(struct pollfd){call->socket, POLLRDHUP, 0}, 1, 0) > 0);
}

static bool has_suffix(catenc_text text, const char *suffix) {
    const size_t length = strlen(suffix);
    return text.length >= length && strncasecmp(text.data + text.length - length, suffix, length) == 0;
}

static catenc_status read_syntax(catenc_syntax *out, const char *content_type, catenc_error *error) {
    const catenc_text type = {content_type, strcspn(content_type, "; \t")};
    if (has_suffix(type, "json") || has_suffix(type, "jsonl") || has_suffix(type, "jsonlines"))
        *out = CATENC_SYNTAX_JSON;
    else if (has_suffix(type, "csv") || has_suffix(type, "-separated-values"))
        *out = CATENC_SYNTAX_CSV;
    else if (has_suffix(type, "/form-data"))
        return CATENC_FAIL(error, CATENC_UNSUPPORTED_MEDIA_TYPE,
                           "Send the file as the whole body, not as a form: with curl, use --data-binary @file.");
    return CATENC_OK;
}

static catenc_status decode_body(request *call, const char *content_type, bool as_text) {
    const char *encoding = call->headers[HEADER_CONTENT_ENCODING],
               *named = strchr(content_type, ';') ? strcasestr(content_type, "charset=") : NULL;
    char charset[48] = "";
    if (encoding && strcasecmp(encoding, "identity") != 0) {
        if (strcasecmp(encoding, "gzip") != 0 && strcasecmp(encoding, "x-gzip") != 0 &&
            strcasecmp(encoding, "deflate") != 0)
            return CATENC_FAIL(&call->error, CATENC_UNSUPPORTED_MEDIA_TYPE,
                               "Content-Encoding must be gzip, or absent.");
        CATENC_TRY(catenc_body_inflate(&call->body, &call->error));
    }
    if (named) {
        named += strlen("charset=");
        named += *named == '"';
        (void)snprintf(charset, sizeof charset, "%.*s", (int)strcspn(named, "\"; \t"), named);
    }
    return as_text ? catenc_body_decode(&call->text, &call->body, charset, &call->error)
                   : catenc_buffer_view(&call->text, &call->body, &call->error);
}

catenc_status request_input(catenc_input *out, request *call, bool as_text) {
    const char *content_type = call->headers[HEADER_CONTENT_TYPE] ? call->headers[HEADER_CONTENT_TYPE] : "";
    const char *mark = request_parameter(call, "decimal");
    *out = (catenc_input){.cancelled = request_is_cancelled, .context = call};
    if (mark && strcmp(mark, "point") != 0 && strcmp(mark, "comma") != 0)
        return CATENC_FAIL(&call->error, CATENC_INVALID_SPEC, "\"decimal\" must be point or comma.");
    out->decimal_mark = (char)(!mark ? '\0' : *mark == 'p' ? '.' : ',');
    CATENC_TRY(read_syntax(&out->syntax, content_type, &call->error));
    if (!call->body_is_decoded)
        CATENC_TRY(decode_body(call, content_type, as_text));
    call->body_is_decoded = true;
    out->bytes = call->text;
    return CATENC_OK;
}

catenc_status request_open_records(request *call) {
    catenc_input input;
    CATENC_TRY(request_input(&input, call, true));
    return catenc_reader_open(&call->reader, &input, &call->error);
}

catenc_status request_read_json(request *call, catenc_json_user *use, void *context) {
    catenc_input input;
    CATENC_TRY(request_input(&input, call, true));
    return catenc_json_read(input.bytes.text, use, context, &call->error);
}

catenc_status request_load_model(request *call) {
    return catenc_store_acquire(&call->loaded, call->app->store, &call->ref, call->may_wait, &call->error);
}
