#include "server/shell/service.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#ifdef TURNSTONE_HAS_SYSTEMD
#include <systemd/sd-daemon.h>

static void tell(const char *state) {
    sd_notify(0, state);
}

int64_t service_watchdog_ms(void) {
    uint64_t period_us = 0;
    return sd_watchdog_enabled(0, &period_us) > 0 ? (int64_t)(period_us / 1000) : 0;
}
#else
static void tell(const char *state) {
    (void)state;
}

int64_t service_watchdog_ms(void) {
    return 0;
}
#endif

void service_tell_ready(const char *summary) {
    char *state = memory_format("READY=1\nSTATUS=%s", summary);
    tell(state);
    free(state);
}

void service_tell_reloading(void) {
    char *state = memory_format("RELOADING=1\nMONOTONIC_USEC=%" PRIu64, uv_hrtime() / 1000);
    tell(state);
    free(state);
}

void service_tell_stopping(void) {
    tell("STOPPING=1\nSTATUS=Saving and stopping");
}

void service_tell_alive(void) {
    tell("WATCHDOG=1");
}

bool service_is_credential(const char *path) {
    const char *folder = getenv("CREDENTIALS_DIRECTORY");
    return folder != NULL && path != NULL && strncmp(path, folder, strlen(folder)) == 0;
}
