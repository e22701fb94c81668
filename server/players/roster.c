#include "server/players/roster.h"

#include "base/json_write.h"
#include "base/log.h"
#include "base/text.h"
#include "battle/battle.h"
#include "protocol/json/setup.h"
#include "server/players/wallet.h"

static void field_everyone(roster *owned, arena *pool) {
    owned->lineup = arena_new(pool, owned->units.count, sizeof *owned->lineup);
    owned->lineup_count = owned->units.count;
    for (size_t i = 0; i < owned->units.count; i++) {
        owned->lineup[i] = owned->units.entries[i].unit;
    }
}

static bool is_fielded(const roster *owned, const char *unit) {
    for (size_t i = 0; i < owned->lineup_count; i++) {
        if (text_equal(owned->lineup[i], unit)) {
            return true;
        }
    }
    return false;
}

bool roster_read_lineup(const cJSON *object, const char *key, arena *pool, roster *owned,
                        failure *why) {
    const cJSON *list = json_member(object, key);
    if (!members_check(MEMBERS({key, MEMBER_LIST, .maximum = BATTLE_UNITS_MAX}), object, NULL,
                       why)) {
        return false;
    }

    owned->lineup = arena_new(pool, (size_t)cJSON_GetArraySize(list), sizeof *owned->lineup);
    owned->lineup_count = 0;
    JSON_EACH (entry, list) {
        const char *unit = cJSON_GetStringValue(entry);
        if (unit == NULL) {
            return failure_set_field(why, key, "\"%s\" must be a list of units' ids.", key);
        }
        if (roster_find(owned, unit) == NULL) {
            return failure_set_field(why, key, "\"%s\" is not among the player's units.", unit);
        }
        if (is_fielded(owned, unit)) {
            return failure_set_field(why, key, "\"%s\" is in the line-up twice.", unit);
        }
        owned->lineup[owned->lineup_count++] = arena_string(pool, unit);
    }
    return true;
}

bool roster_read(const cJSON *object, arena *pool, roster *owned, failure *why) {
    if (!setup_read_units(object, pool, &owned->units, why)) {
        return false;
    }
    if (json_member(object, "lineup") == NULL) {
        field_everyone(owned, pool);
        return true;
    }
    return roster_read_lineup(object, "lineup", pool, owned, why);
}

void roster_write_members(buffer *out, const roster *owned) {
    setup_write_builds(out, "units", owned->units);
    json_array(out, "lineup");
    for (size_t i = 0; i < owned->lineup_count; i++) {
        json_string(out, NULL, owned->lineup[i]);
    }
    json_array_end(out);
}

const char *roster_text(const roster *owned, arena *pool) {
    buffer text = {0};
    json_object(&text, NULL);
    roster_write_members(&text, owned);
    json_object_end(&text);

    const char *copy = arena_copy(pool, text.data, text.length);
    buffer_free(&text);
    return copy;
}

roster roster_of(const struct player *player, arena *pool) {
    roster owned = {0};
    failure why = {0};
    arena parsed = {0};
    const cJSON *root = json_parse_in(&parsed, slice_of(player->roster), JSON_DEPTH_MAX, &why);
    if (root == NULL || !roster_read(root, pool, &owned, &why)) {
        log_about(LOG_LEVEL_ERROR, (log_subject){.player = player->id},
                  "the stored roster is damaged: %s", why.message);
        owned = (roster){.damaged = true};
    }
    arena_free(&parsed);
    return owned;
}

roster roster_of_starter(const battle_pack *pack, arena *pool) {
    roster owned = {.units = battle_starter_units(pack)};
    field_everyone(&owned, pool);
    return owned;
}

const battle_build *roster_find(const roster *owned, const char *unit) {
    for (size_t i = 0; i < owned->units.count; i++) {
        if (text_equal(owned->units.entries[i].unit, unit)) {
            return &owned->units.entries[i];
        }
    }
    return NULL;
}

battle_build *roster_edit(roster *owned, const char *unit, arena *pool) {
    const battle_build *found = roster_find(owned, unit);
    size_t count = owned->units.count;
    size_t index = found != NULL ? (size_t)(found - owned->units.entries) : count;

    battle_build *builds = arena_new(pool, count + 1, sizeof *builds);
    for (size_t i = 0; i < count; i++) {
        builds[i] = owned->units.entries[i];
    }
    builds[index].unit = unit;
    owned->units = (battle_builds){builds, found != NULL ? count : count + 1};
    return &builds[index];
}

battle_builds roster_lineup(const roster *owned, arena *pool) {
    battle_build *builds = arena_new(pool, owned->lineup_count, sizeof *builds);
    for (size_t i = 0; i < owned->lineup_count; i++) {
        builds[i] = *roster_find(owned, owned->lineup[i]);
    }
    return (battle_builds){builds, owned->lineup_count};
}

static bool fits(const battle_pack *pack, battle_build build) {
    failure why;
    return battle_check_build(pack, &build, &why);
}

// A skill whose max_level has dropped stays as high as it may.
static void fit_skills(const battle_pack *pack, const battle_build *whole, battle_build *fitted,
                       arena *pool) {
    battle_skill_level *skills = arena_new(pool, whole->skill_count + 1, sizeof *skills);
    fitted->skills = skills;
    fitted->skill_count = 0;
    for (size_t i = 0; i < whole->skill_count; i++) {
        battle_skill_level skill = whole->skills[i];
        battle_build alone = {.unit = whole->unit, .skills = &skill, .skill_count = 1};
        while (skill.level > 0 && !fits(pack, alone)) {
            skill.level--;
        }
        if (skill.level > 0) {
            skills[fitted->skill_count++] = skill;
        }
    }
}

static battle_build fit_build(const battle_pack *pack, const battle_build *whole, arena *pool) {
    battle_gear *gear = arena_new(pool, whole->gear_count + 1, sizeof *gear);
    battle_stat_value *stats = arena_new(pool, whole->stat_count + 1, sizeof *stats);
    battle_build fitted = {.unit = whole->unit,
                           .level = whole->level,
                           .gear = gear,
                           .name = whole->name,
                           .hp = whole->hp,
                           .stats = stats};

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

static bool may_field(const battle_pack *pack, battle_builds lineup) {
    failure why;
    return battle_check_lineup(pack, lineup, &why);
}

// A hero is a unit that can be fielded alone. One in the line-up goes before one who is only owned.
static const battle_build *first_hero(const roster *owned, battle_builds lineup,
                                      const battle_pack *pack) {
    const battle_builds lists[] = {lineup, owned->units};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list].count; i++) {
            if (may_field(pack, (battle_builds){&lists[list].entries[i], 1})) {
                return &lists[list].entries[i];
            }
        }
    }
    return NULL;
}

void roster_fit_lineup(roster *owned, const battle_pack *pack, arena *pool) {
    battle_builds chosen = roster_lineup(owned, pool);
    if (chosen.count == 0 || may_field(pack, chosen)) {
        return;
    }

    const battle_build *hero = first_hero(owned, chosen, pack);
    bool steps_in = hero != NULL && !is_fielded(owned, hero->unit);
    owned->lineup = arena_new(pool, chosen.count + 1, sizeof *owned->lineup);
    owned->lineup_count = 0;
    if (hero == NULL) {
        return;
    }
    if (steps_in) {
        owned->lineup[owned->lineup_count++] = hero->unit;
    }

    // The rules judge only a line-up that has a hero, so each trial starts with this one.
    battle_build *trial = arena_new(pool, chosen.count + 1, sizeof *trial);
    size_t admitted = 0;
    trial[admitted++] = *hero;
    for (size_t i = 0; i < chosen.count; i++) {
        trial[admitted] = chosen.entries[i];
        bool joins = may_field(pack, (battle_builds){trial, admitted + 1});
        admitted += joins ? 1 : 0;
        if (joins || &chosen.entries[i] == hero) {
            owned->lineup[owned->lineup_count++] = chosen.entries[i].unit;
        }
    }
}

battle_builds roster_playable_lineup(const roster *owned, const battle_pack *pack, arena *pool) {
    roster fitted = *owned;
    roster_fit_lineup(&fitted, pack, pool);
    if (fitted.lineup_count == 0 && owned->lineup_count > 0) {
        return battle_starter_units(pack);
    }

    battle_build *builds = arena_new(pool, fitted.lineup_count + 1, sizeof *builds);
    for (size_t i = 0; i < fitted.lineup_count; i++) {
        const battle_build *build = roster_find(owned, fitted.lineup[i]);
        builds[i] = fits(pack, *build) ? *build : fit_build(pack, build, pool);
    }
    return (battle_builds){builds, fitted.lineup_count};
}

battle_player roster_player(const struct core *core, const struct player *player,
                            const roster *owned) {
    return (battle_player){players_level(core, player), owned->units, wallet_of(player)};
}
