// How a subcommand names a server's database.
#pragma once

#include "cli/options.h"
#include "server/inspect/inspect.h"

typedef struct database_settings {
    const char *data;
    const char *url;
} database_settings;

// The flags that fill in the database_settings called `member` of a command's settings.
// clang-format off
#define DATABASE_OPTIONS(type, member) \
    {.name = "data", .kind = CLI_TEXT, .argument = "PATH", \
     .offset = offsetof(type, member) + offsetof(database_settings, data), \
     .help = "The server's data folder, or a backup. By default $TURNSTONE_DATA, or else " \
             "turnstone-data."}, \
    {.name = "database", .kind = CLI_TEXT, .argument = "URL", \
     .offset = offsetof(type, member) + offsetof(database_settings, url), \
     .help = "A cluster's PostgreSQL database. Without either flag, $TURNSTONE_DATABASE."}
// clang-format on

// Where the flags, or else the variables, say that it is.
storage_options database_options(const database_settings *settings, storage_access access);

// Opens it for reading only. Returns NULL on failure.
storage *database_open(const database_settings *settings, failure *why);
