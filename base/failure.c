#include "base/failure.h"

#include <stdio.h>

#include "base/text.h"

static VPRINTF_LIKE(3) void describe(failure *why, const char *field, const char *format,
                                     va_list arguments) {
    // The arguments may point into `why` itself, when a caller adds context to its message.
    // One byte more than fits shows text_copy whether the cut would split a character.
    char message[FAILURE_MESSAGE_SIZE + 1] = "";
    (void)vsnprintf(message, sizeof message, format, arguments);
    text_copy(why->field, sizeof why->field, field);
    text_copy(why->message, sizeof why->message, message);
}

bool failure_vset(failure *why, const char *format, va_list arguments) {
    describe(why, "", format, arguments);
    return false;
}

bool failure_set(failure *why, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(why, "", format, arguments);
    va_end(arguments);
    return false;
}

bool failure_set_field(failure *why, const char *field, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(why, field, format, arguments);
    va_end(arguments);
    return false;
}
