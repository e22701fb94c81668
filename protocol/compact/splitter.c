#include "protocol/compact/splitter.h"

enum {
    RUN_ENTRIES_MIN = 3,
    DEFINED_TEXT_BYTES_MAX = COMPACT_DEFINITION_BYTES_MAX - 1 - COMPACT_VARINT_BYTES_MAX,
    NO_PLACES = -1, // Those of an empty register.
    ADDRESS_SHIFT = 64 - COMPACT_ADDRESS_BITS,
};

// Where the next byte of the body and the next token go. There is room for all that the message can
// need, and handing this on by value keeps it in the processor's registers.
typedef struct cursor {
    char *byte;
    compact_token *token;
} cursor;

// Runs the statement for each member or entry that is to be encoded.
#define EACH_SEEN(self, member, holder)                                                            \
    for (const battle_member *(member) = (holder) + 1, *end = (holder) + (holder)->value;          \
         (member) < end; (member) = battle_member_next(member))                                    \
        if (((member)->views & (self)->views) != 0)

static cursor write_value(compact_splitter *self, cursor at, const battle_member *member,
                          const compact_habit *habit);
static cursor split_object(compact_splitter *self, cursor at, const battle_member *object);
static cursor split_list(compact_splitter *self, cursor at, const battle_member *list,
                         const compact_habit *habit);

static bool is_number(const battle_member *member) {
    return member->type == BATTLE_TYPE_INTEGER || member->type == BATTLE_TYPE_NUMBER;
}

static inline compact_number number_of(const battle_member *member) {
    return member->type == BATTLE_TYPE_INTEGER ? (compact_number){member->value, 0}
                                               : compact_number_of_fixed(member->value);
}

static inline bool is_name(const battle_member *member, const compact_habit *habit) {
    if (member->type != BATTLE_TYPE_TEXT) {
        return member->type == BATTLE_TYPE_NAME;
    }
    return (habit->text == COMPACT_ANY_TEXT && !member->is_given) || habit->text == COMPACT_NAMES ||
           member->text[0] == '\0';
}

static compact_tag tag_of_constant(const battle_member *member) {
    if (member->type == COMPACT_TYPE_NULL) {
        return COMPACT_NULL;
    }
    return member->value != 0 ? COMPACT_TRUE : COMPACT_FALSE;
}

static compact_entry *name_by_text(compact_splitter *self, const char *text) {
    compact_entry *name = compact_dictionary_name(&self->dictionary, text);
    self->found.too_large |= name->size > DEFINED_TEXT_BYTES_MAX;
    return name;
}

// For a text that lies in a pack or the program.
static inline compact_entry *name_by_address(compact_splitter *self, const char *text) {
    compact_name_at *known = &self->names[(uintptr_t)text * COMPACT_GOLDEN_RATIO >> ADDRESS_SHIFT];
    if (known->address != text) {
        known->name = name_by_text(self, text);
        known->address = self->found.too_large ? NULL : text;
    }
    return known->name;
}

static inline compact_entry *name_of(compact_splitter *self, const battle_member *member) {
    return member->type == BATTLE_TYPE_NAME || !member->is_given
               ? name_by_address(self, member->text)
               : name_by_text(self, member->text);
}

static inline const compact_entry *key_of(compact_splitter *self, const battle_member *member) {
    const compact_entry **key = &self->keys[member->key];
    if (*key != NULL) {
        return *key;
    }
    if (member->key == BATTLE_ROW_KEY) {
        return name_by_address(self, member->row);
    }
    if (member->key == COMPACT_JSON_KEY) {
        return name_by_text(self, member->row);
    }
    *key = name_by_text(self, battle_key_names[member->key]);
    return *key;
}

static inline char *put_entry(compact_splitter *self, char *next, compact_entry *entry) {
    if (entry->last_pass != self->passes && !self->dictionary.overflowed) {
        entry->last_pass = self->passes;
        self->entries[self->found.entry_count++] = (uint16_t)entry->number;
    }
    return compact_put_entry(next, entry->number);
}

// An id's place depends only on the message, so that one body serves every peer.
// Returns NULL if other ids of this message have taken all that it could have.
static const compact_id *place_id(compact_splitter *self, slice text, bool is_battle) {
    compact_findings *found = &self->found;
    uint64_t hash = compact_dictionary_hash(&self->dictionary, text);
    for (size_t i = 0; i < found->id_count; i++) {
        if (self->ids[i].hash == hash) {
            return &self->ids[i];
        }
    }

    size_t choices = is_battle ? 1 : COMPACT_PEER_IDS - 1;
    for (size_t i = 0; i < choices; i++) {
        size_t place = is_battle ? COMPACT_BATTLE_PLACE : 1 + (hash % choices + i) % choices;
        if ((found->places_taken >> place & 1) == 0) {
            found->places_taken |= 1U << place;
            self->ids[found->id_count] = (compact_id){text.data, hash, place};
            return &self->ids[found->id_count++];
        }
    }
    return NULL;
}

static char *put_text(compact_splitter *self, char *next, compact_tag tag, slice text) {
    self->found.text_bytes += text.length;
    return self->found.text_bytes <= self->text_room ? compact_put_text(next, tag, text) : next;
}

static char *put_string(compact_splitter *self, char *next, slice text,
                        const compact_habit *habit) {
    bool is_battle = habit->text == COMPACT_BATTLE_IDS;
    bool is_id = (is_battle || habit->text == COMPACT_IDS) && text.length < DEFINED_TEXT_BYTES_MAX;
    const compact_id *id = is_id ? place_id(self, text, is_battle) : NULL;
    return id != NULL ? compact_put_entry(next, compact_entry_of_place(id->place))
                      : put_text(self, next, COMPACT_STRING, text);
}

// The template's number goes before what fills its holes, but is known only after them. Most take
// one byte.
static inline cursor write_object(compact_splitter *self, cursor at, const battle_member *object) {
    at.token->key = 0;
    cursor end = split_object(self, (cursor){at.byte + 1, at.token}, object);
    size_t values = (size_t)(end.token - at.token);
    self->found.too_large |= values > COMPACT_DEFINITION_VALUES_MAX;

    compact_entry *entry = compact_dictionary_template(&self->dictionary, at.token, values);
    if (entry->number >= COMPACT_SHORT_ENTRIES) {
        memmove(at.byte + 2, at.byte + 1, (size_t)(end.byte++ - (at.byte + 1)));
    }
    put_entry(self, at.byte, entry);
    return (cursor){end.byte, at.token};
}

// What the view sees of a list.
typedef struct list_survey {
    const battle_member *first; // Or NULL.
    size_t count;
    bool is_run; // Each is one more than the one before, and all fit in a byte.
} list_survey;

static inline list_survey survey(const compact_splitter *self, const battle_member *list) {
    list_survey found = {.is_run = true};
    EACH_SEEN (self, entry, list) {
        found.first = found.count == 0 ? entry : found.first;
        found.is_run = found.is_run && entry->type == BATTLE_TYPE_INTEGER &&
                       (uint64_t)entry->value < COMPACT_BYTE &&
                       entry->value == found.first->value + (int64_t)found.count;
        found.count++;
    }
    return found;
}

// Whether each is fixed-point, and no less than 0 or the one before.
static bool is_rising(const compact_splitter *self, const battle_member *list) {
    int64_t last = 0;
    EACH_SEEN (self, entry, list) {
        if (entry->type != BATTLE_TYPE_NUMBER || entry->value < last ||
            (uint64_t)entry->value >= COMPACT_VARINT_LIMIT) {
            return false;
        }
        last = entry->value;
    }
    return true;
}

static char *put_rising(const compact_splitter *self, char *next, const battle_member *list,
                        size_t count) {
    _Static_assert(COMPACT_RISING_ONE == FIXED_ONE, "a rising list holds fixed-point numbers");
    next = compact_put_varint(compact_put_byte(next, COMPACT_RISING), count);
    int64_t last = 0;
    EACH_SEEN (self, entry, list) {
        next = compact_put_varint(next, (uint64_t)(entry->value - last));
        last = entry->value;
    }
    return next;
}

static inline cursor write_list(compact_splitter *self, cursor at, const battle_member *list,
                                const compact_habit *habit, list_survey found) {
    if (found.is_run && found.count >= RUN_ENTRIES_MIN && found.count < COMPACT_BYTE) {
        at.byte = compact_put_byte(at.byte, COMPACT_RUN);
        at.byte = compact_put_byte(at.byte, (uint64_t)found.first->value);
        at.byte = compact_put_byte(at.byte, found.count);
    } else if (found.count > 1 && is_rising(self, list)) {
        at.byte = put_rising(self, at.byte, list, found.count);
    } else {
        at.byte = compact_put_list(at.byte, found.count);
        EACH_SEEN (self, entry, list) {
            if (entry->type == BATTLE_TYPE_OBJECT) {
                at = write_object(self, at, entry);
            } else if (is_number(entry)) {
                at.byte = compact_put_number(at.byte, number_of(entry));
            } else {
                at = write_value(self, at, entry, habit);
            }
        }
    }
    return at;
}

// Writes anything but an object or a number, and adds nothing to the template.
static cursor write_value(compact_splitter *self, cursor at, const battle_member *member,
                          const compact_habit *habit) {
    if (is_name(member, habit)) {
        at.byte = put_entry(self, at.byte, name_of(self, member));
    } else if (member->type == BATTLE_TYPE_TEXT) {
        at.byte = put_string(self, at.byte, slice_of(member->text), habit);
    } else if (member->type == BATTLE_TYPE_LIST) {
        at = write_list(self, at, member, habit, survey(self, member));
    } else if (member->type == COMPACT_TYPE_NUMERAL) {
        at.byte = put_text(self, at.byte, COMPACT_NUMERAL, slice_of(member->text));
    } else {
        at.byte = compact_put_byte(at.byte, tag_of_constant(member));
    }
    return at;
}

// Finishes the next token, whose key has been set.
static inline cursor add_token(cursor at, compact_token_kind kind, size_t operand) {
    at.token->kind = (uint16_t)kind;
    at.token->operand = (uint32_t)operand;
    at.token++;
    return at;
}

static inline cursor split_number(compact_splitter *self, cursor at, compact_number number,
                                  const compact_habit *habit) {
    if (habit->usual > 0 && compact_number_is_below(number, (int64_t)habit->usual * habit->step) &&
        (int)number.digits % habit->step == 0) {
        return add_token(at, COMPACT_TOKEN_INTEGER, (size_t)number.digits);
    }

    size_t echo = habit->echo;
    if (echo != 0) {
        compact_number *held = &self->found.registers[echo];
        if (held->digits == number.digits && held->places == number.places) {
            return add_token(at, COMPACT_TOKEN_TAG, COMPACT_ECHO + echo);
        }
        *held = number;
    }
    at.byte = compact_put_number(at.byte, number);
    return add_token(at, COMPACT_TOKEN_TAG, COMPACT_HOLE + echo);
}

// It runs for every value that is sent, and most take fewer instructions than a call does.
__attribute__((always_inline)) static inline cursor split_value(compact_splitter *self, cursor at,
                                                                const battle_member *member,
                                                                const compact_habit *habit) {
    if (is_number(member)) {
        return split_number(self, at, number_of(member), habit);
    }
    if (is_name(member, habit)) {
        return add_token(at, COMPACT_TOKEN_NAME, name_of(self, member)->number);
    }
    if (member->type == BATTLE_TYPE_LIST) {
        return split_list(self, at, member, habit);
    }
    if (member->type == BATTLE_TYPE_OBJECT) {
        return split_object(self, at, member);
    }
    if (member->type == BATTLE_TYPE_FLAG || member->type == COMPACT_TYPE_NULL) {
        return add_token(at, COMPACT_TOKEN_TAG, tag_of_constant(member));
    }
    return write_value(self, add_token(at, COMPACT_TOKEN_TAG, COMPACT_HOLE), member, habit);
}

static inline bool are_names(const compact_splitter *self, const battle_member *list,
                             const compact_habit *habit) {
    EACH_SEEN (self, entry, list) {
        if (!is_name(entry, habit)) {
            return false;
        }
    }
    return true;
}

// A list of names or of one number is part of the template. Any other fills a hole.
static cursor split_list(compact_splitter *self, cursor at, const battle_member *list,
                         const compact_habit *habit) {
    list_survey found = survey(self, list);
    if (found.count == 1 && is_number(found.first)) {
        at = add_token(at, COMPACT_TOKEN_LIST, 1);
        at.token->key = 0;
        return split_number(self, at, number_of(found.first), habit);
    }
    if (found.count >= COMPACT_BYTE || !are_names(self, list, habit)) {
        at = add_token(at, COMPACT_TOKEN_TAG, COMPACT_HOLE);
        return write_list(self, at, list, habit, found);
    }

    at = add_token(at, COMPACT_TOKEN_LIST, found.count);
    EACH_SEEN (self, entry, list) {
        at.token->key = 0;
        at = add_token(at, COMPACT_TOKEN_NAME, name_of(self, entry)->number);
    }
    return at;
}

static cursor split_object(compact_splitter *self, cursor at, const battle_member *object) {
    compact_token *opening = at.token;
    at = add_token(at, COMPACT_TOKEN_OBJECT, 0);

    bool is_lone = battle_record_inside(object).count == 1;
    EACH_SEEN (self, member, object) {
        const compact_entry *key = key_of(self, member);
        opening->operand++;
        at.token->key = (uint16_t)key->number;
        at = split_value(self, at, member,
                         is_lone && key->habit->key == NULL ? &compact_lone_habit : key->habit);
    }
    return at;
}

static void pass_over(compact_splitter *self, battle_record message) {
    self->passes++;
    self->found = (compact_findings){0};
    for (size_t i = 0; i < COMPACT_REGISTERS; i++) {
        self->found.registers[i].places = NO_PLACES;
    }

    self->body.length = 0;
    cursor at = {
        buffer_reserve(&self->body, message.count * COMPACT_VALUE_BYTES_MAX + self->text_room),
        (void *)buffer_reserve(&self->tokens, message.count * sizeof(compact_token)),
    };
    self->body.length = (size_t)(write_object(self, at, message.members).byte - at.byte);
}

void compact_split(compact_splitter *self, battle_record message, unsigned views) {
    self->views = views;
    pass_over(self, message);
    if (self->found.text_bytes > self->text_room) {
        self->text_room = 2 * self->found.text_bytes;
        pass_over(self, message);
    }
}
