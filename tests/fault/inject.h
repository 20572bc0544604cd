/* Fails the Nth allocation or file call. The linker's --wrap puts this between the product and the C library. */
#pragma once

#include <stdbool.h>

typedef enum { FAULT_NONE, FAULT_ALLOCATION, FAULT_FILE_CALL } fault_kind;

/* Fails the call after `skipped` others, and every later one too if `lasting`. */
void fault_arm(fault_kind kind, long skipped, bool lasting);

/* Stops failing, and says whether a call did fail. */
bool fault_disarm(void);

/* Allocations not yet freed, and open files. */
long fault_live_allocations(void);
int fault_open_files(void);

/* The calls that matter for durability since the last fault_arm, such as "write fsync(file) rename(1.json)". */
const char *fault_trace(void);
