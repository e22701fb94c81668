#include "server/inspect/rerun.h"

#include <stdlib.h>

#include "base/json_write.h"
#include "base/text.h"
#include "battle/import.h"
#include "protocol/json/battle_json.h"
#include "protocol/json/setup.h"
#include "server/battles/journal.h"

enum {
    QUOTED_SIZE = 150,
};

bool rerun_begin(rerun *again, const recording *record, failure *why) {
    again->record = record;
    buffer report = {0};
    again->pack = import_stored(record->tables, &report);
    if (again->pack == NULL) {
        const char *problems = buffer_text(&report);
        failure_set(why, "its tables do not compile: %.*s", (int)strcspn(problems, "\n"), problems);
    }
    buffer_free(&report);

    cJSON *setup =
        again->pack != NULL ? json_parse(record->battle.setup, JSON_DEPTH_MAX, why) : NULL;
    bool whole = setup != NULL && setup_read(setup, &again->pool, &again->setup, why);
    cJSON_Delete(setup);

    size_t size = whole ? battle_size(again->pack, &again->setup, why) : 0;
    if (size > 0) {
        again->work = memory_new(1, battle_workspace_size());
        again->state = battle_start(memory_new(1, size), again->pack, &again->setup, again->work);
    }
    return size > 0;
}

void rerun_free(rerun *again) {
    free(again->state);
    free(again->work);
    compiler_pack_free(again->pack);
    arena_free(&again->pool);
    *again = (rerun){0};
}

static void quote(char quoted[QUOTED_SIZE], const cJSON *value) {
    char *text = value != NULL ? cJSON_PrintUnformatted(value) : NULL;
    text_copy(quoted, QUOTED_SIZE, text != NULL ? text : "nothing");
    cJSON_free(text);
}

static bool compare(const char *what, const cJSON *recorded, const cJSON *found, failure *why) {
    if (cJSON_Compare(recorded, found, true)) {
        return true;
    }

    char quoted[2][QUOTED_SIZE];
    quote(quoted[0], recorded);
    quote(quoted[1], found);
    return failure_set(why, "%s was %s, and is now %s", what, quoted[0], quoted[1]);
}

// The recorded state also has the server's own members, and a later release's may have more.
static bool compare_states(const cJSON *recorded, const cJSON *found, failure *why) {
    for (const cJSON *member = recorded->child; member != NULL; member = member->next) {
        const cJSON *twin = json_member(found, member->string);
        if (twin != NULL && !compare(member->string, member, twin, why)) {
            return false;
        }
    }
    return true;
}

static bool compare_events(const cJSON *recorded, const cJSON *found, failure *why) {
    const cJSON *left = recorded->child;
    const cJSON *right = found->child;
    for (int number = 1; left != NULL || right != NULL; number++) {
        if (!compare("", left, right, why)) {
            return failure_set(why, "event %d%s", number, why->message);
        }
        left = left != NULL ? left->next : NULL;
        right = right != NULL ? right->next : NULL;
    }
    return true;
}

// Of the step that was just applied; or, before any was, of the starting state.
static bool matches_record(const rerun *again, failure *why) {
    bool at_start = again->next == 0;
    buffer text = {0};
    if (at_start) {
        json_object(&text, NULL);
        battle_json_write_state(&text, again->state, BATTLE_VIEW_FULL, again->work);
        json_object_end(&text);
    } else {
        battle_json_write_events(&text, NULL, BATTLE_VIEW_FULL, again->work);
    }

    const storage_step *step = &again->record->battle.steps[at_start ? 0 : again->next - 1];
    cJSON *recorded = json_parse(step->events, JSON_DEPTH_MAX, why);
    cJSON *found = recorded != NULL ? json_parse(buffer_slice(&text), JSON_DEPTH_MAX, why) : NULL;
    bool same = found != NULL && cJSON_IsObject(recorded) == at_start &&
                (at_start ? compare_states : compare_events)(recorded, found, why);

    cJSON_Delete(found);
    cJSON_Delete(recorded);
    buffer_free(&text);
    return same;
}

// A step that faulted is stored with its commands, and with no events or hash.
static bool is_faulted_step(const storage_battle *stored, size_t index) {
    return stored->fault != NULL && index + 1 == stored->step_count &&
           stored->steps[index].hash == 0;
}

static rerun_result verify_step(rerun *again, battle_progress *progress, failure *why) {
    size_t index = again->next;
    const storage_step *step = &again->record->battle.steps[index];
    if (*progress == BATTLE_ENDED) {
        failure_set(why, "the battle is now over before it");
        return RERUN_DIFFERS;
    }

    *progress = journal_advance(again->state, step, again->work, why);
    again->next++;
    if (is_faulted_step(&again->record->battle, index)) {
        if (*progress != BATTLE_FAULT) {
            failure_set(why, "its fault no longer happens");
        }
        return *progress == BATTLE_FAULT ? RERUN_FAULTS : RERUN_DIFFERS;
    }

    bool same = *progress != BATTLE_FAULT && (index == 0 || matches_record(again, why)) &&
                journal_matches(again->state, step, why);
    return same ? RERUN_SAME : RERUN_DIFFERS;
}

static bool ends_as_recorded(const storage_battle *stored, battle_progress progress, failure *why) {
    bool played_out = stored->outcome != NULL && !text_equal(stored->outcome, "aborted");
    return !played_out || progress == BATTLE_ENDED ||
           failure_set(why, "it is recorded as the last, but the battle goes on");
}

rerun_verdict rerun_verify(const recording *record) {
    const storage_battle *stored = &record->battle;
    rerun again = {0};
    rerun_verdict verdict = {.result = RERUN_DIFFERS};
    battle_progress progress = BATTLE_DECIDING;
    failure_set(&verdict.why, "its record is damaged");

    if (rerun_begin(&again, record, &verdict.why) && matches_record(&again, &verdict.why)) {
        verdict.result = RERUN_SAME;
    }
    while (verdict.result == RERUN_SAME && again.next < stored->step_count) {
        verdict.step = (int64_t)again.next;
        verdict.result = verify_step(&again, &progress, &verdict.why);
    }
    if (verdict.result == RERUN_SAME && !ends_as_recorded(stored, progress, &verdict.why)) {
        verdict.result = RERUN_DIFFERS;
    }
    if (verdict.result == RERUN_DIFFERS && stored->rules != BATTLE_RULES_VERSION) {
        verdict.result = RERUN_RULES_DIFFER;
    }
    rerun_free(&again);
    return verdict;
}
