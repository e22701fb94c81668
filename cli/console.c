#include "cli/console.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"

int cli_print(buffer *text, int exit_code) {
    if (fputs(buffer_text(text), stdout) == EOF || fflush(stdout) != 0) {
        exit_code = cli_fail("cannot write the output: %s", strerror(errno));
    }
    buffer_free(text);
    return exit_code;
}

int cli_report(buffer *problems) {
    (void)fputs(buffer_text(problems), stderr);
    buffer_free(problems);
    return CLI_FAILURE;
}

static VPRINTF_LIKE(1) void complain(const char *format, va_list arguments) {
    buffer safe = {0};
    text_vformat_safe(&safe, format, arguments);
    (void)fprintf(stderr, "turnstone: %s\n", buffer_text(&safe));
    buffer_free(&safe);
}

int cli_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    return CLI_FAILURE;
}

int cli_misuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    return CLI_USAGE;
}

bool cli_wants_colour(void) {
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) == 1 && (refusal == NULL || refusal[0] == '\0') &&
           (terminal == NULL || !text_equal(terminal, "dumb"));
}
