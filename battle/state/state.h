// The data of a battle, private to the engine. saving/snapshot.c walks each member that can change,
// but for those marked as derived, which a load works out afresh.
#pragma once

#include "battle/geometry/grid.h"
#include "battle/state/dice.h"

enum {
    GROUP_MAX = 256,
    BAG_MAX = BATTLE_AMOUNTS_MAX,
    OBJECTS_MAX = 32,
    STATUSES_MAX = 4096,
    KNOWN_MAX = PACK_KNOWN_SKILLS_MAX,
    NOT_KNOWN = KNOWN_MAX, // A skill that its user has no level or cooldown for.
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
    THING_TRIGGER_EVENT,
    THING_ACTION,
    THING_SQUARE,
    THING_LATER_SKILL = 15, // Only in how a skill is encoded: see thing_of_skill.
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

// One of a unit's skills, of which several may have one row. It keeps its place among them.
typedef struct known_skill {
    uint16_t row;
    uint16_t level;
    bool fresh; // Used in this turn, whose end its cooldown does not count.
    uint8_t pile;
    uint8_t height; // How many lie under it in its pile.
} known_skill;

// A bit for each status's index, modulo 64. So a set may hold more than it must, but never less.
typedef uint64_t status_set;

typedef enum unit_presence {
    UNIT_PRESENT,
    UNIT_FLED,
    UNIT_CLEARED, // Its place in memory can be used again.
} unit_presence;

// What is read most comes first: a server has many battles, and finds each out of its caches.
typedef struct unit {
    fixed *stats;
    fixed *values;
    known_skill *skills;
    fixed *skill_values;
    int id;
    int level;
    uint8_t index;
    uint8_t place; // Derived: in the line-up.
    uint8_t side;
    int8_t seat;
    uint8_t slot;
    uint8_t presence;
    uint8_t views;       // Who has been told of it; nobody until it has entered.
    uint8_t skill_count; // Of the places that are in use, or have been.
    uint8_t skill_room;
    uint8_t extra_turns;
    bool alive;
    bool summoned;
    bool commanded; // By its seat.
    bool has_turn;  // Still, in this round.
    bool has_piles;
    bool essential; // These two are as the row that it entered with says.
    bool shows_intent;
    bool transformed; // Kept only in a battle that has room for catches.
    unsigned restrictions;
    thing last_skill;
    point position;
    const unit_row *row;
    fixed distance;      // Left to its next turn on the timeline.
    status_set statuses; // Derived: those that it holds.

    const char *name;
    fixed *base;
    uint64_t modified; // Derived: a bit for each stat that may not be just its base.
    thing summoner;
    int summoner_id;
    int turns;
    int tiebreak;
    thing last_target;
    fixed priority;
    fixed order;
    fixed damage_dealt;
    fixed damage_taken;
    fixed healing_done;
    fixed healing_taken;

    intent chosen;
    intent queued;
    cast cast; // The one that it is busy with, if `action` is not 0.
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
    fixed absence; // The share of the battle that its player missed. Set anew by each advance.
    size_t bag_count;
    bag_entry *bag;
    fixed *values;
    int64_t *rewards; // For each of the stage's assets.
} seat;

// A captured unit, whose own place in memory may be used again.
typedef struct caught {
    const unit_row *row;
    int level;
    int seat;
    fixed rolls[PACK_ROLLS_MAX]; // In the order of the row's.
} caught;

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
    size_t statuses;
    size_t applied; // Of those, how many that are not passive.
    size_t objects;
    bool choices;
    bool instances; // See NEEDS_INSTANCES.
    bool catches;
} room;

// A bit for each place in the line-up. It holds only until a unit next comes or changes slots.
typedef uint64_t unit_set;

// Derived: the units by side, slot and id, and which of them are in each condition.
typedef struct unit_line {
    unit_set sides[BATTLE_SIDES];
    unit_set present;
    unit_set alive;
    unit_set standing; // Alive and in a slot.
    unit_set exposed;  // Among `allies`, `enemies` and `everyone`.
    unit_set hidden_from_enemies;
    unit_set hidden_from_allies;
    unit_set essential;
    unit_set summons; // That have not been cleared away.
    unit_set busy;
    unit *units[BATTLE_UNITS_MAX];
} unit_line;

// Derived: what the statuses need the engine to watch for. During an advance it only grows.
typedef struct status_needs {
    uint64_t stats; // A bit for each slot that a trigger watches.
    uint32_t hears[WHENS];
    uint8_t clocks;    // A bit for each status_clock that some status runs on.
    bool has_volatile; // Some status's modifiers or `condition` depend on the state of the battle.
    bool may_lapse;    // Likewise, some status's `lasts_while`.
    bool has_auras;    // Some status modifies units that do not hold it.
    bool has_surplus;  // A status may have ended, or lost its clock.
} status_needs;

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
    status_set listening[TRIGGER_EVENT_KINDS];
} status_index;

// As in a unit, what is read most comes first.
struct battle {
    const battle_pack *pack;
    const battle_setup *setup;
    const stage_row *stage;
    const resource_list *resources; // For each scope: those that it keeps.
    size_t unit_count;
    unit *units;
    uint64_t deciders;       // A bit for each unit's index.
    const effect_row *asked; // The choice that the parked stack waits for.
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
    bool has_interjections; // Derived: a unit may have an extra turn, or a skill that cuts in.
    int free_actions;
    struct parked_stack *parked;

    // The numbers given out so far.
    int last_unit;
    int last_status;
    int last_object;
    int last_turn;
    int last_action;
    int last_hit;

    room room;
    int players;             // On the first side.
    int level;               // The highest among them.
    int wave_count;          // That the stage supplies.
    unsigned opening_limits; // Derived: those met by the setup, which the first advance tells.
    dice dice;

    size_t seat_count;
    seat *seats;
    size_t status_count;
    status *statuses; // Oldest first.
    fixed *status_values;
    trigger_limit *status_limits;
    size_t object_count;
    object *objects;
    size_t catch_count;
    caught *catches;
    fixed *side_values;
    fixed *values;

    status_needs needs;
    status_index index;
    unit_line line;
};
