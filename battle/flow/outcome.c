// How a battle ends: waves, victory and defeat, and what the winners get.
#include "battle/flow/schedule.h"
#include "battle/formula/variables.h"
#include "battle/report/tell.h"
#include "battle/rules/drops.h"
#include "battle/rules/trigger_event.h"
#include "battle/rules/unit.h"
#include "battle/state/status_index.h"

const char *const battle_outcome_names[] = {[BATTLE_VICTORY] = "victory",
                                            [BATTLE_DEFEAT] = "defeat",
                                            [BATTLE_DRAW] = "draw",
                                            [BATTLE_FLED] = "fled"};

static const char *const ending_names[] = {
    [ENDING_DEFEATED] = "defeated",   [ENDING_CONDITION] = "condition", [ENDING_EFFECT] = "effect",
    [ENDING_ROUND_CAP] = "round_cap", [ENDING_SURRENDER] = "surrender",
};

void outcome_create_wave(engine *run) {
    const battle *state = run->state;
    const wave_row *wave = state->stage->waves.at[state->wave - 1];
    setup_variables kept = variables_of_setup(state, BATTLE_NO_SEAT, NULL);
    profile known = {
        .level = state->level, .players = state->players, .hearer = run, .variables = &kept.reader};
    fixed level =
        wave->level != NULL ? evaluate(&(reader){.profile = &known}, wave->level) : FIXED_ONE;

    arrival monster = {.side = 1, .seat = BATTLE_NO_SEAT, .level = unit_level_of(run, level)};
    for (size_t i = 0; i < wave->units.count; i++) {
        monster.row = wave->units.at[i];
        if (unit_create(run, NULL, &monster) == NULL) {
            engine_limit(run, LIMIT_UNITS);
        }
    }
}

static void start_next_wave(engine *run) {
    battle *state = run->state;
    for (size_t i = 0; i < state->unit_count; i++) {
        if (state->units[i].side == 1 && state->units[i].presence != UNIT_CLEARED) {
            unit_leave(run, NULL, &state->units[i], UNIT_CLEARED);
        }
    }
    status_index_compact(state);
    tell_count(run, BATTLE_EVENT_WAVE, BATTLE_KEY_WAVE, ++state->wave);

    context at;
    context_of(run, NOTHING, &at);
    outcome_create_wave(run);
    trigger_event_notice(run, &at, ON_WAVE_START);
    unit_admit(run, &at, (row_map){0});
}

static bool is_beaten(const battle *state, int side) {
    return (state->line.sides[side] & state->line.alive & state->line.essential) == 0;
}

static bool is_met(engine *run, const formula *condition) {
    if (condition == NULL) {
        return false;
    }
    context at;
    context_of(run, NOTHING, &at);
    return evaluate_holds(run, &at, condition);
}

bool outcome_judge(engine *run) {
    battle *state = run->state;
    bool has_fallen = false;
    bool has_cleared = false;
    if (run->disturbed) {
        unit_clear_summons(run);
        if (run->needs.has_surplus) {
            status_index_compact(state);
        }
        if (run->unsettled) {
            return true;
        }
        run->disturbed = false;
        has_fallen = is_beaten(state, 0);
        has_cleared = is_beaten(state, 1);
    }

    bool has_routed = has_cleared && state->wave >= state->wave_count;
    bool has_won = has_routed || is_met(run, state->stage->victory);
    bool has_lost = has_fallen || is_met(run, state->stage->defeat);
    if (has_won || has_lost) {
        battle_outcome outcome = has_won ? BATTLE_VICTORY : BATTLE_DEFEAT;
        engine_decide(run, 0, has_won && has_lost ? state->stage->both_fall : outcome,
                      has_fallen || has_routed ? ENDING_DEFEATED : ENDING_CONDITION);
    } else if (outcome_is_exhausted(state)) {
        engine_limit(run, LIMIT_BUDGET);
        engine_decide(run, 0, state->stage->at_cap, ENDING_ROUND_CAP);
    }

    if (has_cleared && state->ending == ENDING_NONE) {
        start_next_wave(run);
        return true;
    }
    return false;
}

static void give(engine *run, const context *at, const char *asset, const formula *count) {
    const stage_row *stage = run->state->stage;
    int64_t *rewards = run->state->seats[thing_index(at->owner)].rewards;
    int64_t given = fixed_max(0, evaluate_or(run, at, count, FIXED_ONE)) / FIXED_ONE;
    int64_t most =
        battle_pack_gives_instance(run->pack, asset) ? BATTLE_GIVEN_INSTANCES_MAX : REWARD_MAX;
    for (size_t i = 0; i < stage->assets.count; i++) {
        if (strcmp(stage->assets.at[i], asset) == 0) {
            rewards[i] = engine_cap(run, rewards[i] + given, most, LIMIT_NUMBER);
        }
    }
}

static int64_t roll_for_drop(drop_roller *roller, int64_t sides) {
    return engine_roll(roller->with->run, sides);
}

static void take_drop(drop_roller *roller, const drop_row *drop) {
    if (drop->asset != NULL) {
        give(roller->with->run, roller->with->at, drop->asset, drop->count);
    }
}

static void roll_rewards(engine *run, size_t seat_index) {
    const stage_row *stage = run->state->stage;
    context at;
    context_of(run, thing_make(THING_SEAT, seat_index), &at);
    for (size_t i = 0; i < stage->rewards.count; i++) {
        give(run, &at, stage->rewards.at[i].key, stage->rewards.at[i].value);
    }

    drop_roller roller = {&(reader){.run = run, .at = &at}, roll_for_drop, take_drop};
    for (size_t i = 0; i < stage->drops.count; i++) {
        drops_roll(&roller, stage->drops.at[i]);
    }
}

void outcome_conclude(engine *run) {
    const battle *state = run->state;
    for (size_t i = 0; i < state->seat_count; i++) {
        if (battle_seat_outcome(state, (int)i) == BATTLE_VICTORY) {
            roll_rewards(run, i);
        }
    }

    tell_forecast(run);
    battle_member *event = tell_event(run, NULL, BATTLE_EVENT_END, ALL_VIEWS);
    if (state->winner != NO_SIDE) {
        tell_integer(run, BATTLE_KEY_WINNER, state->winner);
    }
    tell_name(run, BATTLE_KEY_REASON, ending_names[state->ending]);
    battle_member *set = tell_object(run, BATTLE_KEY_SET);
    tell_flag(run, BATTLE_KEY_ENDED, true);
    tell_end(run, set);
    tell_event_end(run, event);
}

battle_outcome battle_seat_outcome(const battle *state, int seat_index) {
    const seat *owner = &state->seats[seat_index];
    if (owner->fled || state->winner == NO_SIDE) {
        return owner->fled ? BATTLE_FLED : BATTLE_DRAW;
    }
    return state->winner == owner->setup->side ? BATTLE_VICTORY : BATTLE_DEFEAT;
}

void battle_seat_spoils(const battle *state, int seat_index, battle_spoils *spoils) {
    const seat *owner = &state->seats[seat_index];
    spoils->reward_count = 0;
    spoils->used_count = 0;
    for (size_t i = 0; i < state->stage->assets.count && spoils->reward_count < BATTLE_AMOUNTS_MAX;
         i++) {
        if (owner->rewards[i] > 0) {
            spoils->rewards[spoils->reward_count++] =
                (battle_amount){state->stage->assets.at[i], owner->rewards[i]};
        }
    }
    for (size_t i = 0; i < owner->bag_count; i++) {
        if (owner->bag[i].used > 0) {
            spoils->used[spoils->used_count++] =
                (battle_amount){owner->bag[i].item->head.id, owner->bag[i].used};
        }
    }
}
