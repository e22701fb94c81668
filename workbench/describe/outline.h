// All that a hero can do, as lines that nest.
#pragma once

#include "workbench/describe/phrases.h"

typedef struct outline_line {
    const book_row *row; // NULL for a heading, such as "At each tick:".
    const book_row *parent;
    const char *label; // Of the link from the parent.
    const char *text;
    size_t copies; // Of a card in a deck; else 0.
    int depth;
    scene where;
} outline_line;

typedef struct outline {
    outline_line *lines;
    size_t count;
    size_t capacity;
    size_t visit;
    arena pool;
} outline;

// All that the hero can do; or one row, as `parent` leads to it. Free it with outline_free.
outline outline_make(const model *hero);
outline outline_make_of(scene outer, const book_row *parent, book_row *row);
void outline_free(outline *self);

// The scene in which the hero is both `owner` and `source`.
scene outline_own_scene(const model *hero);

// Appends "level 1: Attack 24, Defence 15".
void outline_append_stats(buffer *out, const model *hero);

// Appends the hero's name and stats, and an indented line for each skill, effect and status.
void outline_write_text(buffer *out, const model *hero);

// Writes the same as {id, name, stats, lines: [{depth, table, id, text}]}.
void outline_write_json(buffer *out, const model *hero);

// Appends a Mermaid subgraph of those rows. `number` tells the hero's nodes from the others'.
void outline_write_graph(buffer *out, const model *hero, size_t number);
