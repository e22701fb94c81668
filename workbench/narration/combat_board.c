// The part of the combat log that draws a grid.

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "workbench/narration/combat_log.h"

enum {
    MARGIN = 4,
    SQUARE_WIDTH = 4,
};

static bool is_at(const cJSON *thing, double x, int y) {
    return json_number_or(thing, "x", NAN) == x && json_number_or(thing, "y", NAN) == y;
}

static const cJSON *unit_at(const combat_log *log, double x, int y) {
    JSON_EACH (unit, json_member(log->state, "units")) {
        if (is_at(unit, x, y) && json_boolean_or(unit, "alive", true)) {
            return unit;
        }
    }
    return NULL;
}

static const char *symbol_of(const cJSON *status) {
    return json_string_or(status, "symbol", "?");
}

// The newest terrain shows.
static const cJSON *terrain_at(const combat_log *log, double x, int y) {
    const cJSON *newest = NULL;
    JSON_EACH (status, json_member(log->state, "statuses")) {
        newest = is_at(status, x, y) ? status : newest;
    }
    return newest;
}

static void write_square(const combat_log *log, const cJSON *marked, char drawn, double x, int y,
                         styled_text *out) {
    bool is_marked = false;
    JSON_EACH (square, marked) {
        is_marked = is_marked || is_at(square, x, y);
    }

    const cJSON *unit = unit_at(log, x, y);
    const cJSON *terrain = terrain_at(log, x, y);
    const char *symbol = terrain != NULL ? symbol_of(terrain) : ".";
    if (unit != NULL) {
        bool is_friend = json_integer_or(unit, "side", 0) == json_integer_or(log->state, "side", 0);
        const char *brackets = is_marked ? "()" : (is_friend ? "[]" : "<>");
        styled_write(out, is_friend ? STYLE_FRIEND : STYLE_FOE, "%c%" PRId64 "%c", brackets[0],
                     json_integer_or(unit, "id", 0), brackets[1]);
    } else if (drawn != '.') {
        styled_write(out, STYLE_PLAIN, "%s", drawn == '#' ? "###" : "");
    } else if (is_marked) {
        styled_write(out, STYLE_GOOD, "(%s)", symbol);
    } else {
        styled_write(out, terrain != NULL ? STYLE_NOTICE : STYLE_FAINT, " %s", symbol);
    }
}

static void move_to(styled_text *out, size_t column) {
    if (out->column < column) {
        styled_tab(out, column);
    }
}

// Names each kind of terrain once.
static void write_legend(const combat_log *log, styled_text *out) {
    const cJSON *statuses = json_member(log->state, "statuses");
    styled_write(out, STYLE_FAINT, "%*s[ally]  <enemy>", MARGIN, "");
    JSON_EACH (status, statuses) {
        const cJSON *first = statuses->child;
        while (first != status && (json_member(first, "x") == NULL ||
                                   !text_equal(json_string_or(first, "status", ""),
                                               json_string_or(status, "status", "")))) {
            first = first->next;
        }
        if (first == status && json_member(status, "x") != NULL) {
            styled_write(out, STYLE_FAINT, "  %s %s", symbol_of(status),
                         json_string_or(status, "name", ""));
        }
    }
    styled_end_line(out);
}

void combat_log_write_board(const combat_log *log, const cJSON *marked, styled_text *out) {
    const cJSON *grid = json_member(log->state, "grid");
    const char *top = cJSON_GetStringValue(cJSON_GetArrayItem(json_member(grid, "rows"), 0));
    if (top == NULL) {
        return;
    }
    for (size_t i = 0; top[i] != '\0'; i++) {
        move_to(out, MARGIN + i * SQUARE_WIDTH);
        styled_write(out, STYLE_FAINT, "%2zu", i + 1);
    }
    styled_end_line(out);

    bool is_hexagonal = text_equal(json_string_or(grid, "shape", ""), "hexagonal");
    int y = 0;
    JSON_EACH (row, json_member(grid, "rows")) {
        styled_write(out, STYLE_FAINT, "%2d", ++y);
        bool is_shifted = is_hexagonal && y % 2 == 0;
        for (size_t i = 0; cJSON_IsString(row) && row->valuestring[i] != '\0'; i++) {
            move_to(out, MARGIN + i * SQUARE_WIDTH + (is_shifted ? SQUARE_WIDTH / 2 : 0));
            write_square(log, marked, row->valuestring[i], (double)i + 1 + is_shifted / 2.0, y,
                         out);
        }
        styled_end_line(out);
    }
    write_legend(log, out);
}
