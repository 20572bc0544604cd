/* The few highest of many scores, best first; of equal ones, the earliest. Start from {.most = n}. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MOST_RANKED = 50 };

typedef struct {
    size_t most, count;
    uint32_t ids[MOST_RANKED + 1];
    double scores[MOST_RANKED + 1];
} ranking;

static inline void ranking_offer(ranking *best, uint32_t id, double score) {
    size_t rank = best->count < best->most ? best->count++ : best->most;
    for (; rank > 0 && best->scores[rank - 1] < score; rank--) {
        best->ids[rank] = best->ids[rank - 1];
        best->scores[rank] = best->scores[rank - 1];
    }
    best->ids[rank] = id;
    best->scores[rank] = score;
}
