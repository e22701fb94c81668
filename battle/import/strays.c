#include "battle/import/strays.h"

#include <inttypes.h>
#include <strings.h>

#include "battle/cells/patterns.h"
#include "battle/cells/spelling.h"

enum {
    HEADER_ROWS_MAX = 4, // Below the headings, in which types and captions are looked for.
};

typedef enum id_style {
    ID_NUMBER,
    ID_LOWER_CASE,
    ID_CAPITALISED,
    ID_OTHER,
} id_style;

static id_style style_of(const char *id) {
    if (spelling_is_letter(*id)) {
        return *id >= 'a' ? ID_LOWER_CASE : ID_CAPITALISED;
    }
    return spelling_is_digit(*id) ? ID_NUMBER : ID_OTHER;
}

static table_origin origin_of(const sheet_layout *layout, const sheet_row *row) {
    table_origin origin = layout->grid->origin;
    origin.row = row->number;
    return origin;
}

// The stat `int` may well be called INT, so a second cell must name a type in earnest.
static bool lists_types(const sheet_layout *layout, const sheet_row *row) {
    const char *id = sheet_id(layout, row);
    size_t types = 0;
    bool in_earnest = false;
    for (size_t i = 0; i < row->count; i++) {
        const char *text = layout->grid->cells[row->first + i].text;
        if (pattern_is_type_name(text)) {
            types++;
            in_earnest = in_earnest || strcasecmp(text, id) != 0 || strcasecmp(id, "string") == 0;
        }
    }
    return pattern_is_type_name(id) && in_earnest && types > 1 && 2 * types >= row->count;
}

static bool describes_columns(const sheet_layout *layout, const sheet_row *row) {
    return pattern_is_id_caption(sheet_id(layout, row)) ||
           pattern_is_name_caption(sheet_name(layout, row)) || lists_types(layout, row);
}

static bool has_id_of_style(const sheet_layout *layout, id_style style) {
    for (const sheet_row *row = layout->header + 1; row < layout->end; row++) {
        if (sheet_holds_data(layout, row) && style_of(sheet_id(layout, row)) == style) {
            return true;
        }
    }
    return false;
}

// Sorting a sheet together with its header leaves rows above it. A row in another script than the
// ids' is taken for captions.
static void check_title(const sheet_layout *layout, const sheet_row *row,
                        table_problems *problems) {
    const char *id = sheet_id(layout, row);
    if (row->count < 2 || *id == '\0' || strpbrk(id, " :") != NULL ||
        !sheet_holds_data(layout, row) || describes_columns(layout, row)) {
        return;
    }

    if (style_of(id) != ID_OTHER || has_id_of_style(layout, ID_OTHER)) {
        table_error(problems, origin_of(layout, row),
                    "this row is not read, as the header is below it, in row %" PRIu32
                    "; move it down, or start it with ##",
                    layout->header->number);
    }
}

// Among numbered rows, `#7` is the row 7 put aside. Elsewhere it is how somebody writes an id.
static void check_comments(const sheet_layout *layout, table_problems *problems) {
    const sheet_row *first = NULL;
    const sheet_row *numbered = NULL;
    bool any_read = false;
    for (const sheet_row *row = layout->header + 1; row < layout->end; row++) {
        const char *id = sheet_id(layout, row);
        if (sheet_holds_data(layout, row)) {
            any_read = true;
        } else if (id[0] == '#' && id[1] != '#' && id[1] != '\0' && strchr(id, ' ') == NULL) {
            first = first != NULL ? first : row;
            numbered = numbered == NULL && spelling_is_digit(id[1]) ? row : numbered;
        }
    }

    bool is_lost = numbered != NULL && !has_id_of_style(layout, ID_NUMBER);
    if (is_lost || (first != NULL && !any_read)) {
        const sheet_row *row = is_lost ? numbered : first;
        const char *id = sheet_id(layout, row);
        (is_lost ? table_error : table_warning)(
            problems, origin_of(layout, row),
            "%s read, since an id that starts with # makes its row a comment; write \"%s\", "
            "or \"#%s\" if it is meant as one",
            any_read ? "this row is not" : "no row is", id + 1, id);
    }
}

void strays_check_unread(const sheet_layout *layout, table_problems *problems) {
    for (const sheet_row *row = layout->grid->rows; row < layout->header; row++) {
        check_title(layout, row, problems);
    }
    check_comments(layout, problems);
}

static bool is_last(const sheet_layout *layout, const sheet_row *row) {
    do {
        row++;
    } while (row < layout->end && !sheet_holds_data(layout, row));
    return row == layout->end;
}

// In lower case the caption is also a likely id, so the row must then hold nothing but numbers.
static bool is_total(const sheet_layout *layout, const sheet_row *row) {
    const char *id = sheet_id(layout, row);
    if (!pattern_is_total_caption(id) || row == layout->header + 1 || !is_last(layout, row)) {
        return false;
    }

    size_t numbers = 0;
    for (size_t i = 0; i < row->count; i++) {
        const char *text = layout->grid->cells[row->first + i].text;
        numbers += text[strspn(text, "0123456789-.,% ")] == '\0' ? 1 : 0;
    }
    return style_of(id) != ID_LOWER_CASE || (numbers > 0 && numbers == row->count - 1);
}

bool strays_check_row(const sheet_layout *layout, const sheet_row *row, table_problems *problems) {
    const char *id = sheet_id(layout, row);
    table_origin origin = origin_of(layout, row);
    if (strcasecmp(id, "id") == 0 ||
        (row - layout->header <= HEADER_ROWS_MAX && describes_columns(layout, row))) {
        table_error(
            problems, origin,
            "\"%s\" seems to start another row of headings or types, below those of row %" PRIu32
            "; start it with ## to have it ignored, or if it is data, move it down",
            id, layout->header->number);
    } else if (is_total(layout, row)) {
        table_error(
            problems, origin,
            "\"%s\" seems to sum up the other rows; write \"#%s\" to have it ignored, or if it is "
            "data, move it up",
            id, id);
    } else if (layout->grid->separator != '\0' && pattern_is_short_date(id)) {
        table_error(problems, origin,
                    "the id \"%s\" is a date, which a spreadsheet makes of such as 1-2; format the "
                    "column as text and type it again",
                    id);
    } else if (layout->is_even && row->width != layout->header->width) {
        table_error(problems, origin,
                    "the row has %" PRIu32 " cell%s and the header %" PRIu32
                    ", so some may be in the wrong column; give it one for each heading, and put "
                    "quotes round a cell that holds the separator",
                    row->width, row->width == 1 ? "" : "s", layout->header->width);
    } else {
        return true;
    }
    return false;
}
