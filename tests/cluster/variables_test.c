// Lasting variables go with their player: into a cluster, and from node to node.
#include <stdio.h>

#include "base/file.h"
#include "tests/cluster/nodes.h"

SUITE(variables);

static const char *write_game(server *node) {
    static const char *const files[][2] = {
        {"game/game.json", "[{\"id\":\"game\",\"starter_units\":[\"knight\"]}]"},
        {"game/units.json",
         "[{\"id\":\"knight\",\"kind\":\"hero\",\"skills\":[\"wait\"]},{\"id\":\"rat\"}]"},
        {"game/skills.json",
         "[{\"id\":\"wait\",\"aim\":\"none\",\"effects\":[{\"kind\":\"cue\",\"text\":\"hm\"}]}]"},
        {"game/variables.json", "[{\"id\":\"fuel\",\"initial\":9},{\"id\":\"visits\"}]"},
        {"game/stages.json",
         "[{\"id\":\"den\",\"waves\":[{\"units\":[\"rat\"]}],\"round_cap\":1,"
         "\"spends\":{\"fuel\":2},\"sets\":{\"visits\":\"kept(visits) + 1\"}}]"},
    };
    failure why;
    const char *folder = server_write(node, "game", "");
    cr_assert(remove(folder) == 0 && file_make_folder(folder, 0700, &why));
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        server_write(node, files[i][0], files[i][1]);
    }
    return folder;
}

static void expect_values(client *player, int64_t fuel, int64_t visits) {
    const cJSON *variables = at(ask_ok(player, "profile_get", NULL), "profile.variables");
    cr_expect_eq(integer_at(variables, "fuel.value"), fuel);
    cr_expect_eq(integer_at(variables, "visits.value"), visits);
}

Test(variables, are_copied_set_from_any_node_and_moved_with_their_player) {
    server *lone = &nodes[2];
    const char *folder = write_game(lone);
    server_start(lone, ARGUMENTS("--content", folder));
    client *bob = server_login(lone, "Bob");
    ask_ok(bob, "battle_start_send", "'stage':'den'");
    fight(&bob, 1);
    server_stop(lone, SIGTERM);

    database_drop_schema();
    program_result copied =
        program_run(ARGUMENTS("copy", "--data", lone->data, "--database", cluster_url), NULL);
    cr_assert_eq(copied.status, 0, "%s", copied.errors.data);
    program_result_free(&copied);

    start_nodes(2, ARGUMENTS("--content", folder));
    client *ann = server_login(&nodes[0], "Ann");
    bob = return_through(&nodes[1], bob);
    expect_values(bob, 7, 1);
    http_expect(200, call(&nodes[0], "PUT", NULL, "{'variables':{'fuel':5}}",
                          "/v1/players/%s/variables", bob->id));

    bob = recruit_from_afar(ann, bob);
    skip_unread(bob);
    ask_ok(ann, "battle_start_send", "'stage':'den'");
    fight((client *[]){ann, bob}, 2);
    expect_values(bob, 3, 2);
    expect_sound_database();
}
