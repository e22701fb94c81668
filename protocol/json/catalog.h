// The part of a pack that clients may see: names, descriptions, cues and prices. No formula, AI or
// drop is in it, nor anything that the tables make invisible.
#pragma once

#include "base/buffer.h"
#include "base/language.h"
#include "battle/pack.h"

enum {
    CATALOG_PAGE_ROWS_MAX = 1000,
};

// A zeroed cursor is the start.
typedef struct catalog_cursor {
    size_t section;
    size_t row;
} catalog_cursor;

// Reads a page's `next`. Fails for one that was given out with other tables.
MUST_USE bool catalog_read_cursor(const battle_pack *pack, const char *text, catalog_cursor *cursor,
                                  failure *why);

// Adds `content`, `languages`, `tables` and, unless it is the last page, `next` to an open object.
void catalog_write_page(buffer *out, const battle_pack *pack, const language_tag *language,
                        catalog_cursor start, size_t rows_max);

// The same, with all rows.
void catalog_write(buffer *out, const battle_pack *pack, const language_tag *language);
