#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

enum {
    READ_BYTES = 64 * 1024,
    PARENT_MODE = 0777,
};

static bool refuse(failure *why, const char *verb, const char *path) {
    return failure_set(why, "cannot %s %s: %s", verb, path, strerror(errno));
}

bool file_read(const char *path, size_t bytes_max, buffer *out, failure *why) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return refuse(why, "read", path);
    }

    size_t total = 0;
    ssize_t count = 0;
    while (total <= bytes_max &&
           (count = read(file, buffer_reserve(out, READ_BYTES), READ_BYTES)) > 0) {
        out->length += (size_t)count;
        total += (size_t)count;
    }

    bool done = count >= 0 || refuse(why, "read", path);
    close(file);
    if (total > bytes_max) {
        return failure_set(why, "%s is larger than the limit of %zu bytes", path, bytes_max);
    }
    return done;
}

static bool write_all(int file, slice bytes) {
    while (bytes.length > 0) {
        ssize_t count = write(file, bytes.data, bytes.length);
        if (count < 0) {
            return false;
        }
        bytes.data += count;
        bytes.length -= (size_t)count;
    }
    return true;
}

static bool write_in_place(const char *path, slice bytes, mode_t mode) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
    bool done = file >= 0 && write_all(file, bytes);
    return (file < 0 || close(file) == 0) && done;
}

static bool replace(const char *path, slice bytes, mode_t mode) {
    char *draft = memory_format("%s.%d.tmp", path, getpid());
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    bool done = file >= 0 && write_all(file, bytes) && fsync(file) == 0 && rename(draft, path) == 0;

    int cause = errno;
    if (file >= 0) {
        close(file);
        unlink(draft);
    }
    free(draft);
    errno = cause;
    return done;
}

// Renaming over a symbolic link, a device or a pipe would replace that, and not what it leads to.
bool file_write(const char *path, slice bytes, mode_t mode, failure *why) {
    char *resolved = realpath(path, NULL);
    const char *target = resolved != NULL ? resolved : path;
    struct stat existing;
    bool in_place = lstat(target, &existing) == 0 && !S_ISREG(existing.st_mode);

    bool done =
        (in_place ? write_in_place : replace)(target, bytes, mode) || refuse(why, "write", path);
    free(resolved);
    return done;
}

bool file_make_folder(const char *path, mode_t mode, failure *why) {
    char *parent = memory_string(path);
    for (char *slash = strchr(parent, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        if (slash[1] != '\0') {
            *slash = '\0';
            mkdir(parent, PARENT_MODE);
            *slash = '/';
        }
    }
    free(parent);

    if (mkdir(path, mode) == 0) {
        return true;
    }
    struct stat existing;
    if (errno == EEXIST && stat(path, &existing) == 0) {
        return S_ISDIR(existing.st_mode) || failure_set(why, "%s is a file, not a folder", path);
    }
    return refuse(why, "make the folder", path);
}
