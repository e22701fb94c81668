#include "server/players/players.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/log.h"
#include "base/text.h"
#include "server/core/nodes.h"
#include "server/core/packs.h"
#include "server/core/sessions.h"
#include "server/core/timers.h"
#include "server/players/collection.h"
#include "server/players/variables.h"
#include "server/players/wallet.h"

struct players {
    struct player *by_id;
    struct player *unheld; // In the order that they may be forgotten.
};

PART_STATE(players)

static struct player *find_record(const struct core *core, const char *id) {
    struct player *player = NULL;
    HASH_FIND(by_id, players_state(core)->by_id, id, strlen(id), player);
    return player;
}

static void list_as_unheld(struct core *core, struct player *player) {
    player->forget_after_batch = 0;
    DL_APPEND2(players_state(core)->unheld, player, previous_unheld, next_unheld);
}

static void unlist(struct core *core, struct player *player) {
    // The analyzer imagines a head that has a tail but nothing after it.
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference)
    DL_DELETE2(players_state(core)->unheld, player, previous_unheld, next_unheld);
}

// The present input may write for a player whom nobody holds, so their wait starts again.
static struct player *touch(struct core *core, struct player *player) {
    if (player->holds == 0) {
        unlist(core, player);
        list_as_unheld(core, player);
    }
    return player;
}

static struct player *add_record(struct core *core, const char *id) {
    size_t length = strlen(id);
    struct player *player = memory_new(1, sizeof *player + length + 1);
    memcpy(player->id, id, length + 1);
    player->offline_since_ms = timers_now(core);
    player->away = nodes_share_world(core);

    HASH_ADD_KEYPTR(by_id, players_state(core)->by_id, player->id, length, player);
    list_as_unheld(core, player);
    return player;
}

static void empty(struct player *player) {
    for (size_t i = 0; i < player->asset_count; i++) {
        free((char *)player->assets[i].asset);
    }
    free(player->assets);
    variables_fill(player, (variable_values){0});
    free(player->name);
    free(player->folded_name);
    free(player->portrait);
    collection_free(&player->collection);
    player->assets = NULL;
    player->asset_count = 0;
}

static void forget(struct core *core, struct player *player) {
    HASH_DELETE(by_id, players_state(core)->by_id, player);
    empty(player);
    free(player->receipt);
    free(player);
}

static void fill(struct player *player, const storage_account *account) {
    empty(player);
    player->loaded = true;
    player->name = memory_string(account->name);
    player->folded_name = text_fold(account->name);
    player->name_fixed = account->name_fixed;
    player->portrait = memory_string(account->portrait);
    player->fixed_level = account->level;
    collection_fill(&player->collection, account);
    variables_fill(player, account->variables);
    memcpy(player->sanction_ends_unix_ms, account->sanction_ends_unix_ms,
           sizeof player->sanction_ends_unix_ms);
    for (size_t i = 0; i < account->assets.count; i++) {
        players_add_asset(player, account->assets.entries[i].asset,
                          account->assets.entries[i].count);
    }
    players_set_receipt(player, account->unacknowledged);
}

static storage_account account_of(const struct player *player) {
    return (storage_account){
        .id = player->id,
        .name = player->name,
        .folded_name = player->folded_name,
        .name_fixed = player->name_fixed,
        .portrait = player->portrait,
        .level = player->fixed_level,
    };
}

static void store_identity(struct core *core, struct player *player) {
    storage_account account = account_of(player);
    storage_account_set_identity(core_batch(core), &account);
    touch(core, player);
}

struct player *players_find_copy(const struct core *core, const char *id) {
    struct player *player = find_record(core, id);
    return player != NULL && player->loaded ? player : NULL;
}

struct player *players_find(const struct core *core, const char *id) {
    struct player *player = players_find_copy(core, id);
    return player != NULL && !player->away ? player : NULL;
}

struct player *players_find_online(const struct core *core, const char *id) {
    struct player *player = find_record(core, id);
    return player != NULL && player->session != 0 ? player : NULL;
}

struct player *players_adopt(struct core *core, const storage_account *account) {
    struct player *player = find_record(core, account->id);
    if (player == NULL) {
        player = add_record(core, account->id);
    }
    if (!player->loaded || player->away) {
        fill(player, account);
    }
    return touch(core, player);
}

struct player *players_claim(struct core *core, const char *id, int64_t stamp) {
    struct player *player = find_record(core, id);
    if (player == NULL) {
        player = add_record(core, id);
    }
    if (player->away && player->stamp > stamp) {
        return NULL;
    }

    if (player->away) {
        player->away = player->loaded = false;
        player->offline_since_ms = timers_now(core);
    }
    player->stamp = stamp;
    return touch(core, player);
}

void players_send_away(struct core *core, struct player *player, int64_t stamp) {
    player->away = true;
    player->stamp = stamp;
    touch(core, player);
}

bool players_is_here(const struct core *core, const char *id) {
    const struct player *player = find_record(core, id);
    return player != NULL ? !player->away : !nodes_share_world(core);
}

struct player *players_draft(struct core *core, storage_account account) {
    arena pool = {0};
    uint8_t seed[BATTLE_SEED_BYTES];
    core_random(core, seed, sizeof seed);
    keeping_player nobody = {.level = account.level > 0 ? account.level : 1};
    keeping_changes starters = keeping_begin(packs_current(core), nobody, seed, &pool);
    keeping_give_starters(&starters);
    collection_fill_account(&account, &starters);
    account.assets = starters.assets;

    struct player *player = players_adopt(core, &account);
    arena_free(&pool);
    return player;
}

void players_enroll(struct core *core, struct player *draft) {
    char reference[CORE_ID_SIZE];
    core_new_id(core, reference);
    arena pool = {0};
    storage_account account = account_of(draft);
    account.lineup = collection_lineup_text(draft->collection.lineup, &pool);
    account.instances_made = draft->collection.made;
    storage_account_create(core_batch(core), &account, core_unix_ms(core));
    arena_free(&pool);

    collection_store_all(core, draft, reference);
    storage_pay(core_batch(core), &(storage_payment){
                                      .player = draft->id,
                                      .reference = reference,
                                      .reason = "starter",
                                      .amounts = wallet_of(draft),
                                      .unix_ms = core_unix_ms(core),
                                  });
}

void players_discard(struct player *draft) {
    draft->loaded = false;
}

struct player *players_create(struct core *core, const char *id, const char *name,
                              const char *portrait) {
    PARTS_TELL(making_guest, core, id);
    struct player *player =
        players_draft(core, (storage_account){.id = id, .name = name, .portrait = portrait});
    players_enroll(core, player);
    return player;
}

// An account that is missing from a damaged database leaves a blank, so that the rest can go on.
static void on_recovered(void *context, const void *result) {
    static const storage_account blank = {.name = "?", .portrait = ""};
    struct player *player = context;
    if (!player->loaded) {
        fill(player, result != NULL ? result : &blank);
    }
}

static void on_recovered_if_any(void *context, const void *result) {
    if (result != NULL) {
        on_recovered(context, result);
    }
}

static struct player *recover(struct core *core, const char *id, bool may_be_deleted) {
    struct player *player = find_record(core, id);
    if (player == NULL) {
        player = add_record(core, id);
        if (!player->away) {
            storage_callback read = {may_be_deleted ? on_recovered_if_any : on_recovered, player};
            storage_account_load(core_batch(core), id, read);
        }
    }
    players_hold(core, player);
    return player;
}

struct player *players_recover(struct core *core, const char *id) {
    return recover(core, id, false);
}

struct player *players_recover_leaver(struct core *core, const char *id) {
    return recover(core, id, true);
}

void players_hold(struct core *core, struct player *player) {
    if (player->holds++ == 0) {
        unlist(core, player);
    }
}

void players_release(struct core *core, struct player *player) {
    if (--player->holds == 0) {
        list_as_unheld(core, player);
    }
}

void players_log_in(struct core *core, struct player *player, session_id session,
                    const uint8_t digest[STORAGE_DIGEST_BYTES], bool transferred) {
    bool was_online = player->session != 0;
    if (sessions_unbind(core, player->session) != NULL) {
        // Its hold passes to the new one.
        sessions_dismiss_replaced(core, player->session, transferred);
    } else {
        players_hold(core, player);
    }
    sessions_bind(core, session, player, player->id, digest);
    player->session = session;

    log_about(LOG_LEVEL_INFO, (log_subject){.player = player->id}, "logged in");
    PARTS_TELL(logged_in, core, player, was_online);
    player->arriving = false;
}

static void clear_session(struct core *core, struct player *player) {
    player->session = 0;
    player->offline_since_ms = timers_now(core);
}

void players_detach(struct core *core, struct player *player) {
    if (sessions_unbind(core, player->session) != NULL) {
        clear_session(core, player);
        players_release(core, player);
    }
}

static void on_session_ended(struct core *core, struct player *player) {
    clear_session(core, player);
    if (!core->stopping) {
        log_about(LOG_LEVEL_INFO, (log_subject){.player = player->id}, "offline");
        PARTS_TELL(went_offline, core, player);
    }
    players_release(core, player);
}

void players_send(struct core *core, const struct player *player, outbox_message message) {
    if (player == NULL) {
        return;
    }

    if (player->away) {
        PARTS_TELL(send_elsewhere, core, player->id, message);
    } else if (player->session == SESSION_IN_TRANSIT) {
        PARTS_TELL(keep_for_arrival, core, player, outbox_text(core, message));
    } else if (player->session != 0) {
        outbox_send_to_session(core, player->session, message);
    }
}

// Forgets the players whom nobody holds and whose writes are durable. Any sooner, and a read that
// was queued before those writes could bring back a stale copy.
static void sweep(struct core *core) {
    struct player *first = players_state(core)->unheld;
    if (first == NULL) {
        return;
    }

    // Those listed during this input are at the back, and have yet to learn what they wait for.
    for (struct player *player = first->previous_unheld; player->forget_after_batch == 0;
         player = player->previous_unheld) {
        player->forget_after_batch = outbox_last_batch(core);
    }

    while (first != NULL && first->forget_after_batch <= outbox_committed_batch(core)) {
        struct player *next = first->next_unheld;
        PARTS_TELL(forgetting, core, first);
        unlist(core, first);
        forget(core, first);
        first = next;
    }
}

struct player *players_next(const struct core *core, const struct player *player) {
    return player != NULL ? player->by_id.next : players_state(core)->by_id;
}

size_t players_count(const struct core *core) {
    return HASH_CNT(by_id, players_state(core)->by_id);
}

int players_level(const struct core *core, const struct player *player) {
    return player->fixed_level > 0
               ? player->fixed_level
               : battle_level_for_exp(packs_current(core), wallet_count(player, WALLET_EXP));
}

void players_write_members(const struct core *core, buffer *out, const struct player *player) {
    json_string(out, "id", player->id);
    json_string(out, "name", player->name);
    json_integer(out, "level", players_level(core, player));
    json_string(out, "portrait", player->portrait);
}

void players_write(const struct core *core, buffer *out, const char *key,
                   const struct player *player) {
    json_object(out, key);
    players_write_members(core, out, player);
    json_object_end(out);
}

void players_add_asset(struct player *player, const char *asset, int64_t count) {
    size_t index = 0;
    while (index < player->asset_count && strcmp(player->assets[index].asset, asset) < 0) {
        index++;
    }

    if (index == player->asset_count || !text_equal(player->assets[index].asset, asset)) {
        size_t after = player->asset_count++ - index;
        player->assets = memory_resize(player->assets, player->asset_count, sizeof(battle_amount));
        memmove(player->assets + index + 1, player->assets + index, after * sizeof(battle_amount));
        player->assets[index] = (battle_amount){memory_string(asset), 0};
    }
    player->assets[index].count += count;
}

static void replace_text(char **target, const char *text) {
    if (text != NULL) {
        char *copy = memory_string(text);
        free(*target);
        *target = copy;
    }
}

void players_set_identity(struct core *core, struct player *player, const char *name,
                          const char *portrait, int fixed_level) {
    replace_text(&player->name, name);
    replace_text(&player->portrait, portrait);
    free(player->folded_name);
    player->folded_name = text_fold(player->name);
    player->fixed_level = fixed_level;
    store_identity(core, player);
}

void players_fix_name(struct core *core, struct player *player) {
    player->name_fixed = true;
    store_identity(core, player);
}

// Frees the message.
static void keep_receipt(struct player *player, const char *battle_id, buffer *message) {
    free(player->receipt);
    player->receipt = memory_new(1, sizeof(battle_receipt) + message->length + 1);
    text_copy(player->receipt->battle, CORE_ID_SIZE, battle_id);
    memcpy(player->receipt->message, message->data, message->length);
    buffer_free(message);
}

void players_set_receipt(struct player *player, const storage_history_entry *entry) {
    free(player->receipt);
    player->receipt = NULL;
    if (entry == NULL) {
        return;
    }

    buffer message = {0};
    json_object(&message, NULL);
    json_string(&message, "type", "battle_end_sync");
    json_string(&message, "battle", entry->battle);
    json_string(&message, "outcome", entry->outcome);
    json_raw(&message, "rewards", slice_of(entry->rewards));
    json_raw(&message, "spent", slice_of(entry->spent));
    json_object_end(&message);

    keep_receipt(player, entry->battle, &message);
    if (entry->rating != NULL) {
        players_rate_receipt(player, entry->battle, entry->rating);
    }
}

void players_rate_receipt(struct player *player, const char *battle_id, const char *rating) {
    if (player->receipt == NULL || player->receipt->is_rated ||
        !text_equal(player->receipt->battle, battle_id)) {
        return;
    }

    buffer message = {0};
    buffer_append(&message, player->receipt->message, strlen(player->receipt->message) - 1);
    json_raw(&message, "rating", slice_of(rating));
    json_object_end(&message);
    keep_receipt(player, battle_id, &message);
    player->receipt->is_rated = true;
}

void players_send_receipt(struct core *core, const struct player *player,
                          const char *const *rating) {
    slice text = slice_of(player->receipt->message);
    bool is_connected =
        !player->away && player->session != 0 && player->session != SESSION_IN_TRANSIT;
    if (rating != NULL && is_connected) {
        outbox_send_with_blank(core, player->session, text, "rating", rating);
    } else {
        players_send(core, player, outbox_add(core, text));
    }
}

// Everyone gets a fresh reconnect window.
static void start_players(struct core *core) {
    for (struct player *player = players_state(core)->by_id; player != NULL;
         player = player->by_id.next) {
        player->offline_since_ms = timers_now(core);
    }
}

static void explain_refusal(struct core *core, const refusal *refused, buffer *out) {
    wallet_explain_refusal(core, refused, out);
    variables_write_needs(out, &refused->needs);
}

static void close_players(struct core *core) {
    while (players_state(core)->by_id != NULL) {
        forget(core, players_state(core)->by_id);
    }
}

const core_part players_part = {
    .state_size = sizeof(struct players),
    .close = close_players,
    .hooks = HOOKS(ON(started, start_players), ON(input_ended, sweep),
                   ON(session_ended, on_session_ended), ON(writing_refusal, explain_refusal),
                   ON(interrupted, start_players)),
};
