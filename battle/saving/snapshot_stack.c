// The part of a snapshot that holds resolution which has stopped for a choice.
#include "battle/saving/walk.h"

static void walk_span(walker *walk, span *cells, int cell_count) {
    WALK(walk, cells->first, NO_CELL, cell_count);
    WALK(walk, cells->count, 0, cells->first == NO_CELL ? 1 : cell_count - cells->first);
}

static void walk_context(walker *walk, context *at, const parked_stack *parked) {
    WALK_THING(walk, at->owner);
    WALK_THING(walk, at->source);
    WALK_THING(walk, at->target);
    WALK_THING(walk, at->outer);
    WALK_THING(walk, at->aim);
    WALK_THING(walk, at->skill);
    WALK_THING(walk, at->status);
    walk_span(walk, &at->targets, parked->cell_count);
    WALK(walk, at->scope, NO_CELL, parked->cell_count);
    WALK(walk, at->raised, NO_FRAME, parked->frame_count - 1);
    WALK(walk, at->depth, 0, TRIGGER_DEPTH_MAX + 1);
    WALK_FLAG(walk, at->mortal);
    WALK(walk, at->index, 0, GROUP_MAX);
    WALK(walk, at->release, 0, RELEASES_MAX);
    WALK_SERIAL(walk, at->action);
    WALK_SERIAL(walk, at->hit);
    walk_point(walk, &at->point);
    walk_tags(walk, &at->tags);
    if (walk->version >= 2) {
        WALK(walk, at->object_effect, NO_OBJECT,
             (int64_t)walk->state->pack->tables[TABLE_EFFECTS].count - 1);
    } else {
        WALK_SET(walk, at->object_effect, NO_OBJECT);
    }
}

static void walk_effects(walker *walk, effects_frame *list, int cell_count) {
    effect_list all = walk->state->pack->effect_lists;
    bool loads = walk->mode == WALK_LOAD;
    int64_t next = walk_value(walk, loads ? 0 : list->next - all.at, 0, (int64_t)all.count);
    int64_t end = walk_value(walk, loads ? 0 : list->end - all.at, next, (int64_t)all.count);
    if (loads && walk_require(walk, all.count > 0)) {
        list->next = all.at + next;
        list->end = all.at + end;
    }

    WALK_ROW(walk, list->current, TABLE_EFFECTS);
    if (list->current != NULL) {
        walk_span(walk, &list->targets, cell_count);
        WALK(walk, list->done, 0, GROUP_MAX);
        WALK(walk, list->pass, 0, REPEATS_MAX);
        WALK(walk, list->passes, 0, REPEATS_MAX);
        WALK(walk, list->tally, 0, cell_count);
    }
}

static void walk_listening(walker *walk, listening *search) {
    WALK_FLAG(walk, search->on);
    if (!search->on) {
        return;
    }
    WALK(walk, search->kind, 0, TRIGGER_EVENT_KINDS - 1);
    WALK(walk, search->when, 0, WHENS - 1);
    WALK(walk, search->priority, INT32_MIN, INT32_MAX);
    WALK_SERIAL(walk, search->place);
    WALK(walk, search->statuses, 0, walk->state->status_count);
}

// Whether the event has all that its remaining stages will read.
static bool is_whole(const trigger_event_frame *raised) {
    if (raised->kind == ON_HIT) {
        return raised->pipeline != NULL;
    }
    return raised->stage != STAGE_PIPELINE &&
           (raised->kind != ON_CHANGE || raised->resource != NULL) &&
           (raised->kind != ON_STATUS_ADD || raised->status_row != NULL);
}

static void walk_trigger_event(walker *walk, trigger_event_frame *raised, int cell_count) {
    WALK(walk, raised->kind, 0, TRIGGER_EVENT_KINDS - 1);
    WALK(walk, raised->stage, 0, STAGE_FINISH);
    WALK_FLAG(walk, raised->crit);
    WALK_FLAG(walk, raised->miss);
    WALK_FLAG(walk, raised->cancelled);
    WALK_FLAG(walk, raised->happened);
    WALK_FLAG(walk, raised->immune);
    WALK(walk, raised->values, 0, cell_count);
    WALK(walk, raised->tally, NO_CELL, cell_count);
    WALK_THING(walk, raised->status);
    WALK_ROW(walk, raised->pipeline, TABLE_PIPELINES);
    WALK_ROW(walk, raised->status_row, TABLE_STATUSES);
    WALK_ROW(walk, raised->resource, TABLE_RESOURCES);
    WALK_ROW(walk, raised->stat, TABLE_STATS);
    WALK_FIXED(walk, raised->amount);
    WALK_FIXED(walk, raised->absorbed);
    WALK_FIXED(walk, raised->dealt);
    WALK_FIXED(walk, raised->duration);
    WALK_FIXED(walk, raised->value);
    if (walk->version >= 2) {
        WALK_FLAG(walk, raised->timed);
    } else {
        WALK_SET(walk, raised->timed, raised->duration > 0);
    }
    walk_listening(walk, &raised->listening);
    walk_require(walk, is_whole(raised));
}

static void walk_cast_frame(walker *walk, frame *top) {
    const battle *state = walk->state;
    walk_cast(walk, &top->cast.cast);
    WALK_FLAG(walk, top->cast.bound);
    WALK_FLAG(walk, top->cast.aimed);
    walk_tags(walk, &top->cast.tags);
    walk_require(walk, top->cast.cast.action != 0 && top->context.scope != NO_CELL &&
                           thing_as_unit(state, top->context.owner) != NULL &&
                           thing_skill_row(state, top->context.skill) != NULL);
}

static void walk_sweep(walker *walk, sweep_frame *sweep) {
    WALK(walk, sweep->kind, 0, SWEEP_TIME);
    WALK(walk, sweep->count, 0, walk->state->status_count);
    WALK(walk, sweep->at, 0, sweep->count);
    WALK(walk, sweep->ticked, false, sweep->at < sweep->count);
}

static void walk_move(walker *walk, move_frame *move, int cell_count) {
    walk_point(walk, &move->origin);
    walk_point(walk, &move->goal);
    WALK_SERIAL(walk, move->left);
    WALK_SERIAL(walk, move->gap);
    WALK(walk, move->steps, 0, CHAIN_EFFECTS_MAX);
    WALK(walk, move->square, 0, PACK_SQUARES_MAX - 1);
    WALK(walk, move->tally, 0, cell_count);
    WALK_FLAG(walk, move->goes_away);
    walk_require(walk, move->square < walk->state->stage->layout.square_count);
}

void walk_parked(walker *walk, parked_stack *parked) {
    WALK(walk, parked->effects, 0, CHAIN_EFFECTS_MAX);
    WALK(walk, parked->cell_count, 0, PARKED_CELLS_MAX);
    walk_numbers(walk, parked->cells, (size_t)parked->cell_count);

    WALK(walk, parked->frame_count, 1, PARKED_FRAMES_MAX);
    for (frame *top = parked->frames; top < parked->frames + parked->frame_count; top++) {
        WALK(walk, top->kind, 0, FRAME_MOVE);
        WALK(walk, top->base, 0, parked->cell_count);
        walk_context(walk, &top->context, parked);
        switch (top->kind) {
        case FRAME_EFFECTS:
            walk_effects(walk, &top->effects, parked->cell_count);
            break;
        case FRAME_TRIGGER_EVENT:
            walk_trigger_event(walk, &top->raised, parked->cell_count);
            break;
        case FRAME_CAST:
            walk_cast_frame(walk, top);
            break;
        case FRAME_MOVE:
            walk_move(walk, &top->move, parked->cell_count);
            break;
        case FRAME_SWEEP:
            walk_sweep(walk, &top->sweep);
            break;
        }
    }
}
