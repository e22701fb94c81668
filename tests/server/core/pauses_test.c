// The process stops for a while, as under SIGSTOP, and its sockets fill meanwhile.
#include "server/battles/battles.h"
#include "server/players/players.h"
#include "tests/server/core/fixture.h"

TEST_SUITE(pauses);

static void poll_in_vain(void) {
    core_begin_poll(game.core);
    core_end_poll(game.core);
    world_settle(&game);
}

static void run_for(int64_t milliseconds) {
    for (; milliseconds > 0; milliseconds -= 100) {
        game.now_ms += 100;
        poll_in_vain();
    }
}

// Unlike `answer`, this lets no timer run.
static void receive_command(const client *sender, const cJSON *prompt) {
    buffer line = {0};
    buffer_format(&line,
                  "{\"type\":\"battle_action_send\",\"battle\":\"%s\",\"prompt\":1,\"actions\":[",
                  text_at(prompt, "battle"));
    const cJSON *unit = NULL;
    cJSON_ArrayForEach (unit, at(prompt, "units")) {
        buffer_format(&line, "{\"unit\":%" PRId64 ",\"skill\":\"strike\",\"target\":%" PRId64 "}%s",
                      integer_at(unit, "unit"), first_target(prompt),
                      unit->next != NULL ? "," : "]}");
    }
    core_receive(game.core, players_find(game.core, sender->id)->session, buffer_slice(&line));
    buffer_free(&line);
}

// The loop wakes to its timers, and reads its sockets only on its next turn.
static void expect_commands_to_outlast(int64_t pause_ms) {
    client *ann = NULL;
    client *bob = NULL;
    start_pair(&ann, &bob, "glade");
    const cJSON *prompts[] = {expect(ann, "battle_prompt"), expect(bob, "battle_prompt")};
    run_for(TURN - 100);

    core_begin_poll(game.core);
    game.now_ms += pause_ms;
    core_end_poll(game.core);
    core_tick(game.core);

    core_begin_poll(game.core);
    receive_command(ann, prompts[0]);
    receive_command(bob, prompts[1]);
    core_end_poll(game.core);
    world_settle(&game);

    expect_none(ann, "error");
    expect_none(bob, "error");
    cr_expect_eq(battles_counted(game.core)->turns, 1);
    cr_expect_eq(battles_counted(game.core)->timeouts, 0);
    cr_expect_geq(integer_at(expect(ann, "battle_prompt"), "time_left_ms"), TURN);
}

Test(pauses, commands_that_came_in_time_count_after_a_short_one) {
    expect_commands_to_outlast(300);
}

Test(pauses, and_after_one_that_is_longer_than_every_timeout) {
    expect_commands_to_outlast(120 * TURN);
}

Test(pauses, a_deadline_passes_once_the_sockets_have_been_read) {
    client *ann = login("Ann");
    start(ann, "glade");
    run_for(TURN - 100);
    game.now_ms += 120 * TURN;
    poll_in_vain();
    cr_expect_eq(battles_counted(game.core)->turns, 0);

    run_for(100);
    cr_expect_eq(battles_counted(game.core)->turns, 1);
    cr_expect_not(ann->closed);
}
