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

static inline void runs_add(run_list *runs, size_t start, size_t count, double value) {
    if (count == 0)
        return;
    if (POOL_RESERVE(runs->memory, runs->items, runs->capacity, runs->count + 1))
        runs->items[runs->count++] = (run){(uint32_t)start, (uint32_t)count, value};
    else
        runs->failed = true;
}

static inline void runs_expand(double *row, size_t width, const run *runs, size_t count) {
    memset(row, 0, width * sizeof *row);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < runs[i].count; j++)
            row[runs[i].start + j] = runs[i].value;
}
