#include "cli/backup/draft.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/memory.h"

#define DRAFT_PREFIX ".turnstone-draft-"

static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
static const char *volatile unfinished_path;

static void on_ending_signal(int signal_number) {
    if (unfinished_path != NULL) {
        unlink(unfinished_path);
    }
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
}

// A draft's owner keeps it locked, so one that can be locked has been abandoned.
static void remove_abandoned(const char *folder) {
    DIR *listing = opendir(folder);
    if (listing == NULL) {
        return;
    }

    for (const struct dirent *entry = NULL; (entry = readdir(listing)) != NULL;) {
        int file = strncmp(entry->d_name, DRAFT_PREFIX, strlen(DRAFT_PREFIX)) == 0
                       ? openat(dirfd(listing), entry->d_name, O_RDWR | O_NOFOLLOW | O_CLOEXEC)
                       : -1;
        if (file >= 0) {
            if (flock(file, LOCK_EX | LOCK_NB) == 0) {
                unlinkat(dirfd(listing), entry->d_name, 0);
            }
            close(file);
        }
    }
    closedir(listing);
}

bool draft_begin(draft *self, const char *target, failure *why) {
    char *copy = memory_string(target);
    self->folder = memory_string(dirname(copy));
    self->path = memory_format("%s/" DRAFT_PREFIX "XXXXXX", self->folder);
    free(copy);
    remove_abandoned(self->folder);

    unfinished_path = self->path;
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        // One that is ignored, as under nohup, stays so.
        if (signal(ending_signals[i], on_ending_signal) == SIG_IGN) {
            (void)signal(ending_signals[i], SIG_IGN);
        }
    }
    self->file = mkostemp(self->path, O_CLOEXEC);
    return (self->file >= 0 && flock(self->file, LOCK_EX) == 0) ||
           failure_set(why, "%s", strerror(errno));
}

bool draft_publish(const draft *self, const char *target, failure *why) {
    int folder = open(self->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool done = (folder >= 0 && fsync(self->file) == 0 && rename(self->path, target) == 0 &&
                 fsync(folder) == 0) ||
                failure_set(why, "%s", strerror(errno));
    if (folder >= 0) {
        close(folder);
    }
    return done;
}

void draft_end(draft *self) {
    if (self->file >= 0) {
        unlink(self->path);
        close(self->file);
    }
    unfinished_path = NULL;
    free(self->path);
    free(self->folder);
}
