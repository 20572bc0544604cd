#include "model/statistics.h"

#include "catenc/json.h"

const char *const target_type_names[] = {"binary", "continuous", "multiclass", NULL};

static catenc_text as_number(catenc_text class) {
    return catenc_text_is(class, "true")    ? catenc_text_of("1")
           : catenc_text_is(class, "false") ? catenc_text_of("0")
                                            : class;
}

bool is_same_class(catenc_text a, catenc_text b) {
    return catenc_text_equal(as_number(a), as_number(b));
}

/* Booleans and short whole numbers keep their JSON type. */
static void write_class(catenc_buffer *out, catenc_text class) {
    uint64_t whole = 0;
    if (class.length < 16 && catenc_text_to_count(&whole, as_number(class)))
        catenc_buffer_write(out, class.data, class.length);
    else
        catenc_json_put_text(out, class);
}

void target_write(catenc_buffer *out, const target_spec *target) {
    if (target->type == TARGET_NONE) {
        catenc_buffer_put(out, "null");
        return;
    }
    catenc_buffer_put(out, "{\"column\":");
    catenc_json_put_text(out, target->column);
    catenc_buffer_printf(out, ",\"type\":\"%s\",\"positive\":", target_type_names[target->type]);
    if (target->type == TARGET_BINARY)
        write_class(out, target->classes[0]);
    else
        catenc_buffer_put(out, "null");
    for (size_t i = 0; target->type == TARGET_MULTICLASS && i < target->class_count; i++) {
        catenc_buffer_put(out, i ? "," : ",\"classes\":[");
        write_class(out, target->classes[i]);
    }
    catenc_buffer_put(out, target->type == TARGET_MULTICLASS ? "]}" : "}");
}

void statistics_merge(double *into, const double *from, const target_spec *target) {
    if (target->type != TARGET_CONTINUOUS) {
        for (size_t i = 0; i < statistics_size(target); i++)
            into[i] += from[i];
    } else if (from[0] > 0) {
        const double share = from[0] / (into[0] + from[0]), step = from[1] - into[1];
        into[2] += from[2] + step * into[0] * share * step;
        into[1] += step * share;
        into[0] += from[0];
    }
}

moments statistics_moments(const double *statistics, const target_spec *target, size_t output) {
    const double n = statistics[0];
    if (target->type == TARGET_NONE || n == 0)
        return (moments){.n = n};
    if (target->type == TARGET_CONTINUOUS)
        return (moments){n, n * statistics[1], statistics[1], statistics[2]};
    const double sum = statistics[1 + output];
    return (moments){n, sum, sum / n, sum * (n - sum) / n};
}

static bool reserve_statistics(tally *counts, size_t levels) {
    return POOL_RESERVE(counts->levels.keys.memory, counts->statistics, counts->capacity, levels * counts->stride);
}

bool tally_reserve(tally *counts, size_t levels) {
    return dict_reserve(&counts->levels.keys, levels) && reserve_statistics(counts, levels);
}

uint32_t tally_add(tally *counts, catenc_text key) {
    const uint32_t level = dict_add(&counts->levels.keys, key);
    return level != DICT_NONE && reserve_statistics(counts, (size_t)level + 1) ? level : DICT_NONE;
}

void tally_clear(tally *counts) {
    pool *memory = counts->levels.keys.memory;
    dict_clear(&counts->levels.keys);
    dict_clear(&counts->levels.aliases);
    pool_release(memory, counts->levels.alias_levels);
    pool_release(memory, counts->statistics);
    *counts = tally_new(memory, counts->stride);
}
