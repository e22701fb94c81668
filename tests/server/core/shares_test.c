#include "server/battles/battles.h"
#include "server/core/intake.h"
#include "server/core/sessions.h"
#include "storage/operations/social/parties.h"
#include "tests/server/core/fixture.h"

enum {
    CROWD = 200,
    HEAVY_STEP_US = 9000,
    MEBIBYTE = 1 << 20,
};

static int64_t step_us;    // What a battle's step takes.
static int64_t reading_us; // What passes between any two readings of the clock.
static int64_t spent_us;

static int64_t work_us(void *context) {
    (void)context;
    spent_us += reading_us;
    return spent_us + game.now_ms * 1000 + (int64_t)battles_counted(game.core)->turns * step_us;
}

// The plain game under the default limits, with a catalog that fills a page.
static void begin(void) {
    static buffer tables;
    const char *items = strstr(plain_tables, "{'id':'gem'}");
    buffer_append(&tables, plain_tables, items - plain_tables);
    for (int i = 0; i < 32; i++) {
        buffer_format(&tables, "{'id':'tome%d','description':'%04096d'},", i, i);
    }
    buffer_append_text(&tables, items);

    game.tables = buffer_text(&tables);
    game.settings.rate_limit = 20;
    world_start(&game);
    game.core->platform.work_us = work_us;
}

TestSuite(shares, .init = begin, .fini = tear_down, .timeout = 120);

static client **gather_crowd(void) {
    static client *crowd[CROWD];
    for (size_t i = 0; i < CROWD; i++) {
        crowd[i] = login("Cy");
    }
    return crowd;
}

// Returns the first prompt of a battle that will last.
static const cJSON *besiege(client *fighter) {
    ask_ok(fighter, "battle_start_send", "'stage':'siege'");
    expect(fighter, "battle_start_sync");
    return expect(fighter, "battle_prompt");
}

// Holds a write in storage, and behind it all that requests may put in the next batch.
static void fill_the_batch(void) {
    client *filler = login("Filler");
    world_stall(&game, true);
    say(filler, "{'type':'profile_set','name':'Full'}");
    say(filler, "{'type':'catalog_get','id':90}");
}

// With its bytes, this costs about half a millisecond.
static void read_a_slow_page(client *reader) {
    reading_us = 290;
    ask_ok(reader, "catalog_get", NULL);
    reading_us = 0;
}

static void use_up_share(client *greedy) {
    for (int i = 0; i < 25; i++) {
        read_a_slow_page(greedy);
    }
}

static void ask_to_rename(client *player) {
    say(player, "{'type':'profile_set','name':'Renamed'}");
}

static bool is_renamed(const client *player) {
    return strcmp(players_find(game.core, player->id)->name, "Renamed") == 0;
}

Test(shares, big_replies_neither_fill_the_backlog_nor_delay_a_turn) {
    client *ann = login("Ann");
    client **crowd = gather_crowd();
    const cJSON *prompt = besiege(ann);
    fill_the_batch();
    for (size_t i = 0; i < CROWD * 3; i++) {
        say(crowd[i % CROWD], "{'type':'catalog_get','id':%zu}", 10 + i / CROWD);
    }
    cr_expect_lt(outbox_backlog_bytes(game.core), MEBIBYTE);

    answer(ann, prompt);
    cr_expect_eq(battles_counted(game.core)->turns, 1);

    for (size_t i = 1; i < CROWD; i++) {
        drop(crowd[i]);
    }
    world_stall(&game, false);
    expect(ann, "battle_turn_result");
    world_advance(&game, 10);
    for (int id = 10; id < 13; id++) {
        cr_expect_eq(integer_at(expect(crowd[0], "ok"), "id"), id);
    }
}

Test(shares, a_batch_takes_only_a_few_reads) {
    client **crowd = gather_crowd();
    world_stall(&game, true);
    size_t reading = 0;
    for (size_t i = 0; i < CROWD; i++) {
        say(crowd[i], "{'type':'battle_history','id':10}");
        reading += intake_awaits_storage(game.core, players_find(game.core, crowd[i]->id)->session);
    }
    cr_expect_lt(reading, 25);

    world_stall(&game, false);
    for (size_t i = 0; i < CROWD; i++) {
        expect(crowd[i], "ok");
    }
}

Test(shares, the_lightest_client_in_line_goes_first) {
    client *heavy = login("Heavy");
    client *light = login("Light");
    recruit(heavy, light);
    ask_ok(heavy, "catalog_get", NULL);
    fill_the_batch();
    say(heavy, "{'type':'party_chat','text':'Heavy'}");
    say(light, "{'type':'party_chat','text':'Light'}");

    world_stall(&game, false);
    cr_expect_str_eq(text_at(expect(heavy, "party_chat"), "text"), "Light");
    cr_expect_str_eq(text_at(expect(heavy, "party_chat"), "text"), "Heavy");
}

Test(shares, the_start_of_a_battle_passes_the_line) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    fill_the_batch();
    ask_to_rename(bob);
    say(ann, "{'type':'battle_start_send','stage':'glade'}");
    cr_expect_not(is_renamed(bob));
    cr_expect_eq(battles_count(game.core), 1);
}

Test(shares, starts_leave_a_stalled_disks_backlog_to_turns) {
    client *ann = login("Ann");
    client **crowd = gather_crowd();
    const cJSON *prompt = besiege(ann);
    world_stall(&game, true);
    for (size_t i = 0; i < CROWD * 19; i++) {
        say(crowd[i % CROWD], "{'type':'battle_start_send','stage':'siege'}");
        say(crowd[i % CROWD], "{'type':'battle_leave'}");
    }
    cr_expect_gt(outbox_backlog_bytes(game.core), 8 * MEBIBYTE);
    cr_expect_lt(outbox_backlog_bytes(game.core), 9 * MEBIBYTE);

    answer(ann, prompt);
    world_stall(&game, false);
    expect(ann, "battle_turn_result");
}

Test(shares, a_request_that_a_turn_took_forward_costs_a_place_in_line) {
    client *sly = login("Sly");
    client *plain = login("Plain");
    recruit(plain, sly);
    besiege(plain);
    world_advance(&game, SECOND);

    fill_the_batch();
    say(sly, "{'type':'catalog_get','id':90}");
    say(sly, "{'type':'battle_auto','on':false}");
    world_stall(&game, false);
    world_advance(&game, 10);

    fill_the_batch();
    say(sly, "{'type':'party_chat','text':'Sly'}");
    say(sly, "{'type':'battle_auto','on':false}");
    say(plain, "{'type':'party_chat','text':'Plain'}");
    world_stall(&game, false);
    world_advance(&game, 10);
    cr_expect_str_eq(text_at(expect(plain, "party_chat"), "text"), "Plain");
}

static void spend_heavily(struct core *core, timer *fired) {
    (void)core;
    (void)fired;
    spent_us += HEAVY_STEP_US;
}

// For the next 27 ms.
static void make_the_background_rest(client *fighter, const cJSON *prompt) {
    static timer chore = {.fire = spend_heavily};
    answer(fighter, prompt);
    timers_set_background(game.core, &chore);
    world_settle(&game);
}

Test(shares, a_client_past_their_share_waits_for_background_time_and_no_other_does) {
    client *ann = login("Ann");
    client *greedy = login("Greedy");
    use_up_share(greedy);
    make_the_background_rest(ann, besiege(ann));

    ask_to_rename(greedy);
    ask_ok(ann, "catalog_get", NULL);
    world_advance(&game, 26);
    cr_expect_not(is_renamed(greedy));

    world_advance(&game, 1);
    cr_expect(is_renamed(greedy));
}

Test(shares, a_start_neither_escapes_the_share_for_requests_nor_takes_others_forward) {
    client *ann = login("Ann");
    client *starter = login("Starter");
    client *hurrier = login("Hurrier");
    use_up_share(starter);
    use_up_share(hurrier);
    make_the_background_rest(ann, besiege(ann));

    ask_to_rename(hurrier);
    say(hurrier, "{'type':'battle_start_send','stage':'glade'}");
    say(starter, "{'type':'battle_start_send','stage':'glade'}");
    world_advance(&game, 26);
    cr_expect_not(is_renamed(hurrier));
    cr_expect_eq(battles_count(game.core), 1);

    world_advance(&game, 20);
    cr_expect_eq(battles_count(game.core), 3);
}

Test(shares, requests_rest_while_anyone_plays) {
    client *ann = login("Ann");
    client *bob = login("Bob");
    answer(ann, besiege(ann));

    read_a_slow_page(bob);
    ask_to_rename(bob);
    cr_expect_not(is_renamed(bob));
    world_advance(&game, 1);
    cr_expect(is_renamed(bob));
}

// Lets the stalled batch go, in which each operation that is timed takes 20 ms.
static void commit_slowly(void) {
    failure why;
    reading_us = 20000;
    cr_assert(storage_run(game.store, game.held_batch, &why));
    reading_us = 0;
    core_batch_committed(game.core, game.held_batch);
    game.held_batch = NULL;
    world_stall(&game, false);
}

Test(shares, storage_time_is_charged_to_the_client_who_asked) {
    client *ann = login("Ann");
    client *reader = login("Reader");
    world_stall(&game, true);
    say(reader, "{'type':'battle_history'}");
    commit_slowly();
    make_the_background_rest(ann, besiege(ann));

    ask_ok(ann, "profile_get", NULL);
    ask_to_rename(reader);
    cr_expect_not(is_renamed(reader));
}

Test(shares, a_turn_takes_its_senders_earlier_requests_forward) {
    client *ann = login("Ann");
    use_up_share(ann);
    const cJSON *prompt = besiege(ann);
    make_the_background_rest(ann, prompt);
    prompt = expect(ann, "battle_prompt");

    say(ann, "{'type':'catalog_get','id':90}");
    cr_assert_null(cJSON_GetArrayItem(ann->unread, 1), "only the first result has come");
    answer(ann, prompt);
    cr_expect_eq(battles_counted(game.core)->turns, 2);
    cr_expect_eq(integer_at(expect(ann, "ok"), "id"), 90);
}

Test(shares, a_returning_player_passes_the_line_but_only_at_their_first_try) {
    client *ann = login("Ann");
    fill_the_batch();
    client *second_try = world_connect(&game);
    say(second_try, "{'type':'profile_get'}");
    uint64_t delayed = game.core->counters.requests_delayed;

    say(world_connect(&game), "{'type':'login','protocol':1,'token':'%s'}", ann->token);
    cr_expect_eq(game.core->counters.requests_delayed, delayed);
    say(world_connect(&game), "{'type':'login','protocol':1,'name':'Cy'}");
    cr_expect_eq(game.core->counters.requests_delayed, delayed + 1);

    world_stall(&game, false);
    expect(second_try, "error");
    fill_the_batch();
    delayed = game.core->counters.requests_delayed;
    say(second_try, "{'type':'login','protocol':1,'token':'%s'}", ann->token);
    cr_expect_eq(game.core->counters.requests_delayed, delayed + 1);
}

Test(shares, requests_that_came_at_a_fair_pace_are_not_refused_for_having_waited) {
    client *ann = login("Ann");
    fill_the_batch();
    for (int i = 0; i < 100; i++) {
        say(ann, "{'type':'profile_get','id':%d}", 10 + i);
        world_advance(&game, 50);
    }
    world_stall(&game, false);
    cr_expect_eq(count_unread(ann, "ok"), 100);
}

Test(shares, one_who_hangs_up_in_line_is_answered_first) {
    client *ann = login("Ann");
    fill_the_batch();
    say(ann, "{'type':'profile_get','id':10}");
    core_hang_up(game.core, players_find(game.core, ann->id)->session);

    world_stall(&game, false);
    expect(ann, "ok");
    cr_expect(ann->closed);
}

// Returns once the AI is finishing them all in the background, while someone else plays.
static client *abandon_battles(int count, const cJSON **prompt) {
    client *ann = login("Ann");
    client **deserters = gather_crowd();
    for (int i = 0; i < count; i++) {
        besiege(deserters[i]);
        drop(deserters[i]);
    }
    int64_t windows = battles_next(game.core, NULL)->stage->fair_play.pause_windows;
    world_advance(&game, windows * WINDOW - 1);

    answer(ann, besiege(ann));
    *prompt = expect(ann, "battle_prompt");
    step_us = HEAVY_STEP_US;
    world_advance(&game, 1);
    return ann;
}

Test(shares, heavy_background_work_rests_while_anyone_plays) {
    const cJSON *prompt = NULL;
    client *ann = abandon_battles(2, &prompt);

    // The world's clock stands still during work, so all of this time is rest.
    uint64_t before = battles_counted(game.core)->turns;
    world_advance(&game, 10 * 3 * HEAVY_STEP_US / 1000);
    cr_expect_geq(battles_counted(game.core)->turns - before, 9);
    cr_expect_leq(battles_counted(game.core)->turns - before, 10);

    answer(ann, prompt);
    cr_expect_eq(integer_at(expect_last(ann, "battle_turn_result"), "step"), 2);
    world_advance(&game, 11 * SECOND);
    cr_expect_eq(battles_count(game.core), 1, "with no turn for 10 s, it runs without rest");
}

static uint64_t steps_before_chore;

static void do_chore(struct core *core, timer *fired) {
    (void)fired;
    steps_before_chore = battles_counted(core)->turns;
}

Test(shares, cheap_background_work_does_not_wait_for_all_that_is_heavy) {
    const cJSON *prompt = NULL;
    abandon_battles(10, &prompt);
    world_advance(&game, SECOND);

    static timer chore = {.fire = do_chore};
    timers_set_background(game.core, &chore);
    uint64_t before = battles_counted(game.core)->turns;
    world_advance(&game, 30);
    cr_expect_eq(steps_before_chore, before);
    cr_expect_gt(battles_counted(game.core)->turns, before);
}

static void pause_in_chore(struct core *core, timer *fired) {
    spent_us += INT64_C(10) * SECOND * 1000;
    fired->fire = do_chore;
    timers_set_background(core, fired);
}

static void go_on_for_ever(struct core *core, timer *fired) {
    spent_us += 1000;
    timers_set_background(core, fired);
}

Test(shares, background_work_is_not_starved_for_a_pause_that_fell_in_it) {
    static timer chore = {.fire = pause_in_chore};
    static timer rival = {.fire = go_on_for_ever};
    timers_set_background(game.core, &chore);
    core_tick(game.core);
    cr_assert(chore.fire == do_chore);

    timers_set_background(game.core, &rival);
    for (int ms = 0; ms < 30 * SECOND; ms++) {
        core_tick(game.core);
    }
    cr_expect_not(timers_is_set(&chore));
    timers_cancel(game.core, &rival);
}

static void read_parties(struct core *core, timer *fired) {
    (void)fired;
    storage_parties_load(core_batch(core), (storage_callback){0});
}

Test(shares, background_work_rests_for_its_time_in_storage_too) {
    client *ann = login("Ann");
    answer(ann, besiege(ann));
    static timer chore = {.fire = read_parties};
    timers_set_background(game.core, &chore);
    world_stall(&game, true);
    commit_slowly();

    timers_set_background(game.core, &chore);
    world_advance(&game, 59);
    cr_expect(timers_is_set(&chore));
    world_advance(&game, 1);
    cr_expect_not(timers_is_set(&chore));
}

Test(shares, heavy_steps_that_are_due_together_let_the_sockets_in_between) {
    step_us = HEAVY_STEP_US;
    for (int i = 0; i < 3; i++) {
        besiege(login("Sleeper"));
    }

    game.now_ms += TURN;
    core_tick(game.core);
    cr_expect_eq(battles_counted(game.core)->turns, 1);
    world_settle(&game);
    cr_expect_eq(battles_counted(game.core)->turns, 3);
}
