// Turns the text of a formula into a checked tree. Private to the compiler.
#pragma once

#include "base/memory.h"
#include "battle/compiler/schema/names.h"
#include "battle/syntax.h"

enum {
    PARSER_CHARACTERS_MAX = 2000,
    PARSER_DEPTH_MAX = 100,
    PARSER_COST_MAX = 1000000,

    // Beside the flags of formula.h.
    FORMULA_READS_IT = 1 << 9, // Of a group that lies outside the formula.
    FORMULA_READS_OWNED = 1 << 10,
    FORMULA_HAS_PERCENT = 1 << 11, // A number in it was written with a % sign.
};

typedef enum token_kind {
    TOKEN_END,
    TOKEN_NUMBER,
    TOKEN_NAME,
    TOKEN_SYMBOL, // Also `and`, `or` and `not`.
    TOKEN_INVALID,
} token_kind;

typedef struct token {
    token_kind kind;
    char text[BATTLE_ID_SIZE]; // A name without its quotes; a symbol in its usual spelling.
    fixed number;
    bool is_percentage;
} token;

// The name that a group gives its candidate, within those of the groups around.
typedef struct candidate_name {
    char text[BATTLE_ID_SIZE];
    const struct candidate_name *outer;
} candidate_name;

// Set the first members, and zero the rest.
typedef struct parser {
    const battle_pack *pack;
    arena *pool;    // For the checked tree.
    arena *scratch; // For `written` and `canonical`.
    int nesting;    // Of the formulas that are waiting for this one.

    // Hears of each row that is named, and must have a formula or selector compiled by the time
    // it returns. Returns false if that one is wrong. NULL if the pack is complete.
    bool (*on_row)(struct parser *self, pack_table which, const row_head *row);

    failure why; // Its message stays empty if the fault is another row's.
    bool failed;
    bool rounded;          // A number had more decimals than the engine keeps.
    syntax written;        // These two are set if the formula is right.
    const char *canonical; // Its one spelling.

    buffer parts; // Of syntax: what has been read, and is not yet a part of anything.
    const char *rest;
    token next;
    const candidate_name *candidates;
} parser;

// Returns NULL if the formula is wrong, or does not give `wanted`.
const formula *parser_run(parser *self, const char *text, formula_type wanted);

// tokens.c

// Reads `-?DIGITS[.DIGITS][%]`, and returns what follows: NULL if there is no number or it is too
// large. Sets `rounded` if it had to.
const char *token_read_number(const char *text, fixed *number, bool *rounded);

// Refuses a rounded number that is so small that rounding may have moved it by over a hundredth.
MUST_USE bool token_check_rounding(fixed rounded, failure *why);

// Moves on to the next token, and returns the one that was next.
token token_take(parser *self);

// Takes the next token if it is this symbol.
bool token_accept(parser *self, const char *symbol);
bool token_expect(parser *self, const char *symbol);

// Appends a name, in quotes if it needs them.
void token_append_name(buffer *out, const char *name);

// syntax.c

// Notes what has just been read. It takes the last `count` that were noted as its parts.
void syntax_add(parser *self, syntax node);

// parser.c

// Keeps the first fault. Returns NULL.
PRINTF_LIKE(2) formula *parser_fail(parser *self, const char *format, ...);
formula *parser_fail_with(parser *self, const failure *why);
formula *parser_refuse_token(parser *self, const char *expected);
const formula *parser_expression(parser *self);

// `subject` says what it is that wants the type.
bool parser_require(parser *self, const formula *node, formula_type wanted, const char *subject);
bool parser_use_row(parser *self, pack_table which, const row_head *row);

// nodes.c

// Copies the node with its arguments, and works out its flags, depth and cost. NULL past a limit.
const formula *node_make(parser *self, formula node);

// Whether a node of this kind works out its second argument for each candidate of its first.
static inline bool node_loops(formula_op op) {
    return (op >= OP_COUNT && op <= OP_HIGHEST) || op == OP_FILTER;
}

// functions.c, just after the opening bracket.
const formula *function_parse(parser *self, const char *name);

// If the name is a function's, fails with how that is called, and returns true.
bool function_refuse_bare(parser *self, const char *name);

// Whether it names a function that gives a thing or a group.
bool function_gives_things(const char *name);

// vocabulary.c

const formula *vocabulary_name(parser *self, const char *name);

// Whether a candidate could be called this here, without hiding anything.
bool vocabulary_is_free(const parser *self, const char *name);

// `subject` is NULL for the members of `result` and `local`, which `owner` then names.
const formula *vocabulary_member(parser *self, const formula *subject, const char *owner,
                                 const char *name);

// Whether formulas already give a meaning to the name: alone, after a thing, or after `event`.
bool vocabulary_has_name(const char *name);
bool vocabulary_has_property(const char *name);
bool vocabulary_has_detail(const char *name);
