#include "server/players/profiles.h"

#include "base/text.h"
#include "server/core/packs.h"
#include "server/players/quotas.h"
#include "server/players/roster.h"
#include "server/players/sanctions.h"
#include "server/players/wallet.h"
#include "server/players/words.h"

// A change to a roster in the making. Nothing is stored or paid unless all of it is allowed.
typedef struct change {
    const cJSON *body;
    const battle_pack *pack;
    battle_player rules_view;
    arena pool;
    roster owned;
    battle_amounts price;
    battle_amounts returned;
    refusal refused;
} change;

typedef bool change_maker(change *draft);

void profiles_write(struct core *core, buffer *out, const char *key, const struct player *player) {
    arena pool = {0};
    roster owned = roster_of(player, &pool);
    roster_fit_lineup(&owned, packs_current(core), &pool);

    json_object(out, key);
    players_write_members(core, out, player);
    wallet_write_members(out, wallet_of(player));
    roster_write_members(out, &owned);
    json_object_end(out);
    arena_free(&pool);
}

void profiles_push(struct core *core, const struct player *player, const char *reason) {
    if (player->session != 0) {
        buffer *out = outbox_begin(core, "profile_sync");
        json_string(out, "reason", reason);
        profiles_write(core, out, "profile", player);
        players_send(core, player, outbox_end(core));
    }
}

void profiles_handle_get(struct request *request) {
    profiles_write(request->core, reply_begin(request), "profile", request->player);
    reply_send(request);
}

static void announce(struct request *request) {
    profiles_handle_get(request);
    PARTS_TELL(profiles_changed, request->core, &request->player, 1);
}

void profiles_handle_set(struct request *request) {
    if (!words_screen(request, "name", WORD_IN_NAMES) ||
        !words_screen(request, "portrait", WORD_IN_NAMES)) {
        return;
    }

    struct player *player = request->player;
    const char *name = json_string_or(request->body, "name", player->name);
    const char *portrait = json_string_or(request->body, "portrait", player->portrait);
    if (text_equal(name, player->name) && text_equal(portrait, player->portrait)) {
        profiles_handle_get(request);
        return;
    }
    if (player->name_fixed && !text_equal(name, player->name)) {
        reply_forbidden(request, "name_fixed", "Your name comes from your account with the game.");
        return;
    }

    // Both are text that other players are sent.
    if (sanctions_check(request, player, SANCTION_MUTE) && quotas_take_rename(request)) {
        players_set_identity(request->core, player, name, portrait, player->fixed_level);
        announce(request);
    }
}

static void change_roster(struct request *request, change_maker *make, const char *reason) {
    struct core *core = request->core;
    struct player *player = request->player;
    change draft = {.body = request->body, .pack = packs_current(core)};
    draft.owned = roster_of(player, &draft.pool);
    draft.rules_view = roster_player(core, player, &draft.owned);
    draft.refused.code = CODE_FORBIDDEN;

    if (draft.owned.damaged) {
        reply_error(request, CODE_UNAVAILABLE, "Your stored units are damaged; tell the operator.");
    } else if (!make(&draft) || !wallet_can_afford(player, draft.price, &draft.refused)) {
        reply_refusal(request, &draft.refused);
    } else {
        wallet_charge(core, player, NULL, reason, draft.price);
        wallet_pay(core, player, NULL, reason, draft.returned);
        players_set_roster(core, player, roster_text(&draft.owned, &draft.pool));
        announce(request);
    }
    arena_free(&draft.pool);
}

// Returns the build that the request's `unit` names, to change; or NULL.
static battle_build *own_build(change *draft) {
    const char *unit = json_string_or(draft->body, "unit", "");
    if (roster_find(&draft->owned, unit) == NULL) {
        refusal_set(&draft->refused, CODE_NOT_FOUND, "You have no unit \"%s\".", unit);
        return NULL;
    }
    return roster_edit(&draft->owned, unit, &draft->pool);
}

static battle_amounts one_item(change *draft, const char *item) {
    battle_amount *amount = arena_new(&draft->pool, 1, sizeof *amount);
    *amount = (battle_amount){item, 1};
    return (battle_amounts){amount, 1};
}

static bool set_lineup(change *draft) {
    if (!roster_read_lineup(draft->body, "units", &draft->pool, &draft->owned,
                            &draft->refused.why)) {
        draft->refused.code = CODE_BAD_REQUEST;
        return false;
    }
    return battle_check_lineup(draft->pack, roster_lineup(&draft->owned, &draft->pool),
                               &draft->refused.why) ||
           refusal_explain(&draft->refused, "lineup", NULL);
}

static bool unlock_unit(change *draft) {
    const char *unit = json_string_or(draft->body, "unit", "");
    if (!battle_pack_has_unit(draft->pack, unit)) {
        return refusal_set(&draft->refused, CODE_NOT_FOUND, "There is no unit \"%s\".", unit);
    }
    if (roster_find(&draft->owned, unit) != NULL) {
        refusal_set(&draft->refused, CODE_FORBIDDEN, "You already have \"%s\".", unit);
        return refusal_explain(&draft->refused, "owned", NULL);
    }

    roster_edit(&draft->owned, unit, &draft->pool);
    return battle_check_unlock(draft->pack, &draft->rules_view, unit, &draft->price,
                               &draft->refused.why);
}

static bool upgrade_skill(change *draft) {
    const char *skill = json_string_or(draft->body, "skill", "");
    battle_build *build = own_build(draft);
    if (build == NULL) {
        return false;
    }
    if (!battle_pack_has_skill(draft->pack, skill)) {
        return refusal_set(&draft->refused, CODE_NOT_FOUND, "There is no skill \"%s\".", skill);
    }
    battle_price *price = arena_new(&draft->pool, 1, sizeof *price);
    if (!battle_check_upgrade(draft->pack, &draft->rules_view, build, skill, price,
                              &draft->refused.why)) {
        return false;
    }
    draft->price = (battle_amounts){price->entries, price->count};

    battle_skill_level *levels = arena_new(&draft->pool, build->skill_count + 1, sizeof *levels);
    battle_skill_level raised = {skill, 2};
    size_t count = 0;
    for (size_t i = 0; i < build->skill_count; i++) {
        if (text_equal(build->skills[i].skill, skill)) {
            raised.level = build->skills[i].level + 1;
        } else {
            levels[count++] = build->skills[i];
        }
    }
    levels[count++] = raised;

    build->skills = levels;
    build->skill_count = count;
    return true;
}

// Whatever was in the slot goes back among the player's items. `item` may be NULL.
static void put_in_slot(change *draft, battle_build *build, const char *slot, const char *item) {
    battle_gear *gear = arena_new(&draft->pool, build->gear_count + 1, sizeof *gear);
    size_t count = 0;
    for (size_t i = 0; i < build->gear_count; i++) {
        if (text_equal(build->gear[i].slot, slot)) {
            draft->returned = one_item(draft, build->gear[i].item);
        } else {
            gear[count++] = build->gear[i];
        }
    }
    if (item != NULL) {
        gear[count++] = (battle_gear){.slot = slot, .item = item};
        draft->price = one_item(draft, item);
    }

    build->gear = gear;
    build->gear_count = count;
}

static bool equip_gear(change *draft) {
    const char *item = json_string_or(draft->body, "item", NULL);
    const char *slot = json_string_or(draft->body, "slot", NULL);
    if (item == NULL && slot == NULL) {
        draft->refused.code = CODE_BAD_REQUEST;
        return failure_set_field(&draft->refused.why, "item",
                                 "Give an \"item\" to put on, or a \"slot\" to empty.");
    }

    battle_build *build = own_build(draft);
    if (build == NULL) {
        return false;
    }
    if (item != NULL && !battle_pack_has_item(draft->pack, item)) {
        return refusal_set(&draft->refused, CODE_NOT_FOUND, "There is no item \"%s\".", item);
    }
    if (item != NULL && !battle_check_gear(draft->pack, build, item, &slot, &draft->refused.why)) {
        return false;
    }

    put_in_slot(draft, build, slot, item);
    return item != NULL || draft->returned.count > 0 ||
           refusal_set(&draft->refused, CODE_NOT_FOUND, "Nothing is in the slot \"%s\".", slot);
}

void profiles_handle_lineup(struct request *request) {
    change_roster(request, set_lineup, "lineup");
}

void profiles_handle_unlock(struct request *request) {
    change_roster(request, unlock_unit, "unlock");
}

void profiles_handle_upgrade(struct request *request) {
    change_roster(request, upgrade_skill, "upgrade");
}

void profiles_handle_equip(struct request *request) {
    change_roster(request, equip_gear, "gear");
}
