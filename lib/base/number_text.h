/* Between doubles and decimal digits. cJSON's printer is never used: it changes about one double in six. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A number's text is at most NUMBER_TEXT_MAX bytes, but printing may scribble on NUMBER_TEXT_ROOM. */
enum { NUMBER_TEXT_MAX = 24, NUMBER_TEXT_ROOM = 48 };

/* These return the length. They do not end the text with a NUL. */
size_t number_print_count(char *out, uint64_t count);

/* The shortest text that reads back as the same finite double: Python's repr, without ".0" after an integer. */
size_t number_print(char *out, double value);

/* The double nearest to digits * 10^exponent. False in the rare cases that need more precision. */
bool number_from_digits(double *out, uint64_t digits, long exponent);
