#include "cli/content/commands.h"
#include "content/content.h"
#include "workbench/starter/starter.h"

typedef struct init_settings {
    int format;
} init_settings;

static const char *const formats[] = {
    [STARTER_JSON] = "json", [STARTER_CSV] = "csv", [STARTER_XLSX] = "xlsx", NULL};

static int run_init(void *untyped, cli_operands operands) {
    const init_settings *settings = untyped;
    const char *folder = operands.values[0];
    failure why;
    if (!starter_write(folder, (starter_format)settings->format, &why)) {
        return cli_fail("%s", why.message);
    }

    buffer out = {0};
    buffer_format(&out, "Wrote the sample game's %zu tables. Next: turnstone content check %s\n",
                  content_sample.count, folder);
    return cli_print(&out, CLI_SUCCESS);
}

static const cli_option options[] = {
    {"format", CLI_CHOICE, offsetof(init_settings, format), .fallback = "json", .choices = formats,
     .help = "A file for each table, or one workbook with a sheet for each."},
    {0},
};

const cli_command content_init_command = {
    .name = "init",
    .summary = "Write the sample game's tables into a new folder, to start a game from.",
    .operands = "DIR",
    .options = options,
    .settings_size = sizeof(init_settings),
    .run = run_init,
};
