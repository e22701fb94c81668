// The driver: one loop through named phases, which all three modes share. A phase's step pushes
// work on the stack and names the next phase; effects never call back into it.
#include "battle/flow/schedule.h"
#include "battle/decision/command.h"
#include "battle/decision/legal.h"
#include "battle/decision/order.h"
#include "battle/formula/evaluate.h"
#include "battle/report/tell.h"
#include "battle/rules/cast.h"
#include "battle/rules/chain.h"
#include "battle/rules/resource.h"
#include "battle/rules/stats.h"
#include "battle/rules/status.h"
#include "battle/rules/trigger_event.h"
#include "battle/rules/unit.h"

#define TO(next) (1U << PHASE_##next)

typedef struct phase_rule {
    const char *name;
    void (*step)(engine *run);
    unsigned leads_to; // Beside the end, to which every phase leads.
} phase_rule;

static void enter(engine *run, phase next);

static unit *actor_of(const engine *run) {
    return thing_as_unit(run->state, run->state->actor);
}

// Most turns tick nothing. But a restless status could stop for a choice above the sweep's frame,
// and the hashes in stored journals cover that.
static inline bool needs_sweep(const engine *run, thing owner, sweep_kind kind) {
    return status_is_swept(run, kind) &&
           (kind == SWEEP_PENDING || stats_are_restless(run) ||
            status_set_swept(run->state, kind, thing_as_unit(run->state, owner)) != 0);
}

// Statuses tick before the triggers of a start, and after those of an end. The stack runs the last
// push first.
static inline void mark_start(engine *run, thing owner, trigger_event_kind kind, sweep_kind sweep) {
    if (trigger_event_is_noticed(run, kind) || needs_sweep(run, owner, sweep)) {
        context at;
        context_of(run, owner, &at);
        trigger_event_notice(run, &at, kind);
        status_sweep(run, &at, sweep);
    }
}

static inline void mark_end(engine *run, thing owner, trigger_event_kind kind, sweep_kind sweep) {
    if (trigger_event_is_noticed(run, kind) || needs_sweep(run, owner, sweep)) {
        context at;
        context_of(run, owner, &at);
        status_sweep(run, &at, sweep);
        trigger_event_notice(run, &at, kind);
    }
}

static void open_battle(engine *run) {
    context at;
    context_of(run, NOTHING, &at);
    trigger_event_notice(run, &at, ON_WAVE_START);
    mark_start(run, NOTHING, ON_BATTLE_START, SWEEP_PENDING);
    enter(run, PHASE_ROUND_START);
}

static void start_round(engine *run) {
    battle *state = run->state;
    if (state->round_stopped) {
        if (state->round >= state->stage->round_cap) {
            engine_decide(run, 0, state->stage->at_cap, ENDING_ROUND_CAP);
            return;
        }
        state->round_stopped = false;
        state->round_steps = 0;
        state->round_ends_at = fixed_add(state->time, state->stage->round_time);
        tell_count(run, BATTLE_EVENT_ROUND, BATTLE_KEY_ROUND, ++state->round);
    }

    mark_start(run, NOTHING, ON_ROUND_START, SWEEP_ROUND_START);
    enter(run, state->stage->mode == MODE_ROUNDS ? PHASE_ROUND_CHOICE : PHASE_ROUND_ORDER);
}

static bool cuts_in(const battle *state, const intent *plan) {
    return plan->skill != NOTHING && thing_skill_row(state, plan->skill)->out_of_turn;
}

// Takes a unit's queued command as its choice; or, if it has a choice to make, asks for one.
static void ask(engine *run, unit *who, intent *choice) {
    if (intent_is_imposed(choice)) {
        return;
    }
    *choice = (intent){0};
    if (who->queued.skill != NOTHING && !cuts_in(run->state, &who->queued)) {
        offer use = offer_of_plan(run->state, &who->queued);
        if (use.row != NULL && command_is_ready(run, &who->queued) &&
            spending_clash(run, &use) == NULL) {
            *choice = who->queued;
        }
        who->queued = (intent){0};
    }
    if (choice->skill == NOTHING && legal_idleness(run, who, NULL) == NULL) {
        run->state->deciders |= unit_bit(who);
    }
}

// Has those who show their intent choose, unless they have. The turn that is under way is chosen
// by then, and the actor's next is not until that is over.
static void choose_ahead(engine *run) {
    battle *state = run->state;
    for (unit_set left = state->line.standing; left != 0;) {
        unit *who = unit_set_take(state, &left);
        if (unit_shows_intent(who) && who->chosen.skill == NOTHING &&
            state->actor != thing_of_unit(who)) {
            who->chosen = ai_choose(run, who, NULL, BATTLE_BY_AI);
        }
    }
}

// A command that has been shown, or that an effect has given, is not chosen again.
static bool keeps_to(const unit *who, const intent *plan) {
    return (unit_shows_intent(who) && plan->skill != NOTHING) || intent_is_imposed(plan);
}

// A round waits here even if nobody has a choice, so that each round is a result of its own.
static void ask_everyone(engine *run) {
    if (formation_fill_from_bench(run)) {
        return;
    }
    if (run->pack->has_intents) {
        choose_ahead(run);
    }
    for (size_t i = 0; i < run->state->unit_count; i++) {
        unit *who = &run->state->units[i];
        if (unit_stands(who) && unit_obeys(who)) {
            ask(run, who, &who->chosen);
        }
    }
    run->stopped = true;
}

static inline fixed evaluate_for_plan(engine *run, const intent *plan, const formula *node,
                                      fixed fallback) {
    if (node == NULL || node->op == OP_CONSTANT) {
        return node != NULL ? node->value : fallback;
    }
    context at;
    context_of_skill(run, plan->skill, &at);
    at.target = at.aim = plan->target != NOTHING ? plan->target : at.owner;
    at.point = plan->point;
    return evaluate_or(run, &at, node, fallback);
}

static void order_round(engine *run) {
    battle *state = run->state;
    if (formation_fill_from_bench(run)) {
        return;
    }

    for (size_t i = 0; state->stage->mode != MODE_TIMELINE && i < state->unit_count; i++) {
        unit *who = unit_in_line(state, i);
        who->has_turn = unit_stands(who);
        if (who->has_turn && state->stage->mode == MODE_ROUNDS) {
            if (!unit_obeys(who) && !keeps_to(who, &who->chosen)) {
                who->chosen = ai_choose(run, who, NULL, BATTLE_BY_AI);
            }
            const skill_row *row = thing_skill_row(state, who->chosen.skill);
            who->priority =
                row != NULL ? evaluate_for_plan(run, &who->chosen, row->priority, 0) : 0;
        }
    }
    order_rank(run);
    enter(run, PHASE_BETWEEN_TURNS);
}

static void begin_turn(engine *run, unit *who, bool is_extra) {
    battle *state = run->state;
    bool has_chosen = state->stage->mode == MODE_ROUNDS && !is_extra;
    state->actor = thing_of_unit(who);
    state->extra_turn = is_extra;
    state->last_turn++;
    who->turns++;
    if (is_extra) {
        who->extra_turns--;
    } else {
        state->last_turn_at = state->time;
        state->plan = who->chosen;
        who->chosen = (intent){0};
        who->has_turn = false;
    }

    if (!has_chosen) {
        battle_member *event = tell_event(run, NULL, BATTLE_EVENT_TURN, who->views);
        tell_integer(run, BATTLE_KEY_UNIT, who->id);
        tell_flag(run, BATTLE_KEY_EXTRA, is_extra);
        tell_event_end(run, event);
    }

    // The turn is lost unless its event comes to pass.
    state->turn_lost = trigger_event_is_heard(run, ON_TURN_START, WHEN_BEFORE);
    if (state->turn_lost) {
        context at;
        context_of(run, state->actor, &at);
        trigger_event_raise(run, &at, ON_TURN_START, NO_CELL);
        status_sweep(run, &at, SWEEP_TURN_START);
    } else {
        mark_start(run, state->actor, ON_TURN_START, SWEEP_TURN_START);
    }
    enter(run, has_chosen ? PHASE_TURN_ACTION : PHASE_TURN_CHOICE);
}

static void carry_out(engine *run, unit *who, const offer *use, const intent *plan) {
    who->last_skill = plan->skill;
    who->last_target = plan->target;
    cast_start(run, NULL, use, plan, true);
}

// Starts what comes before any turn: a queued skill that cuts in, or else an extra turn.
static bool interject(engine *run) {
    const battle *state = run->state;
    unit *with_extra = NULL;
    bool is_any_queued = false;
    for (size_t i = 0; i < state->unit_count; i++) {
        unit *who = unit_in_line(state, i);
        is_any_queued = is_any_queued || cuts_in(state, &who->queued);
        if (cuts_in(state, &who->queued) && unit_stands(who) && unit_obeys(who) &&
            command_is_ready(run, &who->queued)) {
            intent plan = who->queued;
            who->queued = (intent){0};
            offer use = offer_of_plan(state, &plan);
            if (legal_retarget(run, &use, &plan)) {
                carry_out(run, who, &use, &plan);
            }
            return true;
        }
        with_extra = with_extra == NULL && who->extra_turns > 0 ? who : with_extra;
    }

    run->state->has_interjections = is_any_queued || with_extra != NULL;
    if (with_extra != NULL) {
        begin_turn(run, with_extra, true);
    }
    return with_extra != NULL;
}

static void go_to_next_turn(engine *run) {
    battle *state = run->state;
    state->actor = NOTHING;
    state->free_actions = 0;
    if (run->has_vacancies && formation_fill_from_bench(run)) {
        return;
    }

    if (state->round_steps++ < ROUND_STEPS_MAX) {
        if (run->state->has_interjections && interject(run)) {
            return;
        }
        fixed turn_at = 0;
        unit *who = order_next(run, &turn_at);
        if (timers_are_running(run) &&
            timers_fire_next(run, fixed_min(turn_at, state->round_ends_at))) {
            return;
        }
        if (who != NULL && turn_at <= state->round_ends_at) {
            if (turn_at > state->time) {
                timers_pass_time(run, turn_at);
            }
            begin_turn(run, who, false);
            return;
        }
    } else {
        tell_limit(run, NULL, LIMIT_TURNS);
    }
    timers_pass_time(run, state->round_ends_at);
    enter(run, PHASE_ROUND_END);
}

static void choose_for_turn(engine *run) {
    battle *state = run->state;
    unit *who = actor_of(run);
    if (run->pack->has_intents && state->stage->mode != MODE_ROUNDS) {
        choose_ahead(run);
    }
    if (!unit_stands(who) || state->turn_lost) {
        state->plan = (intent){0};
    } else if (unit_obeys(who)) {
        ask(run, who, &state->plan);
    } else if (!keeps_to(who, &state->plan)) {
        state->plan = ai_choose(run, who, NULL, BATTLE_BY_AI);
    }

    run->stopped = state->deciders != 0;
    if (!run->stopped) {
        enter(run, PHASE_TURN_ACTION);
    }
}

// Why the unit does nothing with its turn, or NULL once the plan is fit to carry out.
static const char *prepare(engine *run, const unit *who, intent *plan, offer *use) {
    if (run->state->turn_lost) {
        return "cancelled";
    }
    if (!unit_obeys(who) && plan->by != BATTLE_BY_AI && !intent_is_imposed(plan)) {
        *plan = ai_choose(run, who, NULL, BATTLE_BY_AI);
    }
    if (plan->skill == NOTHING) {
        const char *idleness = legal_idleness(run, who, NULL);
        return idleness != NULL ? idleness : "no_command";
    }

    *use = offer_of_plan(run->state, plan);
    const char *obstacle = skills_is_out_of_reach(run->state, use->skill)
                               ? "condition"
                               : legal_turn_obstacle(run, use);
    return obstacle != NULL || legal_retarget(run, use, plan) ? obstacle : "no_target";
}

static void act(engine *run) {
    battle *state = run->state;
    unit *who = actor_of(run);
    intent plan = state->plan;
    state->plan = (intent){0};
    if (!unit_stands(who)) {
        enter(run, PHASE_TURN_END);
        return;
    }

    offer use = {0};
    const char *obstacle = prepare(run, who, &plan, &use);
    const skill_row *row = obstacle == NULL ? use.row : NULL;
    bool is_free = row != NULL && legal_is_free(state, row);
    state->free_actions += is_free;
    if (!is_free && row != NULL && legal_is_meant_free(state, row)) {
        engine_limit(run, LIMIT_FREE_ACTIONS);
    }

    // The gauge restarts first, so that a skill can advance its own user.
    if (!is_free && !state->extra_turn && state->stage->mode == MODE_TIMELINE) {
        order_restart_gauge(
            run, who, evaluate_for_plan(run, &plan, row != NULL ? row->wait : NULL, FIXED_ONE));
    }
    if (row != NULL) {
        carry_out(run, who, &use, &plan);
    } else {
        tell_skip(run, who, use.row, obstacle);
    }
    enter(run, is_free ? PHASE_TURN_CHOICE : PHASE_TURN_END);
}

static void end_turn(engine *run) {
    unit *who = actor_of(run);
    if (who != NULL) {
        cost_end_turn(run, who);
        mark_end(run, run->state->actor, ON_TURN_END, SWEEP_TURN_END);
    }
    enter(run, PHASE_BETWEEN_TURNS);
}

static void end_round(engine *run) {
    run->state->round_stopped = true;
    mark_end(run, NOTHING, ON_ROUND_END, SWEEP_ROUND_END);
    enter(run, PHASE_ROUND_START);
}

static const phase_rule phase_rules[PHASES] = {
    [PHASE_OPENING] = {"opening", open_battle, TO(ROUND_START)},
    [PHASE_ROUND_START] = {"round_start", start_round, TO(ROUND_CHOICE) | TO(ROUND_ORDER)},
    [PHASE_ROUND_CHOICE] = {"round_choice", ask_everyone, TO(ROUND_ORDER)},
    [PHASE_ROUND_ORDER] = {"round_order", order_round, TO(BETWEEN_TURNS)},
    [PHASE_BETWEEN_TURNS] = {"between_turns", go_to_next_turn,
                             TO(TURN_CHOICE) | TO(TURN_ACTION) | TO(ROUND_END)},
    [PHASE_TURN_CHOICE] = {"turn_choice", choose_for_turn, TO(TURN_ACTION)},
    [PHASE_TURN_ACTION] = {"turn_action", act, TO(TURN_CHOICE) | TO(TURN_END)},
    [PHASE_TURN_END] = {"turn_end", end_turn, TO(BETWEEN_TURNS)},
    [PHASE_ROUND_END] = {"round_end", end_round, TO(ROUND_START)},
    [PHASE_ENDED] = {"ended", NULL, 0},
};

static inline void enter(engine *run, phase next) {
    if (((phase_rules[run->state->phase].leads_to | TO(ENDED)) >> next & 1) == 0) {
        run->fault = "the scheduler took a transition that is not legal";
    }
    run->state->phase = next;
    ENGINE_NOTE(run, NULL, .kind = BATTLE_NOTE_PHASE, .detail = phase_rules[next].name);
}

static bool is_asking(const battle *state) {
    return state->phase == PHASE_ROUND_CHOICE || state->phase == PHASE_TURN_CHOICE;
}

void schedule_answered(engine *run) {
    if (is_asking(run->state)) {
        enter(run, run->state->phase == PHASE_ROUND_CHOICE ? PHASE_ROUND_ORDER : PHASE_TURN_ACTION);
    }
}

// Runs what is on the stack, and says whether the battle can go on without a decision.
static inline bool resolve(engine *run) {
    if (run->frame_count > 0 || run->unsettled || run->limits != 0) {
        chain_run(run);
    }
    return !run->stopped && run->fault == NULL;
}

void schedule_run(engine *run) {
    battle *state = run->state;
    while (resolve(run)) {
        assert(run->frame_count == 0); // Phases move on only between chains.
        run->chain = (chain){.first_member = run->next_member, .first_work = run->work};
        if (outcome_is_in_doubt(run) && outcome_judge(run)) {
            continue;
        }
        if (state->ending != ENDING_NONE) {
            outcome_conclude(run);
            enter(run, PHASE_ENDED);
            return;
        }

        // A long advance stops early with a decision that asks nobody.
        if ((run->next_member > run->members + ADVANCE_MEMBERS_MAX ||
             run->work > ADVANCE_WORK_MAX) &&
            !is_asking(state)) {
            break;
        }
        run->work++;
        phase_rules[state->phase].step(run);
        run->unsettled = run->unsettled || (stats_are_restless(run) && !run->stopped);
    }

    if (state->asked != NULL && run->fault == NULL) {
        stack_park(run);
    }
    tell_time(run);
    tell_forecast(run);
}
