#include <stdio.h>

#include "base/file.h"
#include "base/file_set.h"
#include "base/text.h"
#include "protocol/members.h"
#include "storage/operations/players/personal.h"
#include "tests/server/accounts/fixture.h"
#include "tests/support/world.h"

#define ID "zebedee@example.org"
#define NAME "Zebediah"
#define NICKNAME "Quillon"
#define PORTRAIT "selfie-4711"
#define RELEASED TURNSTONE_SOURCE_FOLDER "/tests/durability/released/1.0.0/"

ACCOUNTS_SUITE(deletion);

static const char *const secrets[] = {ID, NAME, NICKNAME, PORTRAIT};

static client *log_in_subject(void) {
    http_expect(201, put_roster(ID, "{'name':'" NAME "','portrait':'" PORTRAIT "','level':20,"
                                    "'units':[{'unit':'cleric','name':'" NICKNAME "'}]}"));
    return log_in_as(ID);
}

static void expect_in_no_row(void) {
    for (size_t i = 0; i < COUNT_OF(secrets); i++) {
        cr_expect_str_eq(tables_holding(secrets[i]), "", "%s is in %s", secrets[i],
                         tables_holding(secrets[i]));
    }
}

// Only for a few rows: where SQLite has had to move some, it may leave stray bytes.
static void expect_erased(void) {
    expect_in_no_row();
    for (size_t i = 0; i < COUNT_OF(secrets); i++) {
        cr_expect_not(files_hold(secrets[i]), "%s is in the files", secrets[i]);
    }
}

static void expect_not_in(const char *text, size_t first_secret) {
    for (size_t i = first_secret; i < COUNT_OF(secrets); i++) {
        cr_expect_null(strstr(text, secrets[i]), "%s is in %s", secrets[i], text);
    }
}

// All that the client has been sent since it had this many bytes.
static const char *sent_since(client *player, size_t length) {
    ask_ok(player, "profile_get", NULL);
    return buffer_text(&player->transcript) + length;
}

static const char *start_together(client *leader) {
    return text_at(ask_ok(leader, "battle_start_send", "'stage':'forest'"), "battle");
}

static bool is_declared(const char *name) {
    bool found = text_equal(name, "sqlite_sequence");
    for (const personal_table *table = personal_tables; table->name != NULL; table++) {
        found |= text_equal(table->name, name);
    }
    for (const char *const *table = impersonal_tables; *table != NULL; table++) {
        found |= text_equal(*table, name);
    }
    return found;
}

Test(deletion, every_table_is_declared_personal_or_not) {
    extern const file_set storage_migrations;
    static const char opening[] = "CREATE TABLE ";
    size_t count = 0;
    for (size_t i = 0; i < storage_migrations.count; i++) {
        for (const char *next = storage_migrations.files[i].data;
             (next = strstr(next, opening)) != NULL; count++) {
            next += strlen(opening);
            const char *name = arena_copy(&game.pool, next, strcspn(next, " ("));
            cr_expect(is_declared(name),
                      "Add the table %s to storage/operations/players/personal.c.", name);
        }
    }
    cr_expect_geq(count, (size_t)query_database("SELECT count(*) - 1 FROM sqlite_schema "
                                                "WHERE type = 'table'"));
}

Test(deletion, a_player_goes_from_every_row_and_reply_and_others_keep_their_past) {
    client *party[] = {server_login(&game, "Ann"), log_in_subject()};
    client *ann = party[0];
    ask_ok(ann, "friend_add", "'player':'" ID "'");
    ask_ok(party[1], "friend_add", "'player':'%s'", ann->id);
    ask_ok(server_login(&game, "Bob"), "player_block", "'player':'" ID "','on':true");
    http_expect(200,
                OPERATE("PUT", "{'duration_ms':1,'reason':'" NAME " was rude'}", "/v1/mutes/" ID));
    http_expect(201, post("/v1/players/" ID "/grants", "gift", "{'gold':5}"));
    recruit(ann, party[1]);
    const char *battles[] = {
        start_together(ann),
        text_at(resolve("a", "{'metadata':{'n':1.50},'players':[{'id':'cy'},"
                             "{'id':'" ID "','side':1,'stand_in':true}]}"),
                "battle"),
        NULL,
    };
    fight(party, 2);
    battles[2] = text_at(resolve("b", "{'stage':'forest','players':[{'id':'" ID "'}]}"), "battle");
    int64_t gold = owned(ann->id, "gold");
    int64_t steps = size_at(ask_ok(ann, "replay_get", "'battle':'%s'", battles[0]), "steps");
    cr_assert_str_eq(tables_holding(NICKNAME), "battles instances steps ");
    cr_assert(files_hold(NAME));

    size_t heard = ann->transcript.length;
    ask_ok(party[1], "account_delete", NULL);
    expect_goodbye(party[1], "logout");
    cr_expect_str_eq(text_at(expect(ann, "friend_remove_recv"), "from.id"), ID);
    expect_not_in(sent_since(ann, heard), 1);
    await_erasure();
    crash_operated();
    expect_erased();

    cr_expect_str_eq(reason_for_refusing(party[1]), "deleted");
    ann = server_return(&game, ann);
    const cJSON *replay = ask_ok(ann, "replay_get", "'battle':'%s'", battles[0]);
    cr_expect_eq(size_at(replay, "steps"), steps);
    cr_expect_str_eq(text_at(replay, "state.players.0.name"), "Ann");
    cr_expect_str_eq(text_at(replay, "state.players.1.name"), "Deleted player");
    cr_expect_eq(size_at(ask_ok(ann, "battle_history", NULL), "battles"), 1);
    cr_expect_eq(size_at(ask_ok(ann, "player_list", "'scope':'friends'"), "players"), 0);
    cr_expect_eq(owned(ann->id, "gold"), gold);
    expect_not_in(sent_since(ann, 0), 0);

    http_answer results = GET("/v1/results");
    cr_expect_eq(size_at(results.json, "results"), 3);
    cr_expect_not_null(strstr(results.text, "\"metadata\":{\"n\":1.5"), "%s", results.text);
    expect_not_in(results.text, 0);
    for (size_t i = 0; i < COUNT_OF(battles); i++) {
        expect_verified(battles[i]);
    }
    expect_sound();
}

Test(deletion, a_live_battle_goes_on_without_their_name_and_then_loses_their_id) {
    client *ann = server_login(&game, "Ann");
    client *subject = log_in_subject();
    recruit(subject, ann);
    const char *battle = start_together(subject);
    expect(ann, "battle_prompt");

    const cJSON *answer = http_expect(
        200, http_ask(&game, (http_request){"DELETE", TOKEN, NULL, NULL}, "/v1/players/" ID));
    cr_expect_not(boolean_at(answer, "erased"));
    expect_goodbye(subject, "kicked");
    cr_expect_str_eq(text_at(expect_last(ann, "party_sync"), "party.leader"), ann->id);
    size_t heard = ann->transcript.length;
    cr_expect_str_eq(text_at(ask_ok(ann, "battle_get", NULL), "state.players.0.presence"), "gone");
    expect_not_in(sent_since(ann, heard), 1);
    cr_expect_str_eq(tables_holding(NAME), "");
    cr_expect_str_eq(tables_holding(NICKNAME), "");

    crash_operated();
    http_expect(404, OPERATE("GET", NULL, "/v1/players/" ID));
    ann = server_return(&game, ann);
    fight(&ann, 1);
    await_erasure();
    expect_error(OPERATE("DELETE", NULL, "/v1/players/" ID), 404, "not_found", "player");
    expect_erased();
    expect_verified(battle);
    expect_sound();
}

Test(deletion, ladders_and_reports_let_go_and_their_words_do_not_come_back) {
    client *ann = server_login(&game, "Ann");
    client *subject = log_in_subject();
    ask_ok(subject, "chat_send", "'channel':'private','player':'%s','text':'I am " NAME "'",
           ann->id);
    ask_ok(ann, "player_report", "'player':'" ID "','reason':'" NAME " boasts'");
    ask_ok(subject, "player_report", "'player':'%s','reason':'She mocks " NICKNAME "'", ann->id);
    ask_ok(ann, "match_join", "'queue':'duel'");
    ask_ok(subject, "match_join", "'queue':'duel'");
    answer(ann, expect(ann, "battle_prompt"));
    ask_ok(subject, "battle_leave", NULL);
    expect(ann, "battle_end_sync");
    cr_assert_eq(integer_at(ask_ok(ann, "leaderboard_get", "'queue':'duel'"), "total"), 2);

    ask_ok(subject, "account_delete", NULL);
    expect_goodbye(subject, "logout");
    await_erasure();
    size_t heard = ann->transcript.length;
    cr_expect_eq(integer_at(ask_ok(ann, "leaderboard_get", "'queue':'duel'"), "total"), 1);
    expect_not_in(sent_since(ann, heard), 0);
    expect_not_in(GET("/v1/results").text, 0);
    expect_in_no_row();
    expect_sound();

    log_in_as(ID);
    ask_ok(ann, "player_report", "'player':'" ID "','reason':'again'");
    cr_expect_str_eq(tables_holding(NAME), "");
}

static const char *reason_for_not_deleting(client *player) {
    return text_at(ask_refused(player, "forbidden", "account_delete", NULL), "reason");
}

Test(deletion, by_default_only_the_backend_deletes_an_account_that_tickets_open) {
    server_stop(&game, SIGKILL);
    start_game(ARGUMENTS("--guests", "on"));
    client *linked = server_login(&game, "Bob");
    ask_ok(linked, "account_link", "'ticket':'%s'", ticket_for("u2"));
    cr_expect_str_eq(reason_for_not_deleting(linked), "turned_off");
    cr_expect_str_eq(reason_for_not_deleting(log_in_as("u1")), "turned_off");
    ask_ok(server_login(&game, "Guest"), "account_delete", NULL);

    http_request deletion = {"DELETE", TOKEN, NULL, NULL};
    http_expect(200, http_ask(&game, deletion, "/v1/players/u1"));
    http_expect(200, http_ask(&game, deletion, "/v1/players/u2"));
    cr_expect_eq(query_database("SELECT count(*) FROM players"), 0);
}

Test(deletion, one_whom_tickets_let_back_in_cannot_shed_a_mute_by_it) {
    client *linked = server_login(&game, "Bob");
    ask_ok(linked, "account_link", "'ticket':'%s'", ticket_for("u2"));
    log_in_as("u1");
    const char *subjects[] = {"u1", "u2"};
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        http_expect(200, OPERATE("PUT", "{}", "/v1/mutes/%s", subjects[i]));
    }

    crash_operated();
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        client *player = log_in_as(subjects[i]);
        cr_expect_str_eq(reason_for_not_deleting(player), "muted");
        http_expect(200, OPERATE("DELETE", NULL, "/v1/mutes/%s", subjects[i]));
        ask_ok(player, "account_delete", NULL);
    }
    cr_expect_eq(query_database("SELECT count(*) FROM players"), 0);
}

Test(deletion, a_guest_deletes_their_own_even_if_muted) {
    client *guest = server_login(&game, NAME);
    http_expect(200, OPERATE("PUT", "{}", "/v1/mutes/%s", guest->id));

    ask_ok(guest, "account_delete", NULL);
    expect_goodbye(guest, "logout");
    await_erasure();
    crash_operated();
    expect_erased();
    cr_expect_str_eq(reason_for_refusing(guest), "deleted");
}

Test(deletion, a_queue_an_invitation_and_a_bar_let_go) {
    client *ann = server_login(&game, "Ann");
    client *subject = log_in_subject();
    recruit(ann, server_login(&game, "Bob"));
    recruit(ann, subject);
    ask_ok(ann, "party_kick", "'player':'" ID "'");
    ask_ok(subject, "match_join", "'queue':'duel'");
    cr_assert_not_null(strstr(tables_holding(ID), "parties"));
    client *cy = server_login(&game, "Cy");
    ask_ok(cy, "party_invite_send", "'player':'" ID "'");

    cr_expect(boolean_at(http_expect(200, OPERATE("DELETE", NULL, "/v1/players/" ID)), "erased"));
    expect_erased();
    ask_ok(cy, "match_join", "'queue':'duel'");
    expect_none(cy, "battle_start_sync");
    ask_refused(log_in_as(ID), "no_invite", "party_accept_send", "'player':'%s'", cy->id);
}

Test(deletion, a_long_history_goes_in_slices_across_a_crash_and_spares_a_new_account) {
    log_in_subject();
    query_database(
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000) "
        "INSERT INTO history (battle, player, previous, stage, outcome, rewards, spent, rounds, "
        "ended_at) SELECT printf('b%05d', i), '" ID "', CASE WHEN i > 1 THEN "
        "printf('b%05d', i - 1) END, 'forest', 'victory', '{}', '{}', 1, 1 FROM n;"
        "INSERT INTO last_battles VALUES ('" ID "', 'b03000', 1);"
        "INSERT INTO ledger SELECT battle, player, 'reward', 'gold', 1, 1 FROM history;"
        "INSERT INTO ledger SELECT battle, player, 'grant', 'gold', 1, 1 FROM history");
    cr_expect_eq(
        size_at(http_expect(200, OPERATE("GET", NULL, "/v1/players/" ID "/export")), "history"),
        3000);

    cr_expect_not(
        boolean_at(http_expect(200, OPERATE("DELETE", NULL, "/v1/players/" ID)), "erased"));
    log_in_as(ID);
    http_expect(201, post("/v1/players/" ID "/grants", "gift", "{'gold':5}"));
    server_stop(&game, SIGKILL);
    cr_assert_gt(query_database("SELECT count(*) FROM history"), 0, "others had to wait for it");
    expect_sound();

    start_operated();
    await_erasure();
    cr_expect_eq(query_database("SELECT count(*) FROM history"), 0);
    cr_expect_eq(query_database("SELECT sum(amount) FROM ledger WHERE asset = 'gold'"), 5);
    cr_expect_eq(owned(ID, "gold"), 5);
    expect_sound();
}

// A slice ends wherever its budget does, so some of these are left halfway and taken up again.
Test(deletion, many_battles_are_erased_to_their_first_steps) {
    log_in_subject();
    const char *battle = NULL;
    for (char key[] = "A"; key[0] <= 'Z'; key[0]++) {
        battle =
            text_at(resolve(key, "{'stage':'training','players':[{'id':'" ID "'}]}"), "battle");
    }
    cr_assert_gt(query_database("SELECT count(*) FROM steps"), 300);

    http_expect(200, OPERATE("DELETE", NULL, "/v1/players/" ID));
    await_erasure();
    expect_in_no_row();
    expect_verified(battle);
    expect_sound();
}

Test(deletion, the_releases_battles_are_erased_too) {
    server_stop(&game, SIGTERM);
    buffer bytes = {0};
    failure why;
    char path[sizeof game.data + sizeof "/turnstone.db"];
    (void)snprintf(path, sizeof path, "%s/turnstone.db", game.data);
    cr_assert(file_read(RELEASED "sqlite.db", SIZE_MAX / 2, &bytes, &why) &&
              file_write(path, buffer_slice(&bytes), 0600, &why));
    buffer_free(&bytes);
    start_game(ARGUMENTS("--admin-token-file", server_write(&game, "admins", ADMIN_TOKEN "\n"),
                         "--replay-retention", "0", "--result-retention", "0"));

    sqlite3 *database = open_database();
    sqlite3_stmt *rows = NULL;
    sqlite3_prepare_v2(database, "SELECT json_group_array(json_quote(id)) FROM players", -1, &rows,
                       NULL);
    cr_assert_eq(sqlite3_step(rows), SQLITE_ROW);
    const cJSON *ids = json_parse_in(
        &game.pool, slice_of((const char *)sqlite3_column_text(rows, 0)), JSON_DEPTH_MAX, &why);
    sqlite3_finalize(rows);
    sqlite3_close(database);
    int64_t steps = query_database("SELECT count(*) FROM steps");
    cr_assert_not_null(strstr(tables_holding("\"guest:"), "steps"));

    JSON_EACH (id, ids) {
        http_expect(200, OPERATE("DELETE", NULL, "/v1/players/%s", id->valuestring));
    }
    await_erasure();
    JSON_EACH (id, ids) {
        char quoted[sizeof "\"\"" + PLAYER_ID_LENGTH_MAX];
        (void)snprintf(quoted, sizeof quoted, "\"%s\"", id->valuestring);
        cr_expect_str_eq(tables_holding(quoted), "", "%s is in %s", quoted, tables_holding(quoted));
    }
    cr_expect_eq(query_database("SELECT count(*) FROM ledger"), 0);
    cr_expect_geq(query_database("SELECT count(*) FROM steps"), steps);
    JSON_EACH (battle, at(GET_OK("/v1/battles?status=ended"), "battles")) {
        int status = OPERATE("GET", NULL, "/v1/battles/%s/watch", text_at(battle, "battle")).status;
        cr_expect_lt(status, 500);
    }
    expect_sound();
}

Test(deletion_race, a_login_that_had_read_the_account_does_not_outlive_it) {
    world small = {0};
    world_start(&small);
    client *ann = world_login(&small, "Ann");
    client *late = world_connect(&small);

    world_stall(&small, true);
    say(ann, "{'type':'account_delete'}");
    say(late, "{'type':'login','protocol':1,'token':'%s'}", ann->token);
    world_stall(&small, false);
    expect_goodbye(late, "logout");
    cr_expect_eq(world_query(&small, "SELECT count(*) FROM players", NULL), 0);
    world_end(&small);
}

Test(deletion, the_export_has_what_is_theirs_and_not_who_blocks_them) {
    client *subject = log_in_subject();
    client *bob = server_login(&game, "Bob");
    ask_ok(bob, "player_block", "'player':'" ID "','on':true");
    http_expect(201, post("/v1/players/" ID "/grants", "gift", "{'gold':5}"));
    const char *battle = start_together(subject);
    ask_ok(subject, "battle_leave", NULL);

    http_answer answer = OPERATE("GET", NULL, "/v1/players/" ID "/export");
    const cJSON *held = http_expect(200, answer);
    cr_expect_str_eq(text_at(held, "players.0.name"), NAME);
    cr_expect_not_null(strstr(text_at(held, "instances.0.body"), NICKNAME));
    cr_expect_str_eq(text_at(held, "history.0.battle"), battle);
    cr_expect_eq(integer_at(entry_with(at(held, "ledger"), "reason", "grant"), "amount"), 5);
    cr_expect_eq(size_at(held, "tokens"), 1);
    cr_expect_null(strstr(answer.text, bob->id));
    cr_expect_eq(GET("/v1/players/" ID "/export").status, 403);
    expect_error(OPERATE("GET", NULL, "/v1/players/nobody/export"), 404, "not_found", "player");
}

static int64_t prune(const char *body) {
    return integer_at(http_expect(200, OPERATE("POST", body, "/v1/accounts/prune")), "pruned");
}

Test(deletion, only_unused_guests_are_pruned_and_only_on_request) {
    client *unused = server_login(&game, "Unused");
    client *fighter = server_login(&game, "Fighter");
    client *payer = server_login(&game, "Payer");
    client *online = server_login(&game, "Online");
    ask_ok(server_login(&game, "Careful"), "transfer_code_get", NULL);
    ask_ok(server_login(&game, "Linked"), "account_link", "'ticket':'%s'", ticket_for("u1"));
    log_in_as("u2");
    start_together(fighter);
    ask_ok(fighter, "battle_leave", NULL);
    char path[sizeof "/v1/players//grants" + sizeof payer->id];
    (void)snprintf(path, sizeof path, "/v1/players/%s/grants", payer->id);
    http_expect(201, post(path, "gift", "{'gold':5}"));
    query_database("UPDATE players SET created_at = created_at - 100000000");
    crash_operated();
    server_return(&game, online);

    expect_error(OPERATE("POST", "{}", "/v1/accounts/prune"), 400, "bad_request", "older_than_ms");
    cr_expect_eq(prune("{'older_than_ms':200000000}"), 0);
    cr_expect_eq(query_database("SELECT count(*) FROM players"), 7);
    cr_expect_eq(prune("{'older_than_ms':50000000}"), 1);
    cr_expect_str_eq(reason_for_refusing(unused), "deleted");
    cr_expect_eq(query_database("SELECT count(*) FROM players"), 6);
    expect_sound();
}
