/* libFuzzer's entry points. With YONDER_SEEDS set, a target writes its seeds there and ends. */
#include "fuzz/fuzz.h"

#include "base/files.h"
#include "base/table.h"
#include "base/tree.h"

#include <ctype.h>
#include <endian.h>
#include <libdeflate.h>
#include <unistd.h>

/* Unlike a length, it still holds once bytes have been put in or taken out. */
static const char BETWEEN_PARTS[] = "\n~~~\n";

yd_error ignored;

static size_t parser_count;
static yd_paths held; /* until the input has been parsed */

/* Parsing */

static char *hold(char *memory) {
    YD_PUSH(held, memory);
    return memory;
}

yd_string next_part(yd_reader *input) {
    const uint8_t *end = memmem(input->next, input->left, BETWEEN_PARTS, strlen(BETWEEN_PARTS));
    yd_string part = yd_read_text(input, end ? (size_t)(end - input->next) : input->left);
    yd_read_bytes(input, end ? strlen(BETWEEN_PARTS) : 0);
    return (yd_string){hold((char *)copy_of(part).items), part.length};
}

const char *scratch_folder(void) {
    static const char *folder;
    return folder = folder ? folder : scratch_path("files");
}

/* Yonder's own way of writing a file waits for the disk. */
const char *as_file(const char *name, yd_string content) {
    char *path = hold(yd_format("%s/%s", scratch_folder(), name));
    if (unlink(path) != 0) {
        assert_ok(yd_make_folders(hold(yd_parent_folder(path)), &ignored), ignored);
    }
    FILE *file = yd_must(fopen(path, "wbe"));
    fwrite(content.text, 1, content.length, file);
    fclose(file);
    return path;
}

const char *as_named_file(const char *folder, yd_string name, yd_string content) {
    char *plain = hold(yd_format("%.100s", as_text(name)));
    for (char *slash = plain; (slash = strchr(slash, '/'));) {
        *slash = '_';
    }
    bool is_name = plain[strspn(plain, ".")] != '\0';
    return as_file(hold(yd_format("%s/%s", folder, is_name ? plain : "_")), content);
}

const char *as_text(yd_string input) { return hold(yd_string_copy(input)); }

yd_string with_png_checksums(yd_string file) {
    char *copy = hold((char *)copy_of(file).items);
    yd_reader chunks = yd_reader_of(file);
    bool is_png = yd_string_is(yd_read_text(&chunks, 8), "\x89PNG\r\n\x1A\n");
    while (is_png && yd_reader_has_more(&chunks)) {
        yd_string checked = yd_read_text(&chunks, 4 + (size_t)yd_read_u32(&chunks));
        uint32_t sum = htobe32(libdeflate_crc32(0, checked.text, checked.length));
        if (yd_read_bytes(&chunks, sizeof sum)) {
            memcpy(copy + file.length - chunks.left - sizeof sum, &sum, sizeof sum);
        }
    }
    return (yd_string){copy, file.length};
}

yd_bytes copy_of(yd_string input) {
    uint8_t *exact = YD_NEW(uint8_t, input.length + !input.length);
    return (yd_bytes){memcpy(exact, input.text, input.length), input.length, input.length};
}

void touch(yd_string text) {
    if (text.length > 0) {
        yd_key_of_text(text);
    }
}

/* Sowing */

static const char *seed_folder;
static size_t sown; /* the parser's number */
static size_t seed_count;
static yd_bytes growing;

void add_part(yd_string part) {
    if (growing.count == 0) {
        yd_write_u8(&growing, sown);
    } else {
        yd_write_text(&growing, yd_string_of(BETWEEN_PARTS));
    }
    yd_write_text(&growing, part);
}

void add_packed(yd_string part) {
    add_text("");
    write_unpacked(&growing, part);
}

void add_text(const char *part) { add_part(yd_string_of(part)); }

void add_bytes(yd_bytes part) {
    add_part(yd_string_of_bytes(&part));
    free(part.items);
}

void end_seed(void) {
    char *path = yd_format("%s/%s-%zu", seed_folder, fuzz_parsers[sown].name, ++seed_count);
    FILE *file = yd_must(fopen(path, "wbe"));
    fwrite(growing.items, 1, growing.count, file);
    fclose(file);
    free(path);
    growing.count = 0;
}

void seed(yd_string input) {
    add_part(input);
    end_seed();
}

void seed_text(const char *input) { seed(yd_string_of(input)); }

void seed_bytes(yd_bytes input) {
    add_bytes(input);
    end_seed();
}

static char read_escape(char **source) {
    static const char letters[] = "abtnvfr";
    char letter = *(*source)++;
    if (letter == 'x') {
        return (char)strtol(*source, source, 16);
    }
    if (isdigit(letter)) {
        return (char)strtol(*source - 1, source, 8);
    }
    const char *found = strchr(letters, letter);
    return found ? (char)('\a' + (found - letters)) : letter;
}

/* From a quotation mark, to the end of the last of the literals that stand side by side. */
static char *read_literal(char *source, yd_bytes *text) {
    for (; *source == '"'; source += 1 + strspn(source + 1, " \\\n")) {
        for (source++; *source && *source != '"';) {
            char letter = *source++;
            yd_write_u8(text, (uint8_t)(letter == '\\' ? read_escape(&source) : letter));
        }
    }
    return source;
}

void for_literals(const char *file, const char *part, void (*sow)(const char *literal)) {
    yd_bytes source = load_file(hold(yd_format("%s/tests/%s", YD_PROJECT, file)));
    yd_bytes_append(&source, "\0\0", 2);
    size_t before = seed_count;
    for (char *next = (char *)source.items; (next = strchr(next, '"'));) {
        yd_bytes text = {};
        next = next[-1] == '\'' ? next + 1 : read_literal(next, &text);
        const char *literal = as_text(yd_string_of_bytes(&text));
        if (strstr(literal, part)) {
            sow(literal);
        }
        free(text.items);
    }
    free(source.items);
    if (seed_count == before) {
        yd_log("tests/%s no longer has text with \"%s\" in it, to make seeds of", file, part);
        abort();
    }
}

/* libFuzzer */

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned lots);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static bool is_numeral(uint8_t letter) { return isdigit(letter) || letter == '.' || letter == '-'; }

/* Sometimes puts an awkward number in place of one that is written out. libFuzzer's own changes
 * seldom leave the text around it whole. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned lots) {
    static const char *const numbers[] = {"0",
                                          "-1",
                                          "1",
                                          "0.5",
                                          "255",
                                          "4096",
                                          "32767",
                                          "-32768",
                                          "65536",
                                          "2147483647",
                                          "-2147483648",
                                          "4294967296",
                                          "9223372036854775807",
                                          "1e-30",
                                          "1e-320",
                                          "1e9",
                                          "3e38",
                                          "-3e38",
                                          "1e308",
                                          "-1e308",
                                          "nan",
                                          "inf"};
    seed_chance(lots);
    size_t first = size > 1 && chance(4) == 0 ? 1 + (size_t)chance((int)size - 1) : size;
    while (first < size && !isdigit(data[first])) {
        first++;
    }
    size_t end = first;
    while (end < size && is_numeral(data[end])) {
        end++;
    }
    while (first > 1 && is_numeral(data[first - 1])) {
        first--;
    }
    yd_string number = yd_string_of(numbers[chance(YD_COUNT(numbers))]);
    if (first == end || size + number.length > room) {
        return LLVMFuzzerMutate(data, size, room);
    }
    memmove(data + first + number.length, data + end, size - end);
    memcpy(data + first, number.text, number.length);
    return size - (end - first) + number.length;
}

int LLVMFuzzerInitialize(int *, char ***) {
    setenv("CMOCKA_TEST_ABORT", "1", true); /* or a builder that fails would not say why */
    setenv("XDG_CONFIG_HOME", scratch_folder(), true);
    while (fuzz_parsers[parser_count].name) {
        parser_count++;
    }
    seed_folder = getenv("YONDER_SEEDS");
    if (!seed_folder) {
        return 0;
    }
    assert_ok(yd_make_folders(seed_folder, &ignored), ignored);
    for (sown = 0; sown < parser_count; sown++) {
        fuzz_parsers[sown].sow();
    }
    exit(0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0 || data[0] >= parser_count) {
        return -1;
    }
    fuzz_parsers[data[0]].parse((yd_string){(const char *)data + 1, size - 1});
    yd_paths_destroy(&held);
    held = (yd_paths){};
    return 0;
}
