/* Numbers written as text, taken as exact decimals: [sign] digits [. digits] [e [sign] digits]. */
#pragma once

#include "base/arena.h"

typedef struct {
    catenc_text whole, fraction;
    long exponent;
    uint64_t digits; /* whole and fraction as one integer, which wraps past 19 significant digits */
    bool negative, has_sign, has_point, has_exponent;
} decimal;

/* Reads as far as the number goes, and returns where that is; NULL if none starts here. */
const char *decimal_scan(decimal *out, const char *at, const char *end);
bool decimal_parse(decimal *out, catenc_text text);

/* The nearest double, which may be infinite. */
double decimal_value(const decimal *number);

/* Reads a finite number in one step. */
bool decimal_read(double *out, catenc_text text);

int decimal_compare(const decimal *a, const decimal *b);

/* Like 007: digits that are a code, not a quantity. */
bool decimal_is_padded(const decimal *number);

/* Writes the one spelling that all texts of this number share, in at most DECIMAL_GROWTH more bytes than it had. */
enum { DECIMAL_GROWTH = 48 };
size_t decimal_canonical(char *out, const decimal *number);
