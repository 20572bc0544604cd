/* Reads a model file. Anyone can compute a checksum, so nothing in the file is trusted. */
#include "base/sealed.h"
#include "model/drift.h"
#include "model/model.h"

enum { MOST_LEVELS_IN_ROOMY_TABLE = 100000 };

typedef struct {
    catenc_model *model;
    arena lasting, scratch; /* the second is emptied for each level */
    catenc_error *error;
} loading;

#define REQUIRE(job, condition, part)                                                             \
    do {                                                                                          \
        if (!(condition))                                                                         \
            return CATENC_FAIL((job)->error, CATENC_INVALID_MODEL, "Its %s is not valid.", part); \
    } while (0)

static catenc_status parse_members(const cJSON **out, json_cursor *members, size_t count, loading *job) {
    for (size_t i = 0; i < count; i++) {
        REQUIRE(job, members[i].at, "structure");
        CATENC_TRY(json_parse(&out[i], &members[i], LIMIT_SETTING_BYTES, &job->lasting, job->error));
    }
    return CATENC_OK;
}

static catenc_status read_as(option_value *out, const option_type *type, const cJSON *item, loading *job) {
    const option definition = {"part", type, "", .choices = type == &option_choice ? target_type_names : NULL};
    return option_read(out, &definition, item, &job->model->memory, job->error);
}

/* Reads `count` numbers from *item on, and steps past them. */
static bool take_numbers(double *out, const cJSON **item, size_t count) {
    for (size_t i = 0; i < count; i++, *item = (*item)->next)
        if (!*item || !json_to_number(&out[i], *item))
            return false;
    return true;
}

static catenc_status read_target(const cJSON *item, const cJSON *negative, loading *job) {
    target_spec *target = &job->model->target;
    if (cJSON_IsNull(item))
        return CATENC_OK;
    option_value column, type, classes, other;
    CATENC_TRY(read_as(&column, &option_text, json_member(item, "column"), job));
    CATENC_TRY(read_as(&type, &option_choice, json_member(item, "type"), job));
    CATENC_TRY(read_as(&classes, &option_texts,
                       json_member(item, type.choice == TARGET_BINARY ? "positive" : "classes"), job));
    CATENC_TRY(read_as(&other, &option_text, negative, job));
    const size_t most[] = {1, 0, LIMIT_CLASSES};
    REQUIRE(job,
            column.set && type.set && classes.count <= most[type.choice] &&
                (classes.count > 0 || most[type.choice] == 0),
            "target");
    *target = (target_spec){(target_type)type.choice, column.text, .class_count = classes.count};
    for (size_t i = 0; i < classes.count; i++)
        target->classes[i] = classes.texts[i];
    if (other.set && target->type == TARGET_BINARY)
        target->classes[target->class_count++] = other.text;
    return CATENC_OK;
}

static catenc_status read_key(catenc_text *out, const cJSON *item, const feature_spec *spec, loading *job) {
    const bool crossed = spec->options[SHARED_CROSS].set;
    *out = cJSON_IsTrue(item)           ? OTHER_KEY
           : item->type == cJSON_String ? catenc_text_of(item->valuestring)
                                        : MISSING_KEY;
    if (!crossed || cJSON_IsTrue(item))
        return CATENC_OK;
    REQUIRE(job, cJSON_IsArray(item) && (size_t)cJSON_GetArraySize(item) == spec->column_count, "cross");
    size_t length = 0;
    for (const cJSON *part = item->child; part; part = part->next)
        length += (cJSON_IsString(part) ? strlen(part->valuestring) : 0) + 1;
    char *joined = arena_alloc(&job->scratch, length);
    TRY_MEMORY(joined, job->error);
    *out = (catenc_text){joined, length - 1};
    for (const cJSON *part = item->child; part; part = part->next)
        joined = stpcpy(joined, cJSON_IsString(part) ? part->valuestring : "") + 1;
    return CATENC_OK;
}

static catenc_status read_level(feature *self, json_cursor *cursor, loading *job) {
    const cJSON *item = NULL;
    const uint32_t level = tally_size(&self->counts);
    catenc_text key;
    arena_reset(&job->scratch);
    CATENC_TRY(json_parse(&item, cursor, LIMIT_SETTING_BYTES, &job->scratch, job->error));
    REQUIRE(job, item->type == cJSON_Array && item->child, "list of levels");
    CATENC_TRY(read_key(&key, item->child, &self->spec, job));
    const uint32_t added = tally_add(&self->counts, key);
    TRY_MEMORY(added != DICT_NONE, job->error);
    item = item->child->next;
    double *statistics = tally_statistics(&self->counts, added);
    REQUIRE(job, added == level && take_numbers(statistics, &item, self->counts.stride) && statistics[0] >= 0,
            "list of levels");
    if (self->values && level < self->level_count)
        REQUIRE(job, take_numbers(self->values + (size_t)level * self->width, &item, self->width), "list of levels");
    REQUIRE(job, !item, "list of levels");
    return CATENC_OK;
}

static catenc_status read_levels(feature *self, json_cursor cursor, loading *job) {
    REQUIRE(job, cursor.at && json_enter(&cursor, '['), "list of levels");
    /* An emptier table is searched faster, which is worth its memory unless it is huge. */
    TRY_MEMORY(self->level_count > MOST_LEVELS_IN_ROOMY_TABLE ||
                   dict_reserve(&self->counts.levels.keys, 2 * (size_t)self->level_count),
               job->error);
    TRY_MEMORY(self->level_count == 0 || tally_reserve(&self->counts, self->level_count), job->error);
    for (bool found = true;;) {
        CATENC_TRY(json_next_element(&found, &cursor, job->error));
        if (!found)
            return CATENC_OK;
        CATENC_TRY(read_level(self, &cursor, job));
    }
}

static catenc_status read_arrival(feature *self, json_cursor cursor, loading *job) {
    const uint32_t size = tally_size(&self->counts);
    REQUIRE(job, cursor.at && json_enter(&cursor, '['), "order of appearance");
    if (json_peek(&cursor) == ']')
        return CATENC_OK;
    self->arrival = pool_alloc(&job->model->memory, size, sizeof *self->arrival);
    bool *listed = pool_alloc(&job->lasting.chunks, size, sizeof *listed);
    TRY_MEMORY(self->arrival && listed, job->error);
    for (uint32_t i = 0;; i++) {
        const cJSON *item = NULL;
        uint64_t level = 0;
        bool found = false;
        CATENC_TRY(json_next_element(&found, &cursor, job->error));
        REQUIRE(job, found == (i < size), "order of appearance");
        if (!found)
            return CATENC_OK;
        arena_reset(&job->scratch);
        CATENC_TRY(json_parse(&item, &cursor, LIMIT_RECORD_BYTES, &job->scratch, job->error));
        REQUIRE(job, catenc_json_to_count(&level, item) && level < size && !listed[level], "order of appearance");
        listed[level] = true;
        self->arrival[i] = (uint32_t)level;
    }
}

static void mark_stated(feature_spec *spec, const cJSON *names) {
    for (size_t slot = 0; slot < OPTION_SLOTS; slot++) {
        const cJSON *name = NULL;
        option_value *value = &spec->options[slot];
        value->stated = false;
        cJSON_ArrayForEach (name, names) {
            value->stated |= value->set && cJSON_IsString(name) &&
                             strcmp(name->valuestring, encoder_option(spec->encoder, slot)->name) == 0;
        }
    }
}

/* Every level past the codes must have a code to go to. */
static bool has_sound_levels(const feature *self) {
    const uint32_t size = tally_size(&self->counts);
    const bool missing_is_uncoded = self->missing_level != DICT_NONE && self->missing_level >= self->level_count;
    const bool has_grouped = size - missing_is_uncoded > self->level_count || self->other_level != DICT_NONE;
    const bool may_group = self->spec.options[SHARED_MIN_COUNT].set || self->spec.options[SHARED_MAX_LEVELS].set;
    return (!has_grouped || (may_group && self->other_level < self->level_count)) &&
           (size == 0 || !self->spec.encoder->encode);
}

static catenc_status read_feature(feature *self, json_cursor *cursor, const cJSON *stated, loading *job) {
    enum { SPEC, LEVEL_COUNT, NEUTRAL, ARRIVAL, LEVELS, MEMBERS };
    static const char *const names[] = {"spec", "level_count", "neutral", "arrival", "levels"};
    json_cursor members[MEMBERS];
    const cJSON *values[ARRIVAL];
    const char *start = cursor->at;
    uint64_t level_count = 0;
    CATENC_TRY(json_find_members(members, names, MEMBERS, cursor, job->error));
    CATENC_TRY(parse_members(values, members, ARRIVAL, job));
    CATENC_TRY(feature_spec_read(&self->spec, values[SPEC], true, &job->model->memory, job->error));
    mark_stated(&self->spec, stated);
    const size_t most_numbers = (size_t)(cursor->at - start) / 2;
    REQUIRE(job, self->spec.encoder != &encoder_auto && self->spec.options[SHARED_NAME].set, "feature");
    REQUIRE(job,
            catenc_json_to_count(&level_count, values[LEVEL_COUNT]) &&
                level_count * self->counts.stride <= most_numbers && level_count < CODE_ERROR,
            "level count");
    self->level_count = (uint32_t)level_count;
    CATENC_TRY(model_check_target(job->model, &self->spec, job->error));
    CATENC_TRY(feature_set_shape(self, job->model, job->error));
    if (feature_is_fitted(self)) {
        const cJSON *neutral = values[NEUTRAL]->child;
        REQUIRE(job, level_count * self->width <= most_numbers, "level count");
        self->values = pool_alloc(&job->model->memory, (level_count + 1) * self->width, sizeof *self->values);
        TRY_MEMORY(self->values, job->error);
        REQUIRE(job, take_numbers(self->values + level_count * self->width, &neutral, self->width), "neutral row");
    }
    CATENC_TRY(read_levels(self, members[LEVELS], job));
    REQUIRE(job, tally_size(&self->counts) >= level_count, "level count");
    CATENC_TRY(read_arrival(self, members[ARRIVAL], job));
    CATENC_TRY(feature_resolve(self, job->error));
    REQUIRE(job, has_sound_levels(self), "list of levels");
    return CATENC_OK;
}

static catenc_status read_features(json_cursor cursor, const cJSON *stated, loading *job) {
    catenc_model *model = job->model;
    REQUIRE(job, cJSON_IsArray(stated) && stated->child && cursor.at && json_enter(&cursor, '['), "list of features");
    CATENC_TRY(model_set_feature_count(model, (size_t)cJSON_GetArraySize(stated), job->error));
    stated = stated->child;
    for (size_t i = 0;; i++, stated = stated->next) {
        bool found = false;
        CATENC_TRY(json_next_element(&found, &cursor, job->error));
        REQUIRE(job, found == (stated != NULL), "list of features");
        if (!found)
            return model_link(model, job->error);
        CATENC_TRY(read_feature(&model->features[i], &cursor, stated, job));
    }
}

static catenc_status read_model(char *stated_checksum, catenc_bytes file, loading *job) {
    enum { FORMAT, CHECKSUM, ASKED, ROWS, TARGET, WEIGHT, MISSING_VALUES, TOTALS, FEATURES, MEMBERS };
    static const char *const names[] = {"format", "checksum",       "asked",  "rows",    "target",
                                        "weight", "missing_values", "totals", "features"};
    catenc_model *model = job->model;
    json_cursor cursor = json_cursor_over(file), members[MEMBERS];
    const cJSON *values[FEATURES];
    uint64_t format = 0;
    CATENC_TRY(json_find_members(members, names, MEMBERS, &cursor, job->error));
    CATENC_TRY(json_expect_end(&cursor, job->error));
    CATENC_TRY(parse_members(values, members, 1, job));
    if (!catenc_json_to_count(&format, values[FORMAT]) || format != STORED_FORMAT)
        return CATENC_FAIL(job->error, CATENC_INVALID_MODEL,
                           "Its format is not one that this release reads: upgrade catenc.");
    CATENC_TRY(parse_members(values + 1, members + 1, FEATURES - 1, job));
    const char *checksum = cJSON_GetStringValue(values[CHECKSUM]);
    REQUIRE(job, checksum && strlen(checksum) == CATENC_DIGEST_SIZE - 1, "checksum");
    memcpy(stated_checksum, checksum, CATENC_DIGEST_SIZE);

    option_value weight, missing_values;
    const cJSON *totals = values[TOTALS]->child;
    CATENC_TRY(read_target(values[TARGET], json_member(values[ASKED], "negative"), job));
    CATENC_TRY(read_as(&weight, &option_text, values[WEIGHT], job));
    CATENC_TRY(read_as(&missing_values, &option_texts, values[MISSING_VALUES], job));
    model->weight = weight.text;
    TRY_MEMORY(model_set_missing_values(model, missing_values.texts, missing_values.count), job->error);
    REQUIRE(job,
            catenc_json_to_count(&model->rows, values[ROWS]) &&
                take_numbers(model->totals, &totals, statistics_size(&model->target)),
            "totals");
    return read_features(members[FEATURES], json_member(values[ASKED], "options"), job);
}

static catenc_status read_file(catenc_model **out, char *stated_checksum, catenc_bytes file, catenc_error *error) {
    loading job = { *out = model_new(), .lasting.chunks.metered = true, .scratch.chunks.metered = true, .error = error};
    TRY_MEMORY(job.model, error);
    const catenc_status status = read_model(stated_checksum, file, &job);
    arena_free(&job.lasting);
    arena_free(&job.scratch);
    if (status == CATENC_OK || status == CATENC_BUSY || status == CATENC_LIMIT_EXCEEDED)
        return status;
    catenc_error_prefix(error, "This is not a model file as export gives it. ");
    return CATENC_INVALID_MODEL;
}

catenc_status model_load(catenc_model **out, catenc_bytes file, catenc_error *error) {
    char stated[CATENC_DIGEST_SIZE];
    CATENC_TRY(read_file(out, stated, file, error));
    CATENC_TRY(model_prepare(*out, error));
    TRY_MEMORY(drift_attach(*out), error);
    return CATENC_OK;
}

catenc_status catenc_model_import(catenc_model **out, catenc_buffer *file, catenc_version *version, catenc_bytes sent,
                                  catenc_error *error) {
    char stated[CATENC_DIGEST_SIZE];
    CATENC_TRY(read_file(out, stated, sent, error));
    CATENC_TRY(catenc_model_write(file, version, *out, error));
    if (strcmp(stated, version->checksum) != 0)
        return CATENC_FAIL(error, CATENC_INVALID_MODEL,
                           "The model file does not match its checksum: it was edited or damaged, so export it again.");
    return model_prepare(*out, error);
}
