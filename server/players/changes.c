#include "server/players/changes.h"

#include "base/json_write.h"
#include "server/core/packs.h"
#include "server/players/collection.h"
#include "server/players/variables.h"
#include "server/players/wallet.h"

keeping_player changes_view(const struct core *core, const struct player *player) {
    return (keeping_player){
        .level = players_level(core, player),
        .assets = wallet_of(player),
        .collection = player->collection,
        .variables = {player->variables, player->variable_count},
        .unix_ms = core_unix_ms(core),
    };
}

static keeping_changes begin(struct core *core, const struct player *player,
                             const uint8_t seed[BATTLE_SEED_BYTES], arena *pool) {
    keeping_changes changes =
        keeping_begin(packs_current(core), changes_view(core, player), seed, pool);
    if (player->variable_count > 0 && !player->away) {
        variables_follow_clock(core, players_find(core, player->id), changes);
    }
    return changes;
}

keeping_changes changes_begin(struct core *core, const struct player *player, arena *pool) {
    uint8_t seed[BATTLE_SEED_BYTES];
    core_random(core, seed, sizeof seed);
    return begin(core, player, seed, pool);
}

keeping_changes changes_look(struct core *core, const struct player *player, arena *pool) {
    static const uint8_t seed[BATTLE_SEED_BYTES];
    return begin(core, player, seed, pool);
}

void changes_apply(struct core *core, struct player *player, const char *reference,
                   const char *reason, keeping_changes *changes) {
    char new_reference[CORE_ID_SIZE];
    if (reference == NULL) {
        core_new_id(core, new_reference);
        reference = new_reference;
    }

    // Held so that the record outlasts the writes, even if nobody else holds it.
    players_hold(core, player);
    variables_apply(core, player, changes);
    collection_apply(core, player, reference, changes);
    wallet_pay(core, player, reference, reason, changes->assets);
    players_release(core, player);
}

// The refusal may point into the list's pool.
static void explain(const keeping_changes *changes, const struct player *player, refusal *refused) {
    if (!wallet_can_afford(player, changes->price, refused)) {
        return;
    }

    bool is_malformed = changes->reason == NULL && changes->is_malformed;
    *refused = (refusal){
        .code = changes->is_missing ? CODE_NOT_FOUND
                : is_malformed      ? CODE_BAD_REQUEST
                                    : CODE_FORBIDDEN,
        .why = changes->why,
        .reason = changes->reason,
        .needs = changes->needs,
    };
}

void changes_refuse(struct request *request, const keeping_changes *changes) {
    refusal refused;
    explain(changes, request->player, &refused);
    reply_refusal(request, &refused);
}

void changes_write_lock(const struct request *request, buffer *out,
                        const keeping_changes *changes) {
    struct core *core = request->core;
    refusal refused;
    explain(changes, request->player, &refused);
    json_object(out, "locked");
    json_optional(out, "reason", refused.reason);
    json_string(out, "message", refused.why.message);
    PARTS_TELL(writing_refusal, core, &refused, out);
    json_object_end(out);
}

bool changes_enter(keeping_changes *changes, const struct player *player, const battle_stage *stage,
                   keeping_admission asked, refusal *refused) {
    if (keeping_enter(changes, stage->id, asked)) {
        return true;
    }
    if (changes->price.count > 0) {
        return wallet_can_afford(player, stage->cost, refused);
    }

    refusal_set(refused, CODE_FORBIDDEN, "%s cannot enter: %s", player->name, changes->why.message);
    refused->needs = changes->needs;
    return refusal_explain(refused, changes->reason, player->id);
}

static void write_list(buffer *out, const char *key, const keeping_changes *changes,
                       keeping_verb verb) {
    bool is_open = false;
    for (const keeping_change *change = changes->instances; change != NULL; change = change->next) {
        if (change->verb != verb) {
            continue;
        }
        if (!is_open) {
            json_array(out, key);
            is_open = true;
        }
        if (verb == KEEPING_RELEASED) {
            json_string(out, NULL, change->instance.id);
        } else {
            collection_write_instance(out, changes, &change->instance);
        }
    }
    if (is_open) {
        json_array_end(out);
    }
}

void changes_write_instances(buffer *out, const keeping_changes *changes) {
    write_list(out, "made", changes, KEEPING_MADE);
    write_list(out, "changed", changes, KEEPING_CHANGED);
    write_list(out, "released", changes, KEEPING_RELEASED);
}
