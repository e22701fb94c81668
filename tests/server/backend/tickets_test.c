#include "base/text.h"
#include "server/players/accounts/accounts.h"
#include "storage/operations/players/accounts.h"
#include "tests/server/backend/studio.h"
#include "tests/support/world.h"

// The world's clock starts at 1,800,000,000 s.
#define ANN "'sub':'ann'," IN_FORCE

static world realm;

static void set_keys(const char *first, const char *second) {
    accounts_set_ticket_keys(realm.core, (const char *[]){first, second}, second != NULL ? 2 : 1);
}

static void begin(void) {
    world_start(&realm);
    set_keys(KEY, NULL);
}

static void end(void) {
    world_end(&realm);
}

static const cJSON *admitted(const char *ticket) {
    return ask_ok(world_connect(&realm), "login", "'protocol':1,'ticket':'%s'", ticket);
}

static void refused(const char *ticket, const char *cause) {
    const cJSON *error = ask_refused(world_connect(&realm), "bad_credentials", "login",
                                     "'protocol':1,'ticket':'%s'", ticket);
    cr_expect_not_null(strstr(text_at(error, "message"), cause), "wanted %s: %s", cause,
                       text_at(error, "message"));
}

TestSuite(tickets, .init = begin, .fini = end);

Test(tickets, the_first_makes_the_account_and_later_ones_update_it) {
    const cJSON *first = admitted(sign(KEY, HS256, "{" ANN "}"));
    cr_expect_str_eq(text_at(first, "player.id"), "ann");
    cr_expect_str_eq(text_at(first, "player.name"), "ann");
    cr_expect_eq(integer_at(first, "player.level"), 1);

    admitted(sign(KEY, HS256, "{" ANN ",'name':'安娜','level':40,'portrait':'fox'}"));
    world_crash(&realm);
    set_keys(KEY, NULL);

    const cJSON *later = admitted(sign(KEY, HS256, "{" ANN "}"));
    cr_expect_str_eq(text_at(later, "player.name"), "安娜");
    cr_expect_str_eq(text_at(later, "player.portrait"), "fox");
    cr_expect_eq(integer_at(later, "player.level"), 40);
    cr_expect_eq(world_query(&realm, "SELECT sum(amount) FROM ledger WHERE player = ?1", "ann"), 3);
}

Test(tickets, two_first_logins_at_once_make_one_account) {
    client *phone = world_connect(&realm);
    client *tablet = world_connect(&realm);

    world_stall(&realm, true);
    say(phone, "{'type':'login','id':1,'protocol':1,'ticket':'%s'}", sign(KEY, HS256, "{" ANN "}"));
    say(tablet, "{'type':'login','id':1,'protocol':1,'ticket':'%s'}",
        sign(KEY, HS256, "{" ANN "}"));
    world_stall(&realm, false);

    expect(tablet, "ok");
    expect_goodbye(phone, "replaced");
    cr_expect_eq(world_query(&realm, "SELECT sum(amount) FROM ledger WHERE player = ?1", "ann"), 3);
}

Test(tickets, the_token_lasts_the_session_and_not_the_ticket) {
    realm.settings.session_ttl_ms = 600000;
    world_restart(&realm);
    set_keys(KEY, NULL);
    const char *brief = sign(KEY, HS256, "{'sub':'ann','aud':'turnstone','exp':1800000060}");
    const char *token = text_at(admitted(brief), "token");

    world_advance(&realm, 590000);
    refused(brief, "expired");
    ask_ok(world_connect(&realm), "login", "'protocol':1,'token':'%s'", token);

    world_advance(&realm, 10001);
    ask_refused(world_connect(&realm), "bad_credentials", "login", "'protocol':1,'token':'%s'",
                token);
}

Test(tickets, each_claim_is_checked) {
    static const char *const cases[][2] = {
        {"{'sub':'ann','aud':'turnstone'}", "exp"},
        {"{'sub':'ann','aud':'turnstone','exp':'4000000000'}", "exp"},
        {"{'sub':'ann','aud':'turnstone','exp':1800000000}", "expired"},
        {"{'sub':'ann','aud':'turnstone','exp':1800000060000}", "milliseconds"},
        {"{" ANN ",'nbf':1800000100}", "not in force"},
        {"{'sub':'ann','exp':4000000000}", "aud"},
        {"{'sub':'ann','aud':'shop','exp':4000000000}", "aud"},
        {"{'sub':'ann','aud':{'a':'turnstone'},'exp':4000000000}", "aud"},
        {"{" IN_FORCE "}", "sub"},
        {"{'sub':7," IN_FORCE "}", "sub"},
        {"{'sub':'guest:ann'," IN_FORCE "}", "guest:"},
        {"{'sub':'bot:1'," IN_FORCE "}", "bot:"},
        {"{" ANN ",'name':''}", "name"},
        {"{" ANN ",'level':0}", "level"},
        {"['ann']", "object"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        refused(sign(KEY, HS256, cases[i][0]), cases[i][1]);
    }
    cr_expect_eq(world_query(&realm, "SELECT count(*) FROM players", NULL), 0);

    admitted(sign(KEY, HS256, "{'sub':'ann','aud':['shop','turnstone'],'exp':1800000000.5}"));
    admitted(sign(KEY, HS256, "{" ANN ",'nbf':1800000020}"));
}

Test(tickets, only_a_whole_hs256_signature_will_do) {
    refused("", "three parts");
    refused("a.b", "three parts");
    refused("a.b.c.d", "three parts");
    refused("..", "HS256");
    refused(sign(KEY, "{'alg':'none'}", "{" ANN "}"), "HS256");
    refused(sign(KEY, "{'alg':'HS512'}", "{" ANN "}"), "HS256");
    refused(sign(KEY, "{'alg':'HS256','crit':['b64']}", "{" ANN "}"), "HS256");
    refused(sign("another-key", HS256, "{" ANN "}"), "keys");

    char ticket[512];
    text_copy(ticket, sizeof ticket, sign(KEY, HS256, "{" ANN "}"));
    for (size_t i = 0; ticket[i] != '\0'; i++) {
        char kept = ticket[i];
        ticket[i] = kept == 'A' ? 'B' : 'A';
        refused(ticket, "ticket");
        ticket[i] = '\0';
        refused(ticket, "ticket");
        ticket[i] = kept;
    }
    admitted(ticket);
}

SUITE(ticket_keys);

static const cJSON *log_in_with(const char *key) {
    return ask(server_connect(&game), "login", "'protocol':1,'ticket':'%s'",
               sign(key, HS256, "{" ANN "}"));
}

Test(ticket_keys, they_rotate_on_reload_and_turn_guests_off) {
    start_game(NULL);
    ask_refused(server_connect(&game), "forbidden", "login", "'protocol':1,'name':'Guest'");
    cr_expect_str_eq(text_at(log_in_with("the-key-that-comes-next"), "code"), "bad_credentials");

    server_write(&game, "keys", "the-key-that-comes-next\r\n\nthe-key-that-comes-after\n");
    kill(game.pid, SIGHUP);
    server_await_log(&game, "reloaded the ticket keys");

    cr_expect_str_eq(text_at(log_in_with(KEY), "code"), "bad_credentials");
    cr_expect_str_eq(text_at(log_in_with("the-key-that-comes-next"), "type"), "ok");
    cr_expect_str_eq(text_at(log_in_with("the-key-that-comes-after"), "type"), "ok");
}

Test(tickets, a_player_keeps_only_their_newest_tokens) {
    const char *tokens[STORAGE_TOKENS_MAX + 1] = {0};
    admitted(sign(KEY, HS256, "{'sub':'bob'," IN_FORCE "}"));
    for (size_t i = 0; i < COUNT_OF(tokens); i++) {
        world_advance(&realm, 1);
        tokens[i] = text_at(admitted(sign(KEY, HS256, "{" ANN "}")), "token");
    }

    const char *count = "SELECT count(*) FROM tokens WHERE player = ?1";
    cr_expect_eq(world_query(&realm, count, "ann"), STORAGE_TOKENS_MAX);
    cr_expect_eq(world_query(&realm, count, "bob"), 1);
    ask_refused(world_connect(&realm), "bad_credentials", "login", "'protocol':1,'token':'%s'",
                tokens[0]);
    ask_ok(world_connect(&realm), "login", "'protocol':1,'token':'%s'", tokens[1]);
}

Test(tickets, a_name_that_one_has_set_stays) {
    client *ann = world_connect(&realm);
    const cJSON *reply =
        ask_ok(ann, "login", "'protocol':1,'ticket':'%s'", sign(KEY, HS256, "{" ANN "}"));
    ask_ok(ann, "profile_set", "'name':'Anne'");

    admitted(sign(KEY, HS256, "{" ANN ",'name':'Anne'}"));
    world_crash(&realm);
    ann = world_connect(&realm);
    ask_ok(ann, "login", "'protocol':1,'token':'%s'", text_at(reply, "token"));

    const cJSON *error = ask_refused(ann, "forbidden", "profile_set", "'name':'Admin'");
    cr_expect_str_eq(text_at(error, "reason"), "name_fixed");
    ask_ok(ann, "profile_set", "'name':'Anne','portrait':'fox'");
}
