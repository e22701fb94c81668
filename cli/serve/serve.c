#include "base/log.h"
#include "base/text.h"
#include "battle/battle.h"
#include "cli/commands.h"
#include "clients/pages.h"
#include "server/shell/shell.h"

#define YEAR_MS INT64_C(31536000000)

enum {
    RATE_LIMIT_MAX = 100000,
    BEAT_MS_MAX = 20,
    LEASE_MS_MIN = 200,
    LEASE_MS_MAX = 600000,
    GUESTS_PER_ADDRESS_MAX = 1000000,
};

enum {
    CHOICE_AUTO,
    CHOICE_ON,
    CHOICE_OFF,
};

static const char *const auto_on_off[] = {
    [CHOICE_AUTO] = "auto", [CHOICE_ON] = "on", [CHOICE_OFF] = "off", NULL};

typedef struct serve_settings {
    shell_settings shell;
    int guests;
    int matchmaking;
    int deletion;
    bool offers[FEATURE_COUNT];
    int log_level;
    int log_format;
} serve_settings;

#define SHELL(member) .offset = offsetof(serve_settings, shell.member)
#define OFFERS(feature)                                                                            \
    .kind = CLI_SWITCH, .offset = offsetof(serve_settings, offers[feature]), .argument = "on|off", \
    .fallback = "on"
#define TIMEOUT(member) .kind = CLI_DURATION, SHELL(core.member), .minimum = 1, .maximum = YEAR_MS

// clang-format off
static const cli_option options[] = {
    {.name = "listen", .kind = CLI_TEXT, SHELL(ports.listen), .argument = "HOST:PORT",
     .fallback = "127.0.0.1:7400", .help = "Where TCP clients connect. Port 0 picks a free one."},
    {.name = "web", .kind = CLI_TEXT, SHELL(ports.web), .argument = "HOST:PORT",
     .fallback = "127.0.0.1:7401",
     .help = "Where WebSocket clients connect, at /ws, and the page is served. Or `off`."},
    {.name = "admin", .kind = CLI_TEXT, SHELL(ports.admin), .argument = "HOST:PORT",
     .fallback = "127.0.0.1:7402",
     .help = "Where health, metrics, the API and the operator's page are served. Or `off`. "
             "Off loopback it uses TLS."},
    {.name = "admin-insecure", .kind = CLI_SWITCH, SHELL(ports.admin_insecure),
     .help = "Serve --admin without TLS even off loopback."},
    {.name = "admin-token-file", .kind = CLI_TEXT, SHELL(admin.admin_token_file),
     .argument = "FILE", .help = "Tokens that open the whole API, one a line."},
    {.name = "backend-token-file", .kind = CLI_TEXT, SHELL(admin.backend_token_file),
     .argument = "FILE",
     .help = "Tokens that open the backend's API, one a line: battles, results, all that players "
             "own, ratings and deletion."},
    {.name = "ticket-key-file", .kind = CLI_TEXT, SHELL(ticket_key_file), .argument = "FILE",
     .help = "Keys with which the backend signs login tickets, one a line."},
    {.name = "tls-cert", .kind = CLI_TEXT, SHELL(ports.tls_cert), .argument = "FILE",
     .help = "A PEM certificate chain, which turns on TLS for --listen and --web."},
    {.name = "tls-key", .kind = CLI_TEXT, SHELL(ports.tls_key), .argument = "FILE",
     .help = "Its PEM key."},
    {.name = "origins", .kind = CLI_LIST, SHELL(ports.origins), .argument = "LIST",
     .help = "Other sites whose pages may open a WebSocket: https://a.example,https://b.example. "
             "Or * for any."},
    {.name = "trusted-proxies", .kind = CLI_LIST, SHELL(ports.trusted_proxies), .argument = "LIST",
     .help = "Addresses and ranges whose X-Forwarded-For is believed: 127.0.0.1,10.0.0.0/8."},

    {.name = "data", .kind = CLI_TEXT, SHELL(data), .argument = "DIR",
     .fallback = "turnstone-data", .help = "The folder of the database."},
    {.name = "database", .kind = CLI_TEXT, SHELL(database), .argument = "URL",
     .help = "A PostgreSQL database, in place of SQLite, which makes this a node of a cluster."},
    {.name = "lease", .kind = CLI_DURATION, SHELL(core.lease_ms), .minimum = LEASE_MS_MIN,
     .maximum = LEASE_MS_MAX, .fallback = "5s",
     .help = "How long a node may be silent before another adopts its players."},
    {.name = "advertise-tcp", .kind = CLI_TEXT, SHELL(advertise_tcp), .argument = "HOST:PORT",
     .help = "Where clients reach this node's --listen, if not at the address that it binds."},
    {.name = "advertise-web", .kind = CLI_TEXT, SHELL(advertise_web), .argument = "HOST:PORT",
     .help = "The same for --web."},
    {.name = "content", .kind = CLI_TEXT, SHELL(game.folder), .argument = "DIR",
     .help = "The folder of tables, in place of the sample game."},
    {.name = "content-encoding", .kind = CLI_TEXT, SHELL(game.encoding), .argument = "NAME",
     .help = "The encoding of CSV tables that are not UTF-8, such as gbk or cp932."},
    {.name = "test-rows", .kind = CLI_SWITCH, SHELL(game.test_rows),
     .help = "Also load the rows marked test_only."},
    {.name = "allow-removals", .kind = CLI_SWITCH, SHELL(game.allow_removals),
     .help = "Accept tables that lack a unit, skill or item that players own."},

    {.name = "turn-timeout", TIMEOUT(turn_timeout_ms),
     .fallback = "30s", .help = "The time to answer a prompt."},
    {.name = "playback-per-action", .kind = CLI_DURATION, SHELL(core.playback_per_action_ms),
     .maximum = YEAR_MS, .fallback = "0s",
     .help = "Added to a deadline for each action that clients must animate first."},
    {.name = "reconnect-window", TIMEOUT(reconnect_window_ms), .fallback = "60s",
     .help = "The time until an offline player leaves the party, or loses a match."},
    {.name = "invite-timeout", TIMEOUT(invite_timeout_ms),
     .fallback = "30s", .help = "The life of an invitation."},
    {.name = "login-timeout", TIMEOUT(login_timeout_ms),
     .fallback = "10s", .help = "The time to log in."},
    {.name = "idle-timeout", TIMEOUT(idle_timeout_ms),
     .fallback = "45s", .help = "The silence that counts as a drop."},
    {.name = "party-size", .kind = CLI_INTEGER, SHELL(core.party_size), .minimum = 1,
     .maximum = BATTLE_SEATS_MAX, .fallback = "5", .help = "The most members of a party."},
    {.name = "guests", .kind = CLI_CHOICE, .offset = offsetof(serve_settings, guests),
     .choices = auto_on_off, .fallback = "auto",
     .help = "Whether a name is enough to make an account. `auto` is on unless there is a "
             "--ticket-key-file."},
    {.name = "session-ttl", TIMEOUT(session_ttl_ms), .fallback = "24h",
     .help = "The life of the token that a login by ticket gives."},
    {.name = "client-battles", OFFERS(FEATURE_BATTLES),
     .help = "Whether clients may start battles and challenges, or only the backend."},
    {.name = "matchmaking", .kind = CLI_CHOICE, .offset = offsetof(serve_settings, matchmaking),
     .choices = auto_on_off, .fallback = "auto",
     .help = "Whether clients may join queues. `auto` follows --client-battles."},
    {.name = "chat", OFFERS(FEATURE_CHAT), .help = "Whether clients may chat."},
    {.name = "renaming", OFFERS(FEATURE_RENAMING),
     .help = "Whether clients may change their names, portraits and units' nicknames."},
    {.name = "purchases", OFFERS(FEATURE_PURCHASES),
     .help = "Whether clients may unlock units, upgrade skills and make exchanges."},
    {.name = "deletion", .kind = CLI_CHOICE, .offset = offsetof(serve_settings, deletion),
     .choices = auto_on_off, .fallback = "auto",
     .help = "Whether clients may delete their accounts. `auto` leaves those that tickets open to "
             "the backend."},

    {.name = "rate-limit", .kind = CLI_INTEGER, SHELL(core.rate_limit), .maximum = RATE_LIMIT_MAX,
     .fallback = "20",
     .help = "Requests a second for each connection, with a burst of twice that. 0 turns off "
             "every rate and per-address limit, for load tests."},
    {.name = "max-connections", .kind = CLI_INTEGER, SHELL(ports.connections_max),
     .fallback = "0",
     .help = "The most players' connections. 0 for as many as the limit on open files allows."},
    {.name = "max-connections-per-address", .kind = CLI_INTEGER,
     SHELL(ports.connections_per_address_max), .fallback = "256",
     .help = "The most from one IPv4 address or IPv6 /64. 0 for no limit."},
    {.name = "max-guests-per-address", .kind = CLI_INTEGER, SHELL(core.guests_per_address),
     .maximum = GUESTS_PER_ADDRESS_MAX, .fallback = "600",
     .help = "The most new guests in an hour from one address. 0 for no limit."},

    {.name = "beat", .kind = CLI_DURATION, SHELL(beat_ms), .maximum = BEAT_MS_MAX,
     .fallback = "5ms",
     .help = "The longest that a server with many connections lets requests gather, to wake and "
             "commit less often; ten times that while only pings come. 0 for the least "
             "latency."},
    {.name = "min-free-disk", .kind = CLI_BYTES, SHELL(free_disk_min_bytes), .fallback = "128MiB",
     .help = "With less free space, new accounts and battles are refused."},
    {.name = "replay-retention", .kind = CLI_DURATION, SHELL(core.replay_retention_ms),
     .fallback = "30d", .help = "How long replays are kept. 0 for ever."},
    {.name = "result-retention", .kind = CLI_DURATION, SHELL(core.result_retention_ms),
     .fallback = "30d", .help = "How long results and idempotency keys are kept for the backend. "
                                "0 for ever."},
    {.name = "report-retention", .kind = CLI_DURATION, SHELL(core.report_retention_ms),
     .fallback = "30d",
     .help = "How long players' reports are kept, with the chat in them. 0 for ever."},

    {.name = "log-level", .kind = CLI_CHOICE, .offset = offsetof(serve_settings, log_level),
     .choices = log_level_names, .fallback = "info", .help = "The least that is logged."},
    {.name = "log-format", .kind = CLI_CHOICE, .offset = offsetof(serve_settings, log_format),
     .choices = log_format_names, .fallback = "text", .help = "How the log is written."},
    {0},
};
// clang-format on

// Clients are sent to these as they stand.
static bool check_reachable(const char *flag, const char *advertised, const char *bound,
                            failure *why) {
    const char *address = advertised != NULL ? advertised : bound;
    bool wildcard = strncmp(address, "0.0.0.0:", strlen("0.0.0.0:")) == 0 ||
                    strncmp(address, "[::]:", strlen("[::]:")) == 0 || address[0] == ':';
    if (wildcard || address[0] == '\0' || !text_is_utf8(slice_of(address))) {
        return failure_set(why, "other nodes cannot send clients to \"%s\": give %s HOST:PORT",
                           address, flag);
    }
    return true;
}

static bool check_advertised(const shell_settings *settings, failure *why) {
    return settings->database == NULL ||
           (check_reachable("--advertise-tcp", settings->advertise_tcp, settings->ports.listen,
                            why) &&
            check_reachable("--advertise-web", settings->advertise_web, settings->ports.web, why));
}

static bool is_on(int choice, bool when_auto) {
    return choice == CHOICE_AUTO ? when_auto : choice == CHOICE_ON;
}

static int run(void *parsed, cli_operands operands) {
    (void)operands;
    serve_settings *settings = parsed;
    log_configure((log_level)settings->log_level, (log_format)settings->log_format);

    settings->shell.ports.page = &clients_web_page;
    settings->shell.admin.page = &clients_admin_page;

    core_settings *core = &settings->shell.core;
    core->guests = is_on(settings->guests, settings->shell.ticket_key_file == NULL);
    settings->offers[FEATURE_MATCHMAKING] =
        is_on(settings->matchmaking, settings->offers[FEATURE_BATTLES]);
    settings->offers[FEATURE_DELETION] = is_on(settings->deletion, true);
    core->deletion_for_tickets = is_on(settings->deletion, false);
    for (size_t i = FEATURE_NONE + 1; i < FEATURE_COUNT; i++) {
        core->turned_off[i] = !settings->offers[i];
    }

    failure why = {0};
    if (!ports_check(&settings->shell.ports, &why) || !check_advertised(&settings->shell, &why)) {
        return cli_misuse("%s", why.message);
    }
    return shell_run(&settings->shell, &why) ? CLI_SUCCESS : cli_fail("%s", why.message);
}

const cli_command serve_command = {
    .name = "serve",
    .summary = "Run the server.",
    .details =
        "Each flag is also a variable: --turn-timeout is TURNSTONE_TURN_TIMEOUT. The flag "
        "wins.\nDurations carry a unit: 250ms, 30s, 2m, 24h, 30d.\n\n"
        "Once it has recovered and is listening, it prints a line that starts with `ready`.\n"
        "SIGTERM and SIGINT save every battle and exit 0. SIGHUP reloads the tables, secrets and "
        "certificate.\nSIGUSR1 drains: it refuses new battles, and exits 0 after the last.",
    .options = options,
    .reads_variables = true,
    .settings_size = sizeof(serve_settings),
    .run = run,
};
