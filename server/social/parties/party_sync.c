#include "server/social/parties/party_sync.h"

#include "base/text.h"
#include "server/battles/battles.h"
#include "server/core/packs.h"

const battle_companion *party_sync_companion(const struct core *core, const char *id) {
    const battle_pack *pack = packs_current(core);
    for (size_t i = 0; i < battle_companion_count(pack); i++) {
        if (text_equal(battle_companion_at(pack, i)->id, id)) {
            return battle_companion_at(pack, i);
        }
    }
    return NULL;
}

// Leaves the values alone unless the bot has a seat in this battle, which may be NULL.
static void read_battle_hp(const struct battle_host *host, const char *bot, int64_t *hp,
                           int64_t *max_hp) {
    for (size_t seat = 0; host != NULL && seat < host->setup.seat_count; seat++) {
        if (text_equal(host->setup.seats[seat].player, bot)) {
            battle_unit_hp(host->state, battle_seat_lead(host->state, (int)seat), hp, max_hp);
        }
    }
}

// A bot has its leader's level. One that a reload has taken from the tables keeps its seat, with
// no HP, until it is kicked.
static void write_bot(struct core *core, buffer *out, const party_member *bot,
                      const struct player *leader, int64_t *hp, int64_t *max_hp) {
    const battle_companion *companion = party_sync_companion(core, bot->companion);
    int level = players_level(core, leader);
    json_string(out, "id", bot->id);
    json_string(out, "name", companion != NULL ? companion->name : bot->companion);
    json_integer(out, "level", level);
    json_string(out, "portrait", companion != NULL ? companion->portrait : "");
    json_boolean(out, "bot", true);

    if (companion != NULL && companion->lineup.count > 0) {
        *max_hp = battle_build_max_hp(packs_current(core), companion->lineup.entries, level, NULL);
        *hp = *max_hp;
    }
    read_battle_hp(leader->battle, bot->id, hp, max_hp);
}

static void write_member(struct core *core, buffer *out, const party *group,
                         const party_member *member) {
    int64_t hp = 0;
    int64_t max_hp = 0;
    json_object(out, NULL);
    if (member->companion != NULL) {
        write_bot(core, out, member, players_find(core, group->leader), &hp, &max_hp);
    } else {
        const struct player *player = players_find(core, member->id);
        players_write_members(core, out, player);
        battles_lead_hp(core, player, &hp, &max_hp);
    }

    json_boolean(out, "online", member->online);
    json_integer(out, "hp", hp);
    json_integer(out, "max_hp", max_hp);
    json_object_end(out);
}

outbox_message party_sync_message(struct core *core, const party *group) {
    buffer *out = outbox_begin(core, "party_sync");
    json_object(out, "party");
    json_string(out, "id", group->id);
    json_integer(out, "revision", group->revision);
    json_string(out, "leader", group->leader);
    json_integer(out, "max_size", core->settings.party_size);

    json_array(out, "members");
    for (size_t i = 0; i < group->size; i++) {
        write_member(core, out, group, &group->members[i]);
    }
    json_array_end(out);

    json_object_end(out);
    return outbox_end(core);
}
