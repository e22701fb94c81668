// What the process tells systemd. Without libsystemd, or outside a unit, these do nothing.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// `summary` is what `systemctl status` shows.
void service_tell_ready(const char *summary);
void service_tell_reloading(void);
void service_tell_stopping(void);
void service_tell_alive(void);

// Whether the file is one of the copies that systemd makes at the start, and never renews.
bool service_is_credential(const char *path);

// How soon the watchdog must hear service_tell_alive again; 0 if there is none.
int64_t service_watchdog_ms(void);
