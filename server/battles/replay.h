// The stored form of a step's events, or of the starting state, with every view of it. Any later
// release reads it without the engine.
//
// It is in the encoding of docs/compact.md. The definitions that battles have in common are stored
// once, in a dictionary (storage/operations/battles/dictionaries.h). A step is the byte 1 and then
// any number of parts, each a byte with a bit for each view, a length as a varint, and a frame. A
// part for no view has the step's own definitions. Any other has a message: the state, or one with
// `events`. Where its views differ it holds what any of them sees, and a part marked 32 comes
// before it with its secrets (server/battles/secrets.h). One that is beyond the encoding's limits
// is JSON instead, once for each distinct view, and 16 is added to its views. A long step is then
// compressed as a whole.
//
// Release 1.0.0 stored the full view's JSON, compressed, and no other view.
#pragma once

#include "protocol/compact/decoder.h"
#include "protocol/compact/encoder.h"
#include "storage/operations/battles/battles.h"
#include "storage/sql/compression.h"

// One serves all battles. Start from a zeroed one with an encoder, which it only borrows.
typedef struct replay_writer {
    compact_encoder *encoder;
    compact_peer taught; // What the dictionary holds.
    size_t taught_bytes;

    compressor packer;
    arena pool;
    buffer shared;
    buffer part;
    buffer plain;
} replay_writer;

// Valid until the writer is next used.
typedef struct replay_written {
    slice events;
    slice definitions; // To add to the dictionary, at `start`.
    size_t start;      // With any definitions, 0 means that they begin a new dictionary.
} replay_written;

// By view, a message with the same `events` that the writer's encoder has already made; or NULL.
typedef struct replay_sent {
    const compact_message *views[BATTLE_VIEWS];
    bool has_no_secrets; // It is known that every view sees the same.
} replay_sent;

// Encodes the source once for all views with a bit in `views`, unless one that was `sent` will do.
replay_written replay_write(replay_writer *self, battle_json_message source, unsigned views,
                            replay_sent sent);

// Has the next step begin a new dictionary.
void replay_end_dictionary(replay_writer *self);
void replay_writer_free(replay_writer *self);

// Start from a zeroed one.
typedef struct replay_reader {
    int64_t dictionary; // The one whose definitions it has taken.
    compact_decoder decoder;
    compressor unpacker;
    arena pool;
    buffer plain;
} replay_reader;

// Writes the list of events, or the state, as a JSON value. Any bytes are safe. It fails, having
// written nothing, if they are damaged or lack the view.
MUST_USE bool replay_read(replay_reader *self, const storage_step *step, int view, buffer *out,
                          const char *key);

// Appends a message's JSON with changes and returns true, or else leaves `out` alone.
typedef bool replay_editor(const void *context, slice json, buffer *out);

// Appends the step's stored form with each view edited; or nothing, if none changes or it is
// damaged.
void replay_edit(replay_reader *self, const storage_step *step, replay_editor *edit,
                 const void *context, buffer *out);

void replay_reader_free(replay_reader *self);
