#include "server/api/backend/reading.h"

#include "base/text.h"
#include "server/players/wallet.h"

enum {
    NAME_LENGTH_MAX = 64,
};

bool reading_check_build(const battle_pack *pack, const battle_build *build, failure *why) {
    const char *name = build->name;
    if (name != NULL && (name[0] == '\0' || text_length(name) > NAME_LENGTH_MAX)) {
        return failure_set_field(why, "name", "A unit's \"name\" must have 1 to %d characters.",
                                 NAME_LENGTH_MAX);
    }
    return battle_pack_has_unit(pack, build->unit)
               ? battle_check_build(pack, build, why)
               : failure_set_field(why, "unit", "There is no unit \"%s\".", build->unit);
}

bool reading_check_builds(const battle_pack *pack, const char *key, battle_builds builds,
                          failure *why) {
    for (size_t i = 0; i < builds.count; i++) {
        if (!reading_check_build(pack, &builds.entries[i], why)) {
            return members_failed_in(why, key, i);
        }
    }
    return true;
}

static bool check_item(const battle_pack *pack, battle_amount item, battle_amounts earlier,
                       failure *why) {
    if (item.count == 0) {
        return failure_set_field(why, "count", "\"count\" must be 1 or more.");
    }
    if (!battle_pack_has_item(pack, item.asset)) {
        return failure_set_field(why, "item", "There is no item \"%s\".", item.asset);
    }
    return wallet_amount(earlier, item.asset) == 0 ||
           failure_set_field(why, "item", "\"%s\" is listed twice.", item.asset);
}

bool reading_check_items(const battle_pack *pack, battle_amounts items, failure *why) {
    for (size_t i = 0; i < items.count; i++) {
        if (!check_item(pack, items.entries[i], (battle_amounts){items.entries, i}, why)) {
            return members_failed_in(why, "items", i);
        }
    }
    return true;
}
