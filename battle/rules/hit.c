// A hit's pipeline, and the change of HP that it ends in.
#include "battle/formula/evaluate.h"
#include "battle/report/tell.h"
#include "battle/rules/trigger_event.h"

enum {
    SHARED_KNOWN,
    SHARED_MISS,
    SHARED_CRIT,
    SHARED_AMOUNT,
};

static inline void run_step(const reader *with, trigger_event_frame *hit, const step_row *step) {
    if (step->miss != NULL && evaluate(with, step->miss) != 0) {
        hit->miss = true;
        return;
    }
    if (step->crit != NULL) {
        hit->crit = evaluate(with, step->crit) != 0;
    }
    if (step->amount != NULL) {
        hit->amount = evaluate(with, step->amount);
    }
}

// A `once` step is worked out for the effect's first target, and the others get the same result.
static void run_shared_step(const reader *with, trigger_event_frame *hit, const step_row *step,
                            int64_t *shared) {
    if (shared[SHARED_KNOWN] == 0) {
        run_step(with, hit, step);
        shared[SHARED_KNOWN] = 1;
        shared[SHARED_MISS] = hit->miss;
        shared[SHARED_CRIT] = hit->crit;
        shared[SHARED_AMOUNT] = hit->amount;
        return;
    }
    hit->miss = step->miss != NULL ? shared[SHARED_MISS] != 0 : hit->miss;
    hit->crit = step->crit != NULL ? shared[SHARED_CRIT] != 0 : hit->crit;
    hit->amount = step->amount != NULL ? shared[SHARED_AMOUNT] : hit->amount;
}

static const char *summary_of(const trigger_event_frame *hit) {
    if (hit->miss) {
        return "misses";
    }
    return hit->crit ? "crits" : "gives";
}

void hit_run_pipeline(engine *run, frame *top) {
    trigger_event_frame *hit = &top->raised;
    const pipeline_row *pipeline = hit->pipeline;
    const reader *with = &(reader){.run = run, .at = &top->context};
    for (size_t i = 0; i < pipeline->steps.count && !hit->miss; i++) {
        const step_row *step = pipeline->steps.at[i];
        if (step->condition != NULL && evaluate(with, step->condition) == 0) {
            continue;
        }

        hit_set_values(run, &top->context, step->values, top);
        if (step->once && hit->tally != NO_CELL) {
            size_t first = (size_t)hit->tally + DETAIL_TALLIED + i * SHARED_CELLS_PER_STEP;
            run_shared_step(with, hit, step, &run->cells[first]);
        } else {
            run_step(with, hit, step);
        }
        ENGINE_NOTE(run, &top->context, .kind = BATTLE_NOTE_HIT, .row = step->head.id,
                    .detail = summary_of(hit), .value = hit->amount);
    }

    const unit *target = thing_as_unit(run->state, top->context.target);
    hit->immune =
        pipeline->kind == PIPELINE_DAMAGE && target != NULL && unit_is(target, DAMAGE_IMMUNE);
    hit->amount = hit->immune ? 0 : hit->amount;
}

// Its elements, and what they did to the amount.
static void tell_hit_tags(engine *run, const frame *top, const status *cause) {
    const battle_pack *pack = run->pack;
    const context *at = &top->context;
    battle_member *list = tell_list(run, BATTLE_KEY_TAGS);
    if (cause != NULL) {
        list->views = tell_views(run, cause->holder, cause->row->visible);
    }
    FOR_EACH_TAG (tag, &pack->tags, &at->tags) {
        if (tags_have(&pack->tags, &pack->element_tags, tag) &&
            run->next_member - list <= PACK_FEW_TAGS) {
            tell_name(run, BATTLE_NO_KEY, pack->tags.at[tag]);
        }
    }

    bool is_weighed = top->raised.pipeline->weighs_elements && !top->raised.immune;
    fixed_wide factor = is_weighed ? evaluate_matchup(run, at) : FIXED_ONE;
    if (factor != FIXED_ONE) {
        tell_name(run, BATTLE_NO_KEY, factor > FIXED_ONE ? "weak" : "resisted");
    }
    tell_end(run, list);
}

static void tell_hit(engine *run, const frame *top, const unit *target, bool heals) {
    const trigger_event_frame *hit = &top->raised;
    const context *at = &top->context;
    battle_member *event = tell_event_on(run, at, heals ? BATTLE_EVENT_HEAL : BATTLE_EVENT_DAMAGE);
    tell_number(run, BATTLE_KEY_AMOUNT, heals ? hit->dealt : hit->amount);
    if (!heals) {
        tell_number(run, BATTLE_KEY_ABSORBED, hit->absorbed);
    }
    tell_flag(run, BATTLE_KEY_CRIT, hit->crit);
    tell_number(run, BATTLE_KEY_HP, target->values[UNIT_HP]);
    if (hit->immune) {
        tell_flag(run, BATTLE_KEY_IMMUNE, true);
    }

    const status *cause = thing_as_status(run->state, at->status);
    const skill_row *skill = thing_skill_row(run->state, at->skill);
    if (cause != NULL) {
        tell_name(run, BATTLE_KEY_STATUS, cause->row->head.id)->views =
            tell_views(run, cause->holder, cause->row->visible);
    }
    if (!heals && tags_have_any(&run->pack->tags, &run->pack->element_tags, &at->tags)) {
        tell_hit_tags(run, top, cause);
    }
    if (skill != NULL && at->action == 0) {
        tell_name(run, BATTLE_KEY_SKILL, skill->head.id);
    }
    tell_event_end(run, event);
}

bool hit_apply(engine *run, frame *top) {
    trigger_event_frame *hit = &top->raised;
    unit *target = thing_as_unit(run->state, top->context.target);
    unit *source = thing_unit(run->state, top->context.source);
    assert(target != NULL && target->alive);
    fixed *hp = &target->values[UNIT_HP];
    bool heals = hit->pipeline->kind == PIPELINE_HEAL;

    hit->amount = fixed_max(0, hit->amount);
    if (heals) {
        hit->dealt = fixed_clamp(hit->amount, 0, target->stats[STAT_MAX_HP] - *hp);
        *hp += hit->dealt;
        target->healing_taken = engine_add(run, target->healing_taken, hit->dealt);
    } else {
        hit->immune = unit_is(target, DAMAGE_IMMUNE);
        hit->amount = hit->immune ? 0 : hit->amount;
        if (unit_is(target, CANNOT_DIE)) {
            hit->amount = fixed_clamp(hit->amount, 0, *hp - FIXED_ONE);
        }
        hit->dealt = fixed_min(hit->amount, *hp);
        *hp -= hit->dealt;
        target->damage_taken = engine_add(run, target->damage_taken, hit->dealt);
    }
    if (source != NULL) {
        fixed *total = heals ? &source->healing_done : &source->damage_dealt;
        *total = engine_add(run, *total, hit->dealt);
    }

    ENGINE_NOTE(run, &top->context, .kind = BATTLE_NOTE_HIT, .row = hit->pipeline->head.id,
                .detail = heals ? "heals" : "deals", .value = hit->dealt);
    tell_hit(run, top, target, heals);
    if (!heals && hit->amount > 0 && *hp == 0) {
        trigger_event_raise(run, &top->context, ON_DEATH, NO_CELL)->raised.amount = hit->amount;
    }
    return true;
}
