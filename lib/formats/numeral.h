/* Numbers as people write them: with a decimal comma, grouped digits, or a word for "none". */
#pragma once

#include "catenc/text.h"

/* What is known of a column's decimal mark. Only "1.234" and "1,234" can be read both ways. */
typedef enum {
    DECIMAL_LIKELY_POINT, /* 1.234 is plain; 1,234 and 12,5 need the sender's word */
    DECIMAL_POINT,
    DECIMAL_COMMA,
    DECIMAL_UNDECIDED, /* 12.5 and 12,5 are read; 1.234 and 1,234 need the sender's word */
} decimal_style;

typedef enum { NUMERAL_NUMBER, NUMERAL_NONE, NUMERAL_AMBIGUOUS, NUMERAL_TEXT } numeral_kind;

typedef struct {
    numeral_kind kind;
    double value;
    bool padded;    /* like 007 */
    bool respelled; /* not a plain decimal */
} numeral;

/* True if the text is read the same under every style, and then sets *out. */
bool numeral_read_plain(numeral *out, catenc_text text);
numeral numeral_read(catenc_text text, decimal_style style);

/* '.' or ',' if the text is a number under that decimal mark alone, and otherwise 0. */
char numeral_evidence(catenc_text text);

/* How strongly a text that is no number suggests that it was meant as one. */
typedef enum {
    UNLIKE_NUMBER,
    WHOLE_WITH_UNIT,    /* "36 months", which may well be a category */
    AMOUNT_WITH_UNIT,   /* "$12", "45%", "1.5 kg" */
    FAILED_CALCULATION, /* "#DIV/0!", "inf" */
} number_likeness;

number_likeness numeral_likeness(catenc_text text);

#define AMBIGUOUS_NUMBER_ADVICE "could be read in two ways: add decimal=point or decimal=comma to the query"
