// The parts of the interpreter, as they call each other. Private to the engine.
#pragma once

#include <assert.h>

#include "battle/rules/stack.h"
#include "battle/state/context.h"

// engine.c: the workspace.

// Points the workspace at a battle, for a call that only asks about it. Any dice that it rolls are
// not the battle's own, and differ with `salt`.
engine *engine_visit(battle_workspace *work, const battle *state, int salt);

// The same for a call that changes the battle, which ends with engine_finish.
engine *engine_begin(battle_workspace *work, battle *state);
void engine_finish(engine *run);

// Notes that a limit has changed what happens. It is safe anywhere, even inside a formula: the
// `limit` event follows before the next step of resolution, once in a chain.
static inline void engine_limit(engine *run, limit_kind kind) {
    run->limits |= 1U << kind;
}

// The value within bounds that the tables give. One that they do not give is the size of a number,
// and meeting that is a limit.
static inline fixed engine_bound(engine *run, fixed_wide value, fixed low, fixed high) {
    fixed bounded = fixed_clamp(fixed_saturate(value), low, high);
    if (bounded != value && (bounded == FIXED_MAX || bounded == -FIXED_MAX)) {
        engine_limit(run, LIMIT_NUMBER);
    }
    return bounded;
}

static inline fixed engine_fit(engine *run, fixed_wide value) {
    return engine_bound(run, value, -FIXED_MAX, FIXED_MAX);
}

static inline fixed engine_add(engine *run, fixed a, fixed b) {
    return engine_fit(run, a + b);
}

// The value, unless it is above a limit of the engine's.
static inline int64_t engine_cap(engine *run, int64_t value, int64_t most, limit_kind kind) {
    if (value > most) {
        engine_limit(run, kind);
    }
    return fixed_min(value, most);
}

// Between these two, formulas are worked out only for clients' sake, and cannot change the battle.
typedef struct budget_pause {
    int64_t work;
    unsigned limits;
} budget_pause;

static inline budget_pause engine_pause_budget(engine *run) {
    budget_pause paused = {run->work, run->limits};
    run->work = 0;
    return paused;
}

static inline void engine_resume_budget(engine *run, budget_pause paused) {
    run->work = paused.work;
    run->limits = paused.limits;
}

int64_t engine_roll(engine *run, int64_t sides);

static inline bool engine_chance(engine *run, fixed rate) {
    if (rate <= 0 || rate >= FIXED_ONE) {
        return rate > 0;
    }
    return engine_roll(run, FIXED_ONE) < rate;
}

// Draws an index by whole weights, which are at least 0; `count` if all are 0.
size_t engine_draw(engine *run, const int64_t *weights, size_t count);

SELDOM void engine_note(engine *run, const context *at, battle_note note);

// Makes no note unless someone is listening.
#define ENGINE_NOTE(run, at, ...)                                                                  \
    do {                                                                                           \
        if ((run)->tracer != NULL) {                                                               \
            engine_note(run, at, (battle_note){__VA_ARGS__});                                      \
        }                                                                                          \
    } while (0)

// evaluate.c, query.c, shortcuts.c and select.c: formulas.

typedef struct profile {
    int level;
    int players;
    battle_amounts owned;
    engine *host; // The battle that is to hear of any limit, or NULL.
} profile;

// One evaluation's surroundings. A profile formula has no `run` or `at`.
struct reader {
    engine *run;
    const context *at;
    thing it;
    const profile *profile;
};

// Of a node that needs a battle and has no shortcut.
fixed_wide query_evaluate(const reader *with, const formula *node);

// A function made for nodes of this shape, or NULL.
evaluator *shortcut_for(const formula *node);

// Notes that a number is out of range, if there is a battle to hear of it.
SELDOM void evaluate_out_of_range(const reader *with);

// Of any formula but a group.
static inline int64_t evaluate(const reader *with, const formula *node) {
    fixed_wide value = node->evaluate(with, node);
    if (fixed_fits(value)) {
        return (int64_t)value;
    }
    evaluate_out_of_range(with);
    return fixed_saturate(value);
}

// Holds a part of a formula within FIXED_WIDE_MAX.
static inline fixed_wide evaluate_bound(const reader *with, fixed_wide value) {
    if (value == (int64_t)value || (value > -FIXED_WIDE_MAX && value < FIXED_WIDE_MAX)) {
        return value;
    }
    evaluate_out_of_range(with);
    return value < 0 ? -FIXED_WIDE_MAX : FIXED_WIDE_MAX;
}

// `factor` times a formula.
static inline fixed_wide evaluate_times(const reader *with, fixed factor, const formula *node) {
    return evaluate_bound(with, fixed_wide_multiply(factor, node->evaluate(with, node)));
}

void select_group(const reader *with, const formula *node, group *found);
void select_pool(const reader *with, formula_pool pool, group *found);

// Works out a shape's measures, but not where it lies.
area select_area(const reader *with, const shape_columns *shape);

static inline fixed evaluate_or(engine *run, const context *at, const formula *node,
                                fixed fallback) {
    if (node == NULL) {
        return fallback;
    }
    return node->op == OP_CONSTANT ? node->value : evaluate(&(reader){.run = run, .at = at}, node);
}

// An empty condition holds.
static inline bool evaluate_holds(engine *run, const context *at, const formula *node) {
    return evaluate_or(run, at, node, true) != 0;
}

static inline thing evaluate_thing(engine *run, const context *at, const formula *node,
                                   thing fallback) {
    return (thing)evaluate_or(run, at, node, fallback);
}

// An empty formula gives `fallback`.
static inline void select_or(engine *run, const context *at, const formula *node,
                             formula_pool fallback, group *found) {
    reader with = {.run = run, .at = at};
    if (node != NULL) {
        select_group(&with, node, found);
    } else {
        select_pool(&with, fallback, found);
    }
}

// effects.c and handlers.c.

// Runs a list within the context's scope.
static inline void effects_push(engine *run, const context *at, effect_list list) {
    if (list.count > 0 && stack_has_room(run, at)) {
        frame *top = stack_push(run, FRAME_EFFECTS, at);
        top->effects = (effects_frame){.next = list.at, .end = list.at + list.count};
    }
}

// The same as a run of its own, in a new one.
void effects_start(engine *run, const context *at, effect_list list, const group *targets);
void effects_step(engine *run, frame *top);

static inline int16_t effects_new_scope(engine *run) {
    return stack_tally(run, run->pack->resources[SCOPE_LOCAL].count);
}

static inline size_t effects_scope_size(const engine *run) {
    return DETAIL_TALLIED + run->pack->resources[SCOPE_LOCAL].count;
}

// What an effect is handed for one target.
typedef struct effect_call {
    const effect_row *row;
    context context;
    int16_t tally;
} effect_call;

typedef struct effect_handler {
    void (*run)(engine *run, effect_call *call);
    bool once;
    bool reaches_dead;
    bool keeps_result;
} effect_handler;

extern const effect_handler effect_handlers[EFFECT_KINDS];

// Adds one success on this thing to a tally.
static inline void effects_count(engine *run, int16_t tally, thing target) {
    if (tally != NO_CELL) {
        int64_t *cells = &run->cells[tally];
        cells[DETAIL_COUNT] = fixed_add(cells[DETAIL_COUNT], FIXED_ONE);
        cells[DETAIL_TARGET] = target;
    }
}

// event.c and trigger.c.

static inline bool event_is_heard(const engine *run, event_kind kind, trigger_when when) {
    return (run->vigil.hears[when] >> kind & 1) != 0;
}

// Raises an event that has yet to happen. The caller fills in what it is about.
frame *event_raise(engine *run, const context *at, event_kind kind, int16_t tally);

// Whether a trigger or a tracer would hear that it has happened.
static inline bool event_is_noticed(const engine *run, event_kind kind) {
    return event_is_heard(run, kind, WHEN_AFTER) || run->tracer != NULL;
}

// The work of event_notice.
frame *event_notice_aloud(engine *run, const context *at, event_kind kind);

// Raises one that has happened; or returns NULL, if nobody would hear it or the chain is cut.
static inline frame *event_notice(engine *run, const context *at, event_kind kind) {
    return event_is_noticed(run, kind) ? event_notice_aloud(run, at, kind) : NULL;
}

void event_step(engine *run, frame *top);

// Starts the event's next trigger. Returns false when none is left.
bool trigger_next(engine *run, frame *top);

// hit.c: the stages of a hit that are its own.
void hit_run_pipeline(engine *run, frame *top);
bool hit_apply(engine *run, frame *top);

// Sets the resources of scope `event` that a map names.
static inline void hit_set_values(engine *run, const context *at, row_map values,
                                  const frame *event) {
    for (size_t i = 0; i < values.count; i++) {
        const resource_row *row = values.at[i].row;
        run->cells[event->event.values + row->slot] = evaluate_or(run, at, values.at[i].value, 0);
    }
}

// resource.c.

static inline bool resource_is_hp(const resource_row *row) {
    return row->scope == SCOPE_UNIT && row->slot == UNIT_HP;
}

// The context's holder of this resource, or NOTHING.
thing resource_holder(const engine *run, const context *at, const resource_row *row, thing target);
fixed resource_floor(engine *run, const resource_row *row, thing holder);
void resource_initialize(engine *run, resource_scope scope, thing holder);

// Adds to it within its bounds, with all that follows from that. Returns the change.
fixed resource_change(engine *run, const context *at, const resource_row *row, thing holder,
                      fixed amount);

// stats.c: what is derived from the live statuses.

void stats_touch(engine *run, status *held);
void stats_derive(engine *run);

// The work of stats_settle.
void stats_settle_all(engine *run);

// Derives stats and ends statuses until nothing changes.
static inline void stats_settle(engine *run) {
    if (run->unsettled &&
        (run->stale != 0 || run->touched || run->vigil.watchful || run->vigil.may_lapse)) {
        stats_settle_all(run);
    }
    run->unsettled = false;
}

fixed stats_param(engine *run, thing skill, const param_row *param);
bool status_reaches(const battle *state, const status *held, const unit *who);

// status_index.c.

// Adds what a status needs to the vigil; or works that out afresh.
void status_register(engine *run, const status *held);
void status_register_all(engine *run);

void status_index_add(battle *state, size_t place);
void status_index_rebuild(battle *state);

// Clears away those that have ended.
void status_compact(battle *state);

// status.c.

// Gives a holder these statuses for good, raising no event.
void status_add_passives(engine *run, status_list rows, thing holder);

// Applies the status of a `status_add` event, by its merge rule.
bool status_apply(engine *run, frame *top);
fixed status_stacks_max(engine *run, const status *held);
void status_end(engine *run, const context *cause, status *held, end_reason reason);

// A bit for each status_clock that a sweep moves.
static inline unsigned status_clocks_of(sweep_kind kind) {
    static const uint8_t clocks[] = {
        [SWEEP_TURN_START] = 1 << CLOCK_TURN_START | 1 << CLOCK_SOURCE_TURN_START,
        [SWEEP_TURN_END] = 1 << CLOCK_TURN_END | 1 << CLOCK_SOURCE_TURN_END,
        [SWEEP_ROUND_START] = 1 << CLOCK_ROUND_START,
        [SWEEP_ROUND_END] = 1 << CLOCK_ROUND_END,
        [SWEEP_TIME] = 1 << CLOCK_TIME,
    };
    return clocks[kind];
}

static inline bool status_needs_sweep(const engine *run, sweep_kind kind) {
    return kind == SWEEP_PENDING || (run->vigil.clocks & status_clocks_of(kind)) != 0;
}

void status_sweep(engine *run, const context *at, sweep_kind kind);
void status_sweep_step(engine *run, frame *top);

// Time until a status on the `time` clock next needs a sweep, or FIXED_MAX.
fixed status_next_due(const engine *run);
void status_pass_time(engine *run, fixed elapsed);

// unit.c: units coming, going and changing places.

typedef struct arrival {
    const unit_row *row;
    const battle_build *build; // Or NULL.
    int side;
    int seat;
    int level;
    bool commanded;
    bool summoned;
    const unit *summoner;
    const point *position; // Or NULL for its slot's.
} arrival;

// The level that a formula's result stands for: whole, and at least 1.
int unit_level_of(engine *run, fixed level);

// Makes a unit that nobody has been told of yet. Returns NULL if there is no room.
unit *unit_create(engine *run, const context *cause, const arrival *coming);

// Works out the stats and resources of those units. To admit them is also to tell of them.
void unit_prepare(engine *run);
void unit_admit(engine *run, const context *cause);

void unit_leave(engine *run, const context *cause, unit *who, unit_presence presence);
void unit_flee(engine *run, const context *cause, unit *who);
bool unit_die(engine *run, const context *cause, unit *who);
bool unit_revive(engine *run, const context *cause, unit *who, fixed hp);
void unit_clear_summons(engine *run);

// Takes away its coming turns and commands.
void unit_stand_down(unit *who);

// Has all that depends on who stands where worked out again.
void unit_disturb(engine *run);

// Raises an event that has happened to a unit, of its own accord.
void unit_notice(engine *run, const context *cause, const unit *who, event_kind kind);

// roster.c. A build may be NULL.

bool roster_is_ownable(const unit_row *row);
int roster_level(const battle_build *build, int owner_level);
int roster_skill_level(const battle_build *build, const skill_row *skill);
fixed roster_base_stat(const unit_row *row, const battle_build *build, const stat_row *stat,
                       const profile *known);

// lineup.c.

// Must follow any change to what the line-up's sets say of the unit.
void lineup_update(battle *state, const unit *who);
void lineup_put(battle *state, unit *who, size_t place);

// Must follow a unit's coming, or a change of slots.
void lineup_sort(battle *state);
void lineup_rebuild(battle *state);

// formation.c.

// An empty slot; else one of the fallen; else BENCH.
int formation_free_slot(const battle *state, int side);
int formation_slot_count(const battle *state, int side);

// Puts a unit in a slot, benching whoever holds it.
void formation_place(engine *run, const context *cause, unit *who, int slot);
void formation_swap(engine *run, const context *cause, unit *one, unit *other);
void formation_shift(engine *run, const context *cause, unit *who, int slots);

// Brings on one reserve, if there is a slot for one.
bool formation_fill_from_bench(engine *run);

// command.c.

battle_verdict command_judge(engine *run, const battle_command *command, intent *plan,
                             failure *why);

// Whether a queued command could be carried out now.
bool command_is_ready(engine *run, const intent *plan);

// ai.c. An intent with no skill passes.
intent ai_choose(engine *run, const unit *who, const effect_row *asked, battle_by by);

// cast.c: skills in progress.

void cast_start(engine *run, const context *cause, const offer *use, const intent *plan, bool pay);
void cast_resume(engine *run, unit *who);
void cast_step(engine *run, frame *top);
void cast_interrupt(engine *run, const context *cause, unit *who);

// Interrupts what the unit is busy with if its restrictions forbid it.
void cast_enforce(engine *run, unit *who);

// skill_area.c.

// Works out the measures of an area of the context's skill, but not where it lies.
area skill_area_measure(engine *run, const skill_area *covered, const context *at);

// The area of what the unit is winding up or channelling, as things stand; or SHAPE_NONE.
shape_kind skill_area_of_cast(engine *run, const unit *who, area *placed);

// cost.c.

bool cost_is_affordable(engine *run, thing skill, row_map cost);
void cost_pay(engine *run, const offer *use, const context *cause);
void cost_end_turn(engine *run, unit *who);

// spending.c.

// For the rest of this call, has these commands count as what their units have chosen.
void spending_note(engine *run, battle_commands given);

// The work of legal_clash.
const row_head *spending_find_clash(engine *run, const offer *use);

// object.c: projectiles and fields.

void object_launch(engine *run, effect_call *call);
void object_lay_field(engine *run, effect_call *call);

// When it next does something.
fixed object_due_at(engine *run, const object *flying);
void object_fire(engine *run, object *flying);

// order.c: whose turn is next.

#define GAUGE_LENGTH (10000 * FIXED_ONE)
#define GAUGE_DISTANCE_MAX (10000 * GAUGE_LENGTH)

// Works out the order of those who still have a turn in this round.
void order_rank(engine *run);

// The unit to act next and when; or NULL and FIXED_MAX.
unit *order_next(engine *run, fixed *time);

// Puts this share of a whole gauge before the unit's next turn.
void order_restart_gauge(engine *run, unit *who, fixed share);
void order_push_gauge(engine *run, unit *who, fixed share);
fixed order_wait(const unit *who);
void order_pass_time(engine *run, fixed elapsed);

typedef struct forecast {
    size_t count;
    const unit *units[BATTLE_UNITS_MAX + 1];
    fixed times[BATTLE_UNITS_MAX + 1];
} forecast;

// The coming turns. It leaves out skills' priorities, which would betray what others have chosen.
void order_forecast(engine *run, forecast *coming);

// timers.c.

static inline bool timers_are_running(const engine *run) {
    return run->state->line.busy != 0 || run->state->object_count > 0 ||
           (run->vigil.clocks >> CLOCK_TIME & 1) != 0;
}

void timers_pass_time(engine *run, fixed until);

// Goes to what next falls due, and starts it, unless that is after `latest`.
bool timers_fire_next(engine *run, fixed latest);

// schedule.c and outcome.c.

// Leaves the phase that was waiting for commands, if any.
void schedule_answered(engine *run);

// Runs to the next decision or the end.
void schedule_run(engine *run);

// Decides how the battle will end, unless that is decided, with `outcome` for `side`.
void outcome_decide(engine *run, int side, battle_outcome outcome, ending reason);

// Whether some number that the battle gives out is about to run out.
static inline bool outcome_is_exhausted(const battle *state) {
    return (state->steps | state->last_unit | state->last_status | state->last_object |
            state->last_action | state->last_hit) >= SERIAL_MAX;
}

// Whether outcome_judge could find anything to do.
static inline bool outcome_is_in_doubt(const engine *run) {
    const stage_row *stage = run->state->stage;
    return run->disturbed || stage->victory != NULL || stage->defeat != NULL ||
           outcome_is_exhausted(run->state);
}

// Between chains: tidies up, sees whether the battle is over, and brings on the next wave if not.
// Returns true if that has made more to resolve, after which it must be called again.
bool outcome_judge(engine *run);
void outcome_create_wave(engine *run);

// Rolls the rewards and tells of the end.
void outcome_conclude(engine *run);
