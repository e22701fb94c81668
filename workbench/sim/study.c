#include "workbench/sim/study.h"

#include <math.h>

#include "protocol/json/battle_json.h"

#define Z_95 1.959964

enum {
    PERCENT = 100,
};

const char *study_swept_value(const study *self, size_t trial_index, size_t sweep_index) {
    for (size_t later = sweep_index + 1; later < self->sweep_count; later++) {
        trial_index /= self->sweeps[later].values->count;
    }
    const table_cell *values = self->sweeps[sweep_index].values;
    return values->items[trial_index % values->count].text;
}

// Wilson's interval, which stays honest near 0% and 100%.
study_estimate study_win_rate(const trial *run) {
    double count = (double)run->plan->battles;
    double rate = (double)run->totals.outcomes[TALLY_WIN] / count;
    double pull = Z_95 * Z_95 / count;
    double middle = (rate + pull / 2) / (1 + pull);
    double half = Z_95 * sqrt((rate * (1 - rate) + pull / 4) / count) / (1 + pull);
    return (study_estimate){rate, fmax(0, middle - half), fmin(1, middle + half)};
}

double study_mean_rounds(const trial *run) {
    int64_t total = 0;
    for (int rounds = 0; rounds <= run->totals.rounds_max; rounds++) {
        total += rounds * run->totals.rounds[rounds];
    }
    return (double)total / (double)run->plan->battles;
}

int study_rounds_within(const trial *run, int percent) {
    int rounds = 0;
    int64_t ended = run->totals.rounds[0];
    while (ended == 0 || ended * PERCENT < run->plan->battles * percent) {
        ended += run->totals.rounds[++rounds];
    }
    return rounds;
}

double study_average(const trial *run, const tally_line *line, tally_measure measure) {
    double whole = (double)run->plan->battles;
    if (measure == TALLY_FALLEN || measure == TALLY_CRITS) {
        whole = (double)line->sums[measure == TALLY_FALLEN ? TALLY_COUNT : TALLY_HITS];
    } else if (measure >= TALLY_DAMAGE) {
        whole *= BATTLE_NUMBER_ONE;
    }
    return whole > 0 ? (double)line->sums[measure] / whole : 0;
}

static void keep_events(void *user, trial_player *player) {
    buffer text = {0};
    failure why;
    battle_json_write_events(&text, NULL, BATTLE_VIEW_FULL, player->work);
    cJSON *events = json_parse(buffer_slice(&text), JSON_DEPTH_MAX, &why);
    json_extend(user, events);
    cJSON_Delete(events);
    buffer_free(&text);
}

static bool replay(const trial *run, size_t index, cJSON *events, failure *why) {
    trial_player player = trial_player_new(run);
    trial_player_start(&player, index);
    bool played = trial_player_finish(&player, keep_events, events, why);
    trial_player_free(&player);
    return played;
}

static bool find_first_event(study *self, failure *why) {
    study_difference *found = &self->difference;
    cJSON *logs[] = {cJSON_CreateArray(), cJSON_CreateArray()};
    bool played = replay(&self->trials[0], found->battle - 1, logs[0], why) &&
                  replay(&self->trials[1], found->battle - 1, logs[1], why);

    const cJSON *before = logs[0]->child;
    const cJSON *after = logs[1]->child;
    found->round = 1;
    for (found->event = 1; before != NULL && after != NULL && cJSON_Compare(before, after, true);
         found->event++) {
        found->round = (int)json_integer_or(before, "round", found->round);
        if (battle_json_event_kind(before) == BATTLE_EVENT_ACTION) {
            found->skill = arena_string(&self->trials[0].pool, json_string_or(before, "skill", ""));
        }
        before = before->next;
        after = after->next;
    }
    found->events[0] = cJSON_PrintUnformatted(before);
    found->events[1] = cJSON_PrintUnformatted(after);

    cJSON_Delete(logs[0]);
    cJSON_Delete(logs[1]);
    return played;
}

// Agresti and Min's interval for paired shares: the same seeds make it narrower than two apart.
static study_estimate estimate_change(const study_difference *found, int64_t battles) {
    double count = (double)battles + 2;
    double net = (double)(found->won - found->lost);
    double half = Z_95 * sqrt((double)(found->won + found->lost + 1) - net * net / count) / count;
    return (study_estimate){net / (double)battles, fmax(-1, net / count - half),
                            fmin(1, net / count + half)};
}

static bool compare(study *self, failure *why) {
    const trial *before = &self->trials[0];
    const trial *after = &self->trials[1];
    study_difference *found = &self->difference;
    for (size_t i = 0; i < (size_t)after->plan->battles; i++) {
        found->won += before->outcomes[i] != TALLY_WIN && after->outcomes[i] == TALLY_WIN ? 1 : 0;
        found->lost += before->outcomes[i] == TALLY_WIN && after->outcomes[i] != TALLY_WIN ? 1 : 0;
        if (before->digests[i] != after->digests[i] && found->battles++ == 0) {
            found->battle = i + 1;
        }
    }
    found->wins = estimate_change(found, after->plan->battles);
    return found->battles == 0 || find_first_event(self, why);
}

bool study_run(study *self, trial_progress *progress, failure *why) {
    for (size_t i = 0; i < self->count; i++) {
        if (!trial_run(&self->trials[i], progress, why)) {
            return false;
        }
    }
    return self->kind != STUDY_AGAINST || compare(self, why);
}

void study_free(study *self) {
    for (size_t i = 0; i < self->count; i++) {
        trial_free(&self->trials[i]);
    }
    cJSON_free(self->difference.events[0]);
    cJSON_free(self->difference.events[1]);
    arena_free(&self->pool);
}
