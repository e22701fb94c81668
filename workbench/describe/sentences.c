// Fills in the patterns of words.h.
#include "workbench/describe/sentences.h"

#include "base/text.h"
#include "battle/compiler.h"
#include "workbench/describe/words.h"

enum {
    PART_SIZE = 40,
};

// A skill's `targets` are its `choices` if it is aimed at a unit, and otherwise those that it
// finds.
static const char *aim_text(scene where, const book_row *row, const char *column) {
    const char *aim = book_text(row, "aim");
    const char *targets = book_text(row, "targets");
    if (text_equal(column, "aim")) {
        return aim != NULL && !text_equal(aim, "none") ? aim : NULL;
    }
    if (text_equal(column, "choices")) {
        const char *choices = targets != NULL ? targets : "enemies";
        return aim == NULL && !where.is_step ? choices : NULL;
    }
    return aim != NULL ? targets : NULL;
}

static const char *cell_text(scene where, const book_row *row, const char *column) {
    if (text_equal(column, "aim") || text_equal(column, "choices") ||
        text_equal(column, "targets")) {
        return aim_text(where, row, column);
    }

    if (where.is_step && text_equal(row->table, "skills") && text_equal(column, "slot")) {
        return NULL;
    }

    const char *text = book_text(row, column);
    for (const words_default *said = words_defaults; text == NULL && said->table != NULL; said++) {
        if (text_equal(said->table, row->table) && text_equal(said->column, column)) {
            text = said->text;
        }
    }
    if (text != NULL) {
        return text;
    }

    if (text_equal(column, "target")) {
        return where.in_status && !where.has_picks ? "owner" : "target";
    }
    return NULL;
}

static void append_words(buffer *out, const char *column, const char *text) {
    for (const words_choice *said = words_choices; said->column != NULL; said++) {
        if (text_equal(said->column, column) && text_equal(said->choice, text)) {
            buffer_append_text(out, said->text);
            return;
        }
    }
    for (; *text != '\0'; text++) {
        buffer_append_byte(out, (char)(*text == '_' ? ' ' : *text));
    }
}

void sentence_append_group(buffer *out, scene where, const char *text) {
    arena pool = {0};
    const syntax *tree = compiler_parse_formula(where.hero->pack, text, &pool);
    const book_row *selector = tree != NULL && tree->form == SYNTAX_NAME
                                   ? book_find(where.hero->tables, "selectors", tree->word)
                                   : NULL;
    if (selector != NULL) {
        sentence_append(out, where, selector);
    } else {
        phrase_formula(out, where, text);
    }
    arena_free(&pool);
}

static const char *resource_name(scene where, const char *id) {
    return text_equal(id, "hp") ? "HP" : book_name(where.hero->tables, "resources", id);
}

// A status's or skill's resource is that of the running one, unless the effect names a target.
static void append_holder(buffer *out, scene where, const book_row *row) {
    const char *id = book_text(row, "resource");
    const char *scope = book_text(book_find(where.hero->tables, "resources", id), "scope");
    if (text_has_word("stacks duration value", id)) {
        scope = "status";
    } else if (text_has_word("cooldown combo", id)) {
        scope = "skill";
    }

    if (scope != NULL && text_has_word("local event battle", scope)) {
        return;
    }
    buffer_append_text(out, " of ");
    if (scope != NULL && book_text(row, "target") == NULL && text_has_word("status skill", scope)) {
        buffer_format(out, "the %s", scope);
    } else {
        sentence_append_group(out, where, cell_text(where, row, "target"));
    }
}

// What a modifier adds to a rate, or sets it to, is a share too.
static bool is_rate(scene where, const book_row *row, const char *column) {
    const book *tables = where.hero->tables;
    const char *stat = book_text(row, "stat");
    const char *param = book_text(row, "param");
    return text_equal(column, "value") &&
           ((stat != NULL && book_is_percent(book_find(tables, "stats", stat))) ||
            (param != NULL && book_is_percent(book_find(tables, "params", param))));
}

static void append_distance(buffer *out, scene where, const char *text) {
    phrase_amount(out, where, text, false);
    if (where.hero->tables->counts_steps) {
        buffer_append_text(out, text_equal(text, "1") ? " step" : " steps");
    } else {
        buffer_append_text(out, " m");
    }
}

static void append_value(buffer *out, scene where, const char *column, const char *how,
                         const char *text) {
    int64_t value = 0;
    if (how[0] == '+' && *text != '-' && !(phrase_value(where, text, &value) && value < 0)) {
        buffer_append_byte(out, '+');
    }

    if (text_equal(how, "w")) {
        append_words(out, column, text);
    } else if (text_has_word("d -d", how)) {
        append_distance(out, where, how[0] == '-' ? text + 1 : text);
    } else if (text_equal(how, "f")) {
        phrase_formula(out, where, text);
    } else if (text_equal(how, "g") ||
               (text_equal(how, "skills") && book_find(where.hero->tables, how, text) == NULL)) {
        sentence_append_group(out, where, text);
    } else if (text_equal(how, "resources")) {
        buffer_append_text(out, resource_name(where, text));
    } else if (strlen(how) > 2) {
        buffer_append_text(out, book_name(where.hero->tables, how, text));
    } else {
        phrase_amount(out, where, text, strchr(how, '%') != NULL);
    }
}

// A skill that gives no cost or gain has its slot's.
static const cJSON *cell_entries(scene where, const book_row *row, const char *column) {
    const cJSON *cell = json_member(row->cells, column);
    if (cell == NULL && text_equal(row->table, "skills") && !where.is_step) {
        const book_row *slot =
            book_find(where.hero->tables, "skill_slots", cell_text(where, row, "slot"));
        cell = slot != NULL && !text_equal(column, "id") ? json_member(slot->cells, column) : NULL;
    }
    return cell != NULL ? cell->child : NULL;
}

// Returns whether the cell holds anything.
static bool append_cell(buffer *out, scene where, const book_row *row, const char *column,
                        const char *how) {
    const char *text = cell_text(where, row, column);
    if (how[0] == '?' || how[0] == '!') {
        return text != NULL && text_equal(text, how[0] == '?' ? "true" : "false");
    }
    if (how[0] == 'h') {
        append_holder(out, where, row);
        return true;
    }
    if (text != NULL) {
        const char *as_share = how[0] == '+' ? "+%" : "%";
        append_value(out, where, column, is_rate(where, row, column) ? as_share : how, text);
        return true;
    }

    const cJSON *first = cell_entries(where, row, column);
    if (first != NULL && first->next == NULL && first->string != NULL &&
        text_equal(first->valuestring, "0")) {
        return false;
    }
    for (const cJSON *entry = first; entry != NULL; entry = entry->next) {
        if (entry != first) {
            buffer_append_text(out, entry->next != NULL ? ", " : " and ");
        }
        append_value(out, where, column, how, entry->valuestring);
        if (entry->string != NULL) {
            buffer_format(out, " %s", resource_name(where, entry->string));
        }
    }
    return first != NULL;
}

static void fill(buffer *out, scene where, const book_row *row, const char *text) {
    size_t part_start = out->length;
    bool part_filled = true;
    for (; *text != '\0'; text++) {
        if (*text == '[') {
            part_start = out->length;
            part_filled = true;
        } else if (*text == ']') {
            out->length = part_filled ? out->length : part_start;
        } else if (*text == '{') {
            char column[PART_SIZE];
            size_t length = strcspn(text, "}");
            text_copy(column, length, text + 1);
            char *how = column + strcspn(column, ":");
            *how++ = '\0';

            part_filled = append_cell(out, where, row, column, how) && part_filled;
            text += length;
        } else {
            buffer_append_byte(out, *text);
        }
    }
}

static bool is_negative_number(const char *text) {
    return text != NULL && text[0] == '-' && text[1 + strspn(text + 1, "0123456789.")] == '\0';
}

// A hit is told by what its pipeline does, and a move by the way that it goes.
static const char *kind_of(scene where, const book_row *row) {
    const char *kind = cell_text(where, row, "kind");
    const char *pipeline = book_text(row, "pipeline");
    if (is_negative_number(book_text(row, "distance"))) {
        return "push";
    }
    if (pipeline == NULL) {
        return kind != NULL ? kind : "";
    }

    const char *does = book_text(book_find(where.hero->tables, "pipelines", pipeline), "kind");
    if (does == NULL) {
        return "damage";
    }
    return text_equal(does, "none") ? "hit" : does;
}

void sentence_append(buffer *out, scene where, const book_row *row) {
    const char *kind = kind_of(where, row);
    for (const words_pattern *candidate = words_patterns; candidate->table != NULL; candidate++) {
        if (text_equal(candidate->table, row->table) &&
            (candidate->kind == NULL || text_equal(candidate->kind, kind))) {
            fill(out, where, row, candidate->text);
            return;
        }
    }
}

scene sentence_scene(scene outer, const book_row *parent, const book_row *row) {
    scene inner = outer;
    if (text_equal(row->table, "skills")) {
        inner.skill = row;
        inner.is_step = text_equal(parent->table, "skills");
        inner.skill_level = inner.is_step ? outer.skill_level : model_skill_level(outer.hero, row);
        inner.in_status = false;
        inner.hero_is_owner =
            book_text(parent, "source") != NULL ? outer.hero_is_source : outer.hero_is_owner;
        inner.hero_is_source = inner.hero_is_owner;
    } else if (text_equal(row->table, "statuses")) {
        inner.in_status = true;
        inner.hero_is_owner = text_equal(parent->table, "units");
    }

    const char *source = book_text(row, "source");
    bool is_effect = text_equal(row->table, "effects");
    bool asks_another =
        book_text(row, "from") != NULL &&
        (source != NULL || book_text(row, "choosers") != NULL || book_text(row, "per") != NULL);
    inner.has_chooser = is_effect && (outer.has_chooser || asks_another);
    inner.hero_is_owner = inner.hero_is_owner && !asks_another;
    inner.has_picks = is_effect && book_text(row, "target") == NULL &&
                      (outer.has_picks || book_text(parent, "from") != NULL);

    if (source != NULL && !text_equal(source, "source")) {
        inner.hero_is_source = text_equal(source, "owner") && inner.hero_is_owner;
    }
    return inner;
}
