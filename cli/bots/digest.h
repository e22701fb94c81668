// Digests for comparing what bots were told. They guard against accidents, not against an enemy.
#pragma once

#include "base/json_read.h"

// Never 0, which can therefore mean "none".
uint64_t bots_digest(slice bytes);
uint64_t bots_digest_text(const char *text);

// The same for equal values, in whatever order an object's members come. `value` may be NULL.
uint64_t bots_digest_json(const cJSON *value);

// Of two digests, in this order.
uint64_t bots_digest_join(uint64_t first, uint64_t second);
