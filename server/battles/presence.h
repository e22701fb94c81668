// Whether each seat's player is there, and all that follows from it: whom a prompt waits for, when
// a battle stands still or is given up, and who pays, earns and is rated. Nothing here resolves a
// step or settles an account. docs/fair-play.md states these rules for players and designers.
#pragma once

#include "server/battles/battles.h"

// A time that has already come.
#define PRESENCE_NOW INT64_MIN

const char *presence_name(seat_presence presence);

// Works out every seat's presence without telling anyone, for a battle that nobody has seen yet.
void presence_begin(struct core *core, struct battle_host *host);

// Works it out again, and tells the players and spectators of each change. It must follow whatever
// changes a seat or its player's connection, since the questions below go by what was last told.
void presence_update(struct core *core, struct battle_host *host);

// What a seat's player does. Each of these updates presence.
void presence_note_login(struct core *core, struct battle_host *host, size_t seat);
void presence_note_command(struct core *core, struct battle_host *host, size_t seat);
void presence_note_auto(struct core *core, struct battle_host *host, size_t seat, bool on);
void presence_note_vote(struct core *core, struct battle_host *host, size_t seat, bool on);
void presence_note_leaving(struct core *core, struct battle_host *host, uint32_t seats);

// Notes that the open prompt is being resolved. `silent` has a bit for each seat with a unit that
// has no command. Those whose player is playing have let their deadline pass.
void presence_note_step(struct core *core, struct battle_host *host, uint32_t silent);

// Whether the open prompt waits for the seat's commands.
bool presence_is_waited_for(const host_seat *seat);

// Whether the battle waits for someone to come back, with its clock stopped.
bool presence_stands_still(const struct battle_host *host);

// These three give the time at which something happens unless presence changes first: perhaps
// PRESENCE_NOW or CORE_NEVER. The AI finishes a battle that stands still; a player who stays away
// has lost; a side gives up, because nobody is left on it or by its vote.
int64_t presence_takeover_ms(const struct core *core, const struct battle_host *host);
int64_t presence_forfeit_ms(const struct core *core, const struct battle_host *host, size_t seat);
int64_t presence_give_up_ms(const struct core *core, const struct battle_host *host, int side);

// Whether the battle had players, and all of them are gone.
bool presence_is_deserted(const struct battle_host *host);

// The share of the prompts so far for which the seat's player was there, in ten-thousandths.
int presence_participation(const struct battle_host *host, size_t seat);

// Whether the seat's player has had a part in the battle, and so owes its entry.
bool presence_took_part(const struct battle_host *host, size_t seat);

// What a battle that the engine has ended means for the seat's player.
seat_stakes presence_stakes(const struct battle_host *host, size_t seat);
