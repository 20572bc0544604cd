#include "formats/column_reader.h"

#include "base/limits.h"

#include <endian.h>
#include <inttypes.h>
#include <math.h>

static catenc_status fail_length(const column_reader *reader, const input_column *column, catenc_error *error) {
    return INPUT_FAIL(error, column->name, "does not hold exactly %" PRIu64 " elements.", reader->rows);
}

static void consume(catenc_text *bytes, size_t length) {
    *bytes = (catenc_text){bytes->data + length, bytes->length - length};
}

static catenc_status read_texts(column_reader *reader, input_column *column, field *out, size_t rows,
                                catenc_error *error) {
    catenc_text bytes = column->bytes;
    for (size_t row = 0; row < rows; row++) {
        uint32_t length = 0;
        if (bytes.length < sizeof length)
            return fail_length(reader, column, error);
        memcpy(&length, bytes.data, sizeof length);
        const catenc_text text = {bytes.data + sizeof length, le32toh(length)};
        if (text.length > bytes.length - sizeof length)
            return fail_length(reader, column, error);
        if (text.length > LIMIT_RECORD_BYTES || catenc_text_valid_prefix(text) < text.length) {
            catenc_error_set(error, "An element must be UTF-8 without NUL, within the limit of 4 MiB for a record.");
            error_locate(error, batch_place(&reader->base.records, row), catenc_text_of(column->name));
            return text.length > LIMIT_RECORD_BYTES ? CATENC_LIMIT_EXCEEDED : CATENC_INVALID_TEXT;
        }
        out[row] = text_field(text);
        consume(&bytes, sizeof length + text.length);
    }
    column->bytes = bytes;
    return CATENC_OK;
}

static catenc_status read_fixed(input_column *column, field *out, size_t rows, arena *scratch, catenc_error *error) {
    const size_t size = column->type->size;
    for (size_t row = 0; row < rows; row++) {
        uint64_t bits = 0;
        memcpy(&bits, column->bytes.data + row * size, size);
        TRY_MEMORY(column->type->decode(&out[row], le64toh(bits), size, scratch), error);
    }
    consume(&column->bytes, rows * size);
    return CATENC_OK;
}

static catenc_status read_list(column_reader *reader, input_column *column, field *out, size_t rows,
                               catenc_error *error) {
    arena *scratch = &reader->base.records.scratch;
    const bool is_float32 = column->type && tensor_type_is_narrow_float(column->type);
    for (size_t row = 0; row < rows; row++) {
        const cJSON *item = NULL;
        bool found = false;
        CATENC_TRY(json_next_element(&found, &column->list, error));
        if (!found)
            return fail_length(reader, column, error);
        CATENC_TRY(json_parse(&item, &column->list, LIMIT_RECORD_BYTES, scratch, error));
        if (column->type && item->type == cJSON_Array && (!item->child || item->child->next))
            return INPUT_FAIL(error, column->name, "must have the shape [n] or [n, 1].");
        const bool is_row_of_one = item->type == cJSON_Array && item->child && !item->child->next;
        TRY_MEMORY(field_from_json(&out[row], is_row_of_one ? item->child : item, scratch), error);
        if (is_float32 && out[row].kind == FIELD_NUMBER && fabs(out[row].number) < 3e38 &&
            (float)out[row].number == out[row].number)
            out[row].kind = FIELD_FLOAT32;
    }
    return CATENC_OK;
}

static catenc_status read_column(column_reader *reader, input_column *column, field *out, size_t rows,
                                 catenc_error *error) {
    if (column->list.at)
        return read_list(reader, column, out, rows, error);
    return column->type->size ? read_fixed(column, out, rows, &reader->base.records.scratch, error)
                              : read_texts(reader, column, out, rows, error);
}

static catenc_status check_exhausted(const column_reader *reader, input_column column, catenc_error *error) {
    bool found = column.bytes.length > 0;
    if (column.list.at)
        CATENC_TRY(json_next_element(&found, &column.list, error));
    return found ? fail_length(reader, &column, error) : CATENC_OK;
}

static catenc_status fill(catenc_reader *base, catenc_error *error) {
    column_reader *reader = (column_reader *)base;
    const uint64_t left = reader->rows - base->records.first_record;
    const size_t rows = left < base->records.capacity ? left : base->records.capacity;
    for (size_t i = 0; i < reader->count; i++) {
        field *out = slot_of_key(reader_slots(base), i);
        if (out)
            CATENC_TRY(rows ? read_column(reader, &reader->unread[i], out, rows, error)
                            : check_exhausted(reader, reader->unread[i], error));
    }
    base->records.rows = rows;
    return CATENC_OK;
}

static catenc_status start(catenc_reader *base, catenc_error *error) {
    column_reader *reader = (column_reader *)base;
    const char **names = arena_alloc(&base->lasting, reader->count * sizeof *names);
    reader->unread = arena_alloc(&base->lasting, reader->count * sizeof *reader->unread);
    TRY_MEMORY(names && reader->unread, error);
    for (size_t i = 0; i < reader->count; i++) {
        names[i] = reader->columns[i].name;
        reader->unread[i] = reader->columns[i];
    }
    return reader_bind(base, names, reader->count, true, error);
}

column_reader *column_reader_new(catenc_reader **out, const catenc_input *input) {
    static const reader_type column_type = {.start = start, .fill = fill, .syntax_status = CATENC_INVALID_TENSOR};
    return reader_new(out, &column_type, sizeof(column_reader), input);
}

catenc_status column_reader_add(column_reader *reader, input_column column, catenc_error *error) {
    if (reader->count >= LIMIT_INPUT_COLUMNS)
        return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED, "There are more inputs than the limit of 100,000.");
    if (column.list.at && !json_enter(&column.list, '['))
        return INPUT_FAIL(error, column.name, "must hold a list of values.");
    TRY_MEMORY(POOL_RESERVE(&reader->base.memory, reader->columns, reader->capacity, reader->count + 1), error);
    reader->columns[reader->count++] = column;
    return CATENC_OK;
}

static catenc_status count_elements(uint64_t *out, json_cursor list, catenc_error *error) {
    for (bool found = true;; ++*out) {
        CATENC_TRY(json_next_element(&found, &list, error));
        if (!found)
            return CATENC_OK;
        CATENC_TRY(json_skip(&list, error));
    }
}

catenc_status column_reader_open_lists(catenc_reader **out, const catenc_input *input, json_cursor *cursor,
                                       catenc_error *error) {
    catenc_text key;
    json_enter(cursor, '{');
    CATENC_TRY(json_next_member(&key, cursor, error));
    column_reader *reader = column_reader_new(out, input);
    TRY_MEMORY(reader, error);
    while (key.data) {
        input_column column = {.list = *cursor};
        CATENC_TRY(json_parse_key(&column.name, key, cursor, &reader->base.lasting, error));
        CATENC_TRY(column_reader_add(reader, column, error));
        CATENC_TRY(json_skip(cursor, error));
        CATENC_TRY(json_next_member(&key, cursor, error));
    }
    return reader->count ? count_elements(&reader->rows, reader->columns[0].list, error) : CATENC_OK;
}
