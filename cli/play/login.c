#include "cli/play/login.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#include "base/file.h"
#include "base/memory.h"

enum {
    SECRET_BYTES_MAX = 8192,
    FILE_NAME_BYTES_MAX = 200,
    FIRST_NON_ASCII = 0x80,
};

static void append_file_name(buffer *path, const char *text) {
    buffer_append_byte(path, '/');
    size_t start = path->length;

    for (; *text != '\0' && path->length - start < FILE_NAME_BYTES_MAX; text++) {
        unsigned char byte = (unsigned char)*text;
        bool plain = byte >= FIRST_NON_ASCII || isalnum(byte) ||
                     (path->length > start && strchr(".:-_", byte) != NULL);
        buffer_format(path, plain ? "%c" : "%%%02X", byte);
    }
}

static char *path_of(const char *address, const char *name, const char *suffix) {
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    bool has_state = state != NULL && state[0] == '/';
    if (!has_state && (home == NULL || home[0] == '\0')) {
        return NULL;
    }

    buffer path = {0};
    buffer_format(&path, "%s%s/turnstone", has_state ? state : home,
                  has_state ? "" : "/.local/state");
    append_file_name(&path, address);
    append_file_name(&path, name);
    buffer_append_text(&path, suffix);
    buffer_text(&path);
    return path.data;
}

char *play_login_path(const char *address, const char *name) {
    return path_of(address, name, ".token");
}

bool play_login_exists(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && info.st_size > 0;
}

char *play_login_read(const char *path, failure *why) {
    buffer text = {0};
    if (file_read(path, SECRET_BYTES_MAX, &text, why)) {
        text.length = strcspn(buffer_text(&text), "\r\n");
        if (text.length > 0) {
            buffer_text(&text);
            return text.data;
        }
        failure_set(why, "%s is empty.", path);
    }
    buffer_free(&text);
    return NULL;
}

bool play_login_save(const char *path, const char *token, failure *why) {
    const char *slash = strrchr(path, '/');
    char *folder = memory_copy(path, slash != NULL ? (size_t)(slash - path) : 0);
    char *line = memory_format("%s\n", token);

    bool saved = (folder[0] == '\0' || file_make_folder(folder, S_IRWXU, why)) &&
                 file_write(path, slice_of(line), S_IRUSR | S_IWUSR, why);
    free(line);
    free(folder);
    return saved;
}

char *play_login_usual_name(const char *address) {
    failure why;
    char *path = path_of(address, "name", "");
    char *name = path != NULL ? play_login_read(path, &why) : NULL;
    free(path);
    return name;
}

void play_login_keep_name(const char *address, const char *name) {
    failure why;
    char *kept = play_login_usual_name(address);
    char *path = path_of(address, "name", "");

    // Without it the name is only asked for again.
    bool saved = kept == NULL && path != NULL && play_login_save(path, name, &why);
    (void)saved;
    free(path);
    free(kept);
}

void play_login_set_aside(const char *path) {
    char *aside = memory_format("%s.refused-%jd", path, (intmax_t)time(NULL));
    (void)rename(path, aside);
    free(aside);
}
