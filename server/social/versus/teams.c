#include "server/social/versus/teams.h"

#include "server/core/packs.h"
#include "server/players/changes.h"
#include "server/social/parties/parties.h"

bool teams_add_party(struct core *core, teams *list, struct player *leader, int side, int seats,
                     refusal *refused) {
    if (parties_role(core, leader) == PARTY_ROLE_MEMBER) {
        refusal_set(refused, CODE_NOT_LEADER, "%s does not lead their party.", leader->name);
        return refusal_explain(refused, NULL, leader->id);
    }

    battle_entrant members[BATTLE_SEATS_MAX];
    size_t count = parties_entrants(core, leader, members);
    if (count > (size_t)seats || list->count + count > BATTLE_SEATS_MAX) {
        refusal_set(refused, CODE_FORBIDDEN,
                    "The party of %s has %zu members, but a side has room for %d.", leader->name,
                    count, seats);
        return refusal_explain(refused, "party_too_large", leader->id);
    }

    int first_seat = (int)list->count;
    for (size_t i = 0; i < count; i++) {
        members[i].side = side;
        members[i].party = first_seat;
        members[i].starter = list->challenge && members[i].player == leader;
        list->entrants[list->count++] = members[i];
    }
    return true;
}

void teams_add_companions(const struct core *core, teams *list, int side, int count) {
    const battle_pack *pack = packs_current(core);
    for (int i = 0; i < count && list->count < BATTLE_SEATS_MAX; i++) {
        size_t index = list->count % battle_companion_count(pack);
        list->entrants[list->count++] =
            (battle_entrant){.companion = battle_companion_at(pack, index), .side = side};
    }
}

static bool is_friendly(const teams *list, const battle_stage *stage) {
    return list->challenge && !stage->fair_play.challenge_stakes;
}

static bool check_player(struct core *core, const struct player *player, const battle_stage *stage,
                         bool pays, refusal *refused) {
    if (player->battle != NULL) {
        return refusal_set(refused, CODE_IN_BATTLE, "%s is in a battle.", player->name);
    }
    if (player->session == 0) {
        return refusal_set(refused, CODE_PLAYER_OFFLINE, "%s is offline.", player->name);
    }

    arena pool = {0};
    keeping_changes entry = changes_look(core, player, &pool);
    bool admitted = changes_enter(&entry, player, stage,
                                  pays ? KEEPING_ASK_PAYMENT : KEEPING_ASK_CONDITION, refused);
    arena_free(&pool);
    return admitted;
}

bool teams_check_ready(struct core *core, const teams *list, const battle_stage *stage,
                       refusal *refused) {
    for (size_t i = 0; i < list->count; i++) {
        const struct player *player = list->entrants[i].player;
        if (player != NULL && !player->away &&
            !check_player(core, player, stage, !is_friendly(list, stage), refused)) {
            refused->player = player->id;
            return false;
        }
    }
    return true;
}

struct battle_host *teams_prepare(struct core *core, const teams *list, const battle_stage *stage,
                                  const battle_queue *queue, refusal *refused) {
    battle_plan plan = {
        .stage = stage,
        .entrants = list->entrants,
        .entrant_count = list->count,
        .friendly = is_friendly(list, stage),
        .queue = queue != NULL ? queue->id : NULL,
        .ranked = queue != NULL && queue->ranked,
    };
    return battles_prepare(core, &plan, refused);
}
