// Writes out a skill's description for each of its levels. `{power}` in one stands for the skill's
// parameter of that id. Any other braces are text, as is all that stands in double braces.
#include "battle/compiler/descriptions.h"

enum {
    PLACEHOLDERS_MAX = 32,
    PARAM_STEPS_MAX = 1000,
    DESCRIPTIONS_BYTES_MAX = 64 * 1024, // Of one skill, over all its levels.
    PERCENT_DECIMALS = 2,
};

typedef struct placeholder {
    const char *start; // At its opening brace.
    const char *end;   // Past its closing one.
    const param_row *param;
    const formula *by_level;
} placeholder;

// A skill's description in one language.
typedef struct description {
    draft *row;
    table_origin origin;
    const char **text;
    const char *const **by_level;
} description;

// The rewriting of one parameter as a profile formula.
typedef struct rewriting {
    arena *pool;
    const skill_row *skill;
    int64_t steps_left;
} rewriting;

static const formula *keep(rewriting *self, formula node) {
    node.evaluate = formula_evaluator(&node);
    return arena_copy(self->pool, &node, sizeof node);
}

static const formula *rewrite(rewriting *self, const formula *node);

static const formula *rewrite_param(rewriting *self, const param_row *param) {
    const formula *value = pack_map_find(self->skill->params, param);
    return value != NULL ? rewrite(self, value)
                         : keep(self, (formula){.op = OP_CONSTANT, .value = param->fallback});
}

// Puts `level` for `skill.level`, and the skill's other parameters for their names. Returns NULL if
// anything else of a battle is needed.
static const formula *rewrite(rewriting *self, const formula *node) {
    if (self->steps_left-- <= 0 || node->op == OP_PLAYERS || node->op == OP_KEPT ||
        (node->flags & FORMULA_ROLLS) != 0) {
        return NULL;
    }
    if (node->op >= OP_ROLE) {
        const formula *subject = node->count > 0 ? node->arguments[0] : node;
        if (subject->op != OP_ROLE || subject->value != ROLE_SKILL) {
            return NULL;
        }
        if (node->op == OP_PROPERTY && node->value == PROPERTY_LEVEL) {
            return keep(self, (formula){.op = OP_LEVEL});
        }
        return node->op == OP_PARAM ? rewrite_param(self, node->row) : NULL;
    }

    formula copy = *node;
    const formula **arguments = arena_new(self->pool, node->count + 1, sizeof(const formula *));
    for (size_t i = 0; i < node->count; i++) {
        arguments[i] = rewrite(self, node->arguments[i]);
        if (arguments[i] == NULL) {
            return NULL;
        }
    }
    copy.arguments = arguments;
    return keep(self, copy);
}

static void warn_of_near_miss(compilation *self, table_origin origin, const char *name) {
    text_suggestion guess = {.word = name};
    names_offer_rows(&guess, self->pack, TABLE_PARAMS);
    if (guess.best != NULL && !self->options.is_canonical) {
        table_warning(self->problems, origin, "players will see {%s} as it is (did you mean {%s}?)",
                      name, guess.best);
    }
}

// Finds the first placeholder in `text`. Its `param` is NULL if there is none.
static placeholder find_placeholder(compilation *self, table_origin origin, const char *text) {
    for (const char *start = strchr(text, '{'); start != NULL; start = strchr(start, '{')) {
        size_t braces = strspn(start, "{");
        size_t length = strcspn(start + braces, "{}");
        if (braces == 1 && start[length + 1] == '}' && length < BATTLE_ID_SIZE) {
            char name[BATTLE_ID_SIZE] = {0};
            memcpy(name, start + 1, length);
            const param_row *param = pack_find(self->pack, TABLE_PARAMS, name);
            if (param != NULL) {
                return (placeholder){.start = start, .end = start + length + 2, .param = param};
            }
            warn_of_near_miss(self, origin, name);
        }
        start += braces;
    }
    return (placeholder){0};
}

static void write_level(buffer *out, const char *text, const placeholder *places, size_t count,
                        int level) {
    for (const placeholder *place = places; place < places + count; text = place++->end) {
        bool is_share = place->param->percent;
        buffer_append(out, text, (size_t)(place->start - text));
        buffer_append_decimal(
            out, battle_evaluate_profile(place->by_level, level, 1, (battle_amounts){0}),
            FIXED_DECIMALS - (is_share ? PERCENT_DECIMALS : 0));
        buffer_append_text(out, is_share ? "%" : "");
    }
    buffer_append_text(out, text);
}

static bool write_levels(compilation *self, description of, const placeholder *places, size_t count,
                         failure *why) {
    const skill_row *skill = (const skill_row *)of.row->row;
    const char **texts = arena_new(self->kept, (size_t)skill->max_level, sizeof(const char *));
    buffer text = {0};
    size_t bytes = 0;
    bool varies = false;
    for (int i = 0; i < skill->max_level && bytes <= DESCRIPTIONS_BYTES_MAX; i++) {
        text.length = 0;
        write_level(&text, *of.text, places, count, i + 1);
        texts[i] = arena_string(self->kept, buffer_text(&text));
        varies = varies || !text_equal(texts[i], texts[0]);
        bytes += text.length;
    }
    buffer_free(&text);
    if (bytes > DESCRIPTIONS_BYTES_MAX) {
        return failure_set(why, "written out for every level, it has more than %d bytes",
                           DESCRIPTIONS_BYTES_MAX);
    }

    *of.text = texts[0];
    *of.by_level = varies ? texts : NULL;
    return true;
}

static bool fill_in(compilation *self, description of, failure *why) {
    const skill_row *skill = (const skill_row *)of.row->row;
    placeholder places[PLACEHOLDERS_MAX];
    size_t count = 0;

    for (placeholder next = find_placeholder(self, of.origin, *of.text); next.param != NULL;
         next = find_placeholder(self, of.origin, next.end)) {
        if (count == PLACEHOLDERS_MAX) {
            return failure_set(why, "it can show at most %d parameters", PLACEHOLDERS_MAX);
        }
        next.by_level =
            rewrite_param(&(rewriting){&self->scratch, skill, PARAM_STEPS_MAX}, next.param);
        if (next.by_level == NULL) {
            return failure_set(why,
                               "{%s} can be shown only if it is a short formula of numbers, "
                               "lookups, skill.level and other such parameters",
                               next.param->head.id);
        }
        places[count++] = next;
    }
    return count == 0 || write_levels(self, of, places, count, why);
}

static void fill_or_refuse(compilation *self, description of) {
    failure why;
    // A stored pack must load whatever its texts say, so there such a one stays as it was written.
    if (!fill_in(self, of, &why) && !self->options.is_canonical) {
        draft_fail(self, of.row, of.origin, &why);
    }
}

void descriptions_fill(compilation *self, draft *row) {
    row_head *head = row->row;
    if (head->description != NULL) {
        const draft_cell *cell =
            draft_find_cell(row, schema_find_column(TABLE_SKILLS, "description"));
        fill_or_refuse(self, (description){row, cell->written.origin, &head->description,
                                           &head->descriptions});
    }
    for (row_texts *texts = head->translations; texts != NULL; texts = texts->next) {
        if (texts->description != NULL) {
            const draft_cell *cell = translations_find_cell(row, texts->description);
            fill_or_refuse(self, (description){row, cell->written.origin, &texts->description,
                                               &texts->descriptions});
        }
    }
}
