#include "server/shell/shell.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "battle/compiler/compiler.h"
#include "server/shell/bridge.h"
#include "server/shell/disk.h"
#include "server/shell/pump.h"
#include "server/shell/quarantine.h"
#include "server/shell/reload.h"

static const int handled_signals[] = {SIGTERM, SIGINT, SIGHUP};

typedef struct shell {
    const shell_settings *settings;
    uv_loop_t loop;
    storage *store;
    net *hub;
    struct core *core;
    char *quarantined;
    char tcp_address[NET_ADDRESS_SIZE];

    pump motor;
    disk_watch disk;
    reloader reloads;
    uv_signal_t signals[COUNT_OF(handled_signals)];
    bool stopping;
} shell;

static bool listen_for_players(shell *self, failure *why) {
    const shell_settings *settings = self->settings;
    bool limited = settings->core.rate_limit > 0;
    net_settings transport = {
        .callbacks = bridge_callbacks,
        .context = &self->core,
        .connections_max = settings->connections_max,
        .connections_per_address_max = limited ? settings->connections_per_address_max : 0,
    };

    self->hub = net_new(&self->loop, &transport, why);
    return self->hub != NULL &&
           net_listen_tcp(self->hub, settings->listen, NULL, self->tcp_address, why);
}

// Nobody is served yet, so recovery's batches run right here.
static bool recover(shell *self, battle_pack *pack, failure *why) {
    core_settings settings = self->settings->core;
    self->quarantined = quarantine_read(self->settings->data);
    settings.quarantined = self->quarantined;
    self->core = core_new(&bridge_host, &settings, pack);
    quarantine_watch(self->settings->data, self->core);

    for (storage_batch *batch = NULL; (batch = core_take_batch(self->core)) != NULL;) {
        if (!storage_run(self->store, batch, why)) {
            storage_batch_free(batch);
            return failure_set(why,
                               "cannot recover from the database in %s: %s; try `turnstone doctor`",
                               self->settings->data, why->message);
        }
        core_batch_committed(self->core, batch);
    }
    quarantine_clear();
    return true;
}

static void on_drained(pump *motor) {
    shell *self = CONTAINER_OF(motor, shell, motor);
    net_stop(self->hub);
    disk_watch_stop(&self->disk);
}

static void begin_stopping(shell *self) {
    if (!self->stopping) {
        log_info("saving and stopping");
        self->stopping = true;
        reloader_stop(&self->reloads);
        core_stop(self->core);
        pump_drain(&self->motor, on_drained);
    }
}

static void on_signal(uv_signal_t *handle, int signal_number) {
    shell *self = handle->data;
    if (signal_number == SIGHUP) {
        reloader_request(&self->reloads, NULL, NULL);
    } else {
        begin_stopping(self);
    }
}

// The handles do not keep the loop alive, so a second signal while it winds down is harmless.
static void watch_signals(shell *self) {
    // A write past the limit on a file's size then fails, like any other, instead of killing us.
    (void)signal(SIGXFSZ, SIG_IGN);

    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
        self->signals[i].data = self;
        uv_signal_init(&self->loop, &self->signals[i]);
        uv_signal_start(&self->signals[i], on_signal, handled_signals[i]);
        uv_unref((uv_handle_t *)&self->signals[i]);
    }
}

static void unwatch_signals(shell *self) {
    sigset_t handled;
    sigemptyset(&handled);
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
        sigaddset(&handled, handled_signals[i]);
    }
    sigprocmask(SIG_BLOCK, &handled, NULL);

    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
        uv_close((uv_handle_t *)&self->signals[i], NULL);
    }
}

static battle_pack *load_first_pack(shell *self, failure *why) {
    const game_source *source = &self->settings->game;
    buffer report = {0};
    battle_pack *pack = game_compile(source, &report);
    bool usable = pack != NULL || failure_set(why, "cannot serve these tables");

    if (usable) {
        self->store = storage_open((storage_options){.folder = self->settings->data}, why);
        usable = self->store != NULL &&
                 (game_fits_players(source, pack, self->store, &report) ||
                  failure_set(why,
                              "these tables lack what the players in %s own; put it back, or "
                              "choose another --data, or pass --allow-removals",
                              self->settings->data));
    }

    (void)fputs(buffer_text(&report), stderr);
    buffer_free(&report);
    if (!usable && pack != NULL) {
        compiler_pack_free(pack);
    }
    return usable ? pack : NULL;
}

static bool start(shell *self, failure *why) {
    battle_pack *pack = load_first_pack(self, why);
    if (pack == NULL) {
        return false;
    }
    if (!listen_for_players(self, why)) {
        compiler_pack_free(pack);
        return false;
    }

    log_info("turnstone " TURNSTONE_VERSION ", content %s, data in %s", battle_pack_hash(pack),
             self->settings->data);
    return recover(self, pack, why);
}

static void serve(shell *self) {
    self->disk = (disk_watch){
        .core = self->core,
        .folder = self->settings->data,
        .free_min_bytes = self->settings->free_disk_min_bytes,
    };
    self->reloads = (reloader){
        .loop = &self->loop,
        .core = self->core,
        .source = &self->settings->game,
        .data = self->settings->data,
    };
    disk_watch_start(&self->disk, &self->loop);
    pump_start(&self->motor, &self->loop, self->core, self->store);

    printf("ready tcp=%s\n", self->tcp_address);
    (void)fflush(stdout);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    log_info("stopped");
}

static void release(shell *self) {
    unwatch_signals(self);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    if (self->hub != NULL) {
        net_free(self->hub);
    }
    uv_loop_close(&self->loop);

    if (self->core != NULL) {
        quarantine_unwatch();
        core_free(self->core);
    }
    storage_close(self->store);
    free(self->quarantined);
}

bool shell_run(const shell_settings *settings, failure *why) {
    shell self = {.settings = settings};
    int status = uv_loop_init(&self.loop);
    if (status != 0) {
        return failure_set(why, "cannot start the event loop: %s", uv_strerror(status));
    }
    watch_signals(&self);

    bool started = start(&self, why);
    if (started) {
        serve(&self);
    } else if (self.hub != NULL) {
        net_stop(self.hub);
    }
    release(&self);
    return started;
}
