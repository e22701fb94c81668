// What units' skills do, in words and with their real numbers.
#pragma once

#include "base/buffer.h"
#include "battle/battle.h"

// The pack must be compiled with these further rows: a stage on which a unit can stand alone.
#define DESCRIBE_STAGE "content.describe"
#define DESCRIBE_ROWS "{\"stages\": [{\"id\": \"" DESCRIBE_STAGE "\"}]}"

typedef enum describe_format {
    DESCRIBE_TEXT,
    DESCRIBE_JSON,
    DESCRIBE_MERMAID,
} describe_format;

typedef struct describe_request {
    const char *unit; // NULL for every hero and pet.
    int64_t level;
    int64_t skill_level;
    describe_format format;
} describe_request;

// Appends the description, which as text is empty if there is no unit to describe.
MUST_USE bool describe_units(buffer *out, const battle_pack *pack, const describe_request *request,
                             failure *why);
