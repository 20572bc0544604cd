/* One JSON line on standard error for each event. Keys, queries and record values are never part of one. */
#pragma once

#include "request.h"

void log_event(const char *event, const char *message);

/* Logs a write or an error, and nothing for any other request. */
void log_request(const request *call, double seconds);
