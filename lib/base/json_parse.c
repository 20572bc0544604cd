#include "base/json_parse.h"

#include "base/decimal.h"
#include "base/limits.h"
#include "base/number_text.h"

#include <ctype.h>
#include <math.h>

#define EXACT_INTEGERS 9007199254740992.0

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

const char *text_fault_advice(char byte) {
    return byte ? "the text is not UTF-8: name its encoding in Content-Type, as in \"text/csv; charset=shift_jis\""
                : "the text holds a NUL byte: remove it or, if the file is UTF-16, add charset=utf-16 to Content-Type";
}

static bool has_rounded_number(const cJSON *item) {
    for (; item; item = item->next)
        if (fabs(item->valuedouble) >= EXACT_INTEGERS || (item->child && has_rounded_number(item->child)))
            return true;
    return false;
}

/* Rewrites one bare word or number that cJSON would round or reject. The result is at most twice as long. */
static char *respell_literal(char *out, catenc_text literal) {
    decimal number;
    const bool is_number = decimal_parse(&number, literal);
    if (catenc_text_is(literal, "NaN"))
        return stpcpy(out, "null");
    if (catenc_text_is(literal, "Infinity") || catenc_text_is(literal, "-Infinity"))
        return stpcpy(out, "1e999");
    if (is_number && !number.has_point && !number.has_exponent && number.whole.length > 15) {
        *out++ = '"';
        return stpcpy(mempcpy(out, literal.data, literal.length), "\"");
    }
    if (is_number && literal.length > NUMBER_TEXT_ROOM) {
        const double value = decimal_value(&number);
        return isfinite(value) ? out + number_print(out, value) : stpcpy(out, "1e999");
    }
    return mempcpy(out, literal.data, literal.length);
}

static size_t respell(char *out, const char *at, const char *end) {
    char *next = out;
    while (at < end) {
        const bool is_word = isalnum((unsigned char)*at) || *at == '-';
        const char *stop = is_word || *at == '"' ? json_value_end(at, end) : NULL;
        const catenc_text token = {at, stop ? (size_t)(stop - at) : 1};
        next = is_word ? respell_literal(next, token) : mempcpy(next, token.data, token.length);
        at += token.length;
    }
    return (size_t)(next - out);
}

static const char *syntax_advice(char found) {
    if (found == '/' || found == '#')
        return "JSON has no comments";
    if (found == '\\')
        return "a backslash must start an escape such as \\\\ or \\u00e9";
    return "look for a missing or stray comma, quote or bracket";
}

/* Finds what cJSON lets through: bytes that are not UTF-8, and escapes at which it would cut a string. */
static catenc_status check_text(const json_cursor *cursor, catenc_text text, const char **fault, catenc_error *error) {
    const char *end = text.data + text.length;
    if ((*fault = text.data + catenc_text_valid_prefix(text)) < end) {
        json_explain(error, cursor, *fault, text_fault_advice(**fault));
        return CATENC_INVALID_TEXT;
    }
    for (const char *at = memchr(text.data, '\\', text.length); at && at + 1 < end; at++) {
        if (*at != '\\' || *++at != 'u')
            continue;
        *fault = at - 1;
        for (int i = 1; i <= 4; i++)
            if (at + i >= end || !isxdigit((unsigned char)at[i]))
                return JSON_FAIL(error, cursor, *fault, syntax_advice('\\'));
        if (memcmp(at, "u0000", 5) == 0) {
            json_explain(error, cursor, *fault, "the text holds a NUL (\\u0000): remove it");
            return CATENC_INVALID_TEXT;
        }
        at += 4;
    }
    return CATENC_OK;
}

/* If the value is a record, names the column in which the fault lies. */
static void name_faulty_member(json_cursor value, const char *fault, catenc_error *error) {
    catenc_error ignored;
    catenc_text key;
    if (!json_enter(&value, '{'))
        return;
    while (json_next_member(&key, &value, &ignored) == CATENC_OK && key.data && value.at <= fault) {
        if (json_skip(&value, &ignored) != CATENC_OK || value.at > fault) {
            catenc_error_set_column(error, key);
            return;
        }
    }
}

static catenc_status accept_text(json_cursor *cursor, const char *end, catenc_error *error) {
    const char *fault = NULL;
    const catenc_status status =
        check_text(cursor, (catenc_text){cursor->at, (size_t)(end - cursor->at)}, &fault, error);
    if (status == CATENC_OK)
        cursor->at = end;
    else
        name_faulty_member(*cursor, fault, error);
    return status;
}

/* The slow way, for a value that cJSON rejected at `stopped` or rounded. */
static catenc_status parse_respelled(const cJSON **out, json_cursor *cursor, size_t limit, const char *stopped,
                                     arena *scratch, catenc_error *error) {
    const char *start = cursor->at;
    const bool cut = (size_t)(cursor->end - start) > limit;
    const char *end = json_value_end(start, cut ? start + limit : cursor->end);
    if (!end && cut)
        return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED, "%s is larger than the limit of %zu MiB, or is never closed.",
                           limit == LIMIT_RECORD_BYTES ? "A record" : "A setting", limit >> 20);
    CATENC_TRY(accept_text(cursor, end ? end : stopped + (stopped < cursor->end && !*stopped), error));
    if (!end)
        return JSON_FAIL(error, cursor, stopped, "a value is missing, or ends before its closing quote or bracket");
    char *copy = arena_alloc(scratch, 2 * (size_t)(end - start) + 1);
    TRY_MEMORY(copy, error);
    const size_t length = respell(copy, start, end);
    const char *parsed_end = NULL;
    *out = cJSON_ParseWithLengthOpts(copy, length, &parsed_end, false);
    TRY_MEMORY(!scratch->failed, error);
    if (*out && parsed_end == copy + length)
        return CATENC_OK;
    const char *near = start + (parsed_end - copy) < end ? start + (parsed_end - copy) : end - 1;
    return JSON_FAIL(error, cursor, near, syntax_advice(*near));
}

catenc_status json_parse(const cJSON **out, json_cursor *cursor, size_t limit, arena *scratch, catenc_error *error) {
    json_peek(cursor);
    const size_t left = (size_t)(cursor->end - cursor->at);
    const char *end = cursor->at;
    parsing_into = scratch;
    *out = cJSON_ParseWithLengthOpts(cursor->at, left < limit ? left : limit, &end, false);
    TRY_MEMORY(!scratch->failed, error);
    const bool long_number = *out && (*out)->type == cJSON_Number && end - cursor->at > NUMBER_TEXT_ROOM;
    if (!*out || long_number || has_rounded_number(*out))
        return parse_respelled(out, cursor, limit, end, scratch, error);
    return accept_text(cursor, end, error);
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
