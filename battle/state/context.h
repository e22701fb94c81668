// Makes and reads contexts: what the roles of formulas mean at one place in resolution.
#pragma once

#include "battle/state/lineup.h"
#include "battle/state/workspace.h"

// Where a thing is. On a grid, what is nowhere is off the map, and a trigger event is at its point.
static inline point context_locate(const engine *run, const context *at, thing what) {
    const unit *who = thing_unit(run->state, what);
    if (who != NULL) {
        return who->position;
    }
    if (thing_as_square(run->state, thing_or_holder(run->state, what)) >= 0) {
        return thing_square_centre(run->state, thing_or_holder(run->state, what));
    }
    if (thing_kind_of(what) == THING_TRIGGER_EVENT && run->state->stage->grid != GRID_NONE &&
        at->raised != NO_FRAME && at->raised < run->frame_count) {
        return run->frames[at->raised].context.point;
    }
    if (thing_kind_of(what) == THING_SLOT) {
        return lineup_slot_position(run->state, thing_side(run->state, what),
                                    thing_slot_number(what));
    }
    return thing_kind_of(what) == THING_POINT ? at->point : (point){0};
}

// These fill in a context where it lies: returned by value, one would be copied several times.

// All of the roles are this thing.
static inline void context_at(thing owner, point spot, context *at) {
    at->owner = at->source = at->target = at->outer = at->aim = owner;
    at->skill = at->status = NOTHING;
    at->targets = (span){NO_CELL, 1};
    at->scope = NO_CELL;
    at->raised = NO_FRAME;
    at->depth = 0;
    at->mortal = false;
    at->index = 0;
    at->release = at->action = at->hit = 0;
    at->object_effect = NO_OBJECT;
    at->point = spot;
    at->tags = (tag_set){0};
}

static inline void context_of(const engine *run, thing owner, context *at) {
    const unit *who = thing_as_unit(run->state, owner);
    context_at(owner, who != NULL ? who->position : (point){0}, at);
}

// The same, as a part of the action, hit and depth of `cause`, which may be NULL.
static inline void context_following(const engine *run, const context *cause, thing owner,
                                     context *at) {
    context_of(run, owner, at);
    if (cause != NULL) {
        at->action = cause->action;
        at->hit = cause->hit;
        at->depth = cause->depth;
        at->tags = cause->tags;
    }
}

static inline void context_of_offer(const offer *use, context *at) {
    context_at(thing_make(THING_UNIT, use->who->index), use->who->position, at);
    at->skill = use->skill;
    at->tags = use->row->tags;
}

static inline void context_of_skill(const engine *run, thing skill, context *at) {
    const skill_row *row = thing_skill_row(run->state, skill);
    context_of(run, thing_of_unit(thing_unit(run->state, skill)), at);
    at->skill = skill;
    if (row != NULL) {
        at->tags = row->tags;
    }
}

static inline void context_of_status(const engine *run, const status *held, context *at) {
    context_of(run, held->holder, at);
    at->source = held->source;
    at->skill = held->skill;
    at->status = thing_of_status(run->state, held);
    if (thing_is_place(held->holder)) {
        at->point = context_locate(run, at, held->holder);
    }
}

// The trigger event that a formula's `event` means, or NULL.
static inline frame *context_trigger_event(engine *run, const context *at) {
    if (at->raised == NO_FRAME || at->raised >= run->frame_count) {
        return NULL;
    }
    frame *found = &run->frames[at->raised];
    return found->kind == FRAME_TRIGGER_EVENT ? found : NULL;
}

// The holder of this resource that `target` stands for, or else the context's own; or NOTHING.
static inline thing context_holder(const engine *run, const context *at, const resource_row *row,
                                   thing target) {
    thing holder = thing_in_scope(run->state, target, row->scope);
    if (holder == NOTHING && (row->scope == SCOPE_STATUS || row->scope == SCOPE_SKILL)) {
        return thing_in_scope(run->state, row->scope == SCOPE_STATUS ? at->status : at->skill,
                              row->scope);
    }
    return holder;
}
