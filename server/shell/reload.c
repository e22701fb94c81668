#include "server/shell/reload.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/log.h"
#include "battle/import.h"
#include "server/shell/removals.h"

// A wait without end would keep out every later reload. Checking what all players own may be slow.
enum {
    FOLLOW_SILENCE_MAX_MS = 10 * 1000,
    RELOAD_SILENCE_MAX_MS = 10 * 60 * 1000,
};

typedef struct reload_waiter {
    struct reload_waiter *next;
    reload_callback *finished;
    void *context;
} reload_waiter;

static void begin(reloader *self);

static void discard_pack(reloader *self) {
    compiler_pack_free(self->pack);
    self->pack = NULL;
}

// What refuses the tables replaces their warnings, which would crowd it out of the API's answer.
static void load_files(reloader *self, storage *store) {
    buffer misfits = {0};
    self->pack = game_compile(self->source, &self->report);
    if (self->pack != NULL && !removals_check(self->source, self->pack, store, &misfits)) {
        discard_pack(self);
        self->report.length = 0;
        buffer_append(&self->report, misfits.data, misfits.length);
    }
    buffer_free(&misfits);
}

// On a connection of its own, so that reading every instance holds up no commit.
static void load(uv_work_t *work) {
    reloader *self = CONTAINER_OF(work, reloader, work);
    failure why;
    storage_options database = self->database;
    database.silence_max_ms = self->following ? FOLLOW_SILENCE_MAX_MS : RELOAD_SILENCE_MAX_MS;
    storage *store = storage_open(database, &why);
    if (store == NULL) {
        buffer_format(&self->report, "%s\n", why.message);
        return;
    }

    if (self->following) {
        self->pack = game_load_served(store, &self->report);
    } else {
        load_files(self, store);
    }
    storage_close(store);
}

static void on_loaded(uv_work_t *work, int error) {
    (void)error;
    reloader *self = CONTAINER_OF(work, reloader, work);
    if (self->stopped) {
        discard_pack(self);
        buffer_append_text(&self->report, "the server is stopping\n");
    }

    const char *hash = self->pack != NULL ? battle_pack_hash(self->pack) : NULL;
    game_log_report(hash != NULL ? LOG_LEVEL_WARN : LOG_LEVEL_ERROR, buffer_text(&self->report));
    if (hash != NULL) {
        (self->following ? core_follow_pack : core_set_pack)(self->core, self->pack);
        self->pack = NULL;
        log_info("%s: content %s",
                 self->following ? "took up the cluster's tables" : "reloaded the tables", hash);
    } else {
        log_error("%s; the tables stay as they were",
                  self->following ? "cannot take up the cluster's tables" : "reload refused");
    }

    self->following = false;

    while (self->current != NULL) {
        reload_waiter *waiter = self->current;
        if (waiter->finished != NULL) {
            waiter->finished(waiter->context, hash, buffer_text(&self->report));
        }
        self->current = waiter->next;
        free(waiter);
    }
    buffer_free(&self->report);
    begin(self);
}

static void begin(reloader *self) {
    if (self->current == NULL && self->next != NULL) {
        self->current = self->next;
        self->next = NULL;
        uv_queue_work(self->loop, &self->work, load, on_loaded);
    }
}

void reloader_request(reloader *self, reload_callback *finished, void *context) {
    reload_waiter *waiter = memory_new(1, sizeof *waiter);
    *waiter = (reload_waiter){.finished = finished, .context = context};
    LL_APPEND(self->next, waiter);
    begin(self);
}

void reloader_follow(reloader *self, reload_callback *finished, void *context) {
    if (self->current == NULL && !self->stopped) {
        self->following = true;
        reloader_request(self, finished, context);
    }
}

void reloader_stop(reloader *self) {
    self->stopped = true;
}
