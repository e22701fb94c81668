#include "workbench/describe/outline.h"

#include <stdlib.h>

#include "base/json_write.h"
#include "base/text.h"
#include "workbench/describe/sentences.h"

enum {
    DEPTH_MAX = 40,
    DECIMALS = 4,
};

static void add_line(outline *self, outline_line line, buffer *text) {
    if (self->count == self->capacity) {
        self->capacity = 2 * self->capacity + 1;
        self->lines = memory_resize(self->lines, self->capacity, sizeof line);
    }
    line.text = arena_copy(&self->pool, text->data, text->length);
    self->lines[self->count++] = line;
    buffer_free(text);
}

static bool has_links(const book_row *row) {
    const book_link *link = book_links;
    while (link->table != NULL && book_follow(row, link) == NULL) {
        link++;
    }
    return link->table != NULL;
}

static size_t count_in_deck(const book_row *unit, const char *skill) {
    size_t count = 0;
    for (const cJSON *id = book_first_id(unit, "deck"); id != NULL; id = book_next_id(id)) {
        count += text_equal(id->valuestring, skill) ? 1 : 0;
    }
    return count;
}

static void add_children(outline *self, scene where, const book_row *parent, int depth);

// A row is opened once under each of the hero's skills, since rows can be shared or form a loop.
static void add_row(outline *self, scene outer, book_row *row, outline_line line) {
    scene where = sentence_scene(outer, line.parent, row);
    if (line.parent == outer.hero->unit) {
        self->visit = ++outer.hero->tables->visits;
    }
    bool seen = row->visit == self->visit;
    row->visit = self->visit;

    buffer text = {0};
    if (line.copies > 1) {
        buffer_format(&text, "%zu × ", line.copies);
    }
    sentence_append(&text, where, row);
    if ((seen || line.depth >= DEPTH_MAX) && has_links(row)) {
        buffer_append_text(&text, seen ? " (As above.)" : " (And so on.)");
    }
    line.row = row;
    line.where = where;
    add_line(self, line, &text);

    if (!seen && line.depth < DEPTH_MAX) {
        add_children(self, where, row, line.depth + 1);
    }
}

static bool is_repeated(const cJSON *first, const cJSON *id) {
    while (first != id && !text_equal(first->valuestring, id->valuestring)) {
        first = book_next_id(first);
    }
    return first != id;
}

static void add_children(outline *self, scene where, const book_row *parent, int depth) {
    for (const book_link *link = book_links; link->table != NULL; link++) {
        const cJSON *first = book_follow(parent, link);
        const cJSON *id = first;
        outline_line line = {.parent = parent, .label = link->label, .depth = depth};
        if (id != NULL && link->label != NULL) {
            buffer heading = {0};
            buffer_format(&heading, "%c%s:", link->label[0] - 'a' + 'A', link->label + 1);
            add_line(self, line, &heading);
            line.depth++;
        }

        for (; id != NULL; id = book_next_id(id)) {
            // A formula names no row, and a deck's like cards are told once.
            book_row *row = book_find(where.hero->tables, link->target, id->valuestring);
            bool is_card = text_equal(link->column, "deck");
            if (row != NULL && !(is_card && is_repeated(first, id))) {
                line.copies = is_card ? count_in_deck(parent, row->id) : 0;
                add_row(self, where, row, line);
            }
        }
    }
}

scene outline_own_scene(const model *hero) {
    return (scene){.hero = hero, .hero_is_owner = true, .hero_is_source = true};
}

outline outline_make(const model *hero) {
    outline self = {0};
    add_children(&self, outline_own_scene(hero), hero->unit, 0);
    return self;
}

outline outline_make_of(scene outer, const book_row *parent, book_row *row) {
    outline self = {.visit = ++outer.hero->tables->visits};
    add_row(&self, outer, row, (outline_line){.parent = parent});
    return self;
}

void outline_free(outline *self) {
    free(self->lines);
    arena_free(&self->pool);
}

static int64_t own_value(const model *hero, const char *property) {
    int64_t value = 0;
    char *formula = memory_format("owner.%s", property);
    phrase_value(outline_own_scene(hero), formula, &value);
    free(formula);
    return value;
}

static const cJSON *first_stat(const model *hero) {
    const cJSON *stats = json_member(hero->unit->cells, "stats");
    return stats != NULL ? stats->child : NULL;
}

void outline_append_stats(buffer *out, const model *hero) {
    buffer_append_text(out, "level ");
    phrase_number(out, own_value(hero, "level"));
    for (const cJSON *stat = first_stat(hero); stat != NULL; stat = stat->next) {
        const book_row *row = book_find(hero->tables, "stats", stat->string);
        const char *name = book_text(row, "name");
        buffer_format(out, "%s %s ", stat == first_stat(hero) ? ":" : ",",
                      name != NULL ? name : phrase_name(outline_own_scene(hero), stat->string));
        bool is_share = book_is_percent(row);
        (is_share ? phrase_share : phrase_number)(out, own_value(hero, stat->string));
    }
}

void outline_write_text(buffer *out, const model *hero) {
    buffer title = {0};
    buffer_format(&title, "%s (%s), ", book_name(hero->tables, "units", hero->unit->id),
                  hero->unit->id);
    outline_append_stats(&title, hero);
    text_append_safe(out, buffer_text(&title));
    buffer_append_byte(out, '\n');
    buffer_free(&title);

    outline self = outline_make(hero);
    for (size_t i = 0; i < self.count; i++) {
        buffer_format(out, "%*s", 2 * (self.lines[i].depth + 1), "");
        text_append_safe(out, self.lines[i].text);
        buffer_append_byte(out, '\n');
    }
    outline_free(&self);
}

void outline_write_json(buffer *out, const model *hero) {
    json_object(out, NULL);
    json_string(out, "id", hero->unit->id);
    json_string(out, "name", book_name(hero->tables, "units", hero->unit->id));
    json_object(out, "stats");
    for (const cJSON *stat = first_stat(hero); stat != NULL; stat = stat->next) {
        json_key(out, stat->string);
        json_decimal(out, NULL, own_value(hero, stat->string), DECIMALS);
    }
    json_object_end(out);

    outline self = outline_make(hero);
    json_array(out, "lines");
    for (const outline_line *line = self.lines; line < self.lines + self.count; line++) {
        json_object(out, NULL);
        json_integer(out, "depth", line->depth);
        if (line->row != NULL) {
            json_string(out, "table", line->row->table);
            json_string(out, "id", line->row->id);
        }
        json_string(out, "text", line->text);
        json_object_end(out);
    }
    json_array_end(out);
    json_object_end(out);
    outline_free(&self);
}

// Mermaid reads quotes, HTML and Markdown in a label, so those go as its entity codes.
static void append_label(buffer *out, const char *text) {
    buffer safe = {0};
    text_append_safe(&safe, text);
    buffer_append_byte(out, '"');
    for (size_t i = 0; i < safe.length; i++) {
        if (strchr("\"#&<>`\\*_$%", safe.data[i]) != NULL) {
            buffer_format(out, "#%d;", safe.data[i]);
        } else {
            buffer_append_byte(out, safe.data[i]);
        }
    }
    buffer_append_byte(out, '"');
    buffer_free(&safe);
}

// A node for each line, since one row can have other numbers under each skill. The hero's is 0.
static size_t parent_node(const outline *self, size_t index) {
    int depth = self->lines[index].depth;
    while (index-- > 0) {
        if (self->lines[index].depth < depth && self->lines[index].row != NULL) {
            return index + 1;
        }
        depth = self->lines[index].depth < depth ? self->lines[index].depth : depth;
    }
    return 0;
}

void outline_write_graph(buffer *out, const model *hero, size_t number) {
    buffer_format(out, "    u%zu_0((", number);
    append_label(out, book_name(hero->tables, "units", hero->unit->id));
    buffer_append_text(out, "))\n");

    outline self = outline_make(hero);
    for (size_t i = 0; i < self.count; i++) {
        const outline_line *line = &self.lines[i];
        if (line->row == NULL) {
            continue;
        }

        buffer_format(out, "    u%zu_%zu -->", number, parent_node(&self, i));
        if (line->label != NULL) {
            buffer_format(out, "|%s|", line->label);
        }

        bool is_named =
            text_equal(line->row->table, "skills") || text_equal(line->row->table, "statuses");
        buffer_format(out, " u%zu_%zu%s", number, i + 1, is_named ? "([" : "[");
        append_label(out, is_named ? book_name(hero->tables, line->row->table, line->row->id)
                                   : line->text);
        buffer_append_text(out, is_named ? "])\n" : "]\n");
    }
    outline_free(&self);
}
