#include "base/json_parse.h"

#include "base/decimal.h"
#include "base/json_check.h"
#include "base/json_respell.h"
#include "base/limits.h"

#include <math.h>

/* cJSON reads only the first 63 bytes of a number. */
enum { LONGEST_SAFE_NUMBER = 48, BYTES_FOR_A_FRACTION = 90, LONGEST_NUMERIC_VALUE = 1 << 18 };

/* cJSON's hooks are process-wide and take no context. */
static _Thread_local arena *parsing_into;

static void *hook_allocate(size_t size) {
    return arena_alloc(parsing_into, size);
}

static void hook_release(void *memory) {
    (void)memory;
}

__attribute__((constructor)) static void install_hooks(void) {
    cJSON_InitHooks(&(cJSON_Hooks){hook_allocate, hook_release});
}

/* Counts the numbers with a fraction, and notices any that cJSON may have rounded. */
static size_t count_fractions(bool *rounded, const cJSON *item) {
    size_t count = 0;
    for (; item; item = item->next) {
        if (item->valuedouble != item->valueint) {
            count++;
            *rounded |= fabs(item->valuedouble) >= EXACT_INTEGERS;
        }
        if (item->child)
            count += count_fractions(rounded, item->child);
    }
    return count;
}

static const cJSON *parse_copy(const char **stopped, const respelled *copy, const char *start) {
    const char *parsed_end = NULL;
    cJSON *tree = cJSON_ParseWithLengthOpts(copy->text.data, copy->text.length, &parsed_end, false);
    *stopped = start + (parsed_end - copy->text.data);
    if (!tree || parsed_end != copy->text.data + copy->text.length)
        return NULL;
    json_restore_numbers(tree, copy);
    return tree;
}

/* For a value that cJSON rejected at `stopped`, or rounded. */
static catenc_status parse_respelled(const cJSON **out, json_cursor *cursor, size_t limit, const char *stopped,
                                     arena *scratch, catenc_error *error) {
    const char *start = cursor->at;
    const bool cut = (size_t)(cursor->end - start) > limit;
    const char *end = json_value_end(start, cut ? start + limit : cursor->end);
    if (!end && cut)
        return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED, "%s is larger than the limit of %zu MiB, or is never closed.",
                           limit == LIMIT_RECORD_BYTES ? "A record" : "A setting", limit >> 20);
    CATENC_TRY(json_accept_text(cursor, end ? end : stopped + (stopped < cursor->end && !*stopped), error));
    if (!end)
        return JSON_FAIL(error, cursor, stopped, "a value is missing, or ends before its closing quote or bracket");
    respelled copy;
    TRY_MEMORY(json_respell(&copy, (catenc_text){start, (size_t)(end - start)}, LONGEST_SAFE_NUMBER, scratch), error);
    *out = parse_copy(&stopped, &copy, start);
    TRY_MEMORY(!scratch->failed, error);
    if (*out && copy.source_end == end)
        return CATENC_OK;
    const char *near = stopped < end ? stopped : end - 1;
    return JSON_FAIL(error, cursor, near, json_syntax_advice(*near));
}

static void note_numbers(json_cursor *cursor, size_t count, size_t length) {
    cursor->numeric_length = count * BYTES_FOR_A_FRACTION >= length && length < LONGEST_NUMERIC_VALUE ? length : 0;
}

/* cJSON reads numbers with strtod, which takes most of the time where they are many. Such values come in runs, so the
 * next one's numbers are set aside first. On any doubt this gives up, and the usual way says what is wrong. */
static bool parse_numeric(const cJSON **out, json_cursor *cursor, arena *scratch) {
    const size_t left = (size_t)(cursor->end - cursor->at),
                 reach = cursor->numeric_length * 3 / 2 + LONGEST_SAFE_NUMBER;
    const char *start = cursor->at, *stopped = NULL;
    respelled copy;
    catenc_error ignored;
    if (!json_respell(&copy, (catenc_text){start, left < reach ? left : reach}, 0, scratch) ||
        copy.source_end == start + reach || copy.count == 0 || !(*out = parse_copy(&stopped, &copy, start)))
        return false;
    note_numbers(cursor, copy.count, (size_t)(copy.source_end - start));
    return json_accept_text(cursor, copy.source_end, &ignored) == CATENC_OK;
}

catenc_status json_parse(const cJSON **out, json_cursor *cursor, size_t limit, arena *scratch, catenc_error *error) {
    json_peek(cursor);
    parsing_into = scratch;
    if (cursor->numeric_length > 0 && parse_numeric(out, cursor, scratch))
        return CATENC_OK;
    const size_t left = (size_t)(cursor->end - cursor->at);
    const char *end = cursor->at;
    *out = cJSON_ParseWithLengthOpts(cursor->at, left < limit ? left : limit, &end, false);
    TRY_MEMORY(!scratch->failed, error);
    const size_t length = (size_t)(end - cursor->at);
    bool rounded = !*out || ((*out)->type == cJSON_Number && length > LONGEST_SAFE_NUMBER);
    note_numbers(cursor, count_fractions(&rounded, *out), length);
    return rounded ? parse_respelled(out, cursor, limit, end, scratch, error) : json_accept_text(cursor, end, error);
}

catenc_status json_parse_all(const cJSON **out, catenc_text text, arena *scratch, catenc_error *error) {
    json_cursor cursor = json_cursor_over((catenc_bytes){.text = text});
    CATENC_TRY(json_parse(out, &cursor, LIMIT_SETTING_BYTES, scratch, error));
    return json_expect_end(&cursor, error);
}

catenc_status json_parse_key(const char **out, catenc_text key, const json_cursor *cursor, arena *scratch,
                             catenc_error *error) {
    json_cursor at_key = *cursor;
    at_key.at = key.data - 1;
    const cJSON *item = NULL;
    CATENC_TRY(json_parse(&item, &at_key, LIMIT_RECORD_BYTES, scratch, error));
    *out = item->valuestring;
    return CATENC_OK;
}

bool json_to_number(double *out, const cJSON *item) {
    if (item && item->type == cJSON_String)
        return decimal_read(out, catenc_text_of(item->valuestring));
    if (!item || item->type != cJSON_Number)
        return false;
    *out = item->valuedouble;
    return isfinite(*out);
}

bool catenc_json_to_count(uint64_t *out, const cJSON *item) {
    double number = 0;
    if (!json_to_number(&number, item) || number < 0 || number > EXACT_INTEGERS || number != floor(number))
        return false;
    *out = (uint64_t)number;
    return true;
}

catenc_status catenc_json_read(catenc_text text, catenc_json_user *use, void *context, catenc_error *error) {
    arena scratch = {.chunks.metered = text.length > LIMIT_RECORD_BYTES};
    const cJSON *document = NULL;
    catenc_status status = json_parse_all(&document, text, &scratch, error);
    if (status == CATENC_OK)
        status = use(document, context, error);
    arena_free(&scratch);
    return status;
}
