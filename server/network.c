#include "network.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    union {
        struct sockaddr any;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    };
    socklen_t length;
} address;

static catenc_status resolve(address *out, const config *settings, catenc_error *error) {
    char port[8];
    struct addrinfo *found = NULL;
    (void)snprintf(port, sizeof port, "%u", (unsigned)settings->port);
    const char *host = strcmp(settings->host, "localhost") == 0 ? "127.0.0.1" : settings->host;
    const int result = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (result != 0)
        return CATENC_FAIL(error, CATENC_INVALID_SPEC, "--host \"%s\" is no address: %s.", settings->host,
                           gai_strerror(result));
    out->length = found->ai_addrlen;
    memcpy(out, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return CATENC_OK;
}

static bool is_loopback(const address *own) {
    return own->any.sa_family == AF_INET ? ntohl(own->four.sin_addr.s_addr) >> 24 == 127
                                         : IN6_IS_ADDR_LOOPBACK(&own->six.sin6_addr);
}

catenc_status network_listen(listener *out, const config *settings, catenc_error *error) {
    address own;
    CATENC_TRY(resolve(&own, settings, error));
    out->on_loopback = is_loopback(&own);
    if (!out->on_loopback && !settings->api_key.set && !settings->read_key.set && !settings->no_auth)
        return CATENC_FAIL(error, CATENC_INVALID_SPEC,
                           "Refusing to listen on %s without a key: set CATENC_API_KEY, or pass --no-auth if something "
                           "in front checks access.",
                           settings->host);
    out->socket = socket(own.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (out->socket < 0 || setsockopt(out->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(out->socket, &own.any, own.length) != 0 || listen(out->socket, SOMAXCONN) != 0 ||
        getsockname(out->socket, &own.any, &own.length) != 0)
        return CATENC_FAIL(error, CATENC_INTERNAL, "Cannot listen on %s port %u: %s. Choose another --host or --port.",
                           settings->host, (unsigned)settings->port, strerror(errno));
    (void)snprintf(out->url, sizeof out->url, strchr(settings->host, ':') ? "http://[%.80s]:%u" : "http://%.80s:%u",
                   settings->host,
                   (unsigned)ntohs(own.any.sa_family == AF_INET ? own.four.sin_port : own.six.sin6_port));
    return CATENC_OK;
}

catenc_status network_check_ready(const config *settings, catenc_error *error) {
    static const char question[] = "GET /readyz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n",
                      yes[] = "HTTP/1.1 200";
    const struct timeval patience = {.tv_sec = 3};
    char answer[sizeof yes] = "";
    address own;
    CATENC_TRY(resolve(&own, settings, error));
    /* Linux takes a connection to 0.0.0.0 or :: as one to loopback. */
    const int connection = socket(own.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const bool answered = connection >= 0 &&
                          setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0 &&
                          setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
                          connect(connection, &own.any, own.length) == 0 &&
                          send(connection, question, sizeof question - 1, MSG_NOSIGNAL) > 0 &&
                          recv(connection, answer, sizeof answer - 1, MSG_WAITALL) > 0;
    if (connection >= 0)
        close(connection);
    if (!answered || strcmp(answer, yes) != 0)
        return CATENC_FAIL(error, CATENC_BUSY, "No server is ready on %s port %u.", settings->host,
                           (unsigned)settings->port);
    return CATENC_OK;
}
