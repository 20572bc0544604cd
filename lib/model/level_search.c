#include "model/level_search.h"

#include "base/number_text.h"

#include <math.h>

static catenc_status bin_key(catenc_text *out, const feature_spec *spec, column_values values, size_t row,
                             catenc_error *error) {
    const option_value *edges = &spec->options[SHARED_BINS];
    double number = 0;
    CATENC_TRY(value_number(&number, values, row, error));
    size_t low = 0, high = edges->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (number < edges->numbers[middle])
            high = middle;
        else
            low = middle + 1;
    }
    *out = isnan(number) ? MISSING_KEY : spec->declared[low];
    return CATENC_OK;
}

static catenc_status cross_key(catenc_text *out, const uint32_t *inputs, size_t count, column_values values, size_t row,
                               catenc_error *error) {
    arena *scratch = &values.records->scratch;
    catenc_text *parts = arena_alloc(scratch, count * sizeof *parts);
    size_t length = 0;
    TRY_MEMORY(parts, error);
    for (size_t i = 0; i < count; i++) {
        values.column = inputs[i];
        CATENC_TRY(value_category(&parts[i], values, row, error));
        length += parts[i].length + 1;
    }
    char *joined = arena_alloc(scratch, length);
    TRY_MEMORY(joined, error);
    *out = (catenc_text){joined, length - 1};
    for (size_t i = 0; i < count; i++) {
        joined = mempcpy(joined, parts[i].data, parts[i].length);
        *joined++ = '\0';
    }
    return CATENC_OK;
}

catenc_status level_search_begin(level_search *out, const vocabulary *known, column_values values,
                                 const feature_spec *spec, const uint32_t *inputs, catenc_error *error) {
    const size_t rows = values.records->rows;
    const bool binned = spec && spec->options[SHARED_BINS].set, crossed = spec && spec->options[SHARED_CROSS].set;
    const field *fields = value_field(values, 0);
    catenc_text *keys = out->keys;
    out->known = known;
    out->values = values;
    out->binned = binned;
    out->crossed = crossed;
    for (size_t row = 0; row < rows; row++) {
        if (binned)
            CATENC_TRY(bin_key(&keys[row], spec, values, row, error));
        else if (crossed)
            CATENC_TRY(cross_key(&keys[row], inputs, spec->column_count, values, row, error));
        else if (fields[row].kind == FIELD_TEXT)
            keys[row] = (catenc_text){fields[row].text, fields[row].length};
        else
            CATENC_TRY(value_raw_text(&keys[row], &fields[row], values, row, error));
    }
    /* Known keys are clean, so a text that equals one needs no cleaning. */
    dict_begin_searches(out->begun, &known->keys, keys, rows);
    return CATENC_OK;
}

/* Among levels that are all numbers, 1.234,5 in a file with decimal commas finds 1234.5. */
static bool find_respelled(uint32_t *out, const vocabulary *known, catenc_text key, column_values values) {
    const numeral number = value_numeral(values, key);
    char text[NUMBER_TEXT_ROOM];
    return !number.respelled || fabs(number.value) >= 1e15 ||
           vocabulary_find(out, known, (catenc_text){text, number_print(text, number.value)}, &values.records->scratch);
}

/* For a key that equals no level as it stands. */
static catenc_status find_otherwise(uint32_t *level, level_search *search, size_t row, catenc_error *error) {
    const vocabulary *known = search->known;
    const catenc_text raw = search->keys[row];
    catenc_text *key = &search->keys[row];
    arena *scratch = &search->values.records->scratch;
    if (!search->binned && !search->crossed)
        CATENC_TRY(value_clean(key, search->values, row, error));
    const bool was_clean = raw.data == key->data && raw.length == key->length;
    TRY_MEMORY((was_clean ? vocabulary_find_alias : vocabulary_find)(level, known, *key, scratch), error);
    if (*level == DICT_NONE && known->has_spellings && !known->has_text && !search->crossed)
        TRY_MEMORY(find_respelled(level, known, *key, search->values), error);
    return CATENC_OK;
}

catenc_status level_search_end(uint32_t *levels, level_search *search, catenc_error *error) {
    const size_t rows = search->values.records->rows;
    dict_end_searches(levels, &search->known->keys, search->begun, search->keys, rows);
    for (size_t row = 0; row < rows; row++)
        if (levels[row] == DICT_NONE)
            CATENC_TRY(find_otherwise(&levels[row], search, row, error));
    return CATENC_OK;
}
