#include "workbench/career/player.h"

#include <limits.h>

#include "workbench/sim/trial.h"

keeping_changes player_begin(career_player *self) {
    uint64_t words[] = {(uint64_t)self->plan->seed, self->lists++};
    uint8_t seed[BATTLE_SEED_BYTES] = {0};
    for (size_t i = 0; i < sizeof words; i++) {
        seed[i] = (uint8_t)(words[i / sizeof *words] >> (i % sizeof *words * CHAR_BIT));
    }
    return keeping_begin(self->pack, self->kept, seed, &self->pool);
}

#define COPY(pool, entries, count) copy_list(pool, entries, count, sizeof *(entries))

static void *copy_list(arena *pool, const void *entries, size_t count, size_t size) {
    return count > 0 ? arena_copy(pool, entries, count * size) : NULL;
}

// The ids of rows belong to the pack.
static const keeping_instance *copy_instance(arena *pool, const keeping_instance *old) {
    keeping_instance *copy = arena_copy(pool, old, sizeof *old);
    battle_build *build = &copy->build;
    copy->id = build->id = arena_string(pool, old->id);
    build->skills = COPY(pool, build->skills, build->skill_count);
    build->stats = COPY(pool, build->stats, build->stat_count);
    build->learned = copy_list(pool, build->learned, build->learned_count, sizeof(const char *));

    battle_gear *gear = COPY(pool, build->gear, build->gear_count);
    for (size_t i = 0; i < build->gear_count; i++) {
        gear[i].id = gear[i].id != NULL ? arena_string(pool, gear[i].id) : NULL;
        gear[i].stats = COPY(pool, gear[i].stats, gear[i].stat_count);
    }
    build->gear = gear;
    return copy;
}

static void copy_collection(arena *pool, keeping_collection *owned) {
    keeping_entry *entries = COPY(pool, owned->entries, owned->count);
    for (size_t i = 0; i < owned->count; i++) {
        const keeping_instance *copy = copy_instance(pool, entries[i].stored);
        entries[i].id = copy->id;
        entries[i].stored = copy;
    }
    owned->entries = entries;

    const char **ids = arena_new(pool, owned->lineup.count, sizeof *ids);
    for (size_t i = 0; i < owned->lineup.count; i++) {
        ids[i] = arena_string(pool, owned->lineup.entries[i]);
    }
    owned->lineup.entries = ids;
}

void player_tidy(career_player *self) {
    arena pool = {0};
    keeping_player *kept = &self->kept;
    copy_collection(&pool, &kept->collection);
    kept->assets.entries = COPY(&pool, kept->assets.entries, kept->assets.count);

    variable_value *values = COPY(&pool, kept->variables.entries, kept->variables.count);
    for (size_t i = 0; i < kept->variables.count; i++) {
        values[i].key = arena_string(&pool, values[i].key);
    }
    kept->variables.entries = values;

    arena_free(&self->pool);
    self->pool = pool;
}

static bool may_enter(career_player *self, size_t place) {
    const battle_stage *stage = battle_stage_at(self->pack, place);
    arena scratch = {0};
    static const uint8_t no_seed[BATTLE_SEED_BYTES];
    keeping_changes changes = keeping_begin(self->pack, self->kept, no_seed, &scratch);
    keeping_changes entry;
    bool may = !stage->backend_only && !stage->versus &&
               keeping_try_entry(&changes, stage->id, self->work, &entry);
    arena_free(&scratch);
    return may;
}

static size_t first_new_stage(career_player *self) {
    for (size_t i = 0; i < battle_stage_count(self->pack); i++) {
        if (!self->has_won[i] && may_enter(self, i)) {
            return i;
        }
    }
    return SIZE_MAX;
}

static size_t last_won_before(career_player *self, size_t end) {
    for (size_t i = end; i > 0; i--) {
        if (self->has_won[i - 1] && may_enter(self, i - 1)) {
            return i - 1;
        }
    }
    return SIZE_MAX;
}

size_t player_choose_stage(career_player *self) {
    size_t place = self->has_lost ? last_won_before(self, self->last_lost) : first_new_stage(self);
    if (place == SIZE_MAX) {
        place = last_won_before(self, battle_stage_count(self->pack));
    }
    return place != SIZE_MAX ? place : first_new_stage(self);
}

static void ignore_events(void *user, trial_player *fighter) {
    (void)user;
    (void)fighter;
}

static void settle(career_player *self, size_t place, const trial_player *fighter) {
    battle_outcome outcome = battle_seat_outcome(fighter->state, 0);
    keeping_changes changes = player_begin(self);
    keeping_take_catches(&changes, fighter->state, 0);
    keeping_take_rewards(&changes, fighter->state, 0, fighter->work);
    keeping_end_battle(&changes, fighter->state, 0, outcome, fighter->work);
    self->kept = keeping_apply(&changes);

    bool has_won = outcome == BATTLE_VICTORY;
    self->has_won[place] = self->has_won[place] || has_won;
    self->has_lost = self->has_lost || !has_won;
    self->last_lost = has_won ? self->last_lost : place;
    self->today.battles++;
    self->today.wins += has_won ? 1 : 0;
}

bool player_fight(career_player *self, size_t place, failure *why) {
    const battle_stage *stage = battle_stage_at(self->pack, place);
    trial_plan plan = {.seed = self->plan->seed, .basic_only = self->plan->basic_only};
    trial match = {.plan = &plan, .pack = (battle_pack *)self->pack};
    keeping_changes changes = player_begin(self);
    if (!keeping_enter(&changes, stage->id, KEEPING_ASK_PAYMENT)) {
        return failure_set(why, "%s", changes.why.message);
    }

    battle_seat seat = keeping_seat(&changes, stage->id);
    seat.player = "sim";
    match.setup = (battle_setup){.stage = stage->id, .seats = &seat, .seat_count = 1};
    match.battle_bytes = battle_size(self->pack, &match.setup, why);
    if (match.battle_bytes == 0) {
        return false;
    }
    self->kept = keeping_apply(&changes);

    trial_player fighter = trial_player_new(&match);
    trial_player_start(&fighter, self->battles++);
    bool has_ended = trial_player_finish(&fighter, ignore_events, NULL, why);
    if (has_ended) {
        settle(self, place, &fighter);
    }
    trial_player_free(&fighter);
    return has_ended ||
           failure_set(why, "the engine failed in a battle of %s: %s", stage->id, why->message);
}
