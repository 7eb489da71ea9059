#include "base/files.h"
#include "base/jobs.h"
#include "base/reader.h"
#include "base/table.h"
#include "support/testing.h"
#include "view/pool.h"

#include <dirent.h>
#include <stdatomic.h>

TEST(a_table_agrees_with_an_array) {
    enum { KEYS = 500 };
    void *twin[KEYS] = {};
    yd_table table = {};
    seed_chance(1);
    for (int step = 0; step < 50000; step++) {
        int key = 1 + chance(KEYS - 1);
        twin[key] = chance(2) ? &twin[chance(KEYS)] : nullptr;
        if (twin[key]) {
            yd_table_put(&table, (uint64_t)key, twin[key]);
        } else {
            yd_table_remove(&table, (uint64_t)key);
        }
        int asked = 1 + chance(KEYS - 1);
        assert_ptr_equal(yd_table_get(&table, (uint64_t)asked), twin[asked]);
    }
    yd_table_clear(&table);
}

TEST(a_pool_never_hands_out_a_place_twice_and_ends_empty) {
    enum { HELD = 64, LONGEST = 40 };
    static bool used[HELD * LONGEST * 4];
    yd_range held[HELD] = {};
    yd_pool pool = {};
    seed_chance(2);
    for (int step = 0; step < 20000; step++) {
        yd_range *range = &held[chance(HELD)];
        memset(&used[range->first], false, range->count);
        yd_pool_give_back(&pool, *range);
        *range = yd_pool_take(&pool, (uint32_t)chance(LONGEST));
        assert_true(pool.top < YD_COUNT(used));
        assert_null(memchr(&used[range->first], true, range->count));
        memset(&used[range->first], true, range->count);
    }
    for (int i = 0; i < HELD; i++) {
        yd_pool_give_back(&pool, held[i]);
    }
    assert_int_equal(pool.top, 0);
    assert_int_equal(pool.gaps.count, 0);
    yd_pool_destroy(&pool);
}

TEST(a_reader_stays_failed) {
    yd_reader reader = yd_reader_over("\1\2\3", 3);
    assert_int_equal(yd_read_u16(&reader), 0x0102);
    assert_int_equal(yd_read_u16(&reader), 0);
    assert_int_equal(yd_read_u8(&reader), 0);
    assert_true(reader.failed);
}

static bool count_until_900(void *context, int, size_t job, yd_error *error) {
    ((atomic_int *)context)[job]++;
    return job != 900 || yd_fail(error, "job 900 failed");
}

TEST(jobs_run_once_each_and_pass_on_a_failure) {
    static atomic_int runs[1000];
    yd_error error;
    yd_jobs jobs = {.count = YD_COUNT(runs), .threads = 5, .run = count_until_900, .context = runs};
    assert_false(yd_jobs_run(&jobs, &error));
    assert_string_equal(error.message, "job 900 failed");
    for (int job = 0; job <= 900; job++) {
        assert_int_equal(runs[job], 1);
    }
}

static bool write_half(FILE *file, const void *content) {
    fputs(content, file);
    return false;
}

TEST(a_failed_write_keeps_the_old_file_and_leaves_no_other) {
    yd_error error;
    assert_ok(yd_make_folders(scratch_path("out"), &error), error);
    const char *path = scratch_file("out/picture", "old");
    assert_false(yd_write_file(path, write_half, "new and longer", &error));
    assert_mentions(error.message, path);
    assert_int_equal(yd_file_size(path), 3);

    int entries = 0;
    DIR *folder = opendir(scratch_path("out"));
    while (folder && readdir(folder)) {
        entries++;
    }
    closedir(yd_must(folder));
    assert_int_equal(entries, 3); /* with . and .. */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_agrees_with_an_array),
        cmocka_unit_test(a_pool_never_hands_out_a_place_twice_and_ends_empty),
        cmocka_unit_test(a_reader_stays_failed),
        cmocka_unit_test(jobs_run_once_each_and_pass_on_a_failure),
        cmocka_unit_test(a_failed_write_keeps_the_old_file_and_leaves_no_other),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
