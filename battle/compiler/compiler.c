#include "battle/compiler/compiler.h"

#include <stdlib.h>

#include "battle/compiler/compilation.h"

// Rows point into one list of effects, so that a snapshot can store a place in it as a number.
static void reserve_effect_lists(compilation *self) {
    size_t count = 1;
    for (pack_table which = 0; which < PACK_TABLES; which++) {
        for (size_t i = 0; i < self->tables[which].count; i++) {
            for (const draft_cell *cell = self->tables[which].at[i]->cells; cell != NULL;
                 cell = cell->next) {
                count += cell->column != NULL && cell->column->table == TABLE_EFFECTS
                             ? cell->written.count
                             : 0;
            }
        }
    }
    self->effect_lists = arena_new(self->kept, count, sizeof(effect_row *));
    self->pack->effect_lists.at = self->effect_lists;
}

// Gives up, and returns false, once there are more errors than would be shown.
static bool fill_all(compilation *self, void (*fill)(compilation *self, draft *row)) {
    for (pack_table which = 0; which < PACK_TABLES; which++) {
        for (size_t i = 0; i < self->tables[which].count; i++) {
            if (self->problems->errors > TABLE_PROBLEMS_MAX) {
                return false;
            }
            fill(self, self->tables[which].at[i]);
        }
    }
    return true;
}

static bool run_passes(compilation *self, const table_set *sets, size_t set_count) {
    gather_rows(self, sets, set_count);
    self->problems->rows_lost = self->was_unread;
    gather_tags(self);
    reserve_effect_lists(self);
    if (!fill_all(self, cells_fill)) {
        return false;
    }

    derive_slots(self);
    bool filled = fill_all(self, formulas_fill);
    keys_report_unknown(self);
    if (!filled) {
        return false;
    }
    checks_run(self);
    graph_check_nesting(self);
    if (self->problems->errors > 0) {
        return false;
    }

    derive_rest(self);
    graph_spread_needs(self);
    if (!self->options.is_generated) {
        graph_warn_of_unused(self);
        doubts_raise(self);
    }
    return self->problems->errors == 0;
}

static battle_pack *compile(compilation self, const table_set *sets, size_t set_count) {
    compiled_pack *compiled = memory_new(1, sizeof *compiled);
    self.pack = &compiled->pack;
    self.kept = &compiled->pool;
    self.was_unread = self.problems->errors > 0;

    if (run_passes(&self, sets, set_count)) {
        source_write(&self, compiled);
    } else {
        compiler_pack_free(self.pack);
        self.pack = NULL;
    }

    for (pack_table which = 0; which < PACK_TABLES; which++) {
        free(self.tables[which].at);
    }
    self.problems->rows_lost = false;
    free(self.left_out.at);
    arena_free(&self.scratch);
    return self.pack;
}

battle_pack *compiler_compile(const table_set *sets, size_t set_count, compiler_options options,
                              table_problems *problems) {
    return compile((compilation){.options = options, .problems = problems}, sets, set_count);
}

static battle_pack *with_report(battle_pack *pack, table_problems *problems, buffer *report) {
    table_problems_write_text(problems, report);
    table_problems_free(problems);
    return pack;
}

battle_pack *compiler_compile_files(file_set files, compiler_options options, buffer *report) {
    table_problems problems = {0};
    table_set set = {0};
    tables_load(&set, files, (table_options){options.encoding, compiler_is_table}, &problems);
    battle_pack *pack = compiler_compile(&set, 1, options, &problems);
    tables_free(&set);
    return with_report(pack, &problems, report);
}

battle_pack *compiler_compile_source(slice source, buffer *report) {
    table_problems problems = {0};
    table_set set = {0};
    battle_pack *pack = NULL;
    failure why;
    if (source_read(source, &set, &why)) {
        pack = compile((compilation){.options.is_generated = true,
                                     .problems = &problems,
                                     .is_canonical = true},
                       &set, 1);
    } else {
        table_error(&problems, (table_origin){0}, "%s", why.message);
    }
    arena_free(&set.pool);
    return with_report(pack, &problems, report);
}

bool compiler_is_table(const char *name) {
    return schema_find_table(name) != PACK_TABLES;
}

const battle_formula *compiler_compile_formula(const battle_pack *pack, const char *text,
                                               arena *pool, failure *why) {
    parser work = {.pack = pack, .pool = pool};
    const formula *node = parser_run(&work, text, FORMULA_ANY);
    if (node != NULL && (node->flags & FORMULA_NEEDS_PROFILE) != 0) {
        node = parser_fail(
            &work, "in a battle, `level` needs a unit before it, and owned(...) has no meaning");
    }
    *why = work.why;
    buffer_free(&work.canonical);
    return node;
}

slice compiler_pack_source(const battle_pack *pack) {
    return ((const compiled_pack *)pack)->source;
}

void compiler_pack_free(battle_pack *pack) {
    if (pack != NULL) {
        arena_free(&((compiled_pack *)pack)->pool);
        free(pack);
    }
}
