#include <criterion/criterion.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/manual/manual.h"

static const char *const formats[] = {"json", "csv", NULL};

static const cli_command init = {
    .name = "init",
    .summary = "Write tables.",
    .operands = "DIR",
    .options =
        (const cli_option[]){
            {.name = "format", .kind = CLI_CHOICE, .choices = formats, .help = "File format"},
            {.name = "force", .kind = CLI_SWITCH, .help = "Overwrite"},
            {0},
        },
};

static const cli_command content = {
    .name = "content",
    .summary = "Work on tables.",
    .subcommands = (const cli_command *const[]){&init, NULL},
};

static const cli_command serve = {
    .name = "serve",
    .summary = "Serve.",
    .details = ".csv files, or a\\b.\n\n  turnstone serve --data 'x'",
    .reads_variables = true,
    .options =
        (const cli_option[]){
            {.name = "data-folder", .kind = CLI_TEXT, .fallback = "here", .help = "Where"},
            {.name = "guests", .kind = CLI_SWITCH, .fallback = "on", .help = "Admit guests"},
            {0},
        },
};

static const cli_command root = {
    .name = "turnstone",
    .summary = "A server.",
    .subcommands = (const cli_command *const[]){&serve, &content, NULL},
};

static void expect_in_page(const char *text) {
    buffer page = {0};
    manual_write_page(&page, &root, "");
    cr_expect_not_null(strstr(buffer_text(&page), text), "no %s in %s", text, buffer_text(&page));
    buffer_free(&page);
}

// Has a real bash complete the last of the words.
static void expect_completion(const char *words, const char *expected) {
    buffer script = {0};
    manual_write_bash_completion(&script, &root);
    buffer_format(&script,
                  "COMP_WORDS=(turnstone %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _turnstone\n"
                  "[[ ${COMPREPLY[*]} == '%s' ]] || { echo \"got: ${COMPREPLY[*]}\"; exit 1; }\n",
                  words, expected);

    const char *arguments[] = {"bash", "-c", buffer_text(&script), NULL};
    pid_t shell = 0;
    int status = 0;
    cr_assert_eq(posix_spawnp(&shell, "bash", NULL, NULL, (char **)arguments, environ), 0);
    cr_assert_eq(waitpid(shell, &status, 0), shell);
    cr_expect_eq(status, 0, "`%s` does not complete to `%s`", words, expected);
    buffer_free(&script);
}

Test(manual, page_gives_each_flag_with_its_default_and_variable) {
    expect_in_page("\\fB\\-\\-data\\-folder\\fR \\fITEXT\\fR\nWhere\n.br\nDefault: here\n"
                   ".br\nVariable: TURNSTONE_DATA_FOLDER\n");
    expect_in_page(".SS turnstone content init [flags] DIR\n");
    expect_in_page("\\fIjson|csv\\fR");
}

Test(manual, page_keeps_help_from_being_read_as_markup) {
    expect_in_page("\n\\&.csv files, or a\\eb.\n.PP\n"
                   ".EX\n  turnstone serve \\-\\-data \\(aqx\\(aq\n.EE\n");
}

Test(manual, bash_completes_commands_and_flags) {
    expect_completion("''", "serve content --help");
    expect_completion("content i", "init");
    expect_completion("content init --f", "--format --force");
    expect_completion("serve --data-folder content --g", "--guests");
}

Test(manual, bash_completes_values) {
    expect_completion("content init --format ''", "json csv");
    expect_completion("content init --format =", "json csv");
    expect_completion("content init --format = c", "csv");
    expect_completion("serve --guests of", "off");
}

Test(manual, bash_leaves_paths_to_the_shell) {
    expect_completion("serve --data-folder ''", "");
    expect_completion("content init --force ''", "");
}
