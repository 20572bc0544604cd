#include "admit.h"

#include "access.h"
#include "reply.h"

#include <microhttpd.h>
#include <stdio.h>

enum { MOST_SEGMENTS = 7 };

bool url_decode(char *text) {
    const size_t length = strchr(text, '%') ? MHD_http_unescape(text) : strlen(text);
    return catenc_text_valid_prefix((catenc_text){text, length}) == length;
}

/* The path is split before it is decoded, so that %2F cannot add a segment. */
typedef struct {
    const char *segments[MOST_SEGMENTS];
    size_t count;
} split_path;

static void split(split_path *out, char *path) {
    out->count = 0;
    for (char *next = *path == '/' ? path + 1 : NULL; next && out->count < MOST_SEGMENTS;) {
        char *segment = strsep(&next, "/");
        out->segments[out->count++] = url_decode(segment) ? segment : "?";
    }
    if (out->count > 1 && !*out->segments[out->count - 1])
        out->count--;
}

typedef struct {
    const char *name, *ref, *version, *item;
} path_values;

static bool matches(path_values *values, const char *pattern, const split_path *path) {
    *values = (path_values){0};
    for (size_t i = 0; i < path->count; i++) {
        const char *segment = path->segments[i];
        if (*pattern++ != '/')
            return false;
        if (*pattern == '{') {
            *(pattern[1] == 'n'   ? &values->name
              : pattern[1] == 'r' ? &values->ref
              : pattern[1] == 'v' ? &values->version
                                  : &values->item) = segment;
            pattern = strchr(pattern, '}') + 1;
            continue;
        }
        for (; *segment && *segment != '/' && *segment == *pattern; segment++)
            pattern++;
        if (*segment)
            return false;
    }
    return !*pattern && path->count > 0;
}

static catenc_status fail_unrouted(request *call, const split_path *path) {
    char allowed[32] = "";
    path_values values;
    for (const route *each = routes; each < routes + route_count; each++)
        if (matches(&values, each->path, path))
            (void)snprintf(allowed + strlen(allowed), sizeof allowed - strlen(allowed), "%s%s", *allowed ? ", " : "",
                           each->method);
    if (!*allowed)
        return CATENC_FAIL(&call->error, CATENC_NOT_FOUND, "There is no such route: /openapi.json lists them.");
    reply_add_header(call, "Allow", "%s", allowed);
    return CATENC_FAIL(&call->error, CATENC_METHOD_NOT_ALLOWED, "This route takes %s.", allowed);
}

static catenc_status read_path_values(request *call, const path_values *values) {
    const char *model = values->name ? values->name : values->ref;
    char versioned[3 * CATENC_NAME_SIZE];
    call->item = catenc_text_of(values->item ? values->item : "");
    if (!model)
        return CATENC_OK;
    call->ref_has_suffix = strchr(model, '@');
    if (values->name && call->ref_has_suffix)
        return CATENC_FAIL(&call->error, CATENC_INVALID_NAME,
                           "This route takes a model's name, without @ and a version.");
    if (values->version)
        (void)snprintf(versioned, sizeof versioned, "%.80s@%.80s", model, values->version);
    return catenc_ref_parse(&call->ref, catenc_text_of(values->version ? versioned : model), &call->error);
}

/* NULL past the last. */
static const char *parameter_of(const route *taken, size_t index) {
    size_t own = 0;
    while (taken->parameters[own])
        own++;
    if (index < own)
        return taken->parameters[index];
    return taken->takes_spec ? catenc_fit_key(index - own) : NULL;
}

static catenc_status check_parameter(request *call, const catenc_parameter *given) {
    if (request_parameter(call, given->name) != given->value)
        return CATENC_FAIL(&call->error, CATENC_INVALID_SPEC, "The query gives \"%.80s\" twice: write a list as a,b.",
                           given->name);
    for (size_t i = 0; parameter_of(call->route, i); i++)
        if (strcmp(parameter_of(call->route, i), given->name) == 0)
            return CATENC_OK;
    catenc_nearest nearest = {.typed = catenc_text_of(given->name)};
    for (size_t i = 0; parameter_of(call->route, i); i++)
        catenc_nearest_offer(&nearest, parameter_of(call->route, i));
    catenc_error_set(&call->error, "This route has no query parameter \"%.80s\"", given->name);
    catenc_error_append(&call->error, nearest.best ? ": the nearest is \"%s\"." : ", or any other.", nearest.best);
    return CATENC_INVALID_SPEC;
}

catenc_status admit_request(request *call, const char *method, char *path) {
    split_path segments;
    path_values values = {0};
    split(&segments, path);
    method = strcmp(method, "HEAD") == 0 ? "GET" : method;
    for (const route *each = routes; !call->route && each < routes + route_count; each++)
        if (strcmp(each->method, method) == 0 && matches(&values, each->path, &segments))
            call->route = each;
    CATENC_TRY(access_check(call, call->route ? call->route->access : ACCESS_READ));
    if (!call->route)
        return fail_unrouted(call, &segments);
    CATENC_TRY(read_path_values(call, &values));
    /* Probes and browsers add parameters of their own. */
    for (size_t i = 0; i < call->parameter_count && call->route->access != ACCESS_OPEN; i++)
        CATENC_TRY(check_parameter(call, &call->parameters[i]));
    return CATENC_OK;
}
