#include "cli/content/commands.h"
#include "content/content.h"
#include "workbench/starter/starter.h"

typedef struct init_settings {
    int game;
    int format;
} init_settings;

static const char *const formats[] = {
    [STARTER_JSON] = "json", [STARTER_CSV] = "csv", [STARTER_XLSX] = "xlsx", NULL};

static int run_init(void *untyped, cli_operands operands) {
    const init_settings *settings = untyped;
    const char *folder = operands.values[0];
    failure why;
    file_set game = *content_games[settings->game];
    if (!starter_write(game, folder, (starter_format)settings->format, &why)) {
        return cli_fail("%s", why.message);
    }

    buffer out = {0};
    buffer_format(&out, "Wrote the %s game's %zu tables. Next: turnstone content check %s\n",
                  content_game_names[settings->game], game.count, folder);
    return cli_print(&out, CLI_SUCCESS);
}

static const cli_option options[] = {
    {"game", CLI_CHOICE, offsetof(init_settings, game), .fallback = "sample",
     .choices = content_game_names,
     .help = "Which game to start from. The sample is a hero battler."},
    {"format", CLI_CHOICE, offsetof(init_settings, format), .fallback = "json", .choices = formats,
     .help = "A file for each table, or one workbook with a sheet for each."},
    {0},
};

const cli_command content_init_command = {
    .name = "init",
    .summary = "Write a whole game's tables into a new folder, to start your own from.",
    .operands = "DIR",
    .options = options,
    .settings_size = sizeof(init_settings),
    .run = run_init,
};
