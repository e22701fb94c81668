// The grammar of formulas, and the types of their operators.
#include "battle/compiler/parser/parser.h"

// From the loosest binding to the tightest.
typedef enum binding {
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_NEGATION,
} binding;

typedef struct infix {
    const char *symbol;
    binding binds;
    formula_op op;
    formula_type takes; // FORMULA_ANY: two of a type.
    formula_type gives;
} infix;

static const infix operators[] = {
    {"or", BINDS_OR, OP_OR, FORMULA_CONDITION, FORMULA_CONDITION},
    {"and", BINDS_AND, OP_AND, FORMULA_CONDITION, FORMULA_CONDITION},
    {"==", BINDS_COMPARISON, OP_EQUAL, FORMULA_ANY, FORMULA_CONDITION},
    {"!=", BINDS_COMPARISON, OP_UNEQUAL, FORMULA_ANY, FORMULA_CONDITION},
    {"<", BINDS_COMPARISON, OP_LESS, FORMULA_NUMBER, FORMULA_CONDITION},
    {"<=", BINDS_COMPARISON, OP_AT_MOST, FORMULA_NUMBER, FORMULA_CONDITION},
    {">", BINDS_COMPARISON, OP_GREATER, FORMULA_NUMBER, FORMULA_CONDITION},
    {">=", BINDS_COMPARISON, OP_AT_LEAST, FORMULA_NUMBER, FORMULA_CONDITION},
    {"+", BINDS_SUM, OP_ADD, FORMULA_NUMBER, FORMULA_NUMBER},
    {"-", BINDS_SUM, OP_SUBTRACT, FORMULA_NUMBER, FORMULA_NUMBER},
    {"*", BINDS_PRODUCT, OP_MULTIPLY, FORMULA_NUMBER, FORMULA_NUMBER},
    {"/", BINDS_PRODUCT, OP_DIVIDE, FORMULA_NUMBER, FORMULA_NUMBER},
};

static const char *const type_names[] = {
    [FORMULA_NUMBER] = "a number",
    [FORMULA_CONDITION] = "a condition",
    [FORMULA_THING] = "a thing",
    [FORMULA_GROUP] = "a group",
};

formula *parser_fail_with(parser *self, const failure *why) {
    if (!self->failed) {
        self->why = *why;
        self->failed = true;
    }
    return NULL;
}

formula *parser_fail(parser *self, const char *format, ...) {
    buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);

    failure why;
    failure_set(&why, "%s", buffer_text(&message));
    buffer_free(&message);
    return parser_fail_with(self, &why);
}

formula *parser_refuse_token(parser *self, const char *expected) {
    if (self->next.kind == TOKEN_END) {
        return parser_fail(self, "expected %s, but the formula ends", expected);
    }
    return parser_fail(self, "expected %s, not \"%s\"", expected, self->next.text);
}

static const char *advice_for(formula_type given, formula_type wanted) {
    if (given == FORMULA_GROUP) {
        return wanted == FORMULA_THING ? "; first(...) gives one of it"
                                       : "; use count(...) or any(...)";
    }
    if (given == FORMULA_CONDITION && wanted == FORMULA_NUMBER) {
        return "; use if(condition, a, b)";
    }
    return given == FORMULA_NUMBER && wanted == FORMULA_CONDITION
               ? "; compare it, or use chance(...)"
               : "";
}

bool parser_require(parser *self, const formula *node, formula_type wanted, const char *subject) {
    if (node == NULL) {
        return false;
    }
    if (wanted == FORMULA_ANY || node->type == wanted ||
        (wanted == FORMULA_GROUP && node->type == FORMULA_THING)) {
        return true;
    }
    parser_fail(self, "%s takes %s, not %s%s", subject, type_names[wanted], type_names[node->type],
                advice_for(node->type, wanted));
    return false;
}

bool parser_use_row(parser *self, pack_table which, const row_head *row) {
    if (self->on_row != NULL && !self->on_row(self, which, row)) {
        self->failed = true;
    }
    return !self->failed;
}

static const formula *parse_member(parser *self, const formula *subject, const char *owner) {
    if (self->next.kind != TOKEN_NAME) {
        return parser_refuse_token(self, "a name after the dot");
    }
    token name = token_take(self);
    syntax_add(self, (syntax){.form = SYNTAX_MEMBER, .word = name.text, .count = 1});
    return vocabulary_member(self, subject, owner, name.text);
}

static const formula *parse_name(parser *self) {
    token name = token_take(self);
    if (self->next.kind == TOKEN_SYMBOL && text_equal(self->next.text, "(")) {
        return function_parse(self, name.text);
    }
    if (!text_has_word("result local", name.text)) {
        return vocabulary_name(self, name.text);
    }

    syntax_add(self, (syntax){.form = SYNTAX_NAME, .word = name.text});
    return token_expect(self, ".") ? parse_member(self, NULL, name.text) : NULL;
}

static const formula *parse_value(parser *self) {
    const formula *node = NULL;
    if (self->next.kind == TOKEN_NUMBER) {
        token taken = token_take(self);
        syntax_add(self, (syntax){.form = SYNTAX_NUMBER, .number = taken.number});
        node = node_make(self, (formula){.op = OP_CONSTANT,
                                         .value = taken.number,
                                         .flags = taken.is_percentage ? FORMULA_HAS_PERCENT : 0});
    } else if (self->next.kind == TOKEN_NAME) {
        node = parse_name(self);
    } else if (token_accept(self, "(")) {
        node = parser_expression(self);
        node = token_expect(self, ")") ? node : NULL;
        syntax_add(self, (syntax){.form = SYNTAX_BRACKETS, .count = 1});
    } else {
        return parser_refuse_token(self, "a value");
    }

    while (node != NULL && token_accept(self, ".")) {
        node = parser_require(self, node, FORMULA_THING, "\".\"") ? parse_member(self, node, NULL)
                                                                  : NULL;
    }
    return node;
}

static const formula *parse_binding(parser *self, binding loosest);

static const formula *parse_prefixed(parser *self) {
    bool is_not = token_accept(self, "not");
    if (!is_not && !token_accept(self, "-")) {
        return parse_value(self);
    }

    formula_type type = is_not ? FORMULA_CONDITION : FORMULA_NUMBER;
    const formula *inner = parse_binding(self, is_not ? BINDS_NOT : BINDS_NEGATION);
    if (!parser_require(self, inner, type, is_not ? "\"not\"" : "\"-\"")) {
        return NULL;
    }
    syntax_add(self, (syntax){.form = SYNTAX_PREFIX, .word = is_not ? "not" : "-", .count = 1});
    if (!is_not && inner->op == OP_CONSTANT) {
        return node_make(
            self, (formula){.op = OP_CONSTANT, .value = -inner->value, .flags = inner->flags});
    }
    return node_make(self, (formula){.op = is_not ? OP_NOT : OP_NEGATE,
                                     .type = type,
                                     .arguments = &inner,
                                     .count = 1});
}

static const infix *next_operator(const parser *self, binding loosest) {
    for (size_t i = 0; i < COUNT_OF(operators) && self->next.kind == TOKEN_SYMBOL; i++) {
        if (operators[i].binds >= loosest && text_equal(operators[i].symbol, self->next.text)) {
            return &operators[i];
        }
    }
    return NULL;
}

static const formula *parse_infix(parser *self, const infix *rule, const formula *left) {
    token_take(self);
    const formula *sides[] = {left, parse_binding(self, (binding)(rule->binds + 1))};
    syntax_add(self, (syntax){.form = SYNTAX_INFIX, .word = rule->symbol, .count = 2});

    if (rule->op >= OP_LESS && rule->op <= OP_AT_LEAST && left->op >= OP_LESS &&
        left->op <= OP_AT_LEAST) {
        return parser_fail(self, "comparisons do not chain; write a < b and b < c");
    }

    formula_type takes = rule->takes;
    if (takes == FORMULA_ANY) {
        takes = left->type == FORMULA_GROUP ? FORMULA_THING : left->type;
    }
    char subject[sizeof "\"and\""] = "\"";
    *stpcpy(stpcpy(subject + 1, rule->symbol), "\"") = '\0';
    if (!parser_require(self, sides[0], takes, subject) ||
        !parser_require(self, sides[1], takes, subject)) {
        return NULL;
    }
    return node_make(
        self, (formula){.op = rule->op, .type = rule->gives, .arguments = sides, .count = 2});
}

static const formula *parse_binding(parser *self, binding loosest) {
    if (self->nesting >= PARSER_DEPTH_MAX) {
        return parser_fail(self, "the formula nests more than %d deep", PARSER_DEPTH_MAX);
    }

    self->nesting++;
    const formula *node = parse_prefixed(self);
    for (const infix *rule = NULL; node != NULL && (rule = next_operator(self, loosest)) != NULL;) {
        node = parse_infix(self, rule, node);
    }
    self->nesting--;
    return self->failed ? NULL : node;
}

const formula *parser_expression(parser *self) {
    return parse_binding(self, BINDS_OR);
}

static void keep_spelling(parser *self) {
    buffer text = {0};
    memcpy(&self->written, self->parts.data, sizeof self->written);
    syntax_write(&text, &self->written);
    self->canonical = arena_copy(self->scratch, text.data, text.length);
    buffer_free(&text);

    // Counted in the canonical text, so that what compiles once compiles again from that.
    if (text_length(self->canonical) > PARSER_CHARACTERS_MAX) {
        parser_fail(
            self,
            "the formula is longer than %d characters; move parts of it to the table of formulas",
            PARSER_CHARACTERS_MAX);
    }
}

const formula *parser_run(parser *self, const char *text, formula_type wanted) {
    self->rest = text;
    token_take(self);
    if (self->next.kind == TOKEN_SYMBOL && text_equal(self->next.text, "==")) {
        return parser_fail(self, "a formula does not begin with \"=\", as a spreadsheet's does");
    }

    const formula *node = parser_expression(self);
    if (self->next.kind != TOKEN_END) {
        parser_fail(self,
                    "expected an operator, not \"%s\"; write numbers in full, as in 12000, without "
                    "a unit or a remark, and multiply with *",
                    self->next.text);
    }

    if (!self->failed) {
        keep_spelling(self);
    }
    buffer_free(&self->parts);
    return !self->failed && parser_require(self, node, wanted, "this") ? node : NULL;
}
