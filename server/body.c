#include "body.h"

#include <stdio.h>
#include <strings.h>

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

catenc_status body_input(catenc_input *out, request *call, bool as_text) {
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

catenc_status body_open_records(request *call) {
    catenc_input input;
    CATENC_TRY(body_input(&input, call, true));
    return catenc_reader_open(&call->reader, &input, &call->error);
}

catenc_status body_read_json(request *call, catenc_json_user *use, void *context) {
    catenc_input input;
    CATENC_TRY(body_input(&input, call, true));
    return catenc_json_read(input.bytes.text, use, context, &call->error);
}
