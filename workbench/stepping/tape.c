#include "workbench/stepping/tape.h"

#include <assert.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "protocol/json/battle_json.h"

static void *with_room(void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) {
        return items;
    }
    *capacity = 2 * *capacity + 1;
    return memory_resize(items, *capacity, size);
}

static void pass_action(tape *self, const battle_note *action) {
    tape_moment *wanted = &self->wanted;
    if (self->caught == NULL && wanted->result == self->result_count &&
        (action->value >> wanted->side & 1) != 0 && wanted->actions-- == 0) {
        size_t size = battle_copy_size(self->run.state, BATTLE_WITH_ROOM);
        self->caught =
            battle_copy(arena_new(&self->pool, 1, size), self->run.state, BATTLE_WITH_ROOM);
    }
}

static void keep_note(void *user, const battle_note *note) {
    tape *self = user;
    if (note->kind == BATTLE_NOTE_ACTION) {
        pass_action(self, note);
        return;
    }
    self->notes = with_room(self->notes, self->note_count, &self->note_capacity, sizeof *note);
    self->notes[self->note_count++] = *note;
}

// Empties the buffer into the pool.
static slice keep_bytes(tape *self, buffer *bytes) {
    slice kept = {arena_copy(&self->pool, bytes->data, bytes->length), bytes->length};
    buffer_free(bytes);
    return kept;
}

static recorded_result *add_result(tape *self) {
    self->results =
        with_room(self->results, self->result_count, &self->result_capacity, sizeof *self->results);
    recorded_result *added = &self->results[self->result_count++];

    buffer snapshot = {0};
    battle_save(self->run.state, &snapshot);
    *added = (recorded_result){
        .commands = "[]",
        .events = "[]",
        .snapshot = keep_bytes(self, &snapshot),
        .round = battle_round(self->run.state),
        .ended = self->run.ended,
    };
    return added;
}

static const char *keep_commands(tape *self, const scenario_result *result) {
    buffer json = {0};
    json_array(&json, NULL);
    for (size_t i = 0; i < result->command_count; i++) {
        battle_json_write_command(&json, NULL, self->run.pack, &result->commands[i]);
    }
    json_array_end(&json);

    cJSON *commands = scenario_parse_own(&json);
    scenario_name_units(&self->run, commands);
    const char *kept = json_print_in(&self->pool, commands, NULL);
    cJSON_Delete(commands);
    return kept;
}

static void keep_result(const scenario_run *run, const scenario_result *result) {
    tape *self = run->user;
    recorded_result *added = add_result(self);
    const recorded_result *previous = added - 1;

    buffer events = {0};
    battle_json_write_events(&events, NULL, BATTLE_VIEW_FULL, run->work);
    added->events = keep_bytes(self, &events).data;
    for (int side = 0; side < BATTLE_SIDES; side++) {
        battle_json_write_events(&events, NULL, side, run->work);
        added->seen[side] = keep_bytes(self, &events).data;
    }
    added->event_count = battle_event_count(run->work);
    added->events_before = previous->events_before + previous->event_count;

    added->commands = keep_commands(self, result);
    added->rolls = result->rolls;
    added->roll_count = result->roll_count;
    added->forced = result->forced;
    added->forced_count = result->forced_count;
    added->setting = result->setting;
    added->first_note = previous->first_note + previous->note_count;
    added->note_count = self->note_count - added->first_note;
}

tape *tape_make(const scenario *source, scenario_content content) {
    return tape_make_with_moment(source, content, (tape_moment){0});
}

tape *tape_make_with_moment(const scenario *source, scenario_content content, tape_moment wanted) {
    tape *self = memory_new(1, sizeof *self);
    self->wanted = wanted;
    scenario_run *run = &self->run;
    *run = (scenario_run){
        .content = content, .observer = keep_result, .tracer = keep_note, .user = self};
    if (!scenario_start(run, source)) {
        return self;
    }

    add_result(self);
    while (scenario_step(run)) {
    }

    failure why;
    self->tables = json_parse(compiler_pack_source(run->pack), JSON_DEPTH_MAX, &why);
    self->memory = memory_new(1, battle_size(run->pack, &run->setup, &why));
    return self;
}

const scenario_failure *tape_extend(tape *self, const cJSON *step) {
    self->run.next_step = step;
    scenario_step(&self->run);
    const scenario_failure *failed = self->run.failures;
    self->run.failures = NULL;
    return failed;
}

void tape_free(tape *self) {
    if (self == NULL) {
        return;
    }
    scenario_run_free(&self->run);
    cJSON_Delete(self->tables);
    free(self->results);
    free(self->notes);
    free(self->memory);
    arena_free(&self->pool);
    free(self);
}

void tape_visit(tape *self, size_t result) {
    scenario_run *run = &self->run;
    failure why;
    run->state = battle_load(self->memory, run->pack, &run->setup, self->results[result].snapshot,
                             run->work, &why);
    run->ended = self->results[result].ended;
    assert(run->state != NULL);
}

bool tape_visit_moment(tape *self) {
    if (self->caught != NULL) {
        self->run.state = self->caught;
    }
    return self->caught != NULL;
}

cJSON *tape_parse(const char *json) {
    failure why;
    return json_parse(slice_of(json), JSON_DEPTH_MAX, &why);
}

const char *tape_cell(const tape *self, const char *kind, const char *row, const char *column,
                      const char *fallback) {
    return json_string_or(json_find(json_member(self->tables, kind), "id", row), column, fallback);
}
