#include "workbench/narration/combat_log.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const char state[] =
    "{'players':[{'id':'a','name':'Ann','side':0}],'seats':[{'id':0,'player':'a'}],'units':["
    "{'id':1,'name':'Mage','side':0,'max_hp':90},{'id':2,'name':'Wolf','side':1,'max_hp':70}]}";

// The tests' JSON has single quotes.
static cJSON *parse(const char *text) {
    char *json = memory_string(text);
    for (char *quote = json; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    cJSON *parsed = cJSON_Parse(json);
    free(json);
    cr_assert_not_null(parsed);
    return parsed;
}

static void expect_told(const char *events, const char *expected) {
    combat_log log = {0};
    styled_text out = {0};
    cJSON *opening = parse(state);
    cJSON *list = parse(events);

    combat_log_start(&log, opening);
    combat_log_write_events(&log, list, &out);
    cr_expect_str_eq(buffer_text(&out.bytes), expected);

    cJSON_Delete(list);
    cJSON_Delete(opening);
    buffer_free(&out.bytes);
    combat_log_free(&log);
}

Test(combat_log, only_what_an_action_does_stands_under_it) {
    expect_told("[{'kind':'action','action':2,'unit':2,'skill':'bite','targets':[1]},"
                "{'kind':'damage','action':2,'source':2,'target':1,'amount':9,'hp':81},"
                "{'kind':'status_add','action':2,'target':1,'status':'bleeding'},"
                "{'kind':'damage','source':1,'target':2,'amount':5,'hp':65,"
                "'cause':{'unit':1,'skill':'flame_field','field':'flames'}},"
                "{'kind':'damage','action':1,'source':1,'target':2,'amount':7,'hp':58,"
                "'cause':{'unit':1,'skill':'fireballs','projectile':'fireball'}}]",
                "Wolf uses Bite on Mage: 9 damage (81/90)\n"
                "  Mage gets Bleeding\n"
                "Wolf takes 5 damage from Flames (Mage) (65/70)\n"
                "Wolf takes 7 damage from Fireballs (Mage) (58/70)\n");
}

Test(combat_log, an_old_replay_names_the_cause_that_it_has) {
    expect_told("[{'kind':'damage','source':1,'target':2,'amount':5,'hp':65,'status':'burning'},"
                "{'kind':'damage','action':1,'source':1,'target':2,'amount':7,'hp':58}]",
                "Wolf takes 5 damage from Burning (65/70)\n"
                "Wolf takes 7 damage from Mage (58/70)\n");
}

Test(combat_log, it_says_why_a_unit_cannot_act) {
    expect_told("[{'kind':'skip','unit':2,'reason':'restricted','restriction':'no_action',"
                "'status':'stunned'},{'kind':'skip','unit':1,'reason':'cost','skill':'meteor'}]",
                "Wolf cannot act (Stunned)\nMage cannot use Meteor (cost)\n");
}

Test(combat_log, a_spectator_is_told_who_fled_and_who_won) {
    expect_told("[{'kind':'flee','seat':0,'list':'seats','id':0,'set':{'fled':true}},"
                "{'kind':'end','winner':1,'reason':'defeated'}]",
                "Ann flees\nThe battle is over: the monsters win.\n");
    expect_told("[{'kind':'end','winner':0,'reason':'defeated'}]",
                "The battle is over: Ann wins.\n");
}

Test(combat_log, a_hit_names_its_elements_and_their_matchup) {
    expect_told("[{'kind':'damage','target':2,'amount':9,'hp':61,'tags':['fire','weak']},"
                "{'kind':'damage','target':2,'amount':1,'hp':60,'tags':['ice','air','resisted']},"
                "{'kind':'damage','target':2,'amount':5,'hp':55,'tags':['ice']}]",
                "Wolf takes 9 fire damage, a weak spot (61/70)\n"
                "Wolf takes 1 ice and air damage, resisted (60/70)\n"
                "Wolf takes 5 ice damage (55/70)\n");
}

Test(combat_log, cooldowns_and_elements_go_by_their_names) {
    cJSON *catalog = parse("{'elements':[{'id':'fire','name':'火'}],"
                           "'units':[{'id':'mage','tags':['human','fire']}]}");
    cJSON *opening = parse("{'units':[{'id':1,'unit':'mage','name':'Mage','hp':9,'max_hp':9,"
                           "'skills':[{'skill':'meteor','name':'Star Fall'}]}]}");
    cJSON *used = parse("[{'kind':'skills','target':1,'reason':'cooldown','list':'units','id':1,"
                        "'set':{'cooldowns':[{'skill':'meteor','cooldown':2}]}},"
                        "{'kind':'damage','target':1,'amount':1,'hp':8,'tags':['fire']}]");
    cJSON *ready = parse("[{'kind':'skills','target':1,'reason':'cooldown','list':'units','id':1,"
                         "'set':{'cooldowns':[]}}]");
    combat_log log = {.verbose = true, .catalog = catalog};
    styled_text out = {0};

    combat_log_start(&log, opening);
    combat_log_write_events(&log, used, &out);
    combat_log_write_units(&log, &out);
    combat_log_write_events(&log, ready, &out);
    const char *told = buffer_text(&out.bytes);
    static const char *const expected[] = {"Mage: Star Fall ready in 2\n", "Mage takes 1 火 damage",
                                           "火  Star Fall ready in 2",
                                           "Mage: every skill is ready\n"};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        cr_expect_not_null(strstr(told, expected[i]), "no \"%s\" in:\n%s", expected[i], told);
    }
    cr_expect_null(strstr(told, "human"));

    cJSON_Delete(ready);
    cJSON_Delete(used);
    cJSON_Delete(opening);
    cJSON_Delete(catalog);
    buffer_free(&out.bytes);
    combat_log_free(&log);
}
