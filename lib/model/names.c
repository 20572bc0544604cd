#include "model/names.h"

#include "base/number_text.h"

bool name_join(catenc_text *out, catenc_text first, catenc_text second, arena *scratch) {
    char *joined = arena_alloc(scratch, first.length + 1 + second.length);
    if (!joined)
        return false;
    char *at = mempcpy(joined, first.data, first.length);
    *at++ = '_';
    for (size_t i = 0; i < second.length; i++)
        *at++ = (char)(second.data[i] ? second.data[i] : '_');
    *out = (catenc_text){joined, (size_t)(at - joined)};
    return true;
}

bool name_join_number(catenc_text *out, catenc_text first, uint64_t number, arena *scratch) {
    char digits[NUMBER_TEXT_ROOM];
    return name_join(out, first, (catenc_text){digits, number_print_count(digits, number)}, scratch);
}

bool unique_names_add(unique_names *names, catenc_text name, arena *scratch) {
    const uint32_t next = names->taken.count, first = dict_add(&names->taken, name);
    for (uint32_t id = first; id != next;) {
        catenc_text numbered;
        if (id == DICT_NONE || !POOL_RESERVE(names->taken.memory, names->last_suffix, names->capacity, first + 1) ||
            !name_join_number(&numbered, name, 1 + ++names->last_suffix[first], scratch))
            return false;
        id = dict_add(&names->taken, numbered);
    }
    return true;
}
