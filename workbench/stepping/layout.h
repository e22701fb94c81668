// JSON for people to read and edit: whatever fits on a line stays on one.
#pragma once

#include "base/json_read.h"

// Appends the item and a newline.
void layout_append(buffer *out, const cJSON *item);
