// The terminal's clients in a game of pets, of which they know only what the server tells them.
#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/cli/terminal/screen.h"
#include "tests/support/http.h"

#define TOKEN "the-token-of-an-admin"

static const char tables[] = TURNSTONE_SOURCE_FOLDER "/content/games/pets";
static server host;
static screen seat;

// The tests type faster than the limit on requests allows.
static void start(void) {
    server_prepare(&host);
    server_start(&host, ARGUMENTS("--content", tables, "--turn-timeout", "1h", "--rate-limit", "0",
                                  "--admin-token-file", server_write(&host, "token", TOKEN)));
    setenv("XDG_STATE_HOME", host.folder, 1);
    setenv("NO_COLOR", "1", 1);
}

static void finish(void) {
    server_end(&host);
}

TestSuite(pets, .init = start, .fini = finish, .timeout = 180);

static void sit_down(void) {
    seat = screen_open(ARGUMENTS("play", "--connect", host.address, "--name", "Ann"));
    screen_await(&seat, "Tab completes");
}

static void get_up(void) {
    screen_type(&seat, "quit\n");
    cr_expect_eq(screen_close(&seat), 0);
}

// Types a line, and waits for each text in turn.
#define SAY(line, ...) converse(line "\n", ARGUMENTS(__VA_ARGS__))

static void converse(const char *line, const char *const *texts) {
    screen_type(&seat, line);
    for (; *texts != NULL; texts++) {
        screen_await(&seat, *texts);
    }
}

static void as_backend(const char *method, const char *what, const char *body) {
    const cJSON *listed =
        http_expect(200, http_ask(&host, (http_request){.token = TOKEN}, "/v1/players"));
    const char *id = json_string_or(json_first(json_member(listed, "players")), "id", "");
    http_request request = {method, TOKEN, "Idempotency-Key: gift\r\n", body};
    http_answer answer = http_ask(&host, request, "/v1/players/%s/%s", id, what);
    cr_assert_lt(answer.status, 300, "%s", answer.text);
    screen_await(&seat, "changed");
}

static void catch_two_slimes(void) {
    SAY("fight hedgerow", "Honey Cake");
    SAY("honey 3", "Ember");
    SAY("nip 3", "Honey Cake");
    SAY("honey", "Ember");
    SAY("nip", "Victory!", "3 Moonstone", "New: Moss Slime  level 1", "Vigour",
        "New: Moss Slime (moss_slime#", "Cinder Cub  level 1, 12/20 exp", "Stars +3");
}

Test(pets, play_catches_two_slimes_and_one_evolves_and_is_wounded) {
    sit_down();
    SAY("stages", "Stars 0/3", "4 Stamina", "Locked. Stars at The Hedgerow: 0 of 1.");
    catch_two_slimes();
    SAY("profile", "Stamina 26/30 (+1 in ");

    SAY("nickname moss_slime Mossy", "is now called Mossy");
    SAY("unit mossy", "Max HP", "Wounds 0", "becomes Moss Treant", "Locked. Level: 1 of 5.");
    as_backend("POST", "grants",
               "{'gold':100,'items':[{'item':'berry','count':3},{'item':'amber','count':6}]}");
    SAY("treat mossy feed 0", "Give a number from 1 to 100.");
    SAY("treat mossy feed 5", "level 5, 200/300 exp");
    SAY("treat mossy evolve", "Done.");
    SAY("skills mossy", "Bramble");
    SAY("lineup keeper mossy", "Line-up: Keeper, Mossy");

    SAY("buy basket", "You got 2 Berry, 40 gold, 1 Moonstone.");
    SAY("buy basket", "You cannot do that now. Left today: 0 of 1.");
    SAY("fight kilns", "You cannot do that now. Stars at Pebble Brook: 0 of 1.");
    SAY("treat mossy feed 9", "You cannot do that now. You need another ");
    SAY("buy tea", "Done.  Stamina 46/30");
    SAY("buy carve", "New: Amber Charm");
    SAY("equip mossy charm", "Mossy puts on Amber Charm.");
    SAY("market nest", "5%  1 Storm Whelp");
    as_backend("PUT", "variables",
               "{'variables':{'since_whelp:egg':9,'stars:brook':3,'wounds:moss_slime':25}}");
    SAY("buy egg", "New: Storm Whelp");
    SAY("market nest", "Locked. You need another 2 Moonstone.");

    SAY("fight barrow_door", "Orders for Keeper");
    SAY("retreat", "You got away.");
    SAY("unit mossy", "Wounds 25", "Charm: Amber Charm");
    SAY("treat mossy salve", "Done.");
    SAY("unit mossy", "Wounds 0");
    SAY("treat mossy rehome", "It cannot be undone.");
    SAY("treat mossy rehome forever", "You got 25 gold.");
    get_up();
}

Test(pets, play_pages_through_a_thousand_units_and_releases_the_last) {
    sit_down();
    buffer roster = {0};
    buffer_append_text(&roster, "{'lineup':['keeper','dusk_owl'],'units':[{'unit':'keeper'},");
    for (int i = 0; i < 998; i++) {
        buffer_append_text(&roster, "{'unit':'moss_slime','level':2},");
    }
    buffer_append_text(&roster, "{'unit':'dusk_owl','name':'Hoot'}]}");
    buffer_append_byte(&roster, '\0');
    as_backend("PUT", "roster", roster.data);
    buffer_free(&roster);

    SAY("heroes 50", "moss_slime#998", "Page 50 of 50.");
    SAY("heroes 51", "Give a number from 1 to 50.");
    SAY("release hoot", "`release dusk_owl forever` gives up Hoot.");
    SAY("release hoot forever", "You gave up Hoot.");
    SAY("unit hoot", "There is no hero or pet of yours called");
    get_up();
}

Test(pets, bots_win_with_no_command_refused) {
    program_result result = program_run(ARGUMENTS("bots", "--connect", host.address, "--think",
                                                  "0s", "--duration", "150s", "--policy", "skilled",
                                                  "--players", "2", "--battles", "2", "--json"),
                                        NULL);
    cr_expect_eq(result.status, 0, "%s%s", result.output.data, result.errors.data);
    cr_expect_null(strstr(result.output.data, "illegal_"), "%s", result.output.data);
    cr_expect(strstr(result.output.data, "\"victory\":4"), "%s", result.output.data);
    program_result_free(&result);
}
