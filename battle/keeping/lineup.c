// Who fights, under tables that may have changed since the line-up was set.
#include "base/text.h"
#include "battle/keeping/instances.h"
#include "battle/rows.h"

// The rules of a line-up look only at ids and kinds, so no instance is read for them.
static battle_build outline(const keeping_entry *entry) {
    return (battle_build){.unit = entry->kind, .id = entry->id};
}

static bool is_listed(keeping_ids ids, size_t count, const char *id) {
    for (size_t i = 0; i < count; i++) {
        if (text_equal(ids.entries[i], id)) {
            return true;
        }
    }
    return false;
}

static bool is_hero(const battle_pack *pack, const char *kind) {
    const unit_row *row = pack_find(pack, TABLE_UNITS, kind);
    return row != NULL && row->kind == UNIT_HERO;
}

bool keeping_set_lineup(keeping_changes *changes, keeping_ids units) {
    battle_build *builds = arena_new(changes->pool, units.count, sizeof *builds);
    for (size_t i = 0; i < units.count; i++) {
        const char *id = units.entries[i];
        const keeping_instance *unit = keeping_find(changes, id);
        if (unit == NULL || unit->item != NULL || is_listed(units, i, id)) {
            changes->is_malformed = true;
            return keeping_refuse(changes, NULL, "units", "\"%s\" is %s.", id,
                                  is_listed(units, i, id) ? "in the line-up twice"
                                                          : "not among the player's units");
        }
        builds[i] = (battle_build){.unit = unit->build.unit, .id = id};
    }

    if (!battle_check_lineup(changes->pack, (battle_builds){builds, units.count}, &changes->why)) {
        changes->reason = "lineup";
        return false;
    }
    changes->lineup = units;
    changes->sets_lineup = true;
    return true;
}

static bool has_hero(const keeping_changes *changes) {
    for (const keeping_change *change = changes->instances; change != NULL; change = change->next) {
        if (change->verb != KEEPING_RELEASED && change->instance.item == NULL &&
            is_hero(changes->pack, change->instance.build.unit)) {
            return true;
        }
    }

    const keeping_collection *owned = &changes->player.collection;
    for (const keeping_entry *entry = owned->entries; entry < owned->entries + owned->count;
         entry++) {
        const keeping_instance *unit = !entry->is_gear && is_hero(changes->pack, entry->kind)
                                           ? keeping_find(changes, entry->id)
                                           : NULL;
        if (unit != NULL && is_hero(changes->pack, unit->build.unit)) {
            return true;
        }
    }
    return false;
}

bool lineup_let_go(keeping_changes *changes, const keeping_instance *gone) {
    keeping_ids before = changes->lineup;
    if (is_listed(before, before.count, gone->id)) {
        const char **ids = arena_new(changes->pool, before.count, sizeof *ids);
        changes->lineup = (keeping_ids){ids, 0};
        changes->sets_lineup = true;
        for (size_t i = 0; i < before.count; i++) {
            if (!text_equal(before.entries[i], gone->id)) {
                ids[changes->lineup.count++] = before.entries[i];
            }
        }
    }
    return !is_hero(changes->pack, gone->build.unit) || has_hero(changes) ||
           keeping_refuse(changes, "lineup", "",
                          "\"%s\" is the last hero, and a line-up needs one.", gone->id);
}

static bool may_field(const battle_pack *pack, const battle_build *builds, size_t count) {
    failure why;
    return battle_check_lineup(pack, (battle_builds){builds, count}, &why);
}

// One in the line-up goes before one who is only owned. Its `unit` is NULL if there is none.
static battle_build first_hero(const battle_pack *pack, const keeping_collection *owned,
                               battle_builds chosen) {
    for (size_t i = 0; i < chosen.count; i++) {
        if (is_hero(pack, chosen.entries[i].unit)) {
            return chosen.entries[i];
        }
    }
    for (size_t i = 0; i < owned->count; i++) {
        if (!owned->entries[i].is_gear && is_hero(pack, owned->entries[i].kind)) {
            return outline(&owned->entries[i]);
        }
    }
    return (battle_build){0};
}

keeping_ids keeping_fitted_lineup(const battle_pack *pack, const keeping_collection *owned,
                                  arena *pool) {
    battle_build *chosen = arena_new(pool, owned->lineup.count, sizeof *chosen);
    size_t count = 0;
    for (size_t i = 0; i < owned->lineup.count; i++) {
        const keeping_entry *entry = keeping_entry_of(owned, owned->lineup.entries[i]);
        if (entry != NULL) {
            chosen[count++] = outline(entry);
        }
    }
    if (count == owned->lineup.count && may_field(pack, chosen, count)) {
        return owned->lineup;
    }

    battle_build hero = first_hero(pack, owned, (battle_builds){chosen, count});
    const char **ids = arena_new(pool, count + 1, sizeof *ids);
    keeping_ids fitted = {ids, 0};
    if (hero.unit == NULL) {
        return fitted;
    }
    if (!is_listed(owned->lineup, owned->lineup.count, hero.id)) {
        ids[fitted.count++] = hero.id;
    }

    // The rules judge only a line-up that has a hero, so each trial starts with this one.
    battle_build *trial = arena_new(pool, count + 1, sizeof *trial);
    size_t admitted = 0;
    trial[admitted++] = hero;
    for (size_t i = 0; i < count; i++) {
        trial[admitted] = chosen[i];
        bool joins = may_field(pack, trial, admitted + 1);
        admitted += joins ? 1 : 0;
        if (joins || chosen[i].id == hero.id) {
            ids[fitted.count++] = chosen[i].id;
        }
    }
    return fitted;
}

static bool fits(const battle_pack *pack, battle_build build) {
    failure why;
    return battle_check_build(pack, &build, &why);
}

// A skill whose max_level has dropped stays as high as it may.
static void fit_skills(const battle_pack *pack, const battle_build *whole, battle_build *fitted,
                       arena *pool) {
    const char **learned = arena_new(pool, whole->learned_count, sizeof *learned);
    fitted->learned = learned;
    for (size_t i = 0; i < whole->learned_count; i++) {
        learned[fitted->learned_count++] = whole->learned[i];
        fitted->learned_count -= fits(pack, *fitted) ? 0 : 1;
    }

    battle_skill_level *skills = arena_new(pool, whole->skill_count, sizeof *skills);
    fitted->skills = skills;
    for (size_t i = 0; i < whole->skill_count; i++) {
        battle_skill_level *skill = &skills[fitted->skill_count++];
        *skill = whole->skills[i];
        while (skill->level > 0 && !fits(pack, *fitted)) {
            skill->level--;
        }
        fitted->skill_count -= skill->level > 0 ? 0 : 1;
    }
}

static battle_build fit_build(const battle_pack *pack, const battle_build *whole, arena *pool) {
    battle_gear *gear = arena_new(pool, whole->gear_count, sizeof *gear);
    battle_stat_value *stats = arena_new(pool, whole->stat_count, sizeof *stats);
    battle_build fitted = *whole;
    fitted.gear = gear;
    fitted.stats = stats;
    fitted.skill_count = fitted.learned_count = fitted.gear_count = fitted.stat_count = 0;

    fit_skills(pack, whole, &fitted, pool);
    for (size_t i = 0; i < whole->gear_count; i++) {
        gear[fitted.gear_count++] = whole->gear[i];
        fitted.gear_count -= fits(pack, fitted) ? 0 : 1;
    }
    for (size_t i = 0; i < whole->stat_count; i++) {
        stats[fitted.stat_count++] = whole->stats[i];
        fitted.stat_count -= fits(pack, fitted) ? 0 : 1;
    }
    return fitted;
}

battle_builds keeping_fighters(const battle_pack *pack, const keeping_collection *owned,
                               arena *pool) {
    keeping_ids fitted = keeping_fitted_lineup(pack, owned, pool);
    if (fitted.count == 0 && owned->lineup.count > 0) {
        return battle_starter_units(pack);
    }

    battle_build *builds = arena_new(pool, fitted.count, sizeof *builds);
    size_t count = 0;
    for (size_t i = 0; i < fitted.count; i++) {
        keeping_instance *unit =
            keeping_open(owned, keeping_entry_of(owned, fitted.entries[i]), pool);
        if (unit != NULL) {
            unit->build.id = pack->changes_units ? unit->id : NULL;
            builds[count++] =
                fits(pack, unit->build) ? unit->build : fit_build(pack, &unit->build, pool);
        }
    }
    return (battle_builds){builds, count};
}
