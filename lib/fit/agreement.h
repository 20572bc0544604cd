/* Whether models can be merged. */
#pragma once

#include "catenc/fit.h"
#include "model/model.h"

/* Names the first difference between two models' targets, features or options. */
catenc_status models_agree(catenc_merge_part first, catenc_merge_part other, catenc_error *error);

/* The feature of this name, which is likely to be at `guess`; or NULL. */
const feature *model_find_feature(const catenc_model *model, catenc_text name, size_t guess);
