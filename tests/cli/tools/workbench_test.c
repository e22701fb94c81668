// How the workbench follows its folder, whom it answers, and what it writes.
#include "tests/cli/tools/workbench.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/file.h"

#define JAB "{'table':'skills','id':'jab','unit':'knight'}"
#define SKILLS(power)                                                                              \
    "id,name,slot,power,effects\njab,Jab,basic," power ",jab\ngamble,,basic,,gamble\n"

WORKBENCH_SUITE(workbench);

static void save_as_excel_does(const char *text) {
    write_table("~$skills.csv", "a designer");
    write_table("4A7F1000", text);
    cr_assert_eq(rename(in_folder("tables/4A7F1000"), in_folder("tables/skills.csv")), 0);
}

static http_answer drop_file(const char *name, const char *text) {
    return http_ask(&game, (http_request){.method = "PUT", .body = text}, "/api/dropped?name=%s",
                    name);
}

static const char *listing(void) {
    program_result found =
        command_run("find", ARGUMENTS(game.folder, "-printf", "%p %s %T@\n"), NULL);
    const char *kept = arena_string(&game.pool, found.output.data);
    program_result_free(&found);
    return kept;
}

// For a request whose head a test writes whole.
static int status_of(const char *head) {
    buffer answer = {0};
    int connected = loopback_connect(game.admin_port);
    cr_assert_eq(send(connected, head, strlen(head), MSG_NOSIGNAL), (ssize_t)strlen(head));
    cr_assert(read_more(connected, &answer));
    int status = (int)strtol(buffer_text(&answer) + strlen("HTTP/1.1"), NULL, 10);
    close(connected);
    buffer_free(&answer);
    return status;
}

Test(workbench, follows_saves_by_renaming_and_keeps_the_last_good_tables) {
    workbench_start(NULL, NULL);
    save_as_excel_does(SKILLS("150%"));
    workbench_await_change();
    expect_text(workbench_ask(200, "tree", JAB).text, "Deal 45 ");

    save_as_excel_does(SKILLS("atack"));
    expect_text(workbench_await("\"errors\":1").text, "\"cell\":\"D2\"");
    expect_text(workbench_ask(200, "tree", JAB).text, "Deal 45 ");
    expect_text(workbench_ask(200, "battle", "{" CAVE "}").text, "\"amount\":45");

    save_as_excel_does(SKILLS("200%"));
    workbench_await_change();
    const char *changed = workbench_ask(200, "game", "{}").text;
    expect_text(changed, "\"changes\":[{\"table\":\"skills\",\"id\":\"jab\",\"before\"");
    expect_text(changed, "\"text\":\"150%\"");
    expect_text(changed, "\"text\":\"200%\"");
    expect_text(changed, "\"touched\":[\"knight\",\"slime\"]");

    // A save that means the same leaves the comparison alone.
    save_as_excel_does(SKILLS("200%") "\n");
    workbench_await_change();
    expect_text(workbench_ask(200, "game", "{}").text, "\"text\":\"150%\"");
}

Test(workbench, starts_on_tables_that_are_refused) {
    write_table("skills.csv", SKILLS("atack"));
    workbench_start(NULL, NULL);
    expect_text(workbench_await("\"errors\":1").text, "\"good\":0");
    workbench_ask(409, "tree", JAB);

    write_table("skills.csv", SKILLS("100%"));
    workbench_await_change();
    workbench_ask(200, "tree", JAB);
}

Test(workbench, a_dropped_file_is_held_in_memory) {
    workbench_start(NULL, NULL);
    const char *before = listing();
    http_expect(200, drop_file("skills.csv", SKILLS("200%")));
    workbench_await_change();
    expect_text(workbench_await("dropped").text, "\"dropped\":[\"skills.csv\"]");
    expect_text(workbench_ask(200, "tree", JAB).text, "Deal 60 ");
    expect_text(workbench_ask(200, "battle", "{" CAVE "}").text, "\"amount\":60");

    http_expect(200, http_ask(&game, (http_request){.method = "DELETE"}, "/api/dropped"));
    workbench_await_change();
    expect_text(workbench_ask(200, "tree", JAB).text, "Deal 30 ");
    cr_expect_str_eq(listing(), before);
}

// None of these is a real workbook, so each that is read has one error.
Test(workbench, a_renamed_workbook_stands_for_its_original) {
    write_table("tables.xlsx", "x");
    workbench_start(NULL, NULL);
    const char *const copies[][2] = {{"tables%20(1).xlsx", "\"file\":\"tables (1).xlsx\""},
                                     {"old%20tables.xlsx", "\"file\":\"old tables.xlsx\""},
                                     {"tables%20(1).xlsx", "\"file\":\"tables (1).xlsx\""}};
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        http_expect(200, drop_file(copies[i][0], "x"));
        expect_text(workbench_await(copies[i][1]).text, "\"errors\":1");
    }
    http_expect(200, drop_file("bosses.xlsx", "x"));
    expect_text(workbench_await("\"file\":\"bosses.xlsx\"").text, "\"errors\":2");
}

Test(workbench, a_repeated_id_is_told_by_its_cell) {
    write_table("skills.csv", SKILLS("100%") "jab,,basic,,jab\n");
    workbench_start(NULL, NULL);
    expect_text(workbench_await("is already the id").text, "\"cell\":\"A4\"");
}

Test(workbench, dropped_files_have_the_loaders_limits) {
    workbench_start(NULL, NULL);
    const char *const names[] = {
        "", "photo.png", "../skills.csv", "a%5Cb.csv", "~$tables.xlsx", "%FF.csv", "notes.txt"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        http_expect(422, drop_file(names[i], "id\n"));
    }
    cr_expect_eq(status_of("PUT /api/dropped?name=a.csv HTTP/1.1\r\nHost: "
                           "localhost\r\nContent-Length: 16777217\r\n\r\n"),
                 413);

    size_t size = 2 << 20;
    char *large = memset(arena_new(&game.pool, size + 1, 1), 'x', size);
    http_expect(200, drop_file("tables.xlsx", large));
    expect_text(workbench_await("\"errors\":1").text, "\"file\":\"tables.xlsx\"");
}

Test(workbench, only_its_own_page_is_answered) {
    workbench_start(NULL, NULL);
    const char *const foreign[] = {
        "Origin: http://other.example\r\n", "Origin: null\r\n", "Origin: http://localhost:1\r\n",
        "Sec-Fetch-Site: cross-site\r\n", "Sec-Fetch-Site: same-site\r\n"};
    for (size_t i = 0; i < COUNT_OF(foreign); i++) {
        http_request saving = {
            .method = "POST", .headers = foreign[i], .body = "{'name':'a'," CAVE "}"};
        http_expect(403, http_ask(&game, saving, "/api/save"));
    }
    cr_expect_neq(access(in_folder("tables/scenarios"), F_OK), 0);
    http_expect(
        200, http_ask(&game,
                      (http_request){
                          .headers = "Origin: http://localhost\r\nSec-Fetch-Site: same-origin\r\n"},
                      "/api/tables"));

    cr_expect_eq(status_of("GET /api/tables HTTP/1.1\r\nHost: other.example\r\nOrigin: "
                           "http://other.example\r\n\r\n"),
                 403);
    cr_expect_eq(status_of("GET / HTTP/1.1\r\nHost: localhost.other.example:7403\r\n\r\n"), 403);
    cr_expect_eq(status_of("GET / HTTP/1.1\r\nHost: 127.0.0.1.other.example\r\n\r\n"), 403);
    cr_expect_eq(status_of("GET / HTTP/1.1\r\nHost: [::1]:7403\r\n\r\n"), 200);
    expect_text(http_ask(&game, (http_request){0}, "/").head, "frame-ancestors 'none'");
}

Test(workbench, a_token_guards_all_but_the_pages_own_files) {
    workbench_start("--token-file", server_write(&game, "tokens", "a-long-enough-token\n"));
    http_expect(200, http_ask(&game, (http_request){0}, "/"));
    http_expect(401, http_ask(&game, (http_request){0}, "/api/tables"));
    http_expect(401, http_ask(&game, (http_request){.token = "another"}, "/api/tables"));
    http_expect(401, drop_file("skills.csv", SKILLS("200%")));
    cr_expect_eq(status_of("GET /api/tables HTTP/1.1\r\nHost: studio.example\r\nAuthorization: "
                           "Bearer a-long-enough-token\r\n\r\n"),
                 200);
}

static int status_of_large(const char *target, const char *header) {
    char *head = memory_format("PUT %s HTTP/1.1\r\nHost: localhost\r\n%sExpect: 100-continue\r\n"
                               "Content-Length: 1048577\r\n\r\n",
                               target, header);
    int status = status_of(head);
    free(head);
    return status;
}

Test(workbench, only_those_who_may_drop_a_file_can_send_one) {
    const char token[] = "Authorization: Bearer a-long-enough-token\r\n";
    workbench_start("--token-file", server_write(&game, "tokens", "a-long-enough-token\n"));
    cr_expect_eq(status_of_large("/api/dropped?name=a.csv", token), 100);
    cr_expect_eq(status_of_large("/api/dropped?name=a.csv", ""), 413);
    cr_expect_eq(status_of_large("/api/battle", token), 413);
    cr_expect_eq(status_of_large("/", token), 413);
}

Test(workbench, does_not_start_without_a_folder_or_with_an_empty_token_file) {
    RUN(1, "workbench", in_folder("tables/skills.csv"), "--listen", "127.0.0.1:0");
    expect_text(ran.errors.data, "is not a folder");
    RUN(1, "workbench", tables, "--listen", "127.0.0.1:0", "--token-file",
        server_write(&game, "tokens", "\n"));
    expect_text(ran.errors.data, "holds no token");
    RUN(2, "workbench", tables, "--listen", "7403");
}

Test(workbench, a_saved_moment_is_a_scenario_that_follows_the_tables) {
    workbench_start(NULL, NULL);
    expect_text(workbench_ask(200, "scenarios", "{}").text, "\"passed\":0,\"failed\":0");
    workbench_ask(200, "save", "{'name':'first blow','step':2," CAVE "}");
    expect_text(RUN(0, "test", in_folder("tables/scenarios")),
                "first blow.json: first blow\n1 passed");
    expect_text(workbench_ask(200, "scenarios", "{}").text, "\"passed\":1,\"failed\":0");

    http_expect(200, drop_file("skills.csv", SKILLS("200%")));
    workbench_await_change();
    expect_text(workbench_ask(200, "scenarios", "{}").text, "\"passed\":0,\"failed\":1");
    expect_text(
        workbench_ask(200, "battle", "{'scenario':{'file':'first blow.json','name':'first blow'}}")
            .text,
        "\"failure\":");
}

Test(workbench, writes_only_new_files_inside_the_folder) {
    failure why;
    cr_assert(file_make_folder(in_folder("outside"), 0700, &why));
    cr_assert_eq(symlink("../outside", in_folder("tables/scenarios")), 0);
    workbench_start(NULL, NULL);
    expect_text(workbench_ask(422, "save", "{'name':'a'," CAVE "}").text, "it is a link");
    cr_expect_neq(access(in_folder("outside/a.json"), F_OK), 0);

    cr_assert_eq(unlink(in_folder("tables/scenarios")), 0);
    workbench_ask(200, "save", "{'name':'a'," CAVE "}");
    cr_assert_eq(symlink("../../outside/b.json", in_folder("tables/scenarios/b.json")), 0);
    const char *before = listing();
    const char *const names[] = {"a", "b",      "../c", "../../outside/c", "..", "",
                                 " ", "c\\\\d", "c\\n"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *body = memory_format("{'name':'%s'," CAVE "}", names[i]);
        workbench_ask(422, "save", body);
        free(body);
    }
    cr_expect_str_eq(listing(), before);
    expect_text(workbench_ask(422, "battle", "{'scenario':{'file':'../../x.json','name':''}}").text,
                "must be in the game's folder");
}

Test(workbench, bad_questions_are_refused) {
    workbench_start(NULL, NULL);
    workbench_ask(400, "tree", "{");
    workbench_ask(404, "nothing", "{}");
    const char *const questions[][2] = {
        {"tree", "[]"},
        {"tree", "{'table':'effects','id':'jab'}"},
        {"tree", "{'table':'units','id':'knight','level':0}"},
        {"waves", "{'stage':'nowhere','level':1}"},
        {"battle", "{}"},
        {"battle", "{'side':2," CAVE "}"},
        {"battle", "{'setup':{'stage':'nowhere'}}"},
        {"reasons", "{'setup':{'stage':'cave','seats':[7]}}"},
        {"reasons", "{'step':-1," CAVE "}"},
    };
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        workbench_ask(422, questions[i][0], questions[i][1]);
    }
}
