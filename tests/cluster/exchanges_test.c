// An exchange's key holds on every node.
#include <stdio.h>

#include "tests/cluster/nodes.h"

#define DRAW "'exchange':'draw','key':'once','times':20"

enum {
    PATH_SIZE = 128,
};

SUITE(exchanges);

Test(exchanges, a_repeat_on_another_node_answers_the_same) {
    char folder[PATH_SIZE];
    server_prepare(&nodes[0]);
    (void)snprintf(folder, sizeof folder, "%s/game", nodes[0].folder);
    program_result made =
        program_run(ARGUMENTS("content", "init", folder, "--format", "json"), NULL);
    cr_assert_eq(made.status, 0, "%s", made.errors.data);
    program_result_free(&made);
    server_write(&nodes[0], "game/exchanges.json",
                 "[{\"id\":\"draw\",\"gives\":{\"gold\":1},\"drops\":\"supplies\"}]");
    start_node(0, ARGUMENTS("--content", folder));
    start_node(1, NULL);
    await_agreement();

    client *ann = server_login(&nodes[0], "Ann");
    const cJSON *first = ask_ok(ann, "exchange_make", DRAW);
    cr_assert_eq(server_stop(&nodes[0], SIGTERM), 0);
    const cJSON *again = ask_ok(return_through(&nodes[1], ann), "exchange_make", DRAW);
    cr_expect(cJSON_Compare(at(first, "dropped"), at(again, "dropped"), true));
    cr_expect_eq(integer_at(again, "profile.gold"), integer_at(first, "profile.gold"));
    expect_sound_database();
}
