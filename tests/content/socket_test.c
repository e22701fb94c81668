// Plays the cookbook's scenarios against the real program. Each is run here as `turnstone test`
// runs it, while its commands also go over a socket, and the server must send the same events.
#include <criterion/criterion.h>
#include <inttypes.h>
#include <signal.h>

#include "base/file.h"
#include "base/json_write.h"
#include "protocol/json/battle_json.h"
#include "protocol/json/setup.h"
#include "tests/support/http.h"
#include "workbench/scenarios/parts.h"

#define EXAMPLES TURNSTONE_SOURCE_FOLDER "/content/examples/"
#define TOKEN "a-backend-token-that-is-long-enough"

static server game;
static client *players[BATTLE_SIDES];
static const cJSON *prompts[BATTLE_SIDES];
static bool restarts;

static void tear_down(void) {
    server_end(&game);
}

TestSuite(socket, .fini = tear_down, .timeout = 120);

static void start_server(void) {
    char *tables = memory_format("%s/tables", game.folder);
    server_start(&game, ARGUMENTS("--content", tables, "--backend-token-file",
                                  server_write(&game, "token", TOKEN)));
    free(tables);
}

static void write_tables(const battle_pack *pack) {
    failure why;
    char *folder = memory_format("%s/tables", game.folder);
    cr_assert(file_make_folder(folder, 0700, &why), "%s", why.message);
    free(folder);

    cJSON *tables = json_parse(compiler_pack_source(pack), JSON_DEPTH_MAX, &why);
    const cJSON *rows = NULL;
    cJSON_ArrayForEach (rows, tables) {
        char *name = memory_format("tables/%s.json", rows->string);
        char *text = cJSON_PrintUnformatted(rows);
        server_write(&game, name, text);
        cJSON_free(text);
        free(name);
    }
    cJSON_Delete(tables);
}

static void start_battle(const battle_setup *setup) {
    cr_assert_eq(setup->seat_count, BATTLE_SIDES);
    buffer body = {0};
    json_object(&body, NULL);
    json_string(&body, "stage", setup->stage);
    json_array(&body, "players");
    for (int side = 0; side < BATTLE_SIDES; side++) {
        players[side] = server_login(&game, setup->seats[side].player);
        json_object(&body, NULL);
        json_string(&body, "id", players[side]->id);
        json_integer(&body, "side", side);
        setup_write_builds(&body, "units", setup->seats[side].lineup);
        json_object_end(&body);
    }
    buffer_append_text(&body, "]}");

    http_request request = {"POST", TOKEN, "Idempotency-Key: 1\r\n", buffer_text(&body)};
    http_expect(201, http_ask(&game, request, "/v1/battles"));
    buffer_free(&body);
}

static int side_of(const scenario_run *run, int unit) {
    return unit <= (int)run->setup.seats[0].lineup.count ? 0 : 1;
}

static const cJSON *send_command(const scenario_run *run, const battle_command *command) {
    int side = side_of(run, command->unit);
    buffer choice = {0};
    json_integer(&choice, "unit", command->unit);
    battle_json_write_choice(&choice, run->pack, command);

    const char *id = text_at(prompts[side], "battle");
    const cJSON *reply =
        command->kind == BATTLE_COMMAND_QUEUED
            ? ask(players[side], "battle_queue_send", "'battle':'%s',%s", id, buffer_text(&choice))
            : ask(players[side], "battle_action_send",
                  "'battle':'%s','prompt':%" PRId64 ",'actions':[{%s}]", id,
                  integer_at(prompts[side], "prompt"), buffer_text(&choice));
    buffer_free(&choice);
    return reply;
}

static void expect_same(const cJSON *sent, buffer *own) {
    char *printed = cJSON_PrintUnformatted(sent);
    cr_assert_str_eq(printed, buffer_text(own));
    cJSON_free(printed);
    buffer_free(own);
}

static void expect_prompts(const scenario_run *run) {
    for (int side = 0; side < BATTLE_SIDES; side++) {
        buffer own = {0};
        battle_record prompt = battle_record_prompt(run->state, side, NULL, 0, run->work);
        json_array(&own, NULL);
        battle_json_write_record(&own, battle_record_inside(prompt.members), side);
        json_array_end(&own);
        prompts[side] = expect(players[side], "battle_prompt");
        expect_same(at(prompts[side], "units"), &own);
    }
}

static void crash_and_return(const scenario_run *run) {
    server_stop(&game, SIGKILL);
    start_server();
    for (int side = 0; side < BATTLE_SIDES; side++) {
        players[side] = server_return(&game, players[side]);
    }
    expect_prompts(run);
}

static void mirror(const scenario_run *run, const scenario_result *result) {
    for (size_t i = 0; i < result->command_count; i++) {
        const cJSON *reply = send_command(run, &result->commands[i]);
        cr_assert_str_eq(text_at(reply, "type"), "ok", "%s", text_at(reply, "message"));
    }

    for (int side = 0; side < BATTLE_SIDES && battle_event_count(run->work) > 0; side++) {
        buffer own = {0};
        battle_json_write_events(&own, NULL, side, run->work);
        expect_same(at(expect(players[side], "battle_turn_result"), "events"), &own);
    }

    if (!run->ended) {
        expect_prompts(run);
    }
    if (!run->ended && restarts) {
        crash_and_return(run);
    }
}

static void expect_refusals(scenario_run *run, const cJSON *step) {
    const cJSON *commands = NULL;
    cJSON_ArrayForEach (commands, json_member(step, "refused")) {
        const cJSON *item = NULL;
        cJSON_ArrayForEach (item, commands) {
            battle_command command;
            cr_assert(scenario_read_command(run, item, &command));
            cr_expect_str_eq(text_at(send_command(run, &command), "code"), commands->string);
        }
    }
}

// Plays the file's scenario of this index, which must roll no dice.
static void play(const char *path, size_t index) {
    scenario_file file;
    failure why;
    cr_assert(scenario_file_read(&file, path, &why), "%s", why.message);
    scenario_run run = {.observer = mirror};
    cr_assert(scenario_start(&run, &file.scenarios[index]));

    server_prepare(&game);
    write_tables(run.pack);
    start_server();
    start_battle(&run.setup);

    for (bool more = true; more;) {
        const cJSON *step = run.next_step;
        more = scenario_step(&run);
        expect_refusals(&run, step);
    }
    cr_expect_null(run.failures, "%s", run.failures != NULL ? run.failures->message : "");

    scenario_run_free(&run);
    scenario_file_free(&file);
}

Test(socket, souls_buy_a_stronger_form_and_another_turn) {
    play(EXAMPLES "mechanics/19-soul-burn.json", 0);
}

Test(socket, a_pivot_asks_for_a_replacement_in_mid_round) {
    play(EXAMPLES "mechanics/25-wish-and-pivot.json", 0);
}

Test(socket, a_choice_in_mid_round_survives_a_crash) {
    restarts = true;
    play(EXAMPLES "mechanics/25-wish-and-pivot.json", 0);
}

Test(socket, a_queued_ultimate_cuts_in) {
    play(EXAMPLES "mechanics/30-ultimate-cuts-in.json", 0);
}

Test(socket, a_meteor_is_aimed_at_the_ground) {
    play(EXAMPLES "skills/areas.json", 0);
}

Test(socket, a_beam_is_aimed_in_a_direction) {
    play(EXAMPLES "skills/areas.json", 1);
}
