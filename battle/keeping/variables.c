// Reading and writing lasting variables through a list of changes.
#include <inttypes.h>
#include <stdio.h>

#include "battle/keeping/calendar.h"
#include "battle/keeping/scene.h"

// The place of the first value whose key is not before this one.
static size_t seek(variable_values values, const char *key) {
    size_t low = 0;
    for (size_t high = values.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(values.entries[middle].key, key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const variable_value *keeping_find_value(variable_values values, const char *key) {
    size_t place = seek(values, key);
    return place < values.count && strcmp(values.entries[place].key, key) == 0
               ? &values.entries[place]
               : NULL;
}

void keeping_variable_key(char key[VARIABLE_KEY_SIZE], const variable_row *row,
                          const char *holder) {
    (void)snprintf(key, VARIABLE_KEY_SIZE, "%s%s%s", row->head.id, holder != NULL ? ":" : "",
                   holder != NULL ? holder : "");
}

static bool varies(const formula *node) {
    return node != NULL && node->op != OP_CONSTANT;
}

// Reading an instance takes time, so a unit's level is sought only if it matters.
static variable_terms terms_of(const keeping_changes *changes, const variable_row *row,
                               const char *holder) {
    const keeping_instance *owned =
        row->scope == VARIABLE_UNIT && (varies(row->max) || varies(row->refill_to))
            ? keeping_find(changes, holder)
            : NULL;
    return calendar_terms(changes->pack, row,
                          owned != NULL && owned->build.level > 0 ? owned->build.level
                                                                  : changes->player.level);
}

// A value that has never been written has had all the time in the world to refill.
static variable_value advanced(const keeping_changes *changes, const variable_terms *terms,
                               const char *key) {
    const variable_value *kept = keeping_find_value(changes->variables, key);
    kept = kept != NULL ? kept : keeping_find_value(changes->player.variables, key);
    variable_value first = {.value = variable_start(terms->row, NULL)};
    return calendar_advance(terms, kept != NULL ? *kept : first, changes->player.unix_ms);
}

keeping_reading keeping_read(const keeping_changes *changes, const variable_row *row,
                             const char *holder) {
    char key[VARIABLE_KEY_SIZE];
    keeping_variable_key(key, row, holder);
    variable_terms terms = terms_of(changes, row, holder);
    variable_value now = advanced(changes, &terms, key);
    return (keeping_reading){now.value, terms.min, terms.max, terms.refill_to,
                             calendar_next_change(&terms, &now)};
}

static int64_t total_of(const keeping_changes *changes, const variable_row *row,
                        variable_values values, variable_values overriding, size_t *count) {
    char prefix[VARIABLE_KEY_SIZE];
    keeping_variable_key(prefix, row, "");
    size_t length = strlen(prefix);
    variable_terms terms = terms_of(changes, row, NULL);

    int64_t total = 0;
    for (size_t i = seek(values, prefix);
         i < values.count && strncmp(values.entries[i].key, prefix, length) == 0; i++) {
        const variable_value *kept = &values.entries[i];
        if (keeping_find_value(overriding, kept->key) == NULL &&
            pack_find(changes->pack, row->holders, kept->key + length) != NULL) {
            total =
                fixed_add(total, calendar_advance(&terms, *kept, changes->player.unix_ms).value);
            (*count)++;
        }
    }
    return total;
}

// A list of stages asks for the same total again and again, so the latest is remembered.
int64_t keeping_total(keeping_changes *changes, const variable_row *row) {
    if (changes->totalled != row) {
        size_t written = 0;
        fixed_wide total =
            total_of(changes, row, changes->variables, (variable_values){0}, &written);
        total += total_of(changes, row, changes->player.variables, changes->variables, &written);
        total += (fixed_wide)keeping_read(changes, row, VARIABLE_TOTAL).value *
                 (int64_t)(row->holder_count - written);
        changes->totalled = row;
        changes->total =
            fixed_clamp(fixed_saturate(total), -VARIABLE_VALUE_MAX, VARIABLE_VALUE_MAX);
    }
    return changes->total;
}

// Returns a copy in which the value has its place.
static variable_values with_value(variable_values values, variable_value value, arena *pool) {
    size_t place = seek(values, value.key);
    size_t rest = keeping_find_value(values, value.key) != NULL ? place + 1 : place;
    variable_value *entries = arena_new(pool, values.count + 1, sizeof *entries);
    size_t count = 0;
    for (size_t i = 0; i < place; i++) {
        entries[count++] = values.entries[i];
    }
    entries[count++] = value;
    for (size_t i = rest; i < values.count; i++) {
        entries[count++] = values.entries[i];
    }
    return (variable_values){entries, count};
}

static void note_gain(keeping_changes *changes, const char *key, int64_t gain) {
    battle_amounts earlier = changes->variable_gains;
    battle_amount *gains = arena_new(changes->pool, earlier.count + 1, sizeof *gains);
    size_t count = 0;
    for (size_t i = 0; i < earlier.count; i++) {
        if (strcmp(earlier.entries[i].asset, key) == 0) {
            gain += earlier.entries[i].count;
        } else {
            gains[count++] = earlier.entries[i];
        }
    }
    gains[count] = (battle_amount){key, gain};
    changes->variable_gains = (battle_amounts){gains, count + (gain != 0)};
}

void keeping_write(keeping_changes *changes, const variable_row *row, const char *holder,
                   int64_t value) {
    char key[VARIABLE_KEY_SIZE];
    keeping_variable_key(key, row, holder);
    variable_terms terms = terms_of(changes, row, holder);
    variable_value now = advanced(changes, &terms, key);
    value = fixed_clamp(value, terms.min, terms.max);
    if (value != now.value) {
        now.key = arena_string(changes->pool, key);
        note_gain(changes, now.key, value - now.value);
        now.value = value;
        changes->variables = with_value(changes->variables, now, changes->pool);
        changes->totalled = NULL;
    }
}

const variable_row *keeping_find_variable(const keeping_changes *changes, const char *key,
                                          const char **holder) {
    const variable_row *row = variables_find(changes->pack, key, holder);
    if (row == NULL || (row->scope == VARIABLE_PLAYER) != (*holder == NULL)) {
        return NULL;
    }
    if (row->scope == VARIABLE_UNIT) {
        const keeping_instance *owned = keeping_find(changes, *holder);
        return owned != NULL && owned->item == NULL ? row : NULL;
    }
    return *holder == NULL || pack_find(changes->pack, row->holders, *holder) != NULL ? row : NULL;
}

bool keeping_shows_variable(const battle_pack *pack, const char *key) {
    const char *holder = NULL;
    const variable_row *row = variables_find(pack, key, &holder);
    return row != NULL && !row->hidden;
}

bool keeping_set_variable(keeping_changes *changes, const char *key, int64_t value, bool adds) {
    const char *holder = NULL;
    const variable_row *row = keeping_find_variable(changes, key, &holder);
    if (row == NULL) {
        return keeping_refuse_missing(changes, "variables", "variable", key);
    }

    keeping_reading now = keeping_read(changes, row, holder);
    value += adds ? now.value : 0;
    if (value < now.min || value > now.max) {
        return keeping_refuse(changes, "variable", "variables",
                              "\"%s\" is from %" PRId64 " to %" PRId64 ", and cannot be %" PRId64
                              ".",
                              key, now.min, now.max, value);
    }
    keeping_write(changes, row, holder, value);
    return true;
}

void keeping_follow_clock(keeping_changes *changes) {
    variable_values values = changes->player.variables;
    variable_value *mended = NULL;
    for (size_t i = 0; i < values.count; i++) {
        const variable_value *kept = &values.entries[i];
        const char *holder = NULL;
        const variable_row *row = calendar_is_upset(kept, changes->player.unix_ms)
                                      ? keeping_find_variable(changes, kept->key, &holder)
                                      : NULL;
        if (row == NULL) {
            continue;
        }

        variable_terms terms = terms_of(changes, row, holder);
        variable_value now = calendar_advance(&terms, *kept, changes->player.unix_ms);
        if (calendar_must_store(kept, &now)) {
            mended = mended != NULL ? mended : arena_new(changes->pool, values.count, sizeof now);
            mended[changes->variables.count++] = now;
            changes->variables.entries = mended;
        }
    }
}

static bool is_of_released(const keeping_changes *changes, const char *key) {
    const char *holder = NULL;
    const variable_row *row = variables_find(changes->pack, key, &holder);
    bool may_be_units = holder != NULL && (row == NULL || row->scope == VARIABLE_UNIT);
    for (const keeping_change *each = changes->instances; may_be_units && each != NULL;
         each = each->next) {
        if (each->verb == KEEPING_RELEASED && each->instance.item == NULL &&
            strcmp(each->instance.id, holder) == 0) {
            return true;
        }
    }
    return false;
}

variable_values keeping_next_variables(const keeping_changes *changes) {
    variable_values old = changes->player.variables;
    variable_values new = changes->variables;
    bool releases = false;
    for (const keeping_change *each = changes->instances; each != NULL; each = each->next) {
        releases = releases || each->verb == KEEPING_RELEASED;
    }
    if (new.count == 0 && !releases) {
        return old;
    }

    variable_value *entries = arena_new(changes->pool, old.count + new.count, sizeof *entries);
    size_t count = 0;
    for (size_t i = 0, j = 0; i < old.count || j < new.count;) {
        int order = i == old.count   ? 1
                    : j == new.count ? -1
                                     : strcmp(old.entries[i].key, new.entries[j].key);
        entries[count] = order < 0 ? old.entries[i] : new.entries[j++];
        i += order <= 0;
        count += !releases || !is_of_released(changes, entries[count].key);
    }
    return (variable_values){entries, count};
}
