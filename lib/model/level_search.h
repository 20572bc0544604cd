/* Finds the level of each row of a batch. Begin the searches of several features before ending any: their cache misses
 * then overlap. */
#pragma once

#include "model/feature_spec.h"
#include "model/values.h"

/* Enough to keep the memory busy, and few enough for what they load to stay in the cache. */
enum { SEARCHES_AT_ONCE = 16 };

typedef struct {
    const vocabulary *known;
    column_values values;
    bool binned, crossed;
    catenc_text keys[BATCH_ROWS]; /* at the end, the clean key of each row that has no level */
    dict_search begun[BATCH_ROWS];
} level_search;

/* `spec` and `inputs` may be NULL for a plain column. */
catenc_status level_search_begin(level_search *out, const vocabulary *known, column_values values,
                                 const feature_spec *spec, const uint32_t *inputs, catenc_error *error);

/* Gives each row's level, or DICT_NONE. */
catenc_status level_search_end(uint32_t *levels, level_search *search, catenc_error *error);
