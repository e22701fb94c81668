#include "battle/rules/reasons.h"

// What it means when a kind's handler does nothing. An empty text is for one that always acts.
static const char *const usual_reasons[EFFECT_KINDS] = {
    [EFFECT_HIT] = "its target is not a living unit",
    [EFFECT_CHANGE] = "nothing here holds that resource",
    [EFFECT_APPLY] = "there is no status to copy, or it is a passive",
    [EFFECT_REMOVE] = "there is nothing that it can remove",
    [EFFECT_CAST] = "there is no such skill, or nobody to use it",
    [EFFECT_CHOOSE] = "there is nothing to choose, or nobody to choose it",
    [EFFECT_STOP_CAST] = "its target is not casting",
    [EFFECT_GRANT_TURN] = "its target is not in a slot, or has all the extra turns it can",
    [EFFECT_ALTER] = "no event is waiting to happen",
    [EFFECT_CANCEL] = "no event is waiting to happen",
    [EFFECT_SUMMON] = "there is no room, or its count is 0",
    [EFFECT_MOVE] = "its target cannot move, or has nowhere to go",
    [EFFECT_SHIFT] = "its target is not in a slot, or cannot move",
    [EFFECT_SWAP] = "its source and target are not allies in different slots",
    [EFFECT_LAUNCH] = "there is no room for another projectile",
    [EFFECT_FIELD] = "there is no room for another field",
    [EFFECT_END_BATTLE] = "",
    [EFFECT_CUE] = "",
    [EFFECT_SIGNAL] = "no trigger listens for a signal",
    [EFFECT_SEQUENCE] = "",
    [EFFECT_IF] = "its condition is false",
    [EFFECT_FOR_EACH] = "",
    [EFFECT_REPEAT] = "",
    [EFFECT_RETHINK] = "its target has no command of the AI's waiting",
    [EFFECT_GRANT] = "there is no such skill, or no room for it",
    [EFFECT_REVOKE] = "its target is not a skill that a unit has",
    [EFFECT_TRANSFORM] = "there is no other unit to copy",
    [EFFECT_COMMAND] = "there is no such skill, or its target can take no command now",
    [EFFECT_DRAW] = "there is nothing to draw, or its count is 0",
    [EFFECT_PUT] = "its target is not a skill that can go in that pile",
    [EFFECT_SHUFFLE] = "its target has no piles",
};

static const char *reason_for_call(const engine *run, const effect_call *call) {
    const effect_row *row = call->row;
    if (call->obstacle != NULL) {
        return call->obstacle;
    }
    if (run->chain.cut) {
        return reasons_stop(run);
    }
    if (row->kind == EFFECT_IF && (row->effects.count == 0 || row->condition == NULL)) {
        return "it has no effects for this case";
    }
    return usual_reasons[row->kind] != NULL ? usual_reasons[row->kind]
                                            : "its target is not something that it can act on";
}

void reasons_run_handler(engine *run, effect_call *call) {
    const effect_row *row = call->row;
    ENGINE_NOTE(run, &call->context, .kind = BATTLE_NOTE_EFFECT, .row = row->head.id,
                .detail = pack_effect_names[row->kind]);

    int height = run->frame_count;
    int64_t successes = run->cells[call->tally + DETAIL_COUNT];
    call->obstacle = NULL;
    call->skill = NULL;
    effect_handlers[row->kind](run, call);
    if (run->frame_count != height || run->cells[call->tally + DETAIL_COUNT] != successes ||
        run->stopped) {
        return;
    }

    const char *reason = reason_for_call(run, call);
    if (reason[0] != '\0') {
        ENGINE_NOTE(run, &call->context, .kind = BATTLE_NOTE_IDLE, .row = row->head.id,
                    .detail = reason, .subject = call->skill != NULL ? call->skill->head.id : NULL);
    }
}

// For a hit that has landed.
static const char *reason_for_hit(const trigger_event_frame *hit) {
    if (hit->dealt != 0 || hit->pipeline->kind == PIPELINE_NONE) {
        return NULL;
    }
    if (hit->immune) {
        return "its target is immune";
    }
    if (hit->absorbed > 0) {
        return "all of it was absorbed";
    }
    return hit->amount > 0 && hit->pipeline->kind == PIPELINE_HEAL ? "its target has full HP"
                                                                   : "its amount came to 0";
}

static const char *reason_for_status(const trigger_event_frame *raised, const unit *who) {
    if (raised->amount <= 0) {
        return "its stacks came to 0";
    }
    if (who != NULL && raised->status_row->control && unit_is(who, CONTROL_IMMUNE)) {
        return "its target is immune";
    }
    if (raised->timed && raised->duration <= 0) {
        return "its duration came to 0";
    }
    return raised->status_row->merge == MERGE_IGNORE
               ? "its target has the status already, or no room for it"
               : "its target cannot hold a status, or there is no room for one";
}

static const char *reason_for_event(const engine *run, const frame *top) {
    const trigger_event_frame *raised = &top->raised;
    const unit *who = thing_as_unit(run->state, top->context.target);
    if (raised->happened) {
        return raised->kind == ON_HIT ? reason_for_hit(raised) : NULL;
    }
    if (raised->cancelled || raised->miss) {
        return raised->cancelled ? "a trigger cancelled it" : "it missed";
    }
    if (raised->kind == ON_REVIVE) {
        return who != NULL && who->alive ? "its target is alive" : "its target cannot come back";
    }
    if (who != NULL && !who->alive) {
        return "its target is dead";
    }

    switch (raised->kind) {
    case ON_CHANGE:
        return raised->amount == 0 ? "its amount came to 0" : "the resource is at its bound";
    case ON_STATUS_ADD:
        return reason_for_status(raised, who);
    case ON_GAUGE:
        return "only the timeline has gauges";
    case ON_MOVE:
        return "its target has nowhere to go";
    default:
        return "its target is not something that it can act on";
    }
}

void reasons_note_event(engine *run, const frame *top) {
    const char *reason = reason_for_event(run, top);
    if (reason != NULL) {
        reasons_note_for(run, &top->context, top->raised.tally, reason);
    }
}

void reasons_note_for(engine *run, const context *at, int16_t tally, const char *reason) {
    for (int i = run->frame_count; i-- > 0;) {
        const frame *below = &run->frames[i];
        if (below->kind == FRAME_EFFECTS && below->effects.current != NULL &&
            below->effects.tally == tally) {
            reasons_note(run, at, below->effects.current, reason);
            return;
        }
    }
}
