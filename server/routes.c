#include "routes.h"

#include "handlers.h"

static const char *const none[] = {NULL};
static const char *const reading[] = {"decimal", NULL};
static const char *const writing[] = {"new_version", NULL};
static const char *const fitting[] = {"decimal", "new_version", NULL};
static const char *const transforming[] = {"decimal", "format", "dtype", NULL};
static const char *const fitting_and_transforming[] = {"decimal", "new_version", "format", "dtype", NULL};
static const char *const paging[] = {"feature", "offset", "limit", NULL};

/* Searched in order, so the busiest come first. */
const route routes[] = {
    {"POST", "/v1/models/{ref}/transform", handle_transform, ACCESS_READ, RUNS_INLINE, transforming, false},
    {"POST", "/v2/models/{ref}/infer", handle_infer, ACCESS_READ, RUNS_INLINE, none, false},
    {"POST", "/v2/models/{name}/versions/{version}/infer", handle_infer, ACCESS_READ, RUNS_INLINE, none, false},
    {"POST", "/invocations", handle_invocations, ACCESS_READ, RUNS_INLINE, reading, false},

    {"POST", "/v1/models/{name}/fit", handle_fit, ACCESS_WRITE, RUNS_FITTING, fitting, true},
    {"POST", "/v1/models/{name}/fit_transform", handle_fit_transform, ACCESS_WRITE, RUNS_FITTING,
     fitting_and_transforming, true},
    {"POST", "/v1/models/{ref}/partial_fit", handle_partial_fit, ACCESS_WRITE, RUNS_FITTING, reading, true},
    {"POST", "/v1/models/{name}/merge", handle_merge, ACCESS_WRITE, RUNS_FITTING, writing, false},
    {"POST", "/v1/models/{name}/import", handle_import, ACCESS_WRITE, RUNS_FITTING, writing, false},
    {"POST", "/v1/suggest", handle_suggest, ACCESS_READ, RUNS_FITTING, reading, true},
    {"POST", "/v1/models/{ref}/inverse_transform", handle_inverse_transform, ACCESS_READ, RUNS_READING, none, false},

    {"GET", "/v1/models", handle_list, ACCESS_READ, RUNS_READING, none, false},
    {"GET", "/v1/models/{ref}", handle_describe, ACCESS_READ, RUNS_READING, none, false},
    {"DELETE", "/v1/models/{ref}", handle_delete, ACCESS_WRITE, RUNS_FITTING, none, false},
    {"GET", "/v1/models/{name}/versions", handle_versions, ACCESS_READ, RUNS_READING, none, false},
    {"GET", "/v1/models/{ref}/levels", handle_levels, ACCESS_READ, RUNS_READING, paging, false},
    {"GET", "/v1/models/{ref}/drift", handle_drift, ACCESS_READ, RUNS_READING, none, false},
    {"GET", "/v1/models/{ref}/export", handle_export, ACCESS_READ, RUNS_READING, none, false},
    {"PUT", "/v1/models/{name}/aliases/{alias}", handle_set_alias, ACCESS_WRITE, RUNS_FITTING, none, false},
    {"DELETE", "/v1/models/{name}/aliases/{alias}", handle_delete_alias, ACCESS_WRITE, RUNS_FITTING, none, false},
    {"GET", "/v1/encoders", handle_encoders, ACCESS_READ, RUNS_INLINE, none, false},

    {"GET", "/v2", handle_server_metadata, ACCESS_READ, RUNS_INLINE, none, false},
    {"GET", "/v2/health/live", handle_live, ACCESS_OPEN, RUNS_INLINE, none, false},
    {"GET", "/v2/health/ready", handle_ready, ACCESS_OPEN, RUNS_INLINE, none, false},
    {"GET", "/v2/models/{ref}", handle_model_metadata, ACCESS_READ, RUNS_READING, none, false},
    {"GET", "/v2/models/{name}/versions/{version}", handle_model_metadata, ACCESS_READ, RUNS_READING, none, false},
    {"GET", "/v2/models/{ref}/ready", handle_model_ready, ACCESS_READ, RUNS_INLINE, none, false},
    {"GET", "/v2/models/{name}/versions/{version}/ready", handle_model_ready, ACCESS_READ, RUNS_INLINE, none, false},

    {"GET", "/healthz", handle_live, ACCESS_OPEN, RUNS_INLINE, none, false},
    {"GET", "/readyz", handle_ready, ACCESS_OPEN, RUNS_INLINE, none, false},
    {"GET", "/ping", handle_ready, ACCESS_OPEN, RUNS_INLINE, none, false},
    {"POST", "/ping", handle_ready, ACCESS_OPEN, RUNS_INLINE, none, false},
    {"GET", "/metrics", handle_metrics, ACCESS_READ, RUNS_INLINE, none, false},
    {"GET", "/openapi.json", handle_openapi, ACCESS_OPEN, RUNS_INLINE, none, false},
    {"GET", "/", handle_console_page, ACCESS_OPEN, RUNS_INLINE, none, false},
    {"GET", "/console/{file}", handle_console_file, ACCESS_OPEN, RUNS_INLINE, none, false},
};

const size_t route_count = CATENC_COUNT(routes);
_Static_assert(CATENC_COUNT(routes) <= MOST_ROUTES, "the metrics have a row for each route");
