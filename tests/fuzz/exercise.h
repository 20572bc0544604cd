/* What the fuzzers do with whatever their parser accepts. Each aborts if a promise is broken. */
#pragma once

#include "support/library.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A model with several kinds of feature over the columns c, d and n. */
const catenc_model *fuzz_model(void);

/* An error must be one for a client's mistake, with a sentence in UTF-8. */
void check_status(catenc_status status, const catenc_error *error);

/* Transforms with fuzz_model, and frees the reader. `opened` is how opening it went. */
void exercise_reader(catenc_status opened, catenc_reader *reader, const catenc_format *format, catenc_error *error);

/* Fits a body. The model must then load, and serve. */
void exercise_fit(catenc_text body);

void exercise_model(const catenc_model *model);
