#include "fit/choose.h"

#include "base/unicode.h"
#include "fit/fit_spec.h"
#include "fit/scales.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { SOME_LEVELS = 8, FEW_LEVELS = 15, ROWS_TO_DOUBT = 1000, LEAST_ROWS_TO_JUDGE = 20, CLEAR_SCORE = 3 };

void choice_say(choice *out, const char *format, ...) {
    const size_t used = strlen(out->reason);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(out->reason + used, sizeof out->reason - used, format, arguments);
    va_end(arguments);
}

static void pick(choice *out, const char *encoder_json) {
    out->encoders[out->count++] = encoder_json;
}

static bool has_target(const candidate *column) {
    return column->target->type != TARGET_NONE;
}

static bool wants(const candidate *column, int learner) {
    return column->learner->set && column->learner->choice == learner;
}

const char *chosen_target_encoder(const target_spec *target) {
    return target->type == TARGET_CONTINUOUS ? "\"target\"" : "{\"encoder\":\"target\",\"scale\":\"logit\"}";
}

static void choose_for_categories(choice *out, const candidate *column, double levels) {
    const bool is_few = levels <= FEW_LEVELS, bears_on_target = out->evidence.level_score > CLEAR_SCORE;
    choice_say(out, "%s%.0f levels, with %.0f rows each on average", column->counted->sampled ? "about " : "", levels,
               (double)column->rows / levels);
    if (has_target(column) && !bears_on_target && levels > SOME_LEVELS && column->rows >= ROWS_TO_DOUBT) {
        /* A column for each level would be that much noise to learn, where the mean shrinks to a constant. */
        pick(out, chosen_target_encoder(column->target));
        choice_say(out, ", show no clear bearing on the target, so they become only their smoothed target mean");
    } else if (is_few && (levels <= 2 || !has_target(column) || !wants(column, LEARNER_TREE))) {
        pick(out, "\"onehot\"");
        choice_say(out, ", are few enough for a column each");
        if (levels > 2 && bears_on_target && !wants(column, LEARNER_LINEAR)) {
            pick(out, chosen_target_encoder(column->target));
            choice_say(out, ", and their target mean lets a tree split them at once");
        }
    } else if (has_target(column)) {
        pick(out, chosen_target_encoder(column->target));
        pick(out, "\"frequency\"");
        choice_say(out, ", become their smoothed target mean and their share of the rows");
        out->may_cross = !is_few && bears_on_target;
    } else {
        pick(out, "\"frequency\"");
        choice_say(out, ", are too many for a column each, so with no target they become their share of the rows");
    }
}

/* Whether the last word of the name, as in user_id or zipCode, is one that codes go by. */
static bool is_named_like_a_code(catenc_text name) {
    static const char *const words[] = {"id",      "uid",      "uuid", "key",   "code", "zip",
                                        "zipcode", "postcode", "sku",  "index", NULL};
    size_t start = name.length;
    for (; start > 0 && isalpha((unsigned char)name.data[start - 1]); start--)
        if (start < name.length && isupper((unsigned char)name.data[start]) &&
            islower((unsigned char)name.data[start - 1]))
            break;
    return text_is_any_of((catenc_text){name.data + start, name.length - start}, words);
}

static bool is_identifier(const candidate *column, double levels) {
    const profile *shape = column->counted->shape;
    if (column->must_encode || levels <= FEW_LEVELS)
        return false;
    const double filled = (double)profile_filled_rows(shape);
    if (filled < LEAST_ROWS_TO_JUDGE || levels < (column->counted->sampled ? 0.88 : 0.95) * filled)
        return false;
    /* Quantities can be all different too, but they do not fill their range the way row numbers do. */
    const bool fills_range = shape->high - shape->low < 1.5 * filled;
    return !column->is_numeric ||
           (!shape->fractional && (shape->huge || fills_range || is_named_like_a_code(column->name)));
}

static void choose_for_numbers(choice *out, const candidate *column, double levels) {
    const profile *shape = column->counted->shape;
    const column_evidence *evidence = &out->evidence;
    const bool could_be_codes = !shape->fractional && !shape->respelled && shape->numbers.count > 2;
    const bool bends = could_be_codes && evidence->bend_score > CLEAR_SCORE;
    /* Amounts can make the target jump too, but people choose round ones. */
    if (bends && shape->unround && evidence->jump_score > CLEAR_SCORE && evidence->jump_share > 0.6 &&
        evidence->line_share < 0.3) {
        choice_say(out, "The target follows the level and not the size of these whole numbers, so they are codes: ");
        choose_for_categories(out, column, levels);
    } else if (could_be_codes && (shape->huge || is_named_like_a_code(column->name))) {
        choice_say(out, "By their %s these whole numbers are codes: ", shape->huge ? "length" : "name");
        choose_for_categories(out, column, levels);
    } else if (bends && !column->counted->sampled && evidence->line_share < 0.9) {
        pick(out, "\"passthrough\"");
        pick(out, chosen_target_encoder(column->target));
        choice_say(out, "The target does not follow these whole numbers in a straight line, so they pass through and "
                        "also become their smoothed target mean");
    } else {
        pick(out, "\"passthrough\"");
        choice_say(out, "These numbers are taken as quantities and pass through");
        if (could_be_codes)
            choice_say(out, " (if they are codes, name the column in \"categorical\")");
    }
}

static double count_levels(const candidate *column) {
    const source *counted = column->counted;
    if (!counted->sampled)
        return tally_size(&counted->counts);
    return fmin(fmax(profile_distinct(counted->shape), tally_size(&counted->counts)),
                (double)profile_filled_rows(counted->shape));
}

bool choose_encoders(choice *out, const candidate *column) {
    const tally *counts = &column->counted->counts;
    const profile *shape = column->counted->shape;
    const double levels = count_levels(column);
    *out = (choice){.column = column->name};
    if (levels <= 1 && column->rows > 1) {
        choice_say(out, "It is the same in every row, so it is left out");
        return true;
    }
    if (has_target(column) && !evidence_weigh(&out->evidence, counts, column->target, column->is_numeric))
        return false;
    if (is_identifier(column, levels)) {
        choice_say(out, "Nearly every row has a value of its own, as with an identifier, so it is left out (name it in "
                        "\"categorical\" to encode it)");
        return true;
    }
    if (column->is_numeric)
        choose_for_numbers(out, column, levels);
    else
        choose_for_categories(out, column, levels);
    if (!column->is_numeric && shape && shape->rows[NUMERAL_NUMBER] > 0 && shape->rows[NUMERAL_TEXT] > 0)
        choice_say(out, "; it mixes numbers with text, so check that it is not a number column with faulty cells");
    if (!column->is_numeric && shape && levels_look_ordered(counts))
        choice_say(out, "; the levels look ordered, so consider ordinal with \"levels\"");
    if (out->evidence.explained > 0.98 && column->rows >= LEAST_ROWS_TO_JUDGE)
        choice_say(out,
                   "; it gives the target away almost entirely, so check that it is no leak, and ignore it if it is");
    return true;
}
