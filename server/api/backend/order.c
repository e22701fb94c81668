#include "server/api/backend/order.h"

#include <math.h>
#include <openssl/sha.h>

#include "base/quantity.h"
#include "base/text.h"
#include "server/api/backend/reading.h"
#include "server/players/accounts/identity.h"

enum {
    MS_PER_SECOND = 1000,
};

_Static_assert((int)BATTLE_SEED_BYTES == SHA256_DIGEST_LENGTH, "a seed is a digest");

static const member_rule order_rules[] = {
    {"stage", MEMBER_STRING, .optional = true},
    {"queue", MEMBER_STRING, .optional = true},
    {"players", MEMBER_LIST, .maximum = BATTLE_SEATS_MAX},
    SETUP_BUILDS("enemies", .optional = true, .minimum = 1, .maximum = BATTLE_UNITS_MAX),
    {"watchable", MEMBER_BOOLEAN, .optional = true},
    {"charge_entry", MEMBER_BOOLEAN, .optional = true},
    MEMBER_KNOWN("seed"),
    MEMBER_KNOWN("metadata"),
    MEMBER_KNOWN("start_within"),
    {0},
};

static const member_rule player_rules[] = {
    SETUP_SIDE,
    IDENTITY_MEMBERS,
    {.name = "id", .kind = MEMBER_PLAYER},
    SETUP_BUILDS("units", .optional = true, .minimum = 1, .maximum = BATTLE_UNITS_MAX),
    SETUP_ITEMS(BATTLE_AMOUNTS_MAX),
    {"stand_in", MEMBER_BOOLEAN, .optional = true},
    {0},
};

static const member_rule companion_rules[] = {
    SETUP_SIDE,
    IDENTITY_LEVEL,
    {.name = "companion", .kind = MEMBER_STRING},
    {0},
};

static bool read_companion(const battle_pack *pack, const cJSON *entry, battle_entrant *entrant,
                           failure *why) {
    const char *id = json_string_or(entry, "companion", "");
    for (size_t i = 0; i < battle_companion_count(pack); i++) {
        if (text_equal(battle_companion_at(pack, i)->id, id)) {
            entrant->companion = battle_companion_at(pack, i);
            return true;
        }
    }
    return failure_set_field(why, "companion", "There is no companion \"%s\".", id);
}

static bool check_bag(const battle_pack *pack, battle_amounts bag, failure *why) {
    if (!reading_check_items(pack, bag, why)) {
        return false;
    }

    for (size_t i = 0; i < bag.count; i++) {
        const char *item = bag.entries[i].asset;
        if (battle_item_bag_limit(pack, item) == 0) {
            failure_set_field(why, "item", "\"%s\" is of no use in battle.", item);
            return members_failed_in(why, "items", i);
        }
    }
    return true;
}

static bool read_seat(const battle_pack *pack, order *wanted, size_t index, arena *pool,
                      failure *why) {
    order_seat *seat = &wanted->seats[index];
    bool companion = json_member(seat->entry, "companion") != NULL;
    if (!members_check_strictly(companion ? companion_rules : player_rules, seat->entry, why)) {
        return false;
    }

    battle_seat given = setup_seat(seat->entry, (battle_seat){0}, pool);
    battle_entrant *entrant = &wanted->entrants[index];
    *entrant = (battle_entrant){.side = given.side, .level = given.level, .lineup = given.lineup};
    if (companion) {
        return read_companion(pack, seat->entry, entrant, why);
    }

    seat->id = given.player;
    seat->bag = given.bag;
    seat->stand_in = json_boolean_or(seat->entry, "stand_in", false);
    for (size_t i = 0; i < index; i++) {
        if (wanted->seats[i].id != NULL && text_equal(wanted->seats[i].id, seat->id)) {
            return failure_set_field(why, "id", "\"%s\" is listed twice.", seat->id);
        }
    }

    // The AI spends no items, so a headless battle takes none from a player's account.
    bool own_items = json_member(seat->entry, "items") != NULL;
    entrant->bag = own_items || wanted->plan.headless ? &seat->bag : NULL;
    return check_bag(pack, seat->bag, why) &&
           reading_check_builds(pack, "units", given.lineup, why);
}

static bool read_seats(const battle_pack *pack, const cJSON *body, arena *pool, order *wanted,
                       failure *why) {
    bool attended = false;
    JSON_EACH (entry, json_member(body, "players")) {
        size_t index = wanted->plan.entrant_count++;
        wanted->seats[index].entry = entry;
        if (!read_seat(pack, wanted, index, pool, why)) {
            return members_failed_in(why, "players", index);
        }
        attended = attended || (wanted->seats[index].id != NULL && !wanted->seats[index].stand_in);
    }

    return attended || wanted->plan.headless ||
           failure_set_field(why, "players",
                             "\"players\" must have someone who plays. For a battle of the AI "
                             "alone, use /v1/battles/resolve.");
}

static int count_on_side(const battle_plan *plan, int side) {
    int count = 0;
    for (size_t i = 0; i < plan->entrant_count; i++) {
        count += plan->entrants[i].side == side ? 1 : 0;
    }
    return count;
}

static bool is_opposed(const battle_plan *plan) {
    return plan->enemies.count > 0 || count_on_side(plan, 1) > 0;
}

static bool has_seats(const battle_plan *plan, const battle_stage *stage) {
    return count_on_side(plan, 0) <= stage->seats_max && count_on_side(plan, 1) <= stage->seats_max;
}

static bool has_person_on_side(const order *wanted, int side) {
    for (size_t i = 0; i < wanted->plan.entrant_count; i++) {
        const order_seat *seat = &wanted->seats[i];
        if (wanted->entrants[i].side == side && seat->id != NULL && !seat->stand_in) {
            return true;
        }
    }
    return false;
}

static bool read_queue(const battle_pack *pack, const cJSON *body, order *wanted, failure *why) {
    const char *id = json_string_or(body, "queue", NULL);
    if (id == NULL) {
        return true;
    }

    const battle_queue *queue = battle_queue_find(pack, id);
    if (queue == NULL || !queue->ranked) {
        return failure_set_field(why, "queue", "There is no ranked queue \"%s\".", id);
    }
    wanted->plan.queue = queue->id;
    wanted->plan.ranked = true;
    return (!wanted->plan.headless && has_person_on_side(wanted, 0) &&
            has_person_on_side(wanted, 1)) ||
           failure_set_field(why, "queue",
                             "A ranked battle needs someone who plays it on each side.");
}

// Line-ups need a stage too, for its mode and rules: by default the first without waves that fits.
static bool read_stage(const battle_pack *pack, const cJSON *body, battle_plan *plan,
                       failure *why) {
    const battle_queue *queue = plan->queue != NULL ? battle_queue_find(pack, plan->queue) : NULL;
    const char *id = json_string_or(body, "stage", queue != NULL ? queue->stage->id : NULL);
    if (id != NULL) {
        plan->stage = battle_stage_find(pack, id);
        return plan->stage != NULL ||
               failure_set_field(why, "stage", "There is no stage \"%s\".", id);
    }

    for (size_t i = 0; is_opposed(plan) && i < battle_stage_count(pack); i++) {
        plan->stage = battle_stage_at(pack, i);
        if (plan->stage->versus && has_seats(plan, plan->stage)) {
            return true;
        }
    }
    return failure_set_field(why, "stage",
                             "\"stage\" is missing. It may be left out only if both sides are "
                             "given and fit a stage without waves.");
}

static bool check_sides(const battle_plan *plan, failure *why) {
    if (count_on_side(plan, 0) == 0) {
        return failure_set_field(why, "players", "\"players\" must have someone on side 0.");
    }
    if (!has_seats(plan, plan->stage)) {
        return failure_set_field(why, "players", "The stage \"%s\" takes at most %d a side.",
                                 plan->stage->id, plan->stage->seats_max);
    }
    return !plan->stage->versus || is_opposed(plan) ||
           failure_set_field(
               why, "enemies",
               "The stage \"%s\" has no waves: give \"enemies\", or someone on side 1.",
               plan->stage->id);
}

static bool read_seed(const cJSON *body, order *wanted, failure *why) {
    const cJSON *seed = json_member(body, "seed");
    if (seed == NULL) {
        return true;
    }

    buffer text = {0};
    int64_t number = 0;
    if (json_as_integer(seed, &number)) {
        buffer_append_integer(&text, number);
    } else if (cJSON_IsString(seed) && text_length(seed->valuestring) <= ORDER_SEED_LENGTH_MAX) {
        buffer_append_text(&text, seed->valuestring);
    }
    if (text.length > 0) {
        wanted->plan.seed = SHA256((const unsigned char *)text.data, text.length, wanted->seed);
    }
    buffer_free(&text);

    return wanted->plan.seed != NULL ||
           failure_set_field(why, "seed",
                             "\"seed\" must be an integer, or a string of 1 to %d characters.",
                             ORDER_SEED_LENGTH_MAX);
}

// As deep as the body.
static bool has_large_number(const cJSON *value) {
    JSON_EACH (child, value) {
        if (has_large_number(child)) {
            return true;
        }
    }
    return cJSON_IsNumber(value) && fabs(value->valuedouble) > (double)JSON_INTEGER_MAX;
}

static bool read_metadata(const cJSON *body, arena *pool, battle_plan *plan, failure *why) {
    const cJSON *metadata = json_member(body, "metadata");
    if (metadata == NULL) {
        return true;
    }
    if (has_large_number(metadata)) {
        return failure_set_field(why, "metadata",
                                 "A number of more than 15 digits in \"metadata\" would not come "
                                 "back exactly. Send it as a string.");
    }

    char *text = cJSON_PrintUnformatted(metadata);
    bool fits = text != NULL && strlen(text) <= ORDER_METADATA_BYTES_MAX;
    if (fits) {
        plan->metadata = slice_of(arena_string(pool, text));
    }
    cJSON_free(text);
    return fits || failure_set_field(why, "metadata", "\"metadata\" may have at most %d bytes.",
                                     ORDER_METADATA_BYTES_MAX);
}

static bool read_start_within(const cJSON *body, battle_plan *plan, failure *why) {
    const cJSON *given = json_member(body, "start_within");
    int64_t wait_ms = ORDER_START_WITHIN_DEFAULT_MS;
    bool readable = given == NULL;

    if (json_as_integer(given, &wait_ms)) {
        readable = true;
        wait_ms *= MS_PER_SECOND;
    } else if (given != NULL && cJSON_IsString(given)) {
        readable = quantity_parse(given->valuestring, QUANTITY_MILLISECONDS, &wait_ms);
    }

    plan->start_within_ms = plan->headless ? 0 : wait_ms;
    return (readable && wait_ms > 0 && wait_ms <= ORDER_START_WITHIN_MAX_MS) ||
           failure_set_field(why, "start_within",
                             "\"start_within\" must be whole seconds, or a duration such as "
                             "\"90s\", from 1ms to 24h.");
}

bool order_read(const battle_pack *pack, const cJSON *body, bool headless, arena *pool,
                order *wanted, failure *why) {
    battle_plan *plan = &wanted->plan;
    plan->entrants = wanted->entrants;
    plan->headless = headless;
    plan->unwatchable = !json_boolean_or(body, "watchable", true);
    plan->free_entry = !json_boolean_or(body, "charge_entry", false);

    if (!members_check_strictly(order_rules, body, why)) {
        return false;
    }

    plan->enemies = setup_builds(json_member(body, "enemies"), pool);
    return read_seats(pack, body, pool, wanted, why) &&
           reading_check_builds(pack, "enemies", plan->enemies, why) &&
           read_queue(pack, body, wanted, why) && read_stage(pack, body, plan, why) &&
           check_sides(plan, why) && read_seed(body, wanted, why) &&
           read_metadata(body, pool, plan, why) && read_start_within(body, plan, why);
}
