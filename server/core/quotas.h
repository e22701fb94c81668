// How often one player may log in and enter battles. Both leave rows behind, and neither is held
// back by a connection's limits, which start afresh with each connection.
#pragma once

#include "server/core/requests.h"

extern const core_part quotas_part;

// Both return false, having refused the request, if the player must wait. A login that passes is
// counted. A battle is counted for all its players as it starts, and again if they give it up.
MUST_USE bool quotas_take_login(const struct request *request, const char *player);
MUST_USE bool quotas_check_battle(const struct request *request);
