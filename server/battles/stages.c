// The list of stages, as one player sees it.
#include "base/text.h"
#include "protocol/members.h"
#include "protocol/paging.h"
#include "server/battles/host.h"
#include "server/core/packs.h"
#include "server/players/catalog.h"
#include "server/players/changes.h"
#include "server/players/variables.h"
#include "server/players/wallet.h"

bool stages_is_open_to_players(const battle_stage *stage) {
    return !stage->backend_only && !stage->versus;
}

// What the stage is to this player: what it spends, their variables there, and any lock.
static void write_standing(const struct request *request, buffer *out, const battle_stage *stage,
                           keeping_changes *view) {
    variables_write_amounts(out, "spends", view->pack, keeping_stage_spends(view, stage->id));
    variables_write(out, view, VARIABLE_STAGE, stage->id);

    keeping_changes entry;
    if (!keeping_try_entry(view, stage->id, battles_state(request->core)->work, &entry)) {
        changes_write_lock(request, out, &entry);
    }
}

static void write_stage(const struct request *request, buffer *out, const battle_stage *stage,
                        keeping_changes *view) {
    json_object(out, NULL);
    json_string(out, "id", stage->id);
    catalog_write_name(request, out, TABLE_STAGES, stage->id);
    json_string(out, "mode", stage->mode);
    json_integer(out, "seats", stage->seats_max);
    json_object(out, "cost");
    wallet_write_members(out, stage->cost);
    json_object_end(out);
    write_standing(request, out, stage, view);
    json_object_end(out);
}

// A cursor is the id of the stage that its page begins with.
static size_t find_first_stage(const battle_pack *pack, const char *after) {
    size_t first = 0;
    while (after != NULL && first < battle_stage_count(pack) &&
           !text_equal(battle_stage_at(pack, first)->id, after)) {
        first++;
    }
    return first;
}

// The list is whole for a client that does not ask for pages, since it may not look for `next`.
void battles_handle_stage_list(struct request *request) {
    const battle_pack *pack = packs_current(request->core);
    const char *after = json_string_or(request->body, "after", NULL);
    bool is_paged = after != NULL || json_integer_or(request->body, "limit", 0) > 0;
    size_t first = find_first_stage(pack, after);
    if (after != NULL && first == battle_stage_count(pack)) {
        reply_bad_cursor(request);
        return;
    }

    keeping_changes view = changes_look(request->core, request->player, &request->pool);
    buffer *out = reply_begin(request);
    catalog_write_content(request->core, out);
    json_array(out, "stages");
    const char *next = NULL;
    paging page = {0};
    for (size_t i = first; i < battle_stage_count(pack) && next == NULL; i++) {
        const battle_stage *stage = battle_stage_at(pack, i);
        size_t start = out->length;
        if (!stages_is_open_to_players(stage) ||
            request->core->settings.turned_off[FEATURE_BATTLES]) {
            continue;
        }
        if (is_paged && (int64_t)page.count == members_page_limit(request->body)) {
            next = stage->id;
        } else {
            write_stage(request, out, stage, &view);
            next = is_paged && !paging_keep(&page, out, start) ? stage->id : NULL;
        }
    }
    json_array_end(out);
    json_optional(out, "next", next);
    reply_send(request);
}
