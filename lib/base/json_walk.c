#include "base/json_walk.h"

#include "base/blocks.h"
#include "base/files.h"

json_cursor json_cursor_over(catenc_bytes document) {
    return (json_cursor){
        .document = document, .at = document.text.data, .end = document.text.data + document.text.length};
}

void json_explain(catenc_error *error, const json_cursor *cursor, const char *position, const char *problem) {
    const char *line_start = cursor->document.text.data;
    size_t line = 1;
    for (const char *found = NULL; (found = memchr(line_start, '\n', (size_t)(position - line_start))); line++)
        line_start = found + 1;
    catenc_error_set(error, "The JSON is not valid at line %zu, byte %zu: %s.", line,
                     (size_t)(position - line_start) + 1, problem);
}

bool json_enter(json_cursor *cursor, char bracket) {
    if (json_peek(cursor) != bracket)
        return false;
    cursor->at++;
    cursor->just_opened = true;
    return true;
}

static catenc_status next_item(bool *found, json_cursor *cursor, char closing, catenc_error *error) {
    const bool first = cursor->just_opened;
    const int next = json_peek(cursor);
    cursor->just_opened = false;
    *found = next != closing;
    if (next == -1)
        return JSON_FAIL(error, cursor, cursor->at, "it ends before its last bracket is closed");
    if (*found && !first && next != ',')
        return JSON_FAIL(error, cursor, cursor->at, "a comma or a closing bracket is missing");
    cursor->at += !*found || !first;
    if (*found && json_peek(cursor) == closing)
        return JSON_FAIL(error, cursor, cursor->at, "remove the comma after the last item");
    return CATENC_OK;
}

catenc_status json_next_element(bool *found, json_cursor *cursor, catenc_error *error) {
    if (cursor->document.mapped)
        bytes_release_behind(cursor->document, &cursor->released, cursor->at);
    return next_item(found, cursor, ']', error);
}

catenc_status json_next_member(catenc_text *key, json_cursor *cursor, catenc_error *error) {
    bool found = false;
    *key = (catenc_text){NULL, 0};
    CATENC_TRY(next_item(&found, cursor, '}', error));
    if (!found)
        return CATENC_OK;
    const char *end = json_peek(cursor) == '"' ? json_string_end(cursor->at, cursor->end) : NULL;
    if (!end)
        return JSON_FAIL(error, cursor, cursor->at, "a key in double quotes is expected");
    const catenc_text written = {cursor->at + 1, (size_t)(end - cursor->at) - 2};
    cursor->at = end;
    if (json_peek(cursor) != ':')
        return JSON_FAIL(error, cursor, cursor->at, "a colon is missing");
    cursor->at++;
    json_peek(cursor);
    *key = written;
    return CATENC_OK;
}

const char *json_string_end(const char *at, const char *end) {
    for (at++; at < end; at++) {
        if (*at == '"')
            return at + 1;
        if (*at == '\\' && ++at == end)
            break;
    }
    return NULL;
}

/* Steps over blocks that hold no bracket and no backslash, keeping count of their quotes. */
static const char *skip_plain_blocks(bool *quoted, const char *at, const char *end) {
    flag_block quotes = {0};
    for (; end - at > BLOCK_BYTES && !flags_any((byte_block)((block_at(at) | 0x20) - '{') <= 2); at += BLOCK_BYTES)
        quotes ^= block_at(at) == '"';
    *quoted ^= flags_are_odd(quotes);
    return at;
}

static const char *container_end(const char *at, const char *end) {
    size_t depth = 0;
    /* Quotes are counted without branching on them, since their places cannot be predicted. */
    for (bool quoted = false; at < end;) {
        const char byte = *at++, folded = (char)(byte | 0x20); /* '[' as '{', ']' as '}' and '\\' as '|' */
        quoted ^= byte == '"';
        if ((unsigned char)(folded - '{') > 2)
            continue;
        if (byte == '\\' && at < end)
            at++;
        else if (!quoted && folded == '{')
            depth++;
        else if (!quoted && folded == '}' && --depth == 0)
            return at;
        at = skip_plain_blocks(&quoted, at, end);
    }
    return NULL;
}

const char *json_value_end(const char *at, const char *end) {
    if (at < end && *at == '"')
        return json_string_end(at, end);
    if (at < end && (*at == '{' || *at == '['))
        return container_end(at, end);
    const char *start = at;
    while (at < end && (unsigned char)*at > ' ' && *at != ',' && *at != ']' && *at != '}' && *at != '"')
        at++;
    return at > start ? at : NULL;
}

static bool could_be_value(catenc_text text) {
    const char first = text.data[0];
    return first == '"' || first == '{' || first == '[' || first == '-' || (first >= '0' && first <= '9') ||
           catenc_text_is(text, "null") || catenc_text_is(text, "true") || catenc_text_is(text, "false") ||
           catenc_text_is(text, "NaN") || catenc_text_is(text, "Infinity");
}

static catenc_status skip_whole(json_cursor *cursor, catenc_error *error) {
    json_peek(cursor);
    const char *end = json_value_end(cursor->at, cursor->end);
    if (!end || !could_be_value((catenc_text){cursor->at, (size_t)(end - cursor->at)}))
        return JSON_FAIL(error, cursor, cursor->at, "a value is missing here, or never ends");
    cursor->at = end;
    return CATENC_OK;
}

catenc_status json_skip(json_cursor *cursor, catenc_error *error) {
    if (!json_enter(cursor, '['))
        return skip_whole(cursor, error);
    /* Element by element, so that pages are given back on the way. */
    for (bool found = true;;) {
        CATENC_TRY(json_next_element(&found, cursor, error));
        if (!found)
            return CATENC_OK;
        CATENC_TRY(skip_whole(cursor, error));
    }
}

catenc_status json_find_members(json_cursor *values, const char *const *names, size_t count, json_cursor *cursor,
                                catenc_error *error) {
    for (size_t i = 0; i < count; i++)
        values[i] = (json_cursor){0};
    if (!json_enter(cursor, '{'))
        return JSON_FAIL(error, cursor, cursor->at, "an object is expected");
    for (catenc_text key;;) {
        CATENC_TRY(json_next_member(&key, cursor, error));
        if (!key.data)
            return CATENC_OK;
        for (size_t i = 0; i < count; i++) {
            if (!catenc_text_is(key, names[i]))
                continue;
            if (values[i].at)
                return JSON_FAIL(error, cursor, key.data, "this key is given twice");
            values[i] = *cursor;
        }
        CATENC_TRY(json_skip(cursor, error));
    }
}

catenc_status json_expect_end(json_cursor *cursor, catenc_error *error) {
    return json_peek(cursor) == -1 ? CATENC_OK : JSON_FAIL(error, cursor, cursor->at, "there is text after its end");
}
