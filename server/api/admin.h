// What the --admin port answers: health, metrics, the operator's page, and the API under /v1/.
// This header is all that the shell needs. Routes are declared in routes.c.
#pragma once

#include "server/api/histogram.h"
#include "server/core/core.h"
#include "server/net/http.h"

typedef struct admin admin;

// What only the shell can measure.
typedef struct admin_readings {
    net_statistics net;
    size_t unsent_bytes;
    histogram turn_latency;
    histogram commit_time;
    histogram loop_lag;
    int64_t storage_wait_us; // The age of the commit that is out, or 0.
    bool storage_away;
    int64_t disk_free_bytes;
    int64_t started_unix_ms;
    int64_t certificate_expiry_unix_s; // 0 without TLS.
    bool reload_failed;                // The latest.
} admin_readings;

// `report` has the new tables' warnings if all was reloaded, and otherwise the problems, one a
// line.
typedef void admin_reload_callback(void *asker, bool reloaded, const char *report);

typedef struct admin_platform {
    void *context;
    void (*read)(void *context, admin_readings *readings);

    // Does what SIGHUP does, and calls back later.
    void (*reload)(void *context, admin_reload_callback *finished, void *asker);
    void (*set_draining)(void *context, bool draining);
} admin_platform;

typedef struct admin_settings {
    const char *admin_token_file; // Either may be NULL. They must outlive the admin.
    const char *backend_token_file;
} admin_settings;

// Returns NULL if a file of tokens cannot be read.
admin *admin_new(struct core *core, const admin_platform *platform, const admin_settings *settings,
                 failure *why);

// Once no batch will commit any more. Requests that still wait are not answered.
void admin_free(admin *self);

// Reads the tokens again. If either file fails, the old tokens of both stay.
MUST_USE bool admin_reload_tokens(admin *self, failure *why);

// Its context is the admin. It is an input to the core, which must have recovered.
net_handler admin_handle;
