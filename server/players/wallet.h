// Gold, experience and items. Every change is an entry in the ledger.
#pragma once

#include "server/core/requests.h"
#include "server/players/players.h"

#define WALLET_GOLD "gold"
#define WALLET_EXP "exp"

int64_t wallet_amount(battle_amounts amounts, const char *asset);
battle_amounts wallet_of(const struct player *player);
int64_t wallet_count(const struct player *player, const char *asset);

// Refuses, saying what is lacking, unless the player has all of the price.
MUST_USE bool wallet_can_afford(const struct player *player, battle_amounts price,
                                refusal *refused);

// `reference` is the id of the battle or other cause, or NULL for a new id. A player is paid or
// charged at most once for one reference and reason. Balances stop at JSON_INTEGER_MAX.
void wallet_pay(struct core *core, struct player *player, const char *reference, const char *reason,
                battle_amounts amounts);
void wallet_charge(struct core *core, struct player *player, const char *reference,
                   const char *reason, battle_amounts price);

// Sets a battle's bag aside, so that it is not the player's to show or spend, and gives it back.
// Neither stores anything: a live battle's setup is the record, and recovery reserves it again.
void wallet_reserve(struct player *player, battle_amounts bag);
void wallet_release(struct player *player, battle_amounts bag);

// Adds `exp`, `gold` and `items` to an open object.
void wallet_write_members(buffer *out, battle_amounts amounts);

// Writes the amounts other than gold and experience as a list of {item, count}.
void wallet_write_items(buffer *out, const char *key, battle_amounts amounts);

// Adds `lacking` to an open error that has a price: how much of it is not among what is owned.
writing_refusal_listener wallet_explain_refusal;

// Reads an object that wallet_write_members wrote.
battle_amounts wallet_read(const cJSON *object, arena *pool);
