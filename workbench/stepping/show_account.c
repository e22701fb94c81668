// Prints the accounts of idle effects, of the AI's choices and of the dice.
#include "workbench/stepping/session.h"

// Writes a member that is text, if it is there.
static void show_text(session *self, styled_style style, const char *before, const cJSON *object,
                      const char *key) {
    const char *text = json_string_or(object, key, NULL);
    if (text != NULL) {
        styled_write(&self->out, style, "%s%s", before, text);
    }
}

static void show_roll(session *self, const char *before, const cJSON *roll, const char *after) {
    styled_write(&self->out, STYLE_NOTICE, "%s%.0f of 0 to %.0f%s", before,
                 json_number_or(roll, "value", 0), json_number_or(roll, "sides", 1) - 1, after);
}

void show_reason(session *self, styled_style style, const cJSON *account) {
    show_text(self, style, ": ", account, "reason");
    show_text(self, STYLE_FAINT, ": ", account, "formula");
    JSON_EACH (roll, json_member(account, "rolls")) {
        show_roll(self, " (rolled ", roll, ")");
    }
    styled_end_line(&self->out);
}

void show_idle_effect(session *self, const battle_note *note) {
    cJSON *account = account_of_idle_effect(self->tape, note);
    show_text(self, STYLE_PLAIN, "      ", account, "effect");
    show_text(self, STYLE_PLAIN, ", ", account, "kind");
    show_text(self, STYLE_PLAIN, " ", account, "skill");
    show_text(self, STYLE_PLAIN, " by ", account, "source");
    show_text(self, STYLE_PLAIN, " on ", account, "target");
    styled_write(&self->out, STYLE_PLAIN, ", did nothing");
    show_reason(self, STYLE_BAD, account);
    cJSON_Delete(account);
}

static void show_subject(session *self, styled_style style, const cJSON *entry) {
    const cJSON *place = json_member(entry, "place");
    if (place != NULL) {
        styled_write(&self->out, style, " %d", place->valueint);
    }
    show_text(self, style, " ", entry, "subject");
    const char *joint = json_member(entry, "subject") != NULL ? " of " : " ";
    show_text(self, style, place != NULL ? joint : " at ", entry, "target");
}

static void show_considered(session *self, const cJSON *entry) {
    bool is_pick = json_member(entry, "place") != NULL;
    styled_write(&self->out, STYLE_PLAIN, "      %s",
                 json_string_or(entry, "rule", is_pick ? "place" : "skill"));
    if (json_member(entry, "priority") != NULL) {
        styled_write(&self->out, STYLE_FAINT, " (priority %s)",
                     json_string_or(entry, "priority", ""));
    }
    show_subject(self, STYLE_PLAIN, entry);
    if (json_member(entry, "value") != NULL) {
        styled_write(&self->out, STYLE_GOOD, ": %s %.15g", is_pick ? "worth" : "weight",
                     json_number_or(entry, "value", 0));
    }
    show_reason(self, STYLE_BAD, entry);
}

static void show_odds(session *self, const cJSON *odds) {
    double first = 0;
    JSON_EACH (entry, odds) {
        double weight = json_number_or(entry, "value", 0);
        styled_write(&self->out, STYLE_FAINT, "      a roll of %.0f to %.0f gives", first,
                     first + weight - 1);
        show_subject(self, STYLE_FAINT, entry);
        styled_end_line(&self->out);
        first += weight;
    }
}

static void show_choice(session *self, const battle_note *thinks) {
    cJSON *account = account_of_choice(self->tape, thinks);
    styled_write(&self->out, STYLE_STRONG, "The AI %s for %s", json_string_or(account, "does", ""),
                 json_string_or(account, "unit", "a player or a side"));
    show_text(self, STYLE_STRONG, ", by ", account, "by");
    styled_end_line(&self->out);

    JSON_EACH (entry, json_member(account, "considered")) {
        show_considered(self, entry);
    }
    show_odds(self, json_member(account, "odds"));
    JSON_EACH (entry, json_member(account, "chosen")) {
        styled_write(&self->out, STYLE_STRONG, "      takes");
        show_subject(self, STYLE_STRONG, entry);
        show_reason(self, STYLE_PLAIN, entry);
    }
    if (json_first(json_member(account, "chosen")) == NULL) {
        styled_line(&self->out, STYLE_STRONG, "      takes nothing");
    }
    cJSON_Delete(account);
}

bool show_choices(session *self, const char *unit, failure *why) {
    int id = BATTLE_NO_UNIT;
    if (unit[0] != '\0' && !scenario_find_named(&self->tape->run, unit, &id, why)) {
        return false;
    }

    // A unit's latest choice may be from before the last decision, as a shown intent is.
    size_t first = self->tape->results[self->result].first_note;
    size_t end = explain_notes_so_far(self, true);
    const battle_note *latest = NULL;
    bool shown = false;
    for (size_t i = unit[0] != '\0' ? 0 : first; i < end; i++) {
        const battle_note *note = &self->tape->notes[i];
        if (note->kind == BATTLE_NOTE_THINKS && (unit[0] == '\0' || note->source == id)) {
            latest = note;
            shown = i >= first;
            if (shown) {
                show_choice(self, note);
            }
        }
    }

    if (latest == NULL) {
        styled_line(&self->out, STYLE_PLAIN, "The AI has made no choice %s.",
                    unit[0] != '\0' ? "for that unit" : "since the last decision");
    } else if (!shown) {
        show_choice(self, latest);
    }
    return true;
}

void show_dice(session *self) {
    cJSON *rolls = account_of_rolls(self->tape, self->result);
    size_t number = 0;
    JSON_EACH (roll, rolls) {
        styled_write(&self->out, STYLE_PLAIN, "      roll %zu", ++number);
        show_roll(self, ": ", roll, json_boolean_or(roll, "forced", false) ? ", forced" : "");
        styled_write(&self->out, STYLE_FAINT, ", after event %.0f",
                     json_number_or(roll, "event", 0));
        show_text(self, STYLE_FAINT, ", before ", roll, "before");
        styled_end_line(&self->out);
    }
    if (number == 0) {
        styled_line(&self->out, STYLE_PLAIN, "No dice have rolled since the last decision.");
    }
    cJSON_Delete(rolls);
}
