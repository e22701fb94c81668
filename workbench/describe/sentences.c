// Sentences come from patterns. `{column:how}` stands for a cell, and a part in [brackets] is left
// out if any of its cells is empty. `how` is a table, for the names of its rows, or:
//     n  an amount    %  a share     +  an amount with its sign    f  a formula    g  a group
//     h  whose the row's resource is
//     w  words        m  a map of amounts       ?  nothing, if the flag is set     !  if it is not
#include "workbench/describe/sentences.h"

#include "base/text.h"
#include "workbench/describe/tokens.h"

enum {
    PART_SIZE = 40,
};

typedef struct pattern {
    const char *table;
    const char *kind; // NULL for any.
    const char *text;
} pattern;

#define SHAPE                                                                                      \
    "[ in a {shape:w}][ of radius {radius:n} m][ {length:n} m long][ {width:n} m wide]"            \
    "[ spanning {angle:n}°]"
#define EFFECT(kind, text)                                                                         \
    { "effects", kind, "[If {condition:f}: ]" text "[, as {source:g}]." }
#define MODIFIER(kind, text)                                                                       \
    {                                                                                              \
        "modifiers", kind,                                                                         \
            "[{stat:stats}][{param:params}][ of {skill:skills}][ of {with_tags:w} skills] " text   \
            "[ while {condition:f}]."                                                              \
    }

static const pattern patterns[] = {
    {"skills", NULL,
     "{id:skills}[: {slot:w}].[ {kind:w}.][ Costs {cost:m}.][ Gives {gain:m}.]"
     "[ Cooldown in turns: {cooldown:n}.][ Only if {condition:f}.][ Listed if {available:f}.]"
     "[ {aim:w}.][ Aimed at one of {choices:g}.][ Works on {targets:g}.][ Options: {options:w}.][ "
     "Range {range:n} m.][ Priority {priority:n}.]"
     "[ Takes no turn.{free:?}][ Can cut in out of turn.{out_of_turn:?}]"
     "[ The wait after it is {wait:%}.][ Winds up for {windup:n}.][ Releases at {releases:w}.]"
     "[ Channels for {channel:n}, releasing every {interval:n}.][ Recovers for {recovery:n}.]"},
    {"selectors", NULL,
     "[{count:n} of ]{pool:g}[ but oneself{self:!}]" SHAPE "[ where {filter:f}][, {order:w}]"
     "[ {by:f}]"},
    {"statuses", NULL,
     "{id:statuses}.[ Lasts {duration:n} {clock:w}.][ Ticks every {interval:w}.][ {merge:w}.]"
     "[ Up to {max_stacks:n} stacks.][ Reaches {affects:w}.][ The unit {restrictions:w}.]"
     "[ It must attack {forced_target:g}.][ Works while {condition:f}.]"
     "[ Ends unless {lasts_while:f}.][ Ends after {max_uses:n} uses.]"
     "[ Rounds between uses: {cooldown:n}.][ Cannot be dispelled.{dispellable:!}]"},
    {"triggers", NULL,
     "{when:w} {on:w}[ of {stat:stats}][ of {resource:resources}][ of {status:statuses}]"
     "[ {watch:w}][ tagged {with_tags:w}][ not tagged {without_tags:w}][, if {condition:f}]"
     "[, up to {max_uses:n} per {per:w}][, with a cooldown in rounds of {cooldown:n}]:"},
    {"projectiles", NULL,
     "It flies {path:w}[ at speed {speed:n}][ for {range:n} m][, through up to {pierce:n} units]"
     "[, following its target{homing:?}]."},
    {"fields", NULL,
     "{id:fields}: affects {affects:g}" SHAPE " for {duration:n}[, ticking every {interval:n}]."},
    MODIFIER("base", "{value:+} before other bonuses"),
    MODIFIER("percent", "{value:+%}"),
    MODIFIER("flat", "{value:+}"),
    MODIFIER("multiply", "× {value:n}"),
    MODIFIER("set", "becomes {value:n}"),
    EFFECT("hit", "Hit {target:g}[ for {amount:n}] as {pipeline:w}[, with {values:m}]"),
    EFFECT("damage", "Deal [{amount:n} ]damage ({pipeline:w}) to {target:g}[, with {values:m}]"),
    EFFECT("heal", "Heal {target:g}[ for {amount:n}][, with {values:m}]"),
    EFFECT("change", "[Change {resource:resources}{holder:h} by {amount:+}]"
                     "[Set {resource:resources}{holder:h} to {to:n}]"),
    EFFECT("apply",
           "Put [{stacks:n} stacks of ][{status:statuses}][a copy of {copy_of:f}] on {target:g}"
           "[, with a duration of {duration:n}][, with a value of {amount:n}]"),
    EFFECT("remove", "Remove [up to {count:n} of the ]statuses[ called {status:statuses}]"
                     "[ tagged {with_tags:w}] from {target:g}"),
    EFFECT("cast", "Use {skill:skills} on {target:g}[, paying its cost{pay:?}]"),
    EFFECT("choose", "Choose one to use now: {skills:skills}"),
    EFFECT("stop_cast", "Stop what {target:g} is casting[, by force{force:?}]"),
    EFFECT("grant_turn", "Give {target:g} an extra turn"),
    EFFECT("gauge", "Move the next turn of {target:g}[ nearer by {amount:%}][ later by {time:n}]"),
    EFFECT("alter", "Change the event[: its amount to {amount:n}][: absorb {absorb:n}]"
                    "[: its duration to {duration:n}][: critical if {crit:f}][: a miss if {miss:f}]"
                    "[: send it to {redirect:g}][: {values:m}][: tag it {tags:w}]"),
    EFFECT("cancel", "Cancel the event[ ({text:w})]"),
    EFFECT("summon", "Summon [{count:n} × ]{unit:units}[ at level {level:n}]"
                     "[, under the player's command{controlled:?}]"),
    EFFECT("revive", "Revive {target:g}[ with {amount:n} HP]"),
    EFFECT("move", "Move {target:g}[ {distance:n} m] toward {at:g}[, stopping {gap:n} m short]"),
    EFFECT("shift", "Move {target:g} by {amount:+} slots"),
    EFFECT("swap", "Trade places with {target:g}"),
    EFFECT("flee", "Take {target:g} out of the battle"),
    EFFECT("launch", "Launch a projectile at {target:g}"),
    EFFECT("field", "Lay a field at {at:g}"),
    EFFECT("end_battle", "End the battle in {outcome:w}"),
    EFFECT("cue", "Show \"{text:w}\""),
    EFFECT("signal", "Signal[ {tags:w}][ with {amount:n}]"),
    {"effects", "sequence", "[If {condition:f}, ]On {target:g}:"},
    {"effects", "if", "If {condition:f}:"},
    {"effects", "for_each", "For each of {target:g}[, if {condition:f}]:"},
    {"effects", "repeat", "{count:n} times, on {target:g}[, while {condition:f}]:"},
    EFFECT(NULL, "{kind:w} on {target:g}"),
};

// Defaults that are worth saying. The canonical tables leave every default out.
static const struct {
    const char *table;
    const char *column;
    const char *text;
} spoken_defaults[] = {
    {"skills", "slot", "skill"},    {"statuses", "clock", "turn_end"},
    {"triggers", "when", "after"},  {"triggers", "per", "life"},
    {"projectiles", "path", "arc"}, {"fields", "affects", "enemies"},
    {"fields", "shape", "circle"},  {"modifiers", "kind", "flat"},
    {"effects", "at", "point"},
};

static const char *const wordings[][3] = {
    {"slot", "basic", "basic attack"},
    {"slot", "other", "command"},
    {"kind", "sequence", "Runs all of its steps"},
    {"kind", "combo", "Runs the next step at each use"},
    {"kind", "branch", "Runs the first step that it can"},
    {"aim", "position", "Aimed at a place"},
    {"aim", "direction", "Aimed in a direction"},
    {"aim", "option", "Aimed by choosing an option"},
    {"order", "last", "from the back"},
    {"order", "nearest", "nearest first"},
    {"order", "farthest", "farthest first"},
    {"order", "lowest", "by lowest"},
    {"order", "highest", "by highest"},
    {"order", "random", "at random"},
    {"clock", "turn_start", "of its holder's turns, counted as they start"},
    {"clock", "turn_end", "of its holder's turns"},
    {"clock", "source_turn_start", "of its source's turns, counted as they start"},
    {"clock", "source_turn_end", "of its source's turns"},
    {"clock", "round_start", "rounds, counted as they start"},
    {"clock", "round_end", "rounds"},
    {"clock", "time", "units of time"},
    {"merge", "stack", "Stacks"},
    {"merge", "extend", "Another extends it"},
    {"merge", "replace", "Another replaces it"},
    {"merge", "ignore", "Another does nothing"},
    {"merge", "independent", "Each runs on its own"},
    {"restrictions", "no_move", "cannot move"},
    {"restrictions", "no_basic", "cannot make basic attacks"},
    {"restrictions", "no_skill", "cannot use skills"},
    {"restrictions", "no_ultimate", "cannot use ultimates"},
    {"restrictions", "no_item", "cannot use items"},
    {"restrictions", "no_action", "cannot act"},
    {"restrictions", "no_targeting", "cannot choose its target"},
    {"restrictions", "no_command", "is run by the AI"},
    {"restrictions", "control_immune", "is immune to control"},
    {"restrictions", "damage_immune", "takes no damage"},
    {"restrictions", "untargetable", "cannot be targeted"},
    {"restrictions", "hidden_from_enemies", "is hidden from enemies"},
    {"restrictions", "hidden_from_allies", "is hidden from allies"},
    {"restrictions", "frozen", "is frozen"},
    {"when", "before", "Before"},
    {"when", "after", "After"},
    {"on", "hit", "a hit"},
    {"on", "heal", "healing"},
    {"on", "crit", "a critical hit"},
    {"on", "dodge", "a dodged hit"},
    {"on", "action", "an action"},
    {"on", "change", "a change"},
    {"on", "stat_change", "a change"},
    {"on", "status_add", "the arrival of a status"},
    {"on", "status_remove", "the end of a status"},
    {"watch", "to_self", "to the holder"},
    {"watch", "to_ally", "to an ally"},
    {"watch", "to_enemy", "to an enemy"},
    {"watch", "by_self", "by the holder"},
    {"watch", "by_ally", "by an ally"},
    {"watch", "by_enemy", "by an enemy"},
    {"watch", "any", "of anyone"},
    {"path", "arc", "in an arc"},
    {"path", "instant", "instantly"},
};

// A skill's `targets` are its `choices` if it is aimed at a unit, and otherwise those that it
// finds.
static const char *aim_text(scene where, const book_row *row, const char *column) {
    const char *aim = book_text(row, "aim");
    const char *targets = book_text(row, "targets");
    if (text_equal(column, "aim")) {
        return aim != NULL && !text_equal(aim, "none") ? aim : NULL;
    }
    if (text_equal(column, "choices")) {
        const char *choices = targets != NULL ? targets : "enemies";
        return aim == NULL && !where.is_step ? choices : NULL;
    }
    return aim != NULL ? targets : NULL;
}

static const char *cell_text(scene where, const book_row *row, const char *column) {
    if (text_equal(column, "aim") || text_equal(column, "choices") ||
        text_equal(column, "targets")) {
        return aim_text(where, row, column);
    }

    if (where.is_step && text_equal(row->table, "skills") && text_equal(column, "slot")) {
        return NULL;
    }

    const char *text = book_text(row, column);
    for (size_t i = 0; text == NULL && i < COUNT_OF(spoken_defaults); i++) {
        if (text_equal(spoken_defaults[i].table, row->table) &&
            text_equal(spoken_defaults[i].column, column)) {
            text = spoken_defaults[i].text;
        }
    }
    if (text != NULL) {
        return text;
    }

    if (text_equal(column, "target")) {
        return where.in_status ? "owner" : "target";
    }
    return NULL;
}

static void append_words(buffer *out, const char *column, const char *text) {
    for (size_t i = 0; i < COUNT_OF(wordings); i++) {
        if (text_equal(wordings[i][0], column) && text_equal(wordings[i][1], text)) {
            buffer_append_text(out, wordings[i][2]);
            return;
        }
    }
    for (; *text != '\0'; text++) {
        buffer_append_byte(out, (char)(*text == '_' ? ' ' : *text));
    }
}

static void append_group(buffer *out, scene where, const char *text) {
    buffer id = {0};
    size_t quoted = *text == '\'' ? 1 : 0;
    buffer_append(&id, text + quoted, strcspn(text + quoted, "'"));
    const book_row *selector = book_find(where.hero->tables, "selectors", buffer_text(&id));

    if (selector != NULL && id.length + 2 * quoted == strlen(text)) {
        sentence_append(out, where, selector);
    } else {
        phrase_formula(out, where, text);
    }
    buffer_free(&id);
}

static const char *resource_name(scene where, const char *id) {
    return text_equal(id, "hp") ? "HP" : book_name(where.hero->tables, "resources", id);
}

// A status's or skill's resource is that of the running one, unless the effect names a target.
static void append_holder(buffer *out, scene where, const book_row *row) {
    const char *id = book_text(row, "resource");
    const char *scope = book_text(book_find(where.hero->tables, "resources", id), "scope");
    if (token_is_among(id, (const char *[]){"stacks", "duration", "value", NULL})) {
        scope = "status";
    } else if (token_is_among(id, (const char *[]){"cooldown", "combo", NULL})) {
        scope = "skill";
    }

    if (scope != NULL &&
        token_is_among(scope, (const char *[]){"local", "event", "battle", NULL})) {
        return;
    }
    buffer_append_text(out, " of ");
    if (scope != NULL && book_text(row, "target") == NULL &&
        token_is_among(scope, (const char *[]){"status", "skill", NULL})) {
        buffer_format(out, "the %s", scope);
    } else {
        append_group(out, where, cell_text(where, row, "target"));
    }
}

// What a modifier adds to a rate, or sets it to, is a share too.
static bool is_rate(scene where, const book_row *row, const char *column) {
    const book *tables = where.hero->tables;
    const char *stat = book_text(row, "stat");
    const char *param = book_text(row, "param");
    return text_equal(column, "value") &&
           ((stat != NULL && book_is_percent(book_find(tables, "stats", stat))) ||
            (param != NULL && book_is_percent(book_find(tables, "params", param))));
}

static void append_value(buffer *out, scene where, const char *column, const char *how,
                         const char *text) {
    int64_t value = 0;
    if (how[0] == '+' && *text != '-' && !(phrase_value(where, text, &value) && value < 0)) {
        buffer_append_byte(out, '+');
    }

    if (text_equal(how, "w")) {
        append_words(out, column, text);
    } else if (text_equal(how, "f")) {
        phrase_formula(out, where, text);
    } else if (text_equal(how, "g")) {
        append_group(out, where, text);
    } else if (text_equal(how, "resources")) {
        buffer_append_text(out, resource_name(where, text));
    } else if (strlen(how) > 2) {
        buffer_append_text(out, book_name(where.hero->tables, how, text));
    } else {
        phrase_amount(out, where, text, strchr(how, '%') != NULL);
    }
}

// A skill that gives no cost or gain has its slot's.
static const cJSON *cell_entries(scene where, const book_row *row, const char *column) {
    const cJSON *cell = json_member(row->cells, column);
    if (cell == NULL && text_equal(row->table, "skills") && !where.is_step) {
        const book_row *slot =
            book_find(where.hero->tables, "skill_slots", cell_text(where, row, "slot"));
        cell = slot != NULL && !text_equal(column, "id") ? json_member(slot->cells, column) : NULL;
    }
    return cell != NULL ? cell->child : NULL;
}

// Returns whether the cell holds anything.
static bool append_cell(buffer *out, scene where, const book_row *row, const char *column,
                        const char *how) {
    const char *text = cell_text(where, row, column);
    if (how[0] == '?' || how[0] == '!') {
        return text != NULL && text_equal(text, how[0] == '?' ? "true" : "false");
    }
    if (how[0] == 'h') {
        append_holder(out, where, row);
        return true;
    }
    if (text != NULL) {
        const char *as_share = how[0] == '+' ? "+%" : "%";
        append_value(out, where, column, is_rate(where, row, column) ? as_share : how, text);
        return true;
    }

    const cJSON *first = cell_entries(where, row, column);
    if (first != NULL && first->next == NULL && first->string != NULL &&
        text_equal(first->valuestring, "0")) {
        return false;
    }
    for (const cJSON *entry = first; entry != NULL; entry = entry->next) {
        if (entry != first) {
            buffer_append_text(out, entry->next != NULL ? ", " : " and ");
        }
        append_value(out, where, column, how, entry->valuestring);
        if (entry->string != NULL) {
            buffer_format(out, " %s", resource_name(where, entry->string));
        }
    }
    return first != NULL;
}

static void fill(buffer *out, scene where, const book_row *row, const char *text) {
    size_t part_start = out->length;
    bool part_filled = true;
    for (; *text != '\0'; text++) {
        if (*text == '[') {
            part_start = out->length;
            part_filled = true;
        } else if (*text == ']') {
            out->length = part_filled ? out->length : part_start;
        } else if (*text == '{') {
            char column[PART_SIZE];
            size_t length = strcspn(text, "}");
            text_copy(column, length, text + 1);
            char *how = column + strcspn(column, ":");
            *how++ = '\0';

            part_filled = append_cell(out, where, row, column, how) && part_filled;
            text += length;
        } else {
            buffer_append_byte(out, *text);
        }
    }
}

// A hit is told by what its pipeline does.
static const char *kind_of(scene where, const book_row *row) {
    const char *kind = cell_text(where, row, "kind");
    const char *pipeline = book_text(row, "pipeline");
    if (pipeline == NULL) {
        return kind != NULL ? kind : "";
    }

    const char *does = book_text(book_find(where.hero->tables, "pipelines", pipeline), "kind");
    if (does == NULL) {
        return "damage";
    }
    return text_equal(does, "none") ? "hit" : does;
}

void sentence_append(buffer *out, scene where, const book_row *row) {
    const char *kind = kind_of(where, row);
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        const pattern *candidate = &patterns[i];
        if (text_equal(candidate->table, row->table) &&
            (candidate->kind == NULL || text_equal(candidate->kind, kind))) {
            fill(out, where, row, candidate->text);
            return;
        }
    }
}

scene sentence_scene(scene outer, const book_row *parent, const book_row *row) {
    scene inner = outer;
    if (text_equal(row->table, "skills")) {
        inner.skill = row;
        inner.is_step = text_equal(parent->table, "skills");
        inner.skill_level = inner.is_step ? outer.skill_level : phrase_skill_level(outer.hero, row);
        inner.in_status = false;
        inner.hero_is_owner =
            book_text(parent, "source") != NULL ? outer.hero_is_source : outer.hero_is_owner;
        inner.hero_is_source = inner.hero_is_owner;
    } else if (text_equal(row->table, "statuses")) {
        inner.in_status = true;
        inner.hero_is_owner = text_equal(parent->table, "units");
    }

    const char *source = book_text(row, "source");
    if (source != NULL && !text_equal(source, "source")) {
        inner.hero_is_source = text_equal(source, "owner") && inner.hero_is_owner;
    }
    return inner;
}
