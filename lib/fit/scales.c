#include "fit/scales.h"

#include "base/decimal.h"
#include "base/unicode.h"

#include <ctype.h>

static bool is_step_word(catenc_text key) {
    static const char *const steps[] = {
        "low",    "medium",    "mid",       "moderate", "high",   "small",    "large",        "xs",       "s",
        "m",      "l",         "xl",        "xxl",      "poor",   "bad",      "fair",         "average",  "good",
        "great",  "excellent", "cold",      "cool",     "mild",   "warm",     "hot",          "severe",   "critical",
        "never",  "rarely",    "sometimes", "often",    "always", "disagree", "neutral",      "agree",    "bronze",
        "silver", "gold",      "platinum",  "junior",   "senior", "beginner", "intermediate", "advanced", "expert",
        "daily",  "weekly",    "monthly",   "yearly",   "低",     "中",       "高",           "小",       "大",
        NULL};
    /* The last word decides, so that "very hot" counts. */
    size_t start = key.length;
    while (start > 0 && key.data[start - 1] != ' ' && key.data[start - 1] != '_')
        start--;
    return text_is_any_of((catenc_text){key.data + start, key.length - start}, steps);
}

static bool is_range(catenc_text key) {
    decimal number;
    return (isdigit((unsigned char)key.data[0]) || key.data[0] == '<' || key.data[0] == '>') &&
           !decimal_parse(&number, key);
}

bool levels_look_ordered(const tally *counts) {
    enum { LONGEST_SCALE = 15 };
    size_t levels = 0, steps = 0;
    for (uint32_t id = 0; tally_size(counts) <= LONGEST_SCALE && id < tally_size(counts); id++) {
        const catenc_text key = tally_key(counts, id);
        levels += key.length > 0;
        steps += key.length > 0 && (is_step_word(key) || is_range(key));
    }
    return steps >= 3 && steps * 3 >= levels * 2;
}
