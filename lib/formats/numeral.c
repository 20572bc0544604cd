#include "formats/numeral.h"

#include "base/decimal.h"
#include "base/unicode.h"

#include <ctype.h>
#include <math.h>

enum { LONGEST_RESPELLED = 64 };

/* Maps full-width forms and the minus sign to ASCII, and the spaces and apostrophes that group digits to ' '. */
static bool to_ascii(char *out, catenc_text text) {
    for (const char *end = out + LONGEST_RESPELLED - 1; text.length > 0 && out < end; out++) {
        if (catenc_text_take(&text, "\u00A0") || catenc_text_take(&text, "\u202F") ||
            catenc_text_take(&text, "\u2009") || catenc_text_take(&text, "\u2019") || catenc_text_take(&text, "'")) {
            *out = ' ';
        } else if (catenc_text_take(&text, "\u2212")) {
            *out = '-';
        } else {
            const bool wide = text.length > 2 && catenc_text_take(&text, "\xEF\xBC");
            *out = (char)(wide ? text.data[0] - '\x80' + ' ' : text.data[0]);
            text = (catenc_text){text.data + 1, text.length - 1};
        }
    }
    *out = '\0';
    return text.length == 0;
}

/* Copies the digits before the decimal mark without their separators. Groups are of three, or Indian pairs. */
static const char *copy_whole_part(char **out, const char *at, char mark) {
    const size_t first = strspn(at, "0123456789");
    const char separator = at[first];
    *out = mempcpy(*out, at, first);
    if (separator != ' ' && separator != (mark == '.' ? ',' : '.'))
        return at + first;
    if (first == 0 || first > 3 || *at == '0')
        return NULL;
    for (at += first; *at == separator;) {
        const size_t group = strspn(++at, "0123456789");
        if (group != 3 && !(group == 2 && separator == ',' && at[group] == ','))
            return NULL;
        *out = mempcpy(*out, at, group);
        at += group;
    }
    return at;
}

static bool read_with_mark(double *out, catenc_text text, char mark) {
    char ascii[LONGEST_RESPELLED], plain[LONGEST_RESPELLED], *next = plain;
    if (!to_ascii(ascii, text))
        return false;
    const char *at = ascii;
    if (*at == '-' || *at == '+')
        *next++ = *at++;
    at = copy_whole_part(&next, at, mark);
    if (!at || (*at && *at != mark && *at != 'e' && *at != 'E'))
        return false;
    const char *end = stpcpy(next, at);
    if (*next == mark)
        *next = '.';
    return decimal_read(out, (catenc_text){plain, (size_t)(end - plain)});
}

static bool could_start_a_number(catenc_text text) {
    const unsigned char first = text.length ? (unsigned char)text.data[0] : 'x';
    return (first >= '+' && first <= '9') || first == 0xEF || first == 0xE2;
}

char numeral_evidence(catenc_text text) {
    double value = 0;
    if (!could_start_a_number(text))
        return 0;
    const bool point = read_with_mark(&value, text, '.'), comma = read_with_mark(&value, text, ',');
    return (char)(point == comma ? 0 : point ? '.' : ',');
}

bool numeral_read_plain(numeral *out, catenc_text text) {
    static const char *const none[] = {"NA", "N/A", "NaN", "null", "None", NULL};
    decimal number;
    if (!could_start_a_number(text)) {
        *out = (numeral){.kind = text_is_any_of(text, none) ? NUMERAL_NONE : NUMERAL_TEXT};
        return true;
    }
    if (!decimal_parse(&number, text))
        return false;
    *out = (numeral){.value = decimal_value(&number), .padded = decimal_is_padded(&number)};
    out->kind = isfinite(out->value) ? NUMERAL_NUMBER : NUMERAL_TEXT;
    const bool like_thousands = number.fraction.length == 3 && number.whole.length >= 1 && number.whole.length <= 3 &&
                                number.whole.data[0] != '0' && !number.has_exponent;
    return !like_thousands;
}

numeral numeral_read(catenc_text text, decimal_style style) {
    double by_point = 0, by_comma = 0;
    const bool plain = decimal_read(&by_point, text);
    if (plain && (style == DECIMAL_POINT || style == DECIMAL_LIKELY_POINT))
        return (numeral){.value = by_point};
    const bool point = plain || read_with_mark(&by_point, text, '.'), comma = read_with_mark(&by_comma, text, ',');
    if (!point && !comma)
        return (numeral){.kind = NUMERAL_TEXT};
    if (comma && (style == DECIMAL_COMMA || (style == DECIMAL_UNDECIDED && !point)))
        return (numeral){.value = by_comma, .respelled = true};
    if (point && (!comma || by_point == by_comma || style == DECIMAL_POINT))
        return (numeral){.value = by_point, .respelled = !plain};
    return (numeral){.kind = NUMERAL_AMBIGUOUS};
}

static bool take_currency(catenc_text *text) {
    static const char *const signs[] = {"$", "€", "£", "¥", "￥", "₩", "₹", "%", "円", "원"};
    for (size_t i = 0; i < CATENC_COUNT(signs); i++)
        if (catenc_text_take(text, signs[i]))
            return true;
    return false;
}

number_likeness numeral_likeness(catenc_text text) {
    static const char *const failures[] = {"#N/A",   "#DIV/0!", "#VALUE!", "#REF!",    "#NUM!",     "#NAME?",
                                           "#NULL!", "inf",     "-inf",    "Infinity", "-Infinity", NULL};
    enum { LONGEST_UNIT = 6 };
    if (text_is_any_of(text, failures))
        return FAILED_CALCULATION;
    catenc_text_take(&text, "-");
    bool amount = take_currency(&text);
    text = text_trim(text);
    size_t digits = 0, marks = 0;
    for (; digits < text.length && (isdigit((unsigned char)text.data[digits]) || strchr(".,", text.data[digits]));
         digits++)
        marks += text.data[digits] == '.' || text.data[digits] == ',';
    if (digits == marks)
        return UNLIKE_NUMBER;
    const catenc_text after = {text.data + digits, text.length - digits};
    catenc_text unit = text_trim(after);
    const bool spaced = unit.length < after.length;
    amount |= take_currency(&unit);
    if (amount)
        return unit.length == 0 ? AMOUNT_WITH_UNIT : UNLIKE_NUMBER;
    for (size_t i = 0; i < unit.length; i++)
        if (isdigit((unsigned char)unit.data[i]) || unit.data[i] == ' ')
            return UNLIKE_NUMBER;
    if (unit.length == 0 || unit.length > LONGEST_UNIT || (!spaced && !marks && unit.length < 2))
        return UNLIKE_NUMBER;
    return marks && spaced ? AMOUNT_WITH_UNIT : WHOLE_WITH_UNIT;
}
