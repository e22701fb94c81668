// In `rounds`, several units choose before any acts, and each is offered all that their player and
// their side have. This keeps their choices from counting on the same item or resource twice.
//
// Only allies count, or an opponent's secret choice would show. So does no gain that is still to
// come, since its skill may never be used.
#include "battle/decision/legal.h"
#include "battle/formula/evaluate.h"

// The skill that a unit is down to use in this round, or NOTHING.
static thing promise_of(const engine *run, const unit *who) {
    return (run->has_promised & unit_bit(who)) != 0 ? run->promises[who->index] : who->chosen.skill;
}

static void promise(engine *run, const unit *who, thing skill) {
    run->has_promised |= unit_bit(who);
    run->promises[who->index] = skill;
}

// Its `who` is NULL if the command is no choice, and its `row` if it passes.
static offer offer_of_command(const engine *run, const battle_command *command) {
    const unit *who =
        command->kind == BATTLE_COMMAND_CHOICE ? unit_by_id(run->state, command->unit) : NULL;
    const skill_row *row = pack_row(run->pack, TABLE_SKILLS, (size_t)command->skill);
    return who != NULL && row != NULL
               ? offer_make(who, skills_find_instance(who, row, command->instance), row)
               : (offer){.who = who};
}

void spending_note(engine *run, battle_commands given) {
    for (size_t i = 0; run->state->stage->mode == MODE_ROUNDS && i < given.count; i++) {
        offer use = offer_of_command(run, &given.entries[i]);
        if (use.who != NULL) {
            promise(run, use.who, use.skill);
        }
    }
}

// Goes through what the user's allies are down to use, with `left` from their side's set.
static bool next_promise(const engine *run, const offer *use, unit_set *left, offer *other) {
    while (*left != 0) {
        const unit *ally = unit_set_take(run->state, left);
        *other = offer_of_plan(run->state, &(intent){.skill = promise_of(run, ally)});
        if (ally != use->who && other->row != NULL) {
            return true;
        }
    }
    return false;
}

static bool is_item_promised(const engine *run, const offer *use) {
    const bag_entry *entry = unit_find_item(run->state, use->who, use->row->item);
    int promised = 0;
    offer other;
    for (unit_set left = run->state->line.sides[use->who->side];
         next_promise(run, use, &left, &other);) {
        promised +=
            other.row == use->row && other.who->seat == use->who->seat && offer_takes_item(&other);
    }
    return entry != NULL && promised >= entry->count;
}

// What the skill takes from this holder's resource.
static fixed cost_to(engine *run, const offer *use, const resource_row *row, thing holder) {
    const formula *amount = pack_map_find(use->row->cost, row);
    if (amount == NULL || thing_in_scope(run->state, use->skill, row->scope) != holder) {
        return 0;
    }

    context at;
    context_of_offer(use, &at);
    return fixed_max(0, evaluate_or(run, &at, amount, 0));
}

static bool is_resource_promised(engine *run, const offer *use, const resource_row *row) {
    thing holder = thing_in_scope(run->state, use->skill, row->scope);
    fixed own = holder != NOTHING ? cost_to(run, use, row, holder) : 0;
    fixed_wide promised = 0;
    offer other;
    for (unit_set left = run->state->line.sides[use->who->side];
         own > 0 && next_promise(run, use, &left, &other);) {
        promised += cost_to(run, &other, row, holder);
    }
    return promised > 0 &&
           thing_values(run->state, holder)[resource_place(run->state, row)] - promised - own <
               evaluate_floor(run, row, holder);
}

const row_head *spending_clash(engine *run, const offer *use) {
    if (run->state->stage->mode != MODE_ROUNDS) {
        return NULL;
    }
    if (offer_takes_item(use) && is_item_promised(run, use)) {
        return &use->row->item->head;
    }
    for (size_t i = 0; i < use->row->cost.count; i++) {
        const resource_row *row = use->row->cost.at[i].row;
        if (row->scope >= SCOPE_PLAYER && is_resource_promised(run, use, row)) {
            return &row->head;
        }
    }
    return NULL;
}

static bool has_choice_without_clash(engine *run, const unit *who) {
    offer use;
    for (size_t place = 0; legal_next_offer(run->state, who, NULL, &place, &use);) {
        aims targets;
        if (legal_disabled(run, &use, NULL, &targets) == NULL &&
            spending_clash(run, &use) == NULL) {
            return true;
        }
    }
    return false;
}

static bool is_replaced(const battle_command *commands, size_t count, size_t index) {
    for (size_t i = index + 1; i < count; i++) {
        if (commands[i].unit == commands[index].unit && commands[i].kind == commands[index].kind) {
            return true;
        }
    }
    return false;
}

battle_verdict battle_check_spending(const battle *state, battle_commands given,
                                     battle_commands more, battle_workspace *work, failure *why) {
    if (state->phase != PHASE_ROUND_CHOICE || state->asked != NULL) {
        return BATTLE_LEGAL;
    }

    engine *run = engine_visit(work, state, 0);
    spending_note(run, given);
    for (size_t i = 0; i < more.count; i++) {
        const unit *who = offer_of_command(run, &more.entries[i]).who;
        if (who != NULL) {
            promise(run, who, NOTHING);
        }
    }

    for (size_t i = 0; i < more.count; i++) {
        offer use = offer_of_command(run, &more.entries[i]);
        if (use.row == NULL || is_replaced(more.entries, more.count, i)) {
            continue;
        }
        const row_head *lacking = spending_clash(run, &use);
        if (lacking != NULL && has_choice_without_clash(run, use.who)) {
            failure_set_field(why, "skill",
                              "Unit %d cannot use \"%s\" now: other commands of this round leave "
                              "too little \"%s\".",
                              use.who->id, use.row->head.id, lacking->id);
            return BATTLE_ILLEGAL_SKILL;
        }
        promise(run, use.who, use.skill);
    }
    return BATTLE_LEGAL;
}
