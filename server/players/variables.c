#include "server/players/variables.h"

#include <stdlib.h>

#include "base/text.h"
#include "battle/rows.h"
#include "protocol/json/battle_json.h"
#include "storage/operations/players/variables.h"

// The values and their keys are one allocation.
void variables_fill(struct player *player, variable_values values) {
    size_t size = values.count * sizeof(variable_value);
    for (size_t i = 0; i < values.count; i++) {
        size += strlen(values.entries[i].key) + 1;
    }

    variable_value *entries = values.count > 0 ? memory_new(1, size) : NULL;
    char *text = entries != NULL ? (char *)(entries + values.count) : NULL;
    for (size_t i = 0; text != NULL && i < values.count; i++) {
        entries[i] = values.entries[i];
        entries[i].key = text;
        text = stpcpy(text, values.entries[i].key) + 1;
    }
    free(player->variables);
    player->variables = entries;
    player->variable_count = values.count;
}

void variables_apply(struct core *core, struct player *player, keeping_changes *changes) {
    variable_values next = keeping_next_variables(changes);
    if (next.entries == changes->player.variables.entries) {
        return;
    }

    for (size_t i = 0; i < changes->variables.count; i++) {
        if (keeping_find_value(next, changes->variables.entries[i].key) != NULL) {
            storage_variable_set(core_batch(core), player->id, &changes->variables.entries[i]);
        }
    }
    for (size_t i = 0; changes->instances != NULL && i < player->variable_count; i++) {
        if (keeping_find_value(next, player->variables[i].key) == NULL) {
            storage_variable_delete(core_batch(core), player->id, player->variables[i].key);
        }
    }
    variables_fill(player, next);
    changes->player.variables = (variable_values){player->variables, player->variable_count};
}

// The values stay where they are, since another list may be open on the same player.
void variables_follow_clock(struct core *core, struct player *player, keeping_changes changes) {
    keeping_follow_clock(&changes);
    for (size_t i = 0; i < changes.variables.count; i++) {
        const variable_value *mended = &changes.variables.entries[i];
        players_hold(core, player);
        *(variable_value *)keeping_find_value(changes.player.variables, mended->key) = *mended;
        storage_variable_set(core_batch(core), player->id, mended);
        players_release(core, player);
    }
}

void variables_write_reading(buffer *out, const keeping_changes *changes, const variable_row *row,
                             const char *holder) {
    keeping_reading now = keeping_read(changes, row, holder);
    json_integer(out, "value", now.value);
    if (row->max != NULL) {
        json_integer(out, "max", now.max);
    }
    if (row->refill_seconds > 0) {
        json_integer(out, "refill_to", now.refill_to);
    }
    if (now.next_unix_ms != 0) {
        json_integer(out, "next_at", now.next_unix_ms);
    }
}

static bool names(row_map map, const variable_row *row) {
    for (size_t i = 0; i < map.count; i++) {
        if (map.at[i].row == row) {
            return true;
        }
    }
    return false;
}

// One draw's pity counter means nothing beside another exchange.
static bool is_shown(const battle_pack *pack, const variable_row *row, variable_scope scope,
                     const char *holder) {
    if (row->hidden || row->scope != scope) {
        return false;
    }
    const exchange_row *exchange =
        scope == VARIABLE_EXCHANGE ? pack_find(pack, TABLE_EXCHANGES, holder) : NULL;
    return exchange == NULL || names(exchange->spends, row) || names(exchange->sets, row);
}

void variables_write(buffer *out, const keeping_changes *changes, variable_scope scope,
                     const char *holder) {
    bool is_open = false;
    const variable_row *row = NULL;
    for (size_t i = 0; (row = pack_row(changes->pack, TABLE_VARIABLES, i)) != NULL; i++) {
        if (!is_shown(changes->pack, row, scope, holder)) {
            continue;
        }
        if (!is_open) {
            json_object(out, "variables");
            is_open = true;
        }
        json_key(out, row->head.id);
        json_object(out, NULL);
        variables_write_reading(out, changes, row, holder);
        json_object_end(out);
    }
    if (is_open) {
        json_object_end(out);
    }
}

void variables_write_amounts(buffer *out, const char *key, const battle_pack *pack,
                             battle_amounts amounts) {
    bool is_open = false;
    for (size_t i = 0; i < amounts.count; i++) {
        if (!keeping_shows_variable(pack, amounts.entries[i].asset)) {
            continue;
        }
        if (!is_open) {
            json_object(out, key);
            is_open = true;
        }
        json_key(out, amounts.entries[i].asset);
        json_integer(out, NULL, amounts.entries[i].count);
    }
    if (is_open) {
        json_object_end(out);
    }
}

void variables_write_needs(buffer *out, const variable_needs *needs) {
    if (needs->count == 0) {
        return;
    }

    json_array(out, "needs");
    for (size_t i = 0; i < needs->count; i++) {
        const variable_need *need = &needs->entries[i];
        json_object(out, NULL);
        json_string(out, "kind", need->kind);
        json_optional(out, "id", need->id);
        json_optional(out, "of", need->holder);
        json_string(out, "must", need->must);
        battle_json_write_number(out, "value", need->value);
        battle_json_write_number(out, "has", need->has);
        json_object_end(out);
    }
    json_array_end(out);
}

bool variables_read_changes(const cJSON *body, keeping_changes *changes, int sign) {
    JSON_EACH (entry, json_member(body, "variables")) {
        int64_t value = (int64_t)entry->valuedouble;
        if (!keeping_set_variable(changes, entry->string, sign != 0 ? sign * value : value,
                                  sign != 0)) {
            return false;
        }
    }
    return true;
}
