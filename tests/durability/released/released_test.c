// Each folder here holds what that release stored, and never changes: a SQLite database and a dump
// of a PostgreSQL one, each with what its players and backend had been told, and a replay file.
// Ten players had finished battles, a ranked duel and a sweep among them, and the server was killed
// during five more, in every mode and some steps past their snapshots.
#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"
#include "tests/support/database.h"
#include "tests/support/http.h"

#define FROZEN TURNSTONE_SOURCE_FOLDER "/tests/durability/released/1.0.0/"
#define TOKEN "the-token-of-an-admin"

enum {
    PLAYERS = 10,
    FILE_BYTES_MAX = 1 << 20,
};

static server upgraded;
static const char *url; // NULL on SQLite.
static cJSON *facts;
static client *players[PLAYERS];

static void run_expecting_success(const char *name, const char *const *arguments) {
    program_result result = command_run(name, arguments, NULL);
    cr_expect_eq(result.status, 0, "%s%s", result.output.data, result.errors.data);
    program_result_free(&result);
}

static void restore(void) {
    server_prepare(&upgraded);
    url = getenv("TURNSTONE_TEST_DATABASE");
    if (url != NULL) {
        database_drop_schema();
        run_expecting_success(
            "psql", ARGUMENTS("-Xq", "-v", "ON_ERROR_STOP=1", "-f", (FROZEN "postgres.sql"), url));
    } else {
        char *folder = memory_format("%s/", upgraded.data);
        run_expecting_success(TURNSTONE_PROGRAM,
                              ARGUMENTS("backup", "--data", (FROZEN "sqlite.db"), folder));
        free(folder);
    }

    buffer text = {0};
    failure why;
    cr_assert(file_read(url != NULL ? FROZEN "postgres.json" : FROZEN "sqlite.json", FILE_BYTES_MAX,
                        &text, &why));
    facts = json_parse(buffer_slice(&text), JSON_DEPTH_MAX, &why);
    buffer_free(&text);
}

static void end(void) {
    server_end(&upgraded);
    cJSON_Delete(facts);
}

TestSuite(released, .init = restore, .fini = end, .timeout = 180);

static const cJSON *facts_of(size_t player) {
    return cJSON_GetArrayItem(at(facts, "players"), (int)player);
}

static void serve_and_return(void) {
    server_start(&upgraded, ARGUMENTS("--admin-token-file", server_write(&upgraded, "token", TOKEN),
                                      "--turn-timeout", "10m", "--reconnect-window", "10m",
                                      url != NULL ? "--database" : NULL, url));
    for (size_t i = 0; i < PLAYERS; i++) {
        client earlier = {0};
        text_copy(earlier.token, sizeof earlier.token, text_at(facts_of(i), "token"));
        players[i] = server_return(&upgraded, &earlier);
    }
}

// Later releases may add members to an object, and nothing else.
static bool is_kept(const cJSON *then, const cJSON *now) {
    if (!cJSON_IsObject(then) && !cJSON_IsArray(then)) {
        return cJSON_Compare(then, now, true);
    }
    bool listed = cJSON_IsArray(then);
    bool kept = now != NULL && (!listed || cJSON_GetArraySize(then) == cJSON_GetArraySize(now));
    int index = 0;
    for (const cJSON *part = then->child; kept && part != NULL; part = part->next) {
        kept = is_kept(part,
                       listed ? cJSON_GetArrayItem(now, index++) : json_member(now, part->string));
    }
    return kept;
}

static void expect_kept(const cJSON *then, const cJSON *now) {
    if (!is_kept(then, now)) {
        cr_assert_fail("%s was %s, and is %s", then->string, cJSON_PrintUnformatted(then),
                       cJSON_PrintUnformatted(now));
    }
}

static void expect_player_kept(const cJSON *then, client *player) {
    if (at(then, "party") != NULL) {
        expect_kept(at(then, "party"), at(expect_last(player, "party_sync"), "party"));
    }
    if (at(then, "state") != NULL) {
        expect_kept(at(then, "state"), at(ask_ok(player, "battle_get", NULL), "state"));
    } else {
        ask_refused(player, "not_in_battle", "battle_get", NULL);
    }
    expect_kept(at(then, "profile"), at(ask_ok(player, "profile_get", NULL), "profile"));
    expect_kept(at(then, "battles"), at(ask_ok(player, "battle_history", NULL), "battles"));
    expect_kept(at(then, "queues"), at(ask_ok(player, "queue_list", NULL), "queues"));
    expect_kept(at(then, "friends"),
                at(ask_ok(player, "player_list", "'scope':'friends'"), "players"));
    expect_kept(at(then, "blocked"),
                at(ask_ok(player, "player_list", "'scope':'blocked'"), "players"));

    const cJSON *chat = ask(player, "chat_send", "'channel':'world','text':'Hello'");
    cr_expect_str_eq(text_at(chat, "type"), boolean_at(then, "muted") ? "error" : "ok");
}

static void expect_sound(void) {
    run_expecting_success(TURNSTONE_PROGRAM, url != NULL
                                                 ? ARGUMENTS("doctor", "--database", url)
                                                 : ARGUMENTS("doctor", "--data", upgraded.data));
}

// Plays out the battle of this player, unless it is that of an earlier one. Nobody wins in
// training.
static void play_on(size_t first) {
    const char *battle = text_at(facts_of(first), "state.battle");
    client *fighters[PLAYERS] = {0};
    size_t count = 0;
    for (size_t i = 0; i < PLAYERS; i++) {
        if (text_equal(json_string_or(at(facts_of(i), "state"), "battle", ""), battle)) {
            if (i < first) {
                return;
            }
            fighters[count++] = players[i];
            ask_ok(players[i], "battle_auto", "'on':false");
        }
    }

    if (text_equal(text_at(facts_of(first), "state.stage"), "training")) {
        answer(players[first], expect_last(players[first], "battle_prompt"));
        expect(players[first], "battle_turn_result");
        ask_ok(players[first], "battle_leave", NULL);
    }
    fight(fighters, count);
}

static void expect_paid(const cJSON *then, client *player) {
    const cJSON *ending = expect(player, "battle_end_sync");
    cr_expect_str_eq(text_at(ending, "battle"), text_at(then, "state.battle"));
    cr_expect_str_neq(text_at(ending, "outcome"), "aborted");
    cr_expect_eq(integer_at(ask_ok(player, "profile_get", NULL), "profile.gold"),
                 integer_at(then, "profile.gold") + integer_at(ending, "rewards.gold"));
}

// Its first steps are stored as the release did, and the rest as this one does.
static void expect_whole_replay(client *player, const char *battle) {
    const cJSON *page = ask_ok(player, "replay_get", "'battle':'%s'", battle);
    cr_expect_not_null(at(page, "state"));
    int steps = size_at(page, "steps");
    while (at(page, "next") != NULL) {
        page = ask_ok(player, "replay_get", "'battle':'%s','after':'%s'", battle,
                      text_at(page, "next"));
        steps += size_at(page, "steps");
    }
    cr_expect_eq(steps, integer_at(page, "last_step"));
}

Test(released, players_find_all_as_it_was_and_play_on) {
    serve_and_return();
    for (size_t i = 0; i < PLAYERS; i++) {
        expect_player_kept(facts_of(i), players[i]);
    }
    const cJSON *replay = ask_ok(players[PLAYERS - 1], "replay_get", "'battle':'%s','limit':100",
                                 text_at(facts, "replay.battle"));
    expect_kept(at(facts, "replay.steps"), at(replay, "steps"));
    ask_refused(server_login(&upgraded, "Eve"), "forbidden", "replay_get", "'battle':'%s'",
                text_at(facts, "replay.battle"));
    expect_sound();

    for (size_t i = 0; i < PLAYERS; i++) {
        if (at(facts_of(i), "state") != NULL) {
            play_on(i);
            expect_paid(facts_of(i), players[i]);
            expect_whole_replay(players[i], text_at(facts_of(i), "state.battle"));
        }
    }
    expect_sound();
}

Test(released, its_ratings_are_on_the_ladder) {
    serve_and_return();
    const cJSON *ladder = ask_ok(players[0], "leaderboard_get", "'queue':'duel'");
    cr_expect_eq(integer_at(ladder, "total"), 2);
    cr_expect_eq(integer_at(ladder, "players.0.rating"), 1016);
    cr_expect_eq(integer_at(ladder, "players.1.rank"), 2);
}

Test(released, an_operator_finds_its_players_by_name) {
    serve_and_return();
    const cJSON *page = NULL;
    do {
        page = http_expect(
            200, http_ask(&upgraded, (http_request){.token = TOKEN}, "/v1/accounts?name=fAY"));
    } while (size_at(page, "players") == 0);
    cr_expect_str_eq(text_at(page, "players.0.name"), "Fay");
}

Test(released, the_backend_keeps_its_cursor_and_its_keys) {
    serve_and_return();
    const cJSON *page =
        http_expect(200, http_ask(&upgraded, (http_request){.token = TOKEN}, "/v1/results?after=%s",
                                  text_at(facts, "cursor")));
    cr_expect_eq(size_at(page, "results"), 1);
    cr_expect_str_eq(text_at(page, "results.0.battle"), text_at(facts, "results.3"));

    char *body = cJSON_PrintUnformatted(at(facts, "grant.body"));
    http_request again = {"POST", TOKEN, "Idempotency-Key: gift-1\r\n", body};
    http_expect(
        201, http_ask(&upgraded, again, "/v1/players/%s/grants", text_at(facts, "grant.player")));
    free(body);
    expect_kept(at(facts_of(0), "profile"), at(ask_ok(players[0], "profile_get", NULL), "profile"));
}

Test(released, a_backup_and_a_replay_file_are_read_where_they_lie) {
    const char *backup = FROZEN "sqlite.db";
    run_expecting_success(TURNSTONE_PROGRAM, ARGUMENTS("doctor", "--data", backup));
    run_expecting_success(TURNSTONE_PROGRAM, ARGUMENTS("replay", "list", "--data", backup));
    run_expecting_success(TURNSTONE_PROGRAM, ARGUMENTS("replay", "show", (FROZEN "replay.json")));
}
