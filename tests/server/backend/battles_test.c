#include <stdio.h>
#include <unistd.h>

#include "tests/server/backend/studio.h"

#define FOREST "{'stage':'forest','players':[{'id':'ann'}]}"
#define WITH_SEAT(fields) "{'stage':'forest','players':[{'id':'ann'},{" fields "}]}"
#define WITH_UNIT(fields) WITH_SEAT("'id':'bob','units':[{" fields "}]")
#define WITH(fields) "{'stage':'forest','players':[{'id':'ann'}]," fields "}"

SUITE(battles);

static http_answer abort_battle(const char *battle) {
    return http_ask(&game, (http_request){.method = "POST", .token = TOKEN}, "/v1/battles/%s/abort",
                    battle);
}

Test(battles, the_online_are_pulled_in_and_the_rest_find_it_at_login) {
    start_game(NULL);
    client *ann = log_in_by_ticket("ann");
    const char *battle = create("k", "{'stage':'forest','metadata':{'quest':[1,'二']},"
                                     "'players':[{'id':'ann'},{'id':'bob','name':'Bob'}]}");
    cr_expect_str_eq(text_at(expect(ann, "battle_start_sync"), "battle"), battle);

    const cJSON *live = at(GET_OK("/v1/battles"), "battles.0");
    cr_expect_str_eq(text_at(live, "status"), "live");
    cr_expect_str_eq(text_at(live, "players.1.name"), "Bob");
    cr_expect(boolean_at(live, "players.0.online") && !boolean_at(live, "players.1.online"));

    client *bob = log_in_by_ticket("bob");
    cr_expect_str_eq(text_at(expect(bob, "battle_start_sync"), "battle"), battle);
    fight((client *[]){ann, bob}, 2);

    const cJSON *result = at(GET_OK("/v1/results"), "results.0");
    cr_expect_str_eq(text_at(result, "outcome"), "victory");
    cr_expect_str_eq(text_at(result, "metadata.quest.1"), "二");
    cr_expect_eq(integer_at(result, "players.1.rewards.gold"), owned("bob", "gold"));
    cr_expect_gt(owned("bob", "gold"), 0);
    cr_expect_gt(at(result, "units.0.damage_dealt")->valuedouble, 0);
    cr_expect_null(strstr(buffer_text(&ann->transcript), "quest"));

    cr_expect_eq(size_at(GET_OK("/v1/battles"), "battles"), 0);
    cr_expect_str_eq(text_at(GET_OK("/v1/battles?status=ended"), "battles.0.outcome"), "victory");
    expect_error(abort_battle(battle), 409, "battle_ended", "battle");
}

Test(battles, a_duellist_who_never_comes_forfeits_a_window_after_the_other_came) {
    start_game(ARGUMENTS("--reconnect-window", "200ms"));
    const char *battle = create("k", "{'players':[{'id':'ann'},{'id':'bob','side':1}]}");
    usleep(400 * 1000);
    client *ann = log_in_by_ticket("ann");
    cr_expect_str_eq(text_at(expect(ann, "battle_start_sync"), "players.1.presence"), "offline");

    const cJSON *result = await_result(battle);
    cr_expect_str_eq(text_at(result, "outcome"), "victory");
    cr_expect_str_eq(text_at(result, "players.1.outcome"), "fled");
    cr_expect(boolean_at(result, "players.0.took_part"));
    cr_expect_eq(integer_at(result, "players.0.participation"), 1);
    cr_expect_not(boolean_at(result, "players.1.took_part"));
    cr_expect_eq(integer_at(result, "players.1.participation"), 0);
}

Test(battles, a_stages_level_replaces_what_players_bring_and_not_what_the_request_gives) {
    start_game(NULL);
    http_expect(201, put_roster("ann", "{'level':40,'units':[{'unit':'cleric','level':50}]}"));
    http_expect(201, put_roster("bob", "{'level':2,'units':[{'unit':'cleric','level':3}]}"));
    create("k", "{'stage':'arena','players':[{'id':'ann'},{'id':'bob','side':1,'stand_in':true},"
                "{'id':'cy','side':1,'units':[{'unit':'cleric','level':7}]}]}");

    const cJSON *start = expect(log_in_by_ticket("ann"), "battle_start_sync");
    cr_expect_eq(integer_at(start, "units.0.level"), 10);
    cr_expect_eq(integer_at(start, "units.1.level"), 10);
    cr_expect_eq(integer_at(start, "units.2.level"), 7);
}

Test(battles, a_key_makes_one_battle_even_across_a_crash) {
    start_game(NULL);
    const char *battle = create("k", FOREST);
    cr_expect_str_eq(create("k", "{ 'players': [{'id':'ann'}], 'stage': 'forest' }"), battle);
    expect_error(post("/v1/battles", "k", WITH("'seed':1")), 409, "key_reused", "Idempotency-Key");
    expect_error(post("/v1/battles/resolve", "k", FOREST), 409, "key_reused", "Idempotency-Key");
    expect_error(post("/v1/battles", NULL, FOREST), 400, "bad_request", "Idempotency-Key");

    crash_game();
    cr_expect_str_eq(create("k", FOREST), battle);
    expect_error(post("/v1/battles", "later", FOREST), 409, "in_battle", "players[0].id");

    http_expect(200, abort_battle(battle));
    cr_expect_str_eq(create("k", FOREST), battle);
    cr_expect_str_neq(create("later", FOREST), battle);
}

// Returns the connection. The body is JSON as it is sent.
static int post_without_waiting(const char *path, const char *key, const char *body) {
    int connection = loopback_connect(game.admin_port);
    dprintf(connection,
            "POST %s HTTP/1.1\r\nHost: test\r\nConnection: close\r\n"
            "Authorization: Bearer " TOKEN "\r\nIdempotency-Key: %s\r\n"
            "Content-Length: %zu\r\n\r\n%s",
            path, key, strlen(body), body);
    return connection;
}

// Reads the whole answer, and closes the connection.
static bool answer_holds(int connection, const char *text) {
    buffer reply = {0};
    while (read_more(connection, &reply)) {
    }
    bool holds = strstr(buffer_text(&reply), text) != NULL;
    buffer_free(&reply);
    close(connection);
    return holds;
}

Test(battles, a_battle_and_a_grant_that_race_for_one_key_do_not_both_get_it) {
    start_game(NULL);
    log_in_by_ticket("ann");

    kill(game.pid, SIGSTOP);
    int battle = post_without_waiting("/v1/battles", "k",
                                      "{\"stage\":\"forest\",\"players\":[{\"id\":\"bob\"}]}");
    int grant = post_without_waiting("/v1/players/ann/grants", "k", "{\"gold\":1}");
    kill(game.pid, SIGCONT);

    bool battle_lost = answer_holds(battle, "key_reused");
    cr_expect_neq(answer_holds(grant, "key_reused"), battle_lost);
    cr_expect_eq(owned("ann", "gold"), battle_lost ? 1 : 0);
    cr_expect_eq(size_at(GET_OK("/v1/battles"), "battles"), battle_lost ? 0 : 1);
}

Test(battles, a_null_member_counts_as_absent) {
    start_game(NULL);
    create("k", "{'stage':'forest','seed':null,'players':[{'id':'ann','companion':null},"
                "{'id':null,'units':null,'companion':'mira'}]}");
}

Test(battles, one_can_be_closed_to_spectators) {
    start_game(NULL);
    client *fan = log_in_by_ticket("fan");
    ask_ok(fan, "battle_watch", "'battle':'%s'", create("open", FOREST));

    const char *closed =
        create("closed", "{'stage':'forest','players':[{'id':'bob'}],'watchable':false}");
    ask_refused(fan, "forbidden", "battle_watch", "'battle':'%s'", closed);
    ask_refused(fan, "forbidden", "replay_get", "'battle':'%s'", closed);
}

Test(battles, repeats_that_race_make_one_battle) {
    static const char body[] = "{\"stage\":\"forest\",\"players\":[{\"id\":\"ann\"}]}";
    start_game(NULL);

    // While it is stopped they all pile up, to be read in one turn of its loop.
    int sockets[8];
    kill(game.pid, SIGSTOP);
    for (size_t i = 0; i < COUNT_OF(sockets); i++) {
        sockets[i] = post_without_waiting("/v1/battles/resolve", "k", body);
    }
    kill(game.pid, SIGCONT);

    const cJSON *result = resolve("k", FOREST);
    for (size_t i = 0; i < COUNT_OF(sockets); i++) {
        cr_expect(answer_holds(sockets[i], text_at(result, "battle")));
    }
    cr_expect_eq(size_at(GET_OK("/v1/results"), "results"), 1);
    cr_expect_eq(owned("ann", "gold"), integer_at(result, "players.0.rewards.gold"));
}

Test(battles, the_backends_own_units_and_items_are_used) {
    start_game(NULL);
    client *ann = log_in_by_ticket("ann");
    const char *battle = create(
        "k", "{'players':[{'id':'ann','level':7,'items':[{'item':'potion','count':1}],'units':["
             "{'unit':'cleric','name':'Sigrid','hp':310,'stats':{'max_hp':4000}},"
             "{'unit':'storm_hawk'}]}],'enemies':[{'unit':'ranger','stats':{'atk':1}}]}");

    const cJSON *state = expect(ann, "battle_start_sync");
    const cJSON *hero = entry_with(at(state, "units"), "name", "Sigrid");
    cr_expect_str_eq(text_at(state, "stage"), "duel");
    cr_expect_eq(size_at(state, "units"), 3);
    cr_expect_eq(integer_at(hero, "hp"), 310);
    cr_expect_eq(integer_at(hero, "max_hp"), 4000);
    cr_expect_eq(integer_at(hero, "level"), 7);

    const cJSON *prompt = expect(ann, "battle_prompt");
    const cJSON *drink = entry_with(at(prompt, "units.0.skills"), "item", "potion");
    cr_assert_not_null(drink, "%s", cJSON_PrintUnformatted(prompt));
    const cJSON *peck = at(prompt, "units.1.skills.0");
    ask_ok(ann, "battle_action_send",
           "'battle':'%s','prompt':%d,'actions':[{'unit':%d,'skill':'%s','target':%d},"
           "{'unit':%d,'skill':'%s','target':%d}]",
           battle, (int)integer_at(prompt, "prompt"), (int)integer_at(hero, "id"),
           text_at(drink, "skill"), (int)integer_at(hero, "id"),
           (int)integer_at(prompt, "units.1.unit"), text_at(peck, "skill"),
           (int)integer_at(peck, "targets.0"));
    fight(&ann, 1);

    cr_expect_str_eq(text_at(await_result(battle), "players.0.items_used.0.item"), "potion");
    cr_expect_eq(owned("ann", "potion"), 3);
}

Test(battles, a_bad_order_names_its_field_and_changes_nothing) {
    static const char *const cases[][2] = {
        {"{}", "players"},
        {"{'players':[{'id':'ann'}]}", "stage"},
        {"{'stage':'forrest','players':[{'id':'ann'}]}", "stage"},
        {"{'stage':'forest','players':[]}", "players"},
        {"{'stage':'forest','players':[{'id':'ann','side':1}]}", "players"},
        {"{'stage':'forest','players':[{'companion':'mira'}]}", "players"},
        {"{'stage':'duel','players':[{'id':'ann'}]}", "enemies"},
        {"{'stage':'duel','players':[{'id':'ann'},{'id':'bob'}]}", "players"},
        {"{'stage':'forest','players':['ann']}", "players[0]"},
        {WITH("'enemys':[]"), "enemys"},
        {WITH("'enemies':[]"), "enemies"},
        {WITH("'enemies':[{'unit':'nobody'}]"), "enemies[0].unit"},
        {WITH("'seed':1.5"), "seed"},
        {WITH("'metadata':{'id':9007199254740993}"), "metadata"},
        {WITH("'start_within':'soon'"), "start_within"},
        {WITH("'start_within':0"), "start_within"},
        {WITH("'start_within':'25h'"), "start_within"},
        {WITH("'watchable':1"), "watchable"},
        {WITH_SEAT(""), "players[1].id"},
        {WITH_SEAT("'id':'ann'"), "players[1].id"},
        {WITH_SEAT("'id':'guest:nobody'"), "players[1].id"},
        {WITH_SEAT("'id':'bob','side':2"), "players[1].side"},
        {WITH_SEAT("'id':'bob','level':0"), "players[1].level"},
        {WITH_SEAT("'companion':'nobody'"), "players[1].companion"},
        {WITH_SEAT("'id':'bob','items':[{'item':'tea','count':1}]"), "players[1].items[0].item"},
        {WITH_SEAT("'id':'bob','items':[{'item':'vault_key','count':1}]"),
         "players[1].items[0].item"},
        {WITH_SEAT("'id':'bob','items':[{'item':'potion','count':0}]"),
         "players[1].items[0].count"},
        {WITH_UNIT("'unit':'cleric','name':''"), "players[1].units[0].name"},
        {WITH_UNIT("'unit':'cleric','stats':{'atk':'high'}"), "players[1].units[0].stats"},
        {WITH_UNIT("'unit':'cleric','hp':0"), "players[1].units[0].hp"},
        {WITH_UNIT("'unit':'cleric','stats':{'luck':1}"), "players[1].units[0].stats"},
        {WITH_UNIT("'unit':'cleric','skills':{'juggle':2}"), "players[1].units[0].skills"},
        {WITH_UNIT("'unit':'cleric','gear':{'weapon':'potion'}"), "players[1].units[0].gear"},
    };
    start_game(NULL);

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_error(post("/v1/battles", "k", cases[i][0]), 400, "bad_request", cases[i][1]);
    }
    expect_error(post("/v1/battles", "k", "{'stage'"), 400, "bad_json", NULL);
    expect_error(
        post("/v1/battles", "k", "{'stage':'vault','charge_entry':true,'players':[{'id':'ann'}]}"),
        422, "against_rules", "players");
    expect_error(GET("/v1/battles/none"), 404, "not_found", "battle");
    expect_error(abort_battle("none"), 404, "not_found", "battle");
    expect_error(GET("/v1/players/ann/roster"), 404, "not_found", "player");
    create("k", FOREST);
}

Test(battles, an_aborted_one_refunds_and_has_its_result) {
    start_game(NULL);
    http_expect(201, put_roster("ann", "{'level':5,'units':[{'unit':'ranger'}]}"));
    http_expect(
        201, post("/v1/players/ann/grants", "key", "{'items':[{'item':'vault_key','count':1}]}"));
    const char *battle =
        create("k", "{'stage':'vault','charge_entry':true,'players':[{'id':'ann'}]}");
    cr_expect_eq(owned("ann", "vault_key"), 0);

    cr_expect_str_eq(text_at(http_expect(200, abort_battle(battle)), "result.abort_reason"),
                     "requested");
    cr_expect_str_eq(text_at(http_expect(200, abort_battle(battle)), "outcome"), "aborted");
    cr_expect_eq(owned("ann", "vault_key"), 1);
    cr_expect_eq(owned("ann", "potion"), 3);
    cr_expect_str_eq(text_at(expect(log_in_by_ticket("ann"), "battle_end_sync"), "outcome"),
                     "aborted");

    const char *missed =
        create("m", "{'stage':'forest','start_within':'50ms','players':[{'id':'bob'}]}");
    cr_expect_str_eq(text_at(await_result(missed), "abort_reason"), "no_show");
    cr_expect_eq(size_at(GET_OK("/v1/results"), "results"), 2);

    const cJSON *first = GET_OK("/v1/battles?status=ended&limit=1");
    const cJSON *second =
        GET_OK("/v1/battles?status=ended&limit=1&after=%s", text_at(first, "next"));
    cr_expect_str_eq(text_at(first, "battles.0.battle"), battle);
    cr_expect_str_eq(text_at(second, "battles.0.battle"), missed);
    cr_expect_null(at(second, "next"));
}

Test(battles, resolving_pays_the_player_and_disturbs_nobody) {
    static const char arena_order[] =
        "{'seed':7,'players':[{'id':'ann','level':30},{'id':'bob','side':1,'stand_in':true}]}";
    start_game(NULL);
    client *ann = log_in_by_ticket("ann");
    client *bob = log_in_by_ticket("bob");
    ask_ok(ann, "battle_start_send", "'stage':'training'");
    skip_unread(ann);

    const cJSON *result = resolve("first", arena_order);
    cr_expect_str_eq(text_at(result, "outcome"), "victory");
    cr_expect(!boolean_at(result, "players.0.bot") && boolean_at(result, "players.1.bot"));
    cr_expect_eq(owned("ann", "gold"), 30);
    cr_expect(cJSON_Compare(resolve("first", arena_order), result, true));
    cr_expect_eq(owned("ann", "gold"), 30);
    cr_expect(
        cJSON_Compare(at(resolve("second", arena_order), "units"), at(result, "units"), true));

    resolve("third", "{'players':[{'id':'cat'},{'id':'bob','side':1,'level':30,'stand_in':true}]}");
    cr_expect_eq(owned("bob", "gold"), 0);
    const cJSON *paid = expect_last(ann, "profile_sync");
    cr_expect_str_eq(text_at(paid, "reason"), "resolve");
    cr_expect_eq(integer_at(paid, "profile.gold"), 60);
    expect_none(ann, NULL);
    expect_none(bob, NULL);
    cr_expect_str_eq(text_at(ask_ok(ann, "battle_get", NULL), "state.stage"), "training");
}

Test(battles, a_long_resolution_lets_others_in_and_outlives_a_crash) {
    static const char body[] = "{\"stage\":\"training\",\"players\":[{\"id\":\"ann\"}]}";
    start_game(NULL);
    int waiting = loopback_connect(game.admin_port);
    dprintf(waiting,
            "POST /v1/battles/resolve HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer " TOKEN "\r\n"
            "Idempotency-Key: k\r\nContent-Length: %zu\r\n\r\n%s",
            strlen(body), body);

    const cJSON *live = NULL;
    while ((live = at(GET_OK("/v1/battles"), "battles.0")) == NULL) {
        cr_assert_eq(size_at(GET_OK("/v1/results"), "results"), 0, "it held up the other requests");
    }
    crash_game();
    close(waiting);

    const cJSON *result = resolve("k", body);
    cr_expect_str_eq(text_at(result, "battle"), text_at(live, "battle"));
    cr_expect_eq(integer_at(result, "rounds"), 1000);
    cr_expect_eq(size_at(GET_OK("/v1/results"), "results"), 1);
    expect_none(log_in_by_ticket("ann"), NULL);
}

Test(battles, clients_can_be_kept_from_starting_any) {
    start_game(ARGUMENTS("--client-battles", "off", "--guests", "on"));
    client *ann = log_in_by_ticket("ann");
    client *bob = server_login(&game, "Bob");

    cr_expect_eq(size_at(ask_ok(ann, "stage_list", NULL), "stages"), 0);
    ask_refused(ann, "forbidden", "battle_start_send", "'stage':'forest'");
    ask_refused(ann, "forbidden", "match_join", "'queue':'duel'");
    ask_refused(ann, "forbidden", "challenge_send", "'player':'%s'", bob->id);

    create("k", FOREST);
    expect(ann, "battle_start_sync");
}
