// The flags of the commands that connect to a server as players.
#pragma once

#include "cli/options.h"
#include "clients/c/client.h"

// They fill in the client_settings called `member` of a command's settings.
// clang-format off
#define CLIENT_OPTIONS(type, member) \
    {.name = "connect", .kind = CLI_TEXT, .argument = "ADDRESS", .fallback = "127.0.0.1:7400", \
     .offset = offsetof(type, member) + offsetof(client_settings, addresses), \
     .help = "The server: HOST:PORT, or a tls://, ws:// or wss:// address. Separate a cluster's " \
             "nodes with commas."}, \
    {.name = "tls-ca", .kind = CLI_TEXT, .argument = "FILE", \
     .offset = offsetof(type, member) + offsetof(client_settings, authority_file), \
     .help = "Certificates to trust, in place of the system's."}, \
    {.name = "encoding", .kind = CLI_CHOICE, .choices = client_encoding_names, \
     .fallback = "compact", \
     .offset = offsetof(type, member) + offsetof(client_settings, encoding), \
     .help = "How the server is asked to send its messages."}, \
    {.name = "heartbeat", .kind = CLI_DURATION, .fallback = "15s", .minimum = 1, \
     .offset = offsetof(type, member) + offsetof(client_settings, heartbeat_ms), \
     .help = "Silence after which the server is pinged."}
// clang-format on
