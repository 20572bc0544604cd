/* The target, and the weighted statistics that each level keeps of it.
 *
 * A level's statistics are a few doubles: n, and then the sum for each class or, for a continuous target, the mean
 * and the squared deviations. Raw sums of squares would fail on targets near 1e9. */
#pragma once

#include "base/limits.h"
#include "model/vocabulary.h"

typedef enum { TARGET_BINARY, TARGET_CONTINUOUS, TARGET_MULTICLASS, TARGET_NONE } target_type;
extern const char *const target_type_names[];

typedef struct {
    target_type type;
    catenc_text column;
    /* Canonical texts. Binary: the positive class, then the negative one unless every other class is negative. */
    catenc_text classes[LIMIT_CLASSES];
    size_t class_count;
} target_spec;

/* The outputs that an encoder with a target has. */
static inline size_t target_outputs(const target_spec *target) {
    return target->type == TARGET_MULTICLASS ? target->class_count : 1;
}

static inline size_t statistics_size(const target_spec *target) {
    return target->type == TARGET_NONE ? 1 : target->type == TARGET_CONTINUOUS ? 3 : 1 + target_outputs(target);
}

/* Whether two canonical texts are one class; true is 1 and false is 0. */
bool is_same_class(catenc_text a, catenc_text b);

/* null, or the column, type, positive class and classes. */
void target_write(catenc_buffer *out, const target_spec *target);

/* What one record contributes. */
typedef struct {
    double weight;
    double value;    /* of a continuous target */
    uint32_t output; /* the class, or UINT32_MAX for the negative one */
    uint32_t fold;
} label;

static inline double label_value(const label *row, const target_spec *target, size_t output) {
    return target->type == TARGET_CONTINUOUS ? row->value : row->output == output;
}

void statistics_merge(double *into, const double *from, const target_spec *target);

static inline void statistics_add(double *into, const label *row, const target_spec *target) {
    if (target->type == TARGET_CONTINUOUS) {
        statistics_merge(into, (const double[]){row->weight, row->value, 0}, target);
        return;
    }
    into[0] += row->weight;
    if (target->type != TARGET_NONE) {
        /* No branch on the class, which cannot be predicted. */
        const bool counts = row->output != UINT32_MAX;
        into[1 + (counts ? row->output : 0)] += row->weight * counts;
    }
}

/* One output's view of the statistics. */
typedef struct {
    double n, sum, mean, squares;
} moments;

moments statistics_moments(const double *statistics, const target_spec *target, size_t output);

/* Levels with their statistics. */
typedef struct {
    vocabulary levels;
    double *statistics;
    size_t stride; /* doubles for each level */
    size_t capacity;
} tally;

static inline tally tally_new(pool *memory, size_t stride) {
    return (tally){.levels = vocabulary_new(memory), .stride = stride};
}

static inline double *tally_statistics(const tally *counts, uint32_t level) {
    return counts->statistics + level * counts->stride;
}

static inline catenc_text tally_key(const tally *counts, uint32_t level) {
    return dict_text(&counts->levels.keys, level);
}

static inline uint32_t tally_size(const tally *counts) {
    return counts->levels.keys.count;
}

/* Finds or adds a level by its exact key; DICT_NONE when memory runs out. */
uint32_t tally_add(tally *counts, catenc_text key);
bool tally_reserve(tally *counts, size_t levels);
void tally_clear(tally *counts);
