/* The one interface behind which every input format sits. */
#pragma once

#include "base/json_parse.h"
#include "catenc/reader.h"
#include "formats/batch.h"
#include "formats/binding.h"

typedef struct {
    /* Goes to the first record, and binds the header if the format has one. */
    catenc_status (*start)(catenc_reader *reader, catenc_error *error);
    /* Adds records to the batch while reader_has_room. */
    catenc_status (*fill)(catenc_reader *reader, catenc_error *error);
    decimal_style (*decimal_style_of)(catenc_reader *reader, uint32_t column); /* optional */
    void (*close)(catenc_reader *reader);                                      /* optional */
    catenc_status syntax_status;
} reader_type;

/* The first member of each format's own struct. */
struct catenc_reader {
    pool memory;
    const reader_type *type;
    catenc_input input;
    json_cursor envelope; /* at the object around the records; `at` is NULL if there is none */
    binding bound;
    batch records;
    size_t fields_capacity;
    size_t batches_read;
    arena lasting; /* for what must outlive a batch */
};

/* Starts, or starts again, from the first record. */
catenc_status reader_start(catenc_reader *reader, column_request request, catenc_error *error);

/* Reads the next batch into reader->records, which has no rows at the end. */
catenc_status reader_next(catenc_reader *reader, catenc_error *error);

/* For the formats. */

void *reader_new(catenc_reader **out, const reader_type *type, size_t size, const catenc_input *input);
catenc_status reader_bind(catenc_reader *reader, const char *const *keys, size_t count, bool is_header,
                          catenc_error *error);
bool reader_has_room(const catenc_reader *reader, size_t rows);

/* Where the values of the record being added go, once its keys are bound. */
typedef struct {
    const uint32_t *targets;
    field *fields;
    size_t row, capacity;
} record_slots;

static inline record_slots reader_slots(const catenc_reader *reader) {
    return (record_slots){reader->bound.targets, reader->records.fields, reader->records.rows,
                          reader->records.capacity};
}

/* NULL if nothing wants the index-th key. */
static inline field *slot_of_key(record_slots slots, size_t index) {
    return slots.targets[index] == NO_COLUMN ? NULL : slots.fields + slots.targets[index] * slots.capacity + slots.row;
}

/* Names a record of the batch in an error, and passes the status on. */
catenc_status reader_locate(const catenc_reader *reader, size_t row, catenc_status status, catenc_error *error);

bool field_from_nested_json(field *out, const cJSON *item, arena *scratch);

/* False when memory runs out. */
static inline bool field_from_json(field *out, const cJSON *item, arena *scratch) {
    if (item->type == cJSON_String)
        *out = text_field(catenc_text_of(item->valuestring));
    else if (item->type == cJSON_Number)
        *out = (field){.number = item->valuedouble, .kind = FIELD_NUMBER};
    else if (item->type == cJSON_True || item->type == cJSON_False)
        *out = text_field(catenc_text_of(item->type == cJSON_True ? "true" : "false"));
    else if (item->type == cJSON_NULL)
        *out = (field){.kind = FIELD_NULL};
    else
        return field_from_nested_json(out, item, scratch);
    return true;
}

catenc_status csv_reader_open(catenc_reader **out, const catenc_input *input, catenc_error *error);
catenc_status json_reader_open(catenc_reader **out, const catenc_input *input, catenc_error *error);
catenc_status json_reader_open_mlflow(catenc_reader **out, const catenc_input *input, catenc_error *error);
