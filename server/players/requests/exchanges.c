#include "server/players/requests/exchanges.h"

#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/text.h"
#include "battle/exchanges.h"
#include "protocol/members.h"
#include "protocol/paging.h"
#include "server/core/packs.h"
#include "server/players/accounts/accounts.h"
#include "server/players/catalog.h"
#include "server/players/changes.h"
#include "server/players/requests/profiles.h"
#include "server/players/variables.h"
#include "server/players/wallet.h"

// A page of the list in the making.
typedef struct listing {
    const struct request *request;
    const battle_pack *pack;
    language_tag language;
    const char *group; // These three may be NULL.
    const char *unit;
    const char *kind;
    buffer *out;
} listing;

static void write_amount(const listing *self, const char *asset, int64_t count) {
    const row_head *row = pack_find(self->pack, TABLE_ITEMS, asset);
    if (row == NULL && battle_pack_gives_instance(self->pack, asset)) {
        row = pack_find(self->pack, TABLE_UNITS, asset);
    }
    json_string(self->out, "asset", asset);
    json_string(self->out, "name", row != NULL ? pack_texts(row, &self->language).name : asset);
    json_integer(self->out, "count", count);
}

static void write_terms(const listing *self, const exchange_terms *terms) {
    buffer *out = self->out;
    json_object(out, "cost");
    wallet_write_members(out, terms->cost);
    json_object_end(out);

    variables_write_amounts(out, "spends", self->pack, terms->spends);

    json_array(out, "gives");
    for (size_t i = 0; i < terms->gives.count; i++) {
        json_object(out, NULL);
        write_amount(self, terms->gives.entries[i].asset, terms->gives.entries[i].count);
        json_object_end(out);
    }
    json_array_end(out);

    json_array(out, "odds");
    for (size_t i = 0; i < terms->odds_count; i++) {
        const exchange_odds *odds = &terms->odds[i];
        json_object(out, NULL);
        json_string(out, "drop", odds->drop->head.id);
        write_amount(self, odds->drop->asset, odds->count);
        json_integer(out, "per_billion", odds->per_billion);
        json_object_end(out);
    }
    json_array_end(out);
    if (terms->unit_exp > 0) {
        json_integer(out, "unit_exp", terms->unit_exp);
    }
}

static void write_row(const listing *self, const exchange_row *row) {
    buffer *out = self->out;
    row_texts texts = pack_texts(&row->head, &self->language);
    json_string(out, "id", row->head.id);
    json_string(out, "name", texts.name);
    json_optional(out, "description", texts.description);
    json_optional(out, "cue", row->head.cue);
    json_optional(out, "group", row->group);
    json_optional(out, "becomes", row->becomes != NULL ? row->becomes->head.id : NULL);
    json_optional(out, "teaches", row->teaches != NULL ? row->teaches->head.id : NULL);
    json_optional(out, "raises", row->raises != NULL ? row->raises->head.id : NULL);
    if (row->releases) {
        json_boolean(out, "releases", true);
    }
}

// Whether it is locked is found by trying it, with dice that no real try will have.
static void write_entry(const listing *self, const exchange_row *row) {
    const struct request *request = self->request;
    arena pool = {0};
    keeping_changes changes = changes_look(request->core, request->player, &pool);
    exchange_order order = {row, self->unit, 1};
    exchange_terms terms = exchange_quote(&changes, order);

    json_object(self->out, NULL);
    write_row(self, row);
    write_terms(self, &terms);
    variables_write(self->out, &changes, VARIABLE_EXCHANGE, row->head.id);

    exchange_result result;
    if (!exchange_make(&changes, order, &result)) {
        changes_write_lock(request, self->out, &changes);
    }
    json_object_end(self->out);
    arena_free(&pool);
}

static bool is_listed(const listing *self, const exchange_row *row) {
    return exchange_is_about(row, self->kind) &&
           (self->group == NULL || (row->group != NULL && text_equal(row->group, self->group)));
}

static void send_page(listing *self, size_t first) {
    const struct request *request = self->request;
    self->out = reply_begin(request);
    catalog_write_content(request->core, self->out);
    json_array(self->out, "exchanges");

    const char *next = NULL;
    paging page = {0};
    for (size_t i = first; i < self->pack->exchanges.count && next == NULL; i++) {
        const exchange_row *row = self->pack->exchanges.at[i];
        size_t start = self->out->length;
        if (!is_listed(self, row)) {
            continue;
        }
        if ((int64_t)page.count == members_page_limit(request->body)) {
            next = row->head.id;
        } else {
            write_entry(self, row);
            next = paging_keep(&page, self->out, start) ? NULL : row->head.id;
        }
    }
    json_array_end(self->out);
    json_optional(self->out, "next", next);
    reply_send(request);
}

void exchanges_handle_list(struct request *request) {
    listing self = {.request = request,
                    .pack = packs_current(request->core),
                    .language = members_language(request->body),
                    .group = json_string_or(request->body, "group", NULL),
                    .unit = json_string_or(request->body, "unit", NULL)};
    if (self.unit != NULL) {
        const keeping_entry *owned = keeping_entry_of(&request->player->collection, self.unit);
        if (owned == NULL || owned->is_gear) {
            reply_error(request, CODE_NOT_FOUND, "You have no unit \"%s\".", self.unit);
            return;
        }
        self.kind = owned->kind;
    }

    const char *after = json_string_or(request->body, "after", NULL);
    size_t first = 0;
    while (after != NULL && first < self.pack->exchanges.count &&
           !text_equal(self.pack->exchanges.at[first]->head.id, after)) {
        first++;
    }
    if (after != NULL && first == self.pack->exchanges.count) {
        reply_bad_cursor(request);
    } else {
        send_page(&self, first);
    }
}

// Digests are stored, so this form must not change. It leaves out `content`, which a client may
// have read again before it repeats itself.
static slice digest_request(const cJSON *body, uint8_t digest[SHA256_DIGEST_LENGTH]) {
    buffer text = {0};
    json_string(&text, NULL, json_string_or(body, "exchange", ""));
    json_string(&text, NULL, json_string_or(body, "unit", ""));
    json_integer(&text, NULL, json_integer_or(body, "times", 1));
    SHA256((const uint8_t *)text.data, text.length, digest);
    buffer_free(&text);
    return (slice){(const char *)digest, SHA256_DIGEST_LENGTH};
}

static void send_result(const struct request *request, slice result) {
    buffer *out = reply_begin(request);
    json_string(out, "key", json_string_or(request->body, "key", ""));

    // The members of the stored object become the reply's own.
    json_raw(out, NULL, (slice){result.data + 1, result.length - 2});
    profiles_write(request->core, out, "profile", request->player);
    reply_send(request);
}

void exchanges_look_up(struct request *request, request_continuation *next) {
    storage_exchange_load(core_batch(request->core), request->player->id,
                          json_string_or(request->body, "key", ""), request_await(request, next));
}

void exchanges_answer_again(const struct request *request, const storage_exchange *earlier) {
    uint8_t room[SHA256_DIGEST_LENGTH];
    slice digest = digest_request(request->body, room);
    if (earlier->digest.length == digest.length &&
        memcmp(earlier->digest.data, digest.data, digest.length) == 0) {
        send_result(request, earlier->result);
    } else {
        reply_forbidden(request, "key_reused", "This key has been used for a different exchange.");
    }
}

static void write_result(buffer *out, const exchange_row *row, const exchange_result *result) {
    json_string(out, "exchange", row->head.id);
    json_integer(out, "times", result->times);
    json_object(out, "spent");
    wallet_write_members(out, result->spent);
    json_object_end(out);

    json_array(out, "gained");
    for (size_t i = 0; i < result->gained.count; i++) {
        json_object(out, NULL);
        json_string(out, "asset", result->gained.entries[i].asset);
        json_integer(out, "count", result->gained.entries[i].count);
        json_object_end(out);
    }
    json_array_end(out);

    json_array(out, "dropped");
    for (const exchange_drop *each = result->dropped; each != NULL; each = each->next) {
        json_object(out, NULL);
        json_integer(out, "time", each->time);
        json_string(out, "drop", each->drop->head.id);
        json_string(out, "asset", each->drop->asset);
        json_integer(out, "count", each->count);
        json_object_end(out);
    }
    json_array_end(out);
}

// The changes and their key are one input's writes, so they commit together or not at all.
static void commit(struct request *request, const exchange_row *row, keeping_changes *changes,
                   const exchange_result *result) {
    struct core *core = request->core;
    char reference[CORE_ID_SIZE];
    char reason[sizeof "exchange:" + BATTLE_ID_SIZE];
    core_new_id(core, reference);
    (void)snprintf(reason, sizeof reason, "exchange:%s", row->head.id);

    buffer text = {0};
    json_object(&text, NULL);
    write_result(&text, row, result);
    changes_write_instances(&text, changes);
    json_object_end(&text);

    uint8_t digest[SHA256_DIGEST_LENGTH];
    storage_exchange made = {.player = request->player->id,
                             .key = json_string_or(request->body, "key", ""),
                             .digest = digest_request(request->body, digest),
                             .result = buffer_slice(&text),
                             .reference = reference,
                             .unix_ms = core_unix_ms(core)};
    for (size_t i = 0; i < changes->assets.count; i++) {
        made.moved += llabs(changes->assets.entries[i].count);
    }
    storage_exchange_add(core_batch(core), &made);

    int level = players_level(core, request->player);
    changes_apply(core, request->player, reference, reason, changes);
    send_result(request, made.result);
    buffer_free(&text);
    if (players_level(core, request->player) != level || changes->instances != NULL) {
        PARTS_TELL(profiles_changed, core, &request->player, 1);
    }
}

void exchanges_handle_make(struct request *request) {
    const char *id = json_string_or(request->body, "exchange", "");
    exchange_order order = {pack_find(packs_current(request->core), TABLE_EXCHANGES, id),
                            json_string_or(request->body, "unit", NULL),
                            (int)json_integer_or(request->body, "times", 1)};
    if (order.row == NULL) {
        reply_error(request, CODE_NOT_FOUND, "There is no exchange \"%s\".", id);
        return;
    }

    arena pool = {0};
    keeping_changes changes = changes_begin(request->core, request->player, &pool);
    exchange_result result;
    if (exchange_make(&changes, order, &result)) {
        commit(request, order.row, &changes, &result);
    } else {
        changes_refuse(request, &changes);
    }
    arena_free(&pool);
}

// A client need have no good dice of its own to make keys from this.
static void on_answering_login(struct core *core, const struct player *player, buffer *out) {
    (void)player;
    char prefix[CORE_ID_SIZE];
    core_new_id(core, prefix);
    json_string(out, "key_prefix", prefix);
}

const core_part exchanges_part = {.hooks = HOOKS(ON(answering_login, on_answering_login))};
