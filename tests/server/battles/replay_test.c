// These bytes are as databases hold them. Every later release must read them the same.
#include "server/battles/replay.h"

#include <criterion/criterion.h>

#define BYTES(literal) ((slice){literal, sizeof(literal) - 1})
#define SEEN "[{\"hp\":7,\"owner\":\"ann\"}]"

// Entry 1 is {events: [{hp: a hole, owner: a hole}]}.
static const char definitions[] =
    "\xef\x01\xec\x01\xe9\x06\x65\x76\x65\x6e\x74\x73\xd1\xec\x02\xe9\x02\x68\x70\xf0"
    "\xe9\x05\x6f\x77\x6e\x65\x72\xf0";

// Its own entry 64 is "ann". Then come a frame for side 0 and the full view, and JSON for
// spectators.
static const char plain[] =
    "\x01\x00\x07\xef\x40\xe9\x03\x61\x6e\x6e\x09\x04\x61\x07\xa0\x40\x14\x0d\x7b\x22"
    "\x65\x76\x65\x6e\x74\x73\x22\x3a\x5b\x5d\x7d";
static const char compressed[] =
    "\x28\xb5\x2f\xfd\x20\x1f\xf9\x00\x00\x01\x00\x07\xef\x40\xe9\x03\x61\x6e\x6e\x09"
    "\x04\x61\x07\xa0\x40\x14\x0d\x7b\x22\x65\x76\x65\x6e\x74\x73\x22\x3a\x5b\x5d\x7d";
static const char as_lz4[] =
    "\x1f\xf0\x10\x01\x00\x07\xef\x40\xe9\x03\x61\x6e\x6e\x09\x04\x61\x07\xa0\x40\x14"
    "\x0d\x7b\x22\x65\x76\x65\x6e\x74\x73\x22\x3a\x5b\x5d\x7d";

// NULL expects a refusal.
static void expect_view(slice events, int view, const char *expected) {
    storage_step step = {.events = events, .dictionary = 5, .definitions = BYTES(definitions)};
    replay_reader reader = {0};
    buffer json = {0};
    cr_expect_eq(replay_read(&reader, &step, view, &json, NULL), expected != NULL);
    cr_expect_str_eq(buffer_text(&json), expected != NULL ? expected : "");
    buffer_free(&json);
    replay_reader_free(&reader);
}

Test(stored_steps, each_view_reads_its_own_part) {
    slice forms[] = {BYTES(plain), BYTES(compressed), BYTES(as_lz4)};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        expect_view(forms[i], 0, SEEN);
        expect_view(forms[i], 1, NULL);
        expect_view(forms[i], BATTLE_VIEW_SPECTATOR, "[]");
        expect_view(forms[i], BATTLE_VIEW_FULL, SEEN);
        expect_view((slice){forms[i].data, forms[i].length - 1}, BATTLE_VIEW_SPECTATOR, NULL);
    }
}

Test(stored_steps, one_of_the_first_release_has_only_the_full_view) {
    expect_view(BYTES("\x02\x20[]"), BATTLE_VIEW_FULL, "[]");
    expect_view(BYTES("\x02\x20[]"), BATTLE_VIEW_SPECTATOR, NULL);
}

// The frame is a copy of all of it.
Test(stored_steps, the_dictionary_of_compression_has_not_changed) {
    compressor unpacker = {0};
    buffer text = {0};
    cr_assert(compression_unpack(
        &unpacker,
        BYTES("\x28\xb5\x2f\xfd\x60\x53\x03\x4d\x00\x00\x08\x7b\x01\x00\x4f\x58\xf1\x67\x21"),
        &text));

    uint32_t hash = 0;
    for (size_t i = 0; i < text.length; i++) {
        hash = hash * 31 + (uint8_t)text.data[i];
    }
    cr_expect_eq(hash, 449674914U);
    buffer_free(&text);
    compression_free(&unpacker);
}

// The frame brings no codes of its own.
Test(stored_steps, the_codes_of_compression_have_not_changed) {
    static const char frame[] =
        "\x28\xb5\x2f\xfd\x21\x01\x81\xf5\x01\x00\xd3\xc3\x09\x95\x8e\x0a\xd5\x2e\xd2\xcc"
        "\x95\xda\x2e\x11\x9d\x9d\x41\x8a\x3d\x4e\xfb\xee\x7a\xb2\x7d\x63\xf6\xfe\x93\xec"
        "\xd1\xe7\xfc\xd9\xbf\x37\xa5\xa2\x1b\x7a\xed\xdc\x06\xfc\xed\x01\x48\xd0\xca\x87"
        "\x9b\x90\xd0\x7e\x9a\x0b\x6a\x85\x49\xf2\x40\x01";
    compressor unpacker = {0};
    buffer text = {0};
    cr_assert(compression_unpack(&unpacker, BYTES(frame), &text));
    cr_expect_str_eq(
        buffer_text(&text),
        "{\"stage\":\"forest\",\"seed\":\"b09a66e3e156b6396efd34e4962f6da8\",\"seats\":[{"
        "\"player\":\"guest:1mb731nrjgdr9fhrw5rb\",\"side\":0,\"level\":1}]}");
    buffer_free(&text);
    compression_free(&unpacker);
}

// Every step brings a new name, so that dictionaries fill, and so does the encoder.
Test(stored_steps, what_is_written_is_read_across_dictionaries) {
    replay_writer writer = {.encoder = compact_encoder_new(1)};
    replay_reader reader = {0};
    buffer dictionary = {0};
    buffer head = {0};
    buffer json = {0};
    int64_t dictionaries = 0;

    for (int i = 0; i < 6000; i++) {
        head.length = 0;
        buffer_format(&head, "{\"kind\":\"k%d\",\"player\":\"p%d\"}", i, i % 3);
        replay_written written = replay_write(
            &writer, (battle_json_message){.head = buffer_slice(&head)}, 1, (replay_sent){0});
        dictionaries += written.start == 0;
        dictionary.length = written.start;
        buffer_append(&dictionary, written.definitions.data, written.definitions.length);

        if (written.start == 0 || i % 500 == 0) {
            storage_step step = {.events = written.events,
                                 .dictionary = i + 1,
                                 .definitions = buffer_slice(&dictionary)};
            json.length = 0;
            cr_assert(replay_read(&reader, &step, 0, &json, NULL));
            cr_assert_str_eq(buffer_text(&json), buffer_text(&head));
        }
    }
    cr_expect_gt(dictionaries, 2);
    buffer_free(&json);
    buffer_free(&head);
    buffer_free(&dictionary);
    replay_reader_free(&reader);
    compact_encoder_free(writer.encoder);
    replay_writer_free(&writer);
}

// The values are the message, `events`, the event, `hp` and `owner`.
#define WITH_SECRETS(list)                                                                         \
    "\x01\x00\x07\xef\x40\xe9\x03\x61\x6e\x6e\x20" list "\x0d\x04\x61\x07\xa0\x40"

Test(stored_steps, one_message_serves_every_view_by_its_secrets) {
    slice hidden_hp = BYTES(WITH_SECRETS("\x01\x38"));
    expect_view(hidden_hp, BATTLE_VIEW_FULL, SEEN);
    expect_view(hidden_hp, 0, "[{\"owner\":\"ann\"}]");
    expect_view(hidden_hp, 1, NULL);

    slice hidden_event = BYTES(WITH_SECRETS("\x02\x29\x18"));
    expect_view(hidden_event, BATTLE_VIEW_FULL, SEEN);
    expect_view(hidden_event, 0, "[{\"hp\":7}]");
    expect_view(hidden_event, BATTLE_VIEW_SPECTATOR, "[]");
}

Test(stored_steps, secrets_that_do_not_fit_their_message_show_nothing) {
    expect_view(BYTES(WITH_SECRETS("\x01\x58")), 0, NULL);
    expect_view(BYTES(WITH_SECRETS("\x01\x88")), 0, NULL);
    expect_view(BYTES(WITH_SECRETS("\x02\x00\x38")), 0, NULL);
}

#define MEMBER(name, kind, seeing, ...)                                                            \
    { __VA_ARGS__, .key = (name), .type = BATTLE_TYPE_##kind, .views = (seeing) }

// Views can be told different reasons, and some are told what the full view is not.
Test(stored_steps, each_view_reads_back_what_it_saw) {
    static const battle_member events[] = {
        MEMBER(BATTLE_NO_KEY, OBJECT, 0x2, .value = 2),
        MEMBER(BATTLE_KEY_HP, INTEGER, 0x8, .value = 1),
        MEMBER(BATTLE_NO_KEY, OBJECT_END, 0xf, .value = 0),
        MEMBER(BATTLE_NO_KEY, OBJECT, 0x5, .value = 2),
        MEMBER(BATTLE_KEY_HP, INTEGER, 0xf, .value = 2),
        MEMBER(BATTLE_NO_KEY, OBJECT_END, 0xf, .value = 0),
        MEMBER(BATTLE_NO_KEY, OBJECT, 0xf, .value = 8),
        MEMBER(BATTLE_KEY_REASON, NAME, 0x9, .text = "cost"),
        MEMBER(BATTLE_KEY_REASON, NAME, 0x6, .text = "cancelled"),
        MEMBER(BATTLE_KEY_ORDER, LIST, 0xf, .value = 4),
        MEMBER(BATTLE_NO_KEY, INTEGER, 0xf, .value = 1),
        MEMBER(BATTLE_NO_KEY, INTEGER, 0x9, .value = 2),
        MEMBER(BATTLE_NO_KEY, INTEGER, 0xf, .value = 3),
        MEMBER(BATTLE_NO_KEY, LIST_END, 0xf, .value = 0),
        MEMBER(BATTLE_NO_KEY, OBJECT_END, 0xf, .value = 0),
    };
    const char *seen[BATTLE_VIEWS] = {
        "[{\"hp\":2},{\"reason\":\"cost\",\"order\":[1,2,3]}]",
        NULL,
        "[{\"hp\":2},{\"reason\":\"cancelled\",\"order\":[1,3]}]",
        "[{\"reason\":\"cost\",\"order\":[1,2,3]}]",
    };

    replay_writer writer = {.encoder = compact_encoder_new(1)};
    replay_written written = replay_write(
        &writer, (battle_json_message){.record = {events, COUNT_OF(events)}, .list = "events"}, 0xd,
        (replay_sent){0});
    storage_step step = {
        .events = written.events, .dictionary = 1, .definitions = written.definitions};

    replay_reader reader = {0};
    for (int view = 0; view < BATTLE_VIEWS; view++) {
        buffer json = {0};
        cr_expect_eq(replay_read(&reader, &step, view, &json, NULL), seen[view] != NULL);
        cr_expect_str_eq(buffer_text(&json), seen[view] != NULL ? seen[view] : "");
        buffer_free(&json);
    }
    replay_reader_free(&reader);
    compact_encoder_free(writer.encoder);
    replay_writer_free(&writer);
}
