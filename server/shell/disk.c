#include "server/shell/disk.h"

#include <inttypes.h>

#include "base/log.h"

enum {
    MEASURE_EVERY_MS = 1000,
    MIB = 1024 * 1024,
};

static void on_measured(uv_fs_t *request) {
    disk_watch *watch = CONTAINER_OF(request, disk_watch, request);
    watch->measuring = false;
    if (request->result >= 0) {
        const uv_statfs_t *space = request->ptr;
        watch->free_bytes = (int64_t)(space->f_bavail * space->f_bsize);
    }
    uv_fs_req_cleanup(request);

    bool low = watch->free_bytes < watch->free_min_bytes;
    if (low != watch->low) {
        log_about(low ? LOG_LEVEL_WARN : LOG_LEVEL_INFO, (log_subject){0},
                  "%" PRId64 " MiB are free under %s: %s new accounts and battles",
                  watch->free_bytes / MIB, watch->folder, low ? "refusing" : "again accepting");
    }
    watch->low = low;
    core_set_disk_low(watch->core, low);
}

static void on_timer(uv_timer_t *timer) {
    disk_watch *watch = CONTAINER_OF(timer, disk_watch, timer);
    if (!watch->measuring) {
        watch->measuring =
            uv_fs_statfs(timer->loop, &watch->request, watch->folder, on_measured) == 0;
    }
}

void disk_watch_start(disk_watch *watch, uv_loop_t *loop) {
    watch->free_bytes = watch->free_min_bytes;
    uv_fs_statfs(loop, &watch->request, watch->folder, NULL);
    on_measured(&watch->request);

    uv_timer_init(loop, &watch->timer);
    uv_timer_start(&watch->timer, on_timer, MEASURE_EVERY_MS, MEASURE_EVERY_MS);
}

void disk_watch_stop(disk_watch *watch) {
    uv_close((uv_handle_t *)&watch->timer, NULL);
}
