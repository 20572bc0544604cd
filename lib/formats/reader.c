#include "formats/reader.h"

#include <inttypes.h>

enum { BATCH_BYTES = 512 << 10, BATCHES_BETWEEN_CANCEL_CHECKS = 256 };

void error_locate(catenc_error *error, place where, catenc_text column) {
    if (column.length > 0) {
        catenc_error_prefix(error, ", column \"%.*s\": ", CATENC_SHOW(column));
        catenc_error_set_column(error, column);
    } else {
        catenc_error_prefix(error, ": ");
    }
    if (where.line)
        catenc_error_prefix(error, " (line %" PRIu64 ")", where.line);
    catenc_error_prefix(error, "Record %" PRIu64, where.record);
    error->has_record = true;
    error->record = where.record;
}

catenc_status reader_locate(const catenc_reader *reader, size_t row, catenc_status status, catenc_error *error) {
    if (status != CATENC_OK)
        error_locate(error, batch_place(&reader->records, row), (catenc_text){0});
    return status;
}

static decimal_style decimal_style_of(batch *records, uint32_t column) {
    catenc_reader *reader = (catenc_reader *)((char *)records - offsetof(catenc_reader, records));
    if (reader->input.decimal_mark)
        return reader->input.decimal_mark == ',' ? DECIMAL_COMMA : DECIMAL_POINT;
    return reader->type->decimal_style_of ? reader->type->decimal_style_of(reader, column) : DECIMAL_LIKELY_POINT;
}

void *reader_new(catenc_reader **out, const reader_type *type, size_t size, const catenc_input *input) {
    catenc_reader *reader = *out = pool_new_owner(size, false);
    if (reader) {
        reader->type = type;
        reader->input = *input;
        reader->records.decimal_style_of = decimal_style_of;
        /* A body this short holds few records, and clearing a full batch would cost more than reading them. */
        reader->records.capacity = input->bytes.text.length < 1024 ? 2 : BATCH_ROWS;
        reader->bound = (binding){
            .memory = &reader->memory, .duplicate_status = type->syntax_status, .harmless.memory = &reader->memory};
    }
    return reader;
}

/* JSON below a comment or a code fence would otherwise be refused as odd CSV. */
static bool is_json_below_a_note(json_cursor cursor) {
    const char *line_end = memchr(cursor.at, '\n', (size_t)(cursor.end - cursor.at));
    if (!line_end || (*cursor.at != '/' && *cursor.at != '`'))
        return false;
    cursor.at = line_end;
    return json_peek(&cursor) == '{' || json_peek(&cursor) == '[';
}

typedef catenc_status reader_opener(catenc_reader **out, const catenc_input *input, catenc_error *error);

static catenc_status open_by_syntax(catenc_reader **out, const catenc_input *input, reader_opener *open_json,
                                    catenc_error *error) {
    json_cursor cursor = json_cursor_over(input->bytes);
    const int first = json_peek(&cursor);
    *out = NULL;
    if (first == -1)
        return CATENC_FAIL(error, CATENC_NO_RECORDS, "The body is empty: send records as JSON or CSV.");
    const bool looks_like_json = first == '{' || first == '[';
    if (!looks_like_json && is_json_below_a_note(cursor))
        return JSON_FAIL(error, &cursor, cursor.at, "remove the comment or code fence");
    const bool is_json = input->syntax == CATENC_SYNTAX_GUESS ? looks_like_json : input->syntax == CATENC_SYNTAX_JSON;
    return is_json ? open_json(out, input, error) : csv_reader_open(out, input, error);
}

catenc_status catenc_reader_open(catenc_reader **out, const catenc_input *input, catenc_error *error) {
    return open_by_syntax(out, input, json_reader_open, error);
}

catenc_status catenc_reader_open_mlflow(catenc_reader **out, const catenc_input *input, catenc_error *error) {
    return open_by_syntax(out, input, json_reader_open_mlflow, error);
}

void catenc_reader_free(catenc_reader *reader) {
    if (!reader)
        return;
    if (reader->type->close)
        reader->type->close(reader);
    arena_free(&reader->records.scratch);
    arena_free(&reader->lasting);
    pool_free_owner(reader);
}

static catenc_status make_room_for_columns(catenc_reader *reader, catenc_error *error) {
    batch *records = &reader->records;
    const size_t needed = records->columns->names.count * records->capacity;
    TRY_MEMORY(POOL_RESERVE(&reader->memory, records->fields, reader->fields_capacity, needed), error);
    return CATENC_OK;
}

catenc_status reader_bind(catenc_reader *reader, const char *const *keys, size_t count, bool is_header,
                          catenc_error *error) {
    CATENC_TRY(binding_match(&reader->bound, keys, count, is_header, &reader->records.scratch, error));
    return make_room_for_columns(reader, error);
}

catenc_status reader_start(catenc_reader *reader, column_request request, catenc_error *error) {
    reader->bound.request = request;
    dict_clear(&reader->bound.harmless);
    reader->records.columns = request.columns;
    reader->records.first_record = reader->records.rows = 0;
    CATENC_TRY(make_room_for_columns(reader, error));
    return reader->type->start(reader, error);
}

bool reader_has_room(const catenc_reader *reader, size_t rows) {
    const batch *records = &reader->records;
    return rows < records->capacity && (rows == 0 || arena_used(&records->scratch) < BATCH_BYTES);
}

catenc_status reader_next(catenc_reader *reader, catenc_error *error) {
    batch *records = &reader->records;
    /* A batch cut short by its bytes is as much work as many small ones. */
    const bool ask =
        ++reader->batches_read % BATCHES_BETWEEN_CANCEL_CHECKS == 0 || arena_used(&records->scratch) >= BATCH_BYTES;
    if (ask && reader->input.cancelled && reader->input.cancelled(reader->input.context))
        return CATENC_FAIL_CANCELLED(error);
    records->first_record += records->rows;
    records->rows = 0;
    arena_reset(&records->scratch);
    if (records->fields)
        memset(records->fields, 0, reader->fields_capacity * sizeof *records->fields);
    CATENC_TRY(reader->type->fill(reader, error));
    TRY_MEMORY(!records->out_of_memory, error);
    return CATENC_OK;
}

bool field_from_nested_json(field *out, const cJSON *item, arena *scratch) {
    *out = (field){.kind = FIELD_OBJECT};
    if (item->type != cJSON_Array)
        return true;
    field *items = arena_alloc(scratch, (size_t)cJSON_GetArraySize(item) * sizeof *items);
    if (!items)
        return false;
    *out = (field){.items = items, .kind = FIELD_LIST};
    for (const cJSON *element = item->child; element; element = element->next)
        if (!field_from_json(&items[out->length++], element, scratch))
            return false;
    return true;
}
