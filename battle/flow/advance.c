// Advancing a battle with commands, and the plain questions that can be asked of one.
#include "battle/decision/command.h"
#include "battle/flow/schedule.h"
#include "battle/report/tell.h"
#include "battle/rules/choice.h"

static bool take_commands(engine *run, const battle_command *commands, size_t count, failure *why) {
    battle *state = run->state;
    uint64_t silent = state->deciders;
    bool surrenders = false;
    intent plans[BATTLE_UNITS_MAX][2];
    uint64_t queued = 0;

    // All are judged against the battle as its players saw it, before any takes effect.
    for (size_t i = 0; i < count; i++) {
        intent plan;
        failure cause;
        if (command_judge(run, &commands[i], &plan, &cause) != BATTLE_LEGAL) {
            return failure_set(why, "a command is illegal: %s", cause.message);
        }

        const unit *who = unit_by_id(state, commands[i].unit);
        if (commands[i].kind == BATTLE_COMMAND_CHOICE) {
            plans[who->index][0] = plan;
            silent &= ~unit_bit(who);
        } else if (commands[i].kind == BATTLE_COMMAND_QUEUED) {
            plans[who->index][1] = plan;
            queued |= unit_bit(who);
        }
        surrenders = surrenders || commands[i].kind == BATTLE_COMMAND_SURRENDER;
    }
    if (silent != 0 && !surrenders) {
        return failure_set(why, "unit %d has no command", state->units[__builtin_ctzll(silent)].id);
    }

    bool is_for_round = state->asked == NULL && state->phase == PHASE_ROUND_CHOICE;
    for (uint64_t left = state->deciders & ~silent; left != 0; left &= left - 1) {
        int index = __builtin_ctzll(left);
        *(is_for_round ? &state->units[index].chosen : &run->answer) = plans[index][0];
    }
    for (uint64_t left = queued; left != 0; left &= left - 1) {
        int index = __builtin_ctzll(left);
        state->units[index].queued = plans[index][1];
        state->has_interjections = true;
    }
    return true;
}

static void withdraw(engine *run, int seat_index) {
    battle *state = run->state;
    for (size_t i = 0; i < state->unit_count; i++) {
        if (state->units[i].seat == seat_index) {
            state->units[i].queued = (intent){0};
        }
    }

    seat *owner = &state->seats[seat_index];
    bool had_items = false;
    for (size_t i = 0; i < owner->bag_count; i++) {
        had_items = had_items || owner->bag[i].count > 0;
        owner->bag[i].count = 0;
    }
    if (had_items) {
        tell_bag(run, NULL, seat_index, NULL);
        run->unsettled = true;
    }
}

static void apply_seat_commands(engine *run, const battle_command *commands, size_t count) {
    battle *state = run->state;
    for (size_t i = 0; i < state->seat_count; i++) {
        state->seats[i].absence = 0;
    }

    bool surrenders[BATTLE_SIDES] = {false};
    for (const battle_command *command = commands; count-- > 0; command++) {
        if (command->kind == BATTLE_COMMAND_WITHDRAW) {
            withdraw(run, unit_by_id(state, command->unit)->seat);
        } else if (command->kind == BATTLE_COMMAND_SURRENDER) {
            surrenders[unit_by_id(state, command->unit)->side] = true;
        } else if (command->kind == BATTLE_COMMAND_PARTICIPATION) {
            state->seats[unit_by_id(state, command->unit)->seat].absence =
                FIXED_ONE - command->target;
        }
    }
    if (surrenders[0] || surrenders[1]) {
        engine_decide(run, surrenders[0] ? 0 : 1,
                      surrenders[0] && surrenders[1] ? BATTLE_DRAW : BATTLE_DEFEAT,
                      ENDING_SURRENDER);
    }
}

// Goes on from where the battle stopped to ask.
static void resume(engine *run, battle_commands given) {
    battle *state = run->state;
    const effect_row *asked = state->asked;
    state->asked = NULL;
    state->deciders = 0;
    if (asked == NULL) {
        state->plan = state->phase == PHASE_TURN_CHOICE ? run->answer : state->plan;
        schedule_answered(run);
    } else if (state->ending != ENDING_SURRENDER) {
        choice_resume(run, asked, given);
    }
}

battle_progress battle_advance(battle *state, const battle_command *commands, size_t count,
                               battle_workspace *work, failure *why) {
    engine *run = engine_begin(work, state);
    if (state->phase == PHASE_ENDED) {
        failure_set(why, "the battle is over");
        return BATTLE_FAULT;
    }
    if (!take_commands(run, commands, count, why)) {
        return BATTLE_FAULT;
    }

    state->steps++;
    run->unsettled = state->phase == PHASE_OPENING;
    apply_seat_commands(run, commands, count);
    resume(run, (battle_commands){commands, count});
    schedule_run(run);
    engine_finish(run);

    if (run->fault != NULL) {
        failure_set(why, "%s", run->fault);
        return BATTLE_FAULT;
    }
    return state->phase == PHASE_ENDED ? BATTLE_ENDED : BATTLE_DECIDING;
}

void battle_get_decision(const battle *state, battle_decision *decision) {
    unit_set deciders = 0;
    for (uint64_t left = state->deciders; left != 0; left &= left - 1) {
        deciders |= unit_set_of(&state->units[__builtin_ctzll(left)]);
    }

    size_t count = 0;
    while (deciders != 0) {
        const unit *who = unit_set_take(state, &deciders);
        decision->deciders[count++] = (battle_decider){who->id, who->seat};
    }
    decision->count = count;
    decision->mid_resolution = state->asked != NULL;
}

int battle_round(const battle *state) {
    return state->round;
}

const battle_pack *battle_get_pack(const battle *state) {
    return state->pack;
}

int battle_seat_lead(const battle *state, int seat_index) {
    return state->seats[seat_index].lead;
}

bool battle_seat_alive(const battle *state, int seat_index) {
    for (size_t i = 0; i < state->unit_count; i++) {
        const unit *who = &state->units[i];
        if (who->seat == seat_index && who->commanded && who->alive) {
            return true;
        }
    }
    return false;
}

void battle_unit_hp(const battle *state, int unit_id, int64_t *hp, int64_t *max_hp) {
    const unit *who = unit_by_id(state, unit_id);
    *hp = who != NULL ? fixed_round(who->values[UNIT_HP], FIXED_CEIL) / FIXED_ONE : 0;
    *max_hp = who != NULL ? fixed_round(who->stats[STAT_MAX_HP], FIXED_CEIL) / FIXED_ONE : 0;
}
