#include "workbench/sim/census.h"

#include "base/memory.h"

const battle_member *census_member(const battle_member *object, battle_key key) {
    return battle_record_find(battle_record_inside(object), key, BATTLE_VIEW_FULL);
}

int64_t census_value(const battle_member *object, battle_key key) {
    const battle_member *member = census_member(object, key);
    return member != NULL ? member->value : 0;
}

const char *census_text(const battle_member *object, battle_key key) {
    const battle_member *member = census_member(object, key);
    return member != NULL ? member->text : NULL;
}

static void add_unit(census *self, const battle_pack *pack, int64_t id,
                     const battle_member *object) {
    size_t place = (size_t)id;
    if (place >= self->capacity) {
        self->capacity = 2 * place + 1;
        self->units = memory_resize(self->units, self->capacity, sizeof *self->units);
    }
    while (self->count <= place) {
        self->units[self->count++] = (census_unit){0};
    }
    self->units[place] = (census_unit){
        pack_find(pack, TABLE_UNITS, census_text(object, BATTLE_KEY_UNIT)),
        (int)census_value(object, BATTLE_KEY_SIDE), census_value(object, BATTLE_KEY_HP), true};
}

void census_begin(census *self, const battle_pack *pack, battle_record state) {
    self->count = 0;
    const battle_member *list = battle_record_find(state, BATTLE_KEY_UNITS, BATTLE_VIEW_FULL);
    for (const battle_member *unit = list + 1; unit < list + list->value;
         unit = battle_member_next(unit)) {
        add_unit(self, pack, census_value(unit, BATTLE_KEY_ID), unit);
    }
}

const census_unit *census_find(const census *self, int64_t id) {
    return (size_t)id < self->count && self->units[id].row != NULL ? &self->units[id] : NULL;
}

int64_t census_follow(census *self, const battle_pack *pack, const battle_member *event) {
    if (event->kind == BATTLE_EVENT_ENTER) {
        add_unit(self, pack, census_value(event, BATTLE_KEY_ID),
                 census_member(event, BATTLE_KEY_SET));
    }
    int64_t id = census_value(event, BATTLE_KEY_TARGET);
    if (census_find(self, id) == NULL) {
        return 0;
    }

    census_unit *target = &self->units[id];
    int64_t before = target->hp;
    const battle_member *hp = census_member(event, BATTLE_KEY_HP);
    target->hp = hp != NULL ? hp->value : before;
    target->alive =
        (target->alive && event->kind != BATTLE_EVENT_DEATH) || event->kind == BATTLE_EVENT_REVIVE;
    return target->hp - before;
}
