#include <criterion/criterion.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/support/server.h"

static server real;

static void tear_down(void) {
    server_end(&real);
}

TestSuite(serve, .fini = tear_down, .timeout = 180);

static void expect_refusal(const char *data, const char *listen, const char *cause) {
    program_result result =
        program_run(ARGUMENTS("serve", "--data", data, "--listen", listen), NULL);
    cr_expect_eq(result.status, 1);
    cr_expect_eq(result.output.length, 0);
    cr_expect_not_null(strstr(result.errors.data, cause), "it said: %s", result.errors.data);
    cr_expect_eq(strchr(result.errors.data, '\n'), result.errors.data + result.errors.length - 1,
                 "not one line: %s", result.errors.data);
    program_result_free(&result);
}

static void expect_refused_untouched(const char *cause) {
    char *path = memory_format("%s/turnstone.db", real.data);
    buffer before = {0};
    buffer after = {0};
    failure why;

    cr_assert(file_read(path, 1 << 24, &before, &why));
    expect_refusal(real.data, "127.0.0.1:0", cause);
    cr_assert(file_read(path, 1 << 24, &after, &why));
    cr_expect(before.length == after.length && memcmp(before.data, after.data, after.length) == 0);

    buffer_free(&before);
    buffer_free(&after);
    free(path);
}

static void change_database(const char *statement) {
    char *path = memory_format("%s/turnstone.db", real.data);
    sqlite3 *db = NULL;
    cr_assert_eq(sqlite3_open(path, &db), SQLITE_OK);
    cr_assert_eq(sqlite3_exec(db, statement, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
    free(path);
}

Test(serve, five_players_form_a_party_win_and_keep_the_reward) {
    server_start(&real, NULL);
    client *party[5] = {0};
    for (size_t i = 0; i < COUNT_OF(party); i++) {
        party[i] = server_login(&real, "Player");
        if (i > 0) {
            recruit(party[0], party[i]);
        }
    }
    int64_t gold = integer_at(ask_ok(party[4], "profile_get", NULL), "profile.gold");

    ask_ok(party[0], "battle_start_send", "'stage':'forest'");
    fight(party, COUNT_OF(party));
    const cJSON *end = expect(party[4], "battle_end_sync");
    cr_expect_str_eq(text_at(end, "outcome"), "victory");
    cr_expect_gt(integer_at(end, "rewards.gold"), 0);

    cr_expect_eq(server_stop(&real, SIGINT), 0);
    expect_goodbye(party[0], "shutdown");
    server_start(&real, NULL);
    client *again = server_return(&real, party[4]);
    cr_expect_eq(integer_at(ask_ok(again, "profile_get", NULL), "profile.gold"),
                 gold + integer_at(end, "rewards.gold"));
    cr_expect_eq(size_at(expect(again, "party_sync"), "party.members"), 5);
}

Test(serve, a_killed_server_resumes_the_battle) {
    server_start(&real, NULL);
    client *ann = server_login(&real, "Ann");
    ask_ok(ann, "battle_start_send", "'stage':'forest'");
    answer(ann, expect(ann, "battle_prompt"));
    expect(ann, "battle_turn_result");

    server_stop(&real, SIGKILL);
    server_start(&real, NULL);
    ann = server_return(&real, ann);
    cr_expect_eq(integer_at(expect(ann, "battle_start_sync"), "step"), 1);
    fight(&ann, 1);
    cr_expect_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "victory");
}

Test(serve, deadlines_run_on_the_real_clock_and_come_from_variables) {
    setenv("TURNSTONE_TURN_TIMEOUT", "20ms", 1);
    setenv("TURNSTONE_GUESTS", "off", 1);
    server_start(&real, ARGUMENTS("--guests", "on"));
    client *ann = server_login(&real, "Ann");
    ask_ok(ann, "battle_start_send", "'stage':'forest'");
    cr_expect_str_eq(text_at(expect(ann, "battle_end_sync"), "outcome"), "victory");
    cr_expect_not_null(strstr(buffer_text(&ann->transcript), "\"by\":\"timeout\""));
}

Test(serve, silence_half_a_message_and_a_trickle_all_meet_the_login_deadline) {
    server_start(&real, ARGUMENTS("--login-timeout", "200ms"));
    client *silent = server_connect(&real);
    client *half = server_connect(&real);
    client *trickle = server_connect(&real);
    send_bytes(half, slice_of("{\"type\":\"login\","));

    int socket = server_client_socket(trickle);
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_usec = 20000},
               sizeof(struct timeval));
    char byte = 0;
    for (int sent = 0; recv(socket, &byte, 1, MSG_PEEK) < 0; sent++) {
        cr_assert_lt(sent, 3000);
        send_bytes(trickle, slice_of("{"));
    }

    expect_goodbye(silent, "login_timeout");
    expect_goodbye(half, "login_timeout");
    expect_goodbye(trickle, "login_timeout");
}

Test(serve, an_oversized_message_gets_a_goodbye) {
    server_start(&real, NULL);
    client *ann = server_login(&real, "Ann");
    ask_ok(ann, "ping", "'padding':'%016000d'", 0);
    say(ann, "{'type':'ping','padding':'%017000d'}", 0);
    expect_goodbye(ann, "too_large");
}

Test(serve, a_client_that_has_finished_sending_still_gets_its_replies) {
    server_start(&real, NULL);
    client *ann = server_connect(&real);
    send_bytes(ann, slice_of("\r\n{\"type\":\"login\",\"id\":1,\"protocol\":1,\"name\":\"Ann\"}\r\n"
                             "{\"type\":\"battle_history\",\"id\":2}\n"));
    shutdown(server_client_socket(ann), SHUT_WR);
    cr_expect_eq(integer_at(expect(ann, "ok"), "id"), 1);
    cr_expect_eq(integer_at(expect(ann, "ok"), "id"), 2);
}

Test(serve, what_stops_the_start_gets_one_line) {
    server_start(&real, NULL);
    char *other = memory_format("%s/other", real.folder);
    char *under_a_file = memory_format("%s/log/data", real.folder);

    expect_refusal(other, real.address, "already in use");
    expect_refusal(real.data, "127.0.0.1:0", "another server");
    expect_refusal(under_a_file, "127.0.0.1:0", under_a_file);
    ask_ok(server_login(&real, "Ann"), "ping", NULL);
    free(other);
    free(under_a_file);
}

Test(serve, wrong_usage_exits_2_and_names_the_flag) {
    const char *const *cases[] = {
        ARGUMENTS("serve", "--turn-timeout", "30"),
        ARGUMENTS("serve", "--party-size", "99"),
        ARGUMENTS("serve", "--log-level", "loud"),
        ARGUMENTS("serve", "--turn-timout", "30s"),
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        program_result result = program_run(cases[i], NULL);
        cr_expect_eq(result.status, 2);
        cr_expect_not_null(strstr(result.errors.data, cases[i][1]));
        program_result_free(&result);
    }
}

Test(serve, a_newer_or_damaged_database_is_refused_untouched) {
    server_start(&real, NULL);
    server_stop(&real, SIGTERM);
    change_database("PRAGMA user_version = 999");
    expect_refused_untouched("newer release");

    change_database("PRAGMA user_version = 1; PRAGMA application_id = 7");
    expect_refused_untouched("another program");

    char *path = memory_format("%s/turnstone.db", real.data);
    failure why;
    cr_assert(
        file_write(path, slice_of("This was a database once, but it is one no more."), 0600, &why));
    expect_refused_untouched("restore a backup");
    free(path);
}

Test(serve, the_data_is_private_and_the_log_holds_no_token) {
    server_start(&real, ARGUMENTS("--log-level", "debug"));
    client *ann = server_login(&real, "Ann");
    server_return(&real, ann);

    const char *names[] = {".", "turnstone.db", "turnstone.db-wal", "turnstone.db-shm"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *path = memory_format("%s/%s", real.data, names[i]);
        struct stat status;
        cr_assert_eq(stat(path, &status), 0);
        cr_expect_eq(status.st_mode & 077, 0, "%s is open to others", names[i]);
        free(path);
    }

    buffer log = {0};
    server_read_log(&real, &log);
    cr_expect_not_null(strstr(log.data, ann->id));
    cr_expect_null(strstr(log.data, ann->token));
    buffer_free(&log);
}
