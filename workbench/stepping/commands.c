// The words that the battlefield understands.
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "base/text.h"
#include "battle/kinds.h"
#include "workbench/stepping/session.h"

enum {
    HELP_COLUMN = 22,
};

static const char spaces[] = " \t\r\n";

// Cuts the next word off the line. It is empty if there is none.
static char *take_word(char **rest) {
    char *word = *rest + strspn(*rest, spaces);
    char *end = word + strcspn(word, spaces);
    *rest = end + strspn(end, spaces);
    *end = '\0';
    return word;
}

// Leaves `number` alone if the text is empty.
static bool read_number(const char *text, size_t *number, failure *why) {
    if (text[0] == '\0') {
        return true;
    }

    char *end = NULL;
    errno = 0;
    *number = strtoul(text, &end, 10);
    return (isdigit((unsigned char)text[0]) != 0 && *end == '\0' && errno == 0 &&
            *number <= JSON_INTEGER_MAX) ||
           failure_set(why, "\"%s\" is not a whole number", text);
}

static bool go(session *self, session_pace pace, const char *times, failure *why) {
    size_t count = 1;
    if (!read_number(times, &count, why)) {
        return false;
    }

    bool more = true;
    for (size_t i = 0; more && i < count; i++) {
        more = session_go(self, pace);
    }
    if (!more || pace != SESSION_EVENT || session_settled(self) == self->result) {
        show_place(self);
    }
    return true;
}

static bool run_step(session *self, char *rest, failure *why) {
    return go(self, SESSION_EVENT, rest, why);
}

static bool run_next(session *self, char *rest, failure *why) {
    return go(self, SESSION_DECISION, rest, why);
}

static bool run_continue(session *self, char *rest, failure *why) {
    return go(self, SESSION_STOP, rest, why);
}

static void jump(session *self, size_t number) {
    session_seek_event(self, number);
    if (self->passed > 0) {
        show_event(self, session_event_number(self),
                   cJSON_GetArrayItem(self->events, (int)self->passed - 1));
    }
    show_place(self);
}

static bool run_back(session *self, char *rest, failure *why) {
    size_t count = 1;
    if (!read_number(rest, &count, why)) {
        return false;
    }
    size_t now = session_event_number(self);
    jump(self, count < now ? now - count : 0);
    return true;
}

static bool run_goto(session *self, char *rest, failure *why) {
    size_t number = 0;
    if (!read_number(rest, &number, why)) {
        return false;
    }
    jump(self, number);
    return true;
}

static session_mark *add_mark(session_marks *marks, const char *unit, const char *word,
                              failure *why) {
    if (marks->count == SESSION_MARKS_MAX) {
        failure_set(why, "there can be %d at most; \"clear\" forgets them", SESSION_MARKS_MAX);
        return NULL;
    }

    session_mark *mark = &marks->entries[marks->count++];
    text_copy(mark->unit, sizeof mark->unit, unit);
    text_copy(mark->word, sizeof mark->word, word);
    mark->shown.length = 0;
    return mark;
}

static bool run_stop(session *self, char *rest, failure *why) {
    cJSON *kind = cJSON_CreateString(take_word(&rest));
    int unit = BATTLE_NO_UNIT;
    bool good = scenario_find_word(kind, battle_event_names, "kind of event", why) >= 0 &&
                (rest[0] == '\0' || scenario_find_named(&self->tape->run, rest, &unit, why)) &&
                add_mark(&self->stops, rest, kind->valuestring, why) != NULL;
    cJSON_Delete(kind);
    return good;
}

// A unit's name may hold spaces, so the whole text is tried first. Returns the stat, or "".
static const char *cut_off_stat(const session *self, char *text) {
    char *space = strrchr(text, ' ');
    if (space == NULL || scenario_unit_find(&self->tape->run, text) != BATTLE_NO_UNIT) {
        return "";
    }
    *space = '\0';
    return space + 1;
}

static void say_if_unsettled(session *self) {
    if (session_settled(self) != self->result) {
        styled_line(&self->out, STYLE_FAINT, "      (as of the decision at event %zu)",
                    session_event_number(self) - self->passed);
    }
}

static bool run_stats(session *self, char *rest, failure *why) {
    const char *stat = cut_off_stat(self, rest);
    if (!explain_stats(self, rest, stat, &self->out, why)) {
        return false;
    }
    say_if_unsettled(self);
    return true;
}

static bool run_watch(session *self, char *rest, failure *why) {
    const char *stat = cut_off_stat(self, rest);
    size_t start = self->out.bytes.length;
    session_mark *mark = explain_stats(self, rest, stat, &self->out, why)
                             ? add_mark(&self->watches, rest, stat, why)
                             : NULL;
    if (mark != NULL) {
        buffer_append(&mark->shown, self->out.bytes.data + start, self->out.bytes.length - start);
    }
    return mark != NULL;
}

static bool run_hit(session *self, char *rest, failure *why) {
    size_t number = 0;
    return read_number(rest, &number, why) && explain_hit(self, (int64_t)number, why);
}

static bool run_why(session *self, char *rest, failure *why) {
    return explain_why(self, rest, why);
}

static bool run_ai(session *self, char *rest, failure *why) {
    return show_choices(self, rest, why);
}

static bool run_set(session *self, char *rest, failure *why) {
    char *space = strrchr(rest, ' ');
    char *end = NULL;
    double value = space != NULL ? strtod(space, &end) : 0;
    if (space == NULL || end == space || *end != '\0' || strchr(rest, '.') == NULL) {
        return failure_set(why, "write it as: set UNIT.NAME NUMBER");
    }
    *space = '\0';
    return session_set(self, text_trim(rest), value, why) && go(self, SESSION_DECISION, "", why);
}

static bool run_roll(session *self, char *rest, failure *why) {
    if (rest[0] == '\0') {
        show_dice(self);
        return true;
    }

    const char *first = take_word(&rest);
    size_t number = 0;
    size_t value = 0;
    if (rest[0] == '\0') {
        return failure_set(why, "write it as: roll N VALUE");
    }
    return read_number(first, &number, why) && read_number(rest, &value, why) &&
           session_force(self, (battle_forced_roll){number, (int64_t)value}, why) &&
           go(self, SESSION_DECISION, "", why);
}

static bool run_eval(session *self, char *rest, failure *why) {
    scenario_run *run = &self->tape->run;
    tape_visit(self->tape, session_settled(self));

    int64_t value = 0;
    failure as_condition;
    if (scenario_evaluate(run, rest, false, &value, why)) {
        styled_line(&self->out, STYLE_STRONG, "%.15g", (double)value / BATTLE_NUMBER_ONE);
    } else if (scenario_evaluate(run, rest, true, &value, &as_condition)) {
        styled_line(&self->out, STYLE_STRONG, "%s", value != 0 ? "true" : "false");
    } else {
        failure as_number = *why;
        return failure_set(why, "%s: %s", rest, as_number.message);
    }
    say_if_unsettled(self);
    return true;
}

static bool run_do(session *self, char *rest, failure *why) {
    cJSON *commands = cJSON_CreateArray();
    char *others = NULL;
    for (char *text = strtok_r(rest, ";", &others); text != NULL;
         text = strtok_r(NULL, ";", &others)) {
        text = text_trim(text);
        cJSON *command = text[0] == '{' ? json_parse(slice_of(text), JSON_DEPTH_MAX, why)
                                        : cJSON_CreateString(text);
        if (command == NULL) {
            cJSON_Delete(commands);
            return false;
        }
        cJSON_AddItemToArray(commands, command);
    }
    return session_fork(self, commands, why) && go(self, SESSION_DECISION, "", why);
}

static bool run_save(session *self, char *rest, failure *why) {
    size_t result = self->result > 0 ? self->result : 1;
    if (!tape_save(self->tape, result, rest, why)) {
        return false;
    }

    const recorded_result *saved = &self->tape->results[result];
    styled_line(&self->out, STYLE_PLAIN, "Saved %s, which plays up to event %zu.", rest,
                saved->events_before + saved->event_count);
    return true;
}

static void clear_marks(session *self) {
    self->stops.count = 0;
    self->watches.count = 0;
}

static void quit(session *self) {
    self->done = true;
}

static void show_help(session *self);

typedef struct verb {
    const char *name;
    const char *operands; // Those in brackets may be left out.
    const char *help;
    bool (*run)(session *self, char *rest, failure *why); // Or, if it has no operands:
    void (*run_plain)(session *self);
} verb;

// A word may be cut short, and then means the first of these that it begins.
static const verb verbs[] = {
    {"step", "[N]", "Shows the next event; so does an empty line", run_step, NULL},
    {"next", "[N]", "Runs to the next decision", run_next, NULL},
    {"continue", "[N]", "Runs to the next stop, or the end", run_continue, NULL},
    {"back", "[N]", "Goes back an event", run_back, NULL},
    {"goto", "EVENT", "Goes to the event of that number; 0 is the start", run_goto, NULL},
    {"stop", "KIND [UNIT]", "Has `continue` stop at such events", run_stop, NULL},
    {"watch", "UNIT [STAT]", "Shows stats at each decision where they changed", run_watch, NULL},
    {"clear", "", "Forgets all stops and watches", NULL, clear_marks},
    {"units", "", "Lists the units and their statuses", NULL, show_units},
    {"stats", "UNIT [STAT]", "Shows stats and the modifiers behind them", run_stats, NULL},
    {"hit", "[N]", "Explains the latest hit, or that one, stage by stage", run_hit, NULL},
    {"why", "[NAME]", "Says why triggers fired or not, and why effects did nothing", run_why, NULL},
    {"ai", "[UNIT]", "Says why the AI chose as it did", run_ai, NULL},
    {"eval", "FORMULA", "Works out a formula, such as hero.atk * 150%", run_eval, NULL},
    {"prompt", "", "Lists what may be chosen", NULL, show_prompt},
    {"do", "[COMMAND; ...]", "Chooses anew, as in `do hero attack wolf`; the AI does the rest",
     run_do, NULL},
    {"save", "FILE", "Writes the battle so far as a scenario", run_save, NULL},
    {"set", "UNIT.NAME NUMBER", "Sets HP, a resource or a stat, as in `set hero.hp 1`", run_set,
     NULL},
    {"roll", "[N VALUE]", "Lists the latest rolls, or plays again with one forced", run_roll, NULL},
    {"help", "", "Shows this", NULL, show_help},
    {"quit", "", "Leaves", NULL, quit},
};

static void show_help(session *self) {
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        styled_write(&self->out, STYLE_STRONG, "%s %s", verbs[i].name, verbs[i].operands);
        styled_tab(&self->out, HELP_COLUMN);
        styled_line(&self->out, STYLE_PLAIN, "%s", verbs[i].help);
    }
}

static bool run_verb(session *self, const verb *found, char *rest, failure *why) {
    bool lacks = rest[0] == '\0' && isupper((unsigned char)found->operands[0]) != 0;
    if (lacks || (found->run == NULL && rest[0] != '\0')) {
        return failure_set(why, "write it as: %s %s", found->name, found->operands);
    }
    if (found->run != NULL) {
        return found->run(self, rest, why);
    }
    found->run_plain(self);
    return true;
}

bool session_command(session *self, char *line, failure *why) {
    char *rest = text_trim(line);
    const char *word = take_word(&rest);

    text_suggestion suggestion = {.word = word};
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        if (strncmp(verbs[i].name, word, strlen(word)) == 0) {
            return run_verb(self, &verbs[i], rest, why);
        }
        text_suggest(&suggestion, verbs[i].name);
    }
    return scenario_unknown(why, "command", word, suggestion.best);
}
