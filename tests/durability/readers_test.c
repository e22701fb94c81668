// The cap on unsent bytes cuts off those who do not read, and nobody else.
#include <unistd.h>

#include "base/json_write.h"
#include "tests/durability/fixture.h"

enum {
    CAP_BYTES = 1024 * 1024,
    CHATS_MAX = 20000,
    CHATS_PER_TURN = 200,
    MONSTERS = 63,
    PASSIVES = 64,
    POLL_US = 50000,
};

TEST_SUITE(readers);

// Returns whether the party has heard that its third member is offline.
static bool chat_and_fight(client *ann, client *bob, const char *text) {
    for (int i = 0; i < CHATS_PER_TURN; i++) {
        say(ann, "{'type':'party_chat','text':'%s'}", text);
        expect(ann, "party_chat");
        cr_assert_str_eq(text_at(expect(bob, "party_chat"), "text"), text);
    }
    answer(ann, expect(ann, "battle_prompt"));
    answer(bob, expect(bob, "battle_prompt"));
    expect(bob, "battle_turn_result");
    return count_unread(ann, "party_sync") > 0;
}

Test(readers, one_who_stops_reading_is_cut_alone_and_can_resume) {
    server_start(&real, ARGUMENTS("--idle-timeout", "1h", "--turn-timeout", "1h"));
    client *ann = server_login(&real, "Ann");
    client *bob = server_login(&real, "Bob");
    client *cy = server_login(&real, "Cy");
    recruit(ann, bob);
    recruit(ann, cy);
    start_battle(ann, "training");
    ask_ok(cy, "battle_auto", "'on':true");

    buffer text = {0};
    for (int i = 0; i < 500; i++) {
        buffer_append_text(&text, "\U0001F409");
    }
    for (int sent = 0; !chat_and_fight(ann, bob, buffer_text(&text)); sent += CHATS_PER_TURN) {
        cr_assert_lt(sent, CHATS_MAX, "Cy was never cut off");
    }
    buffer_free(&text);
    cr_expect_not(boolean_at(expect(ann, "party_sync"), "party.members.2.online"));
    cr_expect_gt(bob->transcript.length, CAP_BYTES);

    const cJSON *state = expect(server_return(&real, cy), "battle_start_sync");
    cr_expect_eq(integer_at(state, "step"),
                 integer_at(ask_ok(bob, "battle_get", NULL), "state.step"));
}

Test(readers, the_longest_replay_arrives_whole) {
    server_start(&real, ARGUMENTS("--reconnect-window", "10ms"));
    client *leaver = server_login(&real, "Bob");
    client *ann = server_login(&real, "Ann");
    const char *battle = start_battle(leaver, "training");
    drop(leaver);

    const cJSON *page = NULL;
    while (at(page = ask(ann, "replay_get", "'battle':'%s','limit':100", battle), "code") != NULL) {
        cr_assert_str_eq(text_at(page, "code"), "in_battle");
        usleep(POLL_US);
    }

    int steps = size_at(page, "steps");
    while (at(page, "next") != NULL) {
        page = ask_ok(ann, "replay_get", "'battle':'%s','limit':100,'after':'%s'", battle,
                      text_at(page, "next"));
        steps += size_at(page, "steps");
    }
    cr_expect_eq(steps, 1000);
    cr_expect_gt(ann->transcript.length, CAP_BYTES);
}

static void write_passive_id(buffer *out, const char *key, int number) {
    json_begin_value(out, key);
    buffer_format(out, "\"p%0120d\"", number);
}

// As many units as a battle holds, each with many passives of long names.
static void write_crowded_tables(buffer *out) {
    buffer_append_text(out, "{\"game\":[{\"id\":\"game\",\"starter_units\":[\"hero\"]}],"
                            "\"skills\":[{\"id\":\"wave\",\"slot\":\"basic\"}],\"statuses\":[");
    for (int i = 0; i < PASSIVES; i++) {
        json_object(out, NULL);
        write_passive_id(out, "id", i);
        json_object_end(out);
    }
    buffer_append_text(out,
                       "],\"units\":[{\"id\":\"hero\",\"kind\":\"hero\",\"skills\":[\"wave\"]},"
                       "{\"id\":\"imp\",\"skills\":[\"wave\"],\"passives\":[");
    for (int i = 0; i < PASSIVES; i++) {
        write_passive_id(out, NULL, i);
    }
    buffer_append_text(out,
                       "]}],\"stages\":[{\"id\":\"pit\",\"round_cap\":1,\"waves\":[{\"units\":[");
    for (int i = 0; i < MONSTERS; i++) {
        json_string(out, NULL, "imp");
    }
    buffer_append_text(out, "]}]}]}");
}

Test(readers, a_state_larger_than_the_cap_arrives_at_the_start_at_a_return_and_in_a_replay) {
    buffer tables = {0};
    write_crowded_tables(&tables);
    serve_tables(buffer_text(&tables));
    buffer_free(&tables);

    client *ann = server_login(&real, "Ann");
    const char *battle = start_battle(ann, "pit");
    expect(ann, "battle_prompt");
    cr_expect_gt(ann->transcript.length, CAP_BYTES);

    client *again = server_return(&real, ann);
    cr_expect_eq(size_at(ask_ok(again, "battle_get", NULL), "state.units"), MONSTERS + 1);
    fight(&again, 1);
    cr_expect_eq(size_at(ask_ok(again, "replay_get", "'battle':'%s'", battle), "state.units"),
                 MONSTERS + 1);
}
