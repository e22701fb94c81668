// Reads a cell as the type that its column wants.

#include "battle/cells/patterns.h"
#include "battle/cells/spelling.h"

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
    size_t mark = strcspn(number.data, ",.");
    bool has_comma = number.data[mark] == ',';
    const char *digits = number.data + mark + 1;
    size_t count = digits_at(digits);
    slice unit = {digits + count, number.length - (mark + 1 + count)};

    // Offered with three decimals after a point, the fraction might be refused again.
    size_t kept = count;
    while (kept > 0 && digits[kept - 1] == '0') {
        kept--;
    }
    bool needs_zero = kept == 0 || (kept == count && cell->decimal_mark != TABLE_DECIMAL_UNKNOWN);
    table_error(
        problems, cell->origin,
        "the %s in \"%.*s\" may mark thousands or decimals; write %.*s%.*s%.*s or %.*s.%.*s%s%.*s",
        has_comma ? "comma" : "point", (int)number.length, number.data, (int)mark, number.data,
        (int)count, digits, (int)unit.length, unit.data, (int)mark, number.data, (int)kept, digits,
        needs_zero ? "0" : "", (int)unit.length, unit.data);
}

// A number format pads a whole cell to 1.200, but not a number that was typed among other things.
static table_decimal_mark mark_of_part(const table_cell *cell, slice part) {
    bool has_comma = memchr(part.data, ',', part.length) != NULL;
    return cell->decimal_mark == TABLE_DECIMAL_POINT && !has_comma ? TABLE_DECIMAL_UNKNOWN
                                                                   : cell->decimal_mark;
}

static bool check_points(const table_cell *cell, const char *text, table_problems *problems) {
    nesting state = {0};
    buffer unused = {0};
    bool clear = true;
    for (size_t i = 0; clear && text[i] != '\0'; i++) {
        nesting_step(&state, text[i]);
        if (state.quote == '\0' && spelling_is_digit(text[i]) &&
            (i == 0 || !continues_a_word(text[i - 1]))) {
            slice number = {text + i, strspn(text + i, "0123456789.")};
            clear = spelling_append_number(&unused, number, mark_of_part(cell, number)) !=
                    SPELLING_AMBIGUOUS;
            if (!clear) {
                report_ambiguous(cell, number, problems);
            }
        }
    }
    buffer_free(&unused);
    return clear;
}

static bool check_dates(const table_cell *cell, const char *text, table_problems *problems) {
    slice date = pattern_find_date(text);
    if (date.length > 0) {
        table_error(
            problems, cell->origin,
            "\"%.*s\" is a date, which a spreadsheet makes of such as 1/2; format the cell as text "
            "and type it again, or if it is arithmetic, put spaces round its signs",
            (int)date.length, date.data);
    }
    return date.length == 0;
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
        return check_dates(cell, text, problems) && check_points(cell, text, problems) &&
               append_formula(out, cell, text, problems);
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
    if (text[index] == '|') {
        return text[index + 1] != '|' && (index == 0 || text[index - 1] != '|'); // Two are `or`.
    }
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
            bool is_whole = start == 0 && i == inner.length;
            (*items)[list->count++] = (table_cell){
                .text = piece,
                .decimal_mark = is_whole ? cell->decimal_mark : mark_of_part(cell, slice_of(piece)),
                .origin = cell->origin};
        }
        start = i + 1;
    }
    return list;
}

static const table_cell *list_of(const table_cell *cell, arena *pool) {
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

const table_cell *table_cell_list(const table_cell *cell, arena *pool, table_problems *problems) {
    if (cell->is_grouped) {
        table_error(problems, cell->origin,
                    "the spreadsheet shows commas here, but has stored the one number %s; format "
                    "the cell as text, and type the list again",
                    cell->text);
        return NULL;
    }
    return list_of(cell, pool);
}

const table_cell *table_cell_word(const table_cell *cell, arena *pool) {
    const table_cell *words = list_of(cell, pool);
    return words->count == 1 ? words->items : cell;
}

// Alone in its cell, `100 200` is as likely a list of two as one number.
static bool check_spaces(const table_cell *cell, const char *text, table_problems *problems) {
    if (strchr(text, ' ') == NULL || text[strspn(text, "-0123456789 ")] != '\0' ||
        strstr(text, "- ") != NULL) {
        return true;
    }
    table_error(problems, cell->origin,
                "\"%s\" may be one number or several; drop the spaces, or put a comma before each",
                text);
    return false;
}

const table_cell *table_cell_numbers(const table_cell *cell, arena *pool,
                                     table_problems *problems) {
    if (cell->kind != TABLE_CELL_TEXT || cell->is_grouped) {
        return table_cell_list(cell, pool, problems);
    }

    const char *text = ascii_text(cell, pool);
    table_cell *items = NULL;
    if (strpbrk(text, ";|") != NULL) {
        return split(cell, text, TIGHT_COMMA_IS_DECIMAL, pool, &items);
    }
    return check_tight_commas(cell, text, 0, problems) && check_spaces(cell, text, problems)
               ? split(cell, text, TIGHT_COMMA_PARTS, pool, &items)
               : NULL;
}

static bool read_entry(table_cell *entry, arena *pool, table_problems *problems) {
    const char *text = entry->text;
    const char *colon = text + strcspn(text, ":=");
    entry->key = copy_piece(pool, text, colon);
    entry->name = spelling_name(pool, entry->key);
    entry->text = *colon != '\0' ? copy_piece(pool, colon + 1, colon + strlen(colon)) : "";
    entry->decimal_mark = mark_of_part(entry, slice_of(entry->text));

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
    return valid && table_check_names(entries, map->count, problems) ? map : NULL;
}
