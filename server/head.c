#include "head.h"

#include "admit.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <strings.h>

#define NAME(text) \
    { text, sizeof(text) - 1 }

static const catenc_text header_names[HEADER_COUNT] = {
    [HEADER_CONTENT_TYPE] = NAME("Content-Type"),
    [HEADER_CONTENT_LENGTH] = NAME("Content-Length"),
    [HEADER_HOST] = NAME("Host"),
    [HEADER_AUTHORIZATION] = NAME("Authorization"),
    [HEADER_ORIGIN] = NAME("Origin"),
    [HEADER_EXPECT] = NAME("Expect"),
    [HEADER_CONTENT_ENCODING] = NAME("Content-Encoding"),
    [HEADER_TRANSFER_ENCODING] = NAME("Transfer-Encoding"),
    [HEADER_INFERENCE_LENGTH] = NAME("Inference-Header-Content-Length"),
};

static enum MHD_Result take_header(request *call, const char *name, size_t length, const char *value) {
    for (size_t i = 0; i < HEADER_COUNT; i++) {
        if (length != header_names[i].length || strcasecmp(name, header_names[i].data) != 0)
            continue;
        if (call->headers[i] && strcmp(call->headers[i], value) != 0) {
            call->outcome = CATENC_FAIL(&call->error, CATENC_INVALID_REQUEST, "The header %s is given twice.",
                                        header_names[i].data);
            return MHD_NO;
        }
        call->headers[i] = value;
    }
    return MHD_YES;
}

/* The texts are in the connection's own buffer, where libmicrohttpd would have decoded them in place too. */
static enum MHD_Result take_parameter(request *call, char *name, char *value) {
    if (!*name && !value)
        return MHD_YES;
    if (call->parameter_count == MOST_PARAMETERS)
        call->outcome =
            CATENC_FAIL(&call->error, CATENC_INVALID_SPEC, "The query has too many parameters: write a list as a,b.");
    else if (!url_decode(name) || (value && !url_decode(value)))
        call->outcome = CATENC_FAIL(&call->error, CATENC_INVALID_TEXT, "The query must be UTF-8 without NUL.");
    else
        call->parameters[call->parameter_count++] = (catenc_parameter){name, value ? value : name + strlen(name)};
    return call->outcome == CATENC_OK ? MHD_YES : MHD_NO;
}

static enum MHD_Result take_value(void *call, enum MHD_ValueKind kind, const char *name, size_t name_length,
                                  const char *value, size_t value_length) {
    (void)value_length;
    return kind == MHD_HEADER_KIND ? take_header(call, name, name_length, value ? value : "")
                                   : take_parameter(call, (char *)name, (char *)value);
}

catenc_status head_read(uint64_t *length, request *call, const char *method, const char *path) {
    *length = 0;
    MHD_get_connection_values_n(call->connection, MHD_HEADER_KIND, take_value, call);
    CATENC_TRY(call->outcome);
    const char *stated = call->headers[HEADER_CONTENT_LENGTH], *transfer = call->headers[HEADER_TRANSFER_ENCODING];
    /* A proxy might see the body end elsewhere; and libmicrohttpd waits for ever on other transfer encodings. */
    if (transfer && (stated || strcasecmp(transfer, "chunked") != 0))
        return CATENC_FAIL(
            &call->error, CATENC_INVALID_REQUEST,
            "Send either Content-Length or \"Transfer-Encoding: chunked\"; for gzip, use Content-Encoding.");
    *length = stated ? strtoull(stated, NULL, 10) : 0;
    MHD_get_connection_values_n(call->connection, MHD_GET_ARGUMENT_KIND, take_value, call);
    CATENC_TRY(call->outcome);
    CATENC_TRY(admit_request(call, method, (char *)path));
    if (*length > call->body.limit)
        catenc_buffer_fail(&call->body, CATENC_TOO_LARGE);
    return catenc_buffer_check(&call->body, &call->error);
}
