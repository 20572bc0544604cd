/* The limit that libmicrohttpd sets: echo PORT REPLY_BYTES takes any body, and replies with that many bytes. */
#include <arpa/inet.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <unistd.h>

static char *reply;
static size_t reply_length;

static enum MHD_Result on_request(void *unused, struct MHD_Connection *connection, const char *path, const char *method,
                                  const char *version, const char *piece, size_t *piece_length, void **context) {
    (void)unused, (void)path, (void)method, (void)version, (void)piece;
    if (!*context || *piece_length > 0) {
        *context = connection;
        *piece_length = 0;
        return MHD_YES;
    }
    struct MHD_Response *response = MHD_create_response_from_buffer(reply_length, reply, MHD_RESPMEM_PERSISTENT);
    MHD_add_response_header(response, "Content-Type", "application/json");
    const enum MHD_Result queued = MHD_queue_response(connection, MHD_HTTP_OK, response);
    MHD_destroy_response(response);
    return queued;
}

int main(int argument_count, char **arguments) {
    if (argument_count != 3)
        return 2;
    struct sockaddr_in address = {AF_INET, htons((uint16_t)strtoul(arguments[1], NULL, 10)),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    reply_length = strtoul(arguments[2], NULL, 10);
    reply = calloc(reply_length, 1);
    if (!reply || !MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD, 0, NULL, NULL, on_request, NULL, MHD_OPTION_SOCK_ADDR,
                                    &address, MHD_OPTION_END))
        return 1;
    return pause();
}
