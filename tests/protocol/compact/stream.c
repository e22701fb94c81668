#include "tests/protocol/compact/stream.h"

#include <criterion/criterion.h>

static bool same_text(const char *left, const char *right) {
    return left == NULL || right == NULL ? left == right : strcmp(left, right) == 0;
}

bool same_tree(const cJSON *left, const cJSON *right) {
    for (; left != NULL && right != NULL; left = left->next, right = right->next) {
        if (left->type != right->type || !same_text(left->string, right->string) ||
            !same_text(left->valuestring, right->valuestring) ||
            left->valuedouble != right->valuedouble || !same_tree(left->child, right->child)) {
            return false;
        }
    }
    return left == right;
}

static void write_corpus(const stream *link, slice frame, const char *json) {
    if (link->corpus != NULL && frame.length > 0) {
        buffer hex = {0};
        buffer_append_hex(&hex, frame.data, frame.length);
        cr_assert_gt(fprintf(link->corpus, "%s\t%s\n", buffer_text(&hex), json), 0);
        buffer_free(&hex);
    }
}

// Criterion's assertions are too slow to pass for each message of the random games.
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            cr_assert_fail(__VA_ARGS__);                                                           \
        }                                                                                          \
    } while (0)

void stream_send(stream *link, const battle_json_message *source) {
    arena pool = {0};
    failure why;
    buffer json = {0};
    battle_json_write_message(&json, source);

    const compact_message *message = compact_encode(link->encoder, source, &pool);
    REQUIRE(message != NULL, "not encoded: %s", buffer_text(&json));
    link->definitions.length = 0;
    link->body_bytes = message->body.length;
    compact_prepare(link->encoder, &link->peer, message, &link->definitions);

    slice frame = buffer_slice(&link->definitions);
    write_corpus(link, frame, "");
    REQUIRE(compact_take_definitions(&link->decoder, &frame, &why), "%s", why.message);
    REQUIRE(frame.length == 0, "a message follows the definitions");

    write_corpus(link, message->body, buffer_text(&json));
    const cJSON *decoded = compact_decode(&link->decoder, message->body, &pool, &why);
    REQUIRE(decoded != NULL, "%s: %s", why.message, buffer_text(&json));
    REQUIRE(same_tree(decoded, json_parse_in(&pool, buffer_slice(&json), JSON_DEPTH_MAX, &why)),
            "%s\ndecoded as\n%s", buffer_text(&json), json_print_in(&pool, decoded, ""));

    buffer_free(&json);
    arena_free(&pool);
}

void stream_send_json(stream *link, const char *json) {
    stream_send(link, &(battle_json_message){.head = slice_of(json)});
}

void stream_close(stream *link) {
    compact_peer_free(&link->peer);
    compact_decoder_free(&link->decoder);
    buffer_free(&link->definitions);
    if (link->corpus != NULL) {
        cr_assert_neq(fputc('\n', link->corpus), EOF);
    }
}
