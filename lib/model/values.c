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

catenc_status value_raw_text(catenc_text *out, const field *value, column_values values, size_t row,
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

catenc_status value_clean(catenc_text *text, column_values values, size_t row, catenc_error *error) {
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
    CATENC_TRY(value_raw_text(out, value_field(values, row), values, row, error));
    return value_clean(out, values, row, error);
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

catenc_status values_numbers(double *out, column_values values, catenc_error *error) {
    const field *fields = value_field(values, 0);
    for (size_t row = 0, rows = values.records->rows; row < rows; row++) {
        if (value_is_plain_number(values, &fields[row]))
            out[row] = fields[row].number;
        else
            CATENC_TRY(value_number(&out[row], values, row, error));
    }
    return CATENC_OK;
}

catenc_status value_items(catenc_text **out, size_t *count, column_values values, size_t row, catenc_text separator,
                          catenc_error *error) {
    const field *value = value_field(values, row);
    catenc_text whole = {NULL, 0};
    size_t parts = value->kind == FIELD_LIST ? value->length : 0;
    if (value->kind != FIELD_LIST)
        CATENC_TRY(value_raw_text(&whole, value, values, row, error));
    for (catenc_text rest = whole; rest.data; parts++)
        catenc_text_split(&rest, separator);
    catenc_text *items = *out = arena_alloc(&values.records->scratch, parts * sizeof *items);
    TRY_MEMORY(items, error);
    *count = 0;
    for (size_t i = 0; i < parts; i++) {
        catenc_text *item = &items[*count];
        if (value->kind == FIELD_LIST)
            CATENC_TRY(value_raw_text(item, &value->items[i], values, row, error));
        else
            *item = catenc_text_split(&whole, separator);
        CATENC_TRY(value_clean(item, values, row, error));
        *count += item->length > 0 || (parts == 1 && value->kind != FIELD_LIST);
    }
    return CATENC_OK;
}
