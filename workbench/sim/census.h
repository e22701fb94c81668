// Who is who in one battle, and with how much HP, as its events tell it. The battle's own state
// forgets fallen summons and earlier waves.
#pragma once

#include "battle/record.h"
#include "battle/rows.h"

typedef struct census_unit {
    const unit_row *row; // NULL if no unit has this id.
    int side;
    int64_t hp;
    bool alive;
} census_unit;

// A zeroed census is empty.
typedef struct census {
    census_unit *units; // By id.
    size_t count;
    size_t capacity;
} census;

// A member of an event or a unit, in the full view. One that is absent gives NULL or 0.
const battle_member *census_member(const battle_member *object, battle_key key);
int64_t census_value(const battle_member *object, battle_key key);
const char *census_text(const battle_member *object, battle_key key);

// Starts over from a battle's first state.
void census_begin(census *self, const battle_pack *pack, battle_record state);

// Follows an event, and returns by how much it changed its target's HP.
int64_t census_follow(census *self, const battle_pack *pack, const battle_member *event);

// NULL if there is none.
const census_unit *census_find(const census *self, int64_t id);
