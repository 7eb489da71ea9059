#include "far/records.h"

#include "base/numbers.h"
#include "base/table.h"
#include "far/fields.h"
#include "far/lines.h"

enum { REVISION_DIGITS = 16 };

void yd_records_destroy(yd_records *records) {
    free(records->line.items);
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        free(records->children[octant].items);
    }
}

static yd_key read_parent(yd_reader *fields) {
    yd_key key = {.level = yd_read_integer(fields, 1, YD_TOP_LEVEL)};
    int reach = 1 << (YD_TOP_LEVEL - key.level);
    for (int axis = 0; axis < 3; axis++) {
        key.at[axis] = yd_read_integer(fields, -reach, reach - 1);
    }
    return key;
}

static void read_marks(yd_records *records, yd_reader *fields) {
    records->kept = 0;
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        int mark = yd_read_u8(fields);
        fields->failed |= mark != '-' && mark != '=' && mark != '+';
        records->kept |= (unsigned)(mark == '=') << octant;
        records->due |= (unsigned)(mark == '+') << octant;
        records->children[octant].count = 0;
    }
}

static void read_grant(yd_records *records, yd_reader *fields) {
    records->far_nodes = yd_read_integer(fields, 0, YD_MAX_GRANTED_NODES);
    records->near_nodes = yd_read_integer(fields, 0, INT32_MAX);
    records->followed = yd_read_integer(fields, 0, 1);
    yd_string word = yd_read_until(fields, ' ');
    records->revision = 0;
    if (word.length == REVISION_DIGITS) {
        records->revision = yd_key_of_text(word);
        word = yd_read_until(fields, ' ');
    }
    records->preparing = yd_string_is(word, "preparing");
}

static void read_base(yd_gate_site *site, yd_reader *fields) {
    for (int axis = 0; axis < 3; axis++) {
        site->base[axis] = yd_read_integer(fields, INT16_MIN, INT16_MAX);
    }
}

static void read_site(yd_gate_site *site, yd_reader *fields) {
    read_base(site, fields);
    site->facing = yd_read_integer(fields, 0, YD_GATE_FACINGS - 1);
}

static void read_connection(yd_records *records, yd_reader *fields) {
    yd_gate *gate = &records->gate;
    records->connection = yd_read_digits(fields);
    yd_string address = yd_read_until(fields, ' ');
    if (address.length == YD_GATE_ADDRESS_GLYPHS) {
        memcpy(gate->address, address.text, address.length);
    }
    fields->failed |= records->connection == 0 ||
                      strspn(gate->address, YD_GATE_ALPHABET) != YD_GATE_ADDRESS_GLYPHS;
    gate->ticks = yd_read_integer(fields, 0, INT32_MAX) / 1000.0 * YD_GATE_TICKS_A_SECOND;
    gate->linked = yd_reader_has_more(fields);
    if (gate->linked) {
        read_site(&gate->far, fields);
    }
}

static void read_gate(yd_records *records, yd_reader *fields) {
    records->gate = (yd_gate){};
    records->connection = 0;
    read_site(&records->gate.site, fields);
    if (yd_reader_has_more(fields)) {
        read_connection(records, fields);
    }
}

static yd_record_kind kind_of(yd_string verb) {
    static const char *const verbs[] = {
        [YD_GRANT_RECORD] = "grant",
        [YD_FAMILY_RECORD] = "family",
        [YD_REFUSED_RECORD] = "refused",
        [YD_PREDICTED_RECORD] = "predicted",
        [YD_UNPREDICTED_RECORD] = "unpredicted",
        [YD_CHANGED_RECORD] = "changed",
        [YD_DOUBT_RECORD] = "doubt",
        [YD_GATES_RECORD] = "gates",
        [YD_GATE_RECORD] = "gate",
        [YD_NO_GATE_RECORD] = "nogate",
    };
    for (size_t kind = YD_GRANT_RECORD; kind < YD_COUNT(verbs); kind++) {
        if (yd_string_is(verb, verbs[kind])) {
            return (yd_record_kind)kind;
        }
    }
    return YD_NO_RECORD;
}

static yd_record_kind read_head(yd_records *records, yd_reader *fields) {
    yd_record_kind kind = records->kind = kind_of(yd_read_until(fields, ' '));
    if (kind == YD_GRANT_RECORD) {
        read_grant(records, fields);
    } else if (kind == YD_GATE_RECORD) {
        read_gate(records, fields);
    } else if (kind == YD_NO_GATE_RECORD) {
        read_base(&records->gate.site, fields);
    } else if (kind != YD_NO_RECORD && kind != YD_DOUBT_RECORD && kind != YD_GATES_RECORD) {
        records->parent = read_parent(fields);
    }
    if (kind == YD_FAMILY_RECORD || kind == YD_PREDICTED_RECORD) {
        read_marks(records, fields);
    }
    return records->due ? YD_NO_RECORD : kind;
}

static yd_record_kind read_line(yd_records *records, yd_string line) {
    if (records->due == 0) {
        yd_reader fields = yd_reader_of(line);
        yd_record_kind kind = read_head(records, &fields);
        return fields.failed ? YD_BAD_RECORD : kind;
    }
    if (!yd_line_read(line, &records->children[yd_take_bit(&records->due)])) {
        return YD_BAD_RECORD;
    }
    return records->due ? YD_NO_RECORD : records->kind;
}

yd_record_kind yd_records_read(yd_records *records, yd_reader *piece) {
    yd_record_kind kind = YD_NO_RECORD;
    while (kind == YD_NO_RECORD && yd_reader_has_more(piece)) {
        size_t left = piece->left;
        yd_string text = yd_read_until(piece, '\n');
        yd_write_text(&records->line, text);
        if (records->line.count > YD_MAX_LINE_BYTES) {
            return YD_BAD_RECORD;
        }
        if (text.length < left) {
            kind = read_line(records, yd_string_of_bytes(&records->line));
            records->line.count = 0;
        }
    }
    return kind;
}
