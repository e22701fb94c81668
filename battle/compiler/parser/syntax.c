// Keeps a formula as it was written, and writes it in its one spelling.
#include "battle/compiler/parser/parser.h"

void syntax_add(parser *self, syntax node) {
    if (self->failed) {
        return;
    }

    node.word = node.word != NULL ? arena_string(self->scratch, node.word) : "";
    if (node.count > 0) {
        size_t size = node.count * sizeof node;
        self->parts.length -= size;
        node.parts = arena_copy(self->scratch, self->parts.data + self->parts.length, size);
    }
    buffer_append(&self->parts, &node, sizeof node);
}

static void write_bracketed(buffer *out, const syntax *tree) {
    buffer_append_byte(out, '(');
    for (size_t i = 0; i < tree->count; i++) {
        buffer_append_text(out, i > 0 ? ", " : "");
        syntax_write(out, &tree->parts[i]);
    }
    buffer_append_byte(out, ')');
}

void syntax_write(buffer *out, const syntax *tree) {
    switch (tree->form) {
    case SYNTAX_NUMBER:
        buffer_append_decimal(out, tree->number, FIXED_DECIMALS);
        break;
    case SYNTAX_NAME:
    case SYNTAX_ID:
        token_append_name(out, tree->word);
        break;
    case SYNTAX_MEMBER:
        syntax_write(out, tree->parts);
        buffer_append_byte(out, '.');
        token_append_name(out, tree->word);
        break;
    case SYNTAX_CALL:
    case SYNTAX_BRACKETS:
        buffer_append_text(out, tree->word);
        write_bracketed(out, tree);
        break;
    case SYNTAX_PREFIX:
        buffer_append_text(out, text_equal(tree->word, "not") ? "not " : tree->word);
        syntax_write(out, tree->parts);
        break;
    case SYNTAX_INFIX:
        syntax_write(out, &tree->parts[0]);
        buffer_format(out, " %s ", tree->word);
        syntax_write(out, &tree->parts[1]);
        break;
    }
}
