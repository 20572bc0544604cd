/* Records as JSON: one a line, in an array, or in an envelope of records or of rows. */
#include "base/files.h"
#include "base/limits.h"
#include "base/number_text.h"
#include "formats/reader.h"

typedef struct {
    catenc_reader base;
    json_cursor first;  /* at the first record, or inside the array before it */
    json_cursor header; /* at the column names of rows; `at` is NULL for records */
    bool in_array;
    bool positional; /* rows without a header follow the model's column order */
    int open_objects;
    json_cursor cursor;
    size_t row_width;
    bool ended;
} json_reader;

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

/* Steps over what follows the records, in which no second set of records may hide. */
static catenc_status close_envelope(json_cursor *cursor, int open_objects, catenc_error *error) {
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

static catenc_status bind_header(json_reader *reader, catenc_error *error) {
    arena *scratch = &reader->base.records.scratch;
    json_cursor cursor = reader->header;
    const cJSON *names = NULL, *name = NULL;
    CATENC_TRY(json_parse(&names, &cursor, LIMIT_RECORD_BYTES, scratch, error));
    const char **keys = arena_alloc(scratch, (size_t)cJSON_GetArraySize(names) * sizeof *keys);
    TRY_MEMORY(keys, error);
    reader->row_width = 0;
    cJSON_ArrayForEach (name, names) {
        uint64_t position = 0;
        char *digits = arena_alloc(scratch, NUMBER_TEXT_ROOM);
        TRY_MEMORY(digits, error);
        if (!cJSON_IsString(name) && !catenc_json_to_count(&position, name))
            return CATENC_FAIL(error, CATENC_INVALID_JSON, "\"columns\" must be a list of names.");
        digits[number_print_count(digits, position)] = '\0'; /* pandas numbers unnamed columns */
        keys[reader->row_width++] = cJSON_IsString(name) ? name->valuestring : digits;
    }
    return reader_bind(&reader->base, keys, reader->row_width, true, error);
}

static catenc_status bind_by_position(json_reader *reader, catenc_error *error) {
    const dict *names = &reader->base.records.columns->names;
    const char **keys = arena_alloc(&reader->base.records.scratch, names->count * sizeof *keys);
    TRY_MEMORY(keys, error);
    for (uint32_t i = 0; i < names->count; i++)
        keys[i] = dict_text(names, i).data;
    reader->row_width = names->count;
    return reader_bind(&reader->base, keys, names->count, true, error);
}

static catenc_status start(catenc_reader *base, catenc_error *error) {
    json_reader *reader = (json_reader *)base;
    reader->cursor = reader->first;
    reader->ended = false;
    if (reader->header.at)
        return bind_header(reader, error);
    return reader->positional ? bind_by_position(reader, error) : CATENC_OK;
}

static catenc_status add_values(catenc_reader *base, const cJSON *value, catenc_error *error) {
    const record_slots slots = reader_slots(base);
    for (size_t index = 0; value; value = value->next) {
        field *slot = slot_of_key(slots, index++);
        TRY_MEMORY(!slot || field_from_json(slot, value, &base->records.scratch), error);
    }
    return CATENC_OK;
}

static catenc_status add_record(catenc_reader *base, const cJSON *record, catenc_error *error) {
    if (record->type != cJSON_Object)
        return CATENC_FAIL(error, CATENC_INVALID_JSON, "A record must be an object, such as {\"color\": \"red\"}.");
    size_t count = 0;
    for (const cJSON *member = record->child; member; member = member->next)
        count++;
    const char **keys = arena_alloc(&base->records.scratch, count * sizeof *keys);
    TRY_MEMORY(keys, error);
    count = 0;
    for (const cJSON *member = record->child; member; member = member->next)
        keys[count++] = member->string;
    CATENC_TRY(reader_bind(base, keys, count, false, error));
    return add_values(base, record->child, error);
}

static catenc_status add_row(json_reader *reader, const cJSON *row, catenc_error *error) {
    const bool is_lone_value = reader->positional && row->type != cJSON_Array;
    const size_t width = is_lone_value ? 1 : (size_t)cJSON_GetArraySize(row);
    if (width != reader->row_width || (!is_lone_value && row->type != cJSON_Array))
        return CATENC_FAIL(error, CATENC_INVALID_JSON, "A row must be a list of %zu values, one for each column.",
                           reader->row_width);
    return add_values(&reader->base, is_lone_value ? row : row->child, error);
}

static catenc_status next_line(bool *found, json_reader *reader, catenc_error *error) {
    json_cursor *cursor = &reader->cursor;
    const char *previous_end = cursor->at;
    const int next = json_peek(cursor);
    const size_t gap = (size_t)(cursor->at - previous_end);
    const bool on_new_line =
        previous_end == reader->first.at || memchr(previous_end, '\n', gap) || memchr(previous_end, '\r', gap);
    *found = next != -1;
    bytes_release_behind(cursor->document, &cursor->released, cursor->at);
    return next == '{' && on_new_line ? CATENC_OK : json_expect_end(cursor, error);
}

/* Parses the records of a batch. On failure *count are whole. */
static catenc_status parse_records(const cJSON **out, size_t *count, json_reader *reader, catenc_error *error) {
    catenc_reader *base = &reader->base;
    for (*count = 0; !reader->ended && reader_has_room(base, *count); ++*count) {
        bool found = false;
        CATENC_TRY(reader->in_array ? json_next_element(&found, &reader->cursor, error)
                                    : next_line(&found, reader, error));
        reader->ended = !found;
        if (!found)
            return close_envelope(&reader->cursor, reader->open_objects, error);
        const catenc_status status =
            json_parse(&out[*count], &reader->cursor, LIMIT_RECORD_BYTES, &base->records.scratch, error);
        CATENC_TRY(reader_locate(base, *count, status, error));
    }
    return CATENC_OK;
}

/* All are parsed before any is read: a text that cJSON has only just written, byte by byte, is slow to load. */
static catenc_status fill(catenc_reader *base, catenc_error *error) {
    json_reader *reader = (json_reader *)base;
    const cJSON *items[BATCH_ROWS];
    size_t count = 0;
    const catenc_status parsed = parse_records(items, &count, reader, error);
    for (size_t row = 0; row < count; base->records.rows = ++row) {
        const catenc_status status = reader->header.at || reader->positional ? add_row(reader, items[row], error)
                                                                             : add_record(base, items[row], error);
        CATENC_TRY(reader_locate(base, row, status, error));
    }
    return parsed;
}

static const reader_type json_type = {.start = start, .fill = fill, .syntax_status = CATENC_INVALID_JSON};

static void read_array_at(json_reader *reader, json_cursor array) {
    reader->first = array;
    reader->in_array = json_enter(&reader->first, '[');
}

/* Looks through the object at the cursor, no further than it must. A syntax error is left for cJSON to report. */
static bool open_envelope(json_reader *reader, json_cursor cursor) {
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
            read_array_at(reader, has_records ? cursor : rows);
            reader->header = has_records ? (json_cursor){0} : header;
            reader->open_objects++;
            return true;
        }
        if (json_skip(&cursor, &ignored) != CATENC_OK)
            break;
    }
    return false;
}

catenc_status json_reader_open(catenc_reader **out, const catenc_input *input, catenc_error *error) {
    json_reader *reader = reader_new(out, &json_type, sizeof *reader, input);
    TRY_MEMORY(reader, error);
    json_cursor cursor = json_cursor_over(input->bytes);
    if (json_peek(&cursor) != '{' && json_peek(&cursor) != '[')
        return JSON_FAIL(error, &cursor, cursor.at, "it must start with { or [, unless Content-Type is text/csv");
    if (open_envelope(reader, cursor))
        reader->base.envelope = cursor;
    else
        read_array_at(reader, cursor);
    return CATENC_OK;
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

catenc_status json_reader_open_mlflow(catenc_reader **out, const catenc_input *input, catenc_error *error) {
    json_cursor cursor = json_cursor_over(input->bytes);
    catenc_text key;
    if (find_mlflow_member(&key, &cursor, error) != CATENC_OK)
        return json_reader_open(out, input, error);
    const bool is_split = catenc_text_is(key, "dataframe_split");
    if (!is_split && json_peek(&cursor) == '{') {
        CATENC_TRY(column_reader_open_object(out, input, &cursor, error));
        return close_envelope(&cursor, 1, error);
    }
    json_reader *reader = reader_new(out, &json_type, sizeof *reader, input);
    TRY_MEMORY(reader, error);
    reader->open_objects = 1;
    if (is_split && open_envelope(reader, cursor))
        return CATENC_OK;
    if (is_split || json_peek(&cursor) != '[')
        return CATENC_FAIL(error, CATENC_INVALID_JSON, "\"%.*s\" must hold %s.", CATENC_SHOW(key),
                           is_split ? "\"columns\" and \"data\"" : "a list of records");
    reader->positional = !is_array_of(cursor, '{');
    read_array_at(reader, cursor);
    return CATENC_OK;
}
