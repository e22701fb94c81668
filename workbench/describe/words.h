// The English for rows and their choices. A test holds it to the tables' schema.
#pragma once

// The sentence for a row. `{column:how}` stands for a cell, and a part in [brackets] is left out
// if any of its cells is empty. `how` is a table, for the names of its rows, or:
//     n  an amount    %  a share     +  an amount with its sign    f  a formula    g  a group
//     h  whose the row's resource is     d  a distance     -d  one without its minus sign
//     w  words        m  a map of amounts       ?  nothing, if the flag is set     !  if it is not
typedef struct words_pattern {
    const char *table;
    const char *kind; // NULL for any.
    const char *text;
} words_pattern;

// How to say a choice that does not read well as it is spelt.
typedef struct words_choice {
    const char *column;
    const char *choice;
    const char *text;
} words_choice;

// A default that is worth saying. The canonical tables leave every default out.
typedef struct words_default {
    const char *table;
    const char *column;
    const char *text;
} words_default;

// Each list ends with a zeroed entry.
extern const words_pattern words_patterns[];
extern const words_choice words_choices[];
extern const words_default words_defaults[];
