#include "server/battles/presence.h"

#include "server/battles/host.h"
#include <sys/param.h>

enum {
    // Players who all drop within one part of the window have most likely met the same outage.
    OUTAGE_PARTS_OF_WINDOW = 10,
};

static const char *const names[] = {
    [PRESENCE_PLAYING] = "playing", [PRESENCE_AUTO] = "auto", [PRESENCE_IDLE] = "idle",
    [PRESENCE_OFFLINE] = "offline", [PRESENCE_GONE] = "gone",
};

const char *presence_name(seat_presence presence) {
    return names[presence];
}

static seat_presence derive(const host_seat *seat) {
    if (seat->player == NULL) {
        return PRESENCE_AUTO;
    }
    if (seat->left) {
        return PRESENCE_GONE;
    }
    if (seat->player->session == 0) {
        return PRESENCE_OFFLINE;
    }
    if (seat->automatic) {
        return PRESENCE_AUTO;
    }
    return seat->idle ? PRESENCE_IDLE : PRESENCE_PLAYING;
}

// These six are false for a companion's seat.

static bool remains(const host_seat *seat) {
    return seat->player != NULL && seat->presence != PRESENCE_GONE;
}

static bool is_connected(const host_seat *seat) {
    return remains(seat) && seat->presence != PRESENCE_OFFLINE;
}

static bool is_away(const host_seat *seat) {
    return seat->presence == PRESENCE_OFFLINE || seat->presence == PRESENCE_IDLE;
}

static bool is_attentive(const host_seat *seat) {
    return remains(seat) && !is_away(seat);
}

static bool is_person(const host_seat *seat) {
    return seat->player != NULL;
}

static bool is_awaited(const host_seat *seat) {
    return seat->presence == PRESENCE_OFFLINE && seat->awaited;
}

static bool side_has(const struct battle_host *host, int side, bool (*test)(const host_seat *)) {
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if (host->setup.seats[i].side == side && test(&host->seats[i])) {
            return true;
        }
    }
    return false;
}

static bool battle_has(const struct battle_host *host, bool (*test)(const host_seat *)) {
    return side_has(host, 0, test) || side_has(host, 1, test);
}

// A side of companions alone counts as monsters.
static bool is_between_players(const struct battle_host *host) {
    return side_has(host, 0, is_person) && side_has(host, 1, is_person);
}

static void refresh(struct battle_host *host, host_seat *seat) {
    seat->presence = derive(seat);
    if (is_connected(seat) && !seat->seen) {
        seat->seen = true;
        host->seats_changed = true;
    }
}

void presence_begin(struct core *core, struct battle_host *host) {
    host->attended_ms = timers_now(core);
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        host->seats[i].idle_since_ms = host->attended_ms;
        refresh(host, &host->seats[i]);
    }
}

void presence_update(struct core *core, struct battle_host *host) {
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        host_seat *seat = &host->seats[i];
        seat_presence before = seat->presence;
        refresh(host, seat);
        if (seat->presence != before) {
            terms_store_seats(core, host);
            messages_send_presence(core, host, i, before == PRESENCE_OFFLINE);
        }
    }
}

void presence_note_login(struct core *core, struct battle_host *host, size_t seat) {
    host_seat *own = &host->seats[seat];
    own->awaited = false;
    own->absent = own->absent && (own->idle || own->missed_deadlines > 0);
    if (host->unattended) {
        host->unattended = false;
        host->attended_ms = timers_now(core);
        host->seats_changed = true;
    }
    presence_update(core, host);
}

static void note_activity(struct core *core, struct battle_host *host, host_seat *seat) {
    host->seats_changed |= !seat->acted || seat->absent;
    seat->acted = true;
    seat->absent = false;
    seat->idle = false;
    presence_update(core, host);
}

// Only an answer to a prompt does this: a command, or the AI's for a player who is on auto.
static void forgive_deadlines(struct battle_host *host, host_seat *seat) {
    host->seats_changed |= seat->missed_deadlines > 0;
    seat->missed_deadlines = 0;
}

void presence_note_command(struct core *core, struct battle_host *host, size_t seat) {
    host->seats[seat].commanded = true;
    forgive_deadlines(host, &host->seats[seat]);
    note_activity(core, host, &host->seats[seat]);
}

// Asking for what one already has does not count as taking part.
void presence_note_auto(struct core *core, struct battle_host *host, size_t seat, bool on) {
    host_seat *own = &host->seats[seat];
    if (own->automatic != on || own->idle) {
        own->automatic = on;
        host->seats_changed = true;
        note_activity(core, host, own);
    }
}

// A vote ends idleness. It answers no prompt, so it is not taking part, and the deadlines that were
// missed still count.
void presence_note_vote(struct core *core, struct battle_host *host, size_t seat, bool on) {
    host_seat *own = &host->seats[seat];
    own->surrenders = on;
    if (on) {
        own->idle = false;
        host->seats_changed = true;
        presence_update(core, host);
    }
}

void presence_note_leaving(struct core *core, struct battle_host *host, uint32_t seats) {
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        host->seats[i].left |= (seats & 1U << i) != 0;
    }
    host->seats_changed = true;
    presence_update(core, host);
}

// Whether a player who is paying attention, and is not late too, has had to wait.
static bool is_anyone_waiting(const struct battle_host *host, uint32_t silent) {
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        const host_seat *seat = &host->seats[i];
        bool is_late = (silent & 1U << i) != 0 && seat->presence == PRESENCE_PLAYING;
        if (is_attentive(seat) && (!is_late || seat->commanded)) {
            return true;
        }
    }
    return false;
}

static void note_silence(struct core *core, struct battle_host *host, host_seat *seat,
                         bool kept_waiting) {
    seat->idle_steps += is_connected(seat) ? 1 : 0;
    host->seats_changed = true;
    if (seat->commanded) {
        return;
    }

    seat->passed_over = true;
    seat->absent = true;
    if (seat->presence == PRESENCE_PLAYING) {
        uint32_t allowed = (uint32_t)host->stage->fair_play.idle_after;
        seat->missed_deadlines++;
        seat->idle = kept_waiting && allowed > 0 && seat->missed_deadlines >= allowed;
        seat->idle_since_ms = timers_now(core);
    }
}

void presence_note_step(struct core *core, struct battle_host *host, uint32_t silent) {
    host->seats_changed |= host->first_prompt == 0;
    host->first_prompt = host->first_prompt != 0 ? host->first_prompt : host->step + 1;
    host->last_prompt = host->step + 1;

    bool kept_waiting = silent != 0 && is_anyone_waiting(host, silent);
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        host_seat *seat = &host->seats[i];
        if (!remains(seat)) {
            continue;
        }
        bool is_silent = (silent & 1U << i) != 0;
        if (is_silent && seat->presence == PRESENCE_AUTO) {
            forgive_deadlines(host, seat);
        } else if (is_silent) {
            note_silence(core, host, seat, kept_waiting);
        }

        // A player whose units have all fallen has no way to show that they are back.
        bool absent = seat->absent && (is_away(seat) || battle_seat_alive(host->state, (int)i));
        seat->absent_steps += absent ? 1 : 0;
        seat->offline_steps += is_connected(seat) ? 0 : 1;
        host->seats_changed |= absent || !is_connected(seat);
    }
    presence_update(core, host);
}

bool presence_is_waited_for(const host_seat *seat) {
    return seat->presence == PRESENCE_PLAYING ||
           (is_awaited(seat) && !seat->automatic && !seat->idle);
}

bool presence_stands_still(const struct battle_host *host) {
    for (int side = 0; side < BATTLE_SIDES; side++) {
        if (side_has(host, side, is_awaited) && !side_has(host, side, is_connected)) {
            return true;
        }
    }
    return !battle_has(host, is_connected);
}

// One absence lasts from going idle or offline until the player is back and not idle. Time before
// the battle's start or recovery is no part of it.
static int64_t away_since_ms(const struct battle_host *host, const host_seat *seat) {
    return MAX(host->attended_ms,
               seat->idle ? seat->idle_since_ms : seat->player->offline_since_ms);
}

int64_t presence_takeover_ms(const struct core *core, const struct battle_host *host) {
    if (is_between_players(host)) {
        return CORE_NEVER;
    }

    int64_t pause_ms = host->stage->fair_play.pause_windows * core->settings.reconnect_window_ms;
    int64_t due_ms = PRESENCE_NOW;
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if (remains(&host->seats[i])) {
            due_ms = MAX(due_ms, host->seats[i].player->offline_since_ms + pause_ms);
        }
    }
    return due_ms;
}

// When the last of those who remain went away, or CORE_NEVER if anyone is connected.
static int64_t emptied_ms(const struct battle_host *host) {
    int64_t last_ms = PRESENCE_NOW;
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        const host_seat *seat = &host->seats[i];
        if (remains(seat)) {
            last_ms = MAX(last_ms, is_connected(seat) ? CORE_NEVER : away_since_ms(host, seat));
        }
    }
    return last_ms;
}

// Those who share an outage share a window, or the order in which their connections broke would
// choose a winner.
int64_t presence_forfeit_ms(const struct core *core, const struct battle_host *host, size_t seat) {
    if (!is_away(&host->seats[seat]) || host->unattended || !is_between_players(host)) {
        return CORE_NEVER;
    }

    int64_t window_ms = battle_milliseconds(host->stage->fair_play.forfeit);
    window_ms = window_ms > 0 ? window_ms : core->settings.reconnect_window_ms;

    int64_t own_ms = away_since_ms(host, &host->seats[seat]);
    int64_t last_ms = emptied_ms(host);
    bool shares_outage = last_ms <= own_ms + window_ms / OUTAGE_PARTS_OF_WINDOW;
    return (shares_outage ? last_ms : own_ms) + window_ms;
}

static bool wants_to_surrender(const host_seat *seat) {
    return seat->surrenders && is_attentive(seat);
}

// From when a surrender no longer needs this seat's vote.
static int64_t vote_lapses_ms(const struct core *core, const struct battle_host *host,
                              const host_seat *seat) {
    if (!remains(seat) || seat->surrenders || seat->idle) {
        return PRESENCE_NOW;
    }
    return is_connected(seat) ? CORE_NEVER
                              : away_since_ms(host, seat) + core->settings.reconnect_window_ms;
}

int64_t presence_give_up_ms(const struct core *core, const struct battle_host *host, int side) {
    if (side_has(host, side, is_person) && !side_has(host, side, remains)) {
        return PRESENCE_NOW;
    }
    if (!side_has(host, side, wants_to_surrender)) {
        return CORE_NEVER;
    }

    int64_t due_ms = PRESENCE_NOW;
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if (host->setup.seats[i].side == side) {
            due_ms = MAX(due_ms, vote_lapses_ms(core, host, &host->seats[i]));
        }
    }
    return due_ms;
}

bool presence_is_deserted(const struct battle_host *host) {
    return battle_has(host, is_person) && !battle_has(host, remains);
}

// One who was there and was never asked, as when their unit fell before its first turn, has done
// all that they could.
static bool took_part(const host_seat *seat) {
    return !is_person(seat) || seat->acted || (seat->seen && !seat->passed_over && !seat->left);
}

// Agreeing to give up before one's first command must cost no more than leaving would.
bool presence_took_part(const struct battle_host *host, size_t seat) {
    const host_seat *own = &host->seats[seat];
    return host->given_up && own->surrenders ? own->acted : took_part(own);
}

int presence_participation(const struct battle_host *host, size_t seat) {
    const host_seat *own = &host->seats[seat];
    if (!presence_took_part(host, seat) || own->left) {
        return 0;
    }

    int64_t prompts = MAX(1, host->last_prompt - host->first_prompt + 1);
    return (int)(MAX(0, prompts - own->absent_steps) * BATTLE_NUMBER_ONE / prompts);
}

// Whether this seat's player made the side's last moves, chose to leave them to the AI, or voted to
// give up.
static bool saw_it_through(const host_seat *seat) {
    return remains(seat) && (took_part(seat) || seat->surrenders) &&
           !(is_away(seat) && seat->absent);
}

// Members of one party answer for each other, or one could leave to shield the rest from a loss.
static bool was_let_down(const struct battle_host *host, size_t seat) {
    const host_seat *own = &host->seats[seat];
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        const host_seat *other = &host->seats[i];
        if (host->setup.seats[i].side == host->setup.seats[seat].side && is_person(other) &&
            other->party != own->party && !saw_it_through(other)) {
            return saw_it_through(own);
        }
    }
    return false;
}

static bool has_run_away(const struct battle_host *host, int side) {
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if (host->setup.seats[i].side == side && remains(&host->seats[i]) &&
            battle_seat_outcome(host->state, (int)i) != BATTLE_FLED) {
            return false;
        }
    }
    return true;
}

seat_stakes presence_stakes(const struct battle_host *host, size_t seat) {
    const host_seat *own = &host->seats[seat];
    bool has_part = presence_took_part(host, seat);
    bool earns = has_part && !own->left;
    seat_stakes stakes = {.pays_entry = has_part, .is_rewarded = earns && !host->friendly};
    if (!is_between_players(host) || presence_is_deserted(host)) {
        return stakes;
    }

    // The AI stands in so that nobody waits. It wins nothing for a side that is not there.
    int side = host->setup.seats[seat].side;
    bool given_up = host->given_up || has_run_away(host, 0) || has_run_away(host, 1);
    bool side_counts = given_up || side_has(host, side, saw_it_through);
    bool opponents_count = given_up || side_has(host, 1 - side, saw_it_through);

    bool too_short = given_up && battle_round(host->state) < host->stage->fair_play.pays_from_round;
    bool has_won = battle_seat_outcome(host->state, (int)seat) == BATTLE_VICTORY;
    stakes.pays_entry = stakes.pays_entry && (has_won ? !too_short : opponents_count);
    stakes.is_rewarded = stakes.is_rewarded && side_counts && !too_short;
    stakes.may_gain_rating = earns && side_counts;
    stakes.may_lose_rating = own->left || (opponents_count && !was_let_down(host, seat));
    return stakes;
}
