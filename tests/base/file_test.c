#include "base/file.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/turnstone-test-XXXXXX";

static void enter_folder(void) {
    cr_assert(mkdtemp(folder) != NULL && chdir(folder) == 0);
}

static void remove_folder(void) {
    cr_expect(unlink("link") == 0 && unlink("file") == 0 && rmdir(folder) == 0);
}

TestSuite(file, .init = enter_folder, .fini = remove_folder);

static void expect_written_through_link(const char *text) {
    failure why;
    buffer found = {0};
    cr_assert(file_write("link", slice_of(text), 0600, &why) && file_read("file", 99, &found, &why),
              "%s", why.message);
    cr_expect_str_eq(buffer_text(&found), text);
    buffer_free(&found);

    struct stat status;
    cr_expect(lstat("link", &status) == 0 && S_ISLNK(status.st_mode));
}

Test(file, a_symbolic_link_is_followed_whether_or_not_its_file_is_there) {
    cr_assert_eq(symlink("file", "link"), 0);
    expect_written_through_link("the first text");
    expect_written_through_link("another");
}
