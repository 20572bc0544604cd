#include "formats/binding.h"

#include "base/limits.h"
#include "base/near_names.h"
#include "base/unicode.h"

enum { MOST_HARMLESS_KEYS = 20000 };

static catenc_text name_of(const binding *bound, uint32_t column) {
    return dict_text(&bound->request.columns->names, column);
}

static bool is_claimed(const binding *bound, uint32_t column) {
    return bound->claimed[column] >= bound->serial;
}

static bool is_absent(const binding *bound, uint32_t column) {
    return !is_claimed(bound, column) && !bound->request.columns->facts[column].skipped;
}

static catenc_status fail_twice(const binding *bound, uint32_t column, catenc_error *error) {
    if (bound->request.columns->facts[column].skipped)
        return CATENC_OK;
    catenc_error_set(error, "The column \"%.*s\" is given twice: remove or rename one.",
                     CATENC_SHOW(name_of(bound, column)));
    catenc_error_set_column(error, name_of(bound, column));
    return bound->duplicate_status;
}

/* pandas writes its index under no name, and calls it "Unnamed: 0" once the file has been read and written again. */
static bool is_unnamed(catenc_text name) {
    uint64_t position = 0;
    return name.length == 0 || (catenc_text_take(&name, "Unnamed: ") && catenc_text_to_count(&position, name));
}

static catenc_status add_column(uint32_t *out, binding *bound, catenc_text key, arena *scratch, catenc_error *error) {
    *out = NO_COLUMN;
    TRY_MEMORY(text_clean(&key, key, scratch), error);
    if (is_unnamed(key))
        return CATENC_OK;
    if (bound->request.columns->names.count >= LIMIT_INPUT_COLUMNS || key.length > LIMIT_VALUE_BYTES)
        return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED,
                           "There are more columns than the limit of 100,000, or one has a name over 16 KiB.");
    *out = column_set_add(bound->request.growing, key, false);
    TRY_MEMORY(*out != NO_COLUMN && POOL_RESERVE(bound->memory, bound->claimed, bound->claimed_capacity, *out + 1),
               error);
    return CATENC_OK;
}

/* Gives a key that is no column's exact name its column, if it has one. */
static catenc_status match_loosely(binding *bound, catenc_text key, size_t index, arena *scratch, catenc_error *error) {
    uint32_t column = NO_COLUMN;
    if (dict_find(&bound->harmless, key) != DICT_NONE)
        return CATENC_OK;
    TRY_MEMORY(column_set_find(&column, bound->request.columns, key, scratch), error);
    if (column != NO_COLUMN && bound->claimed[column] == bound->serial)
        column = NO_COLUMN;
    if (column == NO_COLUMN && bound->request.growing)
        CATENC_TRY(add_column(&column, bound, key, scratch, error));
    if (column == NO_COLUMN)
        return CATENC_OK;
    if (is_claimed(bound, column))
        return fail_twice(bound, column, error);
    bound->claimed[column] = bound->serial + !catenc_text_equal(key, name_of(bound, column));
    bound->targets[index] = column;
    return CATENC_OK;
}

static catenc_status check_unused_key(binding *bound, catenc_text key, arena *scratch, catenc_error *error) {
    const column_set *columns = bound->request.columns;
    if (dict_find(&bound->harmless, key) != DICT_NONE)
        return CATENC_OK;
    catenc_text folded;
    TRY_MEMORY(text_fold(&folded, key, scratch), error);
    bool harmless = dict_find(&columns->folded, folded) == DICT_NONE;
    const uint64_t signature = name_signature(folded);
    for (uint32_t column = 0; column < columns->names.count; column++) {
        if (!signatures_are_near(signature, columns->facts[column].signature) ||
            !name_is_near(folded, dict_text(&columns->folded, columns->facts[column].folded)))
            continue;
        harmless = false;
        if (is_absent(bound, column)) {
            catenc_error_set(error,
                             "There is no column \"%.*s\" but there is \"%.*s\": correct the name, or give the "
                             "column as null.",
                             CATENC_SHOW(name_of(bound, column)), CATENC_SHOW(key));
            catenc_error_set_column(error, name_of(bound, column));
            return CATENC_MISSING_COLUMN;
        }
    }
    if (harmless && key.length < 256 && bound->harmless.count < MOST_HARMLESS_KEYS)
        TRY_MEMORY(dict_add(&bound->harmless, key) != DICT_NONE, error);
    return CATENC_OK;
}

static catenc_status fail_absent(const binding *bound, uint32_t column, const char *const *keys, size_t count,
                                 bool is_header, catenc_error *error) {
    catenc_nearest nearest = {.typed = name_of(bound, column), .best = count ? NULL : ""};
    for (size_t i = 0; i < count; i++)
        catenc_nearest_offer(&nearest, keys[i]);
    catenc_error_set(error,
                     is_header ? "The header lacks the column \"%.*s\"; its nearest is \"%.80s\"."
                               : "It has none of the model's columns, such as \"%.*s\"; its nearest key is \"%.80s\".",
                     CATENC_SHOW(nearest.typed), nearest.best);
    catenc_error_set_column(error, nearest.typed);
    return CATENC_MISSING_COLUMN;
}

static catenc_status match_the_rest(binding *bound, const char *const *keys, size_t count, bool is_header,
                                    arena *scratch, catenc_error *error) {
    bool any_used = false;
    for (size_t i = 0; i < count; i++) {
        if (bound->targets[i] == NO_COLUMN)
            CATENC_TRY(match_loosely(bound, catenc_text_of(keys[i]), i, scratch, error));
        any_used |= bound->targets[i] != NO_COLUMN;
    }
    uint32_t absent = 0;
    while (absent < bound->request.columns->names.count && !is_absent(bound, absent))
        absent++;
    if (absent == bound->request.columns->names.count)
        return CATENC_OK;
    if (is_header || (count > 0 && !any_used && !bound->request.fitting))
        return fail_absent(bound, absent, keys, count, is_header, error);
    for (size_t i = 0; i < count && !bound->request.growing; i++)
        if (bound->targets[i] == NO_COLUMN)
            CATENC_TRY(check_unused_key(bound, catenc_text_of(keys[i]), scratch, error));
    return CATENC_OK;
}

catenc_status binding_match(binding *bound, const char *const *keys, size_t count, bool is_header, arena *scratch,
                            catenc_error *error) {
    const dict *names = &bound->request.columns->names;
    if (count > bound->targets_capacity) {
        const size_t known = bound->targets_capacity;
        TRY_MEMORY(POOL_RESERVE(bound->memory, bound->targets, bound->targets_capacity, count), error);
        for (size_t i = known; i < bound->targets_capacity; i++)
            bound->targets[i] = (uint32_t)i;
    }
    TRY_MEMORY(POOL_RESERVE(bound->memory, bound->claimed, bound->claimed_capacity, names->count), error);
    const uint64_t serial = bound->serial += 2;
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t column = bound->targets[i];
        if (column >= names->count || strcmp(keys[i], dict_text(names, column).data) != 0)
            column = bound->targets[i] = dict_find(names, catenc_text_of(keys[i]));
        if (column == NO_COLUMN)
            continue;
        if (bound->claimed[column] == serial)
            CATENC_TRY(fail_twice(bound, column, error));
        else
            found++;
        bound->claimed[column] = serial;
    }
    const bool has_every_column = found == names->count, knows_every_key = found == count;
    const bool is_settled =
        bound->request.growing ? knows_every_key && (has_every_column || !is_header) : has_every_column;
    return is_settled ? CATENC_OK : match_the_rest(bound, keys, count, is_header, scratch, error);
}
