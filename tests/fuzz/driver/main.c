// Stands in for libFuzzer: gives the target each file of one folder, once.
#include <dirent.h>
#include <errno.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/fuzz/fuzz.h"

enum {
    SEED_BYTES_MAX = 16 * 1024 * 1024,
};

static bool try_seed(const char *folder, const char *name) {
    char *path = memory_format("%s/%s", folder, name);
    buffer seed = {0};
    failure why = {0};
    bool readable = file_read(path, SEED_BYTES_MAX, &seed, &why);
    (void)fprintf(stderr, "%s\n", readable ? path : why.message);

    if (readable) {
        // The input ends where its allocation does, so that reading past it is caught.
        uint8_t *block = memory_new(seed.length + 1, 1);
        memcpy(block + 1, buffer_text(&seed), seed.length);
        LLVMFuzzerTestOneInput(block + 1, seed.length);
        free(block);
    }

    buffer_free(&seed);
    free(path);
    return readable;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fprintf(stderr, "Usage: %s FOLDER\n", argv[0]);
        return 2;
    }

    struct dirent **entries = NULL;
    int count = scandir(argv[1], &entries, is_visible, alphasort);
    if (count <= 0) {
        (void)fprintf(stderr, "%s: %s\n", argv[1], count < 0 ? strerror(errno) : "no seeds");
        free(entries);
        return EXIT_FAILURE;
    }

    bool passed = true;
    for (int i = 0; i < count; i++) {
        passed = try_seed(argv[1], entries[i]->d_name) && passed;
        free(entries[i]);
    }
    free(entries);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
