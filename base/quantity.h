// Whole numbers as people write them: plain, or with a unit of time or of size.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/attributes.h"

typedef enum quantity_kind {
    QUANTITY_PLAIN,
    QUANTITY_MILLISECONDS, // 250ms, 30s, 2m, 24h, 30d. Only 0 needs no unit.
    QUANTITY_BYTES,        // Plain, or with KiB, MiB or GiB.
} quantity_kind;

// The value may be negative.
MUST_USE bool quantity_parse(const char *text, quantity_kind kind, int64_t *value);
