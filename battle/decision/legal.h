// What a unit may do: its skills, what stands in their way, and whom they can be aimed at. `asked`
// is the `choose` effect that is asking, or NULL for a turn.
#pragma once

#include "battle/state/engine.h"
#include "battle/state/skills.h"

enum {
    OFFERS_MAX = KNOWN_MAX + BAG_MAX,
};

// Those whom a skill can be aimed at. Unless a formula has listed them, they go in line. For one
// that is aimed at a square, the list has the squares, and there are no units.
typedef struct aims {
    unit_set units;
    bool is_listed;
    group list;
} aims;

static inline offer offer_make(const unit *who, size_t known, const skill_row *row) {
    return (offer){who, row, thing_of_skill(who, known, (size_t)row->head.index)};
}

// Its `row` is NULL if the intent has no skill.
static inline offer offer_of_plan(const battle *state, const intent *plan) {
    if (plan->skill == NOTHING) {
        return (offer){0};
    }
    const row_head *row = state->pack->tables[TABLE_SKILLS].at[(uint16_t)plan->skill];
    return (offer){&state->units[thing_user_index(plan->skill)], (const skill_row *)row,
                   plan->skill};
}

static inline bool offer_takes_item(const offer *use) {
    return use->row->item != NULL && thing_known_index(use->skill) == NOT_KNOWN;
}

// The targets in order, listed only when someone asks.
static inline const group *aims_list(const battle *state, aims *targets) {
    if (!targets->is_listed) {
        unit_set_list(state, targets->units, &targets->list);
        targets->is_listed = true;
    }
    return &targets->list;
}

// Goes through the skills that a unit has for this decision, with `place` from 0. A prompt shows
// those that are listed.
static inline bool legal_next_offer(const battle *state, const unit *who, const effect_row *asked,
                                    size_t *place, offer *use) {
    if (asked != NULL) {
        if (*place >= asked->skills.count || *place >= OFFERS_MAX) {
            return false;
        }
        const skill_row *row = asked->skills.at[(*place)++];
        *use = offer_make(who, unit_find_skill(who, row), row);
        return true;
    }

    for (; *place < who->skill_count; ++*place) {
        if (known_is_at_hand(&who->skills[*place])) {
            const row_head *row = state->pack->tables[TABLE_SKILLS].at[who->skills[*place].row];
            *use = offer_make(who, (*place)++, (const skill_row *)row);
            return true;
        }
    }

    // The bag's items follow, but for those whose skill the unit has anyway.
    const seat *owner = who->seat != BATTLE_NO_SEAT ? &state->seats[who->seat] : NULL;
    while (owner != NULL && *place - who->skill_count < owner->bag_count) {
        const skill_row *row = owner->bag[(*place)++ - who->skill_count].item->skill;
        if (!row->is_learnt || unit_find_skill(who, row) == NOT_KNOWN) {
            *use = offer_make(who, NOT_KNOWN, row);
            return true;
        }
    }
    return false;
}

// Whether a prompt shows the skill at all, enabled or not.
bool legal_is_listed(engine *run, const offer *use);

static inline bool legal_is_restricted(const unit *who, const skill_row *row) {
    return (who->restrictions & row->blocked_by) != 0;
}

// Whether the tables would have its user choose again, however often it has already.
static inline bool legal_is_meant_free(const battle *state, const skill_row *row) {
    return (row->free || row->out_of_turn) && state->stage->mode != MODE_ROUNDS;
}

static inline bool legal_is_free(const battle *state, const skill_row *row) {
    return legal_is_meant_free(state, row) && state->free_actions < state->stage->max_free_actions;
}

// Whether `no_targeting` takes the choice among these from the unit.
static inline bool legal_is_forced(const battle *state, const unit *who, const aims *targets) {
    return unit_is(who, NO_TARGETING) && (targets->units & ~state->line.sides[who->side]) != 0;
}

// Why an effect cannot have a skill used, whatever its aim, or NULL.
const char *legal_obstacle(engine *run, const offer *use, bool pay);

// Why a skill cannot be used as a unit's turn, whatever its aim, or NULL.
const char *legal_turn_obstacle(engine *run, const offer *use);

// Those who can be chosen; for a skill that is not aimed at a unit, the enemies in sight.
void legal_targets(engine *run, const offer *use, aims *found);

// Why a skill cannot be a command, which also needs a target. `targets` gets those that can be
// chosen.
const char *legal_disabled(engine *run, const offer *use, const effect_row *asked, aims *targets);

// For the rest of this call, has these commands count as what their units have chosen.
void spending_note(engine *run, battle_commands given);

// The item or resource of which allies' choices for this round leave too little, or NULL.
const row_head *spending_clash(engine *run, const offer *use);

// Why a unit has no choice at all, or NULL.
const char *legal_idleness(engine *run, const unit *who, const effect_row *asked);

// Whether a unit, which may be NULL, is among those of a skill that is aimed at one.
bool legal_can_target(engine *run, const offer *use, const unit *target);

// How far the skill reaches, or FIXED_MAX.
fixed legal_range(engine *run, const offer *use);

// Aims a skill at a unit, which may be NULL, or at where it stands.
void legal_aim(engine *run, const offer *use, const unit *target, battle_by by, intent *plan);

// Gives an intent a legal target as things now stand. Returns false if it has none.
bool legal_retarget(engine *run, const offer *use, intent *plan);
