#include "battle/import/package.h"

#include <expat.h>
#include <zip.h>

#include "base/text.h"
#include "battle/cells/spelling.h"

enum {
    XML_DEPTH_MAX = 64,
    NUMBER_DIGITS_MAX = 9,
};

typedef struct xml_reading {
    package *file;
    XML_Parser parser;
    package_handlers handlers;
    void *context;
    int depth;
    bool stopped;
} xml_reading;

bool package_damaged(const package *file, const char *format, ...) {
    buffer cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&cause, format, arguments);
    va_end(arguments);

    table_error(file->load->problems, file->origin,
                "cannot read the workbook (%s); open it and save it again as .xlsx",
                buffer_text(&cause));
    buffer_free(&cause);
    return false;
}

bool package_open(package *file, loader *load, table_origin origin, slice bytes) {
    static const char compound_signature[] = "\xd0\xcf\x11\xe0";
    *file = (package){.load = load, .origin = origin};
    if (bytes.length == 0) {
        table_error(load->problems, origin, "the file is empty");
        return false;
    }
    if (strncmp(bytes.data, compound_signature, strlen(compound_signature)) == 0) {
        table_error(load->problems, origin,
                    "the workbook has a password or is an old .xls; save it as .xlsx without one");
        return false;
    }

    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_buffer_create(bytes.data, bytes.length, 0, &error);
    file->archive = source != NULL ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (file->archive == NULL) {
        zip_source_free(source);
        package_damaged(file, "%s", zip_error_strerror(&error));
    }
    zip_error_fini(&error);
    return file->archive != NULL;
}

void package_close(package *file) {
    zip_discard(file->archive);
    file->archive = NULL;
}

bool package_has(const package *file, const char *part) {
    return part != NULL && zip_name_locate(file->archive, part, ZIP_FL_NOCASE) >= 0;
}

// The stated size is charged before anything is unpacked, and no more than that is ever read.
static bool unpack(package *file, const char *part, buffer *out) {
    loader *load = file->load;
    zip_stat_t entry;
    if (zip_stat(file->archive, part, ZIP_FL_NOCASE, &entry) != 0) {
        return package_damaged(file, "it has no part %s", part);
    }
    if (entry.size > TABLE_UNPACKED_BYTES_MAX - load->unpacked_bytes) {
        table_error(load->problems, file->origin,
                    "the workbooks unpack to more than the limit of %d MiB",
                    TABLE_UNPACKED_BYTES_MAX >> 20);
        return false;
    }
    load->unpacked_bytes += entry.size;

    zip_file_t *stream = zip_fopen_index(file->archive, entry.index, 0);
    if (stream == NULL) {
        return package_damaged(file, "%s: %s", part, zip_strerror(file->archive));
    }

    // libzip checks the checksum only when it is asked for more than there is.
    char extra = 0;
    zip_int64_t count = zip_fread(stream, buffer_reserve(out, entry.size), entry.size);
    bool whole = count == (zip_int64_t)entry.size && zip_fread(stream, &extra, 1) == 0;
    zip_fclose(stream);

    out->length = whole ? entry.size : 0;
    return whole || package_damaged(file, "%s does not have its stated size and checksum", part);
}

static const char *local_name(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon != NULL ? colon + 1 : name;
}

static void stop_unless(xml_reading *read, bool fine) {
    if (!fine) {
        read->stopped = true;
        XML_StopParser(read->parser, XML_FALSE);
    }
}

static void on_start(void *context, const char *name, const char **attributes) {
    xml_reading *read = context;
    if (++read->depth > XML_DEPTH_MAX) {
        stop_unless(read, package_damaged(read->file, "its XML nests too deeply"));
    } else if (!read->stopped && read->handlers.start != NULL) {
        stop_unless(read, read->handlers.start(read->context, local_name(name), attributes));
    }
}

static void on_end(void *context, const char *name) {
    xml_reading *read = context;
    read->depth--;
    if (!read->stopped && read->handlers.end != NULL) {
        stop_unless(read, read->handlers.end(read->context, local_name(name)));
    }
}

static void on_text(void *context, const char *text, int length) {
    xml_reading *read = context;
    if (!read->stopped && read->handlers.text != NULL) {
        read->handlers.text(read->context, (slice){text, (size_t)length});
    }
}

// The format forbids these, and their entities could expand without end.
static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_subset) {
    (void)name;
    (void)system_id;
    (void)public_id;
    (void)has_subset;
    xml_reading *read = context;
    stop_unless(read, package_damaged(read->file, "its XML has a DOCTYPE"));
}

bool package_read(package *file, const char *part, package_handlers handlers, void *context) {
    buffer xml = {0};
    if (!unpack(file, part, &xml)) {
        buffer_free(&xml);
        return false;
    }

    xml_reading read = {
        .file = file, .parser = XML_ParserCreate(NULL), .handlers = handlers, .context = context};
    XML_SetUserData(read.parser, &read);
    XML_SetElementHandler(read.parser, on_start, on_end);
    XML_SetCharacterDataHandler(read.parser, on_text);
    XML_SetStartDoctypeDeclHandler(read.parser, on_doctype);

    // In one call, since expat takes quadratic time over a long token that comes in pieces.
    bool valid = XML_Parse(read.parser, xml.data, (int)xml.length, XML_TRUE) == XML_STATUS_OK;
    if (!valid && !read.stopped) {
        package_damaged(file, "%s: %s", part, XML_ErrorString(XML_GetErrorCode(read.parser)));
    }
    XML_ParserFree(read.parser);
    buffer_free(&xml);
    return valid && !read.stopped;
}

const char *package_attribute(const char **attributes, const char *name) {
    for (; *attributes != NULL; attributes += 2) {
        if (text_equal(local_name(attributes[0]), name)) {
            return attributes[1];
        }
    }
    return "";
}

bool package_number(const char *text, uint32_t *number) {
    size_t length = 0;
    *number = 0;
    for (; spelling_is_digit(text[length]) && length < NUMBER_DIGITS_MAX; length++) {
        *number = *number * 10 + (uint32_t)(text[length] - '0');
    }
    return length > 0 && text[length] == '\0';
}
