// A battle that a server has stored, as a scenario that plays it again.
#pragma once

#include "base/json_read.h"
#include "server/inspect/recording.h"

// The scenario has the battle's own tables if `with_tables`, and else names no content. Returns
// NULL, or a tree for the caller to delete.
cJSON *recording_as_scenario(const recording *record, bool with_tables, failure *why);
