#include "tests/server/admin/fixture.h"

SUITE(moderation);

static const cJSON *try_to_return(const client *earlier, const char *code) {
    return ask_refused(server_connect(&game), code, "login", "'protocol':1,'token':'%s'",
                       earlier->token);
}

Test(moderation, a_kicked_player_may_return_until_the_tokens_are_revoked) {
    start_game(NULL);
    client *ann = server_login(&game, "Ann");

    cr_expect_not(boolean_at(ADMIN_OK("POST", "/v1/players/%s/kick", ann->id), "player.online"));
    expect_goodbye(ann, "kicked");
    ADMIN_OK("POST", "/v1/players/%s/kick", ann->id);

    ann = server_return(&game, ann);
    ADMIN_OK("DELETE", "/v1/players/%s/tokens", ann->id);
    expect_goodbye(ann, "kicked");
    try_to_return(ann, "bad_credentials");
    server_await_log(&game, "admin token 1 from 127.0.0.1: revoke tokens player=guest:");
}

Test(moderation, an_operator_replaces_a_name_online_or_not) {
    start_game(NULL);
    client *ann = server_login(&game, "Ann");
    client *rude = server_login(&game, "Rude");
    recruit(ann, rude);
    expect(ann, "party_sync");

    http_expect(400, AS_ADMIN("PUT", "{'name':''}", "/v1/players/%s/name", rude->id));
    http_expect(404, AS_ADMIN("PUT", "{'name':'Bob'}", "/v1/players/nobody/name"));
    http_expect(200, AS_ADMIN("PUT", "{'name':'Bob'}", "/v1/players/%s/name", rude->id));
    const cJSON *told = expect(rude, "profile_sync");
    cr_expect_str_eq(text_at(told, "reason"), "renamed");
    cr_expect_str_eq(text_at(told, "profile.name"), "Bob");
    cr_expect_str_eq(text_at(expect(ann, "party_sync"), "party.members.1.name"), "Bob");

    ADMIN_OK("POST", "/v1/players/%s/kick", rude->id);
    http_expect(200, AS_ADMIN("PUT", "{'name':'Cy'}", "/v1/players/%s/name", rude->id));
    server_stop(&game, SIGKILL);
    start_game(NULL);
    cr_expect_str_eq(text_at(ADMIN_OK("GET", "/v1/players/%s", rude->id), "player.name"), "Cy");
}

Test(moderation, a_mute_silences_every_channel_until_it_is_lifted) {
    start_game(NULL);
    client *ann = server_login(&game, "Ann");
    client *bob = server_login(&game, "Bob");
    recruit(ann, bob);
    ask_ok(ann, "zone_enter", "'zone':'harbour'");

    cr_expect(boolean_at(ADMIN_OK("PUT", "/v1/mutes/%s", ann->id), "player.muted"));
    const char *channels[] = {"world", "zone", "private", "recruit"};
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        ask_refused(ann, "forbidden", "chat_send", "'channel':'%s','player':'%s','text':'hi'",
                    channels[i], bob->id);
    }
    ask_refused(ann, "forbidden", "party_chat", "'text':'hi'");
    expect_none(bob, "chat_recv");
    ask_refused(ann, "forbidden", "profile_set", "'name':'Read this'");
    const cJSON *error = ask_refused(ann, "forbidden", "profile_set", "'portrait':'or this'");
    cr_expect_str_eq(text_at(error, "reason"), "muted");

    ADMIN_OK("DELETE", "/v1/mutes/%s", ann->id);
    ask_ok(ann, "party_chat", "'text':'sorry'");
    cr_expect_str_eq(text_at(expect(bob, "party_chat"), "text"), "sorry");
}

Test(moderation, a_ban_survives_a_crash_and_can_be_lifted) {
    start_game(NULL);
    client *ann = server_login(&game, "Ann");
    start_battle(ann, "forest");

    http_expect(200,
                AS_ADMIN("PUT", "{'duration_ms':3600000,'reason':'spam'}", "/v1/bans/%s", ann->id));
    expect_goodbye(ann, "kicked");
    server_stop(&game, SIGKILL);
    start_game(NULL);
    expect_part(text_at(try_to_return(ann, "banned"), "message"), "banned for another ");

    const cJSON *ban = at(ADMIN_OK("GET", "/v1/bans"), "bans.0");
    cr_expect_str_eq(text_at(ban, "name"), "Ann");
    cr_expect_str_eq(text_at(ban, "reason"), "spam");
    cr_expect_eq(integer_at(ban, "ends_at") - integer_at(ban, "made_at"), 3600000);

    ADMIN_OK("DELETE", "/v1/bans/%s", ann->id);
    server_return(&game, ann);
}

Test(moderation, a_ban_ends_by_itself) {
    start_game(NULL);
    client *ann = server_login(&game, "Ann");

    http_expect(200, AS_ADMIN("PUT", "{'duration_ms':1}", "/v1/bans/%s", ann->id));
    while (size_at(ADMIN_OK("GET", "/v1/bans"), "bans") > 0) {
    }
    server_return(&game, ann);
}

Test(moderation, lists_come_in_pages_and_players_can_be_searched) {
    start_game(NULL);
    const char *names[] = {"Ann", "Bob", "Joanna"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ADMIN_OK("PUT", "/v1/mutes/%s", server_login(&game, names[i])->id);
    }

    const char *lists[] = {"players", "mutes"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const cJSON *first = ADMIN_OK("GET", "/v1/%s?limit=2", lists[i]);
        const cJSON *last =
            ADMIN_OK("GET", "/v1/%s?limit=2&after=%s", lists[i], text_at(first, "next"));
        cr_expect_eq(size_at(first, lists[i]), 2);
        cr_expect_eq(size_at(last, lists[i]), 1);
        cr_expect_null(at(last, "next"));
    }
    cr_expect_eq(size_at(ADMIN_OK("GET", "/v1/players?search=ANN"), "players"), 2);
}

Test(moderation, a_battle_can_be_watched_to_its_end) {
    start_game(NULL);
    client *ann = server_login(&game, "Ann");
    const char *battle = start_battle(ann, "forest");

    cr_expect_str_eq(text_at(ADMIN_OK("GET", "/v1/battles"), "battles.0.players.0.name"), "Ann");
    const cJSON *live = ADMIN_OK("GET", "/v1/battles/%s/watch", battle);
    cr_expect_str_eq(text_at(live, "state.units.0.owner"), ann->id);

    fight(&ann, 1);
    const cJSON *ended = ADMIN_OK("GET", "/v1/battles/%s/watch?step=1", battle);
    cr_expect_str_eq(text_at(ended, "outcome"), "victory");
    cr_expect_eq(integer_at(ended, "steps.0.step"), 2);
    http_expect(404, AS_ADMIN("GET", NULL, "/v1/battles/none/watch"));
}

Test(moderation, an_offline_player_is_found_by_the_start_of_their_name) {
    start_game(NULL);
    client *banned = server_login(&game, "ÉLISE");
    server_login(&game, "Élise the Second");
    server_login(&game, "Not Élise");
    server_login(&game, "Émile");
    ADMIN_OK("PUT", "/v1/bans/%s", banned->id);

    const cJSON *page = ADMIN_OK("GET", "/v1/accounts?name=%%C3%%A9li&limit=1");
    cr_expect_str_eq(text_at(page, "players.0.id"), banned->id);
    cr_expect(boolean_at(page, "players.0.banned") && !boolean_at(page, "players.0.online"));

    buffer after = {0};
    for (const char *byte = text_at(page, "next"); *byte != '\0'; byte++) {
        buffer_format(&after, "%%%02X", (unsigned char)*byte);
    }
    page = ADMIN_OK("GET", "/v1/accounts?name=%%C3%%A9li&after=%s", buffer_text(&after));
    cr_expect_eq(size_at(page, "players"), 1);
    cr_expect(boolean_at(page, "players.0.online"));
    cr_expect_null(at(page, "next"));

    http_expect(400,
                AS_ADMIN("GET", NULL, "/v1/accounts?name=other&after=%s", buffer_text(&after)));
    http_expect(400, AS_ADMIN("GET", NULL, "/v1/accounts?name=%%FF"));
    http_expect(400, AS_ADMIN("GET", NULL, "/v1/accounts"));
    buffer_free(&after);
}
