// The editions of a game that are in use, kept up with its folder and with dropped files. All of it
// belongs to the loop's thread, and the reading is done off it.
//
// The folder is looked at on a timer. A watch by the kernel would go silent once Excel renames its
// new file over the old, and hears nothing across a container's mount.
#pragma once

#include <uv.h>

#include "workbench/answers/edition.h"

enum {
    SHELF_DROPPED_MAX = 64,
};

// An edition, for as long as anybody holds it.
typedef struct shelf_loan {
    edition *tables;
    size_t holders;
} shelf_loan;

typedef struct shelf {
    shelf_loan *latest; // As the files are now, though it may be refused.
    shelf_loan *good;   // As in `inquiry`. Either may be NULL.
    shelf_loan *before;
    int64_t serial;      // Of `latest`. It differs from one run of the program to the next.
    int64_t good_serial; // What that was when `good` was read.
    file_entry dropped[SHELF_DROPPED_MAX];
    size_t dropped_count;

    content_source source;
    uv_timer_t timer;
    uv_work_t work;
    struct shelf_look *look; // The one that is under way.
    buffer seen;             // How the folder stood at the last look...
    buffer read;             // ...and when `latest` was read.
    bool drops_changed;
} shelf;

// Reads the first edition before it returns. Start from a zeroed shelf.
void shelf_open(shelf *self, uv_loop_t *loop, content_source source);

// After shelf_stop the loop runs out of the shelf's work, and then it can be freed.
void shelf_stop(shelf *self);
void shelf_free(shelf *self);

// Keeps a copy of the file in memory, for edition_read to lay over the folder.
MUST_USE bool shelf_drop(shelf *self, const char *name, slice bytes, failure *why);
void shelf_forget_dropped(shelf *self);

// Both take NULL.
shelf_loan *shelf_borrow(shelf_loan *loan);
void shelf_return(shelf_loan *loan);
