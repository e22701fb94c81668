// What must be true of any database, checked without changing it.
#pragma once

#include "base/buffer.h"
#include "storage/storage.h"

typedef enum doctor_check_kind {
    DOCTOR_INTEGRITY,
    DOCTOR_BALANCES,
    DOCTOR_ENDINGS,
    DOCTOR_LIVE_BATTLES,
    DOCTOR_PARTIES,
    DOCTOR_LADDERS,
    DOCTOR_COLLECTIONS,
    DOCTOR_VARIABLES,
    DOCTOR_CHECKS,
} doctor_check_kind;

typedef struct doctor_check {
    int64_t examined;
    size_t problem_count; // It stops counting at STORAGE_FINDINGS_MAX.
    buffer problems;      // Each is safe for a terminal, and ends with a NUL.
} doctor_check;

typedef struct doctor_report {
    doctor_check checks[DOCTOR_CHECKS];
} doctor_report;

// Each check sees the database as of one instant. Returns whether none has found a problem.
bool doctor_examine(storage *store, doctor_report *report);
void doctor_report_free(doctor_report *report);
