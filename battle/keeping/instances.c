// The tables' rules for making, changing and releasing units and gear.
#include "battle/keeping/instances.h"
#include "base/text.h"
#include "battle/keeping/scene.h"
#include "battle/rules/roster.h"

// Returns a copy of a list with room for `more` entries after it.
static void *grow(arena *pool, const void *entries, size_t count, size_t more, size_t size) {
    void *copy = arena_new(pool, count + more, size);
    return count > 0 ? memcpy(copy, entries, count * size) : copy;
}

static void roll_missing(keeping_changes *changes, row_map rolls, battle_build *build) {
    battle_stat_value *values =
        grow(changes->pool, build->stats, build->stat_count, PACK_ROLLS_MAX, sizeof *values);
    keeping_scene scene = scene_of(changes, NULL, NULL, NULL);
    profile known = {.level = roster_level(build, changes->player.level),
                     .players = 1,
                     .dice = changes->dice,
                     .variables = &scene.reader};
    build->stat_count += roster_roll(rolls, build, &known, values + build->stat_count);
    build->stats = values;
}

static int64_t exp_needed(const unit_row *row, const battle_build *build, int level) {
    profile known = {.level = level, .players = 1, .build = build};
    return level > 1
               ? fixed_max(0, evaluate(&(reader){.profile = &known}, row->exp_needed)) / FIXED_ONE
               : 0;
}

// One that has had its player's level goes on from there.
static void take_own_level(const keeping_changes *changes, const unit_row *row,
                           keeping_instance *owned) {
    if (owned->build.level == 0) {
        owned->build.level = (int)fixed_clamp(changes->player.level, 1, row->max_level);
    }
    owned->exp = fixed_max(owned->exp, exp_needed(row, &owned->build, owned->build.level));
}

static int starting_level(keeping_changes *changes, const unit_row *row) {
    keeping_scene scene = scene_of(changes, NULL, NULL, NULL);
    profile known = scene_profile(&scene);
    return row->starting_level != NULL
               ? fixed_to_int(evaluate(&(reader){.profile = &known}, row->starting_level), 1,
                              row->max_level)
               : 1;
}

keeping_instance *keeping_adopt(keeping_changes *changes, keeping_instance given) {
    if (given.item != NULL) {
        const item_row *row = pack_find(changes->pack, TABLE_ITEMS, given.item);
        roll_missing(changes, row->rolls, &given.build);
        return keeping_add(changes, given);
    }

    const unit_row *row = pack_find(changes->pack, TABLE_UNITS, given.build.unit);
    if (row->exp_needed != NULL && given.build.level == 0) {
        given.build.level = given.exp > 0 ? 1 : starting_level(changes, row);
    }
    roll_missing(changes, row->rolls, &given.build);
    keeping_instance *made = keeping_add(changes, given);
    keeping_give_exp(changes, made, 0);
    return made;
}

keeping_instance *keeping_make_unit(keeping_changes *changes, const char *kind) {
    return keeping_adopt(changes, (keeping_instance){.build.unit = kind});
}

keeping_instance *keeping_make_gear(keeping_changes *changes, const char *item) {
    return keeping_adopt(changes, (keeping_instance){.item = item});
}

void keeping_give(keeping_changes *changes, const char *asset, int64_t count) {
    if (!battle_pack_gives_instance(changes->pack, asset)) {
        keeping_pay(changes, asset, count);
        return;
    }

    // More than any collection holds are sure to be refused, and need not be made.
    bool is_gear = battle_pack_has_item(changes->pack, asset);
    int64_t made = changes->made - changes->player.collection.made;
    for (int64_t i = 0; i < count && made + i <= PACK_COLLECTION_MAX; i++) {
        (is_gear ? keeping_make_gear : keeping_make_unit)(changes, asset);
    }
}

bool instances_refuse_full(keeping_changes *changes) {
    return keeping_refuse(changes, "full", "",
                          "A collection holds %d units and pieces of gear, and this has %zu. "
                          "Release some first.",
                          changes->pack->game->max_collection, changes->player.collection.count);
}

bool keeping_check_room(keeping_changes *changes) {
    size_t count = keeping_count(changes, NULL);
    return count <= changes->player.collection.count ||
           count <= (size_t)changes->pack->game->max_collection || instances_refuse_full(changes);
}

const keeping_instance *keeping_find_unit(keeping_changes *changes, const char *id) {
    const keeping_instance *owned = keeping_find(changes, id);
    if (owned == NULL || owned->item != NULL) {
        changes->is_missing = true;
        keeping_refuse(changes, NULL, "", "You have no unit \"%s\".", id);
        return NULL;
    }
    return owned;
}

keeping_instance *keeping_edit_unit(keeping_changes *changes, const char *id) {
    return keeping_find_unit(changes, id) != NULL ? keeping_edit(changes, id) : NULL;
}

static void take_back(keeping_changes *changes, const battle_gear *worn) {
    if (worn->id == NULL) {
        keeping_pay(changes, worn->item, 1);
        return;
    }

    // A backend's roster may have given the id to another since.
    keeping_add(changes, (keeping_instance){
                             .id = keeping_find(changes, worn->id) == NULL ? worn->id : NULL,
                             .item = worn->item,
                             .build = {.stats = worn->stats, .stat_count = worn->stat_count},
                         });
}

bool keeping_release(keeping_changes *changes, const char *id) {
    const keeping_instance *found = keeping_find(changes, id);
    if (found == NULL) {
        return keeping_refuse_missing(changes, "", "owned unit or gear", id);
    }

    keeping_instance gone = *found;
    keeping_remove(changes, id);
    for (size_t i = 0; i < gone.build.gear_count; i++) {
        take_back(changes, &gone.build.gear[i]);
    }
    return gone.item != NULL || lineup_let_go(changes, &gone);
}

int64_t keeping_next_exp(const battle_pack *pack, const keeping_instance *owned) {
    const unit_row *row =
        owned->item == NULL ? pack_find(pack, TABLE_UNITS, owned->build.unit) : NULL;
    int level = owned->build.level;
    return row != NULL && row->exp_needed != NULL && level > 0 && level < row->max_level
               ? exp_needed(row, &owned->build, level + 1)
               : 0;
}

void keeping_sheet(keeping_changes *changes, const keeping_instance *owned, battle_sheet *shown) {
    keeping_scene scene = scene_of(changes, NULL, NULL, owned->id);
    battle_build_sheet(changes->pack, &owned->build, changes->player.level, &scene.reader, shown);
}

int64_t keeping_max_hp(keeping_changes *changes, const keeping_instance *owned) {
    keeping_scene scene = scene_of(changes, NULL, NULL, owned->id);
    return battle_build_max_hp(changes->pack, &owned->build, changes->player.level, &scene.reader);
}

void keeping_give_exp(keeping_changes *changes, keeping_instance *owned, int64_t exp) {
    const unit_row *row = pack_find(changes->pack, TABLE_UNITS, owned->build.unit);
    if (row == NULL || row->exp_needed == NULL) {
        return;
    }

    take_own_level(changes, row, owned);
    int64_t most = fixed_max(owned->exp, exp_needed(row, &owned->build, row->max_level));
    owned->exp += fixed_clamp(exp, 0, most - owned->exp);
    while (owned->build.level < row->max_level &&
           owned->exp >= exp_needed(row, &owned->build, owned->build.level + 1)) {
        owned->build.level++;
    }
}

static bool has_skill(const battle_pack *pack, const battle_build *build, const char *skill) {
    battle_build trial = {
        .unit = build->unit, .skills = &(battle_skill_level){skill, 1}, .skill_count = 1};
    failure why;
    return roster_has_learned(build, skill) || battle_check_build(pack, &trial, &why);
}

bool keeping_evolve(keeping_changes *changes, keeping_instance *owned, const char *kind) {
    const unit_row *row = pack_find(changes->pack, TABLE_UNITS, kind);
    if (row == NULL || !roster_is_ownable(row)) {
        return keeping_refuse_missing(changes, "unit", "hero or pet", kind);
    }

    battle_build *build = &owned->build;
    build->unit = row->head.id;
    roll_missing(changes, row->rolls, build);
    if (row->exp_needed != NULL) {
        take_own_level(changes, row, owned);
    }

    battle_skill_level *kept = arena_new(changes->pool, build->skill_count, sizeof *kept);
    size_t count = 0;
    for (size_t i = 0; i < build->skill_count; i++) {
        if (has_skill(changes->pack, build, build->skills[i].skill)) {
            kept[count++] = build->skills[i];
        }
    }
    build->skills = kept;
    build->skill_count = count;
    return true;
}

bool keeping_learn(keeping_changes *changes, keeping_instance *owned, const char *skill) {
    const skill_row *row = pack_find(changes->pack, TABLE_SKILLS, skill);
    battle_build *build = &owned->build;
    if (row == NULL || !row->learnable) {
        return keeping_refuse_missing(changes, "skill", "learnable skill", skill);
    }
    if (has_skill(changes->pack, build, skill)) {
        return keeping_refuse(changes, "owned", "", "\"%s\" already has the skill \"%s\".",
                              owned->id, skill);
    }
    if (build->learned_count >= PACK_LEARNED_SKILLS_MAX) {
        return keeping_refuse(changes, "full", "", "A unit can learn at most %d skills.",
                              PACK_LEARNED_SKILLS_MAX);
    }

    const char **learned =
        grow(changes->pool, build->learned, build->learned_count, 1, sizeof *learned);
    learned[build->learned_count++] = row->head.id;
    build->learned = learned;
    return true;
}

bool instances_raise_skill(keeping_changes *changes, battle_build *build, const skill_row *skill) {
    battle_skill_level raised = {skill->head.id, 1};
    if (!has_skill(changes->pack, build, raised.skill)) {
        return keeping_refuse(changes, NULL, "skill", "The unit \"%s\" has no skill \"%s\".",
                              build->unit, raised.skill);
    }
    raised.level = roster_skill_level(build, skill) + 1;
    if (raised.level > skill->max_level) {
        return keeping_refuse(changes, NULL, "skill",
                              "The skill \"%s\" is at its highest level, %d.", raised.skill,
                              skill->max_level);
    }

    battle_skill_level *levels = arena_new(changes->pool, build->skill_count + 1, sizeof *levels);
    size_t count = 0;
    for (size_t i = 0; i < build->skill_count; i++) {
        if (!text_equal(build->skills[i].skill, raised.skill)) {
            levels[count++] = build->skills[i];
        }
    }
    levels[count++] = raised;
    build->skills = levels;
    build->skill_count = count;
    return true;
}

// Leaves room in the build's gear for one more.
static battle_gear *empty_slot(keeping_changes *changes, battle_build *build, const char *slot) {
    battle_gear *gear = arena_new(changes->pool, build->gear_count + 1, sizeof *gear);
    size_t count = 0;
    for (size_t i = 0; i < build->gear_count; i++) {
        if (text_equal(build->gear[i].slot, slot)) {
            take_back(changes, &build->gear[i]);
        } else {
            gear[count++] = build->gear[i];
        }
    }
    build->gear = gear;
    build->gear_count = count;
    return gear;
}

static bool take_off(keeping_changes *changes, battle_build *build, const char *slot) {
    size_t before = build->gear_count;
    empty_slot(changes, build, slot);
    changes->is_missing = build->gear_count == before;
    return !changes->is_missing ||
           keeping_refuse(changes, NULL, "", "Nothing is in the slot \"%s\".", slot);
}

bool keeping_equip(keeping_changes *changes, keeping_instance *owned, const char *item,
                   const char *slot) {
    if (item == NULL) {
        return take_off(changes, &owned->build, slot);
    }

    const keeping_instance *piece = keeping_find(changes, item);
    battle_gear worn = {.item = item};
    if (piece != NULL && piece->item != NULL) {
        worn = (battle_gear){NULL, piece->item, item, piece->build.stats, piece->build.stat_count};
    }
    if (!battle_pack_has_item(changes->pack, worn.item)) {
        return keeping_refuse_missing(changes, "", "item", worn.item);
    }
    if (!battle_check_gear(changes->pack, &owned->build, worn.item, &worn.slot, &changes->why)) {
        return false;
    }

    if (worn.id != NULL) {
        keeping_remove(changes, item);
    } else if (!keeping_charge(changes, (battle_amounts){&(battle_amount){item, 1}, 1})) {
        return false;
    }
    battle_gear *gear = empty_slot(changes, &owned->build, worn.slot);
    gear[owned->build.gear_count++] = worn;
    return true;
}

void keeping_give_starters(keeping_changes *changes) {
    battle_builds units = battle_starter_units(changes->pack);
    const char **ids = arena_new(changes->pool, units.count, sizeof *ids);
    for (size_t i = 0; i < units.count; i++) {
        ids[i] = keeping_make_unit(changes, units.entries[i].unit)->id;
    }
    changes->lineup = (keeping_ids){ids, units.count};
    changes->sets_lineup = true;

    battle_amounts assets = battle_starter_assets(changes->pack);
    for (size_t i = 0; i < assets.count; i++) {
        keeping_give(changes, assets.entries[i].asset, assets.entries[i].count);
    }
}
