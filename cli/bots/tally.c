#include "cli/bots/tally.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/memory.h"
#include "base/text.h"

enum {
    EXAMPLES_PER_KIND_MAX = 3,
    THOUSAND = 1000,
    THOUSANDTHS = 3,
    PERCENT = 100,
};

typedef struct counter_name {
    const char *key;
    const char *heading; // The line of the text report that shows it, or NULL.
    const char *words;
} counter_name;

static const counter_name counter_names[BOTS_COUNTERS] = {
    [BOTS_TURNS] = {"turns_in_all", NULL, NULL},
    [BOTS_COMMANDS] = {"commands", "Played", "commands"},
    [BOTS_BATTLES_STARTED] = {"battles_started", "Battles", "started"},
    [BOTS_BATTLES_ENDED] = {"battles_ended", "Battles", "played to the end"},
    [BOTS_BATTLES_WATCHED] = {"battles_watched", "Battles", "watched"},
    [BOTS_CHATS_HEARD] = {"chats_heard", "Played", "chat messages heard"},
    [BOTS_PROMPTS_IGNORED] = {"prompts_ignored", "Played", "prompts ignored"},
    [BOTS_DEADLINES_WAITED] = {"deadlines_waited", "Played", "deadlines waited out"},
    [BOTS_WAITS] = {"waits", "Played", "waits for leaving"},
    [BOTS_DROPS] = {"drops", "Absences", "scripted drops"},
    [BOTS_REPLACEMENTS] = {"replacements", "Absences", "never returned"},
    [BOTS_CONNECTIONS_LOST] = {"connections_lost", "Absences", "connections lost"},
    [BOTS_MOVES] = {"moves", "Absences", "moves between nodes"},
    [BOTS_RESUMES] = {"resumes", "Absences", "battles resumed"},
    [BOTS_STEPS_CHECKED] = {"steps_checked", "Checked", "steps"},
    [BOTS_STATES_CHECKED] = {"states_checked", "Checked", "states"},
    [BOTS_REPLAYS_CHECKED] = {"replays_checked", "Checked", "replays"},
    [BOTS_PARTIES_CHECKED] = {"parties_checked", "Checked", "parties"},
    [BOTS_PROFILES_CHECKED] = {"profiles_checked", "Checked", "profiles"},
    [BOTS_DESERTIONS_CHECKED] = {"desertions_checked", "Checked", "ratings after a desertion"},
    [BOTS_MISSED_BATTLES_CHECKED] = {"missed_battles_checked", "Checked", "missed battles"},
};

static const struct {
    const char *name;
    unsigned per_mille;
} percentiles[] = {{"p50", 500}, {"p90", 900}, {"p99", 990}, {"p999", 999}, {"max", 1000}};

uint64_t bots_labels_add(bots_labels *labels, const char *name) {
    labels->total++;

    size_t at = 0;
    while (at < labels->count && !text_equal(labels->entries[at].name, name)) {
        at++;
    }
    if (at == BOTS_LABELS_MAX) {
        return labels->total;
    }
    if (at == labels->count) {
        text_copy(labels->entries[labels->count++].name, BOTS_LABEL_SIZE, name);
    }
    return ++labels->entries[at].count;
}

bool bots_tally_error(bots_tally *tally, const char *kind, const char *message) {
    bool kept = bots_labels_add(&tally->errors, kind) <= EXAMPLES_PER_KIND_MAX &&
                tally->example_count < BOTS_EXAMPLES_MAX;
    if (kept) {
        tally->examples[tally->example_count++] = memory_string(message);
    }
    return kept;
}

static uint64_t milli_turns_per_second(const bots_window *window) {
    return window->milliseconds > 0 ? window->turns * THOUSAND * THOUSAND / window->milliseconds
                                    : 0;
}

static void write_heading(buffer *out, const char *heading) {
    buffer_format(out, "%-10s", heading);
}

static void write_counter_line(const bots_tally *tally, const char *heading, buffer *out) {
    size_t shown = 0;
    for (size_t i = 0; i < BOTS_COUNTERS; i++) {
        const counter_name *name = &counter_names[i];
        if (tally->counts[i] == 0 || name->heading == NULL || !text_equal(name->heading, heading)) {
            continue;
        }
        if (shown++ == 0) {
            write_heading(out, heading);
        }
        buffer_format(out, "%s%" PRIu64 " %s", shown > 1 ? ", " : "", tally->counts[i],
                      name->words);
    }
    buffer_append_text(out, shown > 0 ? "\n" : "");
}

static void write_label_line(const bots_labels *labels, const char *heading, buffer *out) {
    for (size_t i = 0; i < labels->count; i++) {
        if (i == 0) {
            write_heading(out, heading);
        }
        buffer_format(out, "%" PRIu64 " ", labels->entries[i].count);
        text_append_safe(out, labels->entries[i].name);
        buffer_append_text(out, i + 1 < labels->count ? ", " : "\n");
    }
}

static void write_latency_line(const bots_histogram *latency_us, buffer *out) {
    if (latency_us->count == 0) {
        return;
    }
    write_heading(out, "Latency");
    for (size_t i = 0; i < COUNT_OF(percentiles); i++) {
        uint64_t value = bots_histogram_percentile(latency_us, percentiles[i].per_mille);
        buffer_format(out, "%s%s %.1f ms", i > 0 ? ", " : "", percentiles[i].name,
                      (double)value / THOUSAND);
    }
    buffer_append_text(out, " (last command to result)\n");
}

void bots_tally_write_text(const bots_tally *tally, buffer *out) {
    const bots_window *window = &tally->window;
    write_heading(out, "Players");
    buffer_format(out, "%zu for %.1f s, running ", tally->players,
                  (double)window->milliseconds / THOUSAND);
    text_append_safe(out, tally->script);
    buffer_format(out, " on %" PRIu64 "%% of a core%s\n",
                  window->cpu_ms * PERCENT / (window->milliseconds + 1),
                  tally->checks ? "" : ", with checks off");

    write_heading(out, "Turns");
    buffer_format(out, "%" PRIu64 ", or %.1f a second\n", window->turns,
                  (double)milli_turns_per_second(window) / THOUSAND);
    write_latency_line(&tally->latency_us, out);
    write_counter_line(tally, "Battles", out);
    write_label_line(&tally->outcomes, "Outcomes", out);
    write_counter_line(tally, "Played", out);
    write_counter_line(tally, "Absences", out);
    if (tally->longest_outage_ms > 0) {
        write_heading(out, "Outage");
        buffer_format(out, "%" PRIu64 " ms at the longest\n", tally->longest_outage_ms);
    }
    write_counter_line(tally, "Checked", out);
    write_label_line(&tally->races, "Races", out);

    write_label_line(&tally->errors, "Errors", out);
    if (tally->errors.total == 0) {
        write_heading(out, "Errors");
        buffer_append_text(out, "none\n");
    }
    for (size_t i = 0; i < tally->example_count; i++) {
        buffer_append_text(out, "  ");
        text_append_safe(out, tally->examples[i]);
        buffer_append_byte(out, '\n');
    }
}

static void write_labels_json(buffer *out, const char *key, const bots_labels *labels) {
    json_object(out, key);
    for (size_t i = 0; i < labels->count; i++) {
        json_key(out, labels->entries[i].name);
        json_integer(out, NULL, (int64_t)labels->entries[i].count);
    }
    json_object_end(out);
}

static void write_window_json(buffer *out, const bots_window *window) {
    json_decimal(out, "seconds", (int64_t)window->milliseconds, THOUSANDTHS);
    json_integer(out, "turns", (int64_t)window->turns);
    json_decimal(out, "turns_per_second", (int64_t)milli_turns_per_second(window), THOUSANDTHS);
    json_integer(out, "bytes_received", (int64_t)window->bytes_received);
    json_integer(out, "bytes_sent", (int64_t)window->bytes_sent);
    json_decimal(out, "cpu_seconds", (int64_t)window->cpu_ms, THOUSANDTHS);
}

void bots_tally_write_json(const bots_tally *tally, buffer *out) {
    json_object(out, NULL);
    json_string(out, "script", text_is_utf8(slice_of(tally->script)) ? tally->script : "");
    json_integer(out, "players", (int64_t)tally->players);
    json_boolean(out, "checks", tally->checks);
    write_window_json(out, &tally->window);

    json_object(out, "latency_ms");
    json_integer(out, "samples", (int64_t)tally->latency_us.count);
    for (size_t i = 0; i < COUNT_OF(percentiles); i++) {
        uint64_t value = bots_histogram_percentile(&tally->latency_us, percentiles[i].per_mille);
        json_decimal(out, percentiles[i].name, (int64_t)value, THOUSANDTHS);
    }
    json_object_end(out);

    for (size_t i = 0; i < BOTS_COUNTERS; i++) {
        json_integer(out, counter_names[i].key, (int64_t)tally->counts[i]);
    }
    json_integer(out, "longest_outage_ms", (int64_t)tally->longest_outage_ms);
    write_labels_json(out, "outcomes", &tally->outcomes);
    write_labels_json(out, "races", &tally->races);

    json_integer(out, "errors", (int64_t)tally->errors.total);
    write_labels_json(out, "error_kinds", &tally->errors);
    json_array(out, "error_examples");
    for (size_t i = 0; i < tally->example_count; i++) {
        json_string(out, NULL, tally->examples[i]);
    }
    json_array_end(out);
    json_object_end(out);
    buffer_append_byte(out, '\n');
}

void bots_tally_free(bots_tally *tally) {
    for (size_t i = 0; i < tally->example_count; i++) {
        free(tally->examples[i]);
    }
}
