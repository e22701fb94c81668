#include "base/memory.h"

#include <criterion/criterion.h>

Test(arena, gives_the_same_memory_zeroed_after_clearing) {
    arena pool = {0};
    char *first = arena_string(&pool, "left over");
    arena_clear(&pool);

    char *again = arena_new(&pool, 16, 1);
    cr_expect_eq(again, first);
    cr_expect_arr_eq(again, (char[16]){0}, 16);
    arena_free(&pool);
}

Test(arena, keeps_the_block_that_it_has_grown_to) {
    arena pool = {0};
    arena_new(&pool, 16, 1);
    char *grown = arena_new(&pool, 4000, 1);
    arena_clear(&pool);

    cr_expect_eq(arena_new(&pool, 4000, 1), grown);
    arena_free(&pool);
}

Test(arena, keeps_no_large_block_after_clearing) {
    arena pool = {0};
    arena_new(&pool, 1 << 20, 1);
    arena_clear(&pool);
    cr_expect_null(pool.newest);
}
