// Why a number is what it is: the modifiers behind a stat, the stages of a hit, and the triggers
// that were asked and the effects that did nothing.
#include <inttypes.h>

#include "base/text.h"
#include "workbench/stepping/session.h"

enum {
    DETAIL_COLUMN = 26,
    VALUE_COLUMN = 36,
    FORMULA_COLUMN = 48,
};

static const char *name_of(const session *self, int unit) {
    const char *name = scenario_unit_name(&self->tape->run, unit);
    return name != NULL ? name : "the battle";
}

static void show_modifier(styled_text *out, const cJSON *modifier) {
    const char *kind = json_string_or(modifier, "kind", "");
    const char *status = json_string_or(modifier, "status", "");
    double value = json_number_or(modifier, "value", 0);
    if (text_equal(kind, "percent")) {
        styled_write(out, STYLE_NOTICE, ", %+.13g%% from %s", value * 100, status);
    } else {
        styled_write(out, STYLE_NOTICE, ", %s %s%.15g from %s", kind,
                     text_has_word("flat base", kind) && value >= 0 ? "+" : "", value, status);
    }
}

static void show_stat(styled_text *out, const char *unit, const cJSON *account) {
    styled_write(out, STYLE_STRONG, "      %s.%s = %.15g", unit,
                 json_string_or(account, "stat", ""), json_number_or(account, "value", 0));
    styled_tab(out, VALUE_COLUMN);
    styled_write(out, STYLE_FAINT, "base %.15g", json_number_or(account, "base", 0));
    JSON_EACH (modifier, json_member(account, "modifiers")) {
        show_modifier(out, modifier);
    }
    styled_end_line(out);
}

static bool is_built_in(const char *stat) {
    return text_equal(stat, "max_hp") || text_equal(stat, "speed");
}

bool explain_stats(session *self, const char *unit, const char *stat, styled_text *out,
                   failure *why) {
    scenario_run *run = &self->tape->run;
    int id = BATTLE_NO_UNIT;
    if (!scenario_find_named(run, unit, &id, why)) {
        return false;
    }

    const cJSON *stats = json_member(self->tape->tables, "stats");
    if (stat[0] != '\0' && !is_built_in(stat) && json_find(stats, "id", stat) == NULL) {
        text_suggestion suggestion = {.word = stat};
        JSON_EACH (row, stats) {
            text_suggest(&suggestion, json_string_or(row, "id", ""));
        }
        return scenario_unknown(why, "stat", stat, suggestion.best);
    }

    tape_visit(self->tape, session_settled(self));
    cJSON *accounts = account_of_stats(self->tape, id);
    if (accounts->child == NULL) {
        styled_line(out, STYLE_FAINT, "      %s is not in the battle", unit);
    }
    JSON_EACH (account, accounts) {
        if (stat[0] == '\0' || text_equal(stat, json_string_or(account, "stat", ""))) {
            show_stat(out, unit, account);
        }
    }
    cJSON_Delete(accounts);
    return true;
}

size_t explain_notes_so_far(const session *self, bool and_after) {
    const recorded_result *result = &self->tape->results[self->result];
    size_t count = result->first_note;
    while (count < result->first_note + result->note_count &&
           self->tape->notes[count].events < self->passed + (and_after ? 1 : 0)) {
        count++;
    }
    return count;
}

static void show_trigger(session *self, const battle_note *note) {
    cJSON *account = account_of_trigger(self->tape, note);
    styled_write(&self->out, STYLE_PLAIN, "      %s of %s, %s %s", note->row,
                 name_of(self, note->target), json_string_or(account, "when", ""),
                 json_string_or(account, "on", ""));
    show_reason(self, json_boolean_or(account, "fired", false) ? STYLE_GOOD : STYLE_BAD, account);
    cJSON_Delete(account);
}

static void show_stage(session *self, const battle_note *note) {
    if (text_equal(note->detail, "begins")) {
        styled_line(&self->out, STYLE_STRONG, "Hit %" PRId64 ": %s on %s", note->hit,
                    name_of(self, note->source), name_of(self, note->target));
    }

    cJSON *account = account_of_stage(self->tape, note);
    styled_write(&self->out, STYLE_PLAIN, "      %s", note->row);
    styled_tab(&self->out, DETAIL_COLUMN);
    styled_write(&self->out, STYLE_FAINT, "%s", json_string_or(account, "does", ""));
    styled_tab(&self->out, VALUE_COLUMN);
    styled_write(&self->out, STYLE_STRONG, "%.15g", json_number_or(account, "value", 0));
    JSON_EACH (formula, json_member(account, "formulas")) {
        styled_tab(&self->out, FORMULA_COLUMN);
        styled_write(&self->out, STYLE_FAINT, "%s: %s", formula->string, formula->valuestring);
    }
    show_reason(self, STYLE_PLAIN, account);
    cJSON_Delete(account);
}

static int64_t latest_hit(const session *self) {
    for (size_t i = explain_notes_so_far(self, false); i > 0; i--) {
        if (self->tape->notes[i - 1].kind == BATTLE_NOTE_HIT) {
            return self->tape->notes[i - 1].hit;
        }
    }
    return 0;
}

bool explain_hit(session *self, int64_t hit, failure *why) {
    int64_t number = hit != 0 ? hit : latest_hit(self);
    if (number == 0) {
        return failure_set(why, "there has been no hit yet");
    }

    bool found = false;
    for (size_t i = 0; i < self->tape->note_count; i++) {
        const battle_note *note = &self->tape->notes[i];
        if (note->hit == number && note->kind == BATTLE_NOTE_HIT) {
            show_stage(self, note);
            found = true;
        } else if (note->hit == number && note->kind == BATTLE_NOTE_TRIGGER &&
                   !account_is_elsewhere(note)) {
            show_trigger(self, note);
        }
    }
    return found || failure_set(why, "the battle has no hit %" PRId64, number);
}

static bool status_has(const session *self, const char *status, const char *trigger) {
    const cJSON *row = json_find(json_member(self->tape->tables, "statuses"), "id", status);
    return json_find_text(json_member(row, "triggers"), trigger) != NULL;
}

// A filter is a trigger, an effect, a status or a unit.
static bool is_wanted(const session *self, const battle_note *note, const char *filter) {
    if (filter[0] == '\0') {
        return !account_is_elsewhere(note);
    }
    return text_equal(note->row, filter) || text_equal(name_of(self, note->target), filter) ||
           status_has(self, filter, note->row) ||
           (note->kind == BATTLE_NOTE_IDLE && text_equal(name_of(self, note->source), filter));
}

static bool is_held(const session *self, const char *trigger) {
    JSON_EACH (status, json_member(self->state, "statuses")) {
        if (status_has(self, json_string_or(status, "status", ""), trigger)) {
            return true;
        }
    }
    return false;
}

static bool has_run(const session *self, const char *effect) {
    size_t end = explain_notes_so_far(self, true);
    for (size_t i = self->tape->results[self->result].first_note; i < end; i++) {
        const battle_note *note = &self->tape->notes[i];
        if (note->kind == BATTLE_NOTE_EFFECT && text_equal(note->row, effect)) {
            return true;
        }
    }
    return false;
}

static bool explain_silence(session *self, const char *filter, failure *why) {
    const tape *all = self->tape;
    if (tape_cell(all, "effects", filter, "id", NULL) != NULL) {
        styled_line(&self->out, STYLE_PLAIN, "      %s: %s since the last decision", filter,
                    has_run(self, filter) ? "it has run" : "nothing has called on it");
        return true;
    }

    bool known = filter[0] == '\0' || scenario_unit_find(&all->run, filter) != BATTLE_NO_UNIT ||
                 tape_cell(all, "statuses", filter, "id", NULL) != NULL;

    bool explained = false;
    JSON_EACH (row, json_member(all->tables, "triggers")) {
        const char *id = json_string_or(row, "id", "");
        if (text_equal(id, filter) || status_has(self, filter, id)) {
            styled_line(&self->out, STYLE_PLAIN, "      %s, %s %s: not asked, as %s", id,
                        json_string_or(row, "when", "after"), json_string_or(row, "on", ""),
                        is_held(self, id) ? "that has not happened since the last decision"
                                          : "nobody holds its status");
            explained = true;
        }
    }

    if (known && !explained) {
        styled_line(&self->out, STYLE_PLAIN,
                    "No %strigger was asked since the last decision, and no effect failed.",
                    filter[0] != '\0' ? "such " : "");
    }
    return known || explained ||
           scenario_unknown(why, "trigger, effect, status or unit", filter, NULL);
}

bool explain_why(session *self, const char *filter, failure *why) {
    const recorded_result *result = &self->tape->results[self->result];
    size_t end = explain_notes_so_far(self, true);
    size_t heading = SIZE_MAX;

    for (size_t i = result->first_note; i < end; i++) {
        const battle_note *note = &self->tape->notes[i];
        if ((note->kind != BATTLE_NOTE_TRIGGER && note->kind != BATTLE_NOTE_IDLE) ||
            !is_wanted(self, note, filter)) {
            continue;
        }
        if (note->events != heading && note->events > 0) {
            show_event(self, result->events_before + note->events,
                       cJSON_GetArrayItem(self->events, (int)note->events - 1));
        }
        heading = note->events;
        if (note->kind == BATTLE_NOTE_IDLE) {
            show_idle_effect(self, note);
        } else {
            show_trigger(self, note);
        }
    }
    return heading != SIZE_MAX || explain_silence(self, filter, why);
}
