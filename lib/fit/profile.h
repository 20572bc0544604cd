/* What a column holds, for the columns whose encoder is not settled until all their values are known. */
#pragma once

#include "model/statistics.h"
#include "model/values.h"

enum { FEW_VALUES = 20, SKETCH_REGISTERS = 1024, KIND_MISSING = NUMERAL_TEXT + 1 };

typedef struct {
    place where;
    char text[84];
} example_cell;

/* Counts distinct values, up to one more than FEW_VALUES. */
typedef struct {
    uint64_t hashes[FEW_VALUES + 1];
    size_t count;
} few_values;

/* Start from {0}. */
typedef struct {
    uint64_t rows[KIND_MISSING + 1]; /* by numeral_kind */
    few_values numbers, texts;
    bool likenesses[FAILED_CALCULATION + 1];
    bool unround; /* a number is no multiple of 5 */
    bool fractional, padded, respelled, huge;
    double low, high;
    example_cell ambiguous, odd;
    uint8_t sketch[SKETCH_REGISTERS];
} profile;

/* Takes note of a clean text, and returns its kind. The caller counts `rows`. */
unsigned profile_note(profile *self, column_values values, size_t row, catenc_text text);

/* Notes and counts every value of a batch. */
catenc_status profile_note_batch(profile *self, column_values values, const label *labels, catenc_error *error);

/* An estimate, within a few percent. */
double profile_distinct(const profile *self);

static inline uint64_t profile_filled_rows(const profile *self) {
    return self->rows[NUMERAL_NUMBER] + self->rows[NUMERAL_AMBIGUOUS] + self->rows[NUMERAL_TEXT];
}

typedef enum { HOLDS_CATEGORIES, HOLDS_NUMBERS, HOLDS_EITHER } column_verdict;
column_verdict profile_verdict(const profile *self);

/* Adds a clause about a column that HOLDS_EITHER to the error; the first also gives it its record and column. */
void profile_explain(catenc_error *error, const profile *self, catenc_text column, bool is_first);
