// Writes the fields of events and states. An event that changes the state is written by
// the same functions as that part of the state, so the two cannot drift apart.
#pragma once

#include "battle/state/engine.h"

void tell_overflow(engine *run);

// Comes before each event and each entry of a state, so that their fields need no check each.
static inline void tell_make_room(engine *run) {
    if (run->next_field > run->fields + FIELDS_MAX) {
        tell_overflow(run);
    }
}

// Every view sees the new field, unless the caller narrows its `views`.
static inline battle_field *tell_field(engine *run, const char *key, battle_field_type type) {
    battle_field *field = run->next_field++;
    field->key = key;
    field->key_length = (uint8_t)(key != NULL ? strlen(key) : 0);
    field->type = (uint8_t)type;
    field->views = ALL_VIEWS;
    field->spare = 0;
    return field;
}

static inline battle_field *tell_value(engine *run, const char *key, battle_field_type type,
                                       int64_t value) {
    battle_field *field = tell_field(run, key, type);
    field->value = value;
    return field;
}

static inline battle_field *tell_integer(engine *run, const char *key, int64_t value) {
    return tell_value(run, key, BATTLE_FIELD_INTEGER, value);
}

static inline battle_field *tell_number(engine *run, const char *key, fixed value) {
    return tell_value(run, key, BATTLE_FIELD_NUMBER, value);
}

static inline void tell_flag(engine *run, const char *key, bool value) {
    tell_value(run, key, BATTLE_FIELD_FLAG, value);
}

static inline battle_field *tell_name(engine *run, const char *key, const char *name) {
    battle_field *field = tell_field(run, key, BATTLE_FIELD_NAME);
    field->text = name;
    return field;
}

static inline void tell_text(engine *run, const char *key, const char *text) {
    tell_field(run, key, BATTLE_FIELD_TEXT)->text = text;
}

static inline battle_field *tell_object(engine *run, const char *key) {
    return tell_field(run, key, BATTLE_FIELD_OBJECT);
}

static inline battle_field *tell_list(engine *run, const char *key) {
    return tell_field(run, key, BATTLE_FIELD_LIST);
}

static inline void tell_end(engine *run, battle_field *opened) {
    bool is_list = opened->type == BATTLE_FIELD_LIST;
    battle_field *end =
        tell_field(run, NULL, is_list ? BATTLE_FIELD_LIST_END : BATTLE_FIELD_OBJECT_END);
    opened->value = end - opened;
}

// A number under the id of its row.
static inline battle_field *tell_under(engine *run, const row_head *row, fixed value) {
    battle_field *field = tell_number(run, NULL, value);
    field->key = row->id;
    field->key_length = row->id_length;
    return field;
}

// The id of a unit, for those who can see it; or nothing for NULL.
static inline void tell_who(engine *run, const char *key, const unit *who) {
    if (who != NULL) {
        tell_integer(run, key, who->id)->views = who->views;
    }
}

static inline void tell_unit(engine *run, const char *key, thing what) {
    tell_who(run, key, thing_as_unit(run->state, what));
}

static inline void tell_point(engine *run, point spot) {
    tell_number(run, "x", spot.x);
    tell_number(run, "y", spot.y);
}

// What has been told since the latest advance's events.
static inline battle_record tell_answer(const engine *run) {
    const battle_field *first = run->fields + run->event_fields;
    return (battle_record){first, run->fault == NULL ? (size_t)(run->next_field - first) : 0};
}

// What tell_views does not answer itself.
uint8_t tell_views_behind(const engine *run, thing holder, visibility visible);

// Who may see what is this visible, of a thing.
static inline uint8_t tell_views(const engine *run, thing holder, visibility visible) {
    const unit *who = thing_as_unit(run->state, holder);
    return who != NULL && visible == VISIBLE_ALL ? who->views
                                                 : tell_views_behind(run, holder, visible);
}

void tell_new_time(engine *run);

// Tells the time, if it has moved.
static inline void tell_time(engine *run) {
    if (run->told_time != run->state->time) {
        tell_new_time(run);
    }
}

// Adds `cause`: the status, projectile, field or delayed skill whose doing an event is.
void tell_cause(engine *run, const context *cause);

// Whether it is part of a skill that its user has had to wait for.
static inline bool tell_is_delayed(const engine *run, const context *cause) {
    const unit *who = run->state->line.busy != 0 ? thing_as_unit(run->state, cause->owner) : NULL;
    return who != NULL && unit_is_busy(who) && who->cast.action == cause->action &&
           cause->skill != NOTHING;
}

// Opens an event, which `cause` may be NULL for. One that nobody sees is dropped as it is closed.
static inline battle_field *tell_event(engine *run, const context *cause, const char *kind,
                                       uint8_t views) {
    tell_time(run);
    tell_make_room(run);
    battle_field *event = tell_object(run, NULL);
    event->views = views;
    tell_name(run, "kind", kind);
    if (cause != NULL && cause->action != 0) {
        tell_integer(run, "action", cause->action);
    }
    if (cause != NULL && cause->hit != 0) {
        tell_integer(run, "hit", cause->hit);
    }
    if (cause != NULL && (cause->status != NOTHING || cause->object_effect != NO_OBJECT ||
                          tell_is_delayed(run, cause))) {
        tell_cause(run, cause);
    }
    return event;
}

static inline void tell_event_end(engine *run, battle_field *event) {
    if (event->views == 0) {
        run->next_field = event;
        return;
    }
    event->value = tell_field(run, NULL, BATTLE_FIELD_OBJECT_END) - event;
    run->event_count++;
}

// Opens an event that happens to the context's target, with `source` and `target`.
battle_field *tell_event_on(engine *run, const context *cause, const char *kind);

// Opens the `set` of an entry of a list.
static inline battle_field *tell_set(engine *run, const char *list, int id) {
    tell_name(run, "list", list);
    tell_integer(run, "id", id);
    return tell_object(run, "set");
}

void tell_remove(engine *run, const char *list, int id);

// Whole events.
void tell_limit(engine *run, const context *cause, limit_kind kind);

// Tells of those that engine_limit has noted.
void tell_noted_limits(engine *run);

// `meant` is the skill that the unit was to use, or NULL.
void tell_skip(engine *run, const unit *who, const skill_row *meant, const char *reason);

void tell_cancel(engine *run, const context *cause, const frame *event, const char *reason);

// A new round or wave.
void tell_count(engine *run, const char *kind, int number);

// Closes an advance with any limit still untold, the areas of skills in progress, and the order.
void tell_forecast(engine *run);

void tell_place(engine *run, const context *cause, const unit *who);
void tell_status(engine *run, const context *cause, const status *held, bool is_new, uint8_t views);
void tell_status_end(engine *run, const context *cause, const status *held, end_reason reason,
                     uint8_t views);
void tell_bag(engine *run, const context *cause, int seat_index, const item_row *used);

// Moves a unit, with its statuses, into and out of views, so that `views` are those that have it.
void tell_unit_views(engine *run, const context *cause, unit *who, uint8_t views);

// Who may see a unit that is present.
uint8_t tell_views_of(const unit *who);

// describe.c: the members of the state's parts.
void describe_unit(engine *run, const unit *who);
void describe_restrictions(engine *run, const unit *who);
void describe_casting(engine *run, const unit *who);
void describe_area(engine *run, const unit *who);
void describe_skills(engine *run, const unit *who);
void describe_status(engine *run, const status *held);
void describe_status_numbers(engine *run, const status *held);
void describe_bag(engine *run, const seat *owner);
void describe_object(engine *run, const object *flying);
void describe_order(engine *run);

// The designers' resources of a holder, as members.
void describe_resources(engine *run, resource_scope scope, thing holder);
