#include "workbench/answers/bout.h"

#include <stdlib.h>

#include "base/text.h"

#define STEP(...)                                                                                  \
    { "step", MEMBER_INTEGER, .maximum = JSON_INTEGER_MAX, __VA_ARGS__ }

static const member_rule bout_rules[] = {
    {"setup", MEMBER_OBJECT, .optional = true,
     .members =
         MEMBERS({"stage", .kind = MEMBER_STRING}, MEMBER_KNOWN("seed"),
                 MEMBER_OF_TYPES("seats", cJSON_Array), MEMBER_OF_TYPES("enemies", cJSON_Array))},
    {"moves", MEMBER_LIST, .optional = true, .maximum = ANSWER_STEPS_MAX,
     MEMBER_EACH(MEMBER_OBJECT,
                 .members = MEMBERS(STEP(.minimum = 1), {"do", MEMBER_ANY, .types = cJSON_Array}))},
    {"scenario", MEMBER_OBJECT, .optional = true,
     .members = MEMBERS({"file", .kind = MEMBER_STRING}, {"name", .kind = MEMBER_STRING},
                        {"mode", MEMBER_STRING, .optional = true})},
    {"side", MEMBER_INTEGER, .optional = true, .maximum = BATTLE_SIDES - 1},
    STEP(.optional = true),
    {"actions", MEMBER_INTEGER, .optional = true, .maximum = JSON_INTEGER_MAX},
    {"name", MEMBER_STRING, .optional = true},
    {0},
};

scenario_content bout_content(const edition *tables) {
    return (scenario_content){tables->source.path, tables->source.encoding, &tables->files};
}

static bool record(bout *self, const inquiry *asked, failure *why) {
    const cJSON *body = asked->body;
    tape_moment wanted = {.result = (size_t)json_integer_or(body, "step", 0),
                          .side = (int)json_integer_or(body, "side", 0),
                          .actions = (size_t)json_integer_or(body, "actions", JSON_INTEGER_MAX)};
    self->tape = tape_make_with_moment(&self->source, bout_content(asked->good), wanted);
    const scenario_failure *failed = self->tape->run.failures;
    return self->tape->result_count >= 2 ||
           failure_set(why, "%s", failed != NULL ? failed->message : "the scenario has no battle");
}

static bool play_scenario(bout *self, const inquiry *asked, const cJSON *wanted, failure *why) {
    const char *file = json_string_or(wanted, "file", "");
    char *path = memory_format("%s/" ANSWER_SCENARIO_FOLDER "/%s", asked->good->source.path, file);
    bool read = strstr(path + strlen(asked->good->source.path), "/../") == NULL
                    ? scenario_file_read(&self->file, path, why)
                    : failure_set(why, "a scenario must be in the game's folder of scenarios");
    free(path);

    for (size_t i = 0; read && i < self->file.count; i++) {
        self->source = self->file.scenarios[i];
        const char *mode = self->source.mode != NULL ? self->source.mode : "";
        if (text_equal(self->source.name, json_string_or(wanted, "name", "")) &&
            text_equal(mode, json_string_or(wanted, "mode", ""))) {
            return record(self, asked, why);
        }
    }
    return read && failure_set(why, "%s no longer has that scenario", file);
}

// A step in which the AI chooses for whoever `commands` leaves out.
static const cJSON *add_step(bout *self, const cJSON *commands) {
    cJSON *step = cJSON_CreateObject();
    cJSON_AddItemToObject(step, "do",
                          commands != NULL ? cJSON_Duplicate(commands, true) : cJSON_CreateArray());
    cJSON_AddStringToObject(step, "auto", "ai");
    cJSON_AddItemToArray(self->steps, step);
    return step;
}

// A scenario would keep a command until its unit is asked, but a move is for one decision.
static bool is_asked_for(const bout *self, const cJSON *commands) {
    battle_decision decision;
    battle_get_decision(self->tape->run.state, &decision);
    size_t answered = 0;
    size_t choices = 0;
    JSON_EACH (command, commands) {
        choices += json_member(command, "kind") == NULL ? 1 : 0;
    }
    for (size_t i = 0; i < decision.count; i++) {
        bool found = false;
        JSON_EACH (command, commands) {
            found = found || (json_member(command, "kind") == NULL &&
                              json_integer_or(command, "unit", -1) == decision.deciders[i].unit);
        }
        answered += found ? 1 : 0;
    }
    return answered == choices;
}

static bool try_move(bout *self, const cJSON *move, size_t step) {
    const cJSON *commands = json_member(move, "do");
    const char *message = "It is another unit's turn now.";
    if (is_asked_for(self, commands)) {
        const scenario_failure *failed = tape_extend(self->tape, add_step(self, commands));
        if (failed == NULL) {
            return true;
        }
        // A scenario quotes the refused command first, which a designer never typed.
        const char *reason = strstr(failed->message, ": ");
        message = reason != NULL ? reason + strlen(": ") : failed->message;
    }

    cJSON *misfit = cJSON_CreateObject();
    cJSON_AddNumberToObject(misfit, "step", (double)step);
    cJSON_AddStringToObject(misfit, "message", message);
    cJSON_AddItemToArray(self->misfits, misfit);
    return false;
}

static const cJSON *find_move(const inquiry *asked, size_t step) {
    JSON_EACH (move, json_member(asked->body, "moves")) {
        if (json_integer_or(move, "step", 0) == (int64_t)step) {
            return move;
        }
    }
    return NULL;
}

static bool play_setup(bout *self, const inquiry *asked, const cJSON *setup, failure *why) {
    static const char *const keys[][2] = {
        {"stage", "stage"}, {"seed", "seed"}, {"seats", "players"}, {"enemies", "monsters"}};

    self->json = tape_parse("{\"steps\": [{}]}");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        cJSON_AddItemToObject(self->json, keys[i][1],
                              cJSON_Duplicate(json_member(setup, keys[i][0]), true));
    }
    if (json_member(setup, "seed") == NULL) {
        cJSON_AddNumberToObject(self->json, "seed", 1);
    }
    self->source = (scenario){.path = "battle",
                              .name = json_string_or(asked->body, "name", "battle"),
                              .shared = self->json};
    if (!record(self, asked, why)) {
        return false;
    }

    tape *played = self->tape;
    while (!played->run.ended && played->result_count <= ANSWER_STEPS_MAX) {
        size_t step = played->result_count - 1;
        const cJSON *move = find_move(asked, step);
        if (move == NULL || !try_move(self, move, step)) {
            const scenario_failure *failed = tape_extend(played, add_step(self, NULL));
            if (failed != NULL) {
                return failure_set(why, "%s", failed->message);
            }
        }
    }
    return true;
}

bool bout_play(bout *self, const inquiry *asked, failure *why) {
    self->misfits = cJSON_CreateArray();
    self->steps = cJSON_CreateArray();
    if (!members_check_strictly(bout_rules, asked->body, why)) {
        return false;
    }

    const cJSON *setup = json_member(asked->body, "setup");
    const cJSON *wanted = json_member(asked->body, "scenario");
    if ((setup == NULL) == (wanted == NULL)) {
        return failure_set(why, "give either a setup or a scenario");
    }
    return setup != NULL ? play_setup(self, asked, setup, why)
                         : play_scenario(self, asked, wanted, why);
}

void bout_free(bout *self) {
    tape_free(self->tape);
    scenario_file_free(&self->file);
    cJSON_Delete(self->json);
    cJSON_Delete(self->steps);
    cJSON_Delete(self->misfits);
}

size_t bout_step(const bout *self, const inquiry *asked) {
    int64_t last = (int64_t)self->tape->result_count - 1;
    return (size_t)fixed_min(json_integer_or(asked->body, "step", last), last);
}
