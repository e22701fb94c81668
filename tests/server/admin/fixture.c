#include "tests/server/admin/fixture.h"

enum {
    FLAGS_MAX = 32,
};

server game;

void start_game(const char *const *flags) {
    const char *all[FLAGS_MAX] = {
        "--admin-token-file", server_write(&game, "admin", ADMIN_TOKEN "\n"),
        "--backend-token-file", server_write(&game, "backend", BACKEND_TOKEN "\n")};

    for (size_t count = 4; flags != NULL && *flags != NULL; count++) {
        cr_assert_lt(count + 1, FLAGS_MAX);
        all[count] = *flags++;
    }
    server_start(&game, all);
}

void end_game(void) {
    server_end(&game);
}

const char *start_battle(client *leader, const char *stage) {
    ask_ok(leader, "battle_start_send", "'stage':'%s'", stage);
    return text_at(expect(leader, "battle_start_sync"), "battle");
}

http_answer get(const char *path) {
    return http_ask(&game, (http_request){0}, "%s", path);
}

void expect_part(const char *text, const char *part) {
    cr_expect_not_null(strstr(text, part), "there is no \"%s\" in:\n%s", part, text);
}
