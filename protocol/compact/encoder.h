// Writes messages in the compact encoding of docs/compact.md.
//
// A message is encoded once, against a dictionary that all connections share. Ahead of it, each
// connection is sent only the definitions that it lacks and that this message uses, so none learns
// a name that is hidden from it. No user's text enters the dictionary.
#pragma once

#include "base/memory.h"
#include "protocol/compact/format.h"
#include "protocol/json/battle_json.h"

enum {
    COMPACT_PEER_IDS = 17,
    COMPACT_BATTLE_PLACE = 0, // Among those, the place of the battle that a message is about.
};

typedef struct compact_encoder compact_encoder;

// What one decoder has been sent. A zeroed peer has been sent nothing.
typedef struct compact_peer {
    uint64_t edition; // Of the dictionary that `known` is about.
    uint64_t *known;  // A bit for each entry.
    size_t known_words;
    uint64_t ids[COMPACT_PEER_IDS]; // The hashes of the ids of battles and players that it holds.
} compact_peer;

// An id that a message expects in one of the peer's places.
typedef struct compact_id {
    const char *text;
    uint64_t hash;
    size_t place;
} compact_id;

typedef struct compact_message {
    slice body; // A frame, for any peer that has been prepared for it.
    uint64_t edition;
    const uint16_t *entries;
    size_t entry_count;
    const compact_id *ids;
    size_t id_count;
} compact_message;

// `seed` should be secret if users can choose their ids.
compact_encoder *compact_encoder_new(uint64_t seed);
void compact_encoder_free(compact_encoder *encoder);

// Returns a message that lives in `pool`; or NULL if it is beyond the encoding's limits, and must
// go as JSON. When the dictionary is full this starts a new one.
const compact_message *compact_encode(compact_encoder *encoder, const battle_json_message *source,
                                      arena *pool);

// The same, of all that any view with a bit in `views` sees. An object may then have a key twice.
const compact_message *compact_encode_views(compact_encoder *encoder,
                                            const battle_json_message *source, unsigned views,
                                            arena *pool);

// The latest source as one object, with its head. It lasts until the encoder is next used.
battle_record compact_latest_source(const compact_encoder *encoder);

// The encoder knows the names and the tables' texts in a record by their addresses. Call this when
// a pack whose records it has encoded is freed, since another may take its place.
void compact_forget_addresses(compact_encoder *encoder);

// Whether a message can still be sent. It cannot once a new dictionary has been started.
bool compact_is_current(const compact_encoder *encoder, const compact_message *message);

// Appends the definitions, perhaps none, that the peer needs for a current message. They must
// reach it before the body, and after all that was prepared for it earlier.
void compact_prepare(const compact_encoder *encoder, compact_peer *peer,
                     const compact_message *message, buffer *out);

// Leaves it zeroed.
void compact_peer_free(compact_peer *peer);
