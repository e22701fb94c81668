// The part of formulas that finds skills: in commands, in piles and in the whole game.
#include "battle/formula/evaluate.h"
#include "battle/state/skills.h"

static unit *unit_asked(const reader *with, const formula *node) {
    with->run->work++;
    return thing_unit(with->run->state, (thing)evaluate(with, node->arguments[0]));
}

fixed_wide query_last_command(const reader *with, const formula *node) {
    const unit *who = unit_asked(with, node);
    if (who == NULL) {
        return NOTHING;
    }
    return node->value == DETAIL_SKILL ? who->last_skill : who->last_target;
}

fixed_wide query_pending_command(const reader *with, const formula *node) {
    battle *state = with->run->state;
    unit *who = unit_asked(with, node);
    const intent *plan = who != NULL ? unit_pending(state, who) : NULL;

    // While others still choose, their prompts must not betray a command that a player has queued.
    if (plan == NULL || plan->skill == NOTHING ||
        (state->phase == PHASE_ROUND_CHOICE && unit_obeys(who) && !intent_is_imposed(plan))) {
        return NOTHING;
    }
    return node->value == DETAIL_SKILL ? plan->skill : plan->target;
}

fixed_wide query_same_skill(const reader *with, const formula *node) {
    const battle *state = with->run->state;
    const skill_row *one = skills_root_row(state, (thing)evaluate(with, node->arguments[0]));
    const skill_row *other = skills_root_row(state, (thing)evaluate(with, node->arguments[1]));
    with->run->work++;
    return one != NULL && one == other;
}

// Goes through the game's skills that meet the node's condition, with `next` from 0. Each is the
// owner's, if that is a unit, but has no level or resources of its own.
static thing next_of_game(const reader *with, const formula *node, size_t *next) {
    engine *run = with->run;
    const unit *owner = thing_unit(run->state, with->at->owner);
    owner = owner != NULL ? owner : unit_at(run->state, 0);
    reader each = *with;
    while (owner != NULL && *next < run->pack->tables[TABLE_SKILLS].count &&
           run->work <= WORK_MAX) {
        const skill_row *row = pack_row(run->pack, TABLE_SKILLS, (*next)++);
        each.it = thing_of_skill(owner, NOT_KNOWN, (size_t)row->head.index);
        run->work++;
        if (!row->is_step && row->slot != SLOT_ITEM && row->slot != SLOT_OTHER &&
            (node->count == 0 || evaluate(&each, node->arguments[0]) != 0)) {
            return each.it;
        }
    }
    return NOTHING;
}

// It makes no list, since a game may have more skills than a group holds.
fixed_wide query_random_skill(const reader *with, const formula *node) {
    int64_t count = 0;
    for (size_t next = 0; next_of_game(with, node, &next) != NOTHING;) {
        count++;
    }

    thing drawn = NOTHING;
    size_t next = 0;
    for (int64_t left = count > 1 ? engine_roll(with->run, count) + 1 : count; left > 0; left--) {
        drawn = next_of_game(with, node, &next);
    }
    return drawn;
}

void select_skills(const reader *with, const formula *node, group *found) {
    if (node->op == OP_ALL_SKILLS) {
        size_t next = 0;
        for (thing skill; (skill = next_of_game(with, node, &next)) != NOTHING;) {
            if (found->count == GROUP_MAX) {
                engine_limit(with->run, LIMIT_GROUP);
                return;
            }
            found->at[found->count++] = skill;
        }
        return;
    }

    const unit *who = thing_unit(with->run->state, (thing)evaluate(with, node->arguments[0]));
    if (who != NULL && node->op == OP_PILE) {
        with->run->work += who->skill_count;
        skills_list_pile(who, (skill_pile)node->value, found);
        return;
    }
    for (size_t i = 0; who != NULL && i < who->skill_count; i++) {
        if (known_is_at_hand(&who->skills[i])) {
            found->at[found->count++] = skills_thing_at(who, i);
        }
    }
}
