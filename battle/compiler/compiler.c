#include "battle/compiler.h"

#include <openssl/sha.h>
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
    variables_find_holders(self);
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
    translations_list_languages(self);
    graph_spread_needs(self);
    tag_sets_number(self);
    reach_find(self);
    if (!self->options.is_generated) {
        graph_warn_of_unused(self);
        doubts_raise(self);
    }
    return self->problems->errors == 0;
}

static int compare_keys(const void *left, const void *right) {
    return strcmp(((const table_cell *)left)->key, ((const table_cell *)right)->key);
}

// The id, the cells in the order of the schema, and the translations by their headings.
static table_cell canonical_row(compilation *self, const draft *row) {
    const schema_table *schema = &schema_tables[row->table];
    size_t room = 1;
    for (const draft_cell *cell = row->cells; cell != NULL; cell = cell->next) {
        room++;
    }

    table_cell *cells = arena_new(&self->scratch, room, sizeof *cells);
    size_t count = 0;
    cells[count++] = (table_cell){.key = "id", .text = row->id};
    for (size_t i = 0; i < schema->column_count; i++) {
        const draft_cell *cell = draft_find_cell(row, &schema->columns[i]);
        if (cell != NULL && cell->canonical != NULL) {
            cells[count] = *cell->canonical;
            cells[count++].key = cell->column->name;
        }
    }

    size_t in_schema = count;
    for (const draft_cell *cell = row->cells; cell != NULL; cell = cell->next) {
        if (cell->translation != NULL) {
            cells[count++] = *cell->translation;
        }
    }
    qsort(cells + in_schema, count - in_schema, sizeof *cells, compare_keys);
    return (table_cell){.kind = TABLE_CELL_OBJECT, .items = cells, .count = count};
}

static void write_source(compilation *self, compiler_source_writer *write, buffer *out) {
    table tables[PACK_TABLES];
    table_set canonical = {.tables = tables};
    for (pack_table which = 0; which < PACK_TABLES; which++) {
        size_t count = self->tables[which].count;
        if (count == 0) {
            continue;
        }
        table_cell *rows = arena_new(&self->scratch, count, sizeof *rows);
        for (size_t i = 0; i < count; i++) {
            rows[i] = canonical_row(self, self->tables[which].at[i]);
        }
        tables[canonical.count++] =
            (table){.name = schema_tables[which].name, .rows = rows, .count = count};
    }
    write(out, &canonical);
}

static void keep_source(compilation *self, compiler_source_writer *write, compiled_pack *compiled) {
    buffer out = {0};
    write_source(self, write, &out);
    compiled->source = (slice){arena_copy(self->kept, out.data, out.length), out.length};

    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA256((const uint8_t *)out.data, out.length, digest);
    out.length = 0;
    buffer_append_hex(&out, digest, (PACK_HASH_SIZE - 1) / 2);
    text_copy(compiled->pack.hash, PACK_HASH_SIZE, buffer_text(&out));
    buffer_free(&out);
}

battle_pack *compiler_compile(const table_set *sets, size_t set_count, compiler_options options,
                              compiler_source_writer *write, table_problems *problems) {
    compilation self = {.options = options, .problems = problems};
    compiled_pack *compiled = memory_new(1, sizeof *compiled);
    self.pack = &compiled->pack;
    self.kept = &compiled->pool;
    self.was_unread = self.problems->errors > 0;

    if (run_passes(&self, sets, set_count)) {
        keep_source(&self, write, compiled);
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

bool compiler_is_table(const char *name) {
    return schema_find_table(name) != PACK_TABLES;
}

const battle_formula *compiler_compile_formula(const battle_pack *pack, const char *text,
                                               arena *pool, failure *why) {
    parser work = {.pack = pack, .pool = pool, .scratch = pool};
    const formula *node = parser_run(&work, text, FORMULA_ANY);
    if (node != NULL && (node->flags & FORMULA_NEEDS_PROFILE) != 0) {
        node = parser_fail(
            &work, "in a battle, `level` needs a unit before it, and owned(...) has no meaning");
    }
    *why = work.why;
    return node;
}

const syntax *compiler_parse_formula(const battle_pack *pack, const char *text, arena *pool) {
    parser work = {.pack = pack, .pool = pool, .scratch = pool};
    return parser_run(&work, text, FORMULA_ANY) != NULL
               ? arena_copy(pool, &work.written, sizeof work.written)
               : NULL;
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
