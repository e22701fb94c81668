// What a battle leaves to its players. Its tables may be older than those of the changes.
#include "battle/keeping/instances.h"
#include "battle/rules/roster.h"

static bool has_wild_units(const stage_row *stage) {
    for (size_t i = 0; i < stage->waves.count; i++) {
        unit_list units = stage->waves.at[i]->units;
        for (size_t j = 0; j < units.count; j++) {
            if (roster_is_ownable(units.at[j])) {
                return true;
            }
        }
    }
    return false;
}

bool keeping_check_room_for(keeping_changes *changes, const battle_stage *stage) {
    const battle_pack *pack = changes->pack;
    if (keeping_count(changes, NULL) < (size_t)pack->game->max_collection) {
        return true;
    }

    const stage_row *row = pack_find(pack, TABLE_STAGES, stage->id);
    bool gives = pack->has_captures && has_wild_units(row);
    for (size_t i = 0; i < row->assets.count; i++) {
        gives = gives || battle_pack_gives_instance(pack, row->assets.at[i]);
    }
    return !gives || instances_refuse_full(changes);
}

void keeping_take_catches(keeping_changes *changes, const battle *state, int seat_index) {
    const battle_pack *present = changes->pack;
    changes->pack = state->pack;
    for (const caught *kept = state->catches; kept < state->catches + state->catch_count; kept++) {
        if (kept->seat != seat_index) {
            continue;
        }

        row_map rolls = kept->row->rolls;
        battle_stat_value *values = arena_new(changes->pool, rolls.count, sizeof *values);
        for (size_t i = 0; i < rolls.count; i++) {
            values[i] = (battle_stat_value){rolls.at[i].key, kept->rolls[i]};
        }
        battle_build build = {.unit = kept->row->head.id,
                              .level = kept->row->exp_needed != NULL ? kept->level : 0,
                              .stats = values,
                              .stat_count = rolls.count};
        keeping_adopt(changes, (keeping_instance){.build = build});
    }
    changes->pack = present;
}

static void give_unit_exp(keeping_changes *changes, const battle *state, int seat_index,
                          battle_workspace *work) {
    const seat *owner = &state->seats[seat_index];
    battle_builds lineup = owner->setup->lineup;
    size_t most = state->stage->max_units > 0 ? (size_t)state->stage->max_units : lineup.count;
    for (size_t i = 0; i < lineup.count && i < most; i++) {
        const char *id = lineup.entries[i].id;
        const keeping_instance *found = id != NULL ? keeping_find(changes, id) : NULL;
        if (found == NULL || found->item != NULL) {
            continue;
        }

        int fighter = owner->lead + (int)i;
        keeping_instance grown = *found;
        keeping_give_exp(changes, &grown,
                         battle_evaluate(state, state->stage->unit_exp, fighter, fighter, work) /
                             FIXED_ONE);
        if (grown.exp != found->exp || grown.build.level != found->build.level) {
            *keeping_edit(changes, id) = grown;
        }
    }
}

void keeping_take_rewards(keeping_changes *changes, const battle *state, int seat_index,
                          battle_workspace *work) {
    if (state->stage->unit_exp != NULL && state->phase == PHASE_ENDED &&
        battle_seat_outcome(state, seat_index) == BATTLE_VICTORY) {
        give_unit_exp(changes, state, seat_index, work);
    }

    battle_spoils spoils;
    battle_seat_spoils(state, seat_index, &spoils);
    const battle_pack *present = changes->pack;
    changes->pack = state->pack;
    for (size_t i = 0; i < spoils.reward_count; i++) {
        keeping_give(changes, spoils.rewards[i].asset, spoils.rewards[i].count);
    }
    changes->pack = present;
}
