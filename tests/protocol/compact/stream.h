// One connection from an encoder to a decoder, which checks all that passes through it.
#pragma once

#include <stdio.h>

#include "protocol/compact/decoder.h"
#include "protocol/compact/encoder.h"

typedef struct stream {
    compact_encoder *encoder;
    compact_peer peer;
    compact_decoder decoder;
    buffer definitions; // Those that the latest message needed.
    size_t body_bytes;  // Its own.
    FILE *corpus;       // If set, each frame is written here in hex, with a tab and its JSON.
} stream;

// Expects the message to decode to exactly what parsing its JSON gives.
void stream_send(stream *link, const battle_json_message *source);
void stream_send_json(stream *link, const char *json);

// Leaves the encoder and the corpus, ready for a new connection.
void stream_close(stream *link);

// Whether two trees have the same members in the same order, and the very same doubles.
bool same_tree(const cJSON *left, const cJSON *right);
