#include "tests/server/fair_play/fixture.h"

#include <inttypes.h>

#include "base/text.h"

#define STAKES "'cost':{'gold':10},'rewards':{'gold':50}"

// clang-format off
const char fair_tables[] = "{"
    "'game':[{'id':'game','starter_units':['knight'],'starter_assets':{'gold':100,'feather':99}}],"
    "'levels':[{'id':'1','exp':0},{'id':'2','exp':100}],"
    "'pipelines':[{'id':'plain'}],"
    "'skills':[{'id':'jab','slot':'basic','effects':[{'kind':'hit','pipeline':'plain','amount':10}]},"
    "  {'id':'nip','slot':'basic','effects':[{'kind':'hit','pipeline':'plain','amount':0}]},"
    "  {'id':'dither','slot':'item','aim':'none','effects':[{'kind':'cue','text':'hm'}]}],"
    "'items':[{'id':'feather','skill':'dither','bag_limit':99}],"
    "'units':[{'id':'knight','kind':'hero','skills':['jab'],'stats':{'max_hp':'100 * level'}},"
    "  {'id':'rat','skills':['nip'],'stats':{'max_hp':200,'speed':1}}],"
    "'companions':[{'id':'squire','units':['knight']}],"
    "'waves':[{'id':'rat','units':['rat']}],"
    "'stages':[{'id':'pit'," STAKES "},"
    "  {'id':'wager','challenge_stakes':true," STAKES "},"
    "  {'id':'royal','cost':{'gold':1000}},"
    "  {'id':'blitz','turn_seconds':20,'bank_seconds':30,'level':3,'allow_items':false},"
    "  {'id':'lenient','challenge_stakes':true,'idle_after':0,'forfeit_seconds':600,"
    "    'pays_from_round':1," STAKES "},"
    "  {'id':'cave','waves':['rat']," STAKES "},"
    "  {'id':'lane','mode':'turns','waves':['rat']," STAKES "},"
    "  {'id':'rush','waves':['rat'],'pause_windows':1," STAKES "},"
    "  {'id':'mine','waves':['rat'],'rewards':{'gold':'100 * participation(player)'}}],"
    "'queues':[{'id':'duel','stage':'pit','ranked':true,'window':1000,"
    "    'max_leave_wait_seconds':200},"
    "  {'id':'pairs','stage':'pit','seats':2,'ranked':true,'window':1000},"
    "  {'id':'endless','stage':'pit','ranked':true,'window':1000,'rated_per_day':0,"
    "    'leave_wait_seconds':0},"
    "  {'id':'casual','stage':'pit'}]}";
// clang-format on

world game;

void set_up(void) {
    game.tables = fair_tables;
    game.settings.rate_limit = 1000;
    game.settings.guests_per_address = 1000;
    world_start(&game);
}

void tear_down(void) {
    world_end(&game);
}

client *login(const char *name) {
    return world_login(&game, name);
}

void start_pair(client **leader, client **member, const char *stage) {
    *leader = login("Ann");
    *member = login("Bob");
    recruit(*leader, *member);
    ask_ok(*leader, "battle_start_send", "'stage':'%s'", stage);
}

void match_up(const char *queue, client *const *leaders, size_t count) {
    for (size_t i = 0; i < count; i++) {
        skip_unread(leaders[i]);
        ask_ok(leaders[i], "match_join", "'queue':'%s'", queue);
    }
    if (game.core != NULL) {
        world_advance(&game, 100);
    }
    cr_assert_eq(integer_at(expect(leaders[0], "battle_start_sync"), "side"), 0);
}

void start_duel(client *first, client *second) {
    match_up("duel", (client *[]){first, second}, 2);
}

void start_challenge(client *challenger, client *target, const char *stage) {
    ask_ok(challenger, "challenge_send", "'player':'%s','stage':'%s'", target->id, stage);
    ask_ok(target, "challenge_accept_send", "'player':'%s'", challenger->id);
}

const cJSON *jab(client *self) {
    const cJSON *prompt = expect_last(self, "battle_prompt");
    answer(self, prompt);
    return prompt;
}

const cJSON *dither(client *self) {
    const cJSON *prompt = expect_last(self, "battle_prompt");
    ask_ok(self, "battle_action_send",
           "'battle':'%s','prompt':%" PRId64 ",'actions':[{'unit':%" PRId64 ",'skill':'dither'}]",
           text_at(prompt, "battle"), integer_at(prompt, "prompt"),
           integer_at(prompt, "units.0.unit"));
    return prompt;
}

void trade_jabs(client *one, client *other, int rounds) {
    for (int i = 0; i < rounds; i++) {
        const cJSON *prompts[] = {expect(one, "battle_prompt"), expect(other, "battle_prompt")};
        answer(one, prompts[0]);
        answer(other, prompts[1]);
        expect(one, "battle_turn_result");
        expect(other, "battle_turn_result");
    }
}

static const cJSON *find_by_id(const cJSON *list, const char *id) {
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, list) {
        if (text_equal(text_at(entry, "id"), id)) {
            return entry;
        }
    }
    cr_assert_fail("%s is not listed", id);
    return NULL;
}

const char *presence_of(client *self, const client *other) {
    const cJSON *players = at(ask_ok(self, "battle_get", NULL), "state.players");
    return text_at(find_by_id(players, other->id), "presence");
}

void expect_presence(client *self, const client *other, const char *presence) {
    const cJSON *push = expect(self, "battle_presence");
    cr_assert_str_eq(text_at(push, "player"), other->id);
    cr_assert_str_eq(text_at(push, "presence"), presence);
}

void expect_end(client *self, const char *outcome, int64_t gold) {
    cr_assert_str_eq(text_at(expect_last(self, "battle_end_sync"), "outcome"), outcome);
    int64_t held = gold_of(self);
    cr_assert_eq(held, gold, "after a %s, the player has %" PRId64 " gold", outcome, held);
}

int64_t step_of(client *self) {
    return integer_at(ask_ok(self, "battle_get", NULL), "state.step");
}

int64_t gold_of(client *self) {
    return integer_at(ask_ok(self, "profile_get", NULL), "profile.gold");
}

static const cJSON *find_queue(client *self, const char *queue) {
    return find_by_id(at(ask_ok(self, "queue_list", NULL), "queues"), queue);
}

int64_t rating_in(client *self, const char *queue) {
    return integer_at(find_queue(self, queue), "rating");
}

int64_t wait_for(client *self, const char *queue) {
    return json_integer_or(find_queue(self, queue), "wait_ms", 0);
}
