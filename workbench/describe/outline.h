// All that a hero can do, as lines that nest.
#pragma once

#include "workbench/describe/phrases.h"

// Appends the hero's name and stats, and an indented line for each skill, effect and status.
void outline_write_text(buffer *out, const model *hero);

// Writes the same as {id, name, stats, lines: [{depth, table, id, text}]}.
void outline_write_json(buffer *out, const model *hero);

// Appends a Mermaid subgraph of those rows. `number` tells the hero's nodes from the others'.
void outline_write_graph(buffer *out, const model *hero, size_t number);
