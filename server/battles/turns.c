// The open prompt: whom it waits for, and until when.
#include "server/battles/host.h"
#include "server/battles/presence.h"
#include <sys/param.h>

enum {
    PACE_MS = 1000, // Between steps, when those who are connected only watch.
    ANNOUNCE_AFTER_MS = 200,
};

// Bits for seats.
typedef struct progress {
    uint32_t asked;
    uint32_t undecided;
} progress;

static battle_command *find_command(const struct battle_host *host, battle_command_kind kind,
                                    int unit) {
    for (size_t i = 0; i < host->command_count; i++) {
        if (host->commands[i].kind == kind && host->commands[i].unit == unit) {
            return &host->commands[i];
        }
    }
    return NULL;
}

bool turns_has_choice(const struct battle_host *host, int unit) {
    return find_command(host, BATTLE_COMMAND_CHOICE, unit) != NULL;
}

void turns_add_command(struct battle_host *host, battle_command command) {
    battle_command *earlier = find_command(host, command.kind, command.unit);
    if (earlier != NULL) {
        *earlier = command;
        return;
    }

    if (host->command_count == host->command_capacity) {
        host->command_capacity += host->setup.seat_count + 1;
        host->commands = memory_resize(host->commands, host->command_capacity, sizeof command);
    }
    host->commands[host->command_count++] = command;
}

static progress progress_of(const struct battle_host *host) {
    battle_decision decision;
    battle_get_decision(host->state, &decision);

    progress seats = {0};
    for (size_t i = 0; i < decision.count; i++) {
        uint32_t bit = 1U << decision.deciders[i].seat;
        seats.asked |= bit;
        seats.undecided |= turns_has_choice(host, decision.deciders[i].unit) ? 0 : bit;
    }
    return seats;
}

// When the prompt of a battle that is not standing still resolves, unless something changes.
static int64_t resolution_time(const struct battle_host *host, uint32_t undecided) {
    int64_t waits_until_ms = PRESENCE_NOW;
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        const host_seat *seat = &host->seats[i];
        if ((undecided & 1U << i) != 0 && presence_is_waited_for(seat) &&
            seat->deadline_ms > waits_until_ms) {
            waits_until_ms = seat->deadline_ms;
        }
    }
    if (waits_until_ms != PRESENCE_NOW) {
        return waits_until_ms;
    }

    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if (host->seats[i].presence == PRESENCE_PLAYING && battle_seat_alive(host->state, (int)i)) {
            return PRESENCE_NOW;
        }
    }
    return MIN(host->deadline_ms, host->opened_ms + PACE_MS);
}

// What is due, and when the next thing will be.
typedef struct agenda {
    uint32_t forfeiting; // A bit for each seat.
    unsigned giving_up;  // A bit for each side.
    bool step;
    bool in_background; // The AI is finishing the battle for nobody.
    int64_t next_ms;
} agenda;

static bool is_due(const struct core *core, agenda *found, int64_t due_ms) {
    found->next_ms = MIN(found->next_ms, due_ms);
    return due_ms <= timers_now(core);
}

// Also brings the banks up to date, since whatever changes the agenda may start or stop one.
static agenda take_stock(const struct core *core, struct battle_host *host) {
    agenda found = {.next_ms = CORE_NEVER};
    bool still = presence_stands_still(host);
    uint32_t undecided = still ? 0 : progress_of(host).undecided;
    uint32_t playing = 0;

    for (size_t i = 0; i < host->setup.seat_count; i++) {
        playing |= host->seats[i].presence == PRESENCE_PLAYING ? 1U << i : 0;
        found.forfeiting |= is_due(core, &found, presence_forfeit_ms(core, host, i)) ? 1U << i : 0;
    }
    banks_run(core, host, playing & undecided);
    for (int side = 0; side < BATTLE_SIDES; side++) {
        found.giving_up |=
            is_due(core, &found, presence_give_up_ms(core, host, side)) ? 1U << side : 0;
    }

    if (host->unattended) {
        found.step = is_due(core, &found, host->deadline_ms);
    } else {
        found.step =
            is_due(core, &found,
                   still ? presence_takeover_ms(core, host) : resolution_time(host, undecided));
        found.in_background = still && found.step && found.giving_up == 0;
    }
    return found;
}

static void set_alarm(struct core *core, struct battle_host *host, const agenda *next) {
    int64_t due_ms = MIN(next->next_ms, host->announce_ms);
    if (next->in_background) {
        timers_set_background(core, &host->alarm);
    } else {
        timers_set(core, &host->alarm, due_ms > timers_now(core) ? due_ms : timers_now(core));
    }
}

void turns_schedule(struct core *core, struct battle_host *host) {
    agenda next = take_stock(core, host);
    set_alarm(core, host, &next);
}

void turns_review(struct core *core, struct battle_host *host) {
    agenda due = take_stock(core, host);
    if (due.forfeiting != 0) {
        ending_leave(core, host, due.forfeiting);
        due = take_stock(core, host);
    }

    if (due.giving_up != 0) {
        steps_give_up(core, host, due.giving_up);
    } else if (due.step && host->unattended) {
        battles_abort(core, host, NULL);
    } else if (due.step) {
        steps_resolve(core, host);
    } else {
        if (host->announce_ms <= timers_now(core)) {
            progress seats = progress_of(host);
            messages_send_ready(core, host, seats.asked & ~seats.undecided);
            host->announce_ms = CORE_NEVER;
        }
        set_alarm(core, host, &due);
    }
}

// The announcement trails, so a prompt that resolves quickly costs no extra packets.
void turns_note_choosing(struct core *core, struct battle_host *host, size_t seat) {
    if (host->announce_ms == CORE_NEVER && (progress_of(host).undecided & 1U << seat) == 0) {
        host->announce_ms = timers_now(core) + ANNOUNCE_AFTER_MS;
    }
}

void turns_start_clock(struct core *core, struct battle_host *host, int64_t playback_ms) {
    int64_t turn_ms = battle_milliseconds(host->stage->fair_play.turn);
    turn_ms = turn_ms > 0 ? turn_ms : core->settings.turn_timeout_ms;

    banks_run(core, host, 0);
    host->prompt_batch = outbox_last_batch(core);
    host->opened_ms = timers_now(core) + playback_ms;
    host->deadline_ms =
        host->unattended ? timers_now(core) + host->start_within_ms : host->opened_ms + turn_ms;
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        host->seats[i].deadline_ms = host->opened_ms + banks_allowance_ms(host, i, turn_ms);
    }
}

void turns_open_prompt(struct core *core, struct battle_host *host, int64_t playback_ms) {
    host->command_count = 0;
    host->announce_ms = CORE_NEVER;
    turns_start_clock(core, host, playback_ms);

    for (size_t i = 0; i < host->setup.seat_count; i++) {
        host->seats[i].awaited = false;
        host->seats[i].commanded = false;
        if (host_is_connected(host, i)) {
            messages_send_prompt(core, host, i);
        }
    }
    turns_schedule(core, host);
}
