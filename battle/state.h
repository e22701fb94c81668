// The data of a battle, private to the engine. snapshot.c walks every member that can change.
#pragma once

#include "battle/dice.h"
#include "battle/space.h"

enum {
    GROUP_MAX = 256,
    BAG_MAX = BATTLE_AMOUNTS_MAX,
    OBJECTS_MAX = 32,
    STATUSES_MAX = 4096,
    KNOWN_MAX = PACK_UNIT_SKILLS_MAX + PACK_COMMON_SKILLS_MAX,
    NOT_KNOWN = 31, // A skill that its user has no level or cooldown for.
    FREE_ACTIONS_MAX = 8,
    RELEASES_MAX = 1000,
    ROUND_STEPS_MAX = 1024,
    SERIAL_MAX = 1 << 30, // A battle that has numbered this many of anything is ended.
    BENCH = 0,
    NO_SIDE = -1,
};

#define REWARD_MAX (FIXED_MAX / FIXED_ONE)

// Anything that a formula can name, as a kind and an index. Any value is safe to look up.
typedef uint32_t thing;

typedef enum thing_kind {
    NOTHING, // As a kind, and as the only thing of that kind.
    THING_UNIT,
    THING_STATUS,
    THING_SKILL,
    THING_SLOT,
    THING_SEAT,
    THING_SIDE,
    THING_BATTLE,
    THING_POINT,
    THING_EVENT,
    THING_ACTION,
} thing_kind;

typedef struct group {
    size_t count;
    thing at[GROUP_MAX];
} group;

// A unit's skill, looked up.
typedef struct offer {
    const struct unit *who;
    const skill_row *row;
    thing skill;
} offer;

// A unit's intent, with its aim resolved.
typedef struct intent {
    thing skill; // NOTHING if there is none.
    thing target;
    point point;
    int16_t option;
    uint8_t slot; // Where the target stood: twice its slot, plus its side.
    uint8_t by;
} intent;

typedef enum cast_stage {
    CAST_CONFIRM,
    CAST_NEXT_STEP,
    CAST_WIND_UP,
    CAST_AWAIT_RELEASE,
    CAST_RELEASE,
    CAST_RECOVER,
    CAST_REST,
    CAST_FINISH,
    CAST_DONE,
} cast_stage;

// A skill in progress: a walk through its tree, and through the timing of each leaf.
typedef struct cast {
    intent intent;
    uint16_t path[PACK_TREE_DEPTH_MAX + 1]; // Skills, from the root.
    uint16_t next[PACK_TREE_DEPTH_MAX + 1]; // The step that each will try next.
    uint8_t depth;
    uint8_t stage;
    bool stopping; // It has been asked to end gracefully.
    int action;
    int released;
    fixed remaining; // Of the present wait.
} cast;

typedef struct known_skill {
    uint16_t row;
    uint16_t level;
    bool fresh; // Used in this turn, whose end its cooldown does not count.
} known_skill;

// A bit for each status's index, modulo 64. So a set may hold more than it must, but never less.
typedef uint64_t status_set;

typedef enum unit_presence {
    UNIT_PRESENT,
    UNIT_FLED,
    UNIT_CLEARED, // Its place in memory can be used again.
} unit_presence;

typedef struct unit {
    const unit_row *row;
    const char *name;
    int id;
    int level;
    uint8_t index;
    uint8_t place; // Derived: in the line-up.
    uint8_t side;
    int8_t seat;
    uint8_t slot;
    uint8_t presence;
    uint8_t views; // Who has been told of it; nobody until it has entered.
    uint8_t skill_count;
    uint8_t extra_turns;
    bool alive;
    bool summoned;
    bool commanded; // By its seat.
    bool has_turn;  // Still, in this round.
    unsigned restrictions;
    thing summoner;
    int summoner_id;
    int turns;
    int tiebreak;

    point position;
    fixed distance; // Left to its next turn on the timeline.
    fixed priority;
    fixed order;
    fixed damage_dealt;
    fixed damage_taken;
    fixed healing_done;
    fixed healing_taken;

    intent chosen;
    intent queued;
    cast cast; // The one that it is busy with, if `action` is not 0.

    status_set statuses; // Derived: those that it holds.
    fixed *base;
    fixed *stats;
    fixed *values;
    fixed *skill_values;
    known_skill *skills;
} unit;

typedef struct trigger_limit {
    uint16_t uses;
    uint16_t ready_round;
    int period; // The round, turn or action that `uses` counts in.
} trigger_limit;

// One that has ended stays readable until the stack is empty.
typedef struct status {
    const status_row *row;
    int id;
    thing holder;
    thing source;
    thing skill;
    int source_id;
    int applied_in; // The turn.
    fixed to_tick;
    bool timed;
    bool passive;
    bool active;
    bool ended;
    bool starting; // Its `on_start` has yet to run.
    bool ending;   // Likewise, what follows its end.
    uint8_t reason;
    uint8_t
        lapse_work; // Derived: what `lasts_while` took to work out, if that cannot change; or 0.
} status;

// A projectile or a field.
typedef struct object {
    const effect_row *effect; // That made it.
    int id;
    int action;
    thing owner;
    thing source;
    thing skill;
    thing target;
    int source_id;
    int pierce; // How many more it can hit. At 0 it is over, and only has to be removed.
    tag_set tags;
    point spot; // A field's point, or where a flight ends.
    area area;
    fixed pace; // A projectile's speed, or a field's interval.
    fixed starts_at;
    fixed ticks_at;
    fixed ends_at;
    uint64_t struck; // A bit for each unit's index.
} object;

typedef struct bag_entry {
    const item_row *item;
    int count;
    int used;
} bag_entry;

typedef struct seat {
    const battle_seat *setup;
    int lead;
    bool fled;
    size_t bag_count;
    bag_entry *bag;
    fixed *values;
    int64_t *rewards; // For each of the stage's assets.
} seat;

typedef enum phase {
    PHASE_OPENING,
    PHASE_ROUND_START,
    PHASE_ROUND_CHOICE,
    PHASE_ROUND_ORDER,
    PHASE_BETWEEN_TURNS,
    PHASE_TURN_CHOICE,
    PHASE_TURN_ACTION,
    PHASE_TURN_END,
    PHASE_ROUND_END,
    PHASE_ENDED,
    PHASES,
} phase;

typedef enum ending {
    ENDING_NONE,
    ENDING_DEFEATED,
    ENDING_CONDITION,
    ENDING_EFFECT,
    ENDING_ROUND_CAP,
    ENDING_SURRENDER,
} ending;

// How much a battle has room for, which follows from its pack and setup.
typedef struct room {
    size_t units;
    size_t summons; // Of those.
    size_t skills;  // For each unit.
    size_t statuses;
    size_t applied; // Of those, how many that are not passive.
    size_t objects;
    bool choices;
} room;

// A bit for each place in the line-up. It holds only until a unit next comes or changes slots.
typedef uint64_t unit_set;

// Derived: the units by side, slot and id, and which of them are in each condition.
typedef struct unit_line {
    unit_set sides[BATTLE_SIDES];
    unit_set present;
    unit_set alive;
    unit_set standing; // Alive and on the field.
    unit_set exposed;  // Among `allies`, `enemies` and `everyone`.
    unit_set hidden_from_enemies;
    unit_set hidden_from_allies;
    unit_set essential;
    unit_set summons; // That have not been cleared away.
    unit_set busy;
    unit *units[BATTLE_UNITS_MAX];
} unit_line;

// Derived: what the statuses need the engine to watch for. During an advance it only grows.
typedef struct vigil {
    uint64_t stats; // A bit for each slot that a trigger watches.
    uint32_t hears[WHENS];
    uint8_t clocks;   // A bit for each status_clock that some status runs on.
    bool watchful;    // Some status's modifiers or `condition` depend on the state of the battle.
    bool may_lapse;   // Likewise, some status's `lasts_while`.
    bool has_auras;   // Some status modifies units that do not hold it.
    bool has_surplus; // A status may have ended, or lost its clock.
} vigil;

// Derived: where to look among the statuses. Those that have ended stay until they are cleared
// away.
typedef struct status_index {
    status_set shared;    // Not held by a unit.
    status_set auras;     // Which may modify others than their holder.
    status_set modifying; // Stats or restrictions.
    status_set modifying_params;
    status_set lapsing;
    status_set clocked;
    status_set on_sources_clock;
    status_set watching_others;
    size_t modifier_count;
    status_set listening[EVENT_KINDS];
} status_index;

struct battle {
    const battle_pack *pack;
    const battle_setup *setup;
    const stage_row *stage;
    room room;
    int players;    // On the first side.
    int level;      // The highest among them.
    int wave_count; // That the stage supplies.

    dice dice;
    int steps;
    phase phase;
    ending ending;
    int winner;
    int round;
    int wave;
    int round_steps;    // Turns and timers.
    bool round_stopped; // It has ended, and the next has not begun.
    fixed time;
    fixed round_ends_at;
    fixed last_turn_at;

    thing actor; // Whose turn it is.
    intent plan; // What it will do with it.
    bool extra_turn;
    bool turn_lost;
    int free_actions;
    uint64_t deciders;       // A bit for each unit's index.
    const effect_row *asked; // The choice that the parked stack waits for.
    struct parked_stack *parked;

    // The numbers given out so far.
    int last_unit;
    int last_status;
    int last_object;
    int last_turn;
    int last_action;
    int last_hit;

    size_t unit_count;
    unit *units;
    size_t seat_count;
    seat *seats;
    size_t status_count;
    status *statuses; // Oldest first.
    fixed *status_values;
    trigger_limit *status_limits;
    size_t object_count;
    object *objects;
    fixed *side_values;
    fixed *values;

    bool has_interjections; // Derived: a unit may have an extra turn, or a skill that cuts in.
    vigil vigil;
    status_index index;
    unit_line line;
};

enum {
    THING_KIND_SHIFT = 28,
    THING_UNIT_SHIFT = 21,
    THING_KNOWN_SHIFT = 16,
    THING_SIDE_SHIFT = 8,
};

static inline thing thing_make(thing_kind kind, size_t index) {
    return (thing)kind << THING_KIND_SHIFT | (thing)index;
}

static inline thing_kind thing_kind_of(thing what) {
    return (thing_kind)(what >> THING_KIND_SHIFT);
}

static inline size_t thing_index(thing what) {
    return what & ((1U << THING_KIND_SHIFT) - 1);
}

static inline thing thing_of_unit(const unit *who) {
    return who != NULL ? thing_make(THING_UNIT, who->index) : NOTHING;
}

static inline thing thing_of_status(const battle *state, const status *held) {
    return thing_make(THING_STATUS, (size_t)(held - state->statuses));
}

static inline thing thing_of_slot(int side, int slot) {
    return thing_make(THING_SLOT, (size_t)side << THING_SIDE_SHIFT | (size_t)slot);
}

// `known` is the place among the unit's skills that gives its level and cooldown, which for a step
// of a tree is the root's.
static inline thing thing_of_skill(const unit *who, size_t known, size_t row) {
    return thing_make(THING_SKILL,
                      (size_t)who->index << THING_UNIT_SHIFT | known << THING_KNOWN_SHIFT | row);
}

static inline size_t thing_known_index(thing skill) {
    return skill >> THING_KNOWN_SHIFT & NOT_KNOWN;
}

static inline int thing_slot_number(thing slot) {
    return (uint8_t)slot;
}

// NULL past the last.
static inline unit *unit_at(const battle *state, size_t index) {
    if (index >= state->unit_count) {
        return NULL;
    }
    unit *who = &state->units[index];
    if (who == NULL) {
        __builtin_unreachable(); // Which spares every caller a second test.
    }
    return who;
}

// These two give NULL for any other kind of thing.

static inline unit *thing_as_unit(const battle *state, thing what) {
    size_t index = what - thing_make(THING_UNIT, 0);
    return unit_at(state, index);
}

static inline status *thing_as_status(const battle *state, thing what) {
    size_t index = what - thing_make(THING_STATUS, 0);
    return index < state->status_count ? &state->statuses[index] : NULL;
}

static inline const skill_row *thing_skill_row(const battle *state, thing what) {
    return thing_kind_of(what) == THING_SKILL ? pack_row(state->pack, TABLE_SKILLS, (uint16_t)what)
                                              : NULL;
}

// Of a thing that is a skill.
static inline unit *thing_user(const battle *state, thing skill) {
    size_t index = thing_index(skill) >> THING_UNIT_SHIFT;
    return unit_at(state, index);
}

// These find what a thing stands for: a slot's occupant, a status's holder, a unit's side.
unit *thing_unit_behind(const battle *state, thing what);
int thing_side_behind(const battle *state, thing what);
int thing_seat(const battle *state, thing what);

static inline unit *thing_unit(const battle *state, thing what) {
    unit *who = thing_as_unit(state, what);
    if (who != NULL) {
        return who;
    }
    if (thing_kind_of(what) == THING_SKILL) {
        return thing_user(state, what);
    }
    return thing_unit_behind(state, what);
}

static inline int thing_side(const battle *state, thing what) {
    const unit *who = thing_as_unit(state, what);
    return who != NULL ? who->side : thing_side_behind(state, what);
}

static inline known_skill *thing_known(const battle *state, thing skill) {
    bool is_skill = thing_kind_of(skill) == THING_SKILL &&
                    (uint16_t)skill < state->pack->tables[TABLE_SKILLS].count;
    unit *who = is_skill ? thing_user(state, skill) : NULL;
    size_t index = thing_known_index(skill);
    return who != NULL && index < who->skill_count ? &who->skills[index] : NULL;
}

static inline int thing_level(const battle *state, thing what) {
    if (thing_kind_of(what) == THING_SKILL) {
        const known_skill *known = thing_known(state, what);
        return known != NULL ? known->level : 1;
    }
    if (thing_kind_of(what) == THING_SEAT && thing_seat(state, what) != BATTLE_NO_SEAT) {
        return state->seats[thing_index(what)].setup->level;
    }
    const unit *who = thing_unit(state, what);
    return who != NULL ? who->level : 0;
}

// The thing itself, or for one that means nothing once the stack is empty, its unit.
thing thing_lasting(const battle *state, thing what);

// Whether a unit is the holder, or is in the slot, seat, side or battle that is.
bool thing_covers(const battle *state, thing holder, const unit *who);

// What the next two do not answer themselves.
thing thing_in_any_scope(const battle *state, thing what, resource_scope scope);
fixed *thing_any_values(const battle *state, thing holder);

// The one of this scope that a thing stands for, or NOTHING.
static inline thing thing_in_scope(const battle *state, thing what, resource_scope scope) {
    return scope == SCOPE_UNIT && thing_as_unit(state, what) != NULL
               ? what
               : thing_in_any_scope(state, what, scope);
}

// The resources of a thing that thing_in_scope gave, or NULL.
static inline fixed *thing_values(const battle *state, thing holder) {
    return thing_kind_of(holder) == THING_UNIT ? state->units[thing_index(holder)].values
                                               : thing_any_values(state, holder);
}

static inline bool status_has_clock(const status *held) {
    return !held->ended && (held->timed || held->row->on_tick.count > 0);
}

static inline fixed *status_values(const battle *state, const status *held) {
    size_t stride = state->pack->resources[SCOPE_STATUS].count;
    return state->status_values + (size_t)(held - state->statuses) * stride;
}

static inline trigger_limit *status_limits(const battle *state, const status *held) {
    return state->status_limits + (size_t)(held - state->statuses) * state->pack->status_limits;
}

// The first index in the set from this one on; past every status if there is none.
static inline size_t status_set_next(status_set set, size_t from) {
    status_set turned = set >> from % 64 | set << (0 - from) % 64;
    return set != 0 ? from + (size_t)__builtin_ctzll(turned) : STATUSES_MAX;
}

// Takes `i` through the indexes in a set, oldest first.
#define FOR_EACH_STATUS(i, state, set)                                                             \
    for (size_t i = status_set_next(set, 0); (i) < (state)->status_count;                          \
         (i) = status_set_next(set, (i) + 1))

static inline status_set status_set_held_by(const battle *state, thing holder) {
    const unit *who = thing_as_unit(state, holder);
    return who != NULL ? who->statuses : state->index.shared;
}

static inline fixed *unit_skill_values(const battle *state, const unit *who, size_t known) {
    return who->skill_values + known * state->pack->resources[SCOPE_SKILL].count;
}

static inline uint64_t unit_bit(const unit *who) {
    return UINT64_C(1) << who->index;
}

static inline bool unit_is(const unit *who, restriction what) {
    return (who->restrictions >> what & 1) != 0;
}

// Alive and on the field.
static inline bool unit_stands(const unit *who) {
    return who != NULL && who->alive && who->slot != BENCH;
}

static inline bool unit_is_busy(const unit *who) {
    return who->cast.action != 0;
}

// Whether its player chooses for it.
static inline bool unit_obeys(const unit *who) {
    return who->commanded && !unit_is(who, NO_COMMAND);
}

static inline bool object_is_field(const object *flying) {
    return flying->effect->kind == EFFECT_FIELD;
}

static inline unit *unit_in_line(const battle *state, size_t place) {
    return state->line.units[place];
}

static inline unit_set unit_set_of(const unit *who) {
    return who != NULL ? UINT64_C(1) << who->place : 0;
}

static inline int unit_set_count(unit_set units) {
    return __builtin_popcountll(units);
}

// Takes the first in line out of a set that is not empty.
static inline unit *unit_set_take(const battle *state, unit_set *units) {
    unit *who = state->line.units[(unsigned)__builtin_ctzll(*units)];
    *units &= *units - 1;
    return who;
}

static inline void unit_set_list(const battle *state, unit_set units, group *found) {
    size_t count = 0;
    while (units != 0) {
        found->at[count++] = thing_make(THING_UNIT, unit_set_take(state, &units)->index);
    }
    found->count = count;
}

// Any pool but `targets`, as a side sees it.
static inline unit_set unit_set_of_pool(const battle *state, int side, formula_pool pool) {
    const unit_line *line = &state->line;
    unit_set allies = line->sides[side == 1];
    switch (pool) {
    case POOL_ALLIES:
        return line->exposed & allies;
    case POOL_ENEMIES:
        return line->exposed & ~allies;
    case POOL_EVERYONE:
        return line->exposed;
    case POOL_FALLEN_ALLIES:
        return line->present & ~line->alive & allies;
    case POOL_FALLEN_ENEMIES:
        return line->present & ~line->alive & ~allies;
    case POOL_BENCH:
        return line->alive & ~line->standing & allies;
    default:
        return line->present;
    }
}

static inline unit_set unit_set_hidden_from(const battle *state, const unit *viewer) {
    unit_set allies = state->line.sides[viewer->side];
    return (state->line.hidden_from_enemies & ~allies) |
           (state->line.hidden_from_allies & allies & ~unit_set_of(viewer));
}

unit *unit_search(const battle *state, int id);

// A unit that has not been cleared away, or NULL.
static inline unit *unit_by_id(const battle *state, int id) {
    // Until places in memory are used again, ids follow them.
    size_t index = (size_t)id - 1;
    unit *who = unit_at(state, index);
    return who != NULL && who->id == id && who->presence != UNIT_CLEARED ? who
                                                                         : unit_search(state, id);
}

// The same, if it has a choice to make.
const unit *unit_deciding(const battle *state, int id);

// Goes through those units by id, from NULL to NULL.
const unit *unit_after(const battle *state, const unit *previous);

// Its index among the unit's skills, or NOT_KNOWN.
size_t unit_find_skill(const unit *who, const skill_row *skill);

// The entry of the unit's seat, or NULL.
bag_entry *unit_find_item(const battle *state, const unit *who, const item_row *item);

bool skill_has_option(const skill_row *row, int option);
