/* Printing and reading numbers, against the C library. */
#include "base/decimal.h"
#include "base/number_text.h"
#include "formats/numeral.h"
#include "support/check.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check_printed(double value) {
    char text[NUMBER_TEXT_ROOM + 1], reference[64];
    const size_t length = number_print(text, value);
    text[length] = '\0';
    const double read_back = strtod(text, NULL);
    double own_reading = 0;
    assert_in_range(length, 1, NUMBER_TEXT_MAX);
    assert_memory_equal(&read_back, &value, sizeof value);
    assert_true(decimal_read(&own_reading, catenc_text_of(text)));
    assert_memory_equal(&own_reading, &value, sizeof value);

    size_t digits = 0, zeros = 0;
    for (const char *at = text + strspn(text, "-0."); *at && *at != 'e'; at++) {
        digits += *at != '.';
        zeros = *at == '0' ? zeros + 1 : *at == '.' ? zeros : 0;
    }
    if (digits - zeros > 1) {
        (void)snprintf(reference, sizeof reference, "%.*e", (int)(digits - zeros) - 2, value);
        assert_true(strtod(reference, NULL) != value);
    }
}

static void test_doubles_read_back_and_no_shorter_text_would(void **state) {
    uint64_t random = 1;
    (void)state;
    for (int i = 0; i < 100000; i++) {
        const union {
            uint64_t bits;
            double value;
        } any = {next_test_random(&random)};
        if (isfinite(any.value))
            check_printed(any.value);
        check_printed((double)(any.bits % 10000000) / 1000);
        check_printed((double)(any.bits >> (4 + i % 60)) / 1e6);
        check_printed(1 / (double)(any.bits % 100000 + 1));
    }
    for (int exponent = -1074; exponent < 1024; exponent++) {
        check_printed(ldexp(1, exponent));
        check_printed(-nextafter(ldexp(1, exponent), 0));
    }
    check_printed(DBL_MAX);
}

static void test_numbers_are_spelled_as_python_does(void **state) {
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0.1 + 0.2, "0.30000000000000004"},
                 {1, "1"},
                 {-0.0, "-0.0"},
                 {1e16, "1e+16"},
                 {1e15, "1000000000000000"},
                 {0.0001, "0.0001"},
                 {0.00001, "1e-05"},
                 {5e-324, "5e-324"},
                 {1e23, "1e+23"},
                 {0.000001, "1e-06"},
                 {999999999.999999, "999999999.999999"},
                 {4503599627370495.5, "4503599627370495.5"},
                 {-1234.5, "-1234.5"}};
    (void)state;
    for (size_t i = 0; i < CATENC_COUNT(cases); i++) {
        char text[NUMBER_TEXT_ROOM + 1];
        text[number_print(text, cases[i].value)] = '\0';
        assert_string_equal(text, cases[i].text);
    }
}

static void test_counts_print_as_printf_does(void **state) {
    uint64_t random = 3;
    (void)state;
    for (unsigned i = 0; i < 10000; i++) {
        char text[NUMBER_TEXT_ROOM + 1], reference[32];
        const uint64_t count = next_test_random(&random) >> i % 64;
        text[number_print_count(text, count)] = '\0';
        (void)snprintf(reference, sizeof reference, "%" PRIu64, count);
        assert_string_equal(text, reference);
    }
}

static void test_decimals_read_as_strtod_does(void **state) {
    uint64_t random = 2;
    (void)state;
    for (int i = 0; i < 100000; i++) {
        char text[64];
        const uint64_t bits = next_test_random(&random);
        double value = 0;
        (void)snprintf(text, sizeof text, i % 3 ? "%.*f" : "%.*e", (int)(bits % 22),
                       (double)(int64_t)next_test_random(&random) / pow(10, (double)(bits >> 8 & 31)));
        assert_true(decimal_read(&value, catenc_text_of(text)));
        assert_true(value == strtod(text, NULL));
    }
}

static void test_ties_round_to_even(void **state) {
    static const char *const texts[] = {"9007199254740993",
                                        "9007199254740995",
                                        "4503599627370496.5",
                                        "4503599627370497.5",
                                        "9007199254740993.0000000000001",
                                        "9007199254740991.9",
                                        "0.000",
                                        "1e-400"};
    (void)state;
    for (size_t i = 0; i < CATENC_COUNT(texts); i++) {
        double value = -1;
        assert_true(decimal_read(&value, catenc_text_of(texts[i])) && value == strtod(texts[i], NULL));
    }
}

static void test_decimals_compare_exactly(void **state) {
    /* Ascending groups of equal numbers; the first of each is its canonical text. */
    static const char *const groups[][4] = {{"-1e400", "-10e399"},
                                            {"-2.5", "-25e-1", "-02.50"},
                                            {"0", "-0", "0.0", ".0e9"},
                                            {"0.001", "1e-3", ".0010"},
                                            {"7", "007", "+7.", "0.7E1"},
                                            {"9007199254740992"},
                                            {"9007199254740993", "9007199254740993.0"}};
    decimal previous = {0};
    (void)state;
    for (size_t i = 0; i < CATENC_COUNT(groups); i++) {
        decimal first, number;
        assert_true(decimal_parse(&first, catenc_text_of(groups[i][0])));
        assert_true(i == 0 || (decimal_compare(&previous, &first) < 0 && decimal_compare(&first, &previous) > 0));
        for (size_t j = 0; j < 4 && groups[i][j]; j++) {
            char text[32 + DECIMAL_GROWTH];
            assert_true(decimal_parse(&number, catenc_text_of(groups[i][j])));
            assert_int_equal(decimal_compare(&first, &number), 0);
            text[decimal_canonical(text, &number)] = '\0';
            assert_string_equal(text, groups[i][0]);
        }
        previous = first;
    }
}

static void test_numerals_follow_the_decimal_style(void **state) {
    /* By style: likely point, point, comma, undecided. NaN is ambiguous. */
    static const struct {
        const char *text;
        double values[4];
    } cases[] = {{"1.234", {1.234, 1.234, 1234, NAN}},
                 {"1,234", {NAN, 1234, 1.234, NAN}},
                 {"12,5", {NAN, NAN, 12.5, 12.5}},
                 {"1,234.5", {1234.5, 1234.5, 1234.5, 1234.5}},
                 {"-1.234,5", {NAN, NAN, -1234.5, -1234.5}},
                 {"1\u00A0234", {1234, 1234, 1234, 1234}},
                 {"12,34,567", {1234567, 1234567, 1234567, 1234567}},
                 {"１２．５", {12.5, 12.5, 12.5, 12.5}}};
    (void)state;
    for (size_t i = 0; i < CATENC_COUNT(cases); i++) {
        for (unsigned style = 0; style < 4; style++) {
            const numeral read = numeral_read(catenc_text_of(cases[i].text), style);
            assert_int_equal(read.kind, isnan(cases[i].values[style]) ? NUMERAL_AMBIGUOUS : NUMERAL_NUMBER);
            assert_true(read.kind != NUMERAL_NUMBER || read.value == cases[i].values[style]);
        }
    }
    assert_int_equal(numeral_read(catenc_text_of("1,2,3"), DECIMAL_COMMA).kind, NUMERAL_TEXT);
    assert_int_equal(numeral_read(catenc_text_of("31.01.2024"), DECIMAL_COMMA).kind, NUMERAL_TEXT);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_doubles_read_back_and_no_shorter_text_would),
                                       cmocka_unit_test(test_numbers_are_spelled_as_python_does),
                                       cmocka_unit_test(test_decimals_read_as_strtod_does),
                                       cmocka_unit_test(test_counts_print_as_printf_does),
                                       cmocka_unit_test(test_ties_round_to_even),
                                       cmocka_unit_test(test_decimals_compare_exactly),
                                       cmocka_unit_test(test_numerals_follow_the_decimal_style)};
    return cmocka_run_group_tests_name("numbers", tests, NULL, NULL);
}
