#include <criterion/criterion.h>

#include "base/json_write.h"
#include "tests/protocol/compact/stream.h"
#include "tests/protocol/parsing.h"

static arena pool;
static buffer text;
static stream ann;
static stream bob;

static void set_up(void) {
    ann.encoder = bob.encoder = compact_encoder_new(1);
}

static void tear_down(void) {
    stream_close(&ann);
    stream_close(&bob);
    compact_encoder_free(ann.encoder);
    buffer_free(&text);
    arena_free(&pool);
}

TestSuite(encoder, .init = set_up, .fini = tear_down, .timeout = 60);

static void tell(stream *link, const char *json) {
    stream_send_json(link, quoted_in(&pool, json));
}

static bool was_defined(const stream *link, const char *word) {
    return link->definitions.length > 0 &&
           memmem(link->definitions.data, link->definitions.length, word, strlen(word)) != NULL;
}

Test(encoder, any_json_object_comes_back_as_it_was) {
    tell(&ann, "{}");
    tell(&ann, "{'':'','a':null,'b':[null,true,false,[],{},[[1]],'é\\n\\u0001😀'],'c':{'d':{}}}");
    tell(&ann, "{'n':[0,95,96,4095,4096,-1,0.1,-0.0001,0.00001,1e300,1798720335000,0.3333333333]}");
    tell(&ann, "{'n':[999999999999999,9007199254740993,123456789012.3456,-99999999999.9999]}");
    tell(&ann, "{'a':[1,2,3],'b':[254,255,256],'c':[3,2,1],'d':[0.5,0.5,7.25],'e':[-0.5,0.5]}");
    tell(&ann, "{'id':1,'e':[{'id':2},{'id':2}],'target':2,'targets':[2],'v':{'x':1},'value':1}");
}

Test(encoder, fixed_point_numbers_give_the_doubles_that_their_json_does) {
    uint64_t random = 1;
    for (int i = 0; i < 2000; i++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        int64_t value = (int64_t)(random >> (1 + i % 63));
        battle_member numbers[] = {
            {.value = i % 2 == 0 ? value / 3 : -value, .type = BATTLE_TYPE_NUMBER, .views = 1},
            {.value = value, .type = BATTLE_TYPE_NUMBER, .views = 1},
        };
        stream_send(&ann, &(battle_json_message){.record = {numbers, 2}, .list = "n"});
    }
}

Test(encoder, a_head_of_members_follows_any_json_and_precedes_the_record) {
    battle_member members[] = {
        {.text = "turn",
         .row = "kind",
         .key = BATTLE_ROW_KEY,
         .type = BATTLE_TYPE_NAME,
         .views = 1},
        {.value = 3, .key = BATTLE_KEY_ROUND, .type = BATTLE_TYPE_INTEGER, .views = 1},
    };
    battle_json_message source = {.head_members = {members, 1}, .record = {members + 1, 1}};
    stream_send(&ann, &source);
    source.head = slice_of("{\"id\":1}");
    stream_send(&ann, &source);

    battle_json_write_message(&text, &source);
    cr_expect_str_eq(buffer_text(&text), "{\"id\":1,\"kind\":\"turn\",\"round\":3}");
}

Test(encoder, another_name_may_take_an_address_that_has_been_forgotten) {
    char name[] = "fire";
    battle_member member = {.text = name, .type = BATTLE_TYPE_NAME, .views = 1};
    battle_json_message source = {.record = {&member, 1}, .list = "tags"};
    stream_send(&ann, &source);

    name[0] = 'm';
    compact_forget_addresses(ann.encoder);
    stream_send(&ann, &source);
    cr_expect(was_defined(&ann, "mire"));
}

Test(encoder, a_peer_is_sent_a_definition_once_and_only_if_its_message_uses_it) {
    tell(&ann, "{'type':'secret','n':1}");
    cr_expect(was_defined(&ann, "secret"));
    tell(&ann, "{'type':'secret','n':2}");
    cr_expect_eq(ann.definitions.length, 0);
    cr_expect_eq(ann.body_bytes, 3);

    tell(&bob, "{'type':'plain','n':1}");
    cr_expect(was_defined(&bob, "plain") && !was_defined(&bob, "secret"));
}

Test(encoder, what_users_write_is_never_defined) {
    tell(&ann, "{'type':'chat','text':'hello','from':{'name':'Ann'},'words':['hello']}");
    cr_expect(!was_defined(&ann, "hello") && !was_defined(&ann, "Ann"));
}

Test(encoder, an_id_is_sent_once_while_it_keeps_its_place) {
    tell(&ann, "{'battle':'first'}");
    tell(&bob, "{'battle':'second'}");
    tell(&ann, "{'battle':'first'}");
    cr_expect_eq(ann.definitions.length, 0);
    tell(&ann, "{'battle':'second','other':{'battle':'third'}}");
    tell(&ann, "{'battle':'first'}");

    buffer_append_text(&text, "{'players':['p'");
    for (int i = 0; i < 4 * COMPACT_PEER_IDS; i++) {
        buffer_format(&text, ",'p%d'", i / 2);
    }
    buffer_append_text(&text, "]}");
    tell(&ann, buffer_text(&text));
    tell(&ann, "{'player':'p20','owner':'p3'}");
}

Test(encoder, a_common_object_comes_to_take_one_byte) {
    for (int i = 0; i < 1000; i++) {
        tell(&ann, "{'type':'common'}");
    }
    cr_expect_eq(ann.body_bytes, 1);
}

Test(encoder, a_full_dictionary_gives_way_to_a_new_one) {
    const compact_message *early =
        compact_encode(ann.encoder, &(battle_json_message){.head = slice_of("{}")}, &pool);
    tell(&bob, "{'type':'early'}");
    for (int i = 0; i < COMPACT_ENTRIES; i++) {
        text.length = 0;
        buffer_format(&text, "{\"type\":\"t%d\"}", i);
        stream_send_json(&ann, buffer_text(&text));
    }

    cr_expect_not(compact_is_current(ann.encoder, early));
    tell(&bob, "{'type':'t8000'}");
    tell(&bob, "{'type':'early'}");
    cr_expect_leq(ann.peer.known_words * sizeof *ann.peer.known, 1024);
}

static bool encodes_members(int count, const char *opening, const char *format, const char *end) {
    text.length = 0;
    buffer_append_text(&text, opening);
    for (int i = 0; i < count; i++) {
        buffer_format(&text, "%s\"k%d\"%s", i > 0 ? "," : "", i, format);
    }
    buffer_append_text(&text, end);
    battle_json_message source = {.head = buffer_slice(&text)};
    return compact_encode(ann.encoder, &source, &pool) != NULL;
}

static bool encodes_long(const char *before, const char *after) {
    text.length = 0;
    buffer_format(&text, "%s%0*d%s", before, COMPACT_DEFINITION_BYTES_MAX, 0, after);
    battle_json_message source = {.head = buffer_slice(&text)};
    return compact_encode(ann.encoder, &source, &pool) != NULL;
}

Test(encoder, a_text_that_is_too_long_is_never_defined) {
    cr_expect_not(encodes_long("{\"", "\":1}"));
    cr_expect_not(encodes_long("{\"type\":\"", "\"}"));
    cr_assert(encodes_long("{\"player\":\"", "\"}"));
    stream_send_json(&ann, buffer_text(&text));
}

Test(encoder, what_passes_a_limit_is_left_to_json) {
    cr_expect(encodes_members(COMPACT_DEFINITION_VALUES_MAX - 1, "{", ":1", "}"));
    stream_send_json(&ann, buffer_text(&text));
    cr_expect_not(encodes_members(COMPACT_DEFINITION_VALUES_MAX, "{", ":1", "}"));
    cr_expect_not(encodes_members(COMPACT_ENTRIES, "{\"skill\":[", "", "]}"));
    cr_expect_not(encodes_members(1, "[", "", "]"));
    tell(&ann, "{'type':'ok'}");
}
