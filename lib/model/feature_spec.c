#include "model/feature_spec.h"

#include "base/limits.h"
#include "base/number_text.h"
#include "encoders/encoder.h"

#include <stdio.h>

static const option shared_options[SHARED_COUNT] = {
    [SHARED_NAME] = {"name", &option_text, .help = "The feature's name, and the prefix of its outputs."},
    [SHARED_CROSS] = {"cross", &option_texts, "In place of column: columns whose values together form one category.",
                      .low = 2},
    [SHARED_COLUMNS] = {"columns", &option_texts, "In place of column: columns that are added into one vector.",
                        .low = 1},
    [SHARED_ORDER] = {"order", &option_choice, "The order of the levels.", "\"sorted\"",
                      .choices = (const char *const[]){"sorted", "appearance", "frequency", NULL}},
    [SHARED_LEVELS] = {"levels", &option_texts, "The levels, in order. A fit value outside them is an error.",
                       .low = 1},
    [SHARED_BINS] = {"bins", &option_numbers, .help = "Ascending edges that turn numbers into levels."},
    [SHARED_MIN_COUNT] = {"min_count", &option_number, "Levels with fewer rows share the level other.", NULL,
                          .high = 1e15},
    [SHARED_MAX_LEVELS] = {"max_levels", &option_integer, "Levels past this many most frequent share the level other.",
                           NULL, .low = 1, .high = 1e9},
    [SHARED_MISSING] = {"missing", &option_choice, "What a missing value becomes.",
                        .choices = (const char *const[]){"level", "neutral", "null", "error", NULL}},
    [SHARED_UNKNOWN] = {"unknown", &option_choice, "What a value that the fit never saw becomes.",
                        .choices = (const char *const[]){"neutral", "null", "error", "other", NULL}},
    [SHARED_REFERENCE] = {"reference", &option_text,
                          .help = "The level without a column of its own; by default the first."},
};

static const option column_option = {"column", &option_text, .help = ""};

const option *encoder_option(const encoder *type, size_t slot) {
    if (slot < SHARED_COUNT)
        return slot == SHARED_NAME || slot == SHARED_MISSING || (type->shared & TAKES(slot)) ? &shared_options[slot]
                                                                                             : NULL;
    return type->options[slot - SHARED_COUNT].name ? &type->options[slot - SHARED_COUNT] : NULL;
}

static catenc_status check_keys(const encoder *type, const cJSON *object, catenc_error *error) {
    /* A description's features can be posted as they are. */
    static const char *const fixed[] = {"column", "encoder", "level_count", "outputs"};
    const cJSON *member = NULL;
    cJSON_ArrayForEach (member, object) {
        catenc_nearest nearest = {.typed = catenc_text_of(member->string)};
        bool known = false;
        for (size_t i = 0; i < OPTION_SLOTS + CATENC_COUNT(fixed); i++) {
            const option *definition = i < OPTION_SLOTS ? encoder_option(type, i) : NULL;
            const char *name = i >= OPTION_SLOTS ? fixed[i - OPTION_SLOTS] : definition ? definition->name : NULL;
            known |= name && strcmp(name, member->string) == 0;
            if (name && !known && i < OPTION_SLOTS + 2)
                catenc_nearest_offer(&nearest, name);
        }
        if (!known)
            return CATENC_FAIL(error, CATENC_INVALID_SPEC, "%s has no option \"%.80s\": the nearest is \"%s\".",
                               type->name, member->string, nearest.best);
        if (json_member(object, member->string) != member)
            return CATENC_FAIL(error, CATENC_INVALID_SPEC, "\"%s\" is given twice.", member->string);
    }
    return CATENC_OK;
}

static catenc_status label_bins(feature_spec *spec, pool *memory, catenc_error *error) {
    const option_value *bins = &spec->options[SHARED_BINS];
    catenc_text *labels = pool_alloc(memory, bins->count + 1, sizeof *labels);
    TRY_MEMORY(labels, error);
    char low[NUMBER_TEXT_ROOM] = "", high[NUMBER_TEXT_ROOM] = "", text[3 * NUMBER_TEXT_ROOM];
    for (size_t i = 0; i <= bins->count; i++) {
        if (i > 0 && i < bins->count && bins->numbers[i] <= bins->numbers[i - 1])
            return CATENC_FAIL(error, CATENC_INVALID_SPEC, "\"bins\" must be ascending.");
        memcpy(low, high, sizeof low);
        if (i < bins->count)
            high[number_print(high, bins->numbers[i] + 0.0)] = '\0';
        if (i > 0 && i < bins->count)
            (void)snprintf(text, sizeof text, "[%s,%s)", low, high);
        else
            (void)snprintf(text, sizeof text, "%s%s", i == 0 ? "<" : ">=", high);
        TRY_MEMORY(pool_copy_text(memory, &labels[i], catenc_text_of(text)), error);
    }
    spec->declared = labels;
    spec->declared_count = bins->count + 1;
    return CATENC_OK;
}

static const char *find_conflict(const feature_spec *spec) {
    const option_value *options = spec->options;
    if (options[SHARED_LEVELS].set + options[SHARED_BINS].set + options[SHARED_CROSS].set > 1)
        return "Give only one of \"levels\", \"bins\" and \"cross\".";
    if (options[SHARED_UNKNOWN].choice == UNKNOWN_OTHER && !options[SHARED_MIN_COUNT].set &&
        !options[SHARED_MAX_LEVELS].set)
        return "\"unknown\": \"other\" needs a rare group: add \"min_count\" or \"max_levels\".";
    if (options[SHARED_CROSS].set && options[SHARED_REFERENCE].set)
        return "A cross takes no \"reference\": its first level is the reference.";
    if (spec->encoder->encode && options[SHARED_MISSING].choice == MISSING_LEVEL)
        return "This encoder has no levels, so \"missing\" must be \"neutral\", \"null\" or \"error\".";
    return spec->encoder->check ? spec->encoder->check(spec) : NULL;
}

/* Works out what follows from the options. */
static catenc_status complete(feature_spec *spec, pool *memory, catenc_error *error) {
    option_value *options = spec->options;
    if (!options[SHARED_MISSING].stated)
        options[SHARED_MISSING] = (option_value){.set = true, .choice = spec->encoder->default_missing};
    const char *conflict = find_conflict(spec);
    if (conflict)
        return CATENC_FAIL(error, CATENC_INVALID_SPEC, "%s", conflict);
    const option_value *declaring = spec->encoder->maps_levels ? own_options(spec) : &options[SHARED_LEVELS];
    spec->declared = declaring->texts;
    spec->declared_count = declaring->count;
    return options[SHARED_BINS].set ? label_bins(spec, memory, error) : CATENC_OK;
}

static catenc_status read_columns(feature_spec *spec, const cJSON *item, bool needs_column, pool *memory,
                                  catenc_error *error) {
    const option_value *several = &spec->options[spec->options[SHARED_CROSS].set ? SHARED_CROSS : SHARED_COLUMNS];
    option_value column;
    CATENC_TRY(option_read(&column, &column_option, item, memory, error));
    if (!needs_column && (column.set || several->set || spec->options[SHARED_NAME].set))
        return CATENC_FAIL(error, CATENC_INVALID_SPEC,
                           "It serves many columns, so it takes no column or name: use \"features\".");
    if (needs_column && column.set + spec->options[SHARED_CROSS].set + spec->options[SHARED_COLUMNS].set != 1)
        return CATENC_FAIL(error, CATENC_INVALID_SPEC,
                           "Give \"column\", or in its place \"cross\" (or \"columns\", for hashing).");
    spec->columns = several->texts;
    spec->column_count = several->count;
    if (column.set) {
        catenc_text *one = pool_alloc(memory, 1, sizeof *one);
        TRY_MEMORY(one, error);
        *one = column.text;
        spec->columns = one;
        spec->column_count = 1;
    }
    return CATENC_OK;
}

catenc_status feature_spec_read(feature_spec *out, const cJSON *item, bool needs_column, pool *memory,
                                catenc_error *error) {
    const bool bare = cJSON_IsString(item);
    const cJSON *name = bare && !needs_column ? item : json_member(item, "encoder");
    if ((!bare && !cJSON_IsObject(item)) || (name && !cJSON_IsString(name)))
        return CATENC_FAIL(error, CATENC_INVALID_SPEC,
                           "It must be an object such as {\"column\": \"color\", \"encoder\": \"onehot\"}.");
    *out = (feature_spec){.encoder = &encoder_auto};
    if (name)
        CATENC_TRY(encoder_find(&out->encoder, name->valuestring, error));
    CATENC_TRY(check_keys(out->encoder, item, error));
    for (size_t slot = 0; slot < OPTION_SLOTS; slot++) {
        const option *definition = encoder_option(out->encoder, slot);
        if (definition)
            CATENC_TRY(
                option_read(&out->options[slot], definition, json_member(item, definition->name), memory, error));
    }
    CATENC_TRY(
        read_columns(out, bare && needs_column ? item : json_member(item, "column"), needs_column, memory, error));
    return complete(out, memory, error);
}

catenc_status feature_spec_inherit(feature_spec *spec, const feature_spec *from, pool *memory, catenc_error *error) {
    spec->columns = from->columns;
    spec->column_count = from->column_count;
    for (size_t slot = 0; slot < SHARED_COUNT; slot++)
        if (from->options[slot].stated && encoder_option(spec->encoder, slot))
            spec->options[slot] = from->options[slot];
    if (spec->encoder->encode && spec->options[SHARED_MISSING].choice == MISSING_LEVEL)
        spec->options[SHARED_MISSING].stated = false;
    return complete(spec, memory, error);
}

void feature_spec_write(catenc_buffer *out, const feature_spec *spec, bool stated_only) {
    if (!spec->options[SHARED_CROSS].set && !spec->options[SHARED_COLUMNS].set) {
        catenc_buffer_put(out, "\"column\":");
        catenc_json_put_text(out, spec->columns[0]);
        catenc_buffer_put(out, ",");
    }
    catenc_buffer_printf(out, "\"encoder\":\"%s\"", spec->encoder->name);
    for (size_t slot = 0; slot < OPTION_SLOTS; slot++) {
        const option *definition = encoder_option(spec->encoder, slot);
        if (definition && (stated_only ? spec->options[slot].stated : spec->options[slot].set)) {
            catenc_buffer_printf(out, ",\"%s\":", definition->name);
            option_write_value(out, definition, &spec->options[slot]);
        }
    }
}
