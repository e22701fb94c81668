// Writes what the engine tells: states, events, prompts and totals.
#include "protocol/battle_json.h"

#include "base/fixed.h"
#include "base/json_write.h"
#include "battle/record.h"

enum {
    PLAIN_TEXT_BYTES_MAX = BATTLE_ID_SIZE,
    FIELD_BYTES_MAX = UINT8_MAX + PLAIN_TEXT_BYTES_MAX + sizeof ",\"\":\"\"",
};

void battle_json_write_number(buffer *out, const char *key, int64_t value) {
    json_decimal(out, key, value, FIXED_DECIMALS);
}

// A turn has some thousand fields of a few bytes each. So these write through a plain pointer, with
// one check of room a field, and leave the buffer's own functions to what is rare.

// Copies from `size` to twice as many bytes, in two moves that may overlap.
static inline void put_ends(char *next, const char *bytes, size_t length, size_t size) {
    memcpy(next, bytes, size);
    memcpy(next + length - size, bytes + length - size, size);
}

static inline char *put_key(char *next, const char *key, size_t length) {
    *next++ = '"';
    if (length >= 4 && length <= 8) {
        put_ends(next, key, length, 4);
    } else if (length >= 2 && length < 4) {
        put_ends(next, key, length, 2);
    } else if (length > 8 && length <= 16) {
        put_ends(next, key, length, 8);
    } else {
        for (size_t i = 0; i < length; i++) {
            next[i] = key[i];
        }
    }
    return mempcpy(next + length, "\":", 2);
}

static inline char *put_name(char *next, const char *name) {
    *next++ = '"';
    while (*name != '\0') {
        *next++ = *name++;
    }
    *next = '"';
    return next + 1;
}

// Returns NULL if the text is long or needs an escape.
static char *put_plain_text(char *next, const char *text) {
    *next++ = '"';
    size_t length = 0;
    for (; length < PLAIN_TEXT_BYTES_MAX && !json_needs_escape[(uint8_t)text[length]]; length++) {
        next[length] = text[length];
    }
    next[length] = '"';
    return text[length] == '\0' ? next + length + 1 : NULL;
}

static inline char *put_number(char *next, fixed value) {
    *next = '-';
    next += value < 0;
    uint64_t size = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    next = put_integer(next, (int64_t)(size / FIXED_ONE));

    unsigned fraction = (unsigned)(size % FIXED_ONE);
    *next = '.';
    next += fraction != 0;
    for (; fraction != 0; fraction = fraction * 10 % FIXED_ONE) {
        *next++ = (char)('0' + fraction * 10 / FIXED_ONE);
    }
    return next;
}

// Returns the end of what it wrote, with a comma after a whole value; or NULL for text that needs
// more care. Comparisons, commonest first, are predicted better than a switch's jump.
static inline char *put_value(char *next, const battle_field *field, battle_field_type type) {
    if (type == BATTLE_FIELD_INTEGER) {
        next = put_integer(next, field->value);
    } else if (type == BATTLE_FIELD_NUMBER) {
        next = put_number(next, field->value);
    } else if (type >= BATTLE_FIELD_OBJECT) {
        *next = type == BATTLE_FIELD_OBJECT ? '{' : '[';
        return next + 1;
    } else if (type == BATTLE_FIELD_NAME) {
        next = put_name(next, field->text);
    } else if (type == BATTLE_FIELD_FLAG) {
        next = field->value != 0 ? mempcpy(next, "true", strlen("true"))
                                 : mempcpy(next, "false", strlen("false"));
    } else {
        next = put_plain_text(next, field->text);
        if (next == NULL) {
            return NULL;
        }
    }
    *next = ',';
    return next + 1;
}

static inline char *put_end(char *next, battle_field_type type) {
    next -= next[-1] == ',';
    return mempcpy(next, type == BATTLE_FIELD_OBJECT_END ? "}," : "],", 2);
}

// Writes fields until the room runs out, or up to and with a rare text. Returns the next field.
static const battle_field *write_fields(buffer *out, const battle_field *field,
                                        const battle_field *end, unsigned viewer) {
    char *next = buffer_reserve(out, 2 * FIELD_BYTES_MAX);
    const char *limit = out->data + out->capacity - FIELD_BYTES_MAX;
    while (field < end && next < limit) {
        battle_field_type type = (battle_field_type)field->type;
        if ((field->views & viewer) == 0) {
            field = battle_field_next(field);
            continue;
        }
        if (type >= BATTLE_FIELD_OBJECT_END) {
            next = put_end(next, type);
            field++;
            continue;
        }

        next = field->key != NULL ? put_key(next, field->key, field->key_length) : next;
        char *past = put_value(next, field, type);
        if (past == NULL) {
            out->length = (size_t)(next - out->data);
            json_append_quoted(out, slice_of(field->text));
            buffer_append_byte(out, ',');
            return field + 1;
        }
        next = past;
        field++;
    }
    out->length = (size_t)(next - out->data);
    return field;
}

// Adds the fields that the view may see to an open object or array.
static void write_record(buffer *out, battle_record record, int view) {
    json_begin_value(out, NULL);
    const battle_field *end = record.fields + record.count;
    for (const battle_field *field = record.fields; field < end;) {
        field = write_fields(out, field, end, 1U << view);
    }
    out->length -= out->length > 0 && out->data[out->length - 1] == ',';
}

void battle_json_write_state(buffer *out, const battle *state, int view, battle_workspace *work) {
    write_record(out, battle_record_state(state, work), view);
}

void battle_json_write_events(buffer *out, const char *key, int view,
                              const battle_workspace *work) {
    json_array(out, key);
    write_record(out, battle_record_events(work), view);
    json_array_end(out);
}

static const battle_command *find_choice(const battle_command *commands, size_t count, int unit) {
    for (size_t i = count; i > 0; i--) {
        const battle_command *command = &commands[i - 1];
        if (command->kind == BATTLE_COMMAND_CHOICE && command->unit == unit &&
            command->skill != BATTLE_PASS) {
            return command;
        }
    }
    return NULL;
}

void battle_json_write_prompt(buffer *out, const char *key, const battle *state, int seat,
                              const battle_command *commands, size_t count,
                              battle_workspace *work) {
    battle_decision decision;
    battle_get_decision(state, &decision);

    json_array(out, key);
    for (size_t i = 0; i < decision.count; i++) {
        int unit = decision.deciders[i].unit;
        if (decision.deciders[i].seat != seat) {
            continue;
        }

        // A unit's choices hold nothing that its player may not know.
        json_object(out, NULL);
        battle_write_choices(out, state, unit, work);

        const battle_command *chosen = find_choice(commands, count, unit);
        if (chosen != NULL) {
            json_object(out, "chosen");
            battle_json_write_choice(out, battle_get_pack(state), chosen);
            json_object_end(out);
        }
        json_object_end(out);
    }
    json_array_end(out);
}

void battle_json_write_totals(buffer *out, const battle *state) {
    battle_totals totals[BATTLE_UNITS_MAX];
    size_t count = battle_get_totals(state, totals);

    json_array(out, "units");
    for (const battle_totals *total = totals; total < totals + count; total++) {
        json_object(out, NULL);
        json_integer(out, "id", total->unit);
        json_string(out, "unit", total->row);
        json_integer(out, "side", total->side);
        if (total->owner != NULL) {
            json_string(out, "owner", total->owner);
        }
        json_boolean(out, "alive", total->alive);
        json_boolean(out, "fled", total->fled);
        battle_json_write_number(out, "hp", total->hp);
        battle_json_write_number(out, "max_hp", total->max_hp);
        battle_json_write_number(out, "damage_dealt", total->damage_dealt);
        battle_json_write_number(out, "damage_taken", total->damage_taken);
        battle_json_write_number(out, "healing_done", total->healing_done);
        battle_json_write_number(out, "healing_taken", total->healing_taken);
        json_object_end(out);
    }
    json_array_end(out);
}
