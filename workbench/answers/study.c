// The answer about balance.
#include "workbench/sim/study.h"

#include <stdlib.h>

#include "base/json_write.h"
#include "workbench/answers/answers.h"
#include "workbench/career/career.h"

static const member_rule study_rules[] = {
    {"setup", MEMBER_ANY, .types = cJSON_Object},
    {"battles", MEMBER_INTEGER, .minimum = 1, .maximum = ANSWER_BATTLES_MAX},
    {"sweeps", MEMBER_LIST, .optional = true, .minimum = 1, .maximum = STUDY_SWEEPS_MAX,
     MEMBER_EACH(MEMBER_STRING)},
    {"levels", MEMBER_LIST, .optional = true, .minimum = 1, .maximum = ANSWER_LEVELS_MAX,
     MEMBER_EACH(MEMBER_INTEGER, .minimum = 1, .maximum = PACK_LEVEL_MAX)},
    {"against", MEMBER_BOOLEAN, .optional = true},
    {0},
};

static const member_rule career_rules[] = {
    {"days", MEMBER_INTEGER, .minimum = 1, .maximum = CAREER_DAYS_MAX},
    {"seed", MEMBER_INTEGER, .optional = true, .maximum = JSON_INTEGER_MAX},
    {0},
};

// Empties the buffer, which holds a report as a command prints it.
static void add_result(buffer *out, buffer *report) {
    json_raw(out, NULL, (slice){report->data, report->length - strlen("\n")});
    buffer_free(report);
}

static bool prepare(study *self, inquiry *asked, const trial_plan *plan, failure *why) {
    JSON_EACH (sweep, json_member(asked->body, "sweeps")) {
        if (!study_add_sweep(self, sweep->valuestring, why)) {
            return false;
        }
    }

    bool compares = json_boolean_or(asked->body, "against", false);
    buffer problems = {0};
    bool good = study_prepare(self, plan, asked->good->source,
                              compares ? &asked->before->source : NULL, &problems, why);
    if (problems.length > 0) {
        failure_set(why, "%s: %s", why->message, buffer_text(&problems));
    }
    if (!good && compares && self->count == 1) {
        failure_set(why, "the tables before the last save cannot fight this setup: %s",
                    why->message);
    }
    buffer_free(&problems);
    return good;
}

// `studies` is how many of its like the inquiry has.
static bool run(inquiry *asked, const trial_plan *plan, size_t studies, buffer *out, failure *why) {
    study *self = memory_new(1, sizeof *self);
    bool good = prepare(self, asked, plan, why);
    asked->battles = studies * self->count * (size_t)plan->battles;
    good = good && study_run(self, NULL, why);
    if (good) {
        buffer report = {0};
        study_write_json(&report, self);
        add_result(out, &report);
    }
    study_free(self);
    free(self);
    return good;
}

// Leaves the first side's levels to the plan.
static void forget_levels(cJSON *setup) {
    cJSON *seat = NULL;
    cJSON_ArrayForEach (seat, cJSON_GetObjectItemCaseSensitive(setup, "seats")) {
        if (json_integer_or(seat, "side", 0) != 0) {
            continue;
        }
        cJSON_DeleteItemFromObjectCaseSensitive(seat, "level");
        cJSON *unit = NULL;
        cJSON_ArrayForEach (unit, cJSON_GetObjectItemCaseSensitive(seat, "units")) {
            cJSON_DeleteItemFromObjectCaseSensitive(unit, "level");
        }
    }
}

// Whoever has no level of their own stays at 1 while the first side's varies.
static void pin_levels(cJSON *list) {
    cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, list) {
        if (cJSON_IsObject(entry) && json_member(entry, "level") == NULL) {
            cJSON_DeleteItemFromObjectCaseSensitive(entry, "level");
            cJSON_AddNumberToObject(entry, "level", 1);
        }
    }
}

static bool run_levels(inquiry *asked, trial_plan plan, const cJSON *levels, buffer *out,
                       failure *why) {
    cJSON *setup = cJSON_Duplicate(plan.setup, true);
    pin_levels(cJSON_GetObjectItemCaseSensitive(setup, "seats"));
    pin_levels(cJSON_GetObjectItemCaseSensitive(setup, "enemies"));
    forget_levels(setup);
    plan.setup = setup;

    bool good = true;
    JSON_EACH (level, levels) {
        good = good && json_as_integer(level, &plan.level) &&
               run(asked, &plan, (size_t)cJSON_GetArraySize(levels), out, why);
    }
    cJSON_Delete(setup);
    return good;
}

static bool run_career(inquiry *asked, buffer *out, failure *why) {
    if (!members_check_strictly(career_rules, asked->body, why)) {
        return false;
    }

    career self = {.pack = asked->good->pack,
                   .plan = {.days = json_integer_or(asked->body, "days", 1),
                            .sessions = CAREER_SESSIONS_DEFAULT,
                            .battles = CAREER_BATTLES_DEFAULT,
                            .seed = json_integer_or(asked->body, "seed", 1),
                            .control = &asked->control}};
    asked->battles = (size_t)self.plan.days;
    bool good = career_run(&self, why);
    if (good) {
        buffer report = {0};
        career_write_json(&report, &self);
        add_result(out, &report);
    }
    career_free(&self);
    return good;
}

static bool run_battles(inquiry *asked, buffer *out, failure *why) {
    const cJSON *body = asked->body;
    if (!members_check_strictly(study_rules, body, why)) {
        return false;
    }

    const cJSON *levels = json_member(body, "levels");
    bool compares = json_boolean_or(body, "against", false);
    if ((levels != NULL) + (json_member(body, "sweeps") != NULL) + compares > 1) {
        return failure_set(why, "give one of sweeps, levels and against");
    }
    if (compares && asked->before == NULL) {
        return failure_set(why, "the tables have not changed since the workbench was started");
    }

    trial_plan plan = {.setup = json_member(body, "setup"),
                       .level = 1,
                       .battles = json_integer_or(body, "battles", 1),
                       .seed = json_integer_or(json_member(body, "setup"), "seed", 1),
                       .uptime = true,
                       .control = &asked->control};
    return levels != NULL ? run_levels(asked, plan, levels, out, why)
                          : run(asked, &plan, 1, out, why);
}

bool answer_study(inquiry *asked, buffer *out, failure *why) {
    json_object(out, NULL);
    json_array(out, "results");
    bool good = json_member(asked->body, "days") != NULL ? run_career(asked, out, why)
                                                         : run_battles(asked, out, why);
    json_array_end(out);
    json_object_end(out);
    return good;
}
