#include "server/players/accounts/credentials.h"

#include <openssl/sha.h>

#include "server/core/rate.h"
#include "server/core/sessions.h"
#include "server/players/accounts/accounts.h"
#include "server/players/accounts/transfer_code.h"
#include "server/players/quotas.h"
#include "server/players/sanctions.h"
#include "storage/operations/players/credentials.h"

static const rate_limit wrong_code_limit = {.interval_us = 10000000, .burst = 10};

struct credentials {
    rate_table wrong_codes; // By address.
};

PART_STATE(credentials)

static rate *wrong_codes_of(const struct request *request) {
    uint64_t address = sessions_address(request->core, request->session);
    return rate_table_find(request->core, &credentials_state(request->core)->wrong_codes,
                           (slice){(const char *)&address, sizeof address});
}

// Without a key, nothing can match the code once it is used.
static storage_transfer_code digest_code(const struct core *core, const char *code,
                                         const char *key) {
    storage_transfer_code stored = {.unix_ms = core_unix_ms(core)};
    SHA256((const unsigned char *)code, strlen(code), stored.digest);
    if (key == NULL) {
        core_random(core, stored.used_digest, sizeof stored.used_digest);
        return stored;
    }

    buffer keyed = {0};
    buffer_format(&keyed, "%s %s", code, key);
    SHA256((const unsigned char *)keyed.data, keyed.length, stored.used_digest);
    buffer_free(&keyed);
    return stored;
}

// A code would let a backend's player in without the backend's say.
static bool check_guest(const struct request *request) {
    bool is_guest = accounts_is_guest(request->player->id);
    if (!is_guest) {
        reply_forbidden(request, "not_guest", "Tickets open this account, on any device.");
    }
    return is_guest;
}

void credentials_handle_code(struct request *request) {
    if (!check_guest(request)) {
        return;
    }

    uint8_t random[TRANSFER_CODE_SYMBOLS];
    char code[TRANSFER_CODE_SIZE];
    core_random(request->core, random, sizeof random);
    transfer_code_write(random, code);
    storage_transfer_code stored = digest_code(request->core, code, NULL);
    storage_transfer_code_set(core_batch(request->core), request->player->id, &stored);

    json_string(reply_begin(request), "transfer_code", code);
    reply_send(request);
}

static bool read_code(const struct request *request, storage_transfer_code *stored) {
    char code[TRANSFER_CODE_SIZE];
    if (!transfer_code_read(json_string_or(request->body, "transfer_code", ""), code)) {
        return false;
    }
    *stored = digest_code(request->core, code, json_string_or(request->body, "transfer_key", NULL));
    return true;
}

static void refuse_code(const struct request *request) {
    rate_charge(request->core, wrong_codes_of(request), wrong_code_limit, 1);
    reply_error(
        request, CODE_BAD_CREDENTIALS,
        "That transfer code is mistyped, has been used, or has been replaced by a newer one.");
}

// Logging in dismisses the old device: at once, or as the new one reaches the player's home.
static void on_code_used(struct request *request, const void *account) {
    if (account == NULL) {
        refuse_code(request);
    } else {
        accounts_admit_with_new_token(request, players_adopt(request->core, account), 0);
    }
}

typedef struct keeping {
    struct core *core;
    struct player *player;
} keeping;

static void let_go(void *context, const void *result) {
    (void)result;
    const keeping *kept = context;
    kept->player->pins--;
    players_release(kept->core, kept->player);
}

// A used code cannot start its login again, so the player's home must not change meanwhile.
static void keep_until_committed(struct core *core, struct player *player) {
    keeping *kept = storage_batch_scratch(core_batch(core), sizeof *kept);
    *kept = (keeping){core, player};
    players_hold(core, player);
    player->pins++;
    storage_barrier(core_batch(core), (storage_callback){let_go, kept});
}

static void on_code_found(struct request *request, const void *result) {
    struct core *core = request->core;
    const storage_account *account = result;
    storage_transfer_code code;
    if (account == NULL || !read_code(request, &code)) {
        refuse_code(request);
        return;
    }
    if (PARTS_ASK(seeks_home, false, core, request, account->id, true)) {
        return;
    }

    struct player *player = players_adopt(core, account);
    if (sanctions_check(request, player, SANCTION_BAN) && quotas_take_login(request, player->id)) {
        storage_transfer_code_use(core_batch(core), &code, request_await(request, on_code_used));
        keep_until_committed(core, player);
    }
}

void credentials_log_in(struct request *request) {
    storage_transfer_code code;
    int64_t wait_ms = rate_wait_ms(request->core, wrong_codes_of(request), wrong_code_limit);
    if (wait_ms > 0) {
        reply_retry_later(request, NULL, wait_ms,
                          "Too many wrong transfer codes from this address.");
    } else if (!read_code(request, &code)) {
        refuse_code(request);
    } else {
        storage_transfer_code_find(core_batch(request->core), &code,
                                   request_await(request, on_code_found));
    }
}

static void on_linked(struct request *request, const void *result) {
    const storage_link_verdict *verdict = result;
    if (*verdict == STORAGE_LINK_SUBJECT_TAKEN) {
        reply_forbidden(request, "identity_taken", "That identity has an account already.");
    } else if (*verdict == STORAGE_LINK_PLAYER_TAKEN) {
        reply_forbidden(request, "linked", "This account is linked to another identity.");
    } else {
        reply_ok(request);
    }
}

void credentials_handle_link(struct request *request) {
    cJSON *claims = check_guest(request) ? accounts_read_ticket(request) : NULL;
    if (claims != NULL) {
        storage_link_add(core_batch(request->core), json_string_or(claims, "sub", ""),
                         request->player->id, request_await(request, on_linked));
        cJSON_Delete(claims);
    }
}

static void close_credentials(struct core *core) {
    rate_table_free(&credentials_state(core)->wrong_codes);
}

const core_part credentials_part = {
    .state_size = sizeof(struct credentials),
    .close = close_credentials,
};
