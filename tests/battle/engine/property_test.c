// What holds for any tables, tried on random ones. TURNSTONE_GAMES=FIRST-LAST plays other games, in
// every view; with a single number, that game alone, and prints its tables.
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "battle/keeping.h"
#include "battle/state/workspace.h"
#include "protocol/json/battle_json.h"
#include "tests/battle/engine/conformance.h"
#include "tests/battle/engine/coverage.h"
#include "tests/battle/engine/games/game.h"
#include "tests/battle/engine/secrecy.h"

enum {
    GAMES = 1000,
    STEPS_MAX = 20000,
};

// A battle, and a twin that is saved and loaded at every decision.
typedef struct trial {
    game made;
    uint32_t number;
    int step;
    battle *state;
    void *twin;
    battle_workspace *work;
    battle_workspace *twins_work;
    cJSON *views[BATTLE_VIEWS]; // As clients hold them; NULL for one that is not followed.
    buffer scratch;
    coverage seen;
    size_t variables_written;
} trial;

// Criterion reports every assertion to its runner, which is too slow for millions.
#define HOLDS(self, condition, format, ...)                                                        \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            cr_assert_fail("game %u, step %d: " format, (self)->number, (self)->step,              \
                           __VA_ARGS__);                                                           \
        }                                                                                          \
    } while (0)

static cJSON *parse_scratch(trial *self) {
    cJSON *parsed = cJSON_Parse(buffer_text(&self->scratch));
    HOLDS(self, parsed != NULL, "this is not JSON: %s", buffer_text(&self->scratch));
    self->scratch.length = 0;
    return parsed;
}

static cJSON *read_state(trial *self, int view) {
    json_object(&self->scratch, NULL);
    battle_json_write_state(&self->scratch, self->state, view, self->work);
    json_object_end(&self->scratch);
    return parse_scratch(self);
}

// Exact, unlike cJSON_Compare, and linear where members are in the same order.
static bool is_same(const cJSON *one, const cJSON *other) {
    if (other == NULL || one->type != other->type || one->valuedouble != other->valuedouble) {
        return false;
    }
    if (cJSON_IsString(one)) {
        return strcmp(one->valuestring, other->valuestring) == 0;
    }

    const cJSON *theirs = other->child;
    for (const cJSON *ours = one->child; ours != NULL; ours = ours->next, theirs = theirs->next) {
        if (theirs == NULL) {
            return false;
        }
        bool is_elsewhere = cJSON_IsObject(one) && strcmp(ours->string, theirs->string) != 0;
        if (!is_same(ours, is_elsewhere ? json_member(other, ours->string) : theirs)) {
            return false;
        }
    }
    return theirs == NULL;
}

static bool shows_unit(const cJSON *state, int64_t id) {
    const cJSON *shown = NULL;
    cJSON_ArrayForEach (shown, json_member(state, "units")) {
        if (json_integer_or(shown, "id", 0) == id) {
            return true;
        }
    }
    return false;
}

static void check_names_only_the_seen(trial *self, const cJSON *state, const cJSON *event) {
    static const char *const roles[] = {"unit", "source", "target"};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        int64_t id = json_integer_or(event, roles[i], 0);
        HOLDS(self, id == 0 || shows_unit(state, id), "a view is told of a unit that it lacks: %s",
              cJSON_PrintUnformatted(event));
    }
}

static void check_events_lead_to_the_state(trial *self, int view) {
    battle_json_write_events(&self->scratch, NULL, view, self->work);
    cJSON *events = parse_scratch(self);
    const cJSON *event = NULL;
    cJSON_ArrayForEach (event, events) {
        HOLDS(self, battle_json_apply_event(self->views[view], event),
              "this does not fit the state: %s", cJSON_PrintUnformatted(event));
        if (!json_boolean_or(event, "remove", false)) {
            check_names_only_the_seen(self, self->views[view], event);
            check_names_only_the_seen(self, self->views[view], json_member(event, "cause"));
        }
    }

    cJSON *state = read_state(self, view);
    const cJSON *part = NULL;
    cJSON_ArrayForEach (part, state) {
        const cJSON *reduced = json_member(self->views[view], part->string);
        HOLDS(self, is_same(part, reduced), "in view %d, %s is\n%s\nbut the events give\n%s", view,
              part->string, cJSON_PrintUnformatted(part), cJSON_PrintUnformatted(reduced));
    }
    cJSON_Delete(state);
    cJSON_Delete(events);
}

static void check_verdict(trial *self, int seat_index, const battle_command *command,
                          bool is_legal) {
    failure why = {0};
    battle_verdict verdict = battle_check(self->state, seat_index, command, self->work, &why);
    HOLDS(self, (verdict == BATTLE_LEGAL) == is_legal,
          "the prompt is wrong about \"%s\" of unit %d. %s",
          battle_skill_id(self->made.pack, command->skill), command->unit, why.message);
}

static void aim_at(trial *self, const cJSON *position, battle_command *command) {
    failure why;
    command->aim = BATTLE_AIM_POSITION;
    HOLDS(self,
          battle_json_read_number(json_member(position, "x"), "x", &command->x, &why) &&
              battle_json_read_number(json_member(position, "y"), "y", &command->y, &why),
          "%s", why.message);
}

// Those that are listed, in the order of the map, are legal, and no others.
static void check_squares(trial *self, int seat_index, battle_command command, const cJSON *list) {
    const stage_row *stage = self->state->stage;
    const cJSON *listed = list->child;
    for (int i = 0; i < stage->layout.square_count; i++) {
        point centre = grid_centre(grid_spot_of(stage, i));
        if (listed != NULL) {
            aim_at(self, listed, &command);
        }
        bool is_listed = listed != NULL && command.x == centre.x && command.y == centre.y;
        listed = is_listed ? listed->next : listed;
        command.x = centre.x;
        command.y = centre.y;
        check_verdict(self, seat_index, &command, is_listed);
    }
    HOLDS(self, listed == NULL, "%s", "a prompt lists a place that is no square");
}

static void check_each_has_a_square(trial *self) {
    const battle *state = self->state;
    for (size_t i = 0; state->stage->grid != GRID_NONE && i < state->unit_count; i++) {
        const unit *who = &state->units[i];
        thing square = thing_of_square(grid_square_near(state->stage, who->position));
        HOLDS(self, !unit_stands(who) || unit_on_square(state, square) == who,
              "unit %d has no square of its own", who->id);
    }
}

// Gives each command that a client could make of a prompt's entry. Returns whether there is any.
static bool check_offer(trial *self, battle_decider asked, const cJSON *entry) {
    const battle_pack *pack = self->made.pack;
    const cJSON *position = json_member(entry, "position");
    const cJSON *options = json_member(entry, "options");
    const cJSON *list = options != NULL ? options : json_member(entry, "targets");
    bool is_legal = json_member(entry, "disabled") == NULL;

    battle_command command = {.unit = asked.unit,
                              .instance = (int)json_integer_or(entry, "instance", 0),
                              .skill = battle_skill_find(pack, json_string_or(entry, "skill", ""))};
    if (position != NULL) {
        aim_at(self, position, &command);
    } else if (options != NULL || strcmp(json_string_or(entry, "aim", ""), "direction") == 0) {
        command.aim = options != NULL ? BATTLE_AIM_OPTION : BATTLE_AIM_DIRECTION;
    }

    if (json_member(position, "squares") != NULL) {
        check_squares(self, asked.seat, command, json_member(position, "squares"));
        return is_legal;
    }

    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        command.option = options != NULL ? battle_option_find(pack, item->valuestring) : 0;
        command.target = options != NULL ? BATTLE_NO_UNIT : item->valueint;
        check_verdict(self, asked.seat, &command, is_legal);
    }
    if (cJSON_GetArraySize(list) == 0) {
        check_verdict(self, asked.seat, &command, is_legal);
    }
    return is_legal;
}

// Tries every number of picks, and looks for what the chooser's side may not see.
static void check_pick(trial *self, battle_decider asked, const cJSON *pick) {
    const cJSON *from = json_member(pick, "from");
    int offered = cJSON_GetArraySize(from);
    battle_command command = {.unit = asked.unit, .skill = BATTLE_PASS, .aim = BATTLE_AIM_PICKS};
    for (int count = 0; count <= offered && count < BATTLE_PICKS_MAX; count++) {
        failure why;
        bool is_legal = count >= json_integer_or(pick, "at_least", 0) &&
                        count <= json_integer_or(pick, "count", 0);
        battle_verdict verdict = battle_check(self->state, asked.seat, &command, self->work, &why);
        HOLDS(self, (verdict == BATTLE_LEGAL) == is_legal, "the prompt is wrong about %d picks",
              count);
        command.picks.at[command.picks.count++] = (uint8_t)(offered - 1 - count);
    }

    cJSON *state = read_state(self, self->made.setup.seats[asked.seat].side);
    JSON_EACH (candidate, from) {
        const char *held = json_string_or(candidate, "status", NULL);
        check_names_only_the_seen(self, state, candidate);
        HOLDS(self, held == NULL || json_find(json_member(state, "statuses"), "status", held),
              "the hidden status \"%s\" is offered", held);
    }
    cJSON_Delete(state);
    self->seen.picks++;
}

static void check_prompts_are_true(trial *self) {
    battle_decision decision;
    battle_get_decision(self->state, &decision);
    self->seen.choices += decision.mid_resolution;
    check_each_has_a_square(self);

    for (size_t i = 0; i < decision.count; i++) {
        battle_record record =
            battle_record_prompt(self->state, decision.deciders[i].seat, NULL, 0, self->work);
        conformance_check(BATTLE_PART_PROMPT, record);
        json_object(&self->scratch, NULL);
        battle_json_write_record(&self->scratch, record, BATTLE_VIEW_FULL);
        json_object_end(&self->scratch);
        cJSON *prompt = parse_scratch(self);
        const cJSON *choices = json_member(prompt, "units")->child;
        while (choices != NULL &&
               json_integer_or(choices, "unit", 0) != decision.deciders[i].unit) {
            choices = choices->next;
        }

        bool has_choice = json_member(choices, "pick") != NULL;
        if (has_choice) {
            check_pick(self, decision.deciders[i], json_member(choices, "pick"));
        }
        const cJSON *entry = NULL;
        cJSON_ArrayForEach (entry, json_member(choices, "skills")) {
            has_choice = check_offer(self, decision.deciders[i], entry) || has_choice;
        }
        cJSON_Delete(prompt);
        HOLDS(self, has_choice, "unit %d is asked, but can do nothing", decision.deciders[i].unit);
    }
}

static battle *save_and_load(trial *self) {
    failure why;
    battle_save(self->state, &self->scratch);
    memset(self->twin, 0xa5, self->made.size);
    battle *loaded = battle_load(self->twin, self->made.pack, &self->made.setup,
                                 buffer_slice(&self->scratch), self->twins_work, &why);
    self->scratch.length = 0;
    HOLDS(self, loaded != NULL, "%s", why.message);
    return loaded;
}

// A load works out afresh what a running battle keeps up to date.
static void check_lineups_agree(trial *self, const battle *loaded) {
    const battle *kept = self->state;
    HOLDS(self, memcmp(&kept->line, &loaded->line, offsetof(unit_line, units)) == 0, "%s",
          "a set of the line-up is out of date");
    for (size_t i = 0; i < kept->unit_count; i++) {
        const unit *who = unit_in_line(kept, i);
        HOLDS(self, who->place == i && who->index == unit_in_line(loaded, i)->index,
              "unit %d is out of line", who->id);
    }
}

static void check_indexes_agree(trial *self, const battle *loaded) {
    const battle *kept = self->state;
    bool agree = memcmp(&kept->index, &loaded->index, sizeof kept->index) == 0;
    for (size_t i = 0; i < kept->unit_count; i++) {
        agree = agree && kept->units[i].statuses == loaded->units[i].statuses;
    }
    HOLDS(self, agree, "%s", "the index of statuses is out of date");
}

static bool are_same_needs(const status_needs *one, const status_needs *other) {
    return memcmp(one, other, offsetof(status_needs, has_surplus)) == 0;
}

// Moves the battle to new memory of just the size that it needs, where ASan sees any stale pointer.
static void move_battle(trial *self, battle_fit fit) {
    size_t size = battle_copy_size(self->state, fit);
    HOLDS(self, size <= self->made.size, "%s", "a copy is larger than the battle");
    battle *copy = battle_copy(memset(memory_new(1, size), 0xa5, size), self->state, fit);
    free(self->state);
    self->state = copy;
}

// The twin also has no tracer, and has been asked no questions.
static battle_progress advance_both(trial *self, const battle_command *commands, size_t count) {
    failure why;
    battle *twin = save_and_load(self);
    check_lineups_agree(self, twin);
    check_indexes_agree(self, twin);
    move_battle(self, BATTLE_WITH_ROOM);
    battle_progress standing = battle_advance(self->state, commands, count, self->work, &why);
    move_battle(self, BATTLE_AT_REST);
    HOLDS(self, standing != BATTLE_FAULT, "%s", why.message);

    bool is_alike = battle_advance(twin, commands, count, self->twins_work, &why) == standing &&
                    battle_hash(twin) == battle_hash(self->state) &&
                    game_digest(0, battle_record_events(self->twins_work)) ==
                        game_digest(0, battle_record_events(self->work));
    HOLDS(self, is_alike, "%s", "the battle goes otherwise after it is saved and loaded");
    HOLDS(self, are_same_needs(&self->state->needs, &twin->needs), "%s",
          "the needs are out of date");
    HOLDS(self, self->work->work == self->twins_work->work, "%s",
          "what is remembered changes the work that is counted");
    conformance_check_events(battle_record_events(self->work));
    coverage_add_events(&self->seen, battle_record_events(self->work));
    return standing;
}

static void check_piles_are_secret(trial *self) {
    if (!self->state->room.instances) {
        return;
    }
    const char *leak = secrecy_check_events(self->state, battle_record_events(self->work));
    if (leak == NULL) {
        leak = secrecy_check_twin(self->state, save_and_load(self), self->twins_work);
    }
    HOLDS(self, leak == NULL, "%s", leak);
}

// Whatever a stage's `sets` come to, they stay within bounds and leave the battle alone.
static void check_variables_are_bounded(trial *self) {
    arena pool = {0};
    uint64_t hash = battle_hash(self->state);
    keeping_changes changes =
        keeping_begin(self->made.pack, (keeping_player){.level = 1}, self->made.setup.seed, &pool);
    keeping_make_unit(&changes, "hero");
    keeping_end_battle(&changes, self->state, 0, battle_seat_outcome(self->state, 0), self->work);
    HOLDS(self, battle_hash(self->state) == hash, "%s", "its end's writes change the battle");

    for (size_t i = 0; i < changes.variables.count; i++) {
        const variable_value *written = &changes.variables.entries[i];
        const char *holder = NULL;
        const variable_row *row = keeping_find_variable(&changes, written->key, &holder);
        HOLDS(self, row != NULL && keeping_read(&changes, row, holder).value == written->value,
              "%s is out of bounds", written->key);
    }
    self->variables_written += changes.variables.count;
    arena_free(&pool);
}

static void play(trial *self, bool in_every_view) {
    game_make(&self->made, self->number);
    if (self->number % 5 == 4) {
        game_add_variables(&self->made);
    }
    self->seen.pack = self->made.pack;
    self->twin = memory_new(1, self->made.size);
    self->state = battle_start(memory_new(1, self->made.size), self->made.pack, &self->made.setup,
                               self->work);
    for (int view = 0; view < BATTLE_VIEWS; view++) {
        self->views[view] = in_every_view || view == (int)(self->number % BATTLE_VIEWS)
                                ? read_state(self, view)
                                : NULL;
    }

    battle_command commands[GAME_COMMANDS_MAX];
    size_t count = 0;
    battle_progress standing = BATTLE_DECIDING;
    for (self->step = 0; standing == BATTLE_DECIDING; self->step++) {
        HOLDS(self, self->step < STEPS_MAX, "%s", "the battle does not end");
        standing = advance_both(self, commands, count);
        for (int view = 0; view < BATTLE_VIEWS; view++) {
            if (self->views[view] != NULL) {
                check_events_lead_to_the_state(self, view);
            }
        }
        check_piles_are_secret(self);
        check_prompts_are_true(self);
        count = game_choose(self->state, self->made.setup.seat_count, &self->made.luck, self->work,
                            commands);
    }
    conformance_check(BATTLE_PART_STATE, battle_record_state(self->state, self->work));
    conformance_check(BATTLE_PART_TOTALS, battle_record_totals(self->state, self->work));
    check_variables_are_bounded(self);

    for (int view = 0; view < BATTLE_VIEWS; view++) {
        cJSON_Delete(self->views[view]);
    }
    free(self->state);
    free(self->twin);
}

Test(properties, hold_in_random_games) {
    char *range = getenv("TURNSTONE_GAMES");
    uint32_t first = range != NULL ? strtoul(range, &range, 10) : 0;
    uint32_t last = GAMES - 1;
    if (range != NULL) {
        last = *range == '-' ? strtoul(range + 1, NULL, 10) : first;
    }

    trial self = {.work = memory_new(1, battle_workspace_size()),
                  .twins_work = memory_new(1, battle_workspace_size())};
    battle_use_tracer(self.work, coverage_note, &self.seen);
    if (first == last) {
        game_make(&self.made, first);
        (void)fprintf(stderr, "%s\n", buffer_text(&self.made.tables));
        game_free(&self.made);
    }
    for (self.number = first; self.number <= last; self.number++) {
        play(&self, range != NULL);
        game_free(&self.made);
    }
    cr_expect(range != NULL || self.variables_written > 0);

    if (last - first >= GAMES - 1) {
        coverage_expect_all(&self.seen);
    }
    buffer_free(&self.scratch);
    free(self.work);
    free(self.twins_work);
}
