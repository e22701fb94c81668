#include "base/log.h"

#include <stdio.h>
#include <syslog.h>
#include <time.h>

#include "base/json_write.h"
#include "base/text.h"

enum {
    TIME_SIZE = 48,
    NANOSECONDS_PER_MS = 1000000,
};

const char *const log_level_names[] = {"debug", "info", "warn", "error", "off", NULL};
const char *const log_format_names[] = {"text", "json", "journal", NULL};

static const int syslog_priorities[] = {LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERR};

static log_level lowest_level = LOG_LEVEL_INFO;
static log_format line_format = LOG_FORMAT_TEXT;

void log_configure(log_level lowest, log_format format) {
    lowest_level = lowest;
    line_format = format;
}

static void format_now(char text[TIME_SIZE]) {
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    gmtime_r(&now.tv_sec, &parts);

    size_t length = strftime(text, TIME_SIZE, "%Y-%m-%dT%H:%M:%S", &parts);
    (void)snprintf(text + length, TIME_SIZE - length, ".%03ldZ", now.tv_nsec / NANOSECONDS_PER_MS);
}

static void append_field(buffer *line, const char *key, const char *value) {
    if (value == NULL) {
        return;
    }
    if (line_format == LOG_FORMAT_JSON) {
        json_string(line, key, value);
    } else {
        buffer_format(line, " %s=", key);
        text_append_safe(line, value);
    }
}

static void write_line(log_level level, log_subject subject, const char *safe_message) {
    char now[TIME_SIZE];
    format_now(now);

    buffer line = {0};
    if (line_format == LOG_FORMAT_JSON) {
        json_object(&line, NULL);
        json_string(&line, "time", now);
        json_string(&line, "level", log_level_names[level]);
        json_string(&line, "message", safe_message);
    } else if (line_format == LOG_FORMAT_JOURNAL) {
        buffer_format(&line, "<%d>%s", syslog_priorities[level], safe_message);
    } else {
        buffer_format(&line, "%s %-5s %s", now, log_level_names[level], safe_message);
    }
    append_field(&line, "player", subject.player);
    append_field(&line, "battle", subject.battle);
    buffer_append_text(&line, line_format == LOG_FORMAT_JSON ? "}\n" : "\n");

    (void)fwrite(line.data, 1, line.length, stderr);
    buffer_free(&line);
}

void log_about(log_level level, log_subject subject, const char *format, ...) {
    if (level < lowest_level) {
        return;
    }

    buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);

    buffer safe = {0};
    text_append_safe(&safe, buffer_text(&message));
    write_line(level, subject, buffer_text(&safe));
    buffer_free(&safe);
    buffer_free(&message);
}
