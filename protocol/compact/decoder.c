#include "protocol/compact/decoder.h"

#include <stdlib.h>

#include "base/text.h"
#include "protocol/compact/format.h"

// A hole or an echo, in the tree of a definition. Its number is its tag.
#define MARKER cJSON_Raw

// One value of a definition. Those inside it follow it.
typedef struct part {
    union {
        double number;
        uint32_t text; // This and `key` are offsets from the start of the definition.
    };
    uint32_t key; // 0 for none.
    uint16_t type;
    uint16_t count;
} part;

// One block, since thousands of bots each hold hundreds: the parts, and then their texts.
typedef struct compact_definition {
    size_t size;
    part parts[];
} definition;

typedef struct reader {
    const compact_decoder *decoder;
    slice rest;
    arena *pool;
    failure *why;
    bool defining;
    bool wants_head;
    bool head_is_read;
    size_t values_left;
    const cJSON *registers[COMPACT_REGISTERS];
} reader;

// Wherever a function takes `depth`, it is how many lists and objects lie around `item`.
static bool read_value(reader *from, int depth, cJSON *item);

static bool refuse(const reader *from, const char *problem) {
    return failure_set(from->why, "%s", problem);
}

static bool read_byte(reader *from, size_t *byte) {
    if (from->rest.length == 0) {
        return refuse(from, "the frame ends too soon");
    }
    *byte = (uint8_t)*from->rest.data++;
    from->rest.length--;
    return true;
}

static bool read_varint(reader *from, uint64_t *value) {
    return compact_read_varint(&from->rest, value) ||
           refuse(from, "a varint is unfinished or too large");
}

static bool read_bytes(reader *from, slice *bytes) {
    uint64_t length = 0;
    if (!read_varint(from, &length)) {
        return false;
    }
    if (length > from->rest.length) {
        return refuse(from, "the frame ends too soon");
    }
    *bytes = (slice){from->rest.data, length};
    from->rest = (slice){from->rest.data + length, from->rest.length - length};
    return true;
}

static bool set_number(cJSON *item, double number) {
    item->type = cJSON_Number;
    cJSON_SetNumberHelper(item, number);
    return true;
}

static bool open_container(const reader *from, int depth, cJSON *item, int type) {
    item->type = type;
    return depth < COMPACT_DEPTH_MAX || refuse(from, "it is nested too deeply");
}

// Returns NULL if there are too many values.
static cJSON *new_value(reader *from) {
    if (from->values_left == 0) {
        refuse(from, "it has too many values");
        return NULL;
    }
    from->values_left--;
    return arena_new(from->pool, 1, sizeof(cJSON));
}

// As in cJSON's own trees, the first child's `prev` is the last.
static void adopt(cJSON *parent, cJSON *child) {
    if (parent->child == NULL) {
        parent->child = child;
    } else {
        child->prev = parent->child->prev;
        child->prev->next = child;
    }
    parent->child->prev = child;
}

static bool read_string(reader *from, cJSON *item) {
    slice text = {0};
    if (!read_bytes(from, &text)) {
        return false;
    }
    item->type = cJSON_String;
    item->valuestring = arena_copy(from->pool, text.data, text.length);
    return (strlen(item->valuestring) == text.length && text_is_utf8(text)) ||
           refuse(from, "a string is not UTF-8, or holds a NUL");
}

static bool read_numeral(reader *from, cJSON *item) {
    slice text = {0};
    if (!read_bytes(from, &text)) {
        return false;
    }
    const cJSON *parsed = json_parse_in(from->pool, text, 0, from->why);
    return json_is(parsed, cJSON_Number) ? set_number(item, parsed->valuedouble)
                                         : refuse(from, "a number is not written as in JSON");
}

static bool read_decimal(reader *from, size_t tag, cJSON *item) {
    static const double divisors[] = {1, 1e1, 1e2, 1e3, 1e4, -1, -1e1, -1e2, -1e3, -1e4};
    uint64_t digits = 0;
    return read_varint(from, &digits) &&
           set_number(item, (double)digits / divisors[tag - COMPACT_POSITIVE]);
}

// A key is not counted as a value, so it is given no room to hold any.
static bool read_key(reader *from, cJSON *member) {
    cJSON key = {0};
    if (!read_value(from, COMPACT_DEPTH_MAX, &key) || key.type != cJSON_String) {
        return refuse(from, "a key is not a good string");
    }
    member->string = key.valuestring;
    return true;
}

static bool read_container(reader *from, int depth, cJSON *item, int type, uint64_t count) {
    if (!open_container(from, depth, item, type)) {
        return false;
    }
    for (uint64_t i = 0; i < count; i++) {
        cJSON *child = new_value(from);
        if (child == NULL || (type == cJSON_Object && !read_key(from, child)) ||
            !read_value(from, depth + 1, child)) {
            return false;
        }
        adopt(item, child);
    }
    return true;
}

static bool add_number(reader *from, cJSON *list, double number) {
    cJSON *entry = new_value(from);
    if (entry != NULL) {
        adopt(list, entry);
    }
    return entry != NULL && set_number(entry, number);
}

static bool read_run(reader *from, int depth, cJSON *list) {
    size_t first = 0;
    size_t count = 0;
    bool good = open_container(from, depth, list, cJSON_Array) && read_byte(from, &first) &&
                read_byte(from, &count);
    for (size_t i = 0; good && i < count; i++) {
        good = add_number(from, list, (double)(first + i));
    }
    return good;
}

static bool read_rising(reader *from, int depth, cJSON *list) {
    uint64_t count = 0;
    double sum = 0;
    bool good = open_container(from, depth, list, cJSON_Array) && read_varint(from, &count);
    for (uint64_t i = 0; good && i < count; i++) {
        uint64_t step = 0;
        good = read_varint(from, &step);
        sum += (double)step;
        good = good && add_number(from, list, sum / COMPACT_RISING_ONE);
    }
    return good;
}

static bool list_is_next(const reader *from) {
    uint8_t tag = from->rest.length > 0 ? (uint8_t)from->rest.data[0] : 0;
    return tag == COMPACT_LIST || (tag >= COMPACT_SHORT_LIST && tag < COMPACT_POSITIVE);
}

static bool fill_marker(reader *from, int depth, int tag, cJSON *item) {
    if (tag >= COMPACT_ECHO) {
        const cJSON *held = from->registers[tag - COMPACT_ECHO];
        return json_is(held, cJSON_Number) ? set_number(item, held->valuedouble)
                                           : refuse(from, "an echo's register holds no number");
    }
    if (from->wants_head && list_is_next(from)) {
        from->head_is_read = true;
        return false;
    }

    bool good = read_value(from, depth, item);
    from->registers[tag - COMPACT_HOLE] = item;
    return good;
}

// Copies the part at `*next` with all that it holds, and moves past them.
static bool fill(reader *from, int depth, const definition *entry, const part **next, cJSON *item) {
    const part *source = (*next)++;
    if (source->type == MARKER) {
        return fill_marker(from, depth, (int)source->number, item);
    }
    if (source->type == cJSON_Number) {
        return set_number(item, source->number);
    }
    if (source->type != cJSON_Array && source->type != cJSON_Object) {
        item->type = source->type;
        item->valuestring = source->type == cJSON_String ? (char *)entry + source->text : NULL;
        return true;
    }

    if (!open_container(from, depth, item, source->type)) {
        return false;
    }
    for (size_t i = 0; i < source->count; i++) {
        uint32_t key = (*next)->key;
        cJSON *child = new_value(from);
        if (child == NULL || !fill(from, depth + 1, entry, next, child)) {
            return false;
        }
        child->string = key != 0 ? (char *)entry + key : NULL;
        adopt(item, child);
    }
    return true;
}

static bool read_entry(reader *from, int depth, size_t number, cJSON *item) {
    const definition *entry =
        number < from->decoder->capacity ? from->decoder->entries[number] : NULL;
    if (entry == NULL) {
        return refuse(from, "it names an entry that is not defined");
    }
    if (from->defining && entry->parts[0].type != cJSON_String) {
        return refuse(from, "a definition names an entry that is not a string");
    }
    const part *next = entry->parts;
    return fill(from, depth, entry, &next, item);
}

// For the tags that are not part of a range.
static bool read_tagged(reader *from, int depth, size_t tag, cJSON *item) {
    static const int constants[] = {cJSON_NULL, cJSON_False, cJSON_True};
    uint64_t count = 0;
    switch (tag) {
    case COMPACT_NULL:
    case COMPACT_FALSE:
    case COMPACT_TRUE:
        item->type = constants[tag - COMPACT_NULL];
        return true;
    case COMPACT_STRING:
        return read_string(from, item);
    case COMPACT_NUMERAL:
        return read_numeral(from, item);
    case COMPACT_LIST:
        return read_varint(from, &count) && read_container(from, depth, item, cJSON_Array, count);
    case COMPACT_OBJECT:
        return read_varint(from, &count) && read_container(from, depth, item, cJSON_Object, count);
    case COMPACT_RUN:
        return read_run(from, depth, item);
    case COMPACT_RISING:
        return read_rising(from, depth, item);
    default:
        return refuse(from, "a definition stands where a value should");
    }
}

static bool read_value(reader *from, int depth, cJSON *item) {
    size_t tag = 0;
    size_t low = 0;
    if (!read_byte(from, &tag)) {
        return false;
    }

    if (tag < COMPACT_SHORT_ENTRY) {
        return set_number(item, (double)tag);
    }
    if (tag < COMPACT_ENTRY) {
        return read_entry(from, depth, tag - COMPACT_SHORT_ENTRY, item);
    }
    if (tag < COMPACT_MEDIUM) {
        return read_byte(from, &low) &&
               read_entry(from, depth, (tag - COMPACT_ENTRY) * COMPACT_BYTE + low, item);
    }
    if (tag < COMPACT_SHORT_LIST) {
        return read_byte(from, &low) &&
               set_number(item, (double)((tag - COMPACT_MEDIUM) * COMPACT_BYTE + low));
    }
    if (tag < COMPACT_POSITIVE) {
        return read_container(from, depth, item, cJSON_Array, tag - COMPACT_SHORT_LIST);
    }
    if (tag < COMPACT_NULL) {
        return read_decimal(from, tag, item);
    }
    if (tag < COMPACT_HOLE) {
        return read_tagged(from, depth, tag, item);
    }

    item->type = MARKER;
    item->valuedouble = (double)tag;
    if (depth == 0 && from->defining) {
        return refuse(from, "a definition is only a hole or an echo");
    }
    return from->defining || refuse(from, "a hole or an echo is outside a definition");
}

// The bytes of all the texts in a tree, or some number over `limit`.
static size_t text_bytes(const cJSON *item, size_t limit) {
    size_t bytes = (item->string != NULL ? strlen(item->string) + 1 : 0) +
                   (item->valuestring != NULL ? strlen(item->valuestring) + 1 : 0);
    for (const cJSON *child = item->child; child != NULL && bytes <= limit; child = child->next) {
        bytes += text_bytes(child, limit - bytes);
    }
    return bytes;
}

static uint32_t keep_text(definition *entry, const char *text) {
    size_t offset = entry->size;
    size_t size = strlen(text) + 1;
    memcpy((char *)entry + offset, text, size);
    entry->size += size;
    return (uint32_t)offset;
}

// Returns where the next part goes.
static part *keep_tree(definition *entry, part *kept, const cJSON *item) {
    *kept = (part){.number = item->valuedouble, .type = (uint16_t)item->type};
    kept->key = item->string != NULL ? keep_text(entry, item->string) : 0;
    if (item->valuestring != NULL) {
        kept->text = keep_text(entry, item->valuestring);
    }

    part *next = kept + 1;
    JSON_EACH (child, item) {
        next = keep_tree(entry, next, child);
        kept->count++;
    }
    return next;
}

static void put_entry(compact_decoder *decoder, size_t number, definition *entry) {
    if (number >= decoder->capacity) {
        size_t capacity = number + COMPACT_SHORT_ENTRIES;
        decoder->entries = memory_resize(decoder->entries, capacity, sizeof(definition *));
        memset((void *)(decoder->entries + decoder->capacity), 0,
               (capacity - decoder->capacity) * sizeof(definition *));
        decoder->capacity = capacity;
    }

    definition *replaced = decoder->entries[number];
    decoder->bytes += entry->size;
    decoder->bytes -= replaced != NULL ? replaced->size : 0;
    free(replaced);
    decoder->entries[number] = entry;
}

static bool read_definition(compact_decoder *decoder, reader *from) {
    uint64_t number = 0;
    from->values_left = COMPACT_DEFINITION_VALUES_MAX;
    cJSON *tree = new_value(from);
    if (!read_varint(from, &number)) {
        return false;
    }
    size_t bytes_left = from->rest.length;
    if (!read_value(from, 0, tree)) {
        return false;
    }
    if (bytes_left - from->rest.length > COMPACT_DEFINITION_BYTES_MAX) {
        return refuse(from, "a definition is too long");
    }
    if (number >= COMPACT_ENTRIES) {
        return refuse(from, "an entry's number is too large");
    }

    size_t room = COMPACT_DECODER_BYTES_MAX - decoder->bytes;
    size_t count = COMPACT_DEFINITION_VALUES_MAX - from->values_left;
    size_t parts_size = sizeof(definition) + count * sizeof(part);
    size_t size = parts_size + text_bytes(tree, room);
    if (size > room) {
        return refuse(from, "the entries take too much memory");
    }

    definition *entry = memory_new(1, size);
    entry->size = parts_size;
    keep_tree(entry, entry->parts, tree);
    put_entry(decoder, number, entry);
    return true;
}

bool compact_take_definitions(compact_decoder *decoder, slice *frame, failure *why) {
    arena scratch = {0};
    reader from = {.decoder = decoder, .rest = *frame, .pool = &scratch, .why = why};
    from.defining = true;

    bool good = frame->length <= COMPACT_FRAME_BYTES_MAX || refuse(&from, "the frame is too large");
    while (good && from.rest.length > 0 && (uint8_t)from.rest.data[0] == COMPACT_DEFINE) {
        from.rest = (slice){from.rest.data + 1, from.rest.length - 1};
        good = read_definition(decoder, &from);
        arena_clear(&scratch);
    }
    arena_free(&scratch);
    *frame = from.rest;
    return good;
}

static const cJSON *read_message(reader *from) {
    from->values_left = COMPACT_MESSAGE_VALUES_MAX;
    cJSON *message = new_value(from);
    bool good = read_value(from, 0, message)
                    ? from->rest.length == 0 || refuse(from, "bytes follow the message")
                    : from->head_is_read;
    good = good && (message->type == cJSON_Object || refuse(from, "the message is no object"));
    return good ? message : NULL;
}

const cJSON *compact_decode(const compact_decoder *decoder, slice message, arena *pool,
                            failure *why) {
    return read_message(&(reader){.decoder = decoder, .rest = message, .pool = pool, .why = why});
}

const cJSON *compact_decode_head(const compact_decoder *decoder, slice *message, arena *pool,
                                 failure *why) {
    reader from = {.decoder = decoder, .rest = *message, .pool = pool, .why = why};
    from.wants_head = true;
    const cJSON *head = read_message(&from);
    *message = from.rest;
    return head;
}

void compact_decoder_free(compact_decoder *decoder) {
    for (size_t i = 0; i < decoder->capacity; i++) {
        free(decoder->entries[i]);
    }
    free((void *)decoder->entries);
    *decoder = (compact_decoder){0};
}
