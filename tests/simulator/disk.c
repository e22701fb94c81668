#include "tests/simulator/disk.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"

enum {
    SECTOR_BYTES = 512,
    SHARED_REGIONS_MAX = 16,
    NO_FAULT = -1,
};

typedef struct extent {
    size_t start;
    size_t length;
} extent;

typedef struct disk_file {
    struct disk_file *next;
    char *name;
    buffer cached;
    buffer durable;
    buffer unsynced; // Extents.
} disk_file;

typedef struct open_file {
    sqlite3_file base;
    disk_file *file;
    bool temporary;
    void *shared[SHARED_REGIONS_MAX]; // The WAL's index. There is one connection at a time.
} open_file;

// SQLite gives a file system no context of its own that reaches its extension hook.
static struct {
    sqlite3_vfs system;
    disk_file *files;
    sqlite3 *connection;
    int operations_left;
    bool lasting;
    bool faulted;
} disk;

static bool may_change(void) {
    if (disk.operations_left != 0) {
        disk.operations_left -= disk.operations_left > 0 ? 1 : 0;
        return true;
    }
    disk.faulted = true;
    disk.operations_left = disk.lasting ? 0 : NO_FAULT;
    return false;
}

static void resize(buffer *bytes, size_t length) {
    if (length > bytes->length) {
        memset(buffer_reserve(bytes, length - bytes->length), 0, length - bytes->length);
    }
    bytes->length = length;
}

static void put(buffer *bytes, size_t start, const void *data, size_t length) {
    resize(bytes, start + length > bytes->length ? start + length : bytes->length);
    memcpy(bytes->data + start, data, length);
}

// With no luck given, every sector reaches the platter.
static void write_back(disk_file *file, dice *luck, int kept_percent) {
    for (size_t at = 0; at < file->unsynced.length; at += sizeof(extent)) {
        extent written;
        memcpy(&written, file->unsynced.data + at, sizeof written);
        size_t end = written.start + written.length;
        end = end < file->cached.length ? end : file->cached.length;

        for (size_t start = written.start, stop = 0; start < end; start = stop) {
            stop = (start / SECTOR_BYTES + 1) * SECTOR_BYTES;
            stop = luck != NULL && stop < end ? stop : end;
            if (luck == NULL || dice_percent(luck, kept_percent)) {
                put(&file->durable, start, file->cached.data + start, stop - start);
            }
        }
    }
    file->unsynced.length = 0;
}

static disk_file *find_file(const char *name) {
    disk_file *file = name != NULL ? disk.files : NULL;
    while (file != NULL && !text_equal(file->name, name)) {
        file = file->next;
    }
    return file;
}

static void remove_file(disk_file *file) {
    LL_DELETE(disk.files, file);
    buffer_free(&file->cached);
    buffer_free(&file->durable);
    buffer_free(&file->unsynced);
    free(file->name);
    free(file);
}

static disk_file *file_of(sqlite3_file *handle) {
    return ((open_file *)handle)->file;
}

static int close_file(sqlite3_file *handle) {
    if (((open_file *)handle)->temporary) {
        remove_file(file_of(handle));
    }
    return SQLITE_OK;
}

static int read_file(sqlite3_file *handle, void *bytes, int length, sqlite3_int64 start) {
    const buffer *cached = &file_of(handle)->cached;
    int64_t present = (int64_t)cached->length - start;
    if (present < length) {
        memset(bytes, 0, length);
    }
    if (present > 0) {
        memcpy(bytes, cached->data + start, present < length ? present : length);
    }
    return present >= length ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

static int write_file(sqlite3_file *handle, const void *bytes, int length, sqlite3_int64 start) {
    if (!may_change()) {
        return SQLITE_FULL;
    }
    put(&file_of(handle)->cached, start, bytes, length);
    buffer_append(&file_of(handle)->unsynced, &(extent){start, length}, sizeof(extent));
    return SQLITE_OK;
}

static int truncate_file(sqlite3_file *handle, sqlite3_int64 length) {
    if (!may_change()) {
        return SQLITE_IOERR_TRUNCATE;
    }
    resize(&file_of(handle)->cached, length);
    return SQLITE_OK;
}

static int sync_file(sqlite3_file *handle, int flags) {
    (void)flags;
    if (!may_change()) {
        return SQLITE_IOERR_FSYNC;
    }
    disk_file *file = file_of(handle);
    write_back(file, NULL, 0);
    resize(&file->durable, file->cached.length);
    return SQLITE_OK;
}

static int measure_file(sqlite3_file *handle, sqlite3_int64 *length) {
    *length = (sqlite3_int64)file_of(handle)->cached.length;
    return SQLITE_OK;
}

static int set_lock(sqlite3_file *handle, int level) {
    (void)handle;
    (void)level;
    return SQLITE_OK;
}

static int check_lock(sqlite3_file *handle, int *reserved) {
    (void)handle;
    *reserved = 0;
    return SQLITE_OK;
}

static int control_file(sqlite3_file *handle, int operation, void *argument) {
    (void)handle;
    (void)operation;
    (void)argument;
    return SQLITE_NOTFOUND;
}

static int sector_bytes(sqlite3_file *handle) {
    (void)handle;
    return SECTOR_BYTES;
}

// As SQLite assumes of every Unix disk: a write does not harm the bytes around it.
static int describe_device(sqlite3_file *handle) {
    (void)handle;
    return SQLITE_IOCAP_POWERSAFE_OVERWRITE;
}

static int map_shared(sqlite3_file *handle, int region, int bytes, int extend,
                      void volatile **address) {
    if (region >= SHARED_REGIONS_MAX) {
        return SQLITE_IOERR_SHMMAP;
    }
    void **shared = &((open_file *)handle)->shared[region];
    *shared = *shared == NULL && extend ? memory_new(1, bytes) : *shared;
    *address = *shared;
    return SQLITE_OK;
}

static int lock_shared(sqlite3_file *handle, int first, int count, int flags) {
    (void)first;
    (void)count;
    return set_lock(handle, flags);
}

static void order_shared(sqlite3_file *handle) {
    (void)handle;
}

static int unmap_shared(sqlite3_file *handle, int delete) {
    (void)delete;
    open_file *opened = (open_file *)handle;
    for (size_t i = 0; i < SHARED_REGIONS_MAX; i++) {
        free(opened->shared[i]);
        opened->shared[i] = NULL;
    }
    return SQLITE_OK;
}

static const sqlite3_io_methods methods = {
    .iVersion = 2,
    .xClose = close_file,
    .xRead = read_file,
    .xWrite = write_file,
    .xTruncate = truncate_file,
    .xSync = sync_file,
    .xFileSize = measure_file,
    .xLock = set_lock,
    .xUnlock = set_lock,
    .xCheckReservedLock = check_lock,
    .xFileControl = control_file,
    .xSectorSize = sector_bytes,
    .xDeviceCharacteristics = describe_device,
    .xShmMap = map_shared,
    .xShmLock = lock_shared,
    .xShmBarrier = order_shared,
    .xShmUnmap = unmap_shared,
};

static int open_named(sqlite3_vfs *system, const char *name, sqlite3_file *handle, int flags,
                      int *granted) {
    (void)system;
    disk_file *file = find_file(name);
    if (file == NULL) {
        file = memory_new(1, sizeof *file);
        file->name = memory_string(name != NULL ? name : "");
        LL_APPEND(disk.files, file);
    }

    *(open_file *)handle = (open_file){.base = {&methods}, .file = file, .temporary = name == NULL};
    if (granted != NULL) {
        *granted = flags;
    }
    return SQLITE_OK;
}

static int delete_named(sqlite3_vfs *system, const char *name, int sync_folder) {
    (void)system;
    (void)sync_folder;
    if (!may_change()) {
        return SQLITE_IOERR_DELETE;
    }
    if (find_file(name) != NULL) {
        remove_file(find_file(name));
    }
    return SQLITE_OK;
}

static int access_named(sqlite3_vfs *system, const char *name, int flags, int *granted) {
    (void)system;
    (void)flags;
    *granted = find_file(name) != NULL && find_file(name)->cached.length > 0;
    return SQLITE_OK;
}

static int note_connection(sqlite3 *connection, char **error, const sqlite3_api_routines *api) {
    (void)error;
    (void)api;
    disk.connection = connection;
    return SQLITE_OK;
}

void disk_install(void) {
    disk.system = *sqlite3_vfs_find(NULL);
    disk.system.zName = "simulated";
    disk.system.szOsFile = sizeof(open_file);
    disk.system.xOpen = open_named;
    disk.system.xDelete = delete_named;
    disk.system.xAccess = access_named;
    disk.operations_left = NO_FAULT;
    sqlite3_vfs_register(&disk.system, 1);
    sqlite3_auto_extension((void (*)(void))note_connection);
}

// SQLite's salts decide which torn frames it accepts, so they too must repeat from run to run.
void disk_erase(void) {
    while (disk.files != NULL) {
        remove_file(disk.files);
    }
    sqlite3_test_control(SQLITE_TESTCTRL_PRNG_SEED, 1, NULL);
}

void disk_plan_fault(int operations, bool lasting) {
    disk.operations_left = operations;
    disk.lasting = lasting;
}

bool disk_mend(void) {
    bool faulted = disk.faulted;
    disk.faulted = false;
    disk.operations_left = NO_FAULT;
    return faulted;
}

void disk_lose_power(dice *luck, int kept_percent) {
    for (disk_file *file = disk.files; file != NULL; file = file->next) {
        write_back(file, luck, kept_percent);
        file->cached.length = 0;
        buffer_append(&file->cached, file->durable.data, file->durable.length);
    }
}

sqlite3 *disk_connection(void) {
    return disk.connection;
}
