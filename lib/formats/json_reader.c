/* Records as JSON objects, or as rows under a header, from wherever json_layout.c has found them. */
#include "base/files.h"
#include "base/limits.h"
#include "base/number_text.h"
#include "formats/json_layout.h"

typedef struct {
    catenc_reader base;
    json_layout layout;
    json_cursor cursor;
    size_t row_width;
    bool ended;
} json_reader;

static catenc_status bind_header(json_reader *reader, catenc_error *error) {
    arena *scratch = &reader->base.records.scratch;
    json_cursor cursor = reader->layout.header;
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
    reader->cursor = reader->layout.first;
    reader->ended = false;
    if (reader->layout.header.at)
        return bind_header(reader, error);
    return reader->layout.positional ? bind_by_position(reader, error) : CATENC_OK;
}

static catenc_status add_values(catenc_reader *base, const cJSON *value, catenc_error *error) {
    const record_slots slots = reader_slots(base);
    for (size_t index = 0; value; value = value->next) {
        field *slot = slot_of_key(slots, index++);
        TRY_MEMORY(!slot || field_from_json(slot, value, &base->records.scratch), error);
    }
    return CATENC_OK;
}

static bool have_same_keys(const cJSON *record, const cJSON *other) {
    const cJSON *a = record->child, *b = other->child;
    for (; a && b && json_strings_equal(a->string, b->string); a = a->next)
        b = b->next;
    return !a && !b;
}

static catenc_status bind_keys(catenc_reader *base, const cJSON *record, catenc_error *error) {
    size_t count = 0;
    for (const cJSON *member = record->child; member; member = member->next)
        count++;
    const char **keys = arena_alloc(&base->records.scratch, count * sizeof *keys);
    TRY_MEMORY(keys, error);
    count = 0;
    for (const cJSON *member = record->child; member; member = member->next)
        keys[count++] = member->string;
    return reader_bind(base, keys, count, false, error);
}

/* `previous` may be NULL. */
static catenc_status add_record(catenc_reader *base, const cJSON *record, const cJSON *previous, catenc_error *error) {
    if (record->type != cJSON_Object)
        return CATENC_FAIL(error, CATENC_INVALID_JSON, "A record must be an object, such as {\"color\": \"red\"}.");
    if (!previous || !have_same_keys(record, previous))
        CATENC_TRY(bind_keys(base, record, error));
    return add_values(base, record->child, error);
}

static catenc_status add_row(json_reader *reader, const cJSON *row, catenc_error *error) {
    const bool is_lone_value = reader->layout.positional && row->type != cJSON_Array;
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
        previous_end == reader->layout.first.at || memchr(previous_end, '\n', gap) || memchr(previous_end, '\r', gap);
    *found = next != -1;
    bytes_release_behind(cursor->document, &cursor->released, cursor->at);
    return next == '{' && on_new_line ? CATENC_OK : json_expect_end(cursor, error);
}

/* Parses the records of a batch. On failure *count are whole. */
static catenc_status parse_records(const cJSON **out, size_t *count, json_reader *reader, catenc_error *error) {
    catenc_reader *base = &reader->base;
    for (*count = 0; !reader->ended && reader_has_room(base, *count); ++*count) {
        bool found = false;
        CATENC_TRY(reader->layout.in_array ? json_next_element(&found, &reader->cursor, error)
                                           : next_line(&found, reader, error));
        reader->ended = !found;
        if (!found)
            return json_close_envelope(&reader->cursor, reader->layout.open_objects, error);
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
        const catenc_status status = reader->layout.header.at || reader->layout.positional
                                         ? add_row(reader, items[row], error)
                                         : add_record(base, items[row], row ? items[row - 1] : NULL, error);
        CATENC_TRY(reader_locate(base, row, status, error));
    }
    return parsed;
}

catenc_status json_reader_open_at(catenc_reader **out, const catenc_input *input, const json_layout *layout,
                                  catenc_error *error) {
    static const reader_type json_type = {.start = start, .fill = fill, .syntax_status = CATENC_INVALID_JSON};
    json_reader *reader = reader_new(out, &json_type, sizeof *reader, input);
    TRY_MEMORY(reader, error);
    reader->layout = *layout;
    reader->base.envelope = layout->envelope;
    return CATENC_OK;
}
