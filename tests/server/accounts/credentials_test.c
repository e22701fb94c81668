#include "server/players/accounts/transfer_code.h"
#include "tests/server/accounts/fixture.h"
#include "tests/support/world.h"

#define WITH_CODE "'protocol':1,'transfer_code':'%s'"

ACCOUNTS_SUITE(credentials);

static const char *code_of(client *player) {
    return text_at(ask_ok(player, "transfer_code_get", NULL), "transfer_code");
}

Test(transfer_code, it_is_read_as_people_type_it) {
    static const char *const spellings[] = {
        "01AB-CDEF-GHJK-MNPQ",
        "olab cdef ghjk mnpq",
        " OIABCDEFGHJKMNPQ\n",
        "０１ＡＢー cdef—ghjk　mnpq",
    };
    char code[TRANSFER_CODE_SIZE];
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        cr_assert(transfer_code_read(spellings[i], code), "%s", spellings[i]);
        cr_expect_str_eq(code, spellings[0]);
    }
    cr_expect_not(transfer_code_read("", code));
    cr_expect_not(transfer_code_read("01AB-CDEF-GHJK-MNP", code));
    cr_expect_not(transfer_code_read("01AB-CDEF-GHJK-MNPQR", code));
    cr_expect_not(transfer_code_read("01AB-CDEF-GHJK-MNPU", code));
}

Test(transfer_code, an_address_gets_ten_guesses_and_then_one_every_ten_seconds) {
    world limited = {.settings.rate_limit = 1000};
    world_start(&limited);
    const char *code = code_of(world_login(&limited, "Ann"));

    for (int i = 0; i < 10; i++) {
        ask_refused(world_connect(&limited), "bad_credentials", "login", WITH_CODE,
                    "0000-0000-0000-0000");
    }
    const cJSON *refused =
        ask_refused(world_connect(&limited), "rate_limited", "login", WITH_CODE, code);
    cr_expect_eq(integer_at(refused, "retry_after_ms"), 10000);
    world_advance(&limited, 10000);
    ask_ok(world_connect(&limited), "login", WITH_CODE, code);
    world_end(&limited);
}

Test(credentials, a_code_moves_the_account_once_and_signs_the_old_device_out) {
    client *old = server_login(&game, "Ann");
    const char *replaced = code_of(old);
    const char *code = code_of(old);
    cr_expect_str_eq(tables_holding(code), "");
    crash_operated();
    old = server_return(&game, old);

    client *new = server_connect(&game);
    ask_refused(new, "bad_credentials", "login", WITH_CODE, replaced);
    ask_refused(new, "bad_request", "login", "'protocol':1,'transfer_code':7");
    ask_ok(old, "profile_get", NULL);
    new = log_in_with(WITH_CODE, code);
    cr_expect_str_eq(new->id, old->id);
    const cJSON *goodbye = expect(old, "goodbye");
    cr_expect_str_eq(text_at(goodbye, "reason"), "replaced");
    cr_expect(boolean_at(goodbye, "transferred"));
    ask_ok(server_connect(&game), "login", WITH_CODE ",'token':'%s'", code, new->token);
    cr_expect_null(at(expect(new, "goodbye"), "transferred"));

    crash_operated();
    ask_refused(server_connect(&game), "bad_credentials", "login", WITH_CODE, code);
    cr_expect_str_eq(reason_for_refusing(old), "transferred");
    cr_expect_str_eq(server_return(&game, new)->id, old->id);
}

Test(credentials, only_the_device_that_used_a_code_can_repeat_it) {
    client *old = server_login(&game, "Ann");
    const char *code = code_of(old);
    client *unheard = log_in_with(WITH_CODE ",'transfer_key':'mine'", code);
    crash_operated();

    client *new = server_connect(&game);
    ask_refused(new, "bad_credentials", "login", WITH_CODE, code);
    ask_refused(new, "bad_credentials", "login", WITH_CODE ",'transfer_key':'other'", code);
    new = log_in_with(WITH_CODE ",'transfer_key':'mine'", code);
    cr_expect_str_eq(new->id, old->id);
    cr_expect_str_eq(reason_for_refusing(unheard), "transferred");

    query_database("UPDATE transfer_codes SET used_at = used_at - 24 * 3600 * 1000");
    ask_refused(server_connect(&game), "bad_credentials", "login",
                WITH_CODE ",'transfer_key':'mine'", code);
}

Test(credentials, a_ban_spares_the_code_and_revoking_tokens_does_not) {
    client *ann = server_login(&game, "Ann");
    const char *code = code_of(ann);
    http_expect(200, OPERATE("PUT", "{}", "/v1/bans/%s", ann->id));
    ask_refused(server_connect(&game), "banned", "login", WITH_CODE, code);
    http_expect(200, OPERATE("DELETE", NULL, "/v1/bans/%s", ann->id));

    client *new = log_in_with(WITH_CODE, code);
    code = code_of(new);
    http_expect(200, OPERATE("DELETE", NULL, "/v1/players/%s/tokens", ann->id));
    ask_refused(server_connect(&game), "bad_credentials", "login", WITH_CODE, code);

    const cJSON *refused = ask_refused(log_in_as("u1"), "forbidden", "transfer_code_get", NULL);
    cr_expect_str_eq(text_at(refused, "reason"), "not_guest");
}

static const char *reason_for_not_linking(client *player, const char *id) {
    return text_at(
        ask_refused(player, "forbidden", "account_link", "'ticket':'%s'", ticket_for(id)),
        "reason");
}

Test(credentials, a_link_opens_the_guests_account_and_overwrites_nothing) {
    client *ann = server_login(&game, "Ann");
    client *bob = server_login(&game, "Bob");
    client *holder = log_in_as("taken");
    ask_refused(ann, "bad_credentials", "account_link", "'ticket':'nonsense'");
    cr_expect_str_eq(reason_for_not_linking(ann, "taken"), "identity_taken");
    cr_expect_str_eq(reason_for_not_linking(holder, "u1"), "not_guest");

    ask_ok(ann, "account_link", "'ticket':'%s'", ticket_for("u1"));
    ask_ok(ann, "account_link", "'ticket':'%s'", ticket_for("u1"));
    cr_expect_str_eq(reason_for_not_linking(ann, "u2"), "linked");
    cr_expect_str_eq(reason_for_not_linking(bob, "u1"), "identity_taken");

    crash_operated();
    cr_expect_str_eq(log_in_as("u1")->id, ann->id);
    cr_expect_str_eq(log_in_as("taken")->id, "taken");
    ann = server_return(&game, ann);

    // The backend goes on using its own id.
    http_expect(201, post("/v1/players/u1/grants", "gift", "{'gold':5}"));
    cr_expect_eq(owned(ann->id, "gold"), 5);
    create("k", "{'stage':'training','players':[{'id':'u1'}]}");
    expect(ann, "battle_start_sync");
    cr_expect_eq(query_database("SELECT count(*) FROM players"), 3);

    http_expect(200, OPERATE("DELETE", NULL, "/v1/players/u1"));
    cr_expect_str_eq(log_in_as("u1")->id, "u1");
}
