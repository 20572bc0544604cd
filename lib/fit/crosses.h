/* Which pairs of columns `auto` also encodes together. Marginal counts propose a few; a second scan judges them. */
#pragma once

#include "fit/choose.h"

enum { MOST_CROSSED_COLUMNS = 4 };

/* Sets `out` to the places of the choices that are most worth crossing, ascending, and returns how many. */
size_t crosses_propose(uint32_t *out, const choice *choices, size_t count, uint64_t rows);

bool cross_is_worth_keeping(const column_evidence *pair, const column_evidence *first, const column_evidence *second);
