#include "tests/server/ladders/fixture.h"

#include <inttypes.h>
#include <stdlib.h>

#include "server/core/parts.h"
#include "storage/operations/ladders/ratings.h"
#include "storage/operations/players/sanctions.h"

world game;

// Of the world's wall clock when it is right, at its `now_ms` of 0.
static int64_t epoch_ms;

void move_seasons(int64_t wait_ms) {
    free((char *)game.tables);
    game.tables = seasons_tables(epoch_ms + game.now_ms + wait_ms, HOUR);
}

// The world's date is known only once it has started.
void set_up(void) {
    game.tables = seasons_tables(0, HOUR);
    world_start(&game);
    epoch_ms = core_unix_ms(game.core) - game.now_ms;
    move_seasons(HOUR);
    world_reload(&game);
    world_advance(&game, 1);
}

void tear_down(void) {
    free((char *)game.tables);
    world_end(&game);
}

client *login_rated(const char *name, int rating) {
    client *player = world_login(&game, name);
    storage_rating_set(core_batch(game.core), player->id, "duel", rating, core_unix_ms(game.core));
    world_settle(&game);
    return player;
}

void ban(const client *player, int64_t duration_ms) {
    int64_t ends = duration_ms > 0 ? core_unix_ms(game.core) + duration_ms : SANCTION_FOREVER;
    storage_sanction_set(core_batch(game.core),
                         &(storage_sanction){SANCTION_BAN, player->id, "", .ends_unix_ms = ends});
    world_settle(&game);
}

const cJSON *ladder_of(client *self, const char *members) {
    return ask_ok(self, "leaderboard_get", "'queue':'duel'%s", members);
}

void expect_listed(const cJSON *ladder, const char *wanted) {
    buffer listed = {0};
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, at(ladder, "players")) {
        buffer_format(&listed, "%s%" PRId64 " %s", listed.length > 0 ? ", " : "",
                      integer_at(entry, "rank"), text_at(entry, "name"));
    }
    cr_expect_str_eq(buffer_text(&listed), wanted, "listed: %s", buffer_text(&listed));
    buffer_free(&listed);
}

void start_duel(client *first, client *second) {
    ask_ok(first, "match_join", "'queue':'duel'");
    ask_ok(second, "match_join", "'queue':'duel'");
    world_advance(&game, 100);
    expect(first, "battle_start_sync");
}

int64_t gold_of(client *self) {
    return integer_at(ask_ok(self, "profile_get", NULL), "profile.gold");
}

int64_t rating_of(client *self) {
    return integer_at(ask_ok(self, "queue_list", NULL), "queues.1.rating");
}
