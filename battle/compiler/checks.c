// The rules that tie one column to another, or a row to the kinds of row that it may name. A check
// can rely on its own row being whole, but on no other.
#include <stdlib.h>

#include "battle/compiler/formula_checks.h"

#define BIT(event) (1U << (event))

// Refuses the row if it lacks any of these columns, which spaces part; or with `wanted` false, if
// it has any. The reason follows "needed" or "of no use".
static void insist(compilation *self, draft *row, const char *columns, bool wanted,
                   const char *reason) {
    const schema_table *schema = &schema_tables[row->table];
    for (size_t i = 0; i < schema->column_count; i++) {
        const char *name = schema->columns[i].name;
        if (text_has_word(columns, name) && draft_gives(row, name) != wanted) {
            draft_refuse(self, row, name, "this is %s %s", wanted ? "needed" : "of no use", reason);
        }
    }
}

static void require(compilation *self, draft *row, bool when, const char *columns,
                    const char *reason) {
    if (when) {
        insist(self, row, columns, true, reason);
    }
}

static void forbid(compilation *self, draft *row, bool when, const char *columns,
                   const char *reason) {
    if (when) {
        insist(self, row, columns, false, reason);
    }
}

static void require_one(compilation *self, draft *row, const char *one, const char *other) {
    if (draft_gives(row, one) == draft_gives(row, other)) {
        draft_refuse(self, row, one, "give either %s or %s", one, other);
    }
}

static bool is_sound(const compilation *self, pack_table which, const void *row) {
    return row != NULL && !draft_of(self, which, row)->broken;
}

// Stats, resources and parameters are all read as `thing.NAME`.
static void check_readable(compilation *self, draft *row) {
    const resource_row *resource = pack_find(self->pack, TABLE_RESOURCES, row->id);
    bool is_resource = resource != NULL && resource->scope < SCOPE_EVENT;
    if (vocabulary_has_property(row->id)) {
        draft_refuse(self, row, "id",
                     "\"%s\" is a property that formulas already have; choose another id", row->id);
    } else if (row->table != TABLE_RESOURCES && is_resource) {
        draft_refuse(self, row, "id",
                     "\"%s\" is also a resource, and formulas could not tell them apart", row->id);
    } else if (row->table == TABLE_PARAMS && pack_find(self->pack, TABLE_STATS, row->id) != NULL) {
        draft_refuse(self, row, "id",
                     "\"%s\" is also a stat, and formulas could not tell them apart", row->id);
    }
}

static void check_stat(compilation *self, draft *row) {
    const stat_row *stat = (const stat_row *)row->row;
    check_readable(self, row);
    if (stat->min > stat->max) {
        draft_refuse(self, row, "min", "it is above max");
    }
}

static void check_resource(compilation *self, draft *row) {
    const resource_row *resource = (const resource_row *)row->row;
    forbid(self, row, row->built_in != NULL, "scope min max initial", "for a built-in resource");
    forbid(self, row, resource->scope >= SCOPE_EVENT, "min max initial",
           "in the scopes event and local");
    if (resource->scope < SCOPE_EVENT) {
        check_readable(self, row);
    } else if (resource->scope == SCOPE_EVENT && vocabulary_has_detail(row->id)) {
        draft_refuse(self, row, "id", "every event already has \"%s\"; choose another id", row->id);
    }
}

static void check_named(compilation *self, draft *row) {
    if (vocabulary_has_name(row->id)) {
        draft_refuse(self, row, "id", "\"%s\" already has a meaning in formulas; choose another id",
                     row->id);
    } else if (row->table == TABLE_FORMULAS &&
               pack_find(self->pack, TABLE_SELECTORS, row->id) != NULL) {
        draft_refuse(self, row, "id",
                     "\"%s\" is also a selector, and formulas could not tell them apart", row->id);
    }
}

static void check_ascending(compilation *self, draft *row, const char *column, number_list numbers,
                            fixed step) {
    for (size_t i = 1; i < numbers.count; i++) {
        if (numbers.at[i] < numbers.at[i - 1] + step) {
            draft_refuse(self, row, column, "they must ascend, and entry %zu does not", i + 1);
            return;
        }
    }
}

static void check_lookup(compilation *self, draft *row) {
    const lookup_row *lookup = (const lookup_row *)row->row;
    check_ascending(self, row, "keys", lookup->keys, 1);
    if (lookup->keys.count != lookup->values.count) {
        draft_refuse(self, row, "values", "there are %zu values for %zu keys", lookup->values.count,
                     lookup->keys.count);
    }
}

static void check_unit(compilation *self, draft *row) {
    const unit_row *unit = (const unit_row *)row->row;
    size_t count = unit->skills.count + unit->deck.count;
    if (count > PACK_UNIT_SKILLS_MAX) {
        draft_refuse(self, row, "deck", "with the unit's skills these are %zu, and the most is %d",
                     count, PACK_UNIT_SKILLS_MAX);
    }
    require(self, row, draft_gives(row, "max_level"), "exp_needed", "beside a max_level");
    require(self, row, draft_gives(row, "starting_level"), "exp_needed", "beside a starting_level");
}

static void check_ai_rule(compilation *self, draft *row) {
    forbid(self, row, draft_gives(row, "skill"), "slot", "beside a skill");
}

static void check_prices(compilation *self, draft *row, const char *column, row_map prices) {
    for (size_t i = 0; i < prices.count; i++) {
        resource_scope scope = ((const resource_row *)prices.at[i].row)->scope;
        if (scope == SCOPE_STATUS || scope >= SCOPE_EVENT) {
            draft_refuse(self, row, column,
                         "\"%s\" is no resource of a unit, skill, player, side or battle",
                         prices.at[i].key);
        }
    }
}

static void check_values(compilation *self, draft *row, row_map values, resource_scope scope) {
    for (size_t i = 0; i < values.count; i++) {
        if (((const resource_row *)values.at[i].row)->scope != scope) {
            draft_refuse(self, row, "values", "\"%s\" is not a resource of scope %s",
                         values.at[i].key, scope == SCOPE_UNIT ? "unit" : "event");
        }
    }
}

static void check_skill(compilation *self, draft *row) {
    const skill_row *skill = (const skill_row *)row->row;
    bool is_tree = skill->kind != SKILL_KIND_ACTION;
    check_prices(self, row, "cost", skill->cost);
    check_prices(self, row, "gain", skill->gain);
    check_ascending(self, row, "releases", skill->releases, 0);

    require(self, row, is_tree, "steps", "by a sequence, combo or branch");
    forbid(self, row, !is_tree, "steps", "unless kind is sequence, combo or branch");
    forbid(self, row, is_tree,
           "windup releases channel interval recovery on_windup effects on_recovery",
           "in a tree, whose steps have their own");
    require(self, row, skill->aim == AIM_OPTION, "options", "when aim is option");
    forbid(self, row, skill->aim != AIM_OPTION, "options", "unless aim is option");
    forbid(self, row, skill->aim != AIM_POSITION, "squares", "unless aim is position");
    require(self, row, skill->channel != NULL, "interval", "by a channel");
    forbid(self, row, skill->channel != NULL, "releases", "beside a channel");
    forbid(self, row, skill->channel == NULL, "interval", "without a channel");
    if (skill->aim == AIM_UNIT && skill->targets != NULL &&
        (skill->targets->flags & FORMULA_ROLLS) != 0) {
        draft_refuse(
            self, row, "targets",
            "dice cannot decide whom a player may choose; for random targets, set aim to none");
    }
}

static void check_skill_slot(compilation *self, draft *row) {
    const skill_slot_row *slot = (const skill_slot_row *)row->row;
    failure why;
    int found = names_find_choice(pack_slot_names, row->id, &why);
    if (found < 0 || !text_equal(pack_slot_names[found], row->id)) {
        draft_refuse(self, row, "id", "%s", found < 0 ? why.message : "write it in lower case");
    }
    check_prices(self, row, "cost", slot->cost);
    check_prices(self, row, "gain", slot->gain);
}

static void check_shape(compilation *self, draft *row, shape_kind kind) {
    static const char *const measures[][2] = {
        [SHAPE_NONE] = {"", "radius length width angle"},
        [SHAPE_CIRCLE] = {"radius", "length width angle"},
        [SHAPE_RECTANGLE] = {"length width", "radius angle"},
        [SHAPE_SECTOR] = {"radius angle", "length width"},
    };
    char *reason = memory_format("when shape is %s", pack_shape_names[kind]);
    insist(self, row, measures[kind][0], true, reason);
    insist(self, row, measures[kind][1], false, reason);
    free(reason);
}

static void check_selector(compilation *self, draft *row) {
    const selector_row *selector = (const selector_row *)row->row;
    bool is_ranked = selector->order == ORDER_LOWEST || selector->order == ORDER_HIGHEST;
    check_named(self, row);
    check_shape(self, row, selector->shape.kind);
    require(self, row, is_ranked, "by", "when order is lowest or highest");
    forbid(self, row, !is_ranked && selector->order != ORDER_RANDOM, "by",
           "unless order is lowest, highest or random");
    forbid(self, row, selector->order != ORDER_RANDOM, "repeats", "unless order is random");
}

static void check_choice(compilation *self, draft *row, const effect_row *effect) {
    require_one(self, row, "skills", "from");
    require(self, row, effect->from != NULL, "effects", "beside from");
    forbid(self, row, effect->from == NULL, "count at_least by choosers per text effects",
           "without from");

    const formula *most = effect->count;
    const formula *least = effect->at_least;
    fixed count = most == NULL ? FIXED_ONE : most->op == OP_CONSTANT ? most->value : 0;
    if (count > fixed_of(BATTLE_PICKS_MAX)) {
        draft_refuse(self, row, "count", "a choice picks at most %d", BATTLE_PICKS_MAX);
    } else if (count > 0 && least != NULL && least->op == OP_CONSTANT && least->value > count) {
        draft_refuse(self, row, "at_least", "it is above count");
    }
}

static void check_effect(compilation *self, draft *row) {
    const effect_row *effect = (const effect_row *)row->row;
    const effect_traits *has = &pack_effect_traits[effect->kind];
    char *reason = memory_format("when kind is %s", pack_effect_names[effect->kind]);
    insist(self, row, has->required, true, reason);
    for (const draft_cell *cell = row->cells; cell != NULL; cell = cell->next) {
        const char *name = cell->canonical != NULL ? cell->column->name : "kind";
        forbid(self, row,
               !text_has_word(schema_effect_common, name) && !text_has_word(has->required, name) &&
                   !text_has_word(has->optional, name),
               name, reason);
    }
    free(reason);

    check_values(self, row, effect->values,
                 effect->kind == EFFECT_SUMMON ? SCOPE_UNIT : SCOPE_EVENT);
    if (effect->head.translations != NULL &&
        (effect->kind != EFFECT_CHOOSE || effect->text == NULL)) {
        draft_refuse(self, row, NULL, "only a choose that has a text can have it translated");
    }
    forbid(self, row, effect->jump, "distance gap", "in a jump");
    if (effect->kind == EFFECT_CHANGE) {
        require_one(self, row, "amount", "to");
    } else if (effect->kind == EFFECT_APPLY) {
        require_one(self, row, "status", "copy_of");
    } else if (effect->kind == EFFECT_CHOOSE) {
        check_choice(self, row, effect);
    }
}

static void check_step(compilation *self, draft *row) {
    check_values(self, row, ((const step_row *)row->row)->values, SCOPE_EVENT);
}

static void check_field(compilation *self, draft *row) {
    const field_row *field = (const field_row *)row->row;
    check_shape(self, row, field->shape.kind);
    require(self, row, field->on_tick.count > 0, "interval", "by on_tick");
}

static void check_status(compilation *self, draft *row) {
    const status_row *status = (const status_row *)row->row;
    forbid(self, row, (status->restrictions & BIT(NO_TARGETING)) == 0, "forced_target",
           "without the restriction no_targeting");
    maps_check_symbol(self, row);
    if (status->visible != VISIBLE_ALL && (status->blocks != 0 || status->move_cost > 1)) {
        draft_refuse(self, row, "visible",
                     "it must be all, as the legal squares would betray what blocks or slows");
    }
}

static void check_room_for(compilation *self, draft *row, const unit_row *unit) {
    size_t count = unit->skills.count + unit->deck.count;
    if (!row->broken && is_sound(self, TABLE_UNITS, unit) &&
        count > (size_t)((const stage_row *)row->row)->max_skills) {
        draft_refuse(self, row, "max_skills", "\"%s\" begins with %zu skills, which is more",
                     unit->head.id, count);
    }
}

// Any hero or pet can be brought to any stage.
static void check_max_skills(compilation *self, draft *row) {
    for (size_t i = 0; i < self->pack->tables[TABLE_UNITS].count; i++) {
        const unit_row *unit = pack_row(self->pack, TABLE_UNITS, i);
        if (unit->kind <= UNIT_PET) {
            check_room_for(self, row, unit);
        }
    }

    const stage_row *stage = (const stage_row *)row->row;
    for (size_t i = 0; i < stage->waves.count; i++) {
        const wave_row *wave = stage->waves.at[i];
        for (size_t j = 0; is_sound(self, TABLE_WAVES, wave) && j < wave->units.count; j++) {
            check_room_for(self, row, wave->units.at[j]);
        }
    }
}

static void check_stage(compilation *self, draft *row) {
    const stage_row *stage = (const stage_row *)row->row;
    bool is_grid = stage->grid != GRID_NONE;
    variables_check_stage(self, row);
    if (stage->max_skills > 0) {
        check_max_skills(self, row);
    }
    require(self, row, is_grid, "map", "by a grid");
    forbid(self, row, is_grid, "formation enemy_formation width height", "beside a map");
    forbid(self, row, !is_grid, "map terrain", "unless grid is square, diagonal or hexagonal");
    if (is_grid && !row->broken) {
        maps_lay_out(self, row);
    }
}

static void check_modifier(compilation *self, draft *row) {
    require_one(self, row, "stat", "param");
    forbid(self, row, draft_gives(row, "stat"), "skill with_tags", "in a modifier of a stat");
}

static void check_trigger(compilation *self, draft *row) {
    const trigger_row *trigger = (const trigger_row *)row->row;
    bool of_status = trigger->on == ON_STATUS_ADD || trigger->on == ON_STATUS_REMOVE;
    forbid(self, row, trigger->on != ON_STAT_CHANGE, "stat", "unless on is stat_change");
    forbid(self, row, trigger->on != ON_CHANGE, "resource", "unless on is change");
    forbid(self, row, !of_status, "status", "unless on is status_add or status_remove");
    require(self, row, trigger->per != PER_LIFE, "max_uses", "beside per");
    if (trigger->when == WHEN_BEFORE && !pack_trigger_event_has_before[trigger->on]) {
        draft_refuse(self, row, "when", "nothing can come before %s",
                     pack_trigger_event_names[trigger->on]);
    }

    for (size_t i = 0; i < trigger->effects.count && trigger->when == WHEN_AFTER; i++) {
        effect_kind kind = trigger->effects.at[i]->kind;
        if (kind == EFFECT_ALTER || kind == EFFECT_CANCEL) {
            draft_refuse(self, row, "when", "it must be before, to %s the event",
                         pack_effect_names[kind]);
        }
    }
}

static void check_formation(compilation *self, draft *row) {
    const formation_row *formation = (const formation_row *)row->row;
    if (formation->x.count != formation->y.count) {
        draft_refuse(self, row, "y", "it has %zu numbers, and x has %zu", formation->y.count,
                     formation->x.count);
    }
}

static void check_drop(compilation *self, draft *row) {
    require(self, row, !draft_gives(row, "one_of"), "asset", "without one_of");
}

static void check_lineup(compilation *self, draft *row, const char *column, unit_list units) {
    const game_row *game = pack_row(self->pack, TABLE_GAME, 0);
    int counts[UNIT_SUMMON + 1] = {0};
    for (size_t i = 0; i < units.count; i++) {
        if (!is_sound(self, TABLE_UNITS, units.at[i])) {
            continue;
        }
        counts[units.at[i]->kind]++;
        if (units.at[i]->kind > UNIT_PET) {
            draft_refuse(self, row, column, "\"%s\" is neither a hero nor a pet",
                         units.at[i]->head.id);
        }
    }

    if (is_sound(self, TABLE_GAME, game) &&
        (counts[UNIT_HERO] > game->max_heroes || counts[UNIT_PET] > game->max_pets)) {
        draft_refuse(self, row, column,
                     "this is more than the game's max_heroes (%d) or max_pets (%d)",
                     game->max_heroes, game->max_pets);
    }
}

static void check_game(compilation *self, draft *row) {
    check_lineup(self, row, "starter_units", ((const game_row *)row->row)->starter_units);
    if (row->row->index > 0) {
        draft_refuse(self, row, NULL, "game has one row at most");
    }
}

static const level_row *find_level(const compilation *self, long level) {
    char *id = memory_format("%ld", level);
    const level_row *found = pack_find(self->pack, TABLE_LEVELS, id);
    free(id);
    return found;
}

static void check_level(compilation *self, draft *row) {
    const level_row *own = (const level_row *)row->row;
    long level = strtol(row->id, NULL, 10);
    if (level < 1 || level > PACK_LEVEL_MAX || find_level(self, level) != own) {
        draft_refuse(self, row, "id", "a level is a whole number from 1 to %d", PACK_LEVEL_MAX);
        return;
    }

    const level_row *below = find_level(self, level - 1);
    if (level == 1 && own->exp != 0) {
        draft_refuse(self, row, "exp", "level 1 needs 0");
    } else if (level > 1 && below == NULL) {
        draft_refuse(self, row, "id", "there is no level %ld before it", level - 1);
    } else if (level > 1 && own->exp <= below->exp) {
        draft_refuse(self, row, "exp", "it must be more than level %ld needs", level - 1);
    }
}

static void check_item(compilation *self, draft *row) {
    const item_row *item = (const item_row *)row->row;
    require(self, row, item->statuses.count > 0, "gear_slot", "by an item with statuses");
    require(self, row, item->rolls.count > 0, "gear_slot", "by an item with rolls");
    forbid(self, row, item->rolls.count > 0, "skill", "beside rolls");
    if (text_has_word("gold exp", row->id)) {
        draft_refuse(self, row, "id", "\"%s\" is an asset of its own, and cannot be an item",
                     row->id);
    }
    if (!is_sound(self, TABLE_SKILLS, item->skill)) {
        return;
    }

    skill_row *skill = (skill_row *)draft_of(self, TABLE_SKILLS, item->skill)->row;
    if (skill->slot != SLOT_ITEM) {
        draft_refuse(self, row, "skill", "the slot of \"%s\" is %s, not item", skill->head.id,
                     pack_slot_names[skill->slot]);
    } else if (skill->item != NULL) {
        draft_refuse(self, row, "skill", "\"%s\" is already the skill of \"%s\"", skill->head.id,
                     skill->item->head.id);
    }
    skill->item = item;
}

static void check_companion(compilation *self, draft *row) {
    check_lineup(self, row, "units", ((const companion_row *)row->row)->units);
}

static void check_queue(compilation *self, draft *row) {
    const queue_row *queue = (const queue_row *)row->row;
    if (queue->stage->waves.count > 0) {
        draft_refuse(self, row, "stage", "\"%s\" has waves, and a queue needs a stage without any",
                     queue->stage->head.id);
    } else if (is_sound(self, TABLE_STAGES, queue->stage) &&
               queue->shown.seats > queue->stage->shown.seats_max) {
        draft_refuse(self, row, "seats", "the stage's max_players is %d",
                     queue->stage->shown.seats_max);
    }
    forbid(self, row, !queue->shown.ranked, "seasons", "in a queue that is not ranked");
    seasons_check_list(self, row);
}

static void check_season_reward(compilation *self, draft *row) {
    require_one(self, row, "rank", "top_percent");
}

static void (*const checks[PACK_TABLES])(compilation *self, draft *row) = {
    [TABLE_STATS] = check_stat,
    [TABLE_RESOURCES] = check_resource,
    [TABLE_PARAMS] = check_readable,
    [TABLE_FORMULAS] = check_named,
    [TABLE_LOOKUPS] = check_lookup,
    [TABLE_AI_RULES] = check_ai_rule,
    [TABLE_SKILLS] = check_skill,
    [TABLE_SKILL_SLOTS] = check_skill_slot,
    [TABLE_SELECTORS] = check_selector,
    [TABLE_EFFECTS] = check_effect,
    [TABLE_PIPELINE_STEPS] = check_step,
    [TABLE_FIELDS] = check_field,
    [TABLE_STATUSES] = check_status,
    [TABLE_MODIFIERS] = check_modifier,
    [TABLE_TRIGGERS] = check_trigger,
    [TABLE_FORMATIONS] = check_formation,
    [TABLE_DROPS] = check_drop,
    [TABLE_GAME] = check_game,
    [TABLE_LEVELS] = check_level,
    [TABLE_ITEMS] = check_item,
    [TABLE_COMPANIONS] = check_companion,
    [TABLE_QUEUES] = check_queue,
    [TABLE_EXCHANGES] = exchanges_check_row,
    [TABLE_SEASONS] = seasons_check,
    [TABLE_SEASON_REWARDS] = check_season_reward,
    [TABLE_VARIABLES] = variables_check_row,
    [TABLE_STAGES] = check_stage,
    [TABLE_UNITS] = check_unit,
};

void checks_run(compilation *self) {
    for (pack_table which = 0; which < PACK_TABLES; which++) {
        for (size_t i = 0; i < self->tables[which].count; i++) {
            draft *row = self->tables[which].at[i];
            if (!row->broken && checks[which] != NULL) {
                checks[which](self, row);
            }
            if (!row->broken && !self->options.is_canonical) {
                formula_checks_run(self, row);
            }
        }
    }
}
