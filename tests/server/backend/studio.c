#include "tests/server/backend/studio.h"

#include <stdio.h>
#include <unistd.h>

#include "base/text.h"

enum {
    FLAGS_MAX = 32,
    TEXT_SIZE = 2048,
    POLL_US = 20000,
    POLLS_MAX = 3000,
};

server game;

void start_game(const char *const *flags) {
    const char *all[FLAGS_MAX] = {"--backend-token-file", server_write(&game, "token", TOKEN "\n"),
                                  "--ticket-key-file", server_write(&game, "keys", KEY "\n")};

    for (size_t count = 4; flags != NULL && *flags != NULL; count++) {
        cr_assert_lt(count + 1, FLAGS_MAX);
        all[count] = *flags++;
    }
    server_start(&game, all);
}

void end_game(void) {
    server_end(&game);
}

void crash_game(void) {
    server_stop(&game, SIGKILL);
    start_game(NULL);
}

client *log_in_by_ticket(const char *id) {
    char claims[TEXT_SIZE];
    (void)snprintf(claims, sizeof claims, "{'sub':'%s'," IN_FORCE "}", id);

    client *player = server_connect(&game);
    ask_ok(player, "login", "'protocol':1,'ticket':'%s'", sign(KEY, HS256, claims));
    return player;
}

http_answer post(const char *path, const char *key, const char *body) {
    char header[TEXT_SIZE] = "";
    if (key != NULL) {
        (void)snprintf(header, sizeof header, "Idempotency-Key: %s\r\n", key);
    }
    return http_ask(&game, (http_request){"POST", TOKEN, header, body}, "%s", path);
}

http_answer put_roster(const char *player, const char *body) {
    return http_ask(&game, (http_request){"PUT", TOKEN, NULL, body}, "/v1/players/%s/roster",
                    player);
}

const char *create(const char *key, const char *body) {
    return text_at(http_expect(201, post("/v1/battles", key, body)), "battle");
}

const cJSON *resolve(const char *key, const char *body) {
    const cJSON *result = at(http_expect(201, post("/v1/battles/resolve", key, body)), "result");
    cr_assert_not_null(result);
    return result;
}

void expect_error(http_answer answer, int status, const char *code, const char *field) {
    cr_expect_eq(answer.status, status, "%d %s", answer.status, answer.text);
    cr_expect_str_eq(json_string_or(answer.json, "code", ""), code, "%s", answer.text);
    cr_expect_str_eq(json_string_or(answer.json, "field", "(none)"),
                     field != NULL ? field : "(none)", "wanted %s in %s",
                     field != NULL ? field : "no field", answer.text);
}

const cJSON *await_result(const char *battle) {
    for (int polls = 0; polls < POLLS_MAX; polls++) {
        const cJSON *result = at(GET_OK("/v1/battles/%s", battle), "result");
        if (result != NULL) {
            return result;
        }
        usleep(POLL_US);
    }
    cr_assert_fail("%s did not end", battle);
    return NULL;
}

const cJSON *entry_with(const cJSON *list, const char *key, const char *text) {
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, list) {
        if (text_equal(json_string_or(entry, key, ""), text)) {
            break;
        }
    }
    return entry;
}

int64_t owned(const char *player, const char *asset) {
    const cJSON *profile = at(GET_OK("/v1/players/%s/roster", player), "profile");
    const cJSON *item = entry_with(at(profile, "items"), "item", asset);
    return json_integer_or(profile, asset, json_integer_or(item, "count", 0));
}
