/* The limits that the libraries set. `echo PORT REPLY_BYTES` takes any body, and replies with that many bytes.
 * At /json and /csv it first keeps the body as catenc does and has cJSON or libcsv read it, to no end. */
#include "catenc/buffer.h"

#include <arpa/inet.h>
#include <cjson/cJSON.h>
#include <csv.h>
#include <malloc.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <unistd.h>

static char *reply;
static size_t reply_length;
static _Alignas(8) char one_record[1 << 20];
static size_t record_used;

static void *allocate(size_t size) {
    record_used += (size + 7) & ~(size_t)7;
    return record_used <= sizeof one_record ? one_record + sizeof one_record - record_used : NULL;
}

static void release(void *memory) {
    (void)memory;
}

/* One record at a time, which is cJSON's fastest way. They are in one list, or one a line. */
static bool read_json(catenc_text text) {
    const char *end = text.data + text.length, *list = memchr(text.data, '[', text.length < 32 ? text.length : 32);
    for (const char *at = list ? list : text.data; (at = memchr(at, '{', (size_t)(end - at))); record_used = 0)
        if (!cJSON_ParseWithLengthOpts(at, (size_t)(end - at), &at, false))
            return false;
    return true;
}

static bool read_csv(catenc_text text) {
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT);
    const bool whole = csv_parse(&parser, text.data, text.length, NULL, NULL, NULL) == text.length;
    csv_free(&parser);
    return whole;
}

static bool read_body(catenc_buffer *body, const char *path) {
    catenc_bytes bytes;
    catenc_error error;
    return catenc_buffer_view(&bytes, body, &error) == CATENC_OK &&
           (strcmp(path, "/json") == 0 ? read_json : read_csv)(bytes.text);
}

static catenc_buffer *new_body(struct MHD_Connection *connection, bool keeps) {
    const char *length = keeps ? MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length") : NULL;
    catenc_buffer *body = calloc(1, sizeof *body);
    if (body && length)
        catenc_buffer_expect(body, strtoull(length, NULL, 10));
    return body;
}

static enum MHD_Result on_request(void *unused, struct MHD_Connection *connection, const char *path, const char *method,
                                  const char *version, const char *piece, size_t *piece_length, void **body) {
    const bool reads = strcmp(path, "/json") == 0 || strcmp(path, "/csv") == 0;
    (void)unused, (void)method, (void)version;
    if (!*body)
        return (*body = new_body(connection, reads)) ? MHD_YES : MHD_NO;
    if (*piece_length > 0) {
        catenc_buffer_write(*body, piece, reads ? *piece_length : 0);
        *piece_length = 0;
        return MHD_YES;
    }
    const unsigned status = !reads || read_body(*body, path) ? MHD_HTTP_OK : MHD_HTTP_BAD_REQUEST;
    struct MHD_Response *response = MHD_create_response_from_buffer(reply_length, reply, MHD_RESPMEM_PERSISTENT);
    MHD_add_response_header(response, "Content-Type", "application/json");
    const enum MHD_Result queued = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return queued;
}

static void on_complete(void *unused, struct MHD_Connection *connection, void **body,
                        enum MHD_RequestTerminationCode why) {
    (void)unused, (void)connection, (void)why;
    if (*body)
        catenc_buffer_free(*body);
    free(*body);
}

int main(int argument_count, char **arguments) {
    if (argument_count != 3)
        return 2;
    struct sockaddr_in address = {AF_INET, htons((uint16_t)strtoul(arguments[1], NULL, 10)),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    mallopt(M_MMAP_THRESHOLD, 32 << 20); /* so that bodies reuse their pages */
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    cJSON_InitHooks(&(cJSON_Hooks){allocate, release});
    reply_length = strtoul(arguments[2], NULL, 10);
    reply = calloc(reply_length, 1);
    if (!reply || !MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD, 0, NULL, NULL, on_request, NULL, MHD_OPTION_SOCK_ADDR,
                                    &address, MHD_OPTION_NOTIFY_COMPLETED, on_complete, NULL, MHD_OPTION_END))
        return 1;
    return pause();
}
