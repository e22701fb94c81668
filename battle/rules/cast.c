// A skill in progress: a walk through its tree, and through the timing of each leaf. Where it must
// wait, the walk is kept in its unit, and the scheduler takes it up again.
#include "battle/rules/cast.h"
#include "battle/decision/legal.h"
#include "battle/formula/evaluate.h"
#include "battle/report/tell.h"
#include "battle/rules/chain.h"
#include "battle/rules/effects.h"
#include "battle/rules/resource.h"
#include "battle/rules/trigger_event.h"
#include "battle/rules/unit.h"

static const char *const by_names[] = {[BATTLE_BY_PLAYER] = "player",
                                       [BATTLE_BY_TIMEOUT] = "timeout",
                                       [BATTLE_BY_AI] = "ai",
                                       [BATTLE_BY_TRIGGER] = "trigger"};

static const skill_row *row_at(const engine *run, const cast *walk, size_t depth) {
    return (const skill_row *)run->pack->tables[TABLE_SKILLS].at[walk->path[depth]];
}

static const skill_row *current_row(const engine *run, const cast *walk) {
    return row_at(run, walk, walk->depth > 0 ? walk->depth - 1U : 0);
}

static inline unit *caster_of(const engine *run, const cast *walk) {
    return &run->state->units[thing_user_index(walk->intent.skill)];
}

// A step of a tree as a thing. It keeps the root's user, level and cooldown.
static thing step_thing(const cast *walk, const skill_row *step) {
    return (walk->intent.skill & ~(thing)UINT16_MAX) | (thing)step->head.index;
}

// Gives a context the skill and the tags of the place that the walk has reached.
static inline void follow_path(engine *run, const cast *walk, context *at) {
    at->skill = step_thing(walk, current_row(run, walk));
    for (size_t i = 0; i == 0 || i < walk->depth; i++) {
        engine_join_tags(run, &at->tags, &row_at(run, walk, i)->tags);
    }
    if (walk->intent.option != PACK_NO_TAG) {
        tag_set option = {0};
        tags_add(&run->pack->tags, &option, walk->intent.option);
        engine_join_tags(run, &at->tags, &option);
    }
}

static void update_context(engine *run, frame *top) {
    top->context.tags = top->cast.tags;
    follow_path(run, &top->cast.cast, &top->context);
}

static inline void context_of_cast(engine *run, const cast *walk, const context *cause,
                                   context *at) {
    context_at(thing_of_unit(caster_of(run, walk)), walk->intent.point, at);
    at->action = walk->action;
    if (cause != NULL) {
        at->depth = cause->depth;
        at->tags = cause->tags;
    }
    if (row_at(run, walk, 0)->aim == AIM_UNIT) {
        at->target = at->aim = walk->intent.target;
    }
    follow_path(run, walk, at);
}

// The caller has put the walk in the frame.
static inline void set_up(engine *run, frame *top, const context *cause) {
    const cast *walk = &top->cast.cast;
    context_of_cast(run, walk, cause, &top->context);
    top->context.mortal = caster_of(run, walk)->alive;
    top->cast.tags = cause != NULL ? cause->tags : (tag_set){0};
    top->context.scope = effects_new_scope(run);
}

static void tell_phase(engine *run, const context *at, const char *name, fixed duration) {
    const unit *who = thing_as_unit(run->state, at->owner);
    battle_member *event = tell_event(run, at, BATTLE_EVENT_CAST, who->views);
    tell_integer(run, BATTLE_KEY_UNIT, who->id);
    tell_name(run, BATTLE_KEY_SKILL, thing_skill_row(run->state, at->skill)->head.id);
    tell_name(run, BATTLE_KEY_PHASE, name);
    if (duration > 0) {
        tell_number(run, BATTLE_KEY_DURATION, duration);
    }

    battle_member *set = tell_set(run, BATTLE_KEY_UNITS, who->id);
    describe_casting(run, who);
    tell_end(run, set);
    tell_event_end(run, event);
}

// Makes what the formula finds the current targets. They are the frame's last cells.
static void find_targets(engine *run, frame *top, const formula *targets) {
    context *at = &top->context;
    group found;
    select_or(run, at, targets, POOL_TARGETS, &found);

    run->cell_count = at->scope + (int)effects_scope_size(run);
    at->targets = stack_group(run, &found);
    at->target = found.count > 0 ? found.at[0] : NOTHING;
}

// Sets the roles from the root's aim. With `moves`, the point follows whoever is aimed at.
static inline void take_aim(engine *run, frame *top, bool moves) {
    context *at = &top->context;
    intent *plan = &top->cast.cast.intent;
    const skill_row *root = row_at(run, &top->cast.cast, 0);
    bool has_point = root->aim == AIM_POSITION || root->aim == AIM_DIRECTION;

    at->targets = (span){NO_CELL, 1};
    at->target = at->aim = root->aim == AIM_UNIT ? plan->target : at->owner;
    if (root->aim != AIM_UNIT && root->targets != NULL) {
        at->point = has_point ? plan->point : context_locate(run, at, at->owner);
        find_targets(run, top, root->targets);
        at->aim = at->target;
    }
    if (moves && !has_point) {
        plan->point = context_locate(run, at, at->aim != NOTHING ? at->aim : at->owner);
    }
    at->point = plan->point;
}

static void tell_action(engine *run, const frame *top) {
    const context *at = &top->context;
    const intent *plan = &top->cast.cast.intent;
    const unit *who = caster_of(run, &top->cast.cast);
    const skill_row *row = row_at(run, &top->cast.cast, 0);

    if (plan->by != BATTLE_BY_TRIGGER) {
        ENGINE_NOTE(run, at, .kind = BATTLE_NOTE_ACTION, .row = row->head.id, .value = who->views);
    }
    battle_member *event = tell_event(run, at, BATTLE_EVENT_ACTION, who->views);
    tell_integer(run, BATTLE_KEY_UNIT, who->id);
    tell_name(run, BATTLE_KEY_SKILL, row->head.id);
    battle_member *list = tell_list(run, BATTLE_KEY_TARGETS);
    for (int i = 0; i < at->targets.count; i++) {
        tell_unit(run, BATTLE_NO_KEY,
                  at->targets.first != NO_CELL ? (thing)run->cells[at->targets.first + i]
                                               : at->target);
    }
    tell_end(run, list);
    tell_name(run, BATTLE_KEY_BY, by_names[plan->by]);

    if (row->aim == AIM_POSITION || row->aim == AIM_DIRECTION) {
        battle_member *position = tell_object(run, BATTLE_KEY_POSITION);
        tell_point(run, plan->point);
        tell_end(run, position);
    } else if (plan->option != PACK_NO_TAG) {
        tell_text(run, BATTLE_KEY_OPTION, run->pack->tags.at[plan->option]);
    }
    tell_event_end(run, event);
    run->action_count++;
}

static void reset_other_combos(const engine *run, const unit *who, const skill_row *used) {
    for (size_t i = 0; who->row->resets_combos && i < who->skill_count; i++) {
        const skill_row *row = pack_row(run->pack, TABLE_SKILLS, who->skills[i].row);
        if (row->combo_resets && row != used) {
            unit_skill_values(run->state, who, i)[SKILL_COMBO] = 0;
        }
    }
}

void cast_start(engine *run, const context *cause, const offer *use, const intent *plan, bool pay) {
    if (!chain_has_room(run, cause)) {
        return;
    }
    const skill_row *row = use->row;
    frame *top = stack_open(run, FRAME_CAST);
    cast *walk = &top->cast.cast;
    *walk = (cast){0};
    walk->intent = *plan;
    walk->path[0] = (uint16_t)row->head.index;
    walk->depth = 1;
    walk->stage = CAST_NEXT_STEP;
    walk->action = ++run->state->last_action;
    top->cast.bound = false;
    top->cast.aimed = true;

    set_up(run, top, cause);
    take_aim(run, top, true);
    tell_action(run, top);

    if (trigger_event_is_heard(run, ON_ACTION, WHEN_BEFORE)) {
        top->cast.cast.stage = CAST_CONFIRM;
        trigger_event_raise(run, &top->context, ON_ACTION, top->context.scope);
    }
    if (pay) {
        reset_other_combos(run, use->who, row);
        cost_pay(run, use, &top->context);
    }
}

void cast_resume(engine *run, unit *who) {
    frame *top = stack_open(run, FRAME_CAST);
    top->cast.cast = who->cast;
    top->cast.bound = true;
    top->cast.aimed = false;
    set_up(run, top, NULL);
}

// The `before action` triggers have left their verdict in the scope's cells.
static void confirm(engine *run, frame *top) {
    int64_t *verdict = &run->cells[top->context.scope];
    cast *walk = &top->cast.cast;
    const unit *target = thing_as_unit(run->state, (thing)verdict[DETAIL_TARGET]);
    walk->stage = verdict[DETAIL_COUNT] > 0 ? CAST_NEXT_STEP : CAST_DONE;
    memset(verdict, 0, DETAIL_TALLIED * sizeof *verdict);

    if (target != NULL && thing_of_unit(target) != walk->intent.target &&
        row_at(run, walk, 0)->aim == AIM_UNIT) {
        offer use = offer_of_plan(run->state, &walk->intent);
        legal_aim(run, &use, target, (battle_by)walk->intent.by, &walk->intent);
        take_aim(run, top, true);
    }
}

// Returns the step of a tree that runs next, or NULL.
static const skill_row *pick_step(engine *run, frame *top, const skill_row *tree) {
    cast *walk = &top->cast.cast;
    uint16_t *next = &walk->next[walk->depth - 1];
    size_t count = tree->steps.count;
    bool remembers =
        tree->kind == SKILL_KIND_COMBO && thing_known(run->state, walk->intent.skill) != NULL;
    fixed *combo = remembers ? &thing_values(run->state, walk->intent.skill)[SKILL_COMBO] : NULL;
    size_t first = combo != NULL ? (size_t)fixed_to_int(*combo, 0, INT32_MAX) : 0;

    context at = top->context;
    while (*next < count) {
        size_t place = (first + (*next)++) % count;
        at.skill = step_thing(walk, tree->steps.at[place]);
        run->work++;
        if (evaluate_holds(run, &at, tree->steps.at[place]->condition)) {
            *next = tree->kind == SKILL_KIND_SEQUENCE ? *next : (uint16_t)count;
            if (combo != NULL) {
                *combo = fixed_of((int64_t)((place + 1) % count));
            }
            return tree->steps.at[place];
        }
    }
    return NULL;
}

static void next_step(engine *run, frame *top) {
    cast *walk = &top->cast.cast;
    if (walk->depth == 0 || walk->stopping) {
        walk->stage = CAST_FINISH;
        return;
    }
    const skill_row *row = current_row(run, walk);
    if (row->kind == SKILL_KIND_ACTION) {
        walk->released = 0;
        walk->stage = CAST_WIND_UP;
        if (walk->depth > 1) {
            tell_phase(run, &top->context, "step", 0);
        }
        effects_push(run, &top->context, row->on_windup);
        return;
    }

    bool may_descend = walk->depth < COUNT_OF(walk->path) && chain_spend(run, &top->context);
    const skill_row *step = may_descend ? pick_step(run, top, row) : NULL;
    if (step != NULL) {
        walk->path[walk->depth] = (uint16_t)step->head.index;
        walk->next[walk->depth++] = 0;
    } else {
        walk->depth--;
    }
    update_context(run, top);
}

// Goes on to `next` after a time. A unit that is busy with something else cannot wait, nor can one
// that is not in a slot, so their skill runs through at once.
static void wait_then(engine *run, frame *top, const char *name, fixed duration, cast_stage next) {
    cast *walk = &top->cast.cast;
    unit *who = caster_of(run, walk);
    walk->stage = (uint8_t)next;
    if (duration > 0 && unit_stands(who) && (top->cast.bound || !unit_is_busy(who))) {
        walk->remaining = duration;
        who->cast = *walk;
        lineup_update(run->state, who);
        tell_phase(run, &top->context, name, duration);
        run->unsettled = true;
        stack_pop(run);
    }
}

// Whether a release is still to come, and after how long.
static bool next_release(engine *run, const frame *top, const skill_row *row, fixed *gap) {
    size_t done = (size_t)top->cast.cast.released;
    if (row->channel != NULL) {
        fixed length = evaluate_or(run, &top->context, row->channel, 0);
        *gap = evaluate_or(run, &top->context, row->interval, length);
        if (*gap <= 0 && length > 0) {
            engine_limit(run, LIMIT_NUMBER);
        }
        bool is_due = *gap > 0 && (int64_t)done < length / *gap;
        if (is_due && done == RELEASES_MAX) {
            engine_limit(run, LIMIT_RELEASES);
        }
        return is_due && done < RELEASES_MAX;
    }
    if (done >= row->releases.count) {
        *gap = 0;
        return done == 0;
    }
    *gap = row->releases.at[done] - (done > 0 ? row->releases.at[done - 1] : 0);
    return true;
}

static void await_release(engine *run, frame *top, const skill_row *row) {
    fixed gap = 0;
    cast *walk = &top->cast.cast;
    if (!walk->stopping && next_release(run, top, row, &gap)) {
        wait_then(run, top, "channel", gap, CAST_RELEASE);
    } else {
        walk->stage = CAST_RECOVER;
    }
}

static bool retarget(engine *run, intent *plan) {
    offer use = offer_of_plan(run->state, plan);
    return legal_retarget(run, &use, plan);
}

// Runs a leaf's effects once. Time may have passed since it was aimed, so it aims again.
static inline void release(engine *run, frame *top, const skill_row *row) {
    cast *walk = &top->cast.cast;
    bool finds_own = walk->depth > 1 && row->aim == AIM_NONE && row->targets != NULL;
    bool is_lost = !top->cast.aimed && !finds_own && !retarget(run, &walk->intent);
    if (walk->stopping || is_lost) {
        walk->stage = CAST_RECOVER;
        return;
    }

    if (!top->cast.aimed) {
        take_aim(run, top, row->tracking || row_at(run, walk, 0)->tracking);
    }
    if (finds_own) {
        find_targets(run, top, row->targets);
    }
    if (top->cast.bound) {
        tell_phase(run, &top->context, "release", 0);
    }
    top->cast.aimed = false;
    top->context.release = ++walk->released;
    walk->stage = CAST_AWAIT_RELEASE;
    run->work++;
    effects_push(run, &top->context, row->effects);
}

static void set_idle(battle *state, unit *who) {
    who->cast = (cast){0};
    lineup_update(state, who);
}

static void finish(engine *run, frame *top) {
    cast *walk = &top->cast.cast;
    walk->depth = 0;
    walk->stage = CAST_DONE;
    update_context(run, top);
    if (top->cast.bound) {
        top->cast.bound = false;
        set_idle(run->state, caster_of(run, walk));
        tell_phase(run, &top->context, "end", 0);
        run->unsettled = true;
    }
    trigger_event_notice(run, &top->context, ON_ACTION);
}

static void run_stage(engine *run, frame *top) {
    cast *walk = &top->cast.cast;
    const skill_row *row = current_row(run, walk);
    switch (walk->stage) {
    case CAST_CONFIRM:
        confirm(run, top);
        break;
    case CAST_NEXT_STEP:
        next_step(run, top);
        break;
    case CAST_WIND_UP:
        wait_then(run, top, "windup", evaluate_or(run, &top->context, row->windup, 0),
                  CAST_AWAIT_RELEASE);
        break;
    case CAST_AWAIT_RELEASE:
        await_release(run, top, row);
        break;
    case CAST_RELEASE:
        release(run, top, row);
        break;
    case CAST_RECOVER:
        walk->stage = CAST_REST;
        effects_push(run, &top->context, row->on_recovery);
        break;
    case CAST_REST:
        walk->depth = walk->depth > 0 ? (uint8_t)(walk->depth - 1) : 0;
        wait_then(run, top, "recovery", evaluate_or(run, &top->context, row->recovery, 0),
                  CAST_NEXT_STEP);
        break;
    case CAST_FINISH:
        finish(run, top);
        break;
    default:
        stack_pop(run);
        break;
    }
}

static void run_stages(engine *run, frame *top) {
    cast *walk = &top->cast.cast;
    const unit *who = caster_of(run, walk);
    if (top->cast.bound && who->cast.action != walk->action) {
        stack_pop(run); // It has been interrupted.
        return;
    }

    walk->stopping = walk->stopping || (top->cast.bound && who->cast.stopping);
    bool is_over = run->chain.cut || (top->context.mortal && !who->alive);
    if (is_over && walk->stage < CAST_FINISH) {
        walk->stage = CAST_FINISH;
    }

    int height = run->frame_count;
    do {
        run_stage(run, top);
    } while (run->frame_count == height && !run->chain.cut && run->fault == NULL);
}

// Most skills are one instant action. Of the stages only the release does anything for those, so
// they go straight to it; run_stages would come to the same.
void cast_step(engine *run, frame *top) {
    cast *walk = &top->cast.cast;
    const skill_row *root = row_at(run, walk, 0);
    bool is_plain = root->is_instant && !top->cast.bound;
    if (is_plain && walk->stage == CAST_NEXT_STEP && walk->depth == 1 && !run->chain.cut &&
        (!top->context.mortal || caster_of(run, walk)->alive)) {
        release(run, top, root);
    } else if (is_plain && walk->stage == CAST_AWAIT_RELEASE && walk->released > 0 &&
               !trigger_event_is_noticed(run, ON_ACTION)) {
        stack_pop(run);
    } else {
        run_stages(run, top);
    }
}

void cast_interrupt(engine *run, const context *cause, unit *who) {
    if (!unit_is_busy(who)) {
        return;
    }
    cast walk = who->cast;
    set_idle(run->state, who);
    run->unsettled = true;

    context at;
    context_of_cast(run, &walk, cause, &at);
    at.tags = (tag_set){0};
    follow_path(run, &walk, &at);
    tell_phase(run, &at, "interrupted", 0);
    unit_notice(run, &at, who, ON_INTERRUPT);
    for (size_t i = 0; i < walk.depth; i++) {
        effects_start(run, &at, row_at(run, &walk, i)->on_interrupt, NULL);
    }
}

void cast_enforce(engine *run, unit *who) {
    if (!unit_is_busy(who)) {
        return;
    }
    const skill_row *root = row_at(run, &who->cast, 0);
    if (legal_is_restricted(who, root) && !root->unstoppable &&
        !current_row(run, &who->cast)->unstoppable) {
        context cause;
        stack_cause(run, thing_of_unit(who), &cause);
        cast_interrupt(run, &cause, who);
    }
}
