// The tables' rules for what a player owns between battles.
#include "battle/rules/roster.h"

int battle_level_for_exp(const battle_pack *pack, int64_t exp) {
    size_t level = 1;
    while (level < pack->level_exp.count && pack->level_exp.at[level] <= exp) {
        level++;
    }
    return (int)level;
}

battle_builds battle_starter_units(const battle_pack *pack) {
    return pack->starter_units;
}

battle_amounts battle_starter_assets(const battle_pack *pack) {
    return pack->game->starter_assets;
}

size_t battle_companion_count(const battle_pack *pack) {
    return pack->tables[TABLE_COMPANIONS].count;
}

const battle_companion *battle_companion_at(const battle_pack *pack, size_t index) {
    const companion_row *row = pack_row(pack, TABLE_COMPANIONS, index);
    return row != NULL ? &row->shown : NULL;
}

int64_t battle_item_bag_limit(const battle_pack *pack, const char *item) {
    const item_row *row = pack_find(pack, TABLE_ITEMS, item);
    return row != NULL && row->skill != NULL ? row->bag_limit : 0;
}

bool roster_is_ownable(const unit_row *row) {
    return row->kind == UNIT_HERO || row->kind == UNIT_PET;
}

int roster_level(const battle_build *build, int owner_level) {
    return (int)fixed_clamp(build->level > 0 ? build->level : owner_level, 1, PACK_LEVEL_MAX);
}

int roster_skill_level(const battle_build *build, const skill_row *skill) {
    for (size_t i = 0; build != NULL && i < build->skill_count; i++) {
        if (strcmp(build->skills[i].skill, skill->head.id) == 0) {
            return build->skills[i].level;
        }
    }
    return 1;
}

bool roster_has_learned(const battle_build *build, const char *skill) {
    for (size_t i = 0; i < build->learned_count; i++) {
        if (strcmp(build->learned[i], skill) == 0) {
            return true;
        }
    }
    return false;
}

static const battle_stat_value *find_value(const battle_stat_value *values, size_t count,
                                           const char *stat) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(values[i].stat, stat) == 0) {
            return &values[i];
        }
    }
    return NULL;
}

size_t roster_roll(row_map rolls, const battle_build *build, const profile *known,
                   battle_stat_value rolled[PACK_ROLLS_MAX]) {
    size_t count = 0;
    for (size_t i = 0; i < rolls.count; i++) {
        const char *stat = rolls.at[i].key;
        if (build == NULL || find_value(build->stats, build->stat_count, stat) == NULL) {
            rolled[count++] =
                (battle_stat_value){stat, evaluate(&(reader){.profile = known}, rolls.at[i].value)};
        }
    }
    return count;
}

static fixed bounded(fixed value) {
    return fixed_clamp(value, -FIXED_MAX, FIXED_MAX);
}

fixed roster_base_stat(const unit_row *row, const battle_build *build, const stat_row *stat,
                       const profile *known) {
    const battle_stat_value *own =
        build != NULL ? find_value(build->stats, build->stat_count, stat->head.id) : NULL;
    const formula *listed = row->stats_by_slot[stat->slot];
    fixed value = own != NULL      ? bounded(own->value)
                  : listed != NULL ? evaluate(&(reader){.profile = known}, listed)
                                   : stat->fallback;

    for (size_t i = 0; build != NULL && i < build->gear_count; i++) {
        const battle_gear *worn = &build->gear[i];
        const battle_stat_value *added = find_value(worn->stats, worn->stat_count, stat->head.id);
        value = added != NULL ? bounded(value + bounded(added->value)) : value;
    }
    return value;
}

static const unit_row *find_unit(const battle_pack *pack, const char *id, failure *why) {
    const unit_row *row = pack_find(pack, TABLE_UNITS, id);
    if (row == NULL) {
        failure_set_field(why, "unit", "There is no unit \"%s\".", id);
    }
    return row;
}

static bool lists(skill_list skills, const skill_row *skill) {
    for (size_t i = 0; i < skills.count; i++) {
        if (skills.at[i] == skill) {
            return true;
        }
    }
    return false;
}

static const skill_row *find_skill(const battle_pack *pack, const unit_row *row,
                                   const battle_build *build, const char *id, failure *why) {
    const skill_row *skill = pack_find(pack, TABLE_SKILLS, id);
    if (!lists(row->skills, skill) && !lists(row->deck, skill) &&
        !(skill != NULL && roster_has_learned(build, id)) &&
        !(roster_is_ownable(row) && lists(pack->game->common_skills, skill))) {
        failure_set_field(why, "skill", "The unit \"%s\" has no skill \"%s\".", row->head.id, id);
        return NULL;
    }
    return skill;
}

static bool check_values(const battle_pack *pack, const battle_stat_value *values, size_t count,
                         const char *field, failure *why) {
    for (size_t i = 0; i < count; i++) {
        if (pack_find(pack, TABLE_STATS, values[i].stat) == NULL) {
            return failure_set_field(why, field, "There is no stat \"%s\".", values[i].stat);
        }
    }
    return true;
}

bool battle_check_piece(const battle_pack *pack, const char *item, const battle_stat_value *stats,
                        size_t count, failure *why) {
    const item_row *row = pack_find(pack, TABLE_ITEMS, item);
    if (row == NULL) {
        return failure_set_field(why, "item", "There is no item \"%s\".", item);
    }
    if (row->gear_slot == NULL) {
        return failure_set_field(why, "item", "The item \"%s\" cannot be worn.", item);
    }
    return check_values(pack, stats, count, "stats", why);
}

bool battle_check_gear(const battle_pack *pack, const battle_build *build, const char *item,
                       const char **slot, failure *why) {
    if (!battle_check_piece(pack, item, NULL, 0, why)) {
        return false;
    }
    *slot = ((const item_row *)pack_find(pack, TABLE_ITEMS, item))->gear_slot->id;
    return find_unit(pack, build->unit, why) != NULL;
}

static bool check_learned(const battle_pack *pack, const battle_build *build, failure *why) {
    for (size_t i = 0; i < build->learned_count; i++) {
        const skill_row *skill = pack_find(pack, TABLE_SKILLS, build->learned[i]);
        if (skill == NULL || !skill->learnable) {
            return failure_set_field(why, "learned", "There is no learnable skill \"%s\".",
                                     build->learned[i]);
        }
    }
    return build->learned_count <= PACK_LEARNED_SKILLS_MAX ||
           failure_set_field(why, "learned", "A unit can learn at most %d skills.",
                             PACK_LEARNED_SKILLS_MAX);
}

static bool check_worn(const battle_pack *pack, const battle_build *build, failure *why) {
    for (size_t i = 0; i < build->gear_count; i++) {
        const battle_gear *worn = &build->gear[i];
        const char *slot = "";
        if (!battle_check_gear(pack, build, worn->item, &slot, why)) {
            return failure_set_field(why, "gear", "%s", why->message);
        }
        if (strcmp(slot, worn->slot) != 0) {
            return failure_set_field(why, "gear",
                                     "The item \"%s\" goes in the slot \"%s\", not \"%s\".",
                                     worn->item, slot, worn->slot);
        }
        if (!check_values(pack, worn->stats, worn->stat_count, "pieces", why)) {
            return false;
        }
        for (size_t j = 0; j < i; j++) {
            if (strcmp(slot, build->gear[j].slot) == 0) {
                return failure_set_field(why, "gear", "The slot \"%s\" holds only one item.", slot);
            }
        }
    }
    return true;
}

bool battle_check_build(const battle_pack *pack, const battle_build *build, failure *why) {
    const unit_row *row = find_unit(pack, build->unit, why);
    if (row == NULL) {
        return false;
    }
    if (build->level < 0 || build->level > PACK_LEVEL_MAX) {
        return failure_set_field(why, "level", "A unit's level is from 1 to %d.", PACK_LEVEL_MAX);
    }
    if (build->hp < 0) {
        return failure_set_field(why, "hp", "A unit's HP cannot be negative.");
    }

    for (size_t i = 0; i < build->skill_count; i++) {
        const skill_row *skill = find_skill(pack, row, build, build->skills[i].skill, why);
        if (skill == NULL) {
            return failure_set_field(why, "skills", "%s", why->message);
        }
        if (build->skills[i].level < 1 || build->skills[i].level > skill->max_level) {
            return failure_set_field(why, "skills", "The level of \"%s\" is from 1 to %d.",
                                     skill->head.id, skill->max_level);
        }
    }
    return check_values(pack, build->stats, build->stat_count, "stats", why) &&
           check_learned(pack, build, why) && check_worn(pack, build, why);
}

static const char *id_of(const battle_build *build) {
    return build->id != NULL ? build->id : build->unit;
}

bool battle_check_lineup(const battle_pack *pack, battle_builds lineup, failure *why) {
    int heroes = 0;
    int pets = 0;
    for (size_t i = 0; i < lineup.count; i++) {
        const unit_row *row = find_unit(pack, lineup.entries[i].unit, why);
        if (row == NULL) {
            return false;
        }
        if (!roster_is_ownable(row)) {
            return failure_set_field(why, "units", "The unit \"%s\" is neither a hero nor a pet.",
                                     row->head.id);
        }
        for (size_t j = 0; j < i; j++) {
            if (strcmp(id_of(&lineup.entries[j]), id_of(&lineup.entries[i])) == 0) {
                return failure_set_field(why, "units", "The unit \"%s\" is in the line-up twice.",
                                         id_of(&lineup.entries[i]));
            }
        }
        heroes += row->kind == UNIT_HERO;
        pets += row->kind == UNIT_PET;
    }

    const game_row *game = pack->game;
    if (heroes > game->max_heroes || pets > game->max_pets) {
        return failure_set_field(why, "units", "A line-up has room for heroes: %d, and pets: %d.",
                                 game->max_heroes, game->max_pets);
    }
    return heroes > 0 || failure_set_field(why, "units", "A line-up needs a hero.");
}
