#include "formats/json_layout.h"

#include "formats/column_reader.h"

static const char *const mlflow_keys[] = {"dataframe_records", "dataframe_split", "instances", "inputs"};

static bool is_mlflow_key(catenc_text key) {
    for (size_t i = 0; i < CATENC_COUNT(mlflow_keys); i++)
        if (catenc_text_is(key, mlflow_keys[i]))
            return true;
    return false;
}

static bool is_array_of(json_cursor value, char opening) {
    return json_enter(&value, '[') && (json_peek(&value) == opening || json_peek(&value) == ']');
}

catenc_status json_close_envelope(json_cursor *cursor, int open_objects, catenc_error *error) {
    for (catenc_text key; open_objects > 0;) {
        CATENC_TRY(json_next_member(&key, cursor, error));
        if (!key.data) {
            open_objects--;
            continue;
        }
        if (catenc_text_is(key, "records") || catenc_text_is(key, "data") || is_mlflow_key(key))
            return JSON_FAIL(error, cursor, key.data, "it holds records twice");
        CATENC_TRY(json_skip(cursor, error));
    }
    return json_expect_end(cursor, error);
}

static void read_array_at(json_layout *layout, json_cursor array) {
    layout->first = array;
    layout->in_array = json_enter(&layout->first, '[');
}

/* Looks through the object at the cursor, no further than it must. A syntax error is left for cJSON to report. */
static bool find_in_envelope(json_layout *layout, json_cursor cursor) {
    catenc_error ignored;
    json_cursor rows = {0}, header = {0};
    catenc_text key;
    if (!json_enter(&cursor, '{'))
        return false;
    while (json_next_member(&key, &cursor, &ignored) == CATENC_OK && key.data) {
        const bool has_records = catenc_text_is(key, "records") && is_array_of(cursor, '{');
        if (!rows.at && catenc_text_is(key, "data") && is_array_of(cursor, '['))
            rows = cursor;
        if (catenc_text_is(key, "columns") && json_peek(&cursor) == '[')
            header = cursor;
        if (has_records || (rows.at && header.at)) {
            read_array_at(layout, has_records ? cursor : rows);
            layout->header = has_records ? (json_cursor){0} : header;
            layout->open_objects++;
            return true;
        }
        if (json_skip(&cursor, &ignored) != CATENC_OK)
            break;
    }
    return false;
}

catenc_status json_reader_open(catenc_reader **out, const catenc_input *input, catenc_error *error) {
    json_cursor cursor = json_cursor_over(input->bytes);
    json_layout layout = {0};
    if (json_peek(&cursor) != '{' && json_peek(&cursor) != '[')
        return JSON_FAIL(error, &cursor, cursor.at, "it must start with { or [, unless Content-Type is text/csv");
    if (find_in_envelope(&layout, cursor))
        layout.envelope = cursor;
    else
        read_array_at(&layout, cursor);
    return json_reader_open_at(out, input, &layout, error);
}

static catenc_status find_mlflow_member(catenc_text *key, json_cursor *cursor, catenc_error *error) {
    for (const bool is_object = json_enter(cursor, '{'); is_object;) {
        CATENC_TRY(json_next_member(key, cursor, error));
        if (!key->data)
            break;
        if (is_mlflow_key(*key))
            return CATENC_OK;
        CATENC_TRY(json_skip(cursor, error));
    }
    return CATENC_NOT_FOUND;
}

/* An object of lists holds columns, and any other is one record. */
static catenc_status open_mlflow_object(catenc_reader **out, const catenc_input *input, json_cursor *cursor,
                                        catenc_error *error) {
    const char *start = cursor->at;
    json_cursor inside = *cursor;
    catenc_text key;
    json_enter(&inside, '{');
    CATENC_TRY(json_next_member(&key, &inside, error));
    if (!key.data || json_peek(&inside) == '[')
        return column_reader_open_lists(out, input, cursor, error);
    CATENC_TRY(json_skip(cursor, error));
    catenc_input record = *input;
    record.bytes.text = (catenc_text){start, (size_t)(cursor->at - start)};
    return json_reader_open(out, &record, error);
}

catenc_status json_reader_open_mlflow(catenc_reader **out, const catenc_input *input, catenc_error *error) {
    json_cursor cursor = json_cursor_over(input->bytes);
    json_layout layout = {.open_objects = 1};
    catenc_text key;
    if (find_mlflow_member(&key, &cursor, error) != CATENC_OK)
        return json_reader_open(out, input, error);
    const bool is_split = catenc_text_is(key, "dataframe_split");
    if (!is_split && json_peek(&cursor) == '{') {
        CATENC_TRY(open_mlflow_object(out, input, &cursor, error));
        return json_close_envelope(&cursor, 1, error);
    }
    if (is_split ? !find_in_envelope(&layout, cursor) : json_peek(&cursor) != '[')
        return CATENC_FAIL(error, CATENC_INVALID_JSON, "\"%.*s\" must hold %s.", CATENC_SHOW(key),
                           is_split ? "\"columns\" and \"data\"" : "a list of records");
    if (!is_split) {
        layout.positional = !is_array_of(cursor, '{');
        read_array_at(&layout, cursor);
    }
    return json_reader_open_at(out, input, &layout, error);
}
