#include "base/json_respell.h"

#include "base/decimal.h"
#include "base/json_walk.h"
#include "base/limits.h"

#include <math.h>

enum { MOST_EXACT_DIGITS = 15 };

/* The words that are set aside. */
static bool take_word(double *value, catenc_text *text) {
    const bool is_null = catenc_text_take(text, "null") || catenc_text_take(text, "NaN");
    *value = is_null ? NAN : INFINITY;
    return is_null || catenc_text_take(text, "Infinity") || catenc_text_take(text, "-Infinity");
}

/* null is what cJSON reads fastest. */
static char *set_aside(char *next, respelled *copy, double value) {
    copy->numbers[copy->count++] = value;
    return mempcpy(next, "null", 4);
}

static char *respell_literal(char *next, respelled *copy, const char **at, const char *end, size_t longest_kept) {
    decimal number;
    const char *start = *at, *stop = decimal_scan(&number, start, end);
    catenc_text rest = {start, (size_t)(end - start)};
    double of_word = 0;
    if (!stop && take_word(&of_word, &rest)) {
        *at = rest.data;
        return set_aside(next, copy, of_word);
    }
    *at = stop ? stop : json_value_end(start, end);
    const size_t length = (size_t)(*at - start);
    if (stop && !number.has_point && !number.has_exponent && number.whole.length > MOST_EXACT_DIGITS &&
        fabs(decimal_value(&number)) >= EXACT_INTEGERS)
        return stpcpy(mempcpy(stpcpy(next, "\""), start, length), "\"");
    return stop && length > longest_kept ? set_aside(next, copy, decimal_value(&number)) : mempcpy(next, start, length);
}

static char *copy_string(char *next, const char **at, const char *end) {
    const char *start = *at, *stop = json_string_end(start, end);
    *at = stop ? stop : end;
    return mempcpy(next, start, (size_t)(*at - start));
}

bool json_respell(respelled *out, catenc_text source, size_t longest_kept, arena *scratch) {
    const char *at = source.data, *end = at + source.length;
    /* Two numbers need at least three bytes, as in 1-1, and NaN has three. Each grows by at most three. */
    const size_t most_numbers = source.length / (longest_kept ? 3 : 2) + 1;
    char *const start = arena_alloc(scratch, source.length + 3 * most_numbers), *next = start;
    *out = (respelled){.numbers = arena_alloc(scratch, most_numbers * sizeof *out->numbers)};
    if (!start || !out->numbers)
        return false;
    for (long depth = 0; at < end && (depth > 0 || at == source.data);) {
        if (*at == '"') {
            next = copy_string(next, &at, end);
        } else if ((*at >= '0' && *at <= '9') || *at == '-' || (*at >= 'A' && *at <= 'Z') ||
                   (*at >= 'a' && *at <= 'z')) {
            next = respell_literal(next, out, &at, end, longest_kept);
        } else {
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
            *next++ = *at++;
        }
    }
    out->text = (catenc_text){start, (size_t)(next - start)};
    out->source_end = at;
    return true;
}

static const double *restore(cJSON *item, const double *next) {
    for (; item; item = item->next) {
        if (item->type == cJSON_NULL) {
            item->type = isnan(*next) ? cJSON_NULL : cJSON_Number;
            item->valuedouble = *next++;
        } else if (item->child) {
            next = restore(item->child, next);
        }
    }
    return next;
}

void json_restore_numbers(cJSON *tree, const respelled *copy) {
    restore(tree, copy->numbers);
}
