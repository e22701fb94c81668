// Sets a resource or a stat from outside the rules, for designers' tools.
#include "battle/report/tell.h"
#include "battle/rules/resource.h"
#include "battle/rules/stats.h"

static bool check_bound(const char *name, fixed value, fixed nearest, failure *why) {
    return value == nearest || failure_set(why, "%s cannot be that; the nearest is %.15g", name,
                                           (double)nearest / FIXED_ONE);
}

// In a chain that is cut from the start, no trigger or effect can begin.
static engine *begin(battle *state, battle_workspace *work) {
    engine *run = engine_begin(work, state);
    run->chain.cut = true;
    return run;
}

static void finish(engine *run) {
    stats_derive(run);
    tell_forecast(run);
    engine_finish(run);
}

static bool set_stat(battle *state, unit *who, const stat_row *row, fixed value,
                     battle_workspace *work, failure *why) {
    if (!check_bound(row->head.id, value, pack_bound_stat(row, value), why)) {
        return false;
    }
    engine *run = begin(state, work);
    who->base[row->slot] = value;
    who->modified |= UINT64_C(1) << row->slot;
    run->stale |= unit_bit(who);
    finish(run);
    return true;
}

static bool set_resource(battle *state, const unit *who, const resource_row *row, fixed value,
                         battle_workspace *work, failure *why) {
    bool is_shared =
        row->scope == SCOPE_PLAYER || row->scope == SCOPE_SIDE || row->scope == SCOPE_BATTLE;
    thing holder = row->scope == SCOPE_UNIT || is_shared
                       ? thing_in_scope(state, thing_of_unit(who), row->scope)
                       : NOTHING;
    if (holder == NOTHING) {
        return failure_set(why, "%s is not held by the unit, its player, its side or the battle",
                           row->head.id);
    }
    if (resource_is_hp(row) && value <= 0) {
        return failure_set(why, "hp must stay above 0");
    }
    fixed nearest = resource_bound(engine_visit(work, state, 0), row, holder, value);
    if (!check_bound(row->head.id, value, nearest, why)) {
        return false;
    }

    if (resource_place(state, row) == state->resources[row->scope].count) {
        return failure_set(why, "nothing in this battle uses \"%s\"", row->head.id);
    }

    engine *run = begin(state, work);
    context at;
    context_of(run, thing_of_unit(who), &at);
    resource_change(run, &at, row, holder,
                    value - thing_values(state, holder)[resource_place(run->state, row)]);
    finish(run);
    return true;
}

bool battle_set_value(battle *state, int id, const char *name, int64_t value,
                      battle_workspace *work, failure *why) {
    unit *who = unit_by_id(state, id);
    if (state->phase == PHASE_ENDED) {
        return failure_set(why, "the battle is over");
    }
    if (who == NULL || who->presence != UNIT_PRESENT || !who->alive) {
        return failure_set(why, "the unit is dead, or not in the battle");
    }

    const stat_row *stat = pack_find(state->pack, TABLE_STATS, name);
    if (stat != NULL) {
        return set_stat(state, who, stat, value, work, why);
    }
    const resource_row *resource = pack_find(state->pack, TABLE_RESOURCES, name);
    return resource != NULL ? set_resource(state, who, resource, value, work, why)
                            : failure_set(why, "there is no stat or resource \"%s\"", name);
}
