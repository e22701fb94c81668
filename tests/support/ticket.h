// Tickets, as a studio's backend makes them.
#pragma once

#define KEY "the-key-that-signs-tickets"
#define HS256 "{'alg':'HS256','typ':'JWT'}"
#define IN_FORCE "'aud':'turnstone','exp':4000000000"

// Signs JSON in which ' stands for ". The ticket lasts until the next call.
const char *sign(const char *key, const char *header, const char *claims);
