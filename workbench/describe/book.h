// A pack's tables as flat rows of text, to look things up in.
#pragma once

#include "base/json_read.h"
#include "base/memory.h"
#include "battle/pack.h"

typedef struct book_row {
    const char *table;
    const char *id;
    const cJSON *cells;
    size_t visit; // For whoever walks the rows, to tell which they have seen.
} book_row;

typedef struct book {
    cJSON *source;
    book_row *rows; // By table and id.
    size_t visits;  // The last number given to a walk.
    size_t count;
    bool counts_steps; // Every stage is a grid, so no distance is in metres.
} book;

// A column that leads from one row to the rows that make it up.
typedef struct book_link {
    const char *table;
    const char *column;
    const char *target;
    const char *label; // NULL where it goes without saying.
} book_link;

// In the order in which things happen. Ends with a zeroed entry.
extern const book_link book_links[];

void book_open(book *self, const battle_pack *pack);
void book_close(book *self);

// NULL if there is none.
book_row *book_find(const book *self, const char *table_name, const char *id);
const char *book_text(const book_row *row, const char *column);

// Whether it is a stat or parameter that is shown as a percentage. The row may be NULL.
bool book_is_percent(const book_row *row);

// The row's name, or else the id.
const char *book_name(const book *self, const char *table_name, const char *id);

// Walk the ids in a cell, whether it holds one or a list.
const cJSON *book_first_id(const book_row *row, const char *column);
const cJSON *book_next_id(const cJSON *id);

// Whether following links from one row comes to a row of which `is_wanted` holds, itself included.
bool book_reaches(book *self, book_row *from,
                  bool (*is_wanted)(const book_row *row, const void *user), const void *user);

// The rows that a link leads to from this row, as book_first_id gives them.
const cJSON *book_follow(const book_row *row, const book_link *link);
