// What a stage asks of a player, and does to their variables: on entry, and as the battle ends.
#include <stdio.h>
#include <stdlib.h>

#include "battle/keeping/calendar.h"
#include "battle/keeping/scene.h"

bool keeping_enter(keeping_changes *changes, const char *stage, keeping_admission asked) {
    const stage_row *row = pack_find(changes->pack, TABLE_STAGES, stage);
    keeping_scene scene = scene_of(changes, row->head.id, NULL, NULL);
    profile known = scene_profile(&scene);

    char what[sizeof "entering \"\"" + BATTLE_ID_SIZE] = "";
    if (row->condition != NULL) {
        (void)snprintf(what, sizeof what, "entering \"%s\"", stage);
    }
    return (asked < KEEPING_ASK_CONDITION ||
            scene_require(&scene, &known, row->condition, "stage", what)) &&
           keeping_check_room_for(changes, &row->shown) &&
           (asked < KEEPING_ASK_PAYMENT ||
            (keeping_charge(changes, row->shown.cost) && scene_spend(&scene, &known, row->spends)));
}

battle_seat keeping_seat(keeping_changes *changes, const char *stage) {
    const battle_stage *shown = battle_stage_find(changes->pack, stage);
    battle_builds fighters =
        keeping_fighters(changes->pack, &changes->player.collection, changes->pool);
    battle_build *builds = arena_new(changes->pool, fighters.count, sizeof *builds);
    for (size_t i = 0; i < fighters.count; i++) {
        builds[i] = fighters.entries[i];
        builds[i].level = shown->level > 0 ? 0 : builds[i].level;
        if (builds[i].id != NULL) {
            builds[i].variables = keeping_fix_variables(changes, stage, builds[i].id);
        }
    }
    return (battle_seat){.level = battle_stage_level(shown, changes->player.level),
                         .lineup = {builds, fighters.count},
                         .variables = keeping_fix_variables(changes, stage, NULL)};
}

// `starting_hp` can read all that a unit has in a battle, so one is laid out to see. A line-up that
// no battle can be made of is left for the real entry to refuse.
static bool check_standing(keeping_changes *changes, const char *stage, battle_workspace *work) {
    battle_seat alone = keeping_seat(changes, stage);
    alone.player = "trial";
    battle_setup setup = {.stage = stage, .seats = &alone, .seat_count = 1};
    failure why;
    size_t size = battle_size(changes->pack, &setup, &why);
    if (size == 0) {
        return true;
    }

    void *memory = memory_resize(NULL, 1, size);
    bool stands = battle_seat_alive(battle_start(memory, changes->pack, &setup, work), 0);
    free(memory);
    return stands || keeping_refuse(changes, "fallen", "", "All of your units have fallen.");
}

bool keeping_try_entry(keeping_changes *changes, const char *stage, battle_workspace *work,
                       keeping_changes *trial) {
    const stage_row *row = pack_find(changes->pack, TABLE_STAGES, stage);
    if (row->condition != NULL && (row->condition->flags & FORMULA_READS_VARIABLES) != 0) {
        // Worked out on the list itself, only so that it remembers any total for the next stage.
        keeping_scene scene = scene_of(changes, stage, NULL, NULL);
        profile known = scene_profile(&scene);
        evaluate(&(reader){.profile = &known}, row->condition);
    }
    *trial = *changes;
    return keeping_enter(trial, stage, KEEPING_ASK_PAYMENT) &&
           (row->starting_hp == NULL || check_standing(trial, stage, work));
}

static void move_by(keeping_changes *changes, const variable_row *row, const char *holder,
                    int64_t amount) {
    keeping_write(changes, row, holder, keeping_read(changes, row, holder).value + amount);
}

void keeping_pay_entry(keeping_changes *changes, battle_amounts paid) {
    for (size_t i = 0; i < paid.count; i++) {
        const char *holder = NULL;
        const variable_row *row = keeping_find_variable(changes, paid.entries[i].asset, &holder);
        move_by(changes, row, holder, -paid.entries[i].count);
    }
}

void keeping_refund(keeping_changes *changes, battle_amounts paid, int64_t entered_unix_ms) {
    for (size_t i = 0; i < paid.count; i++) {
        const char *holder = NULL;
        const variable_row *row = keeping_find_variable(changes, paid.entries[i].asset, &holder);
        if (row == NULL) {
            continue;
        }
        variable_terms terms = calendar_terms(changes->pack, row, changes->player.level);
        if (calendar_last_reset(&terms, changes->player.unix_ms) <= entered_unix_ms) {
            move_by(changes, row, holder, paid.entries[i].count);
        }
    }
}

battle_amounts keeping_stage_spends(keeping_changes *changes, const char *stage) {
    row_map spends = ((const stage_row *)pack_find(changes->pack, TABLE_STAGES, stage))->spends;
    if (spends.count == 0) {
        return (battle_amounts){0};
    }

    keeping_scene scene = scene_of(changes, stage, NULL, NULL);
    profile known = scene_profile(&scene);
    battle_amount *amounts = arena_new(changes->pool, spends.count, sizeof *amounts);
    size_t count = 0;
    for (size_t i = 0; i < spends.count; i++) {
        char key[VARIABLE_KEY_SIZE];
        keeping_variable_key(key, spends.at[i].row, scene_holder(&scene, spends.at[i].row));
        amounts[count] =
            (battle_amount){arena_string(changes->pool, key),
                            evaluate(&(reader){.profile = &known}, spends.at[i].value) / FIXED_ONE};
        count += amounts[count].count > 0;
    }
    return (battle_amounts){amounts, count};
}

// A list of values for a setup, in the making.
typedef struct fixing {
    const keeping_scene *scene;
    battle_amount *entries;
    size_t count;
} fixing;

static void fix(fixing *self, variable_read wanted) {
    const keeping_scene *scene = self->scene;
    const variable_row *row = wanted.row;
    if ((row->scope == VARIABLE_UNIT) != (scene->unit != NULL)) {
        return;
    }
    int64_t value = scene->reader.read(&scene->reader, row, wanted.holder);
    if (value == variable_start(row, wanted.holder)) {
        return;
    }

    char key[VARIABLE_KEY_SIZE];
    keeping_variable_key(key, row,
                         wanted.holder == NULL && row->scope == VARIABLE_STAGE ? scene->stage
                                                                               : wanted.holder);
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->entries[i].asset, key) == 0) {
            return;
        }
    }
    self->entries[self->count++] = (battle_amount){arena_string(scene->changes->pool, key), value};
}

battle_amounts keeping_fix_variables(keeping_changes *changes, const char *stage,
                                     const char *unit_id) {
    const battle_pack *pack = changes->pack;
    if (pack->tables[TABLE_VARIABLES].count == 0) {
        return (battle_amounts){0};
    }

    row_map sets = ((const stage_row *)pack_find(pack, TABLE_STAGES, stage))->sets;
    keeping_scene scene = scene_of(changes, stage, NULL, unit_id);
    fixing list = {
        &scene,
        arena_new(changes->pool, pack->variable_reads.count + sets.count, sizeof(battle_amount)),
        0};
    for (size_t i = 0; i < pack->variable_reads.count; i++) {
        fix(&list, pack->variable_reads.at[i]);
    }
    for (size_t i = 0; i < sets.count; i++) {
        fix(&list, (variable_read){sets.at[i].row, NULL});
    }
    return (battle_amounts){list.entries, list.count};
}

// The rewards that are counted, and the instances that the list has made.
static battle_amounts gains_of(const keeping_changes *changes, const battle *state, int seat_index,
                               bool has_won) {
    battle_spoils spoils;
    battle_seat_spoils(state, seat_index, &spoils);
    size_t most = spoils.reward_count;
    for (const keeping_change *each = changes->instances; each != NULL; each = each->next) {
        most++;
    }

    battle_amount *gains = arena_new(changes->pool, most, sizeof *gains);
    size_t count = 0;
    for (size_t i = 0; has_won && i < spoils.reward_count; i++) {
        gains[count] = spoils.rewards[i];
        count += pack_find(state->pack, TABLE_UNITS, gains[count].asset) == NULL;
    }
    for (const keeping_change *each = changes->instances; each != NULL; each = each->next) {
        if (each->verb == KEEPING_MADE && each->instance.item == NULL) {
            gains[count++] = (battle_amount){each->instance.build.unit, 1};
        }
    }
    return (battle_amounts){gains, count};
}

// The battle knows only the value that it began with, and much may have changed that since. So it
// is the difference that is written, under the tables of today.
static void move_by_ending(keeping_changes *changes, const map_entry *entry, const char *holder,
                           int64_t before, int64_t after) {
    char key[VARIABLE_KEY_SIZE];
    keeping_variable_key(key, entry->row, holder);
    const char *same_holder = NULL;
    const variable_row *row = keeping_find_variable(changes, key, &same_holder);
    if (row != NULL && after != before) {
        keeping_reading now = keeping_read(changes, row, holder);
        keeping_write(changes, row, holder,
                      now.value + fixed_clamp(after, now.min, now.max) - before);
    }
}

static void set_for(keeping_changes *changes, engine *run, const profile *known, thing owner) {
    const battle *state = run->state;
    const unit *who = thing_as_unit(state, owner);
    const battle_build *build = who != NULL ? variables_find_build(state, who) : NULL;
    if (who != NULL && (build == NULL || build->id == NULL)) {
        return; // It is a summon, or on loan from the backend.
    }

    setup_variables began = variables_of_setup(state, thing_seat(state, owner), build);
    context at;
    context_of(run, owner, &at);
    for (size_t i = 0; i < state->stage->sets.count; i++) {
        const map_entry *entry = &state->stage->sets.at[i];
        const variable_row *row = entry->row;
        if ((row->scope == VARIABLE_UNIT) == (who != NULL)) {
            run->work = 0;
            fixed after =
                evaluate(&(reader){.run = run, .at = &at, .profile = known}, entry->value);
            move_by_ending(changes, entry,
                           build != NULL                  ? build->id
                           : row->scope == VARIABLE_STAGE ? began.stage
                                                          : NULL,
                           began.reader.read(&began.reader, row, NULL), after / FIXED_ONE);
        }
    }
}

bool keeping_stage_sets(const battle_pack *pack, const char *stage) {
    return pack->tables[TABLE_VARIABLES].count > 0 &&
           ((const stage_row *)pack_find(pack, TABLE_STAGES, stage))->sets.count > 0;
}

void keeping_end_battle(keeping_changes *changes, const battle *state, int seat_index,
                        battle_outcome outcome, battle_workspace *work) {
    if (state->stage->sets.count == 0) {
        return;
    }

    engine *run = engine_visit(work, state, 0);
    profile known = {
        .players = state->players,
        .has_won = outcome == BATTLE_VICTORY,
        .has_fled = outcome == BATTLE_FLED,
        .gained = gains_of(changes, state, seat_index, outcome == BATTLE_VICTORY),
    };
    set_for(changes, run, &known, thing_make(THING_SEAT, (size_t)seat_index));
    for (size_t i = 0; i < state->unit_count; i++) {
        if (state->units[i].seat == seat_index) {
            set_for(changes, run, &known, thing_of_unit(&state->units[i]));
        }
    }
}
