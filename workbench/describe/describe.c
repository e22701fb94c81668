#include "workbench/describe/describe.h"

#include "base/json_write.h"
#include "base/text.h"
#include "workbench/describe/outline.h"

static bool is_playable(const book_row *row) {
    const char *kind = book_text(row, "kind");
    return text_equal(row->table, "units") && kind != NULL &&
           (text_equal(kind, "hero") || text_equal(kind, "pet"));
}

static void write_hero(buffer *out, const describe_request *request, const model *hero,
                       size_t number) {
    if (request->format == DESCRIBE_JSON) {
        outline_write_json(out, hero);
    } else if (request->format == DESCRIBE_MERMAID) {
        outline_write_graph(out, hero, number);
    } else {
        buffer_append_text(out, number > 0 ? "\n" : "");
        outline_write_text(out, hero);
    }
}

static bool describe_unit(buffer *out, const describe_request *request, model hero, size_t number,
                          failure *why) {
    bool posed = model_pose(&hero, (int)request->level, why);
    if (posed) {
        write_hero(out, request, &hero, number);
    }
    model_free(&hero);
    return posed;
}

static bool refuse_unit(const book *tables, const char *id, failure *why) {
    text_suggestion suggestion = {.word = id};
    for (size_t i = 0; i < tables->count; i++) {
        if (text_equal(tables->rows[i].table, "units")) {
            text_suggest(&suggestion, tables->rows[i].id);
        }
    }
    return suggestion.best != NULL
               ? failure_set(why, "there is no unit \"%s\" (did you mean \"%s\"?)", id,
                             suggestion.best)
               : failure_set(why, "there is no unit \"%s\"", id);
}

bool describe_units(buffer *out, const battle_pack *pack, const describe_request *request,
                    failure *why) {
    book tables;
    book_open(&tables, pack);
    const book_row *wanted =
        request->unit != NULL ? book_find(&tables, "units", request->unit) : NULL;
    bool good = request->unit == NULL || wanted != NULL || refuse_unit(&tables, request->unit, why);

    if (request->format == DESCRIBE_JSON) {
        json_object(out, NULL);
        json_array(out, "units");
    } else if (request->format == DESCRIBE_MERMAID) {
        buffer_append_text(out, "flowchart LR\n");
    }

    size_t count = 0;
    for (const book_row *row = tables.rows; good && row < tables.rows + tables.count; row++) {
        if (wanted != NULL ? row == wanted : is_playable(row)) {
            model hero = {pack, &tables, row, .skill_level = (int)request->skill_level};
            good = describe_unit(out, request, hero, count++, why);
        }
    }

    if (request->format == DESCRIBE_JSON) {
        buffer_append_text(out, "]}\n");
    }
    book_close(&tables);
    return good;
}
