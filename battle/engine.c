#include "battle/engine.h"

enum {
    CHANCE_SIDES = FIXED_ONE,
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
    work->fault = NULL;
    work->frame_count = 0;
    work->cell_count = 0;
    work->field_count = work->event_fields;

    work->dice.key = state->setup->seed;
    work->dice.nonce[0] = ASIDE_STREAM;
    work->dice.nonce[1] = (uint32_t)state->steps;
    work->dice.nonce[2] = (uint32_t)salt;
    work->dice.position = 0;
    work->dice.has_block = false;
    return work;
}

engine *engine_begin(battle_workspace *work, battle *state) {
    work->event_fields = 0;
    engine *run = engine_visit(work, state, 0);
    run->dice = state->dice;

    run->chain = (chain){0};
    run->stopped = false;
    run->unsettled = false;
    run->disturbed = true;
    run->has_vacancies = true;
    run->answer = (intent){0};
    run->stale = 0;
    run->told_time = state->time;
    run->event_count = 0;
    run->action_count = 0;

    run->watchful = false;
    run->may_lapse = false;
    run->has_auras = false;
    run->touched = state->phase == PHASE_OPENING;
    run->watched_stats = 0;
    run->sweeps = 0;
    memset(run->hears, 0, sizeof run->hears);
    for (size_t i = 0; i < state->status_count; i++) {
        status_register(run, &state->statuses[i]);
    }
    return run;
}

void engine_finish(engine *run) {
    run->state->dice = run->dice;
    run->event_fields = run->fault == NULL ? run->field_count : 0;
}

static int64_t roll_by_script(engine *run, int64_t sides) {
    battle_script *script = run->script;
    if (script->used == script->count) {
        script->unscripted++;
        return dice_roll(&run->dice, (uint32_t)sides);
    }

    int64_t roll = script->rolls[script->used++];
    if ((roll < 0 || roll >= sides) && script->misfit == 0) {
        script->misfit = script->used;
        script->misfit_sides = sides;
    }
    return fixed_clamp(roll, 0, sides - 1);
}

int64_t engine_roll(engine *run, int64_t sides) {
    sides = fixed_clamp(sides, 1, UINT32_MAX);
    int64_t roll =
        run->script != NULL ? roll_by_script(run, sides) : dice_roll(&run->dice, (uint32_t)sides);
    ENGINE_NOTE(run, NULL, .kind = BATTLE_NOTE_ROLL, .value = fixed_of(roll), .sides = sides);
    return roll;
}

bool engine_chance(engine *run, fixed rate) {
    if (rate <= 0 || rate >= FIXED_ONE) {
        return rate > 0;
    }
    return engine_roll(run, CHANCE_SIDES) < rate;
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
    note.events = run->event_count;
    run->tracer(run->tracer_user, &note);
}

context context_following(const engine *run, const context *cause, thing owner) {
    context at = context_of(run, owner);
    if (cause != NULL) {
        at.action = cause->action;
        at.hit = cause->hit;
        at.depth = cause->depth;
        at.tags = cause->tags;
    }
    return at;
}

context context_of_status(const engine *run, const status *held) {
    context at = context_of(run, held->holder);
    at.source = held->source;
    at.skill = held->skill;
    at.status = thing_of_status(run->state, held);
    if (thing_kind_of(held->holder) == THING_SLOT) {
        at.point = context_locate(run, &at, held->holder);
    }
    return at;
}

point context_locate(const engine *run, const context *at, thing what) {
    const unit *who = thing_unit(run->state, what);
    if (who != NULL) {
        return who->position;
    }
    if (thing_kind_of(what) == THING_SLOT) {
        return formation_position(run->state, thing_side(run->state, what),
                                  thing_slot_number(what));
    }
    return thing_kind_of(what) == THING_POINT ? at->point : (point){0};
}

frame *context_event(engine *run, const context *at) {
    if (at->event == NO_FRAME || at->event >= run->frame_count) {
        return NULL;
    }
    frame *found = &run->frames[at->event];
    return found->kind == FRAME_EVENT ? found : NULL;
}
