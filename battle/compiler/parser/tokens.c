// The words, numbers and symbols of formulas.
#include <strings.h>

#include "battle/cells/spelling.h"
#include "battle/compiler/parser/parser.h"

enum {
    DECIMAL_BASE = 10,
    PERCENT_DECIMALS = 2,
    ASCII_END = 0x80,
    ROUNDED_MIN = 50, // In ten-thousandths.
};

static const char digits[] = "0123456789";

// How each may be written, the longer first, and then its usual spelling.
static const char *const symbols[][2] = {
    {"||", "or"}, {"&&", "and"}, {"==", "=="}, {"!=", "!="}, {"<>", "!="},
    {"<=", "<="}, {">=", ">="},  {"=", "=="},  {"!", "not"}, {"<", "<"},
    {">", ">"},   {"+", "+"},    {"-", "-"},   {"*", "*"},   {"/", "/"},
    {"(", "("},   {")", ")"},    {",", ","},   {".", "."},
};

static const char *const word_operators[] = {"and", "or", "not"};

const char *token_read_number(const char *text, fixed *number, bool *rounded) {
    bool negative = *text == '-';
    const char *whole = negative ? text + 1 : text;
    size_t whole_count = strspn(whole, digits);
    const char *fraction = whole + whole_count;
    size_t fraction_count = *fraction == '.' ? strspn(fraction + 1, digits) : 0;
    fraction += fraction_count > 0 ? 1 : 0;
    if (whole_count + fraction_count == 0) {
        return NULL;
    }

    const char *end = fraction + fraction_count;
    bool percent = end[strspn(end, " ")] == '%';
    size_t kept = percent ? FIXED_DECIMALS - PERCENT_DECIMALS : FIXED_DECIMALS;
    fixed value = 0;
    for (size_t i = 0; i < whole_count + kept; i++) {
        const char *digit = i < whole_count ? &whole[i] : &fraction[i - whole_count];
        if (value > FIXED_MAX / DECIMAL_BASE) {
            return NULL;
        }
        value = value * DECIMAL_BASE + (i < whole_count + fraction_count ? *digit - '0' : 0);
    }
    if (fraction_count > kept && strspn(fraction + kept, "0") < fraction_count - kept) {
        value = fixed_add(value, fraction[kept] >= '5' ? 1 : 0);
        *rounded = true;
    }

    *number = negative ? -value : value;
    return percent ? end + strspn(end, " ") + 1 : end;
}

bool token_check_rounding(fixed rounded, failure *why) {
    if (fixed_max(rounded, -rounded) >= ROUNDED_MIN) {
        return true;
    }
    buffer text = {0};
    buffer_append_decimal(&text, rounded, FIXED_DECIMALS);
    failure_set(why,
                "numbers have %d decimals, so this would become %s; write that, or in a formula "
                "multiply first and divide last, as in x * 3 / 100000",
                FIXED_DECIMALS, buffer_text(&text));
    buffer_free(&text);
    return false;
}

static size_t name_length(const char *text) {
    size_t length = 0;
    while (text[length] == '_' || (unsigned char)text[length] >= ASCII_END ||
           (text[length] >= 'a' && text[length] <= 'z') ||
           (text[length] >= 'A' && text[length] <= 'Z') ||
           (length > 0 && spelling_is_digit(text[length]))) {
        length++;
    }
    return length;
}

static const char *word_operator(const char *word) {
    for (size_t i = 0; i < COUNT_OF(word_operators); i++) {
        if (strcasecmp(word, word_operators[i]) == 0) {
            return word_operators[i];
        }
    }
    return NULL;
}

static void read_name(parser *self, token *next) {
    const char *text = self->rest;
    bool quoted = *text == '\'' || *text == '"';
    size_t length = quoted ? strcspn(text + 1, (char[]){*text, '\0'}) : name_length(text);
    if (quoted && text[length + 1] == '\0') {
        parser_fail(self, "the quote %c is not closed", *text);
        return;
    }
    if (length >= sizeof next->text) {
        parser_fail(self, "a name is longer than %zu bytes", sizeof next->text - 1);
        return;
    }

    memcpy(next->text, quoted ? text + 1 : text, length);
    self->rest += quoted ? length + 2 : length;
    const char *symbol = quoted ? NULL : word_operator(next->text);
    next->kind = symbol != NULL ? TOKEN_SYMBOL : TOKEN_NAME;
    if (symbol != NULL) {
        text_copy(next->text, sizeof next->text, symbol);
    }
}

static void read_number(parser *self, token *next) {
    bool rounded = false;
    const char *end = token_read_number(self->rest, &next->number, &rounded);
    if (end == NULL) {
        parser_fail(self, "a number must be below 100000000000000");
        return;
    }
    failure why;
    if (rounded && !token_check_rounding(next->number, &why)) {
        parser_fail(self, "%s", why.message);
        return;
    }
    self->rounded = self->rounded || rounded;

    size_t size = (size_t)(end - self->rest) + 1;
    text_copy(next->text, size < sizeof next->text ? size : sizeof next->text, self->rest);
    next->kind = TOKEN_NUMBER;
    next->is_percentage = end[-1] == '%';
    self->rest = end;
}

static void read_symbol(parser *self, token *next) {
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        size_t length = strlen(symbols[i][0]);
        if (strncmp(self->rest, symbols[i][0], length) == 0) {
            text_copy(next->text, sizeof next->text, symbols[i][1]);
            next->kind = TOKEN_SYMBOL;
            self->rest += length;
            return;
        }
    }

    char symbol = *self->rest;
    if (symbol == '%' || symbol == '^') {
        parser_fail(self, symbol == '%'
                              ? "\"%%\" can only follow a number; for a remainder, use mod(a, b)"
                              : "for a power, use pow(x, n)");
    } else {
        parser_fail(self, "\"%c\" has no meaning in a formula", symbol);
    }
}

token token_take(parser *self) {
    token taken = self->next;
    self->next = (token){.kind = TOKEN_INVALID};
    self->rest += strspn(self->rest, " \t\r\n");

    const char *text = self->rest;
    if (*text == '\0') {
        self->next.kind = TOKEN_END;
    } else if (spelling_is_digit(*text) || (*text == '.' && spelling_is_digit(text[1]))) {
        read_number(self, &self->next);
    } else if (*text == '\'' || *text == '"' || name_length(text) > 0) {
        read_name(self, &self->next);
    } else {
        read_symbol(self, &self->next);
    }
    return taken;
}

bool token_accept(parser *self, const char *symbol) {
    bool found = self->next.kind == TOKEN_SYMBOL && text_equal(self->next.text, symbol);
    if (found) {
        token_take(self);
    }
    return found;
}

bool token_expect(parser *self, const char *symbol) {
    if (!token_accept(self, symbol)) {
        parser_refuse_token(self, (char[]){'"', *symbol, '"', '\0'});
    }
    return !self->failed;
}

void token_append_name(buffer *out, const char *name) {
    bool plain = name_length(name) == strlen(name) && word_operator(name) == NULL;
    buffer_format(out, plain ? "%s" : "'%s'", name);
}
