// The rows of stages, with their waves, ground and drops. See rows.h.
#pragma once

#include "battle/row_parts.h"

typedef struct wave_row {
    row_head head;
    unit_list units;
    const formula *level;
} wave_row;

typedef struct formation_row {
    row_head head;
    number_list x;
    number_list y;
} formation_row;

struct drop_row {
    row_head head;
    const formula *chance;
    const char *asset;
    const formula *count;
    drop_list one_of;
    int weight;
    const drop_row *otherwise;
};

// A place on a grid, or beyond its edge. Both count from 1, but `halves` in half columns.
typedef struct grid_spot {
    int halves;
    int row;
} grid_spot;

typedef struct grid_square {
    grid_spot spot;
    const status_row *terrain;
} grid_square;

// In place of a square's number.
enum {
    GRID_WALL = -1,
    GRID_GAP = -2,
};

// A stage's map. Its squares are numbered from 0, in the order of reading. It is empty off a grid.
typedef struct grid_layout {
    int width;
    text_list rows;         // With `.` for every square.
    const int16_t *numbers; // For each place in those.
    const grid_square *squares;
    int square_count;
    size_t terrain_count;
    PACK_LIST(uint8_t) starts[BATTLE_SIDES]; // The square of each slot.
} grid_layout;

typedef struct stage_row {
    row_head head;
    int order;
    stage_mode mode;
    grid_kind grid;
    PACK_LIST(const wave_row *) waves;
    const formula *condition;
    int max_units;
    const formation_row *formations[BATTLE_SIDES];
    fixed width;
    fixed height;
    text_list map;
    status_list terrain;
    status_list statuses;
    status_list side_statuses;
    stage_first first_side;
    stage_ties ties;
    const formula *turn_order;
    bool resort;
    fixed round_time;
    fixed first_round_time;
    fixed tick;
    fixed jitter;
    int forecast;
    const formula *victory;
    const formula *defeat;
    battle_outcome both_fall;
    battle_outcome at_cap;
    int round_cap;
    int max_summons;
    int max_statuses;
    int max_skills;
    int max_free_actions;
    row_map rewards;
    drop_list drops;
    row_map spends;
    row_map sets;
    const formula *starting_hp;
    const formula *unit_exp;
    battle_stage shown;

    PACK_LIST(const char *) assets; // Derived: all that it can give.
    grid_layout layout;             // Derived.
} stage_row;
