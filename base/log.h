// The log, on standard error: one line an entry, as text or JSON. Whatever a message holds is
// escaped, so a player's words cannot forge a line or drive a terminal. Safe on any thread.
#pragma once

#include <stdbool.h>

#include "base/attributes.h"

typedef enum log_level {
    LOG_LEVEL_DEBUG,
    LOG_LEVEL_INFO,
    LOG_LEVEL_WARN,
    LOG_LEVEL_ERROR,
    LOG_LEVEL_OFF,
} log_level;

typedef enum log_format {
    LOG_FORMAT_TEXT,
    LOG_FORMAT_JSON,
    LOG_FORMAT_JOURNAL, // Text for systemd, which adds the time and reads the level.
} log_format;

// The ids that an entry concerns. Either may be NULL.
typedef struct log_subject {
    const char *player;
    const char *battle;
} log_subject;

// By enum value, ending with NULL.
extern const char *const log_level_names[];
extern const char *const log_format_names[];

// Call before starting threads. Until then the log is text, from LOG_LEVEL_INFO up.
void log_configure(log_level lowest, log_format format);

// While this is on, the calling thread's entries below LOG_LEVEL_WARN wait for log_flush, a graver
// entry or a full buffer, and then share one write.
void log_gather(bool on);
void log_flush(void);

// log_flush for the handler of a fatal signal.
void log_salvage(void);

PRINTF_LIKE(3) void log_about(log_level level, log_subject subject, const char *format, ...);

#define log_debug(...) log_about(LOG_LEVEL_DEBUG, (log_subject){0}, __VA_ARGS__)
#define log_info(...) log_about(LOG_LEVEL_INFO, (log_subject){0}, __VA_ARGS__)
#define log_warn(...) log_about(LOG_LEVEL_WARN, (log_subject){0}, __VA_ARGS__)
#define log_error(...) log_about(LOG_LEVEL_ERROR, (log_subject){0}, __VA_ARGS__)
