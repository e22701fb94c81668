// Watches the free space under the data folder, and tells the core when it is low.
#pragma once

#include <uv.h>

#include "server/core/core.h"

typedef struct disk_watch {
    struct core *core;
    const char *folder;
    int64_t free_min_bytes;

    int64_t free_bytes; // As last measured.
    bool low;

    uv_timer_t timer;
    uv_fs_t request;
    bool measuring;
} disk_watch;

// Set the first three members. This measures once before it returns, and later off the loop.
void disk_watch_start(disk_watch *watch, uv_loop_t *loop);

// The watch must last until the loop has run out.
void disk_watch_stop(disk_watch *watch);
