#include "base/log.h"

#include <stdio.h>
#include <syslog.h>
#include <time.h>
#include <unistd.h>

#include "base/json_write.h"
#include "base/text.h"

enum {
    TIME_SIZE = 48,
    NANOSECONDS_PER_MS = 1000000,
    GATHERED_BYTES_MAX = 16 * 1024,
};

const char *const log_level_names[] = {
    [LOG_LEVEL_DEBUG] = "debug", [LOG_LEVEL_INFO] = "info", [LOG_LEVEL_WARN] = "warn",
    [LOG_LEVEL_ERROR] = "error", [LOG_LEVEL_OFF] = "off",   NULL};
const char *const log_format_names[] = {
    [LOG_FORMAT_TEXT] = "text", [LOG_FORMAT_JSON] = "json", [LOG_FORMAT_JOURNAL] = "journal", NULL};

static const int syslog_priorities[] = {LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERR};

static log_level lowest_level = LOG_LEVEL_INFO;
static log_format line_format = LOG_FORMAT_TEXT;

static _Thread_local struct {
    bool gathering;
    buffer lines; // Not yet written.
    buffer message;
    buffer safe_message;
    time_t second;
    char time[TIME_SIZE]; // Of that second, with the latest entry's milliseconds.
} local;

void log_configure(log_level lowest, log_format format) {
    lowest_level = lowest;
    line_format = format;
}

void log_flush(void) {
    if (local.lines.length > 0) {
        (void)fwrite(local.lines.data, 1, local.lines.length, stderr);
        local.lines.length = 0;
    }
    if (!local.gathering) {
        buffer_free(&local.lines);
        buffer_free(&local.message);
        buffer_free(&local.safe_message);
    }
}

void log_salvage(void) {
    if (local.lines.length > 0 && write(STDERR_FILENO, local.lines.data, local.lines.length) > 0) {
        local.lines.length = 0;
    }
}

void log_gather(bool on) {
    local.gathering = on;
    log_flush();
}

static const char *format_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (now.tv_sec != local.second || local.time[0] == '\0') {
        struct tm parts;
        gmtime_r(&now.tv_sec, &parts);
        (void)strftime(local.time, TIME_SIZE, "%Y-%m-%dT%H:%M:%S.000Z", &parts);
        local.second = now.tv_sec;
    }

    long milliseconds = now.tv_nsec / NANOSECONDS_PER_MS;
    for (char *digit = strchr(local.time, 'Z') - 1; *digit != '.'; digit--, milliseconds /= 10) {
        *digit = (char)('0' + milliseconds % 10);
    }
    return local.time;
}

static void append_field(buffer *line, const char *key, const char *value) {
    if (value == NULL) {
        return;
    }
    if (line_format == LOG_FORMAT_JSON) {
        json_string(line, key, value);
    } else {
        buffer_append_byte(line, ' ');
        buffer_append_text(line, key);
        buffer_append_byte(line, '=');
        text_append_safe(line, value);
    }
}

static void append_line(buffer *out, log_level level, log_subject subject,
                        const char *safe_message) {
    if (line_format == LOG_FORMAT_JSON) {
        json_object(out, NULL);
        json_string(out, "time", format_now());
        json_string(out, "level", log_level_names[level]);
        json_string(out, "message", safe_message);
    } else if (line_format == LOG_FORMAT_JOURNAL) {
        buffer_format(out, "<%d>%s", syslog_priorities[level], safe_message);
    } else {
        buffer_format(out, "%s %-5s %s", format_now(), log_level_names[level], safe_message);
    }
    append_field(out, "player", subject.player);
    append_field(out, "battle", subject.battle);
    buffer_append_text(out, line_format == LOG_FORMAT_JSON ? "}\n" : "\n");
}

void log_about(log_level level, log_subject subject, const char *format, ...) {
    if (level < lowest_level) {
        return;
    }

    va_list arguments;
    va_start(arguments, format);
    local.message.length = 0;
    buffer_vformat(&local.message, format, arguments);
    va_end(arguments);

    local.safe_message.length = 0;
    text_append_safe(&local.safe_message, buffer_text(&local.message));
    append_line(&local.lines, level, subject, buffer_text(&local.safe_message));
    if (!local.gathering || level >= LOG_LEVEL_WARN || local.lines.length > GATHERED_BYTES_MAX) {
        log_flush();
    }
}
