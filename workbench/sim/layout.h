// A study as headed sections of sentences and tables, for the terminal and the page alike.
#pragma once

#include "workbench/sim/study.h"

enum {
    LAYOUT_COLUMNS_MAX = 10,
};

typedef struct layout_row {
    const char *cells[LAYOUT_COLUMNS_MAX];
    size_t count;
    double bar; // Of any scale.
    int side;
    bool is_code;
    struct layout_row *next;
} layout_row;

typedef enum layout_chart {
    CHART_NONE,
    CHART_WIN_RATES,
    CHART_ROUNDS,
} layout_chart;

typedef struct layout_section {
    const char *title;
    layout_chart chart;
    layout_row *rows;    // The first is the header.
    size_t text_columns; // Those after them hold numbers.
    bool has_bars;
    layout_row *notes; // Each has one cell.
    struct layout_section *next;
} layout_section;

// The first section has the report's title, and notes on what was run.
layout_section *layout_make(const study *run, arena *pool);
