// Whatever a scenario gives as its stage and sides is refused with a readable cause, or is spelt
// out into a setup, and into rows that each have an id.
#include "base/text.h"
#include "tests/fuzz/fuzz.h"
#include "workbench/scenarios/parts.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    failure why;
    cJSON *json = json_parse((slice){(const char *)data, size}, JSON_DEPTH_MAX, &why);
    if (json == NULL || !members_check_strictly(scenario_file_rules, json, &why)) {
        cJSON_Delete(json);
        return 0;
    }

    scenario source = {.shared = json};
    scenario_run run = {.source = &source};
    cJSON *rows = cJSON_CreateObject();
    if (scenario_read_setup(&run, rows)) {
        FUZZ_REQUIRE(run.failures == NULL && run.setup.stage != NULL);
        JSON_EACH (row, json_member(rows, "units")) {
            FUZZ_REQUIRE(json_string_or(row, "id", NULL) != NULL);
        }
    } else {
        FUZZ_REQUIRE(run.failures != NULL && text_is_utf8(slice_of(run.failures->message)));
    }

    cJSON_Delete(rows);
    scenario_run_free(&run);
    cJSON_Delete(json);
    return 0;
}
