// `turnstone battlefield`: opens a scenario or a stored battle, and reads commands about it.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/content_options.h"
#include "cli/database/database.h"
#include "server/inspect/as_scenario.h"
#include "workbench/stepping/session.h"

typedef struct battlefield_settings {
    scenario_content content;
    const char *only;
    const char *mode;
    database_settings database;
} battlefield_settings;

static bool flush(session *self) {
    bool written = fputs(buffer_text(&self->out.bytes), stdout) >= 0 && fflush(stdout) == 0;
    self->out.bytes.length = 0;
    self->out.column = 0;
    return written;
}

// Commands that come from a file are echoed, and one that fails makes the exit status 1.
static int converse(session *self) {
    bool typed = isatty(STDIN_FILENO) == 1;
    int exit_code = CLI_SUCCESS;
    char *line = NULL;
    size_t capacity = 0;

    while (!self->done) {
        styled_write(&self->out, STYLE_FAINT, "%s", typed ? "> " : "");
        if (!flush(self) || getline(&line, &capacity, stdin) < 0) {
            break;
        }
        if (!typed) {
            line[strcspn(line, "\r\n")] = '\0';
            styled_line(&self->out, STYLE_FAINT, "> %s", line);
        }

        failure why;
        bool good = session_command(self, line, &why);
        if (flush(self) && !good) {
            int failed = cli_fail("%s", why.message);
            exit_code = typed ? exit_code : failed;
        }
    }
    free(line);
    return exit_code;
}

static int explore(const scenario *source, const battlefield_settings *settings) {
    session *self = memory_new(1, sizeof *self);
    self->content = settings->content;
    self->out.colour = cli_wants_colour();
    self->tape = tape_make(source, settings->content);

    int exit_code = CLI_FAILURE;
    if (self->tape->result_count >= 2) {
        session_seek(self, 0, 0);
        styled_line(&self->out, STYLE_STRONG, "%s (%s)", source->name,
                    json_string_or(self->state, "mode", ""));
        show_units(self);
        show_place(self);
        styled_line(&self->out, STYLE_FAINT, "Type help for the commands.");
        exit_code = converse(self);
    } else if (self->tape->run.failures != NULL) {
        show_failures(self, self->tape->run.failures);
        flush(self);
    } else {
        cli_fail("the scenario only expects its tables to be refused, so it has no battle");
    }

    session_free(self);
    free(self);
    return exit_code;
}

static int open_scenario(const char *path, const battlefield_settings *settings) {
    scenario_file file;
    failure why;
    bool read = scenario_file_read(&file, path, &why);

    const scenario *found = NULL;
    for (size_t i = 0; read && i < file.count && found == NULL; i++) {
        const scenario *entry = &file.scenarios[i];
        if ((settings->only == NULL || strcasestr(entry->name, settings->only) != NULL) &&
            (settings->mode == NULL ||
             (entry->mode != NULL && text_equal(entry->mode, settings->mode)))) {
            found = entry;
        }
    }

    int exit_code = found != NULL ? explore(found, settings)
                                  : cli_fail("%s: %s", path,
                                             read ? "no case fits --only and --mode" : why.message);
    scenario_file_free(&file);
    return exit_code;
}

static int open_stored(const char *name, const battlefield_settings *settings) {
    recording record = {0};
    failure why;
    storage_options database = database_options(&settings->database, STORAGE_INSPECT);
    cJSON *json = recording_open(&record, name, database, &why)
                      ? recording_as_scenario(&record, settings->content.folder == NULL, &why)
                      : NULL;
    if (json == NULL) {
        recording_free(&record);
        return cli_fail("%s cannot be opened as a stored battle: %s", name, why.message);
    }

    if (record.battle.rules != BATTLE_RULES_VERSION) {
        cli_fail("it was fought under other rules than this release's, and may go differently");
    }
    char *title = memory_format("Battle %s", record.battle.id);
    int exit_code = explore(&(scenario){.path = "battle", .name = title, .shared = json}, settings);

    free(title);
    cJSON_Delete(json);
    recording_free(&record);
    return exit_code;
}

// An exported battle is the only file with a `format`, and a battle's id has no dot or slash.
static bool is_scenario(const char *name) {
    buffer text = {0};
    failure why;
    if (!file_read(name, RECORDING_FILE_BYTES_MAX, &text, &why)) {
        buffer_free(&text);
        return strpbrk(name, "./") != NULL;
    }

    cJSON *json = json_parse(buffer_slice(&text), JSON_DEPTH_MAX, &why);
    bool exported = json_member(json, "format") != NULL;
    cJSON_Delete(json);
    buffer_free(&text);
    return !exported;
}

static int run_battlefield(void *settings, cli_operands operands) {
    const char *name = operands.values[0];
    return is_scenario(name) ? open_scenario(name, settings) : open_stored(name, settings);
}

static const cli_option options[] = {
    {"content", CLI_TEXT, offsetof(battlefield_settings, content.folder), "DIR",
     .help = "The game's tables: for a scenario that names none, or in place of a stored "
             "battle's own."},
    ENCODING_OPTION(battlefield_settings, content.encoding),
    {"only", CLI_TEXT, offsetof(battlefield_settings, only),
     .help = "Opens the first case whose name has this text."},
    {"mode", CLI_TEXT, offsetof(battlefield_settings, mode), "MODE",
     .help = "Which of the scenario's `modes` to open. Without it, the first."},
    DATABASE_OPTIONS(battlefield_settings, database),
    {0},
};

const cli_command battlefield_command = {
    .name = "battlefield",
    .summary = "Step through a scenario or a stored battle, and see why.",
    .details = "Give a scenario file, a file from `replay export`, or a battle's id. Commands are\n"
               "read from standard input; `help` lists them.\n"
               "\n"
               "  turnstone battlefield my-tests/poison.json\n"
               "  printf 'stop death\\ncontinue\\nhit\\n' | turnstone battlefield BATTLE",
    .operands = "FILE|BATTLE",
    .options = options,
    .settings_size = sizeof(battlefield_settings),
    .run = run_battlefield,
};
