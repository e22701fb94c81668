// Refuses cells that the engine could run, but that are hardly what was meant. Most lack a % sign.
// Each message says how to write the value if it was meant after all.
#include "battle/compiler/compilation.h"
#include "battle/compiler/terms.h"

// A formula, and the cell in which it was written.
typedef struct written {
    const formula *value; // NULL if there is none.
    table_cell cell;
} written;

static written written_in(const draft *row, const char *column, const formula *value) {
    const draft_cell *cell = draft_find_cell(row, schema_find_column(row->table, column));
    return cell != NULL ? (written){value, cell->written} : (written){.cell.text = ""};
}

// Also true of a default that is written out.
static bool is_written(const draft *row, const char *column) {
    return draft_find_cell(row, schema_find_column(row->table, column)) != NULL;
}

static written written_under(const draft *row, const schema_column *column,
                             const map_entry *entry) {
    const table_cell *map = &draft_find_cell(row, column)->written;
    for (size_t i = 0; i < map->count; i++) {
        if (text_equal(map->items[i].key, entry->key)) {
            return (written){entry->value, map->items[i]};
        }
    }
    return (written){.cell.text = ""};
}

static bool is_constant(const formula *node) {
    return node != NULL && node->op == OP_CONSTANT;
}

// 0 for a formula that is more than a number.
static fixed number_of(const formula *node) {
    return node != NULL && node->op == OP_CONSTANT ? node->value : 0;
}

static void refuse_number(compilation *self, written what, fixed number, const char *doubt) {
    buffer text = {0};
    buffer_append_decimal(&text, number, FIXED_DECIMALS);
    table_error(self->problems, what.cell.origin, "%s %s", buffer_text(&text), doubt);
    buffer_free(&text);
}

static bool doubt_share(compilation *self, written what) {
    fixed share = terms_find_large_without_percent(what.value);
    if (share != 0) {
        refuse_number(
            self, what, share,
            "is a very large share, as 1 is 100%; write it with a % sign, such as 50% or 500%");
    }
    return share != 0;
}

static void doubt_chance(compilation *self, written what, const formula *rate) {
    if (number_of(rate) > FIXED_ONE) {
        refuse_number(self, what, number_of(rate),
                      "is a chance that never fails, as 1 is 100%; add the % sign, or write 100%");
    } else {
        doubt_share(self, (written){rate, what.cell});
    }
}

// For a formula that gives points, of which a percentage by itself is only a fraction of one.
static bool doubt_points(compilation *self, written what) {
    fixed share = terms_find_percentage(what.value);
    if (share != 0) {
        refuse_number(self, what, share,
                      "is all that this percentage comes to; say what it is a share of, as in "
                      "target.max_hp * 30%, or write the number without a % sign");
    }
    return share != 0;
}

// For a formula whose result counts as 0 when it is less.
static void doubt_sign(compilation *self, written what) {
    if (number_of(what.value) < 0) {
        refuse_number(self, what, number_of(what.value),
                      "would count as 0; write it without the minus sign, or write 0");
    }
}

static void doubt_pair(compilation *self, written what, const formula *node) {
    const formula *left = node->arguments[0];
    const formula *right = node->arguments[1];
    if (node->op == OP_SUBTRACT && is_constant(left) && is_constant(right) &&
        left->value < right->value) {
        table_error(self->problems, what.cell.origin,
                    "this is a subtraction, not a range; from 10 to 20 is 10 + roll(11), and 10 "
                    "less 20 is -10");
    } else if (terms_reads_points(left)) {
        doubt_points(self, (written){right, what.cell});
    } else if (terms_reads_points(right)) {
        doubt_points(self, (written){left, what.cell});
    }
}

static void doubt_parts(compilation *self, written what, const formula *node) {
    const formula *const *parts = node->arguments;
    if (node->op == OP_CHANCE) {
        doubt_chance(self, what, parts[0]);
    } else if (node->op == OP_ADD || node->op == OP_SUBTRACT ||
               (node->op >= OP_EQUAL && node->op <= OP_AT_LEAST)) {
        doubt_pair(self, what, node);
    } else if (node->op == OP_CLAMP && is_constant(parts[1]) && is_constant(parts[2]) &&
               parts[1]->value > parts[2]->value) {
        table_error(self->problems, what.cell.origin,
                    "the bounds are the wrong way round; write clamp(x, low, high)");
    }

    for (size_t i = 0; i < node->count && node->op != OP_NAMED; i++) {
        doubt_parts(self, what, parts[i]);
    }
}

static void doubt_formula(compilation *self, written what) {
    if (what.value != NULL) {
        doubt_parts(self, what, what.value);
    }
}

static void doubt_stat(compilation *self, written what, const stat_row *stat) {
    if ((stat->percent && doubt_share(self, what)) ||
        (terms_stat_is_points(stat) && doubt_points(self, what))) {
        return;
    }
    if (is_constant(what.value) &&
        (number_of(what.value) < stat->min || number_of(what.value) > stat->max)) {
        refuse_number(self, what, number_of(what.value),
                      "lies outside the stat's min and max; change it, or them");
    }
}

// The fraction would be dropped, and 1.234 is likelier to mean 1234.
static void doubt_price(compilation *self, written what) {
    if (number_of(what.value) % FIXED_ONE != 0) {
        refuse_number(
            self, what, number_of(what.value),
            "is not a whole number, as an amount of an asset must be; write it without a point");
    }
}

static void doubt_map(compilation *self, const draft *row, const schema_column *column) {
    const row_map *map = draft_member(row, column);
    for (const map_entry *entry = map->at; entry < map->at + map->count; entry++) {
        written what = written_under(row, column, entry);
        doubt_formula(self, what);
        if (column->type == COLUMN_PRICES) {
            doubt_price(self, what);
        } else if (column->table == TABLE_STATS) {
            doubt_stat(self, what, entry->row);
        } else if (column->table == TABLE_PARAMS && ((const param_row *)entry->row)->percent) {
            doubt_share(self, what);
        } else if (column->table == TABLE_RESOURCES && terms_resource_is_points(entry->row)) {
            doubt_points(self, what);
        }
        if (text_equal(column->name, "cost")) {
            doubt_sign(self, what);
        }
    }
}

static bool counts_things_or_time(const schema_column *column) {
    return text_has_word("count stacks max_stacks pierce cooldown duration", column->name);
}

static void doubt_cells(compilation *self, const draft *row) {
    for (const draft_cell *cell = row->cells; cell != NULL; cell = cell->next) {
        if (cell->canonical == NULL) {
            continue;
        }
        if (cell->column->type == COLUMN_FORMULA) {
            const formula *const *member = draft_member(row, cell->column);
            written what = {*member, cell->written};
            doubt_formula(self, what);
            if (counts_things_or_time(cell->column) && is_constant(what.value) &&
                !doubt_points(self, what)) {
                doubt_sign(self, what);
            }
        } else if ((cell->column->type == COLUMN_ROW_MAP || cell->column->type == COLUMN_PRICES) &&
                   cell->written.count > 0) {
            doubt_map(self, row, cell->column);
        }
    }
}

// In a skill that is aimed at a unit, `point` is where that unit stood.
static void doubt_pushes(compilation *self, const draft *row) {
    const skill_row *skill = (const skill_row *)row->row;
    for (size_t i = 0; skill->aim == AIM_UNIT && i < skill->effects.count; i++) {
        const effect_row *effect = skill->effects.at[i];
        if (effect->kind == EFFECT_MOVE && effect->target == NULL && effect->at == NULL &&
            number_of(effect->distance) < 0) {
            table_warning(self->problems, written_in(row, "effects", NULL).cell.origin,
                          "\"%s\" pushes the target away from its own place, which gives no "
                          "direction; to knock it back, set that effect's at to source",
                          effect->head.id);
        }
    }
}

static void doubt_skill(compilation *self, const draft *row) {
    doubt_share(self, written_in(row, "wait", ((const skill_row *)row->row)->wait));
    doubt_pushes(self, row);
}

// A game without waves gets its enemies from a backend, which may send any.
static bool may_meet_a_catch(const battle_pack *pack) {
    row_list waves = pack->tables[TABLE_WAVES];
    for (size_t i = 0; i < waves.count; i++) {
        unit_list units = ((const wave_row *)waves.at[i])->units;
        for (size_t j = 0; j < units.count; j++) {
            if (units.at[j]->kind <= UNIT_PET) {
                return true;
            }
        }
    }
    return waves.count == 0;
}

static void doubt_effect(compilation *self, const draft *row) {
    const effect_row *effect = (const effect_row *)row->row;
    written amount = written_in(row, "amount", effect->amount);
    if (effect->kind == EFFECT_GAUGE) {
        doubt_share(self, amount);
    } else if (effect->kind == EFFECT_CAPTURE && !may_meet_a_catch(self->pack)) {
        table_warning(self->problems, row->origin,
                      "no wave has a unit that can be captured; set the kind of one to pet");
    } else if (effect->kind == EFFECT_CHANGE && terms_resource_is_points(effect->resource)) {
        doubt_points(self, amount);
        doubt_points(self, written_in(row, "to", effect->to));
    } else if (effect->kind == EFFECT_REVIVE ||
               (effect->kind == EFFECT_HIT && terms_pipeline_takes_points(effect->pipeline))) {
        if (!doubt_points(self, amount)) {
            doubt_sign(self, amount);
        }
    }
}

static void doubt_modifier(compilation *self, const draft *row) {
    const modifier_row *modifier = (const modifier_row *)row->row;
    written what = written_in(row, "value", modifier->value);
    fixed value = number_of(what.value);
    if (modifier->kind == MODIFIER_MULTIPLY && (value < 0 || what.cell.text[0] == '+') &&
        terms_stat_is_points(modifier->stat)) {
        table_error(self->problems, what.cell.origin,
                    "a factor has no sign; for 20%% more or less, write 120%% or 80%%, or set kind "
                    "to percent");
        return;
    }

    bool of_rate = modifier->stat != NULL ? modifier->stat->percent : modifier->param->percent;
    if (of_rate || modifier->kind == MODIFIER_PERCENT) {
        doubt_share(self, what);
        return;
    }
    if (!terms_stat_is_points(modifier->stat) || modifier->kind == MODIFIER_MULTIPLY) {
        return;
    }
    if (modifier->kind == MODIFIER_SET) {
        doubt_points(self, what);
        return;
    }

    bool is_fraction = value != 0 && value / FIXED_ONE == 0 && !is_written(row, "kind");
    fixed share = is_fraction ? value : terms_find_percentage(what.value);
    if (share != 0) {
        refuse_number(self, what, share,
                      "would be added as it is; for a share of the stat, set kind to percent, and "
                      "otherwise set it to flat and write no % sign");
    }
}

static void doubt_drop(compilation *self, const draft *row) {
    const drop_row *drop = (const drop_row *)row->row;
    doubt_chance(self, written_in(row, "chance", drop->chance), drop->chance);
    doubt_price(self, written_in(row, "count", drop->count));
}

static bool has_key(row_map map, const void *row) {
    for (size_t i = 0; i < map.count; i++) {
        if (map.at[i].row == row) {
            return true;
        }
    }
    return false;
}

static bool is_ever_set(const battle_pack *pack, const variable_row *variable) {
    bool is_set = false;
    for (size_t i = 0; !is_set && i < pack->stages.count; i++) {
        is_set = has_key(pack->stages.at[i]->sets, variable);
    }
    for (size_t i = 0; !is_set && i < pack->exchanges.count; i++) {
        is_set = has_key(pack->exchanges.at[i]->sets, variable);
    }
    return is_set;
}

// One that never resets may be meant for the backend to give.
static void doubt_spends(compilation *self, const draft *row, row_map spends) {
    for (size_t i = 0; i < spends.count; i++) {
        const variable_row *variable = spends.at[i].row;
        fixed needed = fixed_add(variable->min, number_of(spends.at[i].value));
        table_origin origin = written_in(row, "spends", NULL).cell.origin;
        if (is_constant(variable->max) && needed > variable->max->value) {
            table_warning(self->problems, origin,
                          "nobody can pay this, as it is more than the max of \"%s\"",
                          variable->head.id);
        } else if (variable->reset != RESET_NEVER && needed > variable->initial &&
                   !is_ever_set(self->pack, variable)) {
            table_warning(self->problems, origin,
                          "nobody can pay this, as \"%s\" resets to less; raise its initial",
                          variable->head.id);
        }
    }
}

static void doubt_exchange(compilation *self, const draft *row) {
    doubt_spends(self, row, ((const exchange_row *)row->row)->spends);
}

// A stage that names another mode may keep these for when it is tried on the timeline.
static void doubt_stage(compilation *self, const draft *row) {
    static const char *const of_timeline[] = {"tick", "jitter", "forecast"};
    doubt_spends(self, row, ((const stage_row *)row->row)->spends);
    for (size_t i = 0; i < COUNT_OF(of_timeline); i++) {
        if (((const stage_row *)row->row)->mode != MODE_TIMELINE &&
            draft_gives(row, of_timeline[i])) {
            (is_written(row, "mode") ? table_warning : table_error)(
                self->problems, written_in(row, of_timeline[i], NULL).cell.origin,
                "this is of no use unless mode is timeline; set the mode, or empty this cell");
        }
    }
}

// A game in which no stage names a mode has probably overlooked the column.
static void doubt_free_skills(compilation *self) {
    const draft_list *stages = &self->tables[TABLE_STAGES];
    for (size_t i = 0; i < stages->count; i++) {
        if (is_written(stages->at[i], "mode")) {
            return;
        }
    }
    for (size_t i = 0; stages->count > 0 && i < self->tables[TABLE_SKILLS].count; i++) {
        const draft *row = self->tables[TABLE_SKILLS].at[i];
        if (((const skill_row *)row->row)->free && draft_gives(row, "free")) {
            table_warning(self->problems, written_in(row, "free", NULL).cell.origin,
                          "no skill is free in rounds, which is the mode of every stage; set a "
                          "stage's mode to turns or timeline");
            return;
        }
    }
}

static void (*const doubts[PACK_TABLES])(compilation *self, const draft *row) = {
    [TABLE_SKILLS] = doubt_skill,       [TABLE_EFFECTS] = doubt_effect,
    [TABLE_MODIFIERS] = doubt_modifier, [TABLE_DROPS] = doubt_drop,
    [TABLE_STAGES] = doubt_stage,       [TABLE_EXCHANGES] = doubt_exchange,
};

void doubts_raise(compilation *self) {
    doubt_free_skills(self);
    for (pack_table which = 0; which < PACK_TABLES; which++) {
        for (size_t i = 0; i < self->tables[which].count; i++) {
            doubt_cells(self, self->tables[which].at[i]);
            if (doubts[which] != NULL) {
                doubts[which](self, self->tables[which].at[i]);
            }
        }
    }
}
