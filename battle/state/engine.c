#include "battle/state/engine.h"
#include "battle/state/status_index.h"

enum {
    ASIDE_STREAM = 1,
};

size_t battle_workspace_size(void) {
    return sizeof(battle_workspace);
}

void battle_use_script(battle_workspace *work, battle_script *script) {
    work->script = script;
}

void battle_use_tracer(battle_workspace *work, battle_tracer *tracer, void *user) {
    work->tracer = tracer;
    work->tracer_user = user;
}

engine *engine_visit(battle_workspace *work, const battle *state, int salt) {
    // Formulas and effects share the code that reads a battle, so constness ends here.
    work->state = (battle *)state;
    work->pack = state->pack;
    work->work = 0;
    work->limits = 0;
    work->has_promised = 0;
    work->fault = NULL;
    work->frame_count = 0;
    work->cell_count = 0;
    work->next_member = work->members + work->event_members;

    // A stream of its own, so that asking about a battle never changes how it goes.
    work->dice.key = state->setup->seed;
    work->dice.nonce[0] = ASIDE_STREAM;
    work->dice.nonce[1] = (uint32_t)state->steps;
    work->dice.nonce[2] = (uint32_t)salt;
    work->dice.position = 0;
    work->dice.has_block = false;
    return work;
}

engine *engine_begin(battle_workspace *work, battle *state) {
    work->event_members = 0;
    engine *run = engine_visit(work, state, 0);
    run->dice = state->dice;

    run->chain = (chain){.first_member = run->members};
    run->limits = state->phase == PHASE_OPENING ? state->opening_limits : 0;
    run->stopped = false;
    run->unsettled = false;
    run->disturbed = true;
    run->has_vacancies = (state->line.alive & ~state->line.standing) != 0;
    run->ranking.is_current = false;
    run->answer = (intent){0};
    run->stale = 0;
    run->told_time = state->time;
    run->event_count = 0;
    run->action_count = 0;

    run->touched = state->phase == PHASE_OPENING ? EVERY_STATUS : 0;
    run->needs = state->needs;
    if (run->needs.has_surplus) {
        status_needs_rebuild(run);
    }
    return run;
}

void engine_finish(engine *run) {
    run->state->dice = run->dice;
    run->state->needs = run->needs;
    run->event_members = run->fault == NULL ? (size_t)(run->next_member - run->members) : 0;
}

static int64_t roll_by_script(engine *run, int64_t sides) {
    battle_script *script = run->script;
    bool is_scripted = script->used < script->count;
    int64_t roll =
        is_scripted ? script->rolls[script->used++] : dice_roll(&run->dice, (uint32_t)sides);
    script->unscripted += !is_scripted;

    size_t number = script->used + script->unscripted;
    for (size_t i = 0; i < script->forced_count; i++) {
        roll = script->forced[i].number == number ? script->forced[i].value : roll;
    }
    if ((roll < 0 || roll >= sides) && script->misfit == 0) {
        script->misfit = number;
        script->misfit_value = roll;
        script->misfit_sides = sides;
    }
    return fixed_clamp(roll, 0, sides - 1);
}

int64_t engine_roll(engine *run, int64_t sides) {
    sides = fixed_max(1, engine_cap(run, sides, UINT32_MAX, LIMIT_NUMBER));
    int64_t roll =
        run->script != NULL ? roll_by_script(run, sides) : dice_roll(&run->dice, (uint32_t)sides);
    ENGINE_NOTE(run, NULL, .kind = BATTLE_NOTE_ROLL, .value = fixed_of(roll), .sides = sides);
    return roll;
}

size_t engine_draw(engine *run, const int64_t *weights, size_t count) {
    int64_t total = 0;
    size_t candidates = 0;
    for (size_t i = 0; i < count; i++) {
        total = fixed_add(total, weights[i]);
        candidates += weights[i] > 0;
    }

    int64_t roll = candidates > 1 ? engine_roll(run, total) : 0;
    size_t drawn = 0;
    while (drawn < count && roll >= weights[drawn]) {
        roll -= weights[drawn++];
    }
    return drawn;
}

void engine_note(engine *run, const context *at, battle_note note) {
    if (at != NULL) {
        const unit *source = thing_unit(run->state, at->source);
        const unit *target = thing_unit(run->state, at->target);
        note.source = source != NULL ? source->id : BATTLE_NO_UNIT;
        note.target = target != NULL ? target->id : BATTLE_NO_UNIT;
        note.depth = at->depth;
        note.hit = at->hit;
    }
    note.aside = run->dice.nonce[0] == ASIDE_STREAM;
    note.events = note.aside ? 0 : run->event_count;
    run->tracer(run->tracer_user, &note);
}
