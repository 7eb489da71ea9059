/* jpeg2000_headers.c: OpenJPEG allocates whatever a header asks for, and a hundred bytes can ask
 * for gigabytes. So we read the headers first. The layouts are in ITU-T T.800, annexes A and I. */
#include "region/jpeg2000.h"

#include "base/numbers.h"
#include "region/estate.h"

enum { SOC = 0xFF4F, SIZ = 0xFF51, COD = 0xFF52, COC = 0xFF53 };
enum { SOT = 0xFF90, SOD = 0xFF93, EOC = 0xFFD9 };
enum { MAX_COMPONENTS = 5, MAX_TILES = 1024, MAX_QUALITY_LAYERS = 100, MAX_LEVELS = 12 };

/* As powers of two: a code-block's area, and the side of what a precinct covers at full size. */
enum { MIN_BLOCK_AREA_BITS = 8, MIN_PRECINCT_BITS = 5 };

static bool starts_with(yd_string file, const char *start, size_t length) {
    return file.length >= length && memcmp(file.text, start, length) == 0;
}

static bool is_boxed(yd_string file) { return starts_with(file, "\0\0\0\fjP  ", 8); }

bool yd_is_jpeg2000(yd_string file) {
    return is_boxed(file) || starts_with(file, "\xFF\x4F\xFF\x51", 4);
}

/* Empty if there is none, or if its samples are only indices into a palette. */
static yd_string unbox(yd_string file) {
    yd_reader reader = yd_reader_of(file);
    while (yd_reader_has_more(&reader)) {
        uint32_t short_length = yd_read_u32(&reader);
        yd_string type = yd_read_text(&reader, 4);
        uint64_t length =
            short_length == 1 ? yd_read_u64(&reader) - 16 : short_length - UINT64_C(8);
        if (yd_string_is(type, "jp2c")) {
            return yd_read_text(&reader, length < reader.left ? length : reader.left);
        }
        yd_string box = yd_read_text(&reader, length);
        if (yd_string_is(type, "jp2h") && memmem(box.text, box.length, "pclr", 4)) {
            break;
        }
    }
    return (yd_string){"", 0};
}

static bool read_size(yd_reader *segment, yd_jpeg2000 *picture) {
    enum { END = 0, START = 2, TILE = 4, TILE_START = 6, FIELDS = 8 }; /* each an x and a y */
    yd_read_u16(segment);                                              /* the profile */
    int64_t fields[FIELDS];
    for (int i = 0; i < FIELDS; i++) {
        fields[i] = yd_read_u32(segment);
    }
    int sides[2];
    double tiles = 1;
    for (int axis = 0; axis < 2; axis++) {
        int64_t side = fields[END + axis] - fields[START + axis];
        if (side < 1 || side > YD_JPEG2000_MAX_SIDE || fields[TILE + axis] == 0) {
            return false;
        }
        sides[axis] = (int)side;
        tiles *= ceil((double)(fields[END + axis] - fields[TILE_START + axis]) /
                      (double)fields[TILE + axis]);
    }
    picture->width = sides[0];
    picture->height = sides[1];
    picture->is_tiled = tiles > 1;
    picture->components = yd_read_u16(segment);
    return tiles <= MAX_TILES && picture->components >= 1 && picture->components <= MAX_COMPONENTS;
}

/* What COD and COC have in common. */
static bool read_style(yd_reader *segment, bool has_precincts, yd_jpeg2000 *picture) {
    int levels = yd_read_u8(segment);
    int block_area_bits = yd_read_u8(segment) + 2;
    block_area_bits += yd_read_u8(segment) + 2;
    yd_read_u16(segment); /* the coding passes, and the wavelet */
    for (int discarded = levels; has_precincts && discarded >= 0; discarded--) {
        int bits = yd_read_u8(segment);
        if (yd_min(bits & 15, bits >> 4) + discarded < MIN_PRECINCT_BITS) {
            return false;
        }
    }
    picture->levels = yd_min(picture->levels, levels);
    return levels <= MAX_LEVELS && block_area_bits >= MIN_BLOCK_AREA_BITS;
}

/* Past a marker that it does not know, OpenJPEG looks inside the segment for one that it does.
 * These are CAP, TLM, PLM, PLT, CPF, QCD, QCC, RGN, POC, PPM, PPT, CRG, COM and SOT. */
static bool is_known(int marker) {
    static constexpr uint8_t CODES[] = {0x50, 0x55, 0x57, 0x58, 0x59, 0x5C, 0x5D,
                                        0x5E, 0x5F, 0x60, 0x61, 0x63, 0x64, 0x90};
    return marker >> 8 == 0xFF && memchr(CODES, marker & 0xFF, sizeof CODES);
}

static bool read_segment(int marker, yd_reader *segment, yd_jpeg2000 *picture) {
    if (marker == SIZ) {
        return picture->width == 0 && read_size(segment, picture);
    }
    if (marker == COC) {
        yd_read_u8(segment); /* the component */
        return read_style(segment, yd_read_u8(segment) & 1, picture);
    }
    if (marker == COD) {
        bool has_precincts = yd_read_u8(segment) & 1;
        yd_read_u8(segment); /* the order of packets */
        int quality_layers = yd_read_u16(segment);
        yd_read_u8(segment); /* the colour transform */
        return quality_layers <= MAX_QUALITY_LAYERS && read_style(segment, has_precincts, picture);
    }
    return is_known(marker);
}

/* Each part of each tile has headers too, which may overrule the first. */
bool yd_jpeg2000_open(yd_string file, yd_jpeg2000 *picture) {
    *picture = (yd_jpeg2000){is_boxed(file) ? unbox(file) : file, .levels = MAX_LEVELS};
    yd_reader reader = yd_reader_of(picture->codestream);
    if (yd_read_u16(&reader) != SOC) {
        return false;
    }
    const uint8_t *part = nullptr;
    size_t part_length = 0; /* 0 is up to the end */
    while (yd_reader_has_more(&reader)) {
        const uint8_t *start = reader.next;
        int marker = yd_read_u16(&reader);
        if (marker == EOC) {
            break;
        }
        if (marker == SOD && part) {
            yd_read_bytes(&reader, part_length - (size_t)(reader.next - part));
            continue;
        }
        yd_reader segment = yd_reader_of(yd_read_text(&reader, yd_read_u16(&reader) - (size_t)2));
        if (!reader.failed && !read_segment(marker, &segment, picture)) {
            return false;
        }
        if (marker == SOT) {
            yd_read_u16(&segment); /* the tile */
            part = start;
            part_length = yd_read_u32(&segment);
        }
        if (part_length > YD_TEXTURE_MAX_MIB * YD_MIB) { /* it is allocated even if cut short */
            return false;
        }
    }
    return part && picture->width > 0;
}
