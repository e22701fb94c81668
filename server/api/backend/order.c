#include "server/api/backend/order.h"

#include <math.h>
#include <openssl/sha.h>

#include "base/quantity.h"
#include "base/text.h"
#include "server/api/backend/reading.h"
#include "server/players/identity.h"

enum {
    MS_PER_SECOND = 1000,
};

_Static_assert((int)BATTLE_SEED_BYTES == SHA256_DIGEST_LENGTH, "a seed is a digest");

static const char *const order_members[] = {"stage",        "players",      "enemies",
                                            "seed",         "metadata",     "watchable",
                                            "charge_entry", "start_within", NULL};
static const char *const player_members[] = {"id",    "side",  "name",     "level", "portrait",
                                             "units", "items", "stand_in", NULL};
static const char *const companion_members[] = {"companion", "side", "level", NULL};

static const member_rule order_rules[] = {
    {"stage", MEMBER_STRING, .optional = true},
    {"players", MEMBER_LIST, .maximum = BATTLE_SEATS_MAX},
    {"watchable", MEMBER_BOOLEAN, .optional = true},
    {"charge_entry", MEMBER_BOOLEAN, .optional = true},
    {0},
};

static const member_rule seat_rules[] = {
    {"side", MEMBER_INTEGER, .optional = true, .maximum = BATTLE_SIDES - 1},
    {"companion", MEMBER_STRING, .optional = true},
    {"stand_in", MEMBER_BOOLEAN, .optional = true},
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

static bool read_id(order *wanted, size_t index, failure *why) {
    static const member_rule id_field[] = {{.name = "id", .kind = MEMBER_PLAYER}, {0}};
    order_seat *seat = &wanted->seats[index];
    if (!members_check(id_field, seat->entry, NULL, why)) {
        return false;
    }

    seat->id = json_string_or(seat->entry, "id", "");
    for (size_t i = 0; i < index; i++) {
        if (wanted->seats[i].id != NULL && text_equal(wanted->seats[i].id, seat->id)) {
            return failure_set_field(why, "id", "\"%s\" is listed twice.", seat->id);
        }
    }
    return true;
}

static bool read_bag(const battle_pack *pack, order_seat *seat, arena *pool, failure *why) {
    if (!reading_items(pack, seat->entry, BATTLE_AMOUNTS_MAX, pool, &seat->bag, why)) {
        return false;
    }

    for (size_t i = 0; i < seat->bag.count; i++) {
        const char *item = seat->bag.entries[i].asset;
        if (battle_item_bag_limit(pack, item) == 0) {
            failure_set_field(why, "item", "\"%s\" is of no use in battle.", item);
            return reading_failed_in(why, "items", i);
        }
    }
    return true;
}

static bool read_player(const battle_pack *pack, order *wanted, size_t index, arena *pool,
                        failure *why) {
    order_seat *seat = &wanted->seats[index];
    battle_entrant *entrant = &wanted->entrants[index];
    bool own_units = json_member(seat->entry, "units") != NULL;
    bool own_items = json_member(seat->entry, "items") != NULL;

    // The AI spends no items, so a headless battle takes none from a player's account.
    seat->stand_in = json_boolean_or(seat->entry, "stand_in", false);
    entrant->bag = own_items || wanted->plan.headless ? &seat->bag : NULL;

    return read_id(wanted, index, why) && (!own_items || read_bag(pack, seat, pool, why)) &&
           (!own_units || reading_builds(pack, seat->entry, "units", BATTLE_UNITS_MAX, pool,
                                         &entrant->lineup, why));
}

static bool read_seat(const battle_pack *pack, order *wanted, size_t index, arena *pool,
                      failure *why) {
    const cJSON *entry = wanted->seats[index].entry;
    bool companion = json_member(entry, "companion") != NULL;
    if (!reading_check_members(entry, companion ? companion_members : player_members, why) ||
        !members_check(seat_rules, entry, NULL, why) || !identity_check(entry, why)) {
        return false;
    }

    battle_entrant *entrant = &wanted->entrants[index];
    entrant->side = (int)json_integer_or(entry, "side", 0);
    entrant->level = (int)json_integer_or(entry, "level", 0);
    return companion ? read_companion(pack, entry, entrant, why)
                     : read_player(pack, wanted, index, pool, why);
}

static bool read_seats(const battle_pack *pack, const cJSON *body, arena *pool, order *wanted,
                       failure *why) {
    bool attended = false;
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, json_member(body, "players")) {
        size_t index = wanted->plan.entrant_count++;
        wanted->seats[index].entry = entry;
        if (!read_seat(pack, wanted, index, pool, why)) {
            return reading_failed_in(why, "players", index);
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

// Line-ups need a stage too, for its mode and rules: by default the first without waves that fits.
static bool read_stage(const battle_pack *pack, const cJSON *body, battle_plan *plan,
                       failure *why) {
    const char *id = json_string_or(body, "stage", NULL);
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
    const cJSON *child = NULL;
    cJSON_ArrayForEach (child, value) {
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

    return reading_check_members(body, order_members, why) &&
           members_check(order_rules, body, NULL, why) &&
           read_seats(pack, body, pool, wanted, why) &&
           (json_member(body, "enemies") == NULL ||
            reading_builds(pack, body, "enemies", BATTLE_UNITS_MAX, pool, &plan->enemies, why)) &&
           read_stage(pack, body, plan, why) && check_sides(plan, why) &&
           read_seed(body, wanted, why) && read_metadata(body, pool, plan, why) &&
           read_start_within(body, plan, why);
}
