#include "server/shell/reload.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/log.h"
#include "base/memory.h"
#include "battle/compiler/compiler.h"
#include "storage/battles.h"

enum {
    RETRY_MS = 2000,
};

typedef struct reload_waiter {
    struct reload_waiter *next;
    reload_callback *finished;
    void *context;
    bool follows;
} reload_waiter;

static void begin(reloader *self);

static void discard_pack(reloader *self) {
    if (self->pack != NULL) {
        compiler_pack_free(self->pack);
        self->pack = NULL;
    }
}

static void compile_stored(void *context, const void *result) {
    reloader *self = context;
    const storage_pack *stored = result;
    if (stored != NULL) {
        self->pack = compiler_compile_source(stored->source, &self->report);
    }
}

static void note_unreadable(reloader *self, const failure *why) {
    buffer_format(&self->report, "%s\n", why->message);
    self->unreadable = true;
}

static void load_stored(reloader *self, storage *store) {
    failure why;
    storage_batch *batch = storage_batch_new();
    storage_pack_load_served(batch, (storage_callback){compile_stored, self});
    if (storage_run(store, batch, &why)) {
        storage_batch_complete(batch);
    } else {
        note_unreadable(self, &why);
    }
    storage_batch_free(batch);
}

// What refuses the tables replaces their warnings, which would crowd it out of the API's answer.
static void load_files(reloader *self, storage *store) {
    buffer misfits = {0};
    self->pack = game_compile(self->source, &self->report);
    if (self->pack != NULL && !game_fits_players(self->source, self->pack, store, &misfits)) {
        discard_pack(self);
        self->report.length = 0;
        buffer_append(&self->report, misfits.data, misfits.length);
    }
    buffer_free(&misfits);
}

// On a connection of its own, so that reading every roster holds up no commit.
static void load(uv_work_t *work) {
    reloader *self = CONTAINER_OF(work, reloader, work);
    failure why;
    storage *store = storage_open(self->database, &why);
    if (store == NULL) {
        note_unreadable(self, &why);
        return;
    }

    (self->following ? load_stored : load_files)(self, store);
    storage_close(store);
}

static void on_loaded(uv_work_t *work, int status) {
    (void)status;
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
        log_error("reload refused; the tables stay as they were");
    }

    // A follow is still owed if the database was away, or if it gave way to a reload that failed.
    bool owed = self->following ? self->unreadable : self->was_asked_to_follow && hash == NULL;
    if (owed || self->following || hash != NULL) {
        self->retry_at_ms = owed ? uv_now(self->loop) + RETRY_MS : 0;
    }
    self->unreadable = false;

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

        // Tables that this node stores now supersede any that it was asked to follow.
        self->following = true;
        self->was_asked_to_follow = false;
        for (const reload_waiter *waiter = self->current; waiter != NULL; waiter = waiter->next) {
            self->following = self->following && waiter->follows;
            self->was_asked_to_follow = self->was_asked_to_follow || waiter->follows;
        }
        uv_queue_work(self->loop, &self->work, load, on_loaded);
    }
}

static void add_waiter(reloader *self, reload_waiter wanted) {
    reload_waiter *waiter = memory_copy(&wanted, sizeof wanted);
    LL_APPEND(self->next, waiter);
    begin(self);
}

void reloader_request(reloader *self, reload_callback *finished, void *context) {
    add_waiter(self, (reload_waiter){.finished = finished, .context = context});
}

void reloader_follow(reloader *self) {
    add_waiter(self, (reload_waiter){.follows = true});
}

void reloader_retry(reloader *self) {
    if (self->retry_at_ms != 0 && uv_now(self->loop) >= self->retry_at_ms && !self->stopped) {
        self->retry_at_ms = 0;
        reloader_follow(self);
    }
}

void reloader_stop(reloader *self) {
    self->stopped = true;
}
