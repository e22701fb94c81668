// Finds the triggers that answer an event, one at a time and in a total order: by priority, then by
// the age of the status, then by place in its list.
#include "battle/formula/evaluate.h"
#include "battle/report/tell.h"
#include "battle/rules/effects.h"
#include "battle/rules/status.h"
#include "battle/rules/trigger_event.h"

typedef struct candidate {
    status *held;
    size_t index;
    const trigger_row *row;
} candidate;

// Whether a status that has gone with its holder can still answer the blow that killed it.
static bool lingers(const status *held) {
    return held->ended && held->reason == END_DEATH;
}

static inline bool is_self(const battle *state, thing holder, thing what) {
    if (thing_kind_of(holder) == THING_UNIT && thing_kind_of(what) == THING_UNIT) {
        return holder == what;
    }

    const unit *who = thing_unit(state, what);
    if (holder == what || (who != NULL && thing_covers(state, holder, who))) {
        return true;
    }

    // What happens to a seat's or a side's resources happens to each of its units.
    const unit *holding = thing_as_unit(state, holder);
    return who == NULL && holding != NULL && thing_covers(state, what, holding);
}

static inline bool is_watched(const battle *state, const candidate *found, const context *cause) {
    trigger_watch watch = found->row->watch;
    if (watch == WATCH_ANY) {
        return true;
    }

    thing holder = found->held->holder;
    thing what = watch >= WATCH_BY_SELF ? cause->source : cause->target;
    if (watch == WATCH_TO_SELF || watch == WATCH_BY_SELF) {
        return is_self(state, holder, what);
    }

    int side = thing_side(state, what);
    bool is_ally = side == (thing_side(state, holder) == 1);
    if (watch == WATCH_TO_ALLY || watch == WATCH_BY_ALLY) {
        return is_ally && (thing_kind_of(holder) != THING_UNIT || !is_self(state, holder, what));
    }
    return side != NO_SIDE && !is_ally;
}

// The statuses that could answer: those that listen, less those that watch only some other unit.
static inline status_set listeners_of(const battle *state, const frame *top) {
    status_set listeners = state->index.listening[top->raised.listening.kind];
    const unit *source = thing_as_unit(state, top->context.source);
    const unit *target = thing_as_unit(state, top->context.target);
    if (source == NULL || target == NULL) {
        return listeners;
    }
    return listeners & (source->statuses | target->statuses | state->index.shared |
                        state->index.watching_others);
}

// Finds the first trigger after the one that was looked at last. The search keeps only that
// position, never a list, so it can be saved, and it skips statuses that have ended meanwhile.
// Returns how many are left to look at, with that one.
static int find_next(const engine *run, frame *top, status_set listeners, candidate *best) {
    listening *search = &top->raised.listening;
    int best_place = 0;
    int left = 0;
    for (size_t i = status_set_next(listeners, 0); i < (size_t)search->statuses;
         i = status_set_next(listeners, i + 1)) {
        status *held = &run->state->statuses[i];
        if ((held->row->hears[search->when] >> search->kind & 1) == 0 ||
            (held->ended && !lingers(held))) {
            continue;
        }
        for (size_t j = 0; j < held->row->triggers.count; j++) {
            candidate found = {held, j, held->row->triggers.at[j]};
            int priority = found.row->priority;
            int place = (int)(i * PACK_TRIGGERS_MAX + j);
            bool is_later = priority < search->priority ||
                            (priority == search->priority && place > search->place);
            if (found.row->on != search->kind || found.row->when != search->when || !is_later ||
                (run->tracer == NULL && !is_watched(run->state, &found, &top->context))) {
                continue;
            }
            left++;
            if (left == 1 || priority > best->row->priority) {
                *best = found;
                best_place = place;
            }
        }
    }

    if (left > 0) {
        search->priority = best->row->priority;
        search->place = best_place;
    }
    return left;
}

static const char *holder_obstacle(const battle *state, const candidate *found, const frame *top) {
    const unit *holder = thing_as_unit(state, found->held->holder);
    if (holder == NULL) {
        return NULL;
    }

    bool is_target = top->context.target == found->held->holder;
    bool is_involved = is_target || top->context.source == found->held->holder;
    bool is_own_death = is_target && found->row->on == ON_DEATH;
    if (!holder->alive || found->held->ended) {
        bool answers = is_own_death || (found->row->while_dead && is_involved);
        return answers ? NULL : "its holder is dead";
    }
    if (holder->slot == BENCH && !is_own_death && !(is_target && found->row->on == ON_LEAVE)) {
        return "its holder is on the bench";
    }
    return NULL;
}

static const char *mismatch(const battle *state, const candidate *found, const frame *top) {
    const trigger_row *row = found->row;
    if (!tags_have_all(&state->pack->tags, &top->context.tags, &row->with_tags)) {
        return "the event lacks one of its with_tags";
    }
    if (tags_have_any(&state->pack->tags, &top->context.tags, &row->without_tags)) {
        return "the event has one of its without_tags";
    }
    if ((row->stat != NULL && row->stat != top->raised.stat) ||
        (row->resource != NULL && row->resource != top->raised.resource) ||
        (row->status != NULL && row->status != top->raised.status_row)) {
        return "it watches another stat, resource or status";
    }
    return found->held->active ? holder_obstacle(state, found, top)
                               : "its status's condition is false";
}

// The count of uses for a trigger, or with PACK_TRIGGERS_MAX for its status; NULL if it has no
// limit.
static trigger_limit *limit_of(const battle *state, const status *held, size_t index) {
    int8_t place = held->row->limit_of[index];
    return place >= 0 ? &status_limits(state, held)[place] : NULL;
}

// A number that changes whenever the count of uses should begin again.
static int period_of(const battle *state, const trigger_row *row, const context *cause) {
    switch (row->per) {
    case PER_ROUND:
        return state->round;
    case PER_TURN:
        return state->last_turn;
    case PER_ACTION:
        return cause->action != 0 ? cause->action : -state->last_turn;
    default:
        return 0;
    }
}

static const char *limit_obstacle(const battle *state, const candidate *found, int period) {
    const trigger_limit *own = limit_of(state, found->held, found->index);
    const trigger_limit *shared = limit_of(state, found->held, PACK_TRIGGERS_MAX);
    if ((own != NULL && state->round < own->ready_round) ||
        (shared != NULL && state->round < shared->ready_round)) {
        return "it is cooling down";
    }

    int own_max = found->row->max_uses;
    int shared_max = found->held->row->max_uses;
    if ((own != NULL && own_max > 0 && own->period == period && own->uses >= own_max) ||
        (shared != NULL && shared_max > 0 && shared->uses >= shared_max)) {
        return "it has no uses left";
    }
    return NULL;
}

static void charge(const battle *state, trigger_limit *limit, int cooldown, int period) {
    if (limit != NULL) {
        limit->uses =
            (uint16_t)fixed_min(limit->period == period ? limit->uses + 1 : 1, UINT16_MAX);
        limit->period = period;
        limit->ready_round = (uint16_t)(cooldown > 0 ? state->round + cooldown : 0);
    }
}

static void fire(engine *run, const candidate *found, const context *at, int period) {
    const status_row *row = found->held->row;
    trigger_limit *shared = limit_of(run->state, found->held, PACK_TRIGGERS_MAX);
    charge(run->state, limit_of(run->state, found->held, found->index), found->row->cooldown,
           period);
    charge(run->state, shared, row->cooldown, 0);

    if (shared != NULL && row->max_uses > 0 && shared->uses >= row->max_uses) {
        status_end(run, at, found->held, END_SPENT);
    }
    effects_start(run, at, found->row->effects, NULL);
}

static void context_for(const engine *run, const candidate *found, const frame *top, context *at) {
    context_of_status(run, found->held, at);
    const unit *holder = thing_as_unit(run->state, at->owner);
    at->raised = top->context.raised;
    at->action = top->context.action;
    at->hit = top->context.hit;
    at->depth = (uint8_t)(top->context.depth + 1);
    at->mortal = holder != NULL && holder->alive;
    at->tags = found->row->tags;
}

static const char *depth_obstacle(engine *run, const context *at) {
    if (at->depth <= TRIGGER_DEPTH_MAX) {
        return NULL;
    }
    if ((run->chain.told_limits >> LIMIT_DEPTH & 1) == 0) {
        tell_limit(run, at, LIMIT_DEPTH);
    }
    return "triggers are nested too deep";
}

// A tracer is also told of each trigger that does not fire, and why. That must cost no work, or a
// traced battle could go differently.
bool trigger_next(engine *run, frame *top) {
    status_set listeners = listeners_of(run->state, top);
    int64_t search_work = status_set_size(run->state, listeners);
    if (run->tracer != NULL) {
        listeners = run->state->index.listening[top->raised.listening.kind];
    }

    run->work += search_work;
    candidate found = {0};
    for (bool has_more = listeners != 0; has_more && !run->chain.cut && run->work <= WORK_MAX;) {
        int left = find_next(run, top, listeners, &found);
        if (left == 0) {
            break;
        }
        has_more = left > 1;

        bool watches = run->tracer == NULL || is_watched(run->state, &found, &top->context);
        run->work += watches ? search_work : 0;
        int period = period_of(run->state, found.row, &top->context);
        const char *obstacle =
            watches ? mismatch(run->state, &found, top) : "it watches someone else";
        obstacle = obstacle != NULL ? obstacle : limit_obstacle(run->state, &found, period);
        if (obstacle != NULL && run->tracer == NULL) {
            continue;
        }

        context at;
        context_for(run, &found, top, &at);
        if (obstacle == NULL) {
            bool holds = evaluate_holds(run, &at, found.row->condition);
            obstacle = holds ? depth_obstacle(run, &at) : "its condition is false";
        }
        ENGINE_NOTE(run, &at, .kind = BATTLE_NOTE_TRIGGER, .row = found.row->head.id,
                    .detail = obstacle != NULL ? obstacle : "fired");
        if (obstacle == NULL) {
            fire(run, &found, &at, period);
            return true;
        }
    }
    return false;
}
