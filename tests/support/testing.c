#include "support/testing.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/text.h"

#include <ftw.h>

static uint64_t chance_state;
static char scratch_folder[] = "/tmp/yonder-test-XXXXXX";
static YD_ARRAY(char *) paths;

[[noreturn]] void fail_with(const char *message) {
    fail_msg("%s", message);
    abort();
}

void check_close(double value, double expected, double slack, const char *file, int line) {
    if (!(value >= expected - slack && value <= expected + slack)) {
        fail_msg("%s:%d: %.9g is not within %g of %.9g", file, line, value, slack, expected);
    }
}

void assert_mentions(const char *text, const char *part) {
    if (!strstr(text, part)) {
        fail_msg("\"%s\" does not mention \"%s\"", text, part);
    }
}

void expect_in_file(const char *path, const char *part, bool present) {
    yd_error error;
    char *text = yd_text_load(path, &error);
    assert_ok(text, error);
    if ((strstr(text, part) != nullptr) != present) {
        fail_msg("\"%s\" is %s %s", part, present ? "not in" : "in", text);
    }
    free(text);
}

void seed_chance(uint64_t seed) { chance_state = yd_scatter(seed + 1); }

int chance(int limit) { return (int)(yd_scatter(++chance_state) % (uint64_t)limit); }

double chance_between(double low, double high) { return yd_mix(low, high, chance(10001) / 1e4); }

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

static void clean_up(void) {
    nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    for (size_t i = 0; i < paths.count; i++) {
        free(paths.items[i]);
    }
    free(paths.items);
}

static const char *keep(const char *folder, const char *name) {
    if (paths.count == 0) {
        assert_non_null(mkdtemp(scratch_folder));
        atexit(clean_up);
    }
    YD_PUSH(paths, yd_format("%s/%s", folder, name));
    return paths.items[paths.count - 1];
}

const char *scratch_path(const char *name) { return keep(scratch_folder, name); }

void save_file(const char *path, const void *data, size_t size) {
    yd_error error;
    assert_ok(yd_write_bytes_to_file(path, data, size, &error), error);
}

const char *scratch_file(const char *name, const char *text) {
    const char *path = scratch_path(name);
    save_file(path, text, strlen(text));
    return path;
}

yd_bytes load_file(const char *path) {
    yd_bytes bytes = {};
    size_t size = yd_file_size(path);
    FILE *file = fopen(path, "rb");
    if (!file) {
        fail_with(path);
    }
    assert_int_equal(fread(yd_bytes_extend(&bytes, size), 1, size, file), size);
    fclose(file);
    return bytes;
}

const char *public_path(const char *name) {
    const char *path = keep(YD_PUBLIC_DATA, name);
    if (!yd_path_exists(path)) {
        print_message("skipped: %s is absent\n", path);
        skip();
    }
    return path;
}
