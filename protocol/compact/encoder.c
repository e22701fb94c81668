// Each object is split in two. Its keys, names and flags, with those of the objects inside it, make
// a template, which is an entry of the dictionary. The rest goes into the message, to fill the
// holes.
#include "protocol/compact/encoder.h"

#include <stdlib.h>

#include "protocol/compact/dictionary.h"
#include "protocol/compact/flatten.h"
#include "protocol/compact/values.h"

enum {
    RUN_ENTRIES_MIN = 3,
    ENTRY_BYTES_MAX = 2,
    DEFINED_TEXT_BYTES_MAX = COMPACT_DEFINITION_BYTES_MAX - 1 - COMPACT_VARINT_BYTES_MAX,
    NO_PLACES = -1, // Those of an empty register.
};

// Where a message expects its ids, and what its decoder will have in the registers.
typedef struct message_state {
    int view;
    bool too_large;
    size_t id_count;
    compact_id ids[COMPACT_PEER_IDS];
    uint32_t places_taken;
    compact_number registers[COMPACT_REGISTERS];
} message_state;

struct compact_encoder {
    compact_dictionary dictionary;
    compact_entry *keys[BATTLE_KEYS];
    uint64_t messages;

    message_state message;
    buffer members;
    buffer tokens; // Of the templates that are being made, the innermost last.
    buffer entries;
    buffer body;
};

// Runs the statement for each member or entry that the view sees.
#define EACH_SEEN(encoder, member, holder)                                                         \
    for (const battle_member *(member) = (holder) + 1; (member) < (holder) + (holder)->value;      \
         (member) = battle_member_next(member))                                                    \
        if (battle_member_is_seen(member, (encoder)->message.view))

static void write_value(compact_encoder *encoder, const battle_member *member,
                        const compact_habit *habit);
static inline size_t split_value(compact_encoder *encoder, const battle_member *member,
                                 const compact_habit *habit);

static bool is_number(const battle_member *member) {
    return member->type == BATTLE_TYPE_INTEGER || member->type == BATTLE_TYPE_NUMBER;
}

static compact_number number_of(const battle_member *member) {
    return member->type == BATTLE_TYPE_INTEGER ? (compact_number){member->value, 0}
                                               : compact_number_of_fixed(member->value);
}

static bool is_name(const battle_member *member, const compact_habit *habit) {
    if (member->type != BATTLE_TYPE_TEXT) {
        return member->type == BATTLE_TYPE_NAME;
    }
    return habit->text == COMPACT_NAMES || (habit->text == COMPACT_ANY_TEXT && !member->is_given) ||
           member->text[0] == '\0';
}

static compact_entry *name_of(compact_encoder *encoder, const char *text) {
    compact_entry *name = compact_dictionary_name(&encoder->dictionary, text);
    encoder->message.too_large |= name->size > DEFINED_TEXT_BYTES_MAX;
    return name;
}

static void write_entry(compact_encoder *encoder, compact_entry *entry) {
    compact_write_entry(&encoder->body, entry->number);
    if (entry->last_message != encoder->messages) {
        entry->last_message = encoder->messages;
        uint16_t number = (uint16_t)entry->number;
        buffer_append(&encoder->entries, &number, sizeof number);
    }
}

static size_t entry_of_place(size_t place) {
    return place == COMPACT_BATTLE_PLACE ? COMPACT_BATTLE_ENTRY
                                         : COMPACT_FIRST_ID_ENTRY + place - 1;
}

// An id's place depends only on the message, so that one body serves every peer.
// Returns NULL if other ids of this message have taken all that it could have.
static const compact_id *place_id(compact_encoder *encoder, const char *text, bool is_battle) {
    message_state *message = &encoder->message;
    uint64_t hash = compact_dictionary_hash(&encoder->dictionary, slice_of(text));
    for (size_t i = 0; i < message->id_count; i++) {
        if (message->ids[i].hash == hash) {
            return &message->ids[i];
        }
    }

    size_t choices = is_battle ? 1 : COMPACT_PEER_IDS - 1;
    for (size_t i = 0; i < choices; i++) {
        size_t place = is_battle ? COMPACT_BATTLE_PLACE : 1 + (hash % choices + i) % choices;
        if ((message->places_taken >> place & 1) == 0) {
            message->places_taken |= 1U << place;
            message->ids[message->id_count] = (compact_id){text, hash, place};
            return &message->ids[message->id_count++];
        }
    }
    return NULL;
}

static void write_text(compact_encoder *encoder, const char *text, const compact_habit *habit) {
    bool is_battle = habit->text == COMPACT_BATTLE_IDS;
    bool is_id = (is_battle || habit->text == COMPACT_IDS) && strlen(text) < DEFINED_TEXT_BYTES_MAX;
    const compact_id *id = is_id ? place_id(encoder, text, is_battle) : NULL;
    if (id != NULL) {
        compact_write_entry(&encoder->body, entry_of_place(id->place));
    } else {
        compact_write_text(&encoder->body, COMPACT_STRING, slice_of(text));
    }
}

// What a list's entries have in common.
typedef struct list_survey {
    size_t count;
    const battle_member *first;
    bool all_names;
    bool is_run;    // Each is one more than the one before, and the first fits in a byte.
    bool is_rising; // Each is fixed-point, and no less than 0 or the one before.
} list_survey;

static list_survey survey(const compact_encoder *encoder, const battle_member *list,
                          const compact_habit *habit) {
    list_survey found = {.all_names = true, .is_run = true, .is_rising = true};
    int64_t last = 0;
    EACH_SEEN (encoder, entry, list) {
        found.first = found.count++ == 0 ? entry : found.first;
        if (entry->type == BATTLE_TYPE_OBJECT) {
            found.all_names = found.is_run = found.is_rising = false;
            continue;
        }
        found.all_names = found.all_names && is_name(entry, habit);
        found.is_run = found.is_run && entry->type == BATTLE_TYPE_INTEGER && entry->value >= 0 &&
                       entry->value < COMPACT_BYTE &&
                       (entry == found.first || entry->value == last + 1);
        found.is_rising = found.is_rising && entry->type == BATTLE_TYPE_NUMBER &&
                          entry->value >= last && (uint64_t)entry->value < COMPACT_VARINT_LIMIT;
        last = entry->value;
    }
    return found;
}

static void write_list(compact_encoder *encoder, const battle_member *list,
                       const compact_habit *habit, const list_survey *found) {
    _Static_assert(COMPACT_RISING_ONE == FIXED_ONE, "a rising list holds fixed-point numbers");
    buffer *out = &encoder->body;
    if (found->is_run && found->count >= RUN_ENTRIES_MIN && found->count < COMPACT_BYTE) {
        compact_write_byte(out, COMPACT_RUN);
        compact_write_byte(out, (uint64_t)found->first->value);
        compact_write_byte(out, found->count);
    } else if (found->is_rising && found->count > 1) {
        compact_write_byte(out, COMPACT_RISING);
        compact_write_varint(out, found->count);
        int64_t last = 0;
        EACH_SEEN (encoder, entry, list) {
            compact_write_varint(out, (uint64_t)(entry->value - last));
            last = entry->value;
        }
    } else {
        compact_write_list(out, found->count);
        EACH_SEEN (encoder, entry, list) {
            write_value(encoder, entry, habit);
        }
    }
}

static inline void add_token(compact_encoder *encoder, compact_token_kind kind, size_t operand) {
    compact_token token = (compact_token)(kind + COMPACT_TOKEN_KINDS * operand);
    buffer_append(&encoder->tokens, &token, sizeof token);
}

static inline void split_number(compact_encoder *encoder, compact_number number,
                                const compact_habit *habit) {
    compact_number *held = &encoder->message.registers[habit->echo];
    if (compact_number_is_below(number, (int64_t)habit->usual * habit->step) &&
        number.digits % habit->step == 0) {
        add_token(encoder, COMPACT_TOKEN_INTEGER, (size_t)number.digits);
    } else if (habit->echo != 0 && held->digits == number.digits && held->places == number.places) {
        add_token(encoder, COMPACT_TOKEN_TAG, COMPACT_ECHO + habit->echo);
    } else {
        add_token(encoder, COMPACT_TOKEN_TAG, COMPACT_HOLE + habit->echo);
        compact_write_number(&encoder->body, number);
        *held = number;
    }
}

// This and the next two return how many values they have added to the template.
static size_t split_list(compact_encoder *encoder, const battle_member *list,
                         const compact_habit *habit) {
    list_survey found = survey(encoder, list, habit);
    bool is_one_number = found.count == 1 && is_number(found.first);
    if (!is_one_number && !(found.all_names && found.count < COMPACT_BYTE)) {
        add_token(encoder, COMPACT_TOKEN_TAG, COMPACT_HOLE);
        write_list(encoder, list, habit, &found);
        return 1;
    }

    add_token(encoder, COMPACT_TOKEN_LIST, found.count);
    EACH_SEEN (encoder, entry, list) {
        split_value(encoder, entry, habit);
    }
    return 1 + found.count;
}

static const compact_entry *key_of(compact_encoder *encoder, const battle_member *member) {
    compact_entry **key = &encoder->keys[member->key];
    if (*key == NULL || member->key == BATTLE_ROW_KEY) {
        *key = name_of(encoder, battle_member_name(member));
    }
    return *key;
}

static size_t split_object(compact_encoder *encoder, const battle_member *object) {
    size_t opening = encoder->tokens.length / sizeof(compact_token);
    size_t values = 1;
    add_token(encoder, COMPACT_TOKEN_OBJECT, 0);

    compact_token count = 0;
    bool is_lone = battle_record_inside(object).count == 1;
    EACH_SEEN (encoder, member, object) {
        const compact_entry *key = key_of(encoder, member);
        add_token(encoder, COMPACT_TOKEN_NAME, key->number);
        values += split_value(
            encoder, member, is_lone && key->habit->key == NULL ? &compact_lone_habit : key->habit);
        count++;
    }
    ((compact_token *)(void *)encoder->tokens.data)[opening] += COMPACT_TOKEN_KINDS * count;
    return values;
}

static compact_tag tag_of_constant(const battle_member *member) {
    if (member->type == COMPACT_TYPE_NULL) {
        return COMPACT_NULL;
    }
    return member->value != 0 ? COMPACT_TRUE : COMPACT_FALSE;
}

// It runs for every value that is sent, and most take fewer instructions than a call does.
__attribute__((always_inline)) static inline size_t split_value(compact_encoder *encoder,
                                                                const battle_member *member,
                                                                const compact_habit *habit) {
    if (is_number(member)) {
        split_number(encoder, number_of(member), habit);
    } else if (is_name(member, habit)) {
        add_token(encoder, COMPACT_TOKEN_NAME, name_of(encoder, member->text)->number);
    } else if (member->type == BATTLE_TYPE_OBJECT) {
        return split_object(encoder, member);
    } else if (member->type == BATTLE_TYPE_LIST) {
        return split_list(encoder, member, habit);
    } else if (member->type == BATTLE_TYPE_FLAG || member->type == COMPACT_TYPE_NULL) {
        add_token(encoder, COMPACT_TOKEN_TAG, tag_of_constant(member));
    } else {
        add_token(encoder, COMPACT_TOKEN_TAG, COMPACT_HOLE);
        write_value(encoder, member, habit);
    }
    return 1;
}

// The template's number goes before what fills its holes, but is known only after them.
static void write_object(compact_encoder *encoder, const battle_member *object) {
    buffer *body = &encoder->body;
    size_t start = body->length;
    size_t first_token = encoder->tokens.length;
    buffer_append(body, (char[ENTRY_BYTES_MAX]){0}, ENTRY_BYTES_MAX);
    if (split_object(encoder, object) > COMPACT_DEFINITION_VALUES_MAX) {
        encoder->message.too_large = true;
    }

    slice tokens = {encoder->tokens.data + first_token, encoder->tokens.length - first_token};
    size_t filling = body->length - start - ENTRY_BYTES_MAX;
    body->length = start;
    write_entry(encoder, compact_dictionary_template(&encoder->dictionary, tokens));
    memmove(body->data + body->length, body->data + start + ENTRY_BYTES_MAX, filling);
    body->length += filling;
    encoder->tokens.length = first_token;
}

static void write_value(compact_encoder *encoder, const battle_member *member,
                        const compact_habit *habit) {
    if (is_number(member)) {
        compact_write_number(&encoder->body, number_of(member));
    } else if (member->type == BATTLE_TYPE_OBJECT) {
        write_object(encoder, member);
    } else if (is_name(member, habit)) {
        write_entry(encoder, name_of(encoder, member->text));
    } else if (member->type == BATTLE_TYPE_TEXT) {
        write_text(encoder, member->text, habit);
    } else if (member->type == BATTLE_TYPE_LIST) {
        list_survey found = survey(encoder, member, habit);
        write_list(encoder, member, habit, &found);
    } else if (member->type == COMPACT_TYPE_NUMERAL) {
        compact_write_text(&encoder->body, COMPACT_NUMERAL, slice_of(member->text));
    } else {
        compact_write_byte(&encoder->body, tag_of_constant(member));
    }
}

static void start_dictionary(compact_encoder *encoder) {
    compact_dictionary_clear(&encoder->dictionary);
    memset((void *)encoder->keys, 0, sizeof encoder->keys);
}

// Returns false, and starts a new dictionary, if this one had no room for the message.
static bool write_message(compact_encoder *encoder, int view) {
    encoder->messages++;
    encoder->entries.length = 0;
    encoder->body.length = 0;
    encoder->message = (message_state){.view = view};
    for (size_t i = 0; i < COMPACT_REGISTERS; i++) {
        encoder->message.registers[i].places = NO_PLACES;
    }

    write_object(encoder, (const void *)encoder->members.data);
    bool fits = !encoder->dictionary.overflowed;
    if (!fits) {
        start_dictionary(encoder);
    }
    return fits;
}

const compact_message *compact_encode(compact_encoder *encoder, const battle_json_message *source,
                                      arena *pool) {
    if (!compact_flatten(source, pool, &encoder->members) ||
        encoder->members.length / sizeof(battle_member) > COMPACT_MESSAGE_VALUES_MAX) {
        return NULL;
    }
    bool fits = write_message(encoder, source->view);
    fits = fits || write_message(encoder, source->view);
    const message_state *written = &encoder->message;
    if (!fits || written->too_large || encoder->body.length > COMPACT_FRAME_BYTES_MAX) {
        return NULL;
    }

    compact_id *ids = arena_copy(pool, written->ids, written->id_count * sizeof *ids);
    for (size_t i = 0; i < written->id_count; i++) {
        ids[i].text = arena_string(pool, ids[i].text);
    }
    compact_message message = {
        .body = {arena_copy(pool, encoder->body.data, encoder->body.length), encoder->body.length},
        .edition = encoder->dictionary.edition,
        .entries = arena_copy(pool, encoder->entries.data, encoder->entries.length),
        .entry_count = encoder->entries.length / sizeof *message.entries,
        .ids = ids,
        .id_count = written->id_count,
    };
    return arena_copy(pool, &message, sizeof message);
}

bool compact_is_current(const compact_encoder *encoder, const compact_message *message) {
    return message->edition == encoder->dictionary.edition;
}

void compact_prepare(const compact_encoder *encoder, compact_peer *peer,
                     const compact_message *message, buffer *out) {
    if (peer->edition != message->edition) {
        peer->edition = message->edition;
        peer->known_words = 0;
    }
    for (size_t i = 0; i < message->entry_count; i++) {
        compact_dictionary_teach(&encoder->dictionary, peer, message->entries[i], out);
    }

    for (const compact_id *id = message->ids; id < message->ids + message->id_count; id++) {
        if (peer->ids[id->place] != id->hash) {
            peer->ids[id->place] = id->hash;
            compact_write_definition(out, entry_of_place(id->place));
            compact_write_text(out, COMPACT_STRING, slice_of(id->text));
        }
    }
}

void compact_peer_free(compact_peer *peer) {
    free(peer->known);
    *peer = (compact_peer){0};
}

compact_encoder *compact_encoder_new(uint64_t seed) {
    compact_encoder *encoder = memory_new(1, sizeof *encoder);
    encoder->dictionary.seed = seed;
    start_dictionary(encoder);
    return encoder;
}

void compact_encoder_free(compact_encoder *encoder) {
    if (encoder != NULL) {
        compact_dictionary_clear(&encoder->dictionary);
        buffer_free(&encoder->members);
        buffer_free(&encoder->tokens);
        buffer_free(&encoder->entries);
        buffer_free(&encoder->body);
        free(encoder);
    }
}
