#include "base/decimal.h"

#include "base/number_text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static catenc_text take_digits(uint64_t *value, const char **at, const char *end) {
    uint64_t sum = *value;
    const char *start = *at, *next = start;
    for (; next < end && *next >= '0' && *next <= '9'; next++)
        sum = sum * 10 + (uint64_t)(*next - '0');
    *value = sum;
    *at = next;
    return (catenc_text){start, (size_t)(next - start)};
}

static bool take(const char **at, const char *end, char one, char other) {
    const bool found = *at < end && (**at == one || **at == other);
    *at += found;
    return found;
}

const char *decimal_scan(decimal *out, const char *at, const char *end) {
    out->digits = 0;
    out->has_sign = take(&at, end, '-', '+');
    out->negative = out->has_sign && at[-1] == '-';
    out->whole = take_digits(&out->digits, &at, end);
    out->has_point = take(&at, end, '.', '.');
    out->fraction = take_digits(&out->digits, &at, end);
    out->exponent = 0;
    if (out->whole.length + out->fraction.length == 0)
        return NULL;
    out->has_exponent = take(&at, end, 'e', 'E');
    if (out->has_exponent) {
        const bool negative = take(&at, end, '-', '+') && at[-1] == '-';
        uint64_t size = 0;
        const size_t length = take_digits(&size, &at, end).length;
        if (length == 0 || length > 8)
            return NULL;
        out->exponent = negative ? -(long)size : (long)size;
    }
    return at;
}

bool decimal_parse(decimal *out, catenc_text text) {
    return text.length > 0 && decimal_scan(out, text.data, text.data + text.length) == text.data + text.length;
}

static char digit_at(const decimal *number, size_t index) {
    const size_t whole = number->whole.length;
    return *(index < whole ? number->whole.data + index : number->fraction.data + (index - whole));
}

/* The digits without zeros at either end. The number is 0.DIGITS * 10^point. */
typedef struct {
    size_t first, count;
    long point;
} significant;

static significant significant_digits(const decimal *number) {
    size_t first = 0, end = number->whole.length + number->fraction.length;
    while (first < end && digit_at(number, first) == '0')
        first++;
    while (end > first && digit_at(number, end - 1) == '0')
        end--;
    return (significant){first, end - first, (long)number->whole.length - (long)first + number->exponent};
}

static double value_by_library(const decimal *number) {
    /* No digit past these can change the rounding, given that a last non-zero one stands for the rest. */
    enum { DECISIVE_DIGITS = 780 };
    char text[DECISIVE_DIGITS + 16];
    const significant digits = significant_digits(number);
    const size_t count = digits.count < DECISIVE_DIGITS ? digits.count : DECISIVE_DIGITS;
    for (size_t i = 0; i < count; i++)
        text[i] = digit_at(number, digits.first + (i + 1 < count ? i : digits.count - 1));
    (void)snprintf(text + count, sizeof text - count, "e%ld", digits.point - (long)count);
    return strtod(text, NULL);
}

static bool digits_are_exact(const decimal *number) {
    const size_t count = number->whole.length + number->fraction.length;
    return count <= 19 || count - significant_digits(number).first <= 19;
}

double decimal_value(const decimal *number) {
    const long exponent = number->exponent - (long)number->fraction.length;
    double value = 0;
    if (!digits_are_exact(number) || (number->digits > 0 && !number_from_digits(&value, number->digits, exponent)))
        value = value_by_library(number);
    return number->negative ? -value : value;
}

bool decimal_read(double *out, catenc_text text) {
    decimal number;
    if (!decimal_parse(&number, text))
        return false;
    *out = decimal_value(&number);
    return isfinite(*out);
}

int decimal_compare(const decimal *a, const decimal *b) {
    const significant x = significant_digits(a), y = significant_digits(b);
    const int sign = x.count == 0 ? 0 : a->negative ? -1 : 1, other_sign = y.count == 0 ? 0 : b->negative ? -1 : 1;
    if (sign != other_sign || sign == 0)
        return sign - other_sign;
    if (x.point != y.point)
        return x.point < y.point ? -sign : sign;
    for (size_t i = 0; i < x.count && i < y.count; i++) {
        const int difference = digit_at(a, x.first + i) - digit_at(b, y.first + i);
        if (difference)
            return difference * sign;
    }
    return ((x.count > y.count) - (x.count < y.count)) * sign;
}

bool decimal_is_padded(const decimal *number) {
    return !number->has_sign && !number->has_point && number->whole.length > 1 && number->whole.data[0] == '0';
}

size_t decimal_canonical(char *out, const decimal *number) {
    enum { MOST_ZEROS = 24 };
    const significant digits = significant_digits(number);
    char *at = out;
    if (digits.count == 0) {
        *at = '0';
        return 1;
    }
    if (number->negative)
        *at++ = '-';
    const bool plain = digits.point > -MOST_ZEROS && digits.point < (long)digits.count + MOST_ZEROS;
    const long point = plain ? digits.point : 1, count = (long)digits.count;
    for (long place = point > 0 ? 0 : point - 1; place < count || place < point; place++) {
        if (place == point)
            *at++ = '.';
        *at++ = (char)(place >= 0 && place < count ? digit_at(number, digits.first + (size_t)place) : '0');
    }
    if (!plain)
        at += snprintf(at, 16, "e%ld", digits.point - 1);
    return (size_t)(at - out);
}
