/* A request's way: begin (its head), receive (each piece of body), handle (here or as a job), send, and complete. */
#include "http.h"

#include "dispatch.h"
#include "errors.h"
#include "head.h"
#include "jobs.h"
#include "log.h"
#include "machine.h"
#include "metrics.h"
#include "watchdog.h"

#include <fcntl.h>
#include <math.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <unistd.h>

enum { CONNECTION_BYTES = 32 << 10, LARGEST_DISCARDED_BODY = 64 << 20 };
#define DRAIN_SECONDS 9.0 /* Docker and Kubernetes allow at least 10 */

static watched *watch_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static int socket_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static struct MHD_Response *response_from(catenc_buffer *reply) {
    if (!reply->has_file)
        return MHD_create_response_from_buffer(catenc_buffer_size(reply), reply->data ? reply->data + reply->start : "",
                                               MHD_RESPMEM_PERSISTENT);
    const int file = fcntl(reply->file, F_DUPFD_CLOEXEC, 0); /* the response closes its own */
    struct MHD_Response *response =
        file < 0 ? NULL : MHD_create_response_from_fd_at_offset64(catenc_buffer_size(reply), file, reply->start);
    if (!response && file >= 0)
        close(file);
    return response;
}

static enum MHD_Result send_reply(request *call) {
    call->stage = STAGE_REPLYING;
    if (call->outcome != CATENC_OK)
        error_write_reply(call);
    const double now = machine_now();
    metrics_count_request(call, now - call->started);
    log_request(call, now - call->started);
    watchdog_set_deadline(watch_of(call->connection), now + (double)call->app->settings.timeout);
    watchdog_credit(watch_of(call->connection), catenc_buffer_size(&call->reply), INFINITY);

    struct MHD_Response *response = response_from(&call->reply);
    if (!response)
        return MHD_NO;
    bool ready =
        call->status == MHD_HTTP_NO_CONTENT || MHD_add_response_header(response, "Content-Type", call->content_type);
    for (size_t i = 0; i < call->reply_header_count; i++)
        ready = ready && MHD_add_response_header(response, call->reply_headers[i].name, call->reply_headers[i].value);
    if (call->app->draining)
        MHD_add_response_header(response, "Connection", "close");
    const enum MHD_Result queued = ready ? MHD_queue_response(call->connection, call->status, response) : MHD_NO;
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result begin(request **out, service *app, struct MHD_Connection *connection, const char *method,
                             const char *path) {
    request *call = *out = malloc(sizeof *call);
    if (!call)
        return MHD_NO;
    memset(call, 0, offsetof(request, reply_headers)); /* the rest is long, and set before it is read */
    call->app = app;
    call->connection = connection;
    call->started = machine_now();
    call->body.limit = app->settings.max_body;
    app->in_flight++;
    watchdog_set_deadline(watch_of(connection), call->started + (double)app->settings.timeout);

    uint64_t length = 0;
    call->outcome = head_read(&length, call, method, path);
    if (call->outcome == CATENC_OK)
        catenc_buffer_expect(&call->body, length);
    /* Replying now closes the connection, which a client that is still sending sees as a broken pipe. So a refused
     * body is read and discarded, unless the client is waiting, the body is absurd, or its end cannot be trusted. */
    const bool is_absurd = length > app->settings.max_body && length > LARGEST_DISCARDED_BODY;
    const bool at_once = call->headers[HEADER_EXPECT] || is_absurd || call->outcome == CATENC_INVALID_REQUEST;
    return call->outcome != CATENC_OK && at_once ? send_reply(call) : MHD_YES;
}

static enum MHD_Result receive(request *call, const char *piece, size_t length) {
    const config *settings = &call->app->settings;
    const double now = call->received ? machine_now() : call->started;
    call->received += length;
    watchdog_credit(watch_of(call->connection), length, now + (double)settings->timeout);
    if (call->outcome == CATENC_OK) {
        catenc_buffer_write(&call->body, piece, length);
        call->outcome = catenc_buffer_check(&call->body, &call->error);
    }
    if (call->received <= settings->max_body + LARGEST_DISCARDED_BODY)
        return MHD_YES;
    /* No reply can be queued in the middle of an upload, and this one may never end. */
    call->status = error_http_status(call->outcome);
    log_request(call, now - call->started);
    return MHD_NO;
}

static void resume(request *call) {
    MHD_resume_connection(call->connection);
}

static enum MHD_Result handle(request *call) {
    if (call->outcome != CATENC_OK)
        return send_reply(call);
    if (dispatch_may_run_inline(call)) {
        dispatch_run(call);
        if (call->outcome != CATENC_WOULD_BLOCK)
            return send_reply(call);
    }
    call->stage = STAGE_IN_JOB;
    call->socket = socket_of(call->connection);
    watchdog_set_deadline(watch_of(call->connection), INFINITY);
    MHD_suspend_connection(call->connection);
    if (jobs_submit(call) != CATENC_OK) {
        call->outcome = CATENC_BUSY;
        resume(call);
    }
    return MHD_YES;
}

static enum MHD_Result on_request(void *app, struct MHD_Connection *connection, const char *path, const char *method,
                                  const char *version, const char *piece, size_t *piece_length, void **context) {
    request *call = *context;
    const size_t length = *piece_length;
    (void)version;
    *piece_length = 0;
    if (!call)
        return begin((request **)context, app, connection, method, path);
    if (call->stage == STAGE_RECEIVING)
        return length > 0 ? receive(call, piece, length) : handle(call);
    return call->stage == STAGE_IN_JOB ? send_reply(call) : MHD_YES;
}

static void on_complete(void *context, struct MHD_Connection *connection, void **request_context,
                        enum MHD_RequestTerminationCode why) {
    service *app = context;
    request *call = *request_context;
    (void)why;
    if (!call)
        return;
    watchdog_set_deadline(watch_of(connection), machine_now() + (double)app->settings.timeout);
    catenc_buffer_free(&call->body);
    catenc_buffer_free(&call->reply);
    free(call);
    *request_context = NULL;
    app->in_flight--;
}

static void on_connection(void *context, struct MHD_Connection *connection, void **watch,
                          enum MHD_ConnectionNotificationCode event) {
    const service *app = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *watch = watchdog_add(socket_of(connection), machine_now() + (double)app->settings.timeout);
    else
        watchdog_remove(*watch);
}

/* Decoding before the path is split would let %00 cut it and %2F split it. */
static size_t leave_encoded(void *context, struct MHD_Connection *connection, char *text) {
    (void)context, (void)connection;
    return strlen(text);
}

struct MHD_Daemon *http_start(service *app, int listener) {
    const unsigned threads = (unsigned)app->settings.threads;
    jobs_start(threads, resume);
    /* poll, not epoll: libmicrohttpd's epoll loop stalls when a multiple of 128 sockets is ready at once. */
    return MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, app,
                            MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_THREAD_POOL_SIZE, threads > 1 ? threads : 0,
                            MHD_OPTION_CONNECTION_LIMIT, machine_raise_connection_limit(),
                            MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)app->settings.timeout,
                            MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES, MHD_OPTION_NOTIFY_COMPLETED,
                            on_complete, app, MHD_OPTION_NOTIFY_CONNECTION, on_connection, app,
                            MHD_OPTION_UNESCAPE_CALLBACK, leave_encoded, NULL, MHD_OPTION_END);
}

/* Waits until no request has been in flight for a moment, since one may be on its way over an open connection. */
static void wait_until_quiet(const service *app, double deadline) {
    for (int quiet = 0; quiet < 3 && machine_now() < deadline; usleep(10000))
        quiet = app->in_flight == 0 ? quiet + 1 : 0;
}

void http_stop(struct MHD_Daemon *daemon, service *app, int listener) {
    app->draining = true;
    MHD_quiesce_daemon(daemon);
    shutdown(listener, SHUT_RDWR);
    wait_until_quiet(app, machine_now() + DRAIN_SECONDS);
    /* MHD_stop_daemon aborts on a suspended connection, so every job must end first. */
    app->aborting = true;
    jobs_stop();
    wait_until_quiet(app, machine_now() + 0.2);
    MHD_stop_daemon(daemon);
    close(listener);
}
