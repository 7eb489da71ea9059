#include "base/files.h"
#include "base/jobs.h"
#include "base/memo.h"
#include "base/reader.h"
#include "base/table.h"
#include "base/unfinished.h"
#include "support/testing.h"
#include "view/pool.h"

#include <dirent.h>
#include <stdatomic.h>
#include <unistd.h>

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

static struct stat rewrite_with_mode(const char *path, mode_t mode) {
    struct stat status;
    yd_error error;
    assert_int_equal(chmod(path, mode), 0);
    assert_ok(yd_write_bytes_to_file(path, "new", 3, &error), error);
    assert_int_equal(stat(path, &status), 0);
    return status;
}

TEST(a_file_that_is_replaced_keeps_its_mode_and_owner) {
    const char *path = scratch_file("private", "old");
    uid_t owner = geteuid() == 0 ? 1234 : geteuid();
    gid_t group = geteuid() == 0 ? 4321 : getegid();
    assert_int_equal(chown(path, owner, group), 0);
    assert_int_equal(rewrite_with_mode(path, 0).st_mode & 0777, 0600);
    assert_int_equal(rewrite_with_mode(path, 0666).st_mode & 0777, 0666);
    struct stat status = rewrite_with_mode(path, 0640);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_int_equal(status.st_uid, owner);
    assert_int_equal(status.st_gid, group);
}

TEST(an_unfinished_folder_is_cleared_away_only_once_it_is_abandoned) {
    const char *target = scratch_path("world");
    yd_error error;
    assert_ok(yd_make_folders(scratch_path("world.yonder-0.part/left"), &error), error);
    yd_unfinished_folder first;
    yd_unfinished_folder second;
    assert_ok(yd_unfinished_folder_open(&first, target, 0700, &error), error);
    assert_false(yd_path_exists(scratch_path("world.yonder-0.part/left")));
    scratch_file("world.yonder-0.part/mine", "");
    assert_ok(yd_unfinished_folder_open(&second, target, 0700, &error), error);
    assert_ok(yd_unfinished_folder_place(&first, &error), error);
    assert_false(yd_unfinished_folder_place(&second, &error));
    yd_unfinished_folder_close(&first);
    yd_unfinished_folder_close(&second);
    assert_true(yd_folder_holds(target, "mine"));
    assert_false(yd_path_exists(scratch_path("world.yonder-1.part")));
}

TEST(a_file_past_its_limit_is_refused_unread_and_an_endless_one_at_the_limit) {
    const char *path = scratch_file("large", "");
    yd_bytes bytes = {};
    yd_error error;
    assert_int_equal(truncate(path, YD_MIB + 1), 0);
    assert_false(yd_read_file(path, 1, &bytes, &error));
    assert_int_equal(bytes.count, 0);
    assert_false(yd_read_file("/dev/zero", 1, &bytes, &error));
    assert_mentions(error.message, "larger than the limit of 1 MiB");
    assert_int_equal(truncate(path, YD_MIB), 0);
    assert_ok(yd_read_file(path, 1, &bytes, &error), error);
    free(bytes.items);
}

typedef struct workshop {
    yd_memo *memo;
    atomic_int made;
    uint64_t forgets; /* a key that is forgotten while a value is being made */
    bool fails;
} workshop;

static bool make_number(void *context, yd_memento *made) {
    workshop *shop = context;
    if (shop->forgets) {
        yd_memo_forget(shop->memo, shop->forgets);
    }
    if (shop->fails) {
        return false;
    }
    int *number = YD_NEW(int, 1);
    *number = ++shop->made;
    *made = (yd_memento){number, YD_MIB, free};
    return true;
}

/* 0 if it could not be made. */
static int number_for(workshop *shop, uint64_t key) {
    const yd_memento *loan = yd_memo_borrow(shop->memo, key, make_number, shop);
    int number = loan ? *(int *)loan->value : 0;
    if (loan) {
        yd_memo_give_back(shop->memo, loan);
    }
    return number;
}

TEST(a_memo_forgets_the_longest_unused_but_not_under_a_borrower) {
    workshop shop = {.memo = yd_memo_create(5 * YD_MIB / 2)};
    const yd_memento *held = yd_must((void *)yd_memo_borrow(shop.memo, 7, make_number, &shop));
    assert_int_equal(number_for(&shop, 8), 2);
    assert_int_equal(number_for(&shop, 9), 3);
    assert_int_equal(number_for(&shop, 8), 2);
    assert_int_equal(number_for(&shop, 7), 4);
    assert_int_equal(number_for(&shop, 8), 2);
    assert_int_equal(*(int *)held->value, 1);
    yd_memo_give_back(shop.memo, held);

    shop.forgets = 10;
    assert_int_equal(number_for(&shop, 10), 5);
    shop.forgets = 0;
    shop.fails = true;
    assert_int_equal(number_for(&shop, 10), 0);
    shop.fails = false;
    assert_int_equal(number_for(&shop, 10), 6);
    yd_memo_destroy(shop.memo);
}

static bool ask_in_fours(void *shop, int, size_t job, yd_error *) {
    return number_for(shop, 1 + job / 4) > 0;
}

TEST(threads_that_want_the_same_make_it_once) {
    yd_error error;
    workshop shop = {.memo = yd_memo_create(SIZE_MAX)};
    yd_jobs jobs = {.count = 4000, .threads = 8, .run = ask_in_fours, .context = &shop};
    assert_ok(yd_jobs_run(&jobs, &error), error);
    assert_int_equal(shop.made, 1000);
    yd_memo_destroy(shop.memo);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_agrees_with_an_array),
        cmocka_unit_test(a_pool_never_hands_out_a_place_twice_and_ends_empty),
        cmocka_unit_test(a_reader_stays_failed),
        cmocka_unit_test(jobs_run_once_each_and_pass_on_a_failure),
        cmocka_unit_test(a_memo_forgets_the_longest_unused_but_not_under_a_borrower),
        cmocka_unit_test(threads_that_want_the_same_make_it_once),
        cmocka_unit_test(a_failed_write_keeps_the_old_file_and_leaves_no_other),
        cmocka_unit_test(a_file_that_is_replaced_keeps_its_mode_and_owner),
        cmocka_unit_test(an_unfinished_folder_is_cleared_away_only_once_it_is_abandoned),
        cmocka_unit_test(a_file_past_its_limit_is_refused_unread_and_an_endless_one_at_the_limit),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
