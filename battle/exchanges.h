// The rules of exchanges. Like those of keeping.h, they only add to a list of changes.
#pragma once

#include "battle/keeping.h"
#include "battle/rows.h"

enum {
    EXCHANGE_TIMES_MAX = 100,
};

// What a player asks for.
typedef struct exchange_order {
    const exchange_row *row;
    const char *unit; // The id of an owned unit, or NULL.
    int times;
} exchange_order;

// A row of drops that gives something, and how often it comes up.
typedef struct exchange_odds {
    const drop_row *drop;
    int64_t count;
    int64_t per_billion;
} exchange_odds;

// What one time would take and give. Amounts of 0 are left out.
typedef struct exchange_terms {
    battle_amounts cost;
    battle_amounts spends; // By the ids of variables.
    battle_amounts gives;
    int64_t unit_exp;
    const exchange_odds *odds;
    size_t odds_count;
} exchange_terms;

typedef struct exchange_drop {
    struct exchange_drop *next;
    const drop_row *drop;
    int64_t count;
    int time; // From 1.
} exchange_drop;

// What came of an order, over all its times.
typedef struct exchange_result {
    int times;
    battle_amounts spent;
    battle_amounts gained;
    exchange_drop *dropped;
} exchange_result;

// Whether the exchange is about units of this kind; or for NULL, about none.
bool exchange_is_about(const exchange_row *row, const char *kind);

// It changes nothing. The player must own the unit, if there is one.
exchange_terms exchange_quote(keeping_changes *changes, exchange_order order);

// For an empty list. No refusal depends on a roll, since asking again would roll again: once dice
// have been rolled, a time that cannot be made ends the order early instead.
MUST_USE bool exchange_make(keeping_changes *changes, exchange_order order,
                            exchange_result *result);

// The exchanges that a unit's `unlock_cost` and a skill's `upgrade_cost` stand for.
MUST_USE bool exchange_unlock(keeping_changes *changes, const char *kind);
MUST_USE bool exchange_upgrade(keeping_changes *changes, const char *unit, const char *skill);
