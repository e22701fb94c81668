// What the --admin port answers: health, metrics, the operator's page, and the API under /v1/.
// This header is all that the shell needs. Routes are declared in routes.c.
#pragma once

#include "server/api/calls/platform.h"

// Returns NULL if a file of tokens cannot be read.
admin *admin_new(struct core *core, const admin_platform *platform, const admin_settings *settings,
                 failure *why);

// Once no batch will commit any more. Requests that still wait are not answered.
void admin_free(admin *self);

// Reads the tokens again. If either file fails, the old tokens of both stay.
MUST_USE bool admin_reload_tokens(admin *self, failure *why);

// Its context is the admin. It is an input to the core, which must have recovered.
net_handler admin_handle;
