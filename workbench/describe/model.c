#include "workbench/describe/model.h"

#include <stdlib.h>

#include "battle/rows.h"
#include "workbench/describe/describe.h"

int model_skill_level(const model *hero, const book_row *skill) {
    const char *most = book_text(skill, "max_level");
    long level_max = most != NULL ? strtol(most, NULL, 10) : 1;
    return level_max < hero->skill_level ? (int)level_max : hero->skill_level;
}

static battle_build *make_build(model *hero, int level) {
    size_t most = (size_t)cJSON_GetArraySize(json_member(hero->unit->cells, "skills")) + 1;
    battle_skill_level *levels = arena_new(&hero->pool, most, sizeof *levels);
    battle_build *build = arena_new(&hero->pool, 1, sizeof *build);
    *build = (battle_build){.unit = hero->unit->id, .level = level, .skills = levels};

    for (const cJSON *id = book_first_id(hero->unit, "skills"); id != NULL; id = book_next_id(id)) {
        const book_row *skill = book_find(hero->tables, "skills", id->valuestring);
        levels[build->skill_count++] =
            (battle_skill_level){skill->id, model_skill_level(hero, skill)};
    }
    return build;
}

// The battle is of the unit against its twin, and never begins.
bool model_pose(model *hero, int level, failure *why) {
    battle_builds alone = {make_build(hero, level), 1};
    battle_seat *seat = arena_new(&hero->pool, 1, sizeof *seat);
    battle_setup *setup = arena_new(&hero->pool, 1, sizeof *setup);
    *seat = (battle_seat){.player = "designer", .level = level, .lineup = alone};
    *setup =
        (battle_setup){.stage = DESCRIBE_STAGE, .seats = seat, .seat_count = 1, .enemies = alone};

    size_t size = battle_size(hero->pack, setup, why);
    if (size == 0) {
        return failure_set(why, "cannot describe %s: %s", hero->unit->id, why->message);
    }
    hero->work = memory_new(1, battle_workspace_size());
    hero->state = battle_start(arena_new(&hero->pool, 1, size), hero->pack, setup, hero->work);
    return true;
}

void model_free(model *hero) {
    free(hero->work);
    arena_free(&hero->pool);
}
