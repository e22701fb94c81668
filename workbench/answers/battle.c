// The answers about one battle: what a side sees of it, and why it went so.
#include "base/json_write.h"
#include "protocol/json/battle_json.h"
#include "workbench/answers/bout.h"
#include "workbench/stepping/account.h"

// Only the first seat of the side is played from the page.
static void write_prompt(buffer *out, tape *played, size_t result, int side) {
    scenario_run *run = &played->run;
    size_t seat = 0;
    while (seat < run->setup.seat_count && run->setup.seats[seat].side != side) {
        seat++;
    }
    if (seat < run->setup.seat_count && !played->results[result].ended) {
        tape_visit(played, result);
        json_object(out, "prompt");
        battle_json_write_record(
            out, battle_record_prompt(run->state, (int)seat, NULL, 0, run->work), BATTLE_VIEW_FULL);
        json_object_end(out);
    }
}

static void write_failures(buffer *out, const scenario_failure *failures) {
    buffer text = {0};
    scenario_write_failures(&text, failures);
    json_optional(out, "failure", failures != NULL ? buffer_text(&text) : NULL);
    buffer_free(&text);
}

static void write_battle(buffer *out, const bout *fought, int side) {
    tape *played = fought->tape;
    json_object(out, NULL);
    write_failures(out, played->run.failures);
    json_tree(out, "misfits", fought->misfits);

    tape_visit(played, 0);
    json_object(out, "opening");
    battle_json_write_state(out, played->run.state, side, played->run.work);
    json_object_end(out);

    json_array(out, "steps");
    for (size_t i = 1; i < played->result_count; i++) {
        json_object(out, NULL);
        json_integer(out, "step", (int64_t)i);
        json_integer(out, "round", played->results[i].round);
        json_raw(out, "events", slice_of(played->results[i].seen[side]));
        write_prompt(out, played, i, side);
        json_object_end(out);
    }
    json_array_end(out);

    tape_visit(played, played->result_count - 1);
    json_string(out, "outcome", scenario_outcome(&played->run));
    json_object_end(out);
}

bool answer_battle(inquiry *asked, buffer *out, failure *why) {
    bout fought = {0};
    bool good = bout_play(&fought, asked, why);
    if (good) {
        write_battle(out, &fought, (int)json_integer_or(asked->body, "side", 0));
    }
    bout_free(&fought);
    return good;
}

// Takes over the account.
static void write_account(buffer *out, const char *key, cJSON *account) {
    json_tree(out, key, account);
    cJSON_Delete(account);
}

static void write_note(buffer *out, const tape *played, const battle_note *note) {
    static const struct {
        battle_note_kind kind;
        const char *key;
        cJSON *(*account_of)(const tape *self, const battle_note *note);
    } kinds[] = {
        {BATTLE_NOTE_HIT, "stage", account_of_stage},
        {BATTLE_NOTE_TRIGGER, "trigger", account_of_trigger},
        {BATTLE_NOTE_IDLE, "idle", account_of_idle_effect},
        {BATTLE_NOTE_THINKS, "choice", account_of_choice},
    };

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].kind == note->kind && !account_is_elsewhere(note)) {
            json_object(out, NULL);
            json_integer(out, "hit", note->hit);
            write_account(out, kinds[i].key, kinds[i].account_of(played, note));
            json_object_end(out);
        }
    }
}

static void write_reasons(buffer *out, tape *played, size_t step) {
    const recorded_result *result = &played->results[step];
    json_object(out, NULL);
    json_array(out, "notes");
    for (size_t i = 0; i < result->note_count; i++) {
        write_note(out, played, &played->notes[result->first_note + i]);
    }
    json_array_end(out);

    if (!tape_visit_moment(played)) {
        tape_visit(played, step);
    }
    json_array(out, "units");
    for (int id = 1; scenario_unit_name(&played->run, id) != NULL; id++) {
        json_object(out, NULL);
        json_integer(out, "id", id);
        json_string(out, "name", scenario_unit_name(&played->run, id));
        write_account(out, "stats", account_of_stats(played, id));
        json_object_end(out);
    }
    json_array_end(out);
    json_object_end(out);
}

bool answer_reasons(inquiry *asked, buffer *out, failure *why) {
    bout fought = {0};
    bool good = bout_play(&fought, asked, why);
    if (good) {
        write_reasons(out, fought.tape, bout_step(&fought, asked));
    }
    bout_free(&fought);
    return good;
}
