// Holds what a player writes for others to read to the tables' word list.
#pragma once

#include "base/word_list.h"
#include "server/core/requests.h"

// Masks the request's string member in place, if it has one. Returns false, having refused the
// request, if the member holds a refused word.
MUST_USE bool words_screen(struct request *request, const char *key, word_use use);
