// The word list and reports, over sockets.
#include "tests/server/admin/fixture.h"

SUITE(reports);

// The list of docs/moderation.md.
static void start_with_words(void) {
    server_prepare(&game);
    char *folder = memory_format("%s/game", game.folder);
    program_result made = program_run(ARGUMENTS("content", "init", folder), NULL);
    cr_assert_eq(made.status, 0, "%s", made.errors.data);
    server_write(&game, "game/words.csv",
                 "id,text,anywhere,chat,names\ndarn,,,,\nshop,gold4u.example,true,refuse,\n"
                 "admin,,true,allow,\nbadminton,,,allow,allow\n笨蛋,,,,\n");
    start_game(ARGUMENTS("--content", arena_string(&game.pool, folder)));
    program_result_free(&made);
    free(folder);
}

static void expect_refused_word(const cJSON *refused, const char *field) {
    cr_expect_str_eq(text_at(refused, "reason"), "words");
    cr_expect_str_eq(text_at(refused, "field"), field);
}

Test(reports, listed_words_are_masked_or_refused) {
    start_with_words();
    client *ann = server_connect(&game);
    expect_refused_word(ask_refused(ann, "forbidden", "login", "'protocol':1,'name':'TheAdmin'"),
                        "name");
    log_in_as_guest(ann, "badminton");
    client *bob = server_login(&game, "Bob");
    recruit(ann, bob);

    expect_refused_word(ask_refused(bob, "forbidden", "profile_set", "'name':'ＤＡＲＮ it'"),
                        "name");
    expect_refused_word(
        ask_refused(bob, "forbidden", "chat_send", "'channel':'world','text':'xGOLD4U.example'"),
        "text");
    ask_ok(bob, "chat_send", "'channel':'world','text':'ＤＡＲＮ darning admin'");
    ask_ok(bob, "party_chat", "'text':'你是笨蛋吗'");

    cr_expect_str_eq(text_at(expect(ann, "chat_recv"), "text"), "**** darning admin");
    cr_expect_str_eq(text_at(expect(ann, "party_chat"), "text"), "你是**吗");
    cr_expect_str_eq(text_at(ask_ok(bob, "profile_get", NULL), "profile.name"), "Bob");
}

Test(reports, a_report_and_its_closing_survive_a_kill) {
    start_game(NULL);
    client *ann = server_login(&game, "Ann");
    client *bob = server_login(&game, "Bob");
    recruit(ann, bob);
    ask_ok(bob, "party_chat", "'text':'one, <b>'");
    ask_ok(bob, "chat_send", "'channel':'private','text':'two','player':'%s'", ann->id);
    ask_ok(ann, "player_report", "'player':'%s','reason':'Rude'", bob->id);
    ask_ok(bob, "profile_set", "'name':'Angel'");
    ask_ok(bob, "player_report", "'player':'%s','reason':'Revenge'", ann->id);
    server_stop(&game, SIGKILL);
    start_game(NULL);

    const cJSON *page = ADMIN_OK("GET", "/v1/reports?limit=1");
    const cJSON *first = at(page, "reports.0");
    cr_expect_str_eq(text_at(first, "name"), "Bob");
    cr_expect_str_eq(text_at(first, "reporter"), ann->id);
    cr_expect_str_eq(text_at(first, "lines.0.text"), "one, <b>");
    cr_expect_str_eq(text_at(first, "lines.0.channel"), "party");
    cr_expect_str_eq(text_at(first, "lines.1.channel"), "private");
    const cJSON *rest = ADMIN_OK("GET", "/v1/reports?after=%s", text_at(page, "next"));
    cr_expect_eq(size_at(rest, "reports.0.lines"), 0);
    cr_expect_null(at(rest, "next"));

    const char *id = text_at(first, "id");
    http_expect(200, AS_ADMIN("POST", "{'note':'Muted'}", "/v1/reports/%s/close", id));
    server_stop(&game, SIGKILL);
    start_game(NULL);

    cr_expect_str_eq(text_at(ADMIN_OK("POST", "/v1/reports/%s/close", id), "report.note"), "Muted");
    cr_expect_str_eq(text_at(ADMIN_OK("GET", "/v1/reports"), "reports.0.reason"), "Revenge");
    cr_expect_eq(size_at(ADMIN_OK("GET", "/v1/reports?player=%s", bob->id), "reports"), 0);
    cr_expect_eq(
        size_at(ADMIN_OK("GET", "/v1/reports?status=closed&player=%s", bob->id), "reports"), 1);
    http_expect(404, AS_ADMIN("POST", NULL, "/v1/reports/none/close"));
}
