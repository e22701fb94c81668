// The two ways into a party: an invitation to one player, and a recruit notice to all.
#include <stdlib.h>
#include <utlist.h>

#include "base/memory.h"
#include "base/text.h"
#include "party/registry.h"

static party_invitation *find_invitation(const party_registry *registry, const char *inviter,
                                         const char *target) {
    const party_person *holder = party_person_find(registry, target);
    party_invitation *invitation = holder != NULL ? holder->held : NULL;
    while (invitation != NULL && !text_equal(invitation->inviter->id, inviter)) {
        invitation = invitation->next_held;
    }
    return invitation;
}

// An invitation is dead from its deadline on, however late party_expire is called.
static party_invitation *find_live(const party_registry *registry, const char *inviter,
                                   const char *target, int64_t now_ms) {
    party_invitation *invitation = find_invitation(registry, inviter, target);
    return invitation != NULL && now_ms < invitation->expires_ms ? invitation : NULL;
}

void party_invitation_remove(party_registry *registry, party_invitation *invitation) {
    party_person *inviter = invitation->inviter;
    party_person *target = invitation->target;

    LL_DELETE2(target->held, invitation, next_held);
    DL_DELETE(registry->invitations, invitation);
    free(invitation->label);
    free(invitation);

    inviter->sent_count--;
    target->held_count--;
    party_person_tidy(registry, inviter);
    party_person_tidy(registry, target);
}

static party_verdict check_limits(const party_registry *registry, const char *inviter,
                                  const char *target) {
    const party_person *sender = party_person_find(registry, inviter);
    if (sender != NULL && sender->sent_count >= PARTY_INVITATIONS_SENT_MAX) {
        return PARTY_TOO_MANY_SENT;
    }

    const party_person *holder = party_person_find(registry, target);
    if (holder != NULL && holder->held_count >= PARTY_INVITATIONS_HELD_MAX) {
        return PARTY_TOO_MANY_HELD;
    }
    return PARTY_OK;
}

// A new one lasts the longest, so only one that was sent in another registry has far to go.
static void add_invitation(party_registry *registry, const char *inviter, party_offer offer) {
    party_invitation *invitation = memory_new(1, sizeof *invitation);
    invitation->inviter = party_person_obtain(registry, inviter);
    invitation->target = party_person_obtain(registry, offer.target);
    invitation->label = memory_string(offer.label);
    invitation->expires_ms = offer.expires_ms;
    invitation->inviter->sent_count++;
    invitation->target->held_count++;
    LL_PREPEND2(invitation->target->held, invitation, next_held);

    party_invitation *earlier = registry->invitations != NULL ? registry->invitations->prev : NULL;
    while (earlier != NULL && earlier->expires_ms > offer.expires_ms) {
        earlier = earlier != registry->invitations ? earlier->prev : NULL;
    }
    DL_APPEND_ELEM(registry->invitations, earlier, invitation);
}

party_verdict party_invite(party_registry *registry, const char *inviter, const char *target,
                           const char *label, int64_t now_ms) {
    if (text_equal(inviter, target)) {
        return PARTY_ONESELF;
    }

    party_verdict verdict = party_check_host(registry, inviter);
    if (verdict != PARTY_OK) {
        return verdict;
    }
    if (party_of(registry, target) != NULL) {
        return PARTY_TARGET_IN_PARTY;
    }

    // A renewal makes room for itself, so nothing can refuse it past this point.
    party_withdraw(registry, inviter, target);
    verdict = check_limits(registry, inviter, target);
    if (verdict != PARTY_OK) {
        return verdict;
    }

    add_invitation(registry, inviter,
                   (party_offer){target, label, now_ms + registry->rules.invitation_ms});
    return PARTY_OK;
}

static party_verdict check_guest(const party_registry *registry, const char *player,
                                 const char *host) {
    if (text_equal(player, host)) {
        return PARTY_ONESELF;
    }
    return party_of(registry, player) == NULL ? PARTY_OK : PARTY_ALREADY_IN_PARTY;
}

party_verdict party_check_accept(const party_registry *registry, const char *player,
                                 const char *inviter, bool inviter_online, int64_t now_ms) {
    party_verdict verdict = check_guest(registry, player, inviter);
    if (verdict != PARTY_OK) {
        return verdict;
    }

    party_invitation *invitation = find_live(registry, inviter, player, now_ms);
    if (invitation == NULL) {
        return PARTY_NO_INVITATION;
    }

    verdict = party_check_host(registry, inviter);
    if (verdict != PARTY_OK) {
        return verdict == PARTY_NOT_LEADER ? PARTY_HOST_NOT_LEADER : verdict;
    }
    return invitation->inviter->party != NULL || inviter_online ? PARTY_OK : PARTY_TARGET_OFFLINE;
}

party_verdict party_accept(party_registry *registry, const char *player, const char *inviter,
                           bool inviter_online, int64_t now_ms) {
    party_verdict verdict = party_check_accept(registry, player, inviter, inviter_online, now_ms);
    if (verdict == PARTY_OK) {
        party_invitation *invitation = find_invitation(registry, inviter, player);
        party_admit(registry, invitation->inviter, invitation->target);
        party_invitation_remove(registry, invitation);
    }
    return verdict;
}

party_verdict party_decline(party_registry *registry, const char *player, const char *inviter,
                            int64_t now_ms) {
    if (text_equal(player, inviter)) {
        return PARTY_ONESELF;
    }

    party_invitation *invitation = find_live(registry, inviter, player, now_ms);
    if (invitation == NULL) {
        return PARTY_NO_INVITATION;
    }

    party_invitation_remove(registry, invitation);
    return PARTY_OK;
}

void party_withdraw(party_registry *registry, const char *inviter, const char *target) {
    party_invitation *invitation = find_invitation(registry, inviter, target);
    if (invitation != NULL) {
        party_invitation_remove(registry, invitation);
    }
}

void party_list_offers(const party_registry *registry, const char *player, party_offers *offers) {
    const party_person *person = party_person_find(registry, player);
    offers->recruiting = person != NULL && person->recruiting;
    offers->count = 0;

    const party_invitation *next = person != NULL ? registry->invitations : NULL;
    for (; next != NULL && (int)offers->count < person->sent_count; next = next->next) {
        if (next->inviter == person) {
            offers->invitations[offers->count++] =
                (party_offer){next->target->id, next->label, next->expires_ms};
        }
    }
}

void party_restore_offers(party_registry *registry, const char *player,
                          const party_offers *offers) {
    for (size_t i = 0; i < offers->count; i++) {
        party_withdraw(registry, player, offers->invitations[i].target);
        if (check_limits(registry, player, offers->invitations[i].target) == PARTY_OK) {
            add_invitation(registry, player, offers->invitations[i]);
        }
    }
    if (offers->recruiting && party_check_host(registry, player) == PARTY_OK) {
        party_person_obtain(registry, player)->recruiting = true;
    }
}

void party_withdraw_all(party_registry *registry, const char *inviter) {
    party_offers offers;
    party_list_offers(registry, inviter, &offers);
    for (size_t i = 0; i < offers.count; i++) {
        party_withdraw(registry, inviter, offers.invitations[i].target);
    }
}

party_verdict party_open_notice(party_registry *registry, const char *player) {
    party_verdict verdict = party_check_host(registry, player);
    if (verdict == PARTY_OK) {
        party_person_obtain(registry, player)->recruiting = true;
    }
    return verdict;
}

void party_close_notice(party_registry *registry, const char *player) {
    party_person *person = party_person_find(registry, player);
    if (person != NULL) {
        person->recruiting = false;
        party_person_tidy(registry, person);
    }
}

party_verdict party_check_join(const party_registry *registry, const char *player,
                               const char *host) {
    party_verdict verdict = check_guest(registry, player, host);
    if (verdict != PARTY_OK) {
        return verdict;
    }

    // A notice is open only while its host leads and has a free seat.
    const party_person *recruiter = party_person_find(registry, host);
    return recruiter != NULL && recruiter->recruiting ? PARTY_OK : PARTY_NO_NOTICE;
}

party_verdict party_join(party_registry *registry, const char *player, const char *host) {
    party_verdict verdict = party_check_join(registry, player, host);
    if (verdict == PARTY_OK) {
        party_admit(registry, party_person_find(registry, host),
                    party_person_obtain(registry, player));
        party_withdraw(registry, host, player);
    }
    return verdict;
}
