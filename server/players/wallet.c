#include "server/players/wallet.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/text.h"

int64_t wallet_amount(battle_amounts amounts, const char *asset) {
    for (size_t i = 0; i < amounts.count; i++) {
        if (text_equal(amounts.entries[i].asset, asset)) {
            return amounts.entries[i].count;
        }
    }
    return 0;
}

battle_amounts wallet_of(const struct player *player) {
    return (battle_amounts){player->assets, player->asset_count};
}

int64_t wallet_count(const struct player *player, const char *asset) {
    return wallet_amount(wallet_of(player), asset);
}

bool wallet_can_afford(const struct player *player, battle_amounts price, refusal *refused) {
    for (size_t i = 0; i < price.count; i++) {
        const battle_amount *needed = &price.entries[i];
        int64_t owned = wallet_count(player, needed->asset);
        if (owned < needed->count) {
            refusal_set(refused, CODE_FORBIDDEN,
                        "That costs %" PRId64 " %s, and %s has %" PRId64 ".", needed->count,
                        needed->asset, player->name, owned);
            refused->price = price;
            refused->owned = wallet_of(player);
            return refusal_explain(refused, "price", player->id);
        }
    }
    return true;
}

static void enter(struct core *core, struct player *player, const char *reference,
                  const char *reason, battle_amounts amounts, int sign) {
    char new_reference[CORE_ID_SIZE];
    if (reference == NULL && amounts.count > 0) {
        core_new_id(core, new_reference);
        reference = new_reference;
    }

    // Held so that the record outlasts the write, even if nobody else holds it.
    players_hold(core, player);
    for (size_t i = 0; i < amounts.count; i++) {
        battle_amount change = {amounts.entries[i].asset, amounts.entries[i].count * sign};
        int64_t room = JSON_INTEGER_MAX - wallet_count(player, change.asset);
        change.count = change.count < room ? change.count : room;
        if (change.count == 0) {
            continue;
        }

        players_add_asset(player, change.asset, change.count);
        storage_pay(core_batch(core), &(storage_payment){
                                          .player = player->id,
                                          .reference = reference,
                                          .reason = reason,
                                          .amounts = {&change, 1},
                                          .unix_ms = core_unix_ms(core),
                                      });
    }
    players_release(core, player);
}

void wallet_pay(struct core *core, struct player *player, const char *reference, const char *reason,
                battle_amounts amounts) {
    enter(core, player, reference, reason, amounts, 1);
}

void wallet_charge(struct core *core, struct player *player, const char *reference,
                   const char *reason, battle_amounts price) {
    enter(core, player, reference, reason, price, -1);
}

void wallet_reserve(struct player *player, battle_amounts bag) {
    for (size_t i = 0; i < bag.count; i++) {
        players_add_asset(player, bag.entries[i].asset, -bag.entries[i].count);
    }
}

void wallet_release(struct player *player, battle_amounts bag) {
    for (size_t i = 0; i < bag.count; i++) {
        players_add_asset(player, bag.entries[i].asset, bag.entries[i].count);
    }
}

void wallet_write_members(buffer *out, battle_amounts amounts) {
    json_integer(out, WALLET_EXP, wallet_amount(amounts, WALLET_EXP));
    json_integer(out, WALLET_GOLD, wallet_amount(amounts, WALLET_GOLD));
    wallet_write_items(out, "items", amounts);
}

void wallet_write_items(buffer *out, const char *key, battle_amounts amounts) {
    json_array(out, key);
    for (size_t i = 0; i < amounts.count; i++) {
        const battle_amount *amount = &amounts.entries[i];
        if (amount->count != 0 && !text_equal(amount->asset, WALLET_GOLD) &&
            !text_equal(amount->asset, WALLET_EXP)) {
            json_object(out, NULL);
            json_string(out, "item", amount->asset);
            json_integer(out, "count", amount->count);
            json_object_end(out);
        }
    }
    json_array_end(out);
}

void wallet_explain_refusal(struct core *core, const refusal *refused, buffer *out) {
    (void)core;
    battle_amounts price = refused->price;
    if (price.count == 0) {
        return;
    }

    battle_amount *lacking = memory_new(price.count, sizeof *lacking);
    for (size_t i = 0; i < price.count; i++) {
        int64_t count =
            price.entries[i].count - wallet_amount(refused->owned, price.entries[i].asset);
        lacking[i] = (battle_amount){price.entries[i].asset, count > 0 ? count : 0};
    }

    json_object(out, "lacking");
    wallet_write_members(out, (battle_amounts){lacking, price.count});
    json_object_end(out);
    free(lacking);
}

battle_amounts wallet_read(const cJSON *object, arena *pool) {
    const cJSON *items = json_member(object, "items");
    battle_amount *entries =
        arena_new(pool, (size_t)cJSON_GetArraySize(items) + 2, sizeof *entries);
    size_t count = 0;
    entries[count++] = (battle_amount){WALLET_EXP, json_integer_or(object, WALLET_EXP, 0)};
    entries[count++] = (battle_amount){WALLET_GOLD, json_integer_or(object, WALLET_GOLD, 0)};

    JSON_EACH (item, items) {
        entries[count++] = (battle_amount){arena_string(pool, json_string_or(item, "item", "")),
                                           json_integer_or(item, "count", 0)};
    }
    return (battle_amounts){entries, count};
}
