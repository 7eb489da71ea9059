#include "region/llsd.h"

#include "base/writer.h"
#include "region/xml_fields.h"

#include <ctype.h>

enum { MAX_DEPTH = 32 };

/* An entry as it is read. */
typedef struct entry {
    json_t *map;
    yd_bytes key, value;
    bool is_string;
} entry;

static void finish_entry(entry *read) {
    if (read->is_string) {
        yd_string key = yd_string_of_bytes(&read->key);
        yd_string value = yd_string_of_bytes(&read->value);
        json_object_setn_new_nocheck(read->map, key.text, key.length,
                                     json_stringn_nocheck(value.text, value.length));
    }
    read->key.count = read->value.count = 0;
}

static int peek(const yd_reader *reader) { return yd_reader_has_more(reader) ? *reader->next : -1; }

static bool take(yd_reader *reader, int wanted) {
    return peek(reader) == wanted && yd_read_bytes(reader, 1);
}

static void skip_spaces(yd_reader *reader) {
    while (isspace(peek(reader))) {
        yd_read_u8(reader);
    }
}

/* Binary: a letter for the type, and then big-endian numbers.
 *
 *     { COUNT (k LENGTH key VALUE)... }     [ COUNT VALUE... ]     s LENGTH text */

static void skip_binary(yd_reader *reader, int depth) {
    int type = yd_read_u8(reader);
    if (type == 0 || depth > MAX_DEPTH) {
        reader->failed = true;
    } else if (type == '{' || type == '[') {
        uint64_t count = (uint64_t)yd_read_u32(reader) * (type == '{' ? 2 : 1);
        for (; count > 0 && !reader->failed; count--) {
            skip_binary(reader, depth + 1);
        }
        yd_expect_u8(reader, type == '{' ? '}' : ']');
    } else if (strchr("kslb", type)) {
        yd_read_long_string(reader);
    } else if (type == 'i') {
        yd_read_bytes(reader, 4);
    } else if (strchr("rdu", type)) {
        yd_read_bytes(reader, type == 'u' ? 16 : 8);
    } else {
        reader->failed |= !strchr("!01", type);
    }
}

static bool read_binary(yd_reader *reader, entry *read) {
    for (uint32_t count = yd_read_u32(reader); count > 0 && !reader->failed; count--) {
        yd_expect_u8(reader, 'k');
        yd_write_text(&read->key, yd_read_long_string(reader));
        read->is_string = take(reader, 's');
        if (read->is_string) {
            yd_write_text(&read->value, yd_read_long_string(reader));
        } else {
            skip_binary(reader, 0);
        }
        finish_entry(read);
    }
    return take(reader, '}');
}

/* Notation: {'key':"text with \"escapes\"", 'raw':s(3)"abc", 'other':i7} */

static int read_hex_digit(yd_reader *reader) {
    int digit = tolower(yd_read_u8(reader));
    reader->failed |= !isxdigit(digit);
    return (isdigit(digit) ? digit - '0' : digit - 'a' + 10) & 15;
}

static int read_escape(yd_reader *reader) {
    static constexpr char LETTERS[] = "abfnrtv";
    static constexpr char MEANINGS[] = "\a\b\f\n\r\t\v";
    int letter = yd_read_u8(reader);
    if (letter == 'x') {
        int high = read_hex_digit(reader);
        return high << 4 | read_hex_digit(reader);
    }
    const char *known = strchr(LETTERS, letter);
    return known ? MEANINGS[known - LETTERS] : letter;
}

static yd_string read_counted(yd_reader *reader) {
    size_t length = 0;
    while (isdigit(peek(reader)) && length <= reader->left) {
        length = length * 10 + (size_t)(yd_read_u8(reader) - '0');
    }
    yd_expect_u8(reader, ')');
    uint8_t quote = yd_read_u8(reader);
    yd_string text = yd_read_text(reader, length);
    yd_expect_u8(reader, quote);
    return text;
}

/* False if no string is next. */
static bool read_text(yd_reader *reader, yd_bytes *text) {
    take(reader, 's');
    if (take(reader, '(')) {
        yd_write_text(text, read_counted(reader));
        return true;
    }
    int quote = peek(reader);
    if (!take(reader, '"') && !take(reader, '\'')) {
        return false;
    }
    while (!reader->failed && !take(reader, quote)) {
        YD_PUSH(*text, (uint8_t)(take(reader, '\\') ? read_escape(reader) : yd_read_u8(reader)));
    }
    return true;
}

static void skip_notation(yd_reader *reader, yd_bytes *scratch) {
    int depth = 0;
    while (!reader->failed && (depth > 0 || (peek(reader) != ',' && peek(reader) != '}'))) {
        if (peek(reader) == '"' || peek(reader) == '\'' || peek(reader) == '(') {
            read_text(reader, scratch);
        } else {
            int next = yd_read_u8(reader);
            depth += (next == '{' || next == '[') - (next == '}' || next == ']');
        }
    }
}

static bool read_notation(yd_reader *reader, entry *read) {
    skip_spaces(reader);
    while (read_text(reader, &read->key)) {
        skip_spaces(reader);
        yd_expect_u8(reader, ':');
        skip_spaces(reader);
        read->is_string = read_text(reader, &read->value);
        if (!read->is_string) {
            skip_notation(reader, &read->value);
        }
        finish_entry(read);
        skip_spaces(reader);
        take(reader, ',');
        skip_spaces(reader);
    }
    return take(reader, '}');
}

/* XML: <llsd><map><key>key</key><string>text</string></map></llsd> */

static bool take_element(void *context, const char *name, const char *text, yd_error *) {
    entry *read = context;
    if (strcmp(name, "key") == 0) {
        read->key.count = 0;
        yd_write_text(&read->key, yd_string_of(text));
    } else {
        read->is_string = strcmp(name, "string") == 0;
        yd_write_text(&read->value, yd_string_of(text));
        finish_entry(read);
    }
    return true;
}

static bool read_xml(yd_reader *reader, entry *read) {
    yd_error ignored;
    return yd_xml_visit_fields(yd_read_until(reader, '\0'), "llsd", take_element, read, &ignored);
}

static yd_reader past_the_bom(yd_string file) {
    yd_reader reader = yd_reader_of(file);
    if (take(&reader, 0xEF)) {
        yd_read_u16(&reader);
    }
    skip_spaces(&reader);
    return reader;
}

bool yd_may_be_llsd(yd_string start) {
    yd_reader reader = past_the_bom(start);
    return peek(&reader) == '<' || peek(&reader) == '{';
}

/* Headers such as "<? LLSD/Binary ?>" are spelt in several ways, and what follows tells as much. */
json_t *yd_llsd_read_strings(yd_string file) {
    yd_reader reader = past_the_bom(file);
    while (reader.left > 1 && peek(&reader) == '<' && reader.next[1] == '?') {
        yd_read_until(&reader, '>');
        skip_spaces(&reader);
    }
    entry read = {.map = yd_must(json_object())};
    bool ok;
    if (take(&reader, '{')) {
        ok = peek(&reader) == 0 ? read_binary(&reader, &read) : read_notation(&reader, &read);
    } else {
        ok = read_xml(&reader, &read);
    }
    free(read.key.items);
    free(read.value.items);
    if (!ok) {
        json_decref(read.map);
        return nullptr;
    }
    return read.map;
}
