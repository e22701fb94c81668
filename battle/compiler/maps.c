// Reads the map of a stage that is a grid into its layout.
#include <ctype.h>

#include "battle/compiler/compilation.h"

// What a map says by itself: open ground, a wall, a gap, and where each side starts.
static const char built_in_symbols[] = ".#-12";
static const char terrain_marks[] = "~^*+%&@!?";

// A layout on its way into the pack.
typedef struct survey {
    compilation *compilation;
    draft *row;
    stage_row *stage;
    int16_t *numbers;
    grid_square *squares;
    uint8_t *starts[BATTLE_SIDES];
} survey;

void maps_check_symbol(compilation *self, draft *row) {
    const char *symbol = ((const status_row *)row->row)->symbol;
    if (symbol != NULL && (strlen(symbol) != 1 || (!isalpha((unsigned char)*symbol) &&
                                                   strchr(terrain_marks, *symbol) == NULL))) {
        draft_refuse(self, row, "symbol",
                     "a symbol is one letter from A to Z or a to z, or one of %s", terrain_marks);
    }
}

static const status_row *find_terrain(const stage_row *stage, char symbol) {
    for (size_t i = 0; i < stage->terrain.count; i++) {
        if (*stage->terrain.at[i]->symbol == symbol) {
            return stage->terrain.at[i];
        }
    }
    return NULL;
}

static bool check_terrain(compilation *self, draft *row, const stage_row *stage) {
    for (size_t i = 0; i < stage->terrain.count; i++) {
        const status_row *terrain = stage->terrain.at[i];
        if (draft_of(self, TABLE_STATUSES, terrain)->broken) {
            return false;
        }
        if (terrain->symbol == NULL) {
            return draft_refuse(self, row, "terrain", "\"%s\" has no symbol to be drawn with",
                                terrain->head.id);
        }
        const status_row *first = find_terrain(stage, *terrain->symbol);
        if (first != terrain) {
            return draft_refuse(self, row, "terrain", "\"%s\" and \"%s\" are both drawn as %s",
                                first->head.id, terrain->head.id, terrain->symbol);
        }
    }
    return true;
}

static bool add_square(survey *self, size_t line, size_t column, char symbol) {
    grid_layout *layout = &self->stage->layout;
    const status_row *terrain = find_terrain(self->stage, symbol);
    if (terrain == NULL && strchr(built_in_symbols, symbol) == NULL) {
        return draft_refuse(self->compilation, self->row, "map",
                            "square %zu of row %zu is none of . # - 1 2, nor the symbol of a "
                            "status in terrain",
                            column + 1, line + 1);
    }
    if (layout->square_count == PACK_SQUARES_MAX) {
        return draft_refuse(self->compilation, self->row, "map",
                            "a map has at most %d squares, beside walls and gaps",
                            PACK_SQUARES_MAX);
    }

    int shift = self->stage->grid == GRID_HEXAGONAL && line % 2 == 1;
    self->squares[layout->square_count] =
        (grid_square){{2 * ((int)column + 1) + shift, (int)line + 1}, terrain};
    layout->terrain_count += terrain != NULL;
    if (symbol == '1' || symbol == '2') {
        self->starts[symbol - '1'][layout->starts[symbol - '1'].count++] =
            (uint8_t)layout->square_count;
    }
    self->numbers[line * (size_t)layout->width + column] = (int16_t)layout->square_count++;
    return true;
}

// Returns the row as clients are told it, or NULL if it is wrong.
static const char *read_row(survey *self, size_t line) {
    size_t width = (size_t)self->stage->layout.width;
    char *shown = arena_string(self->compilation->kept, self->stage->map.at[line]);
    for (size_t i = 0; shown[i] != '\0' && i < width; i++) {
        if (shown[i] == '#' || shown[i] == '-') {
            self->numbers[line * width + i] = shown[i] == '#' ? GRID_WALL : GRID_GAP;
        } else if (add_square(self, line, i, shown[i])) {
            shown[i] = '.';
        } else {
            return NULL;
        }
    }
    if (strlen(shown) != width) {
        draft_refuse(self->compilation, self->row, "map",
                     "row %zu has %zu squares, and the first has %zu; fill it out with # or -",
                     line + 1, text_length(shown), width);
        return NULL;
    }
    return shown;
}

void maps_lay_out(compilation *self, draft *row) {
    stage_row *stage = (stage_row *)row->row;
    grid_layout *layout = &stage->layout;
    size_t width = strlen(stage->map.at[0]);
    if (width > PACK_MAP_SIDE_MAX) {
        draft_refuse(self, row, "map", "a row has at most %d squares", PACK_MAP_SIDE_MAX);
        return;
    }
    if (!check_terrain(self, row, stage)) {
        return;
    }

    survey work = {.compilation = self, .row = row, .stage = stage};
    const char **rows = arena_new(self->kept, stage->map.count, sizeof *rows);
    layout->rows = (text_list){rows, stage->map.count};
    layout->width = (int)width;
    layout->numbers = work.numbers =
        arena_new(self->kept, width * stage->map.count + 1, sizeof(int16_t));
    layout->squares = work.squares = arena_new(self->kept, PACK_SQUARES_MAX, sizeof(grid_square));
    for (size_t side = 0; side < BATTLE_SIDES; side++) {
        layout->starts[side].at = work.starts[side] = arena_new(self->kept, PACK_SQUARES_MAX, 1);
    }
    for (size_t line = 0; line < stage->map.count; line++) {
        rows[line] = read_row(&work, line);
        if (rows[line] == NULL) {
            return;
        }
    }

    for (size_t side = 0; side < BATTLE_SIDES; side++) {
        size_t count = layout->starts[side].count;
        if (count == 0 || count > BATTLE_UNITS_MAX) {
            draft_refuse(self, row, "map", "it needs from 1 to %d squares marked %zu, where the %s",
                         BATTLE_UNITS_MAX, side + 1,
                         side == 0 ? "first side starts" : "second side starts");
        }
    }
}
