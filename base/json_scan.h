// The strict check of JSON's grammar that runs ahead of cJSON. Private to json_read.
#pragma once

#include "base/buffer.h"
#include "base/failure.h"

MUST_USE bool json_scan(slice text, int depth_max, failure *why);
