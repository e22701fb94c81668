#include "cli/bots/record.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cli/bots/digest.h"
#include "protocol/json/battle_json.h"

enum {
    VIEWS = BOTS_SPECTATOR_VIEW + 1,
    STEPS_MAX = 1 << 20,
    MASK_BITS = 64,
    NANOSECONDS_PER_MICROSECOND = 1000,

    // A bot can still be reading one result while a teammate answers the prompt after it.
    PROMPTS_TIMED = 2,
};

// Half of the last decimal that the engine keeps.
static const double tolerance = 0.00005;

// Digests, each 0 until it is known.
typedef struct step_note {
    uint64_t text;
    uint64_t events;
    uint64_t state; // After the step.
    uint64_t story; // Of the part that is the same in the full view.
} step_note;

typedef struct view {
    cJSON *state;
    int64_t step;
    uint64_t own_units; // A bit for each id.
    step_note *notes;
    size_t note_count;
} view;

typedef struct timed_prompt {
    int64_t prompt;
    uint64_t commanded_at_ns;
    bool held_up;
} timed_prompt;

struct bots_record {
    char *id;
    UT_hash_handle hh;
    size_t holders;
    int64_t step;
    int winner;
    bool begun;
    bool has_people;
    timed_prompt timed[PROMPTS_TIMED];
    view views[VIEWS];
};

bots_record *bots_record_hold(bots_swarm *swarm, const char *id) {
    bots_record *record = NULL;
    HASH_FIND_STR(swarm->records, id, record);
    if (record == NULL) {
        record = memory_new(1, sizeof *record);
        record->id = memory_string(id);
        record->winner = -1;
        HASH_ADD_KEYPTR(hh, swarm->records, record->id, strlen(record->id), record);
    }
    record->holders++;
    return record;
}

void bots_record_release(bots_swarm *swarm, bots_record *record) {
    if (--record->holders > 0) {
        return;
    }

    HASH_DEL(swarm->records, record);
    for (size_t i = 0; i < VIEWS; i++) {
        cJSON_Delete(record->views[i].state);
        free(record->views[i].notes);
    }
    free(record->id);
    free(record);
}

const char *bots_record_id(const bots_record *record) {
    return record->id;
}

static view *view_of(const bots_bot *bot) {
    return &bot->seat.record->views[bot->seat.view];
}

const cJSON *bots_record_state(const bots_bot *bot) {
    return view_of(bot)->state;
}

const cJSON *bots_record_unit(const bots_bot *bot, int64_t id) {
    return json_find_id(json_member(bots_record_state(bot), "units"), id);
}

// NULL for a step beyond those that are kept.
static step_note *note_of(view *seen, int64_t step) {
    if (step < 0 || step >= STEPS_MAX) {
        return NULL;
    }
    if ((size_t)step >= seen->note_count) {
        size_t count = (size_t)step * 2 + 1;
        seen->notes = memory_resize(seen->notes, count, sizeof *seen->notes);
        memset(seen->notes + seen->note_count, 0, (count - seen->note_count) * sizeof *seen->notes);
        seen->note_count = count;
    }
    return &seen->notes[step];
}

static step_note known_of(const view *seen, int64_t step) {
    return step >= 0 && (size_t)step < seen->note_count ? seen->notes[step] : (step_note){0};
}

static uint64_t digest_state(const cJSON *state) {
    uint64_t digest = 0;
    for (const battle_declared *member = battle_kinds[BATTLE_PART_STATE].members;
         member->key != BATTLE_NO_KEY; member++) {
        const cJSON *value = json_member(state, battle_key_names[member->key]);
        digest = bots_digest_join(digest, bots_digest_json(value));
    }
    return digest | 1U;
}

static uint64_t unit_bit(int64_t id) {
    return id > 0 && id <= MASK_BITS ? UINT64_C(1) << (uint64_t)(id - 1) : 0;
}

static uint64_t find_own_units(const cJSON *state, int side) {
    uint64_t mask = 0;
    JSON_EACH (unit, json_member(state, "units")) {
        if (json_integer_or(unit, "side", -1) == side && json_member(unit, "owner") != NULL &&
            json_member(unit, "summoner") == NULL) {
            mask |= unit_bit(json_integer_or(unit, "id", 0));
        }
    }
    return mask;
}

// Nothing hides a side's players' units from it, nor their HP.
static uint64_t digest_story(const view *seen, const cJSON *events) {
    static const char *const members[] = {"kind", "action", "unit", "target", "by", "hp"};
    uint64_t digest = 0;

    JSON_EACH (event, events) {
        battle_kind kind = battle_json_event_kind(event);
        bool acts = kind == BATTLE_EVENT_ACTION;
        int64_t unit = json_integer_or(event, acts ? "unit" : "target", 0);
        bool counts = (acts || kind == BATTLE_EVENT_DAMAGE || kind == BATTLE_EVENT_HEAL) &&
                      (unit_bit(unit) & seen->own_units) != 0;

        for (size_t i = 0; counts && i < COUNT_OF(members); i++) {
            digest = bots_digest_join(digest, bots_digest_json(json_member(event, members[i])));
        }
    }
    return digest | 1U;
}

static const cJSON *differing_child(const cJSON *left, const cJSON *right, const cJSON **other,
                                    buffer *path) {
    int index = 0;
    for (const cJSON *child = left->child; child != NULL; child = child->next, index++) {
        *other = cJSON_IsArray(left) ? cJSON_GetArrayItem(right, index)
                                     : json_member(right, child->string);
        if (*other == NULL || bots_digest_json(child) == bots_digest_json(*other)) {
            continue;
        }
        if (cJSON_IsArray(left)) {
            buffer_format(path, "[%d]", index);
        } else {
            buffer_format(path, ".%s", child->string);
        }
        return child;
    }
    return NULL;
}

// Descends to the smallest part that differs.
static void describe_difference(const cJSON *told, const cJSON *derived, buffer *out) {
    const cJSON *other = NULL;
    const cJSON *child =
        told != NULL && derived != NULL ? differing_child(told, derived, &other, out) : NULL;
    if (child != NULL) {
        describe_difference(child, other, out);
        return;
    }

    char *texts[] = {cJSON_PrintUnformatted(told), cJSON_PrintUnformatted(derived)};
    buffer_format(out, " is %s, but the events make it %s", texts[0] != NULL ? texts[0] : "absent",
                  texts[1] != NULL ? texts[1] : "absent");
    cJSON_free(texts[0]);
    cJSON_free(texts[1]);
}

static void report_state(const bots_bot *bot, const cJSON *state, int64_t step) {
    const view *seen = view_of(bot);
    buffer detail = {0};

    for (const battle_declared *member = battle_kinds[BATTLE_PART_STATE].members;
         seen->step == step && detail.length == 0 && member->key != BATTLE_NO_KEY; member++) {
        const char *name = battle_key_names[member->key];
        const cJSON *told = json_member(state, name);
        const cJSON *derived = json_member(seen->state, name);
        if (bots_digest_json(told) != bots_digest_json(derived)) {
            buffer_append_text(&detail, name);
            describe_difference(told, derived, &detail);
        }
    }

    bots_error(
        bot, "state_differs", "at step %" PRId64 " of battle %s, %s", step, bot->seat.record->id,
        detail.length > 0 ? buffer_text(&detail) : "the state is not what the events make it");
    buffer_free(&detail);
}

static bool lists_people(const bots_bot *bot, const cJSON *state) {
    JSON_EACH (player, json_member(state, "players")) {
        if (!json_boolean_or(player, "bot", false) &&
            bots_bot_find(bot->swarm, json_string_or(player, "id", "")) == NULL) {
            return true;
        }
    }
    return false;
}

void bots_record_state_told(const bots_bot *bot, const cJSON *state) {
    view *seen = view_of(bot);
    int64_t step = json_integer_or(state, "step", 0);
    if (!bot->seat.record->begun) {
        bot->seat.record->begun = true;
        bot->seat.record->has_people = lists_people(bot, state);
        bots_count(bot, BOTS_BATTLES_STARTED);
    }

    step_note *note = bot->swarm->checks ? note_of(seen, step) : NULL;
    if (note == NULL) {
        return;
    }

    uint64_t digest = digest_state(state);
    bool differs = note->state != 0 && note->state != digest;
    if (note->state != 0) {
        bots_count(bot, BOTS_STATES_CHECKED);
    }
    if (differs) {
        report_state(bot, state, step);
    }
    note->state = digest;

    if (seen->state == NULL) {
        seen->own_units = find_own_units(state, bot->seat.view);
    }
    if (seen->state == NULL || step > seen->step || (differs && step == seen->step)) {
        cJSON_Delete(seen->state);
        seen->state = cJSON_Duplicate(state, true);
        seen->step = step;
    }
}

// Every comparison is written to fail on NaN, which stands for a missing number.
static void check_hit(const bots_bot *bot, int64_t step, const cJSON *event) {
    battle_kind kind = battle_json_event_kind(event);
    bool hurts = kind == BATTLE_EVENT_DAMAGE;
    if (!hurts && kind != BATTLE_EVENT_HEAL) {
        return;
    }

    int64_t target = json_integer_or(event, "target", 0);
    double before = json_number_or(bots_record_unit(bot, target), "hp", NAN);
    double amount = json_number_or(event, "amount", NAN);
    double after = json_number_or(event, "hp", NAN);
    double expected = hurts ? before - amount : before + amount;

    // A blow may be more than is left, and a unit that cannot die keeps 1.
    bool lethal = hurts && expected < 1 && (after == 0 || after == 1);
    if (!(amount >= 0 && (lethal || fabs(after - expected) < tolerance))) {
        bots_error(
            bot, "hp",
            "at step %" PRId64 " of battle %s, %s of %g takes unit %" PRId64 " from %g to %g HP",
            step, bot->seat.record->id, battle_event_names[kind], amount, target, before, after);
    }
}

static void check_bounds(const bots_bot *bot, int64_t step) {
    JSON_EACH (unit, json_member(view_of(bot)->state, "units")) {
        double hp = json_number_or(unit, "hp", NAN);
        double max_hp = json_number_or(unit, "max_hp", NAN);
        if (!(hp >= 0 && hp <= max_hp)) {
            bots_error(bot, "hp",
                       "after step %" PRId64 " of battle %s, unit %" PRId64 " has %g of %g HP",
                       step, bot->seat.record->id, json_integer_or(unit, "id", 0), hp, max_hp);
        }
    }
}

static void apply_step(const bots_bot *bot, int64_t step, const cJSON *events) {
    view *seen = view_of(bot);

    JSON_EACH (event, events) {
        check_hit(bot, step, event);
        if (!battle_json_apply_event(seen->state, event)) {
            bots_error(bot, "event",
                       "at step %" PRId64 " of battle %s, a \"%s\" does not fit the state", step,
                       bot->seat.record->id, json_string_or(event, "kind", ""));
        }
    }
    check_bounds(bot, step);
    seen->step = step;
}

bool bots_record_knows_step(const bots_bot *bot, int64_t step, uint64_t text_digest) {
    return known_of(view_of(bot), step).text == text_digest;
}

void bots_record_step_told(const bots_bot *bot, int64_t step, const cJSON *events,
                           uint64_t text_digest) {
    view *seen = view_of(bot);
    step_note *note = note_of(seen, step);
    if (note == NULL) {
        return;
    }

    uint64_t digest = bots_digest_json(events);
    if (note->events != 0) {
        if (note->events != digest) {
            bots_error(bot, "step_differs",
                       "step %" PRId64 " of battle %s was told otherwise before", step,
                       bot->seat.record->id);
        }
        return;
    }

    note->text = text_digest;
    note->events = digest;
    note->story = digest_story(seen, events);
    if (seen->state != NULL && step == seen->step + 1) {
        apply_step(bot, step, events);
        note->state = digest_state(seen->state);
    }
}

void bots_record_winner_told(const bots_bot *bot, int winner) {
    bots_record *record = bot->seat.record;
    if (record->winner < 0) {
        record->winner = winner;
        bots_count(bot, BOTS_BATTLES_ENDED);
    } else if (record->winner != winner) {
        bots_error(bot, "end_differs", "another player of battle %s was told of another winner",
                   record->id);
    }
}

bool bots_record_matches_replay(const bots_record *record, int view_index, int64_t step,
                                const cJSON *events) {
    const view *seen = &record->views[view_index];
    uint64_t story = known_of(seen, step).story;
    return story == 0 || story == digest_story(seen, events);
}

static timed_prompt *timing_of(const bots_bot *bot) {
    timed_prompt *timed = &bot->seat.record->timed[(uint64_t)bot->seat.prompt % PROMPTS_TIMED];
    if (timed->prompt != bot->seat.prompt) {
        *timed = (timed_prompt){.prompt = bot->seat.prompt};
    }
    return timed;
}

void bots_record_commanded(const bots_bot *bot) {
    timing_of(bot)->commanded_at_ns = uv_hrtime();
}

void bots_record_held_up(const bots_bot *bot) {
    if (bot->seat.prompt >= 0) {
        timing_of(bot)->held_up = true;
    }
}

void bots_record_count_step(const bots_bot *bot, int64_t step) {
    bots_record *record = bot->seat.record;
    if (step > record->step) {
        record->step = step;
        bots_count(bot, BOTS_TURNS);
    }
    if (!bot->seat.answered || record->has_people || bot->swarm->phase != BOTS_MEASURING) {
        return;
    }

    const timed_prompt *timed = &record->timed[(uint64_t)bot->seat.prompt % PROMPTS_TIMED];
    if (timed->prompt == bot->seat.prompt && !timed->held_up) {
        bots_histogram_add(&bot->swarm->tally->latency_us,
                           (uv_hrtime() - timed->commanded_at_ns) / NANOSECONDS_PER_MICROSECOND);
    }
}
