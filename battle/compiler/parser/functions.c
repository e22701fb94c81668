// The functions of formulas.
#include <strings.h>

#include "battle/compiler/parser/parser.h"

enum {
    ARGUMENTS_MAX = 32,
};

typedef struct function {
    const char *name;
    formula_op op;
    formula_type gives;

    // A letter for each argument. Values: n(umber), c(ondition), t(hing), g(roup), a(ny). Names:
    // those of `table_of_letter`, T(ag), R(estriction), A(sset), G(ain: an asset or a unit),
    // V(ariable), its H(older), or the W(hole) of it. Any after `?` may be left out, and
    // `+` repeats the last.
    const char *takes;
    int64_t value;
} function;

static const function functions[] = {
    {"if", OP_IF, FORMULA_ANY, "caa", 0},
    {"min", OP_MIN, FORMULA_NUMBER, "nn+", 0},
    {"max", OP_MAX, FORMULA_NUMBER, "nn+", 0},
    {"clamp", OP_CLAMP, FORMULA_NUMBER, "nnn", 0},
    {"abs", OP_ABS, FORMULA_NUMBER, "n", 0},
    {"floor", OP_ROUND, FORMULA_NUMBER, "n", FIXED_FLOOR},
    {"ceil", OP_ROUND, FORMULA_NUMBER, "n", FIXED_CEIL},
    {"trunc", OP_ROUND, FORMULA_NUMBER, "n", FIXED_TRUNCATE},
    {"round", OP_ROUND, FORMULA_NUMBER, "n", FIXED_ROUND},
    {"round_half_down", OP_ROUND, FORMULA_NUMBER, "n", FIXED_ROUND_HALF_DOWN},
    {"mod", OP_MOD, FORMULA_NUMBER, "nn", 0},
    {"sqrt", OP_SQRT, FORMULA_NUMBER, "n", 0},
    {"pow", OP_POW, FORMULA_NUMBER, "nn", 0},
    {"bonus", OP_BONUS, FORMULA_NUMBER, "n+", 0},
    {"lookup", OP_LOOKUP, FORMULA_NUMBER, "Ln", 0},
    {"owned", OP_OWNED, FORMULA_NUMBER, "A", 0},
    {"kept", OP_KEPT, FORMULA_NUMBER, "V?H", 0},
    {"kept_total", OP_KEPT, FORMULA_NUMBER, "W", 0},
    {"won", OP_WON, FORMULA_CONDITION, "", 0},
    {"fled", OP_FLED, FORMULA_CONDITION, "", 0},
    {"gained", OP_GAINED, FORMULA_NUMBER, "G", 0},
    {"rolled", OP_ROLLED, FORMULA_NUMBER, "B", 0},
    {"roll", OP_ROLL, FORMULA_NUMBER, "n", 0},
    {"chance", OP_CHANCE, FORMULA_CONDITION, "n", 0},
    {"count", OP_COUNT, FORMULA_NUMBER, "g?c", 0},
    {"any", OP_ANY, FORMULA_CONDITION, "gc", 0},
    {"all", OP_ALL, FORMULA_CONDITION, "gc", 0},
    {"sum", OP_SUM, FORMULA_NUMBER, "gn", 0},
    {"lowest", OP_LOWEST, FORMULA_NUMBER, "gn", 0},
    {"highest", OP_HIGHEST, FORMULA_NUMBER, "gn", 0},
    {"first", OP_FIRST, FORMULA_THING, "g", 0},
    {"filter", OP_FILTER, FORMULA_GROUP, "gc", 0},
    {"has_status", OP_HAS_STATUS, FORMULA_CONDITION, "tS", 0},
    {"stacks", OP_STACKS, FORMULA_NUMBER, "tS", 0},
    {"status_of", OP_STATUS_OF, FORMULA_THING, "tS", 0},
    {"skill_of", OP_SKILL_OF, FORMULA_THING, "tK", 0},
    {"has_tag", OP_HAS_TAG, FORMULA_CONDITION, "tT", 0},
    {"is_unit", OP_IS_UNIT, FORMULA_CONDITION, "tU", 0},
    {"is_skill", OP_IS_SKILL, FORMULA_CONDITION, "tK", 0},
    {"is_status", OP_IS_STATUS, FORMULA_CONDITION, "tS", 0},
    {"restricted", OP_RESTRICTED, FORMULA_CONDITION, "tR", 0},
    {"is_ally", OP_IS_ALLY, FORMULA_CONDITION, "tt", 0},
    {"base", OP_BASE, FORMULA_NUMBER, "tB", 0},
    {"distance", OP_DISTANCE, FORMULA_NUMBER, "tt", 0},
    {"matchup", OP_MATCHUP, FORMULA_NUMBER, "tt", 0},
    {"same_element", OP_SAME_ELEMENT, FORMULA_CONDITION, "tt", 0},
    {"item_count", OP_ITEM_COUNT, FORMULA_NUMBER, "tI", 0},
    {"participation", OP_PARTICIPATION, FORMULA_NUMBER, "t", 0},
    {"statuses", OP_STATUSES, FORMULA_GROUP, "t", 0},
    {"skills", OP_SKILLS, FORMULA_GROUP, "t", 0},
    {"hand", OP_PILE, FORMULA_GROUP, "t", PILE_HAND},
    {"draw_pile", OP_PILE, FORMULA_GROUP, "t", PILE_DRAW},
    {"discard_pile", OP_PILE, FORMULA_GROUP, "t", PILE_DISCARD},
    {"all_skills", OP_ALL_SKILLS, FORMULA_GROUP, "?c", 0},
    {"random_skill", OP_RANDOM_SKILL, FORMULA_THING, "?c", 0},
    {"same_skill", OP_SAME_SKILL, FORMULA_CONDITION, "tt", 0},
    {"last_skill", OP_LAST_COMMAND, FORMULA_THING, "t", DETAIL_SKILL},
    {"last_target", OP_LAST_COMMAND, FORMULA_THING, "t", DETAIL_TARGET},
    {"pending_skill", OP_PENDING_COMMAND, FORMULA_THING, "t", DETAIL_SKILL},
    {"pending_target", OP_PENDING_COMMAND, FORMULA_THING, "t", DETAIL_TARGET},
    {"slots", OP_SLOTS, FORMULA_GROUP, "t", 0},
    {"square", OP_SQUARE, FORMULA_THING, "t", 0},
    {"squares", OP_SQUARES, FORMULA_GROUP, "?tn", 0},
    {"reachable", OP_REACHABLE, FORMULA_GROUP, "tn", 0},
    {"path_distance", OP_PATH_DISTANCE, FORMULA_NUMBER, "tt", 0},
    {"in_sight", OP_IN_SIGHT, FORMULA_CONDITION, "tt", 0},
};

static const char value_letters[] = {
    [FORMULA_NUMBER] = 'n', [FORMULA_CONDITION] = 'c', [FORMULA_THING] = 't',
    [FORMULA_GROUP] = 'g',  [FORMULA_ANY] = 'a',       '\0',
};

static const pack_table table_of_letter[] = {
    ['B'] = TABLE_STATS,   ['I'] = TABLE_ITEMS,    ['K'] = TABLE_SKILLS,
    ['L'] = TABLE_LOOKUPS, ['S'] = TABLE_STATUSES, ['U'] = TABLE_UNITS,
};

static const function *function_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (strcasecmp(functions[i].name, name) == 0) {
            return &functions[i];
        }
    }
    return NULL;
}

static const function *find_function(parser *self, const char *name) {
    const function *found = function_named(name);
    if (found != NULL) {
        return found;
    }

    text_suggestion guess = {.word = name};
    failure why;
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        text_suggest(&guess, functions[i].name);
    }
    names_refuse(&why, "function", &guess);
    parser_fail_with(self, &why);
    return NULL;
}

bool function_gives_things(const char *name) {
    const function *found = function_named(name);
    return found != NULL && (found->gives == FORMULA_THING || found->gives == FORMULA_GROUP);
}

bool function_refuse_bare(parser *self, const char *name) {
    const function *found = function_named(name);
    if (found != NULL) {
        const char *example = text_equal(found->takes, "t") ? "owner" : "...";
        parser_fail(self, "\"%s\" is a function, and needs brackets, as in %s(%s)", name,
                    found->name, strchr("?", found->takes[0]) != NULL ? "" : example);
    }
    return found != NULL;
}

static bool find_variable(parser *self, char letter, const char *name, formula *node,
                          failure *why) {
    variable_read *wanted = arena_new(self->pool, 1, sizeof *wanted);
    wanted->row = letter == 'H' ? ((const variable_read *)node->row)->row
                                : (const variable_row *)names_find_row(self->pack, TABLE_VARIABLES,
                                                                       name, why);
    node->row = wanted;
    if (wanted->row == NULL || letter == 'V') {
        return wanted->row != NULL;
    }
    if (wanted->row->holders == PACK_TABLES) {
        return failure_set(why, "\"%s\" is not kept for each stage or exchange; write kept(%s)",
                           wanted->row->head.id, wanted->row->head.id);
    }
    if (letter == 'W') {
        wanted->holder = VARIABLE_TOTAL;
        return true;
    }

    const row_head *holder = names_find_row(self->pack, wanted->row->holders, name, why);
    wanted->holder = holder != NULL ? holder->id : NULL;
    return holder != NULL;
}

static bool find_named(parser *self, char letter, const char *name, formula *node, failure *why) {
    if (strchr("VHW", letter) != NULL) {
        return find_variable(self, letter, name, node, why);
    }
    if (letter == 'G') {
        const row_head *kind = pack_find(self->pack, TABLE_UNITS, name);
        node->row = kind != NULL ? kind->id : names_find_asset(self->pack, name, &kind, why);
        return node->row != NULL;
    }
    if (letter == 'T' || letter == 'R') {
        node->value = letter == 'T' ? names_find_tag(self->pack, name, why)
                                    : names_find_choice(pack_restriction_names, name, why);
        return node->value >= 0;
    }

    const row_head *row = NULL;
    pack_table which = TABLE_ITEMS;
    if (letter == 'A' && pack_given_unit(self->pack, name) != NULL) {
        node->row = pack_given_unit(self->pack, name)->head.id;
        node->value = true;
    } else if (letter == 'A') {
        node->row = names_find_asset(self->pack, name, &row, why);
    } else {
        which = table_of_letter[(unsigned char)letter];
        node->row = row = names_find_row(self->pack, which, name, why);
    }
    return node->row != NULL && (row == NULL || parser_use_row(self, which, row));
}

static void parse_named(parser *self, char letter, formula *node) {
    if (self->next.kind != TOKEN_NAME) {
        parser_refuse_token(self, "an id (in quotes, if it is a number)");
        return;
    }

    token name = token_take(self);
    failure why = {0};
    syntax_add(self, (syntax){.form = SYNTAX_ID, .word = name.text});
    if (self->next.kind == TOKEN_SYMBOL && text_has_word(". -", self->next.text)) {
        parser_fail(self, "an id that has a dot or a dash goes in quotes");
    } else if (!find_named(self, letter, name.text, node, &why)) {
        parser_fail_with(self, &why);
    }
}

static void refuse_count(parser *self, const function *called) {
    size_t least = strcspn(called->takes, "?+");
    if (called->takes[least] == '\0') {
        parser_fail(self, "%s takes %zu argument%s", called->name, least, least == 1 ? "" : "s");
    } else if (least == 0) {
        parser_fail(self, "%s takes %zu arguments, or none", called->name,
                    strlen(called->takes) - 1);
    } else {
        parser_fail(self, "%s takes from %zu to %zu arguments", called->name, least,
                    called->takes[least] == '+' ? ARGUMENTS_MAX : strlen(called->takes) - 1);
    }
}

// Reads the `as foe` that may follow a group. The name holds until the function's bracket closes.
static void parse_candidate(parser *self, formula *node) {
    if (self->next.kind != TOKEN_NAME || !text_equal(self->next.text, "as")) {
        return;
    }
    token_take(self);
    if (self->next.kind != TOKEN_NAME) {
        parser_refuse_token(self, "a name after \"as\"");
        return;
    }

    candidate_name *named = arena_new(self->scratch, 1, sizeof *named);
    text_copy(named->text, sizeof named->text, token_take(self).text);
    if (!vocabulary_is_free(self, named->text)) {
        parser_fail(self, "\"%s\" already has a meaning here; choose another name", named->text);
    }
    syntax_add(self, (syntax){.form = SYNTAX_NAME, .word = named->text});
    syntax_add(self, (syntax){.form = SYNTAX_INFIX, .word = "as", .count = 2});
    named->outer = self->candidates;
    self->candidates = named;
    node->value = true;
}

static void parse_arguments(parser *self, const function *called, formula *node,
                            const formula **arguments) {
    const char *letter = called->takes;
    syntax call = {.form = SYNTAX_CALL, .word = called->name};
    bool more = self->next.kind != TOKEN_SYMBOL || !text_equal(self->next.text, ")");
    for (; more && *letter != '\0' && node->count < ARGUMENTS_MAX && !self->failed; letter++) {
        letter += *letter == '?' ? 1 : 0;
        letter -= *letter == '+' ? 1 : 0;
        const char *type = strchr(value_letters, *letter);
        if (type != NULL) {
            arguments[node->count] = parser_expression(self);
            parser_require(self, arguments[node->count++], (formula_type)(type - value_letters),
                           called->name);
        } else {
            parse_named(self, *letter, node);
        }
        if (call.count == 0 && node_loops(called->op)) {
            parse_candidate(self, node);
        }
        call.count++;
        more = token_accept(self, ",");
    }

    if (more || (token_expect(self, ")") && strchr("?+", *letter) == NULL)) {
        refuse_count(self, called);
    }
    syntax_add(self, call);
}

const formula *function_parse(parser *self, const char *name) {
    const function *called = find_function(self, name);
    if (called == NULL) {
        return NULL;
    }

    const formula *arguments[ARGUMENTS_MAX] = {0};
    formula node = {
        .op = called->op, .type = called->gives, .value = called->value, .arguments = arguments};
    token_expect(self, "(");
    const candidate_name *around = self->candidates;
    parse_arguments(self, called, &node, arguments);
    self->candidates = around;
    if (self->failed) {
        return NULL;
    }

    if (node.op == OP_IF && arguments[1] != NULL && arguments[2] != NULL) {
        bool widens = arguments[1]->type == FORMULA_THING && arguments[2]->type == FORMULA_GROUP;
        node.type = widens ? FORMULA_GROUP : arguments[1]->type;
        if (!parser_require(self, arguments[2], node.type, "the second branch of this if")) {
            return NULL;
        }
    }
    node.arguments = node.count > 0 ? arguments : NULL;
    return node_make(self, node);
}
