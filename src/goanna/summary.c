#include "goanna/summary.h"

enum { RECORD_BYTES = 92, CELLS = YD_GOANNA_RECORD_CELLS, BRIGHTEST = 15 };

constexpr yd_goanna_body_form FORM = {
    .max_names = YD_GOANNA_SUMMARY_MAX_NAMES,
    .max_payload_bytes = YD_GOANNA_RECORDS * RECORD_BYTES,
};

static bool is_sound(const yd_goanna_record *record, size_t name_count) {
    bool sound = record->day_light <= BRIGHTEST && record->night_light <= BRIGHTEST &&
                 record->liquid <= name_count;
    for (int cell = 0; cell < CELLS; cell++) {
        uint8_t solid = record->solids[cell];
        sound &= solid <= name_count || solid == YD_GOANNA_UNKNOWN_CELL;
    }
    return sound;
}

static void read_record(yd_reader *reader, yd_goanna_record *record) {
    record->flags =
        yd_read_u8(reader) & (YD_GOANNA_COMPLETE | YD_GOANNA_HAS_DATA | YD_GOANNA_SHELL);
    const uint8_t *solids = yd_read_bytes(reader, CELLS);
    const uint8_t *levels = yd_read_bytes(reader, CELLS / 4);
    record->day_light = yd_read_u8(reader);
    record->night_light = yd_read_u8(reader);
    record->liquid = yd_read_u8(reader);
    const uint8_t *wet = yd_read_bytes(reader, CELLS / 8);
    if (reader->failed || !(record->flags & YD_GOANNA_HAS_DATA)) {
        *record = (yd_goanna_record){};
        return;
    }
    memcpy(record->solids, solids, CELLS);
    for (int cell = 0; cell < CELLS; cell++) {
        int level = levels[cell / 4] >> 2 * (cell % 4) & 3;
        int top = level ? level : YD_GOANNA_CELL_NODES;
        record->liquid_tops[cell] = (uint8_t)(wet[cell / 8] >> cell % 8 & 1 ? top : 0);
    }
}

bool yd_goanna_summary_read(yd_goanna_body *body, yd_string text, yd_goanna_summary *summary) {
    if (!yd_goanna_body_read(body, FORM, text)) {
        return false;
    }
    yd_reader reader = yd_reader_of(yd_string_of_bytes(&body->payload));
    for (int i = 0; i < YD_GOANNA_RECORDS && !reader.failed; i++) {
        read_record(&reader, &summary->records[i]);
        reader.failed |= !is_sound(&summary->records[i], body->palette.count);
    }
    return !reader.failed;
}

static void write_record(const yd_goanna_record *record, yd_bytes *out) {
    uint8_t levels[CELLS / 4] = {};
    uint8_t wet[CELLS / 8] = {};
    for (int cell = 0; record->liquid && cell < CELLS; cell++) {
        int top = record->liquid_tops[cell];
        levels[cell / 4] |= (uint8_t)(top % YD_GOANNA_CELL_NODES << 2 * (cell % 4));
        wet[cell / 8] |= (uint8_t)((top > 0) << cell % 8);
    }
    yd_write_u8(out, record->flags);
    yd_bytes_append(out, record->solids, CELLS);
    yd_bytes_append(out, levels, sizeof levels);
    yd_write_u8(out, record->day_light);
    yd_write_u8(out, record->night_light);
    yd_write_u8(out, record->liquid);
    yd_bytes_append(out, wet, sizeof wet);
}

void yd_goanna_summary_write(yd_goanna_body *body, const yd_goanna_summary *summary,
                             yd_bytes *out) {
    body->payload.count = 0;
    for (int i = 0; i < YD_GOANNA_RECORDS; i++) {
        write_record(&summary->records[i], &body->payload);
    }
    yd_goanna_body_write(body, FORM, out);
}
