// The keys of maps, and the headings that stand for them: `cost.mp`, or a stat's id alone.
#include <strings.h>

#include "battle/compiler/compilation.h"

// A key as it was written, and as a heading's name: in lower case, with `_` for spaces.
typedef struct spelt_key {
    const char *written;
    const char *name;
} spelt_key;

static bool is_same(const char *left, const char *right) {
    return left == NULL || right == NULL ? left == right : text_equal(left, right);
}

static unknown_key *find_unknown(const compilation *self, const unknown_key *wanted) {
    for (size_t i = 0; i < self->unknown_key_count; i++) {
        unknown_key *each = &self->unknown_keys[i];
        if (each->table == wanted->table && each->map == wanted->map &&
            text_equal(each->key, wanted->key) && is_same(each->origin.file, wanted->origin.file) &&
            is_same(each->origin.sheet, wanted->origin.sheet)) {
            return each;
        }
    }
    return NULL;
}

static void explain_heading(const compilation *self, const unknown_key *unknown, failure *why) {
    const schema_table *schema = &schema_tables[unknown->table];
    text_suggestion guess = {.word = unknown->key};
    text_suggest(&guess, "note");
    text_suggest(&guess, "test_only");
    for (size_t i = 0; i < schema->column_count; i++) {
        text_suggest(&guess, schema->columns[i].name);
        if ((schema->columns[i].flags & COLUMN_SPREAD) != 0) {
            names_offer_rows(&guess, self->pack, schema->columns[i].table);
        }
    }

    if (guess.best != NULL) {
        failure_set(why, "%s has no such column (did you mean \"%s\"?)", schema->name, guess.best);
    } else {
        failure_set(why, "%s has no such column; to have it ignored, begin its heading with #",
                    schema->name);
    }
}

static void report(compilation *self, const unknown_key *unknown) {
    failure why = {0};
    const row_head *item = NULL;
    if (unknown->map == NULL) {
        explain_heading(self, unknown, &why);
    } else if (unknown->map->type == COLUMN_ROW_MAP) {
        draft_explain_missing(self, unknown->map, unknown->key, &why);
    } else if (unknown->map->type == COLUMN_TAG_MAP) {
        names_find_tag(self->pack, unknown->key, &why);
    } else {
        names_find_asset(self->pack, unknown->key, &item, &why);
    }

    if (why.message[0] != '\0' && unknown->rows > 1) {
        table_error(self->problems, unknown->origin, "%s (in %zu rows)", why.message,
                    unknown->rows);
    } else if (why.message[0] != '\0') {
        table_error(self->problems, unknown->origin, "%s", why.message);
    }
}

void keys_report_unknown(compilation *self) {
    for (size_t i = 0; i < self->unknown_key_count; i++) {
        report(self, &self->unknown_keys[i]);
    }
}

static void count_unknown(compilation *self, draft *row, unknown_key unknown) {
    unknown_key *earlier = find_unknown(self, &unknown);
    row->broken = true;
    if (earlier != NULL) {
        earlier->rows++;
        earlier->origin =
            unknown.origin.row < earlier->origin.row ? unknown.origin : earlier->origin;
        return;
    }

    unknown.rows = 1;
    if (self->unknown_keys == NULL) {
        self->unknown_keys = arena_new(&self->scratch, TABLE_PROBLEMS_MAX, sizeof unknown);
    }
    if (self->unknown_key_count < TABLE_PROBLEMS_MAX) {
        self->unknown_keys[self->unknown_key_count++] = unknown;
    } else {
        report(self, &unknown);
    }
}

static bool is_of_assets(const schema_column *map) {
    return map->type == COLUMN_PRICES || map->type == COLUMN_AMOUNTS;
}

static const char *find_exactly(const battle_pack *pack, const schema_column *map,
                                const char *key) {
    if (map->type == COLUMN_TAG_MAP) {
        return pack_find_tag(pack, key) != PACK_NO_TAG ? key : NULL;
    }
    if (names_find_given_unit(pack, map, key) != NULL) {
        return key;
    }
    bool is_currency = is_of_assets(map) && names_is_currency(key);
    return is_currency || pack_find(pack, is_of_assets(map) ? TABLE_ITEMS : map->table, key) != NULL
               ? key
               : NULL;
}

// Returns NULL unless exactly one id differs from the key in nothing but case.
static const char *find_in_any_case(const battle_pack *pack, const schema_column *map,
                                    spelt_key key) {
    bool of_tags = map->type == COLUMN_TAG_MAP;
    row_list rows = pack->tables[is_of_assets(map) ? TABLE_ITEMS : map->table];
    const char *found = NULL;
    for (size_t i = 0; i < (of_tags ? pack->tags.count : rows.count); i++) {
        const char *id = of_tags ? pack->tags.at[i] : rows.at[i]->id;
        if (strcasecmp(id, key.written) == 0 || strcasecmp(id, key.name) == 0) {
            if (found != NULL) {
                return NULL;
            }
            found = id;
        }
    }
    return found;
}

// The id that a key names, or NULL.
static const char *find_id(const battle_pack *pack, const schema_column *map, spelt_key key) {
    const char *found = find_exactly(pack, map, key.written);
    found = found != NULL ? found : find_exactly(pack, map, key.name);
    return found != NULL ? found : find_in_any_case(pack, map, key);
}

// Spells the entry's key as its id, or else counts it as unknown at `origin` and returns false.
static bool resolve(compilation *self, draft *row, const schema_column *map, table_cell *entry,
                    table_origin origin) {
    unknown_key unknown = {.table = row->table, .map = map, .key = entry->key, .origin = origin};
    const char *id = find_unknown(self, &unknown) == NULL
                         ? find_id(self->pack, map, (spelt_key){entry->key, entry->name})
                         : NULL;
    if (id == NULL) {
        count_unknown(self, row, unknown);
        return false;
    }
    entry->key = id;
    return true;
}

static void resolve_map(compilation *self, draft *row, draft_cell *map) {
    table_cell *items = arena_new(&self->scratch, map->written.count + 1, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; i < map->written.count; i++) {
        items[count] = map->written.items[i];
        count += resolve(self, row, map->column, &items[count], items[count].origin) ? 1 : 0;
    }
    map->written.items = items;
    map->written.count = count;
}

// Finds the map that a heading belongs to, and takes the map's name off the entry's key.
static const schema_column *find_map(const compilation *self, const draft *row, table_cell *entry) {
    const schema_table *schema = &schema_tables[row->table];
    const char *dot = strchr(entry->key, '.');
    for (const schema_column *column = schema->columns;
         column < schema->columns + schema->column_count; column++) {
        size_t length = strlen(column->name);
        bool is_dotted = dot != NULL && strncasecmp(entry->name, column->name, length) == 0 &&
                         entry->name[length] == '.';
        if (column->type > COLUMN_FORMULA && is_dotted && (column->flags & COLUMN_ORDERED) == 0) {
            entry->key = dot + 1;
            entry->name += length + 1;
            return column;
        }
        if ((column->flags & COLUMN_SPREAD) != 0 &&
            find_id(self->pack, column, (spelt_key){entry->key, entry->name}) != NULL) {
            return column;
        }
    }
    return NULL;
}

// An override replaces what the tables say, but not another override.
static void add_to_map(compilation *self, draft *row, draft_cell *map, const draft_cell *loose,
                       table_cell entry) {
    table_cell *items = arena_new(&self->scratch, map->written.count + 1, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; i < map->written.count; i++) {
        const table_cell *item = &map->written.items[i];
        if (!text_equal(item->key, entry.key)) {
            items[count++] = *item;
        } else if (!loose->overrides || i + map->overridden >= map->written.count) {
            failure why;
            failure_set(&why, "\"%s\" is given twice for this row's %s; keep only one", entry.key,
                        map->column->name);
            draft_fail(self, row, entry.origin, &why);
        }
    }
    items[count++] = entry;
    map->written.items = items;
    map->written.count = count;
    map->overridden += loose->overrides ? 1 : 0;
}

static void place_loose_cell(compilation *self, draft *row, const draft_cell *loose) {
    table_cell entry = loose->written;
    table_origin heading = table_origin_heading(entry.origin);
    const schema_column *column = find_map(self, row, &entry);
    if (column == NULL) {
        count_unknown(self, row,
                      (unknown_key){.table = row->table, .key = entry.name, .origin = heading});
        return;
    }
    if (!resolve(self, row, column, &entry, heading)) {
        return;
    }

    draft_cell *map = draft_find_cell(row, column);
    if (map == NULL) {
        map = draft_add_cell(self, row, column,
                             (table_cell){.kind = TABLE_CELL_OBJECT, .origin = entry.origin});
    }
    add_to_map(self, row, map, loose, entry);
}

void keys_resolve(compilation *self, draft *row) {
    for (draft_cell *cell = row->cells; cell != NULL; cell = cell->next) {
        if (cell->column != NULL && cell->column->type > COLUMN_FORMULA) {
            resolve_map(self, row, cell);
        }
    }

    // Overrides were read first, so they are last in the list and have the last word.
    for (draft_cell *cell = row->cells; cell != NULL; cell = cell->next) {
        if (cell->column != NULL) {
            continue;
        }
        const schema_column *translated = translations_find_column(row, cell->written.name);
        if (translated != NULL) {
            translations_add(self, row, translated, cell);
        } else {
            place_loose_cell(self, row, cell);
        }
    }
}
