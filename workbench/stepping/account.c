#include "workbench/stepping/account.h"

#include "base/text.h"

// The words of a prompt for why a skill cannot be used.
static const char *const obstacles[][2] = {
    {"cooldown", "the skill is cooling down"},
    {"cost", "the skill's cost cannot be paid"},
    {"item", "the skill's item has run out"},
    {"restricted", "a restriction forbids the skill"},
    {"condition", "the skill's condition is false, or it is not available"},
    {"casting", "the skill does not fit with whether its user is casting"},
    {"no_target", "the skill has no legal target"},
};

static void add_text(cJSON *object, const char *key, const char *text) {
    if (text != NULL) {
        cJSON_AddStringToObject(object, key, text);
    }
}

static void add_roll(cJSON *object, const battle_note *roll) {
    cJSON_AddNumberToObject(object, "value", (double)roll->value / BATTLE_NUMBER_ONE);
    cJSON_AddNumberToObject(object, "sides", (double)roll->sides);
}

static cJSON *add_entry(cJSON *list) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(list, entry);
    return entry;
}

// The dice that were rolled for a note are told just ahead of it.
static void add_rolls(const tape *self, cJSON *object, const battle_note *note) {
    const battle_note *roll = note;
    while (roll > self->notes && roll[-1].kind == BATTLE_NOTE_ROLL) {
        roll--;
    }
    cJSON *rolls = roll < note ? cJSON_AddArrayToObject(object, "rolls") : NULL;
    for (; roll < note; roll++) {
        add_roll(add_entry(rolls), roll);
    }
}

// With the cell of the note's row that the reason is about, if it is about one.
static void add_reason(const tape *self, cJSON *object, const char *kind, const battle_note *note) {
    static const char *const cells[][2] = {
        {"its condition is false", "condition"},
        {"it has no targets", "target"},
        {"its count is 0", "count"},
        {"its target finds nobody who can be chosen", "target"},
        {"its weight is below 1", "weight"},
    };

    const char *reason = note->detail;
    for (size_t i = 0; i < COUNT_OF(obstacles); i++) {
        reason = text_equal(note->detail, obstacles[i][0]) ? obstacles[i][1] : reason;
    }
    add_text(object, "reason", reason);

    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        if (text_equal(reason, cells[i][0])) {
            add_text(object, "formula", tape_cell(self, kind, note->row, cells[i][1], NULL));
        }
    }
}

static void add_stat_part(void *user, const battle_note *note) {
    cJSON *account = user;
    double value = (double)note->value / BATTLE_NUMBER_ONE;
    if (note->kind != BATTLE_NOTE_MODIFIER) {
        return;
    }
    if (note->row == NULL) {
        cJSON_AddNumberToObject(account, text_equal(note->detail, "total") ? "value" : "base",
                                value);
        return;
    }

    cJSON *modifier = add_entry(cJSON_GetObjectItemCaseSensitive(account, "modifiers"));
    add_text(modifier, "status", note->row);
    add_text(modifier, "kind", note->detail);
    cJSON_AddNumberToObject(modifier, "value", value);
}

cJSON *account_of_stat(tape *self, int unit, const char *stat) {
    cJSON *account = cJSON_CreateObject();
    add_text(account, "stat", stat);
    cJSON_AddArrayToObject(account, "modifiers");

    battle_use_tracer(self->run.work, add_stat_part, account);
    bool found = battle_explain_stat(self->run.state, unit, stat, self->run.work);
    battle_use_tracer(self->run.work, NULL, NULL);
    if (!found) {
        cJSON_Delete(account);
    }
    return found ? account : NULL;
}

cJSON *account_of_stats(tape *self, int unit) {
    cJSON *accounts = cJSON_CreateArray();
    cJSON_AddItemToArray(accounts, account_of_stat(self, unit, "max_hp"));
    cJSON_AddItemToArray(accounts, account_of_stat(self, unit, "speed"));
    JSON_EACH (row, json_member(self->tables, "stats")) {
        const char *stat = json_string_or(row, "id", "");
        if (!text_has_word("max_hp speed", stat)) {
            cJSON_AddItemToArray(accounts, account_of_stat(self, unit, stat));
        }
    }
    return accounts;
}

cJSON *account_of_stage(const tape *self, const battle_note *note) {
    static const char *const columns[] = {"miss", "crit", "amount"};

    // The engine says "crits" of every step from the one that decided it.
    bool carries_crit = text_equal(note->detail, "crits") &&
                        tape_cell(self, "pipeline_steps", note->row, "crit", NULL) == NULL;
    cJSON *account = cJSON_CreateObject();
    add_text(account, "row", note->row);
    add_text(account, "does", carries_crit ? "gives" : note->detail);
    cJSON_AddNumberToObject(account, "value", (double)note->value / BATTLE_NUMBER_ONE);
    add_text(account, "source", scenario_unit_name(&self->run, note->source));
    add_text(account, "target", scenario_unit_name(&self->run, note->target));

    if (text_has_word("gives crits misses", note->detail)) {
        cJSON *formulas = cJSON_AddObjectToObject(account, "formulas");
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            add_text(formulas, columns[i],
                     tape_cell(self, "pipeline_steps", note->row, columns[i], NULL));
        }
        add_rolls(self, account, note);
    }
    return account;
}

cJSON *account_of_trigger(const tape *self, const battle_note *note) {
    cJSON *account = cJSON_CreateObject();
    add_text(account, "trigger", note->row);
    add_text(account, "holder", scenario_unit_name(&self->run, note->target));
    add_text(account, "when", tape_cell(self, "triggers", note->row, "when", "after"));
    add_text(account, "on", tape_cell(self, "triggers", note->row, "on", ""));
    cJSON_AddBoolToObject(account, "fired", text_equal(note->detail, "fired"));
    add_reason(self, account, "triggers", note);
    if (tape_cell(self, "triggers", note->row, "condition", NULL) != NULL) {
        add_rolls(self, account, note);
    }
    return account;
}

bool account_is_elsewhere(const battle_note *note) {
    return text_equal(note->detail, "it watches someone else");
}

cJSON *account_of_idle_effect(const tape *self, const battle_note *note) {
    cJSON *account = cJSON_CreateObject();
    add_text(account, "effect", note->row);
    add_text(account, "kind", tape_cell(self, "effects", note->row, "kind", NULL));
    add_text(account, "source", scenario_unit_name(&self->run, note->source));
    if (!text_equal(note->detail, "it has no targets")) {
        add_text(account, "target", scenario_unit_name(&self->run, note->target));
    }
    add_text(account, "skill", note->subject);
    add_reason(self, account, "effects", note);
    if (json_member(account, "formula") != NULL) {
        add_rolls(self, account, note);
    }
    return account;
}

static void add_candidate(const tape *self, cJSON *list, const battle_note *note, bool is_pick) {
    cJSON *entry = add_entry(list);
    if (is_pick) {
        cJSON_AddNumberToObject(entry, "place", note->place);
    } else if (note->row != NULL) {
        add_text(entry, "rule", note->row);
        add_text(entry, "priority", tape_cell(self, "ai_rules", note->row, "priority", "0"));
    }
    add_text(entry, "subject", note->subject);
    add_text(entry, "target", scenario_unit_name(&self->run, note->target));
    if (note->detail != NULL) {
        add_reason(self, entry, "ai_rules", note);
    } else {
        cJSON_AddNumberToObject(entry, "value", (double)note->value / BATTLE_NUMBER_ONE);
    }
    add_rolls(self, entry, note);
}

// The dice and selectors of the AI's formulas are told among its own notes.
static bool is_part_of_choice(battle_note_kind kind) {
    return kind == BATTLE_NOTE_REJECTED || kind == BATTLE_NOTE_CANDIDATE ||
           kind == BATTLE_NOTE_ODDS || kind == BATTLE_NOTE_CHOSEN || kind == BATTLE_NOTE_ROLL ||
           kind == BATTLE_NOTE_SELECTOR;
}

cJSON *account_of_choice(const tape *self, const battle_note *thinks) {
    cJSON *account = cJSON_CreateObject();
    add_text(account, "unit", scenario_unit_name(&self->run, thinks->source));
    add_text(account, "does", thinks->detail);
    add_text(account, "by", thinks->row);
    cJSON *considered = cJSON_AddArrayToObject(account, "considered");
    cJSON *odds = cJSON_AddArrayToObject(account, "odds");
    cJSON *chosen = cJSON_AddArrayToObject(account, "chosen");

    bool is_pick = !text_equal(thinks->detail, "chooses");
    const battle_note *end = self->notes + self->note_count;
    for (const battle_note *note = thinks + 1; note < end && is_part_of_choice(note->kind);
         note++) {
        if (note->kind == BATTLE_NOTE_REJECTED || note->kind == BATTLE_NOTE_CANDIDATE) {
            add_candidate(self, considered, note, is_pick);
        } else if (note->kind == BATTLE_NOTE_ODDS || note->kind == BATTLE_NOTE_CHOSEN) {
            add_candidate(self, note->kind == BATTLE_NOTE_ODDS ? odds : chosen, note, is_pick);
        }
    }
    return account;
}

static bool is_forced(const recorded_result *played, size_t number) {
    for (size_t i = 0; i < played->forced_count; i++) {
        if (played->forced[i].number == number) {
            return true;
        }
    }
    return false;
}

cJSON *account_of_rolls(const tape *self, size_t result) {
    const recorded_result *played = &self->results[result];
    size_t end = played->first_note + played->note_count;
    cJSON *rolls = cJSON_CreateArray();
    size_t number = 0;
    for (size_t i = played->first_note; i < end; i++) {
        const battle_note *note = &self->notes[i];
        if (note->kind != BATTLE_NOTE_ROLL || note->aside) {
            continue;
        }

        size_t next = i;
        while (next + 1 < end && self->notes[next].kind == BATTLE_NOTE_ROLL) {
            next++;
        }
        cJSON *roll = add_entry(rolls);
        add_roll(roll, note);
        cJSON_AddBoolToObject(roll, "forced", is_forced(played, ++number));
        cJSON_AddNumberToObject(roll, "event", (double)(played->events_before + note->events));
        add_text(roll, "before", self->notes[next].row);
    }
    return rolls;
}
