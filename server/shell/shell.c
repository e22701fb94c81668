#include "server/shell/shell.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

#include "base/log.h"
#include "server/api/calls/secrets.h"
#include "server/assembly/server.h"
#include "server/battles/battles.h"
#include "server/cluster/cluster.h"
#include "server/cluster/cutoff.h"
#include "server/players/accounts/accounts.h"
#include "server/shell/bridge.h"
#include "server/shell/control.h"
#include "server/shell/disk.h"
#include "server/shell/first_tables.h"
#include "server/shell/pulse.h"
#include "server/shell/pump.h"
#include "server/shell/quarantine.h"
#include "server/shell/reload.h"
#include "server/shell/service.h"

static const int handled_signals[] = {SIGTERM, SIGINT, SIGHUP, SIGUSR1};

typedef struct shell {
    const shell_settings *settings;
    uv_loop_t loop;
    storage *store;
    ports listeners;
    struct core *core;
    char *quarantined;
    admin *api;
    int64_t started_unix_ms;

    pump core_pump;
    pulse heartbeat;
    disk_watch disk;
    reloader reloads;
    control controls;
    uv_signal_t signals[COUNT_OF(handled_signals)];
    bool stopping;
    bool reload_failed;
    bool follow_failed; // It is serving other tables than the cluster does.
} shell;

typedef struct reload_request {
    shell *owner;
    admin_reload_callback *finished; // Or NULL.
    void *asker;
    buffer problems;
} reload_request;

static void tell_service_ready(const shell *self) {
    if (!self->stopping) {
        service_tell_ready(core_is_draining(self->core) ? "Draining" : "Serving");
    }
}

static void on_tables_reloaded(void *context, const char *hash, const char *report) {
    reload_request *request = context;
    shell *self = request->owner;
    if (hash == NULL) {
        buffer_format(&request->problems, "The tables stay as they were: %s", report);
    }

    self->reload_failed = request->problems.length > 0;
    self->follow_failed = self->follow_failed && hash == NULL;
    tell_service_ready(self);
    if (request->finished != NULL) {
        request->finished(request->asker, !self->reload_failed,
                          self->reload_failed ? buffer_text(&request->problems) : report);
    }
    buffer_free(&request->problems);
    free(request);
}

static void note_reload(reload_request *request, const char *what, bool done, const failure *why) {
    if (done) {
        log_info("reloaded the %s", what);
    } else {
        log_error("keeping the old %s: %s", what, why->message);
        buffer_format(&request->problems, "Keeping the old %s: %s\n", what, why->message);
    }
}

static void warn_of_credentials(const shell_settings *settings) {
    const char *paths[] = {settings->admin.admin_token_file, settings->admin.backend_token_file,
                           settings->ticket_key_file, settings->ports.tls_cert,
                           settings->ports.tls_key};

    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (service_is_credential(paths[i])) {
            log_warn("%s is systemd's copy, which only a restart renews", paths[i]);
        }
    }
}

static bool load_ticket_keys(const shell *self, failure *why) {
    secrets file;
    if (!secrets_read(self->settings->ticket_key_file, &file, why)) {
        return false;
    }

    const char **keys = memory_new(file.count + 1, sizeof *keys);
    for (size_t i = 0; i < file.count; i++) {
        keys[i] = file.entries[i].text;
    }
    accounts_set_ticket_keys(self->core, keys, file.count);
    free(keys);
    secrets_free(&file);
    return true;
}

// Each part stands alone, so that a mistake in a table cannot keep a leaked token alive.
static void reload(void *context, admin_reload_callback *finished, void *asker) {
    shell *self = context;
    reload_request *request = memory_new(1, sizeof *request);
    *request = (reload_request){.owner = self, .finished = finished, .asker = asker};
    service_tell_reloading();
    warn_of_credentials(self->settings);

    failure why;
    const admin_settings *tokens = &self->settings->admin;
    if (tokens->admin_token_file != NULL || tokens->backend_token_file != NULL) {
        note_reload(request, "tokens", admin_reload_tokens(self->api, &why), &why);
    }
    if (self->settings->ticket_key_file != NULL) {
        note_reload(request, "ticket keys", load_ticket_keys(self, &why), &why);
    }
    if (self->listeners.tls != NULL) {
        note_reload(request, "certificate", net_tls_reload(self->listeners.tls, &why), &why);
    }
    reloader_request(&self->reloads, on_tables_reloaded, request);
}

static void set_draining(void *context, bool draining) {
    shell *self = context;

    if (draining != core_is_draining(self->core)) {
        log_info("%s", draining ? "draining: refusing new battles, and stopping after the last"
                                : "no longer draining");
        core_set_draining(self->core, draining);
        tell_service_ready(self);
    }
}

static void take_readings(void *context, admin_readings *readings) {
    const shell *self = context;
    const net_tls *tls = self->listeners.tls;
    int64_t submitted_us = self->core_pump.submitted_us;

    *readings = (admin_readings){
        .net = net_get_statistics(self->listeners.hub),
        .unsent_bytes = net_all_unsent_bytes(self->listeners.hub),
        .turn_latency = self->core_pump.turn_latency,
        .commit_time = self->core_pump.commit_time,
        .loop_lag = self->heartbeat.lag,
        .storage_wait_us = submitted_us != 0 ? histogram_now_us() - submitted_us : 0,
        .storage_away = storage_is_away(self->store),
        .disk_free_bytes = self->disk.free_bytes,
        .started_unix_ms = self->started_unix_ms,
        .certificate_expiry_unix_s = tls != NULL ? net_tls_expiry_unix_s(tls) : 0,
        .reload_failed = self->reload_failed || self->follow_failed,
    };
}

static storage_options storage_of(const shell_settings *settings, storage_access access) {
    return (storage_options){.folder = settings->data,
                             .access = access,
                             .url = settings->database,
                             .lease_ms = settings->core.lease_ms};
}

static const char *storage_name(const shell_settings *settings) {
    return settings->database != NULL ? "PostgreSQL" : settings->data;
}

static bool open_ports(shell *self, failure *why) {
    admin_platform platform = {self, take_readings, reload, set_draining};
    self->controls.platform = platform;
    self->api = admin_new(self->core, &platform, &self->settings->admin, why);

    ports_settings settings = self->settings->ports;
    if (self->settings->core.rate_limit == 0) {
        settings.connections_per_address_max = 0;
    }
    net_settings transport = {.callbacks = bridge_callbacks, .context = &self->core_pump};
    return self->api != NULL &&
           ports_open(&self->listeners, &self->loop, &settings, transport, self->api, why);
}

static void on_tables_followed(void *context, const char *hash, const char *report) {
    (void)report;
    shell *self = context;
    self->follow_failed = hash == NULL;
}

static void follow_tables(void *context) {
    shell *self = context;
    reloader_follow(&self->reloads, on_tables_followed, self);
}

static void make_core(shell *self, const first_tables *tables) {
    core_settings settings = self->settings->core;
    self->quarantined = quarantine_read(self->settings->data);
    settings.quarantined = self->quarantined;
    settings.node = storage_node(self->store);
    settings.pack_is_stored = tables->stored;

    core_platform platform = bridge_platform;
    platform.context = self;
    platform.follow_tables = follow_tables;
    self->core = server_new(&platform, &settings, tables->pack);
    quarantine_watch(self->settings->data, self->core);
}

// Nobody is served yet, so recovery's batches run right here.
static bool recover(shell *self, failure *why) {
    for (storage_batch *batch = NULL; (batch = core_take_batch(self->core)) != NULL;) {
        if (!storage_run(self->store, batch, why)) {
            storage_batch_free(batch);
            return failure_set(why,
                               "cannot recover from the database in %s: %s; try `turnstone doctor`",
                               storage_name(self->settings), why->message);
        }
        core_batch_committed(self->core, batch);
    }
    quarantine_clear();
    return true;
}

static void on_drained(pump *core_pump) {
    shell *self = CONTAINER_OF(core_pump, shell, core_pump);
    net_stop(self->listeners.hub);
    pulse_stop(&self->heartbeat);
    disk_watch_stop(&self->disk);
}

static void begin_stopping(shell *self) {
    if (!self->stopping) {
        log_info("saving and stopping");
        self->stopping = true;
        service_tell_stopping();
        control_stop(&self->controls);
        reloader_stop(&self->reloads);
        storage_lose_patience(self->store);
        core_stop(self->core);
        pump_drain(&self->core_pump, on_drained);
    }
}

static void on_heartbeat(pulse *heartbeat) {
    shell *self = CONTAINER_OF(heartbeat, shell, heartbeat);
    int64_t silence_ms = storage_silence_ms(self->store);
    if (silence_ms > 0 && silence_ms >= self->settings->core.lease_ms) {
        cutoff_send_everyone_on(self->core);
    }
    if (core_is_draining(self->core) && battles_count(self->core) == 0) {
        begin_stopping(self);
    }
}

static void on_signal(uv_signal_t *handle, int signal_number) {
    shell *self = handle->data;
    if (self->stopping) {
        return;
    }

    if (signal_number == SIGHUP) {
        reload(self, NULL, NULL);
    } else if (signal_number == SIGUSR1) {
        set_draining(self, true);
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

static void advertise(const shell *self) {
    const shell_settings *settings = self->settings;
    const char *tcp =
        settings->advertise_tcp != NULL ? settings->advertise_tcp : self->listeners.tcp;
    const char *web =
        settings->advertise_web != NULL ? settings->advertise_web : self->listeners.web;

    cluster_advertise(self->core, tcp, web);
    log_info("joining the cluster as node %" PRId64 ", at %s", storage_node(self->store), tcp);
}

static bool start(shell *self, failure *why) {
    first_tables tables;
    bool chosen = first_tables_choose(&self->settings->game,
                                      storage_of(self->settings, STORAGE_SERVE), &tables, why);
    self->store = tables.store;
    if (!chosen) {
        return false;
    }

    self->reload_failed = tables.folder_refused;
    make_core(self, &tables);
    self->reloads = (reloader){
        .loop = &self->loop,
        .core = self->core,
        .source = &self->settings->game,
        .database = storage_of(self->settings, STORAGE_INSPECT),
    };
    if (!load_ticket_keys(self, why) || !open_ports(self, why)) {
        return false;
    }

    log_info("turnstone " TURNSTONE_VERSION ", content %s, data in %s",
             battle_pack_hash(tables.pack), storage_name(self->settings));
    if (storage_node(self->store) != 0) {
        advertise(self);
    }
    return recover(self, why);
}

static void serve(shell *self) {
    self->disk = (disk_watch){
        .core = self->core,
        .folder = self->settings->data,
        .free_min_bytes =
            self->settings->database == NULL ? self->settings->free_disk_min_bytes : 0,
    };
    disk_watch_start(&self->disk, &self->loop);
    pump_start(&self->core_pump, &self->loop, self->core, self->store, self->settings->beat_ms);
    control_start(&self->controls, &self->loop);
    pulse_start(&self->heartbeat, &self->loop, on_heartbeat);

    ports_announce(&self->listeners);
    tell_service_ready(self);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    log_info("stopped");
}

static void release(shell *self) {
    unwatch_signals(self);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    ports_free(&self->listeners);
    admin_free(self->api);
    uv_loop_close(&self->loop);

    if (self->core != NULL) {
        quarantine_unwatch();
        core_free(self->core);
    }
    storage_close(self->store);
    free(self->quarantined);
}

bool shell_run(const shell_settings *settings, failure *why) {
    shell self = {.settings = settings, .started_unix_ms = bridge_platform.unix_ms(NULL)};
    int error = uv_loop_init(&self.loop);
    if (error != 0) {
        return failure_set(why, "cannot start the event loop: %s", uv_strerror(error));
    }
    watch_signals(&self);

    bool started = start(&self, why);
    if (started) {
        serve(&self);
    } else if (self.listeners.hub != NULL) {
        net_stop(self.listeners.hub);
    }
    release(&self);
    return started;
}
