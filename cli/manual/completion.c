#include <stdlib.h>

#include "base/memory.h"
#include "cli/manual/manual.h"

// The script is one table, from a command or one of its flags to the words that may follow, and
// this function, which finds the cursor's place in it. Where the table offers nothing, bash
// completes file names.
static const char completer[] =
    "_turnstone() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local path=turnstone typed words operands\n"
    "    for typed in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
    "        if [[ $typed != -* ]] && _turnstone_words \"$path $typed\"; then\n"
    "            path+=\" $typed\"\n"
    "        fi\n"
    "    done\n"
    "\n"
    "    # Bash splits --flag=value into three words.\n"
    "    if [[ $word == = ]]; then\n"
    "        word=\n"
    "    elif [[ $flag == = ]]; then\n"
    "        flag=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    fi\n"
    "\n"
    "    if [[ $word == -* || $flag != -* ]] || ! _turnstone_words \"$path $flag\"; then\n"
    "        _turnstone_words \"$path\"\n"
    "        if [[ $operands && $word != -* ]]; then\n"
    "            words=\n"
    "        fi\n"
    "    fi\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
    "}\n"
    "\n"
    "complete -o default -F _turnstone turnstone\n";

// A switch that is off by default is given alone, so what follows it is not its value.
static void append_values(buffer *out, const cli_option *option, const char *path) {
    if (option->kind == CLI_SWITCH && option->fallback == NULL && option->argument == NULL) {
        return;
    }

    buffer_format(out, "    '%s --%s') words='", path, option->name);
    if (option->kind == CLI_SWITCH) {
        buffer_append_text(out, "on off");
    }
    for (size_t i = 0; option->kind == CLI_CHOICE && option->choices[i] != NULL; i++) {
        buffer_format(out, "%s%s", i > 0 ? " " : "", option->choices[i]);
    }
    buffer_append_text(out, "' ;;\n");
}

static void append_command(buffer *out, const cli_command *command, const char *path) {
    const cli_command *const *children = command->subcommands;
    const cli_option *options = command->options;

    buffer_format(out, "    '%s') words='", path);
    for (size_t i = 0; children != NULL && children[i] != NULL; i++) {
        buffer_format(out, "%s ", children[i]->name);
    }
    for (size_t i = 0; options != NULL && options[i].name != NULL; i++) {
        buffer_format(out, "--%s ", options[i].name);
    }
    buffer_format(out, "--help' operands=%s ;;\n", command->operands != NULL ? "yes" : "''");

    for (size_t i = 0; options != NULL && options[i].name != NULL; i++) {
        append_values(out, &options[i], path);
    }
    for (size_t i = 0; children != NULL && children[i] != NULL; i++) {
        char *child_path = memory_format("%s %s", path, children[i]->name);
        append_command(out, children[i], child_path);
        free(child_path);
    }
}

void manual_write_bash_completion(buffer *out, const cli_command *root) {
    buffer_append_text(out, "# Written by `turnstone completion bash`.\n"
                            "\n"
                            "_turnstone_words() {\n"
                            "    case $1 in\n");
    append_command(out, root, "turnstone");
    buffer_append_text(out, "    *) return 1 ;;\n"
                            "    esac\n"
                            "}\n"
                            "\n");
    buffer_append_text(out, completer);
}
