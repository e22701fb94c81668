// Each folder here holds what that release stored, and never changes: a SQLite database and a dump
// of a PostgreSQL one, each with what its players and backend had been told, and a replay file.
// Ten players had finished battles, a ranked duel and a sweep among them, and the server was killed
// during five more, in every mode and some steps past their snapshots.
#include <criterion/criterion.h>
#include <sqlite3.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"
#include "storage/storage.h"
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

static int keep_first(void *first, int count, char **values, char **names) {
    (void)names;
    *(int64_t *)first = count > 0 ? strtoll(values[0], NULL, 10) : 0;
    return 0;
}

// Returns the first column of its one row, or 0.
static int64_t query(const char *statement) {
    if (url != NULL) {
        return database_query(statement);
    }

    char *path = memory_format("%s/" STORAGE_FILE_NAME, upgraded.data);
    sqlite3 *file = NULL;
    int64_t first = 0;
    cr_assert(sqlite3_open(path, &file) == SQLITE_OK &&
                  sqlite3_exec(file, statement, keep_first, &first, NULL) == SQLITE_OK,
              "%s", sqlite3_errmsg(file));
    sqlite3_close(file);
    free(path);
    return first;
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

// TURNSTONE_TEST_ACCOUNTS=100000 runs this at full size.
Test(released, every_roster_becomes_instances) {
    const char *wanted = getenv("TURNSTONE_TEST_ACCOUNTS");
    long accounts = wanted != NULL ? strtol(wanted, NULL, 10) : 300;
    char *filling = memory_format(
        "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < "
        "%ld) "
        "INSERT INTO players SELECT 'old' || n, 'Old', '', 0, '{\"units\":[{\"unit\":\"ranger\","
        "\"skills\":{},\"gear\":{}},{\"unit\":\"cleric\",\"name\":\"Sister ' || n || "
        "'\",\"skills\":"
        "{},\"gear\":{},\"stats\":{\"atk\":1.5}},{\"unit\":\"ember_fox\",\"skills\":{},\"gear\":{}}"
        "],"
        "\"lineup\":[\"ember_fox\",\"cleric\"]}', 0 FROM numbers",
        accounts);
    query(filling);
    free(filling);

    serve_and_return();
    cr_expect_eq(query("SELECT count(*) FROM instances WHERE player LIKE 'old%'"), 3 * accounts);
    cr_expect_eq(query("SELECT count(*) FROM players WHERE lineup = 'ember_fox cleric'"), accounts);
    const cJSON *profile = at(http_expect(200, http_ask(&upgraded, (http_request){.token = TOKEN},
                                                        "/v1/players/old7/roster")),
                              "profile");
    cr_expect_str_eq(text_at(profile, "units.0.id"), "ranger");
    cr_expect_str_eq(text_at(profile, "units.1.name"), "Sister 7");
    cr_expect_eq(at(profile, "units.1.stats.atk")->valuedouble, 1.5);
    expect_sound();
}

Test(released, a_damaged_roster_is_kept_and_reported_and_holds_up_nobody) {
    query("INSERT INTO players VALUES ('odd', 'Odd', '', 0, '{\"units\":[{\"un', 0)");
    serve_and_return();
    program_result result = program_run(url != NULL ? ARGUMENTS("doctor", "--database", url)
                                                    : ARGUMENTS("doctor", "--data", upgraded.data),
                                        NULL);
    cr_expect_not_null(strstr(result.output.data, "the roster of odd"), "%s", result.output.data);
    program_result_free(&result);
}

// The statements are those of a node of the release, which runs on until its turn to be upgraded.
Test(released, nodes_of_both_releases_see_each_others_changes) {
    if (url == NULL) {
        cr_skip_test("only a cluster runs two releases at once");
    }
    serve_and_return();
    query(
        "INSERT INTO nodes (lease) VALUES ('1 h'); "
        "INSERT INTO players (id, name, portrait, level, roster, created_at) VALUES ('old', 'Old', "
        "'', 0, '{\"units\":[{\"unit\":\"ranger\"}],\"lineup\":[\"ranger\"]}', 0); "
        "UPDATE players SET roster = '{\"units\":[{\"unit\":\"cleric\",\"level\":4}],"
        "\"lineup\":[\"cleric\"]}' WHERE id = 'old'");
    const cJSON *reply = http_expect(
        200, http_ask(&upgraded, (http_request){.token = TOKEN}, "/v1/players/old/roster"));
    cr_expect_eq(size_at(reply, "profile.units"), 1);
    cr_expect_eq(integer_at(reply, "profile.units.0.level"), 4);
    cr_expect_str_eq(text_at(reply, "profile.lineup.0"), "cleric");

    http_request change = {"PUT", TOKEN, NULL,
                           "{'lineup':['ranger'],'units':[{'unit':'ranger'},{'unit':'ranger'}]}"};
    http_expect(200, http_ask(&upgraded, change, "/v1/players/old/roster"));
    cr_expect_eq(query("SELECT count(*) FROM players WHERE id = 'old' AND roster::jsonb = "
                       "'{\"units\":[{\"unit\":\"ranger\",\"skills\":{},\"gear\":{}}],"
                       "\"lineup\":[\"ranger\"]}'"),
                 1);
    cr_expect_eq(query("SELECT count(*) FROM instances WHERE player = 'old'"), 2);
    query("DELETE FROM nodes WHERE schema_version = 1");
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
