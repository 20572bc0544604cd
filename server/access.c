#include "access.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <nettle/memops.h>
#include <nettle/sha2.h>
#include <strings.h>

bool access_key_from(access_key *out, const char *text) {
    struct sha256_ctx context;
    text += strspn(text, " \t\r\n");
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    sha256_init(&context);
    sha256_update(&context, length, (const uint8_t *)text);
    sha256_digest(&context, sizeof out->digest, out->digest);
    out->set = length > 0;
    return out->set;
}

static bool matches(const access_key *sent, const access_key *known) {
    return memeql_sec(sent->digest, known->digest, sizeof sent->digest) && sent->set && known->set;
}

static bool is_loopback_host(const char *host) {
    char name[INET_ADDRSTRLEN] = "";
    struct in_addr address;
    const size_t length = *host == '[' ? strcspn(host, "]") + 1 : strcspn(host, ":");
    if (length >= sizeof name || length > strlen(host))
        return false;
    memcpy(name, host, length);
    return strcmp(name, "127.0.0.1") == 0 || strcasecmp(name, "localhost") == 0 || strcmp(name, "[::1]") == 0 ||
           (inet_pton(AF_INET, name, &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

/* Without a key, any web page that the user visits could post to this server, or reach it by rebinding its own name. */
static catenc_status check_site(request *call) {
    const char *host = call->headers[HEADER_HOST], *origin = call->headers[HEADER_ORIGIN];
    const char *scheme_end = origin ? strstr(origin, "://") : NULL;
    if (call->app->on_loopback && host && !is_loopback_host(host))
        return CATENC_FAIL(&call->error, CATENC_FORBIDDEN,
                           "The Host header must be localhost or a loopback address, unless CATENC_API_KEY is set.");
    if (origin && (!scheme_end || !host || strcasecmp(scheme_end + 3, host) != 0))
        return CATENC_FAIL(&call->error, CATENC_FORBIDDEN,
                           "Requests with another site's Origin are refused, unless CATENC_API_KEY is set.");
    return CATENC_OK;
}

static catenc_status check_key(request *call, route_access needed) {
    const config *settings = &call->app->settings;
    const char *header = call->headers[HEADER_AUTHORIZATION];
    access_key sent;
    access_key_from(&sent, header && strncasecmp(header, "Bearer ", 7) == 0 ? header + 7 : "");
    const bool may_write = matches(&sent, &settings->api_key), may_read = matches(&sent, &settings->read_key);
    if (!may_write && !may_read)
        return CATENC_FAIL(&call->error, CATENC_UNAUTHORIZED,
                           "Send the right key in the header \"Authorization: Bearer KEY\".");
    if (!may_write && needed == ACCESS_WRITE)
        return CATENC_FAIL(&call->error, CATENC_FORBIDDEN, "The read key cannot change anything: use CATENC_API_KEY.");
    return CATENC_OK;
}

catenc_status access_check(request *call, route_access needed) {
    const config *settings = &call->app->settings;
    if (!settings->api_key.set && !settings->read_key.set)
        CATENC_TRY(check_site(call));
    else if (needed != ACCESS_OPEN)
        CATENC_TRY(check_key(call, needed));
    if (needed == ACCESS_WRITE && settings->read_only)
        return CATENC_FAIL(&call->error, CATENC_READ_ONLY,
                           "This server is a read-only replica: send writes to a writer.");
    return CATENC_OK;
}
