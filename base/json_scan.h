// The strict check of JSON's grammar that runs ahead of cJSON. Private to json_read.
#pragma once

#include <cjson/cJSON.h>

#include "base/buffer.h"
#include "base/failure.h"
#include "base/memory.h"

MUST_USE bool json_scan(slice text, int depth_max, failure *why);

// The same, and builds in `pool` the tree that cJSON would, which spares reading the text twice.
// Returns NULL on failure.
cJSON *json_scan_into(arena *pool, slice text, int depth_max, failure *why);
