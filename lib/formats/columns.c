#include "formats/columns.h"

#include "base/near_names.h"
#include "base/unicode.h"

static uint32_t add_folded(column_set *columns, catenc_text name, uint32_t column) {
    arena scratch = {0};
    catenc_text folded;
    const uint32_t known = columns->folded.count;
    const uint32_t id = text_fold(&folded, name, &scratch) ? dict_add(&columns->folded, folded) : DICT_NONE;
    arena_free(&scratch);
    if (id == DICT_NONE ||
        !POOL_RESERVE(columns->names.memory, columns->by_folded, columns->by_folded_capacity, id + 1))
        return DICT_NONE;
    columns->by_folded[id] = id == known ? column : NO_COLUMN;
    return id;
}

uint32_t column_set_add(column_set *columns, catenc_text name, bool skipped) {
    const uint32_t known = columns->names.count, column = dict_add(&columns->names, name);
    if (column < known) {
        columns->facts[column].skipped &= skipped;
        return column;
    }
    if (column == NO_COLUMN || !POOL_RESERVE(columns->names.memory, columns->facts, columns->facts_capacity, known + 1))
        return NO_COLUMN;
    const uint32_t folded = add_folded(columns, name, column);
    if (folded == DICT_NONE)
        return NO_COLUMN;
    columns->facts[column] = (column_facts){name_signature(dict_text(&columns->folded, folded)), folded, skipped};
    return column;
}

bool column_set_find(uint32_t *out, const column_set *columns, catenc_text name, arena *scratch) {
    if (!text_clean(&name, name, scratch))
        return false;
    *out = dict_find(&columns->names, name);
    if (*out != NO_COLUMN)
        return true;
    if (!text_fold(&name, name, scratch))
        return false;
    const uint32_t id = dict_find(&columns->folded, name);
    *out = id == DICT_NONE ? NO_COLUMN : columns->by_folded[id];
    return true;
}
