#include "fit/fit_spec.h"

#include "base/unicode.h"
#include "encoders/encoder.h"
#include "formats/reader.h"

static const option keys[KEY_COUNT] = {
    [KEY_FEATURES] = {.name = "features", .type = &option_json},
    [KEY_ENCODER] = {.name = "encoder", .type = &option_json},
    [KEY_CATEGORICAL] = {.name = "categorical", .type = &option_texts},
    [KEY_IGNORE] = {.name = "ignore", .type = &option_texts},
    [KEY_LEARNER] = {"learner", &option_choice, .choices = (const char *const[]){"linear", "tree", NULL}},
    [KEY_TARGET] = {.name = "target", .type = &option_text},
    [KEY_TARGET_TYPE] = {"target_type", &option_choice, .choices = target_type_names},
    [KEY_POSITIVE] = {.name = "positive", .type = &option_text},
    [KEY_WEIGHT] = {.name = "weight", .type = &option_text},
    [KEY_FOLDS] = {"folds", &option_integer, .fallback = "5", .low = 2, .high = 1e9},
    [KEY_SEED] = {"seed", &option_integer, .fallback = "0", .low = -EXACT_INTEGERS, .high = EXACT_INTEGERS},
    [KEY_FOLD] = {.name = "fold", .type = &option_text},
    [KEY_MISSING_VALUES] = {.name = "missing_values", .type = &option_texts},
};

const char *catenc_fit_key(size_t index) {
    return index < KEY_COUNT ? keys[index].name : NULL;
}

static catenc_status claim_key(size_t *out, const cJSON **items, catenc_text name, catenc_error *error) {
    catenc_nearest nearest = {.typed = name};
    for (*out = 0; *out < KEY_COUNT; ++*out) {
        if (!catenc_text_is(name, keys[*out].name))
            continue;
        if (items[*out])
            return CATENC_FAIL(error, CATENC_INVALID_SPEC,
                               "\"%s\" is given twice: keep it in the query or in the body.", keys[*out].name);
        return CATENC_OK;
    }
    for (size_t i = 0; i <= KEY_COUNT; i++)
        catenc_nearest_offer(&nearest, i < KEY_COUNT ? keys[i].name : "records");
    return FAIL_UNKNOWN_NAME(error, "key of the fit spec", nearest);
}

static cJSON *new_node(int type, catenc_text text, arena *scratch) {
    cJSON *node = arena_alloc(scratch, sizeof *node);
    if (node)
        *node = (cJSON){.type = type, .valuestring = arena_copy_text(scratch, text)};
    return node && node->valuestring ? node : NULL;
}

/* A list in the query is a,b or JSON text. */
static catenc_status parse_parameter(const cJSON **out, fit_key key, catenc_text value, arena *scratch,
                                     catenc_error *error) {
    const bool takes_list = option_takes_list(&keys[key]);
    if (takes_list && (value.data[0] == '[' || value.data[0] == '{')) {
        const catenc_status status = json_parse_all(out, value, scratch, error);
        if (status == CATENC_INVALID_JSON)
            catenc_error_prefix(error, "In the query's \"%s\": ", keys[key].name);
        return status == CATENC_INVALID_JSON ? CATENC_INVALID_SPEC : status;
    }
    const bool is_list = takes_list && key != KEY_ENCODER;
    cJSON *node = new_node(is_list ? cJSON_Array : cJSON_String, value, scratch);
    TRY_MEMORY((*out = node), error);
    for (cJSON **link = &node->child; is_list && value.data && value.length > 0; link = &(*link)->next)
        TRY_MEMORY((*link = new_node(cJSON_String, catenc_text_split(&value, catenc_text_of(",")), scratch)), error);
    return CATENC_OK;
}

static catenc_status read_envelope(const cJSON **items, json_cursor cursor, arena *scratch, catenc_error *error) {
    static const char *const data_keys[] = {"records", "columns", "data", "index", NULL};
    json_enter(&cursor, '{');
    for (catenc_text name;;) {
        size_t key = 0;
        CATENC_TRY(json_next_member(&name, &cursor, error));
        if (!name.data)
            return CATENC_OK;
        if (text_is_any_of(name, data_keys)) {
            CATENC_TRY(json_skip(&cursor, error));
            continue;
        }
        CATENC_TRY(claim_key(&key, items, name, error));
        CATENC_TRY(json_parse(&items[key], &cursor, LIMIT_SETTING_BYTES, scratch, error));
    }
}

/* A spec without its records would otherwise be fitted as one odd record. */
static catenc_status refuse_lone_spec(const catenc_reader *reader, catenc_error *error) {
    static const char *const names[] = {"features", "records", "encoder"};
    json_cursor cursor = json_cursor_over(reader->input.bytes), members[CATENC_COUNT(names)];
    catenc_error ignored;
    if (json_find_members(members, names, CATENC_COUNT(names), &cursor, &ignored) != CATENC_OK ||
        json_peek(&cursor) != -1)
        return CATENC_OK;
    const bool lists_features = members[0].at && json_enter(&members[0], '[') && json_peek(&members[0]) == '{';
    if (lists_features ||
        (members[1].at && (members[2].at || json_peek(&members[1]) == '{' || json_peek(&members[1]) == 'n')))
        return CATENC_FAIL(error, CATENC_NO_RECORDS,
                           "The body has no records: put them in \"records\", as a list of objects.");
    return CATENC_OK;
}

static catenc_status read_features(fit_spec *spec, pool *memory, catenc_error *error) {
    const cJSON *list = spec->keys[KEY_FEATURES].json, *item = NULL;
    if (list && !cJSON_IsArray(list))
        return CATENC_FAIL(error, CATENC_INVALID_SPEC, "\"features\" must be a list.");
    const size_t count = (size_t)cJSON_GetArraySize(list);
    if (count > LIMIT_FEATURES)
        return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED, "There are more features than the limit of 10,000.");
    TRY_MEMORY((spec->features = pool_alloc(memory, count, sizeof *spec->features)), error);
    cJSON_ArrayForEach (item, list) {
        const catenc_status status = feature_spec_read(&spec->features[spec->feature_count], item, true, memory, error);
        const char *column = cJSON_GetStringValue(json_member(item, "column"));
        if (status != CATENC_OK) {
            catenc_error_prefix(error, "In features[%zu]: ", spec->feature_count);
            catenc_error_set_column(error, catenc_text_of(column ? column : ""));
            return status;
        }
        spec->feature_count++;
    }
    item = spec->keys[KEY_ENCODER].json;
    if (!item && list)
        return count ? CATENC_OK
                     : CATENC_FAIL(error, CATENC_INVALID_SPEC, "\"features\" is empty: list some, or leave it out.");
    const catenc_status status =
        feature_spec_read(&spec->rest, item ? item : &(cJSON){.type = cJSON_Object}, false, memory, error);
    if (status != CATENC_OK)
        catenc_error_prefix(error, "In \"encoder\": ");
    return status;
}

static catenc_status check_together(const option_value *given, catenc_error *error) {
    if (!given[KEY_TARGET].set && (given[KEY_TARGET_TYPE].set || given[KEY_POSITIVE].set))
        return CATENC_FAIL(error, CATENC_INVALID_SPEC, "\"target_type\" and \"positive\" need a \"target\".");
    if (given[KEY_POSITIVE].set && given[KEY_TARGET_TYPE].set && given[KEY_TARGET_TYPE].choice != TARGET_BINARY)
        return CATENC_FAIL(error, CATENC_INVALID_SPEC,
                           "\"positive\" makes the target binary: remove it, or \"target_type\".");
    if (given[KEY_FOLDS].number > LIMIT_FOLDS)
        return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED, "\"folds\" is past the limit of 100 folds.");
    return CATENC_OK;
}

static catenc_status read_spec(fit_spec *spec, const catenc_fit_request *request, pool *memory, arena *scratch,
                               catenc_error *error) {
    const cJSON *items[KEY_COUNT] = {NULL};
    for (size_t i = 0, key = 0; i < request->parameter_count; i++) {
        CATENC_TRY(claim_key(&key, items, catenc_text_of(request->parameters[i].name), error));
        CATENC_TRY(
            parse_parameter(&items[key], (fit_key)key, catenc_text_of(request->parameters[i].value), scratch, error));
    }
    const json_cursor envelope = request->reader->envelope;
    CATENC_TRY(envelope.at ? read_envelope(items, envelope, scratch, error) : refuse_lone_spec(request->reader, error));
    for (size_t key = 0; key < KEY_COUNT; key++)
        CATENC_TRY(option_read(&spec->keys[key], &keys[key], items[key], memory, error));
    CATENC_TRY(check_together(spec->keys, error));
    return read_features(spec, memory, error);
}

catenc_status fit_spec_read(fit_spec *out, const catenc_fit_request *request, pool *memory, catenc_error *error) {
    arena scratch = {.chunks.metered = true};
    *out = (fit_spec){0};
    const catenc_status status = read_spec(out, request, memory, &scratch, error);
    out->keys[KEY_FEATURES].json = out->keys[KEY_ENCODER].json = NULL;
    arena_free(&scratch);
    return status;
}
