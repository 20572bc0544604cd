#include "catenc/model.h"
#include "encoders/encoder.h"

#include <stdio.h>

#define EACH_ENCODER(X)    \
    X(onehot)              \
    X(dummy)               \
    X(effect)              \
    X(label)               \
    X(ordinal)             \
    X(helmert)             \
    X(backward_difference) \
    X(polynomial)          \
    X(binary)              \
    X(base_n)              \
    X(gray)                \
    X(rank_hot)            \
    X(frequency)           \
    X(count)               \
    X(hashing)             \
    X(multi_hot)           \
    X(lookup)              \
    X(passthrough)         \
    X(mean)                \
    X(m_estimate)          \
    X(target)              \
    X(woe)                 \
    X(probability_ratio)   \
    X(leave_one_out)       \
    X(catboost)            \
    X(james_stein)

#define DECLARE(name) extern const encoder encoder_##name;
#define LIST(name) &encoder_##name,

EACH_ENCODER(DECLARE)

/* It has no rule: a fit replaces it with what the chooser picks. */
const encoder encoder_auto = {
    .name = "auto",
    .summary = "Chooses encoders from the column's levels, its rows and the target, as suggest does.",
    .shared = TAKES_LEVEL_OPTIONS,
};

const encoder *const encoder_registry[] = {EACH_ENCODER(LIST) & encoder_auto, NULL};

catenc_status encoder_find(const encoder **out, const char *name, catenc_error *error) {
    for (const encoder *const *entry = encoder_registry; *entry; entry++) {
        if (strcmp((*entry)->name, name) == 0) {
            *out = *entry;
            return CATENC_OK;
        }
    }
    catenc_nearest nearest = {.typed = catenc_text_of(name)};
    for (const encoder *const *entry = encoder_registry; *entry; entry++)
        catenc_nearest_offer(&nearest, (*entry)->name);
    return FAIL_UNKNOWN_NAME(error, "encoder", nearest);
}

static void describe_options(catenc_buffer *out, const encoder *type) {
    for (size_t slot = 0; slot < OPTION_SLOTS; slot++) {
        if (!encoder_option(type, slot))
            continue;
        option definition = *encoder_option(type, slot);
        char fallback[32];
        if (slot == SHARED_MISSING || slot == SHARED_UNKNOWN) {
            const int choice = slot == SHARED_MISSING ? type->default_missing : type->default_unknown;
            (void)snprintf(fallback, sizeof fallback, "\"%s\"", definition.choices[choice]);
            definition.fallback = fallback;
        }
        catenc_json_separate(out, slot);
        option_describe(out, &definition);
    }
}

void catenc_list_encoders(catenc_buffer *out) {
    catenc_buffer_put(out, "{\"encoders\":[");
    for (size_t i = 0; encoder_registry[i]; i++) {
        const encoder *type = encoder_registry[i];
        catenc_json_separate(out, i);
        catenc_buffer_printf(out, "{\"name\":\"%s\",\"summary\":", type->name);
        catenc_json_put_string(out, type->summary);
        catenc_buffer_printf(out, ",\"needs_target\":%s,\"options\":[", type->needs_target ? "true" : "false");
        describe_options(out, type);
        catenc_buffer_put(out, "]}");
    }
    catenc_buffer_put(out, "]}");
}
