// The open prompt: whom it waits for, and until when.
#include "server/core/battles/host.h"

enum {
    PACE_MS = 1000, // Between steps, when those who are connected only watch.
    ANNOUNCE_AFTER_MS = 200,
};

// Bits for seats.
typedef struct progress {
    uint32_t asked;
    uint32_t undecided;
} progress;

typedef struct attendance {
    bool connected; // Anyone at all.
    bool playing;   // Someone is connected, alive and not on auto.
    bool waiting;   // For someone's command.
    bool returnable;
    int64_t last_seen_ms;
} attendance;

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

static attendance take_attendance(const struct battle_host *host) {
    uint32_t undecided = progress_of(host).undecided;
    attendance found = {.last_seen_ms = INT64_MIN};

    for (size_t i = 0; i < host->setup.seat_count; i++) {
        const struct player *player = host_player(host, i);
        const host_seat *seat = &host->seats[i];
        if (player == NULL) {
            continue;
        }

        bool online = player->session != 0;
        bool chooses = !seat->automatic && (online || seat->awaited);
        found.returnable = true;
        found.connected = found.connected || online;
        found.waiting = found.waiting || (chooses && (undecided & 1U << i) != 0);
        found.playing =
            found.playing || (online && chooses && battle_seat_alive(host->state, (int)i));
        if (player->offline_since_ms > found.last_seen_ms) {
            found.last_seen_ms = player->offline_since_ms;
        }
    }
    return found;
}

static int64_t earlier_of(int64_t left_ms, int64_t right_ms) {
    return left_ms < right_ms ? left_ms : right_ms;
}

// When the prompt resolves, unless something changes. `abandoned` is set if the AI is to finish the
// battle without pause.
static int64_t resolution_time(const struct core *core, const struct battle_host *host,
                               bool *abandoned) {
    *abandoned = false;
    if (host->unattended) {
        return host->deadline_ms;
    }

    attendance found = take_attendance(host);
    if (!found.connected) {
        int64_t give_up_ms = found.returnable
                                 ? found.last_seen_ms + core->settings.reconnect_window_ms
                                 : timers_now(core);
        *abandoned = give_up_ms <= timers_now(core);
        return earlier_of(host->deadline_ms, give_up_ms);
    }
    if (found.waiting) {
        return host->deadline_ms;
    }
    return found.playing ? timers_now(core)
                         : earlier_of(host->deadline_ms, host->opened_ms + PACE_MS);
}

void turns_schedule(struct core *core, struct battle_host *host) {
    bool abandoned = false;
    int64_t due_ms = resolution_time(core, host, &abandoned);
    if (abandoned) {
        timers_set_background(core, &host->alarm);
    } else {
        timers_set(core, &host->alarm, earlier_of(due_ms, host->announce_ms));
    }
}

void turns_review(struct core *core, struct battle_host *host) {
    int64_t now_ms = timers_now(core);
    bool abandoned = false;
    int64_t due_ms = resolution_time(core, host, &abandoned);

    if (due_ms <= now_ms && host->unattended) {
        battles_abort(core, host, NULL);
        return;
    }
    if (due_ms <= now_ms) {
        steps_resolve(core, host, host->deadline_ms <= now_ms);
        return;
    }

    if (host->announce_ms <= now_ms) {
        progress seats = progress_of(host);
        messages_send_ready(core, host, seats.asked & ~seats.undecided);
        host->announce_ms = CORE_NEVER;
    }
    timers_set(core, &host->alarm, earlier_of(due_ms, host->announce_ms));
}

// The announcement trails, so a prompt that resolves quickly costs no extra packets.
void turns_note_choosing(struct core *core, struct battle_host *host, size_t seat) {
    if (host->announce_ms == CORE_NEVER && (progress_of(host).undecided & 1U << seat) == 0) {
        host->announce_ms = timers_now(core) + ANNOUNCE_AFTER_MS;
    }
}

void turns_start_clock(struct core *core, struct battle_host *host, int64_t playback_ms) {
    host->opened_ms = timers_now(core) + playback_ms;
    host->deadline_ms = host->unattended ? timers_now(core) + host->start_within_ms
                                         : host->opened_ms + core->settings.turn_timeout_ms;
}

void turns_open_prompt(struct core *core, struct battle_host *host, int64_t playback_ms) {
    host->command_count = 0;
    host->announce_ms = CORE_NEVER;
    turns_start_clock(core, host, playback_ms);

    for (size_t i = 0; i < host->setup.seat_count; i++) {
        host->seats[i].awaited = false;
        if (host_is_connected(host, i)) {
            messages_send_prompt(core, host, i);
        }
    }
    turns_schedule(core, host);
}
