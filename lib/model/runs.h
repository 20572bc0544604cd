/* A feature's outputs for one record, as runs of equal numbers. What no run covers is zero, so a row costs what its
 * non-zeros cost, and no table of K rows of K numbers is ever built. */
#pragma once

#include "base/pool.h"

typedef struct {
    uint32_t start, count;
    double value; /* NaN for null */
} run;

/* Start from {.memory = a_pool}. A failure is sticky. */
typedef struct {
    pool *memory;
    run *items;
    size_t count, capacity;
    bool failed;
} run_list;

/* Adds `count` runs for the caller to fill, or returns NULL. */
static inline run *runs_extend(run_list *runs, size_t count) {
    if (!POOL_RESERVE(runs->memory, runs->items, runs->capacity, runs->count + count)) {
        runs->failed = true;
        return NULL;
    }
    runs->count += count;
    return runs->items + runs->count - count;
}

static inline void runs_add(run_list *runs, size_t start, size_t count, double value) {
    run *added = count > 0 ? runs_extend(runs, 1) : NULL;
    if (added)
        *added = (run){(uint32_t)start, (uint32_t)count, value};
}

/* A reply's doubles follow a head of any length. */
typedef double unaligned_double __attribute__((aligned(1), may_alias));

static inline void runs_expand(unaligned_double *row, size_t width, const run *runs, size_t count) {
    if (width == 1) {
        *row = count ? runs->value : 0;
        return;
    }
    memset(row, 0, width * sizeof *row);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < runs[i].count; j++)
            row[runs[i].start + j] = runs[i].value;
}
