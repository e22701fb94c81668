#include "base/failure.h"

#include "base/buffer.h"
#include "base/text.h"

static VPRINTF_LIKE(3) void describe(failure *why, const char *field, const char *format,
                                     va_list arguments) {
    // The arguments may point into `why` itself, when a caller adds context to its message.
    buffer message = {0};
    buffer_vformat(&message, format, arguments);
    text_copy(why->field, sizeof why->field, field);
    text_copy(why->message, sizeof why->message, buffer_text(&message));
    buffer_free(&message);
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
