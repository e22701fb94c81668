// The interpreter's working memory. Resolution is an explicit stack of frames, so that it can
// stop for a choice and be saved. All that runs between two moments when the stack is empty is one
// *chain*; only then does the scheduler move on, or the battle end.
#pragma once

#include "battle/record.h"
#include "battle/state/dice.h"
#include "battle/state/sets.h"

enum {
    TRIGGER_DEPTH_MAX = 12,
    CHAIN_EFFECTS_MAX = 2000,
    REPEATS_MAX = 100,
    SHARED_CELLS_PER_STEP = 4, // Whether a `once` step has run, and its three results.

    // Past the soft limits no effects begin; the rest is for what has begun to finish.
    FRAMES_SOFT_MAX = 192,
    FRAMES_MAX = 256,
    CELLS_SOFT_MAX = 8192,
    CELLS_MAX = 16384,
    PARKED_FRAMES_MAX = 24,
    PARKED_CELLS_MAX = 384,
    NO_FRAME = -1,
    NO_CELL = -1,
    NO_OBJECT = -1,

    // What a chain may tell and compute before it is cut, and an advance before it stops early.
    CHAIN_MEMBERS_MAX = 24000,
    CHAIN_WORK_MAX = 1000000,
    ADVANCE_MEMBERS_MAX = 8000,
    ADVANCE_WORK_MAX = 1000000,

    // Past this much work in one call, every group is empty and every named formula 0.
    WORK_MAX = 20000000,
    RECORD_MEMBERS_MAX = 300000,

    // Well above what one event, or one entry of a state, can have: see tell_make_room.
    ENTRY_MEMBERS_MAX = 2048,

    ALL_VIEWS = (1 << BATTLE_VIEWS) - 1,
};

// A run of cells.
typedef struct span {
    int16_t first;
    int16_t count;
} span;

// What the roles of formulas mean at one place in resolution.
typedef struct context {
    union {
        struct {
            thing owner;
            thing source;
            thing target;
            thing skill;
            thing status;
            thing aim;
            thing outer;
        };
        thing roles[ROLE_POINT];
    };
    span targets;   // If `first` is NO_CELL, `target` alone.
    int16_t scope;  // The cells of `result`, which those of `local` follow.
    int16_t raised; // The frame of the trigger event.
    uint8_t depth;
    bool mortal; // The owner's death stops it.
    int16_t index;
    int release;
    int action;
    int hit;
    int object_effect; // The effect that made the projectile or field at work, or NO_OBJECT.
    point point;
    tag_set tags;
} context;

// Runs a list of effects, each on each of its targets.
typedef struct effects_frame {
    const effect_row *const *next;
    const effect_row *const *end;
    const effect_row *current;
    span targets;
    int16_t done; // Of those.
    int16_t pass; // Of a repeat.
    int16_t passes;
    int16_t tally; // The cells of the current effect, which its pipeline's shared values follow.
} effects_frame;

typedef enum trigger_event_stage {
    STAGE_BEFORE,
    STAGE_PIPELINE,
    STAGE_APPLY,
    STAGE_AFTER,
    STAGE_CRIT,
    STAGE_AFTER_HIT,
    STAGE_FINISH,
} trigger_event_stage;

// Where the search for a trigger event's next trigger stands.
typedef struct listening {
    bool on;
    uint8_t kind;
    uint8_t when;
    int priority; // These two are of the trigger that was looked at last.
    int place;
    int statuses; // Those added since do not hear it.
} listening;

// Takes one trigger event through its stages. The context has its source, target and tags.
typedef struct trigger_event_frame {
    trigger_event_kind kind;
    uint8_t stage;
    bool crit;
    bool miss;
    bool cancelled;
    bool happened;
    bool immune;
    bool timed;     // The status being applied is not for good, whatever its `duration` comes to.
    int16_t values; // The cells of its resources.
    int16_t tally;  // Of the effect that raised it.
    thing status;
    const pipeline_row *pipeline;
    const status_row *status_row;
    const resource_row *resource;
    const stat_row *stat;
    fixed amount;
    fixed absorbed;
    fixed dealt;
    fixed duration;
    fixed value;
    listening listening;
} trigger_event_frame;

typedef struct cast_frame {
    cast cast;
    bool bound;   // It is the one that its unit is busy with.
    bool aimed;   // The context's targets are current.
    tag_set tags; // Of its cause.
} cast_frame;

typedef enum sweep_kind {
    SWEEP_PENDING, // What follows statuses' starts and ends.
    SWEEP_TURN_START,
    SWEEP_TURN_END,
    SWEEP_ROUND_START,
    SWEEP_ROUND_END,
    SWEEP_TIME,
} sweep_kind;

// Goes through the statuses, oldest first.
typedef struct sweep_frame {
    sweep_kind kind;
    int at;
    int count;
    bool ticked; // The one at `at` has had its `on_tick`.
} sweep_frame;

// Moves the context's target over a grid, a square at a time.
typedef struct move_frame {
    point origin;
    point goal;
    int left; // Of its distance.
    int gap;
    int steps;      // That have been begun.
    int16_t square; // Where the last of those leads.
    int16_t tally;  // Of the effect that started it.
    bool goes_away; // From the goal.
} move_frame;

typedef enum frame_kind {
    FRAME_EFFECTS,
    FRAME_TRIGGER_EVENT,
    FRAME_CAST,
    FRAME_SWEEP,
    FRAME_MOVE,
} frame_kind;

typedef struct frame {
    frame_kind kind;
    int16_t base; // The cells from here up are its own.
    context context;
    union {
        effects_frame effects;
        trigger_event_frame raised;
        cast_frame cast;
        sweep_frame sweep;
        move_frame move;
    };
} frame;

// A battle's stack, while it waits for a choice.
typedef struct parked_stack {
    int frame_count;
    int cell_count;
    int effects;
    frame frames[PARKED_FRAMES_MAX];
    int64_t cells[PARKED_CELLS_MAX];
} parked_stack;

typedef struct chain {
    int effects;
    const battle_member *first_member;
    int64_t first_work;
    bool cut;
    unsigned told_limits; // A bit for each limit_kind.
} chain;

// The units that had a turn left in this round when they were last sorted.
typedef struct ranking {
    bool is_current; // No rank or slot has changed since.
    size_t next;
    size_t count;
    unit *units[BATTLE_UNITS_MAX];
} ranking;

// What a formula has found the top trigger event's elements to do to a thing.
typedef struct matchup {
    thing defender; // NOTHING if none has, since that event's present step began.
    fixed factor;
} matchup;

struct battle_workspace {
    battle_script *script;
    battle_tracer *tracer;
    void *tracer_user;

    // For one call.
    battle *state;
    const battle_pack *pack;
    dice dice;
    // Steps of work so far: one for each question that a formula asks, and for each status,
    // modifier, AI rule or member of a group that is looked at. It decides where a chain is cut, so
    // it may not depend on a tracer, or on whether the battle has been loaded.
    int64_t work;
    unsigned limits; // A bit for each limit_kind that has been met and is yet to be told.
    int param_depth;
    uint64_t has_promised; // A bit for each unit whose entry in `promises` counts.
    const char *fault;
    const unit *explained_unit;
    const stat_row *explained_stat;

    // For one advance.
    chain chain;
    intent answer; // To the decision that was open, unless that was a whole round's.
    bool stopped;
    bool unsettled;     // Something has changed since stats were derived.
    bool disturbed;     // A unit or a status has come or gone since the stack was last empty.
    bool has_vacancies; // A slot may have fallen free since the bench was last called on.
    uint64_t stale;     // Units whose stats must be derived again.
    status_set touched; // Those whose `lasts_while` is to be asked again.
    status_needs needs;
    fixed told_time;
    size_t event_count;
    size_t action_count;
    size_t event_members;

    int frame_count;
    int cell_count;
    battle_member *next_member;
    ranking ranking;
    matchup matchup;
    thing promises[BATTLE_UNITS_MAX]; // The skills of commands that the battle has yet to take.
    frame frames[FRAMES_MAX];
    int64_t cells[CELLS_MAX];
    fixed old_stats[BATTLE_UNITS_MAX][PACK_STATS_MAX];
    fixed new_stats[BATTLE_UNITS_MAX][PACK_STATS_MAX];
    battle_member members[RECORD_MEMBERS_MAX + ENTRY_MEMBERS_MAX];
};

typedef battle_workspace engine;
