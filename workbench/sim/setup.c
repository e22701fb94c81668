// Turns the flags into a battle's setup.
#include "protocol/json/setup.h"
#include "base/file.h"
#include "base/text.h"
#include "workbench/sim/trial.h"

enum {
    SETUP_BYTES_MAX = 1 << 20,
};

static const void *find_row(const battle_pack *pack, pack_table which, const char *noun,
                            const char *id, failure *why) {
    const void *row = pack_find(pack, which, id);
    text_suggestion guess = {.word = id};
    for (size_t i = 0; row == NULL && i < pack->tables[which].count; i++) {
        text_suggest(&guess, pack->tables[which].at[i]->id);
    }

    if (guess.best != NULL) {
        failure_set(why, "there is no %s \"%s\" (did you mean \"%s\"?)", noun, id, guess.best);
    } else if (row == NULL) {
        failure_set(why, "there is no %s \"%s\"", noun, id);
    }
    return row;
}

static battle_build build_of(trial *self, const unit_row *row) {
    battle_skill_level *levels = arena_new(&self->pool, row->skills.count + 1, sizeof *levels);
    for (size_t i = 0; i < row->skills.count; i++) {
        const skill_row *skill = row->skills.at[i];
        levels[i] = (battle_skill_level){skill->head.id,
                                         (int)fixed_min(self->plan->skill_level, skill->max_level)};
    }
    return (battle_build){.unit = row->head.id,
                          .level = (int)self->plan->level,
                          .skills = levels,
                          .skill_count = row->skills.count};
}

static bool read_lineup(trial *self, const char *text, battle_builds *lineup, failure *why) {
    battle_build *builds = arena_new(&self->pool, strlen(text) + 1, sizeof *builds);
    char *rest = NULL;
    *lineup = (battle_builds){builds, 0};
    for (const char *id = strtok_r(arena_string(&self->pool, text), ", ", &rest); id != NULL;
         id = strtok_r(NULL, ", ", &rest)) {
        const unit_row *row = find_row(self->pack, TABLE_UNITS, "unit", id, why);
        if (row == NULL) {
            return false;
        }
        builds[lineup->count++] = build_of(self, row);
    }
    return lineup->count > 0 || failure_set(why, "a line-up needs a unit");
}

static bool add_seats(trial *self, battle_seat *seats, int side, const char *text, failure *why) {
    for (int64_t copy = 0; copy < self->plan->players; copy++) {
        char *rest = arena_string(&self->pool, text);
        while (rest != NULL) {
            if (self->setup.seat_count == BATTLE_SEATS_MAX) {
                return failure_set(why, "a side has at most %d players", PACK_SEATS_MAX);
            }
            battle_seat *seat = &seats[self->setup.seat_count++];
            *seat = (battle_seat){.player = "sim", .side = side, .level = (int)self->plan->level};
            if (!read_lineup(self, strsep(&rest, ";"), &seat->lineup, why)) {
                return false;
            }
        }
    }
    return true;
}

static void append_builds(buffer *out, battle_builds builds) {
    for (size_t i = 0; i < builds.count; i++) {
        buffer_format(out, "%s%s", i > 0 ? ", " : "", builds.entries[i].unit);
    }
}

static bool read_flags(trial *self, bool versus, failure *why) {
    const trial_plan *plan = self->plan;
    battle_seat *seats = arena_new(&self->pool, BATTLE_SEATS_MAX, sizeof *seats);
    buffer starters = {0};
    append_builds(&starters, battle_starter_units(self->pack));
    const char *units = plan->units != NULL ? plan->units : buffer_text(&starters);

    self->setup.seats = seats;
    bool read = add_seats(self, seats, 0, units, why);
    if (read && versus) {
        read = add_seats(self, seats, 1, plan->enemies != NULL ? plan->enemies : units, why);
    } else if (read && plan->enemies != NULL) {
        read = read_lineup(self, plan->enemies, &self->setup.enemies, why);
    }
    buffer_free(&starters);
    return read;
}

// The file need not say what the flags do, or what no report shows.
static bool read_setup(trial *self, const cJSON *file, failure *why) {
    battle_seat fallback = {.player = "sim", .level = (int)self->plan->level};
    return (self->plan->stage != NULL || json_member(file, "stage") == NULL ||
            json_get_string(file, "stage", &self->setup.stage, why)) &&
           setup_read_sides(file, fallback, &self->pool, &self->setup, why);
}

static bool read_file(trial *self, failure *why) {
    const char *path = self->plan->setup_file;
    buffer text = {0};
    if (!file_read(path, SETUP_BYTES_MAX, &text, why)) {
        buffer_free(&text);
        return false;
    }

    const cJSON *file = json_parse_in(&self->pool, buffer_slice(&text), JSON_DEPTH_MAX, why);
    buffer_free(&text);
    return (file != NULL && read_setup(self, file, why)) || members_failed_from(why, path);
}

static bool read_sides(trial *self, bool versus, failure *why) {
    if (self->plan->setup != NULL) {
        return read_setup(self, self->plan->setup, why);
    }
    return self->plan->setup_file != NULL ? read_file(self, why) : read_flags(self, versus, why);
}

bool trial_prepare(trial *self, failure *why) {
    if (battle_stage_count(self->pack) == 0) {
        return failure_set(why, "the tables have no stage");
    }
    const char *id =
        self->plan->stage != NULL ? self->plan->stage : battle_stage_at(self->pack, 0)->id;
    const stage_row *stage = find_row(self->pack, TABLE_STAGES, "stage", id, why);
    if (stage == NULL) {
        return false;
    }

    self->setup.stage = id;
    if (!read_sides(self, stage->shown.versus, why)) {
        return false;
    }
    self->battle_bytes = battle_size(self->pack, &self->setup, why);
    return self->battle_bytes > 0;
}

void trial_append_lineup(buffer *out, const trial *self, int side) {
    size_t start = out->length;
    for (size_t i = 0; i < self->setup.seat_count; i++) {
        if (self->setup.seats[i].side == side) {
            buffer_append_text(out, out->length > start ? "; " : "");
            append_builds(out, self->setup.seats[i].lineup);
        }
    }
    append_builds(out, side == 1 ? self->setup.enemies : (battle_builds){0});
    if (out->length > start) {
        return;
    }

    const stage_row *stage = pack_find(self->pack, TABLE_STAGES, self->setup.stage);
    for (size_t i = 0; i < stage->waves.count; i++) {
        unit_list units = stage->waves.at[i]->units;
        buffer_append_text(out, i > 0 ? "; then " : "");
        for (size_t j = 0; j < units.count; j++) {
            buffer_format(out, "%s%s", j > 0 ? ", " : "", units.at[j]->head.id);
        }
    }
}
