/* The orders of levels. */
#pragma once

#include "model/statistics.h"

/* Whether every ordinary key is a number, which makes the sorted order numeric. */
bool keys_are_numbers(const dict *keys);

/* Sorts ids by exact decimal value or by code point; first by descending rows if `by_rows` is given.
 * False when memory runs out. */
bool keys_sort(uint32_t *ids, size_t count, const dict *keys, bool as_numbers, const tally *by_rows);

void ids_sort(uint32_t *ids, size_t count);
