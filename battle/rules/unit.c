// Units coming into a battle, falling, rising and leaving it.
#include "battle/rules/unit.h"
#include "battle/decision/order.h"
#include "battle/formula/evaluate.h"
#include "battle/formula/variables.h"
#include "battle/report/tell.h"
#include "battle/rules/cast.h"
#include "battle/rules/resource.h"
#include "battle/rules/roster.h"
#include "battle/rules/skills.h"
#include "battle/rules/stats.h"
#include "battle/rules/status.h"
#include "battle/rules/trigger_event.h"
#include "battle/state/paths.h"

enum {
    TIEBREAK_SIDES = 1 << 30,
};

static void forget_target(intent *plan, thing gone) {
    plan->target = plan->target == gone ? NOTHING : plan->target;
}

static void forget_cause(const battle *state, const unit *gone, thing *source, thing *skill) {
    if (*source == thing_of_unit(gone)) {
        *source = thing_make(THING_SIDE, gone->side);
    }
    if (thing_unit(state, *skill) == gone) {
        *skill = NOTHING;
    }
}

// What a cleared unit left behind passes to its side, so that the next in its place inherits none.
static void forget(battle *state, const unit *gone) {
    thing name = thing_of_unit(gone);
    state->actor = state->actor == name ? NOTHING : state->actor;
    forget_target(&state->plan, name);

    for (size_t i = 0; i < state->unit_count; i++) {
        unit *other = &state->units[i];
        other->summoner = other->summoner == name ? NOTHING : other->summoner;
        other->last_target = other->last_target == name ? NOTHING : other->last_target;
        forget_target(&other->chosen, name);
        forget_target(&other->queued, name);
        forget_target(&other->cast.intent, name);
    }
    for (size_t i = 0; i < state->status_count; i++) {
        forget_cause(state, gone, &state->statuses[i].source, &state->statuses[i].skill);
    }
    for (size_t i = 0; i < state->object_count; i++) {
        object *flying = &state->objects[i];
        forget_cause(state, gone, &flying->owner, &flying->skill);
        forget_cause(state, gone, &flying->source, &flying->skill);
        flying->target = flying->target == name ? NOTHING : flying->target;
        flying->struck &= ~unit_bit(gone);
    }
}

static unit *find_room(engine *run) {
    battle *state = run->state;
    if (state->unit_count < state->room.units) {
        lineup_put(state, &state->units[state->unit_count], state->unit_count);
        return &state->units[state->unit_count++];
    }
    for (size_t i = 0; i < state->unit_count; i++) {
        if (state->units[i].presence == UNIT_CLEARED) {
            forget(state, &state->units[i]);
            run->touched = EVERY_STATUS;
            return &state->units[i];
        }
    }
    return NULL;
}

static bool may_summon(const battle *state, int side) {
    size_t summons = (size_t)unit_set_count(state->line.summons);
    return summons < state->room.summons && formation_free_slot(state, side) != BENCH;
}

static void set_stats(engine *run, unit *who, const battle_build *build) {
    const battle_pack *pack = run->pack;
    setup_variables kept = variables_of_setup(run->state, who->seat, build);
    profile known = {.level = who->level,
                     .players = run->state->players,
                     .hearer = run,
                     .variables = &kept.reader,
                     .build = build};
    for (size_t slot = 0; slot < pack->stats.count; slot++) {
        who->base[slot] = roster_base_stat(who->row, build, pack->stats.at[slot], &known);
        who->stats[slot] = pack_bound_stat(pack->stats.at[slot], who->base[slot]);
    }
}

static void roll_stats(engine *run, unit *who, const battle_build *build) {
    battle_stat_value values[PACK_ROLLS_MAX + PACK_STATS_MAX];
    battle_build rolled = build != NULL ? *build : (battle_build){0};
    setup_variables kept = variables_of_setup(run->state, who->seat, build);
    profile known = {.level = who->level,
                     .players = run->state->players,
                     .hearer = run,
                     .variables = &kept.reader};
    size_t count = roster_roll(who->row->rolls, build, &known, values);
    for (size_t i = 0; i < rolled.stat_count && count < COUNT_OF(values); i++) {
        values[count++] = rolled.stats[i];
    }
    rolled.stats = values;
    rolled.stat_count = count;
    set_stats(run, who, &rolled);
}

static void set_numbers(engine *run, unit *who, const battle_build *build) {
    // What a player brings was rolled when they got it.
    bool is_brought = who->seat != BATTLE_NO_SEAT && !who->summoned;
    (who->row->rolls.count > 0 && !is_brought ? roll_stats : set_stats)(run, who, build);

    memset(who->values, 0, run->state->resources[SCOPE_UNIT].width * sizeof(fixed));
    memset(who->skill_values, 0,
           who->skill_count * run->state->resources[SCOPE_SKILL].width * sizeof(fixed));
    who->values[UNIT_HP] = build != NULL && build->hp > 0 ? fixed_of(build->hp) : FIXED_MAX;
}

static void add_passives(engine *run, const unit *who, const battle_build *build) {
    status_add_passives(run, who->row->passives, thing_of_unit(who));
    for (size_t i = 0; build != NULL && i < build->gear_count; i++) {
        const item_row *item = pack_find(run->pack, TABLE_ITEMS, build->gear[i].item);
        status_add_passives(run, item->statuses, thing_of_unit(who));
    }
}

int unit_level_of(engine *run, fixed level) {
    return (int)fixed_max(1, engine_cap(run, level / FIXED_ONE, PACK_LEVEL_MAX, LIMIT_NUMBER));
}

unit *unit_create(engine *run, const context *cause, const arrival *coming) {
    battle *state = run->state;
    unit *who = !coming->summoned || may_summon(state, coming->side) ? find_room(run) : NULL;
    if (who == NULL) {
        return NULL;
    }

    const battle_build *build = coming->build;
    const unit *summoner = coming->summoner != who ? coming->summoner : NULL;
    *who = (unit){
        .row = coming->row,
        .name = build != NULL && build->name != NULL ? build->name : coming->row->head.name,
        .id = ++state->last_unit,
        .level = coming->level,
        .index = (uint8_t)(who - state->units),
        .place = who->place,
        .side = (uint8_t)coming->side,
        .seat = (int8_t)coming->seat,
        .alive = true,
        .summoned = coming->summoned,
        .commanded = coming->commanded,
        .summoner = thing_of_unit(summoner),
        .summoner_id = summoner != NULL ? summoner->id : BATTLE_NO_UNIT,
        .statuses = who->statuses,
        .base = who->base,
        .stats = who->stats,
        .values = who->values,
        .skill_values = who->skill_values,
        .skills = who->skills,
        .skill_room = who->skill_room,
        .essential = coming->row->essential,
        .shows_intent = coming->row->shows_intent,
    };
    skills_learn(run, who, build);
    set_numbers(run, who, build);

    formation_place(run, cause, who, formation_free_slot(state, who->side));
    if (coming->position != NULL) {
        who->position = paths_landing(run, who, space_on_ground(state->stage, *coming->position));
    }
    who->tiebreak = state->stage->ties == TIES_RANDOM ? (int)engine_roll(run, TIEBREAK_SIDES) : 0;
    order_restart_gauge(run, who, FIXED_ONE);
    add_passives(run, who, build);
    run->stale |= unit_bit(who);
    return who;
}

void unit_disturb(engine *run) {
    run->stale |= run->needs.has_auras ? UINT64_MAX : 0;
    run->unsettled = true;
    run->touched = EVERY_STATUS;
    run->disturbed = true;
    run->has_vacancies = true;
    run->ranking.is_current = false;
}

static bool is_new(const unit *who) {
    return who->presence == UNIT_PRESENT && who->views == 0;
}

static void bound_hp(unit *who) {
    who->values[UNIT_HP] = fixed_min(who->values[UNIT_HP], who->stats[STAT_MAX_HP]);
}

// Modifiers may read the resources that newcomers have just been given.
static void derive_from_resources(engine *run) {
    stats_derive(run);
    for (size_t i = 0; i < run->state->unit_count; i++) {
        bound_hp(&run->state->units[i]);
    }
}

void unit_prepare(engine *run) {
    const battle *state = run->state;
    bool skills_have_values = run->state->resources[SCOPE_SKILL].count > SKILL_BUILT_INS;
    unit_disturb(run);
    stats_derive(run);

    for (size_t i = 0; i < state->unit_count; i++) {
        unit *who = unit_in_line(state, i);
        if (is_new(who)) {
            bound_hp(who);
            resource_initialize(run, SCOPE_UNIT, thing_of_unit(who));
            for (size_t j = 0; skills_have_values && j < who->skill_count; j++) {
                resource_initialize(run, SCOPE_SKILL, thing_of_skill(who, j, who->skills[j].row));
            }
        }
    }
    derive_from_resources(run);
}

void unit_wound(engine *run, const formula *starting_hp) {
    battle *state = run->state;
    for (size_t i = 0; i < state->unit_count; i++) {
        unit *who = &state->units[i];
        if (who->seat != BATTLE_NO_SEAT && variables_find_build(state, who)->hp == 0) {
            fixed hp = evaluate_for(run, thing_of_unit(who), starting_hp, 0);
            who->values[UNIT_HP] = fixed_clamp(hp, 0, who->stats[STAT_MAX_HP]);
            who->alive = hp > 0;
            lineup_update(state, who);
            run->stale |= unit_bit(who);
        }
    }
    unit_disturb(run);
    derive_from_resources(run);
}

void unit_notice(engine *run, const context *cause, const unit *who, trigger_event_kind kind) {
    context at;
    context_following(run, cause, thing_of_unit(who), &at);
    at.source = kind == ON_ENTER && who->summoner != NOTHING ? who->summoner : at.source;
    trigger_event_notice(run, &at, kind);
}

static void give_values(engine *run, const context *cause, row_map values) {
    context at = *cause;
    for (size_t i = 0; i < run->state->unit_count; i++) {
        unit *who = unit_in_line(run->state, i);
        at.target = thing_of_unit(who);
        for (size_t j = 0; is_new(who) && j < values.count; j++) {
            const resource_row *row = values.at[j].row;
            fixed value = evaluate_or(run, &at, values.at[j].value, 0);
            value = resource_is_hp(row) ? fixed_max(FIXED_ONE, value) : value;
            size_t place = resource_place(run->state, row);
            who->values[place] = resource_bound(run, row, at.target, value);
            resource_make_own(&run->state->resources[SCOPE_UNIT], who->values, place);
        }
    }
    derive_from_resources(run);
}

void unit_admit(engine *run, const context *cause, row_map values) {
    const battle *state = run->state;
    unit_prepare(run);
    if (values.count > 0) {
        give_values(run, cause, values);
    }

    uint64_t entered = 0;
    for (size_t i = 0; i < state->unit_count; i++) {
        unit *who = unit_in_line(state, i);
        if (is_new(who)) {
            entered |= unit_stands(who) ? unit_bit(who) : 0;
            tell_unit_views(run, cause, who, tell_views_of(who));
        }
    }

    // The stack runs the last push first.
    for (size_t i = state->unit_count; i-- > 0;) {
        if ((entered & unit_bit(unit_in_line(state, i))) != 0) {
            unit_notice(run, cause, unit_in_line(state, i), ON_ENTER);
        }
    }
    status_sweep(run, cause, SWEEP_PENDING);
}

void unit_stand_down(unit *who) {
    who->has_turn = false;
    who->extra_turns = 0;
    who->chosen = who->queued = (intent){0};
}

void unit_leave(engine *run, const context *cause, unit *who, unit_presence presence) {
    battle *state = run->state;
    tell_unit_views(run, cause, who, 0);
    for (size_t i = 0; i < state->status_count; i++) {
        status *held = &state->statuses[i];
        if (held->holder == thing_of_unit(who) && !held->ended) {
            held->ended = true;
            held->starting = false;
            run->needs.has_surplus = true;
        }
    }

    unit_stand_down(who);
    who->cast = (cast){0};
    who->presence = (uint8_t)presence;
    who->alive = false;
    who->slot = BENCH;
    lineup_update(state, who);
    lineup_sort(state);
    unit_disturb(run);
}

void unit_dismiss(engine *run, const context *cause, unit *who) {
    bool stood = unit_stands(who);
    unit_leave(run, cause, who, UNIT_FLED);
    if (stood) {
        unit_notice(run, cause, who, ON_LEAVE);
    }
}

bool unit_capture(engine *run, const context *cause, unit *who) {
    battle *state = run->state;
    int captor = thing_seat(state, cause->owner);
    if (captor == BATTLE_NO_SEAT || who->seat != BATTLE_NO_SEAT || who->summoned ||
        who->transformed || !roster_is_ownable(who->row) || !state->room.catches) {
        return false;
    }
    if (state->catch_count == BATTLE_CATCHES_MAX) {
        engine_limit(run, LIMIT_UNITS);
        return false;
    }

    caught *kept = &state->catches[state->catch_count++];
    *kept = (caught){.row = who->row, .level = who->level, .seat = captor};
    for (size_t i = 0; i < who->row->rolls.count; i++) {
        kept->rolls[i] = who->base[((const stat_row *)who->row->rolls.at[i].row)->slot];
    }

    battle_member *event = tell_event_on(run, cause, BATTLE_EVENT_CAPTURE);
    tell_integer(run, BATTLE_KEY_SEAT, captor);
    tell_event_end(run, event);
    unit_dismiss(run, cause, who);
    return true;
}

void unit_flee(engine *run, const context *cause, unit *who) {
    battle *state = run->state;
    if (who->seat == BATTLE_NO_SEAT || who->summoned) {
        unit_dismiss(run, cause, who);
        return;
    }

    state->seats[who->seat].fled = true;
    battle_member *event = tell_event(run, cause, BATTLE_EVENT_FLEE, ALL_VIEWS);
    tell_integer(run, BATTLE_KEY_SEAT, who->seat);
    battle_member *set = tell_set(run, BATTLE_KEY_SEATS, who->seat);
    tell_flag(run, BATTLE_KEY_FLED, true);
    tell_end(run, set);
    tell_event_end(run, event);

    for (size_t i = 0; i < state->unit_count; i++) {
        if (state->units[i].seat == who->seat && state->units[i].presence == UNIT_PRESENT) {
            unit_dismiss(run, cause, &state->units[i]);
        }
    }
}

static void set_alive(engine *run, const context *cause, unit *who, bool alive) {
    who->alive = alive;
    lineup_update(run->state, who);
    unit_disturb(run);

    battle_member *event =
        tell_event_on(run, cause, alive ? BATTLE_EVENT_REVIVE : BATTLE_EVENT_DEATH);
    if (alive) {
        tell_number(run, BATTLE_KEY_HP, who->values[UNIT_HP]);
    }
    battle_member *set = tell_set(run, BATTLE_KEY_UNITS, who->id);
    tell_flag(run, BATTLE_KEY_ALIVE, alive);
    tell_end(run, set);
    tell_event_end(run, event);
}

bool unit_die(engine *run, const context *cause, unit *who) {
    // A `before` trigger may have healed it.
    if (who->values[UNIT_HP] > 0) {
        return false;
    }
    set_alive(run, cause, who, false);
    unit_stand_down(who);
    cast_interrupt(run, cause, who);

    for (size_t i = 0; i < run->state->status_count; i++) {
        status *held = &run->state->statuses[i];
        if (held->holder == thing_of_unit(who) && !held->passive && !held->row->keep_on_death) {
            status_end(run, cause, held, END_DEATH);
        }
    }
    return true;
}

bool unit_revive(engine *run, const context *cause, unit *who, fixed hp) {
    if (who->presence != UNIT_PRESENT) {
        return false;
    }
    who->values[UNIT_HP] = fixed_clamp(hp, FIXED_ONE, who->stats[STAT_MAX_HP]);
    set_alive(run, cause, who, true);
    point landing = paths_landing(run, who, who->position); // Another may have taken its square.
    if (!space_is_same(landing, who->position)) {
        who->position = landing;
        tell_place(run, cause, who);
    }
    order_restart_gauge(run, who, FIXED_ONE);
    return true;
}

void unit_clear_summons(engine *run) {
    const unit_line *line = &run->state->line;
    for (size_t i = 0; (line->summons & ~line->alive) != 0; i++) {
        unit *who = &run->state->units[i];
        if (who->summoned && !who->alive && who->presence != UNIT_CLEARED) {
            unit_leave(run, NULL, who, UNIT_CLEARED);
        }
    }
}
