#include "battle/rules/choice.h"
#include "battle/decision/command.h"
#include "battle/decision/legal.h"
#include "battle/decision/question.h"
#include "battle/formula/evaluate.h"
#include "battle/report/tell.h"
#include "battle/rules/cast.h"

enum {
    COMPARISONS_PER_STEP = 64, // Of work.
};

// What one chooser has picked.
typedef struct answer {
    thing chooser;
    size_t count;
    thing picked[BATTLE_PICKS_MAX];
} answer;

// Returns false if the AI has to answer.
static bool stop_for(engine *run, const effect_row *row, uint64_t deciders) {
    if (deciders == 0) {
        return false;
    }
    if (!stack_can_park(run)) {
        engine_limit(run, LIMIT_CHOICE);
        return false;
    }
    run->state->asked = row;
    run->state->deciders = deciders;
    run->stopped = true;
    return true;
}

void choice_ask_skill(engine *run, const effect_call *call, const unit *who) {
    if (who == NULL || legal_idleness(run, who, call->row) != NULL) {
        return;
    }
    effects_count(run, call->tally, thing_of_unit(who));
    if (stop_for(run, call->row, unit_obeys(who) ? unit_bit(who) : 0)) {
        return;
    }

    intent plan = ai_choose(run, who, call->row, BATTLE_BY_AI);
    offer use = offer_of_plan(run->state, &plan);
    if (use.row != NULL && legal_retarget(run, &use, &plan)) {
        cast_start(run, &call->context, &use, &plan, true);
    }
}

static bool holds(const group *things, thing what) {
    for (size_t i = 0; i < things->count; i++) {
        if (things->at[i] == what) {
            return true;
        }
    }
    return false;
}

// The unit, seat or side that chooses for a thing; or NOTHING.
static thing chooser_for(const battle *state, thing what, chooser_kind per) {
    if (per != CHOOSER_UNIT) {
        return thing_in_scope(state, what, per == CHOOSER_SIDE ? SCOPE_SIDE : SCOPE_PLAYER);
    }
    if (thing_kind_of(what) == THING_SEAT || thing_kind_of(what) == THING_SIDE) {
        return what;
    }
    const unit *who = thing_unit(state, what);
    return who != NULL && who->presence == UNIT_PRESENT ? thing_of_unit(who) : NOTHING;
}

static void find_choosers(engine *run, const effect_call *call, group *found) {
    const effect_row *row = call->row;
    group named;
    if (row->choosers != NULL) {
        select_or(run, &call->context, row->choosers, POOL_TARGETS, &named);
    } else {
        named.count = 1;
        named.at[0] = row->source != NULL ? call->context.source : call->context.owner;
    }

    found->count = 0;
    for (size_t i = 0; i < named.count && found->count < BATTLE_UNITS_MAX; i++) {
        thing chooser = chooser_for(run->state, named.at[i], row->per);
        if (chooser != NOTHING && !holds(found, chooser)) {
            found->at[found->count++] = chooser;
        }
    }
}

// The unit whose command answers for a chooser, or NULL. A player speaks through any unit that is
// still in the battle, even a fallen one.
static const unit *voice_of(const battle *state, thing chooser) {
    const unit *own = thing_as_unit(state, chooser);
    if (own != NULL) {
        return unit_obeys(own) ? own : NULL;
    }
    for (size_t i = 0; i < state->unit_count; i++) {
        const unit *who = &state->units[i];
        if (who->commanded && who->presence == UNIT_PRESENT && thing_covers(state, chooser, who)) {
            return who;
        }
    }
    return NULL;
}

static bool can_be_offered(const engine *run, thing what, int side) {
    thing_kind kind = thing_kind_of(what);
    if (kind == NOTHING || kind == THING_BATTLE || kind == THING_POINT ||
        kind == THING_TRIGGER_EVENT || kind == THING_ACTION) {
        return false;
    }
    // A side may search its own draw piles, whose order the offer does not keep.
    const known_skill *known = thing_known(run->state, what);
    if (known != NULL && known->pile == PILE_DRAW) {
        return thing_side(run->state, what) == side;
    }
    if (known == NULL && kind == THING_SKILL) {
        return true; // It is a row of the game, whichever unit it is named with.
    }
    const status *held = thing_as_status(run->state, what);
    uint8_t views = tell_views(run, what, held != NULL ? held->row->visible : VISIBLE_ALL);
    return (views >> side & 1) != 0;
}

// Skills are offered by id, since the order of a pile is a secret.
static bool goes_before(const battle *state, thing one, thing other) {
    const skill_row *first = thing_skill_row(state, one);
    const skill_row *second = thing_skill_row(state, other);
    if (first == NULL || second == NULL) {
        return false;
    }
    return first != second ? first->head.index < second->head.index : one < other;
}

static void find_candidates(engine *run, const context *at, const formula *from, group *found) {
    group named;
    select_or(run, at, from, POOL_TARGETS, &named);
    run->work += (int64_t)(named.count * named.count / COMPARISONS_PER_STEP);

    int side = thing_side(run->state, at->owner) == 1;
    found->count = 0;
    for (size_t i = 0; i < named.count; i++) {
        thing what = named.at[i];
        if (can_be_offered(run, what, side) && !holds(found, what)) {
            size_t place = found->count++;
            for (; place > 0 && goes_before(run->state, what, found->at[place - 1]); place--) {
                found->at[place] = found->at[place - 1];
            }
            found->at[place] = what;
        }
    }
}

static void note_pick(engine *run, const context *at, const question *put, size_t place,
                      battle_note note) {
    context about = *at;
    about.source = put->chooser;
    about.target = put->from.at[place];
    const skill_row *skill = thing_skill_row(run->state, about.target);
    const status *held = thing_as_status(run->state, about.target);
    if (skill != NULL || held != NULL) {
        note.subject = skill != NULL ? skill->head.id : held->row->head.id;
    }
    note.place = (int)place;
    engine_note(run, &about, note);
}

// The AI takes the highest by `by`, and beyond what it must, only those above 0.
static void advise(engine *run, const context *at, const effect_row *row, question *put) {
    fixed worth[GROUP_MAX];
    for (size_t i = 0; i < put->from.count; i++) {
        reader with = {.run = run, .at = at, .it = put->from.at[i]};
        worth[i] = row->by != NULL ? evaluate(&with, row->by) : FIXED_ONE;
        if (run->tracer != NULL) {
            note_pick(run, at, put, i,
                      (battle_note){
                          .kind = BATTLE_NOTE_CANDIDATE, .row = row->head.id, .value = worth[i]});
        }
    }

    put->advice.count = 0;
    while (put->advice.count < put->most) {
        size_t best = 0;
        fixed highest = INT64_MIN;
        for (size_t i = 0; i < put->from.count; i++) {
            best = worth[i] > highest ? i : best;
            highest = worth[best];
        }
        if (put->advice.count >= put->least && highest <= 0) {
            return;
        }
        put->advice.at[put->advice.count++] = (uint8_t)best;
        worth[best] = INT64_MIN;
        if (run->tracer != NULL) {
            note_pick(run, at, put, best,
                      (battle_note){.kind = BATTLE_NOTE_CHOSEN,
                                    .row = row->head.id,
                                    .detail = "the first of the highest worth left"});
        }
    }
}

static size_t count_within(fixed value, size_t most) {
    return (size_t)fixed_to_int(value, 0, (int)most);
}

static void draw_up(engine *run, const effect_call *call, thing chooser, question *put) {
    const effect_row *row = call->row;
    context at = call->context;
    at.owner = chooser;
    put->chooser = chooser;
    find_candidates(run, &at, row->from, &put->from);

    size_t wanted = count_within(evaluate_or(run, &at, row->count, FIXED_ONE), put->from.count);
    put->most = (size_t)engine_cap(run, (int64_t)wanted, BATTLE_PICKS_MAX, LIMIT_CHOICE);
    put->least = count_within(evaluate_or(run, &at, row->at_least, FIXED_MAX), put->most);

    bool has_choice = put->most > 0 && put->least < put->from.count;
    put->asked = has_choice ? voice_of(run->state, chooser) : NULL;

    const unit *who = put->asked != NULL ? put->asked : thing_as_unit(run->state, chooser);
    ENGINE_NOTE(run, NULL, .kind = BATTLE_NOTE_THINKS, .row = row->head.id,
                .detail = put->asked != NULL ? "would pick" : "picks",
                .source = who != NULL ? who->id : BATTLE_NO_UNIT);
    advise(run, &at, row, put);
}

static battle_picks picks_for(const question *put, battle_commands given) {
    for (size_t i = given.count; put->asked != NULL && i-- > 0;) {
        const battle_command *command = &given.entries[i];
        if (command->kind == BATTLE_COMMAND_CHOICE && command->unit == put->asked->id) {
            return question_answer(put, command);
        }
    }
    return put->advice;
}

static void push_effects(engine *run, const effect_row *row, const context *cause,
                         const answer *given) {
    context at = *cause;
    at.mortal = cause->mortal && given->chooser == cause->owner;
    at.owner = given->chooser;
    at.outer = cause->target;
    at.target = given->picked[0];
    at.point = context_locate(run, cause, at.target);

    int place = run->frame_count;
    effects_push(run, &at, row->effects);
    if (run->frame_count > place) {
        span targets = {stack_reserve(run, given->count), (int16_t)given->count};
        for (size_t i = 0; i < given->count; i++) {
            run->cells[(size_t)targets.first + i] = given->picked[i];
        }
        run->frames[place].context.targets = targets;
    }
}

// Takes the questions off the stack, and puts the effects of their answers there.
static void take_answers(engine *run, const effect_row *row, battle_commands given) {
    const frame *top = &run->frames[run->frame_count - 1];
    bool has_tally = top->kind == FRAME_EFFECTS && top->effects.current == row;
    question_reader in = question_read(run->state, run->cells, run->cell_count);
    int first = (int)in.next;

    answer answers[BATTLE_UNITS_MAX];
    size_t count = 0;
    question put;
    while (count < COUNT_OF(answers) && question_next(&in, &put)) {
        battle_picks picks = picks_for(&put, given);
        answers[count] = (answer){.chooser = put.chooser, .count = picks.count};
        for (size_t i = 0; i < picks.count; i++) {
            answers[count].picked[i] = put.from.at[picks.at[i]];
            effects_count(run, has_tally ? top->effects.tally : NO_CELL, answers[count].picked[i]);
        }
        count += picks.count > 0;
    }
    run->cell_count = first;

    context cause = top->context;
    engine_join_tags(run, &cause.tags, &row->tags);
    while (count > 0) { // The stack runs the last push first.
        push_effects(run, row, &cause, &answers[--count]);
    }
}

void choice_ask_picks(engine *run, const effect_call *call) {
    group choosers;
    find_choosers(run, call, &choosers);

    int first = run->cell_count;
    uint64_t deciders = 0;
    for (size_t i = 0; i < choosers.count; i++) {
        if (!chain_spend(run, &call->context)) {
            run->cell_count = first;
            return;
        }
        question put;
        draw_up(run, call, choosers.at[i], &put);
        if (put.asked == NULL || (deciders & unit_bit(put.asked)) == 0) {
            deciders |= put.asked != NULL ? unit_bit(put.asked) : 0;
            question_add(run, &put);
        }
    }
    question_close(run, first);

    if (!stop_for(run, call->row, deciders)) {
        take_answers(run, call->row, (battle_commands){0});
    }
}

void choice_resume(engine *run, const effect_row *asked, battle_commands given) {
    stack_unpark(run);
    if (asked->from != NULL) {
        take_answers(run, asked, given);
        return;
    }

    context cause = run->frames[run->frame_count - 1].context;
    engine_join_tags(run, &cause.tags, &asked->tags);
    intent *plan = &run->answer;
    offer use = offer_of_plan(run->state, plan);
    if (use.row != NULL && legal_obstacle(run, &use, true) == NULL &&
        legal_retarget(run, &use, plan)) {
        cast_start(run, &cause, &use, plan, true);
    }
}
