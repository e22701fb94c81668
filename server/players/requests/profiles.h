// A player's requests about their own profile: their name, units, skills and gear.
#pragma once

#include "server/core/requests.h"

// The first writes the profile with the first page of its collection, and the second with all of
// it.
void profiles_write(struct core *core, buffer *out, const char *key, const struct player *player);
void profiles_write_whole(struct core *core, buffer *out, const char *key,
                          const struct player *player);

// Tells an online player of a change that they did not ask for and would not otherwise hear of.
void profiles_push(struct core *core, const struct player *player, const char *reason);

request_handler profiles_handle_get;
request_handler profiles_handle_set;
request_handler profiles_handle_lineup;
request_handler profiles_handle_unlock;
request_handler profiles_handle_upgrade;
request_handler profiles_handle_equip;
request_handler profiles_handle_list;
request_handler profiles_handle_unit;
request_handler profiles_handle_rename;
request_handler profiles_handle_release;
