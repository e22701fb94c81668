// Who is who in one battle, and with how much HP, as its events tell it. The battle's own state
// forgets fallen summons and earlier waves.
#pragma once

#include "battle/record.h"
#include "battle/rows.h"

// The members of an event, or of a unit, that reports read. Absent ones are 0 or NULL.
typedef struct census_event {
    const char *kind;
    const char *skill;
    const char *status;
    const char *reason;
    const char *row; // A unit's `unit`.
    const battle_field *set;
    const battle_field *hp;
    const battle_field *winner;
    int64_t id;
    int64_t side;
    int64_t action;
    int64_t unit;
    int64_t source;
    int64_t target;
    bool crit;
} census_event;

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

static inline bool census_can_see(const battle_field *field) {
    return (field->views >> BATTLE_VIEW_FULL & 1) != 0;
}

census_event census_read(const battle_field *object);

// Starts over from a battle's first state.
void census_begin(census *self, const battle_pack *pack, battle_record state);

// Follows an event, and returns by how much it changed its target's HP.
int64_t census_follow(census *self, const battle_pack *pack, const census_event *event);

// NULL if there is none.
const census_unit *census_find(const census *self, int64_t id);
