// Reads the cells of a worksheet, and the shared strings that they point to.
#include <stdlib.h>
#include <utf8proc.h>

#include "base/text.h"
#include "battle/cells/spelling.h"
#include "battle/import/workbook.h"

enum {
    LETTERS = 26,
    COLUMN_LETTERS_MAX = 3,
    ESCAPE_DIGITS = 4,
    ESCAPE_BYTES = sizeof "_x000D_" - 1,
    TYPE_SIZE = 16,
    REFERENCE_SIZE = 16,
    GROUP_DIGITS = 3,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE_BITS = 10,
    PAST_FIRST_PLANE = 0x10000,
};

typedef struct position {
    uint32_t row;
    uint32_t column;
} position;

typedef struct cell_reading {
    workbook *book;
    sheet *grid;
    position at;
    position last_added;
    char type[TYPE_SIZE];
    uint32_t style;
    bool has_formula;
    bool has_value;
    buffer *filling;   // `value` or `string`, while inside its element. Else NULL.
    bool in_phonetics; // Japanese Excel keeps the reading of a word beside it.
    buffer value;      // From <v>.
    buffer string;     // From <t>. Some programs write both.
    buffer text;
} cell_reading;

// Returns the UTF-16 unit that an escape such as _x000D_ stands for, or -1.
static int32_t escaped_unit(const char *text) {
    bool is_escape = text[0] == '_' && text[1] == 'x' &&
                     strspn(text + 2, "0123456789abcdefABCDEF") == ESCAPE_DIGITS &&
                     text[ESCAPE_BYTES - 1] == '_';
    return is_escape ? (int32_t)strtol(text + 2, NULL, 16) : -1;
}

static bool is_surrogate(int32_t unit, int32_t first) {
    return unit >= first && unit < first + (1 << SURROGATE_BITS);
}

// An escape that is no character leaves a byte that is not UTF-8, for the cell's reader to find.
static void append_unescaped(buffer *out, const char *text) {
    while (*text != '\0') {
        int32_t character = escaped_unit(text);
        if (character < 0) {
            buffer_append_byte(out, *text++);
            continue;
        }

        text += ESCAPE_BYTES;
        if (is_surrogate(character, HIGH_SURROGATE) &&
            is_surrogate(escaped_unit(text), LOW_SURROGATE)) {
            character = PAST_FIRST_PLANE + ((character - HIGH_SURROGATE) << SURROGATE_BITS) +
                        (escaped_unit(text) - LOW_SURROGATE);
            text += ESCAPE_BYTES;
        }
        utf8proc_uint8_t bytes[4] = {UINT8_MAX};
        bool is_character = character > 0 && utf8proc_codepoint_valid(character);
        buffer_append(out, bytes,
                      is_character ? (size_t)utf8proc_encode_char(character, bytes) : 1);
    }
}

// A string may come as several runs, each in its own font.
static void follow_value(cell_reading *read, const char *name, bool starting) {
    if (text_equal(name, "rPh")) {
        read->in_phonetics = starting;
    } else if (text_equal(name, "v") || text_equal(name, "t")) {
        buffer *target = *name == 'v' ? &read->value : &read->string;
        read->filling = starting && !read->in_phonetics ? target : NULL;
        read->has_value = true;
    }
}

static void on_text(void *context, slice text) {
    cell_reading *read = context;
    if (read->filling != NULL) {
        buffer_append(read->filling, text.data, text.length);
    }
}

static bool on_string_start(void *context, const char *name, const char **attributes) {
    (void)attributes;
    follow_value(context, name, true);
    return true;
}

static bool on_string_end(void *context, const char *name) {
    cell_reading *read = context;
    workbook *book = read->book;
    follow_value(read, name, false);
    if (text_equal(name, "si")) {
        buffer_append(&book->string_starts, &book->strings.length, sizeof(size_t));
        append_unescaped(&book->strings, buffer_text(&read->string));
        buffer_append_byte(&book->strings, '\0');
        read->string.length = 0;
    }
    return true;
}

bool workbook_read_strings(workbook *book, const char *part) {
    cell_reading read = {.book = book};
    package_handlers handlers = {on_string_start, on_string_end, on_text};
    bool valid = package_read(&book->file, part, handlers, &read);
    buffer_free(&read.value);
    buffer_free(&read.string);
    return valid;
}

static bool read_reference(const char *text, position *place) {
    size_t letters = 0;
    place->column = 0;
    for (; text[letters] >= 'A' && text[letters] <= 'Z' && letters < COLUMN_LETTERS_MAX;
         letters++) {
        place->column = place->column * LETTERS + (uint32_t)(text[letters] - 'A' + 1);
    }
    return letters > 0 && package_number(text + letters, &place->row) && place->row > 0;
}

static bool start_cell(cell_reading *read, const char **attributes) {
    const char *reference = package_attribute(attributes, "r");
    if (*reference == '\0') {
        read->at.column++;
    } else if (!read_reference(reference, &read->at)) {
        return package_damaged(&read->book->file, "\"%s\" is not a cell's address", reference);
    }

    text_copy(read->type, sizeof read->type, package_attribute(attributes, "t"));
    if (!package_number(package_attribute(attributes, "s"), &read->style)) {
        read->style = 0;
    }
    read->has_formula = false;
    read->has_value = false;
    read->value.length = 0;
    read->string.length = 0;
    return true;
}

// A merged cell looks as if it filled every row that it covers, but only the first holds it.
static void mark_merged(cell_reading *read, const char *range) {
    char corner[REFERENCE_SIZE];
    text_copy(corner, sizeof corner, range);
    corner[strcspn(corner, ":")] = '\0';

    position place = {0};
    sheet_cell *cell =
        read_reference(corner, &place) ? sheet_find(read->grid, place.row, place.column) : NULL;
    if (cell != NULL) {
        cell->fault = "the cell is merged with others; unmerge them and fill in each";
    }
}

static bool on_start(void *context, const char *name, const char **attributes) {
    cell_reading *read = context;
    if (text_equal(name, "c")) {
        return start_cell(read, attributes);
    }

    if (text_equal(name, "row")) {
        uint32_t number = 0;
        bool numbered = package_number(package_attribute(attributes, "r"), &number);
        read->at = (position){.row = numbered ? number : read->at.row + 1};
    } else if (text_equal(name, "f")) {
        read->has_formula = true;
    } else if (text_equal(name, "mergeCell")) {
        mark_merged(read, package_attribute(attributes, "ref"));
    }
    follow_value(read, name, true);
    return true;
}

static const char *shared_string(const workbook *book, const char *value) {
    uint32_t index = 0;
    size_t start = 0;
    if (!package_number(value, &index) || index >= book->string_starts.length / sizeof start) {
        return NULL;
    }
    memcpy(&start, book->string_starts.data + index * sizeof start, sizeof start);
    return book->strings.data + start;
}

static const char is_date[] = "the spreadsheet has turned this into a date or a time; format the "
                              "cell as text and type it again";

static const char *interpret_number(cell_reading *read, const char *value, sheet_cell *cell) {
    number_format format = workbook_format(read->book, read->style);
    buffer *text = &read->text;
    cell->is_stored_number =
        spelling_append_stored_number(text, slice_of(value), format.look == NUMBER_PERCENT);
    if (!cell->is_stored_number) {
        buffer_append_text(text, value);
        return format.look == NUMBER_DATE ? is_date : NULL;
    }

    const char *number = buffer_text(text);
    size_t whole_digits = strspn(number + strspn(number, "-"), "0123456789");
    cell->is_grouped = format.groups && whole_digits > GROUP_DIGITS;
    if (whole_digits == text->length && whole_digits < format.digits && !format.groups) {
        size_t zeros = format.digits - whole_digits;
        buffer_reserve(text, zeros);
        memmove(text->data + zeros, text->data, whole_digits);
        memset(text->data, '0', zeros);
        text->length += zeros;
    }
    if (format.look == NUMBER_WITH_PERCENT_SIGN) {
        return "its format shows a % sign that the number does not have; format the cell as "
               "Percentage or General, and type it again";
    }
    return format.look == NUMBER_DATE ? is_date : NULL;
}

static const char *judge_formula(const cell_reading *read, const char *value, bool is_string) {
    formula_values formulas = read->book->formulas;
    if (*value == '\0' && !(is_string && read->has_value)) {
        return "the formula has no saved value; open the workbook in a spreadsheet and save it";
    }
    if (formulas == FORMULAS_STALE ||
        (formulas == FORMULAS_SCRIPTED && value[strspn(value, "0.")] == '\0')) {
        return "the formula has not been calculated; open the workbook in a spreadsheet, "
               "recalculate it (F9; in LibreOffice, Ctrl+Shift+F9) and save it";
    }
    return NULL;
}

// Puts what the cell shows in `read->text`, and returns its fault or NULL.
static const char *interpret(cell_reading *read, sheet_cell *cell) {
    const workbook *book = read->book;
    bool is_inline = text_equal(read->type, "inlineStr");
    bool takes_string = read->string.length > 0 && (is_inline || read->value.length == 0);
    bool is_string = takes_string || is_inline || text_equal(read->type, "str");
    const char *value = buffer_text(takes_string ? &read->string : &read->value);

    const char *fault = read->has_formula ? judge_formula(read, value, is_string) : NULL;
    if (fault != NULL) {
        buffer_append_byte(&read->text, '=');
        return fault;
    }
    if (*value == '\0' || is_string) {
        append_unescaped(&read->text, value);
        return NULL;
    }
    if (text_equal(read->type, "s")) {
        const char *shared = shared_string(book, value);
        buffer_append_text(&read->text, shared != NULL ? shared : value);
        return shared != NULL ? NULL : "the workbook has lost this cell's text; type it again";
    }
    if (text_equal(read->type, "b")) {
        bool is_false = text_equal(value, "0") || text_equal(value, "false");
        buffer_append_text(&read->text, is_false ? "false" : "true");
        return NULL;
    }
    if (text_equal(read->type, "e") || text_equal(read->type, "d")) {
        // Some errors would read as a comment.
        buffer_append_text(&read->text, read->type[0] == 'e' ? "error" : value);
        return read->type[0] == 'e' ? "the cell's formula gives an error; mend it or type the value"
                                    : is_date;
    }
    return interpret_number(read, value, cell);
}

static bool end_cell(cell_reading *read) {
    loader *load = read->book->file.load;
    table_origin origin = read->grid->origin;
    origin.row = read->at.row;
    origin.column_number = read->at.column;

    read->text.length = 0;
    sheet_cell cell = {.column = read->at.column};
    cell.fault = interpret(read, &cell);
    if (!text_is_utf8(buffer_slice(&read->text))) {
        cell.fault = "the text has a damaged character; type it again";
        read->text.length = 0;
        buffer_append_byte(&read->text, '?');
    }
    cell.text = loader_text(load, origin, buffer_slice(&read->text));
    if (cell.text == NULL) {
        return !load->full;
    }

    position last = read->last_added;
    if (read->at.row < last.row || (read->at.row == last.row && read->at.column <= last.column)) {
        return package_damaged(&read->book->file, "its cells are out of order");
    }
    read->last_added = read->at;
    sheet_add(read->grid, read->at.row, cell);
    return true;
}

static bool on_end(void *context, const char *name) {
    follow_value(context, name, false);
    return !text_equal(name, "c") || end_cell(context);
}

bool workbook_read_sheet(workbook *book, const char *part, sheet *grid) {
    cell_reading read = {.book = book, .grid = grid};
    bool valid =
        package_read(&book->file, part, (package_handlers){on_start, on_end, on_text}, &read);
    buffer_free(&read.value);
    buffer_free(&read.string);
    buffer_free(&read.text);
    return valid;
}
