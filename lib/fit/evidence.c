#include "fit/evidence.h"

#include "base/decimal.h"
#include "fit/order.h"

#include <math.h>

/* Over the levels, and then over the outputs of the target. */
typedef struct {
    double total, within, line; /* squared deviations: all, within levels, and along the best straight line */
    double jumps;               /* squared differences between neighbours, each scaled to one row's variance */
    double kurtosis;            /* the largest excess of an output */
    double rows, count_squares, count_inverses, jump_weights;
} variance_sums;

static const target_spec as_continuous = {.type = TARGET_CONTINUOUS};

static void add_output(variance_sums *sums, const tally *counts, const uint32_t *ids, size_t count,
                       const target_spec *target, size_t output) {
    double all[3] = {0}, sizes[3] = {0}, covariation = 0;
    moments previous = {0};
    sums->jump_weights = sums->count_squares = sums->count_inverses = 0;
    for (size_t i = 0; i < count; i++) {
        const moments level = statistics_moments(tally_statistics(counts, ids[i]), target, output);
        const double weight = level.n * previous.n / (level.n + previous.n), step = level.mean - previous.mean;
        double size = 0;
        if (decimal_read(&size, tally_key(counts, ids[i])))
            covariation += (size - sizes[1]) * (level.mean - all[1]) * level.n * all[0] / (level.n + all[0]);
        statistics_merge(sizes, (const double[]){level.n, size, 0}, &as_continuous);
        statistics_merge(all, (const double[]){level.n, level.mean, level.squares}, &as_continuous);
        sums->within += level.squares;
        sums->jumps += weight * step * step;
        sums->jump_weights += weight;
        sums->count_squares += level.n * level.n;
        sums->count_inverses += 1 / fmax(level.n, 1);
        previous = level;
    }
    sums->rows = all[0];
    sums->total += all[2];
    sums->line += sizes[2] > 0 ? covariation * covariation / sizes[2] : 0;
    /* Exact for a class; for amounts, whose fourth moment is not kept, that of a skewed distribution. */
    const double kurtosis = target->type == TARGET_CONTINUOUS ? 6 : all[2] > 0 ? all[0] / all[2] - 6 : 0;
    sums->kurtosis = fmax(sums->kurtosis, kurtosis);
}

static column_evidence weigh(const variance_sums *sums, double levels, bool is_numeric) {
    enum { ENOUGH_REPEATS = 10 };
    const double rows = sums->rows, variance = sums->total / (rows - 1), repeats = rows - levels,
                 jump = sums->jumps / (levels - 1);
    if (levels < 2 || !(variance > 0))
        return (column_evidence){0};
    if (repeats < ENOUGH_REPEATS)
        return (column_evidence){.explained = is_numeric && levels > 2 * ENOUGH_REPEATS ? 1 - jump / variance : 0};
    const double noise = fmax(sums->within / repeats, variance * 1e-9), between = sums->total - sums->within;
    const double excess = between - (levels - 1) * noise, level_variance = excess / (rows - sums->count_squares / rows);
    /* The spread of `between` over shuffles of the target. A rare class in small levels widens it. */
    const double by_chance = sqrt(2 * (levels - 1) * repeats / rows +
                                  sums->kurtosis * fmax(sums->count_inverses - levels * levels / rows, 0));
    const double off_line = fmax((sums->total - sums->line) / (rows - 2), variance * 1e-9);
    return (column_evidence){
        .explained = 1 - noise / variance,
        .level_score = (between / variance - (levels - 1)) / by_chance,
        .collisions = (sums->count_squares - rows) / (rows * (rows - 1)),
        .line_share = excess > 0 ? (sums->line - noise) / excess : 0,
        .bend_score = ((between - sums->line) / off_line - (levels - 2)) / by_chance,
        .jump_share = excess > 0 ? (sums->jumps - (levels - 1) * noise) / (2 * sums->jump_weights * level_variance) : 0,
        .jump_score = log(fmax(jump / noise, 1)) / sqrt(3 / (levels - 1) + 2 / repeats),
    };
}

bool evidence_weigh(column_evidence *out, const tally *counts, const target_spec *target, bool is_numeric) {
    pool memory = {.metered = true};
    uint32_t *ids = pool_alloc(&memory, tally_size(counts), sizeof *ids);
    size_t count = 0;
    decimal number;
    for (uint32_t id = 0; ids && id < tally_size(counts); id++)
        if (tally_statistics(counts, id)[0] > 0 && (!is_numeric || decimal_parse(&number, tally_key(counts, id))))
            ids[count++] = id;
    const bool ready = ids && (!is_numeric || keys_sort(ids, count, &counts->levels.keys, true, NULL));
    variance_sums sums = {0};
    for (size_t output = 0; ready && output < target_outputs(target); output++)
        add_output(&sums, counts, ids, count, target, output);
    *out = weigh(&sums, (double)count, is_numeric);
    pool_clear(&memory);
    return ready;
}
