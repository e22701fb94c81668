#include "tests/server/core/fixture.h"

#include "base/text.h"

// clang-format off
#define TABLES(strike) "{"                                                                         \
    "'game':[{'id':'test','starter_units':['knight','wolf'],"                                      \
    "  'starter_assets':{'gold':100,'potion':5,'sword':1}}],"                                      \
    "'levels':[{'id':'1','exp':0},{'id':'2','exp':100}],"                                          \
    "'resources':[{'id':'mp','initial':10,'max':10}],"                                             \
    "'pipelines':[{'id':'harm'},{'id':'cure','kind':'heal'}],"                                     \
    "'effects':[{'id':'hit','kind':'hit','pipeline':'harm','amount':'" strike " * skill.level'},"  \
    "  {'id':'nip','kind':'hit','pipeline':'harm','amount':1},"                                    \
    "  {'id':'slay','kind':'hit','pipeline':'harm','amount':1000},"                                \
    "  {'id':'cure','kind':'hit','pipeline':'cure','amount':5}],"                                  \
    "'skills':[{'id':'strike','slot':'basic','effects':['hit'],'max_level':2,"                     \
    "    'upgrade_cost':{'gold':60}},"                                                             \
    "  {'id':'smash','cost':{'mp':10},'effects':['hit']},"                                         \
    "  {'id':'sweep','cooldown':2,'effects':['hit']},"                                             \
    "  {'id':'drink','slot':'item','targets':'allies','effects':['cure']},"                        \
    "  {'id':'nip','slot':'basic','effects':['nip']},"                                             \
    "  {'id':'slay','slot':'basic','effects':['slay']}],"                                          \
    "'gear_slots':[{'id':'hand'}],"                                                                \
    "'items':[{'id':'potion','skill':'drink','bag_limit':3},{'id':'sword','gear_slot':'hand'},"    \
    "  {'id':'gem'}],"                                                                             \
    "'units':[{'id':'knight','kind':'hero','skills':['strike','smash','sweep'],"                   \
    "    'stats':{'max_hp':5000}},"                                                                \
    "  {'id':'wolf','kind':'pet','skills':['strike'],'stats':{'speed':90}},"                       \
    "  {'id':'archer','kind':'hero','skills':['strike'],'unlock_cost':{'gold':70}},"               \
    "  {'id':'slime','skills':['nip'],'stats':{'max_hp':200,'speed':1}},"                          \
    "  {'id':'wall','skills':['nip'],'stats':{'max_hp':1000000,'speed':1}},"                       \
    "  {'id':'ogre','skills':['slay'],'stats':{'max_hp':100000,'speed':1}}],"                      \
    "'waves':[{'id':'slime','units':['slime']},{'id':'wall','units':['wall']},"                    \
    "  {'id':'ogre','units':['ogre']}],"                                                           \
    "'stages':[{'id':'glade','waves':['slime'],'rewards':{'gold':10,'exp':100,'gem':1}},"          \
    "  {'id':'toll','waves':['slime'],'cost':{'gold':60},'rewards':{'gold':10}},"                  \
    "  {'id':'vault','waves':['slime'],'condition':'level >= 2'},"                                 \
    "  {'id':'solo','waves':['slime'],'max_players':1},"                                           \
    "  {'id':'raid','waves':['slime'],'backend_only':true},"                                       \
    "  {'id':'den','waves':['ogre']},"                                                             \
    "  {'id':'lane','mode':'turns','waves':['slime']},"                                            \
    "  {'id':'siege','waves':['wall'],'round_cap':1000}]}"
// clang-format on

world game;
const char plain_tables[] = TABLES("10");
const char stronger_tables[] = TABLES("50");

void set_up(void) {
    game.tables = plain_tables;
    world_start(&game);
}

void tear_down(void) {
    world_end(&game);
}

client *login(const char *name) {
    return world_login(&game, name);
}

const cJSON *start(client *leader, const char *stage) {
    ask_ok(leader, "battle_start_send", "'stage':'%s'", stage);
    return expect_last(leader, "battle_start_sync");
}

void start_pair(client **ann, client **bob, const char *stage) {
    *ann = login("Ann");
    *bob = login("Bob");
    recruit(*ann, *bob);
    start(*ann, stage);
}

const cJSON *command(client *sender, const cJSON *prompt, int64_t unit, const char *skill,
                     int64_t target) {
    return ask(sender, "battle_action_send",
               "'battle':'%s','prompt':%" PRId64 ",'actions':[{'unit':%" PRId64
               ",'skill':'%s','target':%" PRId64 "}]",
               text_at(prompt, "battle"), integer_at(prompt, "prompt"), unit, skill, target);
}

const cJSON *choose(client *self) {
    const cJSON *prompt = expect_last(self, "battle_prompt");
    answer(self, prompt);
    return prompt;
}

const cJSON *action_of(const cJSON *result, int64_t unit) {
    const cJSON *found = NULL;
    const cJSON *event = NULL;
    cJSON_ArrayForEach (event, at(result, "events")) {
        if (text_equal(text_at(event, "kind"), "action") && integer_at(event, "unit") == unit) {
            cr_assert_null(found, "unit %" PRId64 " acted twice", unit);
            found = event;
        }
    }
    cr_assert_not_null(found, "unit %" PRId64 " did not act", unit);
    return found;
}

int64_t first_unit(const cJSON *prompt) {
    return integer_at(prompt, "units.0.unit");
}

int64_t first_target(const cJSON *prompt) {
    return integer_at(prompt, "units.0.skills.0.targets.0");
}

int64_t gold_of(client *self) {
    return integer_at(ask_ok(self, "profile_get", NULL), "profile.gold");
}

int64_t items_of(client *self, const char *item) {
    const cJSON *entry = NULL;
    const cJSON *items = at(ask_ok(self, "profile_get", NULL), "profile.items");
    cJSON_ArrayForEach (entry, items) {
        if (text_equal(text_at(entry, "item"), item)) {
            return integer_at(entry, "count");
        }
    }
    return 0;
}

void expect_sound_ledger(void) {
    cr_expect_gt(world_query(&game, "SELECT count(*) FROM balances", NULL), 0);
    cr_expect_eq(
        world_query(&game,
                    "SELECT count(*) FROM balances WHERE amount < 0 OR amount <> "
                    "(SELECT sum(amount) FROM ledger WHERE ledger.player = balances.player "
                    "AND ledger.asset = balances.asset)",
                    NULL),
        0);
}
