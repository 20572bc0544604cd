#include "metrics.h"

#include "catenc/drift.h"
#include "catenc/memory.h"
#include "errors.h"
#include "jobs.h"
#include "routes.h"
#include "watchdog.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>

enum { MOST_MODEL_LABELS = 100, MOST_DRIFT_VERSIONS = 20, MOST_DRIFT_FEATURES = 500 };

static const double latency_bounds[] = {0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 60};
enum { LATENCY_BUCKETS = CATENC_COUNT(latency_bounds) + 1, CREATED = CATENC_STATUS_COUNT, NO_CONTENT, OUTCOMES };

/* The last is for requests that match no route. */
static struct route_counters {
    atomic_uint_least64_t outcomes[OUTCOMES], latencies[LATENCY_BUCKETS], nanoseconds;
} by_route[MOST_ROUTES + 1];

enum { ROWS, UNKNOWN, MISSING, MODEL_FIGURES };

/* Names are only ever added, so readers need no lock. The first is for every model that finds no room. */
static struct model_counters {
    char name[CATENC_NAME_SIZE];
    atomic_uint_least64_t figures[MODEL_FIGURES];
} by_model[MOST_MODEL_LABELS + 1] = {{.name = "_other"}};
static atomic_size_t model_count = 1;
static pthread_mutex_t adding_model = PTHREAD_MUTEX_INITIALIZER;

static void add(atomic_uint_least64_t *counter, uint64_t amount) {
    if (amount)
        atomic_fetch_add_explicit(counter, amount, memory_order_relaxed);
}

void metrics_count_request(const request *call, double seconds) {
    struct route_counters *counters = &by_route[call->route ? call->route - routes : MOST_ROUTES];
    size_t bucket = 0;
    while (bucket < CATENC_COUNT(latency_bounds) && seconds > latency_bounds[bucket])
        bucket++;
    add(&counters->outcomes[call->status == 201 ? CREATED : call->status == 204 ? NO_CONTENT : (int)call->outcome], 1);
    add(&counters->latencies[bucket], 1);
    add(&counters->nanoseconds, (uint64_t)(seconds * 1e9));
}

static size_t find_model(const char *name) {
    size_t slot = model_count - 1;
    while (slot > 0 && strcmp(by_model[slot].name, name) != 0)
        slot--;
    return slot;
}

void metrics_count_rows(const char *model, const catenc_output *output) {
    size_t slot = find_model(model);
    if (slot == 0 && model_count <= MOST_MODEL_LABELS) {
        pthread_mutex_lock(&adding_model);
        if ((slot = find_model(model)) == 0 && model_count <= MOST_MODEL_LABELS) {
            memcpy(by_model[slot = model_count].name, model, strlen(model));
            model_count++;
        }
        pthread_mutex_unlock(&adding_model);
    }
    add(&by_model[slot].figures[ROWS], output->rows);
    add(&by_model[slot].figures[UNKNOWN], output->unknown);
    add(&by_model[slot].figures[MISSING], output->missing);
}

typedef struct {
    const char *name, *help;
} family;

/* Prometheus names tell their type. */
static void declare(catenc_buffer *out, family metric) {
    const char *type = strstr(metric.name, "_total")     ? "counter"
                       : strstr(metric.name, "_seconds") ? "histogram"
                                                         : "gauge";
    catenc_buffer_printf(out, "# HELP catenc_%s %s\n# TYPE catenc_%s %s\n", metric.name, metric.help, metric.name,
                         type);
}

static void write_single(catenc_buffer *out, family metric, uint64_t value) {
    declare(out, metric);
    catenc_buffer_printf(out, "catenc_%s %" PRIu64 "\n", metric.name, value);
}

static void begin_route_sample(catenc_buffer *out, const char *name, size_t index) {
    catenc_buffer_printf(out, "catenc_%s{method=\"%s\",route=\"%s\"", name,
                         index < route_count ? routes[index].method : "any",
                         index < route_count ? routes[index].path : "unmatched");
}

static void write_requests(catenc_buffer *out) {
    declare(out, (family){"requests_total", "Requests answered."});
    for (size_t i = 0; i <= MOST_ROUTES; i++) {
        for (int outcome = 0; outcome < OUTCOMES; outcome++) {
            const uint64_t count = by_route[i].outcomes[outcome];
            const catenc_status status = outcome < CREATED ? (catenc_status)outcome : CATENC_OK;
            if (count == 0)
                continue;
            begin_route_sample(out, "requests_total", i);
            catenc_buffer_printf(out, ",status=\"%u\",code=\"%s\"} %" PRIu64 "\n",
                                 outcome == CREATED      ? 201
                                 : outcome == NO_CONTENT ? 204
                                                         : error_http_status(status),
                                 error_code(status), count);
        }
    }
}

static void write_latencies(catenc_buffer *out) {
    declare(out, (family){"request_duration_seconds", "Time from a request's headers to its reply being ready."});
    for (size_t i = 0; i <= MOST_ROUTES; i++) {
        uint64_t count = 0;
        if (by_route[i].nanoseconds == 0)
            continue;
        for (size_t bucket = 0; bucket < LATENCY_BUCKETS; bucket++) {
            count += by_route[i].latencies[bucket];
            begin_route_sample(out, "request_duration_seconds_bucket", i);
            if (bucket < CATENC_COUNT(latency_bounds))
                catenc_buffer_printf(out, ",le=\"%g\"} %" PRIu64 "\n", latency_bounds[bucket], count);
            else
                catenc_buffer_printf(out, ",le=\"+Inf\"} %" PRIu64 "\n", count);
        }
        begin_route_sample(out, "request_duration_seconds_sum", i);
        catenc_buffer_printf(out, "} %.9f\n", (double)by_route[i].nanoseconds * 1e-9);
        begin_route_sample(out, "request_duration_seconds_count", i);
        catenc_buffer_printf(out, "} %" PRIu64 "\n", count);
    }
}

static void write_models(catenc_buffer *out) {
    static const family families[MODEL_FIGURES] = {{"rows_total", "Records transformed."},
                                                   {"unknown_values_total", "Values that the model's fit never saw."},
                                                   {"missing_values_total", "Values that were missing."}};
    for (size_t figure = 0; figure < MODEL_FIGURES; figure++) {
        declare(out, families[figure]);
        for (size_t slot = by_model[0].figures[ROWS] ? 0 : 1; slot < model_count; slot++)
            catenc_buffer_printf(out, "catenc_%s{model=\"%s\"} %" PRIu64 "\n", families[figure].name,
                                 by_model[slot].name, (uint64_t)by_model[slot].figures[figure]);
    }
}

static void write_drift_sample(catenc_buffer *out, const char *name, const catenc_version *version, catenc_text feature,
                               double value) {
    catenc_buffer_printf(out, "catenc_%s{model=\"%s\",version=\"%" PRIu64 "\",feature=\"", name, version->name,
                         version->number);
    for (const char *at = feature.data; at < feature.data + feature.length; at++) {
        catenc_buffer_put(out, strchr("\\\"\n", *at) ? "\\" : "");
        catenc_buffer_write(out, *at == '\n' ? "n" : at, 1);
    }
    catenc_buffer_put(out, "\"} ");
    catenc_json_put_number(out, value);
    catenc_buffer_put(out, "\n");
}

static void write_drift(catenc_buffer *out, catenc_store *store) {
    static const family families[] = {
        {"drift_unknown_total", "Unknown values of a feature since its version was loaded."},
        {"drift_missing_total", "Missing values of a feature since its version was loaded."},
        {"drift_psi", "Population stability index of a feature against its fit."}};
    const catenc_loaded *loaded[MOST_DRIFT_VERSIONS];
    const size_t count = catenc_store_acquire_loaded(loaded, MOST_DRIFT_VERSIONS, store);
    for (size_t figure = 0; figure < CATENC_COUNT(families); figure++) {
        catenc_feature_drift drift;
        declare(out, families[figure]);
        for (size_t i = 0, written = 0; i < count; i++) {
            for (size_t index = 0;
                 written < MOST_DRIFT_FEATURES && catenc_drift_of_feature(&drift, loaded[i]->model, index);
                 index++, written++) {
                const double values[] = {(double)drift.unknown, (double)drift.missing, drift.psi};
                if (!isnan(values[figure]))
                    write_drift_sample(out, families[figure].name, &loaded[i]->version, drift.name, values[figure]);
            }
        }
    }
    for (size_t i = 0; i < count; i++)
        catenc_store_release(store, loaded[i]);
}

static void write_jobs(catenc_buffer *out) {
    static const family families[] = {{"jobs_queued", "Jobs that wait for a thread."},
                                      {"jobs_running", "Jobs that are running."}};
    for (size_t figure = 0; figure < CATENC_COUNT(families); figure++) {
        declare(out, families[figure]);
        for (size_t i = 0; i < LANE_COUNT; i++) {
            const lane_figures lane = jobs_figures(i);
            catenc_buffer_printf(out, "catenc_%s{lane=\"%s\"} %zu\n", families[figure].name, lane.lane,
                                 figure ? lane.running : lane.queued);
        }
    }
}

void metrics_write(catenc_buffer *out, const service *app) {
    const catenc_cache_figures cache = catenc_store_cache_figures(app->store);
    write_requests(out);
    write_latencies(out);
    write_models(out);
    write_drift(out, app->store);
    write_jobs(out);
    write_single(out, (family){"cache_models", "Versions in memory."}, cache.models);
    write_single(out, (family){"cache_bytes", "Memory of the versions in memory."}, cache.bytes);
    write_single(out, (family){"cache_hits_total", "Uses of a version that was in memory."}, cache.hits);
    write_single(out, (family){"cache_loads_total", "Versions read from the data folder."}, cache.loads);
    write_single(out, (family){"cache_evictions_total", "Versions dropped to make room."}, cache.evictions);
    write_single(out, (family){"memory_used_bytes", "Memory that counts against the limit."}, catenc_memory_used());
    write_single(out, (family){"memory_limit_bytes", "The value of --max-memory."}, app->settings.max_memory);
    write_single(out, (family){"connections", "Open connections."}, watchdog_connections());
}
