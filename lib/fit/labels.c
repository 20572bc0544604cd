#include "fit/labels.h"

#include "base/number_text.h"
#include "model/level_search.h"

#include <math.h>

enum { MOST_SPELLINGS = 1000 };
#define NEGATIVE UINT32_MAX
#define UNKNOWN_CLASS (UINT32_MAX - 1)

void labeler_restart(labeler *self) {
    self->random = self->seed;
    self->outputs_known = 0;
}

static bool read_spelling(spelling *out, column_values values, size_t row, catenc_text text) {
    arena *scratch = &values.records->scratch;
    *out = (spelling){text, value_numeral(values, text), batch_place(values.records, row)};
    if (!out->number.respelled)
        return key_canonical(&out->class, text, scratch);
    char *plain = arena_alloc(scratch, NUMBER_TEXT_ROOM);
    return plain && key_canonical(&out->class, (catenc_text){plain, number_print(plain, out->number.value)}, scratch);
}

static bool remember(uint32_t *id, labeler *self, size_t row, catenc_text text) {
    const uint32_t known = self->texts.keys.count;
    self->overflowed |= known == MOST_SPELLINGS && dict_find(&self->texts.keys, text) == DICT_NONE;
    *id = self->overflowed ? DICT_NONE : dict_add(&self->texts.keys, text);
    if (self->overflowed || *id < known)
        return true;
    return *id != DICT_NONE && POOL_RESERVE(self->memory, self->spellings, self->spellings_capacity, known + 1) &&
           POOL_RESERVE(self->memory, self->outputs, self->outputs_capacity, known + 1) &&
           read_spelling(&self->spellings[known], self->target_values, row, text) &&
           pool_copy_text(self->memory, &self->spellings[known].class, self->spellings[known].class);
}

static uint32_t output_of(const target_spec *target, catenc_text class) {
    const bool is_binary = target->type == TARGET_BINARY;
    for (uint32_t i = 0; i < target->class_count; i++)
        if (is_binary ? is_same_class(target->classes[i], class) : catenc_text_equal(target->classes[i], class))
            return is_binary && i > 0 ? NEGATIVE : i;
    return is_binary && target->class_count == 1 ? NEGATIVE : UNKNOWN_CLASS;
}

static catenc_status fail_missing_target(const labeler *self, size_t row, catenc_error *error) {
    return VALUE_FAIL(error, CATENC_INVALID_TARGET, self->target_values, row,
                      "The target is missing: give it, or leave the record out.");
}

static catenc_status read_class(label *out, labeler *self, size_t row, uint32_t id, catenc_text text,
                                catenc_error *error) {
    spelling unkept;
    if (id == DICT_NONE)
        TRY_MEMORY(read_spelling(&unkept, self->target_values, row, text), error);
    for (; id != DICT_NONE && self->outputs_known <= id; self->outputs_known++)
        self->outputs[self->outputs_known] = output_of(self->target, self->spellings[self->outputs_known].class);
    out->output = id == DICT_NONE ? output_of(self->target, unkept.class) : self->outputs[id];
    self->saw_positive |= out->output == 0;
    if (out->output == UNKNOWN_CLASS && self->settled)
        return VALUE_FAIL(error, CATENC_INVALID_TARGET, self->target_values, row,
                          "\"%.*s\" is not one of the model's classes: correct it, or fit afresh on all the rows.",
                          CATENC_SHOW(text));
    out->output = out->output == UNKNOWN_CLASS ? NEGATIVE : out->output;
    return CATENC_OK;
}

static catenc_status read_amount(label *out, const labeler *self, size_t row, catenc_error *error) {
    const field *value = value_field(self->target_values, row);
    const catenc_text text = value->kind == FIELD_TEXT ? (catenc_text){value->text, value->length} : MISSING_KEY;
    out->value = catenc_text_is(text, "true");
    if (out->value != 0 || catenc_text_is(text, "false"))
        return CATENC_OK;
    const catenc_status status = value_number(&out->value, self->target_values, row, error);
    if (status != CATENC_OK)
        return status == CATENC_INVALID_VALUE ? CATENC_INVALID_TARGET : status;
    return isnan(out->value) ? fail_missing_target(self, row, error) : CATENC_OK;
}

static catenc_status read_targets(label *out, labeler *self, catenc_error *error) {
    const target_type type = self->target->type;
    const bool needs_texts = type != TARGET_CONTINUOUS || !(self->overflowed || self->settled);
    uint32_t ids[BATCH_ROWS];
    level_search search;
    const catenc_text *texts = search.keys;
    if (needs_texts) {
        CATENC_TRY(level_search_begin(&search, &self->texts, self->target_values, NULL, NULL, error));
        CATENC_TRY(level_search_end(ids, &search, error));
    }
    for (size_t row = 0; row < self->target_values.records->rows; row++) {
        if (needs_texts && ids[row] == DICT_NONE) {
            if (texts[row].length == 0)
                return fail_missing_target(self, row, error);
            TRY_MEMORY(remember(&ids[row], self, row, texts[row]), error);
        }
        if (type == TARGET_CONTINUOUS)
            CATENC_TRY(read_amount(&out[row], self, row, error));
        else if (type != TARGET_NONE)
            CATENC_TRY(read_class(&out[row], self, row, ids[row], texts[row], error));
    }
    return CATENC_OK;
}

/* SplitMix64. */
static uint64_t next_random(uint64_t *state) {
    uint64_t z = *state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

/* Each run of `folds` records goes to the folds in a shuffled order, which balances them without knowing N. */
static uint32_t deal(labeler *self, uint64_t record) {
    const size_t turn = record % self->folds;
    for (uint32_t i = 0; turn == 0 && i < self->folds; i++) {
        const size_t other = next_random(&self->random) % (i + 1);
        self->dealt[i] = self->dealt[other];
        self->dealt[other] = i;
    }
    return self->dealt[turn];
}

static catenc_status read_fold(uint32_t *out, labeler *self, size_t row, catenc_error *error) {
    catenc_text name;
    CATENC_TRY(value_category(&name, self->fold_values, row, error));
    if (name.length == 0)
        return VALUE_FAIL(error, CATENC_MISSING_VALUE, self->fold_values, row,
                          "The fold is missing: give every record one.");
    TRY_MEMORY(key_canonical(&name, name, &self->fold_values.records->scratch) &&
                   (*out = dict_add(&self->fold_names.keys, name)) != DICT_NONE,
               error);
    if (*out >= LIMIT_FOLDS)
        return VALUE_FAIL(error, CATENC_LIMIT_EXCEEDED, self->fold_values, row,
                          "There are more folds than the limit of 100.");
    /* With more folds than were guessed, the pass is repeated. */
    *out = *out < self->folds ? *out : 0;
    return CATENC_OK;
}

catenc_status labeler_read(label *out, labeler *self, catenc_error *error) {
    const batch *records = self->target_values.records;
    for (size_t row = 0; row < records->rows; row++) {
        out[row] = (label){.weight = 1};
        if (self->weights.column != NO_COLUMN)
            CATENC_TRY(value_number(&out[row].weight, self->weights, row, error));
        if (!(out[row].weight >= 0))
            return VALUE_FAIL(error, CATENC_INVALID_VALUE, self->weights, row,
                              "The weight is %s: give the number of copies of the row, from 0 up.",
                              isnan(out[row].weight) ? "missing" : "negative");
        if (self->folds > 0 && self->fold_values.column != NO_COLUMN)
            CATENC_TRY(read_fold(&out[row].fold, self, row, error));
        else if (self->folds > 0)
            out[row].fold = deal(self, records->first_record + row);
    }
    return self->target_values.column == NO_COLUMN ? CATENC_OK : read_targets(out, self, error);
}
