/* What a column's counted levels say about its bearing on the target. */
#pragma once

#include "model/statistics.h"

typedef struct {
    /* The share of the target's variance that knowing the value removes, without what chance alone would give. */
    double explained;

    /* For numbers: how far the target jumps between neighbouring values, as it does for codes but not quantities. */
    double jump_score; /* in standard errors above chance */
    double jump_share; /* of the variance between levels */
} column_evidence;

/* False when memory runs out. */
bool evidence_weigh(column_evidence *out, const tally *counts, const target_spec *target, bool is_numeric);

/* Whether the levels read like the steps of a scale: low, medium, high; or 1-5, 6-10, 11+. */
bool levels_look_ordered(const tally *counts);
