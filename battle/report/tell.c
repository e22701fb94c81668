// Opens and closes events, decides who sees them, and writes those that several parts share.
#include "battle/report/tell.h"
#include "battle/state/status_index.h"

enum {
    FULL_VIEW = 1 << BATTLE_VIEW_FULL,
    SPECTATORS_VIEW = 1 << BATTLE_VIEW_SPECTATOR,
};

const char *const battle_limit_names[LIMIT_KINDS] = {
    [LIMIT_DEPTH] = "depth",
    [LIMIT_BUDGET] = "budget",
    [LIMIT_TURNS] = "turns",
    [LIMIT_STATUSES] = "statuses",
    [LIMIT_UNITS] = "units",
    [LIMIT_OBJECTS] = "objects",
    [LIMIT_FREE_ACTIONS] = "free_actions",
    [LIMIT_EXTRA_TURNS] = "extra_turns",
    [LIMIT_REPEATS] = "repeats",
    [LIMIT_RELEASES] = "releases",
    [LIMIT_GROUP] = "group",
    [LIMIT_CHOICE] = "choice",
    [LIMIT_STATS] = "stats",
    [LIMIT_NUMBER] = "number",
    [LIMIT_SKILLS] = "skills",
};

void tell_overflow(engine *run) {
    assert(run->next_member <= run->members + COUNT_OF(run->members));
    run->fault = "too much happened at once";
    run->next_member = run->members + RECORD_MEMBERS_MAX;
}

uint8_t tell_views_of(const unit *who) {
    unsigned hidden = 0;
    if (unit_is(who, HIDDEN_FROM_ENEMIES)) {
        hidden |= 1U << (1 - who->side) | SPECTATORS_VIEW;
    }
    if (unit_is(who, HIDDEN_FROM_ALLIES) && who->seat == BATTLE_NO_SEAT) {
        hidden |= 1U << who->side | SPECTATORS_VIEW;
    }
    return (uint8_t)(ALL_VIEWS & ~hidden);
}

uint8_t tell_views_of_other(const engine *run, thing holder, visibility visible) {
    const status *held = thing_as_status(run->state, holder);
    holder = held != NULL ? held->holder : holder;
    if (thing_kind_of(holder) == THING_SQUARE) {
        return visible == VISIBLE_ALL ? ALL_VIEWS : FULL_VIEW; // It belongs to no side.
    }
    const unit *who = thing_kind_of(holder) != THING_SLOT ? thing_unit(run->state, holder) : NULL;
    unsigned views = who != NULL ? who->views : ALL_VIEWS;
    const known_skill *known =
        who != NULL && run->state->room.instances ? thing_known(run->state, holder) : NULL;
    if (known != NULL && known->pile != PILE_NONE && known->pile != PILE_DISCARD) {
        // Not even the full view is told of a skill in the draw pile, or it would hold the order.
        views &= known->pile == PILE_HAND ? FULL_VIEW | 1U << who->side : 0;
    }
    int side = visible == VISIBLE_ALLIES ? thing_side(run->state, holder) : NO_SIDE;
    return (uint8_t)(views & tell_views_on_side(side, visible));
}

void tell_cause(engine *run, const context *cause) {
    const battle *state = run->state;
    const status *held = thing_as_status(state, cause->status);
    const effect_row *maker = pack_row(run->pack, TABLE_EFFECTS, (size_t)cause->object_effect);
    const unit *doer = thing_as_unit(state, held != NULL ? held->source : cause->owner);
    const skill_row *skill = thing_skill_row(state, cause->skill);

    battle_member *told = tell_object(run, BATTLE_KEY_CAUSE);
    tell_who(run, BATTLE_KEY_UNIT, doer);
    if (doer != NULL && skill != NULL && thing_user(state, cause->skill) == doer) {
        tell_name(run, BATTLE_KEY_SKILL, skill->head.id)->views = doer->views;
    }
    if (held != NULL) {
        tell_name(run, BATTLE_KEY_STATUS, held->row->head.id);
        told->views = tell_views(run, held->holder, held->row->visible);
    } else if (maker != NULL && maker->projectile != NULL) {
        tell_name(run, BATTLE_KEY_PROJECTILE, maker->projectile->head.id);
    } else if (maker != NULL && maker->field != NULL) {
        tell_name(run, BATTLE_KEY_FIELD, maker->field->head.id);
    } else if (doer != NULL) {
        told->views = doer->views;
    }
    tell_end(run, told);
}

battle_member *tell_event_on(engine *run, const context *cause, battle_kind kind) {
    const unit *target = thing_unit(run->state, cause->target);
    battle_member *event = tell_event(run, cause, kind, target != NULL ? target->views : ALL_VIEWS);
    tell_who(run, BATTLE_KEY_SOURCE, thing_unit(run->state, cause->source));
    if (target != NULL) {
        tell_integer(run, BATTLE_KEY_TARGET, target->id);
    }
    return event;
}

void tell_remove(engine *run, battle_key list, int id) {
    tell_name(run, BATTLE_KEY_LIST, battle_key_names[list]);
    tell_integer(run, BATTLE_KEY_ID, id);
    tell_flag(run, BATTLE_KEY_REMOVE, true);
}

void tell_limit(engine *run, const context *cause, limit_kind kind) {
    run->chain.told_limits |= 1U << kind;
    battle_member *event = tell_event(run, cause, BATTLE_EVENT_LIMIT, ALL_VIEWS);
    tell_name(run, BATTLE_KEY_REASON, battle_limit_names[kind]);
    tell_event_end(run, event);
}

void tell_noted_limits(engine *run) {
    const context *cause = run->frame_count > 0 ? &run->frames[run->frame_count - 1].context : NULL;
    for (unsigned left = run->limits & ~run->chain.told_limits; left != 0; left &= left - 1) {
        tell_limit(run, cause, (limit_kind)__builtin_ctz(left));
    }
    run->limits = 0;
}

// Names the restriction that keeps a unit from a skill, or from all, and the status behind it.
static void tell_hindrance(engine *run, const unit *who, const skill_row *meant, uint8_t untold) {
    unsigned blocking =
        who->restrictions & (meant != NULL ? meant->blocked_by : (1U << NO_ACTION) * 2 - 1);
    assert(blocking != 0);
    int which = unit_is(who, NO_ACTION) ? NO_ACTION : __builtin_ctz(blocking);
    tell_name(run, BATTLE_KEY_RESTRICTION, pack_restriction_names[which])->views = untold;

    // Each view is told of the oldest that it can see.
    for (size_t i = 0; i < run->state->status_count; i++) {
        const status *held = &run->state->statuses[i];
        uint8_t views = untold & tell_views(run, held->holder, held->row->visible);
        if (views != 0 && (held->row->restrictions >> which & 1) != 0 && !held->ended &&
            held->active && status_reaches(run->state, held, who)) {
            tell_name(run, BATTLE_KEY_STATUS, held->row->head.id)->views = views;
            untold &= (uint8_t)~views;
        }
    }
}

// Why a unit does nothing, going only by what everyone can see of it.
static void tell_evident_reason(engine *run, const unit *who, uint8_t views) {
    if (run->state->turn_lost) {
        tell_name(run, BATTLE_KEY_REASON, "cancelled")->views = views;
    } else if (unit_is(who, NO_ACTION)) {
        tell_name(run, BATTLE_KEY_REASON, "restricted")->views = views;
        tell_hindrance(run, who, NULL, views);
    } else {
        tell_name(run, BATTLE_KEY_REASON, unit_is_busy(who) ? "casting" : "no_command")->views =
            views;
    }
}

void tell_skip(engine *run, const unit *who, const skill_row *meant, const char *reason) {
    // What keeps a card from being played would tell others which card it is.
    uint8_t allies = tell_views(run, thing_of_unit(who), VISIBLE_ALLIES);
    uint8_t informed = who->has_piles ? allies : ALL_VIEWS;

    battle_member *event = tell_event(run, NULL, BATTLE_EVENT_SKIP, who->views);
    tell_integer(run, BATTLE_KEY_UNIT, who->id);
    tell_name(run, BATTLE_KEY_REASON, reason)->views = informed;
    if (meant != NULL) {
        tell_name(run, BATTLE_KEY_SKILL, meant->head.id)->views = allies;
    }
    if (strcmp(reason, "restricted") == 0) {
        tell_hindrance(run, who, meant, informed);
    }
    if (informed != ALL_VIEWS) {
        tell_evident_reason(run, who, ALL_VIEWS & ~informed);
    }
    tell_event_end(run, event);
}

void tell_cancel(engine *run, const context *cause, const frame *top, const char *reason) {
    thing target = top->context.target;
    const status_row *row = top->raised.status_row;
    battle_member *told =
        tell_event(run, cause, BATTLE_EVENT_CANCEL,
                   tell_views(run, target, row != NULL ? row->visible : VISIBLE_ALL));
    tell_name(run, BATTLE_KEY_EVENT,
              pack_trigger_event_names[top->raised.listening.on ? top->raised.listening.kind
                                                                : top->raised.kind]);
    tell_unit(run, BATTLE_KEY_TARGET, target);
    tell_text(run, BATTLE_KEY_REASON, reason);
    if (row != NULL) {
        tell_name(run, BATTLE_KEY_STATUS, row->head.id);
    }
    tell_event_end(run, told);
}

void tell_new_time(engine *run) {
    run->told_time = run->state->time;

    battle_member *event = tell_event(run, NULL, BATTLE_EVENT_TIME, ALL_VIEWS);
    battle_member *set = tell_object(run, BATTLE_KEY_SET);
    tell_number(run, BATTLE_KEY_TIME, run->state->time);
    tell_end(run, set);
    tell_event_end(run, event);
}

void tell_count(engine *run, battle_kind kind, battle_key key, int number) {
    run->told_time = run->state->time;
    battle_member *event = tell_event(run, NULL, kind, ALL_VIEWS);
    tell_integer(run, key, number);

    battle_member *set = tell_object(run, BATTLE_KEY_SET);
    tell_integer(run, key, number);
    tell_number(run, BATTLE_KEY_TIME, run->state->time);
    tell_end(run, set);
    tell_event_end(run, event);
}

// An area moves with its caster or its target, and no event of theirs says so.
static void tell_areas(engine *run) {
    for (unit_set left = run->state->line.busy; left != 0;) {
        const unit *who = unit_set_take(run->state, &left);
        if (thing_skill_row(run->state, who->cast.intent.skill)->area.shape.kind != SHAPE_NONE) {
            battle_member *event = tell_event(run, NULL, BATTLE_EVENT_AREA, who->views);
            tell_integer(run, BATTLE_KEY_UNIT, who->id);
            battle_member *set = tell_set(run, BATTLE_KEY_UNITS, who->id);
            describe_area(run, who);
            tell_end(run, set);
            tell_event_end(run, event);
        }
    }
}

// Likewise an intent is spent, dropped, or loses sight of its target with no event of its own.
static void tell_intents(engine *run) {
    for (unit_set left = run->state->line.present; left != 0;) {
        const unit *who = unit_set_take(run->state, &left);
        if (unit_shows_intent(who)) {
            battle_member *event = tell_event(run, NULL, BATTLE_EVENT_INTENT, who->views);
            tell_integer(run, BATTLE_KEY_UNIT, who->id);
            battle_member *set = tell_set(run, BATTLE_KEY_UNITS, who->id);
            describe_intent(run, who);
            tell_end(run, set);
            tell_event_end(run, event);
        }
    }
}

void tell_forecast(engine *run) {
    const battle *state = run->state;
    if (run->work > WORK_MAX) {
        engine_limit(run, LIMIT_BUDGET);
    }
    if (run->limits != 0) {
        tell_noted_limits(run);
    }
    if (run->pack->has_intents) {
        tell_intents(run);
    }

    // In `rounds`, an opening in which nothing happens leaves the order that the state began with.
    if (state->stage->mode == MODE_ROUNDS && state->steps == 1 && run->event_count == 0 &&
        state->ending == ENDING_NONE) {
        return;
    }

    tell_areas(run);
    battle_member *event = tell_event(run, NULL, BATTLE_EVENT_ORDER, ALL_VIEWS);
    battle_member *set = tell_object(run, BATTLE_KEY_SET);
    describe_order(run);
    tell_end(run, set);
    tell_event_end(run, event);
}

void tell_place(engine *run, const context *cause, const unit *who) {
    if (who->views == 0) {
        tell_time(run);
        return;
    }

    battle_member *event = tell_event(run, cause, BATTLE_EVENT_PLACE, who->views);
    tell_integer(run, BATTLE_KEY_TARGET, who->id);
    battle_member *set = tell_set(run, BATTLE_KEY_UNITS, who->id);
    tell_integer(run, BATTLE_KEY_SLOT, who->slot);
    tell_point(run, who->position);
    tell_end(run, set);
    tell_event_end(run, event);
}

static battle_member *open_status_event(engine *run, const context *cause, battle_kind kind,
                                        const status *held, uint8_t views) {
    battle_member *event =
        tell_event(run, cause, kind, views & tell_views(run, held->holder, held->row->visible));
    tell_name(run, BATTLE_KEY_STATUS, held->row->head.id);
    tell_unit(run, BATTLE_KEY_TARGET, held->holder);
    return event;
}

void tell_status(engine *run, const context *cause, const status *held, bool is_new,
                 uint8_t views) {
    battle_member *event = open_status_event(
        run, cause, is_new ? BATTLE_EVENT_STATUS_ADD : BATTLE_EVENT_STATUS_CHANGE, held, views);
    if (is_new) {
        tell_unit(run, BATTLE_KEY_SOURCE, held->source);
    }

    battle_member *set = tell_set(run, BATTLE_KEY_STATUSES, held->id);
    if (is_new) {
        describe_status(run, held);
    } else {
        describe_status_numbers(run, held);
    }
    tell_end(run, set);
    tell_event_end(run, event);
}

void tell_status_end(engine *run, const context *cause, const status *held, end_reason reason,
                     uint8_t views) {
    battle_member *event = open_status_event(run, cause, BATTLE_EVENT_STATUS_REMOVE, held, views);
    tell_name(run, BATTLE_KEY_REASON, pack_end_names[reason]);
    tell_remove(run, BATTLE_KEY_STATUSES, held->id);
    tell_event_end(run, event);
}

void tell_bag(engine *run, const context *cause, int seat_index, const item_row *used) {
    thing owner = thing_make(THING_SEAT, (size_t)seat_index);
    battle_member *event =
        tell_event(run, cause, BATTLE_EVENT_ITEM, tell_views(run, owner, VISIBLE_ALLIES));
    if (used != NULL) {
        tell_unit(run, BATTLE_KEY_UNIT, cause->owner);
        tell_name(run, BATTLE_KEY_ITEM, used->head.id);
    }

    battle_member *set = tell_set(run, BATTLE_KEY_SEATS, seat_index);
    describe_bag(run, &run->state->seats[seat_index]);
    tell_end(run, set);
    tell_event_end(run, event);
}

static void tell_departure(engine *run, const context *cause, const unit *who, uint8_t views,
                           bool for_good) {
    for (size_t i = 0; i < run->state->status_count; i++) {
        const status *held = &run->state->statuses[i];
        if (held->holder == thing_of_unit(who) && !held->ended) {
            tell_status_end(run, cause, held, for_good ? END_REMOVED : END_HIDDEN, views);
        }
    }

    battle_member *event =
        tell_event(run, cause, for_good ? BATTLE_EVENT_LEAVE : BATTLE_EVENT_HIDE, views);
    tell_integer(run, BATTLE_KEY_TARGET, who->id);
    tell_remove(run, BATTLE_KEY_UNITS, who->id);
    tell_event_end(run, event);
}

static void tell_arrival(engine *run, const context *cause, const unit *who, uint8_t views,
                         bool is_new) {
    battle_member *event =
        tell_event(run, cause, is_new ? BATTLE_EVENT_ENTER : BATTLE_EVENT_REVEAL, views);
    tell_integer(run, BATTLE_KEY_TARGET, who->id);
    battle_member *set = tell_set(run, BATTLE_KEY_UNITS, who->id);
    describe_unit(run, who);
    tell_end(run, set);
    tell_event_end(run, event);

    for (size_t i = 0; i < run->state->status_count; i++) {
        const status *held = &run->state->statuses[i];
        if (held->holder == thing_of_unit(who) && !held->ended) {
            tell_status(run, cause, held, true, views);
        }
    }
}

void tell_unit_views(engine *run, const context *cause, unit *who, uint8_t views) {
    uint8_t before = who->views;
    if ((before & ~views) != 0) {
        tell_departure(run, cause, who, before & (uint8_t)~views, views == 0);
    }
    who->views = views;
    if ((views & ~before) != 0) {
        tell_arrival(run, cause, who, views & (uint8_t)~before, before == 0);
    }
}

const battle_member *battle_record_find(battle_record record, battle_key key, int view) {
    for (const battle_member *member = record.members; member < record.members + record.count;
         member = battle_member_next(member)) {
        if (member->key == key && battle_member_is_seen(member, view)) {
            return member;
        }
    }
    return NULL;
}

battle_record battle_record_events(const battle_workspace *work) {
    return (battle_record){work->members, work->event_members};
}

size_t battle_event_count(const battle_workspace *work) {
    return work->event_count;
}

size_t battle_action_count(const battle_workspace *work) {
    return work->action_count;
}

bool battle_events_have_secrets(const battle_workspace *work) {
    const battle_member *end = work->members + work->event_members;
    for (const battle_member *member = work->members; member < end; member++) {
        if ((uint8_t)(member->views - 1) < ALL_VIEWS - 1) { // Some see it, but not all.
            return true;
        }
    }
    return false;
}
