// Reads JSON tables. cJSON keeps no positions, so a cursor moves through the text in step with the
// walk of its tree, and gives each value's line and each number's own digits.
#include <stdlib.h>

#include "base/json_read.h"
#include "battle/cells/spelling.h"
#include "battle/import/loader.h"

typedef struct json_walk {
    loader *load;
    const char *next; // NULL for a tree that came without its text.
    uint32_t line;
    table_decimal_mark decimal_mark; // Of the numbers inside strings.
    buffer number;
} json_walk;

// A file may have been exported from a spreadsheet, with its faults. A tree is a scenario's tables,
// whose texts stand as they are.
static bool is_of_file(const json_walk *walk) {
    return walk->next != NULL;
}

// `text` is at an opening quote. Returns the length up to and with the closing one.
static size_t string_length(const char *text) {
    size_t length = 1;
    while (text[length] != '\0' && text[length] != '"') {
        length += text[length] == '\\' && text[length + 1] != '\0' ? 2 : 1;
    }
    return length + (text[length] == '"' ? 1 : 0);
}

static size_t comment_length(const char *text) {
    if (text[0] == '/' && text[1] == '/') {
        return strcspn(text, "\n");
    }
    if (text[0] != '/' || text[1] != '*') {
        return 0;
    }

    size_t length = 2;
    while (text[length] != '\0' && !(text[length] == '*' && text[length + 1] == '/')) {
        length++;
    }
    return text[length] != '\0' ? length + 2 : length;
}

size_t tables_blank_json_comments(char *text) {
    size_t commas = 0;
    char *last = NULL;
    while (*text != '\0') {
        for (size_t i = comment_length(text); i > 0; i--) {
            text[i - 1] = (char)(text[i - 1] == '\n' ? '\n' : ' ');
        }
        if ((*text == ']' || *text == '}') && last != NULL && *last == ',') {
            *last = ' ';
        }

        commas += *text == ',' ? 1 : 0;
        last = strchr(" \t\r\n", *text) != NULL ? last : text;
        text += *text == '"' ? string_length(text) : 1;
    }
    return commas;
}

// Returns the next key, scalar or opening bracket.
static slice next_token(json_walk *walk) {
    if (walk->next == NULL) {
        return (slice){0};
    }

    for (size_t gap = strspn(walk->next, " \t\n,:]}"); gap > 0; gap--) {
        walk->line += *walk->next++ == '\n' ? 1 : 0;
    }

    slice token = {walk->next, 1};
    if (*walk->next == '"') {
        token.length = string_length(walk->next);
    } else if (*walk->next != '[' && *walk->next != '{') {
        token.length = strcspn(walk->next, " \t\n,]}");
    }
    walk->next += token.length;
    return token;
}

static void skip_value(json_walk *walk, const cJSON *item) {
    next_token(walk);
    for (const cJSON *child = item->child; child != NULL; child = child->next) {
        if (cJSON_IsObject(item)) {
            next_token(walk);
        }
        skip_value(walk, child);
    }
}

static slice scalar_text(json_walk *walk, const cJSON *item, slice token) {
    if (cJSON_IsString(item)) {
        return slice_of(item->valuestring);
    }
    if (cJSON_IsBool(item)) {
        return slice_of(cJSON_IsTrue(item) ? "true" : "false");
    }
    if (!cJSON_IsNumber(item)) {
        return slice_of("");
    }

    buffer printed = {0};
    if (token.data == NULL) {
        buffer_format(&printed, "%.15g", item->valuedouble);
        token = buffer_slice(&printed);
    }
    walk->number.length = 0;
    if (!spelling_append_stored_number(&walk->number, token, false)) {
        buffer_append(&walk->number, token.data, token.length);
    }
    buffer_free(&printed);
    return buffer_slice(&walk->number);
}

static bool read_value(json_walk *walk, const cJSON *item, table_cell *cell);

static void read_children(json_walk *walk, const cJSON *item, table_cell *cell) {
    arena *pool = &walk->load->set->pool;
    table_cell *items = arena_new(pool, (size_t)cJSON_GetArraySize(item), sizeof *items);
    cell->items = items;

    for (const cJSON *child = item->child; child != NULL && !walk->load->full;
         child = child->next) {
        table_cell member = {.origin = cell->origin};
        if (cell->kind == TABLE_CELL_OBJECT) {
            next_token(walk);
            slice key = spelling_trim(slice_of(child->string));
            member.key = arena_copy(pool, key.data, key.length);
            member.name = spelling_name(pool, member.key);
            member.origin.column = member.key;
        }

        if (member.key != NULL && member.name[0] == '#') {
            skip_value(walk, child);
        } else if (read_value(walk, child, &member)) {
            items[cell->count++] = member;
        }
    }

    if (cell->kind == TABLE_CELL_OBJECT) {
        table_check_names(items, cell->count, walk->load->problems);
    }
}

// Returns whether the value holds anything.
static bool read_value(json_walk *walk, const cJSON *item, table_cell *cell) {
    slice token = next_token(walk);
    cell->origin.row = walk->line;
    if (!cJSON_IsArray(item) && !cJSON_IsObject(item)) {
        cell->text = loader_text(walk->load, cell->origin, scalar_text(walk, item, token));
        cell->decimal_mark = cJSON_IsNumber(item) ? TABLE_DECIMAL_POINT : walk->decimal_mark;
        return cell->text != NULL && (!is_of_file(walk) || loader_check_text(walk->load, cell));
    }

    cell->kind = cJSON_IsArray(item) ? TABLE_CELL_LIST : TABLE_CELL_OBJECT;
    cell->text = "";
    if (!loader_count_cell(walk->load, cell->origin, 0)) {
        return false;
    }
    read_children(walk, item, cell);
    return true;
}

// Moves the cursor to the first row, and returns it. An object with an id is a table of one row.
static bool find_rows(json_walk *walk, const cJSON *root, const cJSON **first, bool *alone) {
    *alone = json_member(root, "id") != NULL && json_member(root, "rows") == NULL;
    if (*alone) {
        *first = root;
        return true;
    }

    next_token(walk);
    if (cJSON_IsArray(root)) {
        *first = root->child;
        return true;
    }

    for (const cJSON *member = root->child; member != NULL; member = member->next) {
        next_token(walk);
        if (strcasecmp(member->string, "rows") == 0 && cJSON_IsArray(member)) {
            next_token(walk);
            *first = member->child;
            return true;
        }
        skip_value(walk, member);
    }
    return false;
}

static bool groups_with_points(const cJSON *item) {
    bool found = cJSON_IsString(item) && spelling_groups_with_points(slice_of(item->valuestring));
    for (const cJSON *child = item->child; child != NULL && !found; child = child->next) {
        found = groups_with_points(child);
    }
    return found;
}

static void read_table(json_walk *walk, const char *name, table_origin origin, const cJSON *root) {
    loader *load = walk->load;
    const cJSON *item = NULL;
    bool alone = false;
    if (!find_rows(walk, root, &item, &alone)) {
        table_error(load->problems, origin,
                    "expected an array of rows, or an object with an array called \"rows\"; each "
                    "table has a file of its own, such as units.json");
        return;
    }

    walk->decimal_mark = is_of_file(walk) && groups_with_points(root) ? TABLE_DECIMAL_DOUBTFUL
                                                                      : TABLE_DECIMAL_UNKNOWN;
    table *target = loader_table(load, name, origin);
    for (; target != NULL && item != NULL && !load->full; item = alone ? NULL : item->next) {
        table_cell row = {.origin = origin};
        walk->line += is_of_file(walk) ? 0 : 1;
        if (!read_value(walk, item, &row)) {
            continue;
        }

        if (row.kind != TABLE_CELL_OBJECT) {
            table_error(load->problems, row.origin, "a row must be an object, as in {\"id\": ...}");
        } else if (row.count > 0 && !loader_add_row(load, target, row)) {
            return;
        }
    }
}

// The text is well-formed, but json_parse refuses it. Returns the line of the object at fault.
static uint32_t find_refused_object(const char *text) {
    const char *starts[JSON_DEPTH_MAX] = {0};
    uint32_t lines[JSON_DEPTH_MAX] = {0};
    size_t depth = 0;
    uint32_t line = 1;

    for (; *text != '\0'; text += *text == '"' ? string_length(text) : 1) {
        line += *text == '\n' ? 1 : 0;
        if (*text == '{' && depth < JSON_DEPTH_MAX) {
            starts[depth] = text;
            lines[depth++] = line;
        } else if (*text == '}' && depth > 0) {
            depth--;
            failure why;
            slice object = {starts[depth], (size_t)(text + 1 - starts[depth])};
            cJSON *parsed = json_parse(object, JSON_DEPTH_MAX, &why);
            if (parsed == NULL) {
                return lines[depth];
            }
            cJSON_Delete(parsed);
        }
    }
    return 0;
}

static void report_invalid(loader *load, table_origin origin, const char *text, char *message) {
    static const char prefix[] = "line ";
    if (strncmp(message, prefix, strlen(prefix)) == 0) {
        origin.row = (uint32_t)strtoul(message + strlen(prefix), &message, 10);
        table_error(load->problems, origin, "not valid JSON at %s",
                    message + strspn(message, ", "));
    } else {
        origin.row = find_refused_object(text);
        table_error(load->problems, origin, "%s", message);
    }
}

static void read_text(loader *load, const char *name, table_origin origin, buffer *text) {
    // cJSON's tree is many times the size of its text, so the limit applies before it is built.
    if (tables_blank_json_comments(text->data) > TABLE_CELLS_MAX) {
        table_error(load->problems, origin, "the file holds more than the limit of %d values",
                    TABLE_CELLS_MAX);
        return;
    }

    failure why;
    cJSON *root = json_parse(buffer_slice(text), JSON_DEPTH_MAX, &why);
    if (root == NULL) {
        report_invalid(load, origin, text->data, why.message);
        return;
    }

    json_walk walk = {.load = load, .next = text->data, .line = 1};
    read_table(&walk, name, origin, root);
    buffer_free(&walk.number);
    cJSON_Delete(root);
}

void loader_read_json(loader *load, const char *table_name, table_origin origin, slice bytes) {
    buffer text = {0};
    if (loader_decode(load, origin, bytes, false, &text)) {
        read_text(load, table_name, origin, &text);
    }
    buffer_free(&text);
}

void loader_read_parsed(loader *load, const char *table_name, table_origin origin,
                        const cJSON *rows) {
    json_walk walk = {.load = load};
    read_table(&walk, table_name, origin, rows);
    buffer_free(&walk.number);
}
