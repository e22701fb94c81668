// The names of formulas: those that stand alone, and those that follow a dot.
#include <strings.h>

#include "battle/compiler/parser/parser.h"

typedef struct word {
    const char *name;
    formula_op op;
    formula_type type;
    int64_t value;
} word;

static const word names[] = {
    {"true", OP_CONSTANT, FORMULA_CONDITION, 1},
    {"false", OP_CONSTANT, FORMULA_CONDITION, 0},
    {"level", OP_LEVEL, FORMULA_NUMBER, 0},
    {"players", OP_PLAYERS, FORMULA_NUMBER, 0},
    {"owner", OP_ROLE, FORMULA_THING, ROLE_OWNER},
    {"source", OP_ROLE, FORMULA_THING, ROLE_SOURCE},
    {"target", OP_ROLE, FORMULA_THING, ROLE_TARGET},
    {"skill", OP_ROLE, FORMULA_THING, ROLE_SKILL},
    {"status", OP_ROLE, FORMULA_THING, ROLE_STATUS},
    {"aim", OP_ROLE, FORMULA_THING, ROLE_AIM},
    {"point", OP_ROLE, FORMULA_THING, ROLE_POINT},
    {"outer", OP_ROLE, FORMULA_THING, ROLE_OUTER},
    {"it", OP_ROLE, FORMULA_THING, ROLE_IT},
    {"summoner", OP_ROLE, FORMULA_THING, ROLE_SUMMONER},
    {"side", OP_ROLE, FORMULA_THING, ROLE_SIDE},
    {"player", OP_ROLE, FORMULA_THING, ROLE_PLAYER},
    {"battle", OP_ROLE, FORMULA_THING, ROLE_BATTLE},
    {"nothing", OP_ROLE, FORMULA_THING, ROLE_NOTHING},
    {"event", OP_ROLE, FORMULA_THING, ROLE_EVENT},
    {"action", OP_ROLE, FORMULA_THING, ROLE_ACTION},
    {"round", OP_ROLE, FORMULA_NUMBER, ROLE_ROUND},
    {"time", OP_ROLE, FORMULA_NUMBER, ROLE_TIME},
    {"wave", OP_ROLE, FORMULA_NUMBER, ROLE_WAVE},
    {"index", OP_ROLE, FORMULA_NUMBER, ROLE_INDEX},
    {"release", OP_ROLE, FORMULA_NUMBER, ROLE_RELEASE},
    {"allies", OP_POOL, FORMULA_GROUP, POOL_ALLIES},
    {"enemies", OP_POOL, FORMULA_GROUP, POOL_ENEMIES},
    {"everyone", OP_POOL, FORMULA_GROUP, POOL_EVERYONE},
    {"fallen_allies", OP_POOL, FORMULA_GROUP, POOL_FALLEN_ALLIES},
    {"fallen_enemies", OP_POOL, FORMULA_GROUP, POOL_FALLEN_ENEMIES},
    {"bench", OP_POOL, FORMULA_GROUP, POOL_BENCH},
    {"all_units", OP_POOL, FORMULA_GROUP, POOL_ALL_UNITS},
    {"targets", OP_POOL, FORMULA_GROUP, POOL_TARGETS},
    {0},
};

static const word properties[] = {
    {"level", OP_PROPERTY, FORMULA_NUMBER, PROPERTY_LEVEL},
    {"slot", OP_PROPERTY, FORMULA_NUMBER, PROPERTY_SLOT},
    {"rank", OP_PROPERTY, FORMULA_NUMBER, PROPERTY_RANK},
    {"x", OP_PROPERTY, FORMULA_NUMBER, PROPERTY_X},
    {"y", OP_PROPERTY, FORMULA_NUMBER, PROPERTY_Y},
    {"gauge", OP_PROPERTY, FORMULA_NUMBER, PROPERTY_GAUGE},
    {"wait", OP_PROPERTY, FORMULA_NUMBER, PROPERTY_WAIT},
    {"turns", OP_PROPERTY, FORMULA_NUMBER, PROPERTY_TURNS},
    {"damage_dealt", OP_PROPERTY, FORMULA_NUMBER, PROPERTY_DAMAGE_DEALT},
    {"damage_taken", OP_PROPERTY, FORMULA_NUMBER, PROPERTY_DAMAGE_TAKEN},
    {"healing_done", OP_PROPERTY, FORMULA_NUMBER, PROPERTY_HEALING_DONE},
    {"exists", OP_PROPERTY, FORMULA_CONDITION, PROPERTY_EXISTS},
    {"alive", OP_PROPERTY, FORMULA_CONDITION, PROPERTY_ALIVE},
    {"casting", OP_PROPERTY, FORMULA_CONDITION, PROPERTY_CASTING},
    {"summoned", OP_PROPERTY, FORMULA_CONDITION, PROPERTY_SUMMONED},
    {"acting", OP_PROPERTY, FORMULA_CONDITION, PROPERTY_ACTING},
    {"unit", OP_PROPERTY, FORMULA_THING, PROPERTY_UNIT},
    {"side", OP_PROPERTY, FORMULA_THING, PROPERTY_SIDE},
    {"player", OP_PROPERTY, FORMULA_THING, PROPERTY_PLAYER},
    {"opponents", OP_PROPERTY, FORMULA_THING, PROPERTY_OPPONENTS},
    {"place", OP_PROPERTY, FORMULA_THING, PROPERTY_PLACE},
    {"summoner", OP_PROPERTY, FORMULA_THING, PROPERTY_SUMMONER},
    {"source", OP_PROPERTY, FORMULA_THING, PROPERTY_SOURCE},
    {0},
};

static const word event_details[] = {
    {"source", OP_EVENT, FORMULA_THING, DETAIL_SOURCE},
    {"target", OP_EVENT, FORMULA_THING, DETAIL_TARGET},
    {"skill", OP_EVENT, FORMULA_THING, DETAIL_SKILL},
    {"status", OP_EVENT, FORMULA_THING, DETAIL_STATUS},
    {"amount", OP_EVENT, FORMULA_NUMBER, DETAIL_AMOUNT},
    {"absorbed", OP_EVENT, FORMULA_NUMBER, DETAIL_ABSORBED},
    {"dealt", OP_EVENT, FORMULA_NUMBER, DETAIL_DEALT},
    {"duration", OP_EVENT, FORMULA_NUMBER, DETAIL_DURATION},
    {"crit", OP_EVENT, FORMULA_CONDITION, DETAIL_CRIT},
    {"miss", OP_EVENT, FORMULA_CONDITION, DETAIL_MISS},
    {0},
};

static const word result_details[] = {
    {"amount", OP_RESULT, FORMULA_NUMBER, DETAIL_AMOUNT},
    {"absorbed", OP_RESULT, FORMULA_NUMBER, DETAIL_ABSORBED},
    {"dealt", OP_RESULT, FORMULA_NUMBER, DETAIL_DEALT},
    {"count", OP_RESULT, FORMULA_NUMBER, DETAIL_COUNT},
    {"crit", OP_RESULT, FORMULA_CONDITION, DETAIL_CRIT},
    {"miss", OP_RESULT, FORMULA_CONDITION, DETAIL_MISS},
    {"killed", OP_RESULT, FORMULA_CONDITION, DETAIL_KILLED},
    {"target", OP_RESULT, FORMULA_THING, DETAIL_TARGET},
    {0},
};

static const word no_words[] = {{0}};

// The tables whose rows can follow a dot, and what reads each.
static const struct {
    pack_table table;
    formula_op op;
} values[] = {{TABLE_STATS, OP_STAT}, {TABLE_RESOURCES, OP_RESOURCE}, {TABLE_PARAMS, OP_PARAM}};

static const word *find_word(const word *words, const char *name) {
    while (words->name != NULL && !text_equal(words->name, name)) {
        words++;
    }
    return words->name != NULL ? words : NULL;
}

static void offer_words(text_suggestion *guess, const word *words) {
    for (; words->name != NULL; words++) {
        text_suggest(guess, words->name);
    }
}

static formula node_of(const word *found) {
    return (formula){.op = found->op, .type = found->type, .value = found->value};
}

static const formula *refuse_name(parser *self, const char *name) {
    if (pack_find(self->pack, TABLE_VARIABLES, name) != NULL) {
        return parser_fail(self, "read this variable as kept(%s)", name);
    }
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        if (pack_find(self->pack, values[i].table, name) != NULL) {
            return parser_fail(self, "say whose \"%s\" this is, as in %s.%s", name,
                               values[i].table == TABLE_PARAMS ? "skill" : "source", name);
        }
    }

    if (function_refuse_bare(self, name)) {
        return NULL;
    }

    text_suggestion guess = {.word = name};
    failure why;
    offer_words(&guess, names);
    names_offer_rows(&guess, self->pack, TABLE_FORMULAS);
    names_offer_rows(&guess, self->pack, TABLE_SELECTORS);
    names_refuse(&why, "name", &guess);
    return parser_fail_with(self, &why);
}

// Spreadsheets put these two in capitals.
static const char *fold_truth(const char *name) {
    if (strcasecmp(name, "true") == 0) {
        return "true";
    }
    return strcasecmp(name, "false") == 0 ? "false" : name;
}

// How many named groups lie inside the one whose candidate this is; negative if there is none.
static int find_candidate(const parser *self, const char *name) {
    int depth = 0;
    for (const candidate_name *named = self->candidates; named != NULL; named = named->outer) {
        if (text_equal(named->text, name)) {
            return depth;
        }
        depth++;
    }
    return -1;
}

bool vocabulary_is_free(const parser *self, const char *name) {
    return !vocabulary_has_name(name) && find_candidate(self, name) < 0 &&
           pack_find(self->pack, TABLE_SELECTORS, name) == NULL &&
           pack_find(self->pack, TABLE_FORMULAS, name) == NULL;
}

const formula *vocabulary_name(parser *self, const char *name) {
    name = fold_truth(name);
    syntax_add(self, (syntax){.form = SYNTAX_NAME, .word = name});
    const word *found = find_word(names, name);
    if (found != NULL) {
        return node_make(self, node_of(found));
    }

    int depth = find_candidate(self, name);
    if (depth >= 0) {
        return node_make(self,
                         (formula){.op = OP_CANDIDATE, .type = FORMULA_THING, .value = depth});
    }

    const selector_row *selector = pack_find(self->pack, TABLE_SELECTORS, name);
    if (selector != NULL) {
        return parser_use_row(self, TABLE_SELECTORS, &selector->head)
                   ? node_make(self,
                               (formula){.op = OP_SELECTOR, .type = FORMULA_GROUP, .row = selector})
                   : NULL;
    }

    const formula_row *named = pack_find(self->pack, TABLE_FORMULAS, name);
    if (named == NULL) {
        return refuse_name(self, name);
    }
    if (!parser_use_row(self, TABLE_FORMULAS, &named->head)) {
        return NULL;
    }
    return node_make(self, (formula){.op = OP_NAMED,
                                     .type = named->value->type,
                                     .row = named,
                                     .arguments = &named->value,
                                     .count = 1});
}

static const formula *read_property(parser *self, const formula *subject, const char *name) {
    const word *found = find_word(properties, name);
    formula node = found != NULL ? node_of(found) : (formula){0};
    node.arguments = &subject;
    node.count = 1;
    if (found != NULL) {
        return node_make(self, node);
    }

    variable_read kept = {.row = pack_find(self->pack, TABLE_VARIABLES, name)};
    if (kept.row != NULL) {
        node.op = OP_KEPT;
        node.row = arena_copy(self->pool, &kept, sizeof kept);
        return node_make(self, node);
    }

    text_suggestion guess = {.word = name};
    const resource_row *unheld = NULL;
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        node.op = values[i].op;
        node.row = pack_find(self->pack, values[i].table, name);
        if (node.row != NULL && node.op == OP_RESOURCE &&
            ((const resource_row *)node.row)->scope >= SCOPE_EVENT) {
            unheld = node.row;
        } else if (node.row != NULL) {
            node.value = node.op == OP_STAT ? ((const stat_row *)node.row)->slot : 0;
            return parser_use_row(self, values[i].table, node.row) ? node_make(self, node) : NULL;
        }
    }
    if (unheld != NULL) {
        return parser_fail(self, "read this resource as %s.%s",
                           unheld->scope == SCOPE_EVENT ? "event" : "local", name);
    }

    failure why;
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        names_offer_rows(&guess, self->pack, values[i].table);
    }
    names_offer_rows(&guess, self->pack, TABLE_VARIABLES);
    offer_words(&guess, properties);
    names_refuse(&why, "stat, resource or property", &guess);
    return parser_fail_with(self, &why);
}

// `scope` is that of the resources which the owner has, or SCOPES for none.
static const formula *read_detail(parser *self, const char *owner, const word *details,
                                  resource_scope scope, const char *name) {
    const word *found = find_word(details, name);
    if (found != NULL) {
        return node_make(self, node_of(found));
    }

    const resource_row *row = pack_find(self->pack, TABLE_RESOURCES, name);
    if (row != NULL && row->scope == scope) {
        return parser_use_row(self, TABLE_RESOURCES, &row->head)
                   ? node_make(self, (formula){.op = OP_RESOURCE, .row = row})
                   : NULL;
    }

    text_suggestion guess = {.word = name};
    offer_words(&guess, details);
    for (size_t i = 0; scope != SCOPES && i < self->pack->resources[scope].count; i++) {
        text_suggest(&guess, self->pack->resources[scope].at[i]->head.id);
    }
    if (guess.best != NULL) {
        return parser_fail(self, "%s has no \"%s\" (did you mean \"%s\"?)", owner, name,
                           guess.best);
    }
    return parser_fail(self, "%s has no \"%s\"", owner, name);
}

const formula *vocabulary_member(parser *self, const formula *subject, const char *owner,
                                 const char *name) {
    if (subject == NULL) {
        return text_equal(owner, "result") ? read_detail(self, owner, result_details, SCOPES, name)
                                           : read_detail(self, owner, no_words, SCOPE_LOCAL, name);
    }
    if (subject->op == OP_ROLE && subject->value == ROLE_EVENT) {
        return read_detail(self, "event", event_details, SCOPE_EVENT, name);
    }
    return read_property(self, subject, name);
}

bool vocabulary_has_name(const char *name) {
    return find_word(names, fold_truth(name)) != NULL || text_has_word("result local", name);
}

bool vocabulary_has_property(const char *name) {
    return find_word(properties, name) != NULL;
}

bool vocabulary_has_detail(const char *name) {
    return find_word(event_details, name) != NULL;
}
