// Any file is refused, or can be shown without an escape sequence, verified, and exported again.
#include "server/inspect/rerun.h"
#include "server/inspect/story.h"
#include "tests/fuzz/fuzz.h"

static void use(const recording *record) {
    styled_text story = {0};
    story_write(record, true, &story);
    FUZZ_REQUIRE(memchr(story.bytes.data, '\x1b', story.bytes.length) == NULL);
    buffer_free(&story.bytes);

    rerun_verdict verdict = rerun_verify(record);
    FUZZ_REQUIRE(verdict.step <= record->battle.last_step);

    buffer text = {0};
    recording again = {0};
    failure why;
    recording_write(record, &text);
    FUZZ_REQUIRE(recording_read(&again, buffer_slice(&text), &why));
    FUZZ_REQUIRE(again.battle.step_count == record->battle.step_count);
    recording_free(&again);
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    recording record = {0};
    failure why;
    if (recording_read(&record, (slice){(const char *)data, size}, &why)) {
        use(&record);
    }
    recording_free(&record);
    return 0;
}
