#include "protocol/compact/dictionary.h"

#include <limits.h>

#include "protocol/compact/values.h"

enum {
    USES_FOR_SHORT_NUMBER = 64,
    WORD_BITS = 64,
};

void compact_dictionary_clear(compact_dictionary *dictionary) {
    HASH_CLEAR(hh, dictionary->names);
    HASH_CLEAR(hh, dictionary->templates);
    arena_free(&dictionary->pool);
    memset((void *)dictionary->recent_names, 0, sizeof dictionary->recent_names);
    dictionary->edition++;
    dictionary->overflowed = false;
    dictionary->next_short = COMPACT_BATTLE_ENTRY + 1;
    dictionary->next_long = COMPACT_FIRST_LONG_ENTRY;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    static const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    __extension__ unsigned __int128 product = (unsigned __int128)(hash ^ word) * golden_ratio;
    return (uint64_t)product ^ (uint64_t)(product >> WORD_BITS);
}

uint64_t compact_dictionary_hash(const compact_dictionary *dictionary, slice bytes) {
    uint64_t hash = mix(dictionary->seed, bytes.length);
    uint64_t word = 0;
    size_t at = 0;
    for (; at + sizeof word <= bytes.length; at += sizeof word) {
        memcpy(&word, bytes.data + at, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; at < bytes.length; at++) {
        word = word << CHAR_BIT | (uint8_t)bytes.data[at];
    }
    hash = mix(hash, word);
    return hash != 0 ? hash : 1;
}

static compact_entry *add(compact_dictionary *dictionary, compact_entry **table, slice content,
                          uint32_t number) {
    compact_entry *entry = arena_new(&dictionary->pool, 1, sizeof *entry + content.length);
    entry->number = number;
    entry->size = (uint32_t)content.length;
    memcpy(entry->content, content.data, content.length);

    unsigned hash = (unsigned)compact_dictionary_hash(dictionary, content);
    HASH_ADD_KEYPTR_BYHASHVALUE(hh, *table, entry->content, entry->size, hash, entry);
    dictionary->by_number[number] = entry;
    return entry;
}

static compact_entry *find_or_add(compact_dictionary *dictionary, compact_entry **table,
                                  slice content) {
    compact_entry *entry = NULL;
    unsigned hash = (unsigned)compact_dictionary_hash(dictionary, content);
    HASH_FIND_BYHASHVALUE(hh, *table, content.data, content.length, hash, entry);
    if (entry != NULL) {
        return entry;
    }

    // The last number is shared, so that the encoder can finish before it looks at `overflowed`.
    dictionary->overflowed = dictionary->next_long == COMPACT_ENTRIES;
    return add(dictionary, table, content,
               dictionary->overflowed ? COMPACT_ENTRIES - 1 : dictionary->next_long++);
}

compact_entry *compact_dictionary_name(compact_dictionary *dictionary, const char *name) {
    // The address is only a hint, since a pack may be freed and another take its place.
    compact_entry **recent =
        &dictionary->recent_names[mix(0, (uintptr_t)name) % COMPACT_RECENT_NAMES];
    if (*recent == NULL || strcmp((*recent)->content, name) != 0) {
        *recent = find_or_add(dictionary, &dictionary->names, (slice){name, strlen(name) + 1});
        if ((*recent)->habit == NULL) {
            (*recent)->habit = compact_habit_of(name);
        }
    }
    return *recent;
}

compact_entry *compact_dictionary_template(compact_dictionary *dictionary, slice tokens) {
    compact_entry *entry = find_or_add(dictionary, &dictionary->templates, tokens);
    if (entry->number < COMPACT_SHORT_ENTRIES || dictionary->next_short == COMPACT_SHORT_ENTRIES ||
        ++entry->uses < USES_FOR_SHORT_NUMBER) {
        return entry;
    }

    // It keeps its old number too, for the messages that have been encoded with that.
    HASH_DELETE(hh, dictionary->templates, entry);
    return add(dictionary, &dictionary->templates, tokens, dictionary->next_short++);
}

static void write_token(buffer *out, compact_token token) {
    uint32_t operand = token / COMPACT_TOKEN_KINDS;
    switch (token % COMPACT_TOKEN_KINDS) {
    case COMPACT_TOKEN_NAME:
        compact_write_entry(out, operand);
        break;
    case COMPACT_TOKEN_INTEGER:
        compact_write_number(out, (compact_number){operand, 0});
        break;
    case COMPACT_TOKEN_LIST:
        compact_write_list(out, operand);
        break;
    case COMPACT_TOKEN_OBJECT:
        compact_write_byte(out, COMPACT_OBJECT);
        compact_write_varint(out, operand);
        break;
    default:
        compact_write_byte(out, operand);
    }
}

// Returns whether the peer has the entry. From here on it has.
static bool mark_known(compact_peer *peer, size_t number) {
    size_t word = number / WORD_BITS;
    if (word >= peer->known_words) {
        peer->known = memory_resize(peer->known, word + 1, sizeof *peer->known);
        memset(peer->known + peer->known_words, 0,
               (word + 1 - peer->known_words) * sizeof *peer->known);
        peer->known_words = word + 1;
    }

    uint64_t bit = UINT64_C(1) << number % WORD_BITS;
    bool was_known = (peer->known[word] & bit) != 0;
    peer->known[word] |= bit;
    return was_known;
}

void compact_dictionary_teach(const compact_dictionary *dictionary, compact_peer *peer,
                              size_t number, buffer *out) {
    if (mark_known(peer, number)) {
        return;
    }

    const compact_entry *entry = dictionary->by_number[number];
    if (entry->habit != NULL) {
        compact_write_definition(out, number);
        compact_write_text(out, COMPACT_STRING, slice_of(entry->content));
        return;
    }

    const compact_token *tokens = (const void *)entry->content;
    size_t count = entry->size / sizeof *tokens;
    for (size_t i = 0; i < count; i++) {
        if (tokens[i] % COMPACT_TOKEN_KINDS == COMPACT_TOKEN_NAME) {
            compact_dictionary_teach(dictionary, peer, tokens[i] / COMPACT_TOKEN_KINDS, out);
        }
    }
    compact_write_definition(out, number);
    for (size_t i = 0; i < count; i++) {
        write_token(out, tokens[i]);
    }
}
