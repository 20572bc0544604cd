#include "model/drift.h"

#include "base/ranking.h"
#include "catenc/drift.h"
#include "model/frequent.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>

enum { COMMON_LEVELS = MOST_RANKED, REPORTED_UNKNOWN_VALUES = 10 };
#define SMALLEST_SHARE 1e-4

typedef struct {
    uint8_t *bin_of_level;         /* from index -1, which is DICT_NONE */
    uint32_t first_bin, bin_count; /* the last two bins are for rare levels and for unknown values */
} drift_bins;

typedef struct drift {
    drift_bins *bins;
    size_t bin_count;
    double *fitted; /* the rows of each bin at fit */

    pthread_mutex_t lock; /* guards what follows */
    uint64_t rows;
    uint64_t *seen;
    feature_counts *counts;
    frequent_values *unknown_values;
} drift;

static double rows_of(const feature *self, uint32_t level) {
    return tally_statistics(&self->counts, level)[0];
}

/* Such a level counts through the rare group. */
static bool is_grouped(const feature *self, uint32_t level) {
    return level >= self->level_count && level != self->missing_level;
}

static bool assign_bins(drift_bins *bins, double *fitted, const feature *self, pool *memory) {
    ranking common = {.most = COMMON_LEVELS};
    const uint32_t size = tally_size(&self->counts);
    for (uint32_t level = 0; level < size; level++)
        if (rows_of(self, level) > 0 && !is_grouped(self, level))
            ranking_offer(&common, level, rows_of(self, level));
    const uint8_t rare = (uint8_t)common.count;
    bins->bin_count = rare + 2U;
    bins->bin_of_level = pool_alloc(memory, 1 + (size_t)size, 1);
    if (!bins->bin_of_level)
        return false;
    *bins->bin_of_level++ = rare + 1;
    memset(bins->bin_of_level, rare, size);
    for (uint8_t bin = 0; bin < rare; bin++)
        bins->bin_of_level[common.ids[bin]] = bin;
    for (uint32_t level = 0; level < size; level++) {
        if (is_grouped(self, level))
            bins->bin_of_level[level] = bins->bin_of_level[self->other_level];
        else
            fitted[bins->bin_of_level[level]] += rows_of(self, level);
    }
    return true;
}

bool drift_attach(catenc_model *model) {
    pool *memory = &model->memory;
    const size_t features = model->feature_count;
    drift *state = model->drift = pool_alloc(memory, 1, sizeof *state);
    if (!state)
        return false;
    *state = (drift){.bins = pool_alloc(memory, features, sizeof *state->bins),
                     .fitted = pool_alloc(memory, features * (COMMON_LEVELS + 2), sizeof *state->fitted),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .counts = pool_alloc(memory, features, sizeof *state->counts),
                     .unknown_values = pool_alloc(memory, features, sizeof *state->unknown_values)};
    if (!state->bins || !state->fitted || !state->counts || !state->unknown_values)
        return false;
    for (size_t i = 0; i < features; i++) {
        state->bins[i].first_bin = (uint32_t)state->bin_count;
        if (!assign_bins(&state->bins[i], state->fitted + state->bin_count, &model->features[i], memory))
            return false;
        state->bin_count += state->bins[i].bin_count;
    }
    state->seen = pool_alloc(memory, state->bin_count, sizeof *state->seen);
    return state->seen != NULL;
}

bool drift_log_start(drift_log *log, const catenc_model *model, pool *memory) {
    *log = (drift_log){model, pool_alloc(memory, model->drift->bin_count, sizeof *log->bin_counts), NULL, memory};
    return log->bin_counts != NULL;
}

void drift_log_levels(const drift_log *log, size_t feature_index, const uint32_t *levels, size_t count) {
    const drift_bins bins = log->model->drift->bins[feature_index];
    uint32_t *counts = log->bin_counts + bins.first_bin;
    uint8_t found[BATCH_ROWS];
    /* Two loops, so that no look-up waits for an increment. */
    for (size_t i = 0; i < count; i++)
        found[i] = (bins.bin_of_level - 1)[levels[i] + 1];
    for (size_t i = 0; i < count; i++)
        counts[found[i]]++;
}

bool drift_log_unknown(drift_log *log, size_t feature_index, catenc_text key) {
    if (!log->unknown_values &&
        !(log->unknown_values = pool_alloc(log->memory, log->model->feature_count, sizeof(frequent_values *))))
        return false;
    frequent_values **values = &log->unknown_values[feature_index];
    if (!*values) {
        if (!(*values = pool_resize(log->memory, NULL, 1, sizeof **values)))
            return false;
        memset(*values, 0, offsetof(frequent_values, counts)); /* the rest is long, and set before it is read */
    }
    frequent_add(*values, key);
    return true;
}

void drift_log_commit(const drift_log *log, uint64_t rows, const feature_counts *counts) {
    drift *state = log->model->drift;
    uint64_t *restrict seen = state->seen;
    pthread_mutex_lock(&state->lock);
    state->rows += rows;
    for (size_t bin = 0, end = state->bin_count; bin < end; bin++)
        seen[bin] += log->bin_counts[bin];
    for (size_t i = 0; i < log->model->feature_count; i++) {
        state->counts[i].unknown += counts[i].unknown;
        state->counts[i].missing += counts[i].missing;
        if (log->unknown_values && log->unknown_values[i])
            frequent_merge(&state->unknown_values[i], log->unknown_values[i]);
    }
    pthread_mutex_unlock(&state->lock);
}

static double stability_index(const uint64_t *seen, const double *fitted, size_t bins) {
    double seen_total = 0, fitted_total = 0, index = 0;
    for (size_t bin = 0; bin < bins; bin++) {
        seen_total += (double)seen[bin];
        fitted_total += fitted[bin];
    }
    for (size_t bin = 0; bin < bins; bin++) {
        const double p = fmax((double)seen[bin] / seen_total, SMALLEST_SHARE),
                     q = fmax(fitted[bin] / fitted_total, SMALLEST_SHARE);
        index += (p - q) * log(p / q);
    }
    return seen_total > 0 ? index : NAN;
}

bool catenc_drift_of_feature(catenc_feature_drift *out, const catenc_model *model, size_t index) {
    if (index >= model->feature_count)
        return false;
    drift *state = model->drift;
    const drift_bins *bins = &state->bins[index];
    pthread_mutex_lock(&state->lock);
    *out = (catenc_feature_drift){
        feature_name(&model->features[index].spec), state->counts[index].unknown, state->counts[index].missing,
        stability_index(state->seen + bins->first_bin, state->fitted + bins->first_bin, bins->bin_count)};
    pthread_mutex_unlock(&state->lock);
    return true;
}

void catenc_drift_report(catenc_buffer *out, const catenc_model *model) {
    drift *state = model->drift;
    pthread_mutex_lock(&state->lock);
    const uint64_t rows = state->rows;
    pthread_mutex_unlock(&state->lock);
    catenc_buffer_put(out, "\"rows\":");
    catenc_buffer_put_count(out, rows);
    catenc_buffer_put(out, ",\"features\":[");
    catenc_feature_drift figures;
    for (size_t i = 0; catenc_drift_of_feature(&figures, model, i); i++) {
        catenc_buffer_put(out, i ? ",{\"name\":" : "{\"name\":");
        catenc_json_put_text(out, figures.name);
        catenc_buffer_printf(out, ",\"unknown\":%" PRIu64 ",\"missing\":%" PRIu64 ",\"psi\":", figures.unknown,
                             figures.missing);
        catenc_json_put_number(out, figures.psi);
        catenc_buffer_put(out, ",\"top_unknown\":");
        pthread_mutex_lock(&state->lock);
        const frequent_values values = state->unknown_values[i];
        pthread_mutex_unlock(&state->lock);
        frequent_write(out, &values, REPORTED_UNKNOWN_VALUES);
        catenc_buffer_put(out, "}");
    }
    catenc_buffer_put(out, "]");
}
