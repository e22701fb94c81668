// A way to ask for a reload and hear how it went, which a signal cannot tell. It is an abstract
// Unix socket named after the process, open to those who could send SIGHUP: root and the same user.
#pragma once

#include <uv.h>

#include "server/api/calls/platform.h"

typedef struct control {
    admin_platform platform; // Set this before starting.
    uv_poll_t poll;
    int socket; // -1 unless it is listening.
} control;

// A failure is only logged, since signals still work.
void control_start(control *self, uv_loop_t *loop);
void control_stop(control *self);

// The other end. Blocks until that server has reloaded, and appends its tables' warnings, one a
// line. Fails, and appends the problems instead, if it cannot be reached or refuses anything.
MUST_USE bool control_ask_for_reload(pid_t server, buffer *report);
