// The units and gear in the backend's rosters, grants and deductions. Each function takes a body
// that has passed its rules, and on a refusal leaves the path of the fault in the list's `why`.
#pragma once

#include "protocol/json/setup.h"

enum {
    INSTANCES_LISTED_MAX = 100, // In each list of a grant or a deduction.
};

#define INSTANCES_GRANT_MEMBERS                                                                    \
    SETUP_BUILDS("units", .optional = true, .maximum = INSTANCES_LISTED_MAX), {                    \
        "pieces", MEMBER_LIST, .optional = true, .maximum = INSTANCES_LISTED_MAX,                  \
                               MEMBER_EACH(MEMBER_OBJECT, .members = setup_gear_rules)             \
    }
#define INSTANCES_DEDUCTION_MEMBERS                                                                \
    {                                                                                              \
        "instances", MEMBER_LIST, .optional = true, .maximum = INSTANCES_LISTED_MAX,               \
                                  MEMBER_EACH(MEMBER_STRING)                                       \
    }

// Makes the player's units and line-up those of `units` and `lineup`.
MUST_USE bool instances_read_roster(const cJSON *body, keeping_changes *changes);

// Makes each of `units` and `pieces`. The caller asks keeping_check_room.
MUST_USE bool instances_read_grant(const cJSON *body, keeping_changes *changes);

// Takes away each of `instances`, even a piece that is being worn.
MUST_USE bool instances_read_deduction(const cJSON *body, keeping_changes *changes);

// Takes out of a roster's units the `variables` that are as an answer shows them, so that a roster
// can be put back as it was read without undoing what has happened since.
void instances_drop_readings(cJSON *body);
