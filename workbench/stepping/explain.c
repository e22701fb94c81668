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

static double number_of(int64_t value) {
    return (double)value / BATTLE_NUMBER_ONE;
}

static const char *name_of(const session *self, int unit) {
    const char *name = scenario_unit_name(&self->tape->run, unit);
    return name != NULL ? name : "the battle";
}

typedef struct stat_account {
    styled_text parts;
    int64_t total;
} stat_account;

static void account_for(void *user, const battle_note *note) {
    stat_account *account = user;
    if (note->kind != BATTLE_NOTE_MODIFIER) {
        return;
    }

    double value = number_of(note->value);
    if (note->row == NULL && text_equal(note->detail, "total")) {
        account->total = note->value;
    } else if (note->row == NULL) {
        styled_write(&account->parts, STYLE_FAINT, "base %.15g", value);
    } else if (text_equal(note->detail, "percent")) {
        styled_write(&account->parts, STYLE_NOTICE, ", %+.13g%% from %s", value * 100, note->row);
    } else {
        bool adds = text_equal(note->detail, "flat") || text_equal(note->detail, "base");
        styled_write(&account->parts, STYLE_NOTICE, ", %s %s%.15g from %s", note->detail,
                     adds && value >= 0 ? "+" : "", value, note->row);
    }
}

static bool explain_stat(scenario_run *run, int unit, const char *stat, styled_text *out) {
    stat_account account = {.parts.colour = out->colour};
    battle_use_tracer(run->work, account_for, &account);
    bool found = battle_explain_stat(run->state, unit, stat, run->work);
    battle_use_tracer(run->work, NULL, NULL);

    if (found) {
        styled_write(out, STYLE_STRONG, "      %s.%s = %.15g", scenario_unit_name(run, unit), stat,
                     number_of(account.total));
        styled_tab(out, VALUE_COLUMN);
        buffer_append(&out->bytes, account.parts.bytes.data, account.parts.bytes.length);
        styled_end_line(out);
    }
    buffer_free(&account.parts.bytes);
    return found;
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
    if (!explain_stat(run, id, stat[0] != '\0' ? stat : "max_hp", out)) {
        styled_line(out, STYLE_FAINT, "      %s is not in the battle", unit);
    } else if (stat[0] == '\0') {
        explain_stat(run, id, "speed", out);
        JSON_EACH (row, stats) {
            if (!is_built_in(json_string_or(row, "id", ""))) {
                explain_stat(run, id, json_string_or(row, "id", ""), out);
            }
        }
    }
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

// The dice that were rolled for a note are told just ahead of it.
static void show_rolls(session *self, const battle_note *note) {
    const battle_note *roll = note;
    while (roll > self->tape->notes && roll[-1].kind == BATTLE_NOTE_ROLL) {
        roll--;
    }
    for (; roll < note; roll++) {
        styled_write(&self->out, STYLE_NOTICE, " (rolled %.0f of 0 to %" PRId64 ")",
                     number_of(roll->value), roll->sides - 1);
    }
}

static void show_trigger(session *self, const battle_note *note) {
    const tape *all = self->tape;
    bool fired = text_equal(note->detail, "fired");
    styled_write(&self->out, STYLE_PLAIN, "      %s of %s, %s %s: ", note->row,
                 name_of(self, note->target),
                 tape_cell(all, "triggers", note->row, "when", "after"),
                 tape_cell(all, "triggers", note->row, "on", ""));
    styled_write(&self->out, fired ? STYLE_GOOD : STYLE_BAD, "%s", note->detail);

    if (text_equal(note->detail, "its condition is false")) {
        styled_write(&self->out, STYLE_FAINT, ": %s",
                     tape_cell(all, "triggers", note->row, "condition", ""));
    }
    if (tape_cell(all, "triggers", note->row, "condition", NULL) != NULL) {
        show_rolls(self, note);
    }
    styled_end_line(&self->out);
}

static void show_stage(session *self, const battle_note *note) {
    static const char *const columns[] = {"miss", "crit", "amount"};

    if (text_equal(note->detail, "begins")) {
        styled_line(&self->out, STYLE_STRONG, "Hit %" PRId64 ": %s on %s", note->hit,
                    name_of(self, note->source), name_of(self, note->target));
    }
    styled_write(&self->out, STYLE_PLAIN, "      %s", note->row);
    styled_tab(&self->out, DETAIL_COLUMN);

    // The engine says "crits" of every step from the one that decided it.
    bool carries_crit = text_equal(note->detail, "crits") &&
                        tape_cell(self->tape, "pipeline_steps", note->row, "crit", NULL) == NULL;
    styled_write(&self->out, STYLE_FAINT, "%s", carries_crit ? "gives" : note->detail);
    styled_tab(&self->out, VALUE_COLUMN);
    styled_write(&self->out, STYLE_STRONG, "%.15g", number_of(note->value));

    bool is_step = text_equal(note->detail, "gives") || text_equal(note->detail, "crits") ||
                   text_equal(note->detail, "misses");
    for (size_t i = 0; is_step && i < COUNT_OF(columns); i++) {
        const char *formula = tape_cell(self->tape, "pipeline_steps", note->row, columns[i], NULL);
        if (formula != NULL) {
            styled_tab(&self->out, FORMULA_COLUMN);
            styled_write(&self->out, STYLE_FAINT, "%s: %s", columns[i], formula);
        }
    }
    if (is_step) {
        show_rolls(self, note);
    }
    styled_end_line(&self->out);
}

static bool is_elsewhere(const battle_note *note) {
    return text_equal(note->detail, "it watches someone else");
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
                   !is_elsewhere(note)) {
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
        return !is_elsewhere(note);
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
