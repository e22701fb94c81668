// A pack's tables as the JSON that is stored. The pack's hash is of this text, so the same tables
// must give the same bytes in every release.
#include "base/json_read.h"
#include "base/json_write.h"
#include "battle/import.h"

enum {
    SOURCE_DEPTH = 4, // Tables, rows, cells, entries.
};

static void write_cell(buffer *out, const table_cell *cell) {
    if (cell->kind == TABLE_CELL_TEXT) {
        json_string(out, NULL, cell->text);
        return;
    }

    bool is_object = cell->kind == TABLE_CELL_OBJECT;
    (is_object ? json_object : json_array)(out, NULL);
    for (size_t i = 0; i < cell->count; i++) {
        if (is_object) {
            json_key(out, cell->items[i].key);
        }
        write_cell(out, &cell->items[i]);
    }
    (is_object ? json_object_end : json_array_end)(out);
}

static void write_source(buffer *out, const table_set *canonical) {
    json_object(out, NULL);
    for (size_t i = 0; i < canonical->count; i++) {
        const table *rows = &canonical->tables[i];
        json_array(out, rows->name);
        for (size_t j = 0; j < rows->count; j++) {
            write_cell(out, &rows->rows[j]);
        }
        json_array_end(out);
    }
    json_object_end(out);
}

battle_pack *import_tables(const table_set *sets, size_t set_count, compiler_options options,
                           table_problems *problems) {
    return compiler_compile(sets, set_count, options, write_source, problems);
}

// The reader of JSON files would trim it, and hold it to limits that are meant for files.
static table_cell cell_of(const cJSON *item, arena *pool) {
    table_cell cell = {.text = "", .origin.file = "stored tables"};
    if (item->string != NULL) {
        cell.name = cell.key = cell.origin.column = arena_string(pool, item->string);
    }
    if (cJSON_IsString(item)) {
        cell.text = arena_string(pool, item->valuestring);
        return cell;
    }

    table_cell *items = arena_new(pool, (size_t)cJSON_GetArraySize(item) + 1, sizeof *items);
    cell.kind = cJSON_IsObject(item) ? TABLE_CELL_OBJECT : TABLE_CELL_LIST;
    cell.items = items;
    for (const cJSON *inner = item->child; inner != NULL; inner = inner->next) {
        items[cell.count++] = cell_of(inner, pool);
    }
    return cell;
}

static bool read_source(slice source, table_set *set, failure *why) {
    cJSON *parsed = json_parse(source, SOURCE_DEPTH, why);
    if (parsed == NULL) {
        return false;
    }
    table_cell whole = cell_of(parsed, &set->pool);
    cJSON_Delete(parsed);

    bool valid = whole.kind == TABLE_CELL_OBJECT;
    set->tables = arena_new(&set->pool, whole.count + 1, sizeof *set->tables);
    for (size_t i = 0; valid && i < whole.count; i++) {
        const table_cell *rows = &whole.items[i];
        for (size_t j = 0; j < rows->count; j++) {
            valid = valid && rows->items[j].kind == TABLE_CELL_OBJECT;
        }
        set->tables[set->count++] = (table){.name = rows->name,
                                            .origin = rows->origin,
                                            .rows = (table_cell *)rows->items,
                                            .count = rows->count};
    }
    return valid || failure_set(why, "this is not the source of a pack");
}

battle_pack *import_stored(slice source, buffer *report) {
    table_problems problems = {0};
    table_set set = {0};
    battle_pack *pack = NULL;
    failure why;
    if (read_source(source, &set, &why)) {
        compiler_options options = {.is_generated = true, .is_canonical = true};
        pack = import_tables(&set, 1, options, &problems);
    } else {
        table_error(&problems, (table_origin){0}, "%s", why.message);
    }

    table_problems_write_text(&problems, report);
    table_problems_free(&problems);
    arena_free(&set.pool);
    return pack;
}
