// Reads only the start of a message, in either encoding. Private to this folder.
#pragma once

#include "clients/c/client.h"
#include "protocol/compact/decoder.h"

// The head lives in `pool`.
client_glimpse client_glimpse_json(slice text, arena *pool);
client_glimpse client_glimpse_compact(const compact_decoder *decoder, slice message, arena *pool);
