/* What this process may use of the machine, a container's limits included. */
#pragma once

#include <stdint.h>

uint64_t machine_cores(void);
uint64_t machine_memory(void);

/* Raises the limit on open files, and returns how many connections it allows. */
unsigned machine_raise_connection_limit(void);

/* Seconds on a clock that never goes back. */
double machine_now(void);
