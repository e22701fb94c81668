#include "base/json_write.h"
#include "cli/content/commands.h"
#include "content/build.h"

typedef struct check_settings {
    content_source source;
    bool strict;
    bool json;
} check_settings;

static void write_json(const table_problems *problems, const char *hash, buffer *out) {
    json_object(out, NULL);
    json_boolean(out, "ok", hash != NULL);
    json_optional(out, "content", hash);
    json_integer(out, "errors", (int64_t)problems->errors);
    json_integer(out, "warnings", (int64_t)problems->warnings);
    table_problems_write_json(problems, out, "problems");
    json_object_end(out);
    buffer_append_byte(out, '\n');
}

static void write_text(const table_problems *problems, const char *hash, buffer *out) {
    table_problems_write_text(problems, out);
    if (problems->count > 0) {
        buffer_format(out, "%zu error%s, %zu warning%s\n", problems->errors,
                      problems->errors == 1 ? "" : "s", problems->warnings,
                      problems->warnings == 1 ? "" : "s");
    }
    if (hash != NULL) {
        buffer_format(out, "content %s\n", hash);
    }
}

static int run_check(void *untyped, cli_operands operands) {
    check_settings *settings = untyped;
    settings->source.path = operands.values[0];

    table_problems problems = {0};
    battle_pack *pack = content_build(settings->source, NULL, &problems);
    bool passed = pack != NULL && !(settings->strict && problems.warnings > 0);

    buffer out = {0};
    (settings->json ? write_json : write_text)(&problems, passed ? battle_pack_hash(pack) : NULL,
                                               &out);
    compiler_pack_free(pack);
    table_problems_free(&problems);
    return cli_print(&out, passed ? CLI_SUCCESS : CLI_FAILURE);
}

static const cli_option options[] = {
    GAME_OPTIONS(check_settings),
    {"strict", CLI_SWITCH, offsetof(check_settings, strict), .help = "Fail on warnings too."},
    {"json", CLI_SWITCH, offsetof(check_settings, json), .help = "Report as JSON."},
    {0},
};

const cli_command content_check_command = {
    .name = "check",
    .summary = "List every problem in the tables, by file, sheet, row and column.",
    .details = "If they pass, the last line is `content HASH`. The hash follows what the tables\n"
               "mean, not their file format or order.",
    .operands = "DIR",
    .options = options,
    .settings_size = sizeof(check_settings),
    .run = run_check,
};
