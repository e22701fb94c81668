// The request by which a player votes to give up. The battle decides whose votes it needs.
#pragma once

#include "server/core/requests.h"

extern const core_part surrender_part;

request_handler surrender_handle;
