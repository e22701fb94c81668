#include "workbench/narration/combat_log.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "protocol/json/battle_json.h"

enum {
    WORD_SIZE = 32,
    INDENT = 2,
};

typedef enum phrase_place {
    PHRASE_HEADING,
    PHRASE_LEAD,   // Begins a line that the first outcome for its one target may finish.
    PHRASE_DETAIL, // A line that is indented if it belongs to the action above it.
    PHRASE_ASIDE,  // The same, in a verbose log only.
} phrase_place;

// The first phrase whose kind and condition fit tells the event. A condition is a member that must
// be there and not be false or 0, or `member=text`. In the words, {member} is that member of the
// event, and [...] is left out unless its first {member} is there.
typedef struct phrase {
    battle_kind kind;
    const char *condition;
    phrase_place place;
    styled_style style;
    const char *words;
    const char *sequel; // The words to use when it finishes its action's line.
} phrase;

#define HIT_DETAILS "[{crit}, a critical hit][, {matchup}][, {absorbed} absorbed] {health}"

static const phrase phrases[] = {
    {BATTLE_EVENT_WAVE, NULL, PHRASE_HEADING, STYLE_NOTICE, "Wave {wave} arrives!", NULL},
    {BATTLE_EVENT_TURN, "extra", PHRASE_DETAIL, STYLE_NOTICE, "{unit} takes an extra turn", NULL},
    {BATTLE_EVENT_ACTION, "by=trigger", PHRASE_LEAD, STYLE_PLAIN,
     "{unit} follows with {skill}[ on {targets}]", NULL},
    {BATTLE_EVENT_ACTION, "by=timeout", PHRASE_LEAD, STYLE_PLAIN,
     "{unit}, out of time, uses {skill}[ on {targets}]", NULL},
    {BATTLE_EVENT_ACTION, NULL, PHRASE_LEAD, STYLE_PLAIN,
     "{unit} uses {skill}[ ({option})][ at {position}][ on {targets}]", NULL},
    {BATTLE_EVENT_SKIP, "reason=casting", PHRASE_LEAD, STYLE_FAINT, "{unit} is busy casting", NULL},
    {BATTLE_EVENT_SKIP, "reason=restricted", PHRASE_LEAD, STYLE_FAINT,
     "{unit} cannot act[ ({hindrance})]", NULL},
    {BATTLE_EVENT_SKIP, "skill", PHRASE_LEAD, STYLE_FAINT, "{unit} cannot use {skill} ({reason})",
     NULL},
    {BATTLE_EVENT_SKIP, NULL, PHRASE_LEAD, STYLE_FAINT, "{unit} does nothing[ ({reason})]", NULL},
    {BATTLE_EVENT_CAST, "phase=windup", PHRASE_DETAIL, STYLE_NOTICE, "{unit} winds up {skill}",
     NULL},
    {BATTLE_EVENT_CAST, "phase=channel", PHRASE_DETAIL, STYLE_NOTICE, "{unit} channels {skill}",
     NULL},
    {BATTLE_EVENT_CAST, "phase=release", PHRASE_LEAD, STYLE_PLAIN, "{unit} releases {skill}", NULL},
    {BATTLE_EVENT_CAST, "phase=interrupted", PHRASE_DETAIL, STYLE_NOTICE, "{unit} is interrupted",
     NULL},
    {BATTLE_EVENT_CAST, NULL, PHRASE_ASIDE, STYLE_FAINT, "{unit}: {phase} of {skill}", NULL},
    {BATTLE_EVENT_DAMAGE, "immune", PHRASE_DETAIL, STYLE_FAINT, "{target} is immune[ to {cause}]",
     "immune"},
    {BATTLE_EVENT_DAMAGE, NULL, PHRASE_DETAIL, STYLE_BAD,
     "{target} takes {amount}[ {elements}] damage[ from {cause}]" HIT_DETAILS,
     "{amount}[ {elements}] damage" HIT_DETAILS},
    {BATTLE_EVENT_HEAL, NULL, PHRASE_DETAIL, STYLE_GOOD,
     "{target} regains {amount} HP[ from {cause}] {health}", "{amount} HP regained {health}"},
    {BATTLE_EVENT_DODGE, NULL, PHRASE_DETAIL, STYLE_FAINT, "{target} dodges[ {cause}]", "dodged"},
    {BATTLE_EVENT_DEATH, NULL, PHRASE_DETAIL, STYLE_STRONG, "{target} falls", NULL},
    {BATTLE_EVENT_REVIVE, NULL, PHRASE_DETAIL, STYLE_GOOD, "{target} rises again {health}", NULL},
    {BATTLE_EVENT_RESOURCE, "resource=hp", PHRASE_DETAIL, STYLE_PLAIN,
     "{target}: HP {change}[ from {cause}] {health}", NULL},
    {BATTLE_EVENT_RESOURCE, NULL, PHRASE_ASIDE, STYLE_FAINT,
     "[{target}: ]{resource} {change}, now {value}", NULL},
    {BATTLE_EVENT_ITEM, "item", PHRASE_DETAIL, STYLE_FAINT, "{unit} spends one {item}", NULL},
    {BATTLE_EVENT_STATS, NULL, PHRASE_ASIDE, STYLE_FAINT, "{target} now has {set}", NULL},
    {BATTLE_EVENT_STATUS_ADD, "passive", PHRASE_ASIDE, STYLE_FAINT, "[{target} has ]{status}",
     NULL},
    {BATTLE_EVENT_STATUS_ADD, "target", PHRASE_DETAIL, STYLE_NOTICE,
     "{target} gets {status}[ from {cause}]", NULL},
    {BATTLE_EVENT_STATUS_ADD, NULL, PHRASE_DETAIL, STYLE_NOTICE, "{status} takes hold", NULL},
    {BATTLE_EVENT_STATUS_CHANGE, NULL, PHRASE_ASIDE, STYLE_FAINT, "{status}[ on {target}]: {set}",
     NULL},
    {BATTLE_EVENT_STATUS_REMOVE, "reason=expired", PHRASE_DETAIL, STYLE_FAINT,
     "{status}[ on {target}] wears off", NULL},
    {BATTLE_EVENT_STATUS_REMOVE, "reason=dispelled", PHRASE_DETAIL, STYLE_NOTICE,
     "{status}[ on {target}] is dispelled", NULL},
    {BATTLE_EVENT_STATUS_REMOVE, "reason=broken", PHRASE_DETAIL, STYLE_NOTICE,
     "{status}[ on {target}] breaks", NULL},
    {BATTLE_EVENT_STATUS_REMOVE, "reason=removed", PHRASE_DETAIL, STYLE_FAINT,
     "{status}[ on {target}] ends", NULL},
    {BATTLE_EVENT_STATUS_REMOVE, NULL, PHRASE_ASIDE, STYLE_FAINT,
     "{status}[ on {target}] ends ({reason})", NULL},
    {BATTLE_EVENT_CANCEL, "event=status_add", PHRASE_DETAIL, STYLE_NOTICE,
     "{target} resists[ {status}][ ({reason})]", NULL},
    {BATTLE_EVENT_CANCEL, NULL, PHRASE_DETAIL, STYLE_NOTICE,
     "The {event}[ on {target}] is prevented[ ({reason})]", NULL},
    {BATTLE_EVENT_SKILLS, "reason=granted", PHRASE_DETAIL, STYLE_NOTICE,
     "{target} gains a skill[: {skill}][ ({pile} pile)]", NULL},
    {BATTLE_EVENT_SKILLS, "reason=revoked", PHRASE_DETAIL, STYLE_NOTICE,
     "{target} loses a skill[: {skill}]", NULL},
    {BATTLE_EVENT_SKILLS, "reason=drawn", PHRASE_DETAIL, STYLE_FAINT, "{target} draws {count}",
     NULL},
    {BATTLE_EVENT_SKILLS, "reason=cooldown", PHRASE_ASIDE, STYLE_FAINT, "{target}: {cooldowns}",
     NULL},
    {BATTLE_EVENT_SKILLS, "reason=shuffled", PHRASE_DETAIL, STYLE_FAINT, "{target} shuffles", NULL},
    {BATTLE_EVENT_SKILLS, NULL, PHRASE_ASIDE, STYLE_FAINT,
     "{target} moves a card[ to the {pile} pile][: {skill}]", NULL},
    {BATTLE_EVENT_CAPTURE, NULL, PHRASE_DETAIL, STYLE_NOTICE, "{target} is captured", NULL},
    {BATTLE_EVENT_TRANSFORM, NULL, PHRASE_DETAIL, STYLE_NOTICE, "{target} takes a new form", NULL},
    {BATTLE_EVENT_GAUGE, NULL, PHRASE_DETAIL, STYLE_FAINT, "The turn of {target} comes {shift}",
     NULL},
    {BATTLE_EVENT_MOVE, NULL, PHRASE_DETAIL, STYLE_FAINT, "{target} moves to {ground}", NULL},
    {BATTLE_EVENT_PLACE, NULL, PHRASE_DETAIL, STYLE_FAINT, "{target} changes place", NULL},
    {BATTLE_EVENT_ENTER, NULL, PHRASE_DETAIL, STYLE_NOTICE, "{target} joins the battle", NULL},
    {BATTLE_EVENT_LEAVE, "living", PHRASE_DETAIL, STYLE_FAINT, "{target} leaves the battle", NULL},
    {BATTLE_EVENT_FLEE, NULL, PHRASE_DETAIL, STYLE_NOTICE, "{seat} flees", NULL},
    {BATTLE_EVENT_REVEAL, NULL, PHRASE_DETAIL, STYLE_NOTICE, "{target} comes into view", NULL},
    {BATTLE_EVENT_HIDE, NULL, PHRASE_DETAIL, STYLE_NOTICE, "{target} vanishes", NULL},
    {BATTLE_EVENT_LAUNCH, NULL, PHRASE_ASIDE, STYLE_FAINT, "{projectile} is launched", NULL},
    {BATTLE_EVENT_IMPACT, NULL, PHRASE_DETAIL, STYLE_FAINT, "{projectile} lands[ on {target}]",
     NULL},
    {BATTLE_EVENT_FIELD_START, NULL, PHRASE_DETAIL, STYLE_NOTICE, "{field} spreads over the ground",
     NULL},
    {BATTLE_EVENT_FIELD_END, NULL, PHRASE_DETAIL, STYLE_FAINT, "{field} fades", NULL},
    {BATTLE_EVENT_CUE, NULL, PHRASE_ASIDE, STYLE_FAINT, "Cue {cue}[ on {target}]", NULL},
    {BATTLE_EVENT_TIME, NULL, PHRASE_ASIDE, STYLE_FAINT, "Now {set}", NULL},
    {BATTLE_EVENT_LIMIT, NULL, PHRASE_DETAIL, STYLE_NOTICE, "A limit cuts this short ({reason})",
     NULL},
    {BATTLE_EVENT_END, "reason=surrender", PHRASE_HEADING, STYLE_STRONG,
     "The battle ends in surrender: {winner}.", NULL},
    {BATTLE_EVENT_END, "reason=round_cap", PHRASE_HEADING, STYLE_STRONG,
     "The last round is over: {winner}.", NULL},
    {BATTLE_EVENT_END, NULL, PHRASE_HEADING, STYLE_STRONG, "The battle is over: {winner}.", NULL},
};

// One event being told.
typedef struct telling {
    const combat_log *log;
    battle_kind kind;
    const cJSON *event;
    const cJSON *entry; // What it changes in the state, or NULL.
    styled_style style;
    styled_text *out;
} telling;

static const cJSON *target_of(const telling *tale) {
    return combat_log_unit(tale->log, json_integer_or(tale->event, "target", 0));
}

static bool is_in_open_action(const telling *tale) {
    return json_integer_or(tale->event, "action", -1) == tale->log->open_action;
}

// The object that names what caused the event. A hit with no `cause`, as in an old replay, may
// name its own.
static const cJSON *cause_of(const telling *tale) {
    const cJSON *cause = json_member(tale->event, "cause");
    bool is_hit = tale->kind == BATTLE_EVENT_DAMAGE || tale->kind == BATTLE_EVENT_HEAL;
    return cause == NULL && is_hit ? tale->event : cause;
}

// The member of the cause that names it best, or NULL if the line above has said it all.
static const char *cause_word(const telling *tale) {
    static const char *const words[] = {"status", "field", "skill", "projectile", "source"};
    const cJSON *cause = cause_of(tale);
    bool is_indirect = json_member(cause, "status") != NULL ||
                       json_member(cause, "field") != NULL ||
                       json_member(cause, "projectile") != NULL;

    for (size_t i = 0; i < COUNT_OF(words) && (is_indirect || !is_in_open_action(tale)); i++) {
        if (json_member(cause, words[i]) != NULL) {
            return words[i];
        }
    }
    return NULL;
}

// What a hit's last tag says of its elements, or NULL.
static const char *matchup_of(const telling *tale) {
    const cJSON *tags = json_member(tale->event, "tags");
    const char *last = cJSON_GetStringValue(cJSON_GetArrayItem(tags, cJSON_GetArraySize(tags) - 1));
    if (last != NULL && text_equal(last, "weak")) {
        return "a weak spot";
    }
    return last != NULL && text_equal(last, "resisted") ? last : NULL;
}

static int count_elements(const telling *tale) {
    return cJSON_GetArraySize(json_member(tale->event, "tags")) - (matchup_of(tale) != NULL);
}

static bool is_present(const telling *tale, const char *word) {
    if (text_equal(word, "elements")) {
        return count_elements(tale) > 0;
    }
    if (text_equal(word, "matchup")) {
        return matchup_of(tale) != NULL;
    }
    if (text_equal(word, "cause")) {
        return cause_word(tale) != NULL;
    }
    if (text_equal(word, "hindrance")) {
        return is_present(tale, "status") || is_present(tale, "restriction");
    }
    if (text_equal(word, "passive")) {
        return json_boolean_or(tale->entry, "passive", false);
    }
    if (text_equal(word, "living")) {
        return json_boolean_or(tale->entry, "alive", false);
    }

    const cJSON *member = json_member(tale->event, word);
    if (cJSON_IsArray(member)) {
        // Nobody says that they use Guard on themselves.
        int64_t first = 0;
        return json_as_integer(member->child, &first) &&
               (member->child->next != NULL || first != json_integer_or(tale->event, "unit", 0));
    }
    return member != NULL && !cJSON_IsFalse(member) &&
           !(cJSON_IsNumber(member) && member->valuedouble == 0);
}

static bool fits(const telling *tale, const phrase *candidate) {
    if (candidate->kind != tale->kind) {
        return false;
    }
    if (candidate->condition == NULL) {
        return true;
    }

    const char *equals = strchr(candidate->condition, '=');
    if (equals == NULL) {
        return is_present(tale, candidate->condition);
    }
    char key[WORD_SIZE];
    text_copy(key, (size_t)(equals - candidate->condition) + 1, candidate->condition);
    return text_equal(json_string_or(tale->event, key, ""), equals + 1);
}

static void write_id_as_words(const telling *tale, const char *id, bool capital) {
    char *words = memory_string(id);
    for (char *gap = words; (gap = strchr(gap, '_')) != NULL;) {
        *gap = ' ';
    }
    if (capital) {
        words[0] = (char)toupper((unsigned char)words[0]);
    }
    styled_write(tale->out, tale->style, "%s", words);
    free(words);
}

// The name of the row that the event's member `word` gives, from wherever it can be had.
static const char *find_row_name(const telling *tale, const char *word, const char *table) {
    const combat_log *log = tale->log;
    const char *id = json_string_or(tale->event, word, "");
    int64_t actor = json_integer_or(tale->event, "unit", json_integer_or(tale->event, "source", 0));

    const cJSON *rows[] = {
        json_find(json_member(combat_log_unit(log, actor), table), word, id),
        json_find(json_member(log->state, table), word, id),
        json_find(json_member(log->catalog, table), "id", id),
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *name = json_string_or(rows[i], "name", id);
        if (!text_equal(name, id)) {
            return name;
        }
    }
    return NULL;
}

static bool write_row_name(const telling *tale, const char *word) {
    static const char *const tables[][2] = {
        {"skill", "skills"},
        {"status", "statuses"},
        {"item", "items"},
        {"field", "fields"},
        {"projectile", "projectiles"},
        {"resource", "resources"},
        {0},
    };
    const char *table = text_look_up(tables, word, NULL);
    if (table == NULL) {
        return false;
    }

    const char *name = find_row_name(tale, word, table);
    if (name != NULL) {
        styled_write(tale->out, tale->style, "%s", name);
    } else {
        write_id_as_words(tale, json_string_or(tale->event, word, ""), true);
    }
    return true;
}

static void write_units(const telling *tale, const cJSON *targets) {
    JSON_EACH (target, targets) {
        int64_t unit = 0;
        if (target != targets->child) {
            styled_write(tale->out, tale->style, target->next != NULL ? ", " : " and ");
        }
        combat_log_write_name(tale->log, json_as_integer(target, &unit) ? unit : 0, tale->out);
    }
}

static void write_cause(const telling *tale) {
    const char *word = cause_word(tale);
    telling origin = *tale;
    origin.event = cause_of(tale);
    int64_t doer = json_integer_or(origin.event, "unit", 0);

    if (!write_row_name(&origin, word)) {
        combat_log_write_name(tale->log, json_integer_or(origin.event, word, 0), tale->out);
    } else if (doer != 0) {
        styled_write(tale->out, tale->style, " (");
        combat_log_write_name(tale->log, doer, tale->out);
        styled_write(tale->out, tale->style, ")");
    }
}

static void write_seat(const telling *tale) {
    const cJSON *player = json_find(json_member(tale->log->state, "players"), "id",
                                    json_string_or(tale->entry, "player", ""));
    styled_write(tale->out, tale->style, "%s", json_string_or(player, "name", "A player"));
}

// For someone who is on neither side: "Ann, Bob win".
static void write_winners_by_name(const telling *tale, int64_t side) {
    int count = 0;
    JSON_EACH (player, json_member(tale->log->state, "players")) {
        if (json_integer_or(player, "side", 0) == side) {
            styled_write(tale->out, tale->style, "%s%s", count++ > 0 ? ", " : "",
                         json_string_or(player, "name", ""));
        }
    }
    styled_write(tale->out, tale->style, "%s %s", count == 0 ? "the monsters" : "",
                 count == 1 ? "wins" : "win");
}

static void write_winner(const telling *tale) {
    int64_t winner = json_integer_or(tale->event, "winner", -1);
    const cJSON *own_side = json_member(tale->log->state, "side");

    if (winner < 0) {
        styled_write(tale->out, tale->style, "a draw");
    } else if (own_side == NULL) {
        write_winners_by_name(tale, winner);
    } else {
        styled_write(tale->out, tale->style, "your side %s",
                     winner == json_integer_or(tale->log->state, "side", 0) ? "wins" : "loses");
    }
}

static void write_point(const telling *tale, const cJSON *point) {
    styled_write(tale->out, tale->style, "%.3g,%.3g", json_number_or(point, "x", 0),
                 json_number_or(point, "y", 0));
}

static void write_member(const telling *tale, const cJSON *member) {
    if (cJSON_IsString(member)) {
        write_id_as_words(tale, member->valuestring, false);
    } else if (cJSON_IsNumber(member)) {
        styled_write(tale->out, tale->style, "%.15g", member->valuedouble);
    } else if (member != NULL && !cJSON_IsBool(member)) {
        char *json = cJSON_PrintUnformatted(member);
        styled_write(tale->out, tale->style, "%s", json != NULL ? json : "");
        cJSON_free(json);
    }
}

static void write_elements(const telling *tale) {
    const cJSON *tag = cJSON_GetArrayItem(json_member(tale->event, "tags"), 0);
    for (int i = 0; i < count_elements(tale); i++, tag = tag->next) {
        const char *id = cJSON_IsString(tag) ? tag->valuestring : "";
        styled_write(tale->out, tale->style, "%s%s", i > 0 ? " and " : "",
                     combat_log_tag_name(tale->log, id));
    }
}

static void write_word(const telling *tale, const char *word) {
    const battle_declared *declared = battle_declared_find(tale->kind, word);
    double amount = json_number_or(tale->event, "amount", 0);

    if (declared != NULL && declared->is_unit_id && declared->is_list) {
        write_units(tale, json_member(tale->event, word));
    } else if (declared != NULL && declared->is_unit_id) {
        combat_log_write_name(tale->log, json_integer_or(tale->event, word, 0), tale->out);
    } else if (text_equal(word, "health")) {
        styled_write(tale->out, STYLE_FAINT, "(%.15g/%.15g)", json_number_or(tale->event, "hp", 0),
                     json_number_or(target_of(tale), "max_hp", 0));
    } else if (text_equal(word, "matchup")) {
        styled_write(tale->out, tale->style, "%s", matchup_of(tale));
    } else if (text_equal(word, "elements")) {
        write_elements(tale);
    } else if (text_equal(word, "cooldowns")) {
        if (!combat_log_write_cooldowns(target_of(tale), tale->out)) {
            styled_write(tale->out, tale->style, "every skill is ready");
        }
    } else if (text_equal(word, "cause")) {
        write_cause(tale);
    } else if (text_equal(word, "hindrance")) {
        write_word(tale, is_present(tale, "status") ? "status" : "restriction");
    } else if (text_equal(word, "seat")) {
        write_seat(tale);
    } else if (text_equal(word, "change")) {
        styled_write(tale->out, tale->style, "%+.15g", amount);
    } else if (text_equal(word, "shift")) {
        styled_write(tale->out, tale->style, amount > 0 ? "sooner" : "later");
    } else if (text_equal(word, "winner")) {
        write_winner(tale);
    } else if (text_equal(word, "position")) {
        write_point(tale, json_member(tale->event, word));
    } else if (text_equal(word, "ground")) {
        write_point(tale, target_of(tale));
    } else if (!write_row_name(tale, word)) {
        write_member(tale, json_member(tale->event, word));
    }
}

// Copies the name in the next braces, and returns what follows them.
static const char *read_word(const char *words, char word[WORD_SIZE]) {
    const char *start = strchr(words, '{') + 1;
    size_t length = strcspn(start, "}");
    text_copy(word, length + 1, start);
    return start + length + 1;
}

static void write_words(const telling *tale, const char *words) {
    while (*words != '\0') {
        char word[WORD_SIZE];
        size_t length = strcspn(words, "{[]");

        if (length > 0) {
            styled_write(tale->out, tale->style, "%.*s", (int)length, words);
            words += length;
        } else if (*words == '{') {
            words = read_word(words, word);
            write_word(tale, word);
        } else if (*words == '[') {
            read_word(words, word);
            words = is_present(tale, word) ? words + 1 : strchr(words, ']');
        } else {
            words++;
        }
    }
}

static void close_line(styled_text *out) {
    if (out->column > 0) {
        styled_end_line(out);
    }
}

// A round is announced with the first thing that happens in it, not when the last one closes.
static void announce_round(combat_log *log, styled_text *out) {
    int64_t round = json_integer_or(log->state, "round", 0);
    if (round > log->round_told) {
        log->round_told = round;
        styled_line(out, STYLE_STRONG, "── Round %" PRId64 " ──", round);
    }
}

static const cJSON *find_entry(const combat_log *log, const cJSON *event) {
    const cJSON *list = json_member(log->state, json_string_or(event, "list", ""));
    return json_find_id(list, json_integer_or(event, "id", INT64_MIN));
}

// `awaited` is the one target of the action whose line is still open, or 0.
static void tell(combat_log *log, const cJSON *event, int64_t *awaited, styled_text *out) {
    telling tale = {log, battle_json_event_kind(event), event, find_entry(log, event), STYLE_PLAIN,
                    out};
    const phrase *found = NULL;
    for (size_t i = 0; i < COUNT_OF(phrases) && found == NULL; i++) {
        found = fits(&tale, &phrases[i]) ? &phrases[i] : NULL;
    }
    if (found == NULL || (found->place == PHRASE_ASIDE && !log->verbose)) {
        return;
    }

    tale.style = found->style;
    bool finishes = found->sequel != NULL && *awaited != 0 && !is_present(&tale, "cause") &&
                    *awaited == json_integer_or(event, "target", 0);
    *awaited = 0;
    if (finishes) {
        styled_write(out, STYLE_PLAIN, ": ");
        write_words(&tale, found->sequel);
        return;
    }

    close_line(out);
    bool is_indented = found->place != PHRASE_LEAD && is_in_open_action(&tale);
    if (is_indented) {
        styled_tab(out, INDENT);
    } else if (found->place == PHRASE_LEAD || is_present(&tale, "cause")) {
        announce_round(log, out);
    }
    write_words(&tale, found->words);
    if (!is_indented) {
        log->open_action = found->place == PHRASE_LEAD ? json_integer_or(event, "action", 0) : 0;
    }

    const cJSON *targets = json_member(event, "targets");
    if (cJSON_GetArraySize(targets) == 1 && !json_as_integer(targets->child, awaited)) {
        *awaited = 0;
    }
}

// A walk over a grid has an event for each step, and is told by its last.
static bool is_on_the_way(const cJSON *event) {
    return text_equal(json_string_or(event, "kind", ""), "move") &&
           text_equal(json_string_or(event->next, "kind", ""), "move") &&
           json_integer_or(event, "target", 0) == json_integer_or(event->next, "target", 0);
}

void combat_log_write_events(combat_log *log, const cJSON *events, styled_text *out) {
    if (log->state == NULL) {
        return;
    }

    int64_t awaited = 0;

    JSON_EACH (event, events) {
        // What an event removes is told of while it is still there, and what it adds once it is.
        bool removes = json_boolean_or(event, "remove", false);
        if (removes) {
            tell(log, event, &awaited, out);
        }
        if (battle_json_apply_event(log->state, event) && !removes && !is_on_the_way(event)) {
            tell(log, event, &awaited, out);
        }
    }
    close_line(out);
}

void combat_log_start(combat_log *log, const cJSON *state) {
    cJSON_Delete(log->state);
    log->state = cJSON_IsObject(state) ? cJSON_Duplicate(state, true) : NULL;
    log->round_told = 0;
    log->open_action = 0;
}

void combat_log_free(combat_log *log) {
    cJSON_Delete(log->state);
    log->state = NULL;
}
