// Reloads the tables while the server runs: off the loop, and all or nothing.
#pragma once

#include <uv.h>

#include "server/core/core.h"
#include "server/shell/game.h"

// Called on the loop with the new pack's hash and its warnings; or with NULL and the problems. The
// report has one a line.
typedef void reload_callback(void *context, const char *hash, const char *report);

// Set the first four members and zero the rest. It must last until the loop has run out.
typedef struct reloader {
    uv_loop_t *loop;
    struct core *core;
    const game_source *source;
    storage_options database; // To inspect.

    uv_work_t work;
    struct reload_waiter *current; // Who asked before the running reload began...
    struct reload_waiter *next;    // ...and who since, for whom another follows.
    bool following;                // The running one takes the tables that another node has stored.
    battle_pack *pack;
    buffer report;
    bool stopped;
} reloader;

// `finished` may be NULL. The outcome is logged either way.
void reloader_request(reloader *self, reload_callback *finished, void *context);

// Takes up the tables that were stored last, by whichever node. Does nothing, and never calls back,
// during another reload, whose tables may supersede them.
void reloader_follow(reloader *self, reload_callback *finished, void *context);

// From now on every reload is refused, also one that is under way.
void reloader_stop(reloader *self);
