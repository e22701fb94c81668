// A career as JSON, for the terminal, and as a page.
#include <inttypes.h>
#include <utlist.h>

#include "base/json_write.h"
#include "base/text.h"
#include "workbench/career/career.h"
#include "workbench/sim/layout.h"

// What is charted among currencies.
typedef struct currency {
    const char *id;
    bool is_variable;
} currency;

typedef struct currencies {
    currency at[LAYOUT_COLUMNS_MAX - 1];
    size_t count;
} currencies;

static void write_amounts(buffer *out, const char *key, battle_amounts amounts) {
    json_object(out, key);
    for (size_t i = 0; i < amounts.count; i++) {
        json_key(out, amounts.entries[i].asset);
        json_integer(out, NULL, amounts.entries[i].count);
    }
    json_object_end(out);
}

void career_write_json(buffer *out, const career *self) {
    json_object(out, NULL);
    json_string(out, "version", TURNSTONE_VERSION);
    json_string(out, "content", battle_pack_hash(self->pack));
    json_integer(out, "seed", self->plan.seed);
    json_optional(out, "unwon", self->unwon != NULL ? self->unwon->head.id : NULL);
    json_optional(out, "locked", self->locked);
    json_array(out, "days");
    for (const career_day *day = self->days; day <= self->days + self->plan.days; day++) {
        json_object(out, NULL);
        json_integer(out, "day", day - self->days);
        json_integer(out, "level", day->level);
        json_optional(out, "reached", day->reached != NULL ? day->reached->head.id : NULL);
        json_integer(out, "stages_won", day->stages);
        json_integer(out, "units", day->units);
        json_integer(out, "battles", day->battles);
        json_integer(out, "wins", day->wins);
        json_integer(out, "purchases", day->purchases);
        write_amounts(out, "assets", day->assets);
        write_amounts(out, "variables", day->variables);
        json_object_end(out);
    }
    json_array_end(out);
    json_object_end(out);
    buffer_append_byte(out, '\n');
}

static void add_currency(currencies *found, const char *id, bool is_variable) {
    for (size_t i = 0; i < found->count; i++) {
        if (text_equal(found->at[i].id, id) && found->at[i].is_variable == is_variable) {
            return;
        }
    }
    if (found->count < COUNT_OF(found->at)) {
        found->at[found->count++] = (currency){id, is_variable};
    }
}

static void add_amounts(currencies *found, battle_amounts price) {
    for (size_t i = 0; i < price.count; i++) {
        add_currency(found, price.entries[i].asset, false);
    }
}

static void add_keys(currencies *found, row_map price, bool are_variables) {
    for (const map_entry *entry = price.at; price.count-- > 0; entry++) {
        if (!are_variables || ((const variable_row *)entry->row)->scope == VARIABLE_PLAYER) {
            add_currency(found, entry->key, are_variables);
        }
    }
}

// A currency is whatever some price asks for.
static currencies find_currencies(const battle_pack *pack) {
    currencies found = {{{"gold", false}, {"exp", false}}, 2};
    for (size_t i = 0; i < pack->stages.count; i++) {
        add_keys(&found, pack->stages.at[i]->spends, true);
        add_amounts(&found, pack->stages.at[i]->shown.cost);
    }
    for (size_t i = 0; i < pack->exchanges.count; i++) {
        add_keys(&found, pack->exchanges.at[i]->cost, false);
        add_keys(&found, pack->exchanges.at[i]->spends, true);
    }
    for (size_t i = 0; i < pack->tables[TABLE_UNITS].count; i++) {
        add_amounts(&found, ((const unit_row *)pack_row(pack, TABLE_UNITS, i))->unlock_cost);
    }
    for (size_t i = 0; i < pack->tables[TABLE_SKILLS].count; i++) {
        add_keys(&found, ((const skill_row *)pack_row(pack, TABLE_SKILLS, i))->upgrade_cost, false);
    }
    return found;
}

static int64_t held(const career_day *day, currency wanted) {
    battle_amounts amounts = wanted.is_variable ? day->variables : day->assets;
    for (size_t i = 0; i < amounts.count; i++) {
        if (text_equal(amounts.entries[i].asset, wanted.id)) {
            return amounts.entries[i].count;
        }
    }
    return 0;
}

// Returns its values, to fill in.
static int64_t *add_series(layout *page, const career *self, const char *name) {
    layout_series *series = arena_new(page->pool, 1, sizeof *series);
    size_t count = (size_t)self->plan.days + 1;
    int64_t *values = arena_new(page->pool, count, sizeof *values);
    *series = (layout_series){name, values, count, NULL};
    LL_APPEND(page->section->series, series);
    return values;
}

static void add_progress(layout *page, const career *self) {
    layout_add_section(page, (layout_section){.title = "Progress", .text_columns = 2},
                       "Day|Stage reached|Stages won|Level|Units|Battles|Wins|Purchases");
    int64_t *levels = add_series(page, self, "level");
    int64_t *stages = add_series(page, self, "stages won");
    for (int64_t i = 0; i <= self->plan.days; i++) {
        const career_day *day = &self->days[i];
        const int64_t figures[] = {day->stages,  day->level, day->units,
                                   day->battles, day->wins,  day->purchases};
        levels[i] = day->level;
        stages[i] = day->stages;
        layout_add_row(page);
        layout_add_cell(page, "%" PRId64, i);
        layout_add_cell(page, "%s", day->reached != NULL ? day->reached->head.id : "");
        for (size_t j = 0; j < COUNT_OF(figures); j++) {
            layout_add_cell(page, "%" PRId64, figures[j]);
        }
    }
}

static void add_currencies(layout *page, const career *self) {
    currencies found = find_currencies(self->pack);
    int64_t *values[COUNT_OF(found.at)];
    layout_add_section(page, (layout_section){.title = "Currencies", .text_columns = 1}, "Day");
    for (size_t i = 0; i < found.count; i++) {
        layout_add_cell(page, "%s", found.at[i].id);
        values[i] = add_series(page, self, found.at[i].id);
    }

    for (int64_t day = 0; day <= self->plan.days; day++) {
        layout_add_row(page);
        layout_add_cell(page, "%" PRId64, day);
        for (size_t i = 0; i < found.count; i++) {
            values[i][day] = held(&self->days[day], found.at[i]);
            layout_add_cell(page, "%" PRId64, values[i][day]);
        }
    }
}

static layout_section *lay_out(const career *self, arena *pool) {
    const career_plan *plan = &self->plan;
    layout page = {.pool = pool};
    layout_add_section(&page, (layout_section){.title = "A fresh account"}, NULL);
    layout_add_note(&page,
                    "Days: %" PRId64 ". Sessions a day: %" PRId64
                    ". Battles a session: up to %" PRId64 ". Seed %" PRId64 ".",
                    plan->days, plan->sessions, plan->battles, plan->seed);
    layout_add_note(&page, "It buys %s.",
                    plan->buys != NULL ? plan->buys : "all that it can, each once a session");
    if (self->unwon != NULL) {
        layout_add_note(&page, "It has not won %s, which %s%s", self->unwon->head.id,
                        self->locked != NULL ? "is locked. " : "is open to it.",
                        self->locked != NULL ? self->locked : "");
    }
    layout_add_note(&page, "Content %s.", battle_pack_hash(self->pack));
    add_progress(&page, self);
    add_currencies(&page, self);
    return page.sections;
}

void career_write_text(buffer *out, const career *self) {
    arena pool = {0};
    layout_write_text(out, lay_out(self, &pool));
    arena_free(&pool);
}

void career_write_html(buffer *out, const career *self) {
    arena pool = {0};
    layout_write_html(out, lay_out(self, &pool), NULL);
    arena_free(&pool);
}
