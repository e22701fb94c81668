// What the engine tells, in no encoding. A record is a flat run of members, in which an object or a
// list is an opening member, those that it holds, and an end. Each member says which views may see
// it, so one record serves every view. battle/kinds.h declares what records hold.
#pragma once

#include "battle/battle.h"
#include "battle/kinds.h"

typedef struct battle_member {
    union {
        int64_t value; // For an object or a list, how many members on its end lies.
        const char *text;
    };
    const char *row; // Set only with BATTLE_ROW_KEY: the row's id, which is a name.
    uint8_t key;     // A battle_key.
    uint8_t type;    // A battle_type.
    uint8_t views;   // A bit for each view. Who may not see an object sees nothing in it.
    uint8_t kind;    // Set only where an event opens: its battle_kind.
    bool is_given;   // Set only for a text: whether it is a user's, and not the tables'.
} battle_member;

_Static_assert(BATTLE_KEYS <= UINT8_MAX && BATTLE_KINDS <= UINT8_MAX, "each is kept in a byte");

typedef struct battle_record {
    const battle_member *members;
    size_t count;
} battle_record;

// The member after this one and all that it holds.
static inline const battle_member *battle_member_next(const battle_member *member) {
    bool holds = member->type == BATTLE_TYPE_OBJECT || member->type == BATTLE_TYPE_LIST;
    return member + 1 + (holds ? member->value : 0);
}

static inline bool battle_member_is_seen(const battle_member *member, int view) {
    return (member->views >> view & 1) != 0;
}

// What the member is called; "" for an entry of a list, and an end.
static inline const char *battle_member_name(const battle_member *member) {
    return member->key == BATTLE_ROW_KEY ? member->row : battle_key_names[member->key];
}

// What an object or a list holds.
static inline battle_record battle_record_inside(const battle_member *holder) {
    return (battle_record){holder + 1, (size_t)holder->value - 1};
}

// The member with this key that the view sees, or NULL. It does not look inside members.
const battle_member *battle_record_find(battle_record record, battle_key key, int view);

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
    LIMIT_SKILLS,
    LIMIT_KINDS,
} limit_kind;

extern const char *const battle_limit_names[LIMIT_KINDS];

// An object for each event of the latest advance. They last until the next start, load or advance.
battle_record battle_record_events(const battle_workspace *work);

// The next three give the members of BATTLE_PART_STATE, _PROMPT and _TOTALS. They leave the events
// alone, and last until the workspace is next used.
battle_record battle_record_state(const battle *state, battle_workspace *work);

// Those of `commands` that answer for the seat's units are shown as `chosen`. A prompt holds
// nothing that its player may not know, so it is the same in every view. One that would overfill
// the workspace, which has room for 300,000 members, lacks its last skills and units.
battle_record battle_record_prompt(const battle *state, int seat, const battle_command *commands,
                                   size_t count, battle_workspace *work);

// Each unit's part in the battle so far, by id, but for those of earlier waves and fallen summons.
battle_record battle_record_totals(const battle *state, battle_workspace *work);

const battle_pack *battle_get_pack(const battle *state);
