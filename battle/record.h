// What the engine tells: events and states, as a flat run of named fields that nest as
// JSON does. Each field says which views may see it, so one run serves every view. docs/events.md
// has the names.
#pragma once

#include "battle/battle.h"

typedef enum battle_field_type {
    BATTLE_FIELD_INTEGER,
    BATTLE_FIELD_NUMBER, // In ten-thousandths.
    BATTLE_FIELD_FLAG,
    BATTLE_FIELD_NAME, // Text that needs no escaping, and is no longer than an id.
    BATTLE_FIELD_TEXT,
    BATTLE_FIELD_OBJECT, // For these two, `value` is how many fields on their end lies.
    BATTLE_FIELD_LIST,
    BATTLE_FIELD_OBJECT_END,
    BATTLE_FIELD_LIST_END,
} battle_field_type;

typedef struct battle_field {
    const char *key; // NULL in a list.
    union {
        int64_t value;
        const char *text;
    };
    uint8_t key_length;
    uint8_t type;
    uint8_t views; // A bit for each view. Who may not see an object sees nothing in it.
    uint8_t spare; // Zero: four bytes are written at once, and three are not.
} battle_field;

typedef struct battle_record {
    const battle_field *fields;
    size_t count;
} battle_record;

// The field after this one and all that it holds.
static inline const battle_field *battle_field_next(const battle_field *field) {
    bool holds = field->type == BATTLE_FIELD_OBJECT || field->type == BATTLE_FIELD_LIST;
    return field + 1 + (holds ? field->value : 0);
}

// An object's member, or NULL.
const battle_field *battle_field_find(const battle_field *holder, const char *key);

// The bounds of the engine's own, as `limit` events name them. docs/tables.md has their numbers.
typedef enum limit_kind {
    LIMIT_DEPTH,
    LIMIT_BUDGET,
    LIMIT_TURNS,
    LIMIT_STATUSES,
    LIMIT_UNITS,
    LIMIT_OBJECTS,
    LIMIT_FREE_ACTIONS,
    LIMIT_EXTRA_TURNS,
    LIMIT_REPEATS,
    LIMIT_RELEASES,
    LIMIT_GROUP,
    LIMIT_CHOICE,
    LIMIT_STATS,
    LIMIT_NUMBER,
    LIMIT_KINDS,
} limit_kind;

extern const char *const battle_limit_names[LIMIT_KINDS];

// An object for each event of the latest advance. They last until the next start, load or advance.
battle_record battle_record_events(const battle_workspace *work);

// The members of the state. They leave the events alone, and last until the workspace is next used.
battle_record battle_record_state(const battle *state, battle_workspace *work);

// Adds the members of a deciding unit's entry in a prompt to an open JSON object.
void battle_write_choices(buffer *out, const battle *state, int unit, battle_workspace *work);

// Adds `cut_ins` to an open JSON object, if the seat's units have skills to use out of turn.
void battle_write_cut_ins(buffer *out, const battle *state, int seat, battle_workspace *work);

// A unit's part in the battle so far.
typedef struct battle_totals {
    int unit;
    const char *row;
    const char *owner; // Or NULL.
    int side;
    bool alive;
    bool fled;
    int64_t hp; // These are in ten-thousandths.
    int64_t max_hp;
    int64_t damage_dealt;
    int64_t damage_taken;
    int64_t healing_done;
    int64_t healing_taken;
} battle_totals;

// Fills in one for each unit, by id, but for those of earlier waves and fallen summons.
size_t battle_get_totals(const battle *state, battle_totals totals[BATTLE_UNITS_MAX]);

const battle_pack *battle_get_pack(const battle *state);
