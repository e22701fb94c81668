// Writes what the engine tells: states, events, prompts and totals.
#include "protocol/battle_json.h"

#include "base/json_write.h"
#include "battle/fixed.h"
#include "battle/record.h"

enum {
    PLAIN_TEXT_BYTES_MAX = 128,
    FIELD_BYTES_MAX = UINT8_MAX + PLAIN_TEXT_BYTES_MAX + sizeof ",\"\":\"\"",
};

void battle_json_write_number(buffer *out, const char *key, int64_t value) {
    json_decimal(out, key, value, FIXED_DECIMALS);
}

// A turn has some thousand fields of a few bytes each. So these write through a plain pointer, with
// one check of room a field, and leave the buffer's own functions to what is rare.

static char *put_key(char *next, const battle_field *field) {
    enum {
        WORD = sizeof(uint32_t)
    };
    size_t length = field->key_length;
    *next++ = '"';

    if (length >= WORD && length <= 2 * WORD) {
        memcpy(next, field->key, WORD);
        memcpy(next + length - WORD, field->key + length - WORD, WORD);
    } else {
        for (size_t i = 0; i < length; i++) {
            next[i] = field->key[i];
        }
    }
    return mempcpy(next + length, "\":", 2);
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

// Returns the end of what it wrote; or NULL, for append_value to write it.
static char *put_value(char *next, const battle_field *field) {
    switch ((battle_field_type)field->type) {
    case BATTLE_FIELD_INTEGER:
        return put_integer(next, field->value);
    case BATTLE_FIELD_NUMBER:
        return field->value % FIXED_ONE == 0 ? put_integer(next, field->value / FIXED_ONE) : NULL;
    case BATTLE_FIELD_FLAG:
        return field->value != 0 ? mempcpy(next, "true", strlen("true"))
                                 : mempcpy(next, "false", strlen("false"));
    case BATTLE_FIELD_NAME:
    case BATTLE_FIELD_TEXT:
        return put_plain_text(next, field->text);
    case BATTLE_FIELD_OBJECT:
        *next = '{';
        break;
    case BATTLE_FIELD_LIST:
        *next = '[';
        break;
    case BATTLE_FIELD_OBJECT_END:
        *next = '}';
        break;
    case BATTLE_FIELD_LIST_END:
        *next = ']';
        break;
    }
    return next + 1;
}

static void append_value(buffer *out, const battle_field *field) {
    if (field->type == BATTLE_FIELD_NUMBER) {
        json_append_decimal(out, field->value, FIXED_DECIMALS);
    } else {
        json_append_quoted(out, slice_of(field->text));
    }
}

// Writes fields until the room runs out, or up to and with a rare value. Returns the
// next field.
static const battle_field *write_fields(buffer *out, const battle_field *field,
                                        const battle_field *end, unsigned viewer) {
    char *next = buffer_reserve(out, 2 * FIELD_BYTES_MAX);
    const char *limit = out->data + out->capacity - FIELD_BYTES_MAX;
    bool first = out->length == 0 || next[-1] == '{' || next[-1] == '[';

    while (field < end && next < limit) {
        if ((field->views & viewer) == 0) {
            field = battle_field_next(field);
            continue;
        }

        const battle_field copy = *field++; // Which no write through `next` can change.
        *next = ',';
        next += !first && copy.type < BATTLE_FIELD_OBJECT_END;
        next = copy.key != NULL ? put_key(next, &copy) : next;
        first = copy.type == BATTLE_FIELD_OBJECT || copy.type == BATTLE_FIELD_LIST;

        char *past = put_value(next, &copy);
        if (past == NULL) {
            out->length = (size_t)(next - out->data);
            append_value(out, field - 1);
            return field;
        }
        next = past;
    }
    out->length = (size_t)(next - out->data);
    return field;
}

// Adds the fields that the view may see to an open object or array.
static void write_record(buffer *out, battle_record record, int view) {
    const battle_field *end = record.fields + record.count;
    for (const battle_field *field = record.fields; field < end;) {
        field = write_fields(out, field, end, 1U << view);
    }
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
