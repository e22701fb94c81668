#include "server/inspect/story.h"

#include <inttypes.h>
#include <time.h>

#include "workbench/narration/combat_log.h"

void story_format_time(char text[STORY_TIME_SIZE], int64_t unix_ms) {
    time_t seconds = (time_t)(unix_ms / 1000);
    struct tm parts;
    if (gmtime_r(&seconds, &parts) == NULL ||
        strftime(text, STORY_TIME_SIZE, "%Y-%m-%dT%H:%M:%SZ", &parts) == 0) {
        text[0] = '\0';
    }
}

static void write_players(const cJSON *state, styled_text *out) {
    JSON_EACH (player, json_member(state, "players")) {
        styled_line(out, STYLE_PLAIN, "%s (%s) on the %s side", json_string_or(player, "name", ""),
                    json_string_or(player, "id", ""),
                    json_integer_or(player, "side", 0) == 0 ? "first" : "second");
    }
}

static void write_step(combat_log *log, const storage_step *step, styled_text *out) {
    failure why;
    cJSON *told = json_parse(step->events, JSON_DEPTH_MAX, &why);
    if (told == NULL) {
        styled_line(out, STYLE_BAD, "Step %" PRId64 " is damaged: %s", step->step, why.message);
    } else if (step->step == 0) {
        write_players(told, out);
        combat_log_start(log, told);
        combat_log_write_units(log, out);
    } else {
        styled_line(out, STYLE_FAINT, "[step %" PRId64 "]", step->step);
        combat_log_write_events(log, told, out);
    }
    cJSON_Delete(told);
}

void story_write(const recording *record, bool verbose, styled_text *out) {
    const storage_battle *stored = &record->battle;
    char started[STORY_TIME_SIZE];
    story_format_time(started, stored->started_unix_ms);
    styled_line(out, STYLE_STRONG, "Battle %s: %s, %s", stored->id, stored->stage, started);

    combat_log log = {.verbose = verbose};
    for (size_t i = 0; i < stored->step_count; i++) {
        write_step(&log, &stored->steps[i], out);
    }
    if (stored->step_count > 1) {
        combat_log_write_units(&log, out);
    }
    combat_log_free(&log);

    styled_line(out, STYLE_STRONG, "Outcome: %s",
                stored->outcome != NULL ? stored->outcome : "none yet; it is live");
    if (stored->fault != NULL) {
        styled_line(out, STYLE_BAD, "Fault: %s", stored->fault);
    }
}
