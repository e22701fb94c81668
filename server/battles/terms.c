// The stored forms of what the server, rather than the engine, knows about a battle.
#include "base/codec.h"
#include "protocol/json/setup.h"
#include "server/battles/host.h"
#include "server/battles/journal.h"
#include "server/players/wallet.h"

enum {
    SEATS_VERSION = 2,
};

// A seat's flags are stored as bits, in this order. Version 1 has the first two.
static const size_t seat_flags[] = {
    offsetof(host_seat, left),   offsetof(host_seat, automatic), offsetof(host_seat, idle),
    offsetof(host_seat, seen),   offsetof(host_seat, acted),     offsetof(host_seat, passed_over),
    offsetof(host_seat, absent),
};

// One more bit says that the seat ends with its `left_with`.
#define HAS_LEFT_WITH (1U << COUNT_OF(seat_flags))

// Left out if nobody has spent any, as in most games.
static void write_spent(buffer *out, const struct battle_host *host) {
    size_t seats = host->setup.seat_count;
    while (seats > 0 && host->seats[seats - 1].spent.count == 0) {
        seats--;
    }
    if (seats == 0) {
        return;
    }

    json_array(out, "spent");
    for (size_t i = 0; i < seats; i++) {
        json_object(out, NULL);
        setup_write_variables(out, "variables", host->seats[i].spent);
        json_object_end(out);
    }
    json_array_end(out);
}

static void write_terms(buffer *out, const struct battle_host *host) {
    json_object(out, NULL);
    json_array(out, "players");
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        json_raw(out, NULL, slice_of(host->seats[i].card));
    }
    json_array_end(out);
    json_object(out, "cost");
    wallet_write_members(out, host->cost);
    json_object_end(out);
    json_integer(out, "unpaid_bags", host->unpaid_bags);
    write_spent(out, host);
    json_boolean(out, "friendly", host->friendly);
    json_boolean(out, "headless", host->headless);
    json_boolean(out, "watchable", host->watchable);
    json_boolean(out, "views", true);
    json_boolean(out, "ranked", host->ranked);
    json_integer(out, "start_within_ms", host->start_within_ms);
    json_optional(out, "queue", host->queue);

    // As a string, so that it comes back byte for byte.
    if (host->metadata.length > 0) {
        json_string(out, "metadata", host->metadata.data);
    }
    json_object_end(out);
}

static void write_seats(buffer *out, const struct battle_host *host) {
    codec_put_unsigned(out, SEATS_VERSION);
    codec_put_unsigned(out, host->unattended);
    codec_put_unsigned(out, (uint64_t)host->first_prompt);
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        const host_seat *seat = &host->seats[i];
        uint64_t flags = seat->left_with != NULL ? HAS_LEFT_WITH : 0;
        for (size_t bit = 0; bit < COUNT_OF(seat_flags); bit++) {
            flags |= *(const bool *)((const char *)seat + seat_flags[bit]) ? 1U << bit : 0;
        }

        codec_put_unsigned(out, flags);
        codec_put_unsigned(out, seat->idle_steps);
        codec_put_unsigned(out, seat->offline_steps);
        codec_put_unsigned(out, seat->absent_steps);
        codec_put_unsigned(out, seat->missed_deadlines);
        codec_put_unsigned(out, (uint64_t)seat->party);
        codec_put_unsigned(out, (uint64_t)seat->thought_ms);
        if (seat->left_with != NULL) {
            codec_put_bytes(out, slice_of(seat->left_with));
        }
    }
}

void terms_store_start(struct core *core, struct battle_host *host) {
    buffer *setup = host_scratch(core, 0);
    buffer *terms = host_scratch(core, 1);
    buffer seats = {0};
    setup_write(setup, NULL, &host->setup);
    write_terms(terms, host);
    write_seats(&seats, host);

    storage_battle_begin(core_batch(core), &(storage_battle){
                                               .id = host->id,
                                               .stage = host->setup.stage,
                                               .content = host->content,
                                               .rules = BATTLE_RULES_VERSION,
                                               .setup = buffer_slice(setup),
                                               .terms = buffer_slice(terms),
                                               .seats = buffer_slice(&seats),
                                               .started_unix_ms = host->started_unix_ms,
                                           });
    buffer_free(&seats);
    host->seats_changed = false;
}

void terms_store_seats(struct core *core, struct battle_host *host) {
    if (host->seats_changed) {
        buffer *seats = host_scratch(core, 0);
        write_seats(seats, host);
        storage_battle_set_seats(core_batch(core), host->id, buffer_slice(seats));
        host->seats_changed = false;
    }
}

static void read_seat(codec_reader *reader, uint64_t version, arena *pool, host_seat *seat) {
    uint64_t flags = codec_get_unsigned(reader, 2 * HAS_LEFT_WITH - 1);
    for (size_t bit = 0; bit < COUNT_OF(seat_flags); bit++) {
        *(bool *)((char *)seat + seat_flags[bit]) = (flags & 1U << bit) != 0;
    }
    seat->idle_steps = (uint32_t)codec_get_unsigned(reader, UINT32_MAX);
    seat->offline_steps = (uint32_t)codec_get_unsigned(reader, UINT32_MAX);

    // Version 1 did not record who had taken part, so everyone has the benefit of the doubt.
    if (version == 1) {
        seat->acted = true;
        return;
    }
    seat->absent_steps = (uint32_t)codec_get_unsigned(reader, UINT32_MAX);
    seat->missed_deadlines = (uint32_t)codec_get_unsigned(reader, UINT32_MAX);
    seat->party = (int)codec_get_unsigned(reader, BATTLE_SEATS_MAX);
    seat->thought_ms = (int64_t)codec_get_unsigned(reader, JSON_INTEGER_MAX);
    if ((flags & HAS_LEFT_WITH) != 0) {
        failure why;
        const cJSON *rewards = json_parse_in(pool, codec_get_bytes(reader), JSON_DEPTH_MAX, &why);
        seat->left_with = json_print_in(pool, rewards, "{}");
        reader->failed = reader->failed || rewards == NULL;
    }
}

static bool read_seats(struct battle_host *host, slice bytes, failure *why) {
    codec_reader reader = {.rest = bytes};
    uint64_t version = codec_get_unsigned(&reader, SEATS_VERSION);
    host->unattended = codec_get_unsigned(&reader, 1) == 1;
    host->first_prompt = version > 1 ? (int64_t)codec_get_unsigned(&reader, UINT32_MAX) : 0;
    host->last_prompt = host->first_prompt != 0 ? host->step : 0;
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        read_seat(&reader, version, &host->pool, &host->seats[i]);
    }
    return !reader.failed || failure_set(why, "its seats are damaged");
}

static bool read_terms(struct battle_host *host, const cJSON *terms, failure *why) {
    const cJSON *players = json_member(terms, "players");
    if ((size_t)cJSON_GetArraySize(players) != host->setup.seat_count) {
        return failure_set(why, "its players do not match its seats");
    }

    for (size_t i = 0; i < host->setup.seat_count; i++) {
        host->seats[i].card = json_print_in(&host->pool, cJSON_GetArrayItem(players, (int)i), "{}");
        host->seats[i].spent = setup_variables_of(
            cJSON_GetArrayItem(json_member(terms, "spent"), (int)i), &host->pool);
    }

    const char *queue = json_string_or(terms, "queue", NULL);
    host->queue = queue != NULL ? arena_string(&host->pool, queue) : NULL;
    host->metadata = slice_of(arena_string(&host->pool, json_string_or(terms, "metadata", "")));
    host->cost = wallet_read(json_member(terms, "cost"), &host->pool);
    host->unpaid_bags = (uint32_t)json_integer_or(terms, "unpaid_bags", 0);
    host->friendly = json_boolean_or(terms, "friendly", false);
    host->headless = json_boolean_or(terms, "headless", false);
    host->watchable = json_boolean_or(terms, "watchable", false);
    host->ranked = json_boolean_or(terms, "ranked", false);
    host->start_within_ms = json_integer_or(terms, "start_within_ms", 0);
    return true;
}

// `people` gets a bit for each seat that is not a companion's.
static bool read_record(struct battle_host *host, const storage_battle *record, uint32_t *people,
                        failure *why) {
    arena parsed = {0};
    const cJSON *setup = json_parse_in(&parsed, record->setup, JSON_DEPTH_MAX, why);
    const cJSON *terms =
        setup != NULL ? json_parse_in(&parsed, record->terms, JSON_DEPTH_MAX, why) : NULL;

    bool whole = terms != NULL && setup_read(setup, &host->pool, &host->setup, why);
    if (whole) {
        host->seats = arena_new(&host->pool, host->setup.seat_count, sizeof *host->seats);
        whole = read_terms(host, terms, why) && read_seats(host, record->seats, why);
    }

    *people = 0;
    for (size_t i = 0; whole && i < host->setup.seat_count; i++) {
        const cJSON *entry = cJSON_GetArrayItem(json_member(terms, "players"), (int)i);
        *people |= json_boolean_or(entry, "bot", false) ? 0 : 1U << i;
    }
    arena_free(&parsed);
    return whole;
}

static void recover_player(struct core *core, struct battle_host *host, size_t index) {
    host_seat *seat = &host->seats[index];
    const char *id = host->setup.seats[index].player;
    struct player *player =
        seat->left ? players_recover_leaver(core, id) : players_recover(core, id);
    if (host->headless) {
        seat->payee = player;
        player->pins++;
        return;
    }

    seat->player = player;
    seat->awaited = true;
    if (!seat->left) {
        seat->player->battle = host;
        seat->player->seat = (int)index;
    }
}

bool terms_recover(struct core *core, struct battle_host *host, const storage_battle *record,
                   failure *why) {
    uint32_t people = 0;
    bool whole = read_record(host, record, &people, why);
    if (!whole) {
        host->setup = (battle_setup){.stage = arena_string(&host->pool, record->stage)};
    }
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if ((people & 1U << i) != 0) {
            recover_player(core, host, i);
        }
    }

    host->content = arena_string(&host->pool, record->content);
    host->started_unix_ms = record->started_unix_ms;
    return whole;
}

bool journal_read_setup(const storage_battle *record, arena *pool, battle_setup *setup,
                        uint32_t *fighting, failure *why) {
    struct battle_host host = {.pool = *pool};
    bool whole = read_record(&host, record, fighting, why);
    for (size_t i = 0; whole && i < host.setup.seat_count; i++) {
        *fighting &= host.seats[i].left || host.headless ? ~(1U << i) : ~0U;
    }
    *pool = host.pool;
    *setup = host.setup;
    return whole;
}
