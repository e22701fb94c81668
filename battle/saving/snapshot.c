// Saves, loads and hashes a battle. The order of the walk is the stored format: to change it, raise
// WALK_VERSION and go on reading the old one.
#include "battle/saving/walk.h"
#include "battle/state/gauge.h"
#include "battle/state/status_index.h"

const void *walk_row(walker *walk, const void *row, pack_table table) {
    const battle_pack *pack = walk->state->pack;
    const row_head *head = walk->mode != WALK_LOAD ? row : NULL;
    int64_t index = walk_value(walk, head != NULL ? head->index : -1, -1,
                               (int64_t)pack->tables[table].count - 1);
    return pack_row(pack, table, (size_t)index);
}

void walk_numbers(walker *walk, fixed *values, size_t count) {
    // Two at a time, after which the hash's lanes are back in their places.
    for (const fixed *end = values + count / 2 * 2; values != end; values += 2) {
        WALK_FIXED(walk, values[0]);
        WALK_FIXED(walk, values[1]);
    }
    if (count % 2 != 0) {
        WALK_FIXED(walk, values[0]);
    }
}

void walk_point(walker *walk, point *spot) {
    WALK(walk, spot->x, -SPACE_REACH, SPACE_REACH);
    WALK(walk, spot->y, -SPACE_REACH, SPACE_REACH);
}

void walk_tags(walker *walk, tag_set *tags) {
    const tag_book *book = &walk->state->pack->tags;
    if (tags_are_many(book)) {
        for (size_t i = 0; i < TAG_SET_PARTS; i++) {
            WALK(walk, tags->parts[i], 0, book->count + book->list_count);
        }
        return;
    }
    for (size_t i = 0; i < COUNT_OF(tags->words); i++) {
        WALK_BITS(walk, tags->words[i]);
    }
}

static void walk_intent(walker *walk, intent *plan) {
    const battle *state = walk->state;
    WALK(walk, plan->by, 0, BATTLE_BY_TRIGGER);
    WALK_THING(walk, plan->skill);
    if (plan->skill == NOTHING) {
        return;
    }
    walk_require(walk, thing_skill_row(state, plan->skill) != NULL &&
                           thing_unit(state, plan->skill) != NULL);
    WALK_THING(walk, plan->target);
    walk_point(walk, &plan->point);
    WALK(walk, plan->option, PACK_NO_TAG, (int64_t)state->pack->tags.count - 1);
    WALK(walk, plan->slot, 0, UINT8_MAX);
}

void walk_cast(walker *walk, cast *progress) {
    WALK_SERIAL(walk, progress->action);
    if (progress->action == 0) {
        return;
    }
    walk_intent(walk, &progress->intent);
    walk_require(walk, progress->intent.skill != NOTHING);

    WALK(walk, progress->depth, 0, COUNT_OF(progress->path));
    for (size_t i = 0; i == 0 || i < progress->depth; i++) {
        WALK(walk, progress->path[i], 0,
             (int64_t)walk->state->pack->tables[TABLE_SKILLS].count - 1);
        WALK(walk, progress->next[i], 0, PACK_LIST_MAX);
    }
    WALK(walk, progress->stage, 0, CAST_DONE);
    WALK_FLAG(walk, progress->stopping);
    WALK(walk, progress->released, 0, RELEASES_MAX);
    WALK(walk, progress->remaining, 0, FIXED_MAX);
}

static void walk_identity(walker *walk, unit *who) {
    // A load begins from the battle's start, where the setup has named the first units.
    int first_id = who->id;
    bool is_named = who->row != NULL && who->name != who->row->head.name;
    WALK_ROW(walk, who->row, TABLE_UNITS);
    WALK_SERIAL(walk, who->id);
    walk_require(walk, who->row != NULL);
    if (who->row != NULL && (who->id != first_id || !is_named)) {
        who->name = who->row->head.name;
    }

    WALK(walk, who->level, 1, PACK_LEVEL_MAX);
    WALK(walk, who->side, 0, BATTLE_SIDES - 1);
    WALK(walk, who->seat, BATTLE_NO_SEAT, (int64_t)walk->state->seat_count - 1);
    WALK_FLAG(walk, who->summoned);
    WALK(walk, who->commanded, false, who->seat != BATTLE_NO_SEAT);
    WALK_THING(walk, who->summoner);
    WALK_SERIAL(walk, who->summoner_id);
    WALK_SERIAL(walk, who->tiebreak);
}

// Only a battle that uses them holds piles and last commands, so no format lacks them.
static void walk_skills(walker *walk, unit *who) {
    const battle_pack *pack = walk->state->pack;
    WALK(walk, who->skill_count, 0, who->skill_room);
    for (size_t i = 0; i < who->skill_count; i++) {
        WALK_SET(walk, who->skills[i].pile, PILE_NONE);
        WALK_SET(walk, who->skills[i].height, 0);
        WALK(walk, who->skills[i].row, 0, (int64_t)pack->tables[TABLE_SKILLS].count - 1);
        WALK(walk, who->skills[i].level, 1, UINT16_MAX);
        WALK_FLAG(walk, who->skills[i].fresh);
    }
    walk_numbers(walk, who->skill_values,
                 who->skill_count * walk->state->resources[SCOPE_SKILL].width);

    WALK_SET(walk, who->essential, who->row != NULL && who->row->essential);
    WALK_SET(walk, who->shows_intent, who->row != NULL && who->row->shows_intent);
    if (walk->state->room.instances) {
        WALK_FLAG(walk, who->essential);
        WALK_FLAG(walk, who->shows_intent);
        WALK_FLAG(walk, who->has_piles);
        for (size_t i = 0; i < who->skill_count; i++) {
            WALK(walk, who->skills[i].pile, PILE_NONE, PILE_GONE);
            WALK(walk, who->skills[i].height, 0, UINT8_MAX);
        }
    }
    if (pack->reads_last_commands) {
        WALK_THING(walk, who->last_skill);
        WALK_THING(walk, who->last_target);
    }
}

static void walk_unit(walker *walk, unit *who) {
    const battle_pack *pack = walk->state->pack;
    walk_identity(walk, who);
    WALK(walk, who->slot, BENCH, BATTLE_UNITS_MAX);
    WALK(walk, who->presence, UNIT_PRESENT, UNIT_CLEARED);
    WALK(walk, who->views, 0, ALL_VIEWS);
    WALK(walk, who->alive, false, who->presence == UNIT_PRESENT);
    WALK_FLAG(walk, who->has_turn);
    WALK(walk, who->extra_turns, 0, UINT8_MAX);
    WALK(walk, who->restrictions, 0, (1 << RESTRICTIONS) - 1);
    WALK_SERIAL(walk, who->turns);

    walk_point(walk, &who->position);
    WALK(walk, who->distance, -GAUGE_DISTANCE_MAX, GAUGE_DISTANCE_MAX);
    WALK_FIXED(walk, who->priority);
    WALK_FIXED(walk, who->order);
    WALK_FIXED(walk, who->damage_dealt);
    WALK_FIXED(walk, who->damage_taken);
    WALK_FIXED(walk, who->healing_done);
    WALK_FIXED(walk, who->healing_taken);
    walk_intent(walk, &who->chosen);
    walk_intent(walk, &who->queued);
    walk_cast(walk, &who->cast);
    walk_require(walk,
                 !unit_is_busy(who) || thing_unit(walk->state, who->cast.intent.skill) == who);

    walk_numbers(walk, who->base, pack->stats.count);
    walk_numbers(walk, who->stats, pack->stats.count);
    WALK_SET(walk, who->modified, UINT64_MAX >> (PACK_STATS_MAX - pack->stats.count));
    walk_numbers(walk, who->values, walk->state->resources[SCOPE_UNIT].width);
    walk_require(walk, who->values[UNIT_HP] >= 0 && who->stats[STAT_MAX_HP] > 0);
    walk_skills(walk, who);
}

static void walk_status(walker *walk, status *held) {
    const battle *state = walk->state;
    WALK_ROW(walk, held->row, TABLE_STATUSES);
    WALK_SERIAL(walk, held->id);
    WALK_THING(walk, held->holder);
    walk_require(walk, held->row != NULL && thing_kind_of(held->holder) != THING_STATUS);
    walk_require(walk, thing_kind_of(held->holder) != THING_SQUARE ||
                           thing_as_square(state, held->holder) >= 0);
    WALK_THING(walk, held->source);
    WALK_THING(walk, held->skill);
    WALK_SERIAL(walk, held->source_id);
    WALK_SERIAL(walk, held->applied_in);
    WALK_FIXED(walk, held->to_tick);
    WALK_FLAG(walk, held->timed);
    WALK_FLAG(walk, held->passive);
    WALK_FLAG(walk, held->active);
    WALK_FLAG(walk, held->ended);
    WALK_FLAG(walk, held->starting);
    WALK_FLAG(walk, held->ending);
    WALK(walk, held->reason, 0, END_HIDDEN);

    walk_numbers(walk, status_values(state, held), state->resources[SCOPE_STATUS].width);
    trigger_limit *limits = status_limits(state, held);
    for (size_t i = 0; i < state->pack->status_limits; i++) {
        WALK(walk, limits[i].uses, 0, UINT16_MAX);
        WALK(walk, limits[i].ready_round, 0, UINT16_MAX);
        WALK(walk, limits[i].period, INT32_MIN, INT32_MAX);
    }
}

static void walk_object(walker *walk, object *flying) {
    WALK_ROW(walk, flying->effect, TABLE_EFFECTS);
    walk_require(walk, flying->effect != NULL && (flying->effect->kind == EFFECT_FIELD ||
                                                  flying->effect->kind == EFFECT_LAUNCH));
    WALK_SERIAL(walk, flying->id);
    WALK_SERIAL(walk, flying->action);
    WALK_THING(walk, flying->owner);
    WALK_THING(walk, flying->source);
    WALK_THING(walk, flying->skill);
    WALK_THING(walk, flying->target);
    WALK_SERIAL(walk, flying->source_id);
    WALK(walk, flying->pierce, 0, BATTLE_UNITS_MAX);
    walk_tags(walk, &flying->tags);

    walk_point(walk, &flying->spot);
    walk_point(walk, &flying->area.from);
    walk_point(walk, &flying->area.to);
    WALK(walk, flying->area.radius, 0, SPACE_REACH);
    WALK(walk, flying->area.length, 0, 3 * SPACE_REACH);
    WALK(walk, flying->area.width, 0, SPACE_REACH);
    WALK(walk, flying->area.angle, 0, SPACE_REACH);
    WALK_FIXED(walk, flying->pace);
    WALK_FIXED(walk, flying->starts_at);
    WALK_FIXED(walk, flying->ticks_at);
    WALK_FIXED(walk, flying->ends_at);
    WALK_BITS(walk, flying->struck);
}

static void walk_seat(walker *walk, seat *owner) {
    WALK_FLAG(walk, owner->fled);
    for (size_t i = 0; i < owner->bag_count; i++) {
        WALK(walk, owner->bag[i].count, 0, SERIAL_MAX);
        WALK(walk, owner->bag[i].used, 0, SERIAL_MAX - owner->bag[i].count);
    }
    walk_numbers(walk, owner->values, walk->state->resources[SCOPE_PLAYER].width);
    for (size_t i = 0; i < walk->state->stage->assets.count; i++) {
        WALK(walk, owner->rewards[i], 0, REWARD_MAX);
    }
}

static void walk_catches(walker *walk, battle *state) {
    for (size_t i = 0; i < state->unit_count; i++) {
        WALK_FLAG(walk, state->units[i].transformed);
    }
    WALK(walk, state->catch_count, 0, BATTLE_CATCHES_MAX);
    for (caught *kept = state->catches; kept < state->catches + state->catch_count; kept++) {
        WALK_ROW(walk, kept->row, TABLE_UNITS);
        walk_require(walk, kept->row != NULL);
        WALK(walk, kept->level, 1, PACK_LEVEL_MAX);
        WALK(walk, kept->seat, 0, (int64_t)state->seat_count - 1);
        walk_numbers(walk, kept->rolls, kept->row != NULL ? kept->row->rolls.count : 0);
    }
}

static void walk_clocks(walker *walk, battle *state) {
    WALK_BITS(walk, state->dice.position);
    WALK_SERIAL(walk, state->steps);
    WALK(walk, state->phase, 0, PHASES - 1);
    WALK(walk, state->ending, ENDING_NONE, ENDING_SURRENDER);
    WALK(walk, state->winner, NO_SIDE, BATTLE_SIDES - 1);
    WALK(walk, state->round, 1, PACK_ROUNDS_MAX);
    WALK(walk, state->wave, 1, fixed_max(1, state->wave_count));
    WALK(walk, state->round_steps, 0, SERIAL_MAX);
    WALK_FLAG(walk, state->round_stopped);
    WALK(walk, state->time, 0, FIXED_MAX);
    WALK(walk, state->round_ends_at, 0, FIXED_MAX);
    WALK(walk, state->last_turn_at, -1, state->time);

    WALK_SERIAL(walk, state->last_unit);
    WALK_SERIAL(walk, state->last_status);
    WALK_SERIAL(walk, state->last_object);
    WALK_SERIAL(walk, state->last_turn);
    WALK_SERIAL(walk, state->last_action);
    WALK_SERIAL(walk, state->last_hit);
}

static void walk_decision(walker *walk, battle *state) {
    WALK_THING(walk, state->actor);
    WALK_FLAG(walk, state->extra_turn);
    WALK_FLAG(walk, state->turn_lost);
    WALK(walk, state->free_actions, 0, state->stage->max_free_actions);
    walk_intent(walk, &state->plan);

    WALK_BITS(walk, state->deciders);
    for (uint64_t left = state->deciders; left != 0; left &= left - 1) {
        size_t index = (size_t)__builtin_ctzll(left);
        walk_require(walk, index < state->unit_count && state->units[index].commanded);
    }
    WALK_ROW(walk, state->asked, TABLE_EFFECTS);
    if (state->asked != NULL && walk_require(walk, state->parked != NULL)) {
        if (walk->mode == WALK_LOAD) {
            memset(state->parked, 0, sizeof *state->parked); // Not every member is stored.
        }
        // Only a copy leaves this file, so that the compiler knows the mode throughout.
        walker lent = *walk;
        walk_parked(&lent, state->parked);
        memcpy(walk->lanes, lent.lanes, sizeof lent.lanes);
    }
}

static void walk_battle(walker *walk) {
    battle *state = walk->state;
    walk_clocks(walk, state);
    walk_numbers(walk, state->values, walk->state->resources[SCOPE_BATTLE].width);
    walk_numbers(walk, state->side_values, BATTLE_SIDES * walk->state->resources[SCOPE_SIDE].width);
    for (size_t i = 0; i < state->seat_count; i++) {
        walk_seat(walk, &state->seats[i]);
    }

    WALK(walk, state->unit_count, state->unit_count, state->room.units);
    for (size_t i = 0; i < state->unit_count; i++) {
        walk_unit(walk, &state->units[i]);
    }
    WALK(walk, state->status_count, 0, state->room.statuses);
    for (size_t i = 0; i < state->status_count; i++) {
        walk_status(walk, &state->statuses[i]);
    }
    WALK(walk, state->object_count, 0, state->room.objects);
    for (size_t i = 0; i < state->object_count; i++) {
        walk_object(walk, &state->objects[i]);
    }
    if (state->room.catches) {
        walk_catches(walk, state);
    }
    walk_decision(walk, state);
}

// Every step is hashed, and every few are saved. With the whole walk inlined into each of these
// two, its tests of the mode and its bounds fall away.
__attribute__((flatten)) uint64_t battle_hash(const battle *state) {
    walker walk = {.mode = WALK_HASH,
                   .version = WALK_HASHED_VERSION,
                   .state = (battle *)state,
                   .lanes = {WALK_HASHED_VERSION}};
    walk_battle(&walk);
    return walk_mix(walk_mix(walk_mix(walk.lanes[0], 0), walk.lanes[1]), 0);
}

__attribute__((flatten)) void battle_save(const battle *state, buffer *out) {
    codec_put_unsigned(out, WALK_VERSION);
    walk_battle(&(walker){
        .mode = WALK_SAVE, .version = WALK_VERSION, .state = (battle *)state, .out = out});
}

static bool has_distinct_units(const battle *state) {
    for (size_t i = 0; i < state->unit_count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (state->units[i].id == state->units[j].id) {
                return false;
            }
        }
        if (state->units[i].id == BATTLE_NO_UNIT || state->units[i].id > state->last_unit) {
            return false;
        }
    }
    return true;
}

battle *battle_load(void *memory, const battle_pack *pack, const battle_setup *setup,
                    slice snapshot, battle_workspace *work, failure *why) {
    codec_reader in = {.rest = snapshot};
    uint64_t version = codec_get_unsigned(&in, UINT64_MAX);
    if (version > WALK_VERSION) {
        failure_set(why, "its snapshot is from a later release");
        return NULL;
    }

    walker walk = {.mode = WALK_LOAD,
                   .version = (int)version,
                   .state = battle_start(memory, pack, setup, work),
                   .in = &in};
    walk_battle(&walk);
    if (!walk_require(&walk,
                      version > 0 && in.rest.length == 0 && has_distinct_units(walk.state))) {
        failure_set(why, "its snapshot is damaged");
        return NULL;
    }
    walk.state->dice.has_block = false;
    walk.state->needs.has_surplus = true;
    status_index_rebuild(walk.state);
    lineup_rebuild(walk.state);
    return walk.state;
}
