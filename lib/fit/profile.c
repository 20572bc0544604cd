#include "fit/profile.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* HyperLogLog, on a hash that is the same in every process so that fits are repeatable. */
static void sketch(profile *self, uint64_t hash) {
    const uint8_t rank = (uint8_t)(__builtin_clzll(hash | SKETCH_REGISTERS) + 1);
    uint8_t *slot = &self->sketch[hash % SKETCH_REGISTERS];
    *slot = rank > *slot ? rank : *slot;
}

double profile_distinct(const profile *self) {
    double sum = 0;
    for (size_t i = 0; i < SKETCH_REGISTERS; i++)
        sum += ldexp(1, -self->sketch[i]);
    return 0.7205 * SKETCH_REGISTERS * SKETCH_REGISTERS / sum;
}

static void count_distinct(few_values *seen, uint64_t hash) {
    if (seen->count > FEW_VALUES)
        return;
    for (size_t i = 0; i < seen->count; i++)
        if (seen->hashes[i] == hash)
            return;
    seen->hashes[seen->count++] = hash;
}

static void note_number(profile *self, double value) {
    const bool is_first = self->numbers.count == 0;
    self->low = is_first || value < self->low ? value : self->low;
    self->high = is_first || value > self->high ? value : self->high;
    self->fractional |= fabs(value) < 1e18 && value != (double)(int64_t)value;
    self->unround = self->unround || fmod(value, 5) != 0;
    const uint64_t hash = text_stable_hash((catenc_text){(const char *)&value, sizeof value});
    count_distinct(&self->numbers, hash);
    sketch(self, hash);
}

static void keep_example(example_cell *cell, column_values values, size_t row, catenc_text text) {
    if (!cell->text[0]) {
        cell->where = batch_place(values.records, row);
        (void)snprintf(cell->text, sizeof cell->text, "%.*s", CATENC_SHOW(text));
    }
}

static void note_text(profile *self, catenc_text text) {
    const uint64_t hash = text_stable_hash(text);
    count_distinct(&self->texts, hash);
    /* Likenesses matter only if every text has one. */
    if (!self->likenesses[UNLIKE_NUMBER])
        self->likenesses[numeral_likeness(text)] = true;
    sketch(self, hash);
}

unsigned profile_note(profile *self, column_values values, size_t row, catenc_text text) {
    if (text.length == 0)
        return KIND_MISSING;
    const numeral number = value_numeral(values, text);
    if (number.kind == NUMERAL_NUMBER) {
        const bool huge = fabs(number.value) >= EXACT_INTEGERS && !memchr(text.data, 'e', text.length) &&
                          !memchr(text.data, 'E', text.length);
        if (huge) /* neighbours this large are one double */
            sketch(self, text_stable_hash(text));
        self->huge |= huge;
        self->padded |= number.padded;
        self->respelled |= number.respelled;
        note_number(self, number.value);
        return number.kind;
    }
    if (number.kind == NUMERAL_AMBIGUOUS)
        count_distinct(&self->numbers, text_stable_hash(text));
    if (number.kind != NUMERAL_NONE)
        keep_example(number.kind == NUMERAL_TEXT ? &self->odd : &self->ambiguous, values, row, text);
    if (number.kind == NUMERAL_TEXT)
        note_text(self, text);
    return number.kind;
}

catenc_status profile_note_batch(profile *self, column_values values, const label *labels, catenc_error *error) {
    for (size_t row = 0; row < values.records->rows; row++) {
        const field *value = value_field(values, row);
        unsigned kind = NUMERAL_NUMBER;
        catenc_text text;
        if (labels[row].weight == 0)
            continue;
        if (value_is_plain_number(values, value)) {
            note_number(self, value->number);
        } else if (value->kind == FIELD_LIST) { /* which multi_hot takes, and any other encoder will refuse */
            kind = profile_note(self, values, row, catenc_text_of("[...]"));
        } else {
            CATENC_TRY(value_category(&text, values, row, error));
            kind = profile_note(self, values, row, text);
        }
        self->rows[kind]++;
    }
    return CATENC_OK;
}

/* A lone text in the first row, above numbers that have decimals. */
static bool has_row_of_units(const profile *self) {
    return self->rows[NUMERAL_TEXT] == 1 && self->odd.where.record == 0 && self->odd.where.line > 0 &&
           self->fractional && self->numbers.count >= 3;
}

column_verdict profile_verdict(const profile *self) {
    const uint64_t texts = self->rows[NUMERAL_TEXT], numbers = profile_filled_rows(self) - texts;
    const bool *like = self->likenesses;
    if (self->padded)
        return HOLDS_CATEGORIES;
    if (texts == 0)
        return self->rows[NUMERAL_AMBIGUOUS] ? HOLDS_EITHER : numbers ? HOLDS_NUMBERS : HOLDS_CATEGORIES;
    const bool few_odd_cells = numbers > 19 * texts || (self->numbers.count > FEW_VALUES && self->texts.count <= 3);
    const bool meant_as_numbers = !like[UNLIKE_NUMBER] && (like[AMOUNT_WITH_UNIT] || self->texts.count > FEW_VALUES ||
                                                           (like[FAILED_CALCULATION] && numbers > 0));
    return few_odd_cells || meant_as_numbers || has_row_of_units(self) ? HOLDS_EITHER : HOLDS_CATEGORIES;
}

void profile_explain(catenc_error *error, const profile *self, catenc_text column, bool is_first) {
    const bool is_odd = self->rows[NUMERAL_TEXT] > 0;
    const example_cell *cell = is_odd ? &self->odd : &self->ambiguous;
    if (is_first) {
        catenc_error_set(
            error, "Cannot tell numbers from categories. Correct the cells, name them in \"missing_values\", or name "
                   "the columns in \"categorical\" or \"ignore\".");
        catenc_error_set_column(error, column);
        error->has_record = true;
        error->record = cell->where.record;
    }
    catenc_error_append(error, " \"%.*s\" has \"%s\" in record %" PRIu64, CATENC_SHOW(column), cell->text,
                        cell->where.record);
    if (cell->where.line)
        catenc_error_append(error, " (line %" PRIu64 ")", cell->where.line);
    catenc_error_append(error, is_odd ? "." : ", which " AMBIGUOUS_NUMBER_ADVICE ".");
}
