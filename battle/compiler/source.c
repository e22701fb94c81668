// A pack's tables in their one spelling, which is what its hash is of and what is stored.
#include <openssl/sha.h>

#include "base/json_read.h"
#include "base/json_write.h"
#include "battle/compiler/compilation.h"

enum {
    SOURCE_DEPTH = 4, // Tables, rows, cells, entries.
};

static void write_row(buffer *out, const draft *row) {
    const schema_table *schema = &schema_tables[row->table];
    json_object(out, NULL);
    json_string(out, "id", row->id);
    for (size_t i = 0; i < schema->column_count; i++) {
        const draft_cell *cell = draft_find_cell(row, &schema->columns[i]);
        if (cell != NULL && cell->canonical != NULL) {
            json_raw(out, cell->column->name, slice_of(cell->canonical));
        }
    }
    json_object_end(out);
}

void source_write(compilation *self, compiled_pack *compiled) {
    buffer out = {0};
    json_object(&out, NULL);
    for (pack_table which = 0; which < PACK_TABLES; which++) {
        if (self->tables[which].count == 0) {
            continue;
        }
        json_array(&out, schema_tables[which].name);
        for (size_t i = 0; i < self->tables[which].count; i++) {
            write_row(&out, self->tables[which].at[i]);
        }
        json_array_end(&out);
    }
    json_object_end(&out);
    compiled->source = (slice){arena_copy(self->kept, out.data, out.length), out.length};

    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA256((const uint8_t *)out.data, out.length, digest);
    out.length = 0;
    buffer_append_hex(&out, digest, (PACK_HASH_SIZE - 1) / 2);
    text_copy(compiled->pack.hash, PACK_HASH_SIZE, buffer_text(&out));
    buffer_free(&out);
}

// The table reader would trim it, and hold it to limits that are meant for files.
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

bool source_read(slice source, table_set *set, failure *why) {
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
