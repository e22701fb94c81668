// `turnstone workbench`: serves the designers' page, and answers its questions about a folder of
// tables. docs/workbench.md says what it promises.
#pragma once

#include "content/build.h"
#include "server/net/net.h"

typedef struct site_settings {
    content_source source;
    const char *listen;
    const char *token_file; // Without one, a token is made up unless it listens on loopback.
    const file_set *page;

    // Hears the address to open, once the tables have been read.
    void (*ready)(const char *link);
} site_settings;

// Serves until SIGINT or SIGTERM. Fails only if it cannot start.
MUST_USE bool site_run(const site_settings *settings, failure *why);
