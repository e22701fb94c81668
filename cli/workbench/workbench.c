// `turnstone workbench`
#include "cli/commands.h"
#include "cli/content_options.h"
#include "clients/pages.h"
#include "server/workbench/site.h"

static void print_link(const char *link) {
    buffer line = {0};
    buffer_format(&line, "ready %s\n", link);
    cli_print(&line, CLI_SUCCESS);
}

static int run_workbench(void *untyped, cli_operands operands) {
    site_settings *settings = untyped;
    settings->source.path = operands.values[0];
    settings->page = &clients_workbench_page;
    settings->ready = print_link;

    failure why;
    if (!net_check_address(settings->listen, &why)) {
        return cli_misuse("--listen: %s", why.message);
    }
    return site_run(settings, &why) ? CLI_SUCCESS : cli_fail("%s", why.message);
}

static const cli_option options[] = {
    {"listen", CLI_TEXT, offsetof(site_settings, listen), "HOST:PORT", .fallback = "127.0.0.1:7403",
     .help = "Where to serve the page. Anywhere but on loopback, it needs a token."},
    {"token-file", CLI_TEXT, offsetof(site_settings, token_file), "FILE",
     .help = "Tokens that open it, one a line. Without it, one is made up where one is needed."},
    GAME_OPTIONS(site_settings),
    {0},
};

const cli_command workbench_command = {
    .name = "workbench",
    .summary = "Serve designers a page that checks, explains, plays and charts the tables.",
    .details =
        "It prints `ready` and the address to open, and follows every save in DIR. It writes\n"
        "nothing but the scenarios that you save, in DIR/scenarios.\n"
        "\n"
        "  turnstone content init my-game --format xlsx\n"
        "  turnstone workbench my-game",
    .operands = "DIR",
    .options = options,
    .settings_size = sizeof(site_settings),
    .run = run_workbench,
};
