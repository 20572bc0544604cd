/* The order of a feature's levels, and its rare group. */
#include "fit/build.h"
#include "fit/order.h"

typedef struct {
    feature *self;
    const tally *counts;
    const target_spec *target;
    bool as_numbers;
    uint32_t *ids; /* the ordinary levels that are not placed yet: first those to keep, then the rare ones */
    size_t count, kept;
    uint32_t *place; /* of each of `counts`' levels in the feature; DICT_NONE until it has one */
} arrangement;

static double rows_of(const arrangement *job, uint32_t id) {
    return tally_statistics(job->counts, id)[0];
}

static bool place_level(arrangement *job, uint32_t id) {
    tally *placed = &job->self->counts;
    if (job->place[id] != DICT_NONE)
        return true;
    job->place[id] = tally_add(placed, tally_key(job->counts, id));
    if (job->place[id] != DICT_NONE)
        memcpy(tally_statistics(placed, job->place[id]), tally_statistics(job->counts, id),
               placed->stride * sizeof(double));
    return job->place[id] != DICT_NONE;
}

static bool place_range(arrangement *job, size_t from, size_t to) {
    for (size_t i = from; i < to; i++)
        if (!place_level(job, job->ids[i]))
            return false;
    return true;
}

static bool place_base_codes(size_t *ordinary, arrangement *job, const feature *base) {
    for (uint32_t code = 0; base && code < base->level_count; code++) {
        const catenc_text key = tally_key(&base->counts, code);
        *ordinary += is_ordinary_key(key);
        if (code == base->other_level ? tally_add(&job->self->counts, key) == DICT_NONE
                                      : !place_level(job, dict_find(&job->counts->levels.keys, key)))
            return false;
    }
    return true;
}

/* Moves the rare levels behind the others. A declared level that the fit never saw keeps its place. */
static bool split_off_rare(arrangement *job, size_t already_kept) {
    const option_value *min_count = &job->self->spec.options[SHARED_MIN_COUNT],
                       *max_levels = &job->self->spec.options[SHARED_MAX_LEVELS];
    job->kept = job->count;
    if (!min_count->set && !max_levels->set)
        return true;
    if (!keys_sort(job->ids, job->count, &job->counts->levels.keys, job->as_numbers, job->counts))
        return false;
    job->kept = 0;
    for (size_t i = 0; i < job->count; i++) {
        const uint32_t id = job->ids[i];
        const bool has_room = !max_levels->set || (double)(already_kept + i) < max_levels->number;
        if (rows_of(job, id) == 0 || (has_room && rows_of(job, id) >= min_count->number)) {
            job->ids[i] = job->ids[job->kept];
            job->ids[job->kept++] = id;
        }
    }
    return true;
}

static bool put_in_order(const arrangement *job, uint32_t *ids, size_t count) {
    const feature_spec *spec = &job->self->spec;
    const int order = spec->options[SHARED_ORDER].choice;
    /* Declared levels were counted in their stated order, and any others as they appeared. */
    if (order == ORDER_APPEARANCE || (spec->declared_count > 0 && !spec->encoder->maps_levels)) {
        ids_sort(ids, count);
        return true;
    }
    return keys_sort(ids, count, &job->counts->levels.keys, job->as_numbers,
                     order == ORDER_FREQUENCY ? job->counts : NULL);
}

static bool group_rare(const arrangement *job) {
    tally *placed = &job->self->counts;
    const uint32_t other = job->kept < job->count ? tally_add(placed, OTHER_KEY) : 0;
    for (size_t i = job->kept; other != DICT_NONE && i < job->count; i++)
        statistics_merge(tally_statistics(placed, other), tally_statistics(job->counts, job->ids[i]), job->target);
    return other != DICT_NONE;
}

/* merge needs the order of appearance, which the rare group has broken up. */
static bool keep_arrival(const arrangement *job) {
    feature *self = job->self;
    const uint32_t other = dict_find(&self->counts.levels.keys, OTHER_KEY);
    if (other == DICT_NONE || self->spec.options[SHARED_ORDER].choice != ORDER_APPEARANCE)
        return true;
    self->arrival = pool_alloc(self->counts.levels.keys.memory, tally_size(&self->counts), sizeof *self->arrival);
    for (uint32_t id = 0; self->arrival && id < tally_size(&self->counts); id++)
        self->arrival[id] = id < tally_size(job->counts) ? job->place[id] : other;
    return self->arrival != NULL;
}

static bool arrange(arrangement *job, const feature *base) {
    feature *self = job->self;
    const uint32_t size = tally_size(job->counts), missing = dict_find(&job->counts->levels.keys, MISSING_KEY);
    size_t already_kept = 0;
    memset(job->place, 0xFF, size * sizeof *job->place);
    if (!tally_reserve(&self->counts, (size_t)size + 1) || !place_base_codes(&already_kept, job, base))
        return false;
    for (uint32_t id = 0; id < size; id++)
        if (id != missing && job->place[id] == DICT_NONE)
            job->ids[job->count++] = id;
    if (!split_off_rare(job, already_kept) || !put_in_order(job, job->ids, job->kept) ||
        !put_in_order(job, job->ids + job->kept, job->count - job->kept) || !place_range(job, 0, job->kept) ||
        !group_rare(job))
        return false;
    if (missing != DICT_NONE && self->spec.options[SHARED_MISSING].choice == MISSING_LEVEL &&
        !place_level(job, missing))
        return false;
    self->level_count = tally_size(&self->counts);
    return place_range(job, job->kept, job->count) && (missing == DICT_NONE || place_level(job, missing)) &&
           keep_arrival(job);
}

catenc_status feature_arrange(feature *self, const target_spec *target, const tally *counts, const feature *base,
                              catenc_error *error) {
    pool memory = {.metered = true};
    arrangement job = {.self = self,
                       .counts = counts,
                       .target = target,
                       .as_numbers = keys_are_numbers(&counts->levels.keys),
                       .ids = pool_alloc(&memory, tally_size(counts), sizeof *job.ids),
                       .place = pool_alloc(&memory, tally_size(counts), sizeof *job.place)};
    const bool arranged = job.ids && job.place && arrange(&job, base);
    pool_clear(&memory);
    TRY_MEMORY(arranged, error);
    return CATENC_OK;
}
