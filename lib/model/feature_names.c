/* The names that features get when they are given none. */
#include "base/number_text.h"
#include "encoders/encoder.h"
#include "model/names.h"

static bool base_name(catenc_text *out, const feature_spec *spec, arena *scratch) {
    *out = spec->options[SHARED_COLUMNS].set ? catenc_text_of("hash") : spec->columns[0];
    for (size_t i = 1; i < spec->column_count && spec->options[SHARED_CROSS].set; i++)
        if (!name_join(out, *out, spec->columns[i], scratch))
            return false;
    return true;
}

static catenc_status name_all(feature_spec *specs, size_t count, size_t first_chosen, pool *memory, arena *scratch,
                              catenc_error *error) {
    dict bases = {.memory = &scratch->chunks};
    unique_names names = unique_names_new(&scratch->chunks);
    uint32_t *base_of = pool_alloc(&scratch->chunks, count, sizeof *base_of),
             *uses = pool_alloc(&scratch->chunks, count, sizeof *uses);
    TRY_MEMORY(base_of && uses, error);
    catenc_text name;
    for (size_t i = 0; i < count; i++) {
        TRY_MEMORY(base_name(&name, &specs[i], scratch) && (base_of[i] = dict_add(&bases, name)) != DICT_NONE, error);
        uses[base_of[i]]++;
    }
    for (size_t i = 0; i < count; i++) {
        option_value *given = &specs[i].options[SHARED_NAME];
        name = given->set ? given->text : dict_text(&bases, base_of[i]);
        if (!given->set && uses[base_of[i]] > 1)
            TRY_MEMORY(name_join(&name, name, catenc_text_of(specs[i].encoder->name), scratch), error);
        if (i < first_chosen && dict_find(&names.taken, name) != DICT_NONE)
            return CATENC_FAIL(error, CATENC_INVALID_SPEC,
                               "Two features are named \"%.*s\": give one another \"name\".", CATENC_SHOW(name));
        if (name.length > LIMIT_VALUE_BYTES - NUMBER_TEXT_ROOM)
            return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED,
                               "The name \"%.*s\" is longer than the limit of 16 KiB: give a \"name\".",
                               CATENC_SHOW(name));
        TRY_MEMORY(unique_names_add(&names, name, scratch) &&
                       pool_copy_text(memory, &given->text, dict_text(&names.taken, (uint32_t)i)),
                   error);
        given->set = true;
    }
    return CATENC_OK;
}

catenc_status feature_specs_name(feature_spec *specs, size_t count, size_t first_chosen, pool *memory,
                                 catenc_error *error) {
    arena scratch = {0};
    const catenc_status status = name_all(specs, count, first_chosen, memory, &scratch, error);
    arena_free(&scratch);
    return status;
}
