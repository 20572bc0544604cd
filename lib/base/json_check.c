#include "base/json_check.h"

#include "base/utf8.h"

#include <ctype.h>

const char *json_syntax_advice(char found) {
    if (found == '/' || found == '#')
        return "JSON has no comments";
    if (found == '\\')
        return "a backslash must start an escape such as \\\\ or \\u00e9";
    return "look for a missing or stray comma, quote or bracket";
}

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
                return JSON_FAIL(error, cursor, *fault, json_syntax_advice('\\'));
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

catenc_status json_accept_text(json_cursor *cursor, const char *end, catenc_error *error) {
    const char *fault = NULL;
    const catenc_status status =
        check_text(cursor, (catenc_text){cursor->at, (size_t)(end - cursor->at)}, &fault, error);
    if (status == CATENC_OK)
        cursor->at = end;
    else
        name_faulty_member(*cursor, fault, error);
    return status;
}
