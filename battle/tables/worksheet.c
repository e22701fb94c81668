// Reads the cells of a worksheet, and the shared strings that they point to.
#include <stdlib.h>
#include <utf8proc.h>

#include "base/text.h"
#include "battle/tables/spelling.h"
#include "battle/tables/workbook.h"

enum {
    LETTERS = 26,
    COLUMN_LETTERS_MAX = 3,
    ESCAPE_DIGITS = 4,
    ESCAPE_BYTES = sizeof "_x000D_" - 1,
    TYPE_SIZE = 16,
    REFERENCE_SIZE = 16,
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
    bool in_value;
    bool in_phonetics; // Japanese Excel keeps the reading of a word beside it.
    buffer value;
    buffer text;
} cell_reading;

// Returns the character that an escape such as _x000D_ stands for, or 0.
static int32_t escaped_character(const char *text) {
    if (text[0] != '_' || text[1] != 'x' ||
        strspn(text + 2, "0123456789abcdefABCDEF") != ESCAPE_DIGITS ||
        text[ESCAPE_BYTES - 1] != '_') {
        return 0;
    }
    int32_t character = (int32_t)strtol(text + 2, NULL, 16);
    return utf8proc_codepoint_valid(character) ? character : 0;
}

static void append_unescaped(buffer *out, const char *text) {
    while (*text != '\0') {
        int32_t character = escaped_character(text);
        if (character == 0) {
            buffer_append_byte(out, *text++);
            continue;
        }

        utf8proc_uint8_t bytes[4];
        buffer_append(out, bytes, (size_t)utf8proc_encode_char(character, bytes));
        text += ESCAPE_BYTES;
    }
}

// A string may come as several runs, each in its own font.
static void follow_value(cell_reading *read, const char *name, bool starting) {
    if (text_equal(name, "rPh")) {
        read->in_phonetics = starting;
    } else if (text_equal(name, "v") || text_equal(name, "t")) {
        read->in_value = starting && !read->in_phonetics;
        read->has_value = true;
    }
}

static void on_text(void *context, slice text) {
    cell_reading *read = context;
    if (read->in_value) {
        buffer_append(&read->value, text.data, text.length);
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
        append_unescaped(&book->strings, buffer_text(&read->value));
        buffer_append_byte(&book->strings, '\0');
        read->value.length = 0;
    }
    return true;
}

bool workbook_read_strings(workbook *book, const char *part) {
    cell_reading read = {.book = book};
    package_handlers handlers = {on_string_start, on_string_end, on_text};
    bool valid = package_read(&book->file, part, handlers, &read);
    buffer_free(&read.value);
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

// Puts what the cell shows in `read->text`, and returns its fault or NULL.
static const char *interpret(cell_reading *read) {
    static const char is_date[] = "the spreadsheet has turned this into a date or a time; format "
                                  "the cell as text and type it again";
    const workbook *book = read->book;
    const char *value = buffer_text(&read->value);
    bool is_string = text_equal(read->type, "str") || text_equal(read->type, "inlineStr");

    if (read->has_formula && *value == '\0' && !(is_string && read->has_value)) {
        buffer_append_byte(&read->text, '=');
        return "the formula has no saved value; open the workbook in a spreadsheet and save it";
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
        return read->type[0] == 'e' ? "the cell's formula gives an error" : is_date;
    }

    int look = read->style < book->looks.length ? book->looks.data[read->style] : NUMBER_PLAIN;
    if (!spelling_append_stored_number(&read->text, slice_of(value), look == NUMBER_PERCENT)) {
        buffer_append_text(&read->text, value);
    }
    return look == NUMBER_DATE ? is_date : NULL;
}

static bool end_cell(cell_reading *read) {
    loader *load = read->book->file.load;
    table_origin origin = read->grid->origin;
    origin.row = read->at.row;
    origin.column_number = read->at.column;

    read->text.length = 0;
    sheet_cell cell = {.fault = interpret(read), .column = read->at.column};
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
    buffer_free(&read.text);
    return valid;
}
