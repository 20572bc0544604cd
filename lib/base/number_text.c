/* Shortest digits by Giulietti's Schubfach method: scale the double and its two rounding boundaries by a power of ten
 * so that one or two integers lie between the boundaries, then prefer a multiple of ten. */
#include "base/number_text.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

__extension__ typedef unsigned __int128 uint128;

enum { LOWEST_POWER = -292, HIGHEST_POWER = 324, LIMBS = 20 };

/* The leading 128 bits of each power of ten, rounded up. */
static uint128 powers_of_ten[HIGHEST_POWER - LOWEST_POWER + 1];
static uint64_t small_powers[20];
static char digit_pairs[100][2];

static uint128 leading_bits(const uint64_t *limbs, bool inexact) {
    size_t top = LIMBS - 1;
    while (!limbs[top])
        top--;
    const int shift = __builtin_clzll(limbs[top]);
    const uint128 low = (uint128)limbs[top - 2] << shift;
    inexact |= (uint64_t)low != 0;
    for (size_t i = 0; i + 2 < top; i++)
        inexact |= limbs[i] != 0;
    return ((((uint128)limbs[top] << 64 | limbs[top - 1]) << shift) | low >> 64) + inexact;
}

__attribute__((constructor)) static void fill_tables(void) {
    uint64_t rising[LIMBS] = {[2] = 1}, falling[LIMBS] = {[LIMBS - 1] = 1};
    for (int power = 0; power <= HIGHEST_POWER; power++) {
        powers_of_ten[power - LOWEST_POWER] = leading_bits(rising, false);
        if (power > 0 && -power >= LOWEST_POWER)
            powers_of_ten[-power - LOWEST_POWER] = leading_bits(falling, true);
        uint128 carry = 0, remainder = 0;
        for (size_t i = 0; i < LIMBS; i++) {
            carry = (uint128)rising[i] * 10 + (carry >> 64);
            rising[i] = (uint64_t)carry;
            remainder = remainder << 64 | falling[LIMBS - 1 - i];
            falling[LIMBS - 1 - i] = (uint64_t)(remainder / 10);
            remainder %= 10;
        }
    }
    for (size_t i = 0; i < 20; i++)
        small_powers[i] = i ? small_powers[i - 1] * 10 : 1;
    for (int i = 0; i < 100; i++) {
        digit_pairs[i][0] = (char)('0' + i / 10);
        digit_pairs[i][1] = (char)('0' + i % 10);
    }
}

/* The top 128 bits of the product. */
static uint128 multiply(uint128 power, uint64_t factor) {
    return (power >> 64) * factor + (((uint128)(uint64_t)power * factor) >> 64);
}

/* The top 64 bits of the product, made odd if anything was cut off. */
static uint64_t scale(uint128 power, uint64_t factor) {
    const uint128 product = multiply(power, factor);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* Finds digits and *exponent such that digits * 10^exponent reads back as the positive value. */
static uint64_t shortest_digits(double value, int *exponent) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const uint64_t hidden_bit = UINT64_C(1) << 52, fraction = bits & (hidden_bit - 1);
    const int biased = (int)(bits >> 52), binary_exponent = (biased ? biased : 1) - 1075;
    const uint64_t significand = biased ? fraction | hidden_bit : fraction, odd = significand & 1;
    const bool narrow_below = fraction == 0 && biased > 1;

    /* The constants are log10(2), log10(4/3) and log2(10) in fixed point. */
    *exponent = (binary_exponent * 1262611 - (narrow_below ? 524031 : 0)) >> 22;
    const int shift = binary_exponent + ((-*exponent * 1741647) >> 19) + 1;
    const uint128 power = powers_of_ten[-*exponent - LOWEST_POWER];
    const uint64_t low = scale(power, (4 * significand - 2 + narrow_below) << shift) + odd;
    const uint64_t middle = scale(power, (4 * significand) << shift);
    const uint64_t high = scale(power, (4 * significand + 2) << shift) - odd;

    /* Which candidate wins is as good as random, so all are worked out and none is branched on. */
    const uint64_t below = middle / 4, tens = below / 10;
    const bool ten_below = low <= 40 * tens, ten_above = 40 * tens + 40 <= high;
    const bool one_below = low <= 4 * below, one_above = 4 * below + 4 <= high;
    const bool nearer_above = middle + (below & 1) > 4 * below + 2;
    const uint64_t shorter = (tens > 0) & (ten_below != ten_above);
    const uint64_t nearest = below + (uint64_t)((one_above & !one_below) | ((one_above == one_below) & nearer_above));
    *exponent += (int)shorter;
    return shorter * (tens + ten_above) + (1 - shorter) * nearest;
}

static size_t count_digits(uint64_t count) {
    /* 1233 / 4096 is log10(2). */
    const size_t guess = (size_t)(64 - __builtin_clzll(count | 1)) * 1233 >> 12;
    return guess + ((count | 1) >= small_powers[guess]);
}

/* Fills exactly `length` bytes, with zeros in front if need be. */
static void print_digits(char *out, uint64_t digits, size_t length) {
    for (; length > 8; digits /= 100000000) {
        /* Two halves, so that the divisions need not wait for each other. */
        const uint32_t eight = (uint32_t)(digits % 100000000), high = eight / 10000, low = eight % 10000;
        length -= 8;
        memcpy(out + length, digit_pairs[high / 100], 2);
        memcpy(out + length + 2, digit_pairs[high % 100], 2);
        memcpy(out + length + 4, digit_pairs[low / 100], 2);
        memcpy(out + length + 6, digit_pairs[low % 100], 2);
    }
    uint32_t rest = (uint32_t)digits;
    for (; length >= 2; rest /= 100)
        memcpy(out + (length -= 2), digit_pairs[rest % 100], 2);
    if (length > 0)
        *out = (char)('0' + rest);
}

size_t number_print_count(char *out, uint64_t count) {
    const size_t length = count_digits(count);
    print_digits(out, count, length);
    return length;
}

static size_t print_scientific(char *out, uint64_t digits, int exponent) {
    const size_t count = number_print_count(out + 1, digits);
    out[0] = out[1];
    out[1] = '.';
    size_t length = count > 1 ? count + 1 : 1;
    exponent += (int)count - 1;
    out[length++] = 'e';
    out[length++] = exponent < 0 ? '-' : '+';
    if (exponent > -10 && exponent < 10)
        out[length++] = '0';
    return length + number_print_count(out + length, (uint64_t)(exponent < 0 ? -exponent : exponent));
}

/* No whole number lies between a double and its shortest text, so both have the same whole part. */
static size_t print_fraction(char *out, uint64_t whole, uint64_t digits, size_t decimals) {
    const size_t length = number_print_count(out, whole);
    out[length] = '.';
    print_digits(out + length + 1, whole ? digits - whole * small_powers[decimals] : digits, decimals);
    return length + 1 + decimals;
}

static size_t print_positive(char *out, double value) {
    if (value < 1e16 && value == (double)(int64_t)value)
        return number_print_count(out, (uint64_t)(int64_t)value);
    int exponent = 0;
    uint64_t digits = shortest_digits(value, &exponent);
    for (; digits % 10000 == 0; exponent += 4)
        digits /= 10000;
    for (; digits % 10 == 0; exponent++)
        digits /= 10;
    return value < 1e-4 || value >= 1e16 ? print_scientific(out, digits, exponent)
                                         : print_fraction(out, (uint64_t)(int64_t)value, digits, (size_t)-exponent);
}

size_t number_print(char *out, double value) {
    if (!signbit(value))
        return print_positive(out, value);
    *out = '-';
    /* Readers take "-0" for an integer and lose its sign. */
    return 1 + (value == 0 ? print_fraction(out + 1, 0, 0, 1) : print_positive(out + 1, -value));
}

/* Eisel and Lemire's method: the top 128 bits of the product settle the rounding unless they lie next to a tie. */
bool number_from_digits(double *out, uint64_t digits, long exponent) {
    enum { HIGHEST_FINITE_POWER = 280 };
    if (digits == 0 || exponent < LOWEST_POWER || exponent > HIGHEST_FINITE_POWER)
        return false;
    const int zeros = __builtin_clzll(digits);
    const uint128 product = multiply(powers_of_ten[exponent - LOWEST_POWER], digits << zeros);
    const int dropped = 74 + (int)(product >> 127);
    const uint128 half = (uint128)1 << (dropped - 1), rest = product & (2 * half - 1);
    if (rest - half + 2 <= 4)
        return false;
    const long biased = ((exponent * 1741647) >> 19) + dropped - 63 - zeros + 1075;
    const uint64_t bits = ((uint64_t)(biased - 1) << 52) + (uint64_t)(product >> dropped) + (rest > half);
    memcpy(out, &bits, sizeof bits);
    return true;
}
