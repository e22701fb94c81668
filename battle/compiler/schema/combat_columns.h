// The columns that fill battle/combat_rows.h. Only schema.c includes this.
#pragma once

#include "battle/compiler/schema/notation.h"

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
