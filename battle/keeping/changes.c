// The list of changes, and the player as it leaves them.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "battle/keeping.h"
#include "battle/state/dice.h"

const keeping_entry *keeping_entry_of(const keeping_collection *owned, const char *id) {
    for (size_t i = 0; i < owned->count; i++) {
        if (text_equal(owned->entries[i].id, id)) {
            return &owned->entries[i];
        }
    }
    return NULL;
}

keeping_instance *keeping_open(const keeping_collection *owned, const keeping_entry *entry,
                               arena *pool) {
    if (entry == NULL) {
        return NULL;
    }
    if (owned->read == NULL) {
        return arena_copy(pool, entry->stored, sizeof(keeping_instance));
    }
    keeping_instance *instance = arena_new(pool, 1, sizeof *instance);
    return owned->read(entry, pool, instance) ? instance : NULL;
}

keeping_changes keeping_begin(const battle_pack *pack, keeping_player player,
                              const uint8_t seed[BATTLE_SEED_BYTES], arena *pool) {
    dice *stream = arena_new(pool, 1, sizeof *stream);
    stream->key = arena_copy(pool, seed, BATTLE_SEED_BYTES);
    stream->nonce[DICE_NONCE_WORDS - 1] = UINT32_MAX; // Not the dice of a battle with this seed.
    return (keeping_changes){
        .pack = pack,
        .player = player,
        .pool = pool,
        .dice = stream,
        .made = player.collection.made,
        .lineup = player.collection.lineup,
    };
}

bool keeping_refuse(keeping_changes *changes, const char *reason, const char *field,
                    const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    failure_vset(&changes->why, format, arguments);
    va_end(arguments);
    text_copy(changes->why.field, sizeof changes->why.field, field);
    changes->reason = reason;
    return false;
}

bool keeping_refuse_missing(keeping_changes *changes, const char *field, const char *what,
                            const char *id) {
    changes->is_missing = true;
    return keeping_refuse(changes, NULL, field, "There is no %s \"%s\".", what, id);
}

static size_t place_of(battle_amounts amounts, const char *asset) {
    size_t place = 0;
    while (place < amounts.count && !text_equal(amounts.entries[place].asset, asset)) {
        place++;
    }
    return place;
}

static int64_t amount_of(battle_amounts amounts, const char *asset) {
    size_t place = place_of(amounts, asset);
    return place < amounts.count ? amounts.entries[place].count : 0;
}

battle_amounts keeping_add_amount(arena *pool, battle_amounts amounts, battle_amount more) {
    size_t place = place_of(amounts, more.asset);
    battle_amount *entries = arena_new(pool, amounts.count + 1, sizeof *entries);
    for (size_t i = 0; i < amounts.count; i++) {
        entries[i] = amounts.entries[i];
    }
    entries[place].asset = more.asset;
    if (__builtin_add_overflow(entries[place].count, more.count, &entries[place].count)) {
        entries[place].count = more.count > 0 ? INT64_MAX / 2 : INT64_MIN / 2;
    }
    return (battle_amounts){entries, amounts.count + (place == amounts.count ? 1 : 0)};
}

int64_t keeping_balance(const keeping_changes *changes, const char *asset) {
    int64_t balance = 0;
    return __builtin_add_overflow(amount_of(changes->player.assets, asset),
                                  amount_of(changes->assets, asset), &balance)
               ? INT64_MAX
               : balance;
}

void keeping_pay(keeping_changes *changes, const char *asset, int64_t count) {
    if (count != 0) {
        changes->assets =
            keeping_add_amount(changes->pool, changes->assets, (battle_amount){asset, count});
    }
}

bool keeping_charge(keeping_changes *changes, battle_amounts price) {
    for (size_t i = 0; i < price.count; i++) {
        const battle_amount *needed = &price.entries[i];
        int64_t owned = keeping_balance(changes, needed->asset);
        if (owned < needed->count) {
            changes->price = price;
            changes->price.entries =
                arena_copy(changes->pool, price.entries, price.count * sizeof *price.entries);
            return keeping_refuse(changes, "price", "",
                                  "That costs %" PRId64 " %s, and you have %" PRId64 ".",
                                  needed->count, needed->asset, owned);
        }
    }
    for (size_t i = 0; i < price.count; i++) {
        keeping_pay(changes, price.entries[i].asset, -price.entries[i].count);
    }
    return true;
}

bool keeping_check_balances(keeping_changes *changes) {
    for (size_t i = 0; i < changes->assets.count; i++) {
        const char *asset = changes->assets.entries[i].asset;
        if (keeping_balance(changes, asset) > KEEPING_BALANCE_MAX) {
            return keeping_refuse(changes, NULL,
                                  battle_pack_has_item(changes->pack, asset) ? "items" : asset,
                                  "The player's \"%s\" would have more than 15 digits.", asset);
        }
    }
    return true;
}

static keeping_change *change_of(const keeping_changes *changes, const char *id) {
    keeping_change *change = changes->instances;
    while (change != NULL && !text_equal(change->instance.id, id)) {
        change = change->next;
    }
    return change;
}

static keeping_change *append(keeping_changes *changes, keeping_verb verb,
                              keeping_instance instance) {
    keeping_change **end = &changes->instances;
    while (*end != NULL) {
        end = &(*end)->next;
    }
    *end = arena_new(changes->pool, 1, sizeof **end);
    **end = (keeping_change){.verb = verb, .instance = instance};
    return *end;
}

const keeping_instance *keeping_find(const keeping_changes *changes, const char *id) {
    const keeping_change *change = change_of(changes, id);
    if (change != NULL) {
        return change->verb != KEEPING_RELEASED ? &change->instance : NULL;
    }
    const keeping_collection *owned = &changes->player.collection;
    return keeping_open(owned, keeping_entry_of(owned, id), changes->pool);
}

keeping_instance *keeping_edit(keeping_changes *changes, const char *id) {
    const keeping_instance *found = keeping_find(changes, id);
    if (found == NULL) {
        return NULL;
    }
    keeping_change *change = change_of(changes, id);
    return &(change != NULL ? change : append(changes, KEEPING_CHANGED, *found))->instance;
}

size_t keeping_count(const keeping_changes *changes, const char *kind) {
    const keeping_collection *owned = &changes->player.collection;
    size_t count = kind == NULL ? owned->count : 0;
    for (size_t i = 0; kind != NULL && i < owned->count; i++) {
        count += text_equal(owned->entries[i].kind, kind);
    }

    for (const keeping_change *change = changes->instances; change != NULL; change = change->next) {
        const keeping_entry *was =
            change->verb != KEEPING_MADE ? keeping_entry_of(owned, change->instance.id) : NULL;
        count -= was != NULL && (kind == NULL || text_equal(was->kind, kind));
        count += change->verb != KEEPING_RELEASED &&
                 (kind == NULL || text_equal(keeping_kind(&change->instance), kind));
    }
    return count;
}

static bool is_taken(const keeping_changes *changes, const char *id) {
    return change_of(changes, id) != NULL ||
           keeping_entry_of(&changes->player.collection, id) != NULL;
}

static const char *new_id(keeping_changes *changes, const keeping_instance *instance) {
    if (instance->item == NULL && !is_taken(changes, instance->build.unit)) {
        return instance->build.unit;
    }

    // A backend may have used the number in an id of its own.
    char id[KEEPING_ID_SIZE];
    for (;; changes->made++) {
        (void)snprintf(id, sizeof id, "%s#%" PRId64, keeping_kind(instance), changes->made);
        if (!is_taken(changes, id)) {
            return arena_string(changes->pool, id);
        }
    }
}

keeping_instance *keeping_add(keeping_changes *changes, keeping_instance instance) {
    changes->made++;
    instance.id = instance.id != NULL ? instance.id : new_id(changes, &instance);
    instance.number = changes->made;
    instance.build.id = instance.id;

    keeping_change *change = change_of(changes, instance.id);
    if (change == NULL) {
        return &append(changes, KEEPING_MADE, instance)->instance;
    }
    change->verb = change->verb == KEEPING_MADE ? KEEPING_MADE : KEEPING_CHANGED;
    change->instance = instance;
    return &change->instance;
}

void keeping_remove(keeping_changes *changes, const char *id) {
    const keeping_entry *entry = keeping_entry_of(&changes->player.collection, id);
    keeping_change **link = &changes->instances;
    while (*link != NULL && !text_equal((*link)->instance.id, id)) {
        link = &(*link)->next;
    }

    if (*link != NULL && entry == NULL) {
        *link = (*link)->next;
    } else if (*link != NULL) {
        (*link)->verb = KEEPING_RELEASED;
    } else if (entry != NULL) {
        const char *kind = arena_string(changes->pool, entry->kind);
        append(changes, KEEPING_RELEASED,
               (keeping_instance){.id = arena_string(changes->pool, id),
                                  .number = entry->number,
                                  .item = entry->is_gear ? kind : NULL,
                                  .build.unit = entry->is_gear ? NULL : kind});
    }
}

static int compare_numbers(const void *left, const void *right) {
    int64_t first = ((const keeping_entry *)left)->number;
    int64_t second = ((const keeping_entry *)right)->number;
    return (first > second) - (first < second);
}

keeping_player keeping_apply(const keeping_changes *changes) {
    keeping_player player = changes->player;
    for (size_t i = 0; i < changes->assets.count; i++) {
        player.assets =
            keeping_add_amount(changes->pool, player.assets, changes->assets.entries[i]);
    }
    if (amount_of(changes->assets, "exp") != 0) {
        player.level = battle_level_for_exp(changes->pack, amount_of(player.assets, "exp"));
    }
    player.variables = keeping_next_variables(changes);
    player.collection.made = changes->made;
    player.collection.lineup = changes->lineup;
    if (changes->instances == NULL) {
        return player;
    }

    keeping_entry *entries =
        arena_new(changes->pool, keeping_count(changes, NULL), sizeof *entries);
    size_t count = 0;
    for (size_t i = 0; i < player.collection.count; i++) {
        if (change_of(changes, player.collection.entries[i].id) == NULL) {
            entries[count++] = player.collection.entries[i];
        }
    }
    for (const keeping_change *change = changes->instances; change != NULL; change = change->next) {
        const keeping_instance *instance = &change->instance;
        if (change->verb != KEEPING_RELEASED) {
            entries[count++] = (keeping_entry){instance->id, keeping_kind(instance),
                                               instance->number, instance->item != NULL, instance};
        }
    }
    qsort(entries, count, sizeof *entries, compare_numbers);
    player.collection.entries = entries;
    player.collection.count = count;
    return player;
}
