#include "battle/compiler/schema/schema.h"

enum {
    PRIORITY_MAX = 1000000,
    USES_MAX = 10000,
    RATING_MAX = 1000000,
    RANK_MAX = 1000000000,
    TIME_MAX = 1000000,
    WAIT_SECONDS_MAX = 86400,
    REFILL_SECONDS_MAX = 366 * WAIT_SECONDS_MAX,
    EFFECT_NESTING_MAX = 32,
    DROP_NESTING_MAX = 8,
    STAGE_STATUSES_MAX = 1000,
    MOVE_COST_MAX = 100,
    SIDE_UNITS_MAX = BATTLE_UNITS_MAX - 1,
};

// A column is one of these, and then whatever sets it apart. ROW is the struct that it fills.
#define AS(title, member, kind) .name = (title), .offset = offsetof(ROW, member), .type = (kind)
#define COLUMN(member, kind) AS(#member, member, kind)
#define WITHIN(low, high) .min = FIXED_ONE * (low), .max = FIXED_ONE * (high)
#define ANY_SIZE .min = -FIXED_MAX, .max = FIXED_MAX
#define ABOVE_ZERO(high) .min = 1, .max = FIXED_ONE * (high)
#define ONE_OF(each)                                                                               \
    .choices = (const char *const[]) {                                                             \
        each(CHOICE_NAME), NULL                                                                    \
    }

#define NAME AS("name", head.name, COLUMN_TEXT)
#define CUE AS("cue", head.cue, COLUMN_TEXT)
#define DESCRIPTION                                                                                \
    AS("description", head.description, COLUMN_TEXT), .length_max = SCHEMA_DESCRIPTION_BYTES_MAX
#define FLAG(member, value) COLUMN(member, COLUMN_FLAG), .fallback = #value
#define INTEGER(member, low, high) COLUMN(member, COLUMN_INTEGER), WITHIN(low, high)
#define CHOICE(member, value) COLUMN(member, COLUMN_CHOICE), .fallback = (value)
#define VISIBLE(value) CHOICE(visible, value), ONE_OF(EACH_VISIBILITY)
#define TAGS(member) COLUMN(member, COLUMN_TAGS)
#define TESTED_TAGS(member) TAGS(member), .flags = COLUMN_TESTS
#define REFERENCE(member, target) COLUMN(member, COLUMN_ROW), .table = (target)
#define LIST(member, target) COLUMN(member, COLUMN_ROWS), .table = (target)
#define EFFECTS(member) LIST(member, TABLE_EFFECTS)
#define MAP(member, target) COLUMN(member, COLUMN_ROW_MAP), .table = (target)
#define EVENT_VALUES MAP(values, TABLE_RESOURCES), .flags = COLUMN_ORDERED
#define ROLLS                                                                                      \
    MAP(rolls, TABLE_STATS), .flags = COLUMN_PROFILE | COLUMN_DICE | COLUMN_YIELDS,                \
                             .length_max = PACK_ROLLS_MAX
#define FORMULA(member) COLUMN(member, COLUMN_FORMULA), .gives = FORMULA_NUMBER
#define CONDITION(member) COLUMN(member, COLUMN_FORMULA), .gives = FORMULA_CONDITION
#define GUARD(member) CONDITION(member), .fallback = "true"
#define THING(member) COLUMN(member, COLUMN_FORMULA), .gives = FORMULA_THING
#define GROUP(member) COLUMN(member, COLUMN_FORMULA), .gives = FORMULA_GROUP
#define SHAPE(value)                                                                               \
    AS("shape", shape.kind, COLUMN_CHOICE), .choices = pack_shape_names, .fallback = (value)
#define MEASURE(member) AS(#member, shape.member, COLUMN_FORMULA), .gives = FORMULA_NUMBER

// These two offer the first constants of enums that have others too.
#define EACH_ROUNDING(X)                                                                           \
    X(FIXED_EXACT, "none"), X(FIXED_FLOOR, "floor"), X(FIXED_CEIL, "ceil"), X(FIXED_ROUND, "round")
#define EACH_OUTCOME(X)                                                                            \
    X(BATTLE_VICTORY, "victory"), X(BATTLE_DEFEAT, "defeat"), X(BATTLE_DRAW, "draw")

#define ROW stat_row
static const schema_column stats[] = {
    {NAME},
    {AS("default", fallback, COLUMN_NUMBER), ANY_SIZE, .fallback = "0"},
    {COLUMN(min, COLUMN_NUMBER), ANY_SIZE, .unset = -FIXED_MAX},
    {COLUMN(max, COLUMN_NUMBER), ANY_SIZE, .unset = FIXED_MAX},
    {CHOICE(rounding, "none"), ONE_OF(EACH_ROUNDING)},
    {VISIBLE("allies")},
    {FLAG(percent, false)},
};
#undef ROW

#define ROW resource_row
static const schema_column resources[] = {
    {NAME},
    {CHOICE(scope, "unit"), ONE_OF(EACH_RESOURCE_SCOPE)},
    {FORMULA(min), .fallback = "0", .flags = COLUMN_NO_DICE},
    {FORMULA(max), .flags = COLUMN_NO_DICE},
    {FORMULA(initial), .fallback = "0"},
    {VISIBLE("all")},
};
#undef ROW

#define ROW param_row
static const schema_column params[] = {
    {NAME},
    {AS("default", fallback, COLUMN_NUMBER), ANY_SIZE, .fallback = "0"},
    {FLAG(percent, false)},
};
#undef ROW

#define ROW formula_row
static const schema_column formulas[] = {
    {COLUMN(value, COLUMN_FORMULA), .gives = FORMULA_ANY, .flags = COLUMN_REQUIRED},
};
#undef ROW

#define ROW lookup_row
static const schema_column lookups[] = {
    {COLUMN(keys, COLUMN_NUMBERS), ANY_SIZE, .flags = COLUMN_REQUIRED},
    {COLUMN(values, COLUMN_NUMBERS), ANY_SIZE, .flags = COLUMN_REQUIRED},
};
#undef ROW

#define ROW element_row
static const schema_column elements[] = {
    {NAME},
    {COLUMN(against, COLUMN_TAG_MAP), ANY_SIZE, .flags = COLUMN_TESTS},
};
#undef ROW

#define ROW unit_row
static const schema_column units[] = {
    {NAME},
    {DESCRIPTION},
    {CUE},
    {CHOICE(kind, "monster"), ONE_OF(EACH_UNIT_KIND)},
    {MAP(stats, TABLE_STATS), .flags = COLUMN_PROFILE | COLUMN_ROLLED | COLUMN_SPREAD},
    {LIST(skills, TABLE_SKILLS), .flags = COLUMN_DISTINCT, .length_max = PACK_UNIT_SKILLS_MAX},
    {LIST(deck, TABLE_SKILLS), .flags = COLUMN_YIELDS, .length_max = PACK_UNIT_SKILLS_MAX},
    {LIST(passives, TABLE_STATUSES)},
    {REFERENCE(ai, TABLE_AI)},
    {TAGS(tags)},
    {FLAG(essential, true)},
    {COLUMN(unlock_cost, COLUMN_AMOUNTS)},
    {FLAG(shows_intent, false), .flags = COLUMN_YIELDS},
    {ROLLS},
    {FORMULA(exp_needed), .flags = COLUMN_YIELDS | COLUMN_PROFILE | COLUMN_ROLLED},
    {INTEGER(max_level, 1, PACK_LEVEL_MAX), .fallback = "100", .flags = COLUMN_YIELDS},
    {FORMULA(starting_level), .flags = COLUMN_YIELDS | COLUMN_PROFILE},
};
#undef ROW

#define ROW ai_row
static const schema_column ai[] = {
    {LIST(rules, TABLE_AI_RULES), .flags = COLUMN_REQUIRED},
    {INTEGER(window, 0, PRIORITY_MAX), .fallback = "0"},
};
#undef ROW

#define ROW ai_rule_row
static const schema_column ai_rules[] = {
    {REFERENCE(skill, TABLE_SKILLS), .flags = COLUMN_MENTIONS},
    {COLUMN(slot, COLUMN_CHOICE), .choices = pack_slot_names, .unset = SLOT_UNSET},
    {GUARD(condition)},
    {INTEGER(priority, -PRIORITY_MAX, PRIORITY_MAX), .fallback = "0"},
    {FORMULA(weight), .fallback = "1"},
    {GROUP(target)},
    {COLUMN(option, COLUMN_TAG), .flags = COLUMN_TESTS, .unset = PACK_NO_TAG},
};
#undef ROW

#define ROW skill_row
static const schema_column skills[] = {
    {NAME},
    {DESCRIPTION},
    {CUE},
    {CHOICE(slot, "skill"), .choices = pack_slot_names},
    {TAGS(tags)},
    {MAP(params, TABLE_PARAMS), .flags = COLUMN_NO_DICE | COLUMN_SPREAD},
    {INTEGER(max_level, 1, PACK_LEVEL_MAX), .fallback = "1"},
    {COLUMN(upgrade_cost, COLUMN_PRICES), .flags = COLUMN_PROFILE},
    {GUARD(available), .flags = COLUMN_NO_DICE},
    {GUARD(condition), .flags = COLUMN_NO_DICE},
    {MAP(cost, TABLE_RESOURCES), .flags = COLUMN_NO_DICE},
    {MAP(gain, TABLE_RESOURCES)},
    {FORMULA(cooldown), .fallback = "0"},
    {FORMULA(priority), .fallback = "0"},
    {FORMULA(wait), .fallback = "1"},
    {FLAG(free, false)},
    {FLAG(out_of_turn, false)},
    {CHOICE(aim, "unit"), .choices = pack_aim_names},
    {GROUP(targets)},
    {FORMULA(range), .flags = COLUMN_NO_DICE},
    {GROUP(squares), .flags = COLUMN_YIELDS | COLUMN_NO_DICE},
    {COLUMN(options, COLUMN_TAG_LIST), .flags = COLUMN_DISTINCT},
    {CHOICE(lost_target, "retarget"), ONE_OF(EACH_LOST_TARGET)},
    {CHOICE(kind, "action"), ONE_OF(EACH_SKILL_KIND)},
    {LIST(steps, TABLE_SKILLS)},
    {FLAG(combo_resets, false)},
    {FORMULA(windup), .fallback = "0"},
    {COLUMN(releases, COLUMN_NUMBERS), WITHIN(0, TIME_MAX), .fallback = "0"},
    {FORMULA(channel)},
    {FORMULA(interval)},
    {FORMULA(recovery), .fallback = "0"},
    {EFFECTS(on_windup)},
    {EFFECTS(effects)},
    {EFFECTS(on_recovery)},
    {EFFECTS(on_interrupt)},
    {FLAG(tracking, false)},
    {FLAG(unstoppable, false)},
    {FLAG(while_casting, false)},
    {FLAG(learnable, false), .flags = COLUMN_YIELDS},
};
#undef ROW

#define ROW skill_slot_row
static const schema_column skill_slots[] = {
    {MAP(cost, TABLE_RESOURCES), .flags = COLUMN_NO_DICE},
    {MAP(gain, TABLE_RESOURCES)},
};
#undef ROW

#define ROW selector_row
static const schema_column selectors[] = {
    {GROUP(pool), .flags = COLUMN_REQUIRED | COLUMN_IT},
    {FLAG(self, true)},
    {GUARD(filter), .flags = COLUMN_IT},
    {SHAPE("none")},
    {MEASURE(radius), .flags = COLUMN_IT},
    {MEASURE(length), .flags = COLUMN_IT},
    {MEASURE(width), .flags = COLUMN_IT},
    {MEASURE(angle), .flags = COLUMN_IT},
    {THING(origin), .flags = COLUMN_IT},
    {THING(toward), .flags = COLUMN_IT, .fallback = "point"},
    {CHOICE(order, "first"), .choices = pack_order_names},
    {FORMULA(by), .flags = COLUMN_IT},
    {FORMULA(count), .flags = COLUMN_IT},
    {FLAG(repeats, false)},
};
#undef ROW

#define ROW effect_row
static const schema_column found_skills = {AS("skill", found_skills, COLUMN_FORMULA),
                                           .gives = FORMULA_GROUP};
static const schema_column effects[] = {
    {COLUMN(kind, COLUMN_CHOICE), .choices = pack_effect_names, .flags = COLUMN_REQUIRED},
    {GROUP(target)},
    {THING(source)},
    {GUARD(condition)},
    {TAGS(tags)},
    {FORMULA(amount)},
    {REFERENCE(pipeline, TABLE_PIPELINES)},
    {EVENT_VALUES},
    {REFERENCE(resource, TABLE_RESOURCES)},
    {FORMULA(to)},
    {REFERENCE(status, TABLE_STATUSES)},
    {THING(copy_of)},
    {FORMULA(duration)},
    {FORMULA(stacks)},
    {TESTED_TAGS(with_tags)},
    {FORMULA(count)},
    {CHOICE(reason, "removed"), ONE_OF(EACH_REMOVAL_REASON)},
    {REFERENCE(skill, TABLE_SKILLS), .as_formula = &found_skills},
    {COLUMN(pile, COLUMN_CHOICE), .choices = pack_pile_names, .unset = PILE_UNSET},
    {FLAG(pay, false)},
    {LIST(skills, TABLE_SKILLS), .flags = COLUMN_DISTINCT, .length_max = PACK_UNIT_SKILLS_MAX},
    {FLAG(force, false)},
    {FORMULA(time)},
    {FORMULA(absorb)},
    {CONDITION(crit)},
    {CONDITION(miss)},
    {GROUP(redirect)},
    {COLUMN(text, COLUMN_TEXT)},
    {REFERENCE(unit, TABLE_UNITS)},
    {FORMULA(level)},
    {THING(at)},
    {FLAG(controlled, false)},
    {FORMULA(distance)},
    {FORMULA(gap)},
    {FLAG(jump, false)},
    {REFERENCE(projectile, TABLE_PROJECTILES)},
    {REFERENCE(field, TABLE_FIELDS)},
    {COLUMN(outcome, COLUMN_CHOICE), ONE_OF(EACH_OUTCOME)},
    {EFFECTS(effects)},
    {AS("else", otherwise, COLUMN_ROWS), .table = TABLE_EFFECTS},
    {GROUP(from)},
    {FORMULA(at_least)},
    {FORMULA(by), .flags = COLUMN_IT},
    {GROUP(choosers)},
    {CHOICE(per, "unit"), ONE_OF(EACH_CHOOSER_KIND)},
};
#undef ROW

#define ROW pipeline_row
static const schema_column pipelines[] = {
    {CHOICE(kind, "damage"), ONE_OF(EACH_PIPELINE_KIND)},
    {LIST(steps, TABLE_PIPELINE_STEPS), .length_max = PACK_STEPS_MAX},
    {TAGS(tags)},
};
#undef ROW

#define ROW step_row
static const schema_column pipeline_steps[] = {
    {GUARD(condition)}, {EVENT_VALUES},    {CONDITION(miss)},
    {CONDITION(crit)},  {FORMULA(amount)}, {FLAG(once, false)},
};
#undef ROW

#define ROW projectile_row
static const schema_column projectiles[] = {
    {NAME},
    {CUE},
    {CHOICE(path, "arc"), .choices = pack_path_names},
    {FORMULA(speed), .fallback = "1"},
    {FLAG(homing, false)},
    {FORMULA(range)},
    {FORMULA(width), .fallback = "1"},
    {FORMULA(pierce), .fallback = "1"},
    {GROUP(hits), .fallback = "enemies", .flags = COLUMN_NO_DICE},
    {EFFECTS(effects)},
    {EFFECTS(on_end)},
};
#undef ROW

#define ROW field_row
static const schema_column fields[] = {
    {NAME},
    {CUE},
    {SHAPE("circle")},
    {MEASURE(radius)},
    {MEASURE(length)},
    {MEASURE(width)},
    {MEASURE(angle)},
    {FORMULA(duration), .flags = COLUMN_REQUIRED},
    {FORMULA(interval)},
    {GROUP(affects), .fallback = "enemies"},
    {EFFECTS(on_start)},
    {EFFECTS(on_tick)},
    {EFFECTS(on_end)},
};
#undef ROW

#define ROW status_row
static const schema_column statuses[] = {
    {NAME},
    {DESCRIPTION},
    {CUE},
    {TAGS(tags)},
    {VISIBLE("all")},
    {FORMULA(duration), .fallback = "0"},
    {CHOICE(clock, "turn_end"), ONE_OF(EACH_STATUS_CLOCK)},
    {COLUMN(interval, COLUMN_NUMBER), ABOVE_ZERO(TIME_MAX), .fallback = "1"},
    {CHOICE(merge, "refresh"), ONE_OF(EACH_STATUS_MERGE)},
    {FLAG(per_source, false)},
    {FORMULA(max_stacks), .flags = COLUMN_NO_DICE},
    {FLAG(dispellable, true)},
    {FLAG(control, false)},
    {FLAG(keep_on_death, false)},
    {GUARD(condition), .flags = COLUMN_NO_DICE},
    {GUARD(lasts_while), .flags = COLUMN_NO_DICE},
    {CHOICE(affects, "holder"), ONE_OF(EACH_STATUS_AFFECTS)},
    {LIST(modifiers, TABLE_MODIFIERS)},
    {COLUMN(restrictions, COLUMN_CHOICES), .choices = pack_restriction_names},
    {GROUP(forced_target)},
    {INTEGER(priority, -PRIORITY_MAX, PRIORITY_MAX), .fallback = "0"},
    {LIST(triggers, TABLE_TRIGGERS), .length_max = PACK_TRIGGERS_MAX},
    {INTEGER(cooldown, 0, PACK_ROUNDS_MAX)},
    {INTEGER(max_uses, 1, USES_MAX)},
    {EFFECTS(on_start)},
    {EFFECTS(on_tick)},
    {EFFECTS(on_expire)},
    {EFFECTS(on_end)},
    {COLUMN(symbol, COLUMN_TEXT)},
    {INTEGER(move_cost, 1, MOVE_COST_MAX), .fallback = "1"},
    {COLUMN(blocks, COLUMN_CHOICES), .choices = pack_blockage_names},
};
#undef ROW

#define ROW modifier_row
static const schema_column modifiers[] = {
    {REFERENCE(stat, TABLE_STATS)},
    {REFERENCE(param, TABLE_PARAMS)},
    {REFERENCE(skill, TABLE_SKILLS), .flags = COLUMN_MENTIONS},
    {TESTED_TAGS(with_tags)},
    {CHOICE(kind, "flat"), .choices = pack_modifier_names},
    {FORMULA(value), .flags = COLUMN_REQUIRED | COLUMN_NO_DICE},
    {GUARD(condition), .flags = COLUMN_NO_DICE},
};
#undef ROW

#define ROW trigger_row
static const schema_column triggers[] = {
    {COLUMN(on, COLUMN_CHOICE), .choices = pack_trigger_event_names, .flags = COLUMN_REQUIRED},
    {CHOICE(when, "after"), ONE_OF(EACH_TRIGGER_WHEN)},
    {COLUMN(watch, COLUMN_CHOICE), .unset = WATCH_UNSET, ONE_OF(EACH_TRIGGER_WATCH)},
    {TESTED_TAGS(with_tags)},
    {TESTED_TAGS(without_tags)},
    {REFERENCE(stat, TABLE_STATS)},
    {REFERENCE(resource, TABLE_RESOURCES)},
    {REFERENCE(status, TABLE_STATUSES), .flags = COLUMN_MENTIONS},
    {GUARD(condition)},
    {INTEGER(priority, -PRIORITY_MAX, PRIORITY_MAX), .fallback = "0"},
    {INTEGER(cooldown, 0, PACK_ROUNDS_MAX)},
    {INTEGER(max_uses, 1, USES_MAX)},
    {CHOICE(per, "life"), ONE_OF(EACH_TRIGGER_PERIOD)},
    {FLAG(while_dead, false)},
    {TAGS(tags)},
    {EFFECTS(effects), .flags = COLUMN_REQUIRED},
};
#undef ROW

#define ROW stage_row
#define FAIR_PLAY(title, member, kind) AS(title, shown.fair_play.member, kind)
static const schema_column stages[] = {
    {NAME},
    {DESCRIPTION},
    {CUE},
    {INTEGER(order, -PRIORITY_MAX, PRIORITY_MAX), .fallback = "0"},
    {CHOICE(mode, "rounds"), .choices = pack_mode_names},
    {LIST(waves, TABLE_WAVES)},
    {AS("backend_only", shown.backend_only, COLUMN_FLAG), .fallback = "false"},
    {GUARD(condition), .flags = COLUMN_PROFILE | COLUMN_OWNED},
    {AS("cost", shown.cost, COLUMN_AMOUNTS)},
    {AS("max_players", shown.seats_max, COLUMN_INTEGER), WITHIN(1, PACK_SEATS_MAX),
     .fallback = "8"},
    {INTEGER(max_units, 1, BATTLE_UNITS_MAX)},
    {AS("formation", formations[0], COLUMN_ROW), .table = TABLE_FORMATIONS},
    {AS("enemy_formation", formations[1], COLUMN_ROW), .table = TABLE_FORMATIONS},
    {COLUMN(width, COLUMN_NUMBER), ABOVE_ZERO(PACK_GROUND_MAX), .fallback = "100"},
    {COLUMN(height, COLUMN_NUMBER), ABOVE_ZERO(PACK_GROUND_MAX), .fallback = "100"},
    {CHOICE(grid, "none"), .choices = pack_grid_names},
    {COLUMN(map, COLUMN_DRAWING), .length_max = PACK_MAP_SIDE_MAX},
    {LIST(terrain, TABLE_STATUSES), .flags = COLUMN_DISTINCT},
    {LIST(statuses, TABLE_STATUSES)},
    {LIST(side_statuses, TABLE_STATUSES)},
    {CHOICE(first_side, "none"), ONE_OF(EACH_STAGE_FIRST)},
    {CHOICE(ties, "side"), ONE_OF(EACH_STAGE_TIES)},
    {FORMULA(turn_order), .fallback = "it.speed", .flags = COLUMN_NO_DICE | COLUMN_IT},
    {FLAG(resort, false)},
    {COLUMN(round_time, COLUMN_NUMBER), ABOVE_ZERO(TIME_MAX), .fallback = "100"},
    {COLUMN(first_round_time, COLUMN_NUMBER), ABOVE_ZERO(TIME_MAX)},
    {COLUMN(tick, COLUMN_NUMBER), ABOVE_ZERO(TIME_MAX)},
    {COLUMN(jitter, COLUMN_NUMBER), WITHIN(0, 1), .fallback = "0"},
    {INTEGER(forecast, 0, PACK_FORECAST_MAX), .fallback = "8"},
    {CONDITION(victory), .fallback = "false", .flags = COLUMN_NO_DICE},
    {CONDITION(defeat), .fallback = "false", .flags = COLUMN_NO_DICE},
    {CHOICE(both_fall, "draw"), ONE_OF(EACH_OUTCOME)},
    {CHOICE(at_cap, "draw"), ONE_OF(EACH_OUTCOME)},
    {INTEGER(round_cap, 1, PACK_ROUNDS_MAX), .fallback = "100"},
    {INTEGER(max_summons, 0, BATTLE_UNITS_MAX), .fallback = "8"},
    {INTEGER(max_statuses, 1, STAGE_STATUSES_MAX)},
    {INTEGER(max_skills, 1, PACK_KNOWN_SKILLS_MAX)},
    {INTEGER(max_free_actions, 0, PACK_FREE_ACTIONS_MAX), .fallback = "8"},
    {COLUMN(rewards, COLUMN_PRICES), .flags = COLUMN_REWARD | COLUMN_GIVES},
    {LIST(drops, TABLE_DROPS)},
    {AS("level", shown.level, COLUMN_INTEGER), WITHIN(1, PACK_LEVEL_MAX)},
    {AS("allow_items", shown.allows_items, COLUMN_FLAG), .fallback = "true"},
    {FAIR_PLAY("turn_seconds", turn, COLUMN_NUMBER), ABOVE_ZERO(WAIT_SECONDS_MAX)},
    {FAIR_PLAY("bank_seconds", bank, COLUMN_NUMBER), ABOVE_ZERO(WAIT_SECONDS_MAX)},
    {FAIR_PLAY("hurry_seconds", hurry, COLUMN_NUMBER), ABOVE_ZERO(WAIT_SECONDS_MAX),
     .fallback = "5"},
    {FAIR_PLAY("forfeit_seconds", forfeit, COLUMN_NUMBER), ABOVE_ZERO(WAIT_SECONDS_MAX)},
    {FAIR_PLAY("idle_after", idle_after, COLUMN_INTEGER), WITHIN(0, USES_MAX), .fallback = "2"},
    {FAIR_PLAY("pause_windows", pause_windows, COLUMN_INTEGER), WITHIN(0, USES_MAX),
     .fallback = "10"},
    {FAIR_PLAY("pays_from_round", pays_from_round, COLUMN_INTEGER), WITHIN(1, PACK_ROUNDS_MAX),
     .fallback = "3"},
    {FAIR_PLAY("challenge_stakes", challenge_stakes, COLUMN_FLAG), .fallback = "false"},
    {MAP(spends, TABLE_VARIABLES), .flags = COLUMN_PROFILE | COLUMN_OWNED},
    {MAP(sets, TABLE_VARIABLES), .flags = COLUMN_SETS | COLUMN_NO_DICE},
    {FORMULA(starting_hp), .flags = COLUMN_NO_DICE},
    {FORMULA(unit_exp), .flags = COLUMN_REWARD | COLUMN_NO_DICE},
};
#undef ROW

#define ROW wave_row
static const schema_column waves[] = {
    {LIST(units, TABLE_UNITS), .flags = COLUMN_REQUIRED, .length_max = SIDE_UNITS_MAX},
    {FORMULA(level), .fallback = "1", .flags = COLUMN_PROFILE},
};
#undef ROW

#define ROW formation_row
static const schema_column formations[] = {
    {COLUMN(x, COLUMN_NUMBERS), WITHIN(-PACK_GROUND_MAX / 2, PACK_GROUND_MAX / 2),
     .flags = COLUMN_REQUIRED, .length_max = BATTLE_UNITS_MAX},
    {COLUMN(y, COLUMN_NUMBERS), WITHIN(-PACK_GROUND_MAX / 2, PACK_GROUND_MAX / 2),
     .flags = COLUMN_REQUIRED, .length_max = BATTLE_UNITS_MAX},
};
#undef ROW

#define ROW drop_row
static const schema_column drops[] = {
    {FORMULA(chance), .fallback = "1", .flags = COLUMN_REWARD},
    {COLUMN(asset, COLUMN_ASSET), .flags = COLUMN_GIVES},
    {FORMULA(count), .fallback = "1", .flags = COLUMN_REWARD},
    {LIST(one_of, TABLE_DROPS)},
    {INTEGER(weight, 0, PRIORITY_MAX), .fallback = "1"},
    {AS("else", otherwise, COLUMN_ROW), .table = TABLE_DROPS},
};
#undef ROW

#define ROW game_row
static const schema_column game[] = {
    {NAME},
    {LIST(starter_units, TABLE_UNITS), .flags = COLUMN_DISTINCT | COLUMN_MENTIONS},
    {COLUMN(starter_assets, COLUMN_AMOUNTS), .flags = COLUMN_GIVES},
    {INTEGER(max_heroes, 1, SIDE_UNITS_MAX), .fallback = "1"},
    {INTEGER(max_pets, 0, SIDE_UNITS_MAX), .fallback = "1"},
    {LIST(common_skills, TABLE_SKILLS), .flags = COLUMN_DISTINCT,
     .length_max = PACK_COMMON_SKILLS_MAX},
    {REFERENCE(ai, TABLE_AI)},
    {COLUMN(reset_hour, COLUMN_NUMBER), .max = 24 * FIXED_ONE - 1, .fallback = "0"},
    {CHOICE(reset_day, "monday"), ONE_OF(EACH_WEEKDAY)},
    {INTEGER(max_collection, 1, PACK_COLLECTION_MAX), .fallback = "1000"},
};
#undef ROW

#define ROW level_row
static const schema_column levels[] = {
    {COLUMN(exp, COLUMN_NUMBER), .max = FIXED_MAX, .flags = COLUMN_REQUIRED | COLUMN_WHOLE},
};
#undef ROW

#define ROW item_row
static const schema_column items[] = {
    {NAME},
    {DESCRIPTION},
    {CUE},
    {REFERENCE(skill, TABLE_SKILLS)},
    {INTEGER(bag_limit, 0, USES_MAX), .fallback = "10"},
    {REFERENCE(gear_slot, TABLE_GEAR_SLOTS)},
    {LIST(statuses, TABLE_STATUSES)},
    {ROLLS},
};
#undef ROW

#define ROW row_head
static const schema_column gear_slots[] = {
    {COLUMN(name, COLUMN_TEXT)},
};
#undef ROW

#define ROW companion_row
static const schema_column companions[] = {
    {NAME},
    {AS("portrait", shown.portrait, COLUMN_TEXT)},
    {LIST(units, TABLE_UNITS), .flags = COLUMN_REQUIRED | COLUMN_DISTINCT},
};
#undef ROW

#define ROW queue_row
static const schema_column queues[] = {
    {NAME},
    {REFERENCE(stage, TABLE_STAGES), .flags = COLUMN_REQUIRED},
    {AS("seats", shown.seats, COLUMN_INTEGER), WITHIN(1, PACK_SEATS_MAX), .fallback = "1"},
    {AS("ranked", shown.ranked, COLUMN_FLAG), .fallback = "false"},
    {AS("window", shown.window, COLUMN_INTEGER), WITHIN(0, RATING_MAX), .fallback = "100"},
    {AS("widen_per_second", shown.window_per_second, COLUMN_INTEGER), WITHIN(0, RATING_MAX),
     .fallback = "10"},
    {AS("max_window", shown.window_max, COLUMN_INTEGER), WITHIN(1, RATING_MAX)},
    {COLUMN(fill_after_seconds, COLUMN_NUMBER), ABOVE_ZERO(WAIT_SECONDS_MAX)},
    {AS("rated_per_day", shown.rated_per_day, COLUMN_INTEGER), WITHIN(0, USES_MAX),
     .fallback = "3"},
    {AS("leave_wait_seconds", shown.leave_wait, COLUMN_NUMBER), WITHIN(0, WAIT_SECONDS_MAX),
     .fallback = "60"},
    {AS("max_leave_wait_seconds", shown.leave_wait_max, COLUMN_NUMBER), WITHIN(0, WAIT_SECONDS_MAX),
     .fallback = "3600"},
    {LIST(seasons, TABLE_SEASONS), .flags = COLUMN_DISTINCT},
};
#undef ROW

#define ROW season_row
static const schema_column seasons[] = {
    {NAME},
    {COLUMN(ends, COLUMN_TEXT), .flags = COLUMN_REQUIRED},
    {COLUMN(keep, COLUMN_NUMBER), WITHIN(0, 1), .fallback = "0.5"},
    {LIST(rewards, TABLE_SEASON_REWARDS), .flags = COLUMN_DISTINCT,
     .length_max = PACK_SEASON_REWARDS_MAX},
};
#undef ROW

#define ROW season_reward_row
static const schema_column season_rewards[] = {
    {INTEGER(rank, 1, RANK_MAX)},
    {COLUMN(top_percent, COLUMN_NUMBER), ABOVE_ZERO(100)},
    {INTEGER(min_battles, 0, USES_MAX), .fallback = "5"},
    {COLUMN(assets, COLUMN_AMOUNTS), .flags = COLUMN_REQUIRED | COLUMN_GIVES,
     .length_max = PACK_SEASON_REWARDS_MAX},
};
#undef ROW

#define ROW variable_row
#define WHOLE(member, value)                                                                       \
    COLUMN(member, COLUMN_NUMBER), ANY_SIZE, .flags = COLUMN_WHOLE, .fallback = (value)
static const schema_column variables[] = {
    {NAME},
    {DESCRIPTION},
    {CHOICE(scope, "player"), ONE_OF(EACH_VARIABLE_SCOPE)},
    {WHOLE(min, "0")},
    {FORMULA(max), .flags = COLUMN_PROFILE},
    {WHOLE(initial, "0")},
    {INTEGER(refill_seconds, 1, REFILL_SECONDS_MAX)},
    {WHOLE(refill_amount, "1")},
    {FORMULA(refill_to), .flags = COLUMN_PROFILE},
    {CHOICE(reset, "never"), ONE_OF(EACH_VARIABLE_RESET)},
    {FLAG(hidden, false)},
};
#undef ROW

#define ROW exchange_row
#define PUBLISHED (COLUMN_PROFILE | COLUMN_OWNED | COLUMN_NO_DICE)
static const schema_column exchanges[] = {
    {NAME},
    {DESCRIPTION},
    {CUE},
    {INTEGER(order, -PRIORITY_MAX, PRIORITY_MAX), .fallback = "0"},
    {COLUMN(group, COLUMN_TEXT)},
    {GUARD(condition), .flags = PUBLISHED},
    {COLUMN(cost, COLUMN_PRICES), .flags = PUBLISHED},
    {MAP(spends, TABLE_VARIABLES), .flags = PUBLISHED},
    {COLUMN(gives, COLUMN_PRICES), .flags = COLUMN_GIVES | PUBLISHED},
    {LIST(drops, TABLE_DROPS), .length_max = PACK_EXCHANGE_DROPS_MAX},
    {MAP(sets, TABLE_VARIABLES), .flags = PUBLISHED | COLUMN_SETS},
    {CHOICE(about, "player"), ONE_OF(EACH_EXCHANGE_SUBJECT)},
    {LIST(units, TABLE_UNITS), .flags = COLUMN_DISTINCT | COLUMN_MENTIONS},
    {FORMULA(unit_exp), .flags = PUBLISHED},
    {REFERENCE(becomes, TABLE_UNITS)},
    {REFERENCE(teaches, TABLE_SKILLS)},
    {REFERENCE(raises, TABLE_SKILLS), .flags = COLUMN_MENTIONS},
    {FLAG(releases, false)},
};
#undef ROW

#define EACH_WORD_ACTION(X) X(WORD_ALLOW, "allow"), X(WORD_MASK, "mask"), X(WORD_REFUSE, "refuse")
#define WORD_ACTION(title, use)                                                                    \
    AS(title, listed.actions[use], COLUMN_CHOICE), ONE_OF(EACH_WORD_ACTION)

#define ROW word_row
static const schema_column words[] = {
    {AS("text", listed.text, COLUMN_TEXT)},
    {AS("anywhere", listed.anywhere, COLUMN_FLAG), .fallback = "false"},
    {WORD_ACTION("chat", WORD_IN_CHAT), .fallback = "mask"},
    {WORD_ACTION("names", WORD_IN_NAMES), .fallback = "refuse"},
};
#undef ROW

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
