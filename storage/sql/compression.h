// The stored form of a step's events: their length, then an LZ4 block. They are most of what the
// server writes, and shrink to about a quarter.
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

void compression_pack(slice plain, buffer *out);

// The result ends with a NUL, or has no data if the bytes are damaged.
slice compression_unpack(slice packed, arena *pool);
