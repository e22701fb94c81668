// The environment file and the operator's manual keep up with the flags of `serve`.
#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "cli/commands.h"

enum {
    FILE_BYTES_MAX = 1024 * 1024,
};

static buffer read_source(const char *name) {
    char *path = memory_format(TURNSTONE_SOURCE_FOLDER "/%s", name);
    buffer text = {0};
    failure why;

    cr_assert(file_read(path, FILE_BYTES_MAX, &text, &why), "%s", why.message);
    buffer_text(&text);
    free(path);
    return text;
}

static size_t count_parts(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++) {
        count++;
    }
    return count;
}

// The unit's own value, where it sets one, is the default that an operator meets.
static char *line_for(const cli_option *option, const char *unit) {
    char *variable = cli_option_variable(option);
    const char *in_unit = strstr(unit, variable);
    const char *value = option->fallback != NULL ? option->fallback : "";
    if (in_unit != NULL && in_unit[strlen(variable)] == '=') {
        value = in_unit + strlen(variable) + 1;
    }

    char *line = memory_format("\n#%s=%.*s\n", variable, (int)strcspn(value, " \n"), value);
    free(variable);
    return line;
}

Test(settings, the_environment_file_has_each_flag_with_its_default_and_no_other) {
    buffer file = read_source("deploy/turnstone.env");
    buffer unit = read_source("deploy/turnstone.service");
    size_t count = 0;

    for (const cli_option *option = serve_command.options; option->name != NULL; option++) {
        char *line = line_for(option, unit.data);
        cr_expect_eq(count_parts(file.data, line), 1, "deploy/turnstone.env needs:%s", line);
        free(line);
        count++;
    }
    cr_expect_eq(count_parts(file.data, "\n#TURNSTONE_"), count);
    buffer_free(&file);
    buffer_free(&unit);
}

Test(settings, the_manual_has_a_row_for_each_flag_with_its_default) {
    buffer manual = read_source("docs/operating.md");

    for (const cli_option *option = serve_command.options; option->name != NULL; option++) {
        char *row = option->fallback != NULL
                        ? memory_format("\n| `--%s` | `%s`", option->name, option->fallback)
                        : memory_format("\n| `--%s` |", option->name);
        cr_expect_eq(count_parts(manual.data, row), 1, "docs/operating.md needs:%s", row);
        free(row);
    }
    buffer_free(&manual);
}
