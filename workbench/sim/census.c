#include "workbench/sim/census.h"

#include "base/memory.h"
#include "base/text.h"

#define IS(word)                                                                                   \
    (field->key_length == sizeof(word) - 1 && memcmp(field->key, word, sizeof(word) - 1) == 0)

static void read_name(census_event *event, const battle_field *field) {
    event->kind = IS("kind") ? field->text : event->kind;
    event->skill = IS("skill") ? field->text : event->skill;
    event->status = IS("status") ? field->text : event->status;
    event->reason = IS("reason") ? field->text : event->reason;
    event->row = IS("unit") ? field->text : event->row;
}

static void read_value(census_event *event, const battle_field *field) {
    event->set = IS("set") ? field : event->set;
    event->hp = IS("hp") ? field : event->hp;
    event->winner = IS("winner") ? field : event->winner;
    event->id = IS("id") ? field->value : event->id;
    event->side = IS("side") ? field->value : event->side;
    event->action = IS("action") ? field->value : event->action;
    event->unit = IS("unit") ? field->value : event->unit;
    event->source = IS("source") ? field->value : event->source;
    event->target = IS("target") ? field->value : event->target;
    event->crit = IS("crit") ? field->value != 0 : event->crit;
}

census_event census_read(const battle_field *object) {
    census_event event = {0};
    for (const battle_field *field = object + 1; field < object + object->value;
         field = battle_field_next(field)) {
        if (census_can_see(field)) {
            bool is_text = field->type == BATTLE_FIELD_NAME || field->type == BATTLE_FIELD_TEXT;
            (is_text ? read_name : read_value)(&event, field);
        }
    }
    return event;
}

static void add_unit(census *self, const battle_pack *pack, int64_t id,
                     const battle_field *object) {
    census_event unit = census_read(object);
    size_t place = (size_t)(id != 0 ? id : unit.id);
    if (place >= self->capacity) {
        self->capacity = 2 * place + 1;
        self->units = memory_resize(self->units, self->capacity, sizeof *self->units);
    }
    while (self->count <= place) {
        self->units[self->count++] = (census_unit){0};
    }
    self->units[place] =
        (census_unit){pack_find(pack, TABLE_UNITS, unit.row), (int)unit.side, unit.hp->value, true};
}

void census_begin(census *self, const battle_pack *pack, battle_record state) {
    self->count = 0;
    for (const battle_field *field = state.fields; field < state.fields + state.count;
         field = battle_field_next(field)) {
        for (const battle_field *unit = field + 1; IS("units") && unit < field + field->value;
             unit = battle_field_next(unit)) {
            add_unit(self, pack, 0, unit);
        }
    }
}

const census_unit *census_find(const census *self, int64_t id) {
    return (size_t)id < self->count && self->units[id].row != NULL ? &self->units[id] : NULL;
}

int64_t census_follow(census *self, const battle_pack *pack, const census_event *event) {
    if (text_equal(event->kind, "enter")) {
        add_unit(self, pack, event->id, event->set);
    }
    if (census_find(self, event->target) == NULL) {
        return 0;
    }

    census_unit *target = &self->units[event->target];
    int64_t before = target->hp;
    target->hp = event->hp != NULL ? event->hp->value : before;
    target->alive =
        (target->alive && !text_equal(event->kind, "death")) || text_equal(event->kind, "revive");
    return target->hp - before;
}
