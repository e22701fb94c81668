// A registry for one test, with its news and parties as short lines of text.
#pragma once

#include <criterion/criterion.h>

#include "party/party.h"

enum {
    SIZE = 5,
    INVITATION_MS = 30000,
    WINDOW_MS = 60000,
};

extern party_registry *registry;

void fixture_begin(void);
void fixture_end(void);
party_registry *registry_of_size(size_t size);

void invite(const char *inviter, const char *target, int64_t now_ms);

// Makes a party of the players, each named by one letter and led by the first, and drops its news.
void form(const char *letters);

// The news since the last call, as in "+A +B roster".
const char *news(void);

// The player's party, as in "A* B? bot": the leader starred, the offline queried. Or "none".
const char *roster(const char *player);
