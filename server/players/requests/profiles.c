#include "server/players/requests/profiles.h"

#include <stdlib.h>

#include "base/text.h"
#include "battle/exchanges.h"
#include "protocol/json/battle_json.h"
#include "protocol/json/setup.h"
#include "server/core/packs.h"
#include "server/players/changes.h"
#include "server/players/collection.h"
#include "server/players/quotas.h"
#include "server/players/sanctions.h"
#include "server/players/variables.h"
#include "server/players/wallet.h"
#include "server/players/words.h"

// Draws up what a request asks for. Returns false if the rules refuse.
typedef bool change_maker(keeping_changes *changes, const cJSON *body);

static void write_profile(struct core *core, buffer *out, const char *key,
                          const struct player *player, size_t collection_bytes) {
    arena pool = {0};
    keeping_changes view = changes_look(core, player, &pool);
    keeping_ids lineup = keeping_fitted_lineup(view.pack, &player->collection, &pool);

    json_object(out, key);
    players_write_members(core, out, player);
    wallet_write_members(out, wallet_of(player));
    variables_write(out, &view, VARIABLE_PLAYER, NULL);
    collection_write_page(out, &view,
                          (collection_page){.limit = SIZE_MAX,
                                            .bytes = collection_bytes,
                                            .also = lineup,
                                            .next = "collection_next"});
    json_array(out, "lineup");
    for (size_t i = 0; i < lineup.count; i++) {
        json_string(out, NULL, lineup.entries[i]);
    }
    json_array_end(out);
    json_object_end(out);
    arena_free(&pool);
}

void profiles_write(struct core *core, buffer *out, const char *key, const struct player *player) {
    write_profile(core, out, key, player, COLLECTION_PAGE_BYTES);
}

void profiles_write_whole(struct core *core, buffer *out, const char *key,
                          const struct player *player) {
    write_profile(core, out, key, player, SIZE_MAX);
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

void profiles_handle_list(struct request *request) {
    const char *after = json_string_or(request->body, "after", "0");
    char *end = NULL;
    collection_page page = {.after = strtoll(after, &end, 10),
                            .limit = (size_t)json_integer_or(request->body, "limit", INT32_MAX),
                            .bytes = COLLECTION_PAGE_BYTES,
                            .next = "next"};
    if (end == after || *end != '\0' || page.after < 0) {
        reply_bad_cursor(request);
        return;
    }

    keeping_changes view = changes_look(request->core, request->player, &request->pool);
    collection_write_page(reply_begin(request), &view, page);
    reply_send(request);
}

// The reply says what became of instances, since the profile may be too short to show them.
static void change_profile(struct request *request, change_maker *make, const char *reason) {
    struct core *core = request->core;
    keeping_changes changes = changes_begin(core, request->player, &request->pool);
    if (!make(&changes, request->body)) {
        changes_refuse(request, &changes);
        return;
    }

    changes_apply(core, request->player, NULL, reason, &changes);
    buffer *out = reply_begin(request);
    profiles_write(core, out, "profile", request->player);
    changes_write_instances(out, &changes);
    reply_send(request);
    PARTS_TELL(profiles_changed, core, &request->player, 1);
}

static keeping_instance *own_unit(keeping_changes *changes, const cJSON *body) {
    return keeping_edit_unit(changes, json_string_or(body, "unit", ""));
}

void profiles_handle_unit(struct request *request) {
    keeping_changes view = changes_look(request->core, request->player, &request->pool);
    const keeping_instance *owned = own_unit(&view, request->body);
    if (owned == NULL) {
        changes_refuse(request, &view);
        return;
    }

    battle_sheet sheet;
    keeping_sheet(&view, owned, &sheet);
    buffer *out = reply_begin(request);
    json_key(out, "unit");
    collection_write_instance(out, &view, owned);
    json_integer(out, "level", sheet.level);
    json_object(out, "stats");
    for (size_t i = 0; i < sheet.stat_count; i++) {
        json_key(out, sheet.stats[i].stat);
        battle_json_write_number(out, NULL, sheet.stats[i].value);
    }
    json_object_end(out);
    reply_send(request);
}

static bool set_lineup(keeping_changes *changes, const cJSON *body) {
    return keeping_set_lineup(changes, setup_ids(json_member(body, "units"), changes->pool));
}

static bool unlock_unit(keeping_changes *changes, const cJSON *body) {
    return exchange_unlock(changes, json_string_or(body, "unit", ""));
}

static bool upgrade_skill(keeping_changes *changes, const cJSON *body) {
    return exchange_upgrade(changes, json_string_or(body, "unit", ""),
                            json_string_or(body, "skill", ""));
}

static bool equip_gear(keeping_changes *changes, const cJSON *body) {
    const char *item = json_string_or(body, "item", NULL);
    const char *slot = json_string_or(body, "slot", NULL);
    if (item == NULL && slot == NULL) {
        changes->is_malformed = true;
        return keeping_refuse(changes, NULL, "item",
                              "Give an \"item\" to put on, or a \"slot\" to empty.");
    }
    keeping_instance *unit = own_unit(changes, body);
    return unit != NULL && keeping_equip(changes, unit, item, slot) && keeping_check_room(changes);
}

static bool rename_unit(keeping_changes *changes, const cJSON *body) {
    keeping_instance *unit = own_unit(changes, body);
    if (unit != NULL) {
        const char *name = json_string_or(body, "name", "");
        unit->build.name = *name != '\0' ? name : NULL;
    }
    return unit != NULL;
}

static bool release_instances(keeping_changes *changes, const cJSON *body) {
    JSON_EACH (id, json_member(body, "ids")) {
        if (!keeping_release(changes, id->valuestring)) {
            return false;
        }
    }
    return true;
}

void profiles_handle_lineup(struct request *request) {
    change_profile(request, set_lineup, "lineup");
}

void profiles_handle_unlock(struct request *request) {
    change_profile(request, unlock_unit, "unlock");
}

void profiles_handle_upgrade(struct request *request) {
    change_profile(request, upgrade_skill, "upgrade");
}

void profiles_handle_equip(struct request *request) {
    change_profile(request, equip_gear, "gear");
}

// A nickname is text that other players are sent.
void profiles_handle_rename(struct request *request) {
    if (sanctions_check(request, request->player, SANCTION_MUTE) &&
        words_screen(request, "name", WORD_IN_NAMES)) {
        change_profile(request, rename_unit, "rename");
    }
}

void profiles_handle_release(struct request *request) {
    change_profile(request, release_instances, "release");
}
