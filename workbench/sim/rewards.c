#include "workbench/sim/rewards.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

static void open_tally(reward_tally *self, const stage_row *stage) {
    if (self->stage == NULL) {
        self->stage = stage;
        self->lines = memory_new(stage->assets.count + 1, sizeof *self->lines);
    }
}

static void join(reward_line *line, reward_line more) {
    if (more.wins > 0) {
        line->least = line->wins > 0 ? fixed_min(line->least, more.least) : more.least;
        line->most = fixed_max(line->most, more.most);
        line->wins += more.wins;
        line->total += more.total;
    }
}

static void add_win(reward_tally *self, const battle_spoils *spoils) {
    self->wins++;
    for (size_t i = 0; i < spoils->reward_count; i++) {
        int64_t count = spoils->rewards[i].count;
        for (size_t j = 0; j < self->stage->assets.count; j++) {
            if (text_equal(self->stage->assets.at[j], spoils->rewards[i].asset)) {
                join(&self->lines[j], (reward_line){1, count, count, count});
            }
        }
    }
}

void rewards_add_battle(reward_tally *self, const battle_pack *pack, const battle_setup *setup,
                        const battle *ended) {
    open_tally(self, pack_find(pack, TABLE_STAGES, setup->stage));
    for (int seat = 0; seat < (int)setup->seat_count; seat++) {
        if (setup->seats[seat].side != 0) {
            continue;
        }

        self->battles++;
        if (battle_seat_outcome(ended, seat) == BATTLE_VICTORY) {
            battle_spoils spoils;
            battle_seat_spoils(ended, seat, &spoils);
            add_win(self, &spoils);
        }
    }
}

void rewards_merge(reward_tally *self, const reward_tally *more) {
    if (more->stage == NULL) {
        return;
    }

    open_tally(self, more->stage);
    self->battles += more->battles;
    self->wins += more->wins;
    for (size_t i = 0; i < self->stage->assets.count; i++) {
        join(&self->lines[i], more->lines[i]);
    }
}

reward_figures rewards_figures(const reward_tally *self, size_t index) {
    const reward_line *line = &self->lines[index];
    double wins = (double)fixed_max(1, self->wins);
    return (reward_figures){(double)line->wins / wins, (double)line->total / wins,
                            (double)line->total / (double)fixed_max(1, self->battles)};
}

void rewards_free(reward_tally *self) {
    free(self->lines);
}
