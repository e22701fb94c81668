// The encoder's pass over one message. Private to this folder.
//
// Each object is split in two. Its keys, names and flags, with those of the objects inside it, make
// a template, which is an entry of the dictionary. The rest goes into the message, to fill the
// holes.
#pragma once

#include "protocol/compact/dictionary.h"
#include "protocol/compact/flatten.h"
#include "protocol/compact/values.h"

enum {
    COMPACT_ADDRESS_BITS = 10,
};

// What the pass has found, and what the message's decoder will have in the registers.
typedef struct compact_findings {
    bool too_large;
    size_t text_bytes; // Of the texts in the body. If they pass the room for them, it lacks some.
    size_t entry_count;
    size_t id_count;
    uint32_t places_taken;
    compact_number registers[COMPACT_REGISTERS];
} compact_findings;

typedef struct compact_name_at {
    const char *address;
    compact_entry *name;
} compact_name_at;

typedef struct compact_splitter {
    compact_dictionary dictionary;

    // Short cuts into the dictionary, in which anything may be zeroed.
    const compact_entry *keys[COMPACT_JSON_KEY + 1];
    compact_name_at names[1 << COMPACT_ADDRESS_BITS];

    uint64_t passes;
    unsigned views; // A bit for each. What none of them sees is left out.
    size_t text_room;
    buffer tokens; // Of the templates that are being made, the innermost last.

    // What the latest pass has made.
    buffer body;
    compact_findings found;
    uint16_t entries[COMPACT_ENTRIES]; // Those that the body names, each once.
    compact_id ids[COMPACT_PEER_IDS];
} compact_splitter;

// Encodes a flattened message. The body is wrong if it is too large or the dictionary overflowed.
void compact_split(compact_splitter *self, battle_record message, unsigned views);

// The entry that holds the id in one of a peer's places.
static inline size_t compact_entry_of_place(size_t place) {
    return place == COMPACT_BATTLE_PLACE ? COMPACT_BATTLE_ENTRY
                                         : COMPACT_FIRST_ID_ENTRY + place - 1;
}
