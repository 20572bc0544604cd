#include "reply.h"

#include "metrics.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { DESCRIPTION_HEAD_ROOM = 320 };

void reply_add_header(request *call, const char *name, const char *format, ...) {
    if (call->reply_header_count == MOST_REPLY_HEADERS)
        return;
    va_list arguments;
    va_start(arguments, format);
    call->reply_headers[call->reply_header_count].name = name;
    (void)vsnprintf(call->reply_headers[call->reply_header_count++].value, sizeof call->reply_headers[0].value, format,
                    arguments);
    va_end(arguments);
}

void reply_add_count_header(request *call, const char *name, const char *model, uint64_t count) {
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

catenc_status reply_begin_output(catenc_output *out, request *call) {
    *out = (catenc_output){.body = &call->reply};
    return catenc_format_find(&out->format, request_parameter(call, "format"), request_parameter(call, "dtype"),
                              &call->error);
}

catenc_status reply_finish_output(request *call, catenc_output *output, const catenc_version *version) {
    call->content_type = catenc_format_content_type(output->format);
    reply_add_count_header(call, "Catenc-Model", version->name, version->number);
    reply_add_count_header(call, "Catenc-Unknown", NULL, output->unknown);
    return catenc_output_finish(output, version, &call->error);
}

catenc_status reply_transformed(request *call, catenc_output *output) {
    CATENC_TRY(catenc_transform(output, call->loaded->model, call->reader, &call->error));
    metrics_count_rows(call->ref.name, output);
    return reply_finish_output(call, output, &call->loaded->version);
}

void reply_begin_versioned(request *call) {
    const catenc_version *version = &call->loaded->version;
    reply_add_count_header(call, "Catenc-Model", version->name, version->number);
    catenc_buffer_printf(&call->reply, "{\"model\":\"%s\",\"version\":%" PRIu64 ",", version->name, version->number);
}

catenc_status reply_begin_description(request *call, const catenc_model *model, catenc_buffer *reasons) {
    catenc_buffer *out = &call->reply;
    catenc_buffer_leave_room(out, DESCRIPTION_HEAD_ROOM);
    CATENC_TRY(catenc_model_describe(out, model, &call->error));
    if (reasons && (catenc_buffer_size(reasons) > 0 || reasons->status != CATENC_OK)) {
        catenc_buffer_put(out, ",\"reasons\":[");
        catenc_buffer_append(out, reasons);
        catenc_buffer_put(out, "]");
    }
    catenc_buffer_put(out, "}");
    return catenc_buffer_finish(out, &call->error);
}

void reply_finish_description(request *call, const catenc_version *version) {
    char room[4 * DESCRIPTION_HEAD_ROOM];
    catenc_buffer head = catenc_buffer_over(room, sizeof room);
    catenc_buffer_printf(&head, "{\"model\":\"%s\",", version->name);
    catenc_version_write(&head, version);
    catenc_buffer_prepend(&call->reply, (catenc_text){room, head.length});
}
