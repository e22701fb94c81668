// Whatever the workbench is asked about the sample game, it answers with JSON or refuses with a
// readable cause. Studies are stopped before they fight, and nothing is saved.
#include "base/text.h"
#include "tests/fuzz/fuzz.h"
#include "workbench/answers/answers.h"

static void ask(answerer *answer, const edition *tables, const cJSON *body) {
    inquiry asked = {.body = body, .good = tables, .before = tables, .control.stops = true};
    buffer out = {0};
    failure why;
    if (answer(&asked, &out, &why)) {
        cJSON *answered = json_parse(buffer_slice(&out), JSON_DEPTH_MAX, &why);
        FUZZ_REQUIRE(cJSON_IsObject(answered));
        cJSON_Delete(answered);
    } else {
        FUZZ_REQUIRE(text_is_utf8(slice_of(why.message)));
    }
    buffer_free(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static answerer *const answers[] = {answer_tree, answer_waves, answer_battle, answer_reasons,
                                        answer_study};
    static edition *sample;
    if (sample == NULL) {
        content_source source = {.path = TURNSTONE_SOURCE_FOLDER "/content/sample"};
        sample = edition_read(source, (file_set){0});
        FUZZ_REQUIRE(sample->pack != NULL);
    }

    failure why;
    cJSON *body = json_parse((slice){(const char *)data, size}, PROTOCOL_DEPTH_MAX, &why);
    for (size_t i = 0; body != NULL && i < COUNT_OF(answers); i++) {
        ask(answers[i], sample, body);
    }
    cJSON_Delete(body);
    return 0;
}
