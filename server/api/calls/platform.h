// What the API is given from outside: its settings, and what only the shell can measure or do.
#pragma once

#include "base/file_set.h"
#include "server/api/calls/histogram.h"
#include "server/core/core.h"
#include "server/net/http.h"

typedef struct admin admin;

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
    const file_set *page; // The operator's.
} admin_settings;
