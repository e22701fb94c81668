// Logical time, and what falls due in it: skills' waits, projectiles and fields, and statuses.
// Those that are due together go in that order.
#include "battle/decision/order.h"
#include "battle/flow/schedule.h"
#include "battle/rules/cast.h"
#include "battle/rules/object.h"
#include "battle/rules/status.h"

void timers_pass_time(engine *run, fixed until) {
    battle *state = run->state;
    fixed elapsed = fixed_subtract(until, state->time);
    if (elapsed <= 0) {
        return;
    }

    state->time = until;
    order_pass_time(run, elapsed);
    status_pass_time(run, elapsed);
    for (unit_set left = state->line.busy; left != 0;) {
        unit *who = unit_set_take(state, &left);
        if (!unit_is(who, FROZEN)) {
            who->cast.remaining = fixed_max(0, who->cast.remaining - elapsed);
        }
    }
}

bool timers_fire_next(engine *run, fixed latest) {
    const battle *state = run->state;
    fixed due = FIXED_MAX;
    unit *caster = NULL;
    object *flying = NULL;

    for (unit_set left = state->line.busy; left != 0;) {
        unit *who = unit_set_take(state, &left);
        if (!unit_is(who, FROZEN) && fixed_add(state->time, who->cast.remaining) < due) {
            due = fixed_add(state->time, who->cast.remaining);
            caster = who;
        }
    }

    for (size_t i = 0; i < state->object_count; i++) {
        fixed time = object_due_at(run, &state->objects[i]);
        if (time < due) {
            due = time;
            flying = &state->objects[i];
        }
    }
    fixed earliest = fixed_min(due, fixed_add(state->time, status_next_due(run)));
    if (earliest > latest || earliest == FIXED_MAX) {
        return false;
    }

    timers_pass_time(run, earliest);
    if (earliest < due) {
        context at;
        context_of(run, NOTHING, &at);
        status_sweep(run, &at, SWEEP_TIME);
    } else if (flying != NULL) {
        object_fire(run, flying);
    } else {
        cast_resume(run, caster);
    }
    return true;
}
