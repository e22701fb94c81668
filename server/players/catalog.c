#include "server/players/catalog.h"

#include "base/text.h"
#include "protocol/json/catalog.h"
#include "protocol/members.h"
#include "server/core/packs.h"
#include "server/players/wallet.h"

void catalog_write_content(const struct core *core, buffer *out) {
    json_string(out, "content", battle_pack_hash(packs_current(core)));
}

void catalog_write_name(const struct request *request, buffer *out, pack_table which,
                        const char *id) {
    language_tag language = members_language(request->body);
    const row_head *row = pack_find(packs_current(request->core), which, id);
    json_string(out, "name", pack_texts(row, &language).name);
}

bool catalog_check_content(const struct request *request) {
    const char *present = battle_pack_hash(packs_current(request->core));
    if (text_equal(json_string_or(request->body, "content", present), present)) {
        return true;
    }

    reply_error(request, CODE_STALE_TABLES,
                "The game's tables have changed, and the price may have too. Read it again.");
    return false;
}

// What a formula comes to depends on the player, so only plain numbers count as the same.
static bool spends_the_same(const stage_row *before, const stage_row *now) {
    bool same = before->spends.count == now->spends.count;
    for (size_t i = 0; same && i < now->spends.count; i++) {
        const map_entry *first = &before->spends.at[i];
        const map_entry *second = &now->spends.at[i];
        same = text_equal(first->key, second->key) && first->value->op == OP_CONSTANT &&
               second->value->op == OP_CONSTANT && first->value->value == second->value->value;
    }
    return same;
}

bool catalog_stage_is_unchanged(const struct core *core, const battle_pack *earlier,
                                const char *stage) {
    const battle_stage *before = battle_stage_find(earlier, stage);
    const battle_stage *now = battle_stage_find(packs_current(core), stage);
    bool same = before != NULL && now != NULL && before->cost.count == now->cost.count &&
                before->fair_play.challenge_stakes == now->fair_play.challenge_stakes;
    for (size_t i = 0; same && i < now->cost.count; i++) {
        same =
            wallet_amount(before->cost, now->cost.entries[i].asset) == now->cost.entries[i].count;
    }
    return same && spends_the_same(pack_find(earlier, TABLE_STAGES, stage),
                                   pack_find(packs_current(core), TABLE_STAGES, stage));
}

static void write_turned_off(const struct core *core, buffer *out) {
    static const char *const names[FEATURE_COUNT] = {
        [FEATURE_BATTLES] = "battles",     [FEATURE_MATCHMAKING] = "matchmaking",
        [FEATURE_CHAT] = "chat",           [FEATURE_RENAMING] = "renaming",
        [FEATURE_PURCHASES] = "purchases", [FEATURE_DELETION] = "deletion",
    };

    json_array(out, "turned_off");
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        if (core->settings.turned_off[i]) {
            json_string(out, NULL, names[i]);
        }
    }
    json_array_end(out);
}

void catalog_handle_get(struct request *request) {
    const battle_pack *pack = packs_current(request->core);
    const char *after = json_string_or(request->body, "after", NULL);
    catalog_cursor cursor = {0};
    failure why;
    if (after != NULL && !catalog_read_cursor(pack, after, &cursor, &why)) {
        reply_failure(request, CODE_BAD_REQUEST, &why);
        return;
    }

    int64_t limit = json_integer_or(request->body, "limit", CATALOG_PAGE_ROWS_MAX);
    language_tag language = members_language(request->body);
    buffer *out = reply_begin(request);
    write_turned_off(request->core, out);
    catalog_write_page(out, pack, &language, cursor, (size_t)limit);
    reply_send(request);
}
