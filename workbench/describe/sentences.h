// Says what one row of the tables does.
#pragma once

#include "workbench/describe/phrases.h"

// Appends a sentence or a few, without what the rows that it links to do.
void sentence_append(buffer *out, scene where, const book_row *row);

// Appends a formula that gives a group, or what the selector of that id finds.
void sentence_append_group(buffer *out, scene where, const char *text);

// The scene of the row's own formulas, given that of the row that leads to it.
scene sentence_scene(scene outer, const book_row *parent, const book_row *row);
