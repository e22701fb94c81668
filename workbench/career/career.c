#include "workbench/career/player.h"

#define HOUR_MS INT64_C(3600000)
#define DAY_MS (24 * HOUR_MS)
#define FIRST_MONDAY_UNIX_MS INT64_C(1704067200000)

// Sessions are spread evenly over the waking hours of each day, which begins at the game's reset.
static int64_t time_of(const career *self, int64_t day, int64_t session) {
    const int64_t waking_ms = 16 * HOUR_MS;
    return FIRST_MONDAY_UNIX_MS + self->pack->game->reset_hour * HOUR_MS / FIXED_ONE +
           (day - 1) * DAY_MS + DAY_MS - waking_ms + session * waking_ms / self->plan.sessions;
}

static battle_amounts own_variables(career *self, career_player *player) {
    row_list rows = self->pack->tables[TABLE_VARIABLES];
    keeping_changes changes = player_begin(player);
    battle_amount *values = arena_new(&self->pool, rows.count, sizeof *values);
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const variable_row *row = (const variable_row *)rows.at[i];
        if (row->scope == VARIABLE_PLAYER) {
            values[count++] =
                (battle_amount){row->head.id, keeping_read(&changes, row, NULL).value};
        }
    }
    return (battle_amounts){values, count};
}

static career_day close_day(career *self, career_player *player) {
    const keeping_player *kept = &player->kept;
    career_day day = player->today;
    player->today = (career_day){0};
    day.level = kept->level;
    day.variables = own_variables(self, player);
    for (size_t i = 0; i < kept->collection.count; i++) {
        day.units += kept->collection.entries[i].is_gear ? 0 : 1;
    }
    for (size_t i = 0; i < self->pack->stages.count; i++) {
        day.stages += player->has_won[i] ? 1 : 0;
        day.reached = player->has_won[i] ? self->pack->stages.at[i] : day.reached;
    }

    battle_amount *assets = arena_new(&self->pool, kept->assets.count, sizeof *assets);
    for (size_t i = 0; i < kept->assets.count; i++) {
        assets[i] = kept->assets.entries[i];
    }
    day.assets = (battle_amounts){assets, kept->assets.count};
    return day;
}

static bool play_session(career_player *player, failure *why) {
    player->has_lost = false;
    shopping_buy(player);
    shopping_prepare(player);
    for (int64_t i = 0; i < player->plan->battles; i++) {
        size_t place = player_choose_stage(player);
        if (place == SIZE_MAX) {
            break;
        }
        if (!player_fight(player, place, why)) {
            return false;
        }
    }
    player_tidy(player);
    return true;
}

static void find_obstacle(career *self, career_player *player) {
    player->kept.unix_ms = time_of(self, self->plan.days + 1, 0);
    for (size_t i = 0; self->unwon == NULL && i < self->pack->stages.count; i++) {
        const battle_stage *stage = battle_stage_at(self->pack, i);
        if (player->has_won[i] || stage->backend_only || stage->versus) {
            continue;
        }
        self->unwon = self->pack->stages.at[i];
        keeping_changes changes = player_begin(player);
        if (!keeping_enter(&changes, stage->id, true)) {
            self->locked = arena_string(&self->pool, changes.why.message);
        }
    }
}

bool career_run(career *self, failure *why) {
    if (self->plan.buys != NULL && !shopping_check_list(self->pack, self->plan.buys, why)) {
        return false;
    }

    career_player player = {
        .pack = self->pack,
        .plan = &self->plan,
        .kept = {.level = 1, .unix_ms = time_of(self, 1, 0)},
        .work = arena_new(&self->pool, 1, battle_workspace_size()),
        .has_won = arena_new(&self->pool, self->pack->stages.count, sizeof(bool)),
    };
    keeping_changes starters = player_begin(&player);
    keeping_give_starters(&starters);
    player.kept = keeping_apply(&starters);
    self->days = arena_new(&self->pool, (size_t)self->plan.days + 1, sizeof *self->days);
    self->days[0] = close_day(self, &player);

    bool sound = true;
    for (int64_t day = 1; sound && day <= self->plan.days; day++) {
        for (int64_t session = 0; sound && session < self->plan.sessions; session++) {
            player.kept.unix_ms = time_of(self, day, session);
            sound = !trial_is_stopped(self->plan.control, why) && play_session(&player, why);
        }
        self->days[day] = close_day(self, &player);
        if (self->plan.control != NULL) {
            self->plan.control->played++;
        }
    }
    find_obstacle(self, &player);
    arena_free(&player.pool);
    return sound;
}

void career_free(career *self) {
    arena_free(&self->pool);
}
