#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/database/database.h"
#include "server/inspect/rerun.h"
#include "server/inspect/story.h"
#include "storage/operations/survey.h"

enum {
    EXPORT_MODE = 0600, // A live battle's seed is a secret.
    STARTED_COLUMN = 22,
    OUTCOME_COLUMN = 44,
    STEPS_COLUMN = 53,
    STAGE_COLUMN = 61,
};

typedef struct replay_settings {
    database_settings database;
    storage_battle_filter filter;
    const char *output;
    bool verbose;
    bool json;
} replay_settings;

#define SETTING(member) offsetof(replay_settings, member)
#define JSON_OPTION                                                                                \
    { "json", CLI_SWITCH, SETTING(json), .help = "Write JSON." }

static void write_list_json(const storage_battle_list *list, buffer *out) {
    json_object(out, NULL);
    json_array(out, "battles");
    for (size_t i = 0; i < list->count; i++) {
        const storage_battle_summary *entry = &list->entries[i];
        json_object(out, NULL);
        json_string(out, "battle", entry->id);
        json_string(out, "stage", entry->stage);
        json_integer(out, "started_at", entry->started_unix_ms);
        json_optional(out, "outcome", entry->outcome);
        if (entry->steps >= 0) {
            json_integer(out, "steps", entry->steps);
        }
        json_optional(out, "fault", entry->fault);
        json_object_end(out);
    }
    buffer_append_text(out, "]}\n");
}

static void write_row(styled_text *out, styled_style style, const char *const cells[5]) {
    static const size_t columns[] = {STARTED_COLUMN, OUTCOME_COLUMN, STEPS_COLUMN, STAGE_COLUMN};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        styled_write(out, style, "%s", cells[i]);
        styled_tab(out, columns[i]);
    }
    styled_line(out, style, "%s", cells[COUNT_OF(columns)]);
}

static void write_list_text(const storage_battle_list *list, styled_text *out) {
    write_row(out, STYLE_STRONG,
              (const char *[]){"BATTLE", "STARTED", "OUTCOME", "STEPS", "STAGE"});
    for (size_t i = 0; i < list->count; i++) {
        const storage_battle_summary *entry = &list->entries[i];
        char started[STORY_TIME_SIZE];
        story_format_time(started, entry->started_unix_ms);
        char *steps = memory_format("%" PRId64, entry->steps);

        write_row(out, STYLE_PLAIN,
                  (const char *[]){entry->id, started,
                                   entry->outcome != NULL ? entry->outcome : "live",
                                   entry->steps >= 0 ? steps : "pruned", entry->stage});
        if (entry->fault != NULL) {
            styled_line(out, STYLE_BAD, "  fault: %s", entry->fault);
        }
        free(steps);
    }
}

static int run_list(void *parsed, cli_operands operands) {
    (void)operands;
    const replay_settings *settings = parsed;
    const void *list = NULL;
    storage_batch *batch = storage_batch_new();
    storage_survey_battles(batch, &settings->filter, inspect_keep(&list));

    failure why;
    styled_text out = {.colour = cli_wants_colour()};
    storage *store = database_open(&settings->database, &why);
    int exit_code = CLI_SUCCESS;
    if (store == NULL || !inspect_read(store, batch, &why)) {
        exit_code = cli_fail("%s", why.message);
    } else if (settings->json) {
        write_list_json(list, &out.bytes);
    } else {
        write_list_text(list, &out);
    }

    storage_close(store);
    storage_batch_free(batch);
    return cli_print(&out.bytes, exit_code);
}

typedef int recording_task(const replay_settings *settings, const recording *record);

// Returns the worst of the tasks' statuses.
static int for_each_recording(const replay_settings *settings, cli_operands names,
                              recording_task *task) {
    storage_options database = database_options(&settings->database, STORAGE_INSPECT);
    int worst = CLI_SUCCESS;
    for (size_t i = 0; i < names.count; i++) {
        recording record = {0};
        failure why;
        int exit_code = recording_open(&record, names.values[i], database, &why)
                            ? task(settings, &record)
                            : cli_fail("%s", why.message);
        recording_free(&record);
        worst = exit_code > worst ? exit_code : worst;
    }
    return worst;
}

static int export_recording(const replay_settings *settings, const recording *record) {
    buffer text = {0};
    recording_write(record, &text);
    if (settings->output == NULL) {
        return cli_print(&text, CLI_SUCCESS);
    }

    failure why;
    bool written = file_write(settings->output, buffer_slice(&text), EXPORT_MODE, &why);
    buffer_free(&text);
    return written ? CLI_SUCCESS : cli_fail("%s", why.message);
}

static int show_recording(const replay_settings *settings, const recording *record) {
    if (settings->json) {
        return export_recording(settings, record);
    }

    styled_text out = {.colour = cli_wants_colour()};
    story_write(record, settings->verbose, &out);
    return cli_print(&out.bytes, CLI_SUCCESS);
}

static void write_verdict_json(const storage_battle *stored, const rerun_verdict *verdict,
                               buffer *out) {
    static const char *const results[] = {
        [RERUN_SAME] = "same",
        [RERUN_DIFFERS] = "differs",
        [RERUN_RULES_DIFFER] = "rules_differ",
        [RERUN_FAULTS] = "faults",
    };

    json_object(out, NULL);
    json_string(out, "battle", stored->id);
    json_string(out, "result", results[verdict->result]);
    json_integer(out, "step", verdict->step);
    if (verdict->result != RERUN_SAME) {
        json_string(out, "message", verdict->why.message);
    }
    buffer_append_text(out, "}\n");
}

static void write_verdict_text(const storage_battle *stored, const rerun_verdict *verdict,
                               styled_text *out) {
    styled_write(out, STYLE_PLAIN, "%s: ", stored->id);
    if (verdict->result == RERUN_SAME) {
        styled_line(out, STYLE_GOOD, "verified; the same through step %" PRId64, verdict->step);
        return;
    }

    if (verdict->result == RERUN_RULES_DIFFER) {
        styled_write(out, STYLE_NOTICE,
                     "the rules differ: it was played under version %" PRId64
                     ", and this release has %d. It can still be shown. Here ",
                     stored->rules, BATTLE_RULES_VERSION);
    }
    styled_line(out, STYLE_BAD, "step %" PRId64 " %s: %s", verdict->step,
                verdict->result == RERUN_FAULTS ? "faults again" : "differs", verdict->why.message);
}

static int verify_recording(const replay_settings *settings, const recording *record) {
    rerun_verdict verdict = rerun_verify(record);
    styled_text out = {.colour = cli_wants_colour()};
    if (settings->json) {
        write_verdict_json(&record->battle, &verdict, &out.bytes);
    } else {
        write_verdict_text(&record->battle, &verdict, &out);
    }
    return cli_print(&out.bytes, verdict.result == RERUN_SAME ? CLI_SUCCESS : CLI_FAILURE);
}

static int run_show(void *settings, cli_operands operands) {
    return for_each_recording(settings, operands, show_recording);
}

static int run_verify(void *settings, cli_operands operands) {
    return for_each_recording(settings, operands, verify_recording);
}

static int run_export(void *settings, cli_operands operands) {
    return for_each_recording(settings, operands, export_recording);
}

// clang-format off
static const cli_command list_command = {
    .name = "list",
    .summary = "List battles, newest first.",
    .options = (const cli_option[]){
        DATABASE_OPTIONS(replay_settings, database),
        {"player", CLI_TEXT, SETTING(filter.player), "ID",
         .help = "Only those that this player has finished or left."},
        {"stage", CLI_TEXT, SETTING(filter.stage), "ID",
         .help = "Only those of this stage."},
        {"faulted", CLI_SWITCH, SETTING(filter.faulted),
         .help = "Only those that a fault aborted."},
        {"limit", CLI_INTEGER, SETTING(filter.limit), .minimum = 1, .fallback = "20",
         .help = "The most that are listed."},
        JSON_OPTION,
        {0},
    },
    .settings_size = sizeof(replay_settings),
    .run = run_list,
};

static const cli_command show_command = {
    .name = "show",
    .summary = "Tell a battle as a combat log, from its stored events.",
    .operands = "BATTLE|FILE",
    .options = (const cli_option[]){
        DATABASE_OPTIONS(replay_settings, database),
        {"verbose", CLI_SWITCH, SETTING(verbose),
         .help = "Also tell of costs, stats, cues and time."},
        JSON_OPTION,
        {0},
    },
    .settings_size = sizeof(replay_settings),
    .run = run_show,
};

static const cli_command verify_command = {
    .name = "verify",
    .summary = "Play battles again from their seeds and commands, and compare every step.",
    .details = "A battle is played with the tables that it had. Each gets one line, which names "
               "the first\nstep that differs. The exit status is 0 only if all are the same.",
    .operands = "BATTLE|FILE...",
    .options = (const cli_option[]){DATABASE_OPTIONS(replay_settings, database), JSON_OPTION, {0}},
    .settings_size = sizeof(replay_settings),
    .run = run_verify,
};

static const cli_command export_command = {
    .name = "export",
    .summary = "Write a battle as one file that needs nothing else, for a bug report.",
    .details = "The file holds the seed, the players' ids and names, and all of the game's tables.",
    .operands = "BATTLE",
    .options = (const cli_option[]){
        DATABASE_OPTIONS(replay_settings, database),
        {"output", CLI_TEXT, SETTING(output), "FILE",
         .help = "Where to write it, in place of standard output."},
        {0},
    },
    .settings_size = sizeof(replay_settings),
    .run = run_export,
};

const cli_command replay_command = {
    .name = "replay",
    .summary = "List, show, verify and export stored battles.",
    .details = "These only read the database, and may run beside the server.\n\n"
               "  turnstone replay list --faulted\n"
               "  turnstone replay export BATTLE --output bug.json\n"
               "  turnstone replay verify bug.json",
    .subcommands = (const cli_command *const[]){
        &list_command, &show_command, &verify_command, &export_command, NULL},
};
// clang-format on
