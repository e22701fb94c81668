// How often one player may enter battles, each of which leaves rows behind. A battle is counted for
// all its players as it starts, and again if they give it up.
#pragma once

#include "server/core/requests.h"

extern const core_part quota_part;

// Returns false, having refused the request, if the player must wait.
MUST_USE bool quota_check(const struct request *request);
