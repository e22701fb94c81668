#include "tests/server/variables/fixture.h"

#include "base/json_read.h"

#define WOUNDS                                                                                     \
    "'starting_hp':'owner.max_hp - owner.wounds',"                                                 \
    "'sets':{'wounds':'ceil(owner.max_hp) - ceil(owner.hp)'}"

// clang-format off
static const char tables[] = "{"
    "'game':[{'id':'game','starter_units':['knight'],'reset_hour':5,'reset_day':'sunday'}],"
    "'levels':[{'id':'1','exp':0},{'id':'2','exp':100}],"
    "'variables':[{'id':'stamina','name':'Stamina','max':999,'refill_seconds':300,"
    "    'refill_to':'19 + level'},"
    "  {'id':'cleared','scope':'stage','max':1},"
    "  {'id':'stars','scope':'stage','max':3},"
    "  {'id':'wounds','scope':'unit','reset':'daily'},"
    "  {'id':'tries','scope':'stage','initial':2,'reset':'daily'},"
    "  {'id':'keys','initial':1,'reset':'weekly'},"
    "  {'id':'flights'},"
    "  {'id':'vigour','scope':'unit'},"
    "  {'id':'pity','hidden':true}],"
    "'formulas':[{'id':'earned',"
    "  'value':'1 + if(count(fallen_allies) == 0, 1, 0) + if(round <= 3, 1, 0)'}],"
    "'pipelines':[{'id':'plain'}],"
    "'items':[{'id':'gem'}],"
    "'skills':[{'id':'jab','slot':'basic','effects':[{'kind':'hit','pipeline':'plain','amount':10}]},"
    "  {'id':'smash','slot':'basic','effects':[{'kind':'hit','pipeline':'plain','amount':500}]}],"
    "'units':[{'id':'knight','kind':'hero','skills':['jab'],"
    "    'stats':{'max_hp':'100 + kept(vigour)'}},"
    "  {'id':'rat','skills':['jab'],'stats':{'max_hp':10,'speed':1}},"
    "  {'id':'troll','skills':['jab'],'stats':{'max_hp':40,'speed':1}},"
    "  {'id':'dragon','skills':['smash'],'stats':{'speed':1}}],"
    "'queues':[{'id':'duel','stage':'pit'}],"
    "'waves':[{'id':'rat','units':['rat']},{'id':'troll','units':['troll']},"
    "  {'id':'dragon','units':['dragon']}],"
    "'stages':[{'id':'forest','waves':['rat'],'spends':{'stamina':6},"
    "    'rewards':{'gold':'if(kept(cleared) == 0, 100, 10)','gem':'earned - kept(stars)'},"
    "    'sets':{'cleared':'if(won(), 1, kept(cleared))',"
    "      'stars':'max(kept(stars), if(won(), earned, 0))'}},"
    "  {'id':'cave','waves':['troll'],'condition':'kept(cleared, forest) >= 1',"
    "    'rewards':{'gem':'earned - kept(stars)'},"
    "    'sets':{'stars':'max(kept(stars), if(won(), earned, 0))'}},"
    "  {'id':'tower','waves':['rat'],'rewards':{'gold':'kept_total(stars)'},"
    "    'condition':'kept_total(stars) >= 5 and 1 <= level and kept(pity) < 100'},"
    "  {'id':'shrine','waves':['rat'],'condition':'kept(pity) > 100'},"
    "  {'id':'crypt','waves':['troll']," WOUNDS "},"
    "  {'id':'abyss','waves':['dragon']," WOUNDS "},"
    "  {'id':'mine','waves':['troll'],'spends':{'tries':1},"
    "    'sets':{'flights':'kept(flights) + if(fled(), 1, 0)'}},"
    "  {'id':'vault','waves':['rat'],'spends':{'keys':1}},"
    "  {'id':'pit','spends':{'stamina':6},'sets':{'flights':9}},"
    "  {'id':'lair','waves':['rat'],"
    "    'drops':[{'asset':'gem','chance':'if(kept(pity) >= 2, 100%, 0%)'}],"
    "    'sets':{'pity':'if(gained(gem) > 0, 0, kept(pity) + if(won(), 1, 0))'}}]}";
// clang-format on

world game;
client *ann;

void set_up(void) {
    game.tables = tables;
    world_start(&game);
    ann = world_login(&game, "Ann");
}

void tear_down(void) {
    world_end(&game);
}

const char *begin(client *player, const char *stage, int blows) {
    skip_unread(player);
    const cJSON *reply = ask_ok(player, "battle_start_send", "'stage':'%s'", stage);
    for (int i = 0; i < blows; i++) {
        answer(player, expect_last(player, "battle_prompt"));
    }
    return text_at(reply, "battle");
}

const cJSON *play(client *player, const char *stage) {
    begin(player, stage, 0);
    fight(&player, 1);
    return expect(player, "battle_end_sync");
}

void skip(int64_t milliseconds) {
    game.clock_error_ms += milliseconds;
}

const cJSON *stamina_of(client *player) {
    return at(ask_ok(player, "profile_get", NULL), "profile.variables.stamina");
}

const cJSON *listed(client *player, const char *stage) {
    return json_find(at(ask_ok(player, "stage_list", NULL), "stages"), "id", stage);
}

int64_t stored(const char *key) {
    return world_query(&game, "SELECT coalesce(max(amount), -1) FROM variables WHERE name = ?1",
                       key);
}
