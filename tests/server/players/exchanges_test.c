#include <math.h>
#include <stdio.h>

#include "base/file.h"
#include "base/text.h"
#include "tests/server/core/fixture.h"

#define DAY_MS (INT64_C(24) * 60 * 60 * 1000)

// What the manual's rows need. `%s` is the starter assets, and then the rest of the tables.
#define GAME                                                                                       \
    "{'game':[{'id':'test','starter_units':'knight, pup','starter_assets':'%s',"                   \
    "  'max_collection':%d}],"                                                                     \
    "'levels':[{'id':'1','exp':0},{'id':'2','exp':10}],"                                           \
    "'items':[{'id':'potion'},{'id':'ore'},{'id':'sword'}],"                                       \
    "'skills':[{'id':'strike','max_level':3},{'id':'howl','learnable':true}],"                     \
    "'units':[{'id':'knight','kind':'hero','skills':'strike'},{'id':'pup','kind':'pet',"           \
    "  'skills':'strike','exp_needed':'10 * (level - "                                             \
    "1)'},{'id':'wolf','kind':'pet','exp_needed':'10 * (level - 1)'},"                             \
    "  {'id':'dragon','kind':'pet'},{'id':'slime','skills':'strike'}],"                            \
    "'stages':[{'id':'glade','waves':[{'units':'slime'}]}], %s"

static buffer tables;
static int room = 1000;

static void clean_up(void) {
    tear_down();
    buffer_free(&tables);
}

TestSuite(exchanges, .init = set_up, .fini = clean_up, .timeout = 120);

static void load(const char *assets, const char *rest) {
    tables.length = 0;
    buffer_format(&tables, GAME, assets, room, rest);
    game.tables = buffer_text(&tables);
    world_reload(&game);
}

static client *begin(const char *assets, const char *rest) {
    load(assets, rest);
    return login("Ann");
}

static client *begin_with_the_manual(const char *assets) {
    static const char opening[] = "```json\n{";
    buffer manual = {0};
    failure why;
    cr_assert(file_read(TURNSTONE_SOURCE_FOLDER "/docs/keeping.md", 1 << 20, &manual, &why));
    char *rows = strstr(strstr(buffer_text(&manual), "\n## Exchanges"), opening) + strlen(opening);
    *strstr(rows, "```") = '\0';
    client *ann = begin(assets, rows);
    buffer_free(&manual);
    return ann;
}

static const cJSON *make(client *buyer, const char *exchange, const char *more) {
    static int keys;
    return ask(buyer, "exchange_make", "'exchange':'%s','key':'key %d'%s", exchange, keys++, more);
}

static const cJSON *made(client *buyer, const char *exchange, const char *more) {
    const cJSON *reply = make(buyer, exchange, more);
    cr_assert_str_eq(text_at(reply, "type"), "ok", "%s", json_string_or(reply, "message", ""));
    return reply;
}

static const cJSON *refused(const cJSON *reply, const char *reason) {
    cr_assert_str_eq(text_at(reply, "reason"), reason, "%s", text_at(reply, "message"));
    return reply;
}

static const cJSON *listed(client *buyer, const char *exchange, const char *fields) {
    JSON_EACH (entry, at(ask_ok(buyer, "exchange_list", "%s", fields), "exchanges")) {
        if (text_equal(text_at(entry, "id"), exchange)) {
            return entry;
        }
    }
    return NULL;
}

#define LISTED(buyer, exchange) listed(buyer, exchange, "'limit':100")

Test(exchanges, a_shop_sells_several_at_once_or_says_what_is_lacking) {
    client *ann = begin_with_the_manual("gold: 100");
    const cJSON *reply = made(ann, "potion", ",'times':2");
    cr_expect_eq(integer_at(reply, "spent.gold"), 60);
    cr_expect_eq(integer_at(reply, "gained.0.count"), 2);
    cr_expect_eq(integer_at(reply, "profile.gold"), 40);

    reply = refused(make(ann, "potion", ",'times':3"), "price");
    cr_expect_eq(integer_at(reply, "lacking.gold"), 50);
    cr_expect_eq(gold_of(ann), 40);
    cr_expect_eq(items_of(ann, "potion"), 2);
    expect_sound_ledger();
}

Test(exchanges, crafting_takes_all_its_parts_or_none) {
    client *ann = begin_with_the_manual("gold: 100, ore: 4");
    made(ann, "forge", "");
    cr_expect_eq(integer_at(LISTED(ann, "forge"), "locked.lacking.items.0.count"), 2);
    refused(make(ann, "forge", ""), "price");
    cr_expect_eq(gold_of(ann), 90);
    cr_expect_eq(items_of(ann, "ore"), 1);
    cr_expect_eq(items_of(ann, "sword"), 1);
}

Test(exchanges, a_gift_comes_once_a_day) {
    client *ann = begin_with_the_manual("gold: 0");
    cr_expect_str_eq(text_at(make(ann, "gift", ",'times':2"), "code"), "forbidden");
    made(ann, "gift", "");
    cr_expect_str_eq(text_at(make(ann, "gift", ""), "needs.0.id"), "gifts");
    cr_expect_str_eq(text_at(LISTED(ann, "gift"), "locked.needs.0.id"), "gifts");

    game.clock_error_ms += DAY_MS;
    cr_expect_null(at(LISTED(ann, "gift"), "locked"));
    made(ann, "gift", "");
    cr_expect_eq(gold_of(ann), 100);
}

Test(exchanges, evolving_is_for_one_pet_of_the_right_kind_and_level) {
    client *ann = begin_with_the_manual("ore: 1");
    cr_expect_null(LISTED(ann, "evolve"));
    cr_expect_null(listed(ann, "evolve", "'unit':'knight'"));
    cr_expect_str_eq(text_at(listed(ann, "evolve", "'unit':'pup'"), "locked.needs.0.kind"),
                     "level");
    refused(make(ann, "evolve", ",'unit':'pup'"), "condition");
    refused(make(ann, "evolve", ",'unit':'knight'"), "condition");
    cr_expect_str_eq(text_at(make(ann, "evolve", ""), "field"), "unit");
    cr_expect_str_eq(text_at(make(ann, "potion", ",'unit':'pup'"), "field"), "unit");
    cr_expect_str_eq(text_at(make(ann, "evolve", ",'unit':'cat'"), "code"), "not_found");
    cr_expect_str_eq(text_at(make(ann, "nothing", ""), "code"), "not_found");

    load("ore: 1", "'exchanges':[{'id':'feed','about':'unit','unit_exp':10}]}");
    cr_expect_eq(integer_at(made(ann, "feed", ",'unit':'pup'"), "changed.0.level"), 2);
    begin_with_the_manual("ore: 1");
    cr_expect_str_eq(text_at(made(ann, "evolve", ",'unit':'pup'"), "changed.0.unit"), "wolf");
    cr_expect_eq(items_of(ann, "ore"), 0);
}

Test(exchanges, a_unit_is_taught_trained_healed_and_sold) {
    client *ann = begin(
        "gold: 100", "'variables':[{'id':'wounds','scope':'unit','initial':5}],'exchanges':["
                     "{'id':'teach','about':'unit','teaches':'howl','cost':'gold: 1'},"
                     "{'id':'train','about':'unit','raises':'strike','cost':'gold: 10 * level'},"
                     "{'id':'heal','about':'unit','cost':'gold: kept(wounds)','sets':'wounds: 0'},"
                     "{'id':'sell','about':'unit','releases':true,'gives':'gold: 1000'}]}");
    made(ann, "teach", ",'unit':'pup'");
    cr_expect_str_eq(text_at(make(ann, "teach", ",'unit':'pup'"), "code"), "forbidden");
    cr_expect_str_eq(text_at(make(ann, "train", ",'unit':'pup','times':3"), "code"), "forbidden");
    cr_expect_eq(integer_at(made(ann, "train", ",'unit':'pup','times':2"), "spent.gold"), 30);

    cr_expect_eq(integer_at(made(ann, "heal", ",'unit':'pup'"), "spent.gold"), 5);
    cr_expect_eq(integer_at(listed(ann, "heal", "'unit':'pup'"), "cost.gold"), 0);
    cr_expect_eq(integer_at(listed(ann, "heal", "'unit':'knight'"), "cost.gold"), 5);

    cr_expect_str_eq(text_at(make(ann, "sell", ",'unit':'knight'"), "code"), "forbidden");
    cr_expect_str_eq(text_at(make(ann, "sell", ",'unit':'pup','times':2"), "type"), "error");
    cr_expect_str_eq(text_at(made(ann, "sell", ",'unit':'pup'"), "released.0"), "pup");
    cr_expect_eq(gold_of(ann), 1064);
}

Test(exchanges, each_time_sees_what_those_before_it_gave_and_took) {
    client *ann =
        begin("gold: 25",
              "'exchanges':[{'id':'adopt','condition':'owned(dragon) < 2','gives':'dragon: 1'},"
              "{'id':'dearer','cost':'gold: 10 + 10 * owned(ore)','gives':'ore: 1'}]}");
    refused(make(ann, "adopt", ",'times':3"), "condition");
    cr_expect_eq(size_at(made(ann, "adopt", ",'times':2"), "made"), 2);
    cr_expect_eq(integer_at(refused(make(ann, "dearer", ",'times':2"), "price"), "lacking.gold"),
                 5);
}

static int64_t odds_of(const cJSON *entry, const char *asset) {
    JSON_EACH (outcome, at(entry, "odds")) {
        if (text_equal(text_at(outcome, "asset"), asset)) {
            return integer_at(outcome, "per_billion");
        }
    }
    return 0;
}

Test(exchanges, a_draw_publishes_its_odds_and_takes_pity) {
    client *ann = begin_with_the_manual("gold: 10000");
    const cJSON *entry = LISTED(ann, "draw");
    cr_expect_eq(odds_of(entry, "dragon"), 40000000);
    cr_expect_eq(odds_of(entry, "potion"), 640000000);
    cr_expect_eq(odds_of(entry, "ore"), 320000000);

    int misses = 0;
    int longest = 0;
    JSON_EACH (dropped, at(made(ann, "draw", ",'times':100"), "dropped")) {
        misses = text_equal(text_at(dropped, "asset"), "dragon") ? 0 : misses + 1;
        longest = misses > longest ? misses : longest;
    }
    cr_expect_eq(longest, 9);

    while (misses < 9) {
        misses = at(made(ann, "draw", ""), "made") != NULL ? 0 : misses + 1;
    }
    entry = LISTED(ann, "draw");
    cr_expect_eq(size_at(entry, "odds"), 1);
    cr_expect_eq(odds_of(entry, "dragon"), 1000000000);
    cr_expect_not_null(at(entry, "variables"));

    // Battles do not mind a variable that only an exchange can read.
    start(ann, "glade");
}

Test(exchanges, what_is_rolled_agrees_with_the_odds_where_rows_are_shared) {
    enum {
        TRIES = 4000
    };
    client *ann = begin(
        "gold: 4000",
        "'drops':[{'id':'a','asset':'ore','chance':'50%','else':'c'},"
        "{'id':'b','asset':'potion','weight':3,'one_of':'a, c'},{'id':'c','asset':'sword'}],"
        "'exchanges':[{'id':'draw','cost':'gold: 1','drops':[{'chance':'80%','one_of':'a, b'},"
        "'a']}]}");
    const cJSON *entry = LISTED(ann, "draw");
    for (int i = 0; i < TRIES / 100; i++) {
        made(ann, "draw", ",'times':100");
    }

    cr_expect_eq(odds_of(entry, "ore"), 750000000);
    static const char *const assets[] = {"ore", "potion", "sword"};
    for (size_t i = 0; i < COUNT_OF(assets); i++) {
        double expected = (double)odds_of(entry, assets[i]) * TRIES / 1e9;
        cr_expect_lt(fabs((double)items_of(ann, assets[i]) - expected), 3 * sqrt(TRIES));
    }
}

Test(exchanges, no_refusal_depends_on_a_roll) {
    room = 3;
    client *ann = begin(
        "gold: 100",
        "'exchanges':[{'id':'egg','cost':'gold: 1','drops':[{'chance':'50%','asset':'dragon'}]},"
        "{'id':'bet','condition':'owned(ore) == 0','drops':[{'chance':'50%','asset':'ore'}]}]}");
    const cJSON *reply = made(ann, "egg", ",'times':100");
    cr_expect_eq(size_at(reply, "made"), 1);
    cr_expect_eq(integer_at(reply, "dropped.0.time"), integer_at(reply, "times"));
    cr_expect_eq(gold_of(ann), 100 - integer_at(reply, "times"));
    for (int i = 0; i < 20; i++) {
        refused(make(ann, "egg", ""), "full");
    }

    cr_expect_lt(integer_at(made(ann, "bet", ",'times':100"), "times"), 100);
    cr_expect_eq(items_of(ann, "ore"), 1);
}

#define DRAW "'exchange':'draw','key':'once','times':10,'content':'%s'"

static void expect_repeat(client *buyer, const cJSON *first, const char *content) {
    const cJSON *again = ask_ok(buyer, "exchange_make", DRAW, content);
    JSON_EACH (member, first) {
        cr_expect(text_has_word("id profile", member->string) ||
                      cJSON_Compare(member, json_member(again, member->string), true),
                  "%s", member->string);
    }
    cr_expect_eq(gold_of(buyer), 0);
}

Test(exchanges, a_repeat_answers_the_same_whatever_has_happened_since) {
    client *ann = begin_with_the_manual("gold: 100");
    const char *content = text_at(ask_ok(ann, "exchange_list", NULL), "content");
    ask_refused(ann, "stale_tables", "exchange_make", DRAW, "older");
    const cJSON *first = ask_ok(ann, "exchange_make", DRAW, content);
    expect_repeat(ann, first, content);
    refused(ask(ann, "exchange_make", "'exchange':'draw','key':'once'"), "key_reused");
    ask_ok(login("Bob"), "exchange_make", "'exchange':'draw','key':'once'");

    game.settings.turned_off[FEATURE_PURCHASES] = true;
    world_crash(&game);
    ann = world_return(&game, ann);
    expect_repeat(ann, first, content);
    refused(make(ann, "gift", ""), "turned_off");

    game.settings.turned_off[FEATURE_PURCHASES] = false;
    world_restart(&game);
    ann = world_return(&game, ann);
    load("gold: 1", "'exchanges':[{'id':'other'}]}");
    start(ann, "glade");
    expect_repeat(ann, first, content);
    cr_expect_str_eq(text_at(make(ann, "other", ""), "code"), "in_battle");
    expect_sound_ledger();
}

Test(exchanges, a_second_connection_that_overtakes_the_first_makes_it_once) {
    client *ann = begin_with_the_manual("gold: 100");
    client *again = world_connect(&game);
    world_stall(&game, true);
    say(again, "{'type':'login','protocol':1,'token':'%s'}", ann->token);
    say(ann, "{'type':'exchange_make','exchange':'potion','key':'k'}");
    say(again, "{'type':'exchange_make','exchange':'potion','key':'k'}");
    world_stall(&game, false);
    cr_expect_eq(gold_of(again), 70);
}

Test(exchanges, keys_go_with_a_deleted_account) {
    client *ann = begin_with_the_manual("gold: 100");
    ask_ok(ann, "exchange_make", "'exchange':'potion','key':'for Ann'");
    cr_assert_eq(world_query(&game, "SELECT count(*) FROM exchanges", NULL), 1);

    ask_ok(ann, "account_delete", NULL);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM exchanges", NULL), 0);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM ledger", NULL), 0);
}

// As if the server had run for so much longer, without the minutes being played one by one.
static void age_by(int64_t milliseconds) {
    char text[sizeof "999999999999"];
    (void)snprintf(text, sizeof text, "%" PRId64, milliseconds);
    world_advance(&game, DAY_MS / 480);
    world_query(&game, "UPDATE exchanges SET made_at = made_at - CAST(?1 AS BIGINT) RETURNING 1",
                text);
    world_query(&game,
                "UPDATE served_spans SET started_at = started_at - CAST(?1 AS BIGINT) RETURNING 1",
                text);
    world_advance(&game, DAY_MS / 480);
}

Test(exchanges, each_login_has_a_prefix_and_keys_are_kept_for_a_week) {
    client *ann = begin_with_the_manual("gold: 100");
    const char *prefixes[] = {"", ""};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        client *again = world_connect(&game);
        prefixes[i] =
            text_at(ask_ok(again, "login", "'protocol':1,'token':'%s'", ann->token), "key_prefix");
        ask_ok(again, "exchange_make", "'exchange':'potion','key':'k'");
        drop(again);
    }
    cr_expect_str_neq(prefixes[0], prefixes[1]);

    age_by(7 * DAY_MS - DAY_MS / 24);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM exchanges", NULL), 1);
    age_by(DAY_MS / 12);
    cr_expect_eq(world_query(&game, "SELECT count(*) FROM exchanges", NULL), 0);
}

Test(exchanges, the_list_is_paged_grouped_and_translated) {
    client *ann = begin_with_the_manual("gold: 100");
    const cJSON *shop = ask_ok(ann, "exchange_list", "'group':'shop','language':'zh'");
    cr_expect_eq(size_at(shop, "exchanges"), 1);
    cr_expect_str_eq(text_at(shop, "exchanges.0.name"), "药水");

    const cJSON *page = ask_ok(ann, "exchange_list", "'limit':3");
    page = ask_ok(ann, "exchange_list", "'limit':3,'after':'%s'", text_at(page, "next"));
    cr_expect_eq(size_at(page, "exchanges"), 1);
    cr_expect_null(at(page, "next"));
    ask_refused(ann, "bad_request", "exchange_list", "'after':'nothing'");
    ask_refused(ann, "not_found", "exchange_list", "'unit':'nothing'");
    ask_refused(ann, "bad_request", "exchange_make", "'exchange':'gift'");
    ask_refused(ann, "bad_request", "exchange_make", "'exchange':'gift','key':'k','times':101");
}

Test(exchanges, huge_gifts_are_refused_whole) {
    client *ann =
        begin("gold: 100", "'exchanges':["
                           "{'id':'horde','cost':'gold: 1','gives':'pup: 1000000000'},"
                           "{'id':'hoard','cost':'gold: 1','gives':'ore: 99999999999999'}]}");
    refused(make(ann, "horde", ""), "full");
    cr_expect_str_eq(text_at(make(ann, "hoard", ",'times':11"), "code"), "forbidden");
    cr_expect_eq(gold_of(ann), 100);
}
