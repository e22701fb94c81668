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
    dictionary->edition++;
    dictionary->overflowed = false;
    dictionary->next_short = COMPACT_BATTLE_ENTRY + 1;
    dictionary->next_long = COMPACT_FIRST_LONG_ENTRY;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    __extension__ unsigned __int128 product =
        (unsigned __int128)(hash ^ word) * COMPACT_GOLDEN_RATIO;
    return (uint64_t)product ^ (uint64_t)(product >> WORD_BITS);
}

static inline uint64_t hash_words(uint64_t hash, const void *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t word = 0;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        hash = mix(hash, word);
    }
    return hash;
}

uint64_t compact_dictionary_hash(const compact_dictionary *dictionary, slice bytes) {
    uint64_t rest = 0;
    size_t words = bytes.length / sizeof rest;
    for (size_t at = words * sizeof rest; at < bytes.length; at++) {
        rest = rest << CHAR_BIT | (uint8_t)bytes.data[at];
    }
    uint64_t hash = mix(hash_words(mix(dictionary->seed, bytes.length), bytes.data, words), rest);
    return hash != 0 ? hash : 1;
}

static compact_entry *add(compact_dictionary *dictionary, compact_entry **table, slice content,
                          unsigned hash, uint32_t number) {
    compact_entry *entry = arena_new(&dictionary->pool, 1, sizeof *entry + content.length);
    entry->number = number;
    entry->size = (uint32_t)content.length;
    memcpy(entry->content, content.data, content.length);

    HASH_ADD_KEYPTR_BYHASHVALUE(hh, *table, entry->content, entry->size, hash, entry);
    dictionary->by_number[number] = entry;
    return entry;
}

static inline compact_entry *find_or_add(compact_dictionary *dictionary, compact_entry **table,
                                         slice content, unsigned hash) {
    compact_entry *entry = NULL;
    HASH_FIND_BYHASHVALUE(hh, *table, content.data, content.length, hash, entry);
    if (entry != NULL) {
        return entry;
    }

    // The last number is shared, so that the encoder can finish before it looks at `overflowed`.
    dictionary->overflowed = dictionary->next_long == COMPACT_ENTRIES;
    return add(dictionary, table, content, hash,
               dictionary->overflowed ? COMPACT_ENTRIES - 1 : dictionary->next_long++);
}

compact_entry *compact_dictionary_name(compact_dictionary *dictionary, const char *name) {
    slice content = {name, strlen(name) + 1};
    compact_entry *entry = find_or_add(dictionary, &dictionary->names, content,
                                       (unsigned)compact_dictionary_hash(dictionary, content));
    if (entry->habit == NULL) {
        entry->habit = compact_habit_of(name);
    }
    return entry;
}

compact_entry *compact_dictionary_template(compact_dictionary *dictionary,
                                           const compact_token *tokens, size_t count) {
    _Static_assert(sizeof *tokens == sizeof(uint64_t), "a token is one word, with no padding");
    slice content = {(const char *)tokens, count * sizeof *tokens};
    unsigned hash = (unsigned)hash_words(dictionary->seed, tokens, count);
    compact_entry *entry = find_or_add(dictionary, &dictionary->templates, content, hash);
    if (entry->number < COMPACT_SHORT_ENTRIES || dictionary->next_short == COMPACT_SHORT_ENTRIES ||
        ++entry->uses < USES_FOR_SHORT_NUMBER) {
        return entry;
    }

    // It keeps its old number too, for the messages that have been encoded with that.
    HASH_DELETE(hh, dictionary->templates, entry);
    return add(dictionary, &dictionary->templates, content, hash, dictionary->next_short++);
}

static char *put_token(char *next, compact_token token) {
    next = token.key != 0 ? compact_put_entry(next, token.key) : next;
    switch (token.kind) {
    case COMPACT_TOKEN_NAME:
        return compact_put_entry(next, token.operand);
    case COMPACT_TOKEN_INTEGER:
        return compact_put_number(next, (compact_number){token.operand, 0});
    case COMPACT_TOKEN_LIST:
        return compact_put_list(next, token.operand);
    case COMPACT_TOKEN_OBJECT:
        return compact_put_varint(compact_put_byte(next, COMPACT_OBJECT), token.operand);
    default:
        return compact_put_byte(next, token.operand);
    }
}

static bool is_known(const compact_peer *peer, size_t number) {
    size_t word = number / WORD_BITS;
    return word < peer->known_words && (peer->known[word] >> number % WORD_BITS & 1) != 0;
}

static void mark_known(compact_peer *peer, size_t number) {
    size_t word = number / WORD_BITS;
    if (word >= peer->known_words) {
        peer->known = memory_resize(peer->known, word + 1, sizeof *peer->known);
        memset(peer->known + peer->known_words, 0,
               (word + 1 - peer->known_words) * sizeof *peer->known);
        peer->known_words = word + 1;
    }
    peer->known[word] |= UINT64_C(1) << number % WORD_BITS;
}

static void teach_name(const compact_dictionary *dictionary, compact_peer *peer, size_t number,
                       buffer *out) {
    if (!is_known(peer, number)) {
        mark_known(peer, number);
        compact_define_text(out, number, slice_of(dictionary->by_number[number]->content));
    }
}

static void teach_template(const compact_dictionary *dictionary, compact_peer *peer,
                           const compact_entry *entry, buffer *out) {
    const compact_token *tokens = (const void *)entry->content;
    size_t count = entry->size / sizeof *tokens;
    for (size_t i = 0; i < count; i++) {
        if (tokens[i].key != 0) {
            teach_name(dictionary, peer, tokens[i].key, out);
        }
        if (tokens[i].kind == COMPACT_TOKEN_NAME) {
            teach_name(dictionary, peer, tokens[i].operand, out);
        }
    }

    mark_known(peer, entry->number);
    compact_write_definition(out, entry->number);
    char *next = buffer_reserve(out, count * 2 * COMPACT_VALUE_BYTES_MAX);
    for (size_t i = 0; i < count; i++) {
        next = put_token(next, tokens[i]);
    }
    out->length = (size_t)(next - out->data);
}

void compact_dictionary_teach(const compact_dictionary *dictionary, compact_peer *peer,
                              const uint16_t *numbers, size_t count, buffer *out) {
    for (size_t i = 0; i < count; i++) {
        if (is_known(peer, numbers[i])) {
            continue;
        }
        const compact_entry *entry = dictionary->by_number[numbers[i]];
        if (entry->habit != NULL) {
            teach_name(dictionary, peer, entry->number, out);
        } else {
            teach_template(dictionary, peer, entry, out);
        }
    }
}
