// A study as JSON.
#include <math.h>

#include "base/json_write.h"
#include "protocol/json/battle_json.h"
#include "workbench/sim/study.h"

typedef struct json_measure {
    const char *key;
    tally_measure measure;
} json_measure;

static const json_measure unit_measures[] = {
    {"count", TALLY_COUNT},     {"fall_rate", TALLY_FALLEN},   {"damage", TALLY_DAMAGE},
    {"healing", TALLY_HEALING}, {"damage_taken", TALLY_TAKEN}, {0}};
static const json_measure cause_measures[] = {{"uses", TALLY_COUNT},      {"hits", TALLY_HITS},
                                              {"crit_rate", TALLY_CRITS}, {"damage", TALLY_DAMAGE},
                                              {"healing", TALLY_HEALING}, {0}};

static void write_real(buffer *out, const char *key, double value) {
    battle_json_write_number(out, key, llround(fmin(value * BATTLE_NUMBER_ONE, (double)FIXED_MAX)));
}

static void write_estimate(buffer *out, const char *key, study_estimate estimate) {
    json_object(out, key);
    write_real(out, "value", estimate.value);
    write_real(out, "low", estimate.low);
    write_real(out, "high", estimate.high);
    json_object_end(out);
}

static void write_rounds(buffer *out, const trial *run) {
    static const struct {
        const char *key;
        int percent;
    } marks[] = {{"min", 0}, {"p10", 10}, {"median", 50}, {"p90", 90}, {"max", 100}};

    json_object(out, "rounds");
    write_real(out, "mean", study_mean_rounds(run));
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        json_integer(out, marks[i].key, study_rounds_within(run, marks[i].percent));
    }
    json_array(out, "histogram");
    for (int rounds = 0; rounds <= run->totals.rounds_max; rounds++) {
        if (run->totals.rounds[rounds] > 0) {
            json_object(out, NULL);
            json_integer(out, "rounds", rounds);
            json_integer(out, "battles", run->totals.rounds[rounds]);
            json_object_end(out);
        }
    }
    json_array_end(out);
    json_object_end(out);
}

static void write_lines(buffer *out, const char *key, const trial *run, bool of_units) {
    json_array(out, key);
    for (size_t i = 0; i < run->totals.line_count; i++) {
        const tally_line *line = &run->totals.lines[i];
        if ((line->cause == TALLY_UNIT) != of_units) {
            continue;
        }

        json_object(out, NULL);
        json_integer(out, "side", line->side);
        json_string(out, "unit", line->unit->id);
        if (!of_units) {
            json_string(out, line->cause == TALLY_SKILL ? "skill" : "status", line->row->id);
        }
        for (const json_measure *each = of_units ? unit_measures : cause_measures;
             each->key != NULL; each++) {
            write_real(out, each->key, study_average(run, line, each->measure));
        }
        json_object_end(out);
    }
    json_array_end(out);
}

static void write_uptime(buffer *out, const uptime *statuses) {
    double rounds = 0;
    json_array(out, "uptime");
    for (size_t i = 0; i < statuses->count; i++) {
        const uptime_line *line = &statuses->lines[i];
        if (line->status == NULL) {
            rounds = (double)line->rounds;
            continue;
        }
        json_object(out, NULL);
        json_integer(out, "side", line->side);
        json_string(out, "unit", line->unit->id);
        json_string(out, "status", line->status->id);
        write_real(out, "share", (double)line->rounds / rounds);
        json_object_end(out);
    }
    json_array_end(out);
}

static void write_rewards(buffer *out, const reward_tally *rewards) {
    json_array(out, "rewards");
    for (size_t i = 0; rewards->wins > 0 && i < rewards->stage->assets.count; i++) {
        reward_figures figures = rewards_figures(rewards, i);
        json_object(out, NULL);
        json_string(out, "asset", rewards->stage->assets.at[i]);
        write_real(out, "drop_rate", figures.rate);
        json_integer(out, "min", rewards->lines[i].least);
        json_integer(out, "max", rewards->lines[i].most);
        write_real(out, "per_win", figures.per_win);
        write_real(out, "per_battle", figures.per_battle);
        json_object_end(out);
    }
    json_array_end(out);
}

static void write_trial(buffer *out, const trial *run) {
    json_string(out, "content", battle_pack_hash(run->pack));
    json_integer(out, "wins", run->totals.outcomes[TALLY_WIN]);
    json_integer(out, "losses", run->totals.outcomes[TALLY_LOSS]);
    json_integer(out, "draws", run->totals.outcomes[TALLY_DRAW]);
    write_estimate(out, "win_rate", study_win_rate(run));
    write_rounds(out, run);
    write_real(out, "actions", (double)run->totals.actions / (double)run->plan->battles);
    json_integer(out, "capped", run->totals.capped);
    json_integer(out, "limited", run->totals.limited);
    json_object(out, "limits");
    for (size_t i = 0; i < LIMIT_KINDS; i++) {
        if (run->totals.limits[i] > 0) {
            json_integer(out, battle_limit_names[i], run->totals.limits[i]);
        }
    }
    json_object_end(out);
    write_rewards(out, &run->totals.rewards);
    write_lines(out, "units", run, true);
    write_lines(out, "skills", run, false);
    write_uptime(out, &run->totals.statuses);
}

static void write_difference(buffer *out, const study_difference *found) {
    json_object(out, "difference");
    json_integer(out, "battles", found->battles);
    json_integer(out, "now_won", found->won);
    json_integer(out, "no_longer_won", found->lost);
    write_estimate(out, "win_rate", found->wins);
    if (found->battles > 0) {
        json_object(out, "first");
        json_integer(out, "battle", (int64_t)found->battle);
        json_integer(out, "round", found->round);
        json_integer(out, "event", (int64_t)found->event);
        for (size_t i = 0; i < COUNT_OF(found->events); i++) {
            if (found->events[i] != NULL) {
                json_raw(out, i == 0 ? "before" : "after", slice_of(found->events[i]));
            }
        }
        json_object_end(out);
    }
    json_object_end(out);
}

void study_write_json(buffer *out, const study *self) {
    const trial *last = &self->trials[self->count - 1];
    json_object(out, NULL);
    json_string(out, "version", TURNSTONE_VERSION);
    json_string(out, "stage", last->setup.stage);
    json_integer(out, "battles", last->plan->battles);
    json_integer(out, "seed", last->plan->seed);

    if (self->kind == STUDY_SWEEP) {
        json_string(out, "cell", self->cell);
        json_array(out, "sweep");
        for (size_t i = 0; i < self->count; i++) {
            json_object(out, NULL);
            json_string(out, "value", self->trials[i].label);
            json_object(out, "values");
            for (size_t j = 0; j < self->sweep_count; j++) {
                json_string(out, self->sweeps[j].cell, study_swept_value(self, i, j));
            }
            json_object_end(out);
            write_trial(out, &self->trials[i]);
            json_object_end(out);
        }
        json_array_end(out);
    } else {
        write_trial(out, last);
    }

    if (self->kind == STUDY_AGAINST) {
        json_object(out, "against");
        write_trial(out, &self->trials[0]);
        json_object_end(out);
        write_difference(out, &self->difference);
    }
    json_object_end(out);
    buffer_append_byte(out, '\n');
}
