// Clients of both encodings in one battle. Every other test mixes them too: see log_in_as_guest.
#include <criterion/criterion.h>

#include "tests/support/world.h"

static world here;

static void set_up(void) {
    world_start(&here);
}

static void tear_down(void) {
    world_end(&here);
}

TestSuite(encodings, .init = set_up, .fini = tear_down, .timeout = 60);

static client *log_in(const char *encoding) {
    client *self = world_connect(&here);
    self->encoding = encoding;
    return log_in_as_guest(self, "Ann");
}

Test(encodings, both_kinds_of_client_are_told_the_same) {
    client *party[] = {log_in("json"), log_in("compact")};
    recruit(party[0], party[1]);
    ask_ok(party[0], "battle_start_send", "'stage':'forest'");
    fight(party, COUNT_OF(party));

    const char *told[] = {buffer_text(&party[0]->transcript), buffer_text(&party[1]->transcript)};
    size_t compared = 0;
    for (const char *line = told[0]; *line != '\0'; line = strchr(line, '\n') + 1) {
        if (strncmp(line, "{\"type\":\"battle_turn_result\"", 28) == 0 ||
            strncmp(line, "{\"type\":\"battle_start_sync\"", 27) == 0) {
            cr_assert_not_null(memmem(told[1], strlen(told[1]), line, strcspn(line, "\n") + 1));
            compared++;
        }
    }
    cr_expect_gt(compared, 2);
    cr_expect_eq(party[0]->frame_bytes, 0);
    cr_expect_lt(party[1]->frame_bytes, party[1]->transcript.length / 3);
    cr_expect_gt(party[1]->frame_bytes, 0);
}

Test(encodings, an_unknown_encoding_gets_json) {
    client *ann = log_in("later");
    ask_ok(ann, "profile_get", NULL);
    cr_expect_eq(ann->frame_bytes, 0);
}

Test(encodings, a_reply_that_overtakes_definitions_needs_none) {
    client *ann = log_in("compact");
    world_stall(&here, true);
    say(ann, "{'type':'battle_start_send','id':7,'stage':'forest'}");
    ask_ok(ann, "ping", NULL);
    cr_expect_eq(ann->frame_bytes, 0);

    world_stall(&here, false);
    expect(ann, "battle_prompt");
}

Test(encodings, a_new_connection_is_taught_afresh) {
    client *ann = log_in("compact");
    ask_ok(ann, "battle_start_send", "'stage':'forest'");
    const cJSON *prompt = expect(ann, "battle_prompt");
    drop(ann);

    client *again = world_connect(&here);
    again->encoding = "compact";
    log_in_again(again, ann);
    cr_expect(
        cJSON_Compare(at(expect(again, "battle_prompt"), "units"), at(prompt, "units"), true));
    cr_expect_gt(again->frame_bytes, 0);
}
