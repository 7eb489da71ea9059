/* simd.h: rows of 32 cells as vectors, through the compiler's vector extensions. */
#ifndef YD_SIMD_H
#define YD_SIMD_H

#include <stdint.h>
#include <string.h>

/* Compiles a function once for each instruction set, and picks one when the program loads.
 * ThreadSanitizer is not yet running at that point, and crashes on it. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define YD_VECTORISED [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define YD_VECTORISED
#endif

/* For helpers of such a function, which must be compiled into each of its versions. */
#define YD_INLINE [[gnu::always_inline]] static inline

/* These may lie at any address, and may alias anything. */
typedef uint8_t yd_u8x16 __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint8_t yd_u8x32 __attribute__((vector_size(32), aligned(1), may_alias));
typedef uint16_t yd_u16x16 __attribute__((vector_size(32), aligned(1), may_alias));
typedef uint64_t yd_u64x2 __attribute__((vector_size(16), aligned(1), may_alias));

enum { YD_LANES = 8, YD_CACHE_LINE = 64 };
typedef float yd_f32x8 __attribute__((vector_size(32), aligned(4), may_alias));
typedef int32_t yd_i32x8 __attribute__((vector_size(32), aligned(4), may_alias));
typedef uint64_t yd_u64x4 __attribute__((vector_size(32), aligned(4), may_alias));
typedef uint32_t yd_u32x8 __attribute__((vector_size(32), aligned(4), may_alias));

/* Macros, since a function's ABI for so wide a vector depends on the instruction set. */
#define YD_MAGNITUDES(lanes) ((yd_f32x8)((yd_i32x8)(lanes) & INT32_MAX))
#define YD_SELECT(mask, chosen, other)                                                             \
    ((typeof(other))(((mask) & (yd_i32x8)(chosen)) | (~(mask) & (yd_i32x8)(other))))
#define YD_LESSER(a, b) YD_SELECT((a) < (b), a, b)
#define YD_GREATER(a, b) YD_SELECT((a) > (b), a, b)
#define YD_EVERY_LANE(value) ((value) - _Generic(value, float: (yd_f32x8){}, int32_t: (yd_i32x8){}))

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lanes are numbered from the low end");

/* Bit i is the top bit of lane i. */
YD_INLINE uint32_t yd_top_bits(yd_u8x16 lanes) {
#ifdef __SSE2__
    typedef char signed_lanes __attribute__((vector_size(16)));
    return (uint32_t)__builtin_ia32_pmovmskb128((signed_lanes)lanes);
#else
    yd_u64x2 gathered = ((yd_u64x2)lanes & 0x8080808080808080U) * 0x0002040810204081U >> 56;
    return (uint32_t)(gathered[0] | gathered[1] << 8);
#endif
}

/* Lane i is table[places[i] % 16]. */
YD_INLINE yd_u8x16 yd_look_up(yd_u8x16 table, yd_u8x16 places) {
#ifdef __clang__ /* which only checks our code, and has no such shuffle */
    for (int i = 0; i < 16; i++) {
        places[i] = table[places[i] % 16];
    }
    return places;
#else
    return __builtin_shuffle(table, places);
#endif
}

/* Bit i is that bit of lane i. */
YD_INLINE uint32_t yd_bits_of_row(const yd_u8x32 *row, int bit) {
    const yd_u64x2 *halves = (const yd_u64x2 *)row;
    return yd_top_bits((yd_u8x16)(halves[0] << (7 - bit))) |
           yd_top_bits((yd_u8x16)(halves[1] << (7 - bit))) << 16;
}

/* The bits that are set in any lane. */
YD_INLINE uint8_t yd_union_of_lanes(const yd_u8x32 *row) {
    yd_u64x2 halves = ((const yd_u64x2 *)row)[0] | ((const yd_u64x2 *)row)[1];
    uint64_t bits = halves[0] | halves[1];
    bits |= bits >> 32;
    bits |= bits >> 16;
    return (uint8_t)(bits | bits >> 8);
}

enum { YD_LIST_SLACK = 8 };

/* Appends `first` plus the position of each set bit, and returns the new end. Several are written
 * at a time, wanted or not, since a loop over the bits would be mispredicted in every word. */
YD_INLINE uint16_t *yd_list_bits(uint16_t *list, int first, uint64_t bits) {
    uint16_t *end = list + __builtin_popcountll(bits);
    while (bits) {
#pragma GCC unroll 8
        for (int i = 0; i < YD_LIST_SLACK; i++) {
            *list++ = (uint16_t)(first + __builtin_ctzll(bits | (uint64_t)1 << 63));
            bits &= bits - 1;
        }
    }
    return end;
}

YD_INLINE bool yd_any_lane(const yd_i32x8 *mask) {
    const yd_u8x16 *halves = (const yd_u8x16 *)mask;
    return yd_top_bits(halves[0] | halves[1]) != 0;
}

YD_INLINE float yd_least_lane(const yd_f32x8 *lanes) {
    yd_f32x8 least = *lanes;
    yd_f32x8 other = __builtin_shufflevector(least, least, 4, 5, 6, 7, 0, 1, 2, 3);
    least = YD_LESSER(other, least);
    other = __builtin_shufflevector(least, least, 2, 3, 0, 1, 6, 7, 4, 5);
    least = YD_LESSER(other, least);
    other = __builtin_shufflevector(least, least, 1, 0, 3, 2, 5, 4, 7, 6);
    return YD_LESSER(other, least)[0];
}

YD_INLINE float yd_greatest_lane(const yd_f32x8 *lanes) {
    yd_f32x8 negated = -*lanes;
    return -yd_least_lane(&negated);
}

/* Bit i is set where lane i is not zero. */
YD_INLINE uint8_t yd_lanes_in_use(const yd_u32x8 *lanes) {
    yd_i32x8 unused = *lanes == 0;
#ifdef __SSE2__
    typedef float four __attribute__((vector_size(16)));
    four low = (four)__builtin_shufflevector(unused, unused, 0, 1, 2, 3);
    four high = (four)__builtin_shufflevector(unused, unused, 4, 5, 6, 7);
    return (uint8_t)~(__builtin_ia32_movmskps(low) | __builtin_ia32_movmskps(high) << 4);
#else
    yd_i32x8 none = {};
    auto twice =
        __builtin_shufflevector(unused, none, 0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 8, 8, 8, 8, 8, 8);
    return (uint8_t)~yd_top_bits(__builtin_convertvector(twice, yd_u8x16));
#endif
}

/* Sets to[i] to from[order[i]], for eight words. */
YD_INLINE void yd_reorder(uint32_t *to, const uint32_t *from, const yd_u32x8 *order) {
#ifdef __clang__
    for (int i = 0; i < YD_LANES; i++) {
        to[i] = from[(*order)[i]];
    }
#else
    *(yd_u32x8 *)to = __builtin_shuffle(*(const yd_u32x8 *)from, *order);
#endif
}

/* From four columns of eight words to eight lines of four. */
YD_INLINE void yd_interleave(const yd_u32x8 columns[4], yd_u32x8 lines[4]) {
    yd_u32x8 pairs[2][2];
    yd_u32x8 fours[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const yd_u32x8 *two = &columns[2 * i];
        pairs[0][i] = __builtin_shufflevector(two[0], two[1], 0, 8, 1, 9, 4, 12, 5, 13);
        pairs[1][i] = __builtin_shufflevector(two[0], two[1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const yd_u32x8 *two = pairs[i];
        fours[0] = __builtin_shufflevector(two[0], two[1], 0, 1, 8, 9, 4, 5, 12, 13);
        fours[1] = __builtin_shufflevector(two[0], two[1], 2, 3, 10, 11, 6, 7, 14, 15);
        lines[i] = __builtin_shufflevector(fours[0], fours[1], 0, 1, 2, 3, 8, 9, 10, 11);
        lines[i + 2] = __builtin_shufflevector(fours[0], fours[1], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

/* And back. */
YD_INLINE void yd_deinterleave(const yd_i32x8 lines[4], yd_i32x8 columns[4]) {
    yd_i32x8 pairs[2][2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        yd_i32x8 first = __builtin_shufflevector(lines[i], lines[i + 2], 0, 1, 2, 3, 8, 9, 10, 11);
        yd_i32x8 second =
            __builtin_shufflevector(lines[i], lines[i + 2], 4, 5, 6, 7, 12, 13, 14, 15);
        pairs[0][i] = __builtin_shufflevector(first, second, 0, 8, 1, 9, 4, 12, 5, 13);
        pairs[1][i] = __builtin_shufflevector(first, second, 2, 10, 3, 11, 6, 14, 7, 15);
    }
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const yd_i32x8 *two = pairs[i];
        columns[2 * i] = __builtin_shufflevector(two[0], two[1], 0, 1, 8, 9, 4, 5, 12, 13);
        columns[2 * i + 1] = __builtin_shufflevector(two[0], two[1], 2, 3, 10, 11, 6, 7, 14, 15);
    }
}

/* Bit i is set where a[i] differs from b[i], for 32 bytes. */
YD_INLINE uint32_t yd_differences_u8(const uint8_t *a, const uint8_t *b) {
    uint32_t same = 0;
    for (int at = 0; at < 32; at += 16) {
        same |= yd_top_bits((yd_u8x16)(*(const yd_u8x16 *)&a[at] == *(const yd_u8x16 *)&b[at]))
                << at;
    }
    return ~same;
}

/* The same, for 32 words. */
YD_INLINE uint32_t yd_differences_u16(const uint16_t *a, const uint16_t *b) {
#ifdef __SSE2__ /* where one instruction narrows two comparisons, and GCC would use six */
    typedef short eight __attribute__((vector_size(16), aligned(1), may_alias));
    uint32_t same = 0;
#pragma GCC unroll 2
    for (int at = 0; at < 32; at += 16) {
        eight low = *(const eight *)&a[at] == *(const eight *)&b[at];
        eight high = *(const eight *)&a[at + 8] == *(const eight *)&b[at + 8];
        same |= yd_top_bits((yd_u8x16)__builtin_ia32_packsswb128(low, high)) << at;
    }
#else
    uint32_t same = 0;
    for (int at = 0; at < 32; at += 16) {
        yd_u16x16 equal = (yd_u16x16)(*(const yd_u16x16 *)&a[at] == *(const yd_u16x16 *)&b[at]);
        same |= yd_top_bits(__builtin_convertvector(equal, yd_u8x16)) << at;
    }
#endif
    return ~same;
}

#endif
