// The entries that one encoder has numbered: names, and templates of objects. Private to this
// folder.
#pragma once

#include <uthash.h>

#include "base/memory.h"
#include "protocol/compact/encoder.h"
#include "protocol/compact/habits.h"

enum {
    // Entry 0 and these are not in the dictionary. They hold ids, which differ by connection.
    COMPACT_BATTLE_ENTRY = 0,
    COMPACT_FIRST_ID_ENTRY = COMPACT_SHORT_ENTRIES,
    COMPACT_FIRST_LONG_ENTRY = COMPACT_FIRST_ID_ENTRY + COMPACT_PEER_IDS - 1,
};

// Multiplying by it spreads a number's bits.
#define COMPACT_GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

typedef enum compact_token_kind {
    COMPACT_TOKEN_TAG,
    COMPACT_TOKEN_NAME, // The number of its entry.
    COMPACT_TOKEN_INTEGER,
    COMPACT_TOKEN_LIST, // For these two, how many entries or members follow.
    COMPACT_TOKEN_OBJECT,
} compact_token_kind;

// A template is a run of these, one for each value.
typedef struct compact_token {
    uint16_t key;  // The number of its name's entry; or 0, which is no name's, for none.
    uint16_t kind; // A compact_token_kind.
    uint32_t operand;
} compact_token;

typedef struct compact_entry {
    UT_hash_handle hh;
    const compact_habit *habit; // What a name brings as a key. NULL for a template.
    uint64_t last_pass;         // The splitter's mark.
    uint64_t uses;
    uint32_t number;
    uint32_t size;
    _Alignas(compact_token) char content[]; // A name with its NUL, or tokens.
} compact_entry;

typedef struct compact_dictionary {
    uint64_t seed;
    uint64_t edition; // Rises whenever it is cleared.
    bool overflowed;  // It has had no room for an entry since then, and has returned a wrong one.
    uint32_t next_short;
    uint32_t next_long;
    arena pool;
    compact_entry *names;
    compact_entry *templates;
    compact_entry *by_number[COMPACT_ENTRIES];
} compact_dictionary;

// Forgets all entries and frees their memory. A zeroed dictionary needs this before it is used.
void compact_dictionary_clear(compact_dictionary *dictionary);

// Never 0. It depends on the seed, so that nobody can choose two texts with one hash.
uint64_t compact_dictionary_hash(const compact_dictionary *dictionary, slice bytes);

// Each finds the entry or adds it. A template that is often asked for moves to a one-byte number.
compact_entry *compact_dictionary_name(compact_dictionary *dictionary, const char *name);
compact_entry *compact_dictionary_template(compact_dictionary *dictionary,
                                           const compact_token *tokens, size_t count);

// Appends the definitions of these entries and the names in them, but for those that the peer has.
void compact_dictionary_teach(const compact_dictionary *dictionary, compact_peer *peer,
                              const uint16_t *numbers, size_t count, buffer *out);
