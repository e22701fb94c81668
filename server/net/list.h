// Lists with commas between their items, as HTTP headers and settings write them.
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

// Takes the next item from `rest`, without the spaces around it. Empty items are skipped.
MUST_USE bool list_next(slice *rest, slice *item);

// Both ignore the case of ASCII letters. `list` may be NULL.
bool list_item_is(slice item, const char *text);
bool list_has(const char *list, const char *text);
