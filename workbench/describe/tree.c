#include "workbench/describe/tree.h"

#include <stdlib.h>

#include "base/json_write.h"
#include "base/text.h"
#include "battle/rows.h"
#include "workbench/describe/outline.h"
#include "workbench/describe/sentences.h"

typedef struct tree {
    buffer *out;
    const battle_pack *pack;
    const tree_request *request;
    book tables;
    arena pool;
} tree;

// Who a formula's roles are, in words.
typedef struct roles {
    const char *owner;
    const char *source;
    const char *target;
} roles;

// Stands above a status that no unit leads to, so that it is not taken for a passive.
static const book_row some_effect = {.table = "effects", .id = ""};

static const char *group_words(tree *self, scene where, const char *text) {
    buffer words = {0};
    sentence_append_group(&words, where, text);
    const char *kept = arena_string(&self->pool, buffer_text(&words));
    buffer_free(&words);
    return kept;
}

// What a cell that names a role, or gives a group, makes of the roles around it.
static const char *recast(tree *self, const outline_line *line, roles outer, const char *column,
                          const char *fallback) {
    const char *const same[][2] = {
        {"owner", outer.owner}, {"source", outer.source}, {"target", outer.target}, {0}};
    const char *text = book_text(line->row, column);
    if (text == NULL) {
        return fallback;
    }
    const char *role = text_look_up(same, text, NULL);
    return role != NULL ? role : group_words(self, line->where, text);
}

static const char *skill_target(tree *self, const outline_line *line, roles outer) {
    if (book_text(line->row, "aim") == NULL) {
        return line->where.is_step ? outer.target : "the chosen target";
    }
    return recast(self, line, outer, "targets", "nobody, until an effect names someone");
}

// This follows the table of roles in docs/formulas.md.
static roles roles_at(tree *self, const outline_line *line, roles outer) {
    const char *table_name = line->row->table;
    if (text_equal(table_name, "skills")) {
        const char *caster = book_text(line->parent, "source") != NULL ? outer.source : outer.owner;
        return (roles){caster, caster, skill_target(self, line, outer)};
    }
    if (text_equal(table_name, "statuses")) {
        bool is_passive = text_equal(line->parent->table, "units");
        const char *holder = is_passive ? outer.owner : "the holder";
        return (roles){holder, outer.source, holder};
    }
    if (text_has_word("projectiles fields", table_name)) {
        return (roles){outer.owner, outer.source, "whoever it reaches"};
    }
    if (text_equal(table_name, "modifiers")) {
        return (roles){outer.owner, outer.source, "the unit that it modifies"};
    }
    if (!text_equal(table_name, "effects")) {
        return outer;
    }

    outer.owner = line->where.has_chooser ? "the chooser" : outer.owner;
    outer.target = book_text(line->parent, "from") != NULL ? "what is picked" : outer.target;
    outer.target = recast(self, line, outer, "target", outer.target);
    outer.source = recast(self, line, outer, "source", outer.source);
    return outer;
}

static void write_line(tree *self, int depth, const book_row *row, const char *text, roles who) {
    json_object(self->out, NULL);
    json_integer(self->out, "depth", depth);
    json_string(self->out, "text", text);
    if (row != NULL) {
        json_string(self->out, "table", row->table);
        json_string(self->out, "id", row->id);
        json_optional(self->out, "owner", who.owner);
        json_optional(self->out, "source", who.source);
        json_optional(self->out, "target", who.target);
        self->request->annotate(self->request->user, self->out, row->table, row->id);
    }
    json_object_end(self->out);
}

// Writes the lines from `depth` on, and frees them. With a `root`, only the first branch that it is
// the top of; the lines above still settle the roles.
static void write_outline(tree *self, outline lines, roles top, const book_row *root, int depth) {
    roles *above = memory_new(lines.count + 1, sizeof *above);
    const outline_line *first = NULL;
    above[0] = top;

    for (size_t i = 0; i < lines.count; i++) {
        const outline_line *line = &lines.lines[i];
        roles outer = above[line->depth];
        above[line->depth + 1] = line->row != NULL ? roles_at(self, line, outer) : outer;
        if (root != NULL && first != NULL && line->depth <= first->depth) {
            break;
        }
        if (first == NULL && (root == NULL || line->row == root)) {
            first = line;
        }
        if (first != NULL) {
            write_line(self, depth + line->depth - first->depth, line->row, line->text,
                       above[line->depth + 1]);
        }
    }
    free(above);
    outline_free(&lines);
}

static model model_of(tree *self, const book_row *unit) {
    return (model){self->pack, &self->tables, unit, .skill_level = self->request->skill_level};
}

static roles own_roles(const model *hero) {
    const char *name = book_name(hero->tables, "units", hero->unit->id);
    return (roles){name, name, name};
}

static bool write_unit(tree *self, const book_row *unit, int level, int depth, failure *why) {
    model hero = model_of(self, unit);
    bool posed = model_pose(&hero, level, why);
    if (posed) {
        buffer title = {0};
        buffer_format(&title, "%s, ", book_name(&self->tables, "units", unit->id));
        outline_append_stats(&title, &hero);
        write_line(self, depth, unit, buffer_text(&title), (roles){0});
        buffer_free(&title);
        write_outline(self, outline_make(&hero), own_roles(&hero), NULL, depth + 1);
    }
    model_free(&hero);
    return posed;
}

static bool is_row(const book_row *row, const void *wanted) {
    return row == wanted;
}

static bool has_line(outline lines, const book_row *row) {
    size_t at = 0;
    while (at < lines.count && lines.lines[at].row != row) {
        at++;
    }
    bool found = at < lines.count;
    outline_free(&lines);
    return found;
}

static void write_branch(tree *self, const model *hero, book_row *row) {
    if (has_line(outline_make(hero), row)) {
        write_outline(self, outline_make(hero), own_roles(hero), row, 0);
    } else {
        outline alone = outline_make_of(outline_own_scene(hero), &some_effect, row);
        write_outline(self, alone, own_roles(hero), row, 0);
    }
}

// Writes `users`, and returns the unit whose numbers are to be shown, if there is any unit.
static const book_row *write_users(tree *self, const book_row *row) {
    const book_row *first_user = NULL;
    const book_row *first_unit = NULL;
    json_array(self->out, "users");
    for (book_row *unit = self->tables.rows; unit < self->tables.rows + self->tables.count;
         unit++) {
        if (text_equal(unit->table, "units")) {
            first_unit = first_unit != NULL ? first_unit : unit;
            if (book_reaches(&self->tables, unit, is_row, row)) {
                json_string(self->out, NULL, unit->id);
                first_user = first_user != NULL ? first_user : unit;
            }
        }
    }
    json_array_end(self->out);

    const char *asked = self->request->unit;
    const book_row *chosen = asked != NULL ? book_find(&self->tables, "units", asked) : NULL;
    first_user = first_user != NULL ? first_user : first_unit;
    return chosen != NULL ? chosen : first_user;
}

static bool write_part(tree *self, book_row *row, failure *why) {
    model hero = model_of(self, write_users(self, row));
    if (hero.unit == NULL) {
        return failure_set(why, "the tables have no unit to take the numbers from");
    }

    bool posed = model_pose(&hero, self->request->level, why);
    json_string(self->out, "unit", hero.unit->id);
    json_array(self->out, "lines");
    if (posed) {
        write_branch(self, &hero, row);
    }
    model_free(&hero);
    return posed;
}

// No unit is behind these, so any will do as the model, and none of its numbers are used.
static bool write_stage_statuses(tree *self, const book_row *stage, failure *why) {
    static const char *const columns[][2] = {
        {"statuses", "Held by the battle:"},
        {"side_statuses", "Held by each side:"},
        {"terrain", "On the ground:"},
    };
    if (self->pack->tables[TABLE_UNITS].count == 0) {
        return true;
    }

    const char *any = self->pack->tables[TABLE_UNITS].at[0]->id;
    model bystander = model_of(self, book_find(&self->tables, "units", any));
    bool posed = model_pose(&bystander, 1, why);
    for (size_t i = 0; posed && i < COUNT_OF(columns); i++) {
        const cJSON *id = book_first_id(stage, columns[i][0]);
        if (id != NULL) {
            write_line(self, 1, NULL, columns[i][1], (roles){0});
        }
        for (; id != NULL; id = book_next_id(id)) {
            book_row *status = book_find(&self->tables, "statuses", id->valuestring);
            write_outline(self, outline_make_of((scene){.hero = &bystander}, stage, status),
                          (roles){.source = "nobody"}, NULL, 2);
        }
    }
    model_free(&bystander);
    return posed;
}

int tree_wave_level(const struct wave_row *wave, int level) {
    if (wave->level == NULL) {
        return 1;
    }
    return fixed_to_int(battle_evaluate_profile(wave->level, level, 1, (battle_amounts){0}), 1,
                        PACK_LEVEL_MAX);
}

static bool write_wave(tree *self, const wave_row *wave, size_t number, failure *why) {
    int level = tree_wave_level(wave, self->request->level);
    buffer text = {0};
    buffer_format(&text, "Wave %zu: ", number);
    for (size_t i = 0; i < wave->units.count; i++) {
        buffer_format(&text, "%s%s", i > 0 ? ", " : "", wave->units.at[i]->head.name);
    }
    write_line(self, 1, book_find(&self->tables, "waves", wave->head.id), buffer_text(&text),
               (roles){0});
    buffer_free(&text);

    for (size_t i = 0; i < wave->units.count; i++) {
        size_t first = 0;
        while (wave->units.at[first] != wave->units.at[i]) {
            first++;
        }
        const book_row *unit = book_find(&self->tables, "units", wave->units.at[i]->head.id);
        if (first == i && !write_unit(self, unit, level, 2, why)) {
            return false;
        }
    }
    return true;
}

static bool write_stage(tree *self, const book_row *row, failure *why) {
    static const char *const modes[][2] = {
        {"rounds", "All choose, and then act in order."},
        {"turns", "Each chooses when its turn comes."},
        {"timeline", "Each acts as often as its speed allows."},
        {0},
    };
    const stage_row *stage = pack_find(self->pack, TABLE_STAGES, row->id);
    char *text = memory_format("%s%s. %s", stage->head.name,
                               stage->shown.versus ? ", player against player" : "",
                               text_look_up(modes, stage->shown.mode, ""));
    write_line(self, 0, row, text, (roles){0});
    free(text);

    bool good = write_stage_statuses(self, row, why);
    for (size_t i = 0; good && i < stage->waves.count; i++) {
        good = write_wave(self, stage->waves.at[i], i + 1, why);
    }
    return good;
}

static bool write_lines(tree *self, book_row *row, failure *why) {
    if (text_has_word("skills statuses", row->table)) {
        return write_part(self, row, why);
    }
    json_array(self->out, "lines");
    return text_equal(row->table, "units") ? write_unit(self, row, self->request->level, 0, why)
                                           : write_stage(self, row, why);
}

bool tree_write(buffer *out, const battle_pack *pack, const tree_request *request, failure *why) {
    tree self = {.out = out, .pack = pack, .request = request};
    book_open(&self.tables, pack);
    book_row *row = text_has_word("units skills statuses stages", request->table)
                        ? book_find(&self.tables, request->table, request->id)
                        : NULL;

    json_object(out, NULL);
    bool good = row != NULL ? write_lines(&self, row, why)
                            : failure_set(why, "%s has no row \"%s\"", request->table, request->id);
    json_array_end(out);
    json_object_end(out);

    book_close(&self.tables);
    arena_free(&self.pool);
    return good;
}
