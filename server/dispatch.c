#include "dispatch.h"

#include "access.h"

#include <microhttpd.h>
#include <stdio.h>

/* About a millisecond of work each: the most that a thread's other connections should have to wait. */
enum { INLINE_BODY_BYTES = 250 << 10, INLINE_REPLY_BYTES = 1 << 20, MOST_SEGMENTS = 7 };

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
    request_add_header(call, "Allow", "%s", allowed);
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

static catenc_status check_parameter(request *call, const catenc_parameter *given) {
    const route *taken = call->route;
    size_t own = 0;
    while (taken->parameters[own])
        own++;
    if (request_parameter(call, given->name) != given->value)
        return CATENC_FAIL(&call->error, CATENC_INVALID_SPEC, "The query gives \"%.80s\" twice: write a list as a,b.",
                           given->name);
    catenc_nearest nearest = {.typed = catenc_text_of(given->name)};
    for (int pass = 0; pass < 2; pass++) {
        const char *name = NULL;
        for (size_t i = 0; (name = i < own             ? taken->parameters[i]
                                   : taken->takes_spec ? catenc_fit_key(i - own)
                                                       : NULL);
             i++) {
            if (strcmp(name, given->name) == 0)
                return CATENC_OK;
            if (pass == 1)
                catenc_nearest_offer(&nearest, name);
        }
    }
    catenc_error_set(&call->error, "This route has no query parameter \"%.80s\"", given->name);
    catenc_error_append(&call->error, nearest.best ? ": the nearest is \"%s\"." : ", or any other.", nearest.best);
    return CATENC_INVALID_SPEC;
}

catenc_status dispatch_admit(request *call, const char *method, char *path) {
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

bool dispatch_is_large(const request *call) {
    return call->received > INLINE_BODY_BYTES || call->headers[HEADER_CONTENT_ENCODING] || call->outgrew_inline_reply;
}

bool dispatch_may_run_inline(const request *call) {
    return call->route->work == RUNS_INLINE && !dispatch_is_large(call);
}

void dispatch_run(request *call) {
    /* --max-body bounds what records cause, and must not take the probes or the console away. */
    const uint64_t limit = call->route->access == ACCESS_OPEN || call->received == 0 ? 0 : call->app->settings.max_body;
    const bool is_capped = !call->may_wait && (limit == 0 || limit > INLINE_REPLY_BYTES);
    call->reply.limit = is_capped ? INLINE_REPLY_BYTES : limit;
    call->status = MHD_HTTP_OK;
    call->content_type = "application/json";
    call->outcome = call->route->handle(call);
    if (call->outcome == CATENC_OK)
        call->outcome = catenc_buffer_finish(&call->reply, &call->error);
    if (is_capped && call->outcome == CATENC_TOO_LARGE) {
        call->outgrew_inline_reply = true;
        call->outcome = CATENC_WOULD_BLOCK;
    }
    if (call->outcome != CATENC_OK) {
        catenc_buffer_free(&call->reply);
        call->reply_header_count = 0;
    }
    catenc_reader_free(call->reader);
    catenc_model_free(call->made);
    catenc_store_release(call->app->store, call->loaded);
    catenc_buffer_free(&call->scratch);
    call->reader = NULL;
    call->made = NULL;
    call->loaded = NULL;
    if (call->outcome != CATENC_WOULD_BLOCK)
        catenc_buffer_free(&call->body);
}
