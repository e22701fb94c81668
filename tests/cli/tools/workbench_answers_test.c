// What the workbench says of a game: trees, battles, reasons and studies.
#include "tests/cli/tools/workbench.h"

#define WITCH "'setup':{'stage':'cave','seats':[{'id':'allies','units':[{'unit':'witch'}]}]}"
#define TOSS "'setup':{'stage':'toss','seats':[{'id':'allies','units':[{'unit':'gambler'}]}]}"

WORKBENCH_SUITE(workbench_answers);

// At level 1 she kills the slime in round 4, and curses it in round 2.
static void start_with_a_witch(void) {
    write_table("units.witch.csv",
                "id,name,kind,atk,speed,skills\nwitch,Witch,hero,30 * level,110,\"hex, gamble\"\n");
    write_table(
        "skills.witch.json",
        "{\"id\": \"hex\", \"slot\": \"basic\", \"power\": \"100%\", \"effects\": [\"jab\",\n"
        "{\"kind\": \"apply\", \"status\": \"cursed\", \"condition\": \"round == 2\"}]}");
    write_table("statuses.csv",
                "id,name,duration,modifiers,triggers\ncursed,Cursed,9,feeble,backlash\n");
    write_table("modifiers.csv", "id,stat,kind,value\nfeeble,atk,percent,-20%\n");
    write_table("triggers.csv",
                "id,on,condition,effects\nbacklash,damage,event.amount > 500,sting\n");
    write_table("effects.witch.csv",
                "id,kind,pipeline,amount,target\nsting,hit,plain,source.atk * 50%,source\n");
    workbench_start(NULL, NULL);
}

static void expect_line(const cJSON *tree, const char *id, const char *key, const char *value) {
    const cJSON *line = json_find(json_member(tree, "lines"), "id", id);
    cr_assert_not_null(line, "no line for %s", id);
    expect_text(json_print_in(&game.pool, json_member(line, key), ""), value);
}

static http_answer await_study(int64_t number) {
    for (;; workbench_pause()) {
        http_answer answer =
            http_ask(&game, (http_request){0}, "/api/study?number=%lld", (long long)number);
        if (json_member(answer.json, "played") == NULL) {
            return answer;
        }
    }
}

static int64_t start_study(const char *body) {
    return json_integer_or(workbench_ask(200, "study", body).json, "study", 0);
}

static const cJSON *results_of(const char *body) {
    return json_member(http_expect(200, await_study(start_study(body))), "results");
}

Test(workbench_answers, a_tree_names_cells_and_roles) {
    start_with_a_witch();
    const cJSON *hex = workbench_ask(200, "tree", "{'table':'skills','id':'hex','level':2}").json;
    expect_line(hex, "jab", "text", "Deal 60 ");
    expect_line(hex, "jab", "target", "the chosen target");
    expect_line(hex, "jab", "cells", "{\"column\":\"amount\",\"cell\":\"D2\"");
    expect_line(hex, "skill.hex.effects.2", "file", "skills.witch.json");
    expect_line(hex, "skill.hex.effects.2", "row", "2");
    cr_expect_null(json_find(json_member(hex, "lines"), "id", "gamble"));

    const cJSON *curse = workbench_ask(200, "tree", "{'table':'statuses','id':'cursed'}").json;
    expect_line(curse, "cursed", "depth", "0");
    expect_line(curse, "backlash", "owner", "the holder");
    expect_line(curse, "backlash", "source", "Witch");
    expect_line(curse, "backlash", "target", "the holder");
    expect_line(curse, "sting", "target", "Witch");
    expect_line(curse, "sting", "text", "Deal 15 ");

    const cJSON *cave = workbench_ask(200, "tree", "{'table':'stages','id':'cave'}").json;
    expect_line(cave, "slimes", "text", "Wave 1: Slime");
    expect_line(cave, "jab", "owner", "Slime");
}

Test(workbench_answers, decks_are_counted_and_hidden_statuses_are_listed) {
    const char cards[] = TURNSTONE_SOURCE_FOLDER "/content/games/cards";
    const char *described = RUN(0, "content", "describe", cards);
    expect_text(described, "level 1: Max HP 60");
    expect_text(described, "4 × Shutter");

    write_table("statuses.csv", "id,name,visible\nplot,Plot,none\nglow,Glow,all\n");
    workbench_start(NULL, NULL);
    expect_text(workbench_ask(200, "game", "{}").text,
                "\"hidden_statuses\":[{\"id\":\"plot\",\"name\":\"Plot\"}]");
}

Test(workbench_answers, reasons_tell_of_hits_triggers_effects_and_stats) {
    start_with_a_witch();
    const char *third_round = workbench_ask(200, "reasons", "{'step':4," WITCH "}").text;
    expect_text(third_round,
                "{\"row\":\"plain\",\"does\":\"deals\",\"value\":30,\"source\":\"witch\"");
    expect_text(
        third_round,
        "\"fired\":false,\"reason\":\"its condition is false\",\"formula\":\"event.amount > 500\"");
    expect_text(third_round, "\"reason\":\"its condition is false\",\"formula\":\"round == 2\"");
    expect_text(
        third_round,
        "[{\"status\":\"cursed\",\"kind\":\"percent\",\"value\":-0.2}],\"base\":5,\"value\":4");
}

// She curses the slime with the first action of step 3, and it strikes back with the second.
Test(workbench_answers, stats_are_those_of_the_moment_within_a_step) {
    start_with_a_witch();
    const char cursed[] = "\"base\":5,\"value\":4";
    cr_expect_null(
        strstr(workbench_ask(200, "reasons", "{'step':3,'actions':0," WITCH "}").text, cursed));
    expect_text(workbench_ask(200, "reasons", "{'step':3,'actions':1," WITCH "}").text, cursed);
    expect_text(workbench_ask(200, "reasons", "{'step':3,'actions':9," WITCH "}").text, cursed);
}

Test(workbench_answers, waves_are_given_as_a_player_of_that_level_meets_them) {
    write_table("waves.more.csv", "id,units,level\nhorde,\"slime, slime\",level + 2\n");
    write_table("stages.more.csv", "id,name,waves\npit,Pit,\"slimes, horde\"\n");
    workbench_start(NULL, NULL);
    cr_expect_str_eq(workbench_ask(200, "waves", "{'stage':'pit','level':5}").text,
                     "{\"waves\":[[{\"unit\":\"slime\",\"level\":1}],"
                     "[{\"unit\":\"slime\",\"level\":7},{\"unit\":\"slime\",\"level\":7}]]}");
}

Test(workbench_answers, moves_are_played_and_the_ai_takes_those_that_do_not_fit) {
    start_with_a_witch();
    const cJSON *moved =
        workbench_ask(200, "battle",
                      "{'moves':[{'step':1,'do':[{'unit':1,'skill':'gamble','target':2}]}]," WITCH
                      "}")
            .json;
    expect_text(json_print_in(&game.pool, cJSON_GetArrayItem(json_member(moved, "steps"), 1), ""),
                "\"skill\":\"gamble\",\"targets\":[2],\"by\":\"player\"");
    cr_expect_null(json_first(json_member(moved, "misfits")));

    const cJSON *misfit =
        workbench_ask(200, "battle",
                      "{'moves':[{'step':1,'do':[{'unit':1,'skill':'jab','target':2}]},"
                      "{'step':2,'do':[{'unit':2,'skill':'jab','target':1}]}]," WITCH "}")
            .json;
    cr_expect_eq(cJSON_GetArraySize(json_member(misfit, "misfits")), 2);
    cr_expect_str_eq(json_string_or(misfit, "outcome", ""), "victory");
}

Test(workbench_answers, each_side_has_its_own_view) {
    write_table("stats.csv", "id,name,visible\natk,Attack,allies\n");
    workbench_start(NULL, NULL);
    expect_text(workbench_ask(200, "battle", "{'side':0," CAVE "}").text, "\"atk\":30");
    const char *theirs = workbench_ask(200, "battle", "{'side':1," CAVE "}").text;
    cr_expect_null(strstr(theirs, "\"atk\":30"));
    cr_expect_null(strstr(theirs, "\"prompt\""));
}

Test(workbench_answers, a_study_says_what_sim_says) {
    workbench_start(NULL, NULL);
    const cJSON *results =
        results_of("{'battles':50,'sweeps':['units:slime:max_hp=100,2000']," TOSS "}");
    RUN(0, "sim", "--content", tables, "--stage", "toss", "--units", "gambler", "--battles", "50",
        "--sweep", "units:slime:max_hp=100,2000", "--json");
    cr_expect(cJSON_Compare(json_first(results), output_json(), true));
}

Test(workbench_answers, a_career_says_what_sim_says) {
    workbench_start(NULL, NULL);
    const cJSON *results = results_of("{'days':3,'seed':7}");
    RUN(0, "sim", "--content", tables, "--days", "3", "--seed", "7", "--json");
    cr_expect(cJSON_Compare(json_first(results), output_json(), true));
    http_expect(422, await_study(start_study("{'days':366}")));
}

Test(workbench_answers, studies_cover_uptime_levels_and_the_last_save) {
    start_with_a_witch();
    const cJSON *levels = results_of("{'battles':3,'levels':[1,2]," WITCH "}");
    cr_expect_str_eq(json_print_in(&game.pool, json_member(levels->child, "uptime"), ""),
                     "[{\"side\":1,\"unit\":\"slime\",\"status\":\"cursed\",\"share\":0.75}]");
    cr_expect_eq(json_integer_or(json_member(levels->child, "rounds"), "max", 0), 4);
    cr_expect_eq(json_integer_or(json_member(levels->child->next, "rounds"), "max", 0), 2);

    expect_text(await_study(start_study("{'battles':3,'against':true," CAVE "}")).text,
                "have not changed");
    write_game("tables", "200%");
    workbench_await_change();
    const cJSON *moved = results_of("{'battles':3,'against':true," CAVE "}")->child;
    cr_expect_eq(json_integer_or(json_member(json_member(moved, "against"), "rounds"), "max", 0),
                 4);
    cr_expect_eq(json_integer_or(json_member(moved, "rounds"), "max", 0), 2);
}

Test(workbench_answers, a_new_hero_has_nothing_to_be_compared_with) {
    workbench_start(NULL, NULL);
    write_table("units.witch.csv", "id,kind,atk,skills\nwitch,hero,30,jab\n");
    workbench_await_change();
    expect_text(await_study(start_study("{'battles':3,'against':true," WITCH "}")).text,
                "the tables before the last save cannot fight this setup");
}

Test(workbench_answers, a_long_study_shows_progress_and_can_be_stopped) {
    const char *endless = "{'battles':1000000,'levels':[1,2,3,4,5,6,7,8,9,10]," CAVE "}";
    workbench_start(NULL, NULL);
    int64_t first = start_study(endless);
    const cJSON *progress = NULL;
    while (json_integer_or(progress, "played", 0) == 0) {
        progress = http_expect(
            200, http_ask(&game, (http_request){0}, "/api/study?number=%lld", (long long)first));
    }
    cr_expect_eq(json_integer_or(progress, "battles", 0), 10000000);

    // The second is still running when the workbench is told to end.
    start_study(endless);
    workbench_ask(503, "study", endless);
    workbench_ask(200, "tree", "{'table':'units','id':'knight'}");
    http_expect(200, http_ask(&game, (http_request){.method = "DELETE"}, "/api/study?number=%lld",
                              (long long)first));
    expect_text(await_study(first).text, "\"stopped\":true");
    cr_expect_not_null(results_of("{'battles':1," CAVE "}"));
}
