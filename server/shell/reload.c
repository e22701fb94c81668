#include "server/shell/reload.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/log.h"
#include "base/memory.h"
#include "battle/compiler/compiler.h"

typedef struct reload_waiter {
    struct reload_waiter *next;
    reload_callback *finished;
    void *context;
} reload_waiter;

static void begin(reloader *self);

static void discard_pack(reloader *self) {
    if (self->pack != NULL) {
        compiler_pack_free(self->pack);
        self->pack = NULL;
    }
}

// On a connection of its own, so that reading every roster holds up no commit.
static bool fits_players(reloader *self) {
    failure why;
    storage *store =
        storage_open((storage_options){.folder = self->data, .access = STORAGE_INSPECT}, &why);
    if (store == NULL) {
        buffer_format(&self->report, "%s\n", why.message);
        return false;
    }

    bool fits = game_fits_players(self->source, self->pack, store, &self->report);
    storage_close(store);
    return fits;
}

static void load(uv_work_t *work) {
    reloader *self = CONTAINER_OF(work, reloader, work);
    self->pack = game_compile(self->source, &self->report);
    if (self->pack != NULL && !fits_players(self)) {
        discard_pack(self);
    }
}

static void log_refusal(const char *report) {
    while (*report != '\0') {
        int length = (int)strcspn(report, "\n");
        log_error("%.*s", length, report);
        report += length + (report[length] == '\n' ? 1 : 0);
    }
    log_error("reload refused; the tables stay as they were");
}

static void on_loaded(uv_work_t *work, int status) {
    (void)status;
    reloader *self = CONTAINER_OF(work, reloader, work);
    if (self->stopped) {
        discard_pack(self);
        buffer_append_text(&self->report, "the server is stopping\n");
    }

    const char *hash = self->pack != NULL ? battle_pack_hash(self->pack) : NULL;
    if (hash != NULL) {
        core_set_pack(self->core, self->pack);
        self->pack = NULL;
        log_info("reloaded the tables: content %s", hash);
    } else {
        log_refusal(buffer_text(&self->report));
    }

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
    waiter->finished = finished;
    waiter->context = context;
    LL_APPEND(self->next, waiter);
    begin(self);
}

void reloader_stop(reloader *self) {
    self->stopped = true;
}
