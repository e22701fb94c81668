// The answers about a game's folder of scenarios. This is all that the workbench writes.
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json_write.h"
#include "base/text.h"
#include "workbench/answers/bout.h"
#include "workbench/scenarios/suite.h"
#include "workbench/stepping/layout.h"

enum {
    FOLDER_MODE = 0777, // Less the umask, as colleagues may share the folder.
    FILE_MODE = 0666,
    NAME_BYTES_MAX = 200,
};

// The folder may be on Windows, so what that forbids is refused too.
static bool check_name(const char *name, failure *why) {
    return (text_is_visible(name) && name[0] != '.' && strlen(name) <= NAME_BYTES_MAX &&
            !text_has_controls(name) && strpbrk(name, "/\\:*?\"<>|") == NULL) ||
           failure_set_field(
               why, "name",
               "a name has 1 to %d bytes, no dot first, and none of / \\ : * ? \" < > |",
               NAME_BYTES_MAX);
}

// Follows no symbolic link below the game's folder. Returns -1 on failure.
static int open_folder(const char *game, failure *why) {
    char *path = memory_format("%s/" ANSWER_SCENARIO_FOLDER, game);
    int folder = mkdir(path, FOLDER_MODE) == 0 || errno == EEXIST
                     ? open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
                     : -1;
    if (folder < 0) {
        failure_set(why, "cannot write in %s: %s", path,
                    errno == ENOTDIR || errno == ELOOP ? "it is a link or a file"
                                                       : strerror(errno));
    }
    free(path);
    return folder;
}

// O_EXCL refuses whatever has that name already, a link too.
static bool write_new(int folder, const char *name, slice text, failure *why) {
    int file = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
    if (file < 0) {
        return errno == EEXIST ? failure_set(why, "%s is there already; give another name", name)
                               : failure_set(why, "cannot write %s: %s", name, strerror(errno));
    }

    errno = ENOSPC; // A short write sets none.
    bool written = write(file, text.data, text.length) == (ssize_t)text.length;
    if (close(file) != 0 || !written) {
        failure_set(why, "cannot write %s: %s", name, strerror(errno));
        unlinkat(folder, name, 0);
        return false;
    }
    return true;
}

static bool save(const inquiry *asked, bout *fought, const char *file, failure *why) {
    int folder = open_folder(asked->good->source.path, why);
    if (folder < 0) {
        return false;
    }

    char *path = memory_format("%s/" ANSWER_SCENARIO_FOLDER, asked->good->source.path);
    size_t step = bout_step(fought, asked);
    fought->source.name = json_string_or(asked->body, "name", "");
    cJSON *saved = tape_to_scenario(fought->tape, step > 0 ? step : 1, path);
    if (json_member(saved, "content") == NULL) {
        cJSON_AddStringToObject(saved, "content", "..");
    }

    buffer text = {0};
    layout_append(&text, saved);
    bool written = write_new(folder, file, buffer_slice(&text), why);
    buffer_free(&text);
    cJSON_Delete(saved);
    free(path);
    close(folder);
    return written;
}

bool answer_save(inquiry *asked, buffer *out, failure *why) {
    const char *name = json_string_or(asked->body, "name", "");
    char *file = memory_format("%s.json", name);
    bout fought = {0};
    bool good =
        check_name(name, why) && bout_play(&fought, asked, why) && save(asked, &fought, file, why);

    json_object(out, NULL);
    json_string(out, "file", file);
    json_object_end(out);
    bout_free(&fought);
    free(file);
    return good;
}

bool answer_scenarios(inquiry *asked, buffer *out, failure *why) {
    (void)why;
    char *path = memory_format("%s/" ANSWER_SCENARIO_FOLDER, asked->good->source.path);
    if (access(path, F_OK) == 0) {
        suite_run(out, &(suite_settings){.content = bout_content(asked->good), .json = true}, &path,
                  1);
    } else {
        buffer_append_text(out, "{\"scenarios\":[],\"passed\":0,\"failed\":0}");
    }
    free(path);
    return true;
}
