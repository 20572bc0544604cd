/* From counted levels to a fitted feature. */
#pragma once

#include "model/model.h"

/* Orders and groups the levels of `counts`, and works out the feature's values. The feature has its spec already.
 * With a `base`, every level that has a code there keeps it. */
catenc_status feature_build(feature *self, catenc_model *model, const tally *counts, const feature *base,
                            catenc_error *error);

/* The first step of that: fills the feature's counts, level_count and arrival. */
catenc_status feature_arrange(feature *self, const target_spec *target, const tally *counts, const feature *base,
                              catenc_error *error);

/* Statistics for each code of a feature, and over all rows. */
typedef struct {
    const double *by_code, *totals;
} feature_statistics;

column_summary feature_summarise(const feature *self, const target_spec *target, feature_statistics statistics,
                                 size_t output);

/* Fills a row for each level, and the neutral row, by the encoder's estimate. */
catenc_status feature_estimate(double *values, const feature *self, const target_spec *target,
                               feature_statistics statistics, catenc_error *error);
