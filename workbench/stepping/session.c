#include "workbench/stepping/session.h"

#include <libgen.h>
#include <stdlib.h>

#include "base/text.h"
#include "protocol/json/battle_json.h"

static const recorded_result *current(const session *self) {
    return &self->tape->results[self->result];
}

// The engine's own events always fit its own state.
static const cJSON *pass_event(session *self) {
    const cJSON *event = cJSON_GetArrayItem(self->events, (int)self->passed++);
    return battle_json_apply_event(self->state, event) ? event : NULL;
}

void session_seek(session *self, size_t result, size_t passed) {
    tape_visit(self->tape, result > 0 ? result - 1 : 0);
    cJSON_Delete(self->state);
    cJSON_Delete(self->events);
    self->state = scenario_get_state(&self->tape->run, BATTLE_VIEW_FULL);
    self->result = result;
    self->events = tape_parse(current(self)->events);

    for (self->passed = 0; self->passed < passed;) {
        pass_event(self);
    }
}

void session_seek_event(session *self, size_t number) {
    const tape *all = self->tape;
    size_t result = 0;
    while (result + 1 < all->result_count &&
           all->results[result].events_before + all->results[result].event_count < number) {
        result++;
    }

    const recorded_result *found = &all->results[result];
    size_t passed = number - found->events_before;
    session_seek(self, result, passed < found->event_count ? passed : found->event_count);
}

size_t session_event_number(const session *self) {
    return current(self)->events_before + self->passed;
}

size_t session_settled(const session *self) {
    return self->passed == current(self)->event_count ? self->result : self->result - 1;
}

static bool involves(const cJSON *event, int unit) {
    return json_has_number(json_member(event, "targets"), unit) ||
           json_integer_or(event, "unit", -1) == unit ||
           json_integer_or(event, "source", -1) == unit ||
           json_integer_or(event, "target", -1) == unit;
}

static bool is_stop(const session *self, const cJSON *event) {
    for (size_t i = 0; i < self->stops.count; i++) {
        const session_mark *stop = &self->stops.entries[i];
        if (text_equal(stop->word, json_string_or(event, "kind", "")) &&
            (stop->unit[0] == '\0' ||
             involves(event, scenario_unit_find(&self->tape->run, stop->unit)))) {
            return true;
        }
    }
    return false;
}

static void show_changed_watches(session *self) {
    for (size_t i = 0; i < self->watches.count; i++) {
        session_mark *watch = &self->watches.entries[i];
        styled_text said = {.colour = self->out.colour};
        failure why;
        if (explain_stats(self, watch->unit, watch->word, &said, &why) &&
            !text_equal(buffer_text(&said.bytes), buffer_text(&watch->shown))) {
            buffer_append(&self->out.bytes, said.bytes.data, said.bytes.length);
            buffer_free(&watch->shown);
            watch->shown = said.bytes;
        } else {
            buffer_free(&said.bytes);
        }
    }
}

static void show_commands(session *self) {
    const cJSON *setting = current(self)->setting;
    if (setting != NULL) {
        styled_line(&self->out, STYLE_FAINT, "      set %s=%.15g", setting->string,
                    setting->valuedouble);
    }

    cJSON *commands = tape_parse(current(self)->commands);
    JSON_EACH (command, commands) {
        styled_write(&self->out, STYLE_FAINT, "      command");
        show_members(self, STYLE_FAINT, command);
        styled_end_line(&self->out);
    }
    cJSON_Delete(commands);
}

bool session_go(session *self, session_pace pace) {
    for (;;) {
        if (self->passed == current(self)->event_count) {
            if (self->result + 1 == self->tape->result_count) {
                return false;
            }
            session_seek(self, self->result + 1, 0);
            show_commands(self);
        }

        const cJSON *event = self->passed < current(self)->event_count ? pass_event(self) : NULL;
        if (event != NULL) {
            show_event(self, session_event_number(self), event);
        }

        bool settles = self->passed == current(self)->event_count;
        if (settles) {
            show_changed_watches(self);
        }
        if ((pace == SESSION_EVENT && event != NULL) || (pace == SESSION_DECISION && settles) ||
            (pace == SESSION_STOP && is_stop(self, event))) {
            return true;
        }
    }
}

static cJSON *make_fork(session *self, size_t result, cJSON *step) {
    char *path = memory_string(self->tape->run.source->path);
    cJSON *json = tape_to_scenario(self->tape, result, dirname(path));
    free(path);

    // With a seed, dice may roll that no step scripts. None and 0 give the same dice.
    if (json_member(json, "seed") == NULL) {
        cJSON_AddNumberToObject(json, "seed", 0);
    }

    cJSON *rest = cJSON_CreateObject();
    cJSON_AddStringToObject(rest, "auto", "ai");
    cJSON_AddStringToObject(rest, "until", "end");
    cJSON_AddItemToArray(cJSON_GetObjectItemCaseSensitive(json, "steps"), step);
    cJSON_AddItemToArray(cJSON_GetObjectItemCaseSensitive(json, "steps"), rest);
    return json;
}

// Plays `step`, which it takes over, after that result, and has the AI play on from there.
static bool fork_at(session *self, size_t result, cJSON *step, failure *why) {
    cJSON *json = make_fork(self, result, step);
    scenario *fork = memory_copy(self->tape->run.source, sizeof *fork);
    fork->shared = json;
    fork->own = NULL;

    tape *made = tape_make(fork, self->content);
    bool good = made->run.failures == NULL;
    if (good) {
        tape *old = self->tape;
        scenario *old_fork = self->fork;
        cJSON *old_json = self->fork_json;
        self->tape = made;
        self->fork = fork;
        self->fork_json = json;
        session_seek(self, result, made->results[result].event_count);

        made = old;
        fork = old_fork;
        json = old_json;
    } else {
        failure_set(why, "%s", made->run.failures->message);
    }

    tape_free(made);
    free(fork);
    cJSON_Delete(json);
    return good;
}

static size_t open_decision(const session *self) {
    return session_settled(self) > 0 ? session_settled(self) : 1;
}

bool session_fork(session *self, cJSON *commands, failure *why) {
    cJSON *step = cJSON_CreateObject();
    cJSON_AddItemToObject(step, "do", commands);
    cJSON_AddStringToObject(step, "auto", "ai");
    return fork_at(self, open_decision(self), step, why);
}

bool session_set(session *self, const char *name, double value, failure *why) {
    cJSON *step = cJSON_CreateObject();
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(step, "set"), name, value);
    return fork_at(self, open_decision(self), step, why);
}

// The current result's step, with the roll forced, and no more than `kept` of its scripted rolls.
static cJSON *make_forced_step(const session *self, battle_forced_roll roll, size_t kept) {
    cJSON *step = tape_step(self->tape, self->result);
    cJSON *rolls = cJSON_GetObjectItemCaseSensitive(step, "rolls");
    while ((size_t)cJSON_GetArraySize(rolls) > kept) {
        cJSON_DeleteItemFromArray(rolls, (int)kept);
    }

    cJSON *force = cJSON_GetObjectItemCaseSensitive(step, "force");
    force = force != NULL ? force : cJSON_AddObjectToObject(step, "force");
    for (cJSON *old = force->child, *next = NULL; old != NULL; old = next) {
        next = old->next;
        size_t number = strtoul(old->string, NULL, 10);
        if (number == roll.number || number > kept) {
            cJSON_Delete(cJSON_DetachItemViaPointer(force, old));
        }
    }
    char *key = memory_format("%zu", roll.number);
    cJSON_AddNumberToObject(force, key, (double)roll.value);
    free(key);
    return step;
}

bool session_force(session *self, battle_forced_roll roll, failure *why) {
    cJSON *rolls = account_of_rolls(self->tape, self->result);
    size_t count = (size_t)cJSON_GetArraySize(rolls);
    cJSON_Delete(rolls);
    if (roll.number == 0 || roll.number > count) {
        return failure_set(why, "there is no roll %zu since the last decision", roll.number);
    }

    // What was scripted for later rolls is kept, unless the battle now goes a way that it does not
    // fit.
    size_t before = self->result - 1;
    return fork_at(self, before, make_forced_step(self, roll, SIZE_MAX), why) ||
           fork_at(self, before, make_forced_step(self, roll, roll.number), why);
}

void session_free(session *self) {
    for (size_t i = 0; i < SESSION_MARKS_MAX; i++) {
        buffer_free(&self->watches.entries[i].shown);
    }
    tape_free(self->tape);
    free(self->fork);
    cJSON_Delete(self->fork_json);
    cJSON_Delete(self->events);
    cJSON_Delete(self->state);
    buffer_free(&self->out.bytes);
}
