/* Counters for /metrics. Every label comes from a fixed table or from a bounded set of model names. */
#pragma once

#include "request.h"

void metrics_count_request(const request *call, double seconds);
void metrics_count_rows(const char *model, const catenc_output *output);

/* Prometheus text. */
void metrics_write(catenc_buffer *out, const service *app);
