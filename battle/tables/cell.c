// Reads a cell as the type that its column wants.
#include <stdlib.h>

#include "base/text.h"
#include "battle/tables/loader.h"
#include "battle/tables/spelling.h"

// What the comma in `1,5` does where the text is being parted.
typedef enum tight_comma {
    TIGHT_COMMA_PARTS,
    TIGHT_COMMA_IS_DECIMAL,
    TIGHT_COMMA_PARTS_BEFORE_KEY,
} tight_comma;

// Follows brackets and quotes through a text.
typedef struct nesting {
    int depth;
    char quote;
} nesting;

static void nesting_step(nesting *state, char character) {
    if (state->quote != '\0') {
        state->quote = (char)(character == state->quote ? '\0' : state->quote);
    } else if (character == '\'' || character == '"') {
        state->quote = character;
    } else if (character == '(' || character == '[' || character == '{') {
        state->depth++;
    } else if (character == ')' || character == ']' || character == '}') {
        state->depth -= state->depth > 0 ? 1 : 0;
    }
}

static size_t digits_at(const char *text) {
    return strspn(text, "0123456789");
}

static bool continues_a_word(char character) {
    return spelling_is_digit(character) || spelling_is_letter(character) || character == '_' ||
           character == '.';
}

// If the comma at `index` stands between a whole number and a digit, returns the two as one piece.
static slice around_tight_comma(const char *text, size_t index) {
    if (text[index] != ',' || !spelling_is_digit(text[index + 1])) {
        return (slice){0};
    }

    size_t start = index;
    while (start > 0 && spelling_is_digit(text[start - 1])) {
        start--;
    }
    if (start == index || (start > 0 && continues_a_word(text[start - 1]))) {
        return (slice){0};
    }
    return (slice){text + start, index + 1 + digits_at(text + index + 1) - start};
}

static bool may_use_decimal_commas(const table_cell *cell) {
    return cell->decimal_mark == TABLE_DECIMAL_COMMA ||
           cell->decimal_mark == TABLE_DECIMAL_DOUBTFUL;
}

// Where commas part things, `1,5` is two of them, unless something hints that it is one: the file's
// other numbers, spaces after the cell's other commas, or a zero that no number starts with.
static bool check_tight_commas(const table_cell *cell, const char *text, int depth_min,
                               table_problems *problems) {
    bool hinted = may_use_decimal_commas(cell) || strstr(text, ", ") != NULL;
    nesting state = {0};
    for (size_t i = 0; text[i] != '\0'; i++) {
        nesting_step(&state, text[i]);
        slice pair = around_tight_comma(text, i);
        if (pair.length == 0 || state.quote != '\0' || state.depth < depth_min) {
            continue;
        }

        if (hinted || (text[i + 1] == '0' && spelling_is_digit(text[i + 2]))) {
            table_error(problems, cell->origin,
                        "\"%.*s\" may be one number or two; write one with a decimal point and no "
                        "thousands separator, or two with a space after the comma",
                        (int)pair.length, pair.data);
            return false;
        }
    }
    return true;
}

static void report_ambiguous(const table_cell *cell, slice number, table_problems *problems) {
    buffer whole = {0};
    buffer fraction = {0};
    bool has_comma = memchr(number.data, ',', number.length) != NULL;
    for (size_t i = 0; i < number.length; i++) {
        bool is_mark = number.data[i] == ',' || number.data[i] == '.';
        buffer_append(&whole, &number.data[i], is_mark ? 0 : 1);
        buffer_append_byte(&fraction, (char)(is_mark ? '.' : number.data[i]));
        if (!spelling_is_digit(number.data[i + 1]) && i >= 3 && number.data[i - 3] == '.' &&
            !has_comma) {
            buffer_append_byte(&fraction, '0');
        }
    }

    table_error(problems, cell->origin,
                "the %s in \"%.*s\" may mark thousands or decimals; write %s or %s",
                has_comma ? "comma" : "point", (int)number.length, number.data, buffer_text(&whole),
                buffer_text(&fraction));
    buffer_free(&whole);
    buffer_free(&fraction);
}

// Outside brackets a formula has no other use for a comma, so `atk * 1,5` is clear.
static bool append_formula(buffer *out, const table_cell *cell, const char *text,
                           table_problems *problems) {
    nesting state = {0};
    size_t copied = 0;
    for (size_t i = 0; text[i] != '\0'; i++) {
        nesting_step(&state, text[i]);
        slice number = around_tight_comma(text, i);
        if (number.length == 0 || state.quote != '\0' || state.depth > 0 ||
            number.data < text + copied) {
            continue;
        }

        buffer_append(out, text + copied, (size_t)(number.data - text) - copied);
        copied = (size_t)(number.data - text);
        spelling_result result = spelling_append_number(out, number, cell->decimal_mark);
        if (result == SPELLING_AMBIGUOUS) {
            report_ambiguous(cell, number, problems);
            return false;
        }
        copied += result == SPELLING_NUMBER ? number.length : 0;
    }

    buffer_append_text(out, text + copied);
    return check_tight_commas(cell, text, 1, problems);
}

static bool is_wrapped(slice text, char first, char last) {
    return text.length >= 2 && text.data[0] == first && text.data[text.length - 1] == last &&
           memchr(text.data + 1, last, text.length - 2) == NULL;
}

static slice unwrap(slice text, char first, char last) {
    return is_wrapped(text, first, last) ? spelling_trim((slice){text.data + 1, text.length - 2})
                                         : text;
}

static bool append_value(buffer *out, const table_cell *cell, const char *text,
                         table_problems *problems) {
    slice whole = slice_of(text);
    slice inner = unwrap(whole, '(', ')');
    spelling_result result = spelling_append_number(out, inner, cell->decimal_mark);
    if (result == SPELLING_NO_NUMBER) {
        return append_formula(out, cell, text, problems);
    }

    if (inner.length != whole.length) {
        table_error(problems, cell->origin,
                    "\"%s\" is how accounts write a negative number; drop the brackets, and use a "
                    "minus sign if you mean one",
                    text);
        return false;
    }
    if (result == SPELLING_AMBIGUOUS) {
        report_ambiguous(cell, whole, problems);
    }
    return result == SPELLING_NUMBER;
}

static const char *ascii_text(const table_cell *cell, arena *pool) {
    buffer ascii = {0};
    spelling_append_ascii(&ascii, slice_of(cell->text));
    const char *text = arena_copy(pool, ascii.data, ascii.length);
    buffer_free(&ascii);
    return text;
}

const char *table_cell_formula(const table_cell *cell, arena *pool, table_problems *problems) {
    if (cell->kind != TABLE_CELL_TEXT) {
        table_error(problems, cell->origin, "expected a number or a formula, not %s",
                    cell->kind == TABLE_CELL_LIST ? "a list" : "an object");
        return NULL;
    }

    buffer out = {0};
    bool valid = append_value(&out, cell, ascii_text(cell, pool), problems);
    const char *text = valid ? arena_copy(pool, out.data, out.length) : NULL;
    buffer_free(&out);
    return text;
}

static bool parts_at(const char *text, size_t index, tight_comma rule) {
    if (text[index] != ',') {
        return text[index] == ';' || text[index] == '\n';
    }
    if (rule == TIGHT_COMMA_PARTS || index == 0 || !spelling_is_digit(text[index - 1]) ||
        !spelling_is_digit(text[index + 1])) {
        return true;
    }

    const char *after = text + index + 1 + digits_at(text + index + 1);
    after += strspn(after, " ");
    return rule == TIGHT_COMMA_PARTS_BEFORE_KEY && (*after == ':' || *after == '=');
}

static const char *copy_piece(arena *pool, const char *start, const char *end) {
    slice piece = unwrap(spelling_trim((slice){start, (size_t)(end - start)}), '"', '"');
    return arena_copy(pool, piece.data, piece.length);
}

// Returns a list like `cell`, whose items the caller may still change through `items`.
static table_cell *split(const table_cell *cell, const char *text, tight_comma rule, arena *pool,
                         table_cell **items) {
    slice inner = unwrap(unwrap(slice_of(text), '[', ']'), '{', '}');
    text = arena_copy(pool, inner.data, inner.length);

    size_t capacity = 1;
    for (size_t i = 0; i < inner.length; i++) {
        capacity += parts_at(text, i, rule) ? 1 : 0;
    }
    *items = arena_new(pool, capacity, sizeof **items);

    table_cell *list = arena_copy(pool, cell, sizeof *cell);
    list->kind = TABLE_CELL_LIST;
    list->text = "";
    list->items = *items;

    nesting state = {0};
    size_t start = 0;
    for (size_t i = 0; i <= inner.length; i++) {
        nesting_step(&state, text[i]);
        if (i < inner.length && (state.depth > 0 || state.quote || !parts_at(text, i, rule))) {
            continue;
        }

        const char *piece = copy_piece(pool, text + start, text + i);
        if (*piece != '\0') {
            (*items)[list->count++] = (table_cell){
                .text = piece, .decimal_mark = cell->decimal_mark, .origin = cell->origin};
        }
        start = i + 1;
    }
    return list;
}

const table_cell *table_cell_list(const table_cell *cell, arena *pool, table_problems *problems) {
    (void)problems;
    if (cell->kind == TABLE_CELL_LIST) {
        return cell;
    }
    if (cell->kind == TABLE_CELL_TEXT) {
        table_cell *items = NULL;
        return split(cell, ascii_text(cell, pool), TIGHT_COMMA_PARTS, pool, &items);
    }

    table_cell *list = arena_copy(pool, cell, sizeof *cell);
    list->kind = TABLE_CELL_LIST;
    list->items = cell;
    list->count = cell->count > 0 ? 1 : 0;
    return list;
}

const table_cell *table_cell_numbers(const table_cell *cell, arena *pool,
                                     table_problems *problems) {
    if (cell->kind != TABLE_CELL_TEXT) {
        return table_cell_list(cell, pool, problems);
    }

    const char *text = ascii_text(cell, pool);
    table_cell *items = NULL;
    if (strchr(text, ';') != NULL) {
        return split(cell, text, TIGHT_COMMA_IS_DECIMAL, pool, &items);
    }
    return check_tight_commas(cell, text, 0, problems)
               ? split(cell, text, TIGHT_COMMA_PARTS, pool, &items)
               : NULL;
}

static bool read_entry(table_cell *entry, arena *pool, table_problems *problems) {
    const char *text = entry->text;
    const char *colon = text + strcspn(text, ":=");
    entry->key = copy_piece(pool, text, colon);
    entry->name = loader_name(pool, entry->key);
    entry->text = *colon != '\0' ? copy_piece(pool, colon + 1, colon + strlen(colon)) : "";

    if (*entry->key == '\0' || *entry->text == '\0') {
        table_error(problems, entry->origin,
                    "expected \"key: value\", as in \"mp: 20\", not \"%s\"", text);
        return false;
    }
    return true;
}

const table_cell *table_cell_map(const table_cell *cell, arena *pool, table_problems *problems) {
    if (cell->kind == TABLE_CELL_OBJECT) {
        return cell;
    }
    if (cell->kind == TABLE_CELL_LIST && cell->count > 0) {
        table_error(problems, cell->origin, "expected a map, as in {\"mp\": 20}, not a list");
        return NULL;
    }

    table_cell *entries = NULL;
    table_cell *map =
        split(cell, ascii_text(cell, pool), TIGHT_COMMA_PARTS_BEFORE_KEY, pool, &entries);
    map->kind = TABLE_CELL_OBJECT;

    bool valid = true;
    for (size_t i = 0; i < map->count; i++) {
        valid = read_entry(&entries[i], pool, problems) && valid;
    }
    return valid && loader_check_names(entries, map->count, problems) ? map : NULL;
}

const table_cell *table_cell_find(const table_cell *object, const char *name) {
    for (size_t i = 0; object->kind == TABLE_CELL_OBJECT && i < object->count; i++) {
        if (text_equal(object->items[i].name, name)) {
            return &object->items[i];
        }
    }
    return NULL;
}
