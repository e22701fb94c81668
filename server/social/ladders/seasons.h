// Keeps the ladders in step with the calendar: chooses each queue's running season, ends it, and
// drives the slices of work that follow. One node of a cluster decides, and each pays its own
// players.
#pragma once

#include "server/core/parts.h"

extern const core_part seasons_part;
