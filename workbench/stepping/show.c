// Events, units and prompts as lines of text, in the words that a scenario would use for them.
#include "base/text.h"
#include "protocol/json/battle_json.h"
#include "workbench/narration/combat_log.h"
#include "workbench/stepping/session.h"

enum {
    BAR_COLUMN = 18,
    BAR_WIDTH = 10,
};

static void show_value(session *self, styled_style style, const cJSON *item) {
    if (cJSON_IsString(item)) {
        styled_write(&self->out, style, "%s", item->valuestring);
    } else if (cJSON_IsNumber(item)) {
        styled_write(&self->out, style, "%.15g", item->valuedouble);
    } else if (cJSON_IsBool(item)) {
        styled_write(&self->out, style, "%s", cJSON_IsTrue(item) ? "true" : "false");
    } else {
        styled_write(&self->out, style, "[");
        for (const cJSON *part = item->child; part != NULL; part = part->next) {
            styled_write(&self->out, style, "%s%s%s", part != item->child ? " " : "",
                         cJSON_IsObject(item) ? part->string : "", cJSON_IsObject(item) ? "=" : "");
            show_value(self, style, part);
        }
        styled_write(&self->out, style, "]");
    }
}

static void show_member(session *self, styled_style style, const cJSON *member) {
    bool is_empty = (cJSON_IsArray(member) || cJSON_IsObject(member)) && member->child == NULL;
    if (member != NULL && !is_empty && !cJSON_IsFalse(member)) {
        styled_write(&self->out, STYLE_FAINT, " %s=", member->string);
        show_value(self, style, member);
    }
}

void show_members(session *self, styled_style style, const cJSON *object) {
    JSON_EACH (member, object) {
        show_member(self, style, member);
    }
}

// Leaves out those that are 0. `keys` ends with NULL.
static void show_some(session *self, const cJSON *object, const char *const *keys) {
    for (; *keys != NULL; keys++) {
        const cJSON *member = json_member(object, *keys);
        if (!cJSON_IsNumber(member) || member->valuedouble != 0) {
            show_member(self, STYLE_PLAIN, member);
        }
    }
}

static styled_style style_of(battle_kind kind) {
    if (kind == BATTLE_EVENT_DAMAGE || kind == BATTLE_EVENT_DEATH) {
        return STYLE_BAD;
    }
    if (kind == BATTLE_EVENT_HEAL || kind == BATTLE_EVENT_REVIVE) {
        return STYLE_GOOD;
    }
    return kind == BATTLE_EVENT_ACTION ? STYLE_STRONG : STYLE_NOTICE;
}

void show_event(session *self, size_t number, const cJSON *event) {
    battle_kind kind = battle_json_event_kind(event);
    styled_write(&self->out, STYLE_FAINT, "%5zu ", number);
    styled_write(&self->out, style_of(kind), "%s", json_string_or(event, "kind", ""));

    cJSON *brief = cJSON_Duplicate(event, true);
    scenario_name_units(&self->tape->run, brief);
    cJSON *changes = cJSON_DetachItemFromObjectCaseSensitive(brief, "set");
    cJSON_DeleteItemFromObjectCaseSensitive(brief, "kind");
    scenario_trim_event(brief, NULL);
    show_members(self, STYLE_PLAIN, brief);

    // These say nothing but what they change.
    static const bool is_bare[BATTLE_EVENT_KINDS + 1] = {
        [BATTLE_EVENT_TIME] = true,          [BATTLE_EVENT_ORDER] = true,
        [BATTLE_EVENT_AREA] = true,          [BATTLE_EVENT_STATS] = true,
        [BATTLE_EVENT_STATUS_CHANGE] = true, [BATTLE_EVENT_MOVE] = true,
        [BATTLE_EVENT_PLACE] = true,         [BATTLE_EVENT_INTENT] = true,
    };
    bool is_cooldown =
        kind == BATTLE_EVENT_SKILLS && text_equal(json_string_or(event, "reason", ""), "cooldown");
    show_members(self, STYLE_PLAIN, is_bare[kind] || is_cooldown ? changes : NULL);
    if (kind == BATTLE_EVENT_DAMAGE || kind == BATTLE_EVENT_HEAL || kind == BATTLE_EVENT_DODGE) {
        styled_write(&self->out, STYLE_FAINT, " (hit %lld)",
                     (long long)json_integer_or(event, "hit", 0));
    }

    styled_end_line(&self->out);
    cJSON_Delete(changes);
    cJSON_Delete(brief);
}

void show_failures(session *self, const scenario_failure *failures) {
    styled_line(&self->out, STYLE_BAD, "The scenario fails here:");
    scenario_write_failures(&self->out.bytes, failures);
}

void show_place(session *self) {
    tape *all = self->tape;
    const recorded_result *last = &all->results[all->result_count - 1];
    styled_write(&self->out, STYLE_STRONG, "Event %zu of %zu, round %lld.",
                 session_event_number(self), last->events_before + last->event_count,
                 (long long)json_integer_or(self->state, "round", 0));

    bool settled = session_settled(self) == self->result;
    if (settled && self->result > 0) {
        tape_visit(all, self->result);
        if (all->run.ended) {
            styled_write(&self->out, STYLE_PLAIN, " The battle is over: %s.",
                         scenario_outcome(&all->run));
        } else {
            styled_write(&self->out, STYLE_PLAIN, " To choose: %s.",
                         scenario_show_deciders(&all->run));
        }
    }
    styled_end_line(&self->out);

    if (settled && self->result + 1 == all->result_count && all->run.failures != NULL) {
        show_failures(self, all->run.failures);
    }
}

static void show_resources(session *self, const cJSON *holder) {
    const cJSON *resources = json_member(self->tape->tables, "resources");
    JSON_EACH (value, json_member(holder, "values")) {
        if (json_find(resources, "id", value->string) != NULL) {
            show_member(self, STYLE_PLAIN, value);
        }
    }
}

// Those of the unit with this name; or if it is empty, those that no unit holds.
static void show_statuses(session *self, const cJSON *state, const char *unit) {
    JSON_EACH (status, json_member(state, "statuses")) {
        if (!text_equal(json_string_or(status, "target", ""), unit)) {
            continue;
        }

        styled_write(&self->out, STYLE_NOTICE, "%s%s", unit[0] != '\0' ? "    " : "",
                     json_string_or(status, "status", ""));
        if (unit[0] == '\0') {
            show_member(self, STYLE_PLAIN, json_member(status, "holder"));
            show_member(self, STYLE_PLAIN, json_member(status, "side"));
            show_member(self, STYLE_PLAIN, json_member(status, "seat"));
            show_some(self, status, (const char *[]){"x", "y", NULL});
        }
        show_some(self, status,
                  (const char *[]){"slot", "stacks", "value", "duration", "ends_at", NULL});
        show_resources(self, status);
        styled_end_line(&self->out);
    }
}

static void show_hand(session *self, const cJSON *unit) {
    const char *before = " hand=[";
    JSON_EACH (skill, json_member(unit, "skills")) {
        if (json_member(skill, "pile") != NULL) {
            styled_write(&self->out, STYLE_FAINT, "%s", before);
            styled_write(&self->out, STYLE_PLAIN, "%s", json_string_or(skill, "skill", ""));
            before = " ";
        }
    }
    styled_write(&self->out, STYLE_FAINT, "%s", text_equal(before, " ") ? "]" : "");
}

static void show_unit(session *self, const cJSON *unit) {
    double hp = json_number_or(unit, "hp", 0);
    double max_hp = json_number_or(unit, "max_hp", 0);
    styled_write(&self->out, json_integer_or(unit, "side", 0) == 0 ? STYLE_FRIEND : STYLE_FOE, "%s",
                 json_string_or(unit, "id", ""));
    styled_tab(&self->out, BAR_COLUMN);
    styled_bar(&self->out, hp, max_hp, BAR_WIDTH);
    styled_write(&self->out, STYLE_PLAIN, " %.15g/%.15g%s%s at (%.15g, %.15g)", hp, max_hp,
                 json_boolean_or(unit, "alive", true) ? "" : " dead",
                 json_integer_or(unit, "slot", 0) == 0 ? " benched" : "",
                 json_number_or(unit, "x", 0), json_number_or(unit, "y", 0));

    show_some(self, unit,
              (const char *[]){"restrictions", "casting", "intent", "cooldowns", "piles", NULL});
    show_hand(self, unit);
    show_resources(self, unit);
    styled_end_line(&self->out);
}

static void show_holder(session *self, const char *what, const cJSON *holder) {
    if (cJSON_GetArraySize(json_member(holder, "values")) > 0) {
        styled_write(&self->out, STYLE_STRONG, "%s", what);
        show_member(self, STYLE_PLAIN, json_member(holder, "id"));
        show_resources(self, holder);
        styled_end_line(&self->out);
    }
}

// A square has room only for a unit's number, so a line under the board says whose each is.
static void show_board(session *self, const cJSON *named) {
    if (json_member(self->state, "grid") == NULL) {
        return;
    }
    combat_log_write_board(&(combat_log){.state = self->state}, NULL, &self->out);

    int place = 0;
    styled_write(&self->out, STYLE_FAINT, "  ");
    JSON_EACH (unit, json_member(named, "units")) {
        const cJSON *numbered = cJSON_GetArrayItem(json_member(self->state, "units"), place++);
        styled_write(&self->out, STYLE_FAINT, "  %lld %s",
                     (long long)json_integer_or(numbered, "id", 0), json_string_or(unit, "id", ""));
    }
    styled_end_line(&self->out);
}

void show_units(session *self) {
    cJSON *state = cJSON_Duplicate(self->state, true);
    scenario_name_units(&self->tape->run, state);

    show_board(self, state);
    JSON_EACH (entry, json_member(state, "units")) {
        show_unit(self, entry);
        show_statuses(self, state, json_string_or(entry, "id", ""));
    }
    JSON_EACH (entry, json_member(state, "seats")) {
        show_holder(self, "seat", entry);
    }
    JSON_EACH (entry, json_member(state, "sides")) {
        show_holder(self, "side", entry);
    }
    show_holder(self, "battle", state);
    show_statuses(self, state, "");
    cJSON_Delete(state);
}

void show_prompt(session *self) {
    size_t result = session_settled(self);
    tape_visit(self->tape, result > 0 ? result : 1);
    cJSON *prompted = scenario_get_prompted(&self->tape->run);
    if (prompted->child == NULL) {
        styled_line(&self->out, STYLE_PLAIN, "Nobody has a choice.");
    }

    cJSON *unit = NULL;
    cJSON_ArrayForEach (unit, prompted) {
        if (json_member(unit, "pick") != NULL) {
            styled_write(&self->out, STYLE_STRONG, "%s picks", json_string_or(unit, "unit", ""));
            show_members(self, STYLE_PLAIN, json_member(unit, "pick"));
            styled_end_line(&self->out);
        }
        cJSON *skill = NULL;
        cJSON_ArrayForEach (skill, json_member(unit, "skills")) {
            styled_write(
                &self->out, json_member(skill, "disabled") != NULL ? STYLE_FAINT : STYLE_STRONG,
                "%s %s", json_string_or(unit, "unit", ""), json_string_or(skill, "skill", ""));
            cJSON_DeleteItemFromObjectCaseSensitive(skill, "skill");
            cJSON_DeleteItemFromObjectCaseSensitive(skill, "name");
            show_members(self, STYLE_PLAIN, skill);
            styled_end_line(&self->out);
        }
    }
    cJSON_Delete(prompted);
}
