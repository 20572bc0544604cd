/* What a column's counted levels say about its bearing on the target. Scores are in standard errors above chance. */
#pragma once

#include "model/statistics.h"

typedef struct {
    double explained;   /* the share of the target's variance that knowing the value removes, beyond chance */
    double level_score; /* that the levels differ at all */
    double collisions;  /* the chance that two rows have the same level */

    /* For numbers. The shares are of the variance between levels. */
    double line_share; /* that a straight line accounts for */
    double bend_score; /* that the levels leave that line */
    double jump_share; /* that lies in jumps between neighbouring values, as it does for codes but not quantities */
    double jump_score;
} column_evidence;

/* False when memory runs out. */
bool evidence_weigh(column_evidence *out, const tally *counts, const target_spec *target, bool is_numeric);
