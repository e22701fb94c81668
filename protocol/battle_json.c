// Writes what the engine tells: states, events, prompts and totals.
#include "protocol/battle_json.h"

#include "base/json_write.h"
#include "battle/fixed.h"
#include "battle/record.h"

void battle_json_write_number(buffer *out, const char *key, int64_t value) {
    json_decimal(out, key, value, FIXED_DECIMALS);
}

// Most numbers are whole, and this spares them the division by a variable.
static void append_number(buffer *out, fixed value) {
    if (value % FIXED_ONE == 0) {
        buffer_append_integer(out, value / FIXED_ONE);
    } else {
        json_append_decimal(out, value, FIXED_DECIMALS);
    }
}

static void write_key(buffer *out, const battle_field *field, bool first) {
    char *next = buffer_reserve(out, field->key_length + sizeof ",\"\":");
    if (!first) {
        *next++ = ',';
    }
    if (field->key != NULL) {
        *next++ = '"';
        next = mempcpy(next, field->key, field->key_length);
        *next++ = '"';
        *next++ = ':';
    }
    out->length = (size_t)(next - out->data);
}

static void write_value(buffer *out, const battle_field *field) {
    switch ((battle_field_type)field->type) {
    case BATTLE_FIELD_INTEGER:
        buffer_append_integer(out, field->value);
        break;
    case BATTLE_FIELD_NUMBER:
        append_number(out, field->value);
        break;
    case BATTLE_FIELD_FLAG:
        buffer_append_text(out, field->value != 0 ? "true" : "false");
        break;
    case BATTLE_FIELD_NAME:
        buffer_append_byte(out, '"');
        buffer_append_text(out, field->text);
        buffer_append_byte(out, '"');
        break;
    case BATTLE_FIELD_TEXT:
        json_append_quoted(out, slice_of(field->text));
        break;
    case BATTLE_FIELD_OBJECT:
        buffer_append_byte(out, '{');
        break;
    case BATTLE_FIELD_LIST:
        buffer_append_byte(out, '[');
        break;
    case BATTLE_FIELD_OBJECT_END:
        buffer_append_byte(out, '}');
        break;
    case BATTLE_FIELD_LIST_END:
        buffer_append_byte(out, ']');
        break;
    }
}

// Adds the fields that the view may see to an open object or array.
static void write_record(buffer *out, battle_record record, int view) {
    bool first =
        out->length == 0 || out->data[out->length - 1] == '{' || out->data[out->length - 1] == '[';
    unsigned viewer = 1U << view;

    for (size_t i = 0; i < record.count; i++) {
        const battle_field *field = &record.fields[i];
        bool opens = field->type == BATTLE_FIELD_OBJECT || field->type == BATTLE_FIELD_LIST;
        if ((field->views & viewer) == 0) {
            i += opens ? (size_t)field->value : 0;
            continue;
        }

        if (field->type != BATTLE_FIELD_OBJECT_END && field->type != BATTLE_FIELD_LIST_END) {
            write_key(out, field, first);
        }
        write_value(out, field);
        first = opens;
    }
}

void battle_json_write_state(buffer *out, const battle *state, int view, battle_workspace *work) {
    write_record(out, battle_record_state(state, work), view);
}

void battle_json_write_events(buffer *out, const char *key, const battle *state, int view,
                              const battle_workspace *work) {
    (void)state;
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
        write_record(out, battle_record_choices(state, unit, work), BATTLE_VIEW_FULL);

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
