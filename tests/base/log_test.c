#include "base/log.h"

#include <criterion/criterion.h>
#include <regex.h>
#include <stdio.h>
#include <unistd.h>

static FILE *file;

static void capture(void) {
    file = tmpfile();
    cr_assert_geq(dup2(fileno(file), STDERR_FILENO), 0);
}

static bool log_matches(const char *pattern) {
    char text[1024] = {0};
    regex_t compiled;
    cr_assert_geq(pread(fileno(file), text, sizeof text - 1, 0), 0);
    cr_assert_eq(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB), 0);

    bool matches = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return matches;
}

TestSuite(log, .init = capture);

Test(log, writes_each_entry_at_once_with_its_time_and_subject) {
    log_about(LOG_LEVEL_INFO, (log_subject){"ann", "b1"}, "said %s", "a\nb");
    cr_expect(log_matches("^[0-9-]{10}T[0-9:]{8}\\.[0-9]{3}Z info  said a\\\\u000ab "
                          "player=ann battle=b1\n$"));
}

Test(log, gathers_entries_until_a_flush_a_warning_or_the_end) {
    log_gather(true);
    log_info("one");
    cr_expect(log_matches("^$"));
    log_flush();
    cr_expect(log_matches("one\n$"));

    log_info("two");
    log_warn("three");
    cr_expect(log_matches("one\n.*two\n.*three\n$"));

    log_info("last words");
    log_salvage();
    cr_expect(log_matches("three\n[^\n]*last words\n$"));

    log_info("four");
    log_gather(false);
    cr_expect(log_matches("four\n$"));
}
