#include <inttypes.h>

#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/database/database.h"
#include "server/inspect/doctor.h"

typedef struct doctor_settings {
    database_settings database;
    bool json;
} doctor_settings;

static const struct {
    const char *name;
    const char *examined;
} labels[DOCTOR_CHECKS] = {
    [DOCTOR_INTEGRITY] = {"integrity", "pages"},
    [DOCTOR_BALANCES] = {"balances", "balances"},
    [DOCTOR_ENDINGS] = {"endings", "battles"},
    [DOCTOR_LIVE_BATTLES] = {"live_battles", "battles"},
    [DOCTOR_PARTIES] = {"parties", "parties"},
    [DOCTOR_LADDERS] = {"ladders", "standings"},
    [DOCTOR_COLLECTIONS] = {"collections", "instances"},
    [DOCTOR_VARIABLES] = {"variables", "values"},
};

// Walks a check's problems: from NULL to the first, and from the last to NULL.
static const char *next_problem(const doctor_check *check, const char *problem) {
    size_t next =
        problem != NULL ? (size_t)(problem - check->problems.data) + strlen(problem) + 1 : 0;
    return next < check->problems.length ? check->problems.data + next : NULL;
}

static void write_json(const doctor_report *report, bool sound, buffer *out) {
    json_object(out, NULL);
    json_boolean(out, "ok", sound);
    json_array(out, "checks");
    for (size_t i = 0; i < DOCTOR_CHECKS; i++) {
        const doctor_check *check = &report->checks[i];
        json_object(out, NULL);
        json_string(out, "check", labels[i].name);
        json_integer(out, "examined", check->examined);
        json_array(out, "problems");
        for (const char *each = NULL; (each = next_problem(check, each)) != NULL;) {
            json_string(out, NULL, each);
        }
        buffer_append_text(out, "]}");
    }
    buffer_append_text(out, "]}\n");
}

static void write_text(const doctor_report *report, buffer *out) {
    for (size_t i = 0; i < DOCTOR_CHECKS; i++) {
        const doctor_check *check = &report->checks[i];
        if (i == DOCTOR_INTEGRITY && check->examined == 0 && check->problem_count == 0) {
            continue; // PostgreSQL has no pages for us to read.
        }
        buffer_format(out, "%-6s  %-12s  %s examined: %" PRId64 "\n",
                      check->problem_count == 0 ? "ok" : "FAILED", labels[i].name,
                      labels[i].examined, check->examined);
        for (const char *each = NULL; (each = next_problem(check, each)) != NULL;) {
            buffer_format(out, "        %s\n", each);
        }
    }
}

static int run(void *parsed, cli_operands operands) {
    (void)operands;
    const doctor_settings *settings = parsed;
    failure why;
    storage *store = database_open(&settings->database, &why);
    if (store == NULL) {
        return cli_fail("%s", why.message);
    }

    doctor_report report;
    bool sound = doctor_examine(store, &report);
    storage_close(store);

    buffer out = {0};
    if (settings->json) {
        write_json(&report, sound, &out);
    } else {
        write_text(&report, &out);
    }
    doctor_report_free(&report);
    return cli_print(&out, sound ? CLI_SUCCESS : CLI_FAILURE);
}

// clang-format off
const cli_command doctor_command = {
    .name = "doctor",
    .summary = "Check a database or a backup, without changing it.",
    .details = "It reads every page, compares each balance with the ledger, and loads every live "
               "battle and\nparty as a start would. It may run beside the server. The exit status "
               "is 1 if anything is wrong.",
    .options = (const cli_option[]){
        DATABASE_OPTIONS(doctor_settings, database),
        {"json", CLI_SWITCH, offsetof(doctor_settings, json),
         .help = "Write the report as JSON."},
        {0},
    },
    .settings_size = sizeof(doctor_settings),
    .run = run,
};
// clang-format on
