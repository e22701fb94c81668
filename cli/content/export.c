#include "base/json_write.h"
#include "cli/content/commands.h"
#include "content/build.h"
#include "protocol/json/catalog.h"

typedef struct export_settings {
    content_source source;
    const char *language;
    bool json;
} export_settings;

static int run_export(void *untyped, cli_operands operands) {
    export_settings *settings = untyped;
    settings->source.path = operands.count > 0 ? operands.values[0] : NULL;
    language_tag language = {0};
    failure why;
    if (settings->language != NULL && !language_read(settings->language, &language, &why)) {
        return cli_misuse("--language: %s", why.message);
    }

    buffer out = {0};
    battle_pack *pack = content_build_or_report(settings->source, NULL, &out);
    if (pack == NULL) {
        return cli_report(&out);
    }

    json_object(&out, NULL);
    catalog_write(&out, pack, &language);
    json_object_end(&out);
    buffer_append_byte(&out, '\n');

    compiler_pack_free(pack);
    return cli_print(&out, CLI_SUCCESS);
}

static const cli_option options[] = {
    GAME_OPTIONS(export_settings),
    {"language", CLI_TEXT, offsetof(export_settings, language), "TAG",
     .help = "Give names and descriptions in this language, such as zh, where the tables have it."},
    {"json", CLI_SWITCH, offsetof(export_settings, json),
     .help = "Accepted as in other reports; the output is always JSON."},
    {0},
};

const cli_command content_export_command = {
    .name = "export",
    .summary = "Print the part of the tables that a client may see, as JSON.",
    .details = "Names, descriptions, cues and prices; no formulas, AI or drops. It is what the\n"
               "request catalog_get answers. Without DIR, it is the sample game's.",
    .operands = "[DIR]",
    .options = options,
    .settings_size = sizeof(export_settings),
    .run = run_export,
};
