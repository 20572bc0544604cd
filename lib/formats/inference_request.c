/* The JSON header of an Open Inference Protocol request, with its binary tensor extension. */
#include "base/limits.h"
#include "formats/column_reader.h"

#include <inttypes.h>

static catenc_status parse_member(const cJSON **out, json_cursor member, column_reader *reader, catenc_error *error) {
    *out = NULL;
    return member.at ? json_parse(out, &member, LIMIT_RECORD_BYTES, &reader->base.lasting, error) : CATENC_OK;
}

static catenc_status read_shape(column_reader *reader, const char *name, const cJSON *shape, catenc_error *error) {
    const int dimensions = cJSON_IsArray(shape) ? cJSON_GetArraySize(shape) : 0;
    uint64_t rows = 0, width = 1;
    if (dimensions < 1 || dimensions > 2 || !catenc_json_to_count(&rows, shape->child) ||
        (dimensions == 2 && !catenc_json_to_count(&width, shape->child->next)) || width != 1)
        return INPUT_FAIL(error, name, "must have the shape [n] or [n, 1].");
    if (reader->count > 0 && rows != reader->rows)
        return INPUT_FAIL(error, name, "has %" PRIu64 " rows, but \"%.80s\" has %" PRIu64 ".", rows,
                          reader->columns[0].name, reader->rows);
    reader->rows = rows;
    return CATENC_OK;
}

static catenc_status take_bytes(input_column *column, const cJSON *size, uint64_t rows, catenc_text *binary,
                                catenc_error *error) {
    const size_t element = column->type->size;
    uint64_t length = 0;
    if (!catenc_json_to_count(&length, size) || length > binary->length)
        return INPUT_FAIL(error, column->name,
                          "needs \"data\", or a binary_data_size within the %zu bytes that are left.", binary->length);
    if (element ? length != rows * element : length < rows * 4)
        return INPUT_FAIL(error, column->name, "has a binary_data_size that does not fit its shape and datatype.");
    column->bytes = (catenc_text){binary->data, length};
    *binary = (catenc_text){binary->data + length, binary->length - length};
    return CATENC_OK;
}

static catenc_status read_input(column_reader *reader, json_cursor *cursor, catenc_text *binary, catenc_error *error) {
    enum { NAME, DATATYPE, SHAPE, PARAMETERS, DATA, MEMBERS };
    static const char *const names[] = {"name", "datatype", "shape", "parameters", "data"};
    json_cursor members[MEMBERS];
    const cJSON *values[DATA];
    CATENC_TRY(json_find_members(members, names, MEMBERS, cursor, error));
    for (size_t i = 0; i < DATA; i++)
        CATENC_TRY(parse_member(&values[i], members[i], reader, error));
    input_column column = {cJSON_GetStringValue(values[NAME]),
                           tensor_type_named(cJSON_GetStringValue(values[DATATYPE])), .list = members[DATA]};
    if (!column.name)
        return CATENC_FAIL(error, CATENC_INVALID_TENSOR, "Input %zu has no \"name\".", reader->count);
    if (!column.type)
        return INPUT_FAIL(error, column.name, "needs a datatype such as BYTES, BOOL, INT64 or FP64.");
    CATENC_TRY(read_shape(reader, column.name, values[SHAPE], error));
    const cJSON *size = json_member(values[PARAMETERS], "binary_data_size");
    if (size && column.list.at)
        return INPUT_FAIL(error, column.name, "has both \"data\" and a binary_data_size.");
    if (!column.list.at)
        CATENC_TRY(take_bytes(&column, size, reader->rows, binary, error));
    return column_reader_add(reader, column, error);
}

static catenc_status read_inputs(column_reader *reader, json_cursor inputs, catenc_text binary, catenc_error *error) {
    bool found = false;
    if (inputs.at && json_enter(&inputs, '['))
        CATENC_TRY(json_next_element(&found, &inputs, error));
    if (!found)
        return CATENC_FAIL(error, CATENC_INVALID_TENSOR,
                           "The request needs \"inputs\", with one tensor for each column.");
    while (found) {
        CATENC_TRY(read_input(reader, &inputs, &binary, error));
        CATENC_TRY(json_next_element(&found, &inputs, error));
    }
    if (binary.length > 0)
        return INPUT_FAIL(error, reader->columns[reader->count - 1].name,
                          "is the last, yet %zu bytes follow it: check each binary_data_size.", binary.length);
    return CATENC_OK;
}

static catenc_status read_outputs(catenc_inference *asked, const cJSON *outputs, catenc_error *error) {
    const cJSON *output = NULL;
    cJSON_ArrayForEach (output, outputs) {
        const char *name = cJSON_GetStringValue(json_member(output, "name"));
        const cJSON *binary = json_member(json_member(output, "parameters"), "binary_data");
        if (!name || strcmp(name, "features") != 0)
            return CATENC_FAIL(error, CATENC_INVALID_TENSOR,
                               "There is no output \"%.80s\": the only one is \"features\".", name ? name : "");
        if (binary)
            asked->binary_output = cJSON_IsTrue(binary);
    }
    return CATENC_OK;
}

catenc_status catenc_reader_open_tensors(catenc_reader **out, catenc_inference *asked, const catenc_input *input,
                                         size_t header_length, catenc_error *error) {
    enum { ID, PARAMETERS, OUTPUTS, INPUTS, MEMBERS };
    static const char *const names[] = {"id", "parameters", "outputs", "inputs"};
    const catenc_text body = input->bytes.text;
    column_reader *reader = column_reader_new(out, input);
    TRY_MEMORY(reader, error);
    if (header_length > body.length)
        return CATENC_FAIL(error, CATENC_INVALID_TENSOR, "Inference-Header-Content-Length is larger than the body.");
    json_cursor cursor = json_cursor_over((catenc_bytes){.text = {body.data, header_length}}), members[MEMBERS];
    const cJSON *values[INPUTS];
    CATENC_TRY(json_find_members(members, names, MEMBERS, &cursor, error));
    CATENC_TRY(json_expect_end(&cursor, error));
    for (size_t i = 0; i < INPUTS; i++)
        CATENC_TRY(parse_member(&values[i], members[i], reader, error));
    *asked = (catenc_inference){cJSON_GetStringValue(values[ID]),
                                cJSON_IsTrue(json_member(values[PARAMETERS], "binary_data_output"))};
    CATENC_TRY(read_outputs(asked, values[OUTPUTS], error));
    return read_inputs(reader, members[INPUTS], (catenc_text){body.data + header_length, body.length - header_length},
                       error);
}
