// A formula as it was written, for whoever shows or rewrites one. compiler_parse_formula makes it.
// battle/formula.h has the tree that the engine runs, in which the names are gone.
#pragma once

#include "base/buffer.h"
#include "base/fixed.h"

// Each one's comment says what its `word` and its `parts` are.
typedef enum syntax_form {
    SYNTAX_NUMBER,   // It has neither.
    SYNTAX_NAME,     // A role, a group, a named formula or a selector.
    SYNTAX_ID,       // An argument that names a row, a tag or a restriction.
    SYNTAX_MEMBER,   // What follows the dot, and its subject.
    SYNTAX_CALL,     // The function, and its arguments.
    SYNTAX_PREFIX,   // `not` or `-`, and its operand.
    SYNTAX_INFIX,    // The operator in its usual spelling, and its two sides.
    SYNTAX_BRACKETS, // No word, and what they hold.
} syntax_form;

typedef struct syntax {
    syntax_form form;
    const char *word; // "" if it has none.
    fixed number;
    const struct syntax *parts;
    size_t count;
} syntax;

// Appends the formula in its one spelling. A pack's hash depends on that, so it must never change.
void syntax_write(buffer *out, const syntax *tree);
