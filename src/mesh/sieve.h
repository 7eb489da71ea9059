/* sieve.h: where the set bits of each byte are, so that lists can be made from bits without
 * branches. Eight items are written at a time, wanted or not, so every list needs that much room
 * past its end. */
#ifndef YD_SIEVE_H
#define YD_SIEVE_H

#include "base/simd.h"

typedef struct yd_sieve {
    alignas(YD_CACHE_LINE) yd_u32x8 set_bits[UINT8_MAX + 1]; /* of each byte, lowest first */
} yd_sieve;

static inline void yd_sieve_init(yd_sieve *sieve) {
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
        yd_u32x8 found = {};
        for (unsigned bits = byte, lane = 0; bits; bits &= bits - 1) {
            found[lane++] = (uint32_t)__builtin_ctz(bits);
        }
        sieve->set_bits[byte] = found;
    }
}

/* Appends `first` plus the position of each set bit, and returns the new end. */
YD_INLINE uint32_t *yd_sieve_bits(const yd_sieve *sieve, uint32_t *list, const yd_u32x8 *first,
                                  uint8_t bits) {
    *(yd_u32x8 *)list = sieve->set_bits[bits] + *first;
    return list + __builtin_popcount(bits);
}

#endif
