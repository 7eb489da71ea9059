#include "mesh/lookup.h"

enum { WIDTH = YD_SECTION_WIDTH };

static void look_up_singly(const yd_lookup *lookup, yd_u8x32 rows[restrict WIDTH]) {
    const uint8_t *table = lookup->table;
    const uint16_t *indices = lookup->indices;
    for (int row = 0; row < WIDTH; row++, indices += lookup->stride) {
        if (row > 0 && !yd_differences_u16(indices, indices - lookup->stride)) {
            rows[row] = rows[row - 1];
            continue;
        }
#pragma GCC unroll 32
        for (int x = 0; x < WIDTH; x++) {
            ((uint8_t *)&rows[row])[x] = table[indices[x]];
        }
    }
}

/* Vector extensions cannot say this: their shuffle of 32 entries takes 18 instructions a row. */
#ifdef __x86_64__
#include <immintrin.h>

enum { PAGE = 16, MOST_PAGES = 8 };

/* A shuffle reads a page of the table, by the low bits of an index, and gives zero if that is
 * negative. Each page is xor-ed with the one before, so all up to an index's own cancel out. */
[[gnu::target("avx2")]] YD_INLINE void shuffle_pages(const yd_lookup *lookup, int count,
                                                     yd_u8x32 rows[restrict WIDTH]) {
    __m256i pages[MOST_PAGES] = {};
    __m256i before = {};
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) {
        __m256i page = _mm256_broadcastsi128_si256(((const __m128i_u *)lookup->table)[i]);
        pages[i] = page ^ before;
        before = page;
    }
    const uint16_t *indices = lookup->indices;
    size_t stride = lookup->stride;
#pragma GCC unroll 4
    for (int row = 0; row < WIDTH; row++, indices += stride) {
        const __m256i_u *halves = (const __m256i_u *)indices;
        __m256i places = _mm256_packus_epi16(halves[0], halves[1]);
        __m256i found = {};
#pragma GCC unroll 8
        for (int i = 0; i < count; i++) {
            found ^= _mm256_shuffle_epi8(pages[i], places);
            places = _mm256_sub_epi8(places, _mm256_set1_epi8(PAGE));
        }
        /* Packing swapped the two quarters in the middle. */
        rows[row] = (yd_u8x32)_mm256_permute4x64_epi64(found, _MM_SHUFFLE(3, 1, 2, 0));
    }
}

[[gnu::target("avx2")]] static void look_up_by_pages(const yd_lookup *lookup,
                                                     yd_u8x32 rows[restrict WIDTH]) {
#pragma GCC unroll 4
    for (int count = 1; count <= MOST_PAGES; count *= 2) {
        if (lookup->entries <= count * PAGE) {
            shuffle_pages(lookup, count, rows);
            return;
        }
    }
    look_up_singly(lookup, rows);
}

/* They would also take a row's top bits in two halves. */
[[gnu::target("avx2")]] static void take_bits(const yd_u8x32 rows[WIDTH], int bit,
                                              uint32_t words[restrict WIDTH]) {
    __m256i shift = _mm256_set1_epi32(7 - bit);
#pragma GCC unroll 32
    for (int row = 0; row < WIDTH; row++) {
        words[row] = (uint32_t)_mm256_movemask_epi8(_mm256_sllv_epi32((__m256i)rows[row], shift));
    }
}

[[gnu::target("avx2")]] static void take_zeroes(const uint8_t *bytes, size_t stride,
                                                uint32_t words[restrict WIDTH]) {
#pragma GCC unroll 32
    for (int row = 0; row < WIDTH; row++, bytes += stride) {
        words[row] = (uint32_t)_mm256_movemask_epi8((__m256i)(*(const yd_u8x32 *)bytes == 0));
    }
}
#endif

void yd_look_up_plane(const yd_lookup *lookup, yd_u8x32 rows[restrict WIDTH]) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        look_up_by_pages(lookup, rows);
        return;
    }
#endif
    look_up_singly(lookup, rows);
}

void yd_bits_of_plane(const yd_u8x32 rows[WIDTH], int bit, uint32_t words[restrict WIDTH]) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        take_bits(rows, bit, words);
        return;
    }
#endif
    for (int row = 0; row < WIDTH; row++) {
        words[row] = yd_bits_of_row(&rows[row], bit);
    }
}

void yd_zeroes_of_plane(const uint8_t *bytes, size_t stride, uint32_t words[restrict WIDTH]) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        take_zeroes(bytes, stride, words);
        return;
    }
#endif
    static const uint8_t zeroes[WIDTH] = {};
    for (int row = 0; row < WIDTH; row++, bytes += stride) {
        words[row] = ~yd_differences_u8(bytes, zeroes);
    }
}
