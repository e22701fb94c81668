// Stats, restrictions and skill parameters, always derived from a base and the live modifiers, so
// that removing a status needs no undoing. Modifiers that depend on the battle are worked out in a
// second pass, from the results of the first, so that none can feed itself.
#include "battle/rules/stats.h"
#include "battle/formula/evaluate.h"
#include "battle/formula/modifiers.h"
#include "battle/report/tell.h"
#include "battle/rules/cast.h"
#include "battle/rules/roster.h"
#include "battle/rules/status.h"
#include "battle/rules/trigger_event.h"
#include "battle/sheet.h"

enum {
    SETTLE_PASSES_MAX = 16,
};

static uint64_t reach_of(const battle *state, const status *held) {
    const unit *holder = thing_as_unit(state, held->holder);
    if (holder != NULL && held->row->affects == AFFECTS_HOLDER) {
        return unit_bit(holder);
    }

    uint64_t reached = 0;
    for (size_t i = 0; i < state->unit_count; i++) {
        reached |= status_reaches(state, held, &state->units[i]) ? unit_bit(&state->units[i]) : 0;
    }
    return reached;
}

void stats_touch(engine *run, status *held) {
    run->unsettled = true;
    if (held->row->lasts_while != NULL) {
        run->touched |= status_set_at((size_t)(held - run->state->statuses));
    }
    if (held->row->modifies) {
        run->stale |= reach_of(run->state, held);
    }
}

// The modifications of one unit's stats, of which only those in `touched` have been set up.
typedef struct sheet {
    uint64_t touched;
    unsigned restrictions;
    modification sums[PACK_STATS_MAX];
} sheet;

static void add_modifiers(engine *run, const status *held, const unit *who, bool with_volatile,
                          sheet *totals) {
    context at;
    context_of_status(run, held, &at);
    at.target = thing_of_unit(who);
    run->work += (int64_t)held->row->modifiers.count;

    for (size_t i = 0; i < held->row->modifiers.count && run->work <= WORK_MAX; i++) {
        const modifier_row *row = held->row->modifiers.at[i];
        if (row->stat == NULL || (row->is_volatile && !with_volatile) ||
            !evaluate_holds(run, &at, row->condition)) {
            continue;
        }

        int slot = row->stat->slot;
        if ((totals->touched >> slot & 1) == 0) {
            totals->touched |= UINT64_C(1) << slot;
            totals->sums[slot] = modifiers_begin(who->base[slot]);
        }
        fixed value = evaluate_or(run, &at, row->value, 0);
        modifiers_add(&totals->sums[slot], row->kind, value);
        if (with_volatile && who == run->explained_unit && row->stat == run->explained_stat) {
            ENGINE_NOTE(run, &at, .kind = BATTLE_NOTE_MODIFIER, .row = held->row->head.id,
                        .detail = pack_modifier_names[row->kind], .value = value);
        }
    }
}

// Brings the unit's stats, or a copy of them, up to date, and returns its restrictions.
static unsigned compute(engine *run, unit *who, bool with_volatile, fixed *stats) {
    const battle *state = run->state;
    sheet totals;
    totals.touched = 0;
    totals.restrictions = 0;

    status_set modifying = state->index.modifying & status_set_reaching(state, who);
    FOR_EACH_STATUS (i, state, modifying) {
        const status *held = &state->statuses[i];
        run->work++;
        if (held->row->modifies && !held->ended && status_reaches(state, held, who) &&
            (held->row->condition == NULL || (with_volatile && held->active))) {
            totals.restrictions |= held->row->restrictions;
            add_modifiers(run, held, who, with_volatile, &totals);
        }
    }

    for (uint64_t left = totals.touched | who->modified; left != 0; left &= left - 1) {
        size_t slot = (size_t)__builtin_ctzll(left);
        const stat_row *row = run->pack->stats.at[slot];
        fixed value =
            (totals.touched >> slot & 1) != 0
                ? engine_bound(run, modifiers_total(&totals.sums[slot]), row->min, row->max)
                : who->base[slot];
        stats[slot] = pack_bound_stat(row, value);
    }
    who->modified = totals.touched;
    return totals.restrictions;
}

// Those under a modifier that depends on the battle, and so can change at any time.
static uint64_t volatile_units(const engine *run) {
    const battle *state = run->state;
    uint64_t reached = run->explained_unit != NULL ? unit_bit(run->explained_unit) : 0;
    for (size_t i = 0; run->needs.has_volatile && i < state->status_count; i++) {
        if (state->statuses[i].row->is_volatile && !state->statuses[i].ended) {
            reached |= reach_of(state, &state->statuses[i]);
        }
    }
    return reached;
}

static void check_conditions(engine *run) {
    for (size_t i = 0; run->needs.has_volatile && i < run->state->status_count; i++) {
        status *held = &run->state->statuses[i];
        if (held->row->condition != NULL && !held->ended) {
            context at;
            context_of_status(run, held, &at);
            held->active = evaluate_holds(run, &at, held->row->condition);
        }
    }
}

static void tell_stats(engine *run, const context *cause, unit *who, uint8_t views,
                       unsigned old_restrictions) {
    const fixed *old = run->old_stats[who->index];
    battle_member *event = tell_event(run, cause, BATTLE_EVENT_STATS, views);
    tell_who(run, BATTLE_KEY_TARGET, who);
    if (who->values[UNIT_HP] > who->stats[STAT_MAX_HP]) {
        who->values[UNIT_HP] = who->stats[STAT_MAX_HP];
        run->unsettled = true;
        tell_number(run, BATTLE_KEY_HP, who->values[UNIT_HP]);
    }

    battle_member *set = tell_set(run, BATTLE_KEY_UNITS, who->id);
    uint8_t audience = 0;
    if (who->restrictions != old_restrictions) {
        describe_restrictions(run, who);
        audience = ALL_VIEWS;
    }
    if (who->stats[STAT_MAX_HP] != old[STAT_MAX_HP]) {
        tell_number(run, BATTLE_KEY_MAX_HP, who->stats[STAT_MAX_HP]);
        audience = ALL_VIEWS;
    }

    battle_member *values = tell_object(run, BATTLE_KEY_VALUES);
    values->views = 0;
    for (size_t slot = STAT_MAX_HP + 1; slot < run->pack->stats.count; slot++) {
        const stat_row *row = run->pack->stats.at[slot];
        if (who->stats[slot] != old[slot]) {
            uint8_t seen = tell_views(run, thing_of_unit(who), row->visible);
            tell_under(run, &row->head, who->stats[slot])->views = seen;
            values->views |= seen;
        }
    }
    tell_end(run, values);
    tell_end(run, set);
    event->views &= audience | values->views;
    tell_event_end(run, event);
}

static void notice_changes(engine *run, const context *cause, const unit *who) {
    const fixed *old = run->old_stats[who->index];
    for (size_t slot = 0; slot < run->pack->stats.count; slot++) {
        if ((run->needs.stats >> slot & 1) == 0 || who->stats[slot] == old[slot]) {
            continue;
        }
        frame *change = trigger_event_notice(run, cause, ON_STAT_CHANGE);
        if (change != NULL) {
            change->raised.stat = run->pack->stats.at[slot];
            change->raised.amount = change->raised.dealt =
                engine_add(run, who->stats[slot], -old[slot]);
        }
    }
}

// Tells of a unit's new stats and restrictions, and lets what depends on them follow.
static void publish(engine *run, unit *who, unsigned old_restrictions) {
    size_t size = run->pack->stats.count * sizeof(fixed);
    if (who->views == 0 || (who->restrictions == old_restrictions &&
                            memcmp(who->stats, run->old_stats[who->index], size) == 0)) {
        return;
    }

    context cause;
    stack_cause(run, thing_of_unit(who), &cause);
    uint8_t views = tell_views_of(who);
    tell_stats(run, &cause, who, who->views & views, old_restrictions);
    tell_unit_views(run, &cause, who, views);
    notice_changes(run, &cause, who);
    cast_enforce(run, who);
}

static unit *take_unit(const battle *state, uint64_t *units) {
    unit *who = &state->units[__builtin_ctzll(*units)];
    *units &= *units - 1;
    return who;
}

static void set_restrictions(battle *state, unit *who, unsigned restrictions) {
    if (who->restrictions != restrictions) {
        who->restrictions = restrictions;
        lineup_update(state, who);
    }
}

void stats_derive(engine *run) {
    const battle *state = run->state;
    size_t size = run->pack->stats.count * sizeof(fixed);
    uint64_t existing =
        state->unit_count > 0 ? UINT64_MAX >> (BATTLE_UNITS_MAX - state->unit_count) : 0;
    uint64_t twice = volatile_units(run);
    uint64_t changed = (run->stale | twice) & existing;
    unsigned old_restrictions[BATTLE_UNITS_MAX];
    unsigned new_restrictions[BATTLE_UNITS_MAX];
    run->stale = 0;

    for (uint64_t left = changed; left != 0;) {
        unit *who = take_unit(state, &left);
        memcpy(run->old_stats[who->index], who->stats, size);
        old_restrictions[who->index] = who->restrictions;
        set_restrictions(run->state, who, compute(run, who, false, who->stats));
    }
    check_conditions(run);

    // The second pass writes aside, so that no unit reads what it has just given another.
    for (uint64_t left = twice; left != 0;) {
        unit *who = take_unit(state, &left);
        memcpy(run->new_stats[who->index], who->stats, size);
        new_restrictions[who->index] = compute(run, who, true, run->new_stats[who->index]);
    }
    for (uint64_t left = twice; left != 0;) {
        unit *who = take_unit(state, &left);
        memcpy(who->stats, run->new_stats[who->index], size);
        set_restrictions(run->state, who, new_restrictions[who->index]);
    }

    for (uint64_t left = changed; left != 0;) {
        unit *who = take_unit(state, &left);
        publish(run, who, old_restrictions[who->index]);
    }
}

// Ends the statuses whose `lasts_while` no longer holds. One that reads only its own status and
// who is alive is asked again only when that status, or the line-up, has changed.
static void end_lapsed(engine *run) {
    status_set touched = run->touched;
    run->touched = 0;
    status_set lapsing =
        run->state->index.lapsing & (run->needs.may_lapse ? EVERY_STATUS : touched);
    FOR_EACH_STATUS (i, run->state, lapsing) {
        status *held = &run->state->statuses[i];
        bool is_due = (touched & status_set_at(i)) != 0 || status_may_lapse(held);
        if (held->row->lasts_while == NULL || held->ended || !is_due) {
            continue;
        }
        context at;
        context_of_status(run, held, &at);
        if (!evaluate_holds(run, &at, held->row->lasts_while)) {
            context cause;
            stack_cause(run, held->holder, &cause);
            status_end(run, &cause, held, END_BROKEN);
        }
    }
}

void stats_converge(engine *run) {
    // Each further pass follows from a status ending or HP falling to a new maximum. The second
    // could go on for long, with a maximum that depends on HP.
    for (int passes = 0; run->unsettled && passes < SETTLE_PASSES_MAX; passes++) {
        run->unsettled = false;
        if (run->stale != 0 || run->needs.has_volatile) {
            stats_derive(run);
        }
        if ((run->needs.may_lapse || run->touched != 0) && passes + 1 < SETTLE_PASSES_MAX) {
            end_lapsed(run);
        } else if (passes + 1 == SETTLE_PASSES_MAX) {
            engine_limit(run, LIMIT_STATS);
        }
    }
}

// Outside a battle, only the modifiers that need none count.
static void add_lasting_modifiers(status_list passives, const stat_row *stat,
                                  const variable_reader *variables, modification *sum) {
    profile known = {.level = 1, .players = 1, .variables = variables};
    for (size_t i = 0; i < passives.count; i++) {
        const status_row *passive = passives.at[i];
        for (size_t j = 0; j < passive->modifiers.count; j++) {
            const modifier_row *row = passive->modifiers.at[j];
            if (row->stat == stat && row->condition == NULL && passive->condition == NULL &&
                passive->affects != AFFECTS_ENEMIES &&
                (row->value->flags & FORMULA_NEEDS_BATTLE) == 0) {
                modifiers_add(sum, row->kind, evaluate(&(reader){.profile = &known}, row->value));
            }
        }
    }
}

static fixed lasting_stat(const battle_pack *pack, const unit_row *row, const battle_build *build,
                          int owner_level, const variable_reader *variables, const stat_row *stat) {
    profile known = {.level = roster_level(build, owner_level),
                     .players = 1,
                     .variables = variables,
                     .build = build};
    modification sum = modifiers_begin(roster_base_stat(row, build, stat, &known));

    add_lasting_modifiers(row->passives, stat, variables, &sum);
    for (size_t i = 0; i < build->gear_count; i++) {
        const item_row *item = pack_find(pack, TABLE_ITEMS, build->gear[i].item);
        if (item != NULL) {
            add_lasting_modifiers(item->statuses, stat, variables, &sum);
        }
    }
    return pack_bound_stat(stat, fixed_saturate(modifiers_total(&sum)));
}

int64_t battle_build_max_hp(const battle_pack *pack, const battle_build *build, int owner_level,
                            const variable_reader *variables) {
    const unit_row *row = pack_find(pack, TABLE_UNITS, build->unit);
    if (row == NULL) {
        return 0;
    }
    fixed max_hp =
        lasting_stat(pack, row, build, owner_level, variables, pack->stats.at[STAT_MAX_HP]);
    return fixed_round(max_hp, FIXED_CEIL) / FIXED_ONE;
}

void battle_build_sheet(const battle_pack *pack, const battle_build *build, int owner_level,
                        const variable_reader *variables, battle_sheet *shown) {
    static_assert((int)PACK_STATS_MAX <= (int)BATTLE_SHEET_STATS_MAX, "a sheet holds every stat");
    const unit_row *row = pack_find(pack, TABLE_UNITS, build->unit);
    *shown = (battle_sheet){.level = roster_level(build, owner_level)};
    for (size_t i = 0; row != NULL && i < pack->stats.count; i++) {
        const stat_row *stat = pack->stats.at[i];
        if (stat->visible != VISIBLE_NONE || i == STAT_MAX_HP) {
            shown->stats[shown->stat_count++] = (battle_stat_value){
                stat->head.id, lasting_stat(pack, row, build, owner_level, variables, stat)};
        }
    }
}

bool battle_explain_stat(battle *state, int id, const char *stat, battle_workspace *work) {
    const unit *who = unit_by_id(state, id);
    const stat_row *row = pack_find(state->pack, TABLE_STATS, stat);
    if (who == NULL || row == NULL) {
        return false;
    }

    // The battle is settled, so deriving its stats again changes nothing.
    engine *run = engine_visit(work, state, 0);
    context at;
    context_of(run, thing_of_unit(who), &at);
    ENGINE_NOTE(run, &at, .kind = BATTLE_NOTE_MODIFIER, .detail = "base",
                .value = who->base[row->slot]);
    run->explained_unit = who;
    run->explained_stat = row;
    run->needs.has_volatile = true;
    run->stale = 0;
    stats_derive(run);
    run->explained_unit = NULL;
    ENGINE_NOTE(run, &at, .kind = BATTLE_NOTE_MODIFIER, .detail = "total",
                .value = who->stats[row->slot]);
    return true;
}
