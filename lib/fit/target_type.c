/* What kind of target a column's values make. */
#include "fit/labels.h"
#include "fit/order.h"

#include <math.h>

typedef struct {
    const labeler *seen;
    catenc_text column;
    dict classes;
    const spelling **of_class;
    size_t kinds[NUMERAL_TEXT + 1], booleans; /* counts of classes; booleans are in no kind */
    const spelling *first[NUMERAL_TEXT + 1];
    size_t zeros_and_ones;
    bool fractional;
    double low, high;
} survey;

static bool is_zero_or_one(catenc_text class) {
    return is_same_class(class, catenc_text_of("1")) || is_same_class(class, catenc_text_of("0"));
}

static bool take_survey(survey *found) {
    const size_t count = found->seen->texts.keys.count;
    found->of_class = pool_alloc(found->classes.memory, count, sizeof(const spelling *));
    for (size_t i = 0; found->of_class && i < count; i++) {
        const spelling *next = &found->seen->spellings[i];
        const uint32_t known = found->classes.count, id = dict_add(&found->classes, next->class);
        if (id == DICT_NONE)
            return false;
        if (id < known)
            continue;
        const numeral number = next->number;
        const bool is_boolean = number.kind != NUMERAL_NUMBER && is_zero_or_one(next->class);
        found->of_class[id] = next;
        found->zeros_and_ones += is_zero_or_one(next->class);
        found->booleans += is_boolean;
        if (!is_boolean && found->kinds[number.kind]++ == 0)
            found->first[number.kind] = next;
        found->fractional |= number.value != floor(number.value);
        found->low = fmin(found->low, number.value);
        found->high = fmax(found->high, number.value);
    }
    return found->of_class != NULL;
}

static catenc_status fail_at(const survey *found, numeral_kind kind, const char *problem, catenc_error *error) {
    catenc_error_set(error, "\"%.*s\" %s.", CATENC_SHOW(found->first[kind]->class), problem);
    error_locate(error, found->first[kind]->first, found->column);
    return CATENC_INVALID_TARGET;
}

#define FAIL_TARGET(error, status, found, ...)                                         \
    (catenc_error_set(error, __VA_ARGS__),                                             \
     catenc_error_prefix(error, "The target \"%.*s\" ", CATENC_SHOW((found)->column)), \
     catenc_error_set_column(error, (found)->column), (status))

static catenc_status default_type(target_type *out, const survey *found, catenc_error *error) {
    const size_t classes = found->classes.count, numbers = found->kinds[NUMERAL_NUMBER];
    *out = found->zeros_and_ones == classes ? TARGET_BINARY
           : numbers == classes             ? TARGET_CONTINUOUS
           : classes <= 2                   ? TARGET_BINARY
                                            : TARGET_MULTICLASS;
    if (found->kinds[NUMERAL_AMBIGUOUS] > 0 && found->kinds[NUMERAL_TEXT] == 0)
        return fail_at(found, NUMERAL_AMBIGUOUS, AMBIGUOUS_NUMBER_ADVICE, error);
    if (*out == TARGET_MULTICLASS && 2 * numbers > classes && found->kinds[NUMERAL_TEXT] > 0)
        return fail_at(found, NUMERAL_TEXT, "is text among numbers: correct it, or set \"target_type\" to multiclass",
                       error);
    if (*out == TARGET_CONTINUOUS && !found->fractional && classes >= 3 && classes <= 20 &&
        found->high - found->low + 1 == (double)classes)
        return FAIL_TARGET(error, CATENC_INVALID_TARGET, found,
                           "holds the whole numbers from %g to %g, which may be classes or a rating: set "
                           "\"target_type\" to multiclass or continuous.",
                           found->low, found->high);
    return CATENC_OK;
}

static catenc_status list_classes(target_spec *target, const survey *found, catenc_error *error) {
    uint32_t order[LIMIT_CLASSES];
    target->class_count = found->classes.count;
    if (target->type == TARGET_BINARY && target->class_count != 2)
        return FAIL_TARGET(error, CATENC_INVALID_TARGET, found,
                           "has %s: name the \"positive\" class, to set it against the rest.",
                           target->class_count == 1 ? "only one class" : "more than two classes");
    if (target->class_count > LIMIT_CLASSES || found->seen->overflowed)
        return FAIL_TARGET(error, CATENC_LIMIT_EXCEEDED, found, "has more classes than the limit of 100.");
    for (uint32_t i = 0; i < target->class_count; i++)
        order[i] = i;
    TRY_MEMORY(keys_sort(order, target->class_count, &found->classes, keys_are_numbers(&found->classes), NULL), error);
    for (size_t i = 0; i < target->class_count; i++)
        target->classes[target->type == TARGET_BINARY ? 1 - i : i] = found->of_class[order[i]]->class;
    return CATENC_OK;
}

static catenc_status take_positive(target_spec *target, const survey *found, catenc_text positive, arena *scratch,
                                   catenc_error *error) {
    catenc_nearest nearest = {.typed = positive};
    TRY_MEMORY(key_canonical(&positive, positive, scratch) &&
                   pool_copy_text(found->seen->memory, &target->classes[0], positive),
               error);
    target->class_count = 1;
    for (uint32_t id = 0; id < found->classes.count; id++) {
        if (is_same_class(dict_text(&found->classes, id), positive))
            return CATENC_OK;
        catenc_nearest_offer(&nearest, dict_text(&found->classes, id).data);
    }
    const bool could_be_unseen = found->zeros_and_ones == found->classes.count && is_zero_or_one(positive);
    if (could_be_unseen ||
        (found->seen->overflowed && (found->seen->saw_positive || found->seen->target->type == TARGET_NONE)))
        return CATENC_OK;
    return FAIL_TARGET(error, CATENC_INVALID_TARGET, found,
                       "never is \"%.*s\", the \"positive\" class: the nearest is \"%.80s\".",
                       CATENC_SHOW(nearest.typed), nearest.best);
}

static catenc_status infer(target_spec *target, survey *found, const option_value *given, arena *scratch,
                           catenc_error *error) {
    TRY_MEMORY(take_survey(found), error);
    const size_t nones = found->kinds[NUMERAL_NONE];
    if (nones > 0 && nones < found->classes.count && found->kinds[NUMERAL_TEXT] == 0)
        return fail_at(found, NUMERAL_NONE, "means that the target is missing: give it, or leave the record out",
                       error);
    if (given[KEY_POSITIVE].set)
        return take_positive(target, found, given[KEY_POSITIVE].text, scratch, error);
    if (given[KEY_TARGET_TYPE].set)
        target->type = (target_type)given[KEY_TARGET_TYPE].choice;
    else
        CATENC_TRY(default_type(&target->type, found, error));
    if (target->type == TARGET_BINARY && found->zeros_and_ones == found->classes.count) {
        target->classes[0] = catenc_text_of(found->booleans ? "true" : "1");
        target->classes[1] = catenc_text_of(found->booleans ? "false" : "0");
        target->class_count = 2;
        return CATENC_OK;
    }
    return target->type == TARGET_CONTINUOUS ? CATENC_OK : list_classes(target, found, error);
}

catenc_status target_infer(target_spec *out, const labeler *seen, const fit_spec *spec, catenc_error *error) {
    arena scratch = {0};
    survey found = {seen, spec->keys[KEY_TARGET].text, {.memory = &scratch.chunks}, .low = INFINITY, .high = -INFINITY};
    *out = (target_spec){TARGET_BINARY, found.column, .class_count = 0};
    const catenc_status status = infer(out, &found, spec->keys, &scratch, error);
    arena_free(&scratch);
    return status;
}
