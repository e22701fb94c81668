// Writes the members of records, as battle/kinds.h declares them. An event that changes the state
// is written by the same functions as that part of the state, so the two cannot drift apart.
#pragma once

#include "battle/state/engine.h"

void tell_overflow(engine *run);

// Whether there is room for one more event, entry of a state, or skill of a prompt. Asking before
// each of those spares their members a check each.
static inline bool tell_has_room(const engine *run) {
    return run->next_member <= run->members + RECORD_MEMBERS_MAX;
}

// Faults the battle if there is none.
static inline void tell_make_room(engine *run) {
    if (!tell_has_room(run)) {
        tell_overflow(run);
    }
}

// Every view sees the new member, unless the caller narrows its `views`.
static inline battle_member *tell_member(engine *run, battle_key key, battle_type type) {
    battle_member *member = run->next_member++;
    member->key = (uint8_t)key;
    member->type = (uint8_t)type;
    member->views = ALL_VIEWS;
    member->kind = 0;
    return member;
}

static inline battle_member *tell_value(engine *run, battle_key key, battle_type type,
                                        int64_t value) {
    battle_member *member = tell_member(run, key, type);
    member->value = value;
    return member;
}

static inline battle_member *tell_integer(engine *run, battle_key key, int64_t value) {
    return tell_value(run, key, BATTLE_TYPE_INTEGER, value);
}

static inline battle_member *tell_number(engine *run, battle_key key, fixed value) {
    return tell_value(run, key, BATTLE_TYPE_NUMBER, value);
}

static inline void tell_flag(engine *run, battle_key key, bool value) {
    tell_value(run, key, BATTLE_TYPE_FLAG, value);
}

static inline battle_member *tell_name(engine *run, battle_key key, const char *name) {
    battle_member *member = tell_member(run, key, BATTLE_TYPE_NAME);
    member->text = name;
    return member;
}

static inline void tell_text(engine *run, battle_key key, const char *text) {
    battle_member *member = tell_member(run, key, BATTLE_TYPE_TEXT);
    member->text = text;
    member->is_given = false;
}

// For text that comes from the setup.
static inline void tell_given_text(engine *run, battle_key key, const char *text) {
    tell_text(run, key, text);
    run->next_member[-1].is_given = true;
}

static inline battle_member *tell_object(engine *run, battle_key key) {
    return tell_member(run, key, BATTLE_TYPE_OBJECT);
}

static inline battle_member *tell_list(engine *run, battle_key key) {
    return tell_member(run, key, BATTLE_TYPE_LIST);
}

static inline void tell_end(engine *run, battle_member *opened) {
    bool is_list = opened->type == BATTLE_TYPE_LIST;
    battle_member *end =
        tell_member(run, BATTLE_NO_KEY, is_list ? BATTLE_TYPE_LIST_END : BATTLE_TYPE_OBJECT_END);
    opened->value = end - opened;
}

// Ends an object or a list if it is to be kept, and otherwise takes it back.
static inline void tell_end_if(engine *run, battle_member *opened, bool is_kept) {
    if (is_kept) {
        tell_end(run, opened);
    } else {
        run->next_member = opened;
    }
}

// A number under the id of its row.
static inline battle_member *tell_under(engine *run, const row_head *row, fixed value) {
    battle_member *member = tell_number(run, BATTLE_ROW_KEY, value);
    member->row = row->id;
    return member;
}

// The id of a unit, for those who can see it; or nothing for NULL.
static inline void tell_who(engine *run, battle_key key, const unit *who) {
    if (who != NULL) {
        tell_integer(run, key, who->id)->views = who->views;
    }
}

static inline void tell_unit(engine *run, battle_key key, thing what) {
    tell_who(run, key, thing_as_unit(run->state, what));
}

static inline void tell_point(engine *run, point spot) {
    tell_number(run, BATTLE_KEY_X, spot.x);
    tell_number(run, BATTLE_KEY_Y, spot.y);
}

// What has been told since the latest advance's events.
static inline battle_record tell_answer(const engine *run) {
    const battle_member *first = run->members + run->event_members;
    return (battle_record){first, run->fault == NULL ? (size_t)(run->next_member - first) : 0};
}

// Who may see what is this visible, of a side or NO_SIDE.
static inline uint8_t tell_views_on_side(int side, visibility visible) {
    unsigned allies = visible == VISIBLE_ALLIES && side != NO_SIDE ? 1U << side : 0;
    return visible == VISIBLE_ALL ? ALL_VIEWS : (uint8_t)(1U << BATTLE_VIEW_FULL | allies);
}

// The same of a thing that is no unit.
uint8_t tell_views_of_other(const engine *run, thing holder, visibility visible);

// The same of any thing.
static inline uint8_t tell_views(const engine *run, thing holder, visibility visible) {
    const unit *who = thing_as_unit(run->state, holder);
    return who != NULL ? who->views & tell_views_on_side(who->side, visible)
                       : tell_views_of_other(run, holder, visible);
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
static inline battle_member *tell_event(engine *run, const context *cause, battle_kind kind,
                                        uint8_t views) {
    tell_time(run);
    tell_make_room(run);
    battle_member *event = tell_object(run, BATTLE_NO_KEY);
    event->views = views;
    event->kind = (uint8_t)kind;
    tell_name(run, BATTLE_KEY_KIND, battle_event_names[kind]);
    if (cause != NULL && cause->action != 0) {
        tell_integer(run, BATTLE_KEY_ACTION, cause->action);
    }
    if (cause != NULL && cause->hit != 0) {
        tell_integer(run, BATTLE_KEY_HIT, cause->hit);
    }
    if (cause != NULL && (cause->status != NOTHING || cause->object_effect != NO_OBJECT ||
                          tell_is_delayed(run, cause))) {
        tell_cause(run, cause);
    }
    return event;
}

static inline void tell_event_end(engine *run, battle_member *event) {
    tell_end_if(run, event, event->views != 0);
    run->event_count += event->views != 0;
}

// Opens an event that happens to the context's target, with `source` and `target`.
battle_member *tell_event_on(engine *run, const context *cause, battle_kind kind);

// Opens the `set` of an entry of a list.
static inline battle_member *tell_set(engine *run, battle_key list, int id) {
    tell_name(run, BATTLE_KEY_LIST, battle_key_names[list]);
    tell_integer(run, BATTLE_KEY_ID, id);
    return tell_object(run, BATTLE_KEY_SET);
}

void tell_remove(engine *run, battle_key list, int id);

// Whole events.
void tell_limit(engine *run, const context *cause, limit_kind kind);

// Tells of those that engine_limit has noted.
void tell_noted_limits(engine *run);

// `meant` is the skill that the unit was to use, or NULL.
void tell_skip(engine *run, const unit *who, const skill_row *meant, const char *reason);

void tell_cancel(engine *run, const context *cause, const frame *top, const char *reason);

// A new round or wave, with its number under `key`.
void tell_count(engine *run, battle_kind kind, battle_key key, int number);

// Closes an advance with any limit still untold, shown intents, the areas of skills in progress,
// and the order.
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
void describe_name(engine *run, const unit *who);
void describe_restrictions(engine *run, const unit *who);
void describe_casting(engine *run, const unit *who);
void describe_area(engine *run, const unit *who);
void describe_intent(engine *run, const unit *who);
void describe_skills(engine *run, const unit *who); // With its piles and cooldowns.
void describe_cooldowns(engine *run, const unit *who);

// Which of its user's like skills this is, for `views`; and whether it is in the hand.
void describe_instance(engine *run, thing skill, uint8_t views);
void describe_status(engine *run, const status *held);
void describe_status_numbers(engine *run, const status *held);
void describe_bag(engine *run, const seat *owner);
void describe_object(engine *run, const object *flying);
void describe_order(engine *run);

// The designers' resources of a holder, as members.
void describe_resources(engine *run, resource_scope scope, thing holder);
