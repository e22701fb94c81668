// A game at the limits of tags and resources, beside the same game without the rows it never uses.
#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/battle/engine/fixture.h"

enum {
    HERO = 1,
    RAT = 2,
    SPARE_RESOURCES = 254,
    SPARE_TAGS = 4096 - 4,
};

static const char *const scopes[] = {"unit", "skill", "status", "player", "side", "battle"};

TestSuite(large_game, .fini = fixture_free);

// The spare rows have the earlier ids, so those in use have the last slots and numbers.
static void fight(bool is_large) {
    buffer resources = {0};
    buffer skills = {0};
    for (size_t i = 0; is_large && i < SPARE_RESOURCES * COUNT_OF(scopes); i++) {
        buffer_format(&resources, "{'id': 'a%zu', 'scope': '%s'},", i,
                      scopes[i % COUNT_OF(scopes)]);
    }
    for (int i = 0; is_large && i < SPARE_TAGS; i += 2) {
        buffer_format(&skills, "{'id': 'b%d', 'tags': 'c%d, c%d', 'gain': {'a%d': 1}},", i, i,
                      i + 1, i % SPARE_RESOURCES * (int)COUNT_OF(scopes));
    }

    fixture_free();
    char *json = memory_format(
        "{'resources': [%s {'id': 'mana', 'initial': 9}, {'id': 'rage'},"
        "   {'id': 'uses', 'scope': 'skill'}, {'id': 'heat', 'scope': 'status', 'initial': 3}],"
        " 'elements': [{'id': 'fire', 'against': {'wood': 2, 'wet': 0.25}}],"
        " 'items': [{'id': 'tonic'}],"
        " 'pipelines': [{'id': 'burn', 'steps': [{'amount': 'event.amount * matchup(event, "
        "target)'}]}],"
        " 'statuses': [{'id': 'soaked', 'tags': 'wet', 'triggers': [{'on': 'damage',"
        "   'with_tags': 'fire, spell', 'effects': {'kind': 'cue', 'text': 'hiss',"
        "   'amount': 'status.heat'}}]}],"
        " 'skills': [%s {'id': 'flame', 'tags': 'spell', 'cost': {'mana': 2}, 'effects': ["
        "     {'kind': 'hit', 'pipeline': 'burn', 'amount': 10, 'tags': 'fire'},"
        "     {'kind': 'change', 'resource': 'rage', 'amount': 4},"
        "     {'kind': 'change', 'resource': 'uses', 'target': 'skill', 'amount': 1}]},"
        "   {'id': 'douse', 'cooldown': 2, 'effects': {'kind': 'apply', 'status': 'soaked'}}],"
        " 'units': [{'id': 'hero', 'kind': 'hero', 'speed': 101, 'skills': 'flame, douse'},"
        "   {'id': 'rat', 'tags': 'wood'}],"
        " 'stages': [{'id': 'field', 'mode': 'turns', 'waves': [{'units': 'rat'}]}]}",
        buffer_text(&resources), buffer_text(&skills));
    fixture_fight(json);
    free(json);
    buffer_free(&resources);
    buffer_free(&skills);
}

#define EXPECT_SAID(says, view, text) cr_expect(says(view, text), "%s", buffer_text(&given.json))

static void use(const char *skill) {
    cr_assert_neq(advance_with(command_to(HERO, skill, RAT)), BATTLE_FAULT, "%s",
                  given.why.message);
}

static void reload(void) {
    uint64_t hash = battle_hash(given.state);
    buffer saved = {0};
    battle_save(given.state, &saved);
    cr_assert_not_null(battle_load(given.state, given.pack, &given.setup,
                                   (slice){saved.data, saved.length}, given.work, &given.why));
    cr_expect_eq(battle_hash(given.state), hash);
    buffer_free(&saved);

    battle *copy = battle_copy(memory_new(1, given.size), given.state, BATTLE_WITH_ROOM);
    free(given.state);
    given.state = copy;
}

Test(large_game, plays_as_the_small_one_does_and_says_why) {
    for (int is_large = 0; is_large <= 1; is_large++) {
        fight(is_large);
        use("flame");
        EXPECT_SAID(events_say, 0, "'hp':80,'tags':['fire','weak']");
        EXPECT_SAID(state_says, 0, "'mana':7,'rage':0}");
        EXPECT_SAID(state_says, 0, "'rage':4}");
        EXPECT_SAID(state_says, 0, "'values':{'uses':1}");

        use("douse");
        EXPECT_SAID(state_says, 0, "'cooldowns':[{'skill':'douse','cooldown':2}]");
        cr_expect_not(state_says(1, "'cooldown':"));
        cr_expect_not(events_say(1, "cooldown"));
        reload();

        use("flame");
        EXPECT_SAID(events_say, 0, "'hp':75,'tags':['fire','resisted']");
        EXPECT_SAID(events_say, 0, "'cue':'hiss','amount':3");
        EXPECT_SAID(events_say, 0, "'set':{'cooldowns':[{'skill':'douse','cooldown':1}]}");
    }
}

Test(large_game, a_unit_shows_a_resource_that_it_never_names_once_that_changes) {
    fight(true);
    cr_expect_not(state_says(1, "'speed':100,'"), "%s", buffer_text(&given.json));
    use("flame");
    EXPECT_SAID(state_says, 1, "'speed':100,'rage':4}");
}

Test(large_game, a_battle_pays_only_for_what_it_can_reach) {
    size_t sizes[2] = {0};
    size_t states[2] = {0};
    for (int is_large = 0; is_large <= 1; is_large++) {
        fight(is_large);
        cr_assert(state_says(0, "'mana':9"));
        sizes[is_large] = given.size;
        states[is_large] = given.json.length;
    }
    cr_log_info("battles of %zu and %zu bytes, states of %zu and %zu", sizes[0], sizes[1],
                states[0], states[1]);

    // It has two bytes for each resource of the game, to find those that it keeps.
    cr_expect_leq(sizes[1], sizes[0] + 2 * 6 * 260 + 2048);
    cr_expect_leq(states[1], states[0]);
}

// Compiles a random game again. With `is_large`, it has more tags and resources than count as few.
static battle_pack *compile_padded(const char *tables, bool is_large) {
    static const char resources[] = "\"resources\": [";
    static const char statuses[] = "\"statuses\": [";
    const char *first = strstr(tables, resources) + strlen(resources);
    const char *second = strstr(first, statuses) + strlen(statuses);

    buffer text = {0};
    buffer_format(&text, "%.*s", (int)(first - tables), tables);
    for (size_t i = 0; is_large && i < 33 * COUNT_OF(scopes); i++) {
        buffer_format(&text, "{\"id\": \"a%zu\", \"scope\": \"%s\"},", i,
                      scopes[i % COUNT_OF(scopes)]);
    }
    buffer_format(&text, "%.*s", (int)(second - first), first);
    for (int i = 0; is_large && i < 130; i++) {
        buffer_format(&text, "{\"id\": \"z%d\", \"tags\": \"a%d, b%d\"},", i, i, i);
    }
    buffer_format(&text, "%s", second);

    // A resource that is not kept rolls no dice to start with, which would shift all later rolls.
    char *roll = strstr(buffer_text(&text), "\"initial\": \"roll(");
    if (roll != NULL) {
        memset(strstr(roll, "roll"), ' ', strlen("roll("));
        *strchr(roll, ')') = ' ';
    }

    buffer report = {0};
    battle_pack *pack = game_compile(buffer_slice(&text), &report);
    cr_assert_not_null(pack, "%s", buffer_text(&report));
    buffer_free(&report);
    buffer_free(&text);
    return pack;
}

// A digest of the totals after every step.
static uint64_t play_out(game *made, bool is_large, battle_workspace *work) {
    battle_pack *pack = compile_padded(buffer_text(&made->tables), is_large);
    failure why;
    void *memory = memory_new(1, battle_size(pack, &made->setup, &why));
    battle *state = battle_start(memory, pack, &made->setup, work);
    battle_command commands[GAME_COMMANDS_MAX];
    dice luck = made->luck;
    uint64_t digest = 0;
    for (size_t count = 0; battle_advance(state, commands, count, work, &why) == BATTLE_DECIDING;) {
        digest = game_digest(digest, battle_record_totals(state, work));
        count = game_choose(state, made->setup.seat_count, &luck, work, commands);
    }
    digest = game_digest(digest, battle_record_totals(state, work));
    free(memory);
    compiler_pack_free(pack);
    return digest;
}

Test(large_game, spare_rows_change_nothing_in_random_games) {
    battle_workspace *work = memory_new(1, battle_workspace_size());
    for (uint32_t number = 0; number < 100; number++) {
        game made;
        game_make(&made, number);
        cr_expect_eq(play_out(&made, true, work), play_out(&made, false, work), "game %u", number);
        game_free(&made);
    }
    free(work);
}
