// Whatever any client is told becomes a fact, which nothing may contradict: no later message, and
// no database that a restart finds.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "tests/simulator/disk.h"
#include "tests/simulator/game.h"
#include "tests/simulator/simulation.h"
#include "tests/support/sql_functions.h"

typedef enum fact_kind {
    FACT_ACCOUNT,    // Of a player.
    FACT_BATTLE,     // Of a battle; the value is its highest step.
    FACT_STEP,       // Of a battle and a step; the value is a digest of its blows.
    FACT_END,        // Of a battle and a player; the value is a digest of the receipt.
    FACT_RATING,     // Of a battle and a player.
    FACT_PARTY,      // Of a party; the value is its highest revision.
    FACT_ROSTER,     // Of a party and a revision; the value is a digest of its members.
    FACT_FRIENDSHIP, // Of two players.
    FACT_RIVALRY, // Of two players; the value is how often the first was rated against the other.
    FACT_COMMAND, // Of a battle and a player, one of whose commands was carried out in it.
} fact_kind;

typedef struct fact {
    UT_hash_handle hh;
    struct {
        char kind;
        char subject[ID_SIZE];
        char detail[ID_SIZE];
    } key;
    bool known;
    int64_t value;
    int64_t floor; // The value before the commit that `raised_in` numbers.
    int64_t raised_in;
    bool checked; // Against the database at an earlier start.
} fact;

struct told {
    fact *facts; // In the order of their telling.
};

static fact *fact_about(simulation *run, fact_kind kind, const char *subject, const char *detail) {
    fact wanted = {.key.kind = (char)kind};
    text_copy(wanted.key.subject, ID_SIZE, subject);
    text_copy(wanted.key.detail, ID_SIZE, detail);

    fact *found = NULL;
    HASH_FIND(hh, run->told->facts, &wanted.key, sizeof wanted.key, found);
    if (found == NULL) {
        found = arena_copy(run->pool, &wanted, sizeof wanted);
        HASH_ADD(hh, run->told->facts, key, sizeof found->key, found);
    }
    return found;
}

static fact *numbered_fact(simulation *run, fact_kind kind, const char *subject, int64_t number) {
    char detail[ID_SIZE];
    (void)snprintf(detail, sizeof detail, "%" PRId64, number);
    return fact_about(run, kind, subject, detail);
}

// Returns whether this agrees with what was told before.
static bool establish(fact *told, uint64_t digest) {
    bool agrees = !told->known || told->value == (int64_t)digest;
    told->known = true;
    told->value = (int64_t)digest;
    return agrees;
}

// Returns whether the value has not gone back. What one commit frees is sent a connection at a
// time, so there it is held only to what was told before.
static bool raise_to(const simulation *run, fact *told, int64_t value) {
    int64_t commit = run->server.confirming ? (int64_t)run->totals->commits : 0;
    if (commit == 0 || told->raised_in != commit) {
        told->floor = told->value;
        told->raised_in = commit;
    }
    told->value = value > told->value ? value : told->value;
    told->checked = false;
    return value >= told->floor;
}

// Of what every view sees.
static uint64_t digest_blows(const cJSON *events) {
    uint64_t digest = 0;
    const cJSON *event = NULL;
    cJSON_ArrayForEach (event, events) {
        const char *kind = json_string_or(event, "kind", "");
        if (text_equal(kind, "action") || text_equal(kind, "damage")) {
            digest = digest_text(digest, json_string_or(event, "skill", ""));
            digest = digest_text(digest, json_string_or(event, "by", ""));
            digest = digest_integer(digest, json_integer_or(event, "target", 0));
            digest = digest_integer(digest, json_integer_or(event, "hp", 0));
        }
    }
    return digest;
}

static uint64_t digest_receipt(const char *outcome, const cJSON *rewards) {
    uint64_t digest = digest_text(1, outcome);
    digest = digest_integer(digest, json_integer_or(rewards, "gold", -1));
    digest = digest_integer(digest, cJSON_GetArraySize(json_member(rewards, "made")));
    return digest_integer(digest, cJSON_GetArraySize(json_member(rewards, "items")));
}

static void hear_reply(connection *line, const cJSON *message) {
    simulation *run = line->run;
    int64_t id = json_integer_or(message, "id", 0);
    REQUIRE(run, id == ++line->replies, "reply %" PRId64 " came in place of %" PRId64, id,
            line->replies);
    REQUIRE(run, !text_equal(json_string_or(message, "code", ""), "bad_credentials"),
            "the account of %s is lost", line->owner->id);

    run->totals->waits += text_equal(json_string_or(message, "reason", ""), "left_ranked");
    if (id == 1 && json_member(message, "player") != NULL) {
        text_copy(line->player, ID_SIZE, json_string_or(json_member(message, "player"), "id", ""));
        fact_about(run, FACT_ACCOUNT, line->player, "");
    }
}

static void note_fighters(connection *line, const cJSON *players) {
    memset(line->fighters, 0, sizeof line->fighters);
    line->own_units = 0;
    line->opponent[0] = '\0';

    size_t seat = 0;
    const cJSON *player = NULL;
    cJSON_ArrayForEach (player, players) {
        const char *id = json_string_or(player, "id", "");
        line->fighters[seat] = digest_text(1, id);
        line->presences[seat++] = digest_text(1, json_string_or(player, "presence", ""));
        if (cJSON_GetArraySize(players) == 2 && !text_equal(id, line->player)) {
            text_copy(line->opponent, ID_SIZE, id);
        }
    }
}

static void hear_presence(connection *line, const cJSON *message) {
    const char *player = json_string_or(message, "player", "");
    const char *presence = json_string_or(message, "presence", "");
    if (!text_equal(json_string_or(message, "battle", ""), line->battle)) {
        return;
    }

    size_t seat = 0;
    while (seat < FIGHTERS_MAX && line->fighters[seat] != digest_text(1, player)) {
        seat++;
    }
    REQUIRE(line->run,
            seat < FIGHTERS_MAX && line->presences[seat] != digest_text(1, presence) &&
                line->presences[seat] != digest_text(1, "gone"),
            "%s cannot have become %s in %s", player, presence, line->battle);
    line->presences[seat] = digest_text(1, presence);
    line->run->totals->idlers += text_equal(presence, "idle");
    line->run->totals->leavers += text_equal(presence, "gone");
}

static uint64_t unit_bit_of(const cJSON *object) {
    return UINT64_C(1) << (uint64_t)json_integer_or(object, "unit", 0) % 64;
}

static void note_commands(connection *line, const cJSON *events) {
    const cJSON *event = NULL;
    cJSON_ArrayForEach (event, events) {
        if (text_equal(json_string_or(event, "by", ""), "player") &&
            (line->own_units & unit_bit_of(event)) != 0) {
            fact_about(line->run, FACT_COMMAND, line->battle, line->player);
        }
    }
}

static void hear_start(connection *line, const cJSON *message) {
    simulation *run = line->run;
    const char *battle = json_string_or(message, "battle", "");
    if (json_boolean_or(message, "spectator", false)) {
        return;
    }
    REQUIRE(run, line->battle[0] == '\0', "%s is in both %s and %s", line->player, line->battle,
            battle);

    text_copy(line->battle, ID_SIZE, battle);
    text_copy(line->latest_battle, ID_SIZE, battle);
    note_fighters(line, json_member(message, "players"));
    line->step = json_integer_or(message, "step", -1);
    REQUIRE(run, raise_to(run, fact_about(run, FACT_BATTLE, battle, ""), line->step),
            "battle %s went back to step %" PRId64, battle, line->step);
    run->totals->resumptions += json_boolean_or(message, "resumed", false) ? 1 : 0;
}

static void hear_prompt(connection *line, const cJSON *message) {
    REQUIRE(line->run,
            text_equal(json_string_or(message, "battle", ""), line->battle) &&
                json_integer_or(message, "prompt", 0) == line->step + 1,
            "%s got a prompt out of turn", line->player);

    const cJSON *unit = NULL;
    cJSON_ArrayForEach (unit, json_member(message, "units")) {
        line->own_units |= unit_bit_of(unit);
    }
}

static void hear_step(connection *line, const cJSON *message) {
    simulation *run = line->run;
    const char *battle = json_string_or(message, "battle", "");
    int64_t step = json_integer_or(message, "step", 0);
    if (text_equal(battle, line->battle)) {
        REQUIRE(run, step == ++line->step, "%s missed step %" PRId64, line->player, line->step);
        note_commands(line, json_member(message, "events"));
    } else {
        run->totals->watched_steps++;
    }

    fact *told = numbered_fact(run, FACT_STEP, battle, step);
    run->totals->steps += told->known ? 0 : 1;
    REQUIRE(run,
            establish(told, digest_blows(json_member(message, "events"))) &&
                raise_to(run, fact_about(run, FACT_BATTLE, battle, ""), step),
            "step %" PRId64 " of battle %s was played twice", step, battle);
}

static void hear_end(connection *line, const cJSON *message) {
    simulation *run = line->run;
    const char *battle = json_string_or(message, "battle", "");
    const char *outcome = json_string_or(message, "outcome", "");
    const cJSON *rewards = json_member(message, "rewards");
    bool won = text_equal(outcome, "victory");
    REQUIRE(run, line->battle[0] == '\0' || text_equal(line->battle, battle),
            "%s is in both %s and %s", line->player, line->battle, battle);

    // The audit checks which victories paid.
    int64_t gold = json_integer_or(rewards, "gold", -1);
    REQUIRE(run, gold == 0 || (won && gold == GAME_VICTORY_GOLD),
            "%s got the wrong reward for a %s", line->player, outcome);
    run->totals->unpaid_victories += won && gold == 0;
    line->battle[0] = '\0';

    fact *told = fact_about(run, FACT_END, battle, line->player);
    run->totals->victories += !told->known && won ? 1 : 0;
    run->totals->aborts += !told->known && text_equal(outcome, "aborted") ? 1 : 0;
    REQUIRE(run, establish(told, digest_receipt(outcome, rewards)),
            "battle %s ended in two ways for %s", battle, line->player);
}

static void hear_rating(connection *line, const cJSON *message) {
    const char *battle = json_string_or(message, "battle", "");
    fact *told = fact_about(line->run, FACT_RATING, battle, line->player);
    REQUIRE(line->run, !told->known, "battle %s rated %s twice", battle, line->player);
    told->known = true;
    told->value = json_integer_or(message, "change", 0);
    line->run->totals->ratings++;
    line->run->totals->rematches += text_equal(json_string_or(message, "reason", ""), "rematch");

    // The game's one ranked queue rates the same two players once a day.
    if (told->value != 0 && text_equal(line->latest_battle, battle) && line->opponent[0] != '\0' &&
        !line->run->weather.clock_jumps) {
        REQUIRE(line->run,
                ++fact_about(line->run, FACT_RIVALRY, line->player, line->opponent)->value == 1,
                "%s was rated against %s again", line->player, line->opponent);
    }
}

static void hear_party(connection *line, const cJSON *message) {
    simulation *run = line->run;
    const cJSON *group = json_member(message, "party");
    const char *id = json_string_or(group, "id", "");
    int64_t revision = json_integer_or(group, "revision", 0);
    REQUIRE(run, line->party[0] == '\0' || text_equal(line->party, id), "%s is in both %s and %s",
            line->player, line->party, id);
    REQUIRE(run, line->party[0] == '\0' || revision >= line->revision,
            "%s heard of party %s out of order", line->player, id);
    text_copy(line->party, ID_SIZE, id);
    line->revision = revision;

    uint64_t digest = digest_text(1, json_string_or(group, "leader", ""));
    const cJSON *member = NULL;
    cJSON_ArrayForEach (member, json_member(group, "members")) {
        digest = digest_text(digest, json_string_or(member, "id", ""));
        digest = digest_integer(digest, json_boolean_or(member, "online", false));
    }
    REQUIRE(run,
            establish(numbered_fact(run, FACT_ROSTER, id, revision), digest) &&
                raise_to(run, fact_about(run, FACT_PARTY, id, ""), revision),
            "party %s went back to revision %" PRId64, id, revision);
    run->totals->party_syncs++;
}

static void hear_disband(connection *line, const cJSON *message) {
    (void)message;
    line->party[0] = '\0';
}

static bool is_fickle(const simulation *run, const char *player) {
    bool found = false;
    for (size_t i = 0; i < FICKLE_PEOPLE; i++) {
        found = found || text_equal(run->people[i].id, player);
    }
    return found;
}

static void hear_friend(connection *line, const cJSON *message) {
    simulation *run = line->run;
    const char *other = json_string_or(json_member(message, "from"), "id", "");
    bool known = run->people[0].id[0] != '\0' && run->people[1].id[0] != '\0';
    if (known && json_boolean_or(message, "friends", false) && !is_fickle(run, other) &&
        !is_fickle(run, line->player)) {
        fact_about(run, FACT_FRIENDSHIP, line->player, other);
        run->totals->friendships++;
    }
}

static void hear_match(connection *line, const cJSON *message) {
    line->run->totals->matches += text_equal(json_string_or(message, "state", ""), "matched");
}

void witness_hear(connection *line, const cJSON *message) {
    static const struct {
        const char *type;
        void (*hear)(connection *line, const cJSON *message);
    } listeners[] = {
        {"ok", hear_reply},
        {"error", hear_reply},
        {"battle_start_sync", hear_start},
        {"battle_prompt", hear_prompt},
        {"battle_presence", hear_presence},
        {"battle_turn_result", hear_step},
        {"battle_end_sync", hear_end},
        {"rating_sync", hear_rating},
        {"party_sync", hear_party},
        {"party_disband", hear_disband},
        {"friend_add_recv", hear_friend},
        {"match_sync", hear_match},
    };

    for (size_t i = 0; i < COUNT_OF(listeners); i++) {
        if (text_equal(json_string_or(message, "type", ""), listeners[i].type)) {
            listeners[i].hear(line, message);
        }
    }
}

static cJSON *parse_stored(const char *text) {
    failure why;
    return text != NULL ? json_parse(slice_of(text), JSON_DEPTH_MAX, &why) : NULL;
}

static bool is_pruned(const simulation *run, const char *battle) {
    return run->server.settings.replay_retention_ms > 0 &&
           audit_query(run, "SELECT 1 FROM battles WHERE id = ? AND setup IS NULL", battle, NULL) !=
               NULL;
}

#define STEPS_OF_BATTLE                                                                            \
    "WITH RECURSIVE chain (id) AS (SELECT coalesce((SELECT last_step FROM live_battles "           \
    "WHERE id = ?1), last_step) FROM battles WHERE id = ?1 UNION ALL "                             \
    "SELECT previous FROM steps JOIN chain USING (id)) "

static bool has_battle(const simulation *run, const fact *told) {
    const char *step =
        audit_query(run, STEPS_OF_BATTLE "SELECT step FROM chain CROSS JOIN steps USING (id)",
                    told->key.subject, NULL);
    return (step != NULL && strtoll(step, NULL, 10) >= told->value) ||
           is_pruned(run, told->key.subject);
}

static bool has_step(const simulation *run, const fact *told) {
    sql_functions_add(disk_connection());
    cJSON *events = parse_stored(
        audit_query(run,
                    STEPS_OF_BATTLE "SELECT " EVENTS_OF_STEP
                                    " FROM chain CROSS JOIN steps USING (id) WHERE step = ?2",
                    told->key.subject, told->key.detail, NULL));
    bool same = events != NULL && (int64_t)digest_blows(events) == told->value;
    cJSON_Delete(events);
    return same || is_pruned(run, told->key.subject);
}

static bool has_end(const simulation *run, const fact *told) {
    const char *battle = told->key.subject;
    const char *player = told->key.detail;
    const char *outcome = audit_query(
        run, "SELECT outcome FROM history WHERE battle = ? AND player = ?", battle, player, NULL);
    cJSON *rewards = parse_stored(audit_query(
        run, "SELECT rewards FROM history WHERE battle = ? AND player = ?", battle, player, NULL));
    bool same = outcome != NULL && (int64_t)digest_receipt(outcome, rewards) == told->value;
    cJSON_Delete(rewards);
    return same;
}

// A member of the player's entry in the battle's result; or NULL, if the battle has none yet.
static const char *result_for(const simulation *run, const fact *told, const char *member) {
    return audit_query(run,
                       "SELECT value ->> ?3 FROM " RESULTS ", json_each(body, '$.players') "
                       "WHERE battle = ?1 AND value ->> 'id' = ?2",
                       told->key.subject, told->key.detail, member, NULL);
}

static bool has_rating(const simulation *run, const fact *told) {
    const char *outcome = result_for(run, told, "outcome");
    const char *barred = told->value > 0 ? "defeat fled" : "victory";
    return outcome != NULL && (told->value == 0 || strstr(barred, outcome) == NULL);
}

static bool has_part(const simulation *run, const fact *told) {
    const char *took_part = result_for(run, told, "took_part");
    return took_part == NULL || text_equal(took_part, "1");
}

// Returns what has been lost, or NULL. Parties may end unheard, so audit_digest covers those.
static const char *find_loss(const simulation *run, const fact *told, bool thorough) {
    const char *subject = told->key.subject;
    switch ((fact_kind)told->key.kind) {
    case FACT_ACCOUNT:
        return audit_query(run, "SELECT 1 FROM tokens WHERE player = ?", subject, NULL) != NULL
                   ? NULL
                   : "account";
    case FACT_BATTLE:
        return has_battle(run, told) ? NULL : "last step";
    case FACT_STEP:
        return !thorough || has_step(run, told) ? NULL : "step";
    case FACT_END:
        return has_end(run, told) ? NULL : "end";
    case FACT_RATING:
        return has_rating(run, told) ? NULL : "rating";
    case FACT_COMMAND:
        return has_part(run, told) ? NULL : "part";
    case FACT_FRIENDSHIP:
        return audit_query(run, "SELECT 1 FROM friends WHERE player = ? AND other = ?",
                           told->key.detail, subject, NULL) != NULL
                   ? NULL
                   : "friendship";
    default:
        return NULL;
    }
}

void witness_check_storage(simulation *run, bool thorough) {
    for (fact *told = run->told->facts; told != NULL; told = told->hh.next) {
        const char *lost = thorough || !told->checked ? find_loss(run, told, thorough) : NULL;
        REQUIRE(run, lost == NULL, "what was told is lost: the %s of %s %s", lost,
                told->key.subject, told->key.detail);
        told->checked = true;
    }
}

void witness_begin(simulation *run) {
    run->told = arena_new(run->pool, 1, sizeof *run->told);
}

void witness_end(simulation *run) {
    HASH_CLEAR(hh, run->told->facts);
}
