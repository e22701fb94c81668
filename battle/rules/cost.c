// What using a skill takes: resources, an item, its place in the hand and its cooldown.
#include "battle/decision/legal.h"
#include "battle/formula/evaluate.h"
#include "battle/report/tell.h"
#include "battle/rules/resource.h"
#include "battle/rules/skills.h"
#include "battle/rules/trigger_event.h"

static inline void transfer(engine *run, context *at, row_map amounts, int sign) {
    for (size_t i = 0; i < amounts.count; i++) {
        const resource_row *row = amounts.at[i].row;
        thing holder = context_holder(run, at, row, at->owner);
        if (holder == NOTHING) {
            continue;
        }

        fixed amount = sign * evaluate_or(run, at, amounts.at[i].value, 0);
        at->target = holder;
        fixed dealt = resource_change(run, at, row, holder, amount);
        frame *notice = dealt != 0 ? trigger_event_notice(run, at, ON_CHANGE) : NULL;
        at->target = at->owner;
        if (notice != NULL) {
            notice->raised.resource = row;
            notice->raised.amount = amount;
            notice->raised.dealt = dealt;
        }
    }
}

static void tell_cooldowns(engine *run, const context *cause, const unit *who) {
    uint8_t allies = tell_views(run, thing_of_unit(who), VISIBLE_ALLIES);
    battle_member *event = tell_event(run, cause, BATTLE_EVENT_SKILLS, allies);
    tell_who(run, BATTLE_KEY_TARGET, who);
    tell_name(run, BATTLE_KEY_REASON, "cooldown");
    battle_member *set = tell_set(run, BATTLE_KEY_UNITS, who->id);
    describe_cooldowns(run, who);
    tell_end(run, set);
    tell_event_end(run, event);
}

void cost_pay(engine *run, const offer *use, const context *cause) {
    const battle *state = run->state;
    const skill_row *row = use->row;
    const unit *who = use->who;
    thing skill = use->skill;

    bag_entry *entry = offer_takes_item(use) ? unit_find_item(state, who, row->item) : NULL;
    if (entry != NULL && entry->count > 0) {
        entry->count--;
        entry->used++;
        tell_bag(run, cause, who->seat, row->item);
    }
    if (who->has_piles) {
        skills_spend(run, cause, skill);
    }
    if (row->cost.count == 0 && row->gain.count == 0 && row->cooldown == NULL) {
        return;
    }

    // The roles are as they were in the prompt, so that the price is the one that was shown.
    context at;
    context_following(run, cause, cause->owner, &at);
    at.skill = skill;
    transfer(run, &at, row->cost, -1);
    transfer(run, &at, row->gain, 1);

    known_skill *known = thing_known(state, skill);
    if (known != NULL && row->cooldown != NULL) {
        thing_values(state, skill)[SKILL_COOLDOWN] =
            fixed_max(0, evaluate_or(run, &at, row->cooldown, 0));
        known->fresh = state->actor == at.owner;
        tell_cooldowns(run, cause, who);
    }
}

void cost_end_turn(engine *run, unit *who) {
    size_t stride = run->state->resources[SCOPE_SKILL].width;
    fixed *values = who->skill_values;
    bool has_changed = false;
    known_skill *end = who->skills + who->skill_count;
    for (known_skill *known = who->skills; known < end; known++, values += stride) {
        if (values[SKILL_COOLDOWN] != 0 && !known->fresh) {
            values[SKILL_COOLDOWN] = fixed_max(0, values[SKILL_COOLDOWN] - FIXED_ONE);
            has_changed = true;
        }
        known->fresh = false;
    }
    if (has_changed && run->pack->has_cooldowns) {
        tell_cooldowns(run, NULL, who);
    }
}
