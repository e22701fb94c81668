// From a setup to a battle: checks it, works out how much room it needs, and lays it out.
#include <stdalign.h>
#include <sys/param.h>

#include "battle/flow/schedule.h"
#include "battle/formula/variables.h"
#include "battle/report/tell.h"
#include "battle/rules/resource.h"
#include "battle/rules/roster.h"
#include "battle/rules/status.h"
#include "battle/rules/unit.h"
#include "battle/state/copy.h"

enum {
    STATUSES_PER_UNIT = 5,
    STATUSES_MIN = 48,
    GRANTED_SKILLS = 24, // The room for them, unless the stage has `max_skills`.

    // A state has so many members for a skill, beside its resources, and room for so many in all.
    SKILL_MEMBERS = 10,
    ALL_SKILL_MEMBERS_MAX = RECORD_MEMBERS_MAX / 3,
};

// What some units need between them.
typedef struct census {
    size_t units;
    uint8_t skills[BATTLE_UNITS_MAX]; // For each unit that the setup names.
    size_t named;                     // How many those are.
    size_t later_skills;              // The most that any unit of a wave or any summon has.
    size_t passives;
    unsigned needs;
    resource_set *reach;
} census;

static void count_row(census *all, const row_head *row) {
    all->needs |= row->needs;
    resource_set_join(all->reach, row->reach);
}

static battle_builds fielded(const stage_row *stage, const battle_seat *player) {
    size_t count = player->lineup.count;
    return (battle_builds){player->lineup.entries,
                           stage->max_units > 0 ? MIN(count, (size_t)stage->max_units) : count};
}

static int seats_on(const battle_setup *setup, int side) {
    int count = 0;
    for (size_t i = 0; i < setup->seat_count; i++) {
        count += setup->seats[i].side == side;
    }
    return count;
}

static size_t waves_of(const stage_row *stage, const battle_setup *setup) {
    return setup->enemies.count == 0 && seats_on(setup, 1) == 0 ? stage->waves.count : 0;
}

// The item, if this much of it goes into a bag.
static const item_row *bag_item(const battle_pack *pack, const battle_amount *amount) {
    const item_row *item = pack_find(pack, TABLE_ITEMS, amount->asset);
    return item != NULL && item->skill != NULL && amount->count > 0 ? item : NULL;
}

static size_t skills_of(const unit_row *row) {
    return row->skills.count + row->deck.count;
}

static void count_unit(census *all, const unit_row *row) {
    all->units++;
    all->passives += row->passives.count;
    count_row(all, &row->head);
}

static void count_builds(census *all, const battle_pack *pack, battle_builds builds,
                         size_t more_skills) {
    for (size_t i = 0; i < builds.count; i++) {
        const battle_build *build = &builds.entries[i];
        const unit_row *row = pack_find(pack, TABLE_UNITS, build->unit);
        count_unit(all, row);
        if (all->named < BATTLE_UNITS_MAX) {
            all->skills[all->named++] =
                (uint8_t)(skills_of(row) + build->learned_count + more_skills);
        }
        for (size_t j = 0; j < build->learned_count; j++) {
            count_row(all, pack_find(pack, TABLE_SKILLS, build->learned[j]));
        }
        for (size_t j = 0; j < build->gear_count; j++) {
            const item_row *item = pack_find(pack, TABLE_ITEMS, build->gear[j].item);
            all->passives += item->statuses.count;
            count_row(all, &item->head);
        }
    }
}

static void count_seats(census *all, const battle_pack *pack, const stage_row *stage,
                        const battle_setup *setup) {
    skill_list common = pack->game->common_skills;
    for (size_t i = 0; i < common.count; i++) {
        all->needs |= common.at[i]->head.needs;
    }
    for (size_t i = 0; i < setup->seat_count; i++) {
        const battle_seat *player = &setup->seats[i];
        count_builds(all, pack, fielded(stage, player), common.count);
        for (size_t j = 0; j < player->bag.count; j++) {
            const item_row *item = bag_item(pack, &player->bag.entries[j]);
            if (item != NULL) {
                count_row(all, &item->skill->head);
            }
        }
    }
}

// Waves come one after another, so there need only be room for the largest.
static void count_waves(census *all, const stage_row *stage, size_t count) {
    census before = *all;
    for (size_t i = 0; i < count; i++) {
        census with_wave = before;
        for (size_t j = 0; j < stage->waves.at[i]->units.count; j++) {
            count_unit(&with_wave, stage->waves.at[i]->units.at[j]);
            all->later_skills = MAX(all->later_skills, skills_of(stage->waves.at[i]->units.at[j]));
        }
        all->units = MAX(all->units, with_wave.units);
        all->passives = MAX(all->passives, with_wave.passives);
        all->needs |= with_wave.needs;
    }
}

// The setup's units keep their places in memory, so each needs room only for its own skills, unless
// it can be given more.
static void share_out_skills(const census *all, const stage_row *stage, uint8_t *skills) {
    size_t least = 0;
    if ((all->needs & NEEDS_MORE_SKILLS) == NEEDS_MORE_SKILLS) {
        size_t most = all->later_skills;
        for (size_t i = 0; i < all->named; i++) {
            most = MAX(most, all->skills[i]);
        }
        least = stage->max_skills > 0 ? (size_t)stage->max_skills
                                      : MIN(most + GRANTED_SKILLS, (size_t)KNOWN_MAX);
    }
    memset(skills, (int)MAX(least, all->later_skills), BATTLE_UNITS_MAX);
    for (size_t i = 0; i < all->named; i++) {
        skills[i] = (uint8_t)MAX(least, all->skills[i]);
    }
}

// `skills` gets the room of each place for a unit, and `reach` the resources that it can use.
static room measure(const battle_pack *pack, const stage_row *stage, const battle_setup *setup,
                    uint8_t *skills, resource_set *reach) {
    census all = {.passives = stage->layout.terrain_count + stage->statuses.count +
                              BATTLE_SIDES * stage->side_statuses.count,
                  .needs = pack->needs,
                  .reach = reach};
    resource_set_join(reach, pack->reach);
    count_row(&all, &stage->head);
    count_seats(&all, pack, stage, setup);
    count_builds(&all, pack, setup->enemies, 0);
    count_waves(&all, stage, waves_of(stage, setup));

    room needed = {.choices = (all.needs & NEEDS_CHOICES) != 0,
                   .catches = (all.needs & NEEDS_CATCHES) != 0,
                   .instances = (all.needs & NEEDS_INSTANCES) != 0};
    if ((all.needs & NEEDS_SUMMONS) != 0 && all.units < BATTLE_UNITS_MAX) {
        needed.summons = MIN((size_t)stage->max_summons, BATTLE_UNITS_MAX - all.units);
        all.later_skills = MAX(all.later_skills, pack->summon_skills);
    }
    share_out_skills(&all, stage, skills);
    needed.units = all.units + needed.summons;
    if ((all.needs & NEEDS_STATUSES) != 0) {
        needed.applied = stage->max_statuses > 0 ? (size_t)stage->max_statuses
                                                 : MAX(STATUSES_MIN, STATUSES_PER_UNIT * all.units);
    }
    needed.statuses = all.passives + needed.summons * pack->summon_passives + needed.applied;
    needed.objects = (all.needs & NEEDS_OBJECTS) != 0 ? OBJECTS_MAX : 0;
    return needed;
}

// Hands out parts of one block. Without a block it only adds up their sizes.
typedef struct layout {
    char *block;
    size_t size;
    uint8_t skills[BATTLE_UNITS_MAX]; // The room of each place for a unit.
    resource_set reach;
    resource_list resources[SCOPES]; // In place of the battle's own, if there is no block.
} layout;

static void *reserve(layout *memory, size_t count, size_t size) {
    void *part = memory->block != NULL ? memory->block + memory->size : NULL;
    memory->size += (count * size + alignof(int64_t) - 1) / alignof(int64_t) * alignof(int64_t);
    return part;
}

static void *take(layout *memory, size_t count, size_t size) {
    void *part = reserve(memory, count, size);
    return part != NULL ? memset(part, 0, count * size) : NULL;
}

static size_t bag_size(const battle_pack *pack, const battle_seat *player) {
    size_t count = 0;
    for (size_t i = 0; i < player->bag.count; i++) {
        count += bag_item(pack, &player->bag.entries[i]) != NULL;
    }
    return count;
}

static bool is_kept(const layout *memory, const resource_row *row) {
    return row->built_in || resource_set_has(&memory->reach, row->head.index);
}

static resource_list keep_reached(layout *memory, const resource_list *all) {
    size_t count = 0;
    for (size_t slot = 0; slot < all->count; slot++) {
        count += is_kept(memory, all->at[slot]);
    }
    const resource_row **rows = reserve(memory, count, sizeof(resource_row *));
    uint16_t *places = reserve(memory, all->count, sizeof *places);
    for (size_t slot = 0, place = 0; rows != NULL && places != NULL && slot < all->count; slot++) {
        places[slot] = (uint16_t)count;
        if (is_kept(memory, all->at[slot])) {
            places[slot] = (uint16_t)place;
            rows[place++] = all->at[slot];
        }
    }
    return (resource_list){resources_sparse_width(count), count, rows, places};
}

static const resource_list *lay_out_resources(layout *memory, const battle_pack *pack) {
    resource_list *kept = reserve(memory, SCOPES, sizeof *kept);
    kept = kept != NULL ? kept : memory->resources;
    for (resource_scope scope = 0; scope < SCOPES; scope++) {
        const resource_list *all = &pack->resources[scope];
        kept[scope] = all->count > PACK_FEW_RESOURCES ? keep_reached(memory, all) : *all;
    }
    return kept;
}

static void lay_out_members(layout *memory, const battle *state) {
    const battle_pack *pack = state->pack;
    for (size_t i = 0; i < state->room.units; i++) {
        size_t skills = memory->skills[MIN(i, (size_t)BATTLE_UNITS_MAX - 1)];
        fixed *stats = reserve(memory, pack->stats.count, sizeof(fixed));
        fixed *values = reserve(memory, state->resources[SCOPE_UNIT].width, sizeof(fixed));
        known_skill *known = reserve(memory, skills, sizeof(known_skill));
        fixed *skill_values =
            reserve(memory, skills * state->resources[SCOPE_SKILL].width, sizeof(fixed));
        fixed *base = reserve(memory, pack->stats.count, sizeof(fixed));
        if (state->units != NULL) {
            state->units[i] = (unit){.index = (uint8_t)i,
                                     .skill_room = (uint8_t)skills,
                                     .base = base,
                                     .stats = stats,
                                     .values = values,
                                     .skill_values = skill_values,
                                     .skills = known};
        }
    }

    for (size_t i = 0; i < state->seat_count; i++) {
        seat owner = {.setup = &state->setup->seats[i]};
        owner.bag = take(memory, bag_size(pack, owner.setup), sizeof(bag_entry));
        owner.values = take(memory, state->resources[SCOPE_PLAYER].width, sizeof(fixed));
        owner.rewards = take(memory, state->stage->assets.count, sizeof(int64_t));
        if (state->seats != NULL) {
            state->seats[i] = owner;
        }
    }
}

static void lay_out(layout *memory, const battle_pack *pack, const battle_setup *setup,
                    battle *state) {
    const stage_row *stage = pack_find(pack, TABLE_STAGES, setup->stage);
    *state = (battle){
        .pack = pack,
        .setup = setup,
        .stage = stage,
        .room = measure(pack, stage, setup, memory->skills, &memory->reach),
        .players = seats_on(setup, 0),
        .wave_count = (int)waves_of(stage, setup),
        .seat_count = setup->seat_count,
        .dice = {.key = setup->seed},
        .winner = NO_SIDE,
        .round = 1,
        .wave = 1,
        .round_ends_at = stage->first_round_time,
        .last_turn_at = -1,
        .has_interjections = true,
    };

    reserve(memory, 1, sizeof(battle));
    state->resources = pack->reach != NULL ? lay_out_resources(memory, pack) : pack->resources;
    state->units = reserve(memory, state->room.units, sizeof(unit));
    state->seats = take(memory, state->seat_count, sizeof(seat));
    lay_out_members(memory, state);
    state->side_values =
        take(memory, BATTLE_SIDES * state->resources[SCOPE_SIDE].width, sizeof(fixed));
    state->values = take(memory, state->resources[SCOPE_BATTLE].width, sizeof(fixed));
    state->catches = reserve(memory, state->room.catches ? BATTLE_CATCHES_MAX : 0, sizeof(caught));

    // These are written as they come into use, so a battle touches only as many as it has.
    memory->size = copy_lay_out_growing(state, state->room, memory->block, memory->size);
}

static bool check_builds(const battle_pack *pack, battle_builds builds, failure *why) {
    for (size_t i = 0; i < builds.count; i++) {
        if (!battle_check_build(pack, &builds.entries[i], why) ||
            !variables_check(pack, builds.entries[i].variables, true, why)) {
            return false;
        }
    }
    return true;
}

static bool check_seat(const battle_pack *pack, const battle_seat *player, failure *why) {
    if (player->side < 0 || player->side >= BATTLE_SIDES) {
        return failure_set_field(why, "side", "A side is 0 or 1, not %d.", player->side);
    }
    if (player->lineup.count == 0) {
        return failure_set_field(why, "units", "Each player needs at least one unit.");
    }
    if (bag_size(pack, player) > BAG_MAX) {
        return failure_set_field(why, "items", "A bag holds at most %d kinds of item.", BAG_MAX);
    }
    return variables_check(pack, player->variables, false, why) &&
           check_builds(pack, player->lineup, why);
}

static bool check_setup(const battle_pack *pack, const battle_setup *setup, failure *why) {
    const stage_row *stage = pack_find(pack, TABLE_STAGES, setup->stage);
    if (stage == NULL) {
        return failure_set_field(why, "stage", "There is no stage \"%s\".", setup->stage);
    }
    for (size_t i = 0; i < setup->seat_count; i++) {
        if (!check_seat(pack, &setup->seats[i], why)) {
            return false;
        }
    }

    int most = stage->shown.seats_max;
    if (seats_on(setup, 0) == 0 || seats_on(setup, 0) > most || seats_on(setup, 1) > most) {
        return failure_set_field(why, "players",
                                 "The stage \"%s\" takes from 1 to %d players on a side.",
                                 setup->stage, most);
    }
    if (seats_on(setup, 1) == 0 && setup->enemies.count == 0 && stage->waves.count == 0) {
        return failure_set_field(why, "stage",
                                 "The stage \"%s\" needs players or enemies on the other side.",
                                 setup->stage);
    }
    return check_builds(pack, setup->enemies, why);
}

size_t battle_size(const battle_pack *pack, const battle_setup *setup, failure *why) {
    if (!check_setup(pack, setup, why)) {
        return 0;
    }
    layout memory = {0};
    battle planned;
    lay_out(&memory, pack, setup, &planned);

    room needed = planned.room;
    size_t most_statuses = (size_t)STATUSES_MAX * PACK_FEW_RESOURCES /
                           MAX(planned.resources[SCOPE_STATUS].count, (size_t)PACK_FEW_RESOURCES);
    if (needed.units > BATTLE_UNITS_MAX || needed.statuses > most_statuses) {
        failure_set_field(
            why, "units",
            "This battle needs room for %zu units and %zu statuses; the most are %d and %zu.",
            needed.units, needed.statuses, BATTLE_UNITS_MAX, most_statuses);
        return 0;
    }

    size_t skills = 0;
    for (size_t i = 0; i < needed.units; i++) {
        skills += memory.skills[i];
    }
    size_t most = ALL_SKILL_MEMBERS_MAX / (SKILL_MEMBERS + planned.resources[SCOPE_SKILL].count);
    if (skills > most) {
        failure_set_field(why, "units", "This battle needs room for %zu skills; the most is %zu.",
                          skills, most);
        return 0;
    }
    return memory.size;
}

static void create_units(engine *run, battle_builds builds, arrival coming) {
    int owner_level = coming.level;
    for (size_t i = 0; i < builds.count; i++) {
        coming.build = &builds.entries[i];
        coming.row = pack_find(run->pack, TABLE_UNITS, coming.build->unit);
        coming.level = roster_level(coming.build, owner_level);
        unit_create(run, NULL, &coming);
    }
}

static void fill_bag(engine *run, seat *owner) {
    const battle_seat *player = owner->setup;
    for (size_t i = 0; i < player->bag.count; i++) {
        const item_row *item = bag_item(run->pack, &player->bag.entries[i]);
        if (item != NULL) {
            int64_t count = engine_cap(run, player->bag.entries[i].count, SERIAL_MAX, LIMIT_NUMBER);
            owner->bag[owner->bag_count++] = (bag_entry){.item = item, .count = (int)count};
        }
    }
}

static void seat_player(engine *run, size_t index) {
    battle *state = run->state;
    seat *owner = &state->seats[index];
    const battle_seat *player = owner->setup;

    owner->lead = state->last_unit + 1;
    state->level = player->side == 0 && player->level > state->level ? player->level : state->level;
    create_units(
        run, fielded(state->stage, player),
        (arrival){
            .side = player->side, .seat = (int)index, .level = player->level, .commanded = true});
}

static void lay_terrain(engine *run) {
    const grid_layout *grid = &run->state->stage->layout;
    for (int i = 0; i < grid->square_count; i++) {
        const status_row *const *terrain = &grid->squares[i].terrain;
        status_add_passives(run, (status_list){terrain, *terrain != NULL}, thing_of_square(i));
    }
}

static void populate(engine *run) {
    battle *state = run->state;
    thing whole = thing_make(THING_BATTLE, 0);
    // Bags come first, since any resource's initial value may count what is in them.
    for (size_t i = 0; i < state->seat_count; i++) {
        fill_bag(run, &state->seats[i]);
    }

    status_add_passives(run, state->stage->statuses, whole);
    lay_terrain(run);
    for (size_t side = 0; side < BATTLE_SIDES; side++) {
        status_add_passives(run, state->stage->side_statuses, thing_make(THING_SIDE, side));
    }

    for (size_t i = 0; i < state->seat_count; i++) {
        seat_player(run, i);
    }
    create_units(run, state->setup->enemies,
                 (arrival){.side = 1, .seat = BATTLE_NO_SEAT, .level = state->level});
    if (state->wave_count > 0) {
        outcome_create_wave(run);
    }

    resource_initialize(run, SCOPE_BATTLE, whole);
    for (size_t side = 0; side < BATTLE_SIDES; side++) {
        resource_initialize(run, SCOPE_SIDE, thing_make(THING_SIDE, side));
    }
    for (size_t i = 0; i < state->seat_count; i++) {
        resource_initialize(run, SCOPE_PLAYER, thing_make(THING_SEAT, i));
    }
    unit_prepare(run);
    if (state->stage->starting_hp != NULL) {
        unit_wound(run, state->stage->starting_hp);
    }
}

battle *battle_start(void *memory, const battle_pack *pack, const battle_setup *setup,
                     battle_workspace *work) {
    battle *state = memory;
    lay_out(&(layout){.block = memory}, pack, setup, state);

    engine *run = engine_begin(work, state);
    populate(run);
    for (size_t i = 0; i < state->unit_count; i++) {
        unit *who = &state->units[i];
        who->views = tell_views_of(who);
        if (state->stage->mode == MODE_TIMELINE && who->side == state->stage->first_side) {
            who->distance = 0;
        }
    }

    // All of this is in the state, so none of it is news.
    run->next_member = run->members;
    run->event_count = 0;
    state->opening_limits = run->limits;
    engine_finish(run);
    return state;
}
