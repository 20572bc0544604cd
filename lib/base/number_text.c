/* Shortest digits by Giulietti's Schubfach method: scale the double and its two rounding boundaries by a power of ten
 * so that one or two integers lie between the boundaries, then prefer a multiple of ten. */
#include "base/number_text.h"

#include <endian.h>
#include <math.h>
#include <string.h>

__extension__ typedef unsigned __int128 uint128;

enum { LOWEST_POWER = -292, HIGHEST_POWER = 324, LIMBS = 20, MOST_DIGITS = 17, EIGHT_PLACES = 100000000 };
#define EIGHT_ZEROS UINT64_C(0x3030303030303030)

/* The leading 128 bits of each power of ten, rounded up. */
static uint128 powers_of_ten[HIGHEST_POWER - LOWEST_POWER + 1];
static uint64_t small_powers[20];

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

/* Finds digits and *exponent such that digits * 10^exponent reads back as the positive value. They may end in zeros. */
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
    return (-shorter & 10 * (tens + ten_above)) | ((shorter - 1) & nearest);
}

/* Most data has few decimals. A text of up to 15 digits that reads back is the only one, and so the shortest. */
static uint64_t find_digits(double value, int *exponent) {
    const int64_t millionths = value < 1e9 ? (int64_t)(value * 1e6 + 0.5) : 0;
    *exponent = -6;
    return (double)millionths / 1e6 == value ? (uint64_t)millionths : shortest_digits(value, exponent);
}

static size_t count_digits(uint64_t count) {
    /* 1233 / 4096 is log10(2). */
    const size_t guess = (size_t)(64 - __builtin_clzll(count | 1)) * 1233 >> 12;
    return guess + ((count | 1) >= small_powers[guess]);
}

/* A digit in each byte, the first in the lowest. Each step divides all the lanes at once: by 100, then by 10. */
static uint64_t spread_digits(uint64_t below_eight_places) {
    const uint64_t fours = below_eight_places / 10000 | below_eight_places % 10000 << 32;
    const uint64_t hundreds = fours * 10486 >> 20 & 0x7F0000007F, pairs = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = pairs * 103 >> 10 & 0xF000F000F000F;
    return tens | (pairs - 10 * tens) << 8;
}

static void store_digits(char *out, uint64_t spread) {
    const uint64_t text = htole64(spread | EIGHT_ZEROS);
    memcpy(out, &text, sizeof text);
}

size_t number_print_count(char *out, uint64_t count) {
    if (count >= EIGHT_PLACES) {
        const size_t length = number_print_count(out, count / EIGHT_PLACES);
        store_digits(out + length, spread_digits(count % EIGHT_PLACES));
        return length + 8;
    }
    const size_t length = count_digits(count);
    store_digits(out, spread_digits(count) >> (64 - 8 * length));
    return length;
}

/* Writes MOST_DIGITS digits with zeros in front, and returns how many are left without the zeros at their end. */
static size_t print_significand(char *out, uint64_t digits) {
    const uint64_t leading = digits / EIGHT_PLACES;
    const uint64_t middle = spread_digits(leading % EIGHT_PLACES), last = spread_digits(digits % EIGHT_PLACES);
    out[0] = (char)('0' + leading / EIGHT_PLACES);
    store_digits(out + 1, middle);
    store_digits(out + 9, last);
    const size_t in_last_word = (size_t)(70 - __builtin_clzll((last ? last : middle) << 1 | 1)) / 8;
    return (last ? 9 : 1) + in_last_word;
}

static size_t print_scientific(char *out, const char *digits, size_t count, int exponent) {
    size_t length = count > 1 ? count + 1 : 1;
    out[0] = digits[0];
    out[1] = '.';
    memcpy(out + 2, digits + 1, MOST_DIGITS - 1);
    out[length++] = 'e';
    out[length++] = exponent < 0 ? '-' : '+';
    if (exponent > -10 && exponent < 10)
        out[length++] = '0';
    return length + number_print_count(out + length, (uint64_t)(exponent < 0 ? -exponent : exponent));
}

/* The lengths of a number's parts cannot be predicted, so each is copied at its longest and then overwritten. */
static size_t print_positive(char *out, double value) {
    if (value < 1e16 && value == (double)(int64_t)value)
        return number_print_count(out, (uint64_t)(int64_t)value);
    char padded[NUMBER_TEXT_ROOM + 8] = "00000000";
    int exponent = 0;
    const uint64_t shortest = find_digits(value, &exponent);
    const size_t places = count_digits(shortest);
    const size_t count = print_significand(padded + 8, shortest) - (MOST_DIGITS - places);
    const char *digits = padded + 8 + (MOST_DIGITS - places);
    const int point = (int)places + exponent, whole = point > 1 ? point : 1;
    if (point < -3 || point > 16)
        return print_scientific(out, digits, count, point - 1);
    memcpy(out, digits + point - whole, 16);
    out[whole] = '.';
    memcpy(out + whole + 1, digits + point, NUMBER_TEXT_MAX);
    return (size_t)(whole + 1 - point) + count;
}

size_t number_print(char *out, double value) {
    if (value == 0 && signbit(value)) /* readers take "-0" for an integer and lose its sign */
        return (size_t)(stpcpy(out, "-0.0") - out);
    const bool negative = value < 0;
    *out = '-';
    return negative + print_positive(out + negative, fabs(value));
}

bool number_from_digits(double *out, uint64_t digits, long exponent) {
    enum { HIGHEST_FINITE_POWER = 280, FEW_DECIMALS = 9 };
    if (digits < UINT64_C(1) << 53 && exponent <= 0 && exponent >= -FEW_DECIMALS) {
        /* Both are exact, so the division rounds only once. */
        *out = (double)(int64_t)digits / (double)(int64_t)small_powers[-exponent];
        return true;
    }
    /* Eisel and Lemire's method: the top 128 bits of the product settle the rounding unless they lie next to a tie. */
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
