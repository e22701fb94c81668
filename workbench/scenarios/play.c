// Gives a step's commands to the battle as it asks for them, which is what lets one list of
// commands serve every mode.

#include <stdlib.h>

#include "base/text.h"
#include "workbench/scenarios/parts.h"

// A command of the step. It is read when it is first wanted, as its unit may yet be summoned.
typedef struct pending {
    const cJSON *item;
    bool given;
} pending;

typedef struct play {
    scenario_run *run;
    pending *list;
    size_t count;
    battle_by stand_in; // Who chooses for units with no command; BATTLE_BY_PLAYER for nobody.
    battle_command *batch;
    size_t batch_count;
} play;

static bool is_choice(const cJSON *item) {
    return text_equal(json_string_or(item, "kind", "choice"), "choice");
}

static bool is_for(const scenario_run *run, const cJSON *item, int unit) {
    if (cJSON_IsString(item)) {
        const char *name = scenario_unit_name(run, unit);
        size_t length = strcspn(item->valuestring, " ");
        return name != NULL && strlen(name) == length &&
               strncmp(name, item->valuestring, length) == 0;
    }

    failure why;
    int named = BATTLE_NO_UNIT;
    return scenario_read_unit(run, json_member(item, "unit"), &named, &why) && named == unit;
}

static pending *find_choice(const play *self, int unit) {
    for (size_t i = 0; i < self->count; i++) {
        pending *entry = &self->list[i];
        if (!entry->given && is_choice(entry->item) && is_for(self->run, entry->item, unit)) {
            return entry;
        }
    }
    return NULL;
}

// What the AI or a timeout chooses after the first `given` commands of the batch.
static battle_command stand_in_for(const play *self, size_t given, int unit, battle_by by,
                                   battle_tracer *tracer) {
    scenario_run *run = self->run;
    battle_use_tracer(run->work, tracer, run->user);
    battle_command command =
        battle_choose(run->state, (battle_commands){self->batch, given}, unit, by, run->work);
    battle_use_tracer(run->work, NULL, NULL);
    return command;
}

// A stored battle has only the commands that the AI gave. If it would give the latest again, a
// tracer hears why.
static void retrace(const play *self) {
    size_t given = self->batch_count - 1;
    const battle_command *command = &self->batch[given];
    if (self->run->tracer != NULL && command->by == BATTLE_BY_AI &&
        command->kind == BATTLE_COMMAND_CHOICE) {
        battle_command again = stand_in_for(self, given, command->unit, command->by, NULL);
        if (again.skill == command->skill && again.target == command->target) {
            stand_in_for(self, given, command->unit, command->by, self->run->tracer);
        }
    }
}

static bool give(play *self, pending *entry) {
    scenario_run *run = self->run;
    battle_command *command = &self->batch[self->batch_count++];
    entry->given = true;
    if (!scenario_read_command(run, entry->item, command)) {
        return false;
    }

    retrace(self);

    // What a player cannot send is left to the engine, which faults if it is wrong.
    failure why;
    bool passes = command->skill == BATTLE_PASS && command->aim != BATTLE_AIM_PICKS;
    const char *verdict = passes ? "accepted" : scenario_judge(run, command, &why);
    if (text_equal(verdict, "accepted") &&
        battle_check_spending(run->state, (battle_commands){self->batch, self->batch_count - 1},
                              (battle_commands){command, 1}, run->work, &why) != BATTLE_LEGAL) {
        verdict = "illegal_skill";
    }
    return text_equal(verdict, "accepted") ||
           scenario_fail(run, "%s is refused as %s: %s", scenario_show(run, entry->item), verdict,
                         why.message);
}

// Reads the commands that are left, so that a slip in one is told as such.
static bool read_the_rest(const play *self) {
    for (size_t i = 0; i < self->count; i++) {
        battle_command command;
        if (!self->list[i].given &&
            !scenario_read_command(self->run, self->list[i].item, &command)) {
            return false;
        }
    }
    return true;
}

static bool choose_for(play *self, int unit) {
    scenario_run *run = self->run;
    pending *entry = find_choice(self, unit);
    if (entry != NULL) {
        return give(self, entry);
    }
    if (self->stand_in == BATTLE_BY_PLAYER) {
        return read_the_rest(self) &&
               scenario_fail(run, "in round %d the battle asks %s, and %s has no command left",
                             battle_round(run->state), scenario_show_deciders(run),
                             scenario_unit_name(run, unit));
    }

    self->batch[self->batch_count] =
        stand_in_for(self, self->batch_count, unit, self->stand_in, run->tracer);
    self->batch_count++;
    return true;
}

static bool answer_decision(play *self) {
    self->batch_count = 0;
    for (size_t i = 0; i < self->count; i++) {
        pending *entry = &self->list[i];
        if (!entry->given && !is_choice(entry->item) && !give(self, entry)) {
            return false;
        }
    }

    battle_decision decision;
    battle_get_decision(self->run->state, &decision);
    for (size_t i = 0; i < decision.count; i++) {
        if (!choose_for(self, decision.deciders[i].unit)) {
            return false;
        }
    }
    return scenario_advance(self->run, self->batch, self->batch_count);
}

static const cJSON *first_required(const play *self) {
    for (size_t i = 0; i < self->count; i++) {
        if (!self->list[i].given && !json_boolean_or(self->list[i].item, "if_asked", false)) {
            return self->list[i].item;
        }
    }
    return NULL;
}

static bool has_more_to_give(const play *self) {
    battle_decision decision;
    battle_get_decision(self->run->state, &decision);

    bool answers_all = decision.count > 0;
    for (size_t i = 0; i < decision.count; i++) {
        answers_all = answers_all && find_choice(self, decision.deciders[i].unit) != NULL;
    }
    return answers_all || first_required(self) != NULL;
}

static bool play_list(play *self, const cJSON *commands) {
    scenario_run *run = self->run;
    if (run->ended) {
        return scenario_fail(run, "the battle has already ended");
    }

    self->count = 0;
    JSON_EACH (item, commands) {
        self->list[self->count++] = (pending){.item = item};
    }

    do {
        if (!answer_decision(self)) {
            return false;
        }
    } while (!run->ended && has_more_to_give(self));

    const cJSON *unused = first_required(self);
    return read_the_rest(self) &&
           (unused == NULL || scenario_fail(run, "the battle ended without asking for %s",
                                            scenario_show(run, unused)));
}

static bool play_until(play *self, const char *condition) {
    scenario_run *run = self->run;
    bool to_the_end = text_equal(condition, "end");
    self->count = 0;

    for (;;) {
        failure why;
        int64_t holds = to_the_end && run->ended ? 1 : 0;
        if (!to_the_end && !scenario_evaluate(run, condition, true, &holds, &why)) {
            return scenario_fail(run, "until \"%s\": %s", condition, why.message);
        }
        if (holds != 0) {
            return true;
        }

        if (run->ended) {
            return scenario_fail(run, "the battle ended before \"%s\" held", condition);
        }
        if (!answer_decision(self)) {
            return false;
        }
    }
}

static bool read_manner(const cJSON *step, battle_by *stand_in, int64_t *times, failure *why) {
    static const char *const stand_ins[] = {"ai", "timeout", NULL};

    bool has_commands = json_member(step, "do") != NULL;
    const cJSON *automatic = json_member(step, "auto");
    if (automatic != NULL) {
        int found = scenario_find_word(automatic, stand_ins, "auto", why);
        if (found < 0) {
            return false;
        }
        if (!has_commands && json_member(step, "until") == NULL) {
            return failure_set(why, "\"auto\" needs \"do\" or \"until\"");
        }
        *stand_in = found == 0 ? BATTLE_BY_AI : BATTLE_BY_TIMEOUT;
    }

    *times = has_commands ? 1 : 0;
    if (json_member(step, "times") == NULL) {
        return true;
    }
    return has_commands ? json_get_integer(step, "times", 1, SCENARIO_TIMES_MAX, times, why)
                        : failure_set(why, "\"times\" needs \"do\"");
}

bool scenario_play(scenario_run *run, const cJSON *step) {
    play self = {.run = run, .stand_in = BATTLE_BY_PLAYER};
    int64_t times = 0;
    failure why;
    if (!read_manner(step, &self.stand_in, &times, &why)) {
        return scenario_fail(run, "%s", why.message);
    }

    const cJSON *commands = json_member(step, "do");
    size_t count = (size_t)cJSON_GetArraySize(commands);
    self.list = memory_new(count + 1, sizeof *self.list);
    self.batch = memory_new(count + BATTLE_UNITS_MAX, sizeof *self.batch);

    bool good = true;
    for (int64_t i = 0; good && i < times; i++) {
        good = play_list(&self, commands);
    }

    const char *until = json_string_or(step, "until", NULL);
    good = good && (until == NULL || play_until(&self, until));

    free(self.list);
    free(self.batch);
    return good;
}
