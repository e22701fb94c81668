// Reads the compact encoding of docs/compact.md into the trees that parsing the JSON would give.
//
// A tree lives in `pool`, and must not be changed or deleted. It shares text with the decoder, so
// it lasts only until the next definitions are taken. After a failure the stream cannot go on.
#pragma once

#include "base/json_read.h"

enum {
    COMPACT_DECODER_BYTES_MAX = 64 << 20, // Of all the entries that one decoder holds.
};

// The entries of one connection. A zeroed decoder has none.
typedef struct compact_decoder {
    struct compact_definition **entries;
    size_t capacity;
    size_t bytes;
} compact_decoder;

// Takes the definitions from the front of a frame, which leaves its message or nothing.
MUST_USE bool compact_take_definitions(compact_decoder *decoder, slice *frame, failure *why);

// Returns the message, or NULL with the cause.
const cJSON *compact_decode(const compact_decoder *decoder, slice message, arena *pool,
                            failure *why);

// The same, but cheaply and only as far as the first hole that a list of values fills. `message` is
// left as the bytes from there on, which have not been checked.
const cJSON *compact_decode_head(const compact_decoder *decoder, slice *message, arena *pool,
                                 failure *why);

// Leaves it zeroed.
void compact_decoder_free(compact_decoder *decoder);
