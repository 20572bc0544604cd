/* The process-wide bound on the memory of loaded models and running fits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

void catenc_memory_set_limit(size_t bytes);
size_t catenc_memory_used(void);

/* Bracket work that holds memory for a while. A refusal is "busy" while other such work runs, and otherwise final. */
void catenc_memory_begin_job(void);
void catenc_memory_end_job(void);
