#include "log.h"

#include "errors.h"
#include "routes.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

static void begin_line(catenc_buffer *line, const char *level, const char *event) {
    struct timespec now;
    struct tm parts;
    char date[32];
    clock_gettime(CLOCK_REALTIME, &now);
    (void)strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    catenc_buffer_printf(line, "{\"time\":\"%s.%03ldZ\",\"level\":\"%s\",\"event\":\"%s\"", date, now.tv_nsec / 1000000,
                         level, event);
}

static void end_line(catenc_buffer *line, const char *message) {
    if (message) {
        catenc_buffer_put(line, ",\"message\":");
        catenc_json_put_string(line, message);
    }
    catenc_buffer_put(line, "}\n");
    if (line->data)
        (void)fwrite(line->data, 1, line->length, stderr);
    catenc_buffer_free(line);
}

void log_event(const char *event, const char *message) {
    catenc_buffer line = {0};
    begin_line(&line, "info", event);
    end_line(&line, message);
}

void log_request(const request *call, double seconds) {
    const bool failed = call->outcome != CATENC_OK;
    if (!failed && call->route->access != ACCESS_WRITE)
        return;
    catenc_buffer line = {0};
    begin_line(&line, !failed ? "info" : call->status < 500 ? "warning" : "error", failed ? "error" : "write");
    if (call->route)
        catenc_buffer_printf(&line, ",\"method\":\"%s\",\"route\":\"%s\"", call->route->method, call->route->path);
    if (call->ref.name[0])
        catenc_buffer_printf(&line, ",\"model\":\"%s\"", call->ref.name);
    if (call->version || call->ref.numbered)
        catenc_buffer_printf(&line, ",\"version\":%" PRIu64, call->version ? call->version : call->ref.number);
    if (!failed && call->item.length > 0)
        catenc_buffer_printf(&line, ",\"alias\":\"%s\"", call->item.data);
    catenc_buffer_printf(&line, ",\"status\":%u,\"bytes\":%" PRIu64 ",\"ms\":%.1f", call->status, call->received,
                         seconds * 1000);
    if (failed)
        catenc_buffer_printf(&line, ",\"code\":\"%s\"", error_code(call->outcome));
    /* A client's error may quote its records; the server's own never do. */
    end_line(&line, call->status >= 500 && !call->error.column[0] ? call->error.message : NULL);
}
