// The inside of a party registry, shared by this folder's files.
#pragma once

#include <uthash.h>

#include "party/party.h"

typedef struct party_entry {
    party shown;
    char **barred; // Oldest first.
    size_t barred_count;
    UT_hash_handle hh;
    char id[];
} party_entry;

typedef struct party_invitation party_invitation;

// Exists while the player has a party, an invitation or an open notice.
typedef struct party_person {
    party_entry *party;
    party_invitation *held;
    party_invitation *sent;
    int held_count;
    int sent_count;
    bool recruiting;

    int64_t absent_until_ms;
    struct party_person *prev; // Among the absent; NULL when not one of them.
    struct party_person *next;

    UT_hash_handle hh;
    char id[];
} party_person;

struct party_invitation {
    party_person *inviter;
    party_person *target;
    char *label;
    int64_t expires_ms;
    bool closed; // Whether that has been in the news.
    party_invitation *next_held;
    party_invitation *next_sent;
    party_invitation *prev;
    party_invitation *next;
};

typedef struct party_news_entry {
    party_news news;
    char *label;
    struct party_news_entry *prev;
    struct party_news_entry *next;
} party_news_entry;

struct party_registry {
    party_rules rules;
    party_entry *parties;
    party_person *people;

    // In order of their deadlines.
    party_invitation *invitations;
    party_person *absent;

    party_news_entry *news;
    party_news_entry *collected;
};

party_person *party_person_find(const party_registry *registry, const char *id);
party_person *party_person_obtain(party_registry *registry, const char *id);

// Frees the person if nothing is held for them any more.
void party_person_tidy(party_registry *registry, party_person *person);

void party_absence_begin(party_registry *registry, party_person *person, int64_t now_ms);
void party_absence_end(party_registry *registry, party_person *person);

// Appends news for the caller to fill in. Either id may be NULL.
party_news_entry *party_news_add(party_registry *registry, party_news_kind kind,
                                 const char *party_id, const char *player);

// An empty party, and its seats. None of these leaves news.
party_entry *party_entry_new(party_registry *registry, const char *id);
void party_entry_free(party_registry *registry, party_entry *entry);
party_member *party_seat_person(party_entry *entry, party_person *person);
void party_seat_bot(party_entry *entry, const char *id, const char *companion);
void party_unseat(party_entry *entry, party_member *member);

// Brings `guest` into the party of `inviter`, made now if there is none. The checks are the
// caller's.
void party_admit(party_registry *registry, party_person *inviter, party_person *guest);

// Takes a person out of their party, which finds a new leader or ends.
void party_depart(party_registry *registry, party_person *person, party_departure reason);

// Keeps a player from joining through a notice, and lets them again.
void party_bar(party_entry *entry, const char *player);
void party_unbar(party_entry *entry, const char *player);

// These leave news of what they close, and free nothing.
void party_invitation_close(party_registry *registry, party_invitation *invitation);
void party_notice_close(party_registry *registry, party_person *leader);
void party_close_held(party_registry *registry, party_person *target);
void party_close_offers(party_registry *registry, party_person *leader); // Notice and invitations.

// Frees the invitation with no news, and tidies both of its people.
void party_invitation_remove(party_registry *registry, party_invitation *invitation);

// Drops every invitation that the player has sent, with no news.
void party_withdraw_all(party_registry *registry, const char *inviter);
