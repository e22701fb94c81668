// What the process tells systemd. Without libsystemd, or outside a unit, these do nothing.
#pragma once

#include <stdint.h>

// `status` is what `systemctl status` shows.
void service_tell_ready(const char *status);
void service_tell_reloading(void);
void service_tell_stopping(void);
void service_tell_alive(void);

// How soon the watchdog must hear service_tell_alive again; 0 if there is none.
int64_t service_watchdog_ms(void);
