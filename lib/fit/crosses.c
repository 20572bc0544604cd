#include "fit/crosses.h"

#include "base/ranking.h"
#include "fit/order.h"

#include <math.h>

/* A pair can have as many levels as there are rows, so this bounds the memory that crosses take. */
enum { MOST_ROWS_FOR_CROSSES = 200000 };

size_t crosses_propose(uint32_t *out, const choice *choices, size_t count, uint64_t rows) {
    ranking best = {.most = MOST_CROSSED_COLUMNS};
    for (uint32_t i = 0; i < count && rows <= MOST_ROWS_FOR_CROSSES; i++)
        if (choices[i].may_cross)
            ranking_offer(&best, i, choices[i].evidence.explained);
    memcpy(out, best.ids, best.count * sizeof *out);
    ids_sort(out, best.count);
    return best.count;
}

bool cross_is_worth_keeping(const column_evidence *pair, const column_evidence *first, const column_evidence *second) {
    const double margin = 0.01 + 3 * pair->explained / fmax(pair->level_score, 1);
    /* Independent columns explain the sum of their shares without any interaction; related ones overlap. */
    const bool related = pair->collisions > 1.5 * first->collisions * second->collisions;
    const double expected = related ? fmax(first->explained, second->explained) : first->explained + second->explained;
    return pair->explained > expected + margin;
}
