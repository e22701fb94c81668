#include "server/players/accounts/accounts.h"

#include <inttypes.h>
#include <openssl/sha.h>

#include "base/text.h"
#include "protocol/members.h"
#include "server/core/rate.h"
#include "server/core/sessions.h"
#include "server/players/accounts/credentials.h"
#include "server/players/accounts/identity.h"
#include "server/players/accounts/tickets.h"
#include "server/players/catalog.h"
#include "server/players/players.h"
#include "server/players/quotas.h"
#include "server/players/sanctions.h"
#include "server/players/words.h"
#include "storage/operations/players/credentials.h"

#define HOUR_US INT64_C(3600000000)

enum {
    TOKEN_BYTES = 32,
};

struct accounts {
    rate_table guests; // Those made lately, by address.
    ticket_keys ticket_keys;
};

PART_STATE(accounts)

static const member_rule guest_members[] = {
    {.name = "name", .kind = MEMBER_LABEL, .minimum = 1, .maximum = PLAYER_NAME_LENGTH_MAX},
    {.name = "portrait", .kind = MEMBER_LABEL, .optional = true, .maximum = PORTRAIT_LENGTH_MAX},
    {0},
};

static void digest_token(const char *token, uint8_t digest[STORAGE_DIGEST_BYTES]) {
    SHA256((const unsigned char *)token, strlen(token), digest);
}

// Returns false, having refused the request, if its address has made too many guests.
static bool may_make_guest(const struct request *request) {
    struct core *core = request->core;
    int64_t per_hour = core->settings.guests_per_address;
    if (per_hour == 0) {
        return true;
    }

    uint64_t address = sessions_address(core, request->session);
    rate *used = rate_table_find(core, &accounts_state(core)->guests,
                                 (slice){(const char *)&address, sizeof address});
    rate_limit limit = {HOUR_US / per_hour, per_hour};
    if (!rate_take(core, used, limit)) {
        reply_retry_later(
            request, NULL, rate_wait_ms(core, used, limit),
            "Too many new guests from this address; the limit is %" PRId64 " an hour.", per_hour);
        return false;
    }
    return true;
}

// A ticket or a token comes before a transfer code in the same request.
static bool is_transfer(const struct request *request) {
    return json_member(request->body, "transfer_code") != NULL &&
           json_member(request->body, "ticket") == NULL &&
           json_member(request->body, "token") == NULL;
}

// `token` is shown only when it is new.
static void admit(const struct request *request, struct player *player,
                  const uint8_t digest[STORAGE_DIGEST_BYTES], const char *token) {
    buffer *out = reply_begin(request);
    players_write(request->core, out, "player", player);
    json_optional(out, "token", token);
    catalog_write_content(request->core, out);
    PARTS_TELL(answering_login, request->core, player, out);
    reply_send(request);

    if (player->away) {
        PARTS_TELL(send_home, request->core, request);
        return;
    }
    if (text_equal(json_string_or(request->body, "encoding", ""), "compact")) {
        sessions_use_compact(request->core, request->session);
    }
    players_log_in(request->core, player, request->session, digest, is_transfer(request));
}

void accounts_admit_with_new_token(const struct request *request, struct player *player,
                                   int64_t expires_unix_ms) {
    uint8_t secret[TOKEN_BYTES];
    buffer token = {0};
    core_random(request->core, secret, sizeof secret);
    buffer_append_hex(&token, secret, sizeof secret);

    storage_token stored = {.player = player->id, .expires_unix_ms = expires_unix_ms};
    digest_token(buffer_text(&token), stored.digest);
    storage_token_add(core_batch(request->core), &stored);

    admit(request, player, stored.digest, buffer_text(&token));
    buffer_free(&token);
}

static void log_in_guest(struct request *request) {
    struct core *core = request->core;
    failure why;
    if (!members_check(guest_members, request->body, NULL, &why)) {
        reply_failure(request, CODE_BAD_REQUEST, &why);
        return;
    }
    if (!core->settings.guests) {
        reply_error(request, CODE_FORBIDDEN, "This server takes no guests; log in with a ticket.");
        return;
    }
    if (core->disk_low) {
        reply_error(request, CODE_UNAVAILABLE, "The server is short of disk for new accounts.");
        return;
    }
    if (!words_screen(request, "name", WORD_IN_NAMES) ||
        !words_screen(request, "portrait", WORD_IN_NAMES) || !may_make_guest(request)) {
        return;
    }

    char id[sizeof ACCOUNTS_GUEST_PREFIX + CORE_ID_SIZE] = ACCOUNTS_GUEST_PREFIX;
    core_new_id(core, id + strlen(id));
    struct player *player = players_create(core, id, json_string_or(request->body, "name", ""),
                                           json_string_or(request->body, "portrait", ""));
    accounts_admit_with_new_token(request, player, 0);
}

static void refuse_token(struct request *request, const void *reason) {
    refusal refused;
    if (reason != NULL) {
        refusal_set(&refused, CODE_BAD_CREDENTIALS, "The account has been %s.",
                    (const char *)reason);
        refusal_explain(&refused, reason, NULL);
    } else {
        refusal_set(&refused, CODE_BAD_CREDENTIALS, "The token is unknown, revoked or expired.");
    }
    reply_refusal(request, &refused);
}

static void on_token_checked(struct request *request, const void *result) {
    const storage_account *account = result;
    uint8_t digest[STORAGE_DIGEST_BYTES];
    digest_token(json_string_or(request->body, "token", ""), digest);
    if (account == NULL) {
        storage_retired_token_find(core_batch(request->core), digest,
                                   request_await(request, refuse_token));
        return;
    }
    if (PARTS_ASK(seeks_home, false, request->core, request, account->id, true)) {
        return;
    }

    struct player *player = players_adopt(request->core, account);
    if (sanctions_check(request, player, SANCTION_BAN) && quotas_take_login(request, player->id)) {
        admit(request, player, digest, NULL);
    }
}

static void log_in_with_token(struct request *request) {
    uint8_t digest[STORAGE_DIGEST_BYTES];
    digest_token(json_string_or(request->body, "token", ""), digest);
    storage_account_load_by_token(core_batch(request->core), digest, core_unix_ms(request->core),
                                  request_await(request, on_token_checked));
}

static bool check_claims(const cJSON *claims, failure *why) {
    static const member_rule subject[] = {{.name = "sub", .kind = MEMBER_PLAYER}, {0}};

    return (members_check(subject, claims, NULL, why) &&
            identity_check_new_id(json_string_or(claims, "sub", ""), "sub", why) &&
            identity_check(claims, why)) ||
           failure_set(why, "The ticket's \"%s\" is not usable. %s", why->field, why->message);
}

cJSON *accounts_read_ticket(const struct request *request) {
    failure why;
    cJSON *claims = ticket_verify(&accounts_state(request->core)->ticket_keys,
                                  json_string_or(request->body, "ticket", ""),
                                  core_unix_ms(request->core), &why);
    if (claims == NULL || !check_claims(claims, &why)) {
        cJSON_Delete(claims);
        reply_failure(request, CODE_BAD_CREDENTIALS, &why);
        return NULL;
    }
    return claims;
}

static void admit_ticket_holder(struct request *request, const storage_account *account,
                                const cJSON *claims) {
    struct core *core = request->core;
    const char *id = account != NULL ? account->id : json_string_or(claims, "sub", "");
    if (PARTS_ASK(seeks_home, false, core, request, id, account != NULL)) {
        return;
    }

    // Another login may have made the account since it was looked for.
    struct player *player = account != NULL ? players_adopt(core, account) : players_find(core, id);
    if (player == NULL && core->disk_low) {
        reply_error(request, CODE_UNAVAILABLE, "The server is short of disk for new accounts.");
        return;
    }
    if (player == NULL) {
        player = identity_draft(core, id, claims);
        players_enroll(core, player);
    }
    if (!sanctions_check(request, player, SANCTION_BAN)) {
        return;
    }

    if (player->away && identity_differs(player, claims)) {
        PARTS_TELL(send_identity_home, core, request, id, claims);
        return;
    }

    if (!quotas_take_login(request, id)) {
        return;
    }

    bool changed = identity_take_ticket(core, player, claims);
    accounts_admit_with_new_token(request, player,
                                  core_unix_ms(core) + core->settings.session_ttl_ms);
    if (changed) {
        PARTS_TELL(profiles_changed, core, &player, 1);
    }
}

// The ticket is checked again, since its key may have been withdrawn meanwhile.
static void on_ticket_holder_read(struct request *request, const void *account) {
    cJSON *claims = accounts_read_ticket(request);
    if (claims != NULL) {
        admit_ticket_holder(request, account, claims);
        cJSON_Delete(claims);
    }
}

static void log_in_with_ticket(struct request *request) {
    cJSON *claims = accounts_read_ticket(request);
    if (claims != NULL) {
        storage_account_load_by_subject(core_batch(request->core),
                                        json_string_or(claims, "sub", ""),
                                        request_await(request, on_ticket_holder_read));
        cJSON_Delete(claims);
    }
}

void accounts_set_ticket_keys(struct core *core, const char *const *keys, size_t count) {
    ticket_keys_set(&accounts_state(core)->ticket_keys, keys, count);
}

void accounts_handle_login(struct request *request) {
    if (request->player != NULL) {
        reply_error(request, CODE_FORBIDDEN, "This connection has already logged in.");
    } else if (json_integer_or(request->body, "protocol", 0) != PROTOCOL_VERSION) {
        reply_error(request, CODE_UNSUPPORTED_PROTOCOL, "This server speaks protocol %d.",
                    PROTOCOL_VERSION);
    } else if (json_member(request->body, "ticket") != NULL) {
        log_in_with_ticket(request);
    } else if (json_member(request->body, "token") != NULL) {
        log_in_with_token(request);
    } else if (is_transfer(request)) {
        credentials_log_in(request);
    } else {
        log_in_guest(request);
    }
}

void accounts_handle_logout(struct request *request) {
    struct core *core = request->core;
    storage_token_revoke(core_batch(core), sessions_token_digest(core, request->session));
    reply_ok(request);
    sessions_dismiss(core, request->session, GOODBYE_LOGOUT);
}

static void close_accounts(struct core *core) {
    rate_table_free(&accounts_state(core)->guests);
    ticket_keys_set(&accounts_state(core)->ticket_keys, NULL, 0);
}

const core_part accounts_part = {
    .state_size = sizeof(struct accounts),
    .close = close_accounts,
};
