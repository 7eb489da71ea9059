/* random.h: PCG32 (O'Neill, 2014), on the stream that Luanti's PcgRandom uses by default. */
#ifndef YD_RANDOM_H
#define YD_RANDOM_H

#include <stdint.h>

typedef struct yd_random {
    uint64_t state;
} yd_random;

static inline uint32_t yd_random_next(yd_random *random) {
    constexpr uint64_t STREAM = 0xDA3E39CB94B95BDBU << 1 | 1;
    uint64_t old = random->state;
    random->state = old * 6364136223846793005U + STREAM;
    uint32_t mixed = (uint32_t)((old >> 18 ^ old) >> 27);
    unsigned turn = (unsigned)(old >> 59);
    return mixed >> turn | mixed << (-turn & 31);
}

static inline yd_random yd_random_from(uint64_t seed) {
    yd_random random = {};
    yd_random_next(&random);
    random.state += seed;
    yd_random_next(&random);
    return random;
}

/* Even from 0 up to `bound`, since it draws again after any of the lowest 2^32 mod bound. */
static inline uint32_t yd_random_below(yd_random *random, uint32_t bound) {
    uint32_t drawn = yd_random_next(random);
    while (drawn < bound && drawn < -bound % bound) {
        drawn = yd_random_next(random);
    }
    return drawn % bound;
}

#endif
