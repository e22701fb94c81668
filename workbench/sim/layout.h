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

// A figure that is drawn day by day.
typedef struct layout_series {
    const char *name;
    const int64_t *values; // From day 0.
    size_t count;
    struct layout_series *next;
} layout_series;

typedef struct layout_section {
    const char *title;
    layout_chart chart;
    layout_series *series;
    layout_row *rows;    // The first is the header.
    size_t text_columns; // Those after them hold numbers.
    bool has_bars;
    layout_row *notes; // Each has one cell.
    struct layout_section *next;
} layout_section;

// Sections in the making. Set `pool`, and zero the rest.
typedef struct layout {
    const study *run;
    arena *pool;
    layout_section *sections;
    layout_section *section; // The last, and its last row.
    layout_row *row;
} layout;

// Bars part the headings of its table, which may be NULL.
void layout_add_section(layout *self, layout_section section, const char *headings);
void layout_add_row(layout *self);
PRINTF_LIKE(2) void layout_add_cell(layout *self, const char *format, ...);
PRINTF_LIKE(2) layout_row *layout_add_note(layout *self, const char *format, ...);

// The first section has the report's title, and notes on what was run.
layout_section *layout_make(const study *run, arena *pool);

void layout_write_text(buffer *out, const layout_section *sections);

// `run` is what the sections' charts are of, or NULL if they have only series.
void layout_write_html(buffer *out, const layout_section *sections, const study *run);
