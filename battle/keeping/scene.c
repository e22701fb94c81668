#include "battle/keeping/scene.h"

#include "base/buffer.h"

const char *scene_holder(const keeping_scene *scene, const variable_row *row) {
    const char *const holders[] = {[VARIABLE_PLAYER] = NULL,
                                   [VARIABLE_UNIT] = scene->unit,
                                   [VARIABLE_STAGE] = scene->stage,
                                   [VARIABLE_EXCHANGE] = scene->exchange};
    return holders[row->scope];
}

static bool is_at_hand(const keeping_scene *scene, const variable_row *row) {
    return row->scope == VARIABLE_PLAYER || scene_holder(scene, row) != NULL;
}

static int64_t read_scene(const variable_reader *base, const variable_row *row,
                          const char *holder) {
    const keeping_scene *scene = (const keeping_scene *)base;
    if (holder != NULL && strcmp(holder, VARIABLE_TOTAL) == 0) {
        return keeping_total(scene->changes, row);
    }
    if (holder == NULL && !is_at_hand(scene, row)) {
        return variable_start(row, NULL);
    }
    return keeping_read(scene->changes, row, holder != NULL ? holder : scene_holder(scene, row))
        .value;
}

keeping_scene scene_of(keeping_changes *changes, const char *stage, const char *exchange,
                       const char *unit_id) {
    return (keeping_scene){{read_scene}, changes, stage, exchange, unit_id};
}

profile scene_profile(const keeping_scene *scene) {
    const keeping_player *player = &scene->changes->player;
    return (profile){.level = player->level,
                     .players = 1,
                     .owned = player->assets,
                     .collection = &player->collection,
                     .variables = &scene->reader};
}

static void add_need(variable_needs *needs, variable_need need) {
    if (needs->count < VARIABLE_NEEDS_MAX) {
        needs->entries[needs->count++] = need;
    }
}

static const formula *unnamed(const formula *node) {
    return node->op == OP_NAMED ? unnamed(node->arguments[0]) : node;
}

// Whether the formula is just something that the player has, and may be told of.
static bool name_subject(const formula *node, variable_need *need) {
    if (node->op == OP_KEPT) {
        const variable_read *wanted = node->row;
        *need = (variable_need){"variable", wanted->row->head.id, .holder = wanted->holder};
        return !wanted->row->hidden;
    }
    *need = node->op == OP_OWNED ? (variable_need){.kind = "asset", .id = node->row}
                                 : (variable_need){.kind = "level"};
    return node->op == OP_OWNED || node->op == OP_LEVEL;
}

static bool betrays_secret(const formula *node) {
    bool betrays = node->op == OP_KEPT && ((const variable_read *)node->row)->row->hidden;
    for (size_t i = 0; !betrays && i < node->count; i++) {
        betrays = betrays_secret(node->arguments[i]);
    }
    return betrays;
}

// Finds the comparisons that fail, among those that `and` joins.
static void find_needs(const reader *with, const formula *node, variable_needs *needs) {
    static const char *const signs[][2] = {
        [OP_EQUAL] = {"==", "=="},   [OP_UNEQUAL] = {"!=", "!="}, [OP_LESS] = {"<", ">"},
        [OP_AT_MOST] = {"<=", ">="}, [OP_GREATER] = {">", "<"},   [OP_AT_LEAST] = {">=", "<="},
    };
    node = unnamed(node);
    if (node->op == OP_AND) {
        find_needs(with, node->arguments[0], needs);
        find_needs(with, node->arguments[1], needs);
        return;
    }
    if (node->op < OP_EQUAL || node->op > OP_AT_LEAST || evaluate(with, node) != 0 ||
        betrays_secret(node)) {
        return;
    }

    for (size_t side = 0; side < 2; side++) {
        variable_need need;
        if (name_subject(unnamed(node->arguments[side]), &need)) {
            need.must = signs[node->op][side];
            need.has = evaluate(with, node->arguments[side]);
            need.value = evaluate(with, node->arguments[1 - side]);
            add_need(needs, need);
            return;
        }
    }
}

static void append_need(buffer *out, const variable_need *need) {
    bool is_total = need->holder != NULL && strcmp(need->holder, VARIABLE_TOTAL) == 0;
    buffer_append_text(out, need->id != NULL ? need->id : need->kind);
    if (need->holder != NULL) {
        buffer_format(out, " in %s", is_total ? "all" : need->holder);
    }
    buffer_format(out, " must be %s ", need->must);
    buffer_append_decimal(out, need->value, FIXED_DECIMALS);
    buffer_append_text(out, ", and is ");
    buffer_append_decimal(out, need->has, FIXED_DECIMALS);
}

// The message has room for only the first need.
static bool refuse(keeping_changes *changes, const char *reason, const char *field, buffer *text) {
    if (changes->needs.count > 0) {
        buffer_append_text(text, ": ");
        append_need(text, &changes->needs.entries[0]);
    }
    keeping_refuse(changes, reason, field, "%s.", buffer_text(text));
    buffer_free(text);
    return false;
}

bool scene_require(const keeping_scene *scene, const profile *known, const formula *condition,
                   const char *field, const char *what) {
    reader with = {.profile = known};
    if (condition == NULL || evaluate(&with, condition) != 0) {
        return true;
    }

    buffer text = {0};
    find_needs(&with, condition, &scene->changes->needs);
    buffer_format(&text, "The condition for %s is not met", what);
    return refuse(scene->changes, "condition", field, &text);
}

static int64_t *evaluate_all(const keeping_scene *scene, const profile *known, row_map map) {
    int64_t *values = arena_new(scene->changes->pool, map.count, sizeof *values);
    for (size_t i = 0; i < map.count; i++) {
        values[i] = evaluate(&(reader){.profile = known}, map.at[i].value) / FIXED_ONE;
    }
    return values;
}

bool scene_spend(const keeping_scene *scene, const profile *known, row_map spends) {
    if (spends.count == 0) {
        return true;
    }

    keeping_changes *changes = scene->changes;
    const int64_t *counts = evaluate_all(scene, known, spends);
    bool is_short = false;
    for (size_t i = 0; i < spends.count; i++) {
        const variable_row *row = spends.at[i].row;
        int64_t has = read_scene(&scene->reader, row, NULL);
        fixed least = fixed_add(row->min, fixed_of(counts[i]));
        if (counts[i] > 0 && is_at_hand(scene, row) && fixed_of(has) >= least) {
            keeping_write(changes, row, scene_holder(scene, row), has - counts[i]);
        } else if (counts[i] > 0) {
            is_short = true;
            if (!row->hidden) {
                add_need(&changes->needs, (variable_need){"variable", row->head.id, NULL,
                                                          ">=", least, fixed_of(has)});
            }
        }
    }
    if (!is_short) {
        return true;
    }

    buffer text = {0};
    buffer_append_text(&text, "There is not enough left for that");
    return refuse(changes, "variable", "", &text);
}

void scene_set(const keeping_scene *scene, const profile *known, row_map sets) {
    const int64_t *values = sets.count > 0 ? evaluate_all(scene, known, sets) : NULL;
    for (size_t i = 0; i < sets.count; i++) {
        const variable_row *row = sets.at[i].row;
        if (is_at_hand(scene, row)) {
            keeping_write(scene->changes, row, scene_holder(scene, row), values[i]);
        }
    }
}
