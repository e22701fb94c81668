#include "tests/battle/engine/games/grammar.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"

enum {
    FILE_BYTES_MAX = 1 << 20,
    RULES_MAX = 192,
    CHOICES_MAX = 64,
    DEPTH_FREE = 14,
    OPTIONAL_ODDS = 4,
    REPEATS_MAX = 3,
};

// An alternative stands in `choices` as many times as its weight.
typedef struct rule {
    slice name;
    slice choices[CHOICES_MAX];
    uint32_t count;
} rule;

static buffer text;
static rule rules[RULES_MAX];
static size_t rule_count;

_Noreturn static void fail(const char *problem, slice where) {
    (void)fprintf(stderr, "tables.grammar: %s: %.*s\n", problem, (int)where.length, where.data);
    abort();
}

// Adds the alternative that begins here, and returns its end.
static const char *add_choice(rule *to, const char *start) {
    bool is_weighted = start[strspn(start, "0123456789")] == '*';
    long weight = is_weighted ? strtol(start, NULL, 10) : 1;
    start = is_weighted ? strchr(start, ' ') + 1 : start;

    const char *end = strchr(start, '\n');
    while (strncmp(end, "\n   ", 4) == 0) {
        end = strchr(end + 1, '\n');
    }
    for (; weight > 0; weight--) {
        if (to->count == CHOICES_MAX) {
            fail("too many alternatives", to->name);
        }
        to->choices[to->count++] = (slice){start, (size_t)(end - start)};
    }
    return end;
}

static void load(void) {
    failure why;
    if (!file_read(TURNSTONE_SOURCE_FOLDER "/tests/battle/engine/games/tables.grammar",
                   FILE_BYTES_MAX, &text, &why)) {
        fail("cannot be read", slice_of(why.message));
    }

    for (const char *line = buffer_text(&text); *line != '\0'; line = strchr(line, '\n') + 1) {
        if (*line == ' ' && rule_count > 0) {
            line = add_choice(&rules[rule_count - 1], line + 2);
        } else if (*line != '#' && *line != '\n') {
            slice name = {line, strcspn(line, ":")};
            if (rule_count == RULES_MAX) {
                fail("too many rules", name);
            }
            rules[rule_count++].name = name;
        }
    }
}

static const rule *find(slice name) {
    for (size_t i = 0; i < rule_count; i++) {
        if (rules[i].name.length == name.length &&
            memcmp(rules[i].name.data, name.data, name.length) == 0) {
            return &rules[i];
        }
    }
    fail("no such rule", name);
}

static uint32_t times_of(char mark, dice *luck, bool is_free) {
    if (mark == '?') {
        return is_free && dice_roll(luck, OPTIONAL_ODDS) == 0;
    }
    return mark == '+' && is_free ? 1 + dice_roll(luck, REPEATS_MAX) : 1;
}

static void expand(const rule *from, dice *luck, int depth, buffer *out) {
    bool is_free = depth < DEPTH_FREE;
    slice choice = from->choices[is_free ? dice_roll(luck, from->count) : 0];
    const char *end = choice.data + choice.length;

    for (const char *next = choice.data; next < end;) {
        const char *use = memchr(next, '$', (size_t)(end - next));
        buffer_append(out, next, (size_t)((use != NULL ? use : end) - next));
        if (use == NULL) {
            return;
        }

        slice name = {use + 1, 0};
        while (strchr("abcdefghijklmnopqrstuvwxyz_0123456789", name.data[name.length]) != NULL) {
            name.length++;
        }
        char mark = name.data[name.length];
        next = name.data + name.length + (mark == '?' || mark == '+');
        for (uint32_t left = times_of(mark, luck, is_free); left > 0; left--) {
            expand(find(name), luck, depth + 1, out);
            buffer_append_text(out, left > 1 ? ", " : "");
        }
    }
}

void grammar_expand(const char *rule_name, dice *luck, buffer *out) {
    if (rule_count == 0) {
        load();
    }
    expand(find(slice_of(rule_name)), luck, 0, out);
}
