/* Rewrites the literals that cJSON would reject, round or be slow on, so that it can parse the copy. */
#pragma once

#include "base/arena.h"

#include <cjson/cJSON.h>

typedef struct {
    catenc_text text;
    const char *source_end; /* where the value ended, or the end of the source */
    double *numbers;        /* set aside, in order; one for each null in `text`, with NaN for a true null */
    size_t count;
} respelled;

/* Copies one value. NaN becomes null and a long integer a string; Infinity, and other numbers that are longer than
 * `longest_kept`, are set aside. False when memory runs out. */
bool json_respell(respelled *out, catenc_text source, size_t longest_kept, arena *scratch);

/* Puts the numbers back into the copy's tree. */
void json_restore_numbers(cJSON *tree, const respelled *copy);
