#include "model/option.h"

#include "base/dict.h"
#include "base/limits.h"
#include "base/number_text.h"
#include "base/unicode.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const option *definition;
    option_value *value;
    pool *memory;
    arena scratch;
    bool out_of_memory;
} reading;

struct option_type {
    const char *name, *expectation;
    bool (*read)(reading *job, const cJSON *item);
    void (*write)(catenc_buffer *out, const option *definition, const option_value *value);
};

static bool allocated(reading *job, bool succeeded) {
    job->out_of_memory |= !succeeded;
    return succeeded;
}

static bool read_boolean(reading *job, const cJSON *item) {
    job->value->number = cJSON_IsTrue(item);
    return cJSON_IsBool(item);
}

static bool read_number(reading *job, const cJSON *item) {
    double *number = &job->value->number;
    return json_to_number(number, item) && *number >= job->definition->low && *number <= job->definition->high;
}

static bool read_integer(reading *job, const cJSON *item) {
    return read_number(job, item) && job->value->number == floor(job->value->number);
}

static bool read_choice(reading *job, const cJSON *item) {
    for (int i = 0; cJSON_IsString(item) && job->definition->choices[i]; i++) {
        job->value->choice = i;
        if (strcmp(job->definition->choices[i], item->valuestring) == 0)
            return true;
    }
    job->value->choice = CHOICE_IS_NUMBER;
    return false;
}

static bool read_choice_or_number(reading *job, const cJSON *item) {
    return read_choice(job, item) || read_number(job, item);
}

static bool keep_clean(reading *job, catenc_text *out, catenc_text text) {
    arena_reset(&job->scratch);
    return text.length <= LIMIT_VALUE_BYTES &&
           allocated(job, text_clean(&text, text, &job->scratch) && pool_copy_text(job->memory, out, text));
}

/* A number or boolean stands for its text, as it does in a record. */
static bool read_category(reading *job, catenc_text *out, const cJSON *item) {
    char digits[NUMBER_TEXT_ROOM];
    catenc_text text = catenc_text_of(cJSON_IsTrue(item) ? "true" : cJSON_IsFalse(item) ? "false" : "");
    if (cJSON_IsString(item))
        text = catenc_text_of(item->valuestring);
    if (cJSON_IsNumber(item) && isfinite(item->valuedouble))
        text = (catenc_text){digits, number_print(digits, item->valuedouble + 0.0)};
    return keep_clean(job, out, text) && out->length > 0;
}

static bool read_text(reading *job, const cJSON *item) {
    return read_category(job, &job->value->text, item);
}

static bool read_untrimmed_text(reading *job, const cJSON *item) {
    return cJSON_IsString(item) && *item->valuestring &&
           allocated(job, pool_copy_text(job->memory, &job->value->text, catenc_text_of(item->valuestring)));
}

/* A lone value stands for a list of one. */
static size_t list_length(const cJSON *item) {
    return cJSON_IsArray(item) ? (size_t)cJSON_GetArraySize(item) : 1;
}

static const cJSON *list_start(const cJSON *item) {
    return cJSON_IsArray(item) ? item->child : item;
}

static bool are_distinct(reading *job) {
    dict seen = {.memory = job->memory};
    bool distinct = true;
    for (size_t i = 0; distinct && i < job->value->count; i++) {
        const uint32_t id = dict_add(&seen, job->value->texts[i]);
        distinct = allocated(job, id != DICT_NONE) && id == i;
    }
    dict_clear(&seen);
    return distinct;
}

static bool read_texts(reading *job, const cJSON *item) {
    option_value *value = job->value;
    value->count = list_length(item);
    if (!allocated(job, (value->texts = pool_alloc(job->memory, value->count, sizeof *value->texts))))
        return false;
    item = list_start(item);
    for (size_t i = 0; i < value->count; i++, item = item->next)
        if (!read_category(job, &value->texts[i], item))
            return false;
    return (double)value->count >= job->definition->low && are_distinct(job);
}

static bool read_row(double *out, const cJSON *item, size_t width) {
    if (width == 0 || list_length(item) != width)
        return false;
    item = list_start(item);
    for (size_t i = 0; item && i < width; i++, item = item->next)
        if (!json_to_number(&out[i], item))
            return false;
    return true;
}

static bool read_numbers(reading *job, const cJSON *item) {
    option_value *value = job->value;
    value->count = list_length(item);
    return allocated(job, (value->numbers = pool_alloc(job->memory, value->count, sizeof(double)))) &&
           read_row(value->numbers, item, value->count);
}

static bool read_mapping(reading *job, const cJSON *item) {
    option_value *value = job->value;
    if (!cJSON_IsObject(item) || !item->child)
        return false;
    value->width = list_length(item->child);
    for (const cJSON *entry = item->child; entry; entry = entry->next, value->count++)
        if (list_length(entry) != value->width)
            return false;
    value->texts = pool_alloc(job->memory, value->count, sizeof *value->texts);
    value->numbers = pool_alloc(job->memory, value->count * value->width, sizeof(double));
    if (!allocated(job, value->texts && value->numbers))
        return false;
    size_t i = 0;
    for (const cJSON *entry = item->child; entry; entry = entry->next, i++)
        if (!keep_clean(job, &value->texts[i], catenc_text_of(entry->string)) ||
            !read_row(value->numbers + i * value->width, entry, value->width))
            return false;
    return are_distinct(job);
}

static bool read_json(reading *job, const cJSON *item) {
    job->value->json = item;
    return true;
}

static void write_scalar(catenc_buffer *out, const option *definition, const option_value *value) {
    if (definition->type == &option_boolean)
        catenc_buffer_put(out, value->number != 0 ? "true" : "false");
    else if (definition->choices && value->choice != CHOICE_IS_NUMBER)
        catenc_json_put_string(out, definition->choices[value->choice]);
    else if (value->text.data)
        catenc_json_put_text(out, value->text);
    else
        catenc_json_put_number(out, value->number);
}

static void write_texts(catenc_buffer *out, const option *definition, const option_value *value) {
    (void)definition;
    catenc_buffer_put(out, "[");
    for (size_t i = 0; i < value->count; i++) {
        catenc_json_separate(out, i);
        catenc_json_put_text(out, value->texts[i]);
    }
    catenc_buffer_put(out, "]");
}

static void write_row(catenc_buffer *out, const double *numbers, size_t count, bool as_list) {
    catenc_buffer_put(out, as_list ? "[" : "");
    for (size_t i = 0; i < count; i++) {
        catenc_json_separate(out, i);
        catenc_json_put_number(out, numbers[i]);
    }
    catenc_buffer_put(out, as_list ? "]" : "");
}

static void write_numbers(catenc_buffer *out, const option *definition, const option_value *value) {
    write_row(out, value->numbers, value->count, value->count > 1 || !definition->fallback);
}

static int compare_keys(const void *a, const void *b) {
    return strcmp((*(const catenc_text *const *)a)->data, (*(const catenc_text *const *)b)->data);
}

/* By key, since JSON tools may reorder an object and the fingerprint must not change with it. */
static void write_mapping(catenc_buffer *out, const option *definition, const option_value *value) {
    (void)definition;
    pool memory = {0};
    const catenc_text **keys = pool_alloc(&memory, value->count, sizeof(const catenc_text *));
    if (!keys) {
        catenc_buffer_fail(out, CATENC_BUSY);
        return;
    }
    for (size_t i = 0; i < value->count; i++)
        keys[i] = &value->texts[i];
    qsort(keys, value->count, sizeof(const catenc_text *), compare_keys);
    for (size_t i = 0; i < value->count; i++) {
        catenc_buffer_put(out, i ? "," : "{");
        catenc_json_put_text(out, *keys[i]);
        catenc_buffer_put(out, ":");
        write_row(out, value->numbers + (size_t)(keys[i] - value->texts) * value->width, value->width,
                  value->width > 1);
    }
    catenc_buffer_put(out, "}");
    pool_clear(&memory);
}

const option_type option_boolean = {"boolean", "true or false", read_boolean, write_scalar};
const option_type option_integer = {"integer", "a whole number", read_integer, write_scalar};
const option_type option_number = {"number", "a number", read_number, write_scalar};
const option_type option_choice = {"choice", "", read_choice, write_scalar};
const option_type option_choice_or_number = {"choice or number", "a number", read_choice_or_number, write_scalar};
const option_type option_text = {"text", "a text that is not empty", read_text, write_scalar};
const option_type option_untrimmed_text = {"text", "a text that is not empty", read_untrimmed_text, write_scalar};
const option_type option_texts = {"list of texts", "a list of distinct texts, none of them empty", read_texts,
                                  write_texts};
const option_type option_numbers = {"list of numbers", "a list of numbers", read_numbers, write_numbers};
const option_type option_mapping = {
    "mapping", "an object that gives each distinct text a number, or lists of one length", read_mapping, write_mapping};
const option_type option_json = {"JSON", "JSON", read_json, NULL};

static catenc_status fail_invalid(const option *definition, const cJSON *item, catenc_error *error) {
    catenc_nearest nearest = {.typed = catenc_text_of(cJSON_IsString(item) ? item->valuestring : "")};
    catenc_error_set(error, "\"%s\" must be %s", definition->name, definition->type->expectation);
    if (definition->high > definition->low)
        catenc_error_append(error, " from %.16g to %.16g", definition->low, definition->high);
    else if (definition->low > 0)
        catenc_error_append(error, ", at least %g", definition->low);
    for (size_t i = 0; definition->choices && definition->choices[i]; i++) {
        const char *lead = *definition->type->expectation ? " or one of" : "one of";
        catenc_error_append(error, "%s \"%s\"", i ? "," : lead, definition->choices[i]);
        catenc_nearest_offer(&nearest, definition->choices[i]);
    }
    if (nearest.best && nearest.typed.length)
        catenc_error_append(error, "; the nearest to \"%.*s\" is \"%s\"", CATENC_SHOW(nearest.typed), nearest.best);
    catenc_error_append(error, ".");
    return CATENC_INVALID_SPEC;
}

static catenc_status read_or_default(reading *job, const cJSON *item, arena *defaults, catenc_error *error) {
    const option *definition = job->definition;
    const bool stated = item && !cJSON_IsNull(item);
    *job->value = (option_value){.stated = stated, .set = stated || definition->fallback};
    if (!job->value->set)
        return CATENC_OK;
    if (!stated)
        CATENC_TRY(json_parse_all(&item, catenc_text_of(definition->fallback), defaults, error));
    if (definition->type->read(job, item))
        return CATENC_OK;
    return job->out_of_memory ? fail_memory(error) : fail_invalid(definition, item, error);
}

catenc_status option_read(option_value *out, const option *definition, const cJSON *item, pool *memory,
                          catenc_error *error) {
    reading job = {definition, out, memory, .out_of_memory = false};
    arena defaults = {0};
    const catenc_status status = read_or_default(&job, item, &defaults, error);
    arena_free(&job.scratch);
    arena_free(&defaults);
    return status;
}

void option_write_value(catenc_buffer *out, const option *definition, const option_value *value) {
    definition->type->write(out, definition, value);
}

void option_describe(catenc_buffer *out, const option *definition) {
    catenc_buffer_printf(out, "{\"name\":\"%s\",\"type\":\"%s\",\"default\":%s,\"help\":", definition->name,
                         definition->type->name, definition->fallback ? definition->fallback : "null");
    catenc_json_put_string(out, definition->help);
    if (definition->high > definition->low)
        catenc_buffer_printf(out, ",\"minimum\":%.16g,\"maximum\":%.16g", definition->low, definition->high);
    for (size_t i = 0; definition->choices && definition->choices[i]; i++)
        catenc_buffer_printf(out, "%s\"%s\"", i ? "," : ",\"choices\":[", definition->choices[i]);
    catenc_buffer_put(out, definition->choices ? "]}" : "}");
}

bool option_takes_list(const option *definition) {
    return definition->type == &option_texts || definition->type == &option_json;
}
