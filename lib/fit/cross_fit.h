/* fit_transform's second pass, in which no training row sees its own target. */
#pragma once

#include "fit/select.h"

catenc_status cross_fit(catenc_output *output, scan *scanned, const source *const *sources, catenc_error *error);
