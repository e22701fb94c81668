#include "workbench/scenarios/suite.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/json_write.h"
#include "base/text.h"
#include "workbench/scenarios/parts.h"

enum {
    FOLDER_DEPTH_MAX = 16,
};

typedef struct tester {
    const suite_settings *settings;
    size_t passed;
    size_t failed;
    buffer *out;
    cJSON *events; // Of the running scenario, a list for each step, if they are asked for.
} tester;

static void keep_events(const scenario_run *run, const scenario_result *result) {
    const tester *self = run->user;

    while ((size_t)cJSON_GetArraySize(self->events) < run->step) {
        cJSON_AddItemToArray(self->events, cJSON_CreateArray());
    }

    json_extend(cJSON_GetArrayItem(self->events, (int)run->step - 1), result->events);
}

// Appends text of any number of lines, each indented and safe for a terminal.
PRINTF_LIKE(3) static void append_lines(buffer *out, int indent, const char *format, ...) {
    buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    buffer_append_byte(&text, '\0');

    char *rest = NULL;
    for (char *line = strtok_r(text.data, "\n", &rest); line != NULL;
         line = strtok_r(NULL, "\n", &rest)) {
        buffer_format(out, "%*s", indent, "");
        text_append_safe(out, line);
        buffer_append_byte(out, '\n');
    }
    buffer_free(&text);
}

static void write_events_text(buffer *out, const cJSON *steps) {
    size_t number = 0;
    JSON_EACH (step, steps) {
        append_lines(out, 6, "events of step %zu:", ++number);

        JSON_EACH (event, step) {
            char *printed = cJSON_PrintUnformatted(event);
            append_lines(out, 8, "%s", printed);
            cJSON_free(printed);
        }
    }
}

static void write_text(tester *self, const scenario *source, const scenario_failure *failures) {
    buffer *out = self->out;
    bool has_mode = source->mode != NULL;
    append_lines(out, 0, "%s  %s: %s%s%s%s", failures != NULL ? "FAIL" : "ok  ", source->path,
                 source->name, has_mode ? " (" : "", has_mode ? source->mode : "",
                 has_mode ? ")" : "");
    write_events_text(out, self->events);
    scenario_write_failures(out, failures);
}

void scenario_write_failures(buffer *out, const scenario_failure *failures) {
    for (const scenario_failure *entry = failures; entry != NULL; entry = entry->next) {
        if (entry->step > 0) {
            append_lines(out, 6, "step %zu: %s", entry->step, entry->message);
        } else {
            append_lines(out, 6, "%s", entry->message);
        }
        if (entry->expected != NULL) {
            append_lines(out, 8, "expected  %s\nactual    %s", entry->expected, entry->actual);
        }
    }
}

// A file's name need not be UTF-8, and messages quote it.
static void write_json_text(buffer *out, const char *key, const char *text) {
    if (text == NULL) {
        return;
    }

    buffer safe = {0};
    text_append_safe(&safe, text);
    json_string(out, key, text_is_utf8(slice_of(text)) ? text : buffer_text(&safe));
    buffer_free(&safe);
}

static void write_json(tester *self, const scenario *source, const scenario_failure *failures) {
    buffer *out = self->out;
    json_object(out, NULL);
    write_json_text(out, "file", source->path);
    write_json_text(out, "name", source->name);
    write_json_text(out, "mode", source->mode);
    json_boolean(out, "passed", failures == NULL);

    json_array(out, "failures");
    for (const scenario_failure *entry = failures; entry != NULL; entry = entry->next) {
        json_object(out, NULL);
        json_integer(out, "step", (int64_t)entry->step);
        write_json_text(out, "message", entry->message);
        write_json_text(out, "expected", entry->expected);
        write_json_text(out, "actual", entry->actual);
        json_object_end(out);
    }
    json_array_end(out);

    if (self->events != NULL) {
        json_tree(out, "events", self->events);
    }
    json_object_end(out);
}

static void report(tester *self, const scenario *source, const scenario_failure *failures) {
    if (failures == NULL) {
        self->passed++;
    } else {
        self->failed++;
    }

    if (self->settings->json) {
        write_json(self, source, failures);
    } else {
        write_text(self, source, failures);
    }
    if (self->settings->drain != NULL) {
        self->settings->drain(self->out);
    }
}

static void report_unread(tester *self, const char *path, const char *message) {
    report(self, &(scenario){.path = path, .name = "cannot be run"},
           &(scenario_failure){.message = message});
}

static void run_scenario(tester *self, const scenario *source) {
    scenario_run run = {.content = self->settings->content, .user = self};
    if (self->settings->events) {
        self->events = cJSON_CreateArray();
        run.observer = keep_events;
    }

    bool more = scenario_start(&run, source);
    while (more) {
        more = scenario_step(&run);
    }
    if (run.failures == NULL && run.step > 0 && run.checks == 0) {
        scenario_fail(&run, "the scenario checks nothing");
    }
    report(self, source, run.failures);

    scenario_run_free(&run);
    cJSON_Delete(self->events);
    self->events = NULL;
}

static void run_file(tester *self, const char *path) {
    const char *only = self->settings->only;
    scenario_file file;
    failure why;

    if (scenario_file_read(&file, path, &why)) {
        for (size_t i = 0; i < file.count; i++) {
            if (only == NULL || strcasestr(file.scenarios[i].name, only) != NULL) {
                run_scenario(self, &file.scenarios[i]);
            }
        }
    } else {
        report_unread(self, path, why.message);
    }
    scenario_file_free(&file);
}

static bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

static void run_folder(tester *self, const char *folder, int depth);

static void run_entry(tester *self, const char *folder, const char *name, int depth) {
    if (name[0] == '.' || text_equal(name, "tables")) {
        return;
    }

    char *path =
        memory_format("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
    const char *extension = strrchr(name, '.');
    if (is_folder(path)) {
        run_folder(self, path, depth + 1);
    } else if (extension != NULL && strcasecmp(extension, ".json") == 0) {
        run_file(self, path);
    }
    free(path);
}

static void run_folder(tester *self, const char *folder, int depth) {
    if (depth > FOLDER_DEPTH_MAX) {
        report_unread(self, folder, "folders nest too deep");
        return;
    }

    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) {
        report_unread(self, folder, strerror(errno));
    }

    for (int i = 0; i < count; i++) {
        run_entry(self, folder, entries[i]->d_name, depth);
        free(entries[i]);
    }
    free(entries);
}

static void run_path(tester *self, const char *path) {
    size_t before = self->passed + self->failed;
    if (is_folder(path)) {
        run_folder(self, path, 0);
    } else {
        run_file(self, path);
    }

    if (self->passed + self->failed == before && self->settings->only == NULL) {
        report_unread(self, path, "it holds no scenario, which is a .json file");
    }
}

bool suite_run(buffer *out, const suite_settings *settings, char *const *paths, size_t count) {
    tester self = {.settings = settings, .out = out};
    if (settings->json) {
        json_object(out, NULL);
        json_array(out, "scenarios");
    }

    for (size_t i = 0; i < count; i++) {
        run_path(&self, paths[i]);
    }
    if (self.passed + self.failed == 0) {
        report_unread(&self, paths[0], "no scenario's name has the text that was asked for");
    }

    if (settings->json) {
        json_array_end(out);
        json_integer(out, "passed", (int64_t)self.passed);
        json_integer(out, "failed", (int64_t)self.failed);
        buffer_append_text(out, "}\n");
    } else {
        buffer_format(out, "%zu passed, %zu failed\n", self.passed, self.failed);
    }
    return self.failed == 0;
}
