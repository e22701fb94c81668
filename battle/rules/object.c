// Projectiles and fields: what a skill leaves behind to act later.
#include "battle/rules/object.h"
#include "battle/formula/evaluate.h"
#include "battle/report/tell.h"
#include "battle/state/paths.h"

static void context_of_object(const engine *run, const object *flying, point spot, context *at) {
    context_of(run, flying->owner, at);
    at->source = flying->source;
    at->skill = flying->skill;
    at->action = flying->action;
    at->object_effect = flying->effect->head.index;
    at->tags = flying->tags;
    at->point = spot;
}

static object make_object(engine *run, const effect_call *call) {
    const battle *state = run->state;
    const context *at = &call->context;
    const unit *source = thing_unit(state, at->source);
    return (object){
        .effect = call->row,
        .id = ++run->state->last_object,
        .owner = thing_lasting(state, at->owner),
        .source = thing_lasting(state, at->source),
        .skill = at->skill,
        .source_id = source != NULL ? source->id : BATTLE_NO_UNIT,
        .pierce = 1,
        .tags = at->tags,
        .starts_at = state->time,
        .ticks_at = FIXED_MAX,
    };
}

static bool has_room(engine *run, const effect_call *call) {
    if (run->state->object_count == run->state->room.objects) {
        tell_limit(run, &call->context, LIMIT_OBJECTS);
        return false;
    }
    return true;
}

static void tell_object_event(engine *run, const context *cause, const object *flying,
                              bool starts) {
    bool is_field = object_is_field(flying);
    const battle_kind kinds[2][2] = {{BATTLE_EVENT_PROJECTILE_END, BATTLE_EVENT_LAUNCH},
                                     {BATTLE_EVENT_FIELD_END, BATTLE_EVENT_FIELD_START}};
    battle_member *event = tell_event(run, cause, kinds[is_field][starts], ALL_VIEWS);
    if (is_field) {
        tell_name(run, BATTLE_KEY_FIELD, flying->effect->field->head.id);
    } else {
        tell_name(run, BATTLE_KEY_PROJECTILE, flying->effect->projectile->head.id);
    }

    battle_key list = is_field ? BATTLE_KEY_FIELDS : BATTLE_KEY_PROJECTILES;
    if (starts) {
        battle_member *set = tell_set(run, list, flying->id);
        describe_object(run, flying);
        tell_end(run, set);
    } else {
        tell_remove(run, list, flying->id);
    }
    tell_event_end(run, event);
}

static void start_on(engine *run, const context *at, effect_list effects, thing target) {
    group targets;
    targets.at[0] = target;
    targets.count = target != NOTHING;
    effects_start(run, at, effects, &targets);
}

static void tell_impact(engine *run, const context *at, const object *flying, thing target) {
    battle_member *event = tell_event(run, at, BATTLE_EVENT_IMPACT, ALL_VIEWS);
    tell_name(run, BATTLE_KEY_PROJECTILE, flying->effect->projectile->head.id);
    tell_unit(run, BATTLE_KEY_TARGET, target);
    tell_point(run, at->point);
    tell_event_end(run, event);
}

static fixed time_at(const object *flying, fixed distance) {
    return fixed_add(flying->starts_at, fixed_divide(distance, flying->pace));
}

static void set_course(engine *run, const effect_call *call, object *flying) {
    const projectile_row *row = call->row->projectile;
    const context *at = &call->context;
    bool is_at_point = call->row->at != NULL || at->target == at->source;
    thing goal = is_at_point ? evaluate_thing(run, at, call->row->at, thing_make(THING_POINT, 0))
                             : at->target;

    area *course = &flying->area;
    course->from = context_locate(run, at, at->source);
    course->to = context_locate(run, at, goal);
    course->length = space_distance(course->from, course->to);
    course->width = fixed_clamp(evaluate_or(run, at, row->width, PROJECTILE_WIDTH), 0, SPACE_REACH);
    flying->target = thing_of_unit(thing_unit(run->state, goal));
    flying->pace = evaluate_or(run, at, row->speed, FIXED_ONE);
    if (flying->pace <= 0 && row->path != PATH_INSTANT) {
        engine_limit(run, LIMIT_NUMBER);
    }
    flying->pace = fixed_max(1, flying->pace);

    if (row->path == PATH_STRAIGHT) {
        fixed range = evaluate_or(run, at, row->range, course->length);
        course->length = fixed_max(0, engine_cap(run, range, SPACE_REACH, LIMIT_NUMBER));
        course->to = row->range != NULL ? space_toward(course->from, course->to, course->length)
                                        : course->to;
        flying->pierce =
            fixed_to_int(evaluate_or(run, at, row->pierce, FIXED_ONE), 1, BATTLE_UNITS_MAX);
    }
    flying->spot = course->to;
    flying->ends_at = time_at(flying, row->path != PATH_INSTANT ? course->length : 0);
}

void object_launch(engine *run, effect_call *call) {
    const projectile_row *row = call->row->projectile;
    if (row->path != PATH_INSTANT && !has_room(run, call)) {
        return;
    }
    object flying = make_object(run, call);
    flying.action = call->context.action;
    set_course(run, call, &flying);
    tell_object_event(run, &call->context, &flying, true);
    effects_count(run, call->tally, call->context.target);
    if (row->path != PATH_INSTANT) {
        run->state->objects[run->state->object_count++] = flying;
        return;
    }

    context at;
    context_of_object(run, &flying, flying.spot, &at);
    at.depth = call->context.depth;
    tell_impact(run, &at, &flying, flying.target);
    tell_object_event(run, &at, &flying, false);
    start_on(run, &at, row->on_end, NOTHING);
    start_on(run, &at, row->effects, flying.target);
}

static void start_inside(engine *run, const context *at, const object *field, effect_list effects) {
    if (effects.count == 0) {
        return;
    }
    const field_row *row = field->effect->field;
    group found;
    select_or(run, at, row->affects, POOL_ENEMIES, &found);

    size_t kept = 0;
    for (size_t i = 0; i < found.count; i++) {
        if (ground_contains(run->state->stage, row->shape.kind, &field->area,
                            context_locate(run, at, found.at[i]))) {
            found.at[kept++] = found.at[i];
        }
    }
    found.count = kept;
    effects_start(run, at, effects, &found);
}

void object_lay_field(engine *run, effect_call *call) {
    if (!has_room(run, call)) {
        return;
    }
    const field_row *row = call->row->field;
    const context *cause = &call->context;
    object field = make_object(run, call);
    field.spot = context_locate(
        run, cause, evaluate_thing(run, cause, call->row->at, thing_make(THING_POINT, 0)));
    field.area = select_area(&(reader){.run = run, .at = cause}, &row->shape);
    bool faces = row->shape.kind == SHAPE_RECTANGLE || row->shape.kind == SHAPE_SECTOR;
    field.area.from = faces ? context_locate(run, cause, cause->source) : field.spot;
    field.area.to = field.spot;

    field.ends_at =
        fixed_add(field.starts_at, fixed_max(0, evaluate_or(run, cause, row->duration, 0)));
    field.pace = fixed_max(0, evaluate_or(run, cause, row->interval, 0));
    if (field.pace == 0 && row->on_tick.count > 0) {
        engine_limit(run, LIMIT_NUMBER);
    }
    field.ticks_at = field.pace > 0 ? fixed_add(field.starts_at, field.pace) : FIXED_MAX;
    run->state->objects[run->state->object_count++] = field;
    tell_object_event(run, cause, &field, true);
    effects_count(run, call->tally, cause->target);

    context at;
    context_of_object(run, &field, field.spot, &at);
    at.action = cause->action;
    at.depth = cause->depth;
    start_inside(run, &at, &field, row->on_start);
}

// The unit that a straight projectile will meet next, as they all stand now, and how far along.
static const unit *next_in_path(engine *run, const object *flying, fixed *along) {
    const area *course = &flying->area;
    context at;
    context_of_object(run, flying, course->to, &at);
    group found;
    select_or(run, &at, flying->effect->projectile->hits, POOL_ENEMIES, &found);

    const unit *nearest = NULL;
    for (size_t i = 0; i < found.count; i++) {
        const unit *who = thing_as_unit(run->state, found.at[i]);
        if (!unit_stands(who) || (flying->struck & unit_bit(who)) != 0 ||
            found.at[i] == flying->source ||
            !space_contains(SHAPE_RECTANGLE, course, who->position) ||
            !paths_in_sight(run, course->from, who->position)) {
            continue;
        }
        fixed ahead =
            fixed_min(space_project(course->from, course->to, who->position).x, course->length);
        if (time_at(flying, ahead) >= run->state->time && (nearest == NULL || ahead < *along)) {
            nearest = who;
            *along = ahead;
        }
    }
    return nearest;
}

fixed object_due_at(engine *run, const object *flying) {
    if (flying->pierce == 0) {
        return run->state->time;
    }
    fixed along = 0;
    if (!object_is_field(flying) && flying->effect->projectile->path == PATH_STRAIGHT &&
        next_in_path(run, flying, &along) != NULL) {
        return time_at(flying, along);
    }
    return fixed_min(flying->ticks_at, flying->ends_at);
}

static void strike(engine *run, object *flying, point spot, const unit *who) {
    context at;
    context_of_object(run, flying, spot, &at);
    flying->struck |= who != NULL ? unit_bit(who) : 0;
    if (--flying->pierce == 0) {
        flying->spot = spot;
    }
    tell_impact(run, &at, flying, thing_of_unit(who));
    start_on(run, &at, flying->effect->projectile->effects, thing_of_unit(who));
}

static void fire_projectile(engine *run, object *flying) {
    const projectile_row *row = flying->effect->projectile;
    if (row->path == PATH_STRAIGHT) {
        fixed along = 0;
        const unit *who = next_in_path(run, flying, &along);
        if (who != NULL && time_at(flying, along) <= run->state->time) {
            strike(run, flying, space_toward(flying->area.from, flying->area.to, along), who);
        } else if (flying->ends_at <= run->state->time) {
            flying->pierce = 0;
        }
        return;
    }

    const unit *who = thing_as_unit(run->state, flying->target);
    point spot = row->homing && unit_stands(who) ? who->position : flying->area.to;
    bool is_there =
        unit_stands(who) && space_distance(spot, who->position) <= flying->area.width / 2;
    strike(run, flying, spot, is_there ? who : NULL);
}

static void fire_field(engine *run, object *field) {
    const field_row *row = field->effect->field;
    context at;
    context_of_object(run, field, field->spot, &at);
    if (field->ticks_at <= field->ends_at) {
        field->ticks_at = fixed_add(run->state->time, field->pace);
        start_inside(run, &at, field, row->on_tick);
    } else {
        field->pierce = 0;
        start_inside(run, &at, field, row->on_end);
    }
}

static void remove_object(engine *run, object *flying) {
    battle *state = run->state;
    context at;
    context_of_object(run, flying, flying->spot, &at);
    tell_object_event(run, &at, flying, false);
    if (!object_is_field(flying)) {
        start_on(run, &at, flying->effect->projectile->on_end, NOTHING);
    }

    size_t after = --state->object_count - (size_t)(flying - state->objects);
    memmove(flying, flying + 1, after * sizeof *flying);
}

void object_fire(engine *run, object *flying) {
    if (flying->pierce == 0) {
        remove_object(run, flying);
    } else if (object_is_field(flying)) {
        fire_field(run, flying);
    } else {
        fire_projectile(run, flying);
    }
}
