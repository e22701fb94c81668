// Any dictionary, with its length before it, and any stored step give JSON in each view, or else a
// refusal that writes nothing.
#include "base/codec.h"
#include "server/battles/replay.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    codec_reader input = {.rest = {(const char *)data, size}};
    storage_step step = {.dictionary = 1, .definitions = codec_get_bytes(&input)};
    step.events = input.rest;
    replay_reader reader = {0};
    buffer json = {0};

    for (int view = 0; view < BATTLE_VIEWS; view++) {
        json.length = 0;
        bool whole = replay_read(&reader, &step, view, &json, NULL);
        FUZZ_REQUIRE(whole == (json.length > 0));
        FUZZ_REQUIRE(!whole || json.data[0] == '[' || json.data[0] == '{');
    }
    buffer_free(&json);
    replay_reader_free(&reader);
    return 0;
}
