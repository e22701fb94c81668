#include "server/workbench/shelf.h"

#include <stdlib.h>
#include <strings.h>
#include <time.h>

#include "base/text.h"
#include "content/content.h"

enum {
    LOOK_EVERY_MS = 100,
    MS_PER_S = 1000,
    NAME_BYTES_MAX = 255,
};

// What the thread that looks has to itself. It may also read the shelf's source and two stamps.
typedef struct shelf_look {
    bool drops_changed;
    file_set dropped;
    buffer stamp;
    edition *found;
    arena pool;
} shelf_look;

shelf_loan *shelf_borrow(shelf_loan *loan) {
    if (loan != NULL) {
        loan->holders++;
    }
    return loan;
}

void shelf_return(shelf_loan *loan) {
    if (loan != NULL && --loan->holders == 0) {
        edition_free(loan->tables);
        free(loan);
    }
}

static void replace(shelf_loan **place, shelf_loan *loan) {
    shelf_borrow(loan);
    shelf_return(*place);
    *place = loan;
}

static void shelve(shelf *self, edition *tables) {
    replace(&self->latest, memory_copy(&(shelf_loan){.tables = tables}, sizeof(shelf_loan)));
    self->serial++;
    if (tables->pack == NULL) {
        return;
    }

    // A save that changes no meaning leaves the comparison as it was.
    if (self->good != NULL &&
        !text_equal(battle_pack_hash(self->good->tables->pack), battle_pack_hash(tables->pack))) {
        replace(&self->before, self->good);
    }
    replace(&self->good, self->latest);
    self->good_serial = self->serial;
}

static bool is_same(const buffer *one, const buffer *other) {
    return one->length == other->length && memcmp(one->data, other->data, one->length) == 0;
}

// Files are read once they have stood still for two looks, so that half a save is not told of.
static void look(uv_work_t *work) {
    const shelf *self = work->data;
    shelf_look *now = self->look;
    content_stamp_folder(self->source.path, &now->stamp);
    if (now->drops_changed ||
        (is_same(&now->stamp, &self->seen) && !is_same(&now->stamp, &self->read))) {
        now->found = edition_read(self->source, now->dropped);
    }
}

static void keep_stamp(buffer *kept, const buffer *stamp) {
    kept->length = 0;
    buffer_append(kept, stamp->data, stamp->length);
}

static void finish_look(uv_work_t *work, int status) {
    (void)status;
    shelf *self = work->data;
    shelf_look *done = self->look;
    keep_stamp(&self->seen, &done->stamp);
    if (done->found != NULL) {
        keep_stamp(&self->read, &done->stamp);
        shelve(self, done->found);
    }
    buffer_free(&done->stamp);
    arena_free(&done->pool);
    free(done);
    self->look = NULL;
}

static file_set copy_dropped(const shelf *self, arena *pool) {
    file_entry *files = arena_new(pool, self->dropped_count + 1, sizeof *files);
    for (size_t i = 0; i < self->dropped_count; i++) {
        const file_entry *file = &self->dropped[i];
        files[i] = (file_entry){arena_string(pool, file->name),
                                arena_copy(pool, file->data, file->length), file->length};
    }
    return (file_set){files, self->dropped_count};
}

static void start_look(uv_timer_t *timer) {
    shelf *self = timer->data;
    if (self->look != NULL) {
        return;
    }

    self->look = memory_new(1, sizeof *self->look);
    self->look->drops_changed = self->drops_changed;
    if (self->drops_changed || !is_same(&self->seen, &self->read)) {
        self->look->dropped = copy_dropped(self, &self->look->pool);
    }
    self->drops_changed = false;
    uv_queue_work(timer->loop, &self->work, look, finish_look);
}

void shelf_open(shelf *self, uv_loop_t *loop, content_source source) {
    self->source = source;
    self->serial = (int64_t)time(NULL) * MS_PER_S;
    content_stamp_folder(source.path, &self->read);
    keep_stamp(&self->seen, &self->read);
    shelve(self, edition_read(source, (file_set){0}));

    uv_timer_init(loop, &self->timer);
    self->timer.data = self;
    self->work.data = self;
    uv_timer_start(&self->timer, start_look, LOOK_EVERY_MS, LOOK_EVERY_MS);
}

void shelf_stop(shelf *self) {
    uv_close((uv_handle_t *)&self->timer, NULL);
}

void shelf_free(shelf *self) {
    shelf_forget_dropped(self);
    shelf_return(self->latest);
    shelf_return(self->good);
    shelf_return(self->before);
    buffer_free(&self->seen);
    buffer_free(&self->read);
}

static void free_file(file_entry *file) {
    free((char *)file->name);
    free((char *)file->data);
}

// The loaders pass over a .txt file in silence, unless it is named after a table.
static bool may_hold_tables(const char *name) {
    if (!text_is_utf8(slice_of(name)) || text_has_controls(name) || strlen(name) > NAME_BYTES_MAX ||
        strpbrk(name, "/\\") != NULL || !tables_reads_file(name)) {
        return false;
    }
    char *stem = memory_copy(name, strcspn(name, "."));
    bool is_note = strcasecmp(strrchr(name, '.'), ".txt") == 0 && !compiler_is_table(stem);
    free(stem);
    return !is_note;
}

bool shelf_drop(shelf *self, const char *name, slice bytes, failure *why) {
    if (!may_hold_tables(name)) {
        return failure_set(why, "only an .xlsx, .csv or .json file of tables can be dropped");
    }

    size_t at = self->dropped_count;
    size_t total = bytes.length;
    for (size_t i = 0; i < self->dropped_count; i++) {
        at = text_equal(self->dropped[i].name, name) ? i : at;
        total += at == i ? 0 : self->dropped[i].length;
    }
    if (at == SHELF_DROPPED_MAX || total > CONTENT_BYTES_MAX) {
        return failure_set(why, "at most %d files and %d MiB can be dropped", SHELF_DROPPED_MAX,
                           CONTENT_BYTES_MAX >> 20);
    }

    // The latest goes last, where it counts over any other copy of the same workbook.
    if (at < self->dropped_count) {
        free_file(&self->dropped[at]);
        self->dropped_count--;
        memmove(&self->dropped[at], &self->dropped[at + 1],
                (self->dropped_count - at) * sizeof *self->dropped);
    }
    self->dropped[self->dropped_count++] =
        (file_entry){memory_string(name), memory_copy(bytes.data, bytes.length), bytes.length};
    self->drops_changed = true;
    return true;
}

void shelf_forget_dropped(shelf *self) {
    while (self->dropped_count > 0) {
        free_file(&self->dropped[--self->dropped_count]);
    }
    self->drops_changed = true;
}
