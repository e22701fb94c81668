#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "server/core/sessions.h"
#include "server/inspect/doctor.h"
#include "server/inspect/rerun.h"
#include "server/players/wallet.h"
#include "server/social/parties/parties.h"
#include "tests/simulator/disk.h"
#include "tests/simulator/game.h"
#include "tests/simulator/simulation.h"

enum {
    IDLE_TIMERS = 2, // Those of pruning and of seasons.
    REPLAYS_VERIFIED_MAX = 3,
};

const char *audit_query(const simulation *run, const char *statement, ...) {
    sqlite3_stmt *query = NULL;
    int status = sqlite3_prepare_v2(disk_connection(), statement, -1, &query, NULL);

    va_list parameters;
    va_start(parameters, statement);
    const char *parameter = NULL;
    for (int i = 1; (parameter = va_arg(parameters, const char *)) != NULL; i++) {
        sqlite3_bind_text(query, i, parameter, -1, SQLITE_STATIC);
    }
    va_end(parameters);

    status = status == SQLITE_OK ? sqlite3_step(query) : status;
    REQUIRE(run, status == SQLITE_ROW || status == SQLITE_DONE, "%s: %s", statement,
            sqlite3_errmsg(disk_connection()));

    const char *text = status == SQLITE_ROW ? (const char *)sqlite3_column_text(query, 0) : NULL;
    text = text != NULL ? arena_string(run->pool, text) : NULL;
    sqlite3_finalize(query);
    return text;
}

static void check_seats(const simulation *run) {
    const struct core *core = run->server.core;
    for (const struct battle_host *host = NULL; (host = battles_next(core, host)) != NULL;) {
        int remaining = 0;
        for (size_t i = 0; i < host->setup.seat_count; i++) {
            const struct player *player = host->seats[i].left ? NULL : host->seats[i].player;
            REQUIRE(run, player == NULL || (player->battle == host && player->seat == (int)i),
                    "%s has a seat in %s, and also another", player->id, host->id);
            REQUIRE(run,
                    player == NULL || core->stopping ||
                        (player->session == 0) == (host->seats[i].presence == PRESENCE_OFFLINE),
                    "the presence of %s in %s is out of date", player->id, host->id);
            remaining += player != NULL;
        }
        REQUIRE(run, remaining > 0 || host->headless, "everyone has left %s, and it goes on",
                host->id);
    }
}

static uint64_t digest_party(uint64_t digest, const party *group) {
    digest = digest_text(digest_text(digest, group->id), group->leader);
    for (size_t i = 0; i < group->size; i++) {
        digest = digest_text(digest, group->members[i].id);
    }
    return digest;
}

static uint64_t digest_player(const struct player *player, const party *group) {
    uint64_t digest = digest_text(digest_text(1, player->id), player->name);
    for (size_t i = 0; i < player->asset_count; i++) {
        const battle_amount *held = &player->assets[i];
        digest = held->count != 0 ? digest_integer(digest_text(digest, held->asset), held->count)
                                  : digest;
    }
    for (size_t i = 0; i < player->variable_count; i++) {
        const variable_value *kept = &player->variables[i];
        digest = digest_integer(digest_text(digest, kept->key), kept->value);
    }
    for (size_t i = 0; i < player->collection.count; i++) {
        const keeping_entry *owned = &player->collection.entries[i];
        digest = digest_text(digest_text(digest, owned->id), owned->stored);
    }
    if (player->battle != NULL) {
        digest = digest_text(digest, player->battle->id);
        digest = digest_integer(digest, player->battle->seats[player->seat].automatic);
    }
    return group != NULL ? digest_party(digest, group) : digest;
}

// A sum, since recovery brings things back in another order.
uint64_t audit_digest(const simulation *run) {
    const struct core *core = run->server.core;
    check_seats(run);

    uint64_t sum = 0;
    for (const struct battle_host *host = NULL; (host = battles_next(core, host)) != NULL;) {
        sum += digest_integer(digest_text(battle_hash(host->state), host->id), host->step);
    }
    for (const struct player *player = NULL; (player = players_next(core, player)) != NULL;) {
        const party *group = party_of(parties_registry(core), player->id);
        sum += group != NULL || player->battle != NULL ? digest_player(player, group) : 0;
    }
    return sum;
}

typedef struct goods {
    int64_t gold;
    int64_t exp;
    int64_t potions;
    int64_t gifts;
    int64_t gems;
    int64_t stamps;
} goods;

static goods goods_of(battle_amounts amounts) {
    return (goods){wallet_amount(amounts, "gold"),
                   wallet_amount(amounts, "exp"),
                   wallet_amount(amounts, "potion"),
                   wallet_amount(amounts, GAME_GIFT),
                   wallet_amount(amounts, "ruby") + wallet_amount(amounts, "opal"),
                   wallet_amount(amounts, "stamp")};
}

static void add_goods(goods *total, const char *json, int sign) {
    failure why;
    cJSON *amounts = json_parse(slice_of(json), JSON_DEPTH_MAX, &why);
    const cJSON *potions = cJSON_GetArrayItem(json_member(amounts, "items"), 0);
    total->gold += sign * json_integer_or(amounts, "gold", 0);
    total->exp += sign * json_integer_or(amounts, "exp", 0);
    total->potions += sign * json_integer_or(potions, "count", 0);
    cJSON_Delete(amounts);
}

static void check_goods(const simulation *run, const char *player, const char *where, goods held,
                        goods earned) {
    REQUIRE(
        run, held.gold == earned.gold && held.exp == earned.exp && held.potions == earned.potions,
        "%s is paid wrongly: %s has %" PRId64 " gold, %" PRId64 " exp and %" PRId64
        " potions, but the receipts come to %" PRId64 ", %" PRId64 " and %" PRId64,
        player, where, held.gold, held.exp, held.potions, earned.gold, earned.exp, earned.potions);
    REQUIRE(run, held.gifts == earned.gifts,
            "%s is paid wrongly: %s has %" PRId64 " gifts for %" PRId64 " grants", player, where,
            held.gifts, earned.gifts);
    REQUIRE(run, held.gems == earned.gems && held.stamps == earned.stamps,
            "%s is paid wrongly: %s has %" PRId64 " gems and %" PRId64 " stamps for %" PRId64
            " draws",
            player, where, held.gems, held.stamps, earned.gems);
}

#define SWEEPS_OF_PLAYER                                                                           \
    " FROM idempotency_keys LEFT JOIN " RESULTS                                                    \
    " ON battle = subject WHERE name LIKE 'sweep/' || ?1 "                                         \
    "|| '/%'"

static int64_t count_for(const simulation *run, const char *statement, const char *player) {
    return strtoll(audit_query(run, statement, player, NULL), NULL, 10);
}

// The backend's grants and sweeps are in nobody's history.
static void add_orders(const simulation *run, const char *id, goods *earned) {
    earned->gifts += count_for(
        run, "SELECT count(*) FROM idempotency_keys WHERE name LIKE 'grant/' || ?1 || '/%'", id);
    earned->gifts -= count_for(
        run, "SELECT count(*) FROM idempotency_keys WHERE name LIKE 'deduction/' || ?1 || '/%'",
        id);
    earned->gold +=
        count_for(run, "SELECT total(body ->> '$.players[0].rewards.gold')" SWEEPS_OF_PLAYER, id);
    earned->exp +=
        count_for(run, "SELECT total(body ->> '$.players[0].rewards.exp')" SWEEPS_OF_PLAYER, id);
    earned->potions += count_for(
        run, "SELECT total(body ->> '$.players[0].rewards.items[0].count')" SWEEPS_OF_PLAYER, id);
    earned->gold -=
        GAME_GLADE_GOLD *
        count_for(run, "SELECT total(body ->> 'outcome' <> 'aborted')" SWEEPS_OF_PLAYER, id);
}

// The Nth draw gives N stamps, so a lost or doubled write of its variable shows too.
static void add_draws(const simulation *run, const char *id, goods *earned) {
    int64_t draws = trades_count(run, id);
    earned->gold -= draws;
    earned->gems += draws;
    earned->stamps += draws * (draws + 1) / 2;
}

static void audit_wallet(const simulation *run, const char *id) {
    const struct player *player = players_find(run->server.core, id);
    if ((player != NULL && player->battle != NULL) ||
        count_for(run, "SELECT count(*) - count(body)" SWEEPS_OF_PLAYER, id) > 0) {
        return;
    }

    const void *results[2] = {0};
    storage_batch *batch = storage_batch_new();
    storage_account_load(batch, id, inspect_keep(&results[0]));
    storage_history_load(batch, id, NULL, INT32_MAX, inspect_keep(&results[1]));
    failure why;
    REQUIRE(run, inspect_read(run->server.store, batch, &why), "%s", why.message);
    const storage_account *account = results[0];
    const storage_history *history = results[1];
    REQUIRE(run, account != NULL, "what was told is lost: the account of %s", id);

    goods earned = {.gold = GAME_STARTER_GOLD, .potions = GAME_STARTER_POTIONS};
    for (size_t i = 0; i < history->count; i++) {
        add_goods(&earned, history->entries[i].rewards, 1);
        add_goods(&earned, history->entries[i].spent, -1);
    }
    add_orders(run, id, &earned);
    add_draws(run, id, &earned);
    check_goods(run, id, "the database", goods_of(account->assets), earned);
    if (player != NULL) {
        check_goods(run, id, "the server's memory", goods_of(wallet_of(player)), earned);
    }
    storage_batch_free(batch);
}

void audit_wallets(const simulation *run) {
    for (size_t i = 0; i < PEOPLE_MAX; i++) {
        if (run->people[i].id[0] != '\0') {
            audit_wallet(run, run->people[i].id);
        }
    }
}

// Returns what the server still holds, or NULL.
static const char *find_leftover(const struct core *core) {
    const struct {
        const char *name;
        size_t count;
    } held[] = {
        {"a battle", battles_count(core)},
        {"a party", parties_count(core)},
        {"a session", sessions_count(core)},
        {"a player", players_count(core)},
        {"an invitation or a notice", party_people_count(parties_registry(core))},
        {"a timer", timers_count(core) - IDLE_TIMERS},
    };

    for (size_t i = 0; i < COUNT_OF(held); i++) {
        if (held[i].count > 0) {
            return held[i].name;
        }
    }
    return NULL;
}

bool audit_is_idle(const simulation *run) {
    return run->server.serving && core_is_settled(run->server.core) &&
           find_leftover(run->server.core) == NULL && backend_has_read_all(run);
}

static void consult_doctor(const simulation *run) {
    doctor_report report;
    doctor_examine(run->server.store, &report);
    for (size_t i = 0; i < DOCTOR_CHECKS; i++) {
        REQUIRE(run, report.checks[i].problem_count == 0, "%s", report.checks[i].problems.data);
    }
    doctor_report_free(&report);
}

// Each search is for a problem, and gives its description.
static void require_none(const simulation *run, const char *const *searches, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *problem = audit_query(run, searches[i], NULL);
        REQUIRE(run, problem == NULL, "%s", problem);
    }
}

static void check_totals(const simulation *run) {
    static const char *const searches[] = {
        "SELECT 'battle ' || id || ' has no result' FROM battles "
        "WHERE id NOT IN (SELECT battle FROM results)",

        "SELECT 'battle ' || battle || ' never settled for ' || (value ->> 'id') FROM " RESULTS ", "
        "json_each(body, '$.players') WHERE NOT value ->> 'bot' AND NOT EXISTS (SELECT 1 FROM "
        "history WHERE history.battle = results.battle AND player = value ->> 'id') AND "
        "battle NOT IN (SELECT subject FROM idempotency_keys WHERE name LIKE 'sweep/%')",

        "SELECT id || ' was not rated once for each ranked battle' FROM players WHERE "
        "coalesce((SELECT battles FROM ratings WHERE player = players.id), 0) <> (SELECT count(*) "
        "FROM history JOIN battles ON battles.id = battle WHERE player = players.id AND "
        "battles.stage = 'ladder' AND battles.outcome <> 'aborted' AND battles.id IN (SELECT "
        "battle FROM " RESULTS
        ", json_each(body, '$.players') WHERE value ->> 'outcome' <> 'fled'))",

        "SELECT 'battle ' || id || ' faulted: ' || fault FROM battles WHERE fault LIKE '%recover%'",
        "SELECT 'party ' || id || ' is still stored' FROM parties",
    };
    require_none(run, searches, COUNT_OF(searches));
}

#define CATCHES                                                                                    \
    "WITH catch AS (SELECT battle, player, value ->> 'id' AS id, value ->> '$.stats.luck' AS "     \
    "luck "                                                                                        \
    "FROM history, json_each(rewards, '$.made')) "

// Nobody in this game releases a unit.
static void check_collections(const simulation *run) {
    static const char *const searches[] = {
        CATCHES "SELECT 'a catch is lost: ' || id || ' of ' || player FROM catch WHERE NOT EXISTS "
                "(SELECT 1 FROM instances WHERE (player, id, reference, body ->> '$.stats.luck') = "
                "(catch.player, catch.id, battle, luck))",

        CATCHES "SELECT 'a catch is doubled: ' || id || ' of ' || player FROM instances WHERE "
                "kind = 'pup' AND (player, id) NOT IN (SELECT player, id FROM catch)",

        "SELECT 'the hound of ' || player || ' has the wrong experience' FROM instances WHERE "
        "id = 'hound' AND coalesce(body ->> 'exp', 0) <> 15 * (SELECT count(*) FROM history WHERE "
        "player = instances.player AND stage = 'ford' AND rewards ->> 'gold' > 0)",
    };
    require_none(run, searches, COUNT_OF(searches));
}

// One row for each person's part in each battle, with the gold that the ledger moved for it.
#define PARTS                                                                                      \
    "WITH part AS (SELECT battle, value ->> 'id' AS player, value ->> 'outcome' AS outcome, "      \
    "value ->> 'took_part' AS took_part, "                                                         \
    "body ->> 'stage' AS stage, body ->> 'queue' AS queue, body ->> 'started_at' AS started_at, "  \
    "body ->> 'rounds' AS rounds, body, "                                                          \
    "(SELECT coalesce(sum(amount), 0) FROM ledger WHERE reference = battle AND asset = 'gold' "    \
    "AND ledger.player = value ->> 'id') AS gold, value ->> '$.rewards.gold' AS reward "           \
    "FROM " RESULTS ", json_each(body, '$.players') WHERE NOT value ->> 'bot') "

static void check_fair_play(const simulation *run) {
    static const char *const searches[] = {
        PARTS "SELECT player || ' took no part in ' || battle || ', and paid or earned' FROM part "
              "WHERE NOT took_part AND gold <> 0",

        PARTS "SELECT player || ' won ' || battle || ' against monsters, and was not paid' FROM "
              "part WHERE took_part AND outcome = 'victory' AND reward = 0 AND "
              "stage NOT IN ('arena', 'ladder')",

        PARTS "SELECT 'the challenge ' || battle || ' had stakes' FROM part "
              "WHERE stage = 'arena' AND queue IS NULL AND gold <> 0 AND "
              "battle NOT IN (SELECT subject FROM idempotency_keys)",

        PARTS "SELECT battle || ' was given up early, and paid' FROM part WHERE stage = 'ladder' "
              "AND rounds < 3 AND reward > 0 AND (SELECT count(DISTINCT value ->> 'side') FROM "
              "json_each(body, '$.units') WHERE value ->> 'alive') = 2",

        // This one goes by the wall clock, and must be last.
        PARTS "SELECT player || ' did not wait before ' || battle FROM part JOIN leavers USING "
              "(player) WHERE stage = 'ladder' AND started_at > left_at AND "
              "started_at < left_at + wait_ms",
    };
    require_none(run, searches, COUNT_OF(searches) - (run->weather.clock_jumps ? 1 : 0));
}

#define PARTS_PAID(stages)                                                                         \
    "(SELECT count(*) FROM part WHERE part.player = players.id AND took_part AND "                 \
    "outcome <> 'aborted' AND stage IN (" stages "))"
#define KEPT(key, initial)                                                                         \
    "coalesce((SELECT amount FROM variables WHERE player = id AND name = '" key "'), " initial ")"

static void check_variables(simulation *run) {
    static const char *const searches[] = {
        PARTS "SELECT id || ' has not one mark for each battle' FROM players WHERE " KEPT(
            "marks", "0") " <> " PARTS_PAID("'glade', 'ford'"),

        PARTS "SELECT id || ' has not paid fuel once for each battle' FROM players WHERE " KEPT(
            "fuel", "1000") " <> 1000 - 2 * " PARTS_PAID("'glade'"),

        // This one goes by the wall clock, and must be last.
        PARTS "SELECT id || ' has not used one try for each battle' FROM players WHERE " KEPT(
            "tries:spire", "3") " <> 3 - " PARTS_PAID("'spire'"),
    };
    require_none(run, searches, COUNT_OF(searches) - (run->weather.clock_jumps ? 1 : 0));
    run->totals->variables +=
        strtoll(audit_query(run, "SELECT count(*) FROM variables", NULL), NULL, 10);
}

static void verify_replays(simulation *run) {
    const char *id = "";
    for (int i = 0; i < REPLAYS_VERIFIED_MAX; i++) {
        id = audit_query(run, "SELECT min(id) FROM battles WHERE id > ? AND setup IS NOT NULL", id,
                         NULL);
        if (id == NULL) {
            return;
        }

        recording record = {0};
        failure why;
        REQUIRE(run, recording_load(&record, run->server.store, id, &why), "%s", why.message);
        rerun_verdict verdict = rerun_verify(&record);
        REQUIRE(run, verdict.result == (record.battle.fault != NULL ? RERUN_FAULTS : RERUN_SAME),
                "the replay of %s differs at step %" PRId64 ": %s", id, verdict.step,
                verdict.why.message);
        recording_free(&record);
        run->totals->replays_verified++;
    }
}

void audit_finally(simulation *run) {
    REQUIRE(run, run->server.serving, "the server never came back");
    REQUIRE(run, backend_has_read_all(run), "the feed has skipped a result");
    REQUIRE(run, audit_is_idle(run), "%s is left over, long after everyone has gone",
            find_leftover(run->server.core));

    witness_check_storage(run, true);
    audit_wallets(run);
    check_totals(run);
    check_collections(run);
    check_fair_play(run);
    check_variables(run);
    consult_doctor(run);
    verify_replays(run);
}
