// Takes a request to its handler, by its row in routes.c. It checks the type, the login, the
// members, the role and the tables, in that order.
#pragma once

#include "server/core/parts.h"

extern const core_part router_part;
