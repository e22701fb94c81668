// How often one player may log in and rename themselves. Each leaves rows behind or
// reaches other players, and a connection's own limits start afresh with each connection.
#pragma once

#include "server/core/requests.h"

extern const core_part quotas_part;

// Each returns false, having refused the request, if the player must wait. A login or a change of
// name or portrait that passes is counted.
MUST_USE bool quotas_take_login(const struct request *request, const char *player);
MUST_USE bool quotas_take_rename(const struct request *request);
