// Why something failed, in words for a person.
#pragma once

#include <stdarg.h>
#include <stdbool.h>

#include "base/attributes.h"

enum {
    FAILURE_MESSAGE_SIZE = 400,
    FAILURE_FIELD_SIZE = 64,
};

typedef struct failure {
    char message[FAILURE_MESSAGE_SIZE];
    char field[FAILURE_FIELD_SIZE]; // The input field at fault, or empty.
} failure;

// These return false, so that a caller can `return failure_set(...)`. Long text is cut between
// characters. Neither allocates.
PRINTF_LIKE(2) bool failure_set(failure *why, const char *format, ...);
VPRINTF_LIKE(2) bool failure_vset(failure *why, const char *format, va_list arguments);
PRINTF_LIKE(3) bool failure_set_field(failure *why, const char *field, const char *format, ...);
