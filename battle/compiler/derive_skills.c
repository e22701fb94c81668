// Works out the derived members of skills, and of the units and AI rules that use them.
#include "battle/compiler/descriptions.h"

_Static_assert(NO_BASIC == (int)SLOT_BASIC && NO_SKILL == (int)SLOT_SKILL &&
                   NO_ULTIMATE == (int)SLOT_ULTIMATE && NO_ITEM == (int)SLOT_ITEM &&
                   NO_MOVE == (int)SLOT_MOVE,
               "a slot has the number of the restriction that blocks it");

static bool releases_at_once(const skill_row *skill) {
    return skill->releases.count == 0 || (skill->releases.count == 1 && skill->releases.at[0] == 0);
}

static bool is_plain_cost(row_map cost) {
    for (size_t i = 0; i < cost.count; i++) {
        const resource_row *row = cost.at[i].row;
        const formula *amount = cost.at[i].value;
        if (row->scope != SCOPE_UNIT || row->slot == UNIT_HP || row->min != NULL ||
            row->is_sparse || amount->op != OP_CONSTANT || amount->value <= 0) {
            return false;
        }
    }
    return true;
}

static void classify(skill_row *skill) {
    skill->blocked_by = 1U << NO_ACTION | (skill->slot != SLOT_OTHER ? 1U << skill->slot : 0);
    skill->is_instant = skill->kind == SKILL_KIND_ACTION && skill->windup == NULL &&
                        skill->on_windup.count == 0 && skill->channel == NULL &&
                        releases_at_once(skill) && skill->recovery == NULL &&
                        skill->on_recovery.count == 0;
    skill->has_own_targets =
        skill->aim == AIM_UNIT && (skill->targets != NULL || skill->range != NULL);

    skill->has_plain_cost = is_plain_cost(skill->cost);
    skill->has_plain_terms = skill->has_plain_cost && skill->item == NULL &&
                             skill->available == NULL && skill->condition == NULL &&
                             !skill->while_casting;
    for (size_t i = 0; i < skill->cost.count; i++) {
        skill->has_shared_cost |=
            ((const resource_row *)skill->cost.at[i].row)->scope >= SCOPE_PLAYER;
    }
}

static void derive_skill(compilation *self, draft *row) {
    skill_row *skill = (skill_row *)row->row;
    const skill_slot_row *slot =
        pack_find(self->pack, TABLE_SKILL_SLOTS, pack_slot_names[skill->slot]);
    if (slot != NULL) {
        skill->cost = draft_gives(row, "cost") ? skill->cost : slot->cost;
        skill->gain = draft_gives(row, "gain") ? skill->gain : slot->gain;
    }
    self->pack->items_cut_in |= skill->out_of_turn && skill->item != NULL;
    const void *cooldown = self->pack->resources[SCOPE_SKILL].at[SKILL_COOLDOWN];
    self->pack->has_cooldowns |=
        skill->cooldown != NULL || pack_map_find(skill->gain, cooldown) != NULL;
    skill->area = skill_area_find(skill, skill);
    classify(skill);
    for (size_t i = 0; i < skill->steps.count; i++) {
        ((skill_row *)skill->steps.at[i])->is_step = true;
    }
    descriptions_fill(self, row);
}

static void derive_ai(compilation *self, ai_row *ai) {
    const ai_rule_row **sorted = arena_new(self->kept, ai->rules.count, sizeof(ai_rule_row *));
    for (size_t i = 0; i < ai->rules.count; i++) {
        size_t place = i;
        for (; place > 0 && sorted[place - 1]->priority < ai->rules.at[i]->priority; place--) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place] = ai->rules.at[i];
    }
    ai->rules.at = sorted;
}

static void learn(unit_row *unit, skill_list skills) {
    for (size_t i = 0; i < skills.count; i++) {
        ((skill_row *)skills.at[i])->is_learnt = true;
        unit->cuts_in |= skills.at[i]->out_of_turn;
        unit->resets_combos |= skills.at[i]->combo_resets;
    }
}

static bool is_about_any(const ai_rule_row *rule, skill_list skills) {
    bool found = false;
    for (size_t i = 0; i < skills.count && !found; i++) {
        found = pack_rule_is_about(rule, skills.at[i]);
    }
    return found;
}

static bool is_about_items(const ai_rule_row *rule) {
    return rule->skill != NULL ? rule->skill->item != NULL : rule->slot == SLOT_ITEM;
}

static bool has_grants(const battle_pack *pack) {
    for (size_t i = 0; i < pack->tables[TABLE_SKILLS].count; i++) {
        if (((const skill_row *)pack_row(pack, TABLE_SKILLS, i))->learnable) {
            return true;
        }
    }
    for (size_t i = 0; i < pack->tables[TABLE_EFFECTS].count; i++) {
        const effect_row *effect = pack_row(pack, TABLE_EFFECTS, i);
        if (effect->kind == EFFECT_GRANT || effect->kind == EFFECT_TRANSFORM) {
            return true;
        }
    }
    return false;
}

// With `is_open`, the unit may come by skills that its row lacks.
static void derive_unit(compilation *self, unit_row *unit, bool is_open) {
    const game_row *game = self->pack->game;
    learn(unit, unit->skills);
    learn(unit, unit->deck);
    learn(unit, game->common_skills);
    unit->cuts_in |= is_open;
    unit->resets_combos |= is_open;
    unit->ai = unit->ai != NULL ? unit->ai : game->ai;

    ai_rule_list all = unit->ai != NULL ? unit->ai->rules : (ai_rule_list){0};
    const ai_rule_row **own = arena_new(self->kept, all.count + 1, sizeof(ai_rule_row *));
    unit->rules.at = own;
    for (size_t i = 0; i < all.count; i++) {
        if (is_open || is_about_any(all.at[i], unit->skills) ||
            is_about_any(all.at[i], unit->deck) || is_about_any(all.at[i], game->common_skills) ||
            is_about_items(all.at[i])) {
            own[unit->rules.count++] = all.at[i];
        }
    }
}

void derive_skills(compilation *self) {
    const draft_list *tables = self->tables;
    bool is_open = has_grants(self->pack);
    for (size_t i = 0; i < tables[TABLE_SKILLS].count; i++) {
        derive_skill(self, tables[TABLE_SKILLS].at[i]);
        ((skill_row *)tables[TABLE_SKILLS].at[i]->row)->is_learnt = is_open;
    }
    for (size_t i = 0; i < tables[TABLE_AI].count; i++) {
        derive_ai(self, (ai_row *)tables[TABLE_AI].at[i]->row);
    }
    for (size_t i = 0; i < tables[TABLE_UNITS].count; i++) {
        derive_unit(self, (unit_row *)tables[TABLE_UNITS].at[i]->row, is_open);
    }
}
