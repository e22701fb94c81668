// The answers about the tables themselves.
#include "base/json_write.h"
#include "base/text.h"
#include "battle/rows.h"
#include "protocol/json/catalog.h"
#include "protocol/json/setup.h"
#include "workbench/answers/answers.h"
#include "workbench/describe/book.h"
#include "workbench/describe/tree.h"

static const member_rule tree_rules[] = {
    {"table", .kind = MEMBER_STRING},
    {"id", .kind = MEMBER_STRING},
    {"unit", MEMBER_STRING, .optional = true},
    {"level", MEMBER_INTEGER, .optional = true, .minimum = 1, .maximum = PACK_LEVEL_MAX},
    {"skill_level", MEMBER_INTEGER, .optional = true, .minimum = 1, .maximum = PACK_LEVEL_MAX},
    {0},
};

static const member_rule waves_rules[] = {
    {"stage", .kind = MEMBER_STRING},
    {"level", MEMBER_INTEGER, .minimum = 1, .maximum = PACK_LEVEL_MAX},
    {0},
};

bool answer_waves(inquiry *asked, buffer *out, failure *why) {
    if (!members_check_strictly(waves_rules, asked->body, why)) {
        return false;
    }
    const char *id = json_string_or(asked->body, "stage", "");
    const stage_row *stage = pack_find(asked->good->pack, TABLE_STAGES, id);
    if (stage == NULL) {
        return failure_set(why, "there is no such stage");
    }

    int level = (int)json_integer_or(asked->body, "level", 1);
    json_object(out, NULL);
    json_array(out, "waves");
    for (size_t i = 0; i < stage->waves.count; i++) {
        const wave_row *wave = stage->waves.at[i];
        json_array(out, NULL);
        for (size_t j = 0; j < wave->units.count; j++) {
            json_object(out, NULL);
            json_string(out, "unit", wave->units.at[j]->head.id);
            json_integer(out, "level", tree_wave_level(wave, level));
            json_object_end(out);
        }
        json_array_end(out);
    }
    json_array_end(out);
    json_object_end(out);
    return true;
}

// The catalog is the players', and leaves these out.
static void write_hidden_statuses(buffer *out, const battle_pack *pack) {
    json_array(out, "hidden_statuses");
    for (size_t i = 0; i < pack->tables[TABLE_STATUSES].count; i++) {
        const status_row *row = (const status_row *)pack->tables[TABLE_STATUSES].at[i];
        if (row->visible == VISIBLE_NONE) {
            json_object(out, NULL);
            json_string(out, "id", row->head.id);
            json_string(out, "name", row->head.name);
            json_object_end(out);
        }
    }
    json_array_end(out);
}

static bool differs(const book_row *row, const void *other_book) {
    const book_row *other = book_find(other_book, row->table, row->id);
    return other == NULL || !cJSON_Compare(row->cells, other->cells, true);
}

// Both sides are as they were typed. One is left out if the row is new, or gone.
static void write_change(buffer *out, const book_row *row, const edition *before,
                         const edition *after) {
    const edition *sides[] = {before, after};
    json_object(out, NULL);
    json_string(out, "table", row->table);
    json_string(out, "id", row->id);
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (sides[i] != NULL) {
            json_object(out, i == 0 ? "before" : "after");
            edition_write_row(sides[i], out, row->table, row->id);
            json_object_end(out);
        }
    }
    json_object_end(out);
}

// `changes` are the rows that differ, and `touched` the units that lead to one.
static void write_changes(buffer *out, const edition *older, const edition *newer) {
    book before;
    book after;
    book_open(&before, older->pack);
    book_open(&after, newer->pack);

    json_array(out, "changes");
    for (const book_row *row = after.rows; row < after.rows + after.count; row++) {
        if (differs(row, &before)) {
            write_change(out, row, book_find(&before, row->table, row->id) != NULL ? older : NULL,
                         newer);
        }
    }
    for (const book_row *row = before.rows; row < before.rows + before.count; row++) {
        if (book_find(&after, row->table, row->id) == NULL) {
            write_change(out, row, older, NULL);
        }
    }
    json_array_end(out);

    json_array(out, "touched");
    for (book_row *row = after.rows; row < after.rows + after.count; row++) {
        if (text_equal(row->table, "units") && book_reaches(&after, row, differs, &before)) {
            json_string(out, NULL, row->id);
        }
    }
    json_array_end(out);
    book_close(&before);
    book_close(&after);
}

bool answer_game(inquiry *asked, buffer *out, failure *why) {
    (void)why;
    const battle_pack *pack = asked->good->pack;
    json_object(out, NULL);
    catalog_write(out, pack, &(language_tag){0});
    write_hidden_statuses(out, pack);
    setup_write_builds(out, "starters", battle_starter_units(pack));
    if (asked->before != NULL) {
        write_changes(out, asked->before, asked->good);
    }
    json_object_end(out);
    return true;
}

static void write_cells(const void *tables, buffer *out, const char *table_name, const char *id) {
    edition_write_row(tables, out, table_name, id);
}

bool answer_tree(inquiry *asked, buffer *out, failure *why) {
    const cJSON *body = asked->body;
    if (!members_check_strictly(tree_rules, body, why)) {
        return false;
    }
    if (asked->good->described == NULL) {
        return failure_set(why, "these tables cannot be described; `content describe` says why");
    }

    tree_request request = {
        .table = json_string_or(body, "table", ""),
        .id = json_string_or(body, "id", ""),
        .unit = json_string_or(body, "unit", NULL),
        .level = (int)json_integer_or(body, "level", 1),
        .skill_level = (int)json_integer_or(body, "skill_level", 1),
        .annotate = write_cells,
        .user = asked->good,
    };
    return tree_write(out, asked->good->described, &request, why);
}
