// What a backend can keep from clients.
#include "base/text.h"
#include "tests/server/backend/studio.h"

SUITE(switches);

static const struct {
    const char *feature;
    const char *type;
    const char *fields;
} requests[] = {
    {"battles", "battle_start_send", "'stage':'none'"},
    {"battles", "challenge_send", "'player':'nobody'"},
    {"matchmaking", "match_join", "'queue':'none'"},
    {"chat", "chat_send", "'channel':'world','text':'Hi'"},
    {"chat", "party_chat", "'text':'Hi'"},
    {"renaming", "profile_set", "'name':'Anna'"},
    {"purchases", "unit_unlock", "'unit':'none'"},
    {"purchases", "exchange_make", "'exchange':'none','key':'k'"},
    {"purchases", "skill_upgrade", "'unit':'none','skill':'none'"},
    {"deletion", "account_delete", "'unused':true"}, // Last, since it closes the connection.
};

// `features` are parted by spaces.
static void expect_off(const char *features, const char *const *flags) {
    start_game(flags);
    client *ann = log_in_by_ticket("ann");
    const cJSON *catalog = ask_ok(ann, "catalog_get", "'limit':1");
    buffer listed = {0};
    JSON_EACH (name, at(catalog, "turned_off")) {
        buffer_format(&listed, "%s%s", listed.length > 0 ? " " : "", name->valuestring);
    }
    cr_expect_str_eq(buffer_text(&listed), features);
    buffer_free(&listed);

    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        const cJSON *reply = ask(ann, requests[i].type, "%s", requests[i].fields);
        cr_expect_eq(text_equal(json_string_or(reply, "reason", ""), "turned_off"),
                     text_has_word(features, requests[i].feature), "%s with \"%s\" off",
                     requests[i].type, features);
    }
    server_stop(&game, SIGKILL);
}

// By default, one who comes by ticket may not delete their account.
#define DELETING "--deletion", "on"

Test(switches, each_is_its_own) {
    expect_off("battles", ARGUMENTS("--client-battles", "off", "--matchmaking", "on", DELETING));
    expect_off("battles matchmaking", ARGUMENTS("--client-battles", "off", DELETING));
    expect_off("matchmaking", ARGUMENTS("--matchmaking", "off", DELETING));
    expect_off("chat", ARGUMENTS("--chat", "off", DELETING));
    expect_off("renaming", ARGUMENTS("--renaming", "off", DELETING));
    expect_off("purchases", ARGUMENTS("--purchases", "off", DELETING));
    expect_off("deletion", ARGUMENTS("--deletion", "off"));
    expect_off("", ARGUMENTS(DELETING));
}
