// The half of the combat log that shows a state.

#include <inttypes.h>

#include "base/text.h"
#include "workbench/narration/combat_log.h"

enum {
    SIDES = 2,
    BAR_WIDTH = 12,
    NAME_COLUMN = 5,
    HP_WIDTH = 11,
    TURNS_SHOWN_MAX = 6,
};

const cJSON *combat_log_unit(const combat_log *log, int64_t id) {
    return json_find_id(json_member(log->state, "units"), id);
}

static bool is_friend(const combat_log *log, const cJSON *unit) {
    return json_integer_or(unit, "side", 0) == json_integer_or(log->state, "side", 0);
}

static const char *owner_name(const combat_log *log, const cJSON *unit) {
    const cJSON *players = json_member(log->state, "players");
    const cJSON *owner = json_find(players, "id", json_string_or(unit, "owner", ""));
    return cJSON_GetArraySize(players) > 1 ? json_string_or(owner, "name", "") : "";
}

static bool has_namesake(const combat_log *log, const cJSON *unit) {
    JSON_EACH (other, json_member(log->state, "units")) {
        if (other != unit &&
            text_equal(json_string_or(other, "name", ""), json_string_or(unit, "name", "")) &&
            text_equal(owner_name(log, other), owner_name(log, unit))) {
            return true;
        }
    }
    return false;
}

static void write_label(const combat_log *log, const cJSON *unit, bool numbered, styled_text *out) {
    styled_style style = is_friend(log, unit) ? STYLE_FRIEND : STYLE_FOE;
    const char *owner = owner_name(log, unit);

    styled_write(out, style, "%s%s%s", owner, owner[0] != '\0' ? "'s " : "",
                 json_string_or(unit, "name", json_string_or(unit, "unit", "Unit")));
    if (numbered && has_namesake(log, unit)) {
        styled_write(out, style, " #%" PRId64, json_integer_or(unit, "id", 0));
    }
}

void combat_log_write_name(const combat_log *log, int64_t unit, styled_text *out) {
    const cJSON *found = combat_log_unit(log, unit);
    if (found != NULL) {
        write_label(log, found, true, out);
    } else {
        styled_write(out, STYLE_FAINT, "someone unseen");
    }
}

const char *combat_log_tag_name(const combat_log *log, const char *tag) {
    return json_string_or(json_find(json_member(log->catalog, "elements"), "id", tag), "name", tag);
}

bool combat_log_write_cooldowns(const cJSON *unit, styled_text *out) {
    size_t count = 0;
    JSON_EACH (entry, json_member(unit, "cooldowns")) {
        const char *skill = json_string_or(entry, "skill", "");
        const cJSON *known = json_find(json_member(unit, "skills"), "skill", skill);
        styled_write(out, STYLE_FAINT, "%s%s ready in %.10g", count++ > 0 ? ", " : "",
                     json_string_or(known, "name", skill), json_number_or(entry, "cooldown", 0));
    }
    return count > 0;
}

// Of a unit's tags, only its elements bear on how to fight it in every game.
static void write_elements(const combat_log *log, const cJSON *unit, styled_text *out) {
    const cJSON *row =
        json_find(json_member(log->catalog, "units"), "id", json_string_or(unit, "unit", ""));
    JSON_EACH (tag, json_member(row, "tags")) {
        if (cJSON_IsString(tag) &&
            json_find(json_member(log->catalog, "elements"), "id", tag->valuestring) != NULL) {
            styled_write(out, STYLE_FAINT, "%s", combat_log_tag_name(log, tag->valuestring));
            styled_tab(out, out->column + 2);
        }
    }
}

static void write_resources(const combat_log *log, const cJSON *holder, styled_text *out) {
    const cJSON *resources = json_member(log->catalog, "resources");
    const cJSON *values = json_member(holder, "values");

    JSON_EACH (value, values) {
        const cJSON *row = value->string != NULL ? json_find(resources, "id", value->string) : NULL;
        if (row != NULL) {
            styled_write(out, STYLE_FAINT, "%s %.10g", json_string_or(row, "name", value->string),
                         value->valuedouble);
            styled_tab(out, out->column + 2);
        }
    }
}

static void write_status(const cJSON *status, styled_text *out) {
    styled_write(out, STYLE_NOTICE, "%s",
                 json_string_or(status, "name", json_string_or(status, "status", "")));
    if (json_number_or(status, "stacks", 0) > 1) {
        styled_write(out, STYLE_NOTICE, "×%.10g", json_number_or(status, "stacks", 0));
    }
    if (json_number_or(status, "value", 0) > 0) {
        styled_write(out, STYLE_NOTICE, " %.10g", json_number_or(status, "value", 0));
    }
    if (json_number_or(status, "duration", 0) > 0) {
        styled_write(out, STYLE_FAINT, "(%.10g)", json_number_or(status, "duration", 0));
    }
    styled_tab(out, out->column + 2);
}

// With unit 0, those that no unit or square holds.
static void write_statuses(const combat_log *log, int64_t unit, styled_text *out) {
    JSON_EACH (status, json_member(log->state, "statuses")) {
        if (json_integer_or(status, "target", 0) == unit && json_member(status, "x") == NULL &&
            !json_boolean_or(status, "passive", false)) {
            write_status(status, out);
        }
    }
}

static void write_intent(const combat_log *log, const cJSON *unit, styled_text *out) {
    const cJSON *intent = json_member(unit, "intent");
    const char *skill = json_string_or(intent, "skill", NULL);
    if (skill == NULL) {
        return;
    }

    const cJSON *known = json_find(json_member(unit, "skills"), "skill", skill);
    const cJSON *position = json_member(intent, "position");
    styled_write(out, STYLE_NOTICE, "will use %s", json_string_or(known, "name", skill));
    if (json_member(intent, "target") != NULL) {
        styled_write(out, STYLE_NOTICE, " on ");
        combat_log_write_name(log, json_integer_or(intent, "target", 0), out);
    } else if (position != NULL) {
        styled_write(out, STYLE_NOTICE, " at %.3g,%.3g", json_number_or(position, "x", 0),
                     json_number_or(position, "y", 0));
    }
    styled_tab(out, out->column + 2);
}

static void write_unit(const combat_log *log, const cJSON *unit, size_t bar_column,
                       styled_text *out) {
    double hp = json_number_or(unit, "hp", 0);
    double max_hp = json_number_or(unit, "max_hp", 0);
    int64_t id = json_integer_or(unit, "id", 0);

    styled_write(out, STYLE_FAINT, "%3" PRId64, id);
    styled_tab(out, NAME_COLUMN);
    write_label(log, unit, false, out);
    styled_tab(out, bar_column);
    styled_bar(out, hp, max_hp, BAR_WIDTH);
    if (!json_boolean_or(unit, "alive", true)) {
        styled_line(out, STYLE_FAINT, " fallen");
        return;
    }

    styled_write(out, STYLE_PLAIN, " %.10g/%.10g", hp, max_hp);
    styled_tab(out, bar_column + BAR_WIDTH + HP_WIDTH);
    if (json_integer_or(unit, "slot", 1) == 0) {
        styled_write(out, STYLE_FAINT, "on the bench  ");
    } else if (log->positions) {
        styled_write(out, STYLE_FAINT, "at %.3g,%.3g  ", json_number_or(unit, "x", 0),
                     json_number_or(unit, "y", 0));
    }
    write_resources(log, unit, out);
    write_statuses(log, id, out);
    write_elements(log, unit, out);
    if (combat_log_write_cooldowns(unit, out)) {
        styled_tab(out, out->column + 2);
    }
    write_intent(log, unit, out);
    styled_write(out, STYLE_NOTICE, "%s", json_string_or(unit, "casting", NULL) ? "casting" : "");
    styled_end_line(out);
}

// What belongs to the battle, the viewer's side and the ground.
static void write_surroundings(const combat_log *log, styled_text *out) {
    size_t start = out->bytes.length;
    int side = (int)(json_integer_or(log->state, "side", 0) % SIDES);

    styled_tab(out, NAME_COLUMN);
    write_resources(log, log->state, out);
    write_resources(log, cJSON_GetArrayItem(json_member(log->state, "sides"), side), out);
    write_statuses(log, 0, out);

    JSON_EACH (field, json_member(log->state, "fields")) {
        styled_write(out, STYLE_NOTICE, "%s at %.3g,%.3g", json_string_or(field, "name", "A field"),
                     json_number_or(field, "x", 0), json_number_or(field, "y", 0));
        styled_tab(out, out->column + 2);
    }

    if (out->column > NAME_COLUMN) {
        styled_end_line(out);
    } else {
        out->bytes.length = start;
        out->column = 0;
    }
}

static void write_order(const combat_log *log, styled_text *out) {
    size_t shown = 0;

    JSON_EACH (entry, json_member(log->state, "order")) {
        int64_t unit = 0;
        if (shown < TURNS_SHOWN_MAX && json_as_integer(entry, &unit)) {
            styled_write(out, STYLE_FAINT, shown++ == 0 ? "Turns: " : " › ");
            combat_log_write_name(log, unit, out);
        }
    }
    if (shown > 0) {
        styled_end_line(out);
    }
}

static size_t widest_label(const combat_log *log) {
    styled_text label = {0};
    size_t widest = 0;

    JSON_EACH (unit, json_member(log->state, "units")) {
        write_label(log, unit, false, &label);
        widest = label.column > widest ? label.column : widest;
        label.column = 0;
    }
    buffer_free(&label.bytes);
    return widest;
}

void combat_log_write_units(const combat_log *log, styled_text *out) {
    size_t bar_column = NAME_COLUMN + widest_label(log) + 2;

    combat_log_write_board(log, NULL, out);

    // Friends come last, next to whatever the reader is asked.
    for (int friends = 0; friends < SIDES; friends++) {
        JSON_EACH (unit, json_member(log->state, "units")) {
            if (is_friend(log, unit) == (friends == 1)) {
                write_unit(log, unit, bar_column, out);
            }
        }
    }

    write_surroundings(log, out);
    if (!json_boolean_or(log->state, "ended", false)) {
        write_order(log, out);
    }
}
