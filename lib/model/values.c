#include "model/values.h"

#include "base/limits.h"
#include "base/number_text.h"
#include "base/unicode.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The double that has a float's shortest text, so that 0.1f is the category 0.1. */
static double widen_by_text(double value) {
    for (int digits = 6; value != floor(value) && digits <= 9; digits++) {
        char text[NUMBER_TEXT_ROOM];
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtof(text, NULL) == (float)value)
            return strtod(text, NULL);
    }
    return value;
}

static catenc_status raw_text(catenc_text *out, const field *value, column_values values, size_t row,
                              catenc_error *error) {
    *out = value->kind == FIELD_TEXT ? (catenc_text){value->text, value->length} : MISSING_KEY;
    if (value->kind == FIELD_LIST || value->kind == FIELD_OBJECT)
        return VALUE_FAIL(error, CATENC_INVALID_VALUE, values, row, "%s",
                          value->kind == FIELD_LIST
                              ? "A list is not a category: give one value, or use multi_hot."
                              : "An object is not a category: give one value, or ignore the column.");
    if (value->kind != FIELD_NUMBER && value->kind != FIELD_FLOAT32)
        return CATENC_OK;
    if (isinf(value->number))
        return VALUE_FAIL(error, CATENC_INVALID_VALUE, values, row,
                          "The number is infinite: give a finite one, or null.");
    char *text = arena_alloc(&values.records->scratch, NUMBER_TEXT_ROOM);
    TRY_MEMORY(text, error);
    const double number = value->kind == FIELD_FLOAT32 ? widen_by_text(value->number) : value->number;
    *out = (catenc_text){text, number_print(text, number + 0.0)}; /* adding 0 makes -0 the category 0 */
    return CATENC_OK;
}

static catenc_status clean(catenc_text *text, column_values values, size_t row, catenc_error *error) {
    uint32_t listed = DICT_NONE;
    if (text->length > LIMIT_VALUE_BYTES)
        *text = text_trim(*text);
    if (text->length <= LIMIT_VALUE_BYTES)
        TRY_MEMORY(text_clean(text, *text, &values.records->scratch), error);
    if (text->length > LIMIT_VALUE_BYTES)
        return VALUE_FAIL(error, CATENC_LIMIT_EXCEEDED, values, row,
                          "The value is longer than the limit of 16 KiB: shorten it, or ignore the column.");
    if (values.records->missing_values->keys.count > 0)
        TRY_MEMORY(vocabulary_find(&listed, values.records->missing_values, *text, &values.records->scratch), error);
    if (listed != DICT_NONE)
        *text = MISSING_KEY;
    return CATENC_OK;
}

catenc_status value_category(catenc_text *out, column_values values, size_t row, catenc_error *error) {
    CATENC_TRY(raw_text(out, value_field(values, row), values, row, error));
    return clean(out, values, row, error);
}

numeral value_numeral(column_values values, catenc_text category) {
    numeral number;
    if (numeral_read_plain(&number, category))
        return number;
    return numeral_read(category, values.records->decimal_style_of(values.records, values.column));
}

catenc_status value_number(double *out, column_values values, size_t row, catenc_error *error) {
    const field *value = value_field(values, row);
    const bool is_number = (value->kind == FIELD_NUMBER || value->kind == FIELD_FLOAT32) && isfinite(value->number);
    const bool nothing_listed = values.records->missing_values->keys.count == 0;
    numeral number = {.value = value->number};
    const bool is_plain = value->kind == FIELD_TEXT &&
                          numeral_read_plain(&number, (catenc_text){value->text, value->length}) &&
                          number.kind == NUMERAL_NUMBER;
    *out = number.value;
    if ((is_number || is_plain) && nothing_listed)
        return CATENC_OK;
    catenc_text text;
    CATENC_TRY(value_category(&text, values, row, error));
    if (is_number && text.length > 0)
        return CATENC_OK;
    number = text.length > 0 ? value_numeral(values, text) : (numeral){.kind = NUMERAL_NONE};
    TRY_MEMORY(!values.records->out_of_memory, error);
    *out = number.kind == NUMERAL_NUMBER ? number.value : NAN;
    if (number.kind == NUMERAL_AMBIGUOUS)
        return VALUE_FAIL(error, CATENC_INVALID_VALUE, values, row, "\"%.*s\" " AMBIGUOUS_NUMBER_ADVICE ".",
                          CATENC_SHOW(text));
    if (number.kind == NUMERAL_TEXT)
        return VALUE_FAIL(error, CATENC_INVALID_VALUE, values, row,
                          "\"%.*s\" is not a finite number: correct it, or fit with it in \"missing_values\".",
                          CATENC_SHOW(text));
    return CATENC_OK;
}

catenc_status value_items(catenc_text **out, size_t *count, column_values values, size_t row, catenc_text separator,
                          catenc_error *error) {
    const field *value = value_field(values, row);
    catenc_text whole = {NULL, 0};
    size_t parts = value->kind == FIELD_LIST ? value->length : 0;
    if (value->kind != FIELD_LIST)
        CATENC_TRY(raw_text(&whole, value, values, row, error));
    for (catenc_text rest = whole; rest.data; parts++)
        catenc_text_split(&rest, separator);
    catenc_text *items = *out = arena_alloc(&values.records->scratch, parts * sizeof *items);
    TRY_MEMORY(items, error);
    *count = 0;
    for (size_t i = 0; i < parts; i++) {
        catenc_text *item = &items[*count];
        if (value->kind == FIELD_LIST)
            CATENC_TRY(raw_text(item, &value->items[i], values, row, error));
        else
            *item = catenc_text_split(&whole, separator);
        CATENC_TRY(clean(item, values, row, error));
        *count += item->length > 0 || (parts == 1 && value->kind != FIELD_LIST);
    }
    return CATENC_OK;
}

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

/* Among levels that are all numbers, 1.234,5 in a file with decimal commas finds 1234.5. */
static bool find_respelled(uint32_t *out, const vocabulary *known, catenc_text key, column_values values) {
    const numeral number = value_numeral(values, key);
    char text[NUMBER_TEXT_ROOM];
    return !number.respelled || fabs(number.value) >= 1e15 ||
           vocabulary_find(out, known, (catenc_text){text, number_print(text, number.value)}, &values.records->scratch);
}

catenc_status values_find_levels(uint32_t *levels, catenc_text *keys, const vocabulary *known, column_values values,
                                 const feature_spec *spec, const uint32_t *inputs, catenc_error *error) {
    const size_t rows = values.records->rows;
    const bool binned = spec && spec->options[SHARED_BINS].set, crossed = spec && spec->options[SHARED_CROSS].set;
    const field *fields = value_field(values, 0);
    for (size_t row = 0; row < rows; row++) {
        if (binned)
            CATENC_TRY(bin_key(&keys[row], spec, values, row, error));
        else if (crossed)
            CATENC_TRY(cross_key(&keys[row], inputs, spec->column_count, values, row, error));
        else if (fields[row].kind == FIELD_TEXT)
            keys[row] = (catenc_text){fields[row].text, fields[row].length};
        else
            CATENC_TRY(raw_text(&keys[row], &fields[row], values, row, error));
    }
    /* Keys are clean, so a text that equals one needs no cleaning. */
    dict_find_many(levels, &known->keys, keys, rows);
    for (size_t row = 0; row < rows; row++) {
        if (levels[row] != DICT_NONE)
            continue;
        const catenc_text raw = keys[row];
        if (!binned && !crossed)
            CATENC_TRY(clean(&keys[row], values, row, error));
        const bool was_clean = raw.data == keys[row].data && raw.length == keys[row].length;
        TRY_MEMORY((was_clean ? vocabulary_find_alias : vocabulary_find)(&levels[row], known, keys[row],
                                                                         &values.records->scratch),
                   error);
        if (levels[row] == DICT_NONE && known->has_spellings && !known->has_text && !crossed)
            TRY_MEMORY(find_respelled(&levels[row], known, keys[row], values), error);
    }
    return CATENC_OK;
}
