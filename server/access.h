/* Who may do what. */
#pragma once

#include "routes.h"

/* Ignores surrounding white space. False if that leaves nothing. */
bool access_key_from(access_key *out, const char *text);

catenc_status access_check(request *call, route_access needed);
