// Parties, and the invitations and recruit notices that lead to them.
//
// A registry is a pure state machine: time and new ids are handed in, and players are known by id
// alone. A call either refuses and changes nothing, or takes effect and leaves news for the caller
// to collect with party_next_news. Time must not go backwards from one call to the next.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

enum {
    PARTY_ID_SIZE = 65,         // A party's or a member's id, with its NUL.
    PARTY_COMPANION_SIZE = 129, // Likewise a companion's.
    PARTY_SIZE_MAX = 16,
    PARTY_INVITATIONS_SENT_MAX = 32,
    PARTY_INVITATIONS_HELD_MAX = 32,
    PARTY_BARRED_MAX = 64, // A party remembers this many of those whom it kicked last.
};

#define PARTY_NO_DEADLINE INT64_MAX

typedef struct party_registry party_registry;

typedef struct party_rules {
    size_t size_max; // 1 to PARTY_SIZE_MAX.
    int64_t invitation_ms;
    int64_t reconnect_window_ms;

    // Writes an id that no party has had.
    void (*make_id)(void *context, char id[PARTY_ID_SIZE]);
    void *context;
} party_rules;

typedef struct party_member {
    const char *id;
    const char *companion; // A bot's row in the tables; NULL for a person.
    bool online;           // Bots always are.
} party_member;

// Callers only read a party, and only until the registry next changes.
typedef struct party {
    const char *id;
    const char *leader;
    int64_t revision;
    party_member *members; // In order of joining.
    size_t size;
} party;

typedef enum party_verdict {
    PARTY_OK,
    PARTY_ONESELF,
    PARTY_NOT_IN_PARTY,
    PARTY_NOT_LEADER,
    PARTY_INVITER_NOT_LEADER, // The inviter has since come under another leader.
    PARTY_FULL,
    PARTY_ALREADY_IN_PARTY,
    PARTY_TARGET_IN_PARTY,
    PARTY_TARGET_OFFLINE,
    PARTY_NO_INVITATION,
    PARTY_NO_NOTICE,
    PARTY_BARRED, // They were kicked from that party, and need an invitation.
    PARTY_NO_SUCH_MEMBER,
    PARTY_BOT_CANNOT_LEAD,
    PARTY_TOO_MANY_SENT,
    PARTY_TOO_MANY_HELD,
} party_verdict;

typedef enum party_news_kind {
    PARTY_NEWS_JOINED,             // `player` is now a member of `party`.
    PARTY_NEWS_DEPARTED,           // `player` no longer is, for `reason`.
    PARTY_NEWS_CHANGED,            // `party` has a new revision.
    PARTY_NEWS_ENDED,              // `party` is gone.
    PARTY_NEWS_INVITATION_EXPIRED, // `player` had sent it, with `label`.
    PARTY_NEWS_NOTICE_CLOSED,      // `player` is no longer recruiting.

    // The invitation from `player` to `target` has ended or cannot be accepted now. Told once. One
    // that has not ended is kept until it expires, so that an acceptance learns why it fails.
    PARTY_NEWS_INVITATION_CLOSED,
} party_news_kind;

typedef enum party_departure {
    PARTY_LEFT,
    PARTY_KICKED,
    PARTY_DISBANDED,
    PARTY_TIMED_OUT,
} party_departure;

// Bots come and go with no news but the party's change.
typedef struct party_news {
    party_news_kind kind;
    char party[PARTY_ID_SIZE];
    char player[PARTY_ID_SIZE];
    char target[PARTY_ID_SIZE];
    party_departure reason;
    bool roster_changed; // With PARTY_NEWS_CHANGED: its members or leader, not only their looks.
    const char *label;
} party_news;

party_registry *party_registry_new(const party_rules *rules);
void party_registry_free(party_registry *registry);

// Returns the oldest news not yet collected, valid until the next call of this function, or NULL.
// The party that it names may have changed again or ended since.
const party_news *party_next_news(party_registry *registry);

// When party_expire next has work, or PARTY_NO_DEADLINE.
int64_t party_next_deadline(const party_registry *registry);

// Ends the invitations and absences that have run their time, oldest first and at most `count_max`.
void party_expire(party_registry *registry, int64_t now_ms, size_t count_max);

// Both return NULL if there is none.
const party *party_of(const party_registry *registry, const char *player);
const party *party_find(const party_registry *registry, const char *id);

// Whether the player is in a party with anyone else, a bot included. One who is not can be invited,
// and leaves their party of one on joining another.
bool party_has_company(const party_registry *registry, const char *player);

size_t party_count(const party_registry *registry);

// How many players the registry holds anything for.
size_t party_people_count(const party_registry *registry);

// Whether the player may bring someone in: they lead a party with a free seat, or have no party.
MUST_USE party_verdict party_check_inviter(const party_registry *registry, const char *player);

// Sends or renews an invitation to `target`, who is online. `label` is any text, which comes back
// in the news if the invitation expires.
MUST_USE party_verdict party_invite(party_registry *registry, const char *inviter,
                                    const char *target, const char *label, int64_t now_ms);

// Checks every rule again. An inviter who has no party yet must be online. The second only checks.
MUST_USE party_verdict party_accept(party_registry *registry, const char *player,
                                    const char *inviter, bool inviter_online, int64_t now_ms);
MUST_USE party_verdict party_check_accept(const party_registry *registry, const char *player,
                                          const char *inviter, bool inviter_online, int64_t now_ms);

MUST_USE party_verdict party_decline(party_registry *registry, const char *player,
                                     const char *inviter, int64_t now_ms);

// Drops the invitation, if there is one.
void party_withdraw(party_registry *registry, const char *inviter, const char *target);

// Opens the player's recruit notice. It closes when their party fills or ends, when they stop
// leading it or join another, when they go offline without a party, and on party_close_notice.
MUST_USE party_verdict party_open_notice(party_registry *registry, const char *player);
void party_close_notice(party_registry *registry, const char *player);

bool party_is_recruiting(const party_registry *registry, const char *player);

// Answers the open notice of `inviter`. The second only checks.
MUST_USE party_verdict party_join(party_registry *registry, const char *player,
                                  const char *inviter);
MUST_USE party_verdict party_check_join(const party_registry *registry, const char *player,
                                        const char *inviter);

// Seats a bot, first making a party if the player has none. `bot` is an id that no member has.
MUST_USE party_verdict party_add_bot(party_registry *registry, const char *player, const char *bot,
                                     const char *companion);

MUST_USE party_verdict party_leave(party_registry *registry, const char *player);
MUST_USE party_verdict party_kick(party_registry *registry, const char *leader, const char *target);
MUST_USE party_verdict party_promote(party_registry *registry, const char *leader,
                                     const char *target);
MUST_USE party_verdict party_disband(party_registry *registry, const char *leader);

// Going offline starts a new absence, and coming back ends it. Returns whether a party changed.
bool party_set_online(party_registry *registry, const char *player, bool online, int64_t now_ms);

// Gives the player's party, if any, a new revision, as when their name or level has changed.
void party_touch(party_registry *registry, const char *player);

// Appends a registry's party, with those whom it has kicked, in a versioned form for storage.
void party_encode(const party *group, buffer *out);

// Brings back an encoded party with everyone offline from `now_ms`, even if it is larger than the
// rules now allow. Leaves no news. Returns NULL, changing nothing, if the bytes are damaged or of
// an unknown version, or if the party or one of its members is already here.
const party *party_restore(party_registry *registry, slice encoded, int64_t now_ms);

typedef struct party_offer {
    const char *target;
    const char *label;
    int64_t expires_ms;
} party_offer;

// A player's notice, and the invitations that they have sent.
typedef struct party_offers {
    bool recruiting;
    size_t count;
    party_offer invitations[PARTY_INVITATIONS_SENT_MAX];
} party_offers;

// These carry them from one registry to another. The texts are good until the first next changes.
void party_list_offers(const party_registry *registry, const char *player, party_offers *offers);
void party_restore_offers(party_registry *registry, const char *player, const party_offers *offers);

// Forgets a player who lives on in another registry, with no news: their seat and their offers. The
// party goes with its last person, and must not be used until then.
void party_forget(party_registry *registry, const char *player);

// For a player who is deleted: drops the invitations that they hold, and any party's bar on them.
void party_erase(party_registry *registry, const char *player);
