// The tokens that `play` remembers: a private file for each server and name, in the user's state
// folder.
#pragma once

#include "base/failure.h"

// Each of these returns text to free, or NULL if there is none.
char *play_login_usual_name(const char *address);
char *play_login_path(const char *address, const char *name);
char *play_login_read(const char *path, failure *why);

bool play_login_exists(const char *path);
MUST_USE bool play_login_save(const char *path, const char *token, failure *why);

// Makes this the name that play_login_usual_name gives, unless there is one already.
void play_login_keep_name(const char *address, const char *name);

// Keeps a token that the server does not know beside its file: the server may only have been
// started on other data.
void play_login_set_aside(const char *path);
