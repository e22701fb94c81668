// From a plan to a running battle: entry checks, line-ups, bags and the entry's payments.
#include <stdio.h>

#include "base/log.h"
#include "server/battles/host.h"
#include "server/battles/presence.h"
#include "server/core/packs.h"
#include "server/players/changes.h"
#include "server/players/wallet.h"

enum {
    COMPANION_ID_SIZE = 32,
};

static const char *keep_text(arena *pool, const char *text) {
    return text != NULL ? arena_string(pool, text) : NULL;
}

static void *keep_array(arena *pool, const void *entries, size_t count, size_t size) {
    return count > 0 ? arena_copy(pool, entries, count * size) : NULL;
}

static battle_amounts keep_amounts(arena *pool, battle_amounts amounts) {
    battle_amount *entries = keep_array(pool, amounts.entries, amounts.count, sizeof *entries);
    for (size_t i = 0; i < amounts.count; i++) {
        entries[i].asset = keep_text(pool, entries[i].asset);
    }
    return (battle_amounts){entries, amounts.count};
}

static const battle_stat_value *keep_stats(arena *pool, const battle_stat_value *given,
                                           size_t count) {
    battle_stat_value *stats = keep_array(pool, given, count, sizeof *stats);
    for (size_t i = 0; i < count; i++) {
        stats[i].stat = keep_text(pool, stats[i].stat);
    }
    return stats;
}

static void keep_build(arena *pool, battle_build *build) {
    battle_skill_level *skills =
        keep_array(pool, build->skills, build->skill_count, sizeof *skills);
    for (size_t i = 0; i < build->skill_count; i++) {
        skills[i].skill = keep_text(pool, skills[i].skill);
    }

    battle_gear *gear = keep_array(pool, build->gear, build->gear_count, sizeof *gear);
    for (size_t i = 0; i < build->gear_count; i++) {
        gear[i] =
            (battle_gear){keep_text(pool, gear[i].slot), keep_text(pool, gear[i].item),
                          keep_text(pool, gear[i].id),
                          keep_stats(pool, gear[i].stats, gear[i].stat_count), gear[i].stat_count};
    }

    const char **learned = keep_array(pool, build->learned, build->learned_count, sizeof *learned);
    for (size_t i = 0; i < build->learned_count; i++) {
        learned[i] = keep_text(pool, learned[i]);
    }

    build->id = keep_text(pool, build->id);
    build->unit = keep_text(pool, build->unit);
    build->name = keep_text(pool, build->name);
    build->variables = keep_amounts(pool, build->variables);
    build->skills = skills;
    build->gear = gear;
    build->learned = learned;
    build->stats = keep_stats(pool, build->stats, build->stat_count);
}

static battle_builds keep_builds(arena *pool, battle_builds builds, bool at_owners_level) {
    battle_build *entries = keep_array(pool, builds.entries, builds.count, sizeof *entries);
    for (size_t i = 0; i < builds.count; i++) {
        keep_build(pool, &entries[i]);
        entries[i].level = at_owners_level ? 0 : entries[i].level;
    }
    return (battle_builds){entries, builds.count};
}

// As much as the tables allow of what the player will have left after the entry cost.
static battle_amounts pack_bag(struct battle_host *host, const struct player *player) {
    battle_amount entries[BATTLE_AMOUNTS_MAX];
    size_t count = 0;
    size_t kinds = host->stage->allows_items ? player->asset_count : 0;
    for (size_t i = 0; i < kinds && count < BATTLE_AMOUNTS_MAX; i++) {
        const char *item = player->assets[i].asset;
        int64_t owned = player->assets[i].count - wallet_amount(host->cost, item);
        int64_t limit = battle_item_bag_limit(host->pack, item);
        if (owned > 0 && limit > 0) {
            entries[count++] = (battle_amount){item, owned < limit ? owned : limit};
        }
    }
    return keep_amounts(&host->pool, (battle_amounts){entries, count});
}

static bool writes_variables(const struct battle_host *host) {
    return host->stage != NULL && !host->friendly &&
           keeping_stage_sets(host->pack, host->stage->id);
}

// A battle of the player's that is yet to write their variables, or NULL. They are not busy in one
// that is being resolved for them, but it pins them.
static const struct battle_host *find_writer(struct core *core, const struct player *player) {
    if (player->battle != NULL && writes_variables(player->battle)) {
        return player->battle;
    }
    for (struct battle_host *host = player->pins > 0 ? battles_next(core, NULL) : NULL;
         host != NULL; host = battles_next(core, host)) {
        for (size_t i = 0; host->headless && i < host->setup.seat_count; i++) {
            if (host->seats[i].payee == player && writes_variables(host)) {
                return host;
            }
        }
    }
    return NULL;
}

// Two battles that began from the same variables would each pay for a first clear, so those that
// write any take turns.
static bool is_free(struct core *core, const struct battle_host *host, const struct player *player,
                    refusal *refused) {
    if (player->battle != NULL && !host->headless) {
        refusal_set(refused, CODE_IN_BATTLE, "%s is in a battle.", player->name);
        return refusal_explain(refused, NULL, player->id);
    }

    const struct battle_host *writer = writes_variables(host) ? find_writer(core, player) : NULL;
    if (writer != NULL) {
        refusal_set(refused, CODE_IN_BATTLE,
                    "The battle %s is yet to write the variables of %s. Try again when it is over.",
                    writer->id, player->name);
        return refusal_explain(refused, NULL, player->id);
    }
    return true;
}

static keeping_admission admission_of(const battle_plan *plan) {
    return plan->free_entry ? KEEPING_ASK_ROOM
           : plan->friendly ? KEEPING_ASK_CONDITION
                            : KEEPING_ASK_PAYMENT;
}

// Notes what the entry spends, and fixes in the setup what is then left.
static void fix_variables(struct battle_host *host, keeping_changes *entry, size_t index,
                          battle_seat *seat) {
    battle_amounts spent = keep_amounts(&host->pool, entry->variable_gains);
    for (size_t i = 0; i < spent.count; i++) {
        ((battle_amount *)spent.entries)[i].count *= -1;
    }
    host->seats[index].spent = spent;

    const char *stage = host->stage->id;
    seat->variables = keep_amounts(&host->pool, keeping_fix_variables(entry, stage, NULL));
    for (size_t i = 0; i < seat->lineup.count; i++) {
        battle_build *build = (battle_build *)&seat->lineup.entries[i];
        if (build->id != NULL) {
            build->variables =
                keep_amounts(&host->pool, keeping_fix_variables(entry, stage, build->id));
        }
    }
}

// A backend's own level and units stand as given. Otherwise a stage that has a level replaces the
// entrant's, and that of each of their units.
static void field_lineup(struct battle_host *host, const battle_entrant *entrant, int own_level,
                         battle_builds own_lineup, battle_seat *seat) {
    seat->level = entrant->level > 0 ? entrant->level : battle_stage_level(host->stage, own_level);
    seat->lineup = entrant->lineup.count > 0
                       ? keep_builds(&host->pool, entrant->lineup, false)
                       : keep_builds(&host->pool, own_lineup, host->stage->level > 0);
}

static bool seat_player(struct core *core, struct battle_host *host, const battle_plan *plan,
                        size_t index, battle_seat *seat, refusal *refused) {
    const battle_entrant *entrant = &plan->entrants[index];
    struct player *player = entrant->player;
    arena scratch = {0};

    keeping_changes entry = changes_look(core, player, &scratch);
    bool admitted = is_free(core, host, player, refused) &&
                    changes_enter(&entry, player, plan->stage, admission_of(plan), refused);
    if (admitted) {
        host->seats[index] =
            plan->headless ? (host_seat){.payee = player} : (host_seat){.player = player};
        host->seats[index].party = entrant->party;
        host->seats[index].acted = entrant->starter;
        seat->player = player->id;
        field_lineup(host, entrant, players_level(core, player),
                     keeping_fighters(host->pack, &player->collection, &scratch), seat);
        seat->bag = entrant->bag != NULL ? keep_amounts(&host->pool, *entrant->bag)
                                         : pack_bag(host, player);
        host->unpaid_bags |= entrant->bag != NULL ? 1U << index : 0;
        fix_variables(host, &entry, index, seat);
    }
    arena_free(&scratch);
    return admitted;
}

static void seat_companion(struct battle_host *host, const battle_entrant *entrant, size_t index,
                           int level, battle_seat *seat) {
    char made_up[COMPANION_ID_SIZE];
    (void)snprintf(made_up, sizeof made_up, "bot:seat%zu", index + 1);

    seat->player =
        arena_string(&host->pool, entrant->companion_id != NULL ? entrant->companion_id : made_up);
    field_lineup(host, entrant, level, entrant->companion->lineup, seat);
}

// Companions fight at the level of the players.
static int mean_level(const struct core *core, const battle_plan *plan) {
    int64_t sum = 0;
    int64_t count = 0;
    for (size_t i = 0; i < plan->entrant_count; i++) {
        if (plan->entrants[i].player != NULL) {
            sum += players_level(core, plan->entrants[i].player);
            count++;
        }
    }
    return count > 0 ? (int)(sum / count) : 1;
}

static bool seat_everyone(struct core *core, struct battle_host *host, const battle_plan *plan,
                          refusal *refused) {
    battle_seat *seats = arena_new(&host->pool, plan->entrant_count, sizeof *seats);
    host->seats = arena_new(&host->pool, plan->entrant_count, sizeof *host->seats);
    host->setup.seats = seats;
    host->setup.seat_count = plan->entrant_count;

    for (size_t i = 0; i < plan->entrant_count; i++) {
        seats[i].side = plan->entrants[i].side;
        if (plan->entrants[i].player == NULL) {
            seat_companion(host, &plan->entrants[i], i, mean_level(core, plan), &seats[i]);
        } else if (!seat_player(core, host, plan, i, &seats[i], refused)) {
            return false;
        }
    }
    return true;
}

static void describe_players(struct core *core, struct battle_host *host, const battle_plan *plan) {
    for (size_t i = 0; i < plan->entrant_count; i++) {
        const battle_entrant *entrant = &plan->entrants[i];
        const battle_seat *seat = &host->setup.seats[i];

        buffer *out = host_scratch(core, 0);
        json_object(out, NULL);
        if (entrant->player != NULL) {
            players_write_members(core, out, entrant->player);
        } else {
            json_string(out, "id", seat->player);
            json_string(out, "name", entrant->companion->name);
            json_integer(out, "level", seat->level);
            json_string(out, "portrait", entrant->companion->portrait);
        }
        json_integer(out, "side", seat->side);
        json_boolean(out, "bot", entrant->player == NULL);
        json_object_end(out);
        host->seats[i].card = arena_string(&host->pool, buffer_text(out));
    }
}

static bool has_room(const battle_plan *plan, refusal *refused) {
    if (plan->entrant_count > BATTLE_SEATS_MAX) {
        return refusal_set(refused, CODE_FORBIDDEN, "A battle has at most %d seats.",
                           BATTLE_SEATS_MAX);
    }

    int taken[BATTLE_SIDES] = {0};
    for (size_t i = 0; i < plan->entrant_count; i++) {
        if (++taken[plan->entrants[i].side] > plan->stage->seats_max) {
            refusal_set(refused, CODE_FORBIDDEN, "%s takes at most %d a side.", plan->stage->name,
                        plan->stage->seats_max);
            return refusal_explain(refused, "party_too_large", NULL);
        }
    }
    return true;
}

static void set_terms(struct core *core, struct battle_host *host, const battle_plan *plan) {
    host->pack = packs_current(core);
    host->content = battle_pack_hash(host->pack);
    host->stage = plan->stage;
    host->friendly = plan->friendly;
    host->cost = plan->free_entry || plan->friendly ? (battle_amounts){0} : plan->stage->cost;
    host->headless = plan->headless;
    host->watchable = !plan->unwatchable;
    host->ranked = plan->ranked;
    host->queue = keep_text(&host->pool, plan->queue);
    host->start_within_ms = plan->start_within_ms;
    host->started_unix_ms = core_unix_ms(core);
    if (plan->metadata.length > 0) {
        host->metadata =
            (slice){arena_copy(&host->pool, plan->metadata.data, plan->metadata.length),
                    plan->metadata.length};
    }

    host->setup.stage = plan->stage->id;
    host->setup.enemies = keep_builds(&host->pool, plan->enemies, false);
    if (plan->seed != NULL) {
        memcpy(host->setup.seed, plan->seed, BATTLE_SEED_BYTES);
    } else {
        core_random(core, host->setup.seed, BATTLE_SEED_BYTES);
    }
}

static bool has_someone_standing(const struct battle_host *host, refusal *refused) {
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        const struct player *player = host_account(host, i);
        if (player != NULL && !battle_seat_alive(host->state, (int)i)) {
            refusal_set(refused, CODE_FORBIDDEN, "All of the units of %s have fallen.",
                        player->name);
            return refusal_explain(refused, "fallen", player->id);
        }
    }
    return true;
}

struct battle_host *battles_prepare(struct core *core, const battle_plan *plan, refusal *refused) {
    if (core->draining) {
        refusal_set(refused, CODE_UNAVAILABLE,
                    "The server is about to stop, and starts no new battles.");
        return NULL;
    }
    if (core->disk_low) {
        refusal_set(refused, CODE_UNAVAILABLE, "The server is short of disk for new battles.");
        return NULL;
    }
    if (!has_room(plan, refused)) {
        return NULL;
    }

    char id[CORE_ID_SIZE];
    core_new_id(core, id);
    struct battle_host *host = host_new(id);
    set_terms(core, host, plan);

    size_t size = 0;
    if (seat_everyone(core, host, plan, refused)) {
        refused->code = CODE_FORBIDDEN;
        size = battle_size(host->pack, &host->setup, &refused->why);
    }
    if (size == 0) {
        host_free(core, host);
        return NULL;
    }

    describe_players(core, host, plan);
    host->state = battle_start(memory_resize(NULL, 1, size), host->pack, &host->setup,
                               battles_state(core)->work);
    if (!has_someone_standing(host, refused)) {
        host_free(core, host);
        return NULL;
    }
    return host;
}

static void admit(struct core *core, struct battle_host *host, size_t seat) {
    struct player *player = host_account(host, seat);
    players_hold(core, player);
    if (host->headless) {
        player->pins++;
    } else {
        player->battle = host;
        player->seat = (int)seat;
        players_set_receipt(player, NULL);
    }

    wallet_charge(core, player, host->id, "entry", host->cost);
    wallet_reserve(player, host_own_bag(host, seat));
    if (host->seats[seat].spent.count > 0) {
        arena pool = {0};
        keeping_changes paid = changes_look(core, player, &pool);
        keeping_pay_entry(&paid, host->seats[seat].spent);
        changes_apply(core, player, host->id, "entry", &paid);
        arena_free(&pool);
    }
}

void battles_launch(struct core *core, struct battle_host *host) {
    host_list(core, host);
    packs_hold(core, host->pack);
    host->unattended = host->start_within_ms > 0;
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if (host_account(host, i) != NULL) {
            log_about(LOG_LEVEL_INFO, (log_subject){host_account(host, i)->id, host->id},
                      "entered %s", host->setup.stage);
            admit(core, host, i);
            host->unattended = host->unattended && !host_is_connected(host, i);
        }
    }

    battles_state(core)->totals.started++;
    presence_begin(core, host);
    terms_store_start(core, host);
    PARTS_TELL(battle_started, core, host);
    host_enter(core, host);
    steps_open_battle(core, host);
    host_exit(core);
}

static bool plan_for_party(const struct request *request, battle_plan *plan, refusal *refused) {
    for (size_t i = 0; i < plan->entrant_count; i++) {
        const struct player *member = plan->entrants[i].player;
        if (member != NULL && member->battle != NULL) {
            refusal_set(refused, CODE_IN_BATTLE, "%s is in a battle.", member->name);
            return refusal_explain(refused, NULL, member->id);
        }
    }

    const char *stage = json_string_or(request->body, "stage", "");
    plan->stage = battle_stage_find(packs_current(request->core), stage);
    if (plan->stage == NULL) {
        return refusal_set(refused, CODE_NOT_FOUND, "There is no stage \"%s\".", stage);
    }
    return stages_is_open_to_players(plan->stage) ||
           refusal_set(refused, CODE_FORBIDDEN, "%s is started by %s.", plan->stage->name,
                       plan->stage->versus ? "a queue or a challenge" : "the game's backend");
}

void battles_start_requested(struct request *request, battle_entrant *entrants, size_t count) {
    battle_plan plan = {.entrants = entrants, .entrant_count = count};
    for (size_t i = 0; i < plan.entrant_count; i++) {
        entrants[i].starter = entrants[i].player == request->player;
    }

    refusal refused = {0};
    struct battle_host *host = plan_for_party(request, &plan, &refused)
                                   ? battles_prepare(request->core, &plan, &refused)
                                   : NULL;
    if (host == NULL) {
        reply_refusal(request, &refused);
        return;
    }

    json_string(reply_begin(request), "battle", host->id);
    reply_send(request);
    battles_launch(request->core, host);
}
