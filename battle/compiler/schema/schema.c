#include "battle/compiler/schema/schema.h"

#include "battle/compiler/schema/combat_columns.h"
#include "battle/compiler/schema/player_columns.h"
#include "battle/compiler/schema/stage_columns.h"

enum {
    EFFECT_NESTING_MAX = 32,
    DROP_NESTING_MAX = 8,
};

#define TABLE(list, one, row)                                                                      \
    .name = #list, .noun = (one), .row_size = sizeof(row), .columns = (list),                      \
    .column_count = COUNT_OF(list)

const schema_table schema_tables[PACK_TABLES] = {
    [TABLE_STATS] = {TABLE(stats, "stat", stat_row)},
    [TABLE_RESOURCES] = {TABLE(resources, "resource", resource_row)},
    [TABLE_PARAMS] = {TABLE(params, "param", param_row)},
    [TABLE_FORMULAS] = {TABLE(formulas, "formula", formula_row)},
    [TABLE_LOOKUPS] = {TABLE(lookups, "lookup", lookup_row)},
    [TABLE_ELEMENTS] = {TABLE(elements, "element", element_row), .stands_alone = true},
    [TABLE_UNITS] = {TABLE(units, "unit", unit_row)},
    [TABLE_AI] = {TABLE(ai, "ai", ai_row)},
    [TABLE_AI_RULES] = {TABLE(ai_rules, "ai_rule", ai_rule_row)},
    [TABLE_SKILLS] = {TABLE(skills, "skill", skill_row), .nesting_max = PACK_TREE_DEPTH_MAX},
    [TABLE_SKILL_SLOTS] = {TABLE(skill_slots, "skill_slot", skill_slot_row), .stands_alone = true},
    [TABLE_SELECTORS] = {TABLE(selectors, "selector", selector_row)},
    [TABLE_EFFECTS] = {TABLE(effects, "effect", effect_row), .nesting_max = EFFECT_NESTING_MAX},
    [TABLE_PIPELINES] = {TABLE(pipelines, "pipeline", pipeline_row)},
    [TABLE_PIPELINE_STEPS] = {TABLE(pipeline_steps, "pipeline_step", step_row)},
    [TABLE_PROJECTILES] = {TABLE(projectiles, "projectile", projectile_row)},
    [TABLE_FIELDS] = {TABLE(fields, "field", field_row)},
    [TABLE_STATUSES] = {TABLE(statuses, "status", status_row)},
    [TABLE_MODIFIERS] = {TABLE(modifiers, "modifier", modifier_row)},
    [TABLE_TRIGGERS] = {TABLE(triggers, "trigger", trigger_row)},
    [TABLE_STAGES] = {TABLE(stages, "stage", stage_row), .stands_alone = true},
    [TABLE_WAVES] = {TABLE(waves, "wave", wave_row)},
    [TABLE_FORMATIONS] = {TABLE(formations, "formation", formation_row)},
    [TABLE_DROPS] = {TABLE(drops, "drop", drop_row), .nesting_max = DROP_NESTING_MAX},
    [TABLE_GAME] = {TABLE(game, "game", game_row), .stands_alone = true},
    [TABLE_LEVELS] = {TABLE(levels, "level", level_row), .stands_alone = true},
    [TABLE_ITEMS] = {TABLE(items, "item", item_row), .stands_alone = true},
    [TABLE_GEAR_SLOTS] = {TABLE(gear_slots, "gear_slot", row_head)},
    [TABLE_COMPANIONS] = {TABLE(companions, "companion", companion_row), .stands_alone = true},
    [TABLE_QUEUES] = {TABLE(queues, "queue", queue_row), .stands_alone = true},
    [TABLE_SEASONS] = {TABLE(seasons, "season", season_row)},
    [TABLE_SEASON_REWARDS] = {TABLE(season_rewards, "season_reward", season_reward_row)},
    [TABLE_VARIABLES] = {TABLE(variables, "variable", variable_row), .stands_alone = true},
    [TABLE_EXCHANGES] = {TABLE(exchanges, "exchange", exchange_row), .stands_alone = true},
    [TABLE_WORDS] = {TABLE(words, "word", word_row), .stands_alone = true},
};

const char schema_effect_common[] = "kind target source condition tags";

const schema_built_in schema_built_ins[] = {
    {TABLE_STATS, "max_hp", STAT_MAX_HP, "default", "100"},
    {TABLE_STATS, "speed", STAT_SPEED, "default", "100"},
    {TABLE_RESOURCES, "hp", UNIT_HP, "scope", "unit"},
    {TABLE_RESOURCES, "cooldown", SKILL_COOLDOWN, "scope", "skill"},
    {TABLE_RESOURCES, "combo", SKILL_COMBO, "scope", "skill"},
    {TABLE_RESOURCES, "stacks", STATUS_STACKS, "scope", "status"},
    {TABLE_RESOURCES, "duration", STATUS_DURATION, "scope", "status"},
    {TABLE_RESOURCES, "value", STATUS_VALUE, "scope", "status"},
    {0},
};
