#include <stdlib.h>

#include "base/memory.h"
#include "cli/manual/manual.h"

// Roff would take these as markup, or print them as typographic marks that a shell refuses.
static const char *const escapes[UINT8_MAX + 1] = {
    ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq", ['"'] = "\\(dq",
    ['`'] = "\\(ga", ['~'] = "\\(ti", ['^'] = "\\(ha",
};

static void append_escaped(buffer *out, slice text) {
    for (size_t i = 0; i < text.length; i++) {
        const char *escape = escapes[(uint8_t)text.data[i]];
        if (text.data[i] == '.' && out->data[out->length - 1] == '\n') {
            escape = "\\&.";
        }

        if (escape != NULL) {
            buffer_append_text(out, escape);
        } else {
            buffer_append_byte(out, text.data[i]);
        }
    }
}

static void append_between(buffer *out, const char *before, const char *text, const char *after) {
    buffer_append_text(out, before);
    append_escaped(out, slice_of(text));
    buffer_append_text(out, after);
}

// Blank lines part paragraphs. Indented lines are examples or lists, and keep their layout.
static void append_details(buffer *out, const char *details) {
    buffer_append_text(out, ".PP\n");
    while (*details != '\0') {
        slice line = {details, strcspn(details, "\n")};
        bool indented = line.data[0] == ' ';
        if (line.length == 0) {
            buffer_append_text(out, ".PP\n");
        } else {
            buffer_append_text(out, indented ? ".EX\n" : "");
            append_escaped(out, line);
            buffer_append_text(out, indented ? "\n.EE\n" : "\n");
        }

        details += line.length;
        details += *details == '\n' ? 1 : 0;
    }
}

static void append_option(buffer *out, const cli_option *option, bool reads_variable) {
    buffer argument = {0};
    cli_append_argument(&argument, option);
    append_between(out, ".TP\n\\fB\\-\\-", option->name, "\\fR");
    if (argument.length > 0) {
        append_between(out, " \\fI", buffer_text(&argument), "\\fR");
    }
    buffer_free(&argument);

    append_between(out, "\n", option->help, "\n");
    if (option->fallback != NULL) {
        append_between(out, ".br\nDefault: ", option->fallback, "\n");
    }
    if (reads_variable) {
        char *variable = cli_option_variable(option);
        append_between(out, ".br\nVariable: ", variable, "\n");
        free(variable);
    }
}

static void append_command(buffer *out, const cli_command *command, const char *parent_path) {
    char *path = memory_format("%s %s", parent_path, command->name);
    append_between(out, ".SS ", path, command->options != NULL ? " [flags]" : "");
    const char *operands = command->subcommands != NULL ? "COMMAND" : command->operands;
    if (operands != NULL) {
        append_between(out, " ", operands, "");
    }

    append_between(out, "\n", command->summary, "\n");
    if (command->details != NULL) {
        append_details(out, command->details);
    }
    for (size_t i = 0; command->options != NULL && command->options[i].name != NULL; i++) {
        append_option(out, &command->options[i], command->reads_variables);
    }

    for (size_t i = 0; command->subcommands != NULL && command->subcommands[i] != NULL; i++) {
        append_command(out, command->subcommands[i], path);
    }
    free(path);
}

void manual_write_page(buffer *out, const cli_command *root, const char *closing) {
    buffer_format(out, ".TH %s 1 \"\" \"%s " TURNSTONE_VERSION "\"\n", root->name, root->name);
    buffer_format(out, ".nh\n.ad l\n.SH NAME\n%s", root->name);
    append_between(out, " \\- ", root->summary, "\n");
    buffer_format(out, ".SH SYNOPSIS\n.B %s\n.I COMMAND\n[flags]\n", root->name);

    buffer_append_text(out, ".SH DESCRIPTION\nEach command has its own \\fB\\-\\-help\\fR.\n");
    if (root->details != NULL) {
        append_details(out, root->details);
    }

    buffer_append_text(out, ".SH COMMANDS\n");
    for (size_t i = 0; root->subcommands[i] != NULL; i++) {
        append_command(out, root->subcommands[i], root->name);
    }
    buffer_append_text(out, closing);
}
